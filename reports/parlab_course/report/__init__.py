"""`report`: records become exhibits, exhibits a page of HTML, and that a PDF and a Word file."""
