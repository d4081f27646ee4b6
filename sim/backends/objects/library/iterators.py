"""The built-in functions that take or give an iterator, and those of `itertools` and `math` that do."""

import sys
from collections.abc import Iterable, Iterator
from enum import Flag
from typing import Any, Final

from sim.backends.objects.library import HEAP
from sim.backends.objects.runtime import lists, maths, methods, numbers, objects, operators, tables
from sim.backends.objects.words import ABSENT, DEQUE, FROZEN

SORTS_BY_ANY_TRUTH: Final = sys.version_info >= (3, 12)
COMPENSATES_ALL: Final = sys.version_info >= (3, 14)


def gathered(items: Iterable[Any], in_order: bool = True) -> list[Any]:
    """A new list. The translator writes this one itself."""
    return list(items)


def loopable(items: Any) -> Any:
    """What the runtime can loop over: itself, unless its class has an `__iter__`. The translator writes this too."""
    return items


def extend(x: Any, items: Any) -> None:
    lists.extend(HEAP, x, loopable(items))


def extend_in_step(x: Any, items: Iterable[Any]) -> None:
    """From a generator, which may look at what has been added so far."""
    lists.extend(HEAP, x, ())
    for item in items:
        lists.append(HEAP, x, item)


def as_list(items: Iterable[Any] = ()) -> list[Any]:
    return gathered(items)


def as_tuple(items: Iterable[Any] = ()) -> Any:
    return lists.as_tuple(HEAP, gathered(items))


def as_set(items: Any = ()) -> Any:
    return tables.set_of(HEAP, loopable(items))


def as_frozenset(items: Any = ()) -> Any:
    return methods.marked(tables.set_of(HEAP, loopable(items)), FROZEN)


def as_deque(items: Iterable[Any] = ()) -> Any:
    return methods.marked(gathered(items), DEQUE)


def total(items: Iterable[Any], start: Any = 0) -> Any:
    result = _not_text(start)
    for item in items:
        result = result + operators.counted(item)
    return result


def compensated_total(items: Iterable[Any], start: Any = 0) -> Any:
    """From 3.12 on, Python keeps what each sum of two fractions loses to rounding; from 3.14, of any two numbers."""
    result, lost = _not_text(start), 0
    for item in items:
        if isinstance(result, float) and (isinstance(item, float) or (COMPENSATES_ALL and isinstance(item, int))):
            lost = lost + maths.lost_in_sum(HEAP, result, item)
        result = result + operators.counted(item)
    return result + lost if lost and abs(lost) < numbers.INFINITY else result


def _not_text(start: Any) -> Any:
    if isinstance(start, str):
        raise TypeError("sum() cannot add texts; use ''.join(...)")
    return start


def product(items: Iterable[Any], *, start: Any = 1) -> Any:
    result = start
    for item in items:
        result = result * item
    return result


def is_any(items: Iterable[Any]) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def are_all(items: Iterable[Any]) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def first(items: Iterable[Any], default: Any = ABSENT) -> Any:
    for item in items:
        return item
    if default is ABSENT:
        raise StopIteration("next() found no item")
    return default


def smallest(items: Iterable[Any], *, key: Any = None, default: Any = ABSENT) -> Any:
    best = least = ABSENT
    for item in items:
        worth = item if key is None else key(item)
        if least is ABSENT or worth < least:
            best, least = item, worth
    return best if best is not ABSENT else _instead(default)


def largest(items: Iterable[Any], *, key: Any = None, default: Any = ABSENT) -> Any:
    best = most = ABSENT
    for item in items:
        worth = item if key is None else key(item)
        if most is ABSENT or worth > most:
            best, most = item, worth
    return best if best is not ABSENT else _instead(default)


def _instead(default: Any) -> Any:
    if default is ABSENT:
        raise ValueError("min() or max() was given no items")
    return default


def in_order(items: Iterable[Any], *, key: Any = None, reverse: Any = False) -> list[Any]:
    """Without a key, the order that a set's members come in cannot matter."""
    made = gathered(items, in_order=False) if key is None else gathered(items)
    lists.sort(HEAP, made, made if key is None else [key(item) for item in made], is_reverse(reverse))
    return made


def is_reverse(reverse: Any) -> bool:
    return bool(reverse if SORTS_BY_ANY_TRUTH else numbers.as_index(HEAP, reverse))


def backward(items: Any) -> Iterator[Any]:
    if isinstance(items, set | frozenset | Flag):
        raise TypeError("a set or a flag has no order to reverse")
    sequence = items if isinstance(items, list | tuple) or methods.class_number(items) else list(items)
    return iter(_down_from(sequence, len(sequence) - 1))


def _down_from(sequence: Any, last: int) -> Iterator[Any]:
    for at in range(last, -1, -1):
        if at >= len(sequence):
            return
        yield sequence[at]


def numbered(items: Iterable[Any], start: Any = 0) -> Iterator[Any]:
    first, number = numbers.as_index(HEAP, start), 0
    for item in items:
        yield first + number, item
        number = objects.successor(number)


def is_iterator(x: Any) -> bool:
    """The translator writes this one and the next, so that a program with no iterators pays nothing for them."""
    return hasattr(x, "__next__")


def advanced(iterator: Any) -> Any:
    return next(iterator, ABSENT)


def _source(items: Any) -> Any:
    return items if isinstance(items, list | tuple) or is_iterator(items) else list(items)


def _item(source: Any, at: int) -> Any:
    """Of an iterator, its next. It gives ABSENT after the last."""
    return advanced(source) if is_iterator(source) else source[at] if at < len(source) else ABSENT


def _require_end(strict: bool, item: Any) -> None:
    if strict and item is not ABSENT:
        raise ValueError("zip() was given lists of different lengths")


def pairs(firsts: Iterable[Any], seconds: Any, *, strict: bool = False) -> Iterator[Any]:
    others, at = _source(seconds), 0
    for item in firsts:
        if (other := _item(others, at)) is ABSENT:
            _require_end(strict, item)
            return
        yield item, other
        at += 1
    _require_end(strict, _item(others, at) if strict else ABSENT)


def pairs_with_iterator(firsts: Any, seconds: Iterable[Any], *, strict: bool = False) -> Iterator[Any]:
    """The iterator is asked for an item only while there is one to pair it with."""
    others, at = _source(firsts), 0
    other = _item(others, at)
    if other is not ABSENT or strict:
        for item in seconds:
            _require_end(other is ABSENT, item)
            yield other, item
            at += 1
            other = _item(others, at)
            if other is ABSENT and not strict:
                return
    _require_end(strict, other)


def zipped(*sources: Any, strict: bool = False) -> Iterator[Any]:
    rows, at = [_source(each) for each in sources], 0
    while rows:
        made: list[Any] = []
        for row in rows:
            if (item := _item(row, at)) is ABSENT:
                for each in rows[1:] if strict else ():
                    _require_end(strict, made[0] if made else _item(each, at))
                return
            made.append(item)
        yield tuple(made)
        at += 1


def mapped(function: Any, items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        yield function(item)


def filtered(function: Any, items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        if item if function is None else function(item):
            yield item


def compressed(data: Any, selectors: Any) -> Iterator[Any]:
    for item, is_wanted in zip(data, selectors):
        if is_wanted:
            yield item


def chained(*sources: Any) -> Iterator[Any]:
    for source in sources:
        yield from source


def flattened(sources: Iterable[Any]) -> Iterator[Any]:
    for source in sources:
        yield from source


def pairwise(items: Iterable[Any]) -> Iterator[Any]:
    before = ABSENT
    for item in items:
        if before is not ABSENT:
            yield before, item
        before = item


def accumulated(items: Iterable[Any], func: Any = None) -> Iterator[Any]:
    result = ABSENT
    for item in items:
        result = item if result is ABSENT else result + item if func is None else func(result, item)
        yield result


def reduced(function: Any, items: Iterable[Any], initial: Any = ABSENT) -> Any:
    result = initial
    for item in items:
        result = item if result is ABSENT else function(result, item)
    if result is ABSENT:
        raise TypeError("reduce() was given no items")
    return result


def counting(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    whole, _ = operators.number(HEAP, start), operators.number(HEAP, step)
    number = whole if isinstance(step, int) and step == 1 else start
    while True:
        yield number
        number += step


def sliced(items: Iterable[Any], start: Any, stop: Any = ABSENT) -> Iterator[Any]:
    begin, end = 0 if stop is ABSENT or start is None else _size(start), start if stop is ABSENT else stop
    end, at = None if end is None else _size(end), 0
    if end != 0:
        for item in items:
            if at >= begin and (end is None or at < end):
                yield item
            at += 1
            if end is not None and at >= max(begin, end):
                return


def while_true(function: Any, items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        if not function(item):
            return
        yield item


def from_first_false(function: Any, items: Iterable[Any]) -> Iterator[Any]:
    is_dropping = True
    for item in items:
        is_dropping = is_dropping and bool(function(item))
        if not is_dropping:
            yield item


def choices(*sources: Any, repeat: int = 1) -> Iterator[Any]:
    rows: list[Any] = [()]
    for pool in [list(source) for source in sources] * _size(repeat):
        rows = [(*row, item) for row in rows for item in pool]
    return iter(rows)


def _orders(pool: list[Any], size: int) -> list[Any]:
    if size <= 0:
        return [()]
    return [(item, *rest) for at, item in enumerate(pool) for rest in _orders(pool[:at] + pool[at + 1 :], size - 1)]


def _size(size: int) -> int:
    if numbers.as_index(HEAP, size) < 0:
        raise ValueError("this number of items cannot be negative")
    return size


def combinations(items: Any, r: int) -> Iterator[Any]:
    picks: list[Any] = lists.picks(HEAP, list(items), _size(r), 1)
    return iter(picks)


def combinations_with_replacement(items: Any, r: int) -> Iterator[Any]:
    picks: list[Any] = lists.picks(HEAP, list(items), _size(r), 0)
    return iter(picks)


def permutations(items: Any, r: int | None = None) -> Iterator[Any]:
    pool = list(items)
    return iter(_orders(pool, len(pool) if r is None else _size(r)))


def grouped(items: Iterable[Any], key: Any = None) -> Iterator[Any]:
    """Each group is a list. As in Python, it is empty once the next has been asked for."""
    group: list[Any] = []
    last = None
    for item in items:
        mark = item if key is None else key(item)
        if group and mark != last:
            yield last, group
            group.clear()
            group = []
        if not group:
            last = mark
        group.append(item)
    if group:
        yield last, group
        group.clear()


def cycled(items: Any) -> Iterator[Any]:
    pool = list(items)
    while pool:
        yield from pool


def repeated(item: Any, times: int | None = None) -> Iterator[Any]:
    given = 0
    while times is None or given < numbers.as_index(HEAP, times):
        yield item
        given += 1


def zipped_longest(*sources: Any, fillvalue: Any = None) -> Iterator[Any]:
    rows = [list(source) for source in sources]
    for at in range(max((len(row) for row in rows), default=0)):
        yield tuple(row[at] if at < len(row) else fillvalue for row in rows)


def n_largest(n: int, items: Any, key: Any = None) -> list[Any]:
    return sorted(items, key=key, reverse=True)[: max(numbers.as_index(HEAP, n), 0)]


def n_smallest(n: int, items: Any, key: Any = None) -> list[Any]:
    return sorted(items, key=key)[: max(numbers.as_index(HEAP, n), 0)]


TAKE_ALL_AT_ONCE: Final = zipped, zipped_longest, chained, compressed, cycled, grouped
"""Python's own take their items one at a time."""
