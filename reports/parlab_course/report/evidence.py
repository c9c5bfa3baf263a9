"""What stands behind the figures: the machine, the checks, and whatever casts doubt on a run."""

from __future__ import annotations

from collections.abc import Iterable

from .. import records
from ..backends import on_host
from ..records import Record, course
from ..wording import Wording, memory, percent
from .dataset import Machine, grouped, is_run, is_timed, label_of, program_of

LISTED = 6  # failures that are spelt out


def _distinct(values: Iterable[object]) -> list[str]:
    return list(dict.fromkeys(str(value) for value in values if value))


def machine_table(machine: Machine, say: Wording) -> list[list[str]]:
    used = machine.used

    def facts(group: str, key: str) -> str:
        return say.series(_distinct((record.get(group) or {}).get(key) for record in used))

    def most(key: str) -> int:
        return max(int(course(record).get(key, 1)) for record in used)

    gpus = [record["machine"] for record in used if record["machine"].get("gpu")]
    dates = sorted(_distinct(str(record.get("date", ""))[:10] for record in used))
    rows = {
        "host": facts("machine", "host"),
        "cpu": machine.host.cpu,
        "cpus": say("machine.cpus_text", cpus=most("cpus"), cores=most("cores")),
        "nodes": str(most("nodes")) if most("nodes") > 1 else "",
        "memory": memory(used[-1]["machine"].get("memory")),
        "gpu": f"{machine.gpu}, {memory(gpus[0].get('gpu_memory'))}" if gpus else "",
        "system": facts("machine", "system"),
        "compiler": ", ".join(filter(None, [facts("build", "compiler"), facts("build", "cflags")])),
        "mpi": facts("machine", "mpi"),
        "cuda": facts("machine", "cuda_runtime"),
        "acc": facts("machine", "acc_compiler"),
        "date": " – ".join(_distinct(dates[:1] + dates[-1:])),
    }
    body = [[say(f"machine.{key}"), value] for key, value in rows.items() if value]
    return [say("machine.columns").split("|"), *body]


def _worst(runs: list[Record], say: Wording) -> str:
    verdicts = {record["check"] for record in runs}
    worst = next((v for v in ("failed", "off", "close", "identical") if v in verdicts), "")
    return say.verdict(worst) if worst else "–"


def check_table(machine: Machine, backend: str, say: Wording) -> list[list[str]]:
    runs = sorted(
        filter(is_run, machine.used), key=lambda r: (program_of(r) == backend, course(r)["rung"])
    )
    rows = [say("checks.columns").split("|")]
    for own in grouped(runs, lambda record: (program_of(record), record["variant"])).values():
        awkward = [record for record in own if course(record).get("checking")]
        timed = [record for record in own if not course(record).get("checking")]
        covered = [r["coverage"] or 0 for r in timed if is_timed(r) and "coverage" in r]
        rows.append(
            [label_of({**own[0], "course": {}, "threads": 1}, backend)]
            + [str(sum(course(r).get("trials", 1) for r in awkward) or "–"), _worst(awkward, say)]
            + [str(len(timed) or "–"), _worst(timed, say), percent(min(covered, default=None))]
        )
    return rows


def doubts(runs: list[Record], say: Wording, where: str) -> list[str]:
    """`where` is `figure` or `report`."""
    timed = [record for record in runs if is_timed(record)]
    counts = {
        "noisy": sum(map(records.noisy, timed)),
        "oversubscribed": sum(bool(record.get("oversubscribed")) for record in timed),
        "shared": sum(map(records.shares_gpus, timed)),
    }
    return [say(f"doubt.{k}_{where}", n=n, of=len(timed)) for k, n in counts.items() if n]


def flags(machine: Machine, say: Wording) -> list[str]:
    used = machine.used
    failures = [record for record in used if records.failed(record)]
    said = [
        say("doubt.failed", command=r.get("command"), error=r.get("error") or say.verdict("failed"))
        for r in failures[:LISTED]
    ]
    if len(failures) > LISTED:
        said.append(say("doubt.more_failed", n=len(failures) - LISTED))
    said += doubts(used, say, "report")
    conditions = {
        "simulated": machine.host.simulated,
        "on_host": sum(map(on_host, used)),
        "quick": any(course(record).get("quick") for record in used),
        "outdated": machine.outdated,
        "misplaced": sum(map(records.misplaced, used)),
    }
    return said + [say(f"doubt.{key}", n=n) for key, n in conditions.items() if n]


def gaps(status: dict[str, object], say: Wording) -> list[str]:
    """From the status that `measure` left."""
    said = []
    if status.get("waiting"):
        said.append(say("doubt.waiting", n=status["waiting"], of=status.get("planned")))
    left_out = status.get("left_out")
    if isinstance(left_out, dict) and left_out:
        what, why = next(iter(left_out.items()))
        said.append(say("doubt.left_out", n=len(left_out), what=what, why=why))
    return said
