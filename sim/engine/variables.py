"""Finds the variables of a game with `play` that bots could not see and should, or could see and should not."""

import contextlib
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, Final

from sim.backends.base import readable
from sim.backends.choice import is_secret_ask, plain_steps, waiting_variables
from sim.backends.equality import contents, differing, field_values
from sim.backends.errors import at_line
from sim.backends.layout import layout_of
from sim.backends.memory import allocate
from sim.contract.game import AnyGame
from sim.contract.play import Rng, start_stream
from sim.engine.arm import Arm
from sim.engine.session import Session
from sim.engine.start import Moves, blank_state

GAMES: Final = 3
ACTIONS: Final = 150
STREAMS: Final = 12
ADVICE: Final = (
    "holds the result of chance while a seat is asked, and bots see only the state and their options."
    " Keep it in a field of the state: a plain one if all see it, or else one that is Hidden or Private"
)
IN_A_POSITION: Final = (
    "may hold a secret in this position, which a bot that looks ahead would then know."
    " Keep it in a field of the state, or start from a decision where it is not in use"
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


def secret_variables(game: AnyGame, rules: Any, state: Any, taken: Sequence[int]) -> tuple[str, ...]:
    """A position has no past to tell what each seat knows of them. These would differ with other deals and bids."""
    if not game.play:
        return ()
    steps, shared = plain_steps(game), _objects_in(state, {id(rules)})
    ours = {key: each for key, each in waiting_variables(state).items() if id(each) not in shared}
    found: dict[tuple[str, int, str], None] = {}
    for seed in range(STREAMS):
        other, rng = blank_state(game, rules.players), Rng()
        start_stream(rng, seed * 0x2545_F491)
        with contextlib.suppress(Exception):  # it may end sooner
            steps.setup(other, rules, rng)
            for place in taken:
                steps.legal(other, rules, offered := Moves())
                steps.apply(other, rules, offered[(place + seed * is_secret_ask(other)) % len(offered)], rng)
            for key, value in waiting_variables(other).items():
                if not isinstance(value, Rng) and contents(ours.get(key, value)) != contents(value):
                    found[key] = None
    return tuple(at_line(file, line, f"`{name}` {IN_A_POSITION}") for file, line, name in found)


def _objects_in(value: Any, found: set[int]) -> set[int]:
    """The ids of its lists, dicts and instances that can change."""
    is_fixed = isinstance(value, Hashable) and type(value).__hash__ is not object.__hash__
    if id(value) not in found and not is_fixed and value is not None:
        found.add(id(value))
        for part in (
            value.values() if isinstance(value, dict) else value if isinstance(value, list) else field_values(value)
        ):
            _objects_in(part, found)
    return found
