"""Puts a report's sections together."""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .. import records, tasks
from ..assignment import Assignment
from ..backends import on_host
from ..datafile import DATA, Section
from ..errors import CourseError
from ..explain import slowness
from ..files import NotUTF8, read_json, read_typed
from ..folder import DESCRIPTION, SNAPSHOT, STATUS, TRACE
from ..page import Page
from ..problem import Description
from ..records import Record, course
from ..wording import Wording
from . import (
    comparisons,
    curves,
    discussion,
    evidence,
    prediction,
    probes,
    roofline,
    scaling,
    timeline,
)
from .charts import Exhibit, Heat, Panel
from .context import Context
from .dataset import Machine, grouped, is_run, label_of, program_of, series_of
from .prose import Prose

KINDS: dict[str, Callable[[Context], Exhibit | None]] = {
    "scaling": scaling.strong,
    "weak": scaling.weak,
    "curve": curves.curve,
    "inputs": curves.inputs,
    "ladder": comparisons.ladder,
    "knobs": comparisons.knobs,
    "table": comparisons.table,
    "roofline": roofline.roofline,
    "messages": probes.messages,
    "geometry": probes.geometry,
    "coherence": probes.coherence,
    "occupancy": probes.occupancy,
    "prediction": prediction.many_gpus,
}


@dataclass
class Report:
    assignment: Assignment
    folder: Path
    machines: list[Machine]
    manual: list[Record]  # appended with --record, not by `measure`
    text: discussion.Discussion
    say: Wording
    draw: Callable[[list[Panel]], bytes] | None  # None without matplotlib

    @functools.cached_property
    def problem(self) -> Description:
        """Folders from release 0.1.0 have no description, and their figures need the precision."""
        precision = read_json(DATA / "precisions-0.1.0.json").get(self.assignment.problem)
        return read_json(self.folder / DESCRIPTION) or {"precision": precision}

    def html(self, title: str, name: str) -> str:
        """With slots for the learner's text, which `prose` fills."""
        assignment, say = self.assignment, self.say
        self.page = page = Page(title or f"{assignment.id}: {assignment.title(say.lang)}", say)
        self.prose = Prose(self.text, page)
        dates = [str(r.get("date", ""))[:10] for m in self.machines for r in m.records]
        byline = [name, assignment.edition, assignment.id if title else "", max(dates)]
        page.paragraph(" · ".join(filter(None, byline)), "by")
        if failures := sum(records.failed(r) for m in self.machines for r in m.used):
            page.paragraph(say("doubt.banner", n=failures), "flag")
        if without_gpu := sum(on_host(r) for m in self.machines for r in m.used):
            page.paragraph(say("doubt.on_host", n=without_gpu), "flag")
        if all(machine.host.simulated for machine in self.machines):
            page.paragraph(say("doubt.simulated"), "flag")
        page.section(say("section.problem"))
        page.paragraph(tasks.about(assignment, say, self.problem))
        if task := assignment.head.get("task", say.lang):
            page.paragraph(say("word.task", text=say.unwrap(task)))
        self._approach()
        self._method()
        self._verification()
        for machine in self.machines:
            self._results(machine)
        self._timeline()
        self._manual_runs()
        page.section(say("section.discussion"))
        self.prose.add_findings()
        self._sources()
        return page.html()

    def _approach(self) -> None:
        page, say, backend = self.page, self.say, self.assignment.backend
        page.section(say("section.approach"))
        page.paragraph(say.unwrap(self.assignment.head.get("approach", say.lang)))
        self.prose.add_approach()
        runs = [r for m in self.machines for r in m.used if is_run(r) and not course(r).get("set")]
        if series := series_of(runs, backend):
            rows = [[label, self._idea(own[-1])] for label, own in series.items()]
            page.table([say("approach.columns").split("|"), *rows], say("approach.table"))

    def _idea(self, record: Record) -> str:
        """A learner's file comes with an instruction in the place of its idea."""
        idea = str(course(record).get("idea") or "")
        return self.say("approach.own") if idea.startswith("your own: edit") else idea

    def _method(self) -> None:
        page, say = self.page, self.say
        page.section(say("section.method"))
        runs = [record for m in self.machines for record in m.used if is_run(record)]
        if commands := self.assignment.commands:
            keys = ["printed" if commands.time else "process", "spread"]
        else:
            backends = sorted({program_of(record) for record in runs} - {"omp"})
            keys = ["runs" if runs else "probes", "spread", *backends]
        sentences = [say(f"method.{key}") for key in keys]
        if len(self.machines) > 1:
            sentences.append(say("method.machines", n=len(self.machines)))
        page.paragraph(say.paragraph(sentences))
        for number, machine in enumerate(self.machines, 1):
            caption = say("machine.table" if len(self.machines) == 1 else "machine.nth", n=number)
            page.table(evidence.machine_table(machine, say), caption)

    def _verification(self) -> None:
        page, say, problem = self.page, self.say, self.assignment.problem
        page.section(say("section.verification"))
        if commands := self.assignment.commands:
            bounds = {"relative": f"{commands.tolerance:g}", "absolute": f"{commands.absolute:g}"}
            exact = not commands.tolerance and not commands.absolute
            page.paragraph(say("checks.exact" if exact else "checks.tolerance", **bounds))
        else:
            page.paragraph(say.of_problem("checked", problem) if problem else say("checks.probes"))
            outputs = [f for f in self.problem.get("fields", []) if f.get("tolerance")]
            if self.problem.get("source") and outputs:
                names = say.series(f"{f['name']} {f['tolerance']:g}" for f in outputs)
                page.paragraph(say("checks.fields", names=names))
        for machine in self.machines:
            if len(self.machines) > 1:
                page.subsection(machine.name)
            if len(table := evidence.check_table(machine, self.assignment.backend, say)) > 1:
                page.table(table, say("checks.table"))
            page.items(evidence.flags(machine, say) or [say("doubt.none")])
        status = read_json(self.folder / STATUS)
        if status.get("assignment") == self.assignment.id:
            page.items(evidence.gaps(status, say))

    def _results(self, machine: Machine) -> None:
        page, say = self.page, self.say
        several = len(self.machines) > 1
        page.section(say("section.results_on" if several else "section.results", name=machine.name))
        empty = []
        for figure in self.assignment.of_kind("figure"):
            runs = machine.of_sweeps(figure.words("sweeps", default=figure.name))
            context = Context(self.assignment, figure, runs, say, self.problem)
            try:
                exhibit = KINDS[figure.get("kind", default=figure.name)](context)
            except (KeyError, TypeError) as error:  # each probe has fields of its own
                raise CourseError(
                    f"{self.folder / records.RESULTS}: a field that the figure '{figure.name}' "
                    f"needs is missing or damaged ({error})"
                ) from None
            if exhibit:
                self._exhibit(exhibit, figure, machine)
            else:
                empty.append(figure.name)
        page.paragraph(say("doubt.no_data", names=say.series(empty)) if empty else "", "flag")

    def _exhibit(self, exhibit: Exhibit, figure: Section, machine: Machine) -> None:
        page, say, backend = self.page, self.say, self.assignment.backend
        title = figure.get("title", say.lang) or exhibit.title
        shown = {program_of(record) for record in exhibit.shown if is_run(record)}
        failures = [r for r in machine.used if records.failed(r) and program_of(r) in shown]
        wrong = dict.fromkeys(label_of(record, backend) for record in failures if is_run(record))
        warnings = [say("doubt.wrong", names=say.series(wrong))] if wrong else []
        if exhibit.timed and (doubts := evidence.doubts(exhibit.shown, say, "figure")):
            marked = any(not isinstance(panel, Heat) for panel in exhibit.panels)
            warnings += [*doubts, say("doubt.hollow")] if marked else doubts
        with page.together():
            page.subsection(title)
            page.paragraph(say.paragraph(exhibit.sentences + self._with_transfer(exhibit.shown)))
            page.paragraph(say.paragraph(warnings), "flag")
            if exhibit.panels and self.draw:
                page.figure(self.draw(exhibit.panels), title, exhibit.caption)
        if exhibit.table:
            page.table(exhibit.table, exhibit.table_caption)

    def _with_transfer(self, shown: list[Record]) -> list[str]:
        names = dict.fromkeys(r["variant"] for r in shown if r.get("includes_transfer"))
        return [self.say("method.includes_transfer", v=name) for name in names]

    def _timeline(self) -> None:
        """From `explain`, if it has been run in this folder."""
        page, say = self.page, self.say
        if not (trace := timeline.load(self.folder / TRACE)):
            return
        about = trace.about
        if (about["problem"], about["backend"]) != (
            self.assignment.problem,
            self.assignment.backend,
        ):
            return
        page.section(say("timeline.section"))
        measured = self.folder / SNAPSHOT / about["file"]
        if (
            measured.is_file()
            and hashlib.sha256(measured.read_bytes()).hexdigest() != about["sha256"]
        ):
            page.paragraph(say("timeline.stale", file=about["file"]), "flag")
        for finding in slowness.facts(trace):
            page.paragraph(finding.text(say), "flag" if finding.kind == "gap" else "")
        for exhibit in timeline.exhibits(trace, say):
            if self.draw:
                page.figure(self.draw(exhibit.panels), exhibit.title, exhibit.caption)

    def _manual_runs(self) -> None:
        if self.manual:
            self.page.section(self.say("section.loose"))
        context = Context(self.assignment, self.assignment.head, [], self.say, self.problem)
        for host, runs in grouped(self.manual, records.host_of).items():
            table = comparisons.run_table(context, runs)
            self.page.paragraph(self.say.paragraph(self._with_transfer(runs)))
            self.page.table(table, self.say("table.loose", name=f"{host.place}, {host.cpu}"))

    def _sources(self) -> None:
        if names := self.assignment.own_files(self.folder / SNAPSHOT):
            self.page.section(self.say("section.source"))
        for name in names:
            self.page.subsection(str(name))
            try:
                self.page.listing(read_typed(self.folder / SNAPSHOT / name))
            except NotUTF8:
                self.page.paragraph(self.say("doubt.not_text"))
