"""Runs one point, and turns whatever happens into records."""

from __future__ import annotations

import os
import shlex
import signal
import time
from dataclasses import dataclass
from pathlib import Path

from .. import process, records
from ..backends import uses_ranks
from ..errors import BAD_INPUT, CANNOT_RUN, CourseError
from ..launcher import AS_ROOT, Launcher
from ..records import Record
from ..resources import Resources
from ..tree import Program
from .plan import Point

REPEAT = 3
VERDICTS = ("identical", "close", "off", "failed")
# Each rank's OpenMP would bind its first thread to the first CPU that it may use: the same one.
BINDING = ("OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY")


@dataclass
class Outcome:
    records: list[Record]  # none if the program refused
    done: process.Finished

    @property
    def refusal(self) -> str:
        lines = [line for line in self.done.output.splitlines() if line.startswith("parlab")]
        return lines[-1].partition(": ")[2] if lines else self.done.why()


@dataclass
class Runner:
    programs: dict[str, Program]
    resources: Resources
    launcher: Launcher | None
    scratch: Path  # in the report's folder, which every node can see

    def command(self, point: Point, warm: bool = False) -> list[str]:
        command = [str(self.programs[point.backend].path), *point.arguments()]
        command += ["--cases", "small"] if point.small_cases else []
        if point.size and "--repeat" not in point.options:
            command += ["--repeat", str(REPEAT)]
            command += ["--warmup", "1"] if warm and "--warmup" not in point.options else []
        if uses_ranks(point.backend) and self.launcher:
            launch = self.launcher.command(point.ranks, point.threads or 1, self.environment(point))
            command = launch + command
        return command

    def environment(self, point: Point) -> dict[str, str]:
        env = {**AS_ROOT, **os.environ}
        if point.checking:  # it runs more threads than there are CPUs
            env.setdefault("OMP_WAIT_POLICY", "passive")
        elif point.backend == "omp" and self.resources.cluster:  # a job has its CPUs to itself
            env.setdefault("OMP_PROC_BIND", "spread")
        if uses_ranks(point.backend):
            env = {name: value for name, value in env.items() if name not in BINDING}
            if self.resources.nodes > 1:  # or Intel MPI prefers the scheduler's layout to -ppn
                env.setdefault("I_MPI_JOB_RESPECT_PROCESS_PLACEMENT", "0")
        return env

    def nodes(self, point: Point) -> int:
        """How many the run is meant to use."""
        if uses_ranks(point.backend) and self.launcher:
            return self.launcher.nodes(point.ranks)
        return min(self.resources.nodes, point.ranks)

    def run(self, point: Point, seconds: float, warm: bool = False) -> Outcome:
        """Records come through a file, since a learner's code may print."""
        self.scratch.write_bytes(b"")
        command = [*self.command(point, warm), "--record", str(self.scratch)]
        done = process.run(command, seconds, env=self.environment(point))
        found = records.read(self.scratch).records
        self.scratch.unlink(missing_ok=True)
        if abs(done.code) % 128 in (signal.SIGTERM, signal.SIGKILL) and not done.timed_out:
            time.sleep(1)  # if a scheduler is ending the job, we are next, and it was no crash
        if done.code == CANNOT_RUN:
            raise CourseError(f"{point.label}: {Outcome([], done).refusal}", CANNOT_RUN)
        for record in found:
            if record["ranks"] != point.ranks:
                raise CourseError(
                    f"asked for {point.ranks} ranks, but the program had {record['ranks']}: is "
                    f"the launcher from the MPI that built it? It ran {shlex.join(command)}"
                )
            if point.variant == "":  # a probe quotes its command line, scratch file and all
                record["command"] = shlex.join([Path(command[0]).name, *point.arguments()])
        if done.code == BAD_INPUT and not done.timed_out:
            return Outcome([], done)
        if not found or (not done.ok and not any(map(records.failed, found))):
            return Outcome([self.failure(point, done.why(4))], done)
        if point.checking:  # the worst of its many small runs stands for them all
            worst = max(found, key=lambda record: VERDICTS.index(record["check"]))
            return Outcome([{**worst, "course": {"trials": len(found)}}], done)
        return Outcome(found, done)

    def failure(self, point: Point, why: str) -> Record:
        """For a run that left no record of its own."""
        info = self.programs[point.backend].info
        record: Record = {"schema": records.SCHEMA, "problem": point.subject}
        record |= {"backend": point.backend, "variant": point.variant, "command": point.label}
        record |= {"size": list(point.size), "steps": point.steps}
        record |= {"threads": point.threads or 1, "ranks": point.ranks}
        record |= {"seconds": None, "samples": [], "rate": None, "unit": None}
        record |= {"check": "failed", "error": why, "simulated": info.get("simulated", False)}
        record["date"] = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        machine = {key: value for key, value in info["machine"].items() if key != "nodes"}
        return record | {"machine": machine, "build": info["build"]}
