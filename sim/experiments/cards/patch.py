"""The number that brings each card that is out of line back to the curve. All are bisected in the same games."""

from collections.abc import Collection, Generator, Iterator, Sequence
from dataclasses import replace
from typing import Final, NamedTuple

import numpy as np

from sim.experiments.cards.verdicts import oddity
from sim.experiments.cards.worths import Valuer, Worths
from sim.variants.syntax import Setting

RUNGS, SMALL_STEPS = 15, 7
"""However far a whole number may move, each of so many small steps can be tried."""
COLUMNS: Final = 3
"""The most that are tried for one card."""
ODD: Final = 4.0
"""A cell that is so many spreads from what the card's cost gives is tried before the cost."""
UNUSUAL: Final = 1.5
NEAR: Final = 1 / 3
"""Of the band: close enough to the curve to look no further."""


class Mend(NamedTuple):
    column: str
    value: float
    excess: float = 0.0
    """Over the curve, in the search's own games."""


def oddities(valuer: Valuer, worths: Worths, card: int) -> list[tuple[str, float, float]]:
    """Its columns but the cost, the most unusual first: each with how unusual it is, and its usual value."""
    own, members = worths.cards[card], valuer.group_of(card).cards
    costs = np.array([worths.cards[each].cost or 0 for each in members], float)
    found = [
        (
            column,
            *oddity(
                np.array([worths.cards[at].numbers.get(column, 0) for at in members], float), costs, members.index(card)
            ),
        )
        for column in own.numbers
        if column not in own.costs and len(members) > 1
    ]
    return sorted(found, key=lambda each: -abs(each[1]))


def ladders(valuer: Valuer, worths: Worths, card: int) -> Iterator[tuple[str, list[float], int]]:
    """Each column worth trying, with ever larger changes; and the one to try first: what an odd cell usually is."""
    own, is_above, ends = worths.cards[card], worths.excess(card) > 0, list[tuple[float, str, float]]()
    likely = dict[str, float]()
    if own.cost_column:
        ends.append((ODD, own.cost_column, own.numbers[own.cost_column] + 3 * (own.cost or 0) + 3 if is_above else 0))
    for column, unusual, usual in oddities(valuer, worths, card):
        now = own.numbers[column]
        most = max(worths.cards[each].numbers.get(column, 0) for each in valuer.group_of(card).cards)
        is_lowered = now > usual if abs(unusual) > UNUSUAL else is_above
        ends.append((abs(unusual), column, min(usual, 0) if is_lowered else max(most, 2 * usual, 2 * now)))
        likely |= {column: _rounded(usual, now)} if abs(unusual) > ODD else {}
    for _, column, end in sorted(ends, key=lambda each: -each[0]):
        now = own.numbers[column]
        rungs = sorted({*_rungs(now, end), likely.get(column, now)} - {now}, key=lambda each: abs(each - now))
        if values := [each for each in rungs if valuer.allows(worths.variant, own.setting(column, each))]:
            first = values.index(likely[column]) if likely.get(column) in values else (len(values) - 1) // 2
            yield column, values, first


def _rounded(value: float, like: float) -> float:
    return round(value) if isinstance(like, int) else float(f"{value:.2g}")


def _rungs(start: float, end: float) -> list[float]:
    if isinstance(start, int) and abs(end - start) <= RUNGS:
        values = np.linspace(start, round(end), abs(round(end) - start) + 1)
    else:
        origin = min(start, end) - (1 if isinstance(start, int) else abs(end - start) / 4 or 1)
        values = origin + np.geomspace(start - origin, end - origin, RUNGS + 1)
        values = np.r_[values, start + np.sign(end - start) * np.arange(SMALL_STEPS * isinstance(start, int))]
    return [_rounded(each, start) for each in values.tolist()]


def _search(
    valuer: Valuer, worths: Worths, card: int, columns: Collection[str]
) -> Generator[Mend, Worths, Mend | None]:
    """It is sent the worths with each change that it proposes; one that no seat could then take or play is no mend.

    Those rest on few games, and on a bot that still plays for the old card and so overstates a change. So if none is in
    the band, it takes one that may be by chance; or else the least that overshoots, if that is a gain.
    """
    band, excess = worths.curves[card].band, worths.excess(card)
    allowed = [each for each in ladders(valuer, worths, card) if not columns or each[0] in columns]
    now, at_first = worths.cards[card].numbers, valuer.cards[card].numbers
    allowed.sort(key=lambda each: now[each[0]] == at_first[each[0]])  # a second mend should change no second cell
    unsure, overshooting = list[Mend](), list[Mend]()
    for column, values, first in allowed[:COLUMNS]:
        low, high, tried = 0, len(values), list[Mend]()
        while low < high and not (tried and abs(tried[-1].excess) < NEAR * band):
            middle = (low + high - 1) // 2 if tried else first
            then = yield Mend(column, values[middle])
            is_usable = worths.kinds_for(card) & {valuer.design.kinds[card]} <= then.kinds_for(card)
            is_usable = is_usable and (worths.is_idle(card) or not then.is_idle(card))
            tried.append(Mend(column, values[middle], then.excess(card) if is_usable else np.nan))
            if abs(tried[-1].excess) < band + then.worth(card).half_width:
                unsure.append(tried[-1])
            low, high = (middle + 1, high) if excess * tried[-1].excess > 0 else (low, middle)
        if near := [each for each in tried if abs(each.excess) < band]:
            return _nearest(near)
        overshooting += [each for each in tried if -1 < each.excess / excess < 0]
    return _nearest(unsure or overshooting)


def _nearest(mends: list[Mend]) -> Mend | None:
    return min(mends, key=lambda each: abs(each.excess), default=None)


def mends_for(
    valuer: Valuer, worths: Worths, cards: Sequence[int], columns: Collection[str], seed: int, games: int
) -> dict[int, Mend]:
    """For those of the cards that one number can mend."""
    searches = {card: _search(valuer, worths, card, columns) for card in cards}
    mends, latest = dict[int, Mend](), None
    while True:
        for card, search in list(searches.items()):
            try:
                mends[card] = search.send(latest) if latest else next(search)
            except StopIteration as end:
                del searches[card]
                mends = {each: mend for each, mend in (mends | {card: end.value}).items() if mend}
        if not searches:
            return mends
        latest = valuer.measure(worths.variant.changed(settings_of(worths, mends)), seed, games, list(searches))


def settings_of(worths: Worths, mends: dict[int, Mend]) -> list[Setting]:
    return [worths.cards[card].setting(mend.column, mend.value) for card, mend in mends.items()]


def held_to(first: Worths, now: Worths) -> Worths:
    """A card that is half mended widens the band. So those that were named at first are held to the first band."""
    curves = dict(now.curves)
    for card in curves.keys() & first.named:
        band = min(curves[card].band, first.curves[card].band)
        is_out = card in now.named or abs(now.excess(card)) > band + now.worth(card).half_width
        curves[card] = curves[card]._replace(band=band, named=(card,) if is_out else ())
    return replace(now, curves=curves)


def is_in_line(worths: Worths, card: int, band: float) -> bool:
    """Not merely unnamed for want of games."""
    if card not in worths.curves or card in worths.named:
        return False
    return abs(worths.excess(card)) < max(band, min(worths.curves[card].band, band + worths.worth(card).half_width))
