"""The worth of lots, from paired games: how a seat's result changes when the same bids win it other cards."""

from typing import Any, Final

import numpy as np

from sim.experiments.cards.design import Design, Group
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
    entries, cards = log.entries[log.entries["amount"] != 0], len(design.cards)
    wanted = entries[entries["amount"] < 0]
    wanted["card"] = cards
    entries = np.concatenate([entries, wanted])
    log = log._replace(entries=entries[np.argsort(entries["game"], kind="stable")])
    groups = [*design.lots, Group("", "won", [cards])]
    values, errors = _Differences(log, design._replace(groups=groups), cards + 1, sides).worths()
    return Fit(values[:cards], errors[:cards])
