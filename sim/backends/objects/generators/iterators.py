"""Iterators that can be copied. This is compiled, and it also runs as plain Python."""

import contextlib
import inspect
import itertools
import types
from collections.abc import Iterator, Sequence
from functools import singledispatch
from typing import Any, Final

from sim.backends.objects.words import ABSENT

OVER: Final = -1


class Done:
    """The class itself stands for the end of a generator."""


class Resumable:
    """A generator. Its fields are in the order of `words.RESUME` and those after it."""

    def __init__(self, resume: Any, saved: list[Any]) -> None:
        self._resume = resume
        self._at = 0
        """The number of the `yield` at which it waits; 0 before its start; or OVER."""
        self._saved = saved
        """The variables that it will still need; or, at its end, what it returned."""

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        """So that plain Python takes it for a generator."""
        return types.GeneratorType

    def _resumed(self, sent: Any, error: Any) -> Any:
        at, self._at = self._at, OVER
        if at > 0 or (at == 0 and error is None):
            return self._resume(self, at, sent, error)
        if error is not None:
            raise error
        self._saved = [None]
        return Done

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        return _checked(self, self._resumed(None, None))

    def send(self, value: Any) -> Any:
        if self._at == 0 and value is not None:
            raise TypeError("can't send non-None value to a just-started generator")
        return _checked(self, self._resumed(value, None))

    def throw(self, error: Any) -> Any:
        return _checked(self, self._resumed(None, error))

    def close(self) -> None:
        with contextlib.suppress(GeneratorExit):
            if self._resumed(None, GeneratorExit()) is not Done:
                raise RuntimeError("generator ignored GeneratorExit")


def _checked(generator: Resumable, item: Any) -> Any:
    if item is Done:
        raise StopIteration(generator._saved[0])
    return item


class Managed:
    """What a function with `@contextmanager` gives."""

    def __init__(self, generator: Any) -> None:
        self._generator = generator

    def __enter__(self) -> Any:
        return _checked(self._generator, self._generator._resumed(None, None))

    def __exit__(self, kind: Any, error: Any, trace: Any) -> bool:
        if self._generator._resumed(None, error) is not Done:
            raise RuntimeError("generator didn't stop")
        return True


def kept(x: Any) -> Any:
    """In a form that can outlast an action. Compiled code has its own way."""
    if isinstance(x, contextlib._GeneratorContextManager):
        return Managed(kept(x.gen))
    if not isinstance(x, Iterator) or type(x).__module__ not in ("builtins", "itertools"):
        return x
    return converted(x) if is_fresh(x) else kept(cursor(list(x)))


@singledispatch
def converted(generator: Any) -> Any:
    """As a `Resumable`. `machine` registers how, since it needs this module itself."""
    raise NotImplementedError


def is_fresh(x: Any) -> bool:
    """Whether it is one of Python's own generators, written with `def`, and not yet begun."""
    is_written = type(x) is types.GeneratorType and x.gi_code.co_name != "<genexpr>"
    return is_written and inspect.getgeneratorstate(x) == inspect.GEN_CREATED


def iterate(x: Any) -> Any:
    """As `iter`. A list is read as it is when each item's turn comes."""
    x = kept(x)
    if isinstance(x, Resumable):
        return x
    if hasattr(x, "__next__"):
        return kept(pulled(x))
    return kept(cursor(x if isinstance(x, list | range) else tuple(x)))


def cursor(items: Sequence[Any]) -> Iterator[Any]:
    """A range or a tuple stays one value, so that a guess does not keep its length, which may be a secret."""
    at = 0
    while at < len(items):
        at += 1
        yield items[at - 1]


def pulled(iterator: Any) -> Iterator[Any]:
    items: list[Any] = []
    while pull(iterator, items):
        yield items.pop()


def pull(iterator: Any, items: list[Any]) -> bool:
    """Add its next item, if it has one."""
    item = iterator._resumed(None, None) if isinstance(iterator, Resumable) else next_of_own(iterator)
    if item is not Done:
        items.append(item)
    return item is not Done


def next_of_own(iterator: Any) -> Any:
    try:
        return iterator.__next__()
    except StopIteration:
        return Done


def drained(iterator: Any) -> list[Any]:
    items: list[Any] = []
    while pull(iterator, items):
        pass
    return items


def following(iterator: Any, default: Any = ABSENT) -> Any:
    """As `next`."""
    items: list[Any] = []
    if default is ABSENT:
        return iterator.__next__()
    return items[0] if pull(iterator, items) else default


def next_or_absent(iterator: Any) -> Any:
    items: list[Any] = []
    return items[0] if pull(iterator, items) else ABSENT


def numbered(iterable: Any, start: Any = 0) -> Iterator[Any]:
    for item in iterable:
        yield start, item
        start += 1


def zipped(*sources: Any, strict: bool = False) -> Iterator[Any]:
    iterators = [iterate(each) for each in sources]
    while iterators:
        row: list[Any] = []
        if not all(pull(each, row) for each in iterators):
            if strict and (row or any(pull(each, row) for each in iterators)):
                raise ValueError("zip() was given lists of different lengths")
            return
        yield tuple(row)


def mapped(function: Any, *sources: Any) -> Iterator[Any]:
    for row in zipped(*sources):
        yield function(row[0]) if len(row) == 1 else function(*row)


def filtered(test: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if item if test is None else test(item):
            yield item


def backward(items: Any) -> Iterator[Any]:
    items = items if isinstance(items, list) else list(items)
    at = len(items)
    while 0 < at <= len(items):
        at -= 1
        yield items[at]


def chained(*sources: Any) -> Iterator[Any]:
    for source in sources:
        for item in source:  # noqa: UP028
            yield item


def counting(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start += step


def cycled(items: Any) -> Iterator[Any]:
    met = []
    for item in items:
        met.append(item)
        yield item
    while met:
        for item in met:
            yield item


def repeated(item: Any, times: Any = None) -> Iterator[Any]:
    while times is None or times > 0:
        times = None if times is None else times - 1
        yield item


def while_true(test: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if not test(item):
            return
        yield item


def sliced(items: Any, first: Any, stop: Any = Done, step: Any = None) -> Iterator[Any]:
    wanted, end = (0, first) if stop is Done else (first or 0, stop)
    source, at = iterate(items), 0
    row: list[Any] = []
    while (end is None or at < max(end, min(wanted, first or 0))) and pull(source, row):
        item = row.pop()
        if at == wanted:
            wanted += step or 1
            yield item
        at += 1


def is_generator(x: Any) -> bool:
    return isinstance(x, Resumable)


def entries(table: Any, with_keys: bool) -> Iterator[Any]:
    """Its `items()` or its `values()`, each value as it is when its turn comes."""
    if not isinstance(table, dict):
        yield from table.items() if with_keys else table.values()
        return
    keys = list(table)
    for key in keys:
        yield (key, table[key]) if with_keys else table[key]
        if len(table) != len(keys):
            raise RuntimeError("dictionary changed size during iteration")


IN_PLACE_OF: Final[dict[Any, Any]] = {
    iter: iterate, enumerate: numbered, zip: zipped, map: mapped, filter: filtered, reversed: backward,
    itertools.chain: chained, itertools.count: counting, itertools.cycle: cycled, itertools.repeat: repeated,
    itertools.takewhile: while_true, itertools.islice: sliced,
}  # fmt: skip
TAKE_ALL_AT_FIRST: Final = itertools.product, itertools.permutations, itertools.combinations
"""In Python too, so a list of their items does as well."""
