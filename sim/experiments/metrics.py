"""The metrics that an arm has, and their estimates from the games played so far."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from sim.backends.spec import kind_among
from sim.contract.errors import InputError, unknown
from sim.contract.measures import WIDEST_MEASURE
from sim.engine.arm import Arm
from sim.engine.series import Series
from sim.stats.columns import USES
from sim.stats.estimates import Estimates
from sim.stats.metrics import FIRST_PLAYER, GAP, Label, Metrics
from sim.stats.totals import Totals
from sim.variants.kinds import offered_kinds, require_kinds


def metrics_of(arm: Arm, tension: bool = False, uses: Mapping[str, int] | None = None) -> Metrics:
    """`uses` has the kinds of action that its games have offered, with the times that each was taken."""
    game = arm.game
    counts = {"score.margin", *(f"{event.name}{part}" for event in game.events for part in ("", ".seat"))}
    counts -= {measure.name for measure in game.measures}
    measures = tuple(
        Label(name, measure.share, limits, 0 if measure.name in counts else -WIDEST_MEASURE)
        for measure, limits in zip(arm.measures, arm.ranges)
        for name in measure.metrics_for(arm.rules)
    )
    kinds, teams = tuple(arm.spec.listed(uses or {})), tuple(game.team_names)
    longest = arm.rules.max_actions, arm.rules.max_rounds
    metrics = Metrics(
        tuple(arm.entrants),
        arm.rotations,
        kinds,
        teams,
        measures,
        tension,
        longest,
        arm.plan.repeats,
        arm.binned_scores,
        has_first_player=arm.rules.players > 1 and not teams and all(each.name != FIRST_PLAYER for each in measures),
    )
    for name, times in Counter([GAP, *metrics.quantiles, *(ratio.name for ratio in metrics.ratios)]).items():
        if times > 1:
            raise InputError(f"{game.name} has a measure '{name}', but another metric has that name; rename it")
    return metrics


def check_metric(name: str, arm: Arm, tension: bool) -> None:
    known = metrics_of(arm, tension).names
    if name not in known and name.startswith("uses."):
        require_kinds(arm, [name.removeprefix("uses.")], name)
    elif name not in known:
        raise InputError(unknown("metric", name, known))


def chosen_metrics(names: Sequence[str], arms: Sequence[Arm], tension: bool) -> list[str]:
    """The metrics that were asked for. The name of a family, such as `win.seat`, stands for all its members."""
    kinds = dict.fromkeys(offered_kinds(arms[0].game), 0) if "uses" in names else {}
    known = dict.fromkeys(name for arm in (arms if names else ()) for name in metrics_of(arm, tension, kinds).names)
    chosen = []
    for name in names:
        members = [name] if name in known else [each for each in known if each.startswith(f"{name}.")]
        if not members and name.startswith("uses."):
            check_metric(name, arms[0], tension)
        elif not members:
            raise InputError(unknown("metric", name, known))
        chosen += members or [name]
    return list(dict.fromkeys(chosen))


def estimates_of(series: Series) -> Estimates:
    uses = dict.fromkeys(series.kinds, 0) | series.totals.times_used
    metrics = metrics_of(series.arm, series.tension, uses)
    replicas = _with_uses(series.replicas.totals, metrics.kinds) if series.replicas else None
    return Estimates(metrics, _with_uses(series.totals, metrics.kinds), replicas)


def _with_uses(totals: Totals, kinds: Sequence[str]) -> Totals:
    sums = totals.sums.copy()
    for name, batches in totals.uses.items():
        sums[:, USES + kinds.index(kind_among(name, kinds))] += batches
    return replace(totals, sums=sums, uses={})


def as_one_training(series: Series) -> Estimates:
    """For deciding when to stop: more games would never narrow the spread between the trainings of a learned bot."""
    return Estimates(replace(metrics_of(series.arm, series.tension), repeats=1), series.totals)


def win_names(names: Iterable[str]) -> list[str]:
    """The metrics that `--precision` applies to."""
    return [name for name in names if name.startswith(("win.seat.", "win.bot.", "win.team."))]
