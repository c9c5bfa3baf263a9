"""Runs a program on a case, and has another program's `verify` judge every result."""

from __future__ import annotations

import math
import re
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ...backends import uses_ranks
from ...errors import BAD_INPUT, FAILED
from ...process import Finished
from ...tree import PROGRAMS, Program
from ..cases import Case
from ..verdict import Failure
from .pacer import Lap, Pacer
from .workspace import Workspace

REPORTING = 3  # seconds in which ranks that hang say where, once their limit has passed
MOST_RANKS = 4  # whose states are quoted in a reason; the page has all
SEQUENTIAL = 10  # times the limit of a run, for the reference and for `verify`
# For runs that are not timed. Their workers outnumber the CPUs, and other runs need those too.
POLITE = ["env", "OMP_WAIT_POLICY=passive", "OMPI_MCA_hwloc_base_binding_policy=none"]
POLITE += ["OMPI_MCA_mpi_yield_when_idle=1", "OMPI_MCA_odls_base_sigkill_timeout=0"]

Seeds = Callable[[list[Lap]], Iterable[int]]  # it may look at the laps as they come


class Run(NamedTuple):
    laps: list[Lap]  # none if a knob's setting was refused
    launch: float


class Runner:
    def __init__(self, backend: str, judge: Program, workspace: Workspace) -> None:
        self.judge, self.sandbox, self.limit = judge, workspace.sandbox, workspace.options.run_limit
        self.launcher = workspace.launcher() if uses_ranks(backend) else None
        self.right: set[tuple[object, ...]] = set()  # a case's arguments, a seed, and a checksum

    def _verify(self, case: Case, lap: Lap, folder: Path) -> None:
        files = list(folder.glob(f"{Path(lap.saved).stem}*.npy"))
        if not files or any(file.is_symlink() or not file.is_file() for file in files):
            raise Failure("wrote no output file", kind="ended early")
        command = [*POLITE, str(self.judge.path), "verify", *case.arguments, "--check", "full"]
        command += ["--seed", str(lap.seed), "--checksum", str(lap.checksum)]
        command += ["--result", str(folder / lap.saved)]
        readable = [self.judge.path, folder]
        with tempfile.TemporaryDirectory() as empty:  # the learner has written in `folder`
            done = self.sandbox.run(command, Path(empty), SEQUENTIAL * self.limit, readable)
        if done.code == FAILED:
            reason = _explanation(done).split(": ", 2)[-1] or "wrong result"
            raise Failure(reason, kind="wrong result")
        if not done.ok:
            raise Failure(
                f"its output cannot be judged: verify {_failure(done)}", kind="wrong result"
            )
        self.right.add((*case.arguments, lap.seed, lap.checksum))

    def run(
        self, program: Path, case: Case, team: int, options: list[str], seeds: Seeds,
        prefix: Sequence[str] = (), weigh: bool = True,
    ) -> Run:  # fmt: skip
        """One process, with a lap for each seed. Raises Failure unless every result is right."""
        command = [str(program), *case.arguments, "--check", "off", "--paced", ".", *options]
        where, limit = case.label, self.limit * (SEQUENTIAL if "reference" in options else 1)
        if program.name == PROGRAMS["omp"]:
            command += ["--threads", str(team)]
            where += f", on {team} threads" if team > 1 else ""
        elif self.launcher:
            command = [*self.launcher.command(team), *command, "--run-limit", str(math.ceil(limit))]
            where += f", on {team} ranks" if team > 1 else ""
            where += f", with {options[-1]} threads in a rank" if "--threads" in options else ""
            limit += REPORTING
        knobs = [value for flag, value in zip(options, options[1:]) if flag == "--set"]
        where += f", with {' '.join(knobs)}" if knobs else ""

        def is_right(seed: int, checksum: int) -> bool:
            return (*case.arguments, seed, checksum) in self.right

        weighed = program.name if weigh else ""
        with tempfile.TemporaryDirectory() as name, Pacer(Path(name), weighed) as pacer:
            done = self.sandbox.run(
                [*prefix, *command], pacer.folder, limit, [program],
                talk=lambda running: pacer.lead(running, seeds(pacer.laps), is_right),
            )  # fmt: skip
            if knobs and done.code == BAD_INPUT:
                return Run([], 0)
            try:
                if not done.ok:
                    raise _failure(done)
                if not pacer.finished:
                    raise Failure("ended early, and wrote no output file", kind="ended early")
                for lap in (lap for lap in pacer.laps if lap.saved):
                    self._verify(case, lap, pacer.folder)
            except Failure as failure:
                raise Failure(f"{failure} ({where})", done.output, failure.kind) from None
        return Run(pacer.laps, pacer.launch)


def _explanation(done: Finished) -> str:
    """The first line in which the program or a sanitizer says what is wrong."""
    lines = (s for s in done.output.splitlines() if s.startswith(("parlab", "========= Inv")))
    return next((line.lstrip("= ") for line in lines if "warning" not in line), "")


def _failure(done: Finished) -> Failure:
    said = "" if done.timed_out else _explanation(done)
    if states := re.findall(r"^  (Rank \d+ .*)", done.output, re.MULTILINE):  # it hung
        reason = " ".join([_explanation(done).split(": ", 2)[-1], *states[:MOST_RANKS]])
        return Failure(reason, kind="deadlock" if reason.startswith("a dead") else "did not finish")
    kind = "did not finish" if done.timed_out else "passed a limit" if done.exceeded else "crash"
    return Failure(f"{done.cause()}: {said}" if said else done.cause(), kind=kind)
