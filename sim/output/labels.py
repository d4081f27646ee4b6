"""Metrics as a plot names them: in words, where a table has the name that a command or a gate takes."""

import re
from typing import Final

from sim.results.summary import MeasureNote, Summary

_WHOLE: Final = {
    "seat_gap": "gap between seats",
    "stalls": "stalls",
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


def member(family: str, metric: str) -> str:
    """A metric's name beside the rest of its family."""
    label = metric.removeprefix(f"{family}.")
    return label if family == "win.bot" else _WHOLE.get(metric, plain(label))


def named(summary: Summary, metric: str) -> str:
    """A metric's name on its own."""
    if measure := summary.measure_of(metric):
        return measure.meaning + (f": {member(measure.name, metric)}" if metric != measure.name else "")
    for prefix, phrase in _FAMILIES.items():
        if metric.startswith(prefix):
            return phrase.format(member(prefix.rstrip("."), metric))
    return _WHOLE.get(metric, plain(metric))


def measure_unit(measure: MeasureNote) -> str:
    if measure.unit:
        return measure.unit
    return "% of games won" if measure.name.startswith("win.") else "%" if measure.share else "mean"


def unit_of(summary: Summary, metric: str) -> str:
    if measure := summary.measure_of(metric):
        return measure_unit(measure)
    family, _, rest = metric.partition(".")
    units = {"win": "% of games won", "seat_gap": "points", "end": "% of games", "stalls": "% of games"}
    units |= {"length": rest.partition(".")[0], "uses": "times in a game"}
    return units.get(family, "%" if summary.is_share(metric) else "mean")
