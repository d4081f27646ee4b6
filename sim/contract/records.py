"""Fixed-size data. An annotated class becomes a block of memory, so copying a state is one `memcpy`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Final, Protocol, TypeVar

T = TypeVar("T")

MAX_PLAYERS: Final = 8

I8 = Annotated[int, "b"]
"""A whole number from -128 to 127. A plain `int` has 64 bits; small fields only make copies cheaper."""
I16 = Annotated[int, "h"]
I32 = Annotated[int, "i"]

Link = Annotated[T, "link"]
"""The address of a block that lives elsewhere. Only the engine can fill one in."""


class Array(Protocol[T]):
    """A fixed number of items. Indexes start at 0, and a negative one is an error."""

    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[T]: ...


@dataclass(frozen=True)
class Lengths:
    """What `array` leaves on a class for the engine to read."""

    lengths: tuple[int, ...]


def array(*lengths: int) -> Any:
    """Give an `Array` field its length, one for each level: `hand: Array[Array[I8]] = array(4, 6)`."""
    return Lengths(lengths)


class Record:
    """A group of fields: numbers, truth values, arrays and other records. Every field starts at zero."""


class BaseState(Record):
    """What every game's state begins with."""

    player: I8
    """The seat that decides next, from 0; or OVER, or DEADLOCK."""
    team: Array[I8] = array(MAX_PLAYERS)
    """Each seat's team. In a game without teams every seat is its own."""
    winners: I16
    """Bit k is set if seat k has won."""
    round: I32
    """From 1."""
