"""From the recipe, how far a training has come and what its games have been like, to the settings for a few batches."""

import math
from collections.abc import Iterable
from typing import Any, Final

from sim.engine.plan import Plan
from sim.learning.config import TrainConfig
from sim.learning.network import exp
from sim.learning.trainer import TOTALS

DECISIONS_PER_COMMITMENT: Final = 4
DECISIONS_PER_SHARPNESS: Final = 4
"""A short game of bluff is left as mixed as it was learned, and has no commitments to unlearn."""
LONG_GAME: Final = 24
"""A seat's decisions. In a shorter game, small costs and bonuses would bend the play, so they are scaled down."""
FEW_ROLLS: Final = 3
"""With more actions that use chance than this, no two games are alike."""
MICROSECONDS: Final = {
    "decisions": 1.0, "actions": 0.1, "options": 0.08, "inputs": 0.028, "gates": 0.02, "entities": 0.07, "facts": 0.022,
    "sites": 0.3, "advice": 0.006, "garbage": 3.3e-4,
}  # fmt: skip
"""Of one core while the other is busy, for each of the totals. In a game of arrays, slow rules would add much more."""
BULK, BULK_SAVING = 150e3, 2.1e-4
"""A decision's garbage beyond so many bytes is mostly the spare room of dicts and sets, and costs this much less."""


class Pace:
    """What the latest games have been like, from counts alone."""

    def __init__(self, totals: Iterable[float], least_spread: float = 0.0) -> None:
        self._least_spread = least_spread
        self._totals = dict(zip(TOTALS, map(float, totals), strict=True))

    def mean(self, total: str, per: str) -> float:
        return self._totals[total] / self._totals[per] if self._totals[per] else 0.0

    def _variance(self, total: str, per: str) -> float:
        return max(self.mean(f"squared_{total}", per) - self.mean(total, per) * self.mean(total, per), 0.0)

    @property
    def length(self) -> float:
        """A seat's decisions in one game."""
        return self.mean("decisions", "seatings")

    @property
    def decision(self) -> float:
        """Microseconds, with its training and all the play that goes with it."""
        saved = BULK_SAVING * max(self.mean("garbage", "decisions") - BULK, 0)
        return sum(each * self.mean(total, "decisions") for total, each in MICROSECONDS.items()) - saved

    @property
    def explained_variance(self) -> float:
        """Of the returns, by the values."""
        variance = self._variance("returns", "judged")
        return 1 - self.mean("squared_errors", "judged") / variance if variance > 1e-12 else 1.0

    @property
    def spread(self) -> float:
        """Of the leads. If it were let shrink, a table at which nobody dares would punish daring ever more."""
        return max(math.sqrt(self._variance("leads", "games")), self._least_spread)

    def per_point(self, for_score: bool) -> float:
        """What makes a usual lead worth a half. It is 0 if a lead says nothing of who wins."""
        variance, won = self._variance("leads", "games"), self.mean("payoffs", "games")
        together = self.mean("payoffs_by_leads", "games") - won * self.mean("leads", "games")
        is_clear = variance > 1e-12 and 0.02 < won < 0.98 and not for_score
        correlation = together / math.sqrt(variance * won * (1 - won)) if is_clear else 1.0
        return (correlation > 0.05) * 0.5 / self.spread if self.spread > 1e-6 else 0.0


def _along(ends: tuple[float, float], done: float) -> float:
    return ends[0] + (ends[1] - ends[0]) * min(max(done, 0.0), 1.0)


def _by_halves(ends: tuple[float, float], done: float) -> float:
    """The logarithm is rounded, so that every machine agrees."""
    return ends[0] * exp(done * round(math.log(ends[1] / ends[0]), 6))


def sharpness(config: TrainConfig, plan: Plan, pace: Pace, done: float) -> float:
    """Without secrets, pure play is as good as any, so there is no mix that the training must keep as it sharpens."""
    if not plan.facts["hides"]:
        return config.sharpness if done >= 1 else 1.0
    most = max(min(pace.length / DECISIONS_PER_SHARPNESS, config.sharpness), 1.0)
    return _along((1.0, most), 1 - (1 - done) / config.sharpening)


def tune_memory(tuning: Any, config: TrainConfig, first: Pace, pace: Pace, done: float) -> None:
    """`first` is of games that were all remembered."""
    is_slow = MICROSECONDS["garbage"] * first.mean("garbage", "seatings") > config.slow_memory
    is_due = config.remembering / 3 < done < 1 - config.remembering and not tuning.counts_positions
    tuning.forgetting = config.forgetting * is_due * (is_slow or not pace.mean("with_past", "remembered"))
    tuning.skips_memory = pace.mean("with_past", "remembered") > config.leaks
    tuning.skips_effects = pace.mean("with_unknowns", "remembered") > config.leaks


def tune(tuning: Any, config: TrainConfig, plan: Plan, pace: Pace, done: float, is_small: bool) -> None:
    length, for_score, guided = max(pace.length, 1), bool(plan.facts["for_score"]), plan.agents[0].guide is not None
    tuning.rate, tuning.decay, tuning.least_share = _along(config.rate, done), config.decay, config.least_share
    tuning.dense_rate = config.dense * tuning.rate
    tuning.trace = min(max(1 - 1 / (_along(config.horizon, 2 * done - 1) * length), config.trace[0]), config.trace[1])
    tuning.advantage = config.advantage / max(math.sqrt(pace.mean("squared_errors", "judged")), config.least_noise)
    tuning.value, tuning.shares, tuning.clip = config.value, config.shares, config.clip

    start, end = config.fading if len(plan.agents) <= 2 or plan.facts["teams"] else config.fading_in_a_crowd
    margin = _along((_along(config.margin, done), config.least_margin), (done - start) / (end - start))
    margin = 1.0 if for_score else margin * plan.facts["has_scores"]
    tuning.win, tuning.point = 1 - margin, margin * pace.per_point(for_score)
    tuning.haste = 0.0 if for_score else min(config.haste, config.most_haste / max(pace.mean("rounds", "games"), 1))
    tuning.haste *= min(length / LONG_GAME, 1) * min(length / LONG_GAME, 1)
    tuning.overtime = int(2 * pace.mean("actions", "games")) or 2**62

    tuning.entropy = max(_by_halves(config.entropy, done) / max(length, LONG_GAME / 4), config.loyalty * guided)
    tuning.barrier = _by_halves(config.barrier, done) / max(length, LONG_GAME)
    tuning.magnet = config.magnet / length if plan.facts["hides"] else 0.0
    tuning.commitments = min(config.commitments, int(length / DECISIONS_PER_COMMITMENT)) * (done < config.committing)
    tuning.banning = config.banning
    tuning.bonus = 0.0 if is_small else _along((config.bonus, 0.0), done / config.committing)
    repeats = not plan.facts["hides"] and pace.mean("rolls", "games") <= FEW_ROLLS
    tuning.opening = min(int(length), config.opening) * repeats
    tuning.counts_positions, tuning.endings = is_small, config.endings * is_small
