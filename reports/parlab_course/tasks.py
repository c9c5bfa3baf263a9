"""The `tasks` command, and the task sheets that it prints."""

from __future__ import annotations

import argparse
import shlex
import sys

from . import assignment as assignments
from . import edition, ids
from .assignment import Assignment
from .backends import SINGLE, uses_ranks
from .errors import CourseError, warn
from .problem import Description
from .tree import PROGRAMS
from .wording import Wording

RESULTS = ("output", "inout")


def every_assignment() -> list[Assignment]:
    return [assignments.outline(entry.id) for entry in ids.to_list()]


def about(assignment: Assignment, say: Wording, problem: Description) -> str:
    """The assignment's words on its problem, or the course's, or the problem's own."""
    if own := assignment.head.get("about", say.lang):
        return say.unwrap(own)
    if assignment.commands:
        return say("word.program")
    if not problem.get("source"):
        return say.texts.get(f"about.{assignment.problem}", "")
    fields = (f"{f['name']} ({f['dtype']})" for f in problem["fields"] if f["role"] in RESULTS)
    summary = (problem["summary"] or assignment.problem).rstrip(".")
    return say("about.*", summary=summary, fields=say.series(fields), unit=problem["unit"])


def _timed_case(assignment: Assignment) -> list[str]:
    """The options of what `grade` times, if [grade] gives a size that a program would take."""
    sections = [s for s in assignment.of_kind("grade") if s.get("size")]
    if not sections or "%" in (size := sections[0].words("size")[-1]):
        return []
    counts = [f"--steps {count}" for count in sections[0].numbers("steps")[-1:]]
    return [" ".join([f"--size {shlex.quote(size)}", *counts])]


def steps(assignment: Assignment, course: str) -> list[str]:
    """The commands from an edit to handing in. `course` is for --course, if they need that."""
    listed = assignment.id.lower() in ids.known() and not assignment.commands
    name = assignment.id if listed else shlex.quote(str(assignment.path))
    option, variable = (course and f" {s}{shlex.quote(course)}" for s in ("--course ", "COURSE="))
    last = [f"make report ASSIGNMENT={name}{variable}", f"./parlab-course submit {name}{option}"]
    if assignment.commands or not assignment.problem:
        return ["make", *last]
    launch = "mpirun -n 3 " if uses_ranks(assignment.backend) else ""
    check = f"{launch}./{PROGRAMS[assignment.backend]} check {assignment.problem} --variant student"
    explain = f"./parlab-course explain {assignment.problem} --backend {assignment.backend}"
    checks = [check, *(f"{check} {case}" for case in _timed_case(assignment))]
    explain += f" --dir {shlex.quote(f'work/{assignment.id}')}"
    checks += [explain] if assignment.backend in SINGLE else []
    return ["make", *checks, f"./parlab-course score {name}{option}", *last]


def sheet(assignment: Assignment, lang: str, course: str = "") -> str:
    """In Markdown."""
    say = Wording(lang)
    parts = [f"# {assignment.id}: {assignment.title(lang)}", about(assignment, say, {})]
    commands = steps(assignment, course)
    if ids.backends_to_choose(assignment.id):
        parts += [say("sheet.choice", id=assignment.id)]
        commands.insert(0, f"./parlab-course new NAME --backend {assignment.backend}")
    parts += [say.unwrap(assignment.head.get("task", lang))]
    if assignment.head.flag("freestyle"):
        parts += [say("sheet.freestyle", backend=assignment.backend)]
    if assignment.problem and not assignment.commands:
        parts += [say("sheet.edit", file=assignment.patterns[0])]
        parts += [say("sheet.crowd")] if uses_ranks(assignment.backend) else []
        if forbidden := assignment.rubric.forbidden:
            parts += [say("sheet.forbidden", names=", ".join(f"`{name}`" for name in forbidden))]
    parts += ["\n".join(["```sh", *commands, "```"])]
    if questions := assignment.questions(lang):
        parts += [say("sheet.questions", id=assignment.id)]
        parts += ["\n".join(f"{n}. {question}" for n, question in enumerate(questions, 1))]
    return "\n\n".join(part for part in parts if part) + "\n"


def main(options: argparse.Namespace) -> int:
    if options.id:
        print(sheet(assignments.outline(options.id), options.lang, edition.argument()), end="")
        return 0
    entries = ids.to_list()
    if chosen := edition.current():
        texts = (chosen.head.get(key, options.lang) for key in ("title", "about"))
        lines = map(Wording(options.lang).unwrap, filter(None, texts))
        print(*lines, sep="\n", file=sys.stderr, flush=True)
    for entry in entries:
        try:
            print(f"{entry.id:4} {assignments.outline(entry.id).title(options.lang)}")
        except CourseError as error:  # one unfinished file must not hide the others
            warn(str(error))
    return 0
