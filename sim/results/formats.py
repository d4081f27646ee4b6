"""Figures in a designer's language."""

import math
from typing import Any, Protocol

from sim.contract.measures import WIDEST_MEASURE
from sim.variants.syntax import written


class Interval(Protocol):
    @property
    def value(self) -> float | None: ...
    @property
    def low(self) -> float: ...
    @property
    def high(self) -> float: ...


def unbounded(figure: Interval) -> bool:
    """Whether a game's own measure was noted too seldom to say anything about its spread."""
    return figure.high - figure.low >= 2 * WIDEST_MEASURE


def _is_open(figure: Interval, share: bool) -> bool:
    """Whether it reaches up to a limit that no game came near, for want of games."""
    return not share and figure.value is not None and figure.high > 20 * (abs(figure.value) + abs(figure.low) + 1)


def decimals(figure: Interval, share: bool) -> int:
    """Enough decimals to show the width of the interval, and no more."""
    width = (figure.high - figure.low) * (100 if share else 1)
    if not share and all(float(end or 0).is_integer() for end in (figure.value, figure.low, figure.high)):
        return 0
    if not share and float(figure.value or 0.5).is_integer() and width < 0.01 * abs(figure.value or 0):
        return 0  # every game gave this very number
    is_slight = not share or min(abs(figure.value or 0), 1 - (figure.value or 0)) < 0.001
    return min(max(math.ceil(-math.log10(width) + 0.5), 0), 3 if is_slight else 2) if width > 0 else 1


def number(value: float | None, share: bool, places: int = 1, signed: bool = False) -> str:
    """A share is a percentage, and a signed share is a number of points."""
    if value is None:
        return "none seen"
    text = f"{value * (100 if share else 1):{'+' if signed else ''}z,.{places}f}"
    return text + ("%" if share and not signed else "")


def value(figure: Interval, share: bool, signed: bool = False) -> str:
    return number(figure.value, share, decimals(figure, share), signed)


def interval(figure: Interval, share: bool, signed: bool = False, places: int | None = None) -> str:
    if unbounded(figure):
        return "too few seen"
    places = decimals(figure, share) if places is None else places
    if _is_open(figure, share):
        return f"at least {number(figure.low, share, places, signed)}"
    return f"{number(figure.low, share, places, signed).rstrip('%')} to {number(figure.high, share, places, signed)}"


def stated(figure: Interval, share: bool, signed: bool = False) -> str:
    """`27.1% (26.8 to 27.4%)`."""
    return f"{value(figure, share, signed)} ({interval(figure, share, signed)})"


def give_or_take(figure: Interval, share: bool) -> str:
    """`27.1% ±0.3`, by the interval's longer side."""
    if figure.value is None or unbounded(figure) or _is_open(figure, share):
        return value(figure, share)
    reach = max(figure.value - figure.low, figure.high - figure.value)
    return f"{value(figure, share)} ±{number(reach, share, decimals(figure, share)).rstrip('%')}"


def amount(figure: Interval, share: bool, unit: str = "") -> str:
    """The size of a difference without its sign: `3.1 points (2.8 to 3.4)`."""
    sign = -1 if (figure.value or 0) < 0 else 1
    ends = sign * (figure.value or 0), *sorted((sign * figure.low, sign * figure.high))
    size, low, high = (number(end, share, decimals(figure, share)).rstrip("%") for end in ends)
    return f"{size}{' points' if share else f' {unit}'.rstrip()} ({low} to {high})"


def points(gain: Interval, by_score: bool) -> str:
    """`+3.1 (+2.8 to +3.4) points`, of win rate or else of score."""
    return f"{stated(gain, not by_score, signed=True)} points" + " of score" * by_score


def lead(gain: Interval, by_score: bool) -> str:
    """`3.1 points (2.8 to 3.4)`."""
    return amount(gain, not by_score, "points of score")


def effect(gain: Interval, by_score: bool) -> str:
    return f"{'gains' if by_score else 'changes wins by'} {points(gain, by_score)}"


def shown(value: Any) -> str:
    """A rule's value, or a cell's."""
    return "(none)" if value is None else value if isinstance(value, str) else written(value)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def would_settle(games: int | None) -> str:
    """For a question that is still open, given `games_to_settle`."""
    return f"about {games:,} games would settle it" if games else "no practical number of games would settle it"
