"""results.jsonl: the programs' records, to which `measure` adds a `course` object."""

from __future__ import annotations

import codecs
import fcntl
import json
import math
import os
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, NamedTuple

from .backends import on_host
from .errors import FAILED, CourseError, warn
from .files import lock

Record = dict[str, Any]
SCHEMA = 1
RESULTS = "results.jsonl"
NO_GAIN = 1.1  # a smaller speed-up counts as none

NUMBER = (int, float)
REQUIRED: dict[str, Any] = dict.fromkeys(("problem", "backend", "variant", "check"), str)
REQUIRED |= {"size": list, "samples": list, "threads": int, "ranks": int, "machine": dict}
OPTIONAL: dict[str, Any] = {"course": dict, "knobs": dict, "build": dict, "steps": int}
OPTIONAL |= dict.fromkeys(("seconds", "rate", "spread", "coverage", "flops", "bytes"), NUMBER)
OPTIONAL |= dict.fromkeys(("comm_seconds", "memory_per_rank", "rate_with_transfer"), NUMBER)
OPTIONAL |= {"host_memory": str, "includes_transfer": bool}
OF_A_TIMED_RUN: dict[str, Any] = {"unit": str, "knobs": dict, "init": (str, type(None))}
OF_A_TIMED_RUN["steps"] = (int, type(None))
IN_COURSE: dict[str, Any] = dict.fromkeys(("assignment", "sweep", "point"), str)
IN_COURSE |= dict.fromkeys(("nodes", "cpus", "cores"), int)
OPTIONAL_IN_COURSE: dict[str, Any] = dict.fromkeys(("rung", "trials", "part", "parts"), int)
OPTIONAL_IN_COURSE |= {"set": list, "wall": NUMBER, "edition": str}


def _finite(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError(f"{text} is not a finite number")
    return value


def _mistyped(fields: dict[str, Any], kinds: dict[str, Any]) -> str:
    return next((k for k in kinds if k not in fields or not isinstance(fields[k], kinds[k])), "")


def _fault(record: object) -> str:
    if not isinstance(record, dict) or "schema" not in record:
        return "this is not a parlab record"
    if record["schema"] != SCHEMA:
        return f"its schema is {record['schema']}, and this version reads {SCHEMA}"
    wanted = REQUIRED | {key: kind for key, kind in OPTIONAL.items() if record.get(key) is not None}
    if key := _mistyped(record, wanted):
        return f"'{key}' is missing, or of the wrong type"
    if tag := course(record):
        wanted = IN_COURSE | {key: kind for key, kind in OPTIONAL_IN_COURSE.items() if key in tag}
        timed = "rung" in tag and record.get("rate")
        if key := _mistyped(tag, wanted) or _mistyped(record, OF_A_TIMED_RUN if timed else {}):
            return f"'{key}' is missing, or of the wrong type"
    if not all(isinstance(n, NUMBER) and n >= 0 for n in record["size"] + record["samples"]):
        return "'size' and 'samples' must be lists of numbers, none negative"
    return "" if record["threads"] > 0 < record["ranks"] else "it has no threads or no ranks"


def _torn_tail(data: bytes) -> bytes:
    """What a writer that was killed, or ran out of space, left at the end."""
    tail = data[max(map(data.rstrip().rfind, b"\r\n")) + 1 :].removeprefix(codecs.BOM_UTF8)
    try:
        json.loads(tail.decode())
    except (ValueError, RecursionError):
        return tail if tail[:1] in (b"{", b"\0") else b""
    return b""


def _append(file: IO[bytes], data: bytes) -> None:
    """All of it or none, on a line of its own. The file has no buffer."""
    end = file.seek(0, os.SEEK_END)
    file.seek(max(0, end - 1))
    data = data if file.read(1) in (b"", b"\n") else b"\n" + data
    try:
        while data:
            data = data[file.write(data) :]
        os.fsync(file.fileno())
    except OSError as error:
        file.truncate(end)
        raise CourseError(f"cannot write {file.name}: {error.strerror}", FAILED) from None


@dataclass
class Results:
    path: Path
    records: list[Record]

    def append(self, records: list[Record]) -> None:
        """One write for all the records of a run, under the lock that --record takes."""
        data = "".join(json.dumps(r, separators=(",", ":")) + "\n" for r in records).encode()
        with self.path.open("a+b", buffering=0) as file:
            lock(file.fileno())
            file.seek(0)
            if torn := _torn_tail(before := file.read()):  # or it would be damage in the middle
                with self.path.with_suffix(".torn").open("a+b", buffering=0) as kept:
                    _append(kept, torn.rstrip() + b"\n")
                file.truncate(len(before) - len(torn))
            _append(file, data)
        self.records += records


def read(path: Path, quiet: bool = False) -> Results:
    results = Results(path, [])
    if not path.exists():
        return results
    with path.open("rb") as file:
        lock(file.fileno(), fcntl.LOCK_SH)  # a line that is being written would look torn
        data = file.read().removeprefix(codecs.BOM_UTF8)
    torn = _torn_tail(data)
    lines = data.removesuffix(torn).splitlines()
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line.decode(), parse_float=_finite, parse_constant=_finite)
            fault = _fault(record)
        except (ValueError, RecursionError) as error:
            fault = f"this is not JSON in UTF-8 ({getattr(error, 'msg', error)})"
        if fault:
            raise CourseError(f"{path}, line {number}: {fault}; mend or delete that line")
        results.records.append(record)
    if torn and not quiet:
        warn(f"{path}, line {len(lines) + 1}: the last record is torn, and is skipped")
    return results


def course(record: Record) -> dict[str, Any]:
    """Empty for a record that a program appended itself."""
    return record.get("course") or {}


def editions(folder: Path, id: str) -> set[str]:
    """Those under which that id was measured there. The default's name is empty."""
    tags = map(course, read(folder / RESULTS, quiet=True).records)
    return {tag.get("edition", "") for tag in tags if tag.get("assignment") == id}


class Host(NamedTuple):
    """Nodes of one kind in one cluster count as one machine: a sweep may take several jobs."""

    place: str
    cpu: str
    cpus: str
    simulated: bool


def host_of(record: Record) -> Host:
    machine = record["machine"]
    return Host(
        str(course(record).get("cluster") or machine.get("host")),
        str(machine.get("cpu")),
        str(machine.get("cpus_online")),
        bool(record.get("simulated")),
    )


def gpu_of(record: Record) -> str:
    """A MIG slice has the whole card's name, but fewer multiprocessors."""
    if on_host(record):  # it must not be taken for a CPU's run beside those on a GPU
        return "no GPU"
    name, count = (record["machine"].get(key) for key in ("gpu", "multiprocessors"))
    return f"{name}, {count} SM" if name and count else str(name or "")


def latest_runs(records: list[Record], assignment: str) -> list[list[Record]]:
    """The records of the last complete run of each point on each machine, oldest first."""
    runs: dict[tuple[Host, str, str], list[Record]] = {}
    pending: dict[tuple[Host, str, str], list[Record]] = {}
    for record in records:
        tag = course(record)
        if tag.get("assignment") != assignment:
            continue
        key = (host_of(record), gpu_of(record), str(tag.get("point")))
        if tag.get("part", 1) == 1:
            pending[key] = []
        pending.setdefault(key, []).append(record)
        if len(pending[key]) == tag.get("parts", 1):
            runs.pop(key, None)
            runs[key] = pending.pop(key)
    return list(runs.values())


def failed(record: Record) -> bool:
    return bool(record["check"] == "failed")


def spread(record: Record) -> float:
    """From the slowest run to the fastest, over the median. Probes' records have only samples."""
    samples, median = record["samples"] or [0], record.get("seconds") or math.inf
    return float(max(record.get("spread") or 0, (max(samples) - min(samples)) / median))


def noisy(record: Record) -> bool:
    return spread(record) > 0.25


def shares_gpus(record: Record) -> bool:
    return bool(record["machine"].get("gpus_shared"))


def crowded(record: Record) -> bool:
    """Whether its workers took turns on a CPU or a GPU, so that its time shows no scaling."""
    return bool(record.get("oversubscribed")) or shares_gpus(record)


def misplaced(record: Record) -> bool:
    """Whether its ranks ran on another number of nodes than `measure` asked for."""
    return "planned_nodes" in course(record)


def workers(record: Record) -> int:
    return int(record["threads"] * record["ranks"])
