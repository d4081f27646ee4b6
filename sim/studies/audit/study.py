"""What is wrong with a game. docs/audit.md gives each test and its threshold."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Final

from sim.contract.errors import InputError
from sim.contract.values import about
from sim.engine.execution.runner import Runner
from sim.engine.series import Series
from sim.engine.tension import UNKNOWN
from sim.experiments.cards.appraisal import Appraisal, usual_bot
from sim.experiments.duels import seated, spend, with_parameters
from sim.experiments.findings import MOSTLY_STALLED, THRESHOLDS, Reader, ranked, run_command
from sim.experiments.metrics import as_one_training, estimates_of
from sim.experiments.nearby_values import neighbours, readings
from sim.experiments.options import Options, require_effort
from sim.experiments.pairs import change_of, paired
from sim.experiments.play import play_enough, sparing_learner
from sim.experiments.summaries import arm_summary, summary_of
from sim.inputs.shell import command_line, without_bots
from sim.results import formats
from sim.results.summary import CardWorth, Effect, Figure, Finding, Stopped, Summary
from sim.stats.intervals import USUAL, Estimate, score_scale
from sim.stats.metrics import GAP, STALLS
from sim.studies.audit.challenger import challenge
from sim.studies.audit.probes import Probes, retested
from sim.studies.audit.stalling import stalling
from sim.variants.arms import player_counts
from sim.variants.bot_specs import HEURISTIC, default_bot
from sim.variants.rules import declared
from sim.variants.syntax import Setting
from sim.variants.variant import Target, Variant

FALSE_ALARMS: Final = 0.01
KINDS: Final = 12
"""The kinds of finding that can be false alarms. `rests_on_invented_rule` only follows another."""
SECONDS: Final = 95.0
"""Of one core, at an effort of 1."""
TRAINING: Final = 0.8
"""The challenger's effort, at an effort of 1."""
CARDS_SHARE: Final = 0.6
ONLY_WITH: Final = "With the challenger in every seat: "
FOREGONE: Final = 0.49
"""From an even chance. No action or card can then be seen to matter."""
PILOT_GAMES: Final = 64
SEARCH: Final = 24
UNADAPTED: Final = (
    "The learned bot is not trained again for each step in a rule, or for an action that it gives up, so it may"
    " overstate what they cost. `sim compare` trains it for a change of rules."
)


def audit(target: Target, effort: float, options: Options, runner: Runner) -> Summary:
    require_effort(effort)
    variant = options.variant(target).without_training()
    if len(set(variant.bots)) > 1:
        raise InputError("an audit seats its own rivals; give --bots one bot for all")
    counts = player_counts(variant)
    audits = [_Audit(variant, players, options, runner, effort, len(counts)) for players in counts]
    with runner.interruptible():
        for each in audits:
            each.run()
    stopped: Stopped = "interrupted" if runner.interrupted else "precision" if options.half_width else "games"
    skipped = {what: why for each in audits for what, why in each.skipped.items()}
    if audits[0].base.arm.plan.lead_source == UNKNOWN or variant.source.game.teams:
        skipped["runaway_leader, last_move_decides"] = "these need rivals without teams, and a score or the learned bot"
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
        cards=[card for each in audits for card in each.cards],
    )


class _Audit:
    """The audit of one player count."""

    def __init__(
        self, variant: Variant, players: int, options: Options, runner: Runner, effort: float, of: int
    ) -> None:
        usual = default_bot(variant.source)
        # Random play says nothing about what an action is worth, so a classic gets a small search.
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
        self.named, self.training = (
            variant.bots[0] if variant.bots else "",
            max(float(f"{TRAINING * effort / of:.2g}"), 0.001),
        )
        self.learner = sparing_learner(self.training)
        self.cards: list[CardWorth] = []
        self.skipped: dict[str, str] = {}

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
        challenged = list(challenge(probes, self.learner))
        problems = self.retried_with_stronger_bots(problems)
        self.findings = list(problems)
        self.findings += challenged
        if estimates_of(base).estimate(STALLS).low > MOSTLY_STALLED:
            self.skipped["actions, styles, skill and cards"] = "nearly every game is unfinished"
        elif any(each.kind == "lopsided" and each.size > FOREGONE and each.holds for each in problems):
            self.skipped["actions, styles, skill and cards"] = "nearly every game has the same result"
        else:
            for probe in (
                probes.prices,
                partial(stalling, probes),
                probes.styles,
                probes.exploit,
                probes.skill,
                self.appraise,
            ):
                self.findings += probe()
        problems = [each for each in problems if not each.text.startswith(ONLY_WITH)]
        steps = self.play_steps(problems)
        self.effects = self.rank_steps(steps)
        self.findings += self.flips(problems, steps)
        for finding in self.findings:
            finding.next = finding.next or self.next_command(finding, steps)
            if probes.outmatched:
                finding.holds = finding.games_to_settle = None

    def appraise(self) -> list[Finding]:
        """With the user's bot if one was named, and else with the one that `sim cards` would use."""
        probes, players = self.probes, self.base.arm.rules.players
        variant, seconds = replace(self.variant, bots=()), CARDS_SHARE * probes.seconds
        bot = self.named or (HEURISTIC if usual_bot(variant, 1) == HEURISTIC else self.learner)
        appraisal = Appraisal(variant.without_training(), players, bot, self.base.seed, seconds / 2, self.runner)
        if appraisal.has_cards:
            appraisal.run()
            self.cards, self.skipped = appraisal.cards, self.skipped | appraisal.skipped
            probes.notes += appraisal.notes
        return appraisal.findings

    def next_command(self, finding: Finding, steps: dict[str, tuple[Setting, Series]]) -> str:
        """The step in one rule that did most against it, if one did; else a closer look."""
        words = self.base.arm.words
        if finding.kind == "uneven_content" and self.cards:
            return command_line(["sim", "cards", *without_bots(words)])
        if finding.kind in THRESHOLDS and len(steps) > 1:
            gauges = {name: _gauge(finding, series) for name, (_, series) in steps.items()}
            if gauges[best := min(gauges, key=lambda name: gauges[name].high)].high < gauges[""].low:
                return command_line(["sim", "compare", *words, "--try", best])
        return command_line(["sim", "replay", *words, "--explain", "--pick", "typical"])

    def retried_with_stronger_bots(self, problems: list[Finding]) -> list[Finding]:
        """Each problem at both levels of skill. A learned bot may also bring out some of its own."""
        learned = self.probes.strong == self.learner
        if not (problems or learned):
            return []
        arm = seated(self.variant, self.base.arm.rules.players, [self.probes.strong])
        strong = Series(arm, self.base.seed, tension=True)
        self.spend([strong], 0.18)
        reader, games = Reader(strong, estimates_of(strong), USUAL), strong.totals.games
        found = [
            retested(each, reader.gauge(each.kind, each.metric, USUAL), THRESHOLDS[each.kind], games)
            for each in problems
        ]
        for each in found:
            if each.holds is False:
                there, share = reader.estimates.estimate(each.metric), reader.estimates.metrics.is_share(each.metric)
                each.text += f" With {self.probes.strong}, {each.metric} is {formats.stated(there, share)}."
        known = {(each.kind, each.metric) for each in problems}
        for each in Reader(strong, reader.estimates, self.probes.alpha).problems() if learned else ():
            if (each.kind, each.metric) not in known:
                found.append(each.model_copy(update={"text": ONLY_WITH + each.text, "holds": True}))
        return found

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
        names = GAP if players > 1 and not teams else self.base.arm.goal, "length.rounds"
        effects = []
        for setting, series in others:
            pair = paired(plain, series)
            changes = {name: change_of(pair, name, 2 * len(others)) for name in names}
            effects.append(Effect(key=setting.key, value=setting.value, players=players, metrics=changes))
        goal, rounds = (as_one_training(self.base).estimate(name) for name in names)
        scale = score_scale(goal, self.base.totals.deals) if names[0].startswith("score.") else 1

        def sure_size(effect: Effect) -> float:
            balance, length = (max(change.low, -change.high, 0) for change in effect.metrics.values())
            return balance / scale + min(length / (rounds.value or 1), 1) / 4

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
            gauge = partial(_gauge, problem)
            threshold, level = THRESHOLDS[problem.kind], base.gauge(problem.kind, problem.metric, USUAL).low
            setting, series = min(doubtful, key=lambda step: gauge(step[1]).high)
            if gauge(series).low >= threshold:
                continue
            self.spend([series], 0.06 / len(problems))
            there = gauge(series, self.probes.alpha / len(doubtful))
            # It is gone if it is surely under the threshold, or may well be and is surely below half of what it was.
            if there.high < threshold or (there.low < threshold and there.high < level / 2):
                yield _flip(problem, setting, series)


def _gauge(problem: Finding, series: Series, alpha: float = USUAL) -> Estimate:
    estimates = estimates_of(series)
    if problem.metric not in estimates.metrics.names or (problem.metric.startswith("tension.") and not series.tension):
        return Estimate(None, -math.inf, math.inf)
    return Reader(series, estimates, alpha).gauge(problem.kind, problem.metric, alpha)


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
