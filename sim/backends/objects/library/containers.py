"""The methods of lists, dicts, sets, Counters and deques that the runtime does not have."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from typing import Any, Final

from sim.backends.objects.library import HEAP
from sim.backends.objects.library.iterators import is_reverse, loopable
from sim.backends.objects.runtime import comparing, lists, methods, numbers, objects, operators, tables
from sim.backends.objects.words import ABSENT, DICT, ITEMS, KEYS, VALUES


def keys(table: Any) -> Iterator[Any]:
    operators.need_dict(HEAP, table)
    yield from table


def values(table: Any) -> Iterator[Any]:
    operators.need_dict(HEAP, table)
    for at, _ in enumerate(table):
        yield objects.value_of(table, at)


def items(table: Any) -> Iterator[Any]:
    operators.need_dict(HEAP, table)
    for at, key in enumerate(table):
        yield key, objects.value_of(table, at)


VIEWS: Final[dict[Any, int]] = {keys: KEYS, values: VALUES, items: ITEMS}
"""In a loop they are generators. Anywhere else they are objects."""


def is_among(sought: Any, candidates: Iterable[Any]) -> bool:
    return any(comparing.same(HEAP, each, sought) for each in candidates)


def positive(x: Any) -> Any:
    """Unary plus."""
    return Counter() + x if methods.is_counter(x) else operators.number(HEAP, x)


def member_of(members: Any, value: Any) -> Any:
    for member in members:
        if member is value or objects.field_at(member, 0) == value:
            return member
    raise ValueError("the enum has no member of this value")


def sort(x: Any, *, key: Any = None, reverse: Any = False) -> None:
    """In Python, the list is empty while its keys are worked out."""
    keys = x
    if key is not None:
        held = x[:]
        x.clear()
        keys = [key(item) for item in held]
        if x:
            raise ValueError("list modified during sort")
        x.extend(held)
    lists.sort(HEAP, x, keys, is_reverse(reverse))


def count(x: Any, item: Any) -> Any:
    if not isinstance(x, str):
        return methods.count_items(HEAP, x, item)
    return len(x) + 1 if item == "" else len(x.split(item + "")) - 1


def update(x: Any, source: Any) -> None:
    if isinstance(x, set):
        tables.need_set(HEAP, x)
        for member in lists.listed_anyhow(HEAP, loopable(source)):
            x.add(member)
    elif methods.is_counter(x) and (x or not isinstance(source, dict)):
        _add_counts(x, source, 1)
    else:
        operators.need_dict(HEAP, x)
        if isinstance(source, dict):
            source = list(source.items())
        elif hasattr(source, "keys"):
            source = [(each, source[each]) for each in source.keys()]  # noqa: SIM118
        for key, value in source:
            x[key] = value


def update_in_step(x: Any, items: Iterable[Any]) -> None:
    """From a generator, which may look at what has been added so far."""
    update(x, ())
    for item in items:
        if isinstance(x, set):
            x.add(item)
        elif methods.is_counter(x):
            x[item] += 1
        else:
            key, value = item
            x[key] = value


def subtract(x: Any, source: Any) -> None:
    _add_counts(_counter(x), source, -1)


def _add_counts(x: Any, source: Any, sign: int) -> None:
    if isinstance(source, dict):
        for key, number in list(source.items()):
            x[key] += sign * number
    elif source is not None:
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
    return entries if n is None else entries[: max(numbers.as_index(HEAP, n), 0)]


def setdefault(x: Any, key: Any, default: Any = None) -> Any:
    operators.need_dict(HEAP, x)
    if key not in x:
        x[key] = default
    return x[key]


def move_to_end(x: Any, key: Any, last: Any = True) -> None:
    _need_order(x)
    value = x.pop(key)
    others = [] if last else list(x.items())
    if others:
        x.clear()
    x[key] = value
    for other, its in others:
        x[other] = its


def _need_order(x: Any) -> None:
    if not methods.is_in_order(x):
        raise TypeError("only an OrderedDict can do this")


def popitem(x: Any, last: Any = ABSENT) -> Any:
    operators.need_dict(HEAP, x)
    if last is not ABSENT:
        _need_order(x)
    if not x:
        raise KeyError("the dict is empty")
    key = list(x)[-1 if last is ABSENT or last else 0]
    return key, x.pop(key)


def fromkeys(keys: Iterable[Any], value: Any = None) -> Any:
    table = methods.empty(HEAP, DICT)
    for key in keys:
        table[key] = value
    return table


def _set(x: Any) -> Any:
    if not isinstance(x, set | frozenset):
        raise AttributeError("only a set has this method")
    return x


def union(x: Any, *others: Any) -> Any:
    result = _set(x) | set()
    for other in others:
        result = result | set(other)
    return result


def intersection(x: Any, *others: Any) -> Any:
    result = _set(x) | set()
    for other in others:
        result = result & set(other)
    return result


def difference(x: Any, *others: Any) -> Any:
    result = _set(x) | set()
    for other in others:
        result = result - set(other)
    return result


def symmetric_difference(x: Any, other: Any) -> Any:
    return _set(x) ^ set(other)


def difference_update(x: Any, other: Any) -> None:
    tables.need_set(HEAP, x)
    x -= set(other)


def intersection_update(x: Any, other: Any) -> None:
    tables.need_set(HEAP, x)
    x &= set(other)


def issubset(x: Any, other: Any) -> Any:
    return _set(x) <= set(other)


def issuperset(x: Any, other: Any) -> Any:
    return _set(x) >= set(other)


def isdisjoint(x: Any, other: Any) -> bool:
    return not x & set(other)


def _deque(x: Any) -> Any:
    if not isinstance(x, deque):
        raise AttributeError("only a deque has this method")
    return x


def popleft(x: Any) -> Any:
    first = _deque(x)[0]
    del x[0]
    return first


def appendleft(x: Any, item: Any) -> None:
    _deque(x).insert(0, item)


def extendleft(x: Any, more: Any) -> None:
    _deque(x)
    for item in list(more):
        x.insert(0, item)


def rotate(x: Any, n: int = 1) -> None:
    cut, held = -numbers.as_index(HEAP, n) % (len(_deque(x)) or 1), list(x)
    x.clear()
    x.extend(held[cut:] + held[:cut])


def heappush(heap: list[Any], item: Any) -> None:
    lists.need_plain_list(HEAP, heap)
    heap.append(item)
    _rise(heap, 0, len(heap) - 1)


def heappop(heap: list[Any]) -> Any:
    lists.need_plain_list(HEAP, heap)
    last = heap.pop()
    if not heap:
        return last
    top, heap[0] = heap[0], last
    _sink(heap, 0)
    return top


def heapify(heap: list[Any]) -> None:
    lists.need_plain_list(HEAP, heap)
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
