"""The worth of lots, from paired games: how a seat's result changes when the same bids win it other cards."""

from typing import Any, Final

import numpy as np

from sim.experiments.cards.design import Design
from sim.experiments.cards.fit import Exposures, Fit, Sides
from sim.experiments.cards.logs import Floats, Log

WEAKEST_LINK: Final = 0.05
"""Lots that hardly ever take each other's places, as those of two ages do, are not compared."""


class _Differences(Exposures):
    def _inverse(self, gram: Floats) -> Floats:
        scale = 1 / np.sqrt(np.maximum(gram.diagonal(), 1))
        sizes, directions = np.linalg.eigh(scale[:, None] * gram * scale)
        kept: Any = scale[:, None] * directions[:, sizes > WEAKEST_LINK]
        inverse: Floats = kept / sizes[sizes > WEAKEST_LINK] @ kept.T
        return inverse


def worth_of_lots(log: Log, design: Design, sides: Sides) -> Fit:
    """A seat wanted the lots of the first game, and not those of the second. One more term takes up that loss."""
    log, cards = log._replace(entries=log.entries[log.entries["amount"] != 0]), len(design.cards)
    wanted = log.entries[log.entries["amount"] < 0]
    wanted["card"] = cards
    return _Differences(log, design._replace(groups=list(design.lots)), cards, sides).worths_beside(wanted, "won")
