"""How long a whole sweep will take in a batch job, judged on the login node before it has run.

That node has no GPU, and is no place for long timings. So the runs are counted exactly, but their
times come from a rough rule: a short run on one thread, sped up by the number of workers.
"""

from __future__ import annotations

import functools
import json
import math
import resource
from collections.abc import Sequence
from typing import Any

from .. import process
from ..assignment import Assignment
from ..backends import uses_gpu
from ..errors import CourseError
from ..problem import Description, Size, scaled, size_option, usual_init
from ..resources import Resources
from ..tree import Program
from .plan import Plan, Point
from .runner import REPEAT
from .sweep import FIRST_PILOT, LONG_PILOT, RUN_LIMIT, SHORT_RUN

# Seconds to start a run and check it, from the worked reports. Ranks and GPUs are slow to start.
START, SLOW_START = 0.3, 0.8
GPU_WORKERS = 100
STUDENT_CHECK = 10  # seconds; only a learner's code gets the large cases


class Elsewhere(Program):
    """A program that will run on another node, whose memory is taken to be enough."""

    def __init__(self, backend: str, describer: Program | None, gpus: int) -> None:
        super().__init__(backend)
        self.describer = describer  # one that has the same problem, and starts faster
        self.gpus = gpus

    def describe(
        self, problem: str, size: Size = (), steps: int | None = None, options: Sequence[str] = ()
    ) -> Description:
        return Program.describe(self.describer or self, problem, size, steps, options)

    @property
    def info(self) -> dict[str, Any]:
        return {"machine": {"gpus_on_node": self.gpus}}


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@functools.cache
def _rate(program: Program, name: str, variant: str) -> float:
    """Work a second on one thread, from runs that grow until one is long enough to time."""
    problem = program.describe(name)
    size = tuple(problem["size"])
    fraction = min(1, FIRST_PILOT / 16 / max(1, math.prod(size)))
    command = [str(program.path), name, "--variant", variant, "--init", usual_init(problem)]
    command += ["--threads", "1", "--repeat", "1", "--check", "off", "--format", "json"]
    command += ["--steps", str(min(problem["steps"], 20))] if problem["steps"] else []
    while True:
        before = _cpu_seconds()
        done = process.run([*command, "--size", size_option(scaled(size, fraction))], RUN_LIMIT)
        lines = [line for line in done.output.splitlines() if line.startswith('{"schema"')]
        if not done.ok or not lines:
            raise CourseError(f"`{variant}` cannot be timed here: {done.why()}")
        record = json.loads(lines[-1])
        seconds = min(record["seconds"], _cpu_seconds() - before)  # a login node is often busy
        if seconds > LONG_PILOT or fraction == 1:
            return record["rate"] * record["seconds"] / seconds if record["rate"] else math.inf
        fraction = min(1, 4 * fraction)


def _one_run(point: Point, host: Program) -> float:
    """A rung goes by the OpenMP rung of its name, and all else by the reference. The learner's
    file is not run, since it may be unfinished."""
    if uses_gpu(point.backend) and point.variant != "reference":
        return point.work / _rate(host, point.subject, "reference") / GPU_WORKERS / point.ranks
    rungs = set(host.ladder(point.subject)) - {"student"} if host.backend == "omp" else set()
    variant = point.variant if point.variant in rungs else "reference"
    return point.work / _rate(host, point.subject, variant) / point.workers


def _seconds(point: Point, host: Program) -> float:
    start = START if point.backend == "omp" else SLOW_START
    if point.checking:
        return STUDENT_CHECK if point.variant == "student" and not point.small_cases else start
    if not point.variant:
        return point.expected
    run = _one_run(point, host)
    if (timed := REPEAT * run) > RUN_LIMIT:
        return 0  # it will be left out
    return start + timed + (run if timed < SHORT_RUN else 0)


def estimate(
    assignment: Assignment, have: Resources, quick: bool, gpus: int = 1
) -> tuple[int, float]:
    """The number of runs, and their seconds. Raises CourseError if it cannot be known."""
    if assignment.commands:
        raise CourseError("parlab does not know the work of a program with its own `main`")
    host = Program("omp")
    describer = host if host.ladder(assignment.problem) else None
    backends = dict.fromkeys([assignment.backend, *map(assignment.backend_of, assignment.sweeps)])
    programs = {backend: Elsewhere(backend, describer, gpus) for backend in backends}
    plan = Plan(assignment, have, have.cpus * have.nodes, "quick" if quick else "", {})
    for sweep in assignment.sweeps:
        plan.add(sweep, programs[assignment.backend_of(sweep)])
    timed = describer or programs[assignment.backend]
    return len(plan.points), sum(_seconds(point, timed) for point in plan.points)
