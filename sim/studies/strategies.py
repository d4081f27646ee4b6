"""The ways to win, or the decks. docs/strategies.md gives the method."""

from sim.contract.errors import InputError
from sim.engine.execution.runner import Runner
from sim.experiments.findings import ranked
from sim.experiments.metrics import estimates_of
from sim.experiments.options import Options
from sim.experiments.strategies.report import findings_of, notes_of
from sim.experiments.strategies.standing import Standing, search_for
from sim.experiments.summaries import arm_summary, summary_of
from sim.results.summary import Figure, Summary
from sim.variants.arms import player_counts
from sim.variants.variant import Target


def strategies(target: Target, effort: float, options: Options, runner: Runner) -> Summary:
    variant = options.variant(target)
    players, *more = player_counts(variant)
    if more:
        raise InputError("strategies are found for one player count; give --players a single number")
    standing = Standing(search_for(variant, players, effort, options.base_seed, runner), effort, options.games_or(0))
    arm = arm_summary(standing.base, estimates_of(standing.base), "games")
    arm.metrics |= {name: Figure.of(estimate) for name, estimate in standing.metrics.items()}
    return summary_of(
        "strategies",
        options,
        runner,
        [standing.base.arm],
        arms=[arm],
        strategies=standing.ways,
        matchups=standing.matchups,
        findings=ranked(list(findings_of(standing)), False),
        notes=list(notes_of(standing)),
    )
