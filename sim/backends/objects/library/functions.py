"""What `operator` and `bisect` have. These also run as plain Python."""

from collections import deque
from functools import partial
from typing import Any, Final

_SEQUENCES: Final = list, tuple, range, deque, str


def attributes_of(names: Any, x: Any) -> Any:
    found = []
    for name in names:
        value = x
        for part in name.split(".") if "." in name else (name,):
            value = getattr(value, part)
        found.append(value)
    return found[0] if len(found) == 1 else tuple(found)


def items_at(keys: Any, x: Any) -> Any:
    return x[keys[0]] if len(keys) == 1 else tuple(x[key] for key in keys)


def attrgetter(*names: str) -> Any:
    return partial(attributes_of, names)


def itemgetter(*keys: Any) -> Any:
    return partial(items_at, keys)


def getitem(a: Any, b: Any) -> Any:
    return a[b]


def contains(a: Any, b: Any) -> Any:
    return b in a


def add(a: Any, b: Any) -> Any:
    return a + b


def sub(a: Any, b: Any) -> Any:
    return a - b


def mul(a: Any, b: Any) -> Any:
    return a * b


def or_(a: Any, b: Any) -> Any:
    return a | b


def and_(a: Any, b: Any) -> Any:
    return a & b


def _place(items: Any, x: Any, key: Any, after_equals: bool) -> int:
    if isinstance(items, dict) or not (isinstance(items, _SEQUENCES) or hasattr(items, "__getitem__")):
        raise TypeError("this is not a sequence")
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) // 2
        there = items[middle] if key is None else key(items[middle])
        if not x < there if after_equals else there < x:
            low = middle + 1
        else:
            high = middle
    return low


def bisect_left(items: Any, x: Any, *, key: Any = None) -> int:
    return _place(items, x, key, False)


def bisect_right(items: Any, x: Any, *, key: Any = None) -> int:
    return _place(items, x, key, True)


def insort(items: Any, x: Any, *, key: Any = None) -> None:
    items.insert(_place(items, x if key is None else key(x), key, True), x)


class Compared:
    """What `cmp_to_key` makes of an item."""

    def __init__(self, compare: Any, item: Any) -> None:
        self._compare, self._item = compare, item

    def __lt__(self, other: Any) -> Any:
        return self._compare(self._item, other._item) < 0

    def __gt__(self, other: Any) -> Any:
        return self._compare(self._item, other._item) > 0

    def __eq__(self, other: Any) -> Any:
        return self._compare(self._item, other._item) == 0


def cmp_to_key(mycmp: Any) -> Any:
    return partial(Compared, mycmp)
