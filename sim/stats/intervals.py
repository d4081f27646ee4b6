"""Confidence intervals. `alpha` is always the chance of missing the true value, on both sides together."""

from statistics import NormalDist
from typing import Any, Final, NamedTuple

import numpy as np

USUAL: Final = 0.05
FEW_EVENTS: Final = 20
REPLICAS: Final = 4
"""Separate trainings, from nothing, that show how far a learned bot's figures are the luck of its own."""


class Estimate(NamedTuple):
    """`value` is None if nothing was observed, as with the win rate of a card that nobody was dealt."""

    value: float | None
    low: float
    high: float

    @property
    def half_width(self) -> float:
        return (self.high - self.low) / 2

    def times(self, factor: float) -> "Estimate":
        return Estimate(self.value and self.value * factor, *sorted((self.low * factor, self.high * factor)))


def normal_reach(alpha: float) -> float:
    return -NormalDist().inv_cdf(alpha / 2)


def score_scale(mean: Estimate, deals: int) -> float:
    """The points that count as much as a whole win: twice their standard deviation, which for a win is about a half."""
    return max(2 * mean.half_width / normal_reach(USUAL) * float(np.sqrt(deals)), 1e-9)


def student_reach(alpha: float, batches: Any) -> Any:
    """How many standard errors an interval spans on each side, when they come from this many batches.

    Fisher's expansion of Student's quantile spares most runs the import of SciPy, a fifth of their start-up.
    """
    z, freedom = normal_reach(alpha), np.maximum(batches - 1, 1.0)
    terms = (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
    reach = z + sum(term / freedom**power for power, term in enumerate(terms, 1))
    few = (batches > 1) & (batches < 64)
    if not np.any(few):
        return reach
    from scipy.special import stdtrit

    return np.where(few, -stdtrit(freedom, alpha / 2), reach)


def pooled(parts: Any, wholes: Any, limits: tuple[float, float]) -> Estimate:
    """The sum of the parts over that of the wholes, where each game gives one of each and is one observation."""
    games, (least, most) = np.count_nonzero(wholes), limits
    if games < 2:
        return Estimate(float(parts.sum() / wholes.sum()) if games else None, least, most)
    value = float(parts.sum() / wholes.sum())
    half = float(margin(variance_of((parts - value * wholes) / wholes.sum(), games), games, wholes.sum(), USUAL))
    return Estimate(value, max(value - half, least), min(value + half, most))


def wilson(share: Any, count: Any, reach: Any) -> tuple[Any, Any]:
    """The score interval of a share. Unlike share ± error, it holds near 0 and 1.

    After only a few events it is too sure that they are not rarer still, so there Poisson's bound is used instead.
    """
    pull = reach**2 / count
    centre = (share + pull / 2) / (1 + pull)
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    low = np.minimum(centre - half, _fewest(share, count, reach))
    high = np.maximum(centre + half, 1 - _fewest(1 - share, count, reach))
    return np.clip(low, 0, share), np.clip(high, share, 1)


def _fewest(share: Any, count: Any, reach: Any) -> Any:
    """Byar's approximation of the lower bound on a rare event's rate; or 1 if the event is not rare."""
    events = np.maximum(share * count, 1e-9)
    bound = share * np.maximum(1 - 1 / (9 * events) - reach / (3 * np.sqrt(events)), 0) ** 3
    return np.where((events < FEW_EVENTS) & (share < 0.1), bound, 1.0)


def toward(usual: Any, jump: Any, alpha: float) -> Any:
    """How far a mean's interval reaches on a side where one observation can move it by `jump`.

    This is a score interval, as Wilson's is for a share: were the true mean further that way, because of rare values
    of that size, its variance would be larger too. `usual` is the reach by the variance that was measured.
    """
    pull = normal_reach(alpha) ** 2 * np.maximum(jump, 0) / 2
    return pull + np.hypot(pull, usual)


def typical_jump(residuals: Any) -> Any:
    """The size and direction of the rare values that skew a mean: its third moment over its second."""
    return np.einsum("b...,b...,b...->...", residuals, residuals, residuals) / np.maximum(
        np.einsum("b...,b...->...", residuals, residuals), 1e-300
    )


def games_to_settle(games: int, reach: float, room: float) -> int | None:
    """About how many games would shrink an interval from `reach` to `room`, to two digits. None if it is hopeless."""
    if room <= 0 or (reach / room) ** 2 * games > 1e12:
        return None
    return int(float(f"{max(1.2 * (reach / room) ** 2, 1.5) * max(games, 1):.2g}"))


def margin(variance: Any, batches: Any, count: Any, alpha: float) -> Any:
    """The half-width of a mean or a difference.

    Its second term is what `count` observations can hide: an event too rare to have shown up leaves no variance.
    """
    return np.hypot(student_reach(alpha, batches) * np.sqrt(variance), normal_reach(alpha) ** 2 / np.maximum(count, 1))


def variance_of(residuals: Any, batches: Any) -> Any:
    """The variance of estimates, from each batch's contribution to their errors (along the first axis)."""
    return np.einsum("b...,b...->...", residuals, residuals) * batches / np.maximum(batches - 1, 1)


def training_margin(residuals: Any, repeats: int, alpha: float) -> Any:
    """The half-width when each training of a bot is one observation (a cluster-robust interval); 0 with only one.

    The trainings differ by their own luck and by that of their games, so this covers both.
    """
    if repeats == 1:
        return 0.0
    sums = residuals.reshape(-1, repeats, *residuals.shape[1:]).sum(0)
    return student_reach(alpha, repeats) * np.sqrt(variance_of(sums, repeats))


def luck_margin(residuals: Any, alpha: float) -> Any:
    """How far one training's figure may lie from the mean of all, given the residuals of games of the REPLICAS.

    What the luck of their deals explains is taken off their spread (a random-effects model).
    """
    if not np.any(residuals):
        return 0.0
    by_replica = residuals.reshape(-1, REPLICAS, *residuals.shape[1:])
    between = (REPLICAS * by_replica.sum(0)).var(0, ddof=1)
    within = REPLICAS * len(by_replica) * by_replica.var(0, ddof=1).sum(0)
    return student_reach(alpha, REPLICAS) * np.sqrt(np.maximum(between - within, 0))
