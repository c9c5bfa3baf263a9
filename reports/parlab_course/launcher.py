"""Starting a program on so many ranks, in the words of each MPI launcher."""

from __future__ import annotations

import functools
import os
import shlex
import shutil
from collections.abc import Mapping
from pathlib import Path

from . import process
from .errors import CANNOT_RUN, CourseError
from .resources import Resources
from .tree import setting

# Open MPI refuses root, which is who runs in most containers.
AS_ROOT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
SIGNATURES = {"Open MPI": "openmpi", "OpenRTE": "openmpi", "Intel": "intel", "HYDRA": "mpich"}
HYDRA_HOST_FLAGS = {"-f", "-hostfile", "-machinefile", "-machine", "-hosts", "-host"}
# Open MPI gives ranks on other nodes only the variables that -x names. These are their prefixes.
EXPORTED = ("LD_LIBRARY_PATH", "OMP_", "PARLAB_")


class Launcher:
    def __init__(self, resources: Resources, given: str | None = None) -> None:
        program = os.environ.get("MPIRUN", setting("MPIRUN")) or "mpirun"
        flags = os.environ.get("MPIRUN_FLAGS", setting("MPIRUN_FLAGS"))
        try:
            self.words = shlex.split(given or f"{program} {flags}")
        except ValueError as error:
            raise CourseError(f"the launcher's command: {error}") from None
        if not self.words or not shutil.which(self.words[0]):
            raise CourseError(
                f"there is no MPI launcher '{' '.join(self.words[:1])}': load MPI's module, or "
                "name one with --launcher",
                CANNOT_RUN,
            )
        self.resources = resources

    @functools.cached_property
    def flavour(self) -> str:
        if Path(self.words[0]).name == "srun":
            return "srun"
        version = process.run([self.words[0], "--version"], 60).output
        return next((name for text, name in SIGNATURES.items() if text in version), "other")

    def _per_node(self, ranks: int) -> int:
        return -(-ranks // self.resources.nodes)

    def nodes(self, ranks: int) -> int:
        """How many `command` asks for. An mpirun fills each in turn: 4 ranks take 2 nodes of 3."""
        if self.flavour == "srun":
            return min(ranks, self.resources.nodes)
        return -(-ranks // self._per_node(ranks))

    def command(
        self, ranks: int, threads: int = 1, env: Mapping[str, str] = os.environ
    ) -> list[str]:
        """The ranks are spread evenly over the nodes. `env` is what the launcher will run in."""
        have, nodes, per_node = self.resources, self.nodes(ranks), self._per_node(ranks)
        oversubscribed = per_node * threads > have.cpus
        flags = []
        if self.flavour == "srun":
            flags += [f"--nodes={nodes}", f"--ntasks-per-node={per_node}"]
            flags += [f"--cpus-per-task={threads}", *(["--overcommit"] if oversubscribed else [])]
        elif self.flavour == "openmpi":
            flags += ["--oversubscribe"]  # its slots are cores or tasks, where we count CPUs
            # It would bind a rank's threads to one core, and to CPUs that are not ours.
            if threads > 1 or oversubscribed or have.cpus != os.cpu_count():
                flags += [] if "--bind-to" in self.words else ["--bind-to", "none"]
            if have.hostfile:
                flags += ["-hostfile", have.hostfile]
            if have.nodes > 1:
                flags += ["-npernode", str(per_node)]
                for name in sorted(env):
                    flags += ["-x", name] if name.startswith(EXPORTED) else []
        elif self.flavour in ("mpich", "intel"):
            # Under Grid Engine, Intel's mpirun makes a machine file, and then ignores -ppn even
            # beside a list of bare host names. A count after each name still holds.
            if have.hosts and not HYDRA_HOST_FLAGS & set(self.words):
                flags += ["-hosts", ",".join(f"{host}:{per_node}" for host in have.hosts)]
            flags += ["-ppn", str(per_node)] if have.nodes > 1 else []
        return [*self.words, *flags, "-n", str(ranks)]
