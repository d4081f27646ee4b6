"""The plots that belong to one kind of study: comparisons, sweeps, gates and audits."""

import itertools
from collections.abc import Iterator
from typing import Any

from sim.output import drawing
from sim.output.arm_plots import (
    BARS,
    FEW_ROWS,
    MOST_PANELS,
    MOST_SERIES,
    Plot,
    family_metrics,
    limits_of,
    matrix_plot,
    measures_of,
    scale_of,
    widest_reach,
)
from sim.results import formats
from sim.results.comparison_text import repeats_others
from sim.results.formats import shown
from sim.results.labels import member, named, plain, unit_of
from sim.results.summary import Change, Contest, Figure, Summary
from sim.results.tables import baseline_name, step_name
from sim.stats.intervals import USUAL, normal_reach

_ONLY_REAL = f"{BARS} An edge that may be chance has no bar."


def forests(summary: Summary) -> Iterator[Plot]:
    for players in dict.fromkeys(each.players for each in summary.differences):
        everyone = [each for each in summary.differences if each.players == players]
        for start in range(0, len(everyone), MOST_SERIES):
            shown_here = everyone[start : start + MOST_SERIES]
            names = list(dict.fromkeys(name for each in shown_here for name in each.metrics))
            names = [name for name in names if not summary.is_idle(name)]
            moved = {name for each in shown_here for name, change in each.metrics.items() if change.significant}
            wins = ("win.team.",) if any(name.startswith("win.team.") for name in names) else ("win.seat.", "seat_gap")
            usual = [name for name in names if name.startswith((*wins, "stalls"))]
            usual += [name for name in names if name in moved and name.startswith(("win.bot.", "end."))]
            groups = {
                "change, in points": usual,
                "change, in rounds": [name for name in names if name.startswith("length.rounds")],
                "change, in uses a game": [name for name in names if name.startswith("uses.")],
            }
            own = [
                name for name in names if name in moved and getattr(summary.measure_of(name), "plot", "none") != "none"
            ]
            own = [name for name in own if summary.is_share(name) and not repeats_others(name)]
            own.sort(
                key=lambda name: -max(abs(each.metrics[name].value or 0) for each in shown_here if name in each.metrics)
            )
            groups = ({"the game's own figures that moved most, in points": own[:FEW_ROWS]} if own else {}) | groups
            title = f"{shown_here[0].label if len(shown_here) == 1 else 'Change'} against {baseline_name(summary)}, "
            heights = [drawing.rows_height(len(rows), len(shown_here)) for rows in groups.values()]
            canvas, panels = drawing.panels(title + formats.plural(players, "player"), heights, len(shown_here))
            for axes, (unit, rows) in zip(panels, groups.items()):
                series = [[each.metrics.get(name) for name in rows] for each in shown_here]
                labels = [_row_label(summary, name) for name in rows]
                drawing.dots(axes, labels, series, scale_of(unit.endswith("points")), unit)
                axes.axvline(0, color=drawing.INK, linewidth=0.8, zorder=1)
            drawing.legend(canvas, [each.label for each in shown_here])
            yield Plot(f"forest-{players}p", canvas, "Lines are 95% intervals. Hollow marks are not significant.")


def _row_label(summary: Summary, metric: str) -> str:
    measure = summary.measure_of(metric)
    if measure:
        return plain(metric.removeprefix("win.by.").replace(".", ": ", 1))
    return member("uses", metric) if metric.startswith("uses.") else named(summary, metric)


def agreements(summary: Summary) -> Iterator[Plot]:
    questions = list(dict.fromkeys(each.about for each in summary.agreements))
    groups = [[each for each in summary.agreements if each.about == about] for about in questions]
    if groups:
        canvas, panels = drawing.panels(
            "Your table among the bots", [drawing.rows_height(len(each), 1) for each in groups]
        )
        for axes, group in zip(panels, groups):
            first, scale = group[0], scale_of(group[0].share)
            drawing.dots(
                axes,
                [each.bot for each in group],
                [[each.bots for each in group]],
                scale,
                first.about + " (%)" * first.share,
            )
            axes.axvline(first.people * scale, color=drawing.COLOURS[1], linestyle="--", linewidth=1.4)
        yield Plot(
            "playtests",
            canvas,
            "The dashed line is your table. As few games of each bot fall on its line 19 times in 20.",
        )


def changed_matrices(summary: Summary) -> Iterator[Plot]:
    comparisons = summary.differences[:MOST_SERIES]
    for measure in measures_of(summary):
        names = family_metrics(comparisons, summary, measure.name)
        moved = any(
            change.significant for each in comparisons for name, change in each.metrics.items() if name in names
        )
        if measure.plot == "matrix" and moved and all("." in name[len(measure.name) + 1 :] for name in names):
            yield matrix_plot(
                measure, names, comparisons, "change, in points" if measure.share else "change", change=True
            )


def sweep(summary: Summary) -> Iterator[Plot]:
    """One key makes lines and two make heat maps. The player count, and any further key, splits them."""
    if not summary.arms:
        return
    points = [{"players": arm.players} | arm.point for arm in summary.arms]
    ranges = {
        key: list({shown(p[key]): p[key] for p in points}.values()) for key in (*summary.arms[0].point, "players")
    }
    keys = [key for key in summary.arms[0].point if len(ranges[key]) > 1 and key != "players"][:2]
    keys = keys or list(summary.arms[0].point)[:1]
    others = [key for key in ranges if key not in keys and len(ranges[key]) > 1]
    splits = [dict(zip(others, values)) for values in itertools.product(*(ranges[key] for key in others))]
    titles = [", ".join(f"{key}={shown(value)}" for key, value in split.items()) for split in splits[:MOST_SERIES]]
    arms = {tuple(shown(p[key]) for key in (*keys, *others)): arm for p, arm in zip(points, summary.arms)}
    cut = f" The first {MOST_SERIES} of {len(splits)} combinations are drawn." * (len(splits) > MOST_SERIES)

    def along(metric: str, *fixed: Any) -> list[Figure | None]:
        found = [arms.get(tuple(map(shown, (value, *fixed)))) for value in ranges[keys[0]]]
        return [arm.metrics.get(metric) if arm else None for arm in found]

    for metric in summary.headline_metrics():
        share, unit, name = summary.is_share(metric), unit_of(summary, metric), named(summary, metric)
        heading = f"{name[:1].upper()}{name[1:]}, by {' and '.join(keys)}"
        varies = any(finding.metric == metric for finding in summary.findings)
        flat = "" if varies else " No point differs from another beyond chance."
        if len(keys) == 1:
            canvas, (axes,) = drawing.panels(heading, [2.4], len(titles))
            steps = [step if type(step) in (int, float) else shown(step) for step in ranges[keys[0]]]
            series = [along(metric, *split.values()) for split in splits[:MOST_SERIES]]
            drawing.lines(axes, steps, series, scale_of(share), keys[0], unit, varies)
            drawing.legend(canvas, titles)
            yield Plot(f"sweep-{metric}", canvas, "Bands and whiskers are 95% intervals." + flat + cut)
            continue
        figures = [arm.metrics.get(metric) for arm in summary.arms]
        gaps = " Grey cells were not played, or lack this metric." * (bool(summary.skipped) or None in figures)
        across, rows = ([shown(value) for value in ranges[key]] for key in keys)
        canvas, panels = drawing.panels(heading, [min(max(0.36 * len(rows), 1.2), 9)] * len(titles))
        for axes, split, title in zip(panels, splits, titles):
            cells = [along(metric, row, *split.values()) for row in ranges[keys[1]]]
            mesh = drawing.heat(axes, rows, across, cells, scale_of(share), limits_of(figures), varies)
            axes.set(
                title=drawing.short(title, 50), xlabel=drawing.short(keys[0], 40), ylabel=drawing.short(keys[1], 24)
            )
        if varies:
            canvas.colorbar(mesh, ax=panels, label=unit, shrink=min(1, 2 / len(panels)), aspect=30)
        yield Plot(f"sweep-{metric}", canvas, widest_reach(figures, share) + flat + gaps + cut)


def verdicts(summary: Summary) -> Iterator[Plot]:
    for start in range(0, len(summary.checks), MOST_PANELS):
        checks = summary.checks[start : start + MOST_PANELS]
        canvas, panels = drawing.panels("Each figure against its bounds", [0.42] * len(checks))
        for axes, check in zip(panels, checks):
            scale = scale_of(summary.is_share(check.metric))
            drawing.dots(
                axes,
                [""],
                [[check.estimate]],
                scale,
                drawing.short(named(summary, check.metric), 50) + " (%)" * (scale > 1),
            )
            marks = [
                end * scale
                for end in (check.min, check.max, check.estimate.low, check.estimate.high)
                if end is not None
            ]
            spare = (max(marks) - min(marks)) * 0.15 or 1
            left, right = min(marks) - spare, max(marks) + spare
            if check.min is not None or check.max is not None:
                ends = [side if end is None else end * scale for end, side in ((check.min, left), (check.max, right))]
                axes.axvspan(ends[0], ends[1], color=drawing.COLOURS[2], alpha=0.18, linewidth=0)
            axes.set(xlim=(left, right), yticks=[], title=f"{check.status.upper()}: {drawing.short(check.name, 50)}")
        yield Plot("checks", canvas, "The shaded range is allowed. The line is the interval that the verdict rests on.")


def tornado(summary: Summary) -> Iterator[Plot]:
    for metric in summary.effect_metrics():
        real = [effect for effect in summary.effects if metric in effect.metrics and effect.metrics[metric].significant]
        effects = sorted(real, key=lambda effect: -abs(effect.metrics[metric].value or 0))[:20]
        if not effects:
            continue
        share = summary.is_share(metric)
        canvas, (axes,) = drawing.panels(
            f"What one step in a rule does: {named(summary, metric)}", [drawing.rows_height(len(effects), 1)]
        )
        labels, cells = (
            [step_name(summary, effect) for effect in effects],
            [effect.metrics[metric] for effect in effects],
        )
        unit = "rounds" if metric == "length.rounds" else "points"
        drawing.dots(axes, labels, [cells], scale_of(share), f"change, in {unit}", bars=True)
        axes.axvline(0, color=drawing.INK, linewidth=0.8)
        caption = f"Of {len(summary.effects)} steps, {len(real)} changed it beyond chance, and only those are drawn"
        yield Plot(f"tornado-{metric}", canvas, f"{caption}{', as far as the largest 20' * (len(real) > 20)}. {BARS}")


def _draw_edges(axes: Any, labels: list[str], contests: list[Contest]) -> None:
    """Each is significant if it leaves out zero once its interval is widened for their number (Bonferroni)."""
    widen, by_score = normal_reach(USUAL / len(contests)) / normal_reach(USUAL), contests[0].by_score
    edges = [
        Change(**dict(edge), significant=abs(edge.value or 0) > widen * (edge.high - edge.low) / 2)
        for edge in (each.edge for each in contests)
    ]
    drawing.dots(axes, labels, [edges], 1 if by_score else 100, "edge, in points" + " of score" * by_score, bars=True)
    axes.axvline(0, color=drawing.INK, linewidth=0.8)


def contests(summary: Summary) -> Iterator[Plot]:
    """Player counts that are played for score have a plot of their own."""
    for by_score in (False, True):
        if prices := [each for each in summary.contests if each.purpose == "price" and each.by_score == by_score]:
            several = len({each.players for each in summary.contests}) > 1
            labels = [each.bot.rsplit("=", 1)[-1] + f" ({each.players} players)" * several for each in prices]
            title = f"What giving up each action does to a bot's {'score' if by_score else 'wins'}"
            canvas, (axes,) = drawing.panels(title, [drawing.rows_height(len(prices), 1)])
            _draw_edges(axes, labels, prices)
            yield Plot("prices" + "-in-score" * by_score, canvas, _ONLY_REAL)


def learning_curve(summary: Summary) -> Iterator[Plot]:
    training = summary.training
    if training and training.curve:
        canvas, (axes,) = drawing.panels(f"The learning curve, against {training.yardstick}", [2.4])
        steps, edges = [point.decisions / 1e6 for point in training.curve], [point.edge for point in training.curve]
        scale, across = 1 if training.by_score else 100, "decisions in training, in millions"
        drawing.lines(axes, steps, [edges], scale, across, f"gain in {training.aim}, in points")
        axes.axhline(0, color=drawing.INK, linewidth=0.8)
        axes.set_ylim(min(axes.get_ylim()[0], 0), max(axes.get_ylim()[1], 0))
        drawing.mark(axes, {"kept": training.kept / 1e6})
        yield Plot("learning-curve", canvas, f"{training.meaning}. The band is a 95% interval.")


def ladder(summary: Summary) -> Iterator[Plot]:
    if rungs := summary.contests:
        canvas, (axes,) = drawing.panels("The learned bot's edge over each other", [drawing.rows_height(len(rungs), 1)])
        _draw_edges(axes, [each.against for each in rungs], rungs)
        yield Plot("ladder", canvas, _ONLY_REAL)
