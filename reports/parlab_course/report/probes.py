"""Figures of the machine: messages, launch geometry, coherence and occupancy."""

from __future__ import annotations

from ..records import Record, failed
from ..wording import memory, number, percent, time
from .charts import Exhibit, Heat, Line, Lines, Mark, Spans
from .context import Context
from .dataset import finding, grouped, is_timed

WARP = 32
GEOMETRY_LINES = (1, 32, 256, 1024)  # block sizes; the map has them all


def _points(c: Context, probe: str) -> list[Record]:
    """Of the probe's latest run."""
    point = finding(c.records, probe).get("course", {}).get("point")
    own = [r for r in c.records if r["course"].get("point") == point and not failed(r)]
    return [record for record in own if record["variant"] != "finding"]


def _against_bytes(c: Context, runs: list[Record], names: dict[str, str]) -> Lines:
    lines = [
        Line(names.get(name, name), [Mark.of(r, r["size"][0], 1e6 * r["seconds"], 1) for r in own])
        for name, own in grouped(runs, lambda record: record["variant"]).items()
    ]
    ticks = {float(1 << power): memory(1 << power) for power in range(0, 31, 5)}
    return Lines(c.say("axis.message"), c.say("axis.microseconds"), lines, ticks, log_y=True)


def messages(c: Context) -> Exhibit | None:
    fit, sends = finding(c.records, "pingpong"), [r for r in _points(c, "pingpong") if is_timed(r)]
    if not sends:
        return None
    panel = _against_bytes(c, sends, {"send": c.say("messages.measured")})
    where = "same" if fit.get("placement") == "the same node" else "apart"
    sentences = [c.say(f"messages.{where}")]
    if fit.get("latency_seconds") and fit.get("bandwidth_gb_per_s"):
        latency, rate = fit["latency_seconds"], 1e9 * fit["bandwidth_gb_per_s"]
        longest = max(record["size"][0] for record in sends)
        sizes = (longest ** (i / 60) for i in range(61))
        model = [Mark.exact(m, 1e6 * (latency + m / rate)) for m in sizes]
        panel.lines.append(Line("T = L + M / B", model, "guide"))
        fitted = {"latency": time(latency), "bandwidth": number(rate / 1e9)}
        even, miss = memory(latency * rate), percent(fit.get("worst_error"))
        sentences.append(c.say("messages.model", **fitted, even=even, miss=miss))
    exhibit = c.exhibit("messages", [panel], sentences, sends)
    if casts := [record for record in _points(c, "bcast") if is_timed(record)]:
        longest = max(record["size"][0] for record in casts)
        last = sorted((r for r in casts if r["size"][0] == longest), key=lambda r: r["seconds"])
        fast, slow = (f"{r['variant']}, {time(r['seconds'])}" for r in (last[0], last[-1]))
        exhibit.panels.append(_against_bytes(c, casts, {}))
        exhibit.caption = c.say("messages.caption_both", team=c.team(casts[0]))
        sentences.append(c.say("messages.bcast", size=memory(longest), fast=fast, slow=slow))
        exhibit.shown = sends + casts
    return exhibit


def geometry(c: Context) -> Exhibit | None:
    found, runs = finding(c.records, "geometry"), [r for r in _points(c, "geometry") if is_timed(r)]
    if not runs:
        return None
    by_block = grouped(runs, lambda record: record["block"])
    lines = [
        Line(f"blockDim {b}", [Mark.of(r, r["grid"] * b, r["rate"], -1) for r in by_block[b]])
        for b in [block for block in GEOMETRY_LINES if block in by_block] or list(by_block)[:4]
    ]
    best = max(runs, key=lambda record: record["rate"])
    sentences = [
        c.say("geometry.best", rate=number(best["rate"]), grid=best["grid"], block=best["block"])
    ]
    if threads := found.get("level_threads"):
        each = number(threads / best["machine"]["multiprocessors"])
        sentences.append(c.say("geometry.level", n=threads, each=each, block=found["level_block"]))
    cells = {(record["block"], record["grid"]): record["rate"] for record in runs}
    heat = Heat("", "blockDim", "gridDim", "GB/s", cells)
    curves = Lines(c.say("axis.gpu_threads"), c.say("axis.rate", unit="GB/s"), lines, log_y=True)
    return c.exhibit("geometry", [heat, curves], sentences, runs)


def coherence(c: Context) -> Exhibit | None:
    found, runs = finding(c.records, "coherence"), _points(c, "coherence")
    if not runs:
        return None

    def span(record: Record) -> tuple[float, float, float]:
        block = record["block"]
        return block, (record["first_grid"] - 1) * block / 1e3, record["last_grid"] * block / 1e3

    kinds = {
        c.say(f"coherence.{outcome}"): [span(r) for r in runs if r["outcome"] == outcome]
        for outcome in ("clean", "retried", "failed")
    }
    resident = {record["block"]: record["block"] * record["resident_blocks"] for record in runs}
    steps = [Mark.exact(n / 1e3, b + dy * WARP / 2) for b, n in resident.items() for dy in (-1, 1)]
    lines = [Line(c.say("coherence.resident"), steps, "roof")]
    table = []
    tried = {"n": found["configurations"], "launches": found["launches"]}
    sentences = [c.say(f"coherence.{found['sweep']}", gpu=found["machine"]["gpu"], **tried)]
    for answer in ("no_failure", "no_retry"):
        n, grid, block = (found[f"{answer}_{key}"] for key in ("threads", "grid", "block"))
        name = c.say(f"coherence.{answer}")
        table.append([name, *(f"{value:,}" if n else "–" for value in (n, grid, block))])
        key = "coherence.answer" if n else "coherence.none"
        sentences.append(c.say(key, name=name, n=n, grid=grid, block=block))
        lines += [Line(name, [Mark.exact(n / 1e3, block)], "dots")] if n else []
    sentences.append(c.say("coherence.predicted", n=found["resident_threads"]))
    panel = Spans(c.say("axis.thousands"), "blockDim", kinds, WARP, lines)
    return c.exhibit("coherence", [panel], sentences, runs, table)


def occupancy(c: Context) -> Exhibit | None:
    prefix = f"{c.assignment.problem} " if c.assignment.problem else ""
    runs = [r for r in _points(c, "occupancy") if (r.get("kernel") or "").startswith(prefix)]
    if not runs:
        return None
    table = [
        [r["kernel"].removeprefix(prefix), str(r["block"]), str(r["registers"])]
        + [memory(r[key]).replace(" ", "\N{NBSP}") for key in ("shared_bytes", "local_bytes")]
        + [percent(r["occupancy"]), r["limit"]]
        for r in runs
    ]
    low, high = (percent(pick(r["occupancy"] for r in runs)) for pick in (min, max))
    spilling = sum(bool(record["local_bytes"]) for record in runs)
    sentence = c.say("occupancy.sentence", n=len(runs), low=low, high=high, spilling=spilling)
    return c.exhibit("occupancy", [], [sentence], runs, table)
