"""Actions, chance and endings: what `setup`, `legal` and `apply` work with."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Final, Generic

from typing_extensions import TypeVar

from sim.contract import chance
from sim.contract.counts import Counts
from sim.contract.primitives import members, scale, scramble, stride
from sim.contract.records import I32, MAX_PLAYERS, Array, BaseState, Link, Record, array
from sim.contract.rules import BaseRules

T = TypeVar("T")
A = TypeVar("A", default=int)

OVER: Final = -1
"""Put this in `s.player` to end the game. Without a declared winner, nobody has won."""
DEADLOCK: Final = -2
"""Put this in `s.player` when the game has not ended but nobody can ever act again."""
TIMEOUT: Final = -3

MAX_MOVES: Final = 1024
MAX_KINDS: Final = 32
KIND_SHIFT: Final = 24


def pack(kind: int, a: int = 0, b: int = 0, c: int = 0) -> int:
    """An action of this kind with up to three details, each 0 to 255. A bare number is an action of kind 0."""
    assert 0 <= a | b | c < 256, "an action's details must be 0 to 255"
    assert 0 <= kind < MAX_KINDS, "an action's kind must be 0 to 31"
    return kind << KIND_SHIFT | c << 16 | b << 8 | a


def unpack(action: int) -> tuple[int, int, int, int]:
    """The kind and the three details that `pack` was given."""
    return action >> KIND_SHIFT, action & 255, action >> 8 & 255, action >> 16 & 255


class Rng(Record):
    """A stream of random numbers (SplitMix64). It is the only source of chance that a game or a bot may use."""

    _state: int
    _next: int
    """The next word is made a draw ahead, so that the branch on a die is settled sooner."""
    _counting: bool
    _counts: Link[Counts]

    def below(self, bound: int) -> int:
        """A whole number from 0 to `bound` - 1."""
        assert bound > 0, "rng.below needs a bound of 1 or more"
        word = self._next
        start_stream(self, self._state)
        return scale(word, bound)

    def fraction(self) -> float:
        """A number from 0 up to, but not including, 1."""
        return self.below(1 << 53) / (1 << 53)

    def roll(self, sides: int) -> int:
        """A die: 1 to `sides`."""
        return self.below(sides) + 1

    def shuffle(self, items: Array[Any]) -> None:
        """Put a list in a random order."""
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]

    def choice(self, items: Sequence[T]) -> T:
        """One of the items of a list, each as likely as any other."""
        return items[self.below(len(items))]

    random, uniform, randint, randrange = chance.fraction, chance.uniform, chance.randint, chance.randrange
    sample, choices = chance.sample, chance.choices
    """As in the `random` module."""


def start_stream(rng: Rng, state: int) -> None:
    rng._state = stride(state, 1)
    rng._next = scramble(rng._state)


class Moves(Record, Generic[A]):
    """The legal actions of a position. `legal` adds them; a bot reads them like a list and weighs them.

    For a type checker, `Moves[Action]` says what they are.
    """

    _count: int
    _items: Array[I32] = array(MAX_MOVES)
    _weights: Array[float] = array(MAX_MOVES)

    def add(self, action: Any, when: bool = True) -> None:
        """List an action. Passing its condition as `when` is faster than an `if`."""
        # The mask keeps an overflowing list inside its block; the engine then reports the count.
        self._items[self._count & (MAX_MOVES - 1)] = action
        self._count += 1 if when else 0

    def weigh(self, index: int, weight: float) -> None:
        """Say how good `moves[index]` is. `sim replay --explain` shows these weights."""
        assert 0 <= index < self._count, "moves.weigh takes a position in the list, not an action"
        self._weights[index] = weight

    def best(self, rng: Rng) -> A:
        """The action of the highest weight, with ties broken at random."""
        top = self._weights[0]
        for index in range(1, self._count):
            top = self._weights[index] if self._weights[index] > top else top
        chosen = ties = 0
        for index in range(self._count):
            chosen = index if self._weights[index] == top else chosen
            ties += self._weights[index] == top
        for _ in range(rng.below(ties) if ties > 1 else 0):
            chosen -= 1
            while self._weights[chosen] != top:
                chosen -= 1
        return self._items[chosen]  # type: ignore[return-value]

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> A:
        if not 0 <= index < self._count:
            raise IndexError(f"index {index} is outside a list of {self._count} moves")
        return self._items[index]  # type: ignore[return-value]

    def __iter__(self) -> Iterator[A]:
        return (self._items[index] for index in range(self._count))  # type: ignore[misc]


@dataclass(frozen=True)
class Ask:
    """A decision. `choice = yield Ask(seat, options)` waits for that seat to choose one of the options."""

    seat: int
    options: Iterable[Any]
    secret: bool = False
    """Whether the choice is kept from the other seats."""


def next_seat(seat: int, rules: BaseRules) -> int:
    """The seat that plays after this one. After the last comes the first."""
    return seat + 1 if seat + 1 < rules.players else 0


def declare_winner(s: BaseState, seat: int) -> None:
    """End the game with this seat as a winner. Call it for each seat that shares the win."""
    assert 0 <= seat < MAX_PLAYERS, "the winner must be a seat, counted from 0"
    s.winners |= 1 << seat
    s.player = OVER


def declare_team_winner(s: BaseState, team: int) -> None:
    """End the game with every member of this team as a winner."""
    for seat in range(MAX_PLAYERS):
        if s.team[seat] == team:
            s.winners |= 1 << seat
    s.player = OVER


def winning_sides(s: BaseState) -> int:
    """How many rival teams, or lone players, share the win."""
    if s.winners.bit_count() < 2:
        return s.winners.bit_count()
    teams = 0
    for seat in members(s.winners):
        teams |= 1 << s.team[seat]
    return teams.bit_count()
