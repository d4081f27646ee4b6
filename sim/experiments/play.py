"""What the studies share: playing arms far enough, and summing them up."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Final

from sim.engine.execution.runner import Runner
from sim.engine.series import Series
from sim.experiments.metrics import (
    as_one_training,
    metrics_of,
    win_names,
)
from sim.experiments.options import USUAL_GAMES, Options
from sim.results.summary import Stopped
from sim.stats.stopping import next_look
from sim.variants.learners import with_replicas

REPLICA_GAMES: Final = 20_000


def widest_win(group: Sequence[Series]) -> float:
    estimates = as_one_training(group[0])
    return max(estimates.estimate(name).half_width for name in win_names(estimates.metrics.names))


def play_games(runner: Runner, series: Iterable[Series], games: int) -> None:
    everyone = list(series)
    runner.play([(each, each.arm.deals_for(games)) for each in everyone])
    play_replicas(runner, everyone)
    _share_kinds(everyone)


def play_replicas(runner: Runner, everyone: Sequence[Series]) -> None:
    """So that the intervals of a table with one training of a learned bot cover the luck of that training."""
    for series in everyone:
        if not series.replicas and series.mode is None and (arm := with_replicas(series.arm)):
            series.replicas = Series(arm, series.seed, series.salt, series.tension)
    most = [(each.replicas, min(each.totals.deals, each.arm.deals_for(REPLICA_GAMES))) for each in everyone]
    if targets := [(replicas, deals) for replicas, deals in most if replicas]:
        runner.play(targets)


def _share_kinds(everyone: Sequence[Series]) -> None:
    """A kind of action that one arm came to was used 0 times in another of the same game."""
    met: dict[str, set[str]] = defaultdict(set)
    for series in everyone:
        met[series.arm.game.name].update(series.totals.uses)
    for series in everyone:
        series.kinds |= met[series.arm.game.name]


def play_enough(
    runner: Runner,
    groups: Sequence[Sequence[Series]],
    options: Options,
    widest: Callable[[Sequence[Series]], float] = widest_win,
    usual: int = USUAL_GAMES,
) -> Stopped:
    """Play for `--games`, or until each group's `widest` half-width meets `--precision`. A group stops as one."""
    wanted = options.half_width
    everyone = [series for group in groups for series in group]
    for group in groups[:1]:
        metrics_of(group[0].arm, group[0].tension)  # refuses a clash of names before any game is played
    if wanted is None:
        play_games(runner, everyone, options.games_for((series.arm for series in everyone), usual))
        return "interrupted" if runner.interrupted else "games"
    with runner.interruptible():
        while groups and not runner.interrupted:
            looks = [next_look(group[0].totals.deals, widest(group), wanted) for group in groups]
            runner.play([(series, look) for group, look in zip(groups, looks) if look for series in group])
            groups = [group for group, look in zip(groups, looks) if look]
    play_replicas(runner, everyone)
    _share_kinds(everyone)
    return "interrupted" if runner.interrupted else "precision"


def sparing_learner(effort: float) -> str:
    return "learned:sparing=true" + f":effort={effort:g}" * (effort != 1)
