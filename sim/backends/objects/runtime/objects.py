"""The small steps that translated code is made of: fields, variables and loops. Also copies of whole objects."""

from typing import Final

from sim.backends.llvm.laps import FEW_LAPS, RUNAWAY
from sim.backends.objects.assembly.markers import inline, is_likely, is_usual, lap_limit, rare
from sim.backends.objects.runtime.comparing import find, member_at, table_of
from sim.backends.objects.runtime.copying import deep_copy
from sim.backends.objects.runtime.lists import need_list, other_items, push
from sim.backends.objects.runtime.memory import SLACK, Heap, allocate, ascend, descend, new_list, new_table, new_tuple
from sim.backends.objects.runtime.methods import clear, shallow_copy
from sim.backends.objects.runtime.numbers import index_of, is_whole, real
from sim.backends.objects.runtime.strings import text_of
from sim.backends.objects.runtime.tables import become, need, put, rehash
from sim.backends.objects.runtime.tags import (
    can_change,
    fields,
    is_container,
    is_object,
    is_sequence,
    is_text,
    is_view,
    kind,
    size_of,
    values_of,
    variety,
    wrong_type,
)
from sim.backends.objects.words import (
    CLOSURE,
    CONSTANT,
    DEQUE,
    DICT,
    EMPTY_TEXT,
    FALSE,
    FLOAT,
    FROZEN,
    KEYS,
    LIST,
    MEMBER,
    MISSING,
    NONE,
    PURE,
    RECORD,
    SET,
    SMALL,
    TUPLE,
    Word,
)

ENDLESS: Final = f"a loop {RUNAWAY}"


@inline
def constant(h: Heap, number: int) -> Word:
    constants: Word = h.constants
    return constants[number]


@inline
def field_at(x: Word, place: int) -> Word:
    return fields(x)[place]


@inline
def fill_field(x: Word, place: int, value: Word) -> None:
    fields(x)[place] = value


@inline
def set_field(h: Heap, x: Word, place: int, value: Word) -> None:
    if x.header & (CONSTANT | FROZEN | PURE):
        wrong_type(h, x)
    fields(x)[place] = value


@inline
def set_frozen_field(h: Heap, x: Word, place: int, value: Word) -> None:
    if x.header & (CONSTANT | PURE):
        wrong_type(h, x)
    fields(x)[place] = value


@inline
def keep_in_field(x: Word, place: int, value: Word) -> Word:
    """For a `cached_property`. That of a constant is worked out each time."""
    if not x.header & (CONSTANT | PURE):
        fields(x)[place] = value
    return value


@inline
def item_at(items: Word, place: int) -> Word:
    return items.cells[place]


@inline
def fill_item(items: Word, place: int, value: Word) -> None:
    items.cells[place] = value


@inline
def count_of(items: Word) -> int:
    return int(items.count)


@inline
def first_length(x: Word) -> int:
    """Of what a loop is about to go over. Only a list can get longer meanwhile."""
    return int(x.count) if is_sequence(x) else SMALL


@inline
def value_of(table: Word, place: Word) -> Word:
    return values_of(table)[place >> 2]


@inline
def walk_over(h: Heap, x: Word) -> Word:
    """What `has_item` and `item_at` take, in a loop over x."""
    return x if is_object(x) and x.header & (LIST | DEQUE) == LIST else other_walk(h, x)


def other_walk(h: Heap, x: Word) -> Word:
    """For what must keep its size meanwhile, a stand-in that seems empty. So only the end of a loop allows for it."""
    table = table_of(x)
    items = other_items(h, table if is_view(x) else x)
    if not is_container(table):
        return items
    walk = allocate(h, 3 + 4)
    walk.view = x if is_view(x) and variety(x) != KEYS else 0
    walk.header, walk.count, walk.table, walk.size = 0, 0, table, table.count
    walk.items = new_tuple(h, table.count) if walk.view else items
    return walk


@inline
def has_item(h: Heap, walk: Word, place: int) -> bool:
    if is_usual(place < walk.count):
        return True
    if is_likely(walk.header != 0):
        return False
    if walk.table.count != walk.size or walk.view:
        look_again(h, walk, place)
    walk.cells = walk.items.cells
    return bool(place < walk.size)


@rare
def look_again(h: Heap, walk: Word, place: int) -> None:
    """A view gives each value as it is when its turn comes."""
    if walk.table.count != walk.size:
        raise RuntimeError("a dict, a set or a deque changed size during a loop over it")
    if place < walk.size:
        walk.items.cells[place] = member_at(h, walk.view, place)


@inline
def successor(number: Word) -> Word:
    """Of a count from 0, which cannot overflow."""
    return number + 4


@inline
def bound_of(h: Heap, x: Word) -> int:
    """Of a range."""
    return int(x >> 2) if x & 3 == 0 else other_bound(h, x)


@rare
def other_bound(h: Heap, x: Word) -> int:
    if abs(index_of(h, x)) >> 61:
        raise OverflowError("this range is too long")
    return index_of(h, x)


@inline
def assigned(h: Heap, x: Word) -> Word:
    if x == MISSING:
        raise UnboundLocalError("this is read before it has been given a value")
    return x


@inline
def count_lap(h: Heap, laps: int) -> int:
    if not is_likely(laps < FEW_LAPS) and laps >= lap_limit():
        raise RuntimeError(ENDLESS)
    return laps + 1


@inline
def recurse(h: Heap) -> None:
    """Calls that branch can take as long as a loop that never ends."""
    descend(h)
    if not is_likely(lap_limit() > 0):
        raise RuntimeError(ENDLESS)


@rare
def failed(h: Heap, problem: int) -> None:
    h.problem, h.is_caught = problem, True


@rare
def failed_in_loop(h: Heap, laps: int, site: int) -> None:
    if laps > h.laps and site != 0:
        h.laps, h.loop = laps, site


def field_values(h: Heap, x: Word) -> Word:
    """Those that have been set."""
    found = new_list(h, SLACK)
    for at in range(size_of(x) if kind(x) == RECORD else 0):
        if fields(x)[at] != MISSING:
            push(h, found, fields(x)[at])
    return found


def thawed(h: Heap, x: Word) -> Word:
    """`copy.deepcopy`. Unlike a copy of a state, it copies constants too."""
    return thaw(h, x, new_table(h, DICT))


def thaw(h: Heap, x: Word, done: Word) -> Word:
    sort = kind(x)
    if sort == 0 or sort >= FLOAT or x.header & MEMBER or (sort == RECORD and variety(x) == CLOSURE):
        return x
    place = find(h, done, x - 1)  # an address passes for a number
    if place >= 0:
        return values_of(done)[place]
    new = shallow_copy(h, x)
    if new == x:
        if sort != TUPLE:
            return x
        new = allocate(h, 3 + x.count)
        new.header, new.count, new.cells = x.header & ~(CONSTANT | PURE), x.count, new + 23
    put(h, done, x - 1, new)
    descend(h)
    for at in range(size_of(x) if sort == RECORD else x.count):
        if sort == RECORD:
            fields(new)[at] = thaw(h, fields(x)[at], done)
        else:
            new.cells[at] = thaw(h, x.cells[at], done)
        if sort == DICT:
            values_of(new)[at] = thaw(h, values_of(x)[at], done)
    ascend(h)
    if SET <= sort <= DICT:
        rehash(h, new)
    return new


def overwrite(h: Heap, target: Word, source: Word) -> None:
    """`sim.copy`. What the target holds is overwritten in its turn, so that references to it stay good."""
    if not (can_change(target, kind(source)) and target.header >> 32 == source.header >> 32):
        wrong_type(h, target)
    if SET <= kind(target) <= DICT:
        become(target, thawed(h, source))
        return
    count = size_of(target) if kind(target) == RECORD else source.count
    if kind(target) == LIST and target.count != count:
        new = deep_copy(h, shallow_copy(h, source))
        target.count, target.cells, target.room = new.count, new.cells, new.room
        return
    ours = fields(target) if kind(target) == RECORD else target.cells
    theirs = fields(source) if kind(target) == RECORD else source.cells
    descend(h)
    for at in range(count):
        if is_alike(ours[at], theirs[at]):
            overwrite(h, ours[at], theirs[at])
        elif is_object(theirs[at]):
            ours[at] = deep_copy(h, theirs[at])
        else:
            ours[at] = theirs[at]
    ascend(h)


@inline
def is_alike(ours: Word, theirs: Word) -> bool:
    return is_object(theirs) and can_change(ours, kind(theirs)) and ours.header >> 32 == theirs.header >> 32


def zero(h: Heap, x: Word) -> None:
    """`sim.clear`."""
    if SET <= kind(x) <= DICT:
        clear(h, x)
        return
    if kind(x) == RECORD:
        need(h, x, RECORD)
    else:
        need_list(h, x)
    cells = fields(x) if kind(x) == RECORD else x.cells
    for at in range(size_of(x) if kind(x) == RECORD else x.count):
        item = cells[at]
        if is_object(item) and not item.header & (CONSTANT | FROZEN):
            descend(h)
            zero(h, item)
            ascend(h)
        elif kind(item) == FLOAT:
            cells[at] = real(h, 0.0)
        else:
            cells[at] = FALSE if item & 3 == 3 else EMPTY_TEXT if is_text(item) else NONE if item == NONE else 0
            if is_object(item) and not is_whole(item) and not item.header & MEMBER:
                cells[at] = NONE


def settle(h: Heap, tables: Word, texts: Word) -> None:
    """Finish an image that has just been loaded."""
    for at in range(texts.count):
        text_of(h, texts.cells[at])
    for at in range(tables.count):
        rehash(h, tables.cells[at])
