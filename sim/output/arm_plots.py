"""The plots of arms: seats, endings, length, action use and the game's own measures."""

import re
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Final

from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure as Canvas

from sim.output import drawing
from sim.results import formats
from sim.results.labels import ending, measure_unit, member, plain
from sim.results.summary import ArmSummary, Figure, MeasureNote, Summary
from sim.results.tables import family_of, grid_of

MOST_SERIES: Final = 8
MOST_ROWS: Final = 48
MOST_PANELS: Final = 12
FEW_ROWS: Final = 6
NOISE_SPAN: Final = 4
"""The least that a colour scale spans, in widths of an interval."""
BARS: Final = "Whiskers are 95% intervals."


@dataclass(frozen=True)
class Plot:
    name: str
    """Of its files."""
    canvas: Canvas
    caption: str = BARS


def scale_of(share: bool) -> int:
    return 100 if share else 1


def names_of(arms: Sequence[Any]) -> list[str]:
    """What tells these arms, or comparisons, apart."""
    labels, counts = len({arm.label for arm in arms}) > 1, len({arm.players for arm in arms}) > 1
    return [
        ", ".join([arm.label] * labels + [formats.plural(arm.players, "player")] * (counts or not labels))
        for arm in arms
    ]


def family_metrics(arms: Sequence[Any], summary: Summary, family: str) -> list[str]:
    names = dict.fromkeys(name for arm in arms for name in arm.metrics if name.startswith(f"{family}."))
    return [name for name in names if len(family_of(summary, name)) <= len(family) and not summary.is_idle(name)]


def _rows(
    title: str,
    family: str,
    names: list[str],
    arms: list[ArmSummary],
    share: bool,
    unit: str,
    labels: dict[str, str] | None = None,
) -> Plot:
    caption = BARS
    arms = [arm for arm in arms if any(name in arm.metrics for name in names)]
    numbered = all(re.search(r"\d", name.removeprefix(family)) for name in names)
    if len(names) > (MOST_ROWS if numbered else FEW_ROWS):
        names = sorted(names, key=lambda name: -(getattr(arms[0].metrics.get(name), "value", None) or 0))
    if len(names) > MOST_ROWS:
        caption += f" Of {len(names)}, the highest and the lowest {MOST_ROWS // 2} are drawn."
        names = names[: MOST_ROWS // 2] + names[-MOST_ROWS // 2 :]
    canvas, (axes,) = drawing.panels(title, [drawing.rows_height(len(names), len(arms))], len(arms))
    series = [[arm.metrics.get(name) for name in names] for arm in arms]
    drawing.dots(
        axes,
        [(labels or {}).get(name) or member(family, name) for name in names],
        series,
        scale_of(share),
        unit,
        bars=True,
    )
    if family.startswith("win.by.") and len(arms) == 1:
        axes.axvline(100 * arms[0].fair_share, color=drawing.COLOURS[1], linestyle="--", linewidth=1.4)
        caption += " The dashed line is a seat's fair share."
    drawing.legend(canvas, names_of(arms))
    return Plot(family, canvas, caption)


def arm_plots(summary: Summary) -> Iterator[Plot]:
    """A game of teams leads with its matrices and its teams, since its seats mostly win together."""
    arms = [arm for arm in summary.arms if arm.games][:MOST_SERIES]
    if not arms:
        return
    has_teams = bool(family_metrics(arms, summary, "win.team"))
    leading = [each for each in measures_of(summary) if has_teams and each.plot == "matrix"]
    for measure in leading:
        yield from _measure(summary, measure, arms)
    yield from [] if has_teams else [_seats(arms)]
    for family, title, unit in (
        ("win.bot", "Wins by bot", "% of games won, for each seat held"),
        ("win.team", "Wins by team", "% of games won"),
        ("end", "How games end", "% of games"),
    ):
        names = family_metrics(arms, summary, family)
        if len(names) > (family == "win.bot"):
            yield _rows(title, family, names, arms, True, unit, {"end.none": ending(summary, "end.none")})
    yield _lengths(arms)
    yield from _scores(arms)
    yield _rows(
        "Action use", "uses", family_metrics(arms, summary, "uses"), arms, False, "times in a game, all seats together"
    )
    for measure in measures_of(summary):
        yield from () if measure in leading else _measure(summary, measure, arms)
    yield from [_seats(arms)] if has_teams else []
    shares = [name for name in family_metrics(arms, summary, "tension") if summary.is_share(name)]
    if shares:
        yield _rows("Tension", "tension", shares, arms, True, "%")


def _seats(arms: list[ArmSummary]) -> Plot:
    canvas, panels = drawing.panels("Wins by seat", [1.6] * len(arms))
    for axes, arm, name in zip(panels, arms, names_of(arms)):
        drawing.columns(axes, [arm.metrics[f"win.seat.{seat + 1}"] for seat in range(arm.players)], arm.fair_share)
        axes.set_title(drawing.short(name, 56))
    drawing.level(panels)
    return Plot("seats", canvas)


def _marks(arm: ArmSummary, metric: str) -> dict[str, float]:
    figures = {"median": arm.metrics[f"{metric}.median"], "95th percentile": arm.metrics[f"{metric}.p95"]}
    return {f"{mark} {formats.stated(each, False)}": each.value or 0 for mark, each in figures.items()}


def _lengths(arms: list[ArmSummary]) -> Plot:
    unit = "rounds" if any(len(arm.lengths["rounds"]) > 2 for arm in arms) else "actions"
    canvas, panels = drawing.panels("Game length", [1.4] * len(arms))
    drawing.histograms(panels, [(arm.lengths[unit], _marks(arm, f"length.{unit}")) for arm in arms], unit)
    for axes, name in zip(panels, names_of(arms)):
        axes.set_title(drawing.short(name, 56))
    return Plot("length", canvas, "Timeouts count at the limit. In brackets: 95% intervals.")


def _scores(arms: list[ArmSummary]) -> Iterator[Plot]:
    for name, title, family in (
        ("scores", "Scores", "score.seat."),
        ("margins", "The best score less the next", "score.margin"),
    ):
        shown = [
            (arm, metric, about)
            for arm, about in zip(arms, names_of(arms))
            for metric in arm.scores
            if metric.startswith(family)
        ][:MOST_PANELS]
        if shown:
            canvas, panels = drawing.panels(title, [1.2] * len(shown))
            drawing.histograms(
                panels, [(arm.scores[metric], _marks(arm, metric)) for arm, metric, _ in shown], "points"
            )
            for axes, (arm, metric, about) in zip(panels, shown):
                seat = f", seat {metric.removeprefix(family)}" * (name == "scores" and arm.players > 1)
                axes.set_title(drawing.short(about + seat, 56))
            yield Plot(name, canvas, "To the nearest whole point. In brackets: 95% intervals.")


def _grid(measure: MeasureNote, arms: list[ArmSummary]) -> Plot:
    drawn = [(arm, name, *grid_of(measure, arm.metrics)) for arm, name in zip(arms, names_of(arms))]
    drawn = [each for each in drawn if each[2]]
    canvas, panels = drawing.panels(measure.meaning, [min(0.36 * len(rows), 6) for _, _, rows, _ in drawn])
    limits = limits_of(
        [each for arm in arms for name, each in arm.metrics.items() if name.startswith(f"{measure.name}.")]
    )
    for axes, (arm, name, rows, columns) in zip(panels, drawn):
        cells = [[arm.metrics.get(f"{measure.name}.{row}.{column}") for column in columns] for row in rows]
        scale, limits = scale_of(measure.share), (0, limits[1]) if measure.share else limits
        mesh = drawing.heat(axes, list(map(plain, rows)), list(map(plain, columns)), cells, scale, limits)
        axes.set(title=drawing.short(name, 56), xlabel=measure.across, ylabel=measure.unit)
    canvas.colorbar(mesh, ax=panels, label="%" * measure.share, shrink=min(1, 2 / len(panels)), aspect=30)
    return Plot(measure.name, canvas, "± is the reach of the 95% interval. Grey cells never came up.")


def measures_of(summary: Summary) -> list[MeasureNote]:
    """Wins by the game's groups, and then its other pictures."""
    measures = {measure.name: measure for notes in summary.games.values() for measure in notes.measures}
    return sorted(measures.values(), key=lambda measure: (measure.plot != "bars", not measure.name.startswith("win.")))


def _measure(summary: Summary, measure: MeasureNote, arms: list[ArmSummary]) -> Iterator[Plot]:
    names = family_metrics(arms, summary, measure.name)
    names = [name for name in names if any(getattr(arm.metrics.get(name), "value", None) is not None for arm in arms)]
    labels = [name.removeprefix(f"{measure.name}.") for name in names]
    unit = measure_unit(measure)
    if not names or measure.plot == "none":
        return
    if measure.plot == "matrix" and all("." in label for label in labels):
        yield matrix_plot(measure, names, arms, unit)
    elif measure.plot == "map" and all(re.fullmatch(r"\d+\.\d+", label) for label in labels):
        yield _map(measure, dict(zip(names, labels)), arms, unit)
    elif measure.plot == "grid" and all("." in label for label in labels):
        yield _grid(measure, arms)
    elif measure.plot == "line":
        canvas, (axes,) = drawing.panels(measure.meaning, [2.3], len(arms))
        steps = [int(label) for label in labels] if all(map(str.isdecimal, labels)) else list(map(plain, labels))
        series = [[arm.metrics.get(name) for name in names] for arm in arms]
        drawing.lines(axes, steps, series, scale_of(measure.share), measure.across, unit)
        marks = [arm.marks.get(measure.name, {}) for arm in arms]
        drawing.mark(axes, marks[0] if marks.count(marks[0]) == len(marks) and isinstance(steps[0], int) else {})
        drawing.legend(canvas, names_of(arms))
        yield Plot(measure.name, canvas, "Bands and whiskers are 95% intervals.")
    else:
        yield _rows(measure.meaning, measure.name, names, arms, measure.share, unit)


def limits_of(figures: Sequence[Figure | None]) -> tuple[float, float]:
    values = [figure.value for figure in figures if figure and figure.value is not None] or [0.0]
    return min(values), max(max(values), min(values) + 1e-9)


def matrix_plot(measure: MeasureNote, names: list[str], arms: Sequence[Any], unit: str, change: bool = False) -> Plot:
    grouped: dict[str, dict[str, str]] = {}
    for name in names:
        panel, row = name.removeprefix(f"{measure.name}.").split(".", 1)
        grouped.setdefault(panel, {})[row] = name
    groups = list(grouped.items())[:MOST_PANELS]
    low, high = limits_of([arm.metrics.get(name) for arm in arms for name in names])
    widths = [each.high - each.low for arm in arms for name in names if (each := arm.metrics.get(name))]
    spare = (
        max(NOISE_SPAN * statistics.median(widths) - (high - low), 0) / 2
    )  # so that chance alone shows little colour
    limits = (-max(-low, high), max(-low, high)) if change else (low - spare, high + spare)
    limits = (max(limits[0], 0), min(limits[1], 1)) if measure.share and not change else limits
    shades = "RdYlBu" if measure.name.startswith("win.") else "cividis"
    tall = 0.24 if len(arms) <= 4 else 0.33
    opening = (
        "" if not change else "Change: " if len({arm.label for arm in arms}) > 1 else f"Change with {arms[0].label}: "
    )
    canvas, panels = drawing.panels(opening + measure.meaning, [tall * len(rows) for _, rows in groups])
    for axes, (panel, rows) in zip(panels, groups):
        cells = [[arm.metrics.get(name) for arm in arms] for name in rows.values()]
        across = [name.replace(" players", "p") for name in names_of(arms)] if len(arms) > 4 else names_of(arms)
        mesh = drawing.heat(axes, list(map(plain, rows)), across, cells, scale_of(measure.share), limits, shades=shades)
        axes.set_title(drawing.short(plain(panel)), fontweight="bold")
    canvas.colorbar(mesh, ax=panels, label=unit, shrink=min(1, 2 / len(panels)), aspect=30)
    return Plot(
        "change-" * change + measure.name,
        canvas,
        "± is the reach of the 95% interval." + " Only a significant change is coloured." * change,
    )


def _map(measure: MeasureNote, labels: dict[str, str], arms: list[ArmSummary], unit: str) -> Plot:
    spots = {tuple(map(int, label.split("."))): name for name, label in labels.items()}
    across, rows = (range(min(axis), max(axis) + 1) for axis in zip(*spots))
    figures = [arm.metrics.get(name) for arm in arms for name in labels]
    canvas, panels = drawing.panels(measure.meaning, [min(0.17 * len(rows), 4)] * len(arms))
    for axes, arm, name in zip(panels, arms, names_of(arms)):
        seen = {spot: arm.metrics.get(metric) for spot, metric in spots.items()}
        cells = [[seen.get((column, row)) for column in across] for row in rows]
        cells = [[cell if cell and cell.value else None for cell in row] for row in cells]
        limits = 0, limits_of(figures)[1]
        mesh = drawing.heat(axes, list(map(str, rows)), list(map(str, across)), cells, scale_of(measure.share), limits)
        mesh.set(cmap=drawing.FOOTPRINTS, norm=PowerNorm(0.6, 0, limits[1] * scale_of(measure.share)))
        axes.set(title=drawing.short(name, 56), xlabel="column", ylabel="row")
        drawing.mark(axes, {text: column - across[0] for text, column in arm.marks.get(measure.name, {}).items()})
    canvas.colorbar(mesh, ax=panels, label=unit, shrink=min(1, 2 / len(panels)), aspect=30)
    return Plot(measure.name, canvas, f"Grey spaces were never reached. {widest_reach(figures, measure.share)}")


def widest_reach(figures: Sequence[Figure | None], share: bool) -> str:
    reach = max((max(f.value - f.low, f.high - f.value) for f in figures if f and f.value is not None), default=0)
    return f"No 95% interval reaches further than ±{reach * scale_of(share):.2g}{' points' * share}."
