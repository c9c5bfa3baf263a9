"""Draws charts with matplotlib."""

from __future__ import annotations

import io
import math
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib
from matplotlib import colors, font_manager, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.text import Text

from ..page import columns_of
from ..wording import number
from .charts import Bars, Cells, Heat, Lanes, Line, Lines, Panel, Spans
from .dataset import grouped
from .fonts import japanese_font

# Okabe and Ito's colours, which people with any common colour blindness can tell apart. Markers
# differ too, for print in grey.
COLOURS = ["#D55E00", "#0072B2", "#009E73", "#E69F00", "#56B4E9", "#CC79A7", "#555555"]
STYLES = list(zip([*COLOURS, "black", *COLOURS[1:]], "osD^vP*Xph<>d8"))
FIXED_STYLES = {"student": 0, "tuned": 1, "naive": 2, "reference": 6}
OUTCOME_COLOURS = ("#0072B2", "#B7DDF3", "#E69F00")
ACTIVITY_COLOURS = {"work": "#0072B2", "sequential": "#56B4E9", "lock": "#D55E00"}
ACTIVITY_COLOURS |= {"wait": "#D9D9D9", "mpi": "#E69F00", "copy": "#E69F00"}
CELL_COLOURS = ("#EEEEEE", "#D55E00", "#0072B2")
PLAIN_LINES: dict[str, dict[str, Any]] = {
    "guide": {"color": "#555555", "linestyle": "--", "linewidth": 0.9},
    "model": {"linestyle": ":", "linewidth": 1.2},
    "roof": {"color": "black", "linewidth": 1.3},
}
WIDTH, DPI, MOST_TICKS = 6.6, 200, 9  # inches: the width of the text
CHARACTERS_ACROSS = 85  # of tick labels, in all the panels of a figure
SLANTED: dict[str, Any] = {"rotation": 30, "ha": "right", "rotation_mode": "anchor"}


def use_style() -> None:
    matplotlib.rcdefaults()  # whatever the user's own settings
    matplotlib.rc("font", family="DejaVu Sans", size=7.5)
    matplotlib.rc("axes", titlesize=8, axisbelow=True)
    matplotlib.rc("axes.spines", top=False, right=False)
    matplotlib.rc("grid", color="#E4E4E4", linewidth=0.6)
    warnings.filterwarnings("ignore", "Glyph .* missing")  # the command names the missing font


def to_png(figure: Figure, **options: Any) -> bytes:  # noqa: ANN401
    """matplotlib 3.5 has no setting for all texts to stay text, and no fallback between fonts."""
    for text in figure.findobj(Text):
        text.set_parse_math(False)  # a $ in a name stays a $
        if japanese_font() and columns_of(text.get_text()) > len(text.get_text()):
            font = font_manager.FontProperties(fname=japanese_font(), size=text.get_fontsize())
            text.set_fontproperties(font)
    out = io.BytesIO()
    figure.savefig(out, format="png", **options)
    return out.getvalue()


def _plain(value: float, _position: int | None = None) -> str:
    if value < 1e5:
        return f"{value:,.6g}"
    return "10" + str(round(math.log10(value))).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))


def _log_ticks(axis: Any, low: float, high: float) -> None:  # noqa: ANN401 - an Axis or a Colorbar's
    narrow = high / low < 300 and high < 5e4
    axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if narrow else (1,)))
    axis.set_major_formatter(ticker.FuncFormatter(_plain))
    axis.set_minor_locator(ticker.NullLocator())


class Plotter:
    """A variant keeps its colour and marker through all the figures of one Plotter."""

    def __init__(self, variants: Sequence[str] = ()) -> None:
        use_style()
        self.styles = _assign(FIXED_STYLES, variants)
        self.figure_styles: dict[str, int] = {}

    def png(self, panels: Sequence[Panel]) -> bytes:
        lines = [line for p in panels if isinstance(p, (Lines, Spans)) for line in p.lines]
        names = [line.label for line in lines if line.style not in PLAIN_LINES]
        self.figure_styles = _assign(self.styles, names)

        figure = Figure(figsize=(WIDTH, max(map(_height, panels))), dpi=DPI, layout="constrained")
        for axes, panel in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels):
            if isinstance(panel, Lines):
                self._lines(axes, panel)
            elif isinstance(panel, Bars):
                self._bars(axes, panel)
            elif isinstance(panel, Spans):
                self._spans(axes, panel)
            elif isinstance(panel, Lanes):
                _lanes(axes, panel)
            elif isinstance(panel, Cells):
                _cells(axes, panel)
            else:
                _heat(figure, axes, panel)
        _legend(figure)
        return to_png(figure, bbox_inches="tight", metadata={"Software": None})

    def _style(self, name: str) -> tuple[str, str]:
        return STYLES[self.figure_styles.get(name, 0) % len(STYLES)]

    def _line(self, axes: Axes, line: Line, **more: Any) -> None:  # noqa: ANN401
        colour, marker = self._style(line.like or line.label)
        x, y, low, high, _ = zip(*line.marks)
        if line.style in PLAIN_LINES:
            axes.plot(x, y, label=line.label, **{"color": colour, **PLAIN_LINES[line.style]})
            return
        style = {"color": colour, "marker": marker, "markersize": 4, "linewidth": 1.1, "zorder": 3}
        style |= {"linestyle": "none", "markersize": 5.5} if line.style == "dots" else {}
        style |= more
        axes.plot(x, y, label=line.label, **style)  # type: ignore[arg-type]
        axes.vlines(x, low, high, color=colour, linewidth=0.9, zorder=2)
        if hollow := [(mark.x, mark.y) for mark in line.marks if mark.doubtful]:
            style |= {"linestyle": "none", "markerfacecolor": "white"}
            axes.plot(*zip(*hollow), **style)  # type: ignore[arg-type]

    def _lines(self, axes: Axes, panel: Lines) -> None:
        marks = [mark for line in panel.lines for mark in line.marks]
        low, high = min(mark.low for mark in marks), max(mark.high for mark in marks)
        left, right = min(mark.x for mark in marks), max(mark.x for mark in marks)
        for line in panel.lines:
            self._line(axes, line)
        if low > 0 and (panel.log_y or (panel.log_y is None and high > 12 * low)):
            axes.set_yscale("log")
            # Wide enough that at least two ticks show.
            margin = max(1.25, (high / low) ** 0.04, math.sqrt(5 * low / high))
            axes.set_ylim(low / margin, high * margin)
            _log_ticks(axes.yaxis, low, high)
        else:
            axes.set_ylim(0, 1.08 * high or 1)
        if panel.log_x:
            axes.set_xscale("log")
            _log_ticks(axes.xaxis, left, right)
        if ticks := sorted(x for x in panel.ticks if left <= x <= right):
            ticks = ticks[:: -(-len(ticks) // MOST_TICKS)]
            labels = [panel.ticks[x] for x in ticks]
            characters = max(map(len, labels)) * len(labels) * len(axes.figure.axes)
            axes.set_xticks(ticks, labels, **(SLANTED if characters > CHARACTERS_ACROSS else {}))
        axes.set(xlabel=panel.x_label, ylabel=panel.y_label)
        axes.grid(True)

    def _bars(self, axes: Axes, panel: Bars) -> None:
        marks = panel.bars.values()
        low, high = min(mark.low for mark in marks), max(mark.high for mark in marks)
        for row, (name, mark) in enumerate(panel.bars.items()):
            colour = STYLES[FIXED_STYLES["student" if name.startswith("student") else "tuned"]][0]
            axes.barh(row, mark.y, 0.68, color="white" if mark.doubtful else colour, ec=colour)
            axes.hlines(row, mark.low, mark.high, color="black", linewidth=0.9)
            axes.annotate(
                number(mark.y), (mark.high, row), (3, 0), textcoords="offset points", va="center"
            )
        if high > 200 * low:
            axes.set_xscale("log")
            axes.set_xlim(low / 3, high * (high / low) ** 0.12)
            _log_ticks(axes.xaxis, low, high)
        else:
            axes.set_xlim(0, 1.18 * high)
        axes.set_yticks(range(len(panel.bars)), list(panel.bars))
        axes.set(xlabel=panel.label, title=panel.title, ylim=(len(panel.bars) - 0.4, -0.6))
        axes.grid(True, axis="x")

    def _spans(self, axes: Axes, panel: Spans) -> None:
        for colour, (name, spans) in zip(OUTCOME_COLOURS, panel.kinds.items()):
            for i, (row, own) in enumerate(grouped(spans, lambda span: span[0]).items()):
                bars = [(start, end - start) for _, start, end in own]
                band = (row - panel.height / 2, panel.height)
                axes.broken_barh(bars, band, color=colour, linewidth=0, label=None if i else name)
        for line in panel.lines:
            self._line(axes, line, markersize=8, markerfacecolor="white", color="black")
        axes.set(xlabel=panel.x_label, ylabel=panel.y_label, xlim=(0, None))
        axes.yaxis.set_major_locator(ticker.MultipleLocator(4 * panel.height))
        axes.margins(y=0.02)


def _assign(known: dict[str, int], names: Sequence[str]) -> dict[str, int]:
    """A known name keeps its style, and a new one gets the first that is free. The first of all is
    for the learner's own code."""
    styles = {name: known[name] for name in names if name in known}
    for name in names:
        first = 0 if name.startswith("student") else 1
        styles.setdefault(name, min(set(range(first, len(styles) + 2)) - set(styles.values())))
    return styles


def _height(panel: Panel) -> float:
    if isinstance(panel, Bars):
        return 0.5 + 0.2 * len(panel.bars) + (0.2 if panel.title else 0)
    if isinstance(panel, Heat):
        return 2.7 if len(panel.cells) > 40 else 2.0
    if isinstance(panel, Spans):
        return 3.2
    if isinstance(panel, Lanes):
        return 0.55 + 0.24 * len(panel.rows)
    if isinstance(panel, Cells):
        return 3.0 if panel.y_label else 1.0
    return 2.6 if any(line.style == "dots" for line in panel.lines) else 2.1


def _heat(figure: Figure, axes: Axes, panel: Heat) -> None:
    xs, ys = (sorted({cell[axis] for cell in panel.cells}) for axis in (0, 1))
    values = [[panel.cells.get((x, y), math.nan) for x in xs] for y in ys]
    low, high = min(panel.cells.values()), max(panel.cells.values())
    wide = high > 1000 * low
    scale = colors.LogNorm(low, high) if wide else colors.Normalize(0, high)
    image = axes.imshow(values, cmap="cividis", norm=scale, origin="lower", aspect="auto")
    bar = figure.colorbar(image, label=panel.unit)
    if wide:
        _log_ticks(bar.ax.yaxis, low, high)
    for (x, y), value in panel.cells.items() if len(panel.cells) <= 40 else ():
        ink = "black" if scale(value) > 0.55 else "white"
        axes.text(xs.index(x), ys.index(y), number(value), color=ink, ha="center", va="center")
    for set_ticks, names in ((axes.set_xticks, xs), (axes.set_yticks, ys)):
        every = -(-len(names) // MOST_TICKS)
        set_ticks(range(0, len(names), every), [str(name) for name in names[::every]])
    axes.set(xlabel=panel.x_label, ylabel=panel.y_label, title=panel.title)


def _lanes(axes: Axes, panel: Lanes) -> None:
    by_activity = grouped(panel.stretches, lambda stretch: stretch[0])
    for activity in (name for name in panel.labels if name in by_activity):
        style = {"color": ACTIVITY_COLOURS[activity], "label": panel.labels[activity]}
        for row, own in grouped(by_activity[activity], lambda stretch: stretch[1]).items():
            bars = [(start, end - start) for _, _, start, end in own]
            axes.broken_barh(bars, (row - 0.38, 0.76), linewidth=0, **style)  # type: ignore[arg-type]
    axes.set_yticks(range(len(panel.rows)), panel.rows)
    axes.set(xlabel=panel.x_label, ylim=(len(panel.rows) - 0.5, -0.5))
    axes.set_xlim(0, max(end for *_, end in panel.stretches))


def _cells(axes: Axes, panel: Cells) -> None:
    width, height = panel.size
    axes.imshow(
        panel.kinds, colors.ListedColormap(CELL_COLOURS), vmin=0, vmax=len(CELL_COLOURS) - 1,
        extent=(0, width, height, 0), aspect="auto", interpolation="nearest",
    )  # fmt: skip
    for kind in sorted({kind for row in panel.kinds for kind in row}):
        axes.fill([], [], color=CELL_COLOURS[kind], label=panel.labels[kind])
    for (x, y, across, down), name in panel.shares.items():
        axes.add_patch(Rectangle((x, y), across, down, fill=False, linewidth=0.9, clip_on=False))
        backing = {"color": "white", "alpha": 0.8, "pad": 1.5, "linewidth": 0}
        axes.text(x + across / 2, y + down / 2, name, ha="center", va="center", bbox=backing)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(ticker.MaxNLocator(6, integer=True))
    axes.set(
        xlabel=panel.x_label, ylabel=panel.y_label, **({} if panel.y_label else {"yticks": []})
    )


def _legend(figure: Figure) -> None:
    """One for all the panels, above them, where it can hide nothing."""
    entries = {}
    for axes in figure.axes:
        for handle, label in zip(*axes.get_legend_handles_labels()):
            entries[label] = handle
    if entries:
        fitting = max(2, int(105 / (8 + sum(map(len, entries)) / len(entries))))
        rows = -(-len(entries) // fitting)
        figure.legend(
            list(entries.values()),
            list(entries),
            loc="lower center",
            bbox_to_anchor=(0.5, 0.99),
            ncol=-(-len(entries) // rows),
            frameon=False,
            columnspacing=1.4,
        )
