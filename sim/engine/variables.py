"""Finds the variables of a game with `play` that bots could not see and should, or could see and should not."""

import contextlib
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, Final

from sim.backends.base import readable
from sim.backends.choice import is_secret_ask, place_of_question, plain_steps, waiting_variables
from sim.backends.equality import contents, differing, field_values
from sim.backends.errors import at_line
from sim.backends.layout import layout_of
from sim.backends.memory import allocate
from sim.contract.game import AnyGame
from sim.contract.play import Rng, start_stream
from sim.engine.arm import Arm
from sim.engine.session import Session
from sim.engine.start import Moves, blank_state, reseeded

GAMES: Final = 3
ACTIONS: Final = 150
STREAMS: Final = 12
EACH_KIND: Final = 5
GUESSES: Final = 3
ADVICE: Final = (
    "holds the result of chance while a seat is asked, and bots see only the state and their options."
    " Keep it in a field of the state: a plain one if all see it, or else one that is Hidden or Private"
)
TELLS_A_SECRET: Final = (
    "gives a secret away to a bot that looks ahead, by its length or by which object of the state it is."
    " Make a list a tuple, and keep an object's number or name in its place"
)
TWO_PLACES: Final = (
    "a secret decides which `yield` of this function asks a seat the same question, and bots would know which."
    " Ask it in one place"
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
                reseeded(rng, stream)
                before = rng._state
                session.code.apply(state := session.copy_of(), session.rules, action, rng)
                if rng._state == before:
                    break
                states.append(state)
            if states:
                yield states
            session.advance(action)


def telling_places(session: Session) -> list[str]:
    """A guess has other values in the variables of `play`, but the true lengths, objects of the state, and place.

    So those must be the same in two positions that look alike to the seat that is asked.
    """
    found: dict[str, None] = {}
    for true, other in _pairs_of_positions(session):
        if other.player != true.player or session.legal(other) != session.legal(true):
            continue
        views = [readable(session.view(true.player, each))[0] for each in (true, other)]
        if differing(*views):
            continue
        if code := next((a[0] for a, b in zip(*map(place_of_question, views)) if a != b), None):
            found[at_line(code.co_filename, code.co_firstlineno, TWO_PLACES)] = None
            continue
        ours, theirs = map(_kept_in_a_view, views)
        for file, line, name in (key for key in ours | theirs if ours.get(key) != theirs.get(key)):
            found[at_line(file, line, f"`{name}` {TELLS_A_SECRET}")] = None
    return list(found)


def _pairs_of_positions(session: Session) -> Iterator[tuple[Any, Any]]:
    """After two set-ups; or after a step, and the same with other secrets or another secret choice."""
    rng, tried, left, first = allocate(layout_of(Rng)), Counter[int](), ACTIONS, None

    def after(state: Any, action: int) -> Any:
        start_stream(rng, 0)
        session.code.apply(state, session.rules, action, rng)
        return state

    for number in range(STREAMS):
        session.begin(number)
        if first is None:
            first = session.copy_of()
        elif first.player >= 0:
            yield first, session.copy_of()
        for _ in range(min(left, ACTIONS // GAMES)):
            if session.state.player < 0:
                break
            action, codes, left = session.decide(), session.legal(), left - 1
            start_stream(rng, 0)
            tried[kind := session.code.apply(true := session.copy_of(), session.rules, action, rng)] += 1
            if (seat := true.player) >= 0 and tried[kind] <= EACH_KIND:
                for guess in range(GUESSES):
                    reseeded(rng, left * GUESSES + guess)
                    yield true, after(session.determinize(session.view(seat), seat, rng), action)
                if seat != session.state.player and not session.is_told(action):
                    yield from ((true, after(session.copy_of(), code)) for code in {codes[0], codes[-1]} - {action})
            session.advance(action)


def _kept_in_a_view(view: Any) -> dict[tuple[str, int, str], Hashable]:
    """What is left of each variable once its values are blanked."""
    numbers = {each: number for number, each in enumerate(_objects_in(view, {}))}

    def outline(value: Any) -> Hashable:
        if id(value) in numbers:
            return numbers[id(value)]
        parts = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else None
        return None if parts is None else tuple(map(outline, parts))

    return {key: outline(value) for key, value in waiting_variables(view).items()}


def secret_variables(game: AnyGame, rules: Any, state: Any, taken: Sequence[int]) -> tuple[str, ...]:
    """A position has no past to tell what each seat knows of them. These would differ with other deals and bids."""
    if not game.play:
        return ()
    steps, shared = plain_steps(game), _objects_in(state, {id(rules): None})
    ours = {key: each for key, each in waiting_variables(state).items() if id(each) not in shared}
    found: dict[tuple[str, int, str], None] = {}
    for seed in range(STREAMS):
        other, rng = blank_state(game, rules.players), Rng()
        reseeded(rng, seed)
        with contextlib.suppress(Exception):  # it may end sooner
            steps.setup(other, rules, rng)
            for place in taken:
                steps.legal(other, rules, offered := Moves())
                steps.apply(other, rules, offered[(place + seed * is_secret_ask(other)) % len(offered)], rng)
            for key, value in waiting_variables(other).items():
                if not isinstance(value, Rng) and contents(ours.get(key, value)) != contents(value):
                    found[key] = None
    return tuple(at_line(file, line, f"`{name}` {IN_A_POSITION}") for file, line, name in found)


def _objects_in(value: Any, found: dict[int, None]) -> dict[int, None]:
    """The ids of its lists, dicts and instances that can change."""
    is_fixed = isinstance(value, Hashable) and type(value).__hash__ is not object.__hash__
    if id(value) not in found and not is_fixed and value is not None:
        found[id(value)] = None
        for part in (
            value.values() if isinstance(value, dict) else value if isinstance(value, list) else field_values(value)
        ):
            _objects_in(part, found)
    return found
