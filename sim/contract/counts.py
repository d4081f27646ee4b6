"""Traits and events: what a game notes for the report as it happens, outside the state that bots see."""

import hashlib
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Final

from sim.contract.measures import MAX_MEASURES
from sim.contract.records import MAX_PLAYERS, Array, Link, Record, array

COUNTS_PER_LABEL: Final = MAX_PLAYERS + 1
"""One for each seat, and one for an event that happened to no seat."""

Labels = Iterable[Any] | Callable[[Any], Iterable[Any]]

listener: ContextVar[Callable[..., None]] = ContextVar("listener", default=lambda *args: None)
"""While a real game is played as plain Python, it is told of each count."""


class Counts(Record):
    """Where a game of arrays notes them. Its stream of chance leads here, and that of an imagined game does not."""

    players: int
    first: Array[int] = array(MAX_MEASURES + 1)
    """The place of each one's first label."""
    keys: Link[Array[int]]
    cells: Link[Array[int]]


def label_key(label: Any) -> int:
    """A whole number stands for itself, and anything else for a hash."""
    return int(label) if isinstance(label, int) else -int.from_bytes(hashlib.sha256(repr(label).encode()).digest()[:7])


@dataclass(eq=False)
class Counted:
    name: str
    slot: int = field(default=-1, init=False, repr=False)

    def __index__(self) -> int:
        if self.slot < 0:
            raise ValueError(f"'{self.name}' is missing from Game({type(self).__name__.lower()}s=...)")
        return self.slot

    def labels_for(self, rules: Any) -> list[Any]:
        labels = getattr(self, "labels", None)
        given: Any = labels(rules) if callable(labels) and not isinstance(labels, type) else labels
        return [None] if given is None else list(given)


@dataclass(eq=False)
class Trait(Counted):
    """Something that each seat is, such as its faction. `labels` is all that it can be, or a function from the rules.

    It gives the metrics win.by.NAME.LABEL, and a grid against the seats, against itself and against each other trait.
    """

    labels: Labels

    def give(self, seat: int, label: Any) -> None:
        """The last one that a seat is given counts."""
        listener.get()(self, seat, label, None)


@dataclass(eq=False)
class Event(Counted):
    """Something that happens. It gives the times in a game as NAME, or as NAME.LABEL; and `by_seat` as NAME.seat.N."""

    meaning: str = ""
    labels: Labels | None = None
    _: KW_ONLY
    by_seat: bool = False

    def count(self, label: Any = None, *, seat: int | None = None, times: int = 1) -> None:
        """What a bot only imagines is not counted."""
        listener.get()(self, seat, label, times)
