"""The CPUs and nodes that this process may really use."""

from __future__ import annotations

import contextlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

from .errors import CourseError


@dataclass(frozen=True)
class Resources:
    cpus: int  # on each node
    physical: int  # cores behind those CPUs
    nodes: int = 1
    cluster: str = ""  # set within a batch job
    hostfile: str = ""  # for launchers that cannot ask the scheduler


def _quota() -> list[int]:
    """A container's limit on CPU time, under either version of cgroups."""
    root = Path("/sys/fs/cgroup")
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with contextlib.suppress(OSError, ValueError):  # "max" is no limit, and so is -1
            quota, period = map(int, " ".join((root / f).read_text() for f in files).split())
            return [max(1, quota // period)] if quota > 0 else []
    return []


def _physical(cpus: set[int]) -> int:
    try:
        name = "/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list"
        return len({Path(name.format(cpu)).read_text() for cpu in cpus})
    except OSError:
        return len(cpus)


def _counts(*variables: str) -> list[int]:
    found = (re.match(r"[1-9]\d*", os.environ.get(name, "")) for name in variables)
    return [int(match[0]) for match in found if match]


def _hosts(variable: str) -> int:
    try:
        lines = Path(os.environ[variable]).read_text().splitlines()
    except OSError as error:
        raise CourseError(f"${variable}: cannot read {error.filename}: {error.strerror}") from None
    return max(1, len({line.split()[0] for line in lines if line.strip()}))


def detect(most_cpus: int | None = None) -> Resources:
    env, allowed = os.environ, os.sched_getaffinity(0)
    limits = [len(allowed), *_quota(), *([most_cpus] if most_cpus else [])]
    nodes, cluster, hostfile = 1, "", ""
    if env.get("SLURM_JOB_ID"):
        limits += _counts("SLURM_CPUS_ON_NODE")
        nodes = max([1, *_counts("SLURM_JOB_NUM_NODES", "SLURM_NNODES")])
        cluster = env.get("SLURM_CLUSTER_NAME") or "Slurm"
    elif env.get("PBS_NODEFILE"):
        nodes, hostfile = _hosts("PBS_NODEFILE"), env["PBS_NODEFILE"]
        cluster = env.get("PBS_JOBID", "").partition(".")[2] or "PBS"  # NUMBER.SERVER
    elif env.get("PE_HOSTFILE") or (env.get("JOB_ID") and env.get("SGE_ROOT")):
        nodes = _hosts("PE_HOSTFILE") if env.get("PE_HOSTFILE") else 1
        cluster = env.get("SGE_CLUSTER_NAME") or "Grid Engine"
    cpus = min(limits)
    return Resources(cpus, min(cpus, _physical(allowed)), nodes, cluster, hostfile)


def doubling(most: int) -> list[int]:
    """1, 2, 4 and so on, ending with `most`. A last step under a quarter would show nothing new."""
    return [1 << i for i in range(most.bit_length()) if 5 << i <= 4 * most] + [most]
