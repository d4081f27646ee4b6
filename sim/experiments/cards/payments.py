"""Finds a sheet's costs where its code does not show them: the columns by which a seat's numbers fall for a card."""

from collections.abc import Sequence
from itertools import compress
from typing import Final

import numpy as np

from sim.experiments.cards.cards import Card
from sim.experiments.cards.logs import Log
from sim.experiments.cards.records import SPENT

SPARE_CARDS: Final = 3
"""Beyond one for each column."""
LEAST_PAID: Final = 0.6
"""For each unit of a cost. A discount may take off the rest."""
CLEAR: Final = 4.0
"""In standard errors."""


def paid_columns(pilot: Log, cards: Sequence[Card], members: list[int]) -> list[str]:
    """In the most usual kind of action that pays any."""
    spent = pilot.about(members).of(SPENT)
    for kind in np.argsort(-np.bincount(spent["kind"]), kind="stable"):
        own = spent[spent["kind"] == kind]
        taken = np.unique(own["card"]).tolist()
        columns = dict.fromkeys(column for card in taken for column in cards[card].numbers)
        cells = {column: [cards[card].numbers.get(column, 0) for card in taken] for column in columns}
        cells = {column: each for column, each in cells.items() if np.ptp(each)}
        if cells and len(taken) >= len(cells) + SPARE_CARDS:
            usual = np.array([np.median(own["amount"][own["card"] == card]) for card in taken])
            rows = np.array([*cells.values(), np.ones(len(taken))]).T
            slopes = (weights := np.linalg.pinv(rows)) @ usual
            errors = np.std(usual - rows @ slopes, ddof=len(cells) + 1) * np.linalg.norm(weights, axis=1)
            if paid := list(compress(cells, slopes > np.maximum(LEAST_PAID, CLEAR * errors))):
                return paid
    return []
