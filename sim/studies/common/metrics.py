"""The metrics that an arm has, and their estimates from the games played so far."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from sim.contract.errors import InputError, unknown
from sim.engine.arm import Arm
from sim.engine.series import Series
from sim.stats.estimates import Estimates
from sim.stats.metrics import GAP, QUANTILES, Label, Metrics


def metrics_of(arm: Arm, tension: bool = False) -> Metrics:
    game = arm.game
    measures = tuple(
        Label(f"{measure.name}.{label}" if measure.labels is not None else measure.name, measure.share, limits)
        for measure, labels, limits in zip(game.measures, arm.labels, arm.ranges)
        for label in labels
    )
    kinds, teams = tuple(game.kind_names), tuple(game.team_names)
    longest = arm.rules.max_actions, arm.rules.max_rounds
    metrics = Metrics(tuple(arm.specs), arm.rotations, kinds, teams, measures, tension, longest, arm.plan.repeats)
    for name, times in Counter([GAP, *QUANTILES, *(ratio.name for ratio in metrics.ratios)]).items():
        if times > 1:
            raise InputError(f"{game.name} has a measure '{name}', but another metric has that name; rename it")
    return metrics


def check_metric(name: str, arm: Arm, tension: bool) -> None:
    known = metrics_of(arm, tension).names
    if name not in known:
        raise InputError(unknown("metric", name, known))


def chosen_metrics(names: Sequence[str], arms: Sequence[Arm], tension: bool) -> list[str]:
    """The metrics that were asked for. The name of a family, such as `win.seat`, stands for all its members."""
    known = dict.fromkeys(name for arm in (arms if names else ()) for name in metrics_of(arm, tension).names)
    chosen = []
    for name in names:
        members = [name] if name in known else [each for each in known if each.startswith(f"{name}.")]
        if not members:
            raise InputError(unknown("metric", name, known))
        chosen += members
    return list(dict.fromkeys(chosen))


def estimates_of(series: Series) -> Estimates:
    return Estimates(metrics_of(series.arm, series.tension), series.totals)


def as_one_training(series: Series) -> Estimates:
    """For deciding when to stop: more games would never narrow the spread between the trainings of a learned bot."""
    return Estimates(replace(metrics_of(series.arm, series.tension), repeats=1), series.totals)


def win_names(names: Iterable[str]) -> list[str]:
    """The metrics that `--precision` applies to."""
    return [name for name in names if name.startswith(("win.seat.", "win.bot.", "win.team."))]
