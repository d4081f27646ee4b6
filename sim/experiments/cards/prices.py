"""What each card should cost: the sheet is played with every cost moved a little, and then the other way."""

from typing import Final, NamedTuple

import numpy as np

from sim.experiments.cards.logs import Floats
from sim.experiments.cards.worths import Valuer, Worths
from sim.stats.intervals import USUAL, Estimate, normal_reach

STEP: Final = 0.25
"""Of a cost; and at least 1."""
CLEAR: Final = 3.0
"""In standard errors."""
PARAMETERS: Final = 3
"""Of the fit: a level, a slope and a power."""
POWERS: Final = np.linspace(0, 3, 13).tolist()
"""For a Box-Cox scale of costs. Under 1 a coin matters most to a cheap card, and over 1 to a dear one."""
VAGUEST: Final = 3.0
"""A cost whose interval spans so many times its lower end says nothing."""


class Fall(NamedTuple):
    """How a card's excess over the curve falls as it is made dearer."""

    power: float
    slope: float
    doubt: float
    """The standard deviation of one card's own slope about that."""


def fair_costs(valuer: Valuer, worths: Worths, seed: int, games: int) -> dict[int, Estimate]:
    """The cost that would put each on the curve. It leaves out the named, which are too far off, and the idle."""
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
        own = [card for card in priced if card in group.cards and not (card in worths.named or worths.is_idle(card))]
        both = [card for card in own if all(card in side.curves for side in sides)]
        costs = np.array([[side.cards[card].cost or 0 for card in both] for side in sides], float)
        if len(both) > PARAMETERS and np.ptp(costs[0] - costs[1]):
            rises = worths.curves[both[0]].slope * (costs[0] - costs[1])
            changes = sides[0].values[both] - sides[1].values[both] - rises
            noise = sum(float(np.mean(side.errors[both] ** 2)) for side in sides) - 2 * float(np.mean(valuer.luck))
            if falls := likely_falls(costs, changes, noise):
                found |= {
                    card: fair_cost(falls, worths.cards[card].cost or 0, worths.excess(card), worths.errors[card])
                    for card in own
                }
    return {card: cost for card, cost in found.items() if cost.high + 1 < VAGUEST * (cost.low + 1)}


def likely_falls(costs: Floats, changes: Floats, noise: float) -> list[Fall]:
    """Those that fit about as well as the best, which is first; or none, unless that plainly falls.

    `costs` has two for each card, between which its excess changed so much. Deals give that a variance of `noise`.
    """
    from scipy.special import boxcox1p  # slow to import

    fits = []
    for power in POWERS:
        moves = np.subtract(*boxcox1p(costs, power))
        moves -= moves.mean()
        slope = float(moves @ changes / (moves @ moves))
        misfit = max(float(np.var(changes - slope * moves, ddof=PARAMETERS)), 1e-12)
        error, scatter = misfit / (moves @ moves), max(misfit - noise, 0) / np.mean(moves**2)
        fits.append((misfit, slope < -CLEAR * np.sqrt(error), Fall(power, slope, float(np.sqrt(error + scatter)))))
    fits.sort()
    freedom = len(changes) - PARAMETERS
    likely = [each for each in fits if freedom * (each[0] / fits[0][0] - 1) < normal_reach(USUAL) ** 2]
    return [fall for _, _, fall in likely if fall.slope < 0] if likely[0][1] else []


def fair_cost(falls: list[Fall], cost: float, excess: float, error: float) -> Estimate:
    """Its interval covers each of the falls."""
    from scipy.special import boxcox1p, inv_boxcox1p

    each = []
    for power, slope, doubt in falls:
        step = excess / -slope
        reach = normal_reach(USUAL) * np.hypot(error, step * doubt) / -slope
        each.append(inv_boxcox1p(np.maximum(boxcox1p(cost, power) + step + np.array([0, -reach, reach]), 0), power))
    return Estimate(float(each[0][0]), float(np.min(each)), float(np.max(each)))
