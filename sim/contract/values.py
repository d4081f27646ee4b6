"""What a rule, a bot's parameter or a sheet's cell may hold, and how a value is checked against that."""

import math
from dataclasses import dataclass
from enum import IntEnum
from types import NoneType, UnionType
from typing import Any, Final, Literal, Union, get_args, get_origin

import pydantic
from pydantic.fields import FieldInfo

from sim.contract.errors import unknown

Origin = Literal["stated", "inferred", "invented"]

WIDEST: Final = 2**31 - 1
LONGEST_TEXT: Final = 10_000


@dataclass(frozen=True)
class About:
    """The declared range, meaning and origin of one field."""

    meaning: str = ""
    low: float = -WIDEST
    high: float = WIDEST
    origin: Origin = "stated"
    most: int = 16
    """The most items of a list, or rows of a sheet."""
    by_seat: bool = False
    aliases: tuple[str, ...] = ()
    symbols: tuple[tuple[str, Any], ...] = ()
    file: str = ""
    """The file that a sheet is read from by default."""


def described(default: Any, about: About) -> Any:
    field: Any = pydantic.Field(default)
    field.metadata.append(about)
    return field


def about(field: FieldInfo) -> About:
    """What was declared for a field, with `rule` or with pydantic's own `Field`."""
    for item in field.metadata:
        if isinstance(item, About):
            return item
    low = next((item.ge for item in field.metadata if hasattr(item, "ge")), -WIDEST)
    high = next((item.le for item in field.metadata if hasattr(item, "le")), WIDEST)
    return About(field.description or "", low, high)


def item_type(kind: Any) -> Any:
    """The type of a list's items, or None if `kind` is not a list."""
    return get_args(kind)[0] if get_origin(kind) in (tuple, list) else None


def without_none(kind: Any) -> Any:
    """The type of a field that may also be None."""
    others = [each for each in get_args(kind) if each is not NoneType]
    return others[0] if get_origin(kind) in (Union, UnionType) and len(others) == 1 else kind


def is_a(kind: Any, base: type) -> bool:
    return isinstance(kind, type) and issubclass(kind, base)


def plain(value: Any) -> Any:
    """A checked value as TOML and JSON would hold it."""
    if isinstance(value, IntEnum):
        return value.name.lower()
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    return value


def span(kind: Any, limits: About) -> str:
    """The values that a field takes, in words."""
    item = item_type(kind := without_none(kind))
    if item is not None:
        return f"{span(item, limits)}, {'one for all or a list by seat' if limits.by_seat else 'as a list'}"
    if is_a(kind, IntEnum):
        return ", ".join(plain(member) for member in kind)
    if kind is bool:
        return "true, false"
    if kind is str:
        return "a name"
    return f"{limits.low:,} to {limits.high:,}"


def checked(kind: Any, limits: About, value: Any) -> Any:
    """`value` as a `kind`, or a ValueError that says what would be right."""
    if value is None and without_none(kind) is not kind:
        return None
    item = item_type(kind := without_none(kind))
    if item is None:
        return _checked_item(kind, limits, value)
    if not isinstance(value, list | tuple):
        if not (limits.by_seat or item is str or is_a(item, IntEnum)):
            raise ValueError(f"{_shown(value)} is not a list; write it like [1, 2, 3]")
        value = [value]
    if len(value) > limits.most:
        raise ValueError(f"there are {len(value):,} items, and the most is {limits.most:,}")
    return tuple(_checked_item(item, limits, each) for each in value)


def _checked_item(kind: Any, limits: About, value: Any) -> Any:
    if is_a(kind, IntEnum):
        return _choice(kind, value)
    if kind is bool and not isinstance(value, bool):
        raise ValueError(f"{_shown(value)} is not true or false")
    if kind is str:
        if not isinstance(value, str):
            raise ValueError(f"{_shown(value)} is not a name")
        if len(value) > LONGEST_TEXT:
            raise ValueError(f"the text has {len(value):,} characters, and the most is {LONGEST_TEXT:,}")
    if kind in (int, float):
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise ValueError(f"{_shown(value)} is not a number; it takes {span(kind, limits)}")
        if not limits.low <= value <= limits.high:
            raise ValueError(f"{_shown(value)} is out of range; it takes {span(kind, limits)}")
        if kind is int and value != math.floor(value):
            raise ValueError(f"{value} is not a whole number")
        return kind(value)
    return value


def _choice(kind: type[IntEnum], value: Any) -> IntEnum:
    if isinstance(value, kind):
        return value
    choices = {plain(member): member for member in kind}
    name = "_".join(str(value).lower().replace("-", " ").split())
    if name not in choices:
        raise ValueError(unknown("choice", str(value), choices))
    return choices[name]


def _shown(value: Any) -> str:
    text = str(value).lower() if isinstance(value, bool) else repr(value)
    return text if len(text) <= 60 else text[:60] + "…"
