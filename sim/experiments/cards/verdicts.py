"""The one rule: a card is out of line if its whole interval lies outside the band about the curve of worth by cost."""

from typing import Final, NamedTuple

import numpy as np

from sim.experiments.cards.logs import Floats
from sim.stats.intervals import USUAL, normal_reach, student_reach

FEWEST_CARDS: Final = 3
FEWEST_FOR_A_SLOPE: Final = 6
MOST_NAMED: Final = 1 / 4
SPREADS: Final = 3.5
"""The band, in standard deviations of the sound cards' true worths about the curve.

Of 40 such cards, one lies beyond it in about 1 sheet of 20, and less often with its whole interval."""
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


def curve_through(worths: Floats, errors: Floats, costs: Floats, narrowest: float) -> Curve:
    """As in Rosner's test, the furthest are set aside together first, so that one cannot hide another."""
    count, reach = len(worths), normal_reach(USUAL) * errors
    apart = int((costs != np.median(costs)).sum())  # a slope that one card alone sets would pass through it
    costs = costs if count >= FEWEST_FOR_A_SLOPE and apart > 1 else np.zeros(count)
    order = np.argsort(-np.abs(_robust_residuals(worths, costs, 0)), kind="stable")
    for suspects in range(max(int(MOST_NAMED * count), 1) * (count >= FEWEST_CARDS), 0, -1):
        curve = _fitted(worths[order[suspects:]], errors[order[suspects:]], costs[order[suspects:]], count, narrowest)
        is_out = np.abs(worths - curve.at_zero - curve.slope * costs) - reach > curve.band
        if is_out[order[:suspects]].all():
            return curve._replace(named=tuple(order[:suspects].tolist()))
    return _fitted(worths, errors, costs, count, narrowest) if count < FEWEST_CARDS else curve


def _fitted(worths: Floats, errors: Floats, costs: Floats, count: int, narrowest: float) -> Curve:
    away = costs - costs.mean()
    slope = max(float(away @ worths / (away @ away)), 0.0) if away.any() else 0.0
    residuals, freedom = worths - worths.mean() - slope * away, len(worths) - 1 - bool(away.any())
    spread = float(np.sqrt(residuals @ residuals / max(freedom, 1) * (2 - freedom / len(worths))))  # and the line's own
    # Part of that spread is the noise of measuring, for which a card's own interval already allows.
    noise, strict = float(np.sqrt(np.mean(errors**2))), float(student_reach(FALSE_ALARMS / count, freedom + 1))
    least = max(strict * spread - normal_reach(USUAL) * noise, SPREADS * np.sqrt(max(spread**2 - noise**2, 0)))
    return Curve(float(worths.mean() - slope * costs.mean()), slope, max(min(SPREADS * spread, least), narrowest))


def _robust_residuals(values: Floats, costs: Floats, least_slope: float = -np.inf) -> Floats:
    """About the line of Theil and Sen."""
    runs, rises = costs[:, None] - costs, values[:, None] - values
    level = values - (max(np.median(rises[runs > 0] / runs[runs > 0]), least_slope) if runs.any() else 0) * costs
    residuals: Floats = level - np.median(level)
    return residuals


def oddity(values: Floats, costs: Floats, card: int) -> tuple[float, float]:
    """Of one column: by how many of the others' spreads a card's cell departs from what its cost gives; and that."""
    residuals = _robust_residuals(values, costs)
    spread = max(float(np.delete(residuals, card).std()), 0.1 * float(np.delete(np.abs(values), card).mean()), 1e-9)
    return float(residuals[card] / spread), float(values[card] - residuals[card])
