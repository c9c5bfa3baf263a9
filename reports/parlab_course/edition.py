"""Editions: a course's own ids for some of the assignments. Courses relabel them from year to year.

A command runs under one: that of --course, or of $PARLAB_EDITION, or of the handout.
"""

from __future__ import annotations

import os
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from .backends import SINGLE
from .datafile import DATA, Section, catalogue, find, only, read_sections
from .errors import CourseError
from .files import read_text
from .tree import setting
from .wording import LANGUAGES

DEFAULT = "default"  # every assignment under the name of its file. Folders and grades call it ""
FOLDER, REMEMBERED = "editions", "edition.txt"  # in the package's data; a handout has the second
ID = r"\w[\w.-]*"
ANY = "any"  # as in `O4 = any omp`


class Entry(NamedTuple):
    id: str
    path: Path | None  # None for a problem of the learner's choice
    backend: str = ""  # which that problem must use


@dataclass(frozen=True)
class Edition:
    head: Section
    ids: Section

    @staticmethod
    def read(path: Path) -> Edition:
        sections = read_sections(path)
        head, ids = only(sections, "edition", path), only(sections, "assignments", path)
        if others := [section for section in sections if section not in (head, ids)]:
            raise others[0].error("an edition has only [edition] and [assignments]")
        head.allow("title about", LANGUAGES)
        head.need("title")
        if not re.fullmatch(ID, path.stem) or path.stem.lower() == DEFAULT:
            raise head.error(
                f"the file's name is the edition's: use letters, digits, '.', '-' and '_', and "
                f"not `{DEFAULT}`"
            )
        return Edition(head, ids)

    @property
    def path(self) -> Path:
        return self.head.path

    def entries(self, shared: dict[str, Path]) -> dict[str, Entry]:
        """By their ids in lower case. `shared` has the assignments that any edition may name."""
        found: dict[str, Entry] = {}
        for id in self.ids.values:
            if not re.fullmatch(ID, id):
                raise self.ids.error(f"'{id}': an id has letters, digits, '.', '-' and '_'")
            if id.lower() in found:
                raise self.ids.error(f"{found[id.lower()].id} and {id} differ only in case")
            found[id.lower()] = self._entry(id, self.ids.need(id), shared)
        return found

    def _entry(self, id: str, value: str, shared: dict[str, Path]) -> Entry:
        if value.endswith(".ini"):
            if not (path := self.path.parent / value).is_file():
                raise self.ids.error(f"{id}: there is no file {path}")
            return Entry(id, path)
        if value.lower() in shared:
            return Entry(id, shared[value.lower()])
        if value.split() in ([ANY, backend] for backend in SINGLE):
            return Entry(id, None, value.split()[1])
        choices = [
            *sorted(path.stem for path in shared.values()),
            *(f"{ANY} {b}" for b in SINGLE),
        ]
        raise self.ids.error(f"{id}: '{value}' is not a FILE.ini, or one of {', '.join(choices)}")

    def files(self, texts: dict[str, str], without: list[str]) -> dict[str, str]:
        """A copy for another machine, by paths under FOLDER. It brings the `texts` of those ids."""
        name = self.path.stem
        ids = {id: value for id, value in self.ids.values.items() if id not in without}
        ids |= {id: f"{name}/{id}.ini" for id in texts}
        lines = []
        for heading, values in (("edition", self.head.values), ("assignments", ids)):
            lines += [f"[{heading}]"]
            lines += [f"{key} = {textwrap.indent(v, '    ').strip()}" for key, v in values.items()]
        return {f"{name}.ini": "\n".join([*lines, ""])} | {ids[id]: texts[id] for id in texts}


def shipped() -> dict[str, Path]:
    return catalogue([DATA / FOLDER])


def _remembered() -> str:
    return read_text(DATA / REMEMBERED).strip() if (DATA / REMEMBERED).exists() else DEFAULT


def choose(name_or_file: str) -> None:
    """Raises if there is no such edition."""
    os.environ["PARLAB_EDITION"] = name_or_file
    current()


def is_given() -> bool:
    return bool(setting("EDITION"))


def current() -> Edition | None:
    chosen = setting("EDITION") or _remembered()
    if chosen.lower() == DEFAULT:
        return None
    return Edition.read(find("edition", chosen, shipped() | {DEFAULT: Path(DEFAULT)}).absolute())


def name() -> str:
    return edition.path.stem if (edition := current()) else ""


def argument() -> str:
    """What --course needs in another command, to choose this edition again. Empty if nothing."""
    if not (edition := current()):
        chosen = DEFAULT
    else:
        chosen = edition.path.stem if edition.path in shipped().values() else str(edition.path)
    return "" if chosen == _remembered() else chosen


def option() -> list[str]:
    return ["--course", chosen] if (chosen := argument()) else []


def label(id: str, edition: str) -> str:
    """For messages."""
    return f"{id} of the edition {edition or DEFAULT}"


def others() -> str:
    """For someone who may have forgotten --course."""
    ours, names = name() or DEFAULT, [DEFAULT, *(path.stem for path in shipped().values())]
    rest = " or ".join(other for other in names if other != ours)
    return f"These are the ids of the edition {ours}; --course can choose {rest}."


def mixed_up(path: Path, id: str, theirs: str, ours: str, remedy: str) -> CourseError:
    """For a file that was filled under another edition."""
    return CourseError(
        f"{path} has {label(id, theirs)}, but this is the edition {ours or DEFAULT}; give "
        f"--course {theirs or DEFAULT}, or {remedy}"
    )
