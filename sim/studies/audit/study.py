"""What is wrong with a game. docs/audit.md gives each test and its threshold."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Final

from sim.contract.errors import InputError
from sim.contract.values import about
from sim.engine.execution.runner import Runner
from sim.engine.series import Series
from sim.results import formats
from sim.results.summary import Effect, Figure, Finding, Stopped, Summary
from sim.stats.intervals import USUAL, Estimate
from sim.stats.metrics import GAP
from sim.studies.audit.probes import Probes, retested
from sim.studies.common.duels import seated, spend, with_parameters
from sim.studies.common.findings import THRESHOLDS, Reader, ranked, run_command
from sim.studies.common.metrics import estimates_of
from sim.studies.common.nearby_values import neighbours, readings
from sim.studies.common.options import Options
from sim.studies.common.pairs import change_of, paired
from sim.studies.common.play import play_enough
from sim.studies.common.summaries import arm_summary, summary_of
from sim.variants.arms import player_counts
from sim.variants.bot_specs import default_bot
from sim.variants.rules import declared
from sim.variants.syntax import Setting
from sim.variants.variant import Target, Variant

FALSE_ALARMS: Final = 0.01
KINDS: Final = 10
"""The kinds of finding that can be false alarms. `rests_on_invented_rule` only follows another."""
SECONDS: Final = 95.0
"""Of one core, at an effort of 1."""
PILOT_GAMES: Final = 64
SEARCH: Final = 24
UNADAPTED: Final = (
    "The learned bot is not trained again for each step in a rule, or for an action that it gives up, so it may"
    " overstate what they cost. `sim compare` trains it for a change of rules."
)


def audit(target: Target, effort: float, options: Options, runner: Runner) -> Summary:
    if not 0.001 <= effort <= 1000:
        raise InputError(f"--effort {effort}: give a number from 0.001 to 1000")
    variant = options.variant(target).without_training()
    if len(set(variant.bots)) > 1:
        raise InputError("an audit seats its own rivals; give --bots one bot for all")
    counts = player_counts(variant)
    audits = [_Audit(variant, players, options, runner, effort, len(counts)) for players in counts]
    with runner.interruptible():
        for each in audits:
            each.run()
    stopped: Stopped = "interrupted" if runner.interrupted else "precision" if options.half_width else "games"
    skipped = {}
    if variant.source.game.evaluate is None or variant.source.game.teams:
        skipped["runaway_leader, last_move_decides"] = "these need rivals without teams, and the game's `evaluate`"
    return summary_of(
        "audit",
        options,
        runner,
        [each.base.arm for each in audits],
        arms=[arm_summary(each.base, estimates_of(each.base), stopped) for each in audits],
        findings=ranked([finding for each in audits for finding in each.findings], len(counts) > 1),
        effects=[effect for each in audits for effect in each.effects],
        contests=[contest for each in audits for contest in each.probes.contests],
        notes=[note for each in audits for note in each.probes.notes]
        + [UNADAPTED] * bool(audits[0].base.arm.plan.models),
        skipped=skipped,
    )


class _Audit:
    """The audit of one player count."""

    def __init__(
        self, variant: Variant, players: int, options: Options, runner: Runner, effort: float, of: int
    ) -> None:
        usual = default_bot(variant.source)
        # Random play says nothing about what an action is worth, so a game without a heuristic gets a small search.
        bot = variant.bots[0] if variant.bots else usual if usual != "random" else f"mcts:sims={SEARCH}"
        self.variant, self.options, self.runner = replace(variant, bots=(bot,)), options, runner
        self.base = Series(seated(variant, players, [bot]), options.base_seed, tension=True)
        player = self.base.arm.players[0]
        sims = dict(player.params)["sims"] if player.generic and player.bot.name == "mcts" else None
        strong = with_parameters("mcts", sims=min(4 * sims, 10**6) if sims else SEARCH)
        alpha = FALSE_ALARMS / KINDS / of
        self.probes = Probes(self.variant, self.base, bot, strong, runner, SECONDS * effort / of, 0, alpha)
        self.findings: list[Finding] = []
        self.effects: list[Effect] = []

    def spend(self, series: list[Series], share: float) -> None:
        spend(self.runner, series, share * self.probes.seconds, self.probes.actions)

    def run(self) -> None:
        probes, base, options = self.probes, self.base, self.options
        self.runner.play([(base, min(PILOT_GAMES, options.games_or(PILOT_GAMES)))])
        probes.actions = estimates_of(base).estimate("length.actions").value or 1
        if options.games is None and options.precision is None:
            self.spend([base], 0.10)
        else:
            play_enough(self.runner, [[base]], options)
        problems = Reader(base, estimates_of(base), probes.alpha).problems()
        self.findings = problems  # in case of Ctrl-C
        probes.find_stronger_bot()
        problems = self.retried_with_stronger_bots(problems)
        self.findings = list(problems)
        for probe in (probes.prices, probes.styles, probes.exploit, probes.skill):
            self.findings += probe()
        steps = self.play_steps(problems)
        self.effects = self.rank_steps(steps)
        self.findings += self.flips(problems, steps)
        for finding in self.findings if probes.outmatched else ():
            finding.holds = finding.games_to_settle = None

    def retried_with_stronger_bots(self, problems: list[Finding]) -> list[Finding]:
        if not problems:
            return []
        arm = seated(self.variant, self.base.arm.rules.players, [self.probes.strong])
        strong = Series(arm, self.base.seed, tension=True)
        self.spend([strong], 0.18)
        reader, games = Reader(strong, estimates_of(strong), USUAL), strong.totals.games
        return [
            retested(each, reader.gauge(each.kind, each.metric, USUAL), THRESHOLDS[each.kind], games)
            for each in problems
        ]

    def play_steps(self, problems: list[Finding]) -> dict[str, tuple[Setting, Series]]:
        """Every rule's neighbours on the same deals. The key "" holds the unchanged rules."""
        arm, kinds = self.base.arm, {each.kind for each in problems}
        tension = bool(kinds & {"runaway_leader", "last_move_decides"})
        settings = [*neighbours(arm.rules), *[Setting("max_rounds", 2 * arm.rules.max_rounds)] * ("stalls" in kinds)]
        steps = {"": (Setting("", None), Series(arm, self.base.seed, tension=tension))}
        for setting in settings:
            try:
                changed = seated(self.variant.changed([setting]), arm.rules.players, [self.probes.bot])
            except InputError:
                continue  # the step contradicts another rule
            steps[str(setting)] = setting, Series(changed, self.base.seed, tension=tension)
        self.spend([series for _, series in steps.values()] if len(steps) > 1 else [], 0.22)
        return steps

    def rank_steps(self, steps: dict[str, tuple[Setting, Series]]) -> list[Effect]:
        """By the move in balance, plus a quarter of the relative move in length."""
        (_, plain), *others = steps.values()
        teams, players = self.base.arm.game.team_names, self.base.arm.rules.players
        names = f"win.team.{teams[0]}" if teams else GAP if players > 1 else "win.seat.1", "length.rounds"
        effects = []
        for setting, series in others:
            pair = paired(plain, series)
            changes = {name: change_of(pair, name, 2 * len(others)) for name in names}
            effects.append(Effect(key=setting.key, value=setting.value, players=players, metrics=changes))
        rounds = estimates_of(self.base).estimate(names[1]).value or 1

        def sure_size(effect: Effect) -> float:
            balance, length = (max(change.low, -change.high, 0) for change in effect.metrics.values())
            return balance + min(length / rounds, 1) / 4

        return sorted(effects, key=sure_size, reverse=True)

    def flips(self, problems: list[Finding], steps: dict[str, tuple[Setting, Series]]) -> Iterator[Finding]:
        """Findings that are gone under another reading, or one step away in a rule that we made up."""
        fields = dict(declared(self.base.arm.game.rules))
        doubtful = [
            (setting, series)
            for setting, series in list(steps.values())[1:]
            if about(fields[setting.key]).origin == "invented"
            or (readings(fields[setting.key]) and about(fields[setting.key]).origin == "inferred")
        ]
        base = Reader(self.base, estimates_of(self.base), USUAL)
        for problem in problems if doubtful else ():

            def gauge(series: Series, alpha: float = USUAL, problem: Finding = problem) -> Estimate:
                estimates = estimates_of(series)
                if problem.metric not in estimates.metrics.names:
                    return Estimate(None, -math.inf, math.inf)
                return Reader(series, estimates, alpha).gauge(problem.kind, problem.metric, alpha)

            threshold, level = THRESHOLDS[problem.kind], base.gauge(problem.kind, problem.metric, USUAL).low
            setting, series = min(doubtful, key=lambda step: gauge(step[1]).high)
            if gauge(series).low >= threshold:
                continue
            self.spend([series], 0.06 / len(problems))
            there = gauge(series, self.probes.alpha / len(doubtful))
            # It is gone if it is surely under the threshold, or may well be and is surely below half of what it was.
            if there.high < threshold or (there.low < threshold and there.high < level / 2):
                yield _flip(problem, setting, series)


def _flip(problem: Finding, setting: Setting, series: Series) -> Finding:
    estimates = estimates_of(series)
    there = estimates.estimate(problem.metric)
    return Finding(
        kind="rests_on_invented_rule",
        text=f"The {problem.kind} finding is gone with {setting}, a rule that the designer did not state: "
        f"{problem.metric} is then {formats.stated(there, estimates.metrics.is_share(problem.metric))}.",
        size=problem.size * 0.99,
        players=problem.players,
        metric=problem.metric,
        estimate=Figure.of(there),
        command=run_command(series) + " --tension" * series.tension,
        holds=problem.holds,
        games_to_settle=problem.games_to_settle,
    )
