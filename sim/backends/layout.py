"""Where each field of a state, a set of rules or an engine record lies in memory."""

import collections.abc
import hashlib
import inspect
import struct
import typing
from dataclasses import MISSING, dataclass, field, replace
from enum import IntEnum
from functools import cache, cached_property
from typing import Annotated, Any, Final, get_args, get_origin

from sim.contract.errors import InputError
from sim.contract.records import MAX_PLAYERS, Array, BaseState, Lengths, Record, hints_of
from sim.contract.rules import Derived, RuleGroup, Slot
from sim.contract.secrets import is_secret_mark
from sim.contract.values import about, is_a, item_type

UNBOUNDED: Final = 1 << 40
"""The length of a linked array, whose true length only its owner knows."""
LARGEST_STATE: Final = 1 << 16


@dataclass(frozen=True)
class Scalar:
    code: str
    """As in the `struct` module; or "w" for a whole number of 128 bits, and "n" for one that is read as 64."""

    @cached_property
    def size(self) -> int:
        return 16 if self.code in "wn" else struct.calcsize(self.code)

    @property
    def align(self) -> int:
        return min(self.size, 8)

    @property
    def key(self) -> str:
        return self.code

    @property
    def bounds(self) -> tuple[int, int]:
        half = 1 << 8 * self.size - 1
        return -half, half - 1


@dataclass(frozen=True)
class Vector:
    item: "Layout"
    length: int
    frozen: bool = False

    @cached_property
    def size(self) -> int:
        return self.item.size * self.length

    @property
    def align(self) -> int:
        return self.item.align

    @cached_property
    def key(self) -> str:
        return f"{self.item.key}[{self.length}{'!' * self.frozen}]"


@dataclass(frozen=True)
class Field:
    offset: int
    layout: "Layout"
    frozen: bool


@dataclass(frozen=True, eq=False)
class Struct:
    name: str
    fields: dict[str, Field]
    size: int
    align: int
    source: Any = None
    texts: frozenset[str] = field(default_factory=frozenset)
    """Fields that only plain Python can read."""

    @cached_property
    def key(self) -> str:
        parts = [(name, each.offset, each.layout.key, each.frozen) for name, each in self.fields.items()]
        return f"{self.name}#{hashlib.sha256(repr(parts).encode()).hexdigest()[:16]}"

    def __getstate__(self) -> dict[str, Any]:
        """A cluster's workers get the layout without the designer's class."""
        return vars(self) | {"source": None}

    @property
    def is_list(self) -> bool:
        """A list holds its length in `_count`, and its items at the front of `_items`."""
        return "_items" in self.fields


@dataclass(frozen=True)
class Pointer:
    target: "Layout"
    size = align = 8

    @property
    def key(self) -> str:
        return f"*{self.target.key}"


@dataclass(frozen=True)
class Code:
    """The address of a function, with the layouts of its arguments."""

    args: tuple["Layout", ...]
    returns: bool
    size = align = 8

    @property
    def key(self) -> str:
        return f"({','.join(arg.key for arg in self.args)}){'q' * self.returns}"


Layout = Scalar | Vector | Struct | Pointer | Code

INT, WIDE, NARROWED, FLOAT, SINGLE, BOOL = map(Scalar, "qwndf?")


class NoLayout(TypeError):
    """Values of this type cannot be packed."""


class NotFixed(InputError):
    """A class has a field that no block of memory can hold, so its game is compiled as objects."""


def build(name: str, members: list[tuple[str, Layout, bool]], source: Any = None, texts: Any = ()) -> Struct:
    """Lay the members out in order, so that a subclass begins exactly like its base."""
    fields, offset = {}, 0
    align = 8 if is_a(source, BaseState) else 1  # states are hashed a word at a time
    for member, layout, frozen in members:
        offset += -offset % layout.align
        fields[member] = Field(offset, layout, frozen)
        offset += layout.size
        align = max(align, layout.align)
    return Struct(name, fields, offset + -offset % align, align, source, frozenset(texts))


def list_of(item: Layout, most: int) -> Struct:
    """A read-only list of up to `most` items."""
    count = Scalar("b" if most < 128 else "i")
    return build("list", [("_count", count, True), ("_items", Vector(item, max(most, 1), True), True)])


def has_wide(layout: Layout) -> bool:
    if isinstance(layout, Struct):
        return any(has_wide(each.layout) for each in layout.fields.values())
    return has_wide(layout.item) if isinstance(layout, Vector) else layout == WIDE


def narrowed(layout: Layout) -> Layout:
    """The same memory, as a narrow program sees it."""
    if isinstance(layout, Code):
        return replace(layout, args=tuple(map(narrowed, layout.args)))
    if not has_wide(layout):
        return layout
    if isinstance(layout, Struct):
        return replace(
            layout, fields={name: replace(each, layout=narrowed(each.layout)) for name, each in layout.fields.items()}
        )
    return replace(layout, item=narrowed(layout.item)) if isinstance(layout, Vector) else NARROWED


def layout_for(kind: Any, lengths: tuple[int, ...] = (), wide: bool = False) -> Layout:
    """The layout of an annotation. `lengths` gives the length at each level of array or list."""
    origin, args = get_origin(kind), get_args(kind)
    if origin is Annotated:
        if args[-1] != "link":
            return Scalar(args[1]) if args[1] in ("b", "h", "i", "f") else layout_for(args[0], lengths, wide)
        return Pointer(layout_for(args[0], (UNBOUNDED,)))
    if origin is collections.abc.Callable:
        return Code(tuple(layout_for(arg, (MAX_PLAYERS,)) for arg in args[0]), args[1] is int)
    if origin in (Array, tuple, list, collections.abc.Sequence):
        if not lengths or not all(isinstance(length, int) and length > 0 for length in lengths):
            raise NoLayout("it needs a length of 1 or more for each level")
        item = layout_for(args[0], lengths[1:], wide)
        return Vector(item, lengths[0]) if origin is Array else list_of(item, lengths[0])
    if kind is bool:
        return BOOL
    if kind is float:
        return FLOAT
    if is_a(kind, IntEnum):
        refuse_own_operators(kind)
    if kind is int or is_a(kind, IntEnum):
        return WIDE if wide and kind is int else INT
    if is_a(kind, Record) or is_a(kind, RuleGroup) or hasattr(kind, "_fields"):
        return layout_of(kind, wide)
    raise NoLayout("compiled code cannot hold that type")


def layout_of(cls: type, wide: bool = False) -> Struct:
    """The layout of a Record, a RuleGroup or a NamedTuple. With `wide`, an author's `int` fields have 128 bits."""
    return _layout_of(cls, wide and not cls.__module__.startswith("sim."))


@cache
def _layout_of(cls: type, wide: bool) -> Struct:
    if issubclass(cls, RuleGroup):
        return _model_layout(cls, wide)
    members, texts = [], []
    frozen = not issubclass(cls, Record)
    if any(each.default_factory is not MISSING for each in getattr(cls, "__dataclass_fields__", {}).values()):
        raise NotFixed(f"{cls.__name__} has a default_factory")
    for name, kind in hints_of(cls).items():
        if kind is str and frozen:
            texts.append(name)
            continue
        default = None if frozen else getattr(cls, name, None)
        listed = not frozen and get_origin(kind) in (list, tuple)
        usual = isinstance(default, Lengths) or default in (None, 0)
        if why := "is a list" if listed else "is secret" if _has_secret(kind) else "" if usual else "has a default":
            raise NotFixed(f"{cls.__name__}.{name} {why}")
        lengths = default.lengths if isinstance(default, Lengths) else ()
        members.append((name, _field_layout(cls, name, kind, lengths, wide), frozen))
    return build(cls.__name__, members, cls, texts)


def _model_layout(cls: type[RuleGroup], wide: bool) -> Struct:
    cls.model_rebuild()  # an annotation may name a class that was defined after this one
    members: dict[str, tuple[str, Layout, bool]] = {}
    texts = []
    for level in reversed([each for each in cls.__mro__ if issubclass(each, RuleGroup)]):
        for name, info in level.model_fields.items():
            if str in (info.annotation, item_type(info.annotation)):
                texts.append(name)
            else:
                group = is_a(item_type(info.annotation) or info.annotation, RuleGroup)
                members[name] = (
                    name,
                    _field_layout(cls, name, info.annotation, (about(info).most,), wide and group),
                    True,
                )
        for name, value in vars(level).items():
            if isinstance(value, Derived):
                kind = typing.get_type_hints(value.func, include_extras=True).get("return")
                members[name] = name, _field_layout(cls, name, kind, value.lengths, wide), True
            elif isinstance(value, Slot):
                layout = _field_layout(cls, name, value.kind, (), wide and not level.__module__.startswith("sim."))
                members[name] = name, Pointer(Vector(layout, UNBOUNDED)) if value.count else layout, False
    return build(cls.__name__, list(members.values()), cls, texts)


def _field_layout(cls: type, name: str, kind: Any, lengths: tuple[int, ...], wide: bool) -> Layout:
    try:
        return layout_for(kind, lengths, wide)
    except NoLayout as problem:
        if get_origin(kind) is not Array or lengths:
            raise NotFixed(f"{cls.__name__}.{name} is not a number, an array or a record of those") from None
        advice = "Write `= array(LENGTH)` after it, or make it a list."
        raise InputError(f"{_where(cls, name)}: {problem}. {advice}") from None


def _has_secret(kind: Any) -> bool:
    return is_secret_mark(kind) or (get_origin(kind) in (Annotated, Array) and any(map(_has_secret, get_args(kind))))


def _where(cls: type, name: str) -> str:
    """The file and line of a field, as well as they can be found."""
    try:
        lines, first = inspect.getsourcelines(cls)
        line = next((first + at for at, text in enumerate(lines) if text.strip().startswith(f"{name}:")), first)
        return f"{inspect.getfile(cls)}, line {line}: {cls.__name__}.{name}"
    except (OSError, TypeError):
        return f"{cls.__name__}.{name}"


_NO_OPERATORS: Final = {"new", "init", "repr", "str", "format", "index"}


@cache
def refuse_own_operators(cls: type) -> None:
    """A number or a table in memory has only those of `int`, `float` and `list`."""
    for name, found in inspect.getmembers_static(cls, inspect.isfunction):
        is_own = found.__module__ not in ("enum", "collections")
        if is_own and name.startswith("__") and name.strip("_") not in _NO_OPERATORS:
            raise NoLayout(f"{cls.__name__} has its own {name}")
