"""parlab-course: measuring, reporting, handing out and grading the course's assignments."""
