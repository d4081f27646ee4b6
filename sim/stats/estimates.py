"""Every metric of one series of games, with its interval."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from sim.contract.measures import UNIT, WIDEST_MEASURE
from sim.stats import columns, quantiles
from sim.stats.intervals import (
    REPLICAS,
    USUAL,
    Estimate,
    luck_margin,
    margin,
    normal_reach,
    student_reach,
    toward,
    training_margin,
    typical_jump,
    variance_of,
    wilson,
)
from sim.stats.metrics import GAP, Metrics
from sim.stats.totals import Floats, Ints, Totals


def _summed(sums: Ints, groups: Sequence[tuple[int, ...]]) -> Floats:
    """For each batch, the sum of each group of columns."""
    total = sums[:, [group[0] for group in groups]].astype(np.float64)
    for at, group in enumerate(groups):
        for column in group[1:]:
            total[:, at] += sums[:, column]
    return total


class Estimates:
    """A ratio's error is, to first order, a sum of one residual for each batch, and batches are independent."""

    def __init__(self, metrics: Metrics, totals: Totals, replicas: Totals | None = None) -> None:
        """`replicas` are of further games, which other trainings of a learned bot played."""
        self.metrics, self.totals = metrics, totals
        self.replicas = Estimates(metrics, replicas) if replicas and replicas.deals else None
        ratios = metrics.ratios
        self.index = {ratio.name: at for at, ratio in enumerate(ratios)}
        above = _summed(totals.sums, [ratio.above for ratio in ratios])
        below = _summed(totals.sums, [ratio.below for ratio in ratios])
        noted = below.sum(0) / [UNIT if ratio.below[0] >= columns.TENSION else 1 for ratio in ratios]
        below *= [ratio.scale for ratio in ratios]
        total = np.maximum(below.sum(0), 1)
        self.values: Floats = above.sum(0) / total
        self.residuals: Floats = (above - self.values * below) / total
        self.batches: Ints = np.count_nonzero(below, axis=0)
        self.counts: Floats = np.maximum(np.minimum(noted / metrics.rotations, totals.deals), self.batches)
        """The number of independent observations. All that is noted in one deal is one."""
        self.counts[[self.index[label.name] for label in metrics.measures]] = totals.noted[: len(metrics.measures)]
        self.limits: Floats = np.array([ratio.limits for ratio in ratios], np.float64).T
        self.luck: Floats = self.replicas.residuals if self.replicas else np.broadcast_to(0.0, self.residuals.shape)
        self._bounds: dict[float, tuple[Floats, Floats]] = {}

    @cached_property
    def variances(self) -> Floats:
        variances: Floats = variance_of(self.residuals, self.batches)
        return variances

    @cached_property
    def hidden_jumps(self) -> tuple[Floats, Floats]:
        """How far one value at the bottom of a mean's declared range would move it, and one at the top."""
        ranged = np.array([each.ranged and not self.metrics.is_share(each.name) for each in self.metrics.ratios])
        down, up = np.abs(self.limits - self.values) * ranged / np.maximum(self.counts, 1)
        return down, up

    @cached_property
    def jumps(self) -> tuple[Floats, Floats]:
        """The same, or else the size of the rare values that were seen."""
        seen = typical_jump(self.residuals)
        return np.maximum(self.hidden_jumps[0], -seen), np.maximum(self.hidden_jumps[1], seen)

    def whatever_is_unseen(self, name: str, alpha: float) -> Estimate:
        """The interval of a mean without a declared range, if values as large as any measure takes are only rare."""
        value, low, high = self.estimate(name, alpha)
        if value is None:
            return Estimate(value, low, high)
        jump = WIDEST_MEASURE / self.counts[self.index[name]]
        down, up = (float(toward(usual, jump, alpha)) for usual in (value - low, high - value))
        return Estimate(value, value - down, value + up)

    @cached_property
    def histograms(self) -> dict[str, quantiles.Histogram]:
        """By the name of their mean."""
        return {name: quantiles.histogram_of(self.totals.lengths, at) for at, name in enumerate(self.metrics.binned)}

    def every_metric(self, alpha: float = USUAL) -> dict[str, Estimate]:
        return {name: self.estimate(name, alpha) for name in self.metrics.names}

    def estimate(self, name: str, alpha: float = USUAL) -> Estimate:
        if name == GAP:
            return self._gap(alpha)
        if name in self.metrics.quantiles:
            (mean, level), repeats = self.metrics.quantiles[name], self.metrics.repeats
            floor, ceiling = map(int, self.limits[:, self.index[mean]])
            value, least, most = quantiles.estimate(
                self.histograms[mean], level, self.totals.deals, alpha, (floor, ceiling)
            )
            if value is None or (repeats == 1 and not self.replicas):
                return Estimate(value, least, most)
            spread = training_margin(self.quantile_residuals(name, repeats), repeats, alpha)
            reach = math.ceil(max(spread, self.quantile_luck(name, alpha)))
            return Estimate(value, max(min(least, value - reach), floor), min(max(most, value + reach), ceiling))
        if alpha not in self._bounds:
            self._bounds[alpha] = self._intervals(alpha)
        at = self.index[name]
        low, high = self._bounds[alpha]
        return Estimate(float(self.values[at]) if self.batches[at] else None, float(low[at]), float(high[at]))

    def quantile_residuals(self, name: str, repeats: int) -> Floats:
        mean, level = self.metrics.quantiles[name]
        return quantiles.residuals(self.histograms[mean], level, repeats)

    def quantile_luck(self, name: str, alpha: float) -> float:
        residuals = self.replicas.quantile_residuals(name, REPLICAS) if self.replicas else np.zeros(REPLICAS)
        return float(training_margin(residuals, REPLICAS, alpha)) * math.sqrt(REPLICAS) if residuals.any() else 0.0

    def margin(self, residuals: Floats, luck: Floats, batches: Any, count: Any, alpha: float) -> Any:
        usual = np.hypot(margin(variance_of(residuals, batches), batches, count, alpha), luck_margin(luck, alpha))
        return np.maximum(usual, training_margin(residuals, self.metrics.repeats, alpha))

    def _intervals(self, alpha: float) -> tuple[Floats, Floats]:
        floor, ceiling = self.limits
        half = margin(self.variances, self.batches, self.counts, alpha)
        down, up = self.jumps
        low, high = self.values - toward(half, down, alpha), self.values + toward(half, up, alpha)

        # A share has the spread of so many coin tosses. That number is known exactly if each deal adds 0 or 1.
        shares = np.clip(self.values, 0, 1)
        split = self.totals.sums[:, columns.ENDED + columns.SHARED].any()
        tosses = np.array([ratio.whole and not (split and ratio.scale > 1) for ratio in self.metrics.ratios])
        exact = tosses & (self.metrics.rotations == 1) | (shares * (1 - shares) == 0)
        counts = np.maximum(self.counts, 1)
        unseen = (normal_reach(alpha) / counts) ** 2 * shares * (1 - shares)
        like = np.where(exact, counts, shares * (1 - shares) / np.maximum(np.hypot(self.variances, unseen), 1e-300))
        reach = np.where(exact, normal_reach(alpha), student_reach(alpha, self.batches))
        is_share = np.array([self.metrics.is_share(ratio.name) for ratio in self.metrics.ratios])
        low, high = np.where(is_share, wilson(shares, np.maximum(like, 1e-9), reach), (low, high))
        half = training_margin(self.residuals, self.metrics.repeats, alpha)
        low, high = np.minimum(low, self.values - half), np.maximum(high, self.values + half)
        if self.replicas:
            luck = luck_margin(self.luck, alpha)
            low, high = (
                self.values - np.hypot(self.values - low, luck),
                self.values + np.hypot(high - self.values, luck),
            )

        blind = (self.batches < 2) & ~(is_share & exact) | (self.batches == 0)
        return np.where(blind, floor, np.maximum(low, floor)), np.where(blind, ceiling, np.minimum(high, ceiling))

    @cached_property
    def seat_leads(self) -> tuple[Floats, Floats, Floats, int]:
        """For each ordered pair of seats, how much more the first wins among games that were won.

        Gives the values, their residuals, those of the replicas, and the place of a ratio with as many observations.
        """
        seats = [self.index[f"_won.{seat}"] for seat in range(len(self.metrics.bots))]
        pairs = np.array([(a, b) for a in seats for b in seats if a != b] or [(seats[0], seats[0])]).T
        values, residuals, luck = (
            each[..., pairs[0]] - each[..., pairs[1]] for each in (self.values, self.residuals, self.luck)
        )
        return values, residuals, luck, seats[0]

    def _gap(self, alpha: float) -> Estimate:
        """The largest lead is biased upward, so its interval comes from intervals that hold for all pairs at once."""
        leads, residuals, luck, like = self.seat_leads
        batches = self.batches[like]
        if batches < 2:
            return Estimate(float(leads.max()) if batches else None, 0.0, 1.0)
        half = self.margin(residuals, luck, batches, self.counts[like], alpha / max(len(leads) // 2, 1))
        return Estimate(
            float(leads.max()), max(float((leads - half).max()), 0.0), min(float((leads + half).max()), 1.0)
        )

    def contrast(self, weights: dict[str, float], alpha: float) -> Estimate:
        """A difference between shares, such as one card's win rate less the mean of its peers'."""
        at, factors = [self.index[name] for name in weights], np.array(list(weights.values()))
        batches = self.batches[at].min()
        value = float(self.values[at] @ factors)
        residuals, luck = self.residuals[:, at] @ factors, self.luck[:, at] @ factors
        half = float(self.margin(residuals, luck, batches, self.counts[at].min(), alpha))
        most = 1.0 if all(map(self.metrics.is_share, weights)) else math.inf
        return Estimate(value, max(value - half, -most), min(value + half, most))

    def luck_in(self, weights: dict[str, float], alpha: float) -> float:
        """The part of a contrast's half-width that is the spread between trainings, which more games do not narrow."""
        return float(luck_margin(self.luck[:, [self.index[name] for name in weights]] @ [*weights.values()], alpha))

    @property
    def length_varies(self) -> bool:
        """Whether games lasted different numbers of rounds."""
        return len(self.histograms["length.rounds"].counts) > 1

    @property
    def fair_share(self) -> float:
        """What each seat would win if all won equally often, with as many games won as there were."""
        return float(np.mean([self.values[self.index[name]] for name in self.index if name.startswith("win.seat.")]))
