"""How far a run's bots can be trusted: whether a stronger bot that is at hand moves a headline figure."""

from typing import Final, NamedTuple

from sim.contract.errors import InputError, PlayError
from sim.engine.execution.runner import Runner
from sim.engine.series import Series
from sim.experiments.bot_notes import late_gain
from sim.experiments.duels import Duel, play_each, seated, seconds_per_game
from sim.experiments.metrics import estimates_of
from sim.inputs.shell import command_line, without_bots
from sim.learning.bot_file import History
from sim.learning.jobs import LazyModel
from sim.results import formats
from sim.results.summary import Figure, Finding
from sim.stats.differences import Differences
from sim.stats.estimates import Estimates
from sim.stats.intervals import Estimate
from sim.stats.metrics import STALLS, headlines
from sim.variants.bot_specs import HEURISTIC
from sim.variants.syntax import Setting
from sim.variants.variant import Variant

FALSE_ALARMS: Final = 0.01
LEADING: Final = 3.0
"""The size of a finding that comes before all others."""
SMALLEST_STUDY: Final = 1000
"""With fewer games, the study's own intervals hide whatever a short search could show."""
SECONDS: Final = 1.5
"""Of one core, for a table of searches."""
GAMES: Final = (48, 300)
SIMULATIONS: Final = (16, 2000)
PATIENCE: Final = 10
"""A search may stall, so its games are cut off at so many times the length within which 19 in 20 end."""


class Trust(NamedTuple):
    findings: list[Finding]
    notes: list[str]


def trust_in(variant: Variant, series: Series, estimates: Estimates, runner: Runner) -> Trust:
    """A written bot that the designer has named is what they asked about, and is not put in doubt."""
    model = series.arm.players[0].model
    if len(series.arm.lineup) > 1 or runner.interrupted:
        return Trust([], [])
    if isinstance(model, LazyModel):
        return _by_training(series, estimates, model.bot.history)
    if variant.bots or series.arm.lineup != [HEURISTIC] or series.totals.games < SMALLEST_STUDY:
        return Trust([], [])
    try:
        return _by_search(variant, series, estimates, runner)
    except (InputError, PlayError) as error:
        return Trust([], [f"The heuristic could not be tested by a search: {str(error).splitlines()[0]}"])


def _by_training(series: Series, estimates: Estimates, history: History) -> Trust:
    teams = {f"win.team.{at}": f"win.team.{name}" for at, name in enumerate(series.arm.game.team_names)}
    moves = {teams.get(name, name): move for name, move in history.late_moves.items()}
    if not (gain := late_gain(history)):
        told = history.late_gain and formats.effect(history.late_gain, history.by_score)
        return Trust([], [f"The second half of its training {told}."] * bool(told))
    text = f"In the second half of its training the bot still gained {formats.lead(gain, history.by_score)}"
    if not (name := _largest(moves, estimates)):
        return Trust([], [f"{text}, but no headline figure was seen to move beyond its interval."])
    text += f", and {_moved(name, moves[name], estimates)}. More training may move that further."
    return Trust([_doubt(series, text, name, moves[name], f"learned:effort={4 * max(history.effort, 0.25):g}")], [])


def _by_search(variant: Variant, series: Series, estimates: Estimates, runner: Runner) -> Trust:
    players, actions = series.arm.rules.players, estimates.estimate("length.actions").value or 1
    cheapest = seconds_per_game(seated(variant, players, [f"mcts:sims={SIMULATIONS[0]}"]), actions)
    if cheapest * GAMES[0] > 4 * SECONDS:
        return Trust([], ["A search is too slow here to test the heuristic in passing; `sim audit` does so."])
    games = min(max(round(SECONDS / cheapest), GAMES[0]), GAMES[1])
    sims = min(max(round(SIMULATIONS[0] * SECONDS / cheapest / games), SIMULATIONS[0]), SIMULATIONS[1])
    search, long = f"mcts:sims={sims}", estimates.estimate("length.actions.p95").value or 1
    if PATIENCE * long < series.arm.rules.max_actions:
        variant = variant.changed([Setting("max_actions", round(PATIENCE * long))])
    tables = [Series(seated(variant, players, [bot]), series.seed) for bot in (HEURISTIC, search)]
    play_each(runner, tables, games)
    pair = Differences(estimates_of(tables[0]), estimates_of(tables[1]))
    names = [*headlines(pair.names, series.arm.plays_for_score), STALLS]
    moves = {name: pair.estimate(name, FALSE_ALARMS / len(names)) for name in names}
    name = _largest({STALLS: moves[STALLS]}, estimates) or _largest(moves, estimates)
    if not name:
        share = max(pair.estimate(each).half_width for each in names if each.startswith("win."))
        length = pair.estimate("length.rounds").half_width
        text = f"A search ({search}) in every seat moved no headline figure, to within {100 * share:.0f} points"
        return Trust([], [f"{text} and {length:.2g} rounds."])
    duel = Duel(variant, players, search, HEURISTIC, series.seed)
    play_each(runner, duel.series, players * games)
    text = f"with it in every seat {_moved(name, pair.estimate(name), estimates)}."
    if len(series.arm.game.team_names) < 2 and duel.edge().low <= 0:
        return Trust([], [f"A search ({search}) is not clearly stronger than the heuristic, but {text}"])
    lead = f"beats the heuristic by {formats.lead(duel.gain(), duel.by_score)}"
    text = f"A search ({search}) {lead if len(series.arm.game.team_names) < 2 else 'plays otherwise'}, and {text}"
    return Trust([_doubt(series, text, name, pair.estimate(name), "learned")], [])


def _largest(moves: dict[str, Estimate], estimates: Estimates) -> str:
    """The figure that surely moved furthest beyond its own interval, if any did."""
    sizes = {
        name: max(move.low, -move.high) / max(estimates.estimate(name).half_width, 1e-9) for name, move in moves.items()
    }
    return max((name for name in sizes if sizes[name] > 1), key=sizes.__getitem__, default="")


def _moved(name: str, move: Estimate, estimates: Estimates) -> str:
    family, _, side = name.rpartition(".")
    names = {"win.seat": f"seat {side}'s wins", "win.team": f"the {side} team's wins", "score.seat": "the mean score"}
    what = names.get(family, "the share of games that stall" if name == STALLS else "the mean length")
    size = formats.amount(move, estimates.metrics.is_share(name), "rounds" if family == "length" else "points")
    return f"{what} {'rose' if (move.value or 0) > 0 else 'fell'} by {size}"


def _doubt(series: Series, text: str, metric: str, move: Estimate, better: str) -> Finding:
    return Finding(
        kind="weak_bots",
        text=f"Stronger play gives other figures. {text}",
        size=LEADING,
        players=series.arm.rules.players,
        metric=metric,
        estimate=Figure.of(move),
        next=command_line(["sim", "run", *without_bots(series.arm.words), "--bots", better]),
    )
