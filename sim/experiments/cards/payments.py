"""Finds a sheet's costs where its code does not show them: the columns by which a seat's numbers fall for a card."""

from collections.abc import Sequence
from itertools import compress
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from sim.contract.play import MAX_KINDS
from sim.experiments.cards.cards import Card
from sim.experiments.cards.logs import Log
from sim.experiments.cards.records import NO_KIND, SPENT

SPARE_CARDS: Final = 3
"""Beyond one for each column."""
LEAST_PAID: Final = 0.6
"""For each unit of a cost. A discount may take off the rest."""
IN_FULL: Final = 0.8
"""The quantile of what is spent that stands for a card's price. An income in the same action hides some of it."""
CLEAR: Final = 4.0
"""In standard errors."""
MOST_MISFIT: Final = 0.4
"""Of the spread of what is spent. With more, only some of the columns might be found."""


def payment(pilot: Log, cards: Sequence[Card], members: list[int]) -> tuple[int, list[str]]:
    """The most usual kind of action that pays any columns, and those."""
    spent = pilot.about(members).of(SPENT)
    for kind in np.argsort(-np.bincount(spent["kind"]), kind="stable").tolist():
        if paid := _paid(spent[spent["kind"] == kind], cards):
            return kind % MAX_KINDS, paid
    return NO_KIND, []


def _paid(spent: NDArray[Any], cards: Sequence[Card]) -> list[str]:
    taken = np.unique(spent["card"]).tolist()
    columns = dict.fromkeys(column for card in taken for column in cards[card].numbers)
    cells = {column: [cards[card].numbers.get(column, 0) for card in taken] for column in columns}
    cells = {column: each for column, each in cells.items() if np.ptp(each)}
    if not cells or len(taken) < len(cells) + SPARE_CARDS:
        return []
    usual = np.array([np.quantile(spent["amount"][spent["card"] == card], IN_FULL) for card in taken])
    rows = np.array([*cells.values(), np.ones(len(taken))]).T
    slopes = (weights := np.linalg.pinv(rows)) @ usual
    misfit = np.std(usual - rows @ slopes, ddof=len(cells) + 1)
    is_paid = slopes > np.maximum(LEAST_PAID, CLEAR * misfit * np.linalg.norm(weights, axis=1))
    return list(compress(cells, is_paid)) if misfit < MOST_MISFIT * usual.std() else []
