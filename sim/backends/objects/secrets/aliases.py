"""A secret card that can change is followed by its address, which an open field may hold too."""

from sim.backends.objects.runtime.lists import push
from sim.backends.objects.runtime.memory import Heap, new_list
from sim.backends.objects.runtime.methods import shallow_copy
from sim.backends.objects.runtime.tags import kind, part_count, parts_of
from sim.backends.objects.runtime.tracing import NO_TOKEN, token_of
from sim.backends.objects.secrets.slots import Slots, address_at, item_in, scratch, slot_count
from sim.backends.objects.secrets.variables import mark, note, story_of, unmark
from sim.backends.objects.words import DICT, NONE, Word


def copy_aliases(h: Heap, state: Word, slots: Slots) -> None:
    """Give every reference that is in no slot a copy, so that only one which the step makes can show the card."""
    marked, items, copies = new_list(h, 64), scratch(h, slots.declared), scratch(h, slot_count(slots))
    if h.has_story:
        note(h, story_of(state), marked)
    first = marked.count
    mark(h, state, marked)
    for slot in range(slots.declared):
        items[slot], address_at(slots, slot)[0] = item_in(slots, slot), NONE
    while first < marked.count:
        holder, first = marked.cells[first], first + 1
        copy_among(h, parts_of(holder), part_count(holder), copies, marked)
        if kind(holder) == DICT:
            copy_among(h, holder.cells, holder.count, copies, marked)
    for slot in range(slots.declared):
        address_at(slots, slot)[0] = items[slot]
    unmark(marked)


def copy_among(h: Heap, cells: Word, count: int, copies: Word, marked: Word) -> None:
    for at in range(count):
        token = token_of(h, cells[at])
        if token != NO_TOKEN:
            if not copies[token]:
                copies[token] = shallow_copy(h, cells[at])
                push(h, marked, copies[token])
            cells[at] = copies[token]
