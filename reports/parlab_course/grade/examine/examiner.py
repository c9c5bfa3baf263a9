"""Takes a learner's files through building, checking and timing, to their marks."""

from __future__ import annotations

import contextlib
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ... import wording
from ...assignment import Assignment
from ...errors import CourseError, warn
from ...process import Finished
from ...tree import Program
from .. import cases
from ..cases import Case, Trial
from ..verdict import Failure, Verdict
from . import diagnosis, marks
from .runner import POLITE, Runner
from .symbols import Symbols
from .timer import Timer
from .workspace import Workspace, copy_tree

MEMORY_MARGIN = 1.1  # for the program itself, beside its arrays
STUDENT = ["--variant", "student"]


@dataclass
class Build:
    tree: Path
    program: Path
    unoptimised: Path | None  # optimising keeps a wrongly shared variable in a register


def build(
    workspace: Workspace, symbols: Symbols, files: dict[str, bytes], scratch: Path, verdict: Verdict
) -> Build:
    backend, verdict.stage = symbols.assignment.backend, "build"
    with workspace.turns.together():
        tree = copy_tree(symbols.clean, scratch, files)
        program, verdict.warnings = workspace.build(tree, backend, list(files))
        verdict.sequential = symbols.check(tree)
        threaded = backend == "omp" and not verdict.sequential
        plain = workspace.build(tree, backend, list(files), "-O0")[0] if threaded else None
    return Build(tree, program, plain)


def as_judge(workspace: Workspace, backend: str, program: Path) -> Program:
    """A learner's program, which is asked its questions in the sandbox."""

    def ask(command: Sequence[str], _: float) -> Finished:
        return workspace.sandbox.run(command, program.parent, workspace.options.run_limit)

    return Program(backend, program, ask)


class Examiner:
    def __init__(self, assignment: Assignment, judge: Program, workspace: Workspace) -> None:
        self.assignment, self.workspace = assignment, workspace
        self.backend, self.options = assignment.backend, workspace.options
        self.runner = Runner(self.backend, judge, workspace)
        self.timer = Timer(assignment, self.runner, workspace)
        self.trials = cases.trials(judge, assignment.problem, self.options.seed)
        self.too_large = {
            trial.case.label: trial.memory
            for trial in self.trials
            if MEMORY_MARGIN * trial.memory > self.options.memory
        }
        for label, needed in self.too_large.items():
            warn(f"the case {label} is left out: it needs {wording.memory(needed)}; see --memory")
        self.trials_that_fit = [t for t in self.trials if t.case.label not in self.too_large]
        # The slow checks leave out the cases that are too large to be run twice.
        every = [trial.case for trial in self.trials_that_fit]
        repeated = {case.label: case for case in every if every.count(case) > 1}
        self.largest = sorted(repeated.values(), key=lambda case: -case.work)

    def _trials(self, program: Path) -> list[Trial]:
        """Ours, with the knobs of the learner's variant, which only its own program knows."""
        try:
            learners = as_judge(self.workspace, self.backend, program)
            theirs = cases.trials(learners, self.assignment.problem, self.options.seed)
        except (CourseError, AttributeError, LookupError, TypeError, ValueError) as error:
            if isinstance(error, CourseError) and error.code > 128:  # a signal
                raise
            raise Failure("cannot list its cases with `describe`", str(error), "crash") from None
        # Ours say which trials have knobs, since a program may refuse those.
        knobs = [trial.knobs for trial in theirs] + [None] * len(self.trials)
        ours = (t if t.knobs is None else t._replace(knobs=k) for t, k in zip(self.trials, knobs))
        return [trial for trial in ours if trial.case.label not in self.too_large]

    def _try(
        self, program: Path, case: Case, team: int, options: list[str], prefix: Sequence[str] = ()
    ) -> int:
        """Returns the number of runs that passed, which is 0 if a knob was refused."""
        seed = self.options.seed
        words = [*STUDENT, "--seed", str(seed), *options]  # for the command that repeats a hang
        run = self.runner.run(program, case, team, words, lambda _: [seed], prefix, weigh=False)
        return len(run.laps)

    def _check(self, program: Path, verdict: Verdict) -> None:
        verdict.notes += [f"The case {label} did not fit in memory." for label in self.too_large]
        for case, threads, ranks, knobs, _ in self._trials(program):
            options = [word for knob in knobs or () for word in ("--set", knob)]
            options += ["--threads", str(threads)] if self.backend == "mpi" and threads > 1 else []
            team = ranks if self.runner.launcher else threads
            verdict.passed_runs += self._try(program, case, team, options, POLITE)
        if self.backend == "cuda" and (sanitizer := shutil.which("compute-sanitizer")):
            watch = [sanitizer, "--error-exitcode", "1", "--print-limit", "1"]
            for case in self.largest[len(self.largest) // 2 :][:1] + self.largest[1:2]:
                verdict.passed_runs += self._try(program, case, 1, [], watch)
        if "memory" in self.assignment.rubric.points:
            tiny = min(self.trials, key=lambda trial: trial.case.work).case
            verdict.memory = self.timer.footprint(program, tiny, self.options.seed)

    def _look_for_races(self, program: Path, verdict: Verdict) -> None:
        for case in self.largest[:3]:
            try:
                verdict.passed_runs += self._try(program, case, max(2, self.timer.teams[-1]), [])
            except Failure as failure:
                hint = "" if "did not finish" in str(failure) else ", which suggests a race"
                reason = f"{failure} when built with -O0{hint}"
                raise Failure(reason, failure.output, failure.kind) from None

    @contextlib.contextmanager
    def _explaining(self, tree: Path, verdict: Verdict) -> Iterator[None]:
        try:
            yield
        except Failure:
            diagnosis.add(self.assignment, tree, self.workspace, verdict)
            raise

    def examine(self, built: Build, verdict: Verdict, time_ladder: bool = False) -> None:
        """`time_ladder` is for a judge that is the learner's own program."""
        verdict.stage, timer = "correctness", self.timer
        with self.workspace.turns.together(), self._explaining(built.tree, verdict):
            self._check(built.program, verdict)
        if (lacks_gpu := timer.judge.lacks_gpu) and not verdict.sequential:
            with self.workspace.turns.together():
                diagnosis.try_data_clauses(self.assignment, built.tree, self.workspace, verdict)
        try:
            with self.workspace.turns.alone():
                if built.unoptimised:  # a race shows only if the threads really run at once
                    self._look_for_races(built.unoptimised, verdict)
                verdict.stage, verdict.timed, verdict.ladder = "timing", timer.case, timer.ladder
                if time_ladder:
                    timer.time_ladder(whole=False)
                timer.time(built.program, verdict)
        except Failure:
            with self.workspace.turns.together(), self._explaining(built.tree, verdict):
                raise
        rubric = replace(self.assignment.rubric, rung=timer.rung)
        verdict.marks = marks.award(rubric, self.backend, verdict, timer.rung_speed_up, lacks_gpu)
