"""Finds a result of chance that a game with `play` keeps only in a variable, where no bot could see it."""

from collections.abc import Iterator
from typing import Any, Final

from sim.backends.base import readable
from sim.backends.choice import waiting_variables
from sim.backends.equality import contents, differing
from sim.backends.errors import at_line
from sim.backends.layout import layout_of
from sim.backends.memory import allocate
from sim.contract.play import Rng, start_stream
from sim.engine.arm import Arm
from sim.engine.session import Session

GAMES: Final = 3
ACTIONS: Final = 150
STREAMS: Final = 12
ADVICE: Final = (
    "holds the result of chance while a seat is asked, and bots see only the state and their options."
    " Keep it in a field of the state: a plain one if all see it, or else one that is Hidden or Private"
)


def unseen_rolls(arm: Arm, session: Session) -> list[str]:
    """A message for each variable that other dice would change, and nothing else with it."""
    found: dict[tuple[str, int, str], None] = {}
    for outcomes in _outcomes(session) if arm.game.play else ():
        first, *others = (
            readable(each, *session.legal(each)) if each.player >= 0 else readable(each) for each in outcomes
        )
        if not any(
            differing(first[0], state) or contents(options) != contents(first[1:]) for state, *options in others
        ):
            usual = waiting_variables(first[0])
            for state, *_ in others:
                found |= {
                    key: None
                    for key, value in waiting_variables(state).items()
                    if contents(usual.get(key, value)) != contents(value)
                }
    return [at_line(file, line, f"`{name}` {ADVICE}") for file, line, name in found]


def _outcomes(session: Session) -> Iterator[list[Any]]:
    """The states that one step leads to with various dice, for each step that uses any."""
    rng, states = allocate(layout_of(Rng)), []
    for number in range(STREAMS):
        session.begin(number)
        states.append(session.copy_of())
    yield states
    for number in range(GAMES):
        session.begin(number)
        for _ in range(ACTIONS):
            if session.state.player < 0:
                break
            action, states = session.decide(), []
            for stream in range(STREAMS):
                start_stream(rng, stream * 0x2545_F491)
                before = rng._state
                session.code.apply(state := session.copy_of(), session.rules, action, rng)
                if rng._state == before:
                    break
                states.append(state)
            if states:
                yield states
            session.advance(action)
