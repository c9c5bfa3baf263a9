"""Strong and weak scaling."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

from ..backends import uses_gpu
from ..records import NO_GAIN, Record, crowded, workers
from ..wording import number, percent, size, time
from .charts import Exhibit, Line, Lines, Mark
from .context import Context, notable
from .dataset import Series, alike, program_of, series_of, task_of

POOR_FIT = 0.25


def serial_fraction(times: Sequence[tuple[int, float]]) -> float | None:
    """Amdahl's s in T(p) / T(1) = s + (1 - s) / p, from pairs of p and that ratio.

    By least squares of the relative errors, or the long times on few cores would decide it alone.
    """
    weight = sum(((1 - 1 / p) / t) ** 2 for p, t in times)
    return sum((1 - 1 / p) * (t - 1 / p) / t**2 for p, t in times) / weight if weight else None


def amdahl(serial: float, count: float) -> float:
    return 1 / (serial + (1 - serial) / count)


def _nouns(c: Context, record: Record) -> dict[str, Any]:
    """What the texts call a worker."""
    if uses_gpu(program_of(record)):
        return {"core": "GPU", "cores": c.say("axis.gpus")}
    return {"core": c.say("word.core"), "cores": c.say("word.cores")}


def _by_workers(runs: list[Record]) -> Series:
    series = series_of(runs, program_of(runs[0]))
    return {label: sorted(own, key=workers) for label, own in series.items()}


def _from_one(runs: list[Record]) -> Series:
    """The series that can show a speed-up."""
    series = _by_workers(runs).items()
    return {label: own for label, own in series if workers(own[0]) == 1 < workers(own[-1])}


def _fit(own: list[Record]) -> float | None:
    fair = [record for record in own if not crowded(record)]
    return serial_fraction([(workers(r), r["seconds"] / own[0]["seconds"]) for r in fair])


def _speed_up(own: list[Record], record: Record) -> float:
    return float(own[0]["seconds"] / record["seconds"])


def _sentences(c: Context, label: str, own: list[Record]) -> list[str]:
    last, best = own[-1], min(own, key=lambda record: record["seconds"])
    gain = _speed_up(own, last)
    if _speed_up(own, best) < NO_GAIN:
        return [c.say("scaling.flat", v=label, gain=number(gain), team=c.team(last))]
    efficiency = percent(gain / workers(last))
    said = [c.say("scaling.gain", v=label, gain=number(gain), team=c.team(last), e=efficiency)]
    if _speed_up(own, best) > NO_GAIN * gain:
        said += [c.say("scaling.best", gain=number(_speed_up(own, best)), team=c.team(best))]
    serial = _fit(own)
    fair = [record for record in own if not crowded(record)]
    if serial is not None and not 0 < serial <= 1:
        said += [c.say("scaling.superlinear")]
    elif serial is not None and len(fair) > 2:
        miss = max(abs(amdahl(serial, workers(r)) / _speed_up(own, r) - 1) for r in fair)
        key = "scaling.fit" if miss < POOR_FIT else "scaling.misfit"
        said += [c.say(key, s=percent(serial), miss=percent(miss))]
    elif serial is not None:
        said += [c.say("scaling.two_points", s=percent(serial))]
    return said


def _times(c: Context, runs: list[Record]) -> Lines:
    lines = [
        Line(label, [Mark.of(r, workers(r), r["seconds"], 1) for r in own])
        for label, own in _by_workers(runs).items()
    ]
    ticks = {float(workers(record)): str(workers(record)) for record in runs}
    return Lines(c.workers_label(runs[-1]), c.say("axis.time"), lines, ticks, log_y=True)


def _ratios(scaled: Series, factor: Callable[[float], float]) -> list[Line]:
    """Each variant's speed-up, times that factor of the workers."""
    return [
        Line(v, [Mark.of(r, workers(r), factor(workers(r)) * _speed_up(own, r), -1) for r in own])
        for v, own in scaled.items()
    ]


def _beside(c: Context, times: Lines, axis: str, lines: list[Line]) -> Lines:
    """A panel of speed-up or of efficiency, with the ideal."""
    speed_up = axis == "speed_up"
    ideal = [Mark.exact(p, p if speed_up else 100) for p in sorted(times.ticks)]
    lines = [Line(c.say("word.ideal"), ideal, "guide"), *lines]
    return Lines(times.x_label, c.say(f"axis.{axis}"), lines, times.ticks, log_y=speed_up)


def strong(c: Context) -> Exhibit | None:
    if not (runs := alike(c.timed, task_of)):
        return None
    times, scaled, nouns = _times(c, runs), _from_one(runs), _nouns(c, runs[0])
    if not scaled:
        return c.exhibit("scaling", [times], [c.say("scaling.alone", **nouns)], runs, **nouns)
    gains = _beside(c, times, "speed_up", _ratios(scaled, lambda p: 1))
    shares = _beside(c, times, "efficiency", _ratios(scaled, lambda p: 100 / p))
    rows = []
    for label, own in scaled.items():
        serial, most, gain = _fit(own), workers(own[-1]), _speed_up(own, own[-1])
        if serial is not None and serial > 0 and len(own) > 2 and label == notable(scaled)[0]:
            counts = (most ** (i / 24) for i in range(25))
            curve = [Mark.exact(p, amdahl(serial, p)) for p in counts]
            gains.lines.append(Line(c.say("scaling.model", name=label), curve, "model", label))
        rows.append(
            [label, str(most), time(own[0]["seconds"]), time(own[-1]["seconds"]), number(gain)]
            + [percent(gain / most), percent(serial if 0 <= (serial or 0) <= 1 else None)]
        )
    sentences = [s for label in notable(scaled) for s in _sentences(c, label, scaled[label])]
    return c.exhibit("scaling", [times, gains, shares], sentences, runs, rows, **nouns)


def weak(c: Context) -> Exhibit | None:
    if not (runs := alike(c.timed, lambda r: (math.prod(r["size"]) / workers(r), r.get("steps")))):
        return None
    times, scaled, nouns = _times(c, runs), _from_one(runs), _nouns(c, runs[0])
    share = size([*runs[0]["size"][:-1], runs[0]["size"][-1] // workers(runs[0])])
    if not scaled:
        return c.exhibit(
            "weak", [times], [c.say("scaling.alone", **nouns)], runs, share=share, **nouns
        )
    shares = _beside(c, times, "efficiency", _ratios(scaled, lambda p: 100))
    sentences = [_weak_sentence(c, label, scaled[label]) for label in notable(scaled)]
    return c.exhibit("weak", [times, shares], sentences, runs, share=share, **nouns)


def _weak_sentence(c: Context, label: str, own: list[Record]) -> str:
    times = {"first": time(own[0]["seconds"]), "last": time(own[-1]["seconds"])}
    efficiency = percent(_speed_up(own, own[-1]))
    return c.say(
        "weak.sentence", v=label, **times, team=c.team(own[-1]), e=efficiency, **_nouns(c, own[0])
    )
