"""States as Python's own objects: one before its set-up, and a position from which every game of an arm starts."""

from typing import Any, NamedTuple

from sim.contract.game import AnyGame
from sim.contract.play import start_stream
from sim.contract.records import MAX_PLAYERS, blank_fields


class Start(NamedTuple):
    state: Any
    """As Python's own objects."""
    players: int
    seen_by: int | None
    """The seat whose view is kept, while the rest is dealt afresh for each game."""
    doubts: tuple[str, ...] = ()
    """A message for each variable of its generators that may hold a secret."""


class Moves(list[Any]):
    def add(self, action: Any, when: Any = True) -> None:
        if when:
            self.append(action)


def blank_state(game: AnyGame, players: int) -> Any:
    state: Any = object.__new__(game.state)
    teams = [-1 if seat >= players else 0 if game.teams else seat for seat in range(MAX_PLAYERS)]
    vars(state).update(blank_fields(game.state), round=1, team=teams)
    return state


def reseeded(rng: Any, number: int) -> Any:
    """For trying a set-up or a step again with other dice."""
    start_stream(rng, number * 0x2545_F491)
    return rng
