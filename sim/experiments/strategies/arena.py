"""Plays hundreds of pairings of strategies as one series, in which each batch of deals has a table of its own."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Final, NamedTuple

import numpy as np

from sim.contract.records import MAX_PLAYERS
from sim.engine.arm import Arm
from sim.engine.execution.runner import Runner
from sim.engine.series import Series
from sim.experiments.metrics import as_one_training
from sim.experiments.seeds import Fresh
from sim.stats.columns import BATCHES, ROUNDS
from sim.stats.totals import Floats

Strategy = tuple[Any, ...]
"""A deck, or the rules of a plan."""
USUAL_PLAY: Final[Strategy] = ()
"""A random deck, or the bot left to itself."""
Pairing = tuple[Strategy, ...]
"""The first has one seat. A second has all the others, unless there is one for each."""

_SIDES: Final = ("challenger", "rival", *(f"rival{number}" for number in range(2, MAX_PLAYERS)))


class Results(NamedTuple):
    """By pairing."""

    edges: Floats
    """How much more often the first wins than each rival."""
    leads: Floats
    """By how much it outscores them."""
    rates: dict[str, Floats]
    """For each kind of action, its uses in a round."""


class Arena:
    def __init__(self, base: Arm, seed: int, runner: Runner) -> None:
        self.base, self.seed, self.runner, self._series = base, seed, runner, 0

    def table(self, pairings: Sequence[Pairing], watched: Sequence[str] = ()) -> Arm:
        """Deal d has pairing d mod their number."""
        arm, sides = self.base, [min(seat, len(pairings[0]) - 1) for seat in range(self.base.rules.players)]
        if arm.game.deck:
            decks = tuple(pairing[side] for pairing in pairings for side in sides)
            return replace(arm, decks=decks, deck_names=tuple(_SIDES[side] for side in sides))
        both = [
            replace(arm.players[0], spec=name, plans=plans, watched=tuple(watched))
            for name, plans in zip(_SIDES, zip(*pairings, strict=True), strict=False)
        ]
        return replace(arm, players=tuple(both[side] for side in sides))

    def fresh_seed(self) -> int:
        self._series += 1
        return Fresh.TUNING.seed(self.seed, self._series)

    def play(self, pairings: Sequence[Pairing], games: float) -> Results:
        """`games` is for all together."""
        if len(pairings) > BATCHES:
            parts = [pairings[first : first + BATCHES] for first in range(0, len(pairings), BATCHES)]
            each = [self.play(part, games * len(part) / len(pairings)) for part in parts]
            return Results(np.concatenate([one.edges for one in each]), np.concatenate([one.leads for one in each]), {})
        which = np.arange(BATCHES) % len(pairings)
        listed = pairings if BATCHES % len(pairings) == 0 else [pairings[at] for at in which.tolist()]
        series = Series(self.table(listed), self.fresh_seed())
        deals = max(series.arm.deals_for(round(games)), len(pairings))
        deals = BATCHES * round(deals / BATCHES) if deals > BATCHES else deals
        self.runner.play_or_raise([(series, deals)])
        estimates, which, game = as_one_training(series), which[:deals], self.base.game

        def summed(by_batch: Any) -> Any:
            return np.bincount(which, by_batch[: len(which)])

        def lead(family: str) -> Any:
            own = [estimates.index[f"{family}.bot.{side}"] for side in dict.fromkeys(series.arm.entrants)]
            by_batch = estimates.values[own] + len(which) * estimates.residuals[:, own]
            return summed(by_batch[:, 0] - by_batch[:, 1:].mean(1)) / np.bincount(which)

        rounds = np.maximum(summed(series.totals.sums[:, ROUNDS]), 1)
        rates = {kind: summed(uses) / rounds for kind, uses in series.totals.uses.items()}
        return Results(lead("win"), game.score_sign * lead("score") if game.score else lead("win"), rates)
