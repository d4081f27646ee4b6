"""A summary as tables of text, which the terminal and the page both show."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Final

from sim.results import formats
from sim.results.card_tables import card_tables, matchup_tables, patch_table, strategies_table
from sim.results.comparison_text import largest_first, what_changed
from sim.results.formats import shown
from sim.results.labels import named
from sim.results.summary import ArmSummary, Comparison, Effect, MeasureNote, Summary, Training
from sim.results.text_table import TextTable

STOPS: Final = {
    "games": "played the games asked for",
    "precision": "reached the precision asked for",
    "decided": "stopped once the answer was clear",
    "max_games": "reached max_games",
    "interrupted": "PARTIAL: interrupted",
}
LONGEST_FAMILY: Final = 14
"""A brief table shows only the lowest and the highest of a longer family of metrics."""
_ENDS_SHOWN: Final = 3
_STEPS_SHOWN: Final = 8
_ALWAYS_SIDE_BY_SIDE: Final = ("end.shared", "end.none", "stalls", "length.rounds")
_ALWAYS_COMPARED: Final = ("win", "seat_gap", "end", "stalls", "length", "uses", "score.seat", "score.margin")


def family_of(summary: Summary, metric: str) -> str:
    """The measure that a metric belongs to, or else its first word."""
    names = [measure.name for notes in summary.games.values() for measure in notes.measures]
    return max((name for name in names if metric.startswith(name + ".")), key=len, default=metric.split(".")[0])


def arm_title(arm: ArmSummary) -> str:
    name = arm.game if arm.label == arm.game else f"{arm.label} ({arm.game})"
    return f"{name}, {formats.plural(arm.players, 'player')}, {' v '.join(arm.bots)}"


def arm_table(summary: Summary, arm: ArmSummary, brief: bool) -> TextTable:
    table = TextTable(arm_title(arm), ["metric", "value", "95% interval"], numeric=(1, 2))
    table.note = f"{formats.plural(arm.games, 'game')}, seed {arm.seed}; {STOPS[arm.stopped]}."
    table.note += f" A seat's fair share is {formats.number(arm.fair_share, True)}."
    families: dict[str, list[str]] = {}
    for name in arm.metrics:
        families.setdefault(family_of(summary, name), []).append(name)
    left_out: set[str] = set()
    for family, names in families.items():
        if brief and len(names) > LONGEST_FAMILY and family not in ("win", "uses", "score.seat"):
            seen = sorted(
                (n for n in names if arm.metrics[n].value is not None), key=lambda n: arm.metrics[n].value or 0
            )
            left_out |= set(names) - {*seen[:_ENDS_SHOWN], *seen[-_ENDS_SHOWN:]}
    elsewhere = {name for name in arm.metrics if getattr(summary.measure_of(name), "plot", "") == "grid"}
    left_out -= elsewhere
    elsewhere |= {name for name in arm.metrics if brief and summary.is_idle(name)}
    if brief and arm.players > 1 and sum(name.startswith("win.bot.") for name in arm.metrics) == 1:
        elsewhere |= {name for name in arm.metrics if name.startswith(("win.bot.", "score.bot."))}
    if brief and summary.focus:
        left_out, elsewhere = set(arm.metrics) - set(summary.focus), set()
    for name, figure in arm.metrics.items():
        if name not in left_out and name not in elsewhere:
            share = summary.is_share(name)
            table.rows.append([name, formats.value(figure, share), formats.interval(figure, share)])
    if left_out:
        table.note += f" {len(left_out)} more figures are left out; --metric shows any."
    if not brief:
        return _in_words(summary, table)
    rows = [[*row, named(summary, row[0])] for row in table.rows]
    return replace(table, headings=[*table.headings, "meaning"], rows=rows)


def _in_words(summary: Summary, table: TextTable) -> TextTable:
    """Each row's metric is named in words. Its key, which commands and gates take, goes last."""
    rows = [[named(summary, key), *rest, key] for key, *rest in table.rows]
    return replace(table, headings=["", *table.headings[1:], "key"], rows=rows)


def baseline_name(summary: Summary) -> str:
    if summary.command == "diff":
        return summary.arms[0].label.split(": ")[0]
    return f"{summary.arms[0].label}, each in every seat" if summary.training else "the baseline"


def comparison_table(summary: Summary, comparison: Comparison, brief: bool, in_words: bool = False) -> TextTable:
    before, after = summary.sides_of(comparison)
    sides = (
        [before.label, after.label]
        if summary.training
        else ["first", "second"]
        if summary.command == "diff"
        else ["baseline", "variant"]
    )
    title = f"{comparison.label} against {baseline_name(summary)}, {formats.plural(comparison.players, 'player')}"
    table = TextTable(title, ["metric", *sides, "change", "95% interval", ""], numeric=(1, 2, 3, 4))
    own = [name for name in largest_first(summary, before, comparison.metrics) if summary.measure_of(name)]
    for name, change in comparison.metrics.items():
        large = change.significant and name not in own[LONGEST_FAMILY:]
        usual = large or (family_of(summary, name) in _ALWAYS_COMPARED and not summary.training)
        usual = usual and not summary.is_idle(name)
        if not brief or (name in summary.focus if summary.focus else usual):
            share = summary.is_share(name)
            levels = [formats.give_or_take(arm.metrics[name], share) for arm in (before, after)]
            moved = [formats.value(change, share, signed=True), formats.interval(change, share, signed=True)]
            table.rows.append([name, *levels, *moved, "*" * change.significant])
    table.note = (
        f"What differs: {what_changed(comparison)}. {formats.plural(after.games, 'game')}; {STOPS[after.stopped]}."
    )
    table.note += " ± is the reach of a 95% interval. Shares change in points;"
    table.note += " * is significant after correction for the number of differences."
    if len(table.rows) < len(comparison.metrics):
        where = "--metric shows any" if summary.command in ("compare", "sweep") else "--json has them all"
        table.note += f" It leaves out {len(comparison.metrics) - len(table.rows)} more; {where}."
    if comparison.pairing:
        times = formats.number(comparison.pairing, False, 2 if comparison.pairing < 10 else 0)
        table.note += f" Pairing: unrelated deals would have needed {times} times as many games."
    return _in_words(summary, table) if in_words or not brief else table


def points_table(summary: Summary, brief: bool) -> TextTable:
    metrics = summary.headline_metrics()
    table = TextTable(
        "Points",
        ["point", "players", "games", *_headings(summary, metrics, brief)],
        numeric=tuple(range(1, 3 + len(metrics))),
    )
    for arm in summary.arms:
        cells = [formats.stated(arm.metrics[n], summary.is_share(n)) if n in arm.metrics else "" for n in metrics]
        table.rows.append([arm.label, str(arm.players), f"{arm.games:,}", *cells])
    table.note = f"In brackets: 95% intervals; {'; '.join(dict.fromkeys(STOPS[a.stopped] for a in summary.arms))}."
    table.note += " A blank means that the point has no such metric." * any("" in row for row in table.rows)
    return table


def _headings(summary: Summary, metrics: list[str], brief: bool) -> list[str]:
    return metrics if brief else [named(summary, name) for name in metrics]


def counts_table(summary: Summary, brief: bool) -> TextTable:
    """The main figures of a run at several player counts, side by side."""
    counts = [formats.plural(arm.players, "player") for arm in summary.arms]
    table = TextTable("By player count", ["metric", *counts], numeric=tuple(range(1, 1 + len(counts))))
    names = dict.fromkeys(name for arm in reversed(summary.arms) for name in arm.metrics)
    wins = "win.team." if any(name.startswith("win.team.") for name in names) else ("win.seat.", "seat_gap")
    usual = [name for name in names if name.startswith(wins) or name in _ALWAYS_SIDE_BY_SIDE]
    for name in summary.focus or usual:
        figures = [arm.metrics.get(name) for arm in summary.arms]
        table.rows.append([name, *(formats.give_or_take(f, summary.is_share(name)) if f else "" for f in figures)])
    table.note = "± is the reach of a 95% interval."
    return table if brief else _in_words(summary, table)


def verdict_table(summary: Summary) -> TextTable:
    rows = [[check.status.upper(), check.name, check.text] for check in summary.checks]
    note = "A verdict's interval is wider than 95%, since it allows for looking several times."
    return TextTable("Goals" if summary.command == "tune" else "Checks", ["status", "name", "result"], rows, note=note)


def step_name(summary: Summary, effect: Effect) -> str:
    several = len({each.players for each in summary.effects}) > 1
    return f"{effect.key}={shown(effect.value)}" + f" ({effect.players} players)" * several


def contests_table(summary: Summary) -> TextTable:
    table = TextTable("Bot against bot", ["test", "players", "bot", "among", "edge", "games"], numeric=(1, 4, 5))
    for each in summary.contests:
        edge = formats.stated(each.edge, not each.by_score, signed=True)
        table.rows.append([each.purpose, str(each.players), each.bot, each.against, edge, f"{each.games:,}"])
    table.note = "The edge is how much more often the one bot wins than each of the others, in points."
    table.note += " In a game of teams, it is the change in the first team's wins when every seat has that bot."
    if any(each.by_score for each in summary.contests):
        table.note += " Where the bots play for score, it is how much better the one scores."
    return table


def effects_table(summary: Summary, brief: bool) -> TextTable:
    metrics = summary.effect_metrics()
    table = TextTable(
        "What one step in each rule does",
        ["step", *_headings(summary, metrics, brief)],
        numeric=tuple(range(1, 1 + len(metrics))),
    )
    for effect in summary.effects[: _STEPS_SHOWN if brief else None]:
        cells = [
            formats.stated(change, summary.is_share(name), signed=True) + " *" * change.significant
            if (change := effect.metrics.get(name))
            else ""
            for name in metrics
        ]
        table.rows.append([step_name(summary, effect), *cells])
    table.note = (
        "Largest first. Shares change in points; in brackets, 95% intervals. Only those with * are beyond chance."
    )
    table.note += f" The report has all {len(summary.effects)}." * (len(summary.effects) > len(table.rows))
    return table


def training_tables(training: Training) -> Iterator[TextTable]:
    headings = ["decisions", f"gain in {training.aim}", "entropy", "explained variance", ""]
    curve = TextTable("Learning curve", headings, numeric=(0, 1, 2, 3))
    for point in training.curve:
        kept = "kept" * (point.decisions == training.kept)
        readings = [formats.stated(each, False) if each else "" for each in (point.entropy, point.explained_variance)]
        gain = formats.stated(point.edge, not training.by_score, signed=True)
        curve.rows.append([f"{point.decisions:,}", gain, *readings, kept])
    curve.note = f"{training.meaning}, in points."
    curve.note += (
        " Entropy is how mixed its choices are, in bits: 1 is a coin's toss. Explained variance is how well it"
    )
    curve.note += " foresees how a game will go, where 1 is perfectly."
    departures = TextTable(f"Where it plays unlike {training.rival}", [training.rival, "it", "decisions", "most often"])
    for each in training.departures:
        departures.rows.append([each.theirs, each.ours, formats.stated(each.share, True), each.example])
    departures.note = "In the learned bot's own games, by kind of action. In brackets: 95% intervals."
    yield from (table for table in (curve, departures) if table.rows)


def agreements_table(summary: Summary) -> TextTable:
    bots = list(dict.fromkeys(each.bot for each in summary.agreements))
    table = TextTable("Your table and the bots", ["", "games", "people", *bots], numeric=tuple(range(1, 3 + len(bots))))
    for about in dict.fromkeys(each.about for each in summary.agreements):
        first, *_ = row = [each for each in summary.agreements if each.about == about]
        people = formats.number(first.people, first.share, formats.decimals(first.bots, first.share))
        cells = [formats.stated(each.bots, each.share) + " *" * each.differs for each in row]
        table.rows.append([about, str(first.games), people, *cells])
    table.note = "In brackets: what as few games of the bots give, 19 times in 20."
    table.note += " * differs from your table beyond chance, allowing for the number of questions."
    return table


def sights_table(summary: Summary) -> TextTable:
    table = TextTable("What each seat can see", ["seen by", "fields"])
    for seen_by in dict.fromkeys(sight.seen_by for sight in summary.sights):
        table.rows.append([seen_by, ", ".join(sight.field for sight in summary.sights if sight.seen_by == seen_by)])
    table.note = (
        "Bots use all that they see. [] marks a field that each item of a list has. The length of a list is no secret."
    )
    return table


def grid_tables(summary: Summary, arm: ArmSummary) -> Iterator[TextTable]:
    for measure in summary.games[arm.game].measures if arm.game in summary.games else ():
        rows, columns = grid_of(measure, arm.metrics)
        if rows:
            table = TextTable(measure.meaning, [measure.unit, *columns], numeric=tuple(range(1, 1 + len(columns))))
            for row in rows:
                figures = [arm.metrics.get(f"{measure.name}.{row}.{column}") for column in columns]
                seen = [
                    formats.give_or_take(each, measure.share) if each and each.value is not None else ""
                    for each in figures
                ]
                table.rows.append([row, *seen])
            table.note = f"Across: {measure.across}. " * bool(measure.across) + "± is the reach of a 95% interval."
            table.note += " A blank never came up." * any("" in row for row in table.rows)
            yield table


def grid_of(measure: MeasureNote, metrics: Iterable[str]) -> tuple[list[str], list[str]]:
    """Its rows and its columns; none if it is no grid."""
    labels = [name.removeprefix(f"{measure.name}.") for name in metrics if name.startswith(f"{measure.name}.")]
    cells = [label.split(".", 1) for label in labels if "." in label and measure.plot == "grid"]
    return list(dict.fromkeys(row for row, _ in cells)), list(dict.fromkeys(column for _, column in cells))


def tables_of(summary: Summary, brief: bool) -> Iterator[TextTable]:
    is_run = summary.command == "run" and not summary.matchups
    if is_run or (summary.command == "audit" and not brief):
        for arm in summary.arms:
            yield arm_table(summary, arm, brief)
            yield from () if brief and summary.focus else grid_tables(summary, arm)
    if is_run and len(summary.arms) > 1:
        yield counts_table(summary, brief)
    if summary.command in ("sweep", "tune") and summary.arms:
        yield points_table(summary, brief)
    if summary.training:
        yield from training_tables(summary.training)
    if summary.command in ("compare", "diff", "train"):
        yield from (comparison_table(summary, comparison, brief) for comparison in summary.differences)
    if summary.checks:
        yield verdict_table(summary)
    if summary.contests:
        yield contests_table(summary)
    if summary.effects:
        yield effects_table(summary, brief)
    yield from card_tables(summary)
    yield from [patch_table(summary)] * bool(summary.patch)
    if summary.strategies:
        yield strategies_table(summary)
    yield from matchup_tables(summary)
    if summary.agreements:
        yield agreements_table(summary)
    if summary.sights:
        yield sights_table(summary)
    if summary.skipped:
        yield TextTable("Not played", ["what", "why"], [list(pair) for pair in summary.skipped.items()])
