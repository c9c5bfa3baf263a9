"""What the tools know of each problem, from data/problems.ini."""

from __future__ import annotations

import functools
import math
import re
from dataclasses import dataclass

from .datafile import DATA, Section, read_sections

Size = tuple[int, ...]


@dataclass(frozen=True)
class Problem:
    name: str
    kind: str  # stencil, sort or product
    sides: int
    data: Section

    def size(self, word: str, source: Section) -> Size:
        sides = tuple(source.as_number("size", side) for side in re.split("[xX]", word))
        if len(sides) not in (1, self.sides):
            raise source.error(f"size '{word}': {self.name} takes 1 or {self.sides} numbers")
        return sides * (self.sides // len(sides))

    def work(self, size: Size, steps: int | None) -> float:
        """Proportional to the time that a run takes."""
        elements = math.prod(size)
        return elements * (math.log2(elements + 2) if self.kind == "sort" else steps or 1)

    def memory(self, size: Size) -> int:
        """Bytes that a run needs, with its scratch and its check."""
        if self.kind == "product":
            m, n, k = size
            return self.data.number("bytes") * (m * n + m * k + k * n)
        return self.data.number("bytes") * math.prod(size)


@functools.cache
def problems() -> dict[str, Problem]:
    return {
        s.name: Problem(s.name, s.need("kind"), s.number("sides"), s)
        for s in read_sections(DATA / "problems.ini")
    }


def size_option(size: Size) -> str:
    return "x".join(map(str, size))
