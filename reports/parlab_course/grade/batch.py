"""Grades submissions side by side, and saves each as it finishes, so that a batch can resume."""

from __future__ import annotations

import argparse
import contextlib
import hashlib
import json
import math
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from .. import assignment as assignments
from .. import edition
from ..errors import CANNOT_RUN, FAILED, CourseError, warn
from ..files import require_space
from ..tree import Program
from .cases import new_seed
from .examine import marks, own
from .examine.grader import Grader, grader
from .examine.turns import Turns
from .examine.workspace import Workspace
from .intake import submission
from .intake.identity import Origin, stem
from .output import by_hand, feedback
from .output.details import DETAILS, Details
from .table import GRADED, MISSING, Table, editing, printable
from .verdict import Refused, Verdict

MOST_REASON = 1000  # characters; it may quote a learner's file names
PROGRESS_SECONDS = 10
LONG_ROUND = 3  # submissions for each job
# The options that can change a verdict.
DECISIVE = ("quick", "cores", "launcher", "keep", "run_limit", "memory", "seed", "no_sandbox")

Reports = dict[str, bytes]


class Progress:
    def __init__(self, total: int, at_once: int, in_a_round: int) -> None:
        self.total, self.at_once, self.done = total, at_once, 0
        self.first_round = min(in_a_round, total)
        self.start, self.shown = time.monotonic(), -math.inf

    def step(self) -> None:
        """Silent at first, when only failures have ended and an estimate would be far off."""
        self.done, now = self.done + 1, time.monotonic()
        if self.at_once <= self.done < self.total and now > self.shown + PROGRESS_SECONDS:
            # The rest of the first round has been checked, which is about half of its work.
            worked = max(self.done, (self.done + self.first_round) / 2)
            left = (now - self.start) / worked * (self.total - worked)
            estimate = f"{left / 60:.0f} min" if left > 90 else f"{left:.0f} s"
            print(f"[{self.done} of {self.total}; about {estimate} left]", file=sys.stderr)
            self.shown = now


class Batch:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.output = options, options.output
        self.passed = self.code = 0
        self.edition = edition.name()
        self.added: dict[str, int] = {}  # by their pages, the places of new rows in the batch
        self.shared = [str(getattr(options, name)) for name in DECISIVE]
        with contextlib.suppress(CourseError, OSError):  # a learner's own problem has neither
            assignment = assignments.load(options.id)
            judge = Program(assignment.backend).path.read_bytes()
            self.shared += [assignment.text, hashlib.sha256(judge).hexdigest()]

    def _conditions(self, origin: Origin) -> str:
        facts = [*self.shared, origin.assignment, origin.sha256, origin.refusal]
        return hashlib.sha256(json.dumps(facts).encode()).hexdigest()

    def _enter(self, table: Table, place: int, origin: Origin, details: Details) -> None:
        row, learner, page = origin.place_in(table)
        if row is None:  # in the order given, whichever finishes first
            places = (self.added.get(table.get(other, "page"), -1) for other in table.rows)
            row = table.new_row(next((at for at, p in enumerate(places) if p > place), None))
            self.added[page] = place
        if table.get(row, "score") and not table.get(row, "max_score"):  # a person's own
            table.put(row, {"earlier_score": table.get(row, "score")})
        cells = dict.fromkeys(GRADED, "") | feedback.row(details.verdict)
        table.put(row, cells | by_hand.automatic(details.verdict))
        table.put(row, origin.columns | {"learner": learner, "page": page, "edition": self.edition})
        by_hand.update(table, row, details)
        table.save()
        details.entered = True
        details.save()

    def unfinished(self, origins: list[Origin]) -> dict[int, Origin]:
        """By their places. The rows of the others are brought up to date."""
        if not (self.output / DETAILS).is_dir():
            return dict(enumerate(origins))
        waiting = {}
        with editing(self.output) as table:
            for place, origin in enumerate(origins):
                row, _, page = origin.place_in(table)
                details = Details.load(self.output, page)
                if details and self.options.again:  # so that this too can be resumed
                    details.conditions = ""
                    details.save()
                if not details or details.conditions != self._conditions(origin):
                    waiting[place] = origin
                    continue
                self.passed += 0 if details.verdict.reason else 1
                if row and details.entered:
                    table.put(row, origin.columns)
                else:
                    self._enter(table, place, origin, details)
        return waiting

    def _examine(self, grade: Grader, turns: Turns, origin: Origin, verdict: Verdict) -> Reports:
        """In one of the threads."""
        reports, names = {}, set()
        with verdict.noting_failure(), tempfile.TemporaryDirectory() as scratch:
            if origin.refusal:
                raise Refused(origin.refusal)
            with turns.together():  # unpacking would disturb another's timing
                verdict.notes += submission.remarks(origin.path)
                names = {path.name for path in submission.paths(origin.path)}
                with contextlib.suppress(Refused):  # a damaged report does not fail the code
                    reports = submission.reports(origin.path)
            grade(origin.path, Path(scratch), verdict)
        if verdict.reason:
            require_space(f"{verdict.reason}\n{verdict.output}", self.output)
        for name in {Path(name).name for name in verdict.handout} - names:
            verdict.notes.append(f"There is no {name}, so your only source file was graded.")
        verdict.reason = verdict.reason[:MOST_REASON]
        verdict.marks = verdict.marks or marks.unearned(self.options.id)
        return reports

    def _save(self, place: int, origin: Origin, verdict: Verdict, reports: Reports) -> None:
        with editing(self.output) as table:
            row, verdict.learner, page = origin.place_in(table)
            remark = " (regraded)" if row and table.get(row, "verdict") != MISSING else ""
            if row and (earlier := Details.load(self.output, page)):  # or they would pass for typed
                table.put(row, dict.fromkeys(by_hand.automatic(earlier.verdict), ""))
            folder = Details.folder_for(self.output / page)
            details = Details(folder, self._conditions(origin), verdict)
            details.keep_files(reports)
            details.save()
            self._enter(table, place, origin, details)
        self.passed += 0 if verdict.reason else 1
        result = f"failed: {verdict.reason}" if verdict.reason else "passed"
        print(printable(f"{verdict.learner}: {result}{remark}"), flush=True)

    def grade(self, waiting: dict[int, Origin], scratch: Path) -> None:
        self.options.seed = self.options.seed or new_seed()
        workspace = Workspace(self.options, scratch)
        grade = grader(self.options.id, workspace)
        self.output.mkdir(parents=True, exist_ok=True)
        print(f"Grading {len(waiting)}, up to {workspace.jobs} at a time...", flush=True)
        # Timing waits for the slowest check of a round, so many cores make long rounds.
        in_a_round = workspace.jobs * (LONG_ROUND if workspace.jobs > 4 else 1)
        progress, jobs = Progress(len(waiting), workspace.jobs, in_a_round), {}
        pool = ThreadPoolExecutor(in_a_round)
        try:
            for place, origin in waiting.items():
                verdict = Verdict(stem(origin.path), self.options.seed, workspace.sandbox.why_not)
                job = pool.submit(self._examine, grade, workspace.turns, origin, verdict)
                jobs[job] = place, origin, verdict
            for job in as_completed(jobs):
                place, origin, verdict = jobs.pop(job)
                try:
                    self._save(place, origin, verdict, job.result())
                except Exception as error:  # whatever one submission brings, the others are graded
                    warn(printable(f"{origin.path} is not graded: {str(error) or repr(error)}"))
                    self.code = CANNOT_RUN if isinstance(error, own.Unavailable) else FAILED
                progress.step()
        except BaseException:
            workspace.stop()
            raise
        finally:
            pool.shutdown(cancel_futures=True)
