"""Lists and tuples."""

from sim.backends.objects.assembly.markers import (
    apart,
    below,
    inline,
    move_bytes,
    rare,
)
from sim.backends.objects.runtime.comparing import member_at, table_of
from sim.backends.objects.runtime.memory import SLACK, TOO_FULL, Heap, allocate, copy_cells, new_list, new_tuple
from sim.backends.objects.runtime.numbers import index_of, is_number
from sim.backends.objects.runtime.sorting import sort_by
from sim.backends.objects.runtime.strings import letters_of, text_from, text_of
from sim.backends.objects.runtime.tags import (
    can_change,
    is_container,
    is_sequence,
    is_text,
    is_tuple,
    is_view,
    kind,
    plain,
    variety,
    wrong_type,
)
from sim.backends.objects.words import (
    DEQUE,
    FALSE,
    LIST,
    MISSING,
    NONE,
    RANGE,
    SET,
    Word,
)


@inline
def need_list(h: Heap, x: Word) -> None:
    if not can_change(x, LIST):
        wrong_type(h, x)


@inline
def need_plain_list(h: Heap, x: Word) -> None:
    """For what a deque cannot do."""
    need_list(h, x)
    if x.header & DEQUE:
        wrong_type(h, NONE)


@rare
def grow(h: Heap, items: Word, count: int) -> None:
    room = max(2 * count, 8)
    cells = allocate(h, room) - 1
    move_bytes(cells, items.cells, 8 * items.count)
    items.cells, items.room = cells, room


@inline
def push(h: Heap, items: Word, item: Word) -> None:
    """Append to what is known to be a list."""
    count = items.count
    if count == items.room:
        grow(h, items, count)
    items.cells[count] = item
    items.count = count + 1


@inline
def push_when(h: Heap, items: Word, count: int, item: Word, wanted: int) -> int:
    """For a new list, whose count the caller keeps until `close`. There is no branch on `wanted`, which is 0 or 1."""
    if count == items.room:
        items.count = count
        grow(h, items, count)
    items.cells[count] = item
    return count + wanted


@inline
def close(items: Word, count: int) -> Word:
    items.count = count
    return items


@inline
def append(h: Heap, items: Word, item: Word) -> None:
    need_list(h, items)
    push(h, items, item)


@inline
def members_of(h: Heap, x: Word) -> Word:
    """An object whose `count` and `cells` are what a loop over x would give, in any order."""
    return x if is_container(x) else other_members(h, x)


@inline
def items_of(h: Heap, x: Word) -> Word:
    """The same in order."""
    return x if is_sequence(x) else other_items(h, x)


def other_items(h: Heap, x: Word) -> Word:
    """Python leaves the order of a set open. Here it is sorted, where its members can be."""
    if kind(x) != SET or x.count < 2:
        return members_of(h, x)
    h.saw_set_order = True
    items = copy_of(h, x)
    for at in range(1, items.count):
        if not comparable(items.cells[0], items.cells[at]):
            return items
    sort_by(h, items, items)
    return items


def comparable(a: Word, b: Word) -> bool:
    a, b = plain(a), plain(b)
    if is_tuple(a) and is_tuple(b):
        at = 0
        while at < a.count and a.count == b.count and comparable(a.cells[at], b.cells[at]):
            at += 1
        return bool(at == a.count)
    return (is_number(a) and is_number(b)) or (is_text(a) and is_text(b))


@rare
def other_members(h: Heap, x: Word) -> Word:
    if not is_view(x):
        return single_letters(h, x)
    found = new_tuple(h, table_of(x).count)
    for at in range(found.count):
        found.cells[at] = member_at(h, x, at)
    return found


def single_letters(h: Heap, text: Word) -> Word:
    if not is_text(plain(text)):
        raise TypeError("a loop cannot go over a value of this type")
    letters = letters_of(h, text)
    singles = new_tuple(h, letters.count)
    for at in range(letters.count):
        singles.cells[at] = text_from(h, letters.cells + 8 * at, 1)
    return singles


@inline
def copy_of(h: Heap, items: Word) -> Word:
    """A new list of an object's cells."""
    new = new_list(h, items.count + SLACK)
    copy_cells(new.cells, items.cells, items.count)
    new.count = items.count
    return new


def listed(h: Heap, x: Word) -> Word:
    return copy_of(h, items_of(h, x))


def listed_anyhow(h: Heap, x: Word) -> Word:
    return copy_of(h, members_of(h, x))


def as_tuple(h: Heap, items: Word) -> Word:
    new = new_tuple(h, items.count + SLACK)
    copy_cells(new.cells, items.cells, items.count)
    new.count = items.count
    return new


def like(h: Heap, model: Word, items: Word) -> Word:
    """A new list as a value of the model's type."""
    if not is_sequence(model):
        return text_of(h, items)
    new = items if kind(model) == LIST else as_tuple(h, items)
    new.header |= model.header & (DEQUE | RANGE)
    return new


def cells_of(h: Heap, x: Word) -> Word:
    return x if is_sequence(x) else letters_of(h, x)


@inline
def place_in(h: Heap, items: Word, index: Word) -> int:
    at = index_of(h, index)
    at += items.count if at < 0 else 0
    if not below(at, items.count):
        raise IndexError("index out of range")
    return at


@inline
def clamped(h: Heap, index: Word, count: int, low: int, default: int) -> int:
    if index == NONE:
        return default
    at = index_of(h, index)
    return min(max(at + count if at < 0 else at, low), count + low)


def splice(h: Heap, items: Word, start: int, stop: int, cells: Word, count: int) -> None:
    """Put these cells in the place of the items from `start` to `stop`."""
    total = items.count + count - (stop - start)
    if total > items.room:
        grow(h, items, total)
    if stop < items.count:
        move_bytes(items.cells + 8 * (start + count), items.cells + 8 * stop, 8 * (items.count - stop))
    for at in range(count):
        items.cells[start + at] = cells[at]
    items.count = total


def extend(h: Heap, items: Word, more: Word) -> None:
    need_list(h, items)
    more = items_of(h, more)
    splice(h, items, items.count, items.count, more.cells, more.count)


def insert(h: Heap, items: Word, index: Word, item: Word) -> None:
    need_list(h, items)
    index_of(h, index)  # unlike the end of a slice, it may not be None
    at, cell = clamped(h, index, items.count, 0, 0), allocate(h, 1) - 1
    cell[0] = item
    splice(h, items, at, at, cell, 1)


@inline
def take_out(items: Word, at: int) -> Word:
    item = items.cells[at]
    items.count -= 1
    for place in range(0 if items.count < 8 else at, items.count):  # a short list's loop is always as long
        items.cells[place] = items.cells[place + (place >= at)]
    return item


def reverse(h: Heap, items: Word) -> None:
    need_list(h, items)
    cells, last = items.cells, items.count - 1
    for at in range(items.count >> 1):
        cells[at], cells[last - at] = cells[last - at], cells[at]


def slice_of(h: Heap, x: Word, start: Word, stop: Word, step: Word) -> Word:
    if step != NONE or kind(x) != LIST or x.header & DEQUE:
        return other_slice(h, x, start, stop, step)
    first = clamped(h, start, x.count, 0, 0)
    return between(h, x, first, x.count - max(clamped(h, stop, x.count, 0, x.count), first))


@apart
def other_slice(h: Heap, x: Word, start: Word, stop: Word, step: Word) -> Word:
    items, stride = cells_of(h, x), 1 if step == NONE else index_of(h, step)
    if variety(x) == DEQUE:
        raise TypeError("a deque cannot be sliced")
    if stride == 0:
        raise ValueError("slice step cannot be zero")
    count, low = items.count, -(stride < 0)
    stride = min(max(stride, -count - 1), count + 1)  # so that no step overflows
    at = clamped(h, start, count, low, count - 1 if low else 0)
    end = clamped(h, stop, count, low, -1 if low else count)
    new = new_list(h, abs(end - at) + SLACK)
    while at > end if low else at < end:
        push(h, new, items.cells[at])
        at += stride
    return like(h, x, new)


def set_slice(h: Heap, items: Word, start: Word, stop: Word, step: Word, value: Word = MISSING) -> None:
    """Without a value, delete it."""
    need_plain_list(h, items)
    new = new_list(h, 0) if value == MISSING else listed(h, value)
    if step == NONE or index_of(h, step) == 1:
        first = clamped(h, start, items.count, 0, 0)
        splice(h, items, first, max(clamped(h, stop, items.count, 0, items.count), first), new.cells, new.count)
        return
    places = new_list(h, items.count)
    for at in range(items.count):
        push(h, places, at << 2)
    places = slice_of(h, places, start, stop, step)
    if value != MISSING and places.count != new.count:
        raise ValueError("a slice with a step must be given as many items as it has")
    for at in range(places.count):
        items.cells[places.cells[at] >> 2] = MISSING if value == MISSING else new.cells[at]
    for at in range(items.count - 1, -1, -1):
        if items.cells[at] == MISSING:
            take_out(items, at)


def joined(h: Heap, a: Word, b: Word) -> Word:
    first, second = cells_of(h, a), cells_of(h, b)
    if (variety(a) | variety(b)) & RANGE or (variety(a) ^ variety(b)) & DEQUE:
        wrong_type(h, NONE)
    new = new_list(h, first.count + second.count + SLACK)
    copy_cells(new.cells, first.cells, first.count)
    copy_cells(new.cells + 8 * first.count, second.cells, second.count)
    new.count = first.count + second.count
    return like(h, a, new)


def repeated(h: Heap, x: Word, times: Word) -> Word:
    items = cells_of(h, x)
    if variety(x) == RANGE:
        wrong_type(h, NONE)
    count = max(index_of(h, times), 0) if items.count else 0
    if count > h.limit - h.start:
        raise MemoryError(TOO_FULL)
    new = new_list(h, items.count * count + SLACK)
    for _ in range(count):
        copy_cells(new.cells + 8 * new.count, items.cells, items.count)
        new.count += items.count
    return like(h, x, new)


@inline
def sort(h: Heap, items: Word, keys: Word, backward: Word = FALSE) -> None:
    """`keys` has the key of each item, and may be the list itself. Equal items keep their order."""
    need_plain_list(h, items)
    if backward != FALSE:
        reverse_both(h, items, keys)
    sort_by(h, items, keys)
    if backward != FALSE:
        reverse_both(h, items, keys)


@apart
def reverse_both(h: Heap, items: Word, keys: Word) -> None:
    reverse(h, items)
    if keys != items:
        reverse(h, keys)


def picks(h: Heap, pool: Word, size: Word, step: Word) -> Word:
    """The combinations of a list, in each of which a pick is at least `step` places after the one before."""
    count, gap, found = index_of(h, size), step >> 2, new_list(h, 4 * SLACK)
    if count > pool.count * gap and (gap or not pool.count):
        return found
    if count > h.limit - h.start:
        raise MemoryError(TOO_FULL)
    places, at = allocate(h, count + 1) - 1, 0
    places[0] = 0
    while at >= 0:
        for later in range(at + 1, count):
            places[later] = places[later - 1] + gap
        picked = new_tuple(h, count)
        for place in range(count):
            picked.cells[place] = pool.cells[places[place]]
        push(h, found, picked)
        at = count - 1
        while at >= 0 and places[at] == pool.count - 1 - (count - 1 - at) * gap:
            at -= 1
        places[max(at, 0)] += 1
    return found


@inline
def unpacked(h: Heap, x: Word, count: int, starred: int) -> Word:
    """Its items, if there are just enough for so many names."""
    items = items_of(h, x)
    if items.count < count if starred else items.count != count:
        raise ValueError("there are too few or too many values to unpack")
    return items


def between(h: Heap, items: Word, before: int, after: int) -> Word:
    """A new list, without so many items at each end."""
    new = new_list(h, items.count + SLACK)
    new.count = items.count - before - after
    copy_cells(new.cells, items.cells + 8 * before, new.count)
    return new
