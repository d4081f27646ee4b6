"""Trains the learned bot, and measures it: its learning curve, a ladder, and how its play differs."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Final

from sim.contract.errors import InputError
from sim.engine.arm import Arm
from sim.engine.declarations import require_declared
from sim.engine.execution.runner import Runner
from sim.engine.series import Series
from sim.experiments.bot_notes import late_gain
from sim.experiments.disagreements import departures
from sim.experiments.duels import Duel, seated, seconds_per_game, spend
from sim.experiments.metrics import estimates_of
from sim.experiments.options import Options
from sim.experiments.pairs import compared
from sim.experiments.play import play_enough
from sim.experiments.summaries import arm_summary, summary_of
from sim.learning.bot_file import Point, StoredBot, encoded
from sim.plugins.catalog import Source, bots_for
from sim.results import formats
from sim.results.summary import BOT_FILE, CurvePoint, Figure, Finding, Stopped, Summary, Training
from sim.stats.intervals import USUAL, Estimate
from sim.variants.arms import player_counts
from sim.variants.bot_specs import HEURISTIC, key_prefix, learner
from sim.variants.learners import as_trained, model_for, stored_bot, taught
from sim.variants.variant import Target, Variant

GENERIC_RIVALS: Final = ("random", "greedy", "mcts")
SECONDS: Final = 2.0
"""Of one core, for each table that is played."""
MOST_GAMES: Final = 100_000
MOST_DECISIONS: Final = 20_000
WORTH_MORE: Final = 0.02
PILOT_GAMES: Final = 64


def train(target: Target, effort: float, start: Path | None, against: str, options: Options, runner: Runner) -> Summary:
    variant = options.variant(target)
    own = [name for name, (_, generic) in bots_for(variant.source).items() if not generic]
    rivals = list(dict.fromkeys(variant.bots if options.bots else [*own, *GENERIC_RIVALS]))
    players, *more = variant.players or player_counts(replace(variant, bots=()) if options.bots else variant)
    if more:
        raise InputError("a bot is trained for one player count; give --players a single number")
    if BOT_FILE in rivals:
        raise InputError(f"{BOT_FILE} is the name of the new bot; give the rival as ./{BOT_FILE}")
    _check_bot_keys(variant, rivals)
    variant = as_trained(variant, [str(start)] if start else [])
    arms = [seated(variant, players, [rival]) for rival in rivals]
    learner(variant.source, effort=effort)  # checks its range
    first = stored_bot(str(start), variant, arms[0].rules) if start else None
    lazy = model_for(variant.source, arms[0].rules, effort, options.base_seed, first)
    if against:
        arms.append(seated(variant, players, [against]))
        lazy = taught(lazy, arms[-1], variant.source)

    summary = summary_of("train", options, runner, arms[:1]).model_copy(update={"notes": list(arms[0].sheets_read)})
    with runner.interruptible():
        require_declared(arms[0], is_read=True)
        runner.prepare([arms[-1].plan] * bool(against))
        lazy.prepare([lazy], runner)
        bot, data = lazy.bot, encoded(lazy.bot)
        training = summary.training = _training(bot, data)
        summary.findings = list(_verdicts(bot))
        _measure(summary, training, replace(variant, bot_files={BOT_FILE: data}), arms, options, runner)
    summary.partial = runner.interrupted
    return summary


def _check_bot_keys(variant: Variant, rivals: list[str]) -> None:
    prefixes = tuple(key_prefix(variant.source, spec) for spec in rivals)
    for setting in variant.settings:
        if setting.key.startswith("bot.") and not setting.key.startswith(prefixes):
            raise InputError(f"{setting.key}: no rival has that name; --effort and --seed set the training")


def _training(bot: StoredBot, data: bytes) -> Training:
    history = bot.history
    return Training(
        effort=history.effort,
        decisions=history.decisions,
        kept=history.kept,
        yardstick="its last checkpoint" if bot.shape.heuristic is None else "the heuristic",
        curve=[_curve_point(point) for point in history.curve],
        by_score=history.by_score,
        bot=data,
    )


def _curve_point(point: Point) -> CurvePoint:
    figures = {name: Figure.of(each) for name, each in point if isinstance(each, Estimate)}
    return CurvePoint(decisions=point.decisions, **figures)


def _verdicts(bot: StoredBot) -> Iterator[Finding]:
    history, edge, by_score = bot.history, bot.history.edge, bot.history.by_score
    if not history.decisions:
        yield Finding(kind="no_choices", text="There was nothing to learn: no seat was ever seen to have a choice.")
    if edge:
        points, lead = f"in the heuristic's place it {formats.effect(edge, by_score)}", formats.lead(edge, by_score)
        if edge.low > 0 and not bot.network.follows:
            better = f"gains {lead}" if by_score else f"wins {lead} more often"
            text = f"It beats the heuristic: in its place it {better}."
            yield Finding(kind="stronger", text=text, estimate=Figure.of(edge))
        else:
            then = f" So {BOT_FILE} plays just as the heuristic does." * bot.network.follows
            text = f"It is no better than the heuristic: {points}.{then}"
            yield Finding(kind="no_better", text=text, estimate=Figure.of(edge))
    if history.kept < history.decisions:
        text = f"Training went backward, so the checkpoint at {history.kept:,} decisions was kept."
        yield Finding(kind="went_backward", text=text)
    elif gain := late_gain(history):
        text = f"It is still improving: the second half of its training gained {formats.lead(gain, by_score)}. "
        text += f"Try --effort {4 * history.effort:g}, or --from its {BOT_FILE}."
        yield Finding(kind="still_improving", text=text, estimate=Figure.of(gain))
    elif history.late_gain:
        text = f"The second half of its training {formats.effect(history.late_gain, by_score)}, so more effort would "
        text += "gain little." if history.late_gain.high < WORTH_MORE * history.scale else "perhaps gain something."
        yield Finding(kind="late_training", text=text, estimate=Figure.of(history.late_gain))


def _measure(
    summary: Summary, training: Training, variant: Variant, rivals: list[Arm], options: Options, runner: Runner
) -> None:
    players, seed = rivals[0].rules.players, options.base_seed
    ours = Series(replace(seated(variant, players, [BOT_FILE]), label=BOT_FILE), seed, tension=options.tension)
    runner.play([(ours, min(PILOT_GAMES, options.games_or(PILOT_GAMES)))])
    actions = estimates_of(ours).estimate("length.actions").value or 1

    def play(group: list[Series]) -> None:
        if options.games is None and options.precision is None:
            spend(runner, group, SECONDS * min(training.effort, 1), actions, MOST_GAMES)
        elif play_enough(runner, [group], options) == "interrupted":
            raise KeyboardInterrupt

    duels = {arm: Duel(variant, players, BOT_FILE, arm.specs[0], seed) for arm in rivals}
    for duel in duels.values():
        play(duel.series)
        summary.contests.append(duel.contest("ladder"))
    summary.findings += _ladder_verdict(list(duels.values()), variant.source)

    # Its play is set beside the heuristic's, which it began from; or else beside its hardest rival's.
    rival = min(duels, key=lambda arm: (arm.specs[0] != HEURISTIC, duels[arm].edge().value or 0))
    theirs = Series(replace(rival, label=rival.specs[0]), seed, tension=options.tension)
    play([theirs, ours])
    estimates = {series: estimates_of(series) for series in (theirs, ours)}
    stopped: Stopped = "precision" if options.half_width else "games"
    summary.arms = [arm_summary(series, estimates[series], stopped) for series in estimates]
    summary.differences = compared([(theirs, ours)], estimates)
    text = f"With it in every seat, in place of {rival.specs[0]}, {summary.differences[0].text}."
    summary.findings.append(Finding(kind="difference", text=text, players=players))
    affordable = SECONDS / seconds_per_game(rival, actions) * actions
    decisions = round(min(affordable, MOST_DECISIONS) * min(training.effort, 1))
    training.rival, training.departures = rival.specs[0], departures(ours.arm, rival, seed, decisions)


def _ladder_verdict(duels: list[Duel], source: Source) -> list[Finding]:
    """With rival teams a duel's edge is one team's, which says nothing of who plays better."""
    if len(source.game.team_names) > 1:
        return []
    edges = {duel.against: duel.edge(USUAL / len(duels)) for duel in duels}
    groups = {
        "beats": [name for name, edge in edges.items() if edge.low > 0],
        "is not clearly better or worse than": [name for name, edge in edges.items() if edge.low <= 0 <= edge.high],
        "loses to": [name for name, edge in edges.items() if edge.high < 0],
    }
    text = "; it ".join(f"{verb} {', '.join(names)}" for verb, names in groups.items() if names)
    written = [name for name in groups["loses to"] if name in bots_for(source) and name not in GENERIC_RIVALS]
    advice = f" If {written[0]} were named `heuristic`, training would start from it." if written else ""
    return [Finding(kind="ladder", text=f"On the ladder it {text}." + advice * (HEURISTIC not in bots_for(source)))]
