"""The `job` command: a batch script that runs `measure`, from a site's data file."""

from __future__ import annotations

import argparse
import contextlib
import os
import re
import shlex
import sys
from collections.abc import Callable
from pathlib import Path

from . import assignment as assignments
from . import edition, ids, resources
from .assignment import Assignment
from .backends import GPU_ONLY, uses_gpu, uses_ranks
from .datafile import DATA, Section, catalogue, find, only, read_sections
from .errors import CourseError, warn
from .files import read_text, replacing
from .launcher import Launcher
from .measure import budget
from .measure.forecast import duration, rounds
from .tree import setting
from .wording import counted

SITE_KEYS = (
    "prefix directives whole_node submit setup modules type gpu_types nodes gpus cores time "
    "free_nodes free_time safe_free_time"
)
# Schedulers have no common way to quote, so a directive's values are held to what needs none.
PLAIN = re.compile(r"[\w@+.,:/-]*", re.ASCII)


def _fill(site: Section, template: str, value_of: Callable[[str], str]) -> str:
    """Replaces each {name}. A part in [brackets] is dropped if a name in it has no value."""

    def names(text: str) -> str:
        return re.sub(r"\{(\w+)\}", lambda match: value_of(match[1]), text)

    def part(match: re.Match[str]) -> str:
        if match[1] is None:
            return names(match[0])
        return names(match[1]) if all(map(value_of, re.findall(r"\{(\w+)\}", match[1]))) else ""

    try:
        return re.sub(r"\[([^]]*)\]|\{\w+\}", part, template).strip()
    except KeyError as error:
        raise site.error(f"there is no value called {{{error.args[0]}}}") from None


def _clock(seconds: int) -> str:
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


class Job:
    def __init__(self, assignment: Assignment, options: argparse.Namespace) -> None:
        path = find("site", options.site, catalogue([DATA / "sites"]))
        sections = read_sections(path)
        self.assignment, self.options = assignment, options
        self.site = site = only(sections, "site", path)
        site.allow(SITE_KEYS)
        backend = assignment.backend
        self.nodes = options.nodes or site.number("nodes", backend, 1)
        self.safe_minutes = 0 if options.account else site.number("safe_free_time")
        minutes = self.safe_minutes or site.number("time", default=10)
        self.seconds = int(options.time or 60 * minutes)
        # The scheduler's clock also counts starting the job and loading modules.
        self.limit = self.seconds - min(self.seconds // 3, max(30, self.seconds // 50))
        self.type = options.type or site.get("type", backend)
        usual_cores = self._cores_of_type(sections) or site.number("cores")
        self.cores = options.cores or usual_cores
        if self.type and self.cores > usual_cores > 0:
            raise CourseError(f"--cores {self.cores}: the type {self.type} has {usual_cores}")
        if options.type and "{type}" not in site.get("directives") + site.get("submit"):
            raise CourseError("--type: this site has no resource types; try --queue or --cores")
        if self.nodes > 1 and not uses_ranks(backend):
            raise CourseError(f"--nodes {self.nodes}: {assignment.id} does not use MPI")
        self.gpus = options.gpus or site.number("gpus", backend, 1)
        if options.gpus and not (uses_gpu(backend) and uses_ranks(backend)):
            raise CourseError(f"--gpus {options.gpus}: {assignment.id} does not use several GPUs")
        if options.gpus and "{gpus}" not in site.get("directives") + site.get("submit"):
            raise CourseError("--gpus: on this site the resource type decides that; try --type")
        self._check_free_tier()

    def _cores_of_type(self, sections: list[Section]) -> int:
        if not any(section.kind == "cores" for section in sections):
            return 0
        types = only(sections, "cores", self.site.path)
        if self.type not in types.values:
            raise CourseError(f"--type '{self.type}': this site has {', '.join(types.values)}")
        if uses_gpu(self.assignment.backend) and self.type not in self.site.words("gpu_types"):
            raise CourseError(f"--type {self.type} has no GPU, which {self.assignment.id} needs")
        return types.number(self.type)

    def _check_free_tier(self) -> None:
        nodes, minutes = self.site.number("free_nodes"), self.site.number("free_time")
        too_much = self.nodes > nodes > 0 or self.seconds > 60 * minutes > 0
        if too_much and not self.options.account:
            raise CourseError(
                f"without --account, this site allows {minutes} minutes and {nodes} resource "
                "units. A job that runs out of time can be submitted again, and goes on."
            )
        if self.seconds > 60 * self.safe_minutes > 0:
            warn(
                f"without --account, this site may allow only {self.safe_minutes} minutes. If it "
                "rejects the job, leave out --time, and submit it as often as it takes."
            )

    def _values(self) -> dict[str, str]:
        mpi = uses_ranks(self.assignment.backend)
        cores = str(self.cores or "")
        return {
            "name": "parlab-" + re.sub(r"[^A-Za-z0-9]", "-", self.assignment.id),
            "nodes": str(self.nodes),
            "time": _clock(self.seconds),
            "type": self.type,
            "cores": cores,
            "ranks": cores if mpi else "1",
            "threads": "1" if mpi else cores,
            "gpus": str(self.gpus) if uses_gpu(self.assignment.backend) else "",
            "account": self.options.account or "",
            "queue": self.options.queue or "",
        }

    def _directives(self) -> list[str]:
        values = self._values()

        def plain(name: str) -> str:
            if not PLAIN.fullmatch(values[name]):
                raise CourseError(f"--{name} '{values[name]}' cannot stand in a job's directive")
            return values[name]

        templates = self.site.lines("directives")
        templates += [] if self.cores else self.site.lines("whole_node")
        lines = (_fill(self.site, template, plain) for template in templates)
        return [f"{self.site.need('prefix')} {line}" for line in lines if line]

    def _modules(self) -> list[str]:
        """Those loaded now are the likeliest to have built the programs."""
        if self.options.modules is not None:
            return [m for given in self.options.modules for m in given.replace(",", " ").split()]
        if loaded := os.environ.get("LOADEDMODULES"):
            return loaded.split(":")
        forms = self.assignment.backend.split("-")
        if forms[0] == "mpi":
            with contextlib.suppress(CourseError):
                flavour = Launcher(resources.detect(), self.options.launcher).flavour
                forms[0] = flavour if f"modules.{flavour}" in self.site.values else "mpi"
        forms.reverse()  # CUDA's module comes first, since an MPI's may need it
        return list(dict.fromkeys(m for f in forms for m in self.site.words("modules", f)))

    def _measure(self, folder: Path) -> list[str]:
        path = self.assignment.path.absolute()
        listed = self.options.id.lower() in ids.known()
        by_id = listed if self.assignment.edition else path.parent == DATA / "assignments"
        name = self.assignment.id if by_id else str(path)
        command = [setting("COURSE") or "parlab-course", "measure", name, "--dir", str(folder)]
        if self.assignment.edition and (extra := os.environ.get("PARLAB_ASSIGNMENTS")):
            folders = (os.path.abspath(each) for each in extra.split(os.pathsep) if each)
            command = ["env", f"PARLAB_ASSIGNMENTS={os.pathsep.join(folders)}", *command]
        command += [*edition.option(), "--time-limit", f"{self.limit}s"]
        command += ["--quick"] if self.options.quick else []
        command += ["--cores", str(self.cores)] if self.cores else []
        return command + (["--launcher", self.options.launcher] if self.options.launcher else [])

    def script(self, folder: Path) -> str:
        modules, command = self._modules(), self._measure(folder)
        for word in modules + command:  # Grid Engine reads directives even inside quotes
            if "\n" in word:
                raise CourseError(f"{word!r} has a line break, which a job script cannot hold")
        lines = ["#!/bin/bash", *self._directives(), "", *self.site.lines("setup")]
        lines += [shlex.join(["module", "load", *modules])] if modules else []
        if self.assignment.backend == "acc":
            lines += [f"export {name}={value}" for name, value in GPU_ONLY.items()]
        lines += ["# If this runs out of time, submit it again: it goes on where it stopped."]
        return "\n".join([*lines, f"exec {shlex.join(command)}", ""])

    def submissions(self) -> str:
        """How many the sweep needs, as a sentence."""
        cores = self.cores or resources.detect().cpus
        have = resources.Resources(cores, cores, self.nodes)
        try:
            runs, seconds = budget.estimate(self.assignment, have, self.options.quick, self.gpus)
        except CourseError as error:
            return f"The number of submissions cannot be estimated: {error}"
        return (
            f"Expect {counted(rounds(seconds, self.limit), 'submission')}: {counted(runs, 'run')} "
            f"take roughly {duration(seconds)} once your code is parallel, and a job measures for "
            f"{self.limit} s."
        )

    def submit_command(self, script: Path) -> str:
        values = self._values() | {"script": str(script)}
        # Dropped parts take their leading space with them, so quoted values stay as they are.
        template = " ".join(self.site.need("submit").split()).replace(" [", "[ ")
        return _fill(self.site, template, lambda name: values[name] and shlex.quote(values[name]))


def main(options: argparse.Namespace) -> int:
    assignment = assignments.load(options.id, read=read_text)
    job, folder = Job(assignment, options), options.dir.absolute()
    assignments.refuse_other_editions(assignment, folder)
    script, command = job.script(folder), job.submit_command(folder / "job.sh")
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / "job.sh") as draft:
        draft.write_bytes(os.fsencode(script))
        draft.chmod(0o755)
    print(job.submissions(), file=sys.stderr)
    print("Wrote job.sh. Submit it with:", file=sys.stderr, flush=True)
    print(command)
    return 0
