"""What each card should cost: the sheet is played with every cost moved a little, and then the other way."""

from typing import Final

import numpy as np

from sim.experiments.cards.worths import Valuer, Worths
from sim.stats.intervals import USUAL, Estimate, normal_reach

STEP: Final = 0.25
"""Of a cost; and at least 1."""
CLEAR: Final = 3.0
"""In standard errors."""
FURTHEST: Final = 2.0
VAGUEST: Final = 3.0
"""A cost whose interval spans so many times its lower end says nothing."""


def fair_costs(valuer: Valuer, worths: Worths, seed: int, games: int) -> dict[int, Estimate]:
    """The cost that would put each on the curve. It takes worth to fall with log(cost + 1), alike in a whole group."""
    priced = [card for card in worths.curves if worths.cards[card].cost_column]
    if not priced:
        return {}
    signs = np.random.default_rng(seed).permutation(len(priced)) % 2 * 2 - 1
    sides = []
    for way in (1, -1):
        settings = []
        for card, sign in zip((worths.cards[at] for at in priced), signs.tolist(), strict=True):
            settings.append(card.dearer(way * sign * max(round(STEP * (card.cost or 0)), 1)))
        if not valuer.allows(valuer.variant, *settings):
            settings = [each for each in settings if valuer.allows(valuer.variant, each)]
        if not valuer.allows(valuer.variant, *settings):
            return {}
        sides.append(valuer.measure(valuer.changed(settings), seed, games // 2))
    found = dict[int, Estimate]()
    for group in valuer.groups:
        own = [card for card in priced if card in group.cards]
        both = [card for card in own if card not in worths.named and all(card in side.curves for side in sides)]
        moves = np.array([np.subtract(*np.log1p([side.cards[card].cost or 0 for side in sides])) for card in both])
        if len(both) > 2 and (moves := moves - moves.mean()).any():
            changes = sides[0].values[both] - sides[1].values[both]
            slope = float(moves @ changes / (moves @ moves))
            error = float(np.std(changes - slope * moves, ddof=2) / np.sqrt(moves @ moves))
            found |= {card: _fair_cost(worths, card, slope, error) for card in own if slope < -CLEAR * error}
    return {card: cost for card, cost in found.items() if cost.high + 1 < VAGUEST * (cost.low + 1)}


def _fair_cost(worths: Worths, card: int, slope: float, slope_error: float) -> Estimate:
    step = worths.excess(card) / -slope
    reach = normal_reach(USUAL) * np.hypot(worths.errors[card], step * slope_error) / -slope
    steps = np.clip([step, step - reach, step + reach], -np.inf, FURTHEST)
    return Estimate(*np.maximum(((worths.cards[card].cost or 0) + 1) * np.exp(steps) - 1, 0).tolist())
