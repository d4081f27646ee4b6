"""Confidence intervals. `alpha` is always the chance of missing the true value, on both sides together."""

from statistics import NormalDist
from typing import Any, Final, NamedTuple

import numpy as np

USUAL: Final = 0.05


class Estimate(NamedTuple):
    """`value` is None if nothing was observed, as with the win rate of a card that nobody was dealt."""

    value: float | None
    low: float
    high: float

    @property
    def half_width(self) -> float:
        return (self.high - self.low) / 2


def normal_reach(alpha: float) -> float:
    return -NormalDist().inv_cdf(alpha / 2)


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


def wilson(share: Any, count: Any, reach: Any) -> tuple[Any, Any]:
    """The score interval of a share. Unlike share ± error, it holds near 0 and 1."""
    pull = reach**2 / count
    centre = (share + pull / 2) / (1 + pull)
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return np.clip(centre - half, 0, share), np.clip(centre + half, share, 1)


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
