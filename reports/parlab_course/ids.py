"""Which file an assignment's id stands for, in the current edition."""

from __future__ import annotations

import os
from pathlib import Path

from . import edition, freestyle
from .backends import SINGLE
from .datafile import DATA, catalogue, find, only, read_sections
from .edition import Entry
from .errors import CourseError
from .files import read_typed
from .tree import Tree


def known() -> dict[str, Entry]:
    """Every assignment of the current edition, by its id in lower case, in the order to list."""
    extra = os.environ.get("PARLAB_ASSIGNMENTS", "").split(os.pathsep)
    shared = catalogue([*(Path(folder) for folder in extra if folder), DATA / "assignments"])
    own = {}
    if tree := Tree.find():
        own = freestyle.sources(tree.source) | catalogue([tree.source / freestyle.FOLDER])
    if not (chosen := edition.current()):
        return _by_file_name(own | shared)
    listed = chosen.entries(own | shared)
    return listed | {key: entry for key, entry in _by_file_name(own).items() if key not in listed}


def to_list() -> list[Entry]:
    """A freestyle problem that the edition sets is listed only under that id."""
    set_here = _of_the_edition()
    files = {entry.path for entry in set_here}
    return set_here + [entry for entry in known().values() if entry.path not in files]


def _of_the_edition() -> list[Entry]:
    listed = chosen.ids.values if (chosen := edition.current()) else {}
    return [entry for entry in known().values() if entry.id in listed]


def _by_file_name(files: dict[str, Path]) -> dict[str, Entry]:
    return {key: Entry(path.stem, path) for key, path in sorted(files.items())}


def id_of(name: str) -> str:
    return entry.id if (entry := known().get(name.lower())) else Path(name).stem


def backends_to_choose(name: str) -> tuple[str, ...]:
    """If that name stands for a problem of each learner's choice, the backends that it may use."""
    entry = known().get(name.lower())
    if entry and not entry.path:
        return (entry.backend,)
    return SINGLE if name == freestyle.FOLDER else ()


def entry_of(name: str, measured_in: Path | None = None) -> Entry:
    """By id, or by path. A report folder keeps the assignment as it was measured, and that copy
    comes first."""
    entries = known() | _by_file_name(catalogue([measured_in] if measured_in else []))
    if name.lower() in entries:
        return entries[name.lower()]
    try:
        path = find("assignment", name, {key: Path(entry.id) for key, entry in entries.items()})
    except CourseError as error:
        raise CourseError(f"{error}. {edition.others()}") from None
    return Entry(path.stem, path)


def _problem_in(path: Path) -> str:
    if path.suffix in freestyle.SUFFIXES:
        return path.stem
    return only(read_sections(path, read_typed(path)), "assignment", path).get("problem")


def learners_choice(entry: Entry) -> Path:
    """freestyle/ID.ini, or else the only freestyle problem on that backend that has no id."""
    root = Tree.needed().source
    files = catalogue([root / freestyle.FOLDER])
    if entry.id.lower() in files:
        return files[entry.id.lower()]
    taken = {_problem_in(other.path) for other in _of_the_edition() if other.path}
    sources = {name: s for name, s in freestyle.sources(root).items() if name not in taken}
    names = [name for name, s in sources.items() if entry.backend in freestyle.student_backends(s)]
    if not names:
        raise CourseError(
            f"{entry.id} is a problem of your choice, and there is none yet; start one with "
            f"`parlab-course new NAME --backend {entry.backend}`"
        )
    if len(names) > 1:
        raise CourseError(f"{entry.id} could be {' or '.join(names)}; give that name in its place")
    return files.get(names[0], sources[names[0]])
