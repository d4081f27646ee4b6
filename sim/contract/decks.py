"""Decks that the players bring to the table."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import KW_ONLY, dataclass
from typing import Any, Final, Generic, TypeVar

from sim.contract.errors import InputError

C = TypeVar("C")

LARGEST_DECK: Final = 256

brought: ContextVar[Callable[[int], list[Any]]] = ContextVar("brought")
"""While a game is played as plain Python, it gives a seat's cards."""


@dataclass(frozen=True, eq=False)
class Deck(Generic[C]):
    """Each seat brings `size` cards from the pool, with at most so many `copies` of each. Give it to Game(deck=...)."""

    pool: Callable[[Any], Sequence[C]]
    """From the rules. Each card has a `name`, or is one."""
    _: KW_ONLY
    size: int
    copies: int = 1

    def __post_init__(self) -> None:
        if not (callable(self.pool) and 1 <= self.size <= LARGEST_DECK and self.copies >= 1):
            raise ValueError(f"a Deck takes a function of the rules, a size of 1 to {LARGEST_DECK}, and copies from 1")

    def of(self, seat: int) -> list[C]:
        """A new list of that seat's cards, in the order of the pool. Shuffle it yourself."""
        return brought.get()(seat)

    def cards(self, rules: Any) -> list[C]:
        """The pool, if a deck can be built from it."""
        pool = list(self.pool(rules))
        if len(pool) * self.copies < self.size:
            raise InputError(f"{len(pool)} cards, with {self.copies} of each, are too few for a deck of {self.size}")
        return pool

    def sample(self, rules: Any, seat: int) -> list[C]:
        """A legal deck, for a game that no study has dealt."""
        pool = self.cards(rules)
        return [pool[(seat + at) % len(pool)] for at in range(self.size)]
