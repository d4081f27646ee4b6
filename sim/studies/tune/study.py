"""Which rules would meet a designer's goals: a search, and then a confirmation on fresh deals."""

import math
from collections.abc import Iterator, Sequence
from typing import Final

from sim.contract.errors import InputError
from sim.engine.execution.runner import Runner
from sim.engine.series import Series
from sim.experiments.bounds import Bound, settle
from sim.experiments.duels import Duel, series_of, spend, with_parameters
from sim.experiments.metrics import estimates_of
from sim.experiments.options import Options
from sim.experiments.pairs import compared
from sim.experiments.ranges import Vary, read_ranges
from sim.experiments.seeds import Fresh
from sim.experiments.summaries import arm_summary, summary_of
from sim.results import formats
from sim.results.summary import Figure, Finding, Summary
from sim.studies.tune.search import Candidate, Search, read_goal
from sim.variants.arms import make_arms
from sim.variants.variant import Target
from sim.variants.writing import variant_text

GAMES: Final = 40_000
"""The most that the search spends on one candidate."""
CONFIRM_TIMES: Final = 10
"""A confirmation may play this many times as many."""
CONFIRMATIONS: Final = 5
TRADE_OFFS: Final = 3
SKILL_SECONDS: Final = 4.0
SKILL_KEPT: Final = 0.8


def tune(target: Target, vary: Vary, goals: Sequence[str], trials: int, options: Options, runner: Runner) -> Summary:
    if options.precision is not None:
        raise InputError("tune plays until each goal is decided, so it takes no --precision; --games sets the effort")
    if not goals:
        raise InputError("give at least one --goal, such as --goal 'seat_gap<=0.03'")
    if not 1 <= trials <= 10_000:
        raise InputError(f"--trials {trials}: give a number from 1 to 10,000")
    variant = options.variant(target)
    read = [read_goal(goal) for goal in goals]
    variant = variant.adapted(variant, options.base_seed, 1)  # the search's own figures are never reported
    arms = make_arms(variant)
    games = options.games_for(arms, GAMES)
    search = Search(variant, read_ranges(vary), read, options.base_seed, games, runner)
    summary = summary_of("tune", options, runner, make_arms(variant.adapted(variant, 0)), status="undecided")
    with runner.interruptible():
        search.run(trials)
        _conclude(search, summary, options, runner)
    summary.partial = runner.interrupted
    if runner.interrupted and not summary.arms:
        nearest = [each for each in search.ranked()[:TRADE_OFFS] if each.series]
        summary.arms = [
            arm_summary(s, estimates_of(s), "interrupted", point=c.point) for c in nearest for s in c.series
        ]
    return summary


def _conclude(search: Search, summary: Summary, options: Options, runner: Runner) -> None:
    """The search favours candidates that were lucky, so none of its own figures is reported."""
    ranked, tried = search.ranked(), list[tuple[Candidate, list[Bound]]]()
    # The smallest changes often lie right on a bound, so the last to be tried is the best one that looked safe.
    rest = sorted(ranked[CONFIRMATIONS - 1 :], key=lambda each: not each.sure)
    for number, candidate in enumerate([*ranked[: CONFIRMATIONS - 1], *rest[:1]]):
        if candidate.miss > 0 and number >= TRADE_OFFS:
            break
        tried.append((candidate, _confirm(search, candidate, Fresh.TUNING.seed(options.base_seed, number), runner)))
        if all(bound.status == "passed" for bound in tried[-1][1]):
            summary.status, tried = "passed", tried[-1:]
            break
    else:
        tried = tried[:TRADE_OFFS]
    summary.status = "passed" if summary.status == "passed" else "failed"

    best, bounds = tried[0]
    confirmed = list(dict.fromkeys(bound.series for bound in bounds))
    unchanged = make_arms(search.variant.adapted(search.variant, confirmed[0].seed))
    originals = [Series(arm, s.seed, tension=s.tension) for arm, s in zip(unchanged, confirmed)]
    runner.play([(original, series.totals.deals) for original, series in zip(originals, confirmed)])
    estimates = {series: estimates_of(series) for series in (*confirmed, *originals)}
    summary.arms = [
        arm_summary(
            series, estimates_of(series), "decided" if summary.status == "passed" else "max_games", point=c.point
        )
        for c, own in tried
        for series in dict.fromkeys(bound.series for bound in own)
    ] + [arm_summary(series, estimates[series], "games", label="baseline") for series in originals]
    summary.differences = compared(list(zip(originals, confirmed)), estimates)
    names = [
        goal.text + f" ({s.arm.rules.players} players)" * (len(confirmed) > 1)
        for s in confirmed
        for goal in search.goals
    ]
    summary.checks = [
        bound.verdict(name, search.is_share(bound.metric, bound.series.arm)) for name, bound in zip(names, bounds)
    ]
    summary.skipped = search.skipped
    summary.notes += [f"The search tried {len(ranked):,} candidates, in {search.games_played():,} games."]
    if summary.status == "passed":
        text = f"{best.variant.label} meets every goal on fresh deals: {summary.differences[0].text}."
        summary.findings = [Finding(kind="tuned", text=text), *_skill_warning(search, best, confirmed[0], runner)]
        summary.variant = variant_text(best.variant, "Found by sim tune, for " + " and ".join(names))
    else:
        text = f"No candidate was shown to meet every goal. The nearest is {best.variant.label}."
        ends = [key for key, values in search.ranges.items() if best.point[key] in (values[0], values[-1])]
        text += f" It lies at the end of the range of {', '.join(ends)}, so a wider range may help." * bool(ends)
        summary.findings = [Finding(kind="not_tuned", text=text)]


def _confirm(search: Search, candidate: Candidate, seed: int, runner: Runner) -> list[Bound]:
    bounds = []
    for arm in make_arms(candidate.variant.adapted(search.variant, seed)):
        series = Series(arm, seed, tension=search.tension)
        most = arm.deals_for(search.games * (CONFIRM_TIMES if candidate.miss <= 0 else 1))
        bounds += [Bound(series, goal.metric, goal.low, goal.high, most) for goal in search.goals]
    cards, alpha = search.cards, 0.05 / CONFIRMATIONS
    adapted = candidate.variant.adapted(search.variant, seed, 1)
    worths = cards.estimates(adapted, seed, search.games, alpha) if cards else {}
    settle([bound for bound in bounds if bound.metric not in worths], alpha, runner, all_or_nothing=True)
    # A clear verdict can come too early for figures that are worth showing.
    runner.play_or_raise([(s, s.arm.deals_for(search.games)) for s in dict.fromkeys(bound.series for bound in bounds)])
    for bound in bounds:
        bound.status = "undecided"
        if bound.metric in worths:
            bound.take(worths[bound.metric], search.games)
        else:
            bound.judge(estimates_of(bound.series), alpha)
    return bounds


def _skill_warning(search: Search, best: Candidate, played: Series, runner: Runner) -> Iterator[Finding]:
    """A coin toss is perfectly balanced, so see whether playing well still pays as it did."""
    arm = played.arm
    usual = arm.players[0]
    good, poor = usual.spec, with_parameters(usual.spec, mistakes=0.3)
    if usual.bot.name == "random" or usual.params.mistakes:
        good, poor = "mcts:sims=32", "random"
    before, after = (Duel(v, arm.rules.players, good, poor, played.seed) for v in (search.variant, best.variant))
    actions = estimates_of(played).estimate("length.actions").value or 1
    spend(runner, series_of([before, after]), SKILL_SECONDS, actions, most=search.games)
    then, now = before.edge(), after.edge()
    shortfall = SKILL_KEPT * (then.value or 0) - (now.value or 0)
    if then.low > 0 and shortfall > math.hypot(then.half_width, now.half_width):
        text = f"Warning: skill now matters less. The edge of {good} over {poor} falls from "
        text += f"{formats.stated(before.gain(), not before.by_score, True)} to "
        text += f"{formats.points(after.gain(), after.by_score)}."
        yield Finding(kind="low_skill", text=text, estimate=Figure.of(after.gain()), command=after.command)
