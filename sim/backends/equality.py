"""Whether two of Python's values hold the same, whatever their classes say of equality."""

import gc
import math
import types
from collections import deque
from collections.abc import Hashable, MappingView
from enum import Enum
from typing import Any, Final

from sim.backends.memory import ArrayView, RecordView
from sim.contract.sheets import Row

ROUNDING: Final = 1e-9
"""Two C libraries may differ in the last digit of a logarithm."""


def fields_of(value: Any) -> dict[str, Any]:
    if isinstance(value, RecordView):
        return {name: getattr(value, name) for name in value._layout.fields}
    slots = [name for level in type(value).__mro__ for name in vars(level).get("__slots__", ())]
    names = (*getattr(value, "__dict__", ()), *slots)
    return {name: getattr(value, name) for name in names if not name.startswith("__") and hasattr(value, name)}


def field_values(value: Any) -> tuple[Any, ...]:
    return tuple(fields_of(value).values())


def alike(a: Any, b: Any, met: set[tuple[int, int]] | None = None) -> bool:
    met = set() if met is None else met
    if a is b or (id(a), id(b)) in met:
        return True
    if isinstance(a, float) and isinstance(b, float):
        return math.isclose(a, b, rel_tol=ROUNDING) or (math.isnan(a) and math.isnan(b))
    if type(a) is not type(b):
        return False
    if isinstance(a, str | int | Enum | type | range):
        return bool(a == b)
    if isinstance(a, set | frozenset):
        return a == b or (len(a) == len(b) and all(any(alike(x, y) for y in b) for x in a))
    if isinstance(a, types.FunctionType):
        return a.__code__ is b.__code__
    if isinstance(a, types.MethodType | types.BuiltinMethodType):
        return bool(a.__name__ == b.__name__)
    if isinstance(a, RecordView | ArrayView):  # each is made afresh, so its id means nothing
        parts: Any = field_values if isinstance(a, RecordView) else list
        return a._bytes == b._bytes or all(map(alike, parts(a), parts(b)))
    met.add((id(a), id(b)))
    if isinstance(a, dict):
        return len(a) == len(b) and all(alike(x, y, met) and alike(a[x], b[y], met) for x, y in zip(a, b))
    if isinstance(a, MappingView):
        return alike(gc.get_referents(a)[0], gc.get_referents(b)[0], met)  # their dicts
    if isinstance(a, list | tuple | deque):
        return len(a) == len(b) and all(alike(x, y, met) for x, y in zip(a, b))
    ours, theirs = fields_of(a), fields_of(b)
    return ours.keys() == theirs.keys() and all(alike(ours[name], theirs[name], met) for name in ours)


def contents(value: Any, depth: int = 6) -> Hashable:
    """As tuples and single values, which are equal for two values that hold the same."""
    if isinstance(value, str | int | float | Enum | None) or not depth:
        return value if depth else None
    if isinstance(value, Row):
        return tuple(getattr(value, name) for name in value.key_columns)
    if isinstance(value, set | frozenset):
        return tuple(sorted((contents(item, depth - 1) for item in value), key=repr))
    parts = (
        value
        if isinstance(value, ArrayView | list | tuple | deque)
        else value.items()
        if isinstance(value, dict)
        else field_values(value)
    )
    return tuple(contents(part, depth - 1) for part in parts)


def differing(a: Any, b: Any) -> list[str]:
    ours, theirs = fields_of(a), fields_of(b)
    return [name for name in ours | theirs if not alike(ours.get(name), theirs.get(name))]


def first_difference(a: Any, b: Any) -> tuple[str, Any, Any]:
    name = differing(a, b)[0]
    return name, getattr(a, name, None), getattr(b, name, None)
