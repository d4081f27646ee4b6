"""What an expression is while it is being translated. A `str` is the name of a word in the LLVM text."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sim.backends.objects.shapes import Unsupported


@dataclass(frozen=True, eq=False)
class Static:
    """A value that is known already."""

    value: Any


@dataclass(frozen=True, eq=False)
class Items:
    """A tuple that has not been made yet, and will not be if it is unpacked at once."""

    parts: list["Value"]


@dataclass(frozen=True, eq=False)
class Lazy:
    """An iterator. `run` writes its loop in place, with the consumer's code where each item is ready."""

    run: Callable[["Consumer"], None]
    kept: Callable[[], str] | None = None
    """Makes the object itself, if it is a range or a dict's view. Those can be looped over many times."""
    is_range: bool = False
    place: tuple[str, int] | None = None
    """Of the generator that it comes from."""
    resumable: Callable[[], str] | None = None
    """Makes it as an object, for where its loop cannot be written in place."""


@dataclass(frozen=True, eq=False)
class Real:
    """A float that has no object yet, and will need none if it goes straight into further arithmetic."""

    bits: str


@dataclass(frozen=True, eq=False)
class Rest:
    """The last of a call's arguments: a list of all the further ones, which only `*args` can take."""

    items: str


Value = str | Static | Items | Lazy | Rest
Consumer = Callable[[Value], None]
Thunk = Callable[[], Value]


class Mismatch(Unsupported):
    """A call does not fit this function. That is no mistake if it may be meant for another of the same name."""
