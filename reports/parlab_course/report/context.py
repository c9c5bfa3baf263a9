"""What every kind of figure is given."""

from __future__ import annotations

from dataclasses import dataclass

from .. import records, wording
from ..assignment import Assignment
from ..backends import on_host, uses_gpu, uses_ranks
from ..datafile import Section
from ..problem import Description
from ..records import Record
from ..wording import Wording
from .charts import Exhibit, Panel
from .dataset import Series, is_run, is_timed, program_of

NO_INIT = (None, "none")


@dataclass
class Context:
    assignment: Assignment
    figure: Section
    records: list[Record]  # of its sweeps, on one machine
    say: Wording
    problem: Description

    @property
    def timed(self) -> list[Record]:
        return [record for record in self.records if is_run(record) and is_timed(record)]

    @property
    def backend(self) -> str:
        return self.assignment.backend

    def exhibit(
        self, key: str, panels: list[Panel], said: list[str], runs: list[Record],
        rows: list[list[str]] | None = None, **values: str,
    ) -> Exhibit:  # fmt: skip
        """With the title, captions and headings from that section of the wording."""
        title, caption, columns, table = (
            self.say.texts.get(f"{key}.{part}", "").format(settings=self.settings(runs), **values)
            for part in ("title", "caption", "columns", "table")
        )
        cells = [columns.split("|"), *rows] if rows else []
        return Exhibit(title, caption, panels, said, runs, cells, table)

    def workers_label(self, record: Record) -> str:
        if not uses_ranks(program_of(record)):
            return self.say("axis.threads")
        return self.say("axis.ranks" if record["threads"] == 1 else "axis.workers")

    def team(self, record: Record) -> str:
        kind = "rank" if uses_ranks(record["backend"]) else "thread"
        if kind == "thread" and uses_gpu(record["backend"]):
            return self.say("word.on_host") if on_host(record) else "GPU"
        count = record["ranks"] if kind == "rank" else record["threads"]
        return self.say(f"word.{kind}s" if count > 1 else f"word.{kind}", n=count)

    def steps(self, record: Record) -> str:
        return self.say("word.step" if record["steps"] == 1 else "word.steps", n=record["steps"])

    def settings(self, runs: list[Record]) -> str:
        """What those runs have in common, for a caption."""
        parts = []
        if len({tuple(r["size"]) for r in runs}) == 1:
            parts.append(self.say("word.size", size=wording.size(runs[0]["size"])))
        if len({r.get("steps") for r in runs}) == 1 and runs[0].get("steps"):
            parts.append(self.steps(runs[0]))
        if len({r.get("init") for r in runs}) == 1 and runs[0].get("init") not in NO_INIT:
            parts.append(self.say("word.init", init=runs[0].get("init")))
        parallel = [r for r in runs if r["backend"] != "seq"]
        if len({(program_of(r), records.workers(r)) for r in parallel}) == 1:
            parts.append(self.team(parallel[0]))
            parts += [self.say("word.but_reference")] if len(parallel) < len(runs) else []
        return self.say.series(parts)


def notable(series: Series) -> list[str]:
    """The series that get a sentence: the learner's, and the fastest."""
    fastest = max(series, key=lambda label: max(record["rate"] for record in series[label]))
    own = [label for label in series if label.partition(" ")[0] == "student"]
    return list(dict.fromkeys([*own, fastest]))
