"""Works out, after a run, where each token has gone."""

from sim.backends.objects.assembly.markers import below
from sim.backends.objects.runtime.lists import push
from sim.backends.objects.runtime.memory import Heap, new_list
from sim.backends.objects.runtime.tags import fields, kind, plain, size_of, values_of
from sim.backends.objects.runtime.tracing import (
    EVERYBODY,
    is_changing_card,
    new_token,
)
from sim.backends.objects.secrets.slots import (
    BYSTANDER,
    address_at,
    alike,
    find_place,
    is_note,
    item_in,
    place_at,
    scratch,
    sees,
    slot_count,
)
from sim.backends.objects.secrets.traces import NEW, NOWHERE, SHUFFLED, Trace, is_made, is_shown, names, stays
from sim.backends.objects.words import (
    RECORD,
)


def follow(h: Heap, t: Trace, actor: int) -> None:
    shuffles = t.tracer.shuffles
    follow_revealed(h, t, actor)
    for slot in range(slot_count(t.after)):
        token = t.sources[slot]
        if token != NEW and (t.goes_to[token] == NOWHERE or (stays(t, token, slot) and slot < t.after.declared)):
            t.goes_to[token] = slot
    for number in range(shuffles.count):
        for at in range(shuffles.cells[number].count - 1):
            t.goes_to[shuffles.cells[number].cells[at]] = SHUFFLED
    for token in range(slot_count(t.before)):
        if t.goes_to[token] == NOWHERE and not is_note(place_at(t.before, token)) and not is_shown(t, token):
            replace_twin(h, t, token)
    for token in range(t.before.declared):
        has_left = t.goes_to[token] < 0 or not stays(t, token, t.goes_to[token])
        is_named = has_left and sees(place_at(t.before, token), actor) and names(h, t.action, item_in(t.before, token))
        if is_named and not is_overwritten(h, t, token):
            t.named = token
            t.goes_to[token] = NOWHERE if t.goes_to[token] >= t.after.declared else t.goes_to[token]
            if t.goes_to[token] == NOWHERE:
                find_named(h, t, token)


def follow_faces(h: Heap, t: Trace) -> None:
    """A tile that is laid in the open with a secret face has not been shown."""
    addresses = t.tracer.addresses
    for at in range(addresses.count):
        tile, token = addresses.cells[at] + 1, values_of(addresses)[at] >> 2
        if kind(tile) == RECORD and t.tracer.seen.cells[token] >> BYSTANDER and not is_changing_card(h, tile):
            for slot in range(t.after.declared):
                if below(address_at(t.after, slot) - fields(tile), 8 * size_of(tile)):
                    t.goes_to[token] = slot
                    t.tracer.seen.cells[token] = t.revealed.cells[token] | place_at(t.after, slot).viewers


def follow_revealed(h: Heap, t: Trace, actor: int) -> None:
    """`reveal` may have been given a card that the action holds, and so no box."""
    reveals = t.tracer.reveals
    for at in range(reveals.count >> 1):
        card, viewers = reveals.cells[2 * at], reveals.cells[2 * at + 1]
        for token in range(t.before.declared if names(h, t.action, card) else 0):
            place = place_at(t.before, token)
            if place.holder and sees(place, actor) and alike(h, card, item_in(t.before, token)):
                t.tracer.seen.cells[token] |= viewers
                t.revealed.cells[token] |= viewers
                t.is_confided |= viewers != EVERYBODY and viewers != 1 << actor
                break


def match_by_value(h: Heap, t: Trace) -> None:
    """Where boxes cannot be used: the lists that have changed are taken to have been shuffled together."""
    inputs, kept = new_list(h, 8), scratch(h, slot_count(t.before))
    for slot in range(slot_count(t.after)):
        place = place_at(t.after, slot)
        old = find_place(t.before, place.key) if slot == place.first else -1
        same = old >= 0 and place_at(t.before, old).end - old == place.end - slot
        for at in range(place.end - slot if same else 0):
            same = same and alike(h, t.items[slot + at], item_in(t.before, old + at))
        for at in range(place.end - slot if same else 0):
            t.sources[slot + at], kept[old + at] = old + at, True
    for slot in range(slot_count(t.before)):
        if place_at(t.before, slot).holder and not kept[slot]:
            push(h, inputs, slot)
    if inputs.count:
        push(h, inputs, t.tracer.values.count)
        push(h, t.tracer.shuffles, inputs)
        for slot in range(slot_count(t.after)):
            if t.sources[slot] == NEW and place_at(t.after, slot).holder:
                t.sources[slot] = new_token(h, t.items[slot])
                t.tracer.seen.cells[t.sources[slot]] = place_at(t.after, slot).viewers


def is_overwritten(h: Heap, t: Trace, token: int) -> bool:
    """Then it is no card that was played. A choice may happen to equal a purse, or the last choice."""
    place, item = place_at(t.before, token), item_in(t.before, token)
    slot = -1 if place.holder else find_place(t.after, place.key)
    return bool(slot >= 0 and (plain(item) & 3 == 0 or alike(h, t.items[slot], item)))


def replace_twin(h: Heap, t: Trace, lost: int) -> None:
    """`pile.remove(card)` takes out the first that is equal, which may not be the one that was put elsewhere."""
    place = place_at(t.before, lost)
    for token in range(place.first, place.end):
        slot = t.goes_to[token]
        if slot >= 0 and stays(t, token, slot) and alike(h, item_in(t.before, token), item_in(t.before, lost)):
            other = NOWHERE
            for each in range(slot_count(t.after)):
                other = each if each != slot and t.sources[each] == token else other
            if other != NOWHERE or is_shown(t, token):
                t.sources[slot], t.goes_to[lost], t.goes_to[token] = lost, slot, other
                t.tracer.seen.cells[lost] = place.viewers
                return


def find_named(h: Heap, t: Trace, token: int) -> None:
    """An action holds the card itself, and not its box. So the card seems to vanish, and another to be made."""
    card, values, shuffles = item_in(t.before, token), t.tracer.values, t.tracer.shuffles
    for slot in range(t.after.declared):
        if t.sources[slot] == NEW and not stays(t, token, slot) and alike(h, t.items[slot], card):
            t.sources[slot], t.goes_to[token] = token, slot
            t.tracer.seen.cells[token] |= place_at(t.after, slot).viewers
            return
    for number in range(shuffles.count):
        inputs = shuffles.cells[number]
        for at in range(inputs.count - 1):
            if is_made(t, number, inputs.cells[at]) and alike(h, values.cells[inputs.cells[at]], card):
                inputs.cells[at], t.goes_to[token] = token, SHUFFLED
                return
