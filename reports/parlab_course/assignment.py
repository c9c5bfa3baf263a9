"""An assignment: what the learner edits, what is run, and what the report shows."""

from __future__ import annotations

import contextlib
import itertools
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from string import Template

from . import edition, freestyle, ids, records, rubric, standalone
from .backends import BACKENDS, SINGLE, folder_of, uses_gpu
from .datafile import DATA, Section, catalogue, only, read_sections
from .errors import CourseError, warn
from .files import read_text, read_typed
from .folder import SNAPSHOT
from .tree import PROGRAMS, Tree
from .wording import LANGUAGES

KEYS = {
    "assignment": "title problem backend files task about approach questions freestyle",
    "sweep": "backend variants size steps updates threads ranks init set weak crowd options check "
    "host_memory",
    "probe": "backend probe size threads ranks options seconds",
    "figure": "kind title sweeps x y",
    "grade": "size steps options",
    "rubric": rubric.KEYS,
    "program": standalone.KEYS,
}
KEYS_WITH_A_PROGRAM = {kind: keys for kind, keys in KEYS.items() if kind != "probe"}
KEYS_WITH_A_PROGRAM["sweep"] = "variants size steps threads ranks weak crowd"
FIGURES = ("scaling", "weak", "curve", "ladder", "inputs", "table", "knobs", "roofline")
HOST_MEMORIES = ("pinned", "pageable")
CURVE_X = ("size", "steps", "workers")
CURVE_Y = ("rate", "time", "with_transfer", "memory", "communication")
PROBE_FIGURES = ("messages", "geometry", "coherence", "occupancy", "prediction")


@dataclass(frozen=True)
class Assignment:
    id: str
    path: Path  # its file, or the source of the freestyle problem that it was made for
    text: str  # with any default sweeps
    head: Section
    backend: str
    problem: str  # a lab of probes has none
    patterns: list[str]  # the learner's files, beginning with the one that is compiled
    sections: list[Section]
    commands: standalone.Commands | None  # for a program with its own `main`
    rubric: rubric.Rubric
    edition: str = ""  # in which it has that id; empty for the default

    @property
    def sweeps(self) -> list[Section]:
        return self.of_kind("sweep", "probe")

    def of_kind(self, *kinds: str) -> list[Section]:
        return [section for section in self.sections if section.kind in kinds]

    def title(self, lang: str) -> str:
        return self.head.need("title", lang)

    def questions(self, lang: str) -> list[str]:
        return self.head.lines("questions", lang)

    def source(self) -> Path | None:
        """The directory that the learner's files are under."""
        if self.commands:
            return self.path.absolute().parent
        return tree.source if (tree := Tree.find()) else None

    def own_files(self, root: Path) -> list[Path]:
        """The learner's files that exist under `root`, relative to it."""
        found = (p for glob in self.patterns for p in sorted(root.glob(glob)) if p.is_file())
        return [path.relative_to(root) for path in dict.fromkeys(found)]

    def backend_of(self, sweep: Section) -> str:
        return sweep.choice("backend", PROGRAMS, self.backend)


def knob_settings(sweep: Section, form: str = "") -> list[tuple[str, ...]]:
    """Each line of `set` is every combination of its knobs' values."""
    combinations: list[tuple[str, ...]] = []
    for line in sweep.lines("set", form):
        lists = [word.partition("=") for word in line.split()]
        if not all(name and values for name, _, values in lists):
            raise sweep.error(f"set: '{line}' is not like block_x=8,32 block_y=1,4")
        axes = [[f"{name}={value}" for value in values.split(",")] for name, _, values in lists]
        combinations += itertools.product(*axes)
    return combinations or [()]


def load(
    name: str, measured_in: Path | None = None, read: Callable[[Path], str] = read_typed
) -> Assignment:
    entry = ids.entry_of(name, measured_in)
    path = entry.path or ids.learners_choice(entry)
    if path.suffix in freestyle.SUFFIXES:
        found = default_for(path, entry.backend)
    else:
        tree = Tree.find()
        roots = ([measured_in / SNAPSHOT] if measured_in else []) + ([tree.source] if tree else [])
        found = parse(path, read(path), roots, entry.id)
    if entry.backend not in ("", found.backend):
        raise found.head.error(f"backend: {entry.id} must use {entry.backend}")
    return replace(found, id=entry.id, edition=edition.name())


def load_measured(name: str, folder: Path) -> Assignment:
    """Without --course, a folder opens under the edition that it was measured in."""
    id = ids.id_of(name)
    others = records.editions(folder, id) - {edition.name()}
    if len(others) == 1 and not edition.is_given() and id.lower() in catalogue([folder]):
        assignment = replace(load(id, folder), edition=min(others))
        warn(f"{folder} has {edition.label(assignment.id, assignment.edition)}, and opens as that")
    else:
        assignment = load(name, folder)
    refuse_other_editions(assignment, folder)
    return assignment


def refuse_other_editions(assignment: Assignment, folder: Path) -> None:
    """The same id may be another problem there."""
    if others := records.editions(folder, assignment.id) - {assignment.edition}:
        what, remedy = folder / records.RESULTS, "another --dir"
        raise edition.mixed_up(what, assignment.id, min(others), assignment.edition, remedy)


def for_problem(problem: str, backend: str) -> Assignment | None:
    """The first that sets it."""
    for name in ids.known():
        with contextlib.suppress(CourseError):  # another assignment's mistake does not matter here
            if ((found := load(name)).problem, found.backend) == (problem, backend):
                return found
    return None


def outline(name: str) -> Assignment:
    """For a task sheet. One for the learner's choice has a problem called NAME."""
    entry = ids.entry_of(name)
    if entry.path:
        return load(name)
    source = Path(freestyle.FOLDER, f"NAME{freestyle.suffix(entry.backend)}")
    return replace(default_for(source, entry.backend), id=entry.id, patterns=[str(source)])


def default_for(source: Path, backend: str = "") -> Assignment:
    """The assignment that a freestyle problem has without a file of its own."""
    if not (backend := backend or next(iter(freestyle.student_backends(source)), "")):
        raise CourseError(f"{source} has no line like VARIANT(omp, {source.stem}, student) = {{")
    names = {"name": source.stem, "backend": backend, "tool": BACKENDS[backend].title}
    return parse(source, _defaults("assignment", **names), [source.parent.parent])


def _defaults(file: str, **values: str) -> str:
    return Template(read_text(DATA / "defaults" / f"{file}.ini")).substitute(values)


def _default_sweeps(backend: str, commands: standalone.Commands | None) -> str:
    if not commands:
        return _defaults(backend)
    sizes = commands.section.words("size")
    figure = "ladder" if uses_gpu(backend) else "scaling"
    workers = "ranks" if backend == "mpi" else "threads"
    names = {"sizes": " ".join(sizes), "first": sizes[0], "last": sizes[-1]}
    return _defaults("program", **names, workers=workers, figure=figure)


def _default_files(problem: str, backend: str, roots: list[Path]) -> list[str]:
    for source in filter(None, (freestyle.sources(root).get(problem) for root in roots)):
        if (backend, "student") in freestyle.variants(source):
            return freestyle.patterns(source)
    endings = (freestyle.suffix(backend), "*.h", "*.cuh") if problem else ()
    return [f"{folder_of(backend)}/{problem}/student{ending}" for ending in endings]


def parse(path: Path, text: str, roots: list[Path], id: str = "") -> Assignment:
    """`roots` are the source trees in which to look for a freestyle problem."""
    id, sections = id or path.stem, read_sections(path, text)
    head, kinds = only(sections, "assignment", path), {section.kind for section in sections}
    keys = KEYS_WITH_A_PROGRAM if "program" in kinds else KEYS
    for section in sections:
        if section.kind not in keys:
            raise section.error(f"a section is one of {', '.join(keys)}")
        section.allow(keys[section.kind], ("quick", *LANGUAGES))
    backend = head.choice("backend", SINGLE if "program" in kinds else PROGRAMS)
    problem, commands = head.get("problem"), None
    if "program" in kinds:
        head.need("files")
        problem, commands = id, standalone.Commands(only(sections, "program", path))
    if problem and not kinds & {"sweep", "probe", "figure"}:
        text += "\n" + _default_sweeps(backend, commands)
        sections = read_sections(path, text)
    patterns = head.words("files") or _default_files(problem, backend, roots)
    given = [section for section in sections if section.kind == "rubric"]
    marks = rubric.read(path, given, backend, "" if commands else problem)
    assignment = Assignment(
        id, path, text, head, backend, problem, patterns, sections, commands, marks
    )
    _validate(assignment)
    return assignment


def _validate(assignment: Assignment) -> None:
    head, figures = assignment.head, assignment.of_kind("figure")
    head.need("title")
    if not re.fullmatch(edition.ID, assignment.id):
        raise head.error("the file's name is the id: use letters, digits, '.', '-' and '_'")
    if any(p.startswith("/") or ".." in p.split("/") or "**" in p for p in assignment.patterns):
        raise head.error("files must be inside the source tree, and without **")
    names = [sweep.name for sweep in assignment.sweeps]
    if not names:
        raise head.error("there is no [sweep NAME] or [probe NAME] to run")
    for section in assignment.sweeps + figures:
        if not re.fullmatch(r"[\w-]+", section.name):
            raise section.error("it needs a name of letters, digits, '-' and '_'")
    for sweep in assignment.sweeps:
        allowed = HOST_MEMORIES if assignment.backend_of(sweep).endswith("cuda") else ()
        if any(
            w not in allowed for form in ("", "quick") for w in sweep.words("host_memory", form)
        ):
            raise sweep.error("host_memory: a CUDA sweep may list pinned and pageable")
        if names.count(sweep.name) > 1:
            raise sweep.error("a sweep and a probe share this name")
        if sweep.kind == "sweep" and not assignment.problem:
            raise head.error("'problem' is missing")
    for figure in figures:
        kind = figure.choice("kind", FIGURES + PROBE_FIGURES, figure.name)
        if kind == "curve":
            figure.choice("x", CURVE_X)
            figure.choice("y", CURVE_Y, "rate")
        elif kind == "knobs":
            figure.need("x")
            figure.need("y")
        for name in figure.words("sweeps", default=figure.name):
            if name not in names:
                raise figure.error(f"sweeps: there is no sweep or probe '{name}'")
