"""Who wins, how long it takes, and what gets used."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from sim.contract.errors import InputError
from sim.engine.arm import Arm
from sim.engine.execution.runner import Runner
from sim.engine.series import Series
from sim.experiments.findings import Reader, ranked
from sim.experiments.matchups import matchups_of, pairs_of
from sim.experiments.metrics import chosen_metrics, estimates_of
from sim.experiments.options import Options
from sim.experiments.play import play_enough
from sim.experiments.summaries import arm_summary, summary_of
from sim.experiments.trust import trust_in
from sim.inputs.shell import command_line, without_bots
from sim.plugins.catalog import LEARNED
from sim.results.summary import Finding, Summary
from sim.stats.estimates import Estimates
from sim.stats.totals import Rows
from sim.variants.arms import make_arm, make_arms, player_counts
from sim.variants.decks import read_decks
from sim.variants.variant import Target, Variant

FALSE_ALARMS = 0.001
"""For each of the questions that the findings ask."""
PAIR_GAMES = 4000


def run(
    target: Target,
    options: Options,
    runner: Runner,
    rows: Callable[[Arm, Rows], None] | None = None,
    focus: Sequence[str] = (),
) -> Summary:
    """`rows`, if given, receives one row for each game."""
    variant = options.variant(target)
    if variant.decks and (pairs := _pairs_of_decks(variant)):
        if rows:
            raise InputError("--rows lists the games of one table; give --decks one deck for each seat")
        return _matchups(pairs, options, runner)
    arms = make_arms(variant)
    focus = chosen_metrics(focus, arms, options.tension)
    everyone = [
        Series(
            arm,
            options.base_seed,
            tension=options.tension or arm.learns,  # beside the network, it costs nothing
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
            problems = [_with_next(each, series.arm) for each in reader.problems()]
            findings += [*problems, *reader.overview()]
            notes += _luck_of_training(reader, problems)
            with runner.interruptible():
                trust = trust_in(variant, series, estimates, runner)
                findings, notes = findings + trust.findings, notes + trust.notes
    findings = ranked(findings, len(arms) > 1)
    return summary_of("run", options, runner, arms, arms=summaries, focus=focus, findings=findings, notes=notes)


def _with_next(finding: Finding, arm: Arm) -> Finding:
    """An audit tries a step in every rule, and says which does most against a problem."""
    command = "cards" if finding.kind == "uneven_content" else "audit"
    is_own_learner = len(arm.lineup) == 1 and arm.players[0].model and arm.lineup != [LEARNED]
    finding.next = command_line(["sim", command, *(arm.words if is_own_learner else without_bots(arm.words))])
    return finding


def _luck_of_training(reader: Reader, found: list[Finding]) -> Iterator[str]:
    """What the spread between trainings keeps from being a finding; or that it was not measured."""
    series, estimates, kinds = reader.series, reader.estimates, {each.kind for each in found}
    if series.replicas and not estimates.replicas:
        yield "It stopped before other trainings of the bot played, so the intervals cover only the luck of the deals."
    elif series.replicas:
        for each in Reader(series, Estimates(estimates.metrics, estimates.totals), reader.alpha).problems():
            if each.kind not in kinds:
                yield (
                    f"With this training of the bot: {each.text} Other trainings differ too much to say that of the"
                    " game. A higher effort may settle it, but more games will not."
                )


def _pairs_of_decks(variant: Variant) -> list[Arm]:
    """If there are more decks than seats, or too few to go round."""
    arms = []
    for arm in make_arms(replace(variant, decks=())):
        decks, players = read_decks(variant.decks, arm.game, arm.rules), arm.rules.players
        if (len(decks) in (1, players) and len(player_counts(variant)) == 1) or players == 1:
            return []
        unlike = list({deck.name: deck for deck in decks}.values())
        for first, other in ((unlike[a], unlike[b]) for a, b in pairs_of(len(unlike), players)):
            table = make_arm(replace(variant, decks=(first.word, *[other.word] * (players - 1))), players)
            names = first.name, *[other.name] * (players - 1)
            arms.append(replace(table, label=f"{first.name} v {other.name}", deck_names=names))
    return arms


def _matchups(arms: list[Arm], options: Options, runner: Runner) -> Summary:
    everyone = [Series(arm, options.base_seed) for arm in arms]
    stopped = play_enough(runner, [[series] for series in everyone], options, usual=PAIR_GAMES)
    matchups = [
        each
        for series in everyone
        for each in matchups_of({(series.arm.deck_names[0], series.arm.deck_names[1]): series})
    ]
    summaries = [arm_summary(series, estimates_of(series), stopped) for series in everyone]
    return summary_of("run", options, runner, arms, arms=summaries, matchups=matchups)
