"""Decides whether metrics lie within bounds, playing no longer than that takes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, cast

from sim.engine.execution.runner import Runner
from sim.engine.series import Series
from sim.experiments.metrics import estimates_of
from sim.results import formats
from sim.results.summary import Figure, Verdict
from sim.stats.estimates import Estimates
from sim.stats.intervals import USUAL, Estimate, games_to_settle, normal_reach
from sim.stats.stopping import doubling_looks


@dataclass
class Bound:
    """A question about one metric, and its answer so far."""

    series: Series
    metric: str
    low: float
    high: float
    most_deals: int
    origin: Estimate | None = None
    """If given, the bounds are on the change from this earlier figure, whose own error counts too."""
    status: Literal["passed", "failed", "undecided"] = "undecided"
    estimate: Estimate | None = None
    """The interval that the answer rests on."""
    games: int = 0
    unranged: bool = False

    def __post_init__(self) -> None:
        self.series.kinds |= {self.metric.removeprefix("uses.")} - {self.metric}

    def judge(self, estimates: Estimates, alpha: float) -> None:
        """Before the last look, a mean with no declared range may yet be moved by a huge value that is rare."""
        self.unranged = estimates.metrics.lacks_range(self.metric)
        early = self.unranged and estimates.totals.deals < self.most_deals
        estimate = (estimates.whatever_is_unseen if early else estimates.estimate)(self.metric, alpha)
        self.take(change_between(self.origin, estimate, alpha) if self.origin else estimate, estimates.totals.games)

    def take(self, estimate: Estimate, games: int) -> None:
        self.estimate, self.games = estimate, games
        if estimate.value is not None and self.low <= estimate.low and estimate.high <= self.high:
            self.status = "passed"
        elif estimate.value is not None and (estimate.high < self.low or estimate.low > self.high):
            self.status = "failed"

    def verdict(self, name: str, share: bool) -> Verdict:
        """For a drift check the figures are shifted back, so that the bounds lie around the baseline's value."""
        if self.estimate is None:  # interrupted before the first look
            self.judge(estimates_of(self.series), USUAL)
            self.status = "undecided"
        estimate = cast(Estimate, self.estimate)
        shift = (self.origin.value or 0) if self.origin else 0
        value = None if estimate.value is None else estimate.value + shift
        now = Figure(value=value, low=estimate.low + shift, high=estimate.high + shift)
        low, high = (limit + shift if math.isfinite(limit) else None for limit in (self.low, self.high))
        text = f"{self.metric} is {formats.stated(now, share)}{f' after {self.games:,} games' * bool(self.games)}; "
        if self.origin:
            points = " points" * share
            text += f"it has moved {formats.stated(estimate, share, signed=True)}{points} from the baseline's "
            text += f"{formats.value(self.origin, share)}, and {_limit(self.high, share).rstrip('%')} is allowed."
        else:
            limits = [
                f"{word} {_limit(end, share)}" for word, end in (("least", low), ("most", high)) if end is not None
            ]
            text += f"it must be at {' and at '.join(limits)}."
            if self.status == "failed" and now.value is not None:
                past = max(self.low - now.value, now.value - self.high)
                text += f" It is {formats.number(past, share, formats.decimals(now, share)).rstrip('%')}"
                text += f"{' points' * share} too {'high' if now.value > self.high else 'low'}."
        if self.status == "undecided" and self.games:
            text += f" The interval still crosses a bound; if the figure is right, {self._would_settle(estimate)}."
        if self.unranged:
            text += " Its measure declares no range, so this rests on the values that were seen. With"
            text += " Measure(range=(LEAST, MOST)), it would allow for rarer ones, and could stop early."
        return Verdict(
            name=name,
            status=self.status,
            metric=self.metric,
            estimate=now,
            min=low,
            max=high,
            games=self.games,
            text=text,
        )

    def _would_settle(self, estimate: Estimate) -> str:
        if (value := estimate.value) is None:
            return formats.would_settle(None)
        bound = min(self.low, self.high, key=lambda limit: abs(limit - value))
        reach = estimate.high - value if bound > value else value - estimate.low
        return formats.would_settle(games_to_settle(self.games, reach, abs(bound - value)))


def _limit(value: float, share: bool) -> str:
    return f"{value * 100:.6g}%" if share else f"{value:.6g}"


def change_between(then: Estimate, now: Estimate, alpha: float) -> Estimate:
    """The two come from unrelated deals, so their errors add in squares, one side at a time."""
    if now.value is None or then.value is None:
        return Estimate(None, now.low - then.high, now.high - then.low)
    widen, change = normal_reach(alpha) / normal_reach(USUAL), now.value - then.value
    down = math.hypot(now.value - now.low, widen * (then.high - then.value))
    up = math.hypot(now.high - now.value, widen * (then.value - then.low))
    return Estimate(change, change - down, change + up)


def settle(bounds: Sequence[Bound], alpha: float, runner: Runner, all_or_nothing: bool = False) -> None:
    """Look at doubling numbers of deals. Each bound's chance of a wrong answer, over all its looks, is `alpha`.

    Bounds that share a series must share `most_deals`. With `all_or_nothing`, the first failure ends the play.
    """
    step = 0
    with runner.interruptible():
        while not (all_or_nothing and any(bound.status == "failed" for bound in bounds)):
            waiting = [b for b in bounds if b.status == "undecided" and step < len(doubling_looks(b.most_deals))]
            if not waiting:
                return
            targets = {bound.series: doubling_looks(bound.most_deals)[step] for bound in waiting}
            runner.play(list(targets.items()))
            if runner.interrupted:
                return
            estimates = {series: estimates_of(series) for series in targets}
            for bound in waiting:
                bound.judge(estimates[bound.series], alpha / len(doubling_looks(bound.most_deals)))
            step += 1
