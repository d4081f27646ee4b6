"""What each card is worth, by experiment. docs/cards.md gives the method and the thresholds."""

from dataclasses import replace
from typing import Final

from sim.contract.errors import InputError
from sim.engine.execution.runner import Runner
from sim.experiments.findings import ranked
from sim.experiments.metrics import estimates_of
from sim.experiments.options import Options
from sim.experiments.summaries import arm_summary, summary_of
from sim.results.summary import Summary
from sim.studies.cards.appraisal import Appraisal
from sim.variants.arms import player_counts
from sim.variants.variant import Target

SECONDS: Final = 110.0
"""Of one core, at an effort of 1, besides the training."""


def cards(target: Target, effort: float, options: Options, runner: Runner) -> Summary:
    if not 0.001 <= effort <= 1000:
        raise InputError(f"--effort {effort}: give a number from 0.001 to 1000")
    variant = options.variant(target)
    if len(set(variant.bots)) > 1:
        raise InputError("`sim cards` seats its own rivals; give --bots one bot for all")
    counts = player_counts(variant)
    bot, variant = variant.bots[0] if variant.bots else "", replace(variant, bots=()).without_training()
    appraisals = [
        Appraisal(variant, players, bot, effort, options.base_seed, SECONDS * effort / len(counts), runner)
        for players in counts
    ]
    with runner.interruptible():
        for each in appraisals:
            each.run(options.games_or(0))
    return summary_of(
        "cards",
        options,
        runner,
        [each.base.arm for each in appraisals],
        arms=[arm_summary(each.base, estimates_of(each.base), "games") for each in appraisals],
        cards=[card for each in appraisals for card in each.cards],
        findings=ranked([finding for each in appraisals for finding in each.findings], len(counts) > 1),
        notes=[note for each in appraisals for note in each.notes],
        skipped={what: why for each in appraisals for what, why in each.skipped.items()},
    )
