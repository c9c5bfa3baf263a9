"""The `handout` command: a source tree with only what reports/handout/contents.ini lists."""

from __future__ import annotations

import argparse
import dataclasses
import os
import re
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from . import archive, edition, freestyle, process, tasks
from .backends import SINGLE, folder_of
from .datafile import DATA, only, read_sections
from .errors import FAILED, CourseError, warn
from .files import read_text, write_text
from .tree import Tree
from .wording import LANGUAGES

RECIPE = Path("reports/handout")
INCLUDE_PATH = ("common", "common/include", *SINGLE)


class Contents:
    """The files that go in, as paths from the top of the source tree."""

    def __init__(self, source: Path) -> None:
        path = source / RECIPE / "contents.ini"
        if not path.exists():
            raise CourseError("this tree is itself a handout; that takes the whole of parlab")
        sections = read_sections(path)
        self.source, self.companions = source, only(sections, "companions", path)
        self.files = self._matching(only(sections, "handout", path).words("files"))

    def _matching(self, patterns: Iterable[str]) -> set[str]:
        found = (path for pattern in patterns for path in self.source.glob(pattern))
        return {os.path.relpath(path, self.source) for path in found if path.is_file()}

    def _variant_files(self, name: str) -> set[str]:
        *places, variant = name.lower().split("/")
        # These bring rungs of cuda/ with them, so they are kept only by their backend's name.
        backends = ["mpi-cuda"] if "mpi-cuda" in places else SINGLE
        places = [part for place in places for part in place.split("-")]
        files = self._matching(f"{folder_of(backend)}/*/*.c*" for backend in backends)
        number = "" if variant.startswith("peer-") else r"\d+_"
        pattern = rf"/{number}{re.escape(variant)}\.(c|cc|cu)$"
        found = {f for f in files if re.search(pattern, f) and set(places) <= set(f.split("/"))}
        if not found and variant not in ("student", "reference"):
            raise CourseError(f"--keep '{name}': there is no such variant; see `parlab list`")
        return found

    def _needed_by(self, file: str) -> set[str]:
        needed = self._matching(self.companions.words(file))
        text = (self.source / file).read_text(encoding="utf-8")
        for header in re.findall(r'^#include "([^"]+)"', text, re.MULTILINE):
            places = (Path(file).parent, *INCLUDE_PATH)
            needed |= self._matching(f"{place}/{header}" for place in places)
        return needed | self._matching([file[:-1] + "c"] if file.endswith(".h") else [])

    def keep(self, names: list[str]) -> None:
        """Adds those variants, with all that they need in order to build."""
        named = {file for name in names for file in self._variant_files(name)}
        added, waiting = set(named), list(named)
        while waiting:
            new = self._needed_by(waiting.pop()) - added - self.files
            added |= new
            waiting += new
        self.files |= added
        if others := sorted(added - named):
            warn(f"what you keep needs these too, so learners will see them: {' '.join(others)}")

    def add_problems(self, names: Iterable[str]) -> None:
        """The instructor's freestyle problems. Their answers are in the backends' folders."""
        for name, source in freestyle.sources(self.source).items():
            if name in names:
                self.files |= self._matching(freestyle.patterns(source))
            else:
                self.files -= self._matching(f"{backend}/{name}/*" for backend in SINGLE)

    def _without_dead_links(self, file: str, markdown: str) -> str:
        def unless_absent(match: re.Match[str]) -> str:
            target = (self.source / file).parent / match[2]
            there = str(target.resolve().relative_to(self.source)) in self.files
            return match[0] if there else match[1]

        return re.sub(r"\[([^]]*)\]\(([\w./-]+\.md)[^)]*\)", unless_absent, markdown)

    def copy_to(self, top: Path) -> None:
        for file in sorted(self.files):
            (top / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(self.source / file, top / file)
            (top / file).chmod((top / file).stat().st_mode | 0o200)
            if file.endswith(".md"):
                write_text(top / file, self._without_dead_links(file, read_text(top / file)))


def _warn_of_solved_files(source: Path) -> None:
    if shutil.which("git") and (source / ".git").exists():
        done = process.run(["git", "diff", "--name-only", "HEAD", "*/student.c*"], 60, cwd=source)
        if done.ok and done.output.strip():
            names = " ".join(done.output.split())
            warn(f"these have uncommitted changes, and go out as they are: {names}")


def _refuse_answers(problems: Iterable[Path]) -> None:
    for source in problems:
        for backend, variant in freestyle.variants(source):
            if variant != "student":
                raise CourseError(
                    f"{source} has the variant `{variant}`, which learners would see; move it to "
                    f"{backend}/{source.stem}/01_{variant}{freestyle.suffix(backend)}"
                )


def _add_assignments(top: Path) -> None:
    data = top / "reports" / DATA.relative_to(DATA.parent.parent)
    chosen, texts, unlisted = edition.current(), {}, []
    for name in ("tasks", freestyle.FOLDER):
        (top / name).mkdir(exist_ok=True)
    for assignment in tasks.every_assignment():  # the instructor's own too
        id, path = assignment.id, assignment.path
        if assignment.commands:  # the learner's sources go beside it
            assignment = dataclasses.replace(assignment, path=Path("tasks", f"{id}.ini"))
            write_text(top / assignment.path, assignment.text)
            unlisted.append(id)
        elif path.parent == DATA / "assignments":
            pass  # every handout has those
        elif path.suffix == ".ini" and chosen and id in chosen.ids.values:
            texts[id] = assignment.text
        elif path.suffix == ".ini":
            is_own = path.parent.name == freestyle.FOLDER
            folder = top / freestyle.FOLDER if is_own else data / "assignments"
            write_text(folder / path.name, assignment.text)
        for lang in LANGUAGES:
            name = f"{id}.md" if lang == "en" else f"{id}.{lang}.md"
            write_text(top / "tasks" / name, tasks.sheet(assignment, lang))
    if chosen:
        for name, text in chosen.files(texts, unlisted).items():
            (data / edition.FOLDER / name).parent.mkdir(exist_ok=True)
            write_text(data / edition.FOLDER / name, text)
        write_text(data / edition.REMEMBERED, f"{edition.name()}\n")


def assemble(tree: Tree, keep: list[str], top: Path, problems: Iterable[str]) -> None:
    """Writes the handout's sources, ready for `configure`, into a new directory."""
    contents = Contents(tree.source)
    if not shutil.which("autoreconf") or not shutil.which("automake"):
        raise CourseError("Autoconf or Automake is missing; install them", FAILED)
    contents.keep(keep)
    contents.add_problems(problems)
    contents.copy_to(top)
    for file in (tree.source / RECIPE / "overlay").rglob("*"):
        if file.is_file():
            shutil.copyfile(file, top / file.relative_to(tree.source / RECIPE / "overlay"))
    process.must("generating the handout's configure", ["autoreconf", "--install"], top)
    shutil.rmtree(top / "autom4te.cache")


def main(options: argparse.Namespace) -> int:
    tree = Tree.needed()
    # Autoconf refuses a source directory with a space or a quote in its name.
    name = re.sub(r"[^\w.+-]+", "-", archive.check_name(options.output)).strip(".-") or "parlab"
    problems = freestyle.sources(tree.source)
    _refuse_answers(problems.values())
    with tempfile.TemporaryDirectory() as scratch:
        assemble(tree, options.keep, Path(scratch, "handout"), problems)
        _add_assignments(Path(scratch, "handout"))
        archive.pack(Path(scratch, "handout"), name, options.output)
    _warn_of_solved_files(tree.source)
    also = f", with these problems from freestyle/: {', '.join(problems)}" if problems else ""
    print(f"Wrote {options.output}{also}")
    return 0
