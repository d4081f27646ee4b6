"""The decks that one sheet is split into, as the piles in which its cards are first found show them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.experiments.cards.logs import Log
from sim.experiments.cards.records import FOUND


def decks_of(pilot: Log, members: list[int], only_unseen: bool = False) -> list[list[int]]:
    """Cards that ever start in one pile are of one deck. So are all that start in none."""
    found: NDArray[Any] = pilot.about(members).of(FOUND)
    decks = list[set[int]]()
    for pile in np.unique(found["amount"][found["kind"] >= only_unseen]):
        cards = set(found["card"][found["amount"] == pile].tolist())
        decks = [deck for deck in decks if not deck & cards] + [cards.union(*(deck for deck in decks if deck & cards))]
    return sorted(sorted(deck) for deck in (*decks, set(members).difference(*decks)) if deck)
