"""What a figure shows, as plain data. Only plot.py knows how it is drawn."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple, Union

from .. import records
from ..records import Record
from .dataset import time_range


class Mark(NamedTuple):
    x: float
    y: float
    low: float
    high: float
    doubtful: bool = False  # noisy or oversubscribed: drawn hollow

    @staticmethod
    def exact(x: float, y: float) -> Mark:
        return Mark(x, y, y, y)

    @staticmethod
    def of(record: Record, x: float, y: float, power: int) -> Mark:
        """`y` goes with the run's time to that power: 1 for a time, -1 for a rate, 0 otherwise."""
        low, high = sorted(y * ratio**power for ratio in time_range(record))
        doubtful = records.noisy(record) or records.crowded(record)
        return Mark(x, y, min(low, y), max(high, y), doubtful)


@dataclass
class Line:
    label: str  # empty leaves it out of the legend
    marks: list[Mark]
    style: str = "joined"  # or dots; or, without markers, guide, model or roof
    like: str = ""  # the series whose colour it takes, if not its own


@dataclass
class Lines:
    x_label: str
    y_label: str
    lines: list[Line]
    ticks: dict[float, str] = field(default_factory=dict)  # empty leaves x to choose its own
    log_x: bool = True
    log_y: bool | None = None  # None decides by the range of the values


@dataclass
class Bars:
    title: str
    label: str
    bars: dict[str, Mark]


@dataclass
class Heat:
    title: str
    x_label: str
    y_label: str
    unit: str
    cells: dict[tuple[int, int], float]


@dataclass
class Spans:
    """Rows of stretches, each of one kind, with lines and marks over them."""

    x_label: str
    y_label: str
    kinds: dict[str, list[tuple[float, float, float]]]  # (row, from, to)
    height: float
    lines: list[Line]


@dataclass
class Lanes:
    """A named row for each worker, filled with what it did."""

    x_label: str
    rows: list[str]
    labels: dict[str, str]  # of the activities
    stretches: list[tuple[str, int, float, float]]  # (activity, row, from, to)


@dataclass
class Cells:
    """A grid whose cells are each of one kind, with the outlines of the ranks' shares."""

    x_label: str
    y_label: str
    size: tuple[int, int]
    kinds: list[list[int]]  # rows of places in `labels`; one may stand for several cells
    labels: list[str]
    shares: dict[tuple[int, int, int, int], str]  # a name for each (x, y, width, height)


Panel = Union[Lines, Bars, Heat, Spans, Lanes, Cells]


@dataclass
class Exhibit:
    """A subsection of the results."""

    title: str
    caption: str
    panels: list[Panel]
    sentences: list[str]
    shown: list[Record]  # for the warnings that go with it
    table: list[list[str]] = field(default_factory=list)  # the first row has the headings
    table_caption: str = ""
    timed: bool = True  # what it shows depends on the runs' times
