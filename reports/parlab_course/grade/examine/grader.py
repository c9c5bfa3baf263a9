"""Chooses how an assignment's submissions are graded, and prepares what they share."""

from __future__ import annotations

import functools
from collections.abc import Callable
from pathlib import Path

from ... import assignment as assignments
from ... import freestyle, ids
from ...assignment import Assignment
from ...backends import BACKENDS, uses_gpu
from ...errors import FAILED, CourseError, warn
from ...tree import Program
from ..intake import provenance, submission
from ..verdict import UNCHANGED, Failure, Verdict
from . import marks, own, source
from .examiner import Examiner, build
from .symbols import Symbols
from .workspace import Workspace

# It takes a submission and an empty directory, fills in the verdict, and raises Refused or Failure
# if the submission fails. Several threads may call it at once.
Grader = Callable[[Path, Path, Verdict], None]
CPUS_FOR_RANKS, GPU_JOBS = 4, 4  # a trial has up to 7 ranks; the jobs share the GPU's memory


def _against_our_reference(assignment: Assignment, workspace: Workspace) -> Grader:
    examiner = Examiner(assignment, Program(assignment.backend).usable(), workspace)
    if examiner.timer.judge.lacks_gpu:
        warn("there is no GPU, so only correctness is marked")
    clean = workspace.clean_tree(assignment.backend, assignment.problem)
    symbols = Symbols(assignment, clean, workspace.sandbox)
    print("Timing our ladder...", flush=True)
    try:
        examiner.timer.time_ladder()
    except Failure as failure:
        raise CourseError(
            f"our own program fails here, so nothing is graded: {failure}\n{failure.output}"
            "Raise --run-limit or --memory, or --share a directory that the sandbox lacks.",
            FAILED,
        ) from None

    def grade(archive: Path, scratch: Path, verdict: Verdict) -> None:
        verdict.title = assignment.title("en")
        verdict.method = (
            "Your files were built in a clean copy of the handout. The instructor's program made "
            "the same inputs, and judged each result by its own reference and tolerance. Each "
            "timed run had a new input, and was timed from outside your program."
        )
        files = source.as_utf8(submission.own_files(archive, assignment.patterns), verdict)
        given = [name for name in files if (clean / name).exists()]
        verdict.handout = {name: (clean / name).read_text("utf-8", "replace") for name in given}
        verdict.show_sources = assignment.patterns[0].startswith(f"{freestyle.FOLDER}/")
        if verdict.sources == verdict.handout:
            verdict.notes.append(UNCHANGED)
        examiner.examine(build(workspace, symbols, files, scratch, verdict), verdict)

    return grade


def _choose(name: str, workspace: Workspace) -> tuple[Grader, str]:
    """Also returns the backend, or if learners choose that, the one that needs the most CPUs."""
    if own.is_learners_choice(name, workspace.options.submissions):
        allowed = ids.backends_to_choose(name)
        backend = allowed[0] if len(allowed) == 1 else "mpi"
        return functools.partial(own.grade_freestyle, name, workspace), backend
    assignment = assignments.load(name)
    if assignment.commands:
        return functools.partial(own.grade_program, assignment, workspace), assignment.backend
    if not assignment.problem:
        raise CourseError(f"{assignment.id} has no code of the learner's to run; read its reports")
    return _against_our_reference(assignment, workspace), assignment.backend


def grader(name: str, workspace: Workspace) -> Grader:
    """It may lower `workspace.jobs`."""
    (chosen, backend), cpus = _choose(name, workspace), workspace.resources.cpus
    worker = BACKENDS[backend].worker
    most = {"thread": cpus, "rank": max(1, cpus // CPUS_FOR_RANKS), "GPU": GPU_JOBS}[worker]
    workspace.set_jobs(min(workspace.jobs, most))
    rubric = marks.rubric_of(name)
    if cpus == 1 and not uses_gpu(backend):
        warn("there is only one core, so nobody can earn the marks for speed-up")

    def grade(archive: Path, scratch: Path, verdict: Verdict) -> None:
        verdict.marks = marks.zero(rubric)
        try:
            provenance.check(name, archive, verdict)
            chosen(archive, scratch, verdict)
        except Failure as failure:
            verdict.finding = verdict.finding or failure.kind
            raise

    return grade
