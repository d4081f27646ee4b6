"""Medians and percentiles of game lengths and of scores, from histograms."""

import math
from typing import Final, NamedTuple

import numpy as np

from sim.stats.columns import LENGTH_BATCHES, SCORES, bin_start
from sim.stats.intervals import Estimate, normal_reach, student_reach
from sim.stats.totals import Floats, Ints

RESAMPLES: Final = 400


class Histogram(NamedTuple):
    """The bins that are in use, in ascending order."""

    counts: Ints
    """By bin and batch."""
    lows: Ints
    highs: Ints

    @property
    def middles(self) -> Ints:
        return (self.lows + self.highs) // 2


def histogram_of(lengths: Ints, which: int) -> Histogram:
    """One of those in a Totals."""
    bins = np.flatnonzero(lengths[:, which].any(1))
    sizes, negative = ((bins + 1) // 2, bins % 2 == 1) if which >= SCORES else (bins, bins < 0)
    starts, ends = (np.array([bin_start(int(size) + more) - more for size in sizes], np.int64) for more in (0, 1))
    lows, highs = np.where(negative, -ends, starts), np.where(negative, -starts, ends)
    order = np.argsort(lows)
    return Histogram(lengths[bins[order], which], lows[order], highs[order])


def _bin_at(counts: Ints, level: float) -> int:
    """The first bin by which this share of the games has been counted."""
    running = np.cumsum(counts)
    return min(int(np.searchsorted(running, max(level * running[-1], 1))), len(counts) - 1)


def estimate(histogram: Histogram, level: float, deals: int, alpha: float, limits: tuple[int, int]) -> Estimate:
    """Between two order statistics. Counting deals, not games, is on the safe side when games share a deal."""
    least, most = limits
    if deals == 0:
        return Estimate(None, least, most)
    counts, slack = histogram.counts.sum(1), normal_reach(alpha) * math.sqrt(level * (1 - level) / deals) + 1 / deals
    low = int(histogram.lows[_bin_at(counts, level - slack)]) if level - slack > 0 else least
    high = int(histogram.highs[_bin_at(counts, level + slack)]) if level + slack <= 1 else most
    return Estimate(min(int(histogram.middles[_bin_at(counts, level)]), most), low, min(high, most))


def resampled(histogram: Histogram, level: float) -> Ints:
    """The quantile in each bootstrap sample of the batches. Every arm draws the same samples, so they pair up."""
    picks = np.random.default_rng(0).multinomial(LENGTH_BATCHES, [1 / LENGTH_BATCHES] * LENGTH_BATCHES, RESAMPLES)
    running = np.einsum("rb,lb->rl", picks, np.cumsum(histogram.counts, 0))
    found: Ints = histogram.middles[(running < level * running[:, -1:]).sum(1)]
    return found


def residuals(histogram: Histogram, level: float, repeats: int) -> Floats:
    """Each training's part in the error of a quantile, taking that for the mean of the trainings' own."""
    by_training = histogram.counts.reshape(len(histogram.counts), -1, repeats).sum(1).T
    own = histogram.middles[[_bin_at(counts, level) for counts in by_training]].astype(float)
    centred: Floats = (own - own.mean()) / repeats
    return centred


def difference_margin(before: Histogram, after: Histogram, level: float, alpha: float) -> int:
    """Rounded up, since the values are whole numbers."""
    spread = np.std(resampled(after, level) - resampled(before, level)) * math.sqrt(
        LENGTH_BATCHES / (LENGTH_BATCHES - 1)
    )
    return math.ceil(float(student_reach(alpha, LENGTH_BATCHES) * spread))
