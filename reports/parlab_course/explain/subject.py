"""The variant that is being explained: its file, its builds, and runs of them."""

from __future__ import annotations

import argparse
import functools
import json
import math
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from .. import freestyle, process, resources
from ..backends import BACKENDS, uses_gpu
from ..errors import CANNOT_RUN, CourseError
from ..files import require_space
from ..launcher import AS_ROOT, Launcher
from ..problem import Description, Size, size_option, usual_init
from ..records import Record
from ..tree import PROGRAMS, Program, Tree, make
from .finding import Missing

RECIPE = "reports/explain/build.mk"
ERROR = r"error:|undefined reference|cannot (find|open)|not found"
END_AT_ONCE = {"OMPI_MCA_odls_base_sigkill_timeout": "0"}  # or each failure takes two seconds
BUILD_SECONDS, MOST_WORKERS = 1800, 8
DEMONSTRATION, STAND_IN_STEPS = 1 << 16, 20  # elements, and steps


class BuildError(Exception):
    def __init__(self, output: str) -> None:
        errors = [line for line in output.splitlines() if re.search(ERROR, line)]
        super().__init__((errors or output.strip().splitlines() or [""])[0].strip())
        self.output = output


@dataclass
class Run:
    program: Path
    done: process.Finished
    notes: Path  # the directory in which its instruments and tools wrote

    @property
    def records(self) -> list[Record]:
        path = self.notes / "records"
        return (
            [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []
        )

    def files(self, kind: str) -> dict[int, Path]:
        """By rank, or by process id."""
        return dict(sorted((int(path.suffix[1:]), path) for path in self.notes.glob(f"{kind}.*")))


def variant_files(root: Path, backend: str, problem: str) -> dict[str, Path]:
    """By the variants' names, as scripts/registry.sh gives them."""
    found = {}
    if source := freestyle.sources(root).get(problem):
        found = {name: source for where, name in freestyle.variants(source) if where == backend}
    for path in sorted((root / backend / problem).glob(f"*{freestyle.suffix(backend)}")):
        if match := re.fullmatch(r"\d+_(.+)|(student)", path.stem):
            found[(match[1] or match[2]).replace("-", "_")] = path
    return found


def _own_file(root: Path, backend: str, problem: str, variant: str) -> Path:
    if not (files := variant_files(root, backend, problem)):
        names = {path.name for path in (root / backend).iterdir()} | set(freestyle.sources(root))
        known = ", ".join(sorted(name for name in names if variant_files(root, backend, name)))
        raise CourseError(f"there is no problem '{problem}' for --backend {backend}; try {known}")
    if variant not in files:
        raise CourseError(f"--variant '{variant}': {problem} here has {', '.join(files)}")
    return files[variant]


class Subject:
    def __init__(self, options: argparse.Namespace, tree: Tree, scratch: Path) -> None:
        self.tree, self.root, self.scratch = tree, tree.source, scratch
        self.backend: str = options.backend
        self.problem: str = options.problem.lower()
        self.variant: str = options.variant.lower()
        configured = (tree.build / "scripts/config.sh").read_text(errors="replace")
        if f"have_{BACKENDS[self.backend].feature}=yes" not in configured:
            name = BACKENDS[self.backend].title
            raise CourseError(f"this tree was configured without {name}", CANNOT_RUN)
        if self.backend == "mpi" and "mpi_simulated=yes" in configured:
            raise CourseError("explain needs a real MPI, and this tree's is simulated", CANNOT_RUN)
        self.own = _own_file(self.root, self.backend, self.problem, self.variant)
        self.source: Path = (options.source or self.own).resolve()
        if not self.source.is_file():
            raise CourseError(f"--source: there is no file {options.source}")
        have = resources.detect(options.cores)
        self.resources = resources.Resources(have.cpus, have.physical)  # this node alone
        wanted = options.cores or min(have.physical, MOST_WORKERS)
        self.workers = 1 if uses_gpu(self.backend) else max(2, min(have.cpus, wanted))
        self.launcher = (
            Launcher(self.resources, options.launcher) if self.backend == "mpi" else None
        )
        self.clang = os.environ.get("CLANG") or "clang"
        self.build_logs: dict[str, str] = {}

    def _make(self, target: str, *variables: str) -> str:
        recipe = Path(self.tree.variable("srcdir"), RECIPE)
        own = self.own.relative_to(self.root)
        words = ["-s", "-f", "Makefile", "-f", str(recipe), f"BACKEND={self.backend}", f"OWN={own}"]
        words += [f"INTO={self.scratch.name}", f"CLANG={self.clang}", *variables, target]
        env = {**os.environ, "PARLAB_SOURCE": str(self.source), "LC_ALL": "C"}
        done = process.run(make(*words), BUILD_SECONDS, cwd=self.tree.build, env=env)
        if not done.ok:
            require_space(done.output, self.scratch)
            raise BuildError(done.output)
        return done.output

    def prepare(self, *variables: str) -> None:
        """Builds the plain program. Raises BuildError."""
        self._make("others")
        self.build_logs["plain"] = self._make(f"{self.scratch.name}/plain", *variables)
        (named := self.scratch / PROGRAMS[self.backend]).symlink_to("plain")  # for its messages
        self.program = Program(self.backend, named).usable()

    def build(self, kind: str) -> Path:
        """One of build.mk's programs. The plain one has been built, so a failure is a tool's."""
        if kind not in self.build_logs:
            by_clang = kind in ("races", "strides") or (kind, self.backend) == ("trace", "omp")
            if by_clang and not shutil.which(self.clang):
                raise Missing(kind, f"{self.clang}: command not found")
            try:
                self.build_logs[kind] = self._make(f"{self.scratch.name}/{kind}")
            except BuildError as error:
                raise Missing(kind, str(error)) from None
        return self.scratch / kind

    def calls(self, pattern: str, kind: str = "plain") -> list[str]:
        """The matches among the functions that the variant's file calls in that build."""
        symbols = process.run(["nm", "-u", str(self.scratch / f"{kind}.o")], 60).output
        return re.findall(pattern, symbols)

    def host_program(self, purpose: str) -> Path:
        """`parlab`, which has the built-in references and the CPU's probes."""
        if not (path := self.tree.build / PROGRAMS["omp"]).exists():
            try:
                self._make(path.name)
            except BuildError as error:
                raise Missing(purpose, str(error)) from None
        return path

    @functools.cached_property
    def description(self) -> Description:
        """At the size that runs are scaled from. A default that is only a demonstration is too
        small to share out, so the largest case of `check` stands in for it."""
        problem = self.program.describe(self.problem)
        size, steps = tuple(problem["size"]), problem["steps"]
        if math.prod(size) < DEMONSTRATION:
            trials = self.program.describe_with_cases(self.problem, 1)["cases"]
            sizes = (tuple(map(int, trial["options"][1].split("x"))) for trial in trials)
            if math.prod(largest := max(sizes, key=math.prod, default=size)) > 2 * math.prod(size):
                size, steps = largest, steps and min(steps, STAND_IN_STEPS)
        return self.program.describe(self.problem, size, steps, ["--init", usual_init(problem)])

    @property
    def threaded(self) -> bool:
        return bool(self.program.ladder(self.problem)[self.variant]["threaded"])

    def case(self, size: Size, steps: int | None = None) -> list[str]:
        """The arguments for a run at that size. By default it has the description's steps."""
        words = [self.problem, "--variant", self.variant, "--size", size_option(size)]
        if (usual := self.description["steps"]) is not None:
            words += ["--steps", str(steps or usual)]
        return [*words, "--init", usual_init(self.description)]

    def run(
        self, kind: str, words: Sequence[str], ranks: int = 1, seconds: float = 60, *,
        under: Sequence[str] = (), **settings: str,
    ) -> Run:  # fmt: skip
        """`under` is a tool's command. Other keywords go into the environment. The run's directory
        is its notes."""
        program, notes = self.build(kind), Path(tempfile.mkdtemp(dir=self.scratch))
        env = {**AS_ROOT, **END_AT_ONCE, **os.environ, **settings}
        launch = self.launcher.command(ranks, env=env) if self.launcher else []
        command = [*launch, *under, str(program), *words, "--record", "records"]
        run = Run(program, process.run(command, seconds, cwd=notes, env=env), notes)
        if not run.done.ok:
            require_space(run.done.output, notes)
        return run

    def name_of(self, file: str) -> str:
        """As the learner would type it. Compilers give paths from the build directory."""
        path = (self.tree.build / file).resolve()
        return str(path.relative_to(self.root)) if path.is_relative_to(self.root) else str(path)

    @functools.cached_property
    def _own_folders(self) -> set[Path]:
        """A variant's file may only include another problem's, which then has the code."""
        included = re.findall(rb'(?m)^#include "(\.\./[\w/.-]+\.cu?)"', self.source.read_bytes())
        files = [self.source, self.own, *(self.own.parent / name.decode() for name in included)]
        return {file.resolve().parent for file in files}

    def is_own(self, file: str) -> bool:
        """The variant's file, or a header beside it."""
        return (self.tree.build / file).resolve().parent in self._own_folders

    def place(self, frames: Iterable[tuple[str, str]]) -> str:
        """The first file and line of a stack that is the learner's own; empty if none is."""
        own = (f"{self.name_of(f)}:{n}" for f, n in frames if int(n) and self.is_own(f))
        return next(own, "")

    def at_pragma(self, place: str, pattern: str) -> str:
        """GCC gives the calls for a directive the line of a statement near it."""
        file, _, line = place.rpartition(":")
        if not (self.root / file).is_file():
            return place
        lines = enumerate((self.root / file).read_text(errors="replace").split("\n"), 1)
        pragmas = [n for n, text in lines if re.match(rf"\s*#\s*pragma\s+{pattern}", text)]
        return f"{file}:{min(pragmas, key=lambda n: abs(n - int(line) - 0.25), default=line)}"

    def stacks(self, program: Path, sites: Iterable[int]) -> dict[int, list[tuple[str, str]]]:
        """For each return address, the call's file and line, and those that it was inlined into."""
        if not (sites := sorted(set(sites) - {0})):
            return {}
        command = ["addr2line", "-a", "-i", "-e", str(program), *(hex(s - 1) for s in sites)]
        blocks = re.split(r"(?m)^0x\w+$", process.run(command, 60, split=True).stdout)[1:]
        return {s: re.findall(r"(?m)^(/.*):(\d+)", block) for s, block in zip(sites, blocks)}

    def places(self, program: Path, sites: Iterable[int]) -> dict[int, str]:
        """A call that is made outside the learner's files is named where it is."""
        return {
            site: self.place(stack) or f"{self.name_of(stack[0][0])}:{stack[0][1]}"
            for site, stack in self.stacks(program, sites).items()
            if stack
        }
