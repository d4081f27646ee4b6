"""Who wins, how long it takes, and what gets used."""

from collections.abc import Callable, Sequence
from functools import partial

from sim.engine.arm import Arm
from sim.engine.execution.runner import Runner
from sim.engine.series import Series
from sim.experiments.findings import Reader, ranked
from sim.experiments.metrics import chosen_metrics, estimates_of
from sim.experiments.options import Options
from sim.experiments.play import play_enough
from sim.experiments.summaries import arm_summary, summary_of
from sim.experiments.trust import trust_in
from sim.results.summary import Finding, Summary
from sim.stats.totals import Rows
from sim.variants.arms import make_arms
from sim.variants.variant import Target

FALSE_ALARMS = 0.001
"""For each of the questions that the findings ask."""


def run(
    target: Target,
    options: Options,
    runner: Runner,
    rows: Callable[[Arm, Rows], None] | None = None,
    focus: Sequence[str] = (),
) -> Summary:
    """`rows`, if given, receives one row for each game."""
    variant = options.variant(target)
    arms = make_arms(variant)
    focus = chosen_metrics(focus, arms, options.tension)
    everyone = [
        Series(
            arm,
            options.base_seed,
            tension=options.tension,
            on_rows=partial(rows, arm) if rows else None,
            full_rows=True,
            kinds={name.removeprefix("uses.") for name in focus if name.startswith("uses.")},
        )
        for arm in arms
    ]
    stopped = play_enough(runner, [[series] for series in everyone], options)
    summaries, findings, notes = [], list[Finding](), list[str]()
    for series in everyone:
        estimates = estimates_of(series)
        summaries.append(arm_summary(series, estimates, stopped))
        if series.totals.deals:
            reader = Reader(series, estimates, FALSE_ALARMS / len(arms))
            findings += [*reader.problems(), *reader.overview()]
            with runner.interruptible():
                trust = trust_in(variant, series, estimates, runner)
                findings, notes = findings + trust.findings, notes + trust.notes
    findings = ranked(findings, len(arms) > 1)
    return summary_of("run", options, runner, arms, arms=summaries, focus=focus, findings=findings, notes=notes)
