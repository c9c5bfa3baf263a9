"""A stencil on more GPUs than were measured. docs/many-gpus.md derives the model."""

from __future__ import annotations

import math
from typing import NamedTuple

from ..records import Record, crowded
from ..wording import number, percent, time
from .charts import Exhibit, Line, Lines, Mark
from .context import Context, notable
from .dataset import alike, finding, series_of, task_of

GPUS = (1, 2, 4, 8, 16, 32, 64)
CELL = 4  # bytes
OVERLAPS = "overlap"  # the rung that hides its exchange


class Costs(NamedTuple):
    """Seconds, and bytes a second."""

    copy_latency: float
    copy_rate: float
    message_latency: float
    message_rate: float

    def exchange(self, halo_bytes: float, sides: int, through_ipc: bool) -> float:
        """Each side's halo is copied twice, one copy after another. Both messages travel at once.
        Through IPC the messages are empty, and only one copy leaves the GPU."""
        per_byte = 1 / self.copy_rate if through_ipc else 2 / self.copy_rate + 1 / self.message_rate
        return self.message_latency + sides * (2 * self.copy_latency + halo_bytes * per_byte)


def seconds_on(gpus: int, alone: Record, costs: Costs) -> float:
    """The time of the run `alone`, if its layers were shared among so many GPUs."""
    if gpus == 1:
        return float(alone["seconds"])
    *across, layers = alone["size"]
    sides, steps, share = min(2, gpus - 1), alone["steps"], math.ceil(layers / gpus)
    depth = max(1, min(alone["knobs"].get("depth", 1), steps, share // sides))
    computing: float = alone["seconds"] * (share + (sides * depth if depth > 1 else 0)) / layers
    halo_bytes = depth * CELL * math.prod(across)
    through_ipc = alone["knobs"].get("ipc") and gpus <= alone["machine"].get("gpus_on_node", 1)
    exchanging: float = math.ceil(steps / depth) * costs.exchange(halo_bytes, sides, through_ipc)
    return max(computing, exchanging) if alone["variant"] == OVERLAPS else computing + exchanging


def _costs(records: list[Record]) -> Costs | None:
    copies, messages = finding(records, "transfer"), finding(records, "pingpong")
    rates = [copies.get(f"pinned_{way}_gb_per_s") or 0 for way in ("in", "out")]
    costs = Costs(
        copies.get("latency_seconds") or 0,
        1e9 * min(rates),
        messages.get("latency_seconds") or 0,
        1e9 * (messages.get("bandwidth_gb_per_s") or 0),
    )
    return costs if costs.copy_rate and costs.message_rate else None


def _sentences(c: Context, label: str, own: list[Record], predicted: dict[int, float]) -> list[str]:
    most = max(predicted)
    gain = own[0]["seconds"] / predicted[most]
    said = [c.say("prediction.far", v=label, n=most, gain=number(gain), e=percent(gain / most))]
    if (last := own[-1]) is own[0]:
        return said
    ratio = number(last["seconds"] / predicted[last["ranks"]])
    return [*said, c.say("prediction.near", v=label, n=last["ranks"], ratio=ratio)]


def many_gpus(c: Context) -> Exhibit | None:
    fair = [r for r in alike(c.timed, task_of) if r["ranks"] == 1 or not crowded(r)]
    every = series_of(sorted(fair, key=lambda record: record["ranks"]), c.backend)
    series = {label: own for label, own in every.items() if own[0]["ranks"] == 1}
    if not series or not fair[0]["steps"] or not (costs := _costs(c.records)):
        return None
    counts = sorted({*(n for n in GPUS if n <= fair[0]["size"][-1]), *(r["ranks"] for r in fair)})
    lines, rows, said = [], [], []
    for label, own in series.items():
        predicted = {n: seconds_on(n, own[0], costs) for n in counts}
        measured = {record["ranks"]: record["seconds"] for record in own}
        model = [Mark.exact(n, seconds) for n, seconds in predicted.items()]
        lines += [Line(label, [Mark.of(r, r["ranks"], r["seconds"], 1) for r in own], "dots")]
        lines += [Line(c.say("prediction.model", name=label), model, "model", label)]
        rows += [[label, str(n), time(predicted[n]), time(measured.get(n))] for n in counts[1:]]
        said += _sentences(c, label, own, predicted) if label in notable(series) else []
    used = {"copy": time(costs.copy_latency), "message": time(costs.message_latency)}
    used |= {"pcie": number(costs.copy_rate / 1e9), "network": number(costs.message_rate / 1e9)}
    said.insert(0, c.say("prediction.costs", **used))
    if finding(c.records, "pingpong").get("placement") == "the same node":
        said.append(c.say("prediction.one_node"))
    ticks = {float(n): str(n) for n in counts}
    panel = Lines(c.say("axis.gpus"), c.say("axis.time"), lines, ticks, log_y=True)
    return c.exhibit("prediction", [panel], said, fair, rows)
