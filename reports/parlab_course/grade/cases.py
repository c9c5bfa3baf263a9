"""Inputs, our reference's results for them, and the judging of a learner's output file."""

from __future__ import annotations

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .. import process, wording
from ..errors import FAILED, CourseError
from ..problem import Problem, Size
from ..tree import Program

Array = np.ndarray[Any, Any]
RANDOM_CASES = 3
KEYS: dict[str, Callable[[Array], Array]] = {
    "random": lambda keys: keys,
    "wide": lambda keys: keys * np.exp(20 * keys[::-1]) - np.exp(10),
    "sorted": np.sort,
    "reversed": lambda keys: np.sort(keys)[::-1],
    "few": lambda keys: np.floor(4 * keys),
    "equal": lambda keys: np.full_like(keys, keys[0]),
    "organ-pipe": lambda keys: np.concatenate([np.sort(keys[::2]), np.sort(keys[1::2])[::-1]]),
}


@dataclass
class Case:
    label: str
    arguments: list[str]
    expected: Array  # never on the disk while a learner's code runs
    bound: Array | float  # of an element's error
    units: float  # of work: the rate times the seconds
    unit: str

    def fault_in(self, output: Path) -> str:
        """Empty if the file holds the right result."""
        if output.is_symlink() or not output.is_file():
            return "wrote no output file"
        try:
            got = np.lib.format.open_memmap(output, mode="r")
        except Exception as error:  # whatever a damaged header makes NumPy raise
            return f"wrote an output file that cannot be read: {error}"
        if (got.shape, got.dtype) != (self.expected.shape, self.expected.dtype):
            return f"wrote {got.dtype} {got.shape}, not {self.expected.dtype} {self.expected.shape}"
        with np.errstate(all="ignore"):
            wrong = ~(np.abs(got - self.expected) <= self.bound)  # so that a NaN is wrong
        if not wrong.any():
            return ""
        first = tuple(int(i) for i in np.unravel_index(wrong.argmax(), wrong.shape))
        return (
            f"wrong result: {int(wrong.sum())} of {wrong.size} elements differ, and the first, at "
            f"{list(first)}, is {got[first]:.9g} instead of {self.expected[first]:.9g}"
        )


class CaseMaker:
    def __init__(self, problem: Problem, seed: int, folder: Path) -> None:
        self.problem, self.folder = problem, folder
        self.random = np.random.default_rng(seed)
        self.reference, self.count = Program("omp"), 0

    def _inputs(self, size: Size, detail: str) -> list[Array]:
        if self.problem.kind == "stencil":
            return [self.random.random(size[::-1], np.float32)]
        if self.problem.kind == "sort":
            return [KEYS[detail or "random"](self.random.random(size))]
        m, n, k = size
        return [np.asfortranarray(self.random.random(shape)) for shape in ((m, k), (k, n))]

    def _bound(self, size: Size, detail: str, expected: Array) -> Array | float:
        """Those of each problem's page in the manual, for inputs from 0 to 1."""
        if self.problem.kind == "stencil":
            return self.problem.data.number("rounding") * int(detail) * 2.0**-23
        return (size[2] + 1) * 2.0**-52 * expected if self.problem.kind == "product" else 0

    def make(self, word: str, variant: str = "reference") -> Case:
        """From SIZE, SIZE/STEPS or SIZE/INPUT."""
        shape, _, detail = word.partition("/")
        size, arguments = self.problem.size(shape, self.problem.data), [self.problem.name]
        for array in self._inputs(size, detail):
            self.count += 1
            np.save(path := self.folder / f"{self.count}.npy", array)
            arguments += ["--input", str(path)]
        stencil = self.problem.kind == "stencil"
        arguments += ["--steps", detail] * stencil + ["--repeat", "1"]

        output = self.folder / "expected.npy"
        more = ["--variant", variant, "--output", str(output), "--format", "json"]
        done = process.run([str(self.reference.path), *arguments, *more], 3600)
        if not done.ok:
            raise CourseError(f"the reference for {word}: {done.why()}", FAILED)
        record = json.loads(done.output[done.output.index("{") :].splitlines()[0])
        expected = np.load(output)
        output.unlink()
        label = ", ".join(filter(None, [wording.size(size), detail + " steps" * stencil]))
        units = record["rate"] * record["seconds"]
        bound = self._bound(size, detail, expected)
        return Case(label, arguments, expected, bound, units, record["unit"])

    def awkward(self) -> list[Case]:
        words = self.problem.data.words("awkward")
        longest = math.log(self.problem.data.number("random"))
        for _ in range(RANDOM_CASES):
            sides = np.exp(self.random.uniform(longest / 2, longest, self.problem.sides))
            steps = f"/{self.random.integers(2, 30)}" * (self.problem.kind == "stencil")
            words.append("x".join(str(int(side)) for side in sides) + steps)
        return [self.make(word) for word in words]
