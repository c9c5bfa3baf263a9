"""What a whole batch shares: the sandbox, the cores, and a built handout for each backend."""

from __future__ import annotations

import argparse
import contextlib
import os
import re
import sys
import tempfile
import threading
from pathlib import Path

from ... import handout, process, resources
from ...backends import GPU_ONLY, uses_gpu
from ...errors import CANNOT_RUN, CourseError, warn
from ...files import DISK_FULL
from ...launcher import Launcher
from ...tree import PROGRAMS, Program, Tree, make
from ..verdict import Failure, Refused
from .sandbox import APPARMOR_REMEDY, Sandbox, install_prefixes
from .turns import Turns

BUILD_SECONDS = 300


class Workspace:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.scratch, self.tree = options, scratch, Tree.needed()
        have = resources.detect(options.cores)
        self.resources = resources.Resources(have.cpus, have.physical)  # this node alone
        # The threads that are worth running. Few submissions come near the limit on memory.
        installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        self.set_jobs(max(1, min(have.cpus, 2 * installed // options.memory)))
        self._preparing = threading.Lock()
        self.sandbox = self._sandbox()

    def set_jobs(self, jobs: int) -> None:
        """How many submissions are built and checked at a time. Set it before any is begun."""
        self.jobs, self.turns = jobs, Turns(jobs)

    def _sandbox(self) -> Sandbox:
        options = self.options
        tools = [self.tree.variable(name) for name in ("CC", "MPICC", "NVCC", "ACC_CC")]
        tools += ["make", "clang", sys.executable]  # the last two are for `explain`
        with contextlib.suppress(CourseError):  # it is named later, if a submission needs it
            tools.append(self.launcher().words[0])
        hidden = [self.tree.source, self.tree.build, options.output, *options.submissions]
        sandbox = Sandbox(
            [path.absolute() for path in install_prefixes(tools) + options.share],
            [path.resolve() for path in hidden],
            options.memory,
            not options.no_sandbox,
        )
        if sandbox.why_not:
            self._without_sandbox(sandbox)
        return sandbox

    def _without_sandbox(self, sandbox: Sandbox) -> None:
        warn(
            f"there is NO SANDBOX, since {sandbox.why_not}. Learners' code runs as you, "
            "with your files and your network; only its time and memory are limited."
        )
        if not sandbox.blocked_by_apparmor:
            return
        print(APPARMOR_REMEDY, file=sys.stderr)
        if os.isatty(0):
            print("Grade without a sandbox? [y/N] ", end="", file=sys.stderr, flush=True)
            if sys.stdin.readline().strip().lower() not in ("y", "yes"):
                raise CourseError(
                    "nothing is graded; --no-sandbox grades without asking", CANNOT_RUN
                )

    def stop(self) -> None:
        """Ends the runs of every thread, which then raises Stopped. A signal does this too."""
        process.stopping.set()

    def launcher(self) -> Launcher:
        return Launcher(self.resources, self.options.launcher)

    def teams(self, backend: str) -> list[int]:
        """The numbers of threads or ranks that are timed."""
        return [1] if uses_gpu(backend) else resources.doubling(self.resources.cpus)

    def _sources(self, top: Path, problem: str) -> None:
        """Of the instructor's freestyle problems, they have only the one that is named."""
        handout.assemble(self.tree, self.options.keep, top, [problem])

    def clean_tree(self, backend: str, problem: str) -> Path:
        clean = self.scratch / f"{backend}-{problem}"
        with self._preparing:
            if not (clean / PROGRAMS[backend]).exists():
                if Program(backend).info["machine"].get("acc_device") == "gpu":
                    os.environ.update(GPU_ONLY)  # even if the sandbox should hide the GPU
                print(f"Building a clean tree for {PROGRAMS[backend]}...", flush=True)
                self._sources(clean, problem)
                process.must("the clean tree", self.tree.configure_for(backend), clean)
                process.must("the clean tree", make(PROGRAMS[backend]), clean)
        return clean

    def build(
        self, tree: Path, backend: str, files: list[str], flags: str = ""
    ) -> tuple[Path, str]:
        """Compiles those files of the tree again. Returns the program, where a later build leaves
        it alone, and the warnings."""
        # -W, since a file that is written within the clock's tick of its object is not newer.
        changed = [word for name in files for word in ("-W", name)]
        # The usual build is silent on a misspelt pragma, which leaves the code sequential.
        flags = f"CFLAGS={flags or self.tree.variable('CFLAGS')} -Wunknown-pragmas"
        program = tree / PROGRAMS[backend]
        done = self.sandbox.run(make("-s", *changed, program.name, flags), tree, BUILD_SECONDS)
        if not done.ok or program.is_symlink():
            errors = [s for s in done.output.splitlines() if "error" in s or "undefined" in s]
            reason = f"does not compile: {errors[0] if errors else done.cause()}"
            raise Failure(reason, done.output, "does not compile")
        said = re.sub(r"(?m)^(  [A-Z]+ +\S+|make.*)\n", "", done.output).strip()
        return program.rename(Path(tempfile.mkdtemp(dir=tree.parent), program.name)), said


def copy_tree(clean: Path, scratch: Path, files: dict[str, bytes]) -> Path:
    """By another process: a script that we have open cannot be run while another thread forks."""
    process.must("copying the clean tree", ["cp", "-a", str(clean), "tree"], scratch)
    write_files(scratch / "tree", files)
    return scratch / "tree"


def write_files(root: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        if "\0" in name:
            raise Refused(f"no file can have the name {name}")
        try:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).unlink(missing_ok=True)
            (root / name).write_bytes(content)
        except OSError as error:
            if error.errno in DISK_FULL:
                raise
            raise Refused(f"a file cannot be unpacked ({error.strerror}): {name}") from None
