"""What differs between the backends."""

from __future__ import annotations

from typing import Any, NamedTuple


class Backend(NamedTuple):
    program: str
    title: str
    feature: str  # configure's name for it
    worker: str  # one lane of a timeline
    suffix: str = ".c"
    gpu: bool = False  # it is meant for GPUs, so it has no number of threads


BACKENDS = {
    "omp": Backend("parlab", "OpenMP", "openmp", "thread"),
    "mpi": Backend("parlab-mpi", "MPI", "mpi", "rank"),
    "cuda": Backend("parlab-cuda", "CUDA", "cuda", "GPU", ".cu", gpu=True),
    "acc": Backend("parlab-acc", "OpenACC", "acc", "GPU", gpu=True),
    "mpi-cuda": Backend("parlab-mpi-cuda", "MPI+CUDA", "cuda", "rank", ".cu", gpu=True),
}
# Those that are not made of two others. Only they have freestyle problems, and `explain`.
SINGLE = tuple(name for name in BACKENDS if "-" not in name)
# With this setting, an OpenACC program fails where it would have run on the host.
GPU_ONLY = {"ACC_DEVICE_TYPE": "nvidia"}


def uses_gpu(backend: str) -> bool:
    """Also takes the `seq` of a reference's record."""
    return backend in BACKENDS and BACKENDS[backend].gpu


def uses_ranks(backend: str) -> bool:
    return backend in BACKENDS and BACKENDS[backend].worker == "rank"


def folder_of(backend: str) -> str:
    """Where its variants are."""
    return backend.replace("-", "/")


def on_host(record: dict[str, Any]) -> bool:
    """Whether a program that is meant for a GPU ran without one. It may be the record of `info`."""
    return bool(record["machine"].get("acc_device") == "host")
