"""Times Devito on a stencil that parlab has solved, and prints a record.

The dimensions of the input choose the stencil. Devito reorders and contracts the arithmetic, so
its result is compared with parlab's within a rounding bound.
"""

import argparse
import json
import os
import statistics
import sys

import devito
import numpy as np
from numpy.typing import NDArray

Field = NDArray[np.float32]
REPEATS = 3

# Both are tried, and the faster is reported.
MODES: list[tuple[str, dict[str, object]]] = [
    ("advanced", {}),
    ("advanced", {"blockinner": True}),
]


def build(shape: tuple[int, ...], mode: object) -> tuple[devito.Operator, devito.TimeFunction]:
    grid = devito.Grid(shape=shape, dtype=np.float32)
    u = devito.TimeFunction(name="u", grid=grid, space_order=1, time_order=1)
    around = sum(u.subs(d, d + side * d.spacing) for d in grid.dimensions for side in (-1, 1))
    update = 0.2 * (u + around) if len(shape) == 2 else around * (1 / 6)
    equation = devito.Eq(u.forward, update, subdomain=grid.interior)
    return devito.Operator([equation], opt=mode, language="openmp"), u


def measure(start: Field, wanted: Field, steps: int, mode: object) -> list[float]:
    """Seconds inside Devito's kernel, by its own timers, with its block shape autotuned."""
    operator, u = build(start.shape, mode)
    samples = []
    for _ in range(REPEATS):
        u.data[0] = u.data[1] = start
        summary = operator.apply(time_M=steps - 1, autotune=("aggressive", "preemptive"))
        samples.append(float(sum(entry.time for entry in summary.values())))
    error = float(np.abs(np.asarray(u.data[steps % 2]) - wanted).max())
    bound = 8 * steps * float(np.finfo(np.float32).eps) * float(np.abs(start).max())
    if not error <= bound:
        sys.exit(f"Devito's result differs by {error:g}; rounding explains {bound:g}")
    return samples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", help=".npy file")
    parser.add_argument("output", help="parlab's result for it")
    parser.add_argument("steps", type=int)
    arguments = parser.parse_args()
    devito.configuration["log-level"] = "ERROR"

    start, wanted = np.load(arguments.input), np.load(arguments.output)
    samples = min(
        (measure(start, wanted, arguments.steps, mode) for mode in MODES), key=statistics.median
    )
    seconds = statistics.median(samples)
    record = {
        "schema": 1,
        "problem": "diffusion" if start.ndim == 2 else "jacobi",
        "backend": "omp",
        "variant": "peer-devito",
        "size": start.shape[::-1],
        "steps": arguments.steps,
        "threads": int(os.environ.get("OMP_NUM_THREADS", len(os.sched_getaffinity(0)))),
        "ranks": 1,
        "seconds": seconds,
        "samples": samples,
        "rate": float(np.prod([n - 2 for n in start.shape])) * arguments.steps / seconds / 1e9,
        "unit": "GCell/s",
        "check": "close",
        "peer_version": devito.__version__,
    }
    print(json.dumps(record, separators=(",", ":")))


if __name__ == "__main__":
    main()
