"""One quantity against one setting, with a line for each variant."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from typing import NamedTuple

from ..backends import uses_gpu
from ..records import Record, workers
from ..wording import memory, number, percent, size, time
from .charts import Exhibit, Line, Lines, Mark, Panel
from .context import Context, notable
from .dataset import alike, series_of, task_of


class YAxis(NamedTuple):
    value: Callable[[Record], float]
    text: Callable[[float], str] | None = None  # by default, a rate in the record's unit
    scale: float = 1  # from the record's unit to the axis's
    power: int = 0  # how it goes with the time, for its spread


Y_AXES = {
    "rate": YAxis(lambda r: r["rate"], power=-1),
    "time": YAxis(lambda r: r["seconds"], time, power=1),
    "with_transfer": YAxis(lambda r: r.get("rate_with_transfer") or r["rate"]),
    "memory": YAxis(lambda r: r.get("memory_per_rank") or 0, memory, 2**-20),
    "communication": YAxis(lambda r: (r.get("comm_seconds") or 0) / r["seconds"], percent, 100),
}
UNTIMED = "memory"  # a busy machine does not change it, so it gets no warnings
# For each x: what the runs of one line must share.
FIXED: dict[str, Callable[[Record], Hashable]] = {
    "size": lambda r: (workers(r), r["init"]),
    "steps": lambda r: (workers(r), *r["size"]),
    "workers": task_of,
}


def _position(record: Record, x: str) -> float:
    sizes = {"size": math.prod(record["size"]), "steps": record["steps"] or 1}
    return float(sizes.get(x, workers(record)))


def _mark(record: Record, x: str, y: str) -> Mark:
    value, _, scale, power = Y_AXES[y]
    at = _position(record, x), scale * value(record)
    return Mark.exact(*at) if y == UNTIMED else Mark.of(record, *at, power)


def _tick(record: Record, x: str) -> str:
    return size(record["size"]) if x == "size" else f"{_position(record, x):.0f}"


def _rate(record: Record, value: float) -> str:
    return f"{number(value)} {record['unit']}"


def _sentence(c: Context, label: str, own: list[Record], x: str, y: str) -> str:
    value, text, what = *Y_AXES[y][:2], c.say(f"curve.what_{y}")

    def phrase(r: Record) -> str:
        where = size(r["size"]) if x == "size" else c.steps(r) if x == "steps" else c.team(r)
        amount = text(value(r)) if text else _rate(r, value(r))
        return c.say(f"curve.at_{x}", value=amount, where=where)

    if len(own) == 1:
        return c.say("curve.one", v=label, what=what, only=phrase(own[0]))
    said = c.say("curve.ends", v=label, what=what, first=phrase(own[0]), last=phrase(own[-1]))
    top = max(own, key=value)
    if value(top) > 1.1 * max(value(own[0]), value(own[-1])):
        return c.say.paragraph([said, c.say("curve.peak", top=phrase(top))])
    return said


def curve(c: Context) -> Exhibit | None:
    x, y = c.figure.need("x"), c.figure.get("y", default="rate")
    series = {
        label: sorted(alike(own, FIXED[x]), key=lambda record: _position(record, x))
        for label, own in series_of(c.timed, c.backend).items()
    }
    if not (runs := [record for own in series.values() for record in own]):
        return None
    x_label = c.workers_label(runs[-1]) if x == "workers" else c.say(f"axis.{x}")
    ticks = {_position(r, x): _tick(r, x) for r in runs}
    panels: list[Panel] = []
    for name in ["rate", y] if y == "with_transfer" else [y]:
        lines = [Line(label, [_mark(r, x, name) for r in own]) for label, own in series.items()]
        y_label = c.say(f"axis.{name}", unit=runs[0]["unit"])
        log_y = False if name == "communication" else None
        panels.append(Lines(x_label, y_label, lines, ticks, log_y=log_y))
    title = c.say(f"curve.{y}", x=x_label.lower())
    # Release 0.1.0 had only pageable memory, and did not record it.
    pinned = {r.get("host_memory") == "pinned" for r in runs if uses_gpu(r["backend"])}
    host = c.say.series(c.say("word.pinned" if p else "word.pageable") for p in sorted(pinned))
    caption = c.say(f"curve.caption_{y}", title=title, settings=c.settings(runs), host=host or "–")
    sentences = [_sentence(c, label, series[label], x, y) for label in notable(series)]
    return Exhibit(title, caption, panels, sentences, runs, timed=y != UNTIMED)


def inputs(c: Context) -> Exhibit | None:
    chosen = series_of(alike(c.timed, lambda r: tuple(r["size"])), c.backend)
    series = {label: alike(own, workers) for label, own in chosen.items()}
    if not (runs := [record for own in series.values() for record in own]):
        return None
    names = list(dict.fromkeys(str(record["init"]) for record in runs))
    lines = []
    for i, (label, own) in enumerate(series.items()):
        shift = 0.5 * ((i + 0.5) / len(series) - 0.5)  # side by side, so that none hides another
        marks = [Mark.of(r, names.index(r["init"]) + shift, r["rate"], -1) for r in own]
        lines.append(Line(label, marks, "dots"))
    sentences = []
    for label in notable(series):
        by_rate = sorted(series[label], key=lambda record: record["rate"])
        slow, fast = (f"{r['init']}, {_rate(r, r['rate'])}" for r in (by_rate[0], by_rate[-1]))
        sentences.append(c.say("inputs.sentence", v=label, slow=slow, fast=fast))
    axis = c.say("axis.rate", unit=runs[0]["unit"])
    panel = Lines(c.say("axis.input"), axis, lines, dict(enumerate(names)), log_x=False)
    return c.exhibit("inputs", [panel], sentences, runs)
