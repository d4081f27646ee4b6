"""The one rule: a card is out of line if its whole interval lies outside the band about the curve of worth by cost."""

import math
from typing import Final, NamedTuple

import numpy as np

from sim.experiments.cards.logs import Floats
from sim.stats.intervals import USUAL, normal_reach, student_reach

FEWEST_CARDS: Final = 3
FEWEST_FOR_A_SLOPE: Final = 6
MOST_NAMED: Final = (1 / 4, 2 / 5)
"""Of the cards. The second holds only if the rest agree too closely for that to be chance."""
BEYOND_THE_BAND: Final = 0.05
"""The chance that the true worth of any sound card lies there. To be named, its whole interval must."""
WIDEST: Final = 4.0
ASIDE: Final = 3.0
"""In standard deviations of the sound cards about the curve: the widest band, and how far away a card has no say."""
FALSE_ALARMS: Final = 0.03
"""The chance that noise and scatter together put any sound card's whole interval beyond the band."""


class Curve(NamedTuple):
    """A straight line through the cards that are not named. It never falls: a high cost excuses no weak card."""

    at_zero: float
    slope: float
    band: float
    named: tuple[int, ...] = ()

    def at(self, cost: float | None) -> float:
        return self.at_zero + self.slope * (cost or 0)

    def is_steep(self, costs: Floats) -> bool:
        """Whether it rises over them by more than the width of its band."""
        return bool(self.slope * np.ptp(costs) > 2 * self.band)


def curve_through(worths: Floats, errors: Floats, costs: Floats, narrowest: float) -> Curve:
    """As in Rosner's test, the furthest are set aside together first, so that one cannot hide another.

    It takes less to be set aside than to be named. Otherwise a card near the edge would widen the band for the rest.
    """
    count = len(worths)
    apart = int((costs != np.median(costs)).sum())  # a slope that one card alone sets would pass through it
    costs = costs if count >= FEWEST_FOR_A_SLOPE and apart > 1 else np.zeros(count)
    orders = [np.argsort(-np.abs(_robust_residuals(worths, costs, 0, many)), kind="stable") for many in (False, True)]
    if count < FEWEST_CARDS:
        return _fitted(worths, errors, costs, count, narrowest)[0]
    usual, most = (max(int(share * count), 1) for share in MOST_NAMED)
    for suspects in range(most if count >= FEWEST_FOR_A_SLOPE else usual, 0, -1):
        aside, rest = np.split(orders[suspects > usual], [suspects])
        curve, spread = _fitted(worths[rest], errors[rest], costs[rest], count, narrowest)
        distances = np.abs(worths - curve.at_zero - curve.slope * costs)[aside]
        least = max(ASIDE * spread, narrowest)
        if suspects > usual:
            times = student_reach(FALSE_ALARMS / min(math.comb(count, suspects), 10**7), len(rest) - 1)
            least = max(float(times) * max(spread, float(errors[rest].mean())), 2 * narrowest)
        if (distances > least).all():
            break
    is_out = distances - normal_reach(USUAL) * errors[aside] > curve.band
    return curve._replace(named=tuple(aside[is_out].tolist()))


def hides_a_tier(worths: Floats, errors: Floats, costs: Floats, narrowest: float) -> bool:
    """Whether the curve is steep, and a flat one would still name all that it does."""
    sloped, flat = (curve_through(worths, errors, each, narrowest) for each in (costs, 0 * costs))
    return sloped.is_steep(costs) and {*sloped.named} <= {*flat.named}


def _fitted(worths: Floats, errors: Floats, costs: Floats, count: int, narrowest: float) -> tuple[Curve, float]:
    """With the spread about it."""
    away = costs - costs.mean()
    slope = max(float(away @ worths / (away @ away)), 0.0) if away.any() else 0.0
    residuals, freedom = worths - worths.mean() - slope * away, len(worths) - 1 - bool(away.any())
    spread = float(np.sqrt(residuals @ residuals / max(freedom, 1) * (2 - freedom / len(worths))))  # and the line's own
    times = min(float(student_reach(BEYOND_THE_BAND / count, freedom + 1)), WIDEST)
    # Part of that spread is the noise of measuring, for which a card's own interval already allows.
    noise, strict = float(np.sqrt(np.mean(errors**2))), float(student_reach(FALSE_ALARMS / count, freedom + 1))
    least = max(strict * spread - normal_reach(USUAL) * noise, times * np.sqrt(max(spread**2 - noise**2, 0)))
    band = max(min(times * spread, least), narrowest)
    return Curve(float(worths.mean() - slope * costs.mean()), slope, band), spread


def _robust_residuals(values: Floats, costs: Floats, least_slope: float = -np.inf, many_stray: bool = False) -> Floats:
    """About the line of Theil and Sen; or Siegel's repeated medians, which are less exact but hold up to a half."""
    runs, rises = costs[:, None] - costs, values[:, None] - values
    rows = zip(runs, rises, strict=True) if many_stray else [(runs, rises)]
    slopes = [np.median(rise[run != 0] / run[run != 0]) for run, rise in rows if run.any()]
    level = values - (max(np.median(slopes), least_slope) if slopes else 0) * costs
    residuals: Floats = level - np.median(level)
    return residuals


def far_above(worths: Floats, errors: Floats) -> list[int]:
    """By ASIDE times the usual spread, even at the low ends of their intervals."""
    if np.isnan(worths).all():
        return []
    away = worths - np.nanmedian(worths)
    spread = 1.4826 * np.nanmedian(np.abs(away))  # as a standard deviation
    return list(np.flatnonzero(away - normal_reach(USUAL) * errors > ASIDE * spread).tolist())


def oddity(values: Floats, costs: Floats, card: int) -> tuple[float, float]:
    """Of one column: by how many of the others' spreads a card's cell departs from what its cost gives; and that."""
    residuals = _robust_residuals(values, costs)
    others = sorted(np.delete(residuals, card), key=abs)[: max(len(values) - 2, 1)]  # one more may be as odd
    spread = max(float(np.std(others)), 0.1 * float(np.delete(np.abs(values), card).mean()), 1e-9)
    return float(residuals[card] / spread), float(values[card] - residuals[card])
