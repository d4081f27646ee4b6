"""The kinds of plot, in one style: narrow enough for a phone, and told apart by shape as well as by colour."""

import contextlib
import io
import math
import re
import textwrap
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Final

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator

from sim.output.escapes import harmless
from sim.output.fonts import families
from sim.results import formats
from sim.results.summary import Figure

WIDTH: Final = 5.6
DPI: Final = 150
COLOURS: Final = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#777777")
"""Okabe and Ito's, for every kind of colour vision."""
MARKERS: Final = "osD^vP*X"
INK: Final = "#222222"
FAINT: Final = "#999999"
LONGEST_LABEL: Final = 28
FOOTPRINTS: Final = matplotlib.colormaps["YlGnBu"].with_extremes(bad="#F1F1F1")
"""For a map of a board: the darker, the more trodden."""

Cells = Sequence[Figure | None]

_ROUND_STEPS: Final = (1, 2, 5, 10)
_STYLE: Final[dict[Any, Any]] = {
    "text.parse_math": False,
    "text.usetex": False,
    "font.size": 10,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#E3E3E3",
    "legend.frameon": False,
    "figure.constrained_layout.h_pad": 0.07,
    "figure.constrained_layout.w_pad": 0.07,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "svg.hashsalt": "sim",
}


@contextlib.contextmanager
def style() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE | {"font.family": families()}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


class _ShownCanvas(Canvas):
    """A notebook shows a plain Matplotlib figure only if pyplot made it."""

    def _repr_png_(self) -> bytes:
        return rendered(self, set())["png"]


def rendered(canvas: Canvas, missing: set[str]) -> dict[str, bytes]:
    """As PNG and SVG. Letters that no font has are added to `missing`."""
    images = {}
    with style(), warnings.catch_warnings(record=True, action="always") as caught:
        if engine := canvas.get_layout_engine():  # laid out once for both, and without savefig's trial drawing
            usual, canvas.dpi = canvas.dpi, DPI
            engine.execute(canvas)
            canvas.set_layout_engine(None)
            canvas.dpi = usual
        for kind in ("png", "svg"):
            data = io.BytesIO()
            canvas.savefig(
                data,
                format=kind,
                dpi=DPI,
                metadata={"Date": None, "Creator": None} if kind == "svg" else {"Software": None},
            )
            images[kind] = data.getvalue()
    missing |= {chr(int(code)) for each in caught for code in re.findall(r"Glyph (\d+) .*missing", str(each.message))}
    return images


def short(text: str, most: int = LONGEST_LABEL) -> str:
    """Long names often differ only at their ends, so the middle goes."""
    text = " ".join(harmless(text).split())
    return text if len(text) <= most else f"{text[: most // 2 - 1]}…{text[-(most - most // 2) :]}"


def panels(title: str, heights: Sequence[float], legend: int = 0) -> tuple[Canvas, list[Axes]]:
    """Panels one above another. `legend` is the number of entries to leave room for."""
    heading = textwrap.fill(short(title, 160), 56)
    extra = (
        0.35 + 0.22 * heading.count("\n") + 0.68 * len(heights) + (0.24 * math.ceil(legend / 2) if legend > 1 else 0)
    )
    canvas = _ShownCanvas((WIDTH, sum(heights) + extra), layout="constrained")
    canvas.suptitle(heading, x=0.01, ha="left", fontsize=11, fontweight="bold")
    return canvas, list(canvas.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0])


def legend(canvas: Canvas, names: Sequence[str]) -> None:
    if len(names) > 1:
        marks = [matplotlib.lines.Line2D([], [], linestyle="", **_look(at)) for at in range(len(names))]
        canvas.legend(
            marks,
            [short(name) for name in names],
            loc="outside lower center",
            ncols=4 if max(map(len, names)) <= 9 else 2,
            fontsize=9,
        )


def _look(at: int) -> dict[str, Any]:
    return {"color": COLOURS[at % len(COLOURS)], "marker": MARKERS[at % len(MARKERS)], "markersize": 5}


def _numbers(cells: Cells, scale: float) -> Any:
    """Values, lows and highs, with NaN for what was not observed often enough to have an interval."""
    rows = [
        (c.value, c.low, c.high) if c and c.value is not None and not formats.unbounded(c) else (np.nan,) * 3
        for c in cells
    ]
    return np.array(rows, float).reshape(-1, 3).T * scale


def _is_real(cell: Figure | None) -> bool:
    return getattr(cell, "significant", True)


def rows_height(rows: int, series: int) -> float:
    return max(rows * max(0.25, 0.11 * series + 0.1), 0.5)


def dots(
    axes: Axes, labels: Sequence[str], series: Sequence[Cells], scale: float, unit: str, bars: bool = False
) -> None:
    """One row for each label, with its interval. A difference that is not significant is hollow, or has no bar."""
    rows = np.arange(len(labels))
    for at, cells in enumerate(series):
        value, low, high = _numbers(cells, scale)
        places = rows + (at - (len(series) - 1) / 2) * 0.7 / len(series)
        solid = np.array(list(map(_is_real, cells)), bool)
        if bars and len(series) == 1:
            for shown, colour in ((solid, INK), (~solid, FAINT)):
                axes.errorbar(
                    value[shown],
                    places[shown],
                    xerr=np.abs([value - low, high - value])[:, shown],
                    fmt="none",
                    ecolor=colour,
                    capsize=2.5,
                )
            axes.barh(places[solid], value[solid], 0.66, color=COLOURS[0])
            continue
        axes.hlines(places, low, high, color=_look(at)["color"], linewidth=1.3)
        axes.plot(value[solid], places[solid], linestyle="", **_look(at))
        axes.plot(value[~solid], places[~solid], linestyle="", markerfacecolor="white", **_look(at))
    for row in rows[1::2] if len(series) > 1 else ():
        axes.axhspan(row - 0.5, row + 0.5, color="#F4F4F4", zorder=0, linewidth=0)
    axes.set_yticks(rows, [short(label) for label in labels], fontsize=9)
    axes.set(ylim=(len(labels) - 0.5, -0.5), xlabel=unit)
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=_ROUND_STEPS))
    axes.grid(axis="x")


def columns(axes: Axes, cells: Cells, fair: float) -> None:
    """Wins by seat."""
    value, low, high = _numbers(cells, 100)
    seats = np.arange(1, len(cells) + 1)
    axes.bar(seats, value, 0.62, color=COLOURS[0])
    axes.errorbar(seats, value, np.abs([value - low, high - value]), fmt="none", ecolor=INK, capsize=3)
    axes.axhline(fair * 100, color=COLOURS[1], linestyle="--", linewidth=1.4)
    axes.annotate(
        "fair\nshare", (1, fair * 100), (3, 0), ("axes fraction", "data"), "offset points", va="center", size=9
    )
    axes.set_xticks(
        seats,
        [f"{seat}\n" + (formats.value(cell, True) if cell else "") for seat, cell in zip(seats, cells)],
        fontsize=9,
    )
    axes.set(xlabel="seat", ylabel="% of games won")
    axes.grid(axis="y")


def _bulk_end(counts: Mapping[int, int]) -> int:
    """The largest value that is not far out, by Tukey's fence at six times the spread of the middle half."""
    values = np.array(sorted(counts))
    shares = np.cumsum([counts[value] for value in values]) / sum(counts.values())
    low, high = values[np.searchsorted(shares, (0.25, 0.75))]
    return int(values[values <= high + 6 * max(high - low, 2)].max())


def histograms(
    panels: Sequence[Axes], data: Sequence[tuple[Mapping[int, int], Mapping[str, float]]], unit: str
) -> None:
    """Each panel has counts and marks. They share their bins and axes, and values that are far out are only counted."""
    first, last = min(min(counts) for counts, _ in data), max(_bulk_end(counts) for counts, _ in data)
    step = max(math.ceil((last - first + 1) / 100), 1)
    edges = np.arange(first, last + step + 1, step) - 0.5
    for axes, (counts, marks) in zip(panels, data):
        values, games = np.array(list(counts)), np.array(list(counts.values()))
        heights = np.histogram(values, edges, weights=games)[0] * 100 / games.sum()
        axes.stairs(heights, edges, fill=True, color=COLOURS[0])
        for (name, at), dashes in zip(marks.items(), ("--", ":")):
            axes.axvline(at, color=COLOURS[1], linestyle=dashes, label=name)
        if beyond := int(games[values > edges[-1]].sum()):
            axes.plot([], [], " ", label=f"not drawn: {beyond:,} of {games.sum():,}, up to {values.max():,}")
        axes.legend(fontsize=8, loc="upper right", frameon=True, framealpha=1, edgecolor="white", borderaxespad=0)
        axes.xaxis.set_major_locator(MaxNLocator(7, steps=_ROUND_STEPS, integer=True, min_n_ticks=1))
        axes.set(xlabel=unit, ylabel="% of games", xlim=(edges[0] - step, edges[-1] + step))
    level(panels, 1.6)  # room for the legend


def level(panels: Sequence[Axes], room: float = 1.0) -> None:
    """Give the panels one y axis."""
    top = room * max(axes.get_ylim()[1] for axes in panels)
    for axes in panels:
        axes.set_ylim(0, top)


def mark(axes: Axes, places: Mapping[str, float]) -> None:
    """Point out places along the x axis."""
    for place in places.values():
        axes.axvline(place, color=COLOURS[1], linestyle=":", linewidth=1)
    if places:
        top = axes.secondary_xaxis("top")
        top.set_xticks(list(places.values()), [short(name, 14) for name in places], fontsize=8, color=COLOURS[1])
        top.spines[:].set_visible(False)


def _category_ticks(axis: Any, labels: Sequence[str], room: int) -> None:
    """As many of the labels as fit along the x axis, which has `room` characters."""
    labels = [short(label, 18) for label in labels]
    slanted = (max(map(len, labels)) + 1) * len(labels) > room and max(map(len, labels)) > 4
    every = math.ceil(len(labels) / (14 if slanted else max(room // (max(map(len, labels)) + 2), 1)))
    turn = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
    axis.set_ticks(range(0, len(labels), every), labels[::every], fontsize=9, **turn)


def lines(
    axes: Axes, steps: Sequence[Any], series: Sequence[Cells], scale: float, across: str, unit: str, trend: bool = True
) -> None:
    """Lines with bands along numbers; separate points along names, or where there is no `trend` to draw."""
    numeric = all(isinstance(step, int | float) and not isinstance(step, bool) for step in steps)
    places = np.array(steps if numeric else range(len(steps)), float)
    order = np.argsort(places)
    for at, cells in enumerate(series):
        value, low, high = _numbers(cells, scale)[:, order]
        look: dict[str, Any] = _look(at) | {"markersize": 4 if len(steps) <= 30 else 0}
        if numeric and trend:
            axes.fill_between(places[order], low, high, color=look["color"], alpha=0.22, linewidth=0)
            axes.plot(places[order], value, **look)
        else:
            beside = places + (at - (len(series) - 1) / 2) * 0.5 / len(series)
            axes.errorbar(
                beside,
                value,
                np.abs([value - low, high - value]),
                linestyle="",
                capsize=3,
                markerfacecolor=None if trend else "white",
                **_look(at),
            )
    value, low, high = _numbers([cell for cells in series for cell in cells], scale)
    if not np.isnan(value).all():  # a few points that were rarely seen must not flatten the rest
        spare = max((np.nanmax(value) - np.nanmin(value)) / 3, 3 * np.nanmedian(high - low)) or 1
        bottom, top = axes.get_ylim()
        axes.set_ylim(max(bottom, np.nanmin(value) - spare), min(top, np.nanmax(value) + spare))
    if numeric:
        axes.xaxis.set_major_locator(
            MaxNLocator(8, steps=_ROUND_STEPS, integer=all(isinstance(step, int) for step in steps))
        )
    else:
        _category_ticks(axes.xaxis, [str(step) for step in steps], 54)
        axes.set_xlim(-0.5, len(steps) - 0.5)
    axes.set(xlabel=short(across, 50), ylabel=unit)
    axes.grid(axis="y")


def heat(
    axes: Axes,
    rows: Sequence[str],
    across: Sequence[str],
    cells: Sequence[Cells],
    scale: float,
    limits: tuple[float, float],
    coloured: bool = True,
    shades: str = "cividis",
) -> Any:
    """A grid of figures, each written with the reach of its interval if there is room. Limits round zero diverge.

    A change that is not significant gets no colour.
    """
    value, low, high = np.stack([_numbers(row, scale) for row in cells], 1)
    colours = matplotlib.colormaps["PuOr" if limits[0] == -limits[1] else shades].with_extremes(bad="#F1F1F1")
    real = np.array([[coloured and _is_real(cell) for cell in row] for row in cells], bool)
    edges = np.arange(len(across) + 1) - 0.5, np.arange(len(rows) + 1) - 0.5
    mesh = axes.pcolormesh(*edges, np.where(real, value, np.nan), cmap=colours)
    mesh.set(clim=(limits[0] * scale, limits[1] * scale), edgecolor="white", linewidth=0.4 * (len(across) < 40))
    reach = np.maximum(value - low, high - value)
    places = 0 if np.nanmedian(np.append(reach, 1)) >= 0.95 or len(across) > 5 else 1
    for row, column in np.argwhere(~np.isnan(value)) if len(across) <= 8 and len(rows) <= 40 else ():
        dark = real[row, column] and np.dot(mesh.to_rgba(value[row, column])[:3], (0.3, 0.59, 0.11)) < 0.5
        error = math.ceil(reach[row, column] * 10**places) / 10**places
        text = f"{value[row, column]:z.{places}f}{' ' if len(across) <= 4 else chr(10)}±{error:.{places}f}"
        axes.text(column, row, text, ha="center", va="center", size=8, color="white" if dark else "black")
    every = math.ceil(len(rows) / 40)
    axes.set_yticks(range(0, len(rows), every), [short(row, 20) for row in rows[::every]], fontsize=9)
    _category_ticks(axes.xaxis, across, 44)
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)
    return mesh
