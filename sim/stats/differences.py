"""The change in each metric from a baseline to a variant that was played on the same deals."""

import math

import numpy as np

from sim.stats import quantiles
from sim.stats.columns import LENGTH_BATCHES
from sim.stats.estimates import Estimates
from sim.stats.intervals import USUAL, Estimate, toward, training_margin, typical_jump, variance_of
from sim.stats.metrics import GAP
from sim.stats.totals import Floats


class Differences:
    """`identical` says that both sides played the very same games, so that every difference is exactly zero."""

    def __init__(self, before: Estimates, after: Estimates, identical: bool = False) -> None:
        self.before, self.after, self.identical = before, after, identical
        self._finer = max(before, after, key=lambda side: side.metrics.repeats)
        """The side whose bots were trained more times."""
        shared = set(before.metrics.names)
        self.names = [name for name in after.metrics.names if name in shared]

    def estimate(self, name: str, alpha: float = USUAL) -> Estimate:
        value, low, high = self._estimate(name, alpha)
        if self.after.metrics.is_share(name):
            return Estimate(value, max(low, -1.0), min(high, 1.0))
        return Estimate(value, low, high)

    def _estimate(self, name: str, alpha: float) -> Estimate:
        old, new = self.before.estimate(name, alpha / 2), self.after.estimate(name, alpha / 2)
        value = None if old.value is None or new.value is None else new.value - old.value
        unpaired = Estimate(value, new.low - old.high, new.high - old.low)
        if value is None:
            return unpaired
        if self.identical:
            return Estimate(value, value, value)
        if name == GAP:
            return self._gap(value, alpha) or unpaired
        if name in self.after.metrics.quantiles:
            if min(self.before.totals.deals, self.after.totals.deals) < 8 * LENGTH_BATCHES:
                return unpaired
            mean, level = self.after.metrics.quantiles[name]
            half: float = quantiles.difference_margin(
                self.before.histograms[mean], self.after.histograms[mean], level, alpha
            )
            if (repeats := self._finer.metrics.repeats) > 1:
                moves = self.after.quantile_residuals(name, repeats) - self.before.quantile_residuals(name, repeats)
                half = max(half, math.ceil(training_margin(moves, repeats, alpha)))
            half = max(half, *(math.ceil(side.quantile_luck(name, alpha)) for side in (self.before, self.after)))
            return Estimate(value, value - half, value + half)
        a, b = self.before.index[name], self.after.index[name]
        batches = min(self.before.batches[a], self.after.batches[b])
        if batches < 2:
            return unpaired
        count = min(self.before.counts[a], self.after.counts[b])
        residuals, luck = self._residuals(name), self.after.luck[:, b] - self.before.luck[:, a]
        half, seen = self._finer.margin(residuals, luck, batches, count, alpha), typical_jump(residuals)
        # The change is too low if the new side has missed a large value, or the old side a small one.
        (old_down, old_up), (new_down, new_up) = self.before.hidden_jumps, self.after.hidden_jumps
        down, up = max(old_up[a], new_down[b], -seen), max(old_down[a], new_up[b], seen)
        return Estimate(value, value - float(toward(half, down, alpha)), value + float(toward(half, up, alpha)))

    def _residuals(self, name: str) -> Floats:
        return self.after.residuals[:, self.after.index[name]] - self.before.residuals[:, self.before.index[name]]

    def _variance(self, name: str) -> float:
        a, b = self.before.index[name], self.after.index[name]
        return float(variance_of(self._residuals(name), min(self.before.batches[a], self.after.batches[b])))

    def _gap(self, value: float, alpha: float) -> Estimate | None:
        """An interval for the change in the seat gap, from simultaneous (Bonferroni) intervals.

        A gap is the largest lead of one seat over another, and which pair has it may differ between the two sides.
        So each new lead is set against each old one, and the bounds hold whichever two are truly the largest.
        """
        (old, *olds, a), (new, *news, b) = self.before.seat_leads, self.after.seat_leads
        batches = min(self.before.batches[a], self.after.batches[b])
        if batches < 2:
            return None
        residuals, luck = (ours[:, :, None] - theirs[:, None, :] for ours, theirs in zip(news, olds))
        half = self._finer.margin(
            residuals, luck, batches, min(self.before.counts[a], self.after.counts[b]), alpha / len(new)
        )
        changes = new[:, None] - old[None, :]
        low, high = float((changes - half).max(0).min()), float((changes + half).min(1).max())
        return Estimate(value, min(low, value), max(high, value))

    def saving(self, names: list[str]) -> float | None:
        """How many times as many games unrelated deals would have needed for the same intervals on these metrics."""
        paired = sum(map(self._variance, names))
        apart = sum(side.variances[side.index[name]] for name in names for side in (self.before, self.after))
        return float(apart / paired) if paired > 0 and np.isfinite(apart) else None
