"""Whose a submission is, and whether it has a row already. In doubt, it gets a new one."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ...backends import BACKENDS, folder_of
from ...freestyle import FOLDER
from ..table import MISSING, Table, legible
from . import lms
from .roster import Entry

MOST_NAME_BYTES = 200  # of a page; file systems allow 255
STUDENT_FILES = ("student.c", "student.cu")
CLASS_PAGE, LEADERBOARD = "class.html", "leaderboard.html"


def stem(path: Path) -> str:
    """What a submission is called. A `student.c` is anyone's, so it is called after its folder."""
    if label := lms.label_of(path):
        return _one_line(f"{label.name} {label.id}" if label.name in lms.BLIND else label.name)
    if path.name in STUDENT_FILES:
        folders = (Path(folder_of(backend)) for backend in BACKENDS)
        depths = (len(f.parts) + 1 for f in folders if path.parent.parent.match(str(f)))
        return _one_line(path.parents[max(depths, default=0)].name or path.stem)
    name = re.sub(r"(\.tar)?\.(gz|tgz|xz|bz2|tar|zip|cu?)$", "", path.name, flags=re.IGNORECASE)
    return _one_line(name or path.name)


def is_anonymous(path: Path, *ids: str) -> bool:
    """O1.tar.gz may be anyone's, and so may a browser's `O1 (2).tar.gz`."""
    any_id = "|".join(re.escape(id) for id in ids if id)
    return bool(re.fullmatch(rf"({any_id})(\.tar)?( ?\(\d+\)|-\d)?", stem(path), re.I))


def label_in(table: Table, row: list[str]) -> lms.Label | None:
    """Of a row whose submission came from an LMS."""
    return lms.label(Path(table.get(row, "archive")).name)


def is_for(assignment: str, table: Table, row: list[str]) -> bool:
    """`freestyle` stands for whatever name a learner gave their problem."""
    ids = {assignment, table.get(row, "assignment") or assignment}
    return len(ids) == 1 or FOLDER in ids


def _one_line(text: str) -> str:
    return legible(text).replace("\n", " ").replace("\r", " ").lstrip()


def unused(choices: list[str], taken: Iterable[str]) -> str:
    """In any case, since the folder may be copied to a disk that does not tell cases apart."""
    used = {name.casefold() for name in taken}
    numbered = (f"{choices[0]}-{n}" for n in itertools.count(2))
    return next(name for name in itertools.chain(choices, numbered) if name.casefold() not in used)


@dataclass
class Origin:
    path: Path
    output: Path  # the folder of the grades
    assignment: str
    namesakes: bool = False  # another submission in this batch has the same name
    sha256: str = ""
    name: str = ""  # the learner's, as the archive gives it
    submitted_as: str = ""  # the id that `submit` called the archive by
    refusal: str = ""  # why it cannot be read
    entry: Entry | None = None  # the learner, on the roster

    @cached_property
    def label(self) -> lms.Label | None:
        return lms.label_of(self.path)

    @property
    def columns(self) -> dict[str, str]:
        """Without `learner_id` and `late` if they are not known, since a person may type them."""
        where = os.path.relpath(self.path, self.output.resolve())
        values = {"assignment": self.assignment, "name": self.name, "archive": where}
        if self.entry and self.entry.id:
            values["learner_id"] = self.entry.id
        if label := self.label:  # the name inside would undo blind marking
            values |= {"name": self._called, "learner_id": label.id}
            late = label.late if label.lms == lms.CANVAS else self.entry and self.entry.late
            if late is not None:
                values["late"] = "yes" if late else ""
        return {key: _one_line(text) for key, text in values.items()} | {"sha256": self.sha256}

    @property
    def _called(self) -> str:
        if self.label:
            return _one_line(self.entry.name) if self.entry and self.entry.name else stem(self.path)
        return _one_line(self.name) if self._anonymous and self.name else stem(self.path)

    @property
    def _anonymous(self) -> bool:
        return is_anonymous(self.path, self.assignment, self.submitted_as)

    @property
    def _in_full(self) -> str:
        if label := self.label:
            return f"{self._called}-{label.id}"
        return f"{_one_line(self.path.parent.name)}-{stem(self.path)}"

    def _was_awaited_in(self, table: Table, row: list[str]) -> bool:
        """For a row without an archive: a missing learner's, one typed in, or release 0.1.0's."""
        learner, id = table.get(row, "learner"), table.get(row, "learner_id")
        if table.get(row, "verdict") == MISSING:
            entry = self.entry
            return entry is not None and entry.has_id(id) and (bool(id) or learner == entry.name)
        if id and (ids := [known.id for known in (self.label, self.entry) if known and known.id]):
            return id in ids
        names = [] if self._anonymous or self.namesakes else [stem(self.path), self._called]
        return learner in [*names, self._in_full]

    def _is_regrade_of(self, table: Table, row: list[str], now: dict[str, str]) -> bool:
        then = {column: table.get(row, column) for column in now}
        if not is_for(self.assignment, table, row):
            return False
        if not then["archive"]:
            return self._was_awaited_in(table, row)
        if self.label and (earlier := label_in(table, row)):
            return self.label.owner == earlier.owner
        signed = now["name"] and then["name"]
        if signed and now["name"] != then["name"]:
            return False
        alike = bool(signed) or now["sha256"] == then["sha256"] != ""
        if now["archive"] == then["archive"]:
            return alike or not self._anonymous
        # While the earlier file is still there, this may be a namesake's, or a friend's copy.
        moved = not os.path.exists(self.output / _as_on_disk(then["archive"]))
        return alike and moved and Path(now["archive"]).name == Path(then["archive"]).name

    def place_in(self, table: Table) -> tuple[list[str] | None, str, str]:
        """The row that it replaces, if any; the learner's name there; and the page's."""
        now = self.columns
        rows = [row for row in table.rows if self._is_regrade_of(table, row, now)]
        here = [row for row in rows if table.get(row, "archive") == now["archive"]]
        row = next(iter(here + rows), None)
        others = [other for other in table.rows if other is not row]
        learner = table.get(row, "learner") if row else ""
        taken = (table.get(other, "learner") for other in others)
        choices = [self._in_full] if self.namesakes else [self._called, self._in_full]
        learner = learner or unused(choices, taken)
        pages = [table.get(other, "page") for other in others] + [CLASS_PAGE, LEADERBOARD]
        page = (table.get(row, "page") if row else "").removesuffix(".html")
        if not is_page(f"{page}.html"):
            page = re.sub(r"^\.|[/\\]", "_", learner)
            page = page.encode()[:MOST_NAME_BYTES].decode(errors="ignore")
        return row, learner, f"{unused([page], (p.removesuffix('.html') for p in pages))}.html"


def is_page(cell: str) -> bool:
    """Whether it names a page in the folder of the grades. A person may have typed anything."""
    return bool(re.fullmatch(r"[^./][^/]*\.html", cell))


def _as_on_disk(shown: str) -> str:
    """Undoes `legible`."""
    raw = re.sub(rb"\\x([0-9a-f]{2})", lambda match: bytes([int(match[1], 16)]), shown.encode())
    return os.fsdecode(raw)
