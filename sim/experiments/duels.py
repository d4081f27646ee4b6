"""One bot against another, sized to a budget of time that the clock plays no part in."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Final

from sim.backends.abi import SearchParams
from sim.engine.arm import Arm
from sim.engine.cost_model import work_per_action
from sim.engine.execution.runner import Runner
from sim.engine.series import Series
from sim.experiments.findings import run_command
from sim.experiments.metrics import as_one_training, estimates_of
from sim.experiments.pairs import paired
from sim.experiments.play import play_games
from sim.learning.jobs import LazyModel
from sim.results.summary import Contest, Figure
from sim.stats.intervals import USUAL, Estimate, score_scale
from sim.variants.arms import make_arm
from sim.variants.bot_specs import key_prefix
from sim.variants.variant import Variant

FEWEST_GAMES: Final = 48
MOST_GAMES: Final = 400_000

THOUGHT: Final = 7e-7
"""Rough seconds for an action of a bot whose cost is 1. It only sizes a study, and alike on every machine."""
OBSERVING: Final = 20e-6
"""What a state on a heap adds to each decision of the learned bot."""


def with_parameters(spec: str, **values: Any) -> str:
    return ":".join([spec, *(f"{key}={value}" for key, value in values.items())])


def seconds_per_game(arm: Arm, actions: float) -> float:
    """`actions` is the usual length of a game."""
    total = 0.0
    for player in arm.players:
        params, guided, evaluates = player.params, player.guide is not None, arm.game.evaluate is not None
        factor = params.cost_factor(guided, evaluates, actions) if isinstance(params, SearchParams) else 1
        rules, adviser = (work_per_action(arm, each) for each in (None, player.guide if player.generic else player))
        if player.model:
            measured = (
                player.model.seconds_per_decision if isinstance(player.model, LazyModel) and player.model.ready else 0
            )
            total += max(THOUGHT * player.cost + (4 * rules + adviser + OBSERVING) * bool(rules), measured)
        else:
            total += (
                max(THOUGHT, (adviser or 14 * rules) if player.cost > 1 else adviser or rules) * player.cost * factor
            )
    return (actions + 2) * total / len(arm.players)


def spend(runner: Runner, series: Iterable[Series], seconds: float, actions: float, most: int = MOST_GAMES) -> None:
    """Play every series to the same number of games, for about this many seconds of one core in all."""
    everyone = list(dict.fromkeys(series))
    runner.prepare(each.arm.plan for each in everyone)  # a learned bot's cost is known once it is trained
    cost = sum(seconds_per_game(each.arm, actions) for each in everyone)
    games = min(max(round(seconds / cost), FEWEST_GAMES), most) if everyone else 0
    play_each(runner, everyone, games)


def play_each(runner: Runner, everyone: Iterable[Series], games: int) -> None:
    play_games(runner, everyone, games)
    if runner.interrupted:
        raise KeyboardInterrupt


def seated(variant: Variant, players: int, bots: Sequence[str]) -> Arm:
    names = tuple(key_prefix(variant.source, spec) for spec in bots)
    kept = tuple(each for each in variant.settings if not each.key.startswith("bot.") or each.key.startswith(names))
    return make_arm(replace(variant, bots=tuple(bots), rotate=True, settings=kept), players)


class Duel:
    """Rivals play at one table. Team-mates, and players alone, would share each result, so they get a table each."""

    def __init__(self, variant: Variant, players: int, bot: str, against: str, seed: int) -> None:
        self.bot, self.against, self.players = bot, against, players
        teams = variant.source.game.team_names
        tables = [[against], [bot]] if teams or players == 1 else [[bot, *[against] * (players - 1)]]
        self.series = [Series(seated(variant, players, bots), seed) for bots in tables]
        self.by_score = self.series[0].arm.plays_for_score and len(teams) < 2
        self._metric = "score.seat.1" if self.by_score else f"win.team.{teams[0]}" if teams else "win.seat.1"

    def gain(self, alpha: float = USUAL) -> Estimate:
        """In wins, or in score where the bots play for that."""
        if len(self.series) == 2:
            gain = paired(self.series[0], self.series[1]).estimate(self._metric, alpha)
        else:
            family = "score" if self.by_score else "win"
            weights = {f"{family}.bot.{self.bot}": 1.0, f"{family}.bot.{self.against}": -1.0}
            gain = estimates_of(self.series[0]).contrast(weights, alpha)
        return gain.times(-1 if self.by_score and self.series[0].arm.game.best == "lowest" else 1)

    def edge(self, alpha: float = USUAL) -> Estimate:
        """The gain on the scale of a win rate, which thresholds are given in."""
        usual = self.series[0]
        scale = score_scale(as_one_training(usual).estimate(self._metric), usual.totals.deals) if self.by_score else 1
        return self.gain(alpha).times(1 / scale)

    @property
    def games(self) -> int:
        return self.series[-1].totals.games

    @property
    def command(self) -> str:
        if len(self.series) == 2:
            return run_command(self.series[0], "compare", "--try", f"bots={self.bot}")
        return run_command(self.series[0])

    def contest(self, purpose: Any) -> Contest:
        sides: dict[str, Any] = {"players": self.players, "bot": self.bot, "against": self.against}
        return Contest(purpose=purpose, **sides, edge=Figure.of(self.gain()), games=self.games, by_score=self.by_score)


def series_of(duels: Iterable[Duel]) -> list[Series]:
    return [series for duel in duels for series in duel.series]
