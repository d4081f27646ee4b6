"""What hangs on an author's classes: their names and fields, their comparisons, and a defaultdict's factory."""

from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

from sim.backends.objects.words import EQUALITY, ORDER


def own_method(x: Any, name: str, other: Any) -> Any:
    """What its class's method gives; or NotImplemented. The compiler writes this one itself."""


def made_by(factory: Any) -> Any:
    """Likewise, what the factory of this number gives."""


def class_has(x: Any, name: str) -> Any:
    """Likewise, whether its class has this name."""


def is_of_class(x: Any, cls: Any) -> Any:
    """Likewise, for a class that is not known beforehand."""


def fields_of(x: Any) -> Any:
    """Likewise, those of a dataclass; or None."""


@dataclass(frozen=True)
class Slice:
    start: Any
    stop: Any
    step: Any


class FieldName(NamedTuple):
    name: str


def class_has_any(x: Any, name: str) -> Any:
    """So that the long switch is written only once."""
    return class_has(x, name)


def is_instance(x: Any, wanted: Any) -> Any:
    return any(is_instance(x, each) for each in wanted) if isinstance(wanted, tuple) else is_of_class(x, wanted)


def fields(x: Any) -> Any:
    if (found := fields_of(x)) is None:
        raise TypeError("a dataclass is needed here")
    return found


def astuple(x: Any) -> Any:
    return tuple(_taken_apart(getattr(x, each.name), False) for each in fields(x))


def asdict(x: Any) -> Any:
    return {each.name: _taken_apart(getattr(x, each.name), True) for each in fields(x)}


def _taken_apart(x: Any, by_name: bool) -> Any:
    if fields_of(x) is not None:
        return asdict(x) if by_name else astuple(x)
    if x is None or isinstance(x, int | float | str | Enum):
        return x
    if isinstance(x, list):
        return [_taken_apart(each, by_name) for each in x]
    raise NotImplementedError("asdict() and astuple() take only numbers, text, lists and dataclasses; name each field")


def answer(question: Any, a: Any, b: Any) -> Any:
    if question == EQUALITY:
        found = own_method(a, "__eq__", b)
        found = own_method(b, "__eq__", a) if found is NotImplemented else found
        return a is b if found is NotImplemented else bool(found)
    if question == ORDER:
        return -1 if less(a, b) else 1 if less(b, a) else 0
    return made_by(a)


def _either(a: Any, b: Any, is_strict: bool) -> Any:
    found = own_method(a, "__lt__", b) if is_strict else own_method(a, "__le__", b)
    if found is NotImplemented:
        return own_method(b, "__gt__", a) if is_strict else own_method(b, "__ge__", a)
    return found


def less(a: Any, b: Any) -> Any:
    """What is not written follows from what is, as with `total_ordering`."""
    if (found := _either(a, b, True)) is not NotImplemented:
        return bool(found)
    if (found := _either(b, a, False)) is not NotImplemented:
        return not found
    if (found := _either(b, a, True)) is not NotImplemented:
        return not found and a != b
    if (found := _either(a, b, False)) is not NotImplemented:
        return bool(found) and a != b
    raise TypeError("these two values have no order")


def at_most(a: Any, b: Any) -> Any:
    found = _either(a, b, False)
    return (a < b or a == b) if found is NotImplemented else bool(found)
