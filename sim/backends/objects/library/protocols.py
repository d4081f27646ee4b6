"""What hangs on an author's classes: their names and fields, their comparisons, and a defaultdict's factory."""

from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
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


def extends(a: Any, b: Any) -> Any:
    """Whether the class of a is a subclass of b's, and another. The compiler writes this one itself."""


def _by_method(a: Any, b: Any, way: int) -> Any:
    if way < 2:
        return own_method(a, "__gt__", b) if way else own_method(a, "__lt__", b)
    return own_method(a, "__ge__", b) if way == 3 else own_method(a, "__le__", b)


def ordered(a: Any, b: Any, way: int) -> Any:
    """`way` counts through <, >, <= and >=. A subclass is asked first. If neither answers, it gives NotImplemented."""
    if extends(b, a):
        a, b, way = b, a, way ^ 1
    found = _by_method(a, b, way)
    return _by_method(b, a, way ^ 1) if found is NotImplemented else found


def less(a: Any, b: Any) -> Any:
    if (found := ordered(a, b, 0)) is NotImplemented:
        raise TypeError("these two values have no order")
    return bool(found)


@lru_cache(maxsize=12)
def derived(name: str) -> Any:
    """What `total_ordering` writes, by a name such as `_gt_from_lt`. Only the function within is compiled."""
    _, wanted, _, given = name.split("_")
    way, is_reverse, is_strict = ("lt", "gt", "le", "ge").index(given), wanted[0] != given[0], wanted[1] == "t"
    is_opposite = is_reverse and wanted[1] != given[1]

    def compare(a: Any, b: Any) -> Any:
        if (found := _by_method(a, b, way)) is NotImplemented:
            return found
        holds = bool(found) != is_reverse
        return holds if is_opposite else (holds and a != b) if is_strict else (holds or a == b)

    return compare
