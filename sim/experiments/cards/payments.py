"""What play shows of a sheet's costs: the columns by which one of a seat's numbers falls, and whether they bar it."""

from collections.abc import Sequence
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from sim.contract.play import MAX_KINDS
from sim.experiments.cards.cards import Card
from sim.experiments.cards.logs import Log
from sim.experiments.cards.records import NO_KIND, OFFERED, PURSES, SPENT

FEWEST_TAKEN: Final = 5
LEAST_CORRELATION: Final = 0.6
"""Over the cards, of a column and what a number falls by."""
IN_FULL: Final = 0.15
"""The least share of those falls that equal the cell. A discount or an income may hide the rest."""
PRICED: Final = 0.6
"""The least share of the cards that cost anything."""
AS_OFTEN, LATER = 0.9, 0.1


def payment(pilot: Log, cards: Sequence[Card], members: list[int]) -> tuple[int, list[str]]:
    """The most usual kind of action that pays any columns, and those."""
    spent = pilot.about(members).of(SPENT)
    for kind in np.argsort(-np.bincount(spent["kind"][spent["amount"] == 0]), kind="stable").tolist():
        if paid := _paid(spent[spent["kind"] == kind], cards):
            return kind % MAX_KINDS, paid
    return NO_KIND, []


def is_any_barred(pilot: Log, cards: Sequence[Card], members: list[int], kinds: Sequence[int]) -> bool:
    """Whether the dearer cards are on offer to fewer seats than the cheaper, or later."""
    offers = pilot.about(members).of(OFFERED)
    offers, costs = offers[offers["kind"] == np.array(kinds)[offers["card"]]], [cards[at].cost or 0 for at in members]
    dear = [card for card, cost in zip(members, costs) if cost > np.mean(costs)]
    is_dear = np.isin(offers["card"], dear)
    if is_dear.all() or not is_dear.any():
        return True
    delay = offers["round"][is_dear].mean() - offers["round"][~is_dear].mean()
    return bool(is_dear.mean() < AS_OFTEN * len(dear) / len(members) or delay > LATER * offers["round"].mean())


def _paid(spent: NDArray[Any], cards: Sequence[Card]) -> list[str]:
    taken, places = np.unique(spent["card"], return_inverse=True)
    falls, purses = np.divmod(spent["amount"], PURSES)
    times, paid = np.bincount(places, falls == 0), set[str]()
    columns = dict.fromkeys(column for card in taken for column in cards[card].amounts)
    cells = {column: np.array([cards[card].amounts.get(column, 0) for card in taken]) for column in columns}
    cells = {column: each for column, each in cells.items() if np.ptp(each) and len(taken) >= FEWEST_TAKEN}
    for purse in np.unique(purses[falls > 0]) if cells else ():
        own = (purses == purse) & (falls > 0)
        means = np.bincount(places, falls * own) / times
        if np.ptp(means):
            fit, column = max((np.corrcoef(means, each)[0, 1], column) for column, each in cells.items())
            is_paid = fit > LEAST_CORRELATION and np.mean(falls[own] == cells[column][places[own]]) > IN_FULL
            paid |= {column} if is_paid else set()
    is_usual = paid and np.mean(sum(cells[column] for column in paid) > 0) > PRICED
    return [column for column in cells if column in paid] if is_usual else []
