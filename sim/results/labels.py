"""Metrics in words, for plots, pages and sentences."""

import re
from typing import Final

from sim.results.summary import MeasureNote, Summary

_WHOLE: Final = {
    "seat_gap": "gap between seats",
    "first_player": "wins of whoever moves first",
    "stalls": "never finished",
    "end.win": "one side wins",
    "end.shared": "a shared win",
    "end.none": "nobody wins",
    "end.deadlock": "nobody can act",
    "end.timeout": "out of rounds",
    **{f"length.{unit}": f"mean {unit}" for unit in ("actions", "rounds")},
    **{f"length.{unit}.median": f"median {unit}" for unit in ("actions", "rounds")},
    **{f"length.{unit}.p95": f"95th percentile of {unit}" for unit in ("actions", "rounds")},
}
_FAMILIES: Final = {"win.seat.": "seat {} wins", "win.team.": "{} wins", "win.bot.": "{} wins", "uses.": "uses of {}"}


def plain(label: str) -> str:
    """`pre_school.7` is "pre school 7", but "Dr. Who" and "1.5" stay as they are."""
    return re.sub(r"(?<=\w)_(?=\w)|(?<=[a-z])\.(?=[a-z\d])", " ", label)


def _loss(summary: Summary) -> str:
    """What it means that nobody wins, if the first team loses that way more often than to a rival."""
    arm = next((arm for arm in summary.arms if "end.none" in arm.metrics), None)
    teams = {name: each.value or 0 for name, each in arm.metrics.items() if name.startswith("win.team.")} if arm else {}
    first, *rivals = teams or [""]
    beaten_by_the_game = arm and (arm.metrics["end.none"].value or 0) >= sum(teams[name] for name in rivals)
    text = f"the {plain(first.removeprefix('win.team.'))} loses" + " to the game" * bool(rivals)
    return text if first and beaten_by_the_game else ""


def ending(summary: Summary, metric: str) -> str:
    return (_loss(summary) if metric == "end.none" else "") or _WHOLE.get(metric, plain(metric))


def member(family: str, metric: str) -> str:
    """A metric's name beside the rest of its family."""
    label = metric.removeprefix(f"{family}.")
    worded = re.sub(r"\bp95$", "95th percentile", re.sub(r"\.(median|p95)$", r", \1", label))
    return worded if family.endswith(".bot") else _WHOLE.get(metric, plain(worded))


def named(summary: Summary, metric: str) -> str:
    """A metric's name on its own."""
    if measure := summary.measure_of(metric):
        return measure.meaning + (f": {member(measure.name, metric)}" if metric != measure.name else "")
    for prefix, phrase in _FAMILIES.items():
        if metric.startswith(prefix):
            return phrase.format(member(prefix.rstrip("."), metric))
    return ending(summary, metric)


def measure_unit(measure: MeasureNote) -> str:
    if measure.unit:
        return measure.unit
    return "% of games won" if measure.name.startswith("win.") else "%" if measure.share else "mean"


def unit_of(summary: Summary, metric: str) -> str:
    if measure := summary.measure_of(metric):
        return measure_unit(measure)
    family, _, rest = metric.partition(".")
    units = {
        "win": "% of games won",
        "seat_gap": "points",
        "first_player": "% of games won",
        "end": "% of games",
        "stalls": "% of games",
    }
    units |= {"length": rest.partition(".")[0], "uses": "times in a game"}
    return units.get(family, "%" if summary.is_share(metric) else "mean")
