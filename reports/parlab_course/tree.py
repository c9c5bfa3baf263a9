"""The programs, and the configured tree that they came from.

The `parlab-course` script passes on what configure found, as PARLAB_* variables.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import shlex
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import process
from .backends import BACKENDS, SINGLE, on_host
from .errors import BAD_INPUT, CANNOT_RUN, FAILED, CourseError
from .problem import Description, Size, size_option

PROGRAMS = {name: backend.program for name, backend in BACKENDS.items()}


def setting(name: str) -> str:
    return os.environ.get(f"PARLAB_{name}", "")


class Program:
    def __init__(
        self,
        backend: str,
        path: Path | None = None,
        run: Callable[[list[str], float], process.Finished] = process.run,
    ) -> None:
        """By default it is this build's. A learner's is asked through the sandbox's `run`."""
        name = PROGRAMS[backend]
        if not (found := path or shutil.which(name, path=setting("PROGRAMS") or None)):
            raise CourseError(
                f"there is no {name} in {setting('PROGRAMS') or 'PATH'}: run make, and see the "
                "end of configure's output for why a backend is off",
                CANNOT_RUN,
            )
        self.backend, self.path, self._run = backend, Path(found).absolute(), run
        self._answers: dict[tuple[str, ...], list[dict[str, Any]]] = {}

    def _ask(self, *words: str) -> list[dict[str, Any]]:
        if words not in self._answers:
            done = self._run([str(self.path), *words, "--format", "json"], 120)
            if done.code == BAD_INPUT:
                raise CourseError(done.output.strip())
            if not done.ok:
                raise CourseError(f"{self.path.name} {words[0]}: {done.why()}", CANNOT_RUN)
            lines = done.output.splitlines()
            self._answers[words] = [json.loads(line) for line in lines if line.startswith("{")]
        return self._answers[words]

    def describe(
        self,
        problem: str,
        size: Size = (),
        steps: int | None = None,
        options: Sequence[str] = (),
    ) -> Description:
        words = ["--size", size_option(size)] if size else []
        words += [] if steps is None else ["--steps", str(steps)]
        return self._ask("describe", problem, *words, *options)[0]

    def describe_with_cases(self, problem: str, seed: int) -> Description:
        """The seed chooses the random shapes and knobs among its `cases`."""
        return self._ask("describe", problem, "--cases", "all", "--seed", str(seed))[0]

    def read_size(self, problem: str, text: str) -> Size:
        """As the program reads --size."""
        first, *more = self._ask("describe", problem, "--size", text)
        if more:
            raise CourseError(f"--size '{text}': give one size")
        return tuple(first["size"])

    def ladder(self, problem: str) -> dict[str, dict[str, Any]]:
        """What `list` says of each variant, in the ladder's order."""
        return {v["variant"]: v for v in self._ask("list") if v["problem"] == problem}

    @property
    def info(self) -> dict[str, Any]:
        (info,) = self._ask("info")
        if not info["usable"]:
            raise CourseError(f"{self.path.name} cannot run here: {info['reason']}", CANNOT_RUN)
        return info

    @property
    def lacks_gpu(self) -> bool:
        """Whether it is meant for a GPU, and runs on the host here."""
        return on_host(self.info)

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

    def copy_sources(self, top: Path) -> None:
        """Into a new directory, as in a release's tarball."""
        process.must("collecting the sources", ["make", "distdir", f"distdir={top}"], self.build)

    def configure_for(self, backend: str) -> list[str]:
        """The command that configures a copy with this tree's tools, for one backend."""
        given = process.run(["sh", "config.status", "--config"], 60, cwd=self.build)
        if not given.ok:
            raise CourseError(f"{self.build}/config.status: {given.why()}", FAILED)
        unwanted = ("--srcdir", "--cache-file", "--config-cache", "-C", "--enable-werror")
        kept = [word for word in shlex.split(given.output) if not word.startswith(unwanted)]
        needed = ("omp", *backend.split("-"))
        others = [f"--without-{name}" for name in (*SINGLE, "peers") if name not in needed]
        return ["sh", "./configure", *kept, *others]


def make(*targets: str) -> list[str]:
    return ["make", f"-j{min(8, len(os.sched_getaffinity(0)))}", *targets]
