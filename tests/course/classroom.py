"""Submissions as they arrive, and `grade` with a stand-in for the judge, which builds nothing."""

import io
import json
import tarfile
import zipfile
from pathlib import Path
from types import SimpleNamespace

from support import grades, has, read

from parlab_course import cli
from parlab_course.grade import batch, command
from parlab_course.grade.cases import Case
from parlab_course.grade.examine.turns import Turns
from parlab_course.grade.examine.workspace import write_files
from parlab_course.grade.intake import submission
from parlab_course.grade.verdict import Failure, Mark, Timing

PATTERNS = ["omp/sort/student.c", "omp/sort/student*.h"]


def pack(path, code="right", name=None, **more):
    """The code is `right`, or else the reason for which it fails."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    files = {PATTERNS[0]: code, **more} | (
        {"cover.json": json.dumps({"name": name})} if name else {}
    )
    with tarfile.open(path, "w") as archive:
        for member, text in files.items():
            info = tarfile.TarInfo(f"O2/{member}")
            info.size = len(text)
            archive.addfile(info, io.BytesIO(text.encode()))
    return path


def zipped(files, path=None):
    """Returns the path, or without one the bytes."""
    target = path or io.BytesIO()
    with zipfile.ZipFile(target, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path or target.getvalue()


def _judge(archive, scratch, verdict):
    """Code that begins `right` passes with 6 of 10 points, and takes a second for each letter."""
    write_files(scratch, submission.own_files(archive, PATTERNS))
    code = read(scratch / PATTERNS[0])
    if code == "surprise":
        raise RecursionError
    with open("judged", "a") as log:
        print(code.partition("\n")[0], file=log)
    verdict.sources, verdict.handout = {PATTERNS[0]: code}, {PATTERNS[0]: ""}
    verdict.marks = [Mark("correctness", 0, 6), Mark("report", None, 4, by_hand=True)]
    if not code.startswith("right"):
        verdict.finding = "a wrong result"
        raise Failure(code)
    verdict.marks[0].earned, verdict.timed = 6, Case("many keys", [], 1000, "Mkey/s")
    verdict.timings = {1: Timing(100, 0, 0), 2: Timing(len(code), 0, 0)}
    verdict.ladder = {"reference": Timing(100, 0, 0), "tuned": Timing(4, 0, 0)}


def grade_with_a_stand_in(monkeypatch):
    """Returns the command, which returns each learner's reason."""
    workspace = SimpleNamespace(sandbox=SimpleNamespace(why_not=""), stop=lambda: None)
    monkeypatch.setattr(batch, "Workspace", lambda *_: workspace)
    monkeypatch.setattr(batch, "grader", lambda *_: _judge)

    def run(*arguments, id="O2", code=0, table=True, jobs=1):
        workspace.jobs, workspace.turns = jobs, Turns(jobs)
        words = ["grade", id, *map(str, arguments), "-o", "marks"]
        assert command.main(cli.build_parser().parse_args(words)) == code
        rows = grades() if table else {}
        for learner, row in rows.items():
            if row["archive"] and learner[0] not in "'<":
                has(Path("marks", row["page"]), f"feedback for {learner}")
        return {learner: row["reason"] for learner, row in rows.items()}

    return run
