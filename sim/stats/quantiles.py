"""Medians and percentiles of game lengths, from histograms."""

import math
from typing import Final

import numpy as np

from sim.stats.columns import LENGTH_BATCHES, bin_start
from sim.stats.intervals import Estimate, normal_reach, student_reach
from sim.stats.totals import Floats, Ints

RESAMPLES: Final = 400


def _bin_at(histogram: Ints, level: float) -> int:
    """The first bin by which this share of the games has ended."""
    running = np.cumsum(histogram)
    return int(np.searchsorted(running, max(level * running[-1], 1)))


def _middle(index: int) -> int:
    return (bin_start(index) + bin_start(index + 1) - 1) // 2


def estimate(histogram: Ints, level: float, deals: int, alpha: float, longest: int) -> Estimate:
    """Between two order statistics. Counting deals, not games, is on the safe side when games share a deal."""
    if deals == 0:
        return Estimate(None, 0, longest)
    slack = normal_reach(alpha) * math.sqrt(level * (1 - level) / deals) + 1 / deals
    low = bin_start(_bin_at(histogram, level - slack)) if level - slack > 0 else 0
    high = bin_start(_bin_at(histogram, level + slack) + 1) - 1 if level + slack <= 1 else longest
    return Estimate(min(_middle(_bin_at(histogram, level)), longest), low, min(high, longest))


def resampled(lengths: Ints, level: float) -> Ints:
    """The quantile in each bootstrap sample of the batches. Every arm draws the same samples, so they pair up."""
    picks = np.random.default_rng(0).multinomial(LENGTH_BATCHES, [1 / LENGTH_BATCHES] * LENGTH_BATCHES, RESAMPLES)
    bins = np.flatnonzero(lengths.any(1))
    running = np.einsum("rb,lb->rl", picks, np.cumsum(lengths[bins], 0))
    places = (running < level * running[:, -1:]).sum(1)
    found: Ints = np.array([_middle(int(index)) for index in bins])[places]
    return found


def residuals(lengths: Ints, level: float, repeats: int) -> Floats:
    """Each training's part in the error of a quantile, taking that for the mean of the trainings' own."""
    histograms = lengths.reshape(len(lengths), -1, repeats).sum(1).T
    own = np.array([_middle(_bin_at(histogram, level)) for histogram in histograms], float)
    centred: Floats = (own - own.mean()) / repeats
    return centred


def difference_margin(before: Ints, after: Ints, level: float, alpha: float) -> int:
    """Rounded up, since lengths are whole numbers."""
    spread = np.std(resampled(after, level) - resampled(before, level)) * math.sqrt(
        LENGTH_BATCHES / (LENGTH_BATCHES - 1)
    )
    return math.ceil(float(student_reach(alpha, LENGTH_BATCHES) * spread))
