"""The programs, and the configured tree that they came from.

The `parlab-course` script passes on what configure found, as PARLAB_* variables.
"""

from __future__ import annotations

import functools
import hashlib
import json
import os
import re
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import process
from .errors import CANNOT_RUN, FAILED, CourseError

PROGRAMS = {"omp": "parlab", "mpi": "parlab-mpi", "cuda": "parlab-cuda"}


def setting(name: str) -> str:
    return os.environ.get(f"PARLAB_{name}", "")


class Program:
    def __init__(self, backend: str) -> None:
        name = PROGRAMS[backend]
        found = shutil.which(name, path=setting("PROGRAMS") or None)
        if not found:
            raise CourseError(
                f"there is no {name} in {setting('PROGRAMS') or 'PATH'}: run make, and see the "
                "end of configure's output for why a backend is off",
                CANNOT_RUN,
            )
        self.backend, self.path = backend, Path(found).absolute()

    def _ask(self, command: str) -> list[dict[str, Any]]:
        done = process.run([str(self.path), command, "--format", "json"], 120)
        if not done.ok:
            raise CourseError(f"{self.path.name} {command}: {done.why()}", CANNOT_RUN)
        return [json.loads(line) for line in done.output.splitlines() if line.startswith("{")]

    @functools.cached_property
    def _variants(self) -> list[dict[str, Any]]:
        return self._ask("list")

    def ladder(self, problem: str) -> dict[str, dict[str, Any]]:
        """What `list` says of each variant, in the ladder's order."""
        return {v["variant"]: v for v in self._variants if v["problem"] == problem}

    @functools.cached_property
    def info(self) -> dict[str, Any]:
        (info,) = self._ask("info")
        if not info["usable"]:
            raise CourseError(f"{self.path.name} cannot run here: {info['reason']}", CANNOT_RUN)
        return info

    def usable(self) -> Program:
        """Raises, with the reason, if its backend cannot run here."""
        _ = self.info
        return self

    def fingerprint(self) -> str:
        return hashlib.sha256(self.path.read_bytes()).hexdigest()[:16]


@dataclass(frozen=True)
class Tree:
    """A directory in which configure has run."""

    build: Path

    @staticmethod
    def find() -> Tree | None:
        """The one that built this command. An installed command uses the current directory."""
        build = Path(setting("BUILD") or ".").absolute()
        return Tree(build) if (build / "scripts/config.sh").is_file() else None

    @staticmethod
    def needed() -> Tree:
        if not (tree := Tree.find()):
            raise CourseError("this needs parlab's sources: run it where you ran configure")
        return tree

    def variable(self, name: str) -> str:
        """As configure set it in the Makefile."""
        makefile = (self.build / "Makefile").read_text(errors="surrogateescape")
        match = re.search(rf"^{name} = (.*)$", makefile, re.MULTILINE)
        return match[1] if match else ""

    @property
    def source(self) -> Path:
        return (self.build / self.variable("srcdir")).resolve()

    def configure_for(self, backend: str) -> list[str]:
        """The command that configures a copy with this tree's tools, for one backend."""
        given = process.run(["sh", "config.status", "--config"], 60, cwd=self.build)
        if not given.ok:
            raise CourseError(f"{self.build}/config.status: {given.why()}", FAILED)
        unwanted = ("--srcdir", "--cache-file", "--config-cache", "-C", "--enable-werror")
        kept = [word for word in shlex.split(given.output) if not word.startswith(unwanted)]
        others = [f"--without-{other}" for other in ("mpi", "cuda", "peers") if other != backend]
        return ["sh", "./configure", *kept, *others]


def make(*targets: str) -> list[str]:
    return ["make", f"-j{min(8, len(os.sched_getaffinity(0)))}", *targets]
