"""What many tests need: an arm, a position to set up by hand, and the figures of a run."""

from pathlib import Path

from sim import Rng
from sim.engine.layout import layout_of
from sim.engine.memory import allocate
from sim.engine.runner import Runner
from sim.engine.table import Table
from sim.studies.options import Options
from sim.studies.replay import one_arm
from sim.studies.run import run

ROOT = Path(__file__).parent.parent


def arm(target, players=None, bots="random", rules=(), **options):
    return one_arm(target, Options(players=players, bots=bots, set=rules, **options))


def position(target, players=None, rules=(), *, bots="random", game=0, mode="plain"):
    """A game just after its set-up, with every index and field checked.

    Change `table.state` by hand, list `table.legal()`, and take an action with `table.advance(action)`.
    """
    table = Table(arm(target, players, bots, rules).plan, 0, mode=mode)
    table.begin(game)
    return table


def states(table, most=100_000):
    """Let the bots play on, giving the state before the first action and after each."""
    yield table.state
    for _ in range(most):
        if table.state.player < 0:
            return
        table.advance(table.decide())
        yield table.state


def new_rng(state=1):
    rng = allocate(layout_of(Rng))
    rng._state = state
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


def near(figure, truth):
    """Whether the truth lies within about four standard errors, which chance alone almost never fails."""
    return figure.value - 2 * (figure.value - figure.low) <= truth <= figure.value + 2 * (figure.high - figure.value)
