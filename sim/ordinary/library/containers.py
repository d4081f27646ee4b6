"""The methods of lists, dicts, sets, Counters and deques that the runtime does not have."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from sim.ordinary.library import HEAP
from sim.ordinary.runtime import comparing, lists, methods, objects, operators
from sim.ordinary.words import DICT

F = TypeVar("F", bound=Callable[..., Any])


def view(function: F) -> F:
    """What it gives can be kept, as a list."""
    function.kept_as = list  # type: ignore[attr-defined]
    return function


@view
def values(table: Any) -> Iterator[Any]:
    operators.need_dict(HEAP, table)
    for at, _ in enumerate(table):
        yield objects.value_of(table, at)


@view
def items(table: Any) -> Iterator[Any]:
    operators.need_dict(HEAP, table)
    for at, key in enumerate(table):
        yield key, objects.value_of(table, at)


def is_among(sought: Any, candidates: Iterable[Any]) -> bool:
    return any(comparing.same(HEAP, each, sought) for each in candidates)


def positive(x: Any) -> Any:
    """Unary plus."""
    return x + Counter() if methods.is_counter(x) else operators.number(HEAP, x)


def member_of(members: Any, value: Any) -> Any:
    for member in members:
        if member is value or objects.field_at(member, 0) == value:
            return member
    raise ValueError("the enum has no member of this value")


def sort(x: Any, *, key: Any = None, reverse: Any = False) -> None:
    lists.sort(HEAP, x, x if key is None else [key(item) for item in x], bool(reverse))


def count(x: Any, item: Any) -> Any:
    if not isinstance(x, str):
        return methods.count_items(HEAP, x, item)
    return len(x.split(item)) - 1 if item else len(x) + 1


def update(x: Any, source: Any) -> None:
    if isinstance(x, set):
        for member in lists.listed_anyhow(HEAP, source):
            x.add(member)
    elif methods.is_counter(x):
        _add_counts(x, source, 1)
    else:
        operators.need_dict(HEAP, x)
        for key, value in list(source.items()) if isinstance(source, dict) else source:
            x[key] = value


def subtract(x: Any, source: Any) -> None:
    _add_counts(_counter(x), source, -1)


def _add_counts(x: Any, source: Any, sign: int) -> None:
    if isinstance(source, dict):
        for key, number in list(source.items()):
            x[key] += sign * number
    else:
        for key in source:
            x[key] += sign


def _counter(x: Any) -> Any:
    if not methods.is_counter(x):
        raise AttributeError("only a Counter has this method")
    return x


def total(x: Any) -> Any:
    return sum(_counter(x).values())


def elements(x: Any) -> Iterator[Any]:
    for key, number in _counter(x).items():
        for _ in range(number):
            yield key


def most_common(x: Any, n: int | None = None) -> list[Any]:
    entries = list(_counter(x).items())
    lists.sort(HEAP, entries, list(x.values()), True)
    return entries if n is None else entries[: max(n, 0)]


def setdefault(x: Any, key: Any, default: Any = None) -> Any:
    operators.need_dict(HEAP, x)
    if key not in x:
        x[key] = default
    return x[key]


def popitem(x: Any) -> Any:
    if not x:
        raise KeyError("the dict is empty")
    key = list(x)[-1]
    return key, x.pop(key)


def fromkeys(keys: Iterable[Any], value: Any = None) -> Any:
    table = methods.empty(HEAP, DICT)
    for key in keys:
        table[key] = value
    return table


def union(x: Any, *others: Any) -> Any:
    result = x | set()
    for other in others:
        result = result | set(other)
    return result


def intersection(x: Any, *others: Any) -> Any:
    result = x | set()
    for other in others:
        result = result & set(other)
    return result


def difference(x: Any, *others: Any) -> Any:
    result = x | set()
    for other in others:
        result = result - set(other)
    return result


def symmetric_difference(x: Any, other: Any) -> Any:
    return x ^ set(other)


def difference_update(x: Any, other: Any) -> None:
    x -= set(other)


def intersection_update(x: Any, other: Any) -> None:
    x &= set(other)


def issubset(x: Any, other: Any) -> Any:
    return x <= set(other)


def issuperset(x: Any, other: Any) -> Any:
    return x >= set(other)


def isdisjoint(x: Any, other: Any) -> bool:
    return not x & set(other)


def popleft(x: Any) -> Any:
    return x.pop(0)


def appendleft(x: Any, item: Any) -> None:
    x.insert(0, item)


def extendleft(x: Any, more: Any) -> None:
    for item in list(more):
        x.insert(0, item)


def rotate(x: Any, n: int = 1) -> None:
    if x:
        cut = -n % len(x)
        x[:] = x[cut:] + x[:cut]


def heappush(heap: list[Any], item: Any) -> None:
    heap.append(item)
    _rise(heap, 0, len(heap) - 1)


def heappop(heap: list[Any]) -> Any:
    last = heap.pop()
    if not heap:
        return last
    top, heap[0] = heap[0], last
    _sink(heap, 0)
    return top


def heapify(heap: list[Any]) -> None:
    for at in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, at)


def _rise(heap: list[Any], top: int, at: int) -> None:
    while at > top and heap[at] < heap[(at - 1) // 2]:
        parent = (at - 1) // 2
        heap[at], heap[parent] = heap[parent], heap[at]
        at = parent


def _sink(heap: list[Any], top: int) -> None:
    """All the way down and then back up, which leaves the items where Python leaves them."""
    at = top
    while (child := 2 * at + 1) < len(heap):
        child += child + 1 < len(heap) and not heap[child] < heap[child + 1]
        heap[at], heap[child] = heap[child], heap[at]
        at = child
    _rise(heap, top, at)
