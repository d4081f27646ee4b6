"""What many tests need: an arm, a position to set up by hand, and the figures of a run."""

import sys
from pathlib import Path

import pytest

from sim import Rng
from sim.backends.base import Needs
from sim.backends.layout import layout_of
from sim.backends.memory import allocate
from sim.contract.play import start_stream
from sim.engine.execution.runner import Runner
from sim.engine.series import Series
from sim.engine.session import Session
from sim.experiments.metrics import as_one_training
from sim.experiments.options import Options, one_arm
from sim.studies.run import run

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
GAUNTLET = ROOT / "benchmarks" / "games"
SMUGGLER = ROOT / "benchmarks" / "games" / "smuggler.py"
COIN = ROOT / "benchmarks" / "coin.py"
KUHN = ROOT / "benchmarks" / "games" / "kuhn.py"
POSIX = pytest.mark.skipif(sys.platform == "win32", reason="needs signals or symbolic links")


def arm(target, players=None, bots="random", rules=(), **options):
    return one_arm(target, Options(players=players, bots=bots, set=rules, **options))


def position(target, players=None, rules=(), *, bots="random", game=0, mode="plain"):
    """A game just after its set-up, with every index and field checked.

    Change `session.state` by hand, list `session.legal()`, and take an action with `session.advance(action)`.
    """
    session = Session(arm(target, players, bots, rules).plan, 0, mode=mode, needs=Needs(True, True))
    session.begin(game)
    return session


def states(session, most=100_000):
    """Let the bots play on, giving the state before the first action and after each."""
    yield session.state
    for _ in range(most):
        if session.state.player < 0:
            return
        session.advance(session.decide())
        yield session.state


def new_rng(state=1):
    rng = allocate(layout_of(Rng))
    start_stream(rng, state)
    return rng


def fill(array, values):
    """Set a whole array. Items beyond `values` become 0."""
    values = list(values)
    for index in range(len(array)):
        array[index] = values[index] if index < len(values) else 0


def study(function, *args, **options):
    with Runner() as runner:
        return function(*args, Options(**options), runner)


def metrics(target, games, **options):
    """The figures of a seeded run, each with `value`, `low` and `high`."""
    return study(run, target, games=games, **options).arms[0].metrics


def one_training(target, games, **options):
    """The wins of the first bot as it was trained this once, so without the luck of training."""
    series = Series(arm(target, **options), 0)
    with Runner() as runner:
        runner.play([(series, series.arm.deals_for(games))])
    return as_one_training(series).estimate(f"win.bot.{series.arm.entrants[0]}")


def near(figure, truth):
    """Whether the truth lies within about four standard errors, which chance alone almost never fails."""
    return figure.value - 2 * (figure.value - figure.low) <= truth <= figure.value + 2 * (figure.high - figure.value)


def covers(figure, truth):
    return figure.low <= truth <= figure.high


def game_file(folder, name="game", **parts):
    """A two-player race to 10, with any of its parts replaced."""
    parts = {"top": "", "fields": "pass", "legal": "moves.add(1)\nmoves.add(2)", "apply": "pass", "more": ""} | parts
    indented = {key: text.replace("\n", "\n    ") for key, text in parts.items()}
    path = folder / f"{name}.py"
    path.write_text(GAME_FILE.format(**indented | {"top": parts["top"]}))
    return path


GAME_FILE = """from sim import *
class Rules(BaseRules):
    goal: int = rule(10, "Points that win", 1, 20)
{top}
class State(BaseState):
    score: Array[I8] = array(2)
    {fields}
def legal(s, rules, moves):
    {legal}
def apply(s, rules, action, rng):
    {apply}
    s.score[s.player] += action
    if s.score[s.player] >= rules.goal:
        declare_winner(s, s.player)
    else:
        s.player = 1 - s.player
GAME = Game(name="race", rules=Rules, state=State, legal=legal, apply=apply, {more})
"""


def later(wins):
    """An `apply` for one player, whose first action is judged only at the next, where no trial of it can see."""
    return f"if s.said == 0:\n    s.said = action\n    return\ns.player = OVER\nif {wins}: declare_winner(s, 0)\nreturn"
