"""What a learner's object file may call: the rubric's rules, and the harness's public headers."""

from __future__ import annotations

import fnmatch
import functools
import re
from collections.abc import Iterable
from pathlib import Path

from ... import process
from ...assignment import Assignment
from ...backends import uses_ranks
from ...freestyle import FOLDER
from ...handout import INCLUDE_PATH
from ..verdict import Failure
from .sandbox import Sandbox

TEAM = "common/core/team.h"  # through which the harness communicates
FOR_VARIANTS = (
    "common/core/*.h",
    "common/include/freestyle.h",
    "mpi/ranks.h",
    "cuda/launch.cuh",
    "acc/stopwatch.h",
)
# A file that declares a problem may bring its own check, which is given the team.
FOR_PROBLEMS = ("common/core/*.h", "common/check/*.h", "common/io/*.h", "common/problems/**/*.h")
# What the compilers call for a parallel region.
REGIONS = {
    "omp": ("GOMP_parallel*", "GOMP_teams*", "__kmpc_fork*", "pthread_create", "thrd_create"),
    "acc": ("GOACC_parallel*", "__*acc*"),
}
NM = ("nm", "--demangle")
DEFINED, USED = "TDBR", "Uw"  # nm's letters


@functools.cache
def _with_includes(root: Path, header: Path) -> frozenset[Path]:
    found, waiting = set(), [header]
    while waiting:
        if (file := waiting.pop()) not in found:
            found.add(file)
            places = [file.parent, *(root / place for place in INCLUDE_PATH)]
            names = re.findall(r'(?m)^#include "([^"]+)"', file.read_text(encoding="utf-8"))
            waiting += [p / name for name in names for p in places if (p / name).is_file()]
    return frozenset(found)


def _declared(root: Path, assignment: Assignment) -> set[str]:
    """The names in the headers for learners, which are those that do not lead to the team."""
    problems = (path.parent for path in root.glob("common/problems/*/problem.c"))
    own = [*problems, root / assignment.backend / assignment.problem]
    offered = [h for folder in own for h in folder.glob("*.h")]
    offered += [h for pattern in FOR_VARIANTS for h in root.glob(pattern)]
    groups = (_with_includes(root, header) for header in offered)
    public = {header for group in groups if root / TEAM not in group for header in group}
    if assignment.patterns[0].startswith(f"{FOLDER}/"):
        public |= {h for pattern in FOR_PROBLEMS for h in root.glob(pattern)}
    text = "".join(header.read_text(encoding="utf-8") for header in public)
    return set(re.findall(r"\w+", re.sub(r"(?s)/\*.*?\*/", " ", text)))


def _names(listed: process.Finished, kinds: str) -> set[str]:
    return set(re.findall(rf"(?m)^[0-9a-f ]+ [{kinds}] (?:void )?([^(<\n]+)", listed.stdout))


def _matching(names: Iterable[str], patterns: Iterable[str]) -> set[str]:
    return {name for pattern in patterns for name in fnmatch.filter(names, pattern)}


class Symbols:
    def __init__(self, assignment: Assignment, clean: Path, sandbox: Sandbox) -> None:
        self.assignment, self.clean, self.sandbox = assignment, clean, sandbox
        self.own = str(Path(assignment.patterns[0]).with_suffix(".o"))
        objects = {str(path.relative_to(clean)) for path in clean.rglob("*.o")} - {self.own}
        harness = _names(process.run([*NM, *objects], 60, cwd=clean, split=True), DEFINED)
        wrapped = _matching(harness, ["MPI_*", *assignment.rubric.allowed])
        self.private = harness - wrapped - _declared(clean, assignment)

    def check(self, tree: Path) -> str:
        """Raises Failure for a symbol that is not allowed. Returns why the code is sequential."""
        listed = self.sandbox.run([*NM, self.own], tree, 60, split=True)
        used = _names(listed, USED)
        compiled_in = _names(listed, "Wt")  # templates, and the static functions of headers
        if forbidden := sorted(_matching(used | compiled_in, self.assignment.rubric.forbidden)):
            reason = f"calls {forbidden[0]}, which this assignment forbids"
            raise Failure(reason, kind="forbidden call")
        # To define one of them would replace that part of the harness.
        if private := sorted((used | _names(listed, DEFINED)) & self.private):
            what = "communication" if uses_ranks(self.assignment.backend) else "code"
            reason = f"uses the harness's own {what}: {', '.join(private)}"
            raise Failure(reason, kind="forbidden call")
        backend = self.assignment.backend
        if backend in REGIONS and listed.ok and not _matching(used, REGIONS[backend]):
            return "The code is sequential: as it was compiled, it has no parallel region."
        if uses_ranks(backend) and _matching(used, ["MPI_*", "pl_share_*"]) == {"pl_share_nothing"}:
            return "The code is sequential: rank 0 holds everything, and sends nothing."
        return ""
