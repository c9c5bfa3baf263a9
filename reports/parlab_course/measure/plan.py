"""Expands an assignment's sweeps into points that fit this machine."""

from __future__ import annotations

import itertools
import math
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from ..assignment import Assignment, knob_settings
from ..backends import uses_gpu, uses_ranks
from ..datafile import Section
from ..problem import Description, Size, parameters_in, parse_size, size_option, usual_init
from ..resources import Resources, doubling
from ..standalone import values_of
from ..tree import PROGRAMS, Program
from ..wording import counted

# On a shared machine, each step's barrier can cost a time slice, so quick runs take few.
FEWEST_STEPS, MOST_STEPS, MOST_QUICK_STEPS = 20, 20000, 200


@dataclass(frozen=True)
class Point:
    """One start of one program."""

    sweep: str
    backend: str
    subject: str  # a problem or a probe
    variant: str = ""  # empty for a probe
    size: Size = ()
    steps: int | None = None
    threads: int = 0  # 0 leaves it to the program
    ranks: int = 1
    knobs: tuple[str, ...] = ()
    host_memory: str = ""  # empty leaves it to the program
    options: tuple[str, ...] = ()
    of_input: tuple[str, ...] = ()  # those of the options on which work and memory may depend
    checking: bool = False  # `check`, on awkward shapes
    small_cases: bool = False  # of `check`, for --quick
    work: float = 0
    expected: float = 1  # seconds, where there is no work to go by
    command: str = ""  # of a program with its own `main`

    def arguments(self) -> list[str]:
        words = ["check", self.subject] if self.checking else [self.subject]
        words += ["--variant", self.variant] if self.variant else []
        words += ["--size", size_option(self.size)] if self.size else []
        words += ["--steps", str(self.steps)] if self.steps is not None else []
        words += ["--threads", str(self.threads)] if self.threads else []
        for knob in self.knobs:
            words += ["--set", knob]
        words += ["--host-memory", self.host_memory] if self.host_memory else []
        return [*words, *self.options]

    @property
    def settings(self) -> list[str]:
        """What sets it apart from the variant's usual run, in a report."""
        return [*self.knobs, *([f"host={self.host_memory}"] if self.host_memory else [])]

    @property
    def workers(self) -> int:
        return self.ranks * (self.threads or 1)

    @property
    def label(self) -> str:
        command = self.command or shlex.join([PROGRAMS[self.backend], *self.arguments()])
        ranks = f" on {counted(self.ranks, 'rank')}" if uses_ranks(self.backend) else ""
        return command + ranks

    @property
    def key(self) -> str:
        return f"{self.sweep}: {self.label}"


@dataclass
class Plan:
    assignment: Assignment
    resources: Resources
    most_ranks: int
    form: str  # "quick", or empty
    left_out: dict[str, str]  # what, and why
    points: list[Point] = field(default_factory=list)

    def add(self, sweep: Section, program: Program) -> None:
        expand = self._probe if sweep.kind == "probe" else self._sweep
        self.points += (own := {point.key: point for point in expand(sweep, program)}.values())
        if not own:
            self.left_out[f"the sweep '{sweep.name}'"] = "this build lacks its variants or knobs"

    def _counts(self, sweep: Section, key: str, most: int, default: str) -> list[int]:
        counts = set()
        for word in sweep.words(key, self.form, default):
            if word == "doubling":
                counts |= set(doubling(most))
            else:
                count = most if word == "max" else sweep.as_number(key, word)
                counts.add(max(1, count if sweep.flag("crowd") else min(count, most)))
        return sorted(counts)

    def _teams(self, sweep: Section, program: Program) -> list[tuple[int, int]]:
        """(ranks, threads). Threads of 0 are not named on the command line."""
        cpus, backend = self.resources.cpus, program.backend
        if backend == "omp":
            return [(1, n) for n in self._counts(sweep, "threads", cpus, "max")]
        if uses_gpu(backend) and uses_ranks(backend):  # a rank for each GPU
            gpus = program.info["machine"]["gpus_on_node"] * self.resources.nodes
            most = min(gpus, self.most_ranks)
            return [(ranks, 0) for ranks in self._counts(sweep, "ranks", most, "max")]
        if uses_gpu(backend):
            return [(1, 0)]
        return [
            (ranks, threads)
            for threads in self._counts(sweep, "threads", cpus, "1")
            for ranks in self._counts(sweep, "ranks", self.most_ranks // threads or 1, "max")
        ]

    def _options(self, sweep: Section) -> tuple[str, ...]:
        try:
            return tuple(shlex.split(sweep.get("options", self.form)))
        except ValueError as error:
            raise sweep.error(f"options: {error}") from None

    def _probe(self, sweep: Section, program: Program) -> Iterator[Point]:
        options = self._options(sweep)
        if sizes := sweep.numbers("size", self.form):
            fitted = sorted({min(size, _power_below(_memory_limit(program))) for size in sizes})
            options += ("--size", ",".join(map(str, fitted)))
        probe = sweep.get("probe", default=sweep.name)
        for ranks, threads in self._teams(sweep, program):
            if program.backend == "mpi":  # a message needs two ends
                ranks, threads = max(2, ranks), 0
            point = Point(sweep.name, program.backend, probe, threads=threads, ranks=ranks)
            expected = sweep.number("seconds", self.form, 3)
            yield replace(point, options=options, expected=expected)

    def _variants(self, sweep: Section, ladder: dict[str, dict[str, Any]]) -> list[str]:
        """Those that this build has: a handout lacks the rungs. `a|b` is a, or else b."""
        chosen: list[str] = []
        for word in sweep.words("variants", self.form, "all"):
            if word == "all":
                chosen += ladder
            else:
                chosen += [name for name in word.split("|") if name in ladder][:1]
        return chosen

    def _sweep(self, sweep: Section, program: Program) -> Iterator[Point]:
        ladder = program.ladder(self.assignment.problem)
        for variant in self._variants(sweep, ladder):
            base = Point(sweep.name, program.backend, self.assignment.problem, variant)
            facts = ladder[variant]
            teams = [
                (1 if facts["backend"] == "seq" else ranks, n if facts["threaded"] else min(n, 1))
                for ranks, n in self._teams(sweep, program)
            ]
            if sweep.flag("check"):
                base = replace(base, checking=True, small_cases=self.form == "quick")
                yield from (replace(base, ranks=r) for r, _ in teams)
                continue
            memories = sweep.words("host_memory", self.form) or [""]
            for knobs, memory in itertools.product(knob_settings(sweep, self.form), memories):
                if all(knob.partition("=")[0] in facts["knobs"] for knob in knobs):
                    base = replace(base, knobs=knobs, host_memory=memory)
                    yield from self._runs(sweep, program, base, teams)

    def _runs(
        self, sweep: Section, program: Program, base: Point, teams: list[tuple[int, int]]
    ) -> Iterator[Point]:
        sweep.need("size")
        name, weak, limit = base.subject, sweep.flag("weak"), _memory_limit(program)
        problem = program.describe(name)
        widest = max(r * (t or 1) for r, t in self._teams(sweep, program)) if weak else 1
        inits = sweep.words("init", self.form, usual_init(problem))
        for word, init, (ranks, threads) in itertools.product(
            sweep.words("size", self.form), inits, teams
        ):
            size = parse_size(word, problem, sweep)
            options = ("--init", init, *self._options(sweep))
            given = ("--init", init, *parameters_in(" ".join(options), problem))
            while (
                program.describe(name, _stretch(size, widest), None, given)["memory"] > limit
                and max(size) > 1
            ):
                size = tuple(-(-side // 2) for side in size)
            full = _stretch(size, ranks * (threads or 1)) if weak else size
            point = replace(base, size=full, threads=threads, ranks=ranks, of_input=given)
            for steps in self._steps(sweep, problem, size):
                work = program.describe(name, full, steps, given)["work"] or 0
                yield self._labelled(replace(point, steps=steps, options=options, work=work))

    def _labelled(self, point: Point) -> Point:
        if not (commands := self.assignment.commands):
            return point
        values = values_of(point.size, point.steps, point.threads, point.ranks)
        words = commands.fill(commands.words[point.variant], values)
        details = [f"{name} {values[name]}" for name in ("size", "steps") if getattr(point, name)]
        details += [counted(point.threads, "thread")] if point.threads else []
        which = "sequential" if point.variant == "reference" else "parallel"
        return replace(point, command=f"{shlex.join(words)} ({which}, {', '.join(details)})")

    def _steps(self, sweep: Section, problem: Description, size: Size) -> list[int] | list[None]:
        if problem["steps"] is None:
            return [None]
        if updates := sweep.number("updates", self.form):  # small grids need many steps to time
            most = MOST_QUICK_STEPS if self.form else MOST_STEPS
            return [min(most, max(FEWEST_STEPS, updates // max(1, math.prod(size))))]
        return sweep.numbers("steps", self.form) or [problem["steps"]]


def _stretch(size: Size, workers: int) -> Size:
    return (*size[:-1], size[-1] * workers)


def _power_below(number: int) -> int:
    return 1 << max(0, number.bit_length() - 1)


def _memory_limit(program: Program) -> int:
    """Bytes for a run. Free memory drifts, and a rounded figure keeps a resumed plan the same."""
    limits = (program.info.get("memory_allowed"), program.info["machine"].get("gpu_memory"))
    return _power_below(int(min(limit or 1 << 60 for limit in limits) * 0.8))
