"""States and other records. One that has only numbers and arrays is a block of memory, and is copied in one step."""

import collections
import copy
import dataclasses
import inspect
import types
import typing
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from typing import Annotated, Any, ClassVar, Final, Protocol, TypeVar, cast, get_args, get_origin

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
    """A group of fields. Each starts at its default; or else at zero, empty or None."""

    def __init__(self, *values: Any, **fields: Any) -> None:
        given = dict(zip(hints_of(type(self)), values), **fields)
        if len(given) < len(values) + len(fields) or given.keys() - hints_of(type(self)).keys():
            raise TypeError(f"{type(self).__name__} has the fields {', '.join(hints_of(type(self)))}")
        vars(self).update(blank_fields(type(self)) | given)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"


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


def hints_of(cls: type) -> dict[str, Any]:
    """The annotation of each field. One that names something unknown is Any, as it does no harm in Python."""
    return _hints_of(cast(Any, cls))


@lru_cache(maxsize=1024)
def _hints_of(cls: type) -> dict[str, Any]:
    hints = {}
    for level in reversed(cls.__mro__):
        for name, hint in inspect.get_annotations(level).items():
            holder = type(level.__name__, (), {"__annotations__": {name: hint}, "__module__": level.__module__})
            try:
                hints[name] = typing.get_type_hints(holder, None, {cls.__name__: cls}, include_extras=True)[name]
            except NameError:
                hints[name] = Any
    return {name: hint for name, hint in hints.items() if ClassVar not in (hint, get_origin(hint))}


def blank_fields(cls: type) -> dict[str, Any]:
    """What each field of a record starts at. One of a class that needs arguments has no value until it is set."""
    fields = {}
    for name, hint in hints_of(cls).items():
        default = getattr(cls, "__dataclass_fields__", {}).get(name, getattr(cls, name, dataclasses.MISSING))
        if isinstance(default, dataclasses.Field):
            default = default.default if default.default_factory is dataclasses.MISSING else default.default_factory()
        if isinstance(default, Lengths) or default is dataclasses.MISSING:
            value = blank(hint, getattr(default, "lengths", ()))
        else:
            value = copy.deepcopy(default)
        if value is not dataclasses.MISSING:
            fields[name] = value
    return fields


def blank(hint: Any, lengths: tuple[int, ...] = ()) -> Any:
    """The zero of a type, or `dataclasses.MISSING`."""
    kind, args = get_origin(hint) or hint, get_args(hint)
    if kind is Annotated:
        return blank(args[0], lengths)
    if kind is Array or lengths:
        return [blank(args[0], lengths[1:]) for _ in range(lengths[0] if lengths else 0)]
    if kind in (Any, object):
        return None
    if kind is typing.Literal:
        return args[0]
    if kind in (typing.Union, types.UnionType):
        return None if types.NoneType in args else blank(args[0])
    if kind is collections.defaultdict:
        return kind(get_origin(args[1]) or args[1]) if args else dataclasses.MISSING
    if isinstance(kind, type) and issubclass(kind, Enum):
        return next((member for member in kind if member.value == 0), next(iter(kind)))
    try:
        return kind()
    except TypeError:
        return dataclasses.MISSING
