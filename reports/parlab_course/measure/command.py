"""The `measure` command: finds the programs, plans, and says how it went."""

from __future__ import annotations

import argparse
import contextlib
import fcntl
import json
import math
import os
import time
from collections.abc import Iterator
from pathlib import Path

from .. import assignment as assignments
from .. import records, resources
from ..assignment import Assignment
from ..backends import uses_ranks
from ..errors import CANNOT_RUN, FAILED, CourseError, warn
from ..files import read_text
from ..folder import DESCRIPTION, LOCK, SNAPSHOT
from ..launcher import Launcher
from ..tree import Program
from ..wording import counted
from .forecast import rounds
from .plan import Plan
from .runner import BINDING, Runner
from .standalone import Standalone, StandaloneRunner
from .sweep import RUN_LIMIT, Sweep, progress


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Not the results' own lock, for which a program with --record would wait all the while."""
    (folder / records.RESULTS).open("ab").close()
    with (folder / LOCK).open("ab") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CourseError(f"another `measure` is running in {folder}", FAILED) from None
        except OSError:
            pass  # some cluster file systems have no locks
        yield


def _refuse_stale(assignment: Assignment, program: Program, source: Path) -> None:
    for name in assignment.own_files(source):
        if (source / name).stat().st_mtime > program.path.stat().st_mtime:
            raise CourseError(f"{name} is newer than {program.path}; run make first")


def _snapshot(assignment: Assignment, program: Program, source: Path | None) -> dict[Path, bytes]:
    """What `report` needs in the folder besides the results, as it is now."""
    files = {Path(f"{assignment.id}.ini"): assignment.text.encode()}
    if not assignment.problem:
        return files
    if "student" not in program.ladder(assignment.problem):
        raise CourseError(
            f"{program.path.name} has no variant `student` of {assignment.problem}: OpenMP is "
            "off, or the .name in your file was changed",
            CANNOT_RUN,
        )
    files[Path(DESCRIPTION)] = json.dumps(program.describe(assignment.problem)).encode()
    if not source:
        warn("this is not a configured tree, so the report will not list your source")
        return files
    return files | {SNAPSHOT / n: (source / n).read_bytes() for n in assignment.own_files(source)}


def _usable(assignment: Assignment, left_out: dict[str, str]) -> dict[str, Program]:
    """Other backends than the assignment's own are only for comparison, and may be missing."""
    commands = assignment.commands
    own = Standalone(assignment, commands) if commands else Program(assignment.backend)
    programs, simulated = {own.backend: own}, own.info.get("simulated")
    for backend in dict.fromkeys(map(assignment.backend_of, assignment.sweeps)):
        if backend == own.backend:
            continue
        try:
            if simulated:
                raise CourseError("they would measure the real machine, not the simulated one")
            programs[backend] = Program(backend).usable()
        except CourseError as error:
            left_out[f"every run on {backend}"] = str(error)
    return programs


def main(options: argparse.Namespace) -> int:
    deadline = time.monotonic() + (options.time_limit or math.inf)
    assignment, folder = assignments.load(options.id, read=read_text), options.dir.absolute()
    assignments.refuse_other_editions(assignment, folder)
    have, form = resources.detect(options.cores), "quick" if options.quick else ""
    plan = Plan(assignment, have, options.ranks or have.cpus * have.nodes, form, {})
    programs = _usable(assignment, plan.left_out)
    program = programs[assignment.backend]
    commands, source = assignment.commands, assignment.source()
    if source and not commands and not options.dry_run:
        _refuse_stale(assignment, program, source)
    if assignment.problem:
        program.describe(assignment.problem)  # names an unknown problem, or a mistake in it
    with_ranks = any(map(uses_ranks, programs))
    launched = with_ranks and not (commands and commands.launches)
    launcher = Launcher(have, options.launcher) if launched else None
    for section in assignment.sweeps:
        if (backend := assignment.backend_of(section)) in programs:
            plan.add(section, programs[backend])
    if options.dry_run:
        _name_left_out(plan.left_out)
        print("\n".join(point.key for point in plan.points))
        return 0

    if with_ranks and (bound := [name for name in BINDING if os.environ.get(name)]):
        warn(f"MPI runs ignore {' and '.join(bound)}, which can put a node's ranks on one CPU")
    if program.lacks_gpu:
        warn("there is no GPU, so OpenACC runs on the host; the report will say so")
    snapshot = _snapshot(assignment, program, source)
    folder.mkdir(parents=True, exist_ok=True)
    with _locked(folder):
        results = records.read(folder / records.RESULTS)
        kind = StandaloneRunner if commands else Runner
        runner = kind(programs, have, launcher, folder / ".running.jsonl")
        run_limit = options.run_limit or (10 if options.quick else RUN_LIMIT)
        sweep = Sweep(plan, runner, results, run_limit=run_limit, deadline=deadline)
        sweep.resume(options.again)
        sweep.run(snapshot)
    return _conclude(sweep, options.time_limit)


def _name_left_out(left_out: dict[str, str]) -> None:
    for what, why in left_out.items():
        warn(f"left out {what}: {why}")


def _conclude(sweep: Sweep, time_limit: float | None) -> int:
    _name_left_out(sweep.left_out)
    progress(f"{len(sweep.done)} of {len(sweep.points)} runs are in {sweep.results.path}")
    if waiting := len(sweep.waiting()):
        times = counted(rounds(sweep.seconds_left(), time_limit or math.inf), "more time")
        progress(f"Stopped at the time limit with {waiting} to do. Run or submit it again.")
        progress(f"By the runs so far, that takes about {times}.")
    if failures := sweep.failures():
        first = f"{failures[0].get('command')}: {failures[0].get('error')}"
        raise CourseError(f"runs that failed: {len(failures)}. The first: {first}", FAILED)
    return 0
