"""Asks `explain` why a submission failed. It runs the learner's code, so it is in the sandbox."""

from __future__ import annotations

import re
import sys
from pathlib import Path

from ...assignment import Assignment
from ...backends import SINGLE
from ..verdict import Failure, Verdict
from .workspace import Workspace

SECONDS, MOST_SHOWN = 60, 6000
# These fail with any compiler. But nvc may find an array that no clause names.
WRONG_CLAUSE = "not_present|partly_present|left_on_gpu|stale"
# By the start of a finding's key. The others say no more than the failure itself.
KINDS = {
    "race|gpu_race": "data race",
    "deadlock|buffered": "deadlock",
    "outside|gpu_read|gpu_write": "access outside an array",
    "seams|nan": "wrong halo",
    "freed|bad_free|out_of_scope|stack|memory": "misuse of memory",
    f"{WRONG_CLAUSE}|not_on_gpu": "wrong data clause",
    "mpi_error": "wrong MPI call",
}


def _explain(
    part: str, assignment: Assignment, tree: Path, workspace: Workspace
) -> tuple[str, str]:
    """The findings' keys, and their text. `tree` is a handout with the learner's files built."""
    command = ["env", "PYTHONPATH=reports", sys.executable, "-m", "parlab_course.explain.for_grade"]
    command += [part, assignment.problem, assignment.backend]
    if assignment.backend == "mpi":
        command += workspace.launcher().words
    done = workspace.sandbox.run(command, tree, SECONDS, split=True)
    keys, _, text = done.stdout.partition("\n")
    return keys, text.strip()[:MOST_SHOWN] if done.ok else f"It {done.cause()}."


def add(assignment: Assignment, tree: Path, workspace: Workspace, verdict: Verdict) -> None:
    if assignment.backend not in SINGLE:
        return
    keys, verdict.explanation = _explain("all", assignment, tree, workspace)
    kinds = (kind for start, kind in KINDS.items() if re.search(rf"fault\.({start})", keys))
    verdict.finding = next(kinds, "")


def try_data_clauses(
    assignment: Assignment, tree: Path, workspace: Workspace, verdict: Verdict
) -> None:
    """The host ignores them, so they are tried on the model of a GPU's memory."""
    keys, text = _explain("clauses", assignment, tree, workspace)
    if re.search(rf"fault\.({WRONG_CLAUSE})", keys):
        verdict.explanation = text
        raise Failure("a data clause is wrong, so it would fail on a GPU", kind="wrong data clause")
    if "clean.data" in keys:
        verdict.notes.append("It ran on the host, where a race or a missing wait does not show.")
    else:
        verdict.explanation = text
        verdict.notes.append("It ran on the host, and its data clauses are not confirmed.")
