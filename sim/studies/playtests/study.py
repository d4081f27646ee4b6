"""Games that people played, beside the simulation."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Final

import numpy as np

from sim.engine.execution.runner import Runner
from sim.engine.series import Series
from sim.experiments.duels import seated, with_parameters
from sim.experiments.metrics import estimates_of
from sim.experiments.options import Options
from sim.experiments.play import play_games
from sim.experiments.summaries import arm_summary, summary_of
from sim.inputs.shell import command_line, without_bots
from sim.results import formats
from sim.results.summary import Agreement, Figure, Finding, Summary
from sim.stats.intervals import Estimate, pooled
from sim.stats.totals import Rows, joined
from sim.studies.playtests.log import Log, Played
from sim.studies.playtests.questions import Answer, Question, Simulated, answer, questions_for
from sim.variants.arms import player_counts
from sim.variants.bot_specs import default_bot
from sim.variants.variant import Target

FALSE_ALARMS: Final = 0.02
"""For all the questions together."""
GAMES: Final = 10_000
CASUAL: Final = (0.1, 0.3)

Answers = list[tuple[Question, Answer]]


def playtests(target: Target, file: Path, first_seat: int | None, options: Options, runner: Runner) -> Summary:
    variant = options.variant(target)
    game = variant.source.game
    log = Log(file, game, player_counts(variant)[0], first_seat)
    real, warnings = log.games, log.warnings
    if options.copies:
        options.copies.add_file(file)
    usual = variant.bots[0] if variant.bots else default_bot(variant.source)
    others = (
        [] if "mistakes" in usual or usual == "random" else [with_parameters(usual, mistakes=share) for share in CASUAL]
    )
    levels = list(dict.fromkeys([usual, *variant.bots, *others, "random"]))
    rows: dict[tuple[str, int], list[Rows]] = {
        (bot, n): [] for bot in levels for n in sorted({each.players for each in real})
    }
    tables = {
        (bot, players): Series(
            replace(seated(variant, players, [bot]), label=bot), options.base_seed, on_rows=own.append, full_rows=True
        )
        for (bot, players), own in rows.items()
    }
    play_games(runner, tables.values(), options.games_for([each.arm for each in tables.values()], GAMES))
    if runner.interrupted:
        raise KeyboardInterrupt
    first = next(iter(tables.values()))
    questions = list(questions_for(first.arm, max(each.players for each in real)))
    answers: dict[str, Answers] = {}
    for bot in levels:
        simulated = {n: _simulated(tables[bot, n], rows[bot, n]) for its, n in tables if its == bot}
        answers[bot] = [
            (each, found) for each in questions if (found := answer(each, real, simulated, options.base_seed))
        ]
    usual_tables = [series for (bot, _), series in tables.items() if bot == usual]
    if any(each.scores for each in real) and not game.score:
        warnings.append(f"The scores were not used, since {game.name} declares none.")
    return summary_of(
        "playtests",
        options,
        runner,
        [each.arm for each in tables.values()],
        arms=[arm_summary(each, estimates_of(each), "games") for each in tables.values()],
        findings=[*_disagreements(answers[usual], usual), *_likeness(answers, first), *_minutes(real, usual_tables)],
        agreements=[_agreement(bot, *pair, len(own)) for bot, own in answers.items() for pair in own],
        warnings=warnings,
        notes=[f"{file}: {formats.plural(len(real), 'real game')}."],
    )


def _simulated(series: Series, rows: list[Rows]) -> Simulated:
    teams = series.arm.game.team_names
    share = estimates_of(series).estimate(f"win.team.{teams[0]}").value if teams else 0
    return Simulated(series.arm, joined(rows), share or 0)


def _differs(found: Answer, among: int) -> bool:
    return found.chance < FALSE_ALARMS / among


def _agreement(bot: str, question: Question, found: Answer, among: int) -> Agreement:
    bots = Figure(value=found.bots, low=found.low, high=found.high)
    return Agreement(
        bot=bot,
        about=question.about,
        share=question.share,
        games=found.games,
        people=found.people,
        bots=bots,
        differs=_differs(found, among),
    )


def _disagreements(answers: Answers, bot: str) -> Iterator[Finding]:
    odd = [(question, found) for question, found in answers if _differs(found, len(answers))]
    for question, found in odd:
        people, low, high = (formats.number(each, question.share) for each in (found.people, found.low, found.high))
        text = f"People and {bot} disagree on {question.about}: {people} at your table, where "
        text += f"{formats.plural(found.games, 'game')} of the bots would give {low} to {high}."
        yield Finding(
            kind="disagreement", text=text, size=1, estimate=Figure(value=found.bots, low=found.low, high=found.high)
        )
    if not odd:
        text = f"Nothing at your table differs from {bot} by more than so few games explain."
        for question, found in answers[:1]:
            size = formats.number(found.high - found.low, question.share)
            if found.high > found.low:
                text += f" A difference in {question.about} of {size} would probably have been seen."
        yield Finding(
            kind="agreement", text=text if answers else "The sheet has no winners, rounds or scores to compare."
        )


def _likeness(answers: dict[str, Answers], first: Series) -> Iterator[Finding]:
    if not next(iter(answers.values())) or len(answers) < 2:
        return
    nearest = min(answers, key=lambda bot: sum(found.distance**2 for _, found in answers[bot]))
    fit = [bot for bot, own in answers.items() if not any(_differs(found, len(own)) for _, found in own)]
    text = f"Of the levels of bot, {nearest} is most like your table"
    if nearest not in fit:
        text += ", though it differs too: see whether the table plays the rules that are simulated."
    else:
        rest = [bot for bot in fit if bot != nearest]
        text += f", but these games cannot tell it from {', '.join(rest)}." if rest else ", and the only one that fits."
    yield Finding(
        kind="likeness", text=text, next=command_line(["sim", "run", *without_bots(first.arm.words), "--bots", nearest])
    )


def _minutes(real: Sequence[Played], tables: list[Series]) -> Iterator[Finding]:
    """A round takes longer with more players, so the pace is reckoned for each player's part of it."""
    timed = [each for each in real if each.minutes and each.rounds]
    if len(timed) < 2:
        if any(each.minutes for each in real):
            yield Finding(kind="minutes", text="To turn rounds into minutes, two games or more must have both.")
        return
    minutes, turns = np.array([(each.minutes, each.rounds * each.players) for each in timed], float).T
    pace = pooled(minutes, turns, (0, math.inf))
    for series in tables:
        players, estimates = series.arm.rules.players, estimates_of(series)
        mean, long = (
            _product(pace, estimates.estimate(name), players) for name in ("length.rounds", "length.rounds.p95")
        )
        text = f"At your table's pace, a simulated game of {players} takes {formats.stated(mean, False)} minutes, "
        yield Finding(
            kind="minutes",
            text=text + f"and 19 in 20 end within {formats.stated(long, False)}.",
            players=players,
            estimate=Figure.of(mean),
        )


def _product(pace: Estimate, rounds: Estimate, players: int) -> Estimate:
    return Estimate(
        (pace.value or 0) * (rounds.value or 0) * players,
        pace.low * rounds.low * players,
        pace.high * rounds.high * players,
    )
