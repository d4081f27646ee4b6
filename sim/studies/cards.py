"""What each card is worth, by experiment. docs/cards.md gives the method."""

from sim.engine.execution.runner import Runner
from sim.experiments.cards.appraisal import appraisals_for
from sim.experiments.findings import ranked
from sim.experiments.metrics import estimates_of
from sim.experiments.options import Options
from sim.experiments.summaries import arm_summary, summary_of
from sim.results.summary import Summary
from sim.variants.variant import Target


def cards(target: Target, effort: float, options: Options, runner: Runner) -> Summary:
    appraisals = appraisals_for(options.variant(target), effort, options.base_seed, runner)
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
        findings=ranked([finding for each in appraisals for finding in each.findings], len(appraisals) > 1),
        notes=[note for each in appraisals for note in each.notes],
        skipped={what: why for each in appraisals for what, why in each.skipped.items()},
    )
