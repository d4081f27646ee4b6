"""Takes each seat's belief through a step. While that is worked out, a draft's slots are the step's tokens."""

from typing import Final

from sim.backends.objects.assembly.markers import shift_down
from sim.backends.objects.host.handles import Host
from sim.backends.objects.runtime.actions import head_of, outline
from sim.backends.objects.runtime.digests import digest, mix
from sim.backends.objects.runtime.lists import push
from sim.backends.objects.runtime.memory import Heap, new_list, new_table, new_tuple
from sim.backends.objects.runtime.tags import kind, plain, values_of
from sim.backends.objects.secrets.beliefs import (
    APART,
    ASKED,
    FIXED,
    HISTORY,
    HOW,
    KNOWN,
    SLOTS,
    WHAT,
    Draft,
    add_card,
    add_slot,
    finished,
    new_draft,
    opened,
    pooled,
    with_history,
)
from sim.backends.objects.secrets.believing import (
    believe_made,
    believe_new,
    deal_as_one_deck,
    keep_to,
    sort_piles,
)
from sim.backends.objects.secrets.deducing import deduce, deduce_roles, find_read
from sim.backends.objects.secrets.evidence import learn, mix_in_place, mix_up, new_class, samples_of, set_slot
from sim.backends.objects.secrets.imagining import imagined
from sim.backends.objects.secrets.options import asked_in
from sim.backends.objects.secrets.slots import (
    BYSTANDER,
    FIELD_SHIFT,
    SHOWS,
    Slots,
    alike,
    find_place,
    is_hand,
    is_note,
    item_in,
    place_at,
    scratch,
    sees,
    slot_count,
    slots_of,
)
from sim.backends.objects.secrets.telling import BY_CHANCE, BY_CHOICE, Step, destination, is_quiet, step_of
from sim.backends.objects.secrets.traces import (
    NEW,
    NOWHERE,
    SET_UP,
    Trace,
    as_trace,
    end_out,
    first_out,
    is_made,
    names,
    stays,
)
from sim.backends.objects.secrets.voids import rule_out
from sim.backends.objects.words import DICT, LIST, Word
from sim.contract.play import Rng

RECENT: Final = 4
"""A belief's history has this many actions, the latest first, and then the number of steps so far."""
WHOLE_BITS, KIND_BITS = 32, 24
ACTOR_SHIFT: Final = WHOLE_BITS + KIND_BITS
"""Each has its seat, above a hash of its kind and one of all of it. Those are 0 if the action was not told."""


def signed_as(h: Heap, action: Word) -> int:
    kind_hash, whole = mix(0, digest(h, head_of(action))), mix(0, outline(h, action, 8))
    return int(shift_down(kind_hash, 64 - KIND_BITS) << WHOLE_BITS | shift_down(whole, 64 - WHOLE_BITS))


def remembered(step: Step, memory: Word, signature: int) -> Word:
    """Every seat's belief after the step."""
    h = step.host.heap
    step.read = find_read(step)
    after, is_same = new_tuple(h, h.players, FIXED), memory and is_quiet(step) and not (step.read or h.has_story)
    for seat in range(h.players):
        belief: Word = memory.cells[seat] if memory else 0
        history = no_history(h)
        if belief:
            for at in range(1, RECENT + 1):
                history.cells[at] = belief.cells[HISTORY].cells[at - (at < RECENT)]
            history.cells[0] = (
                step.actor + 1 << ACTOR_SHIFT | (signature if step.told or seat == step.actor else 0)
            ) << 2
            history.cells[RECENT] += 4
        after.cells[seat] = with_history(h, belief, history) if is_same else updated(step, belief, seat, history)
    return after


def updated(step: Step, belief: Word, seat: int, history: Word) -> Word:
    h, t = step.host.heap, step.truth
    draft, tokens, count = new_draft(h, seat, belief), t.tracer.values.count, slot_count(t.before)
    for token in range(tokens):
        add_slot(h, draft, belief.cells[HOW].cells[token] if token < count else KNOWN, 0)
        draft.what.cells[token] = belief.cells[WHAT].cells[token] if token < count else 0
    for gone in range(count, belief.cells[HOW].count if belief else 0):
        add_slot(h, draft, belief.cells[HOW].cells[gone], 0)
    settled, causes = scratch(h, tokens), BY_CHANCE | (0 if seat == step.actor else BY_CHOICE)
    see(step, draft, settled, causes)
    group, is_new = 2 * APART - history.cells[RECENT], scratch(h, slot_count(t.after))
    if step.read and (step.told or seat == step.actor):
        deduce(step, draft, group - 1)
    asked: Word = belief.cells[ASKED] if belief and h.has_story else 0
    runs = imagined(step, draft, asked) if mark_new(step, draft, is_new, causes) or h.has_story else new_list(h, 0)
    mark_unsteady(t, runs, is_new)
    lose_track(step, draft, settled, causes)
    for number in range(t.tracer.shuffles.count):
        believe_made(h, draft, t, runs, number)
        shuffle(h, draft, t, settled, number)
    placed = in_slots(step, draft, is_new)
    if t.action == SET_UP:
        deal_as_one_deck(h, placed, t, step.set_ups, is_new)
    believe_new(h, placed, t, runs, is_new, group)
    if t.action == SET_UP:
        sort_piles(h, placed, t, runs)
        deduce_roles(step, placed)
    heed_notes(h, placed, t.after, t.items)
    return finished(h, placed, slot_count(t.after), history, asked_in(h, t, runs, seat))


def see(step: Step, draft: Draft, settled: Word, causes: int) -> None:
    """The cards that have come into the seat's view, and what follows from a rival's having played one."""
    h, t, played, plays = step.host.heap, step.truth, 0, 0
    for token in range(slot_count(t.before)):
        place, seen = place_at(t.before, token), t.tracer.seen.cells[token]
        is_named = step.told and t.named >= 0 and t.goes_to[token] == NOWHERE and sees(place, step.actor)
        is_named = is_named and place.holder and names(h, t.action, item_in(t.before, token))
        if sees(place, draft.seat):
            settled[token] = seen >> draft.seat & 1
        elif (seen >> draft.seat & 1 or is_named) and not is_note(place):
            is_loose = is_hand(place) or step.stirred[place.first] & causes
            first, end = place.first if is_loose else token, place.end if is_loose else token + 1
            learn(h, draft, token, first, end, settled, item_in(t.before, token))
            if (seen >> BYSTANDER or is_named) and sees(place, step.actor):
                played, plays = token, plays + 1
    if (
        plays == 1
        and step.told
        and not h.has_story
        and (t.goes_to[played] < 0 or not stays(t, played, t.goes_to[played]))
    ):
        rule_out(step, draft, played)


def mark_new(step: Step, draft: Draft, is_new: Word, causes: int) -> bool:
    """Mark the slots whose items the step made, and say whether the seat must imagine it."""
    t, must = step.truth, step.truth.action == SET_UP
    for slot in range(slot_count(t.after)):
        place, token = place_at(t.after, slot), t.sources[slot]
        is_new[slot] = (token == NEW or step.unsure[slot] & causes) and not is_note(place) and not is_given(step, slot)
        # A single item that the seat knows might be changed on a condition that it does not.
        is_exposed = not place.holder and stays(t, token, slot) and draft.how.cells[token] == KNOWN
        must = must or ((is_new[slot] or is_exposed) and not sees(place, draft.seat) and not is_note(place))
    for number in range(t.tracer.shuffles.count):
        for at in range(t.tracer.shuffles.cells[number].count - 1):
            must = must or is_made(t, number, t.tracer.shuffles.cells[number].cells[at])
    return bool(must)


def is_given(step: Step, slot: int) -> bool:
    """Whether its new item is a card that an open action names. A number could be the same by chance."""
    t = step.truth
    is_card = t.sources[slot] == NEW and plain(t.items[slot]) & 3 != 0 and place_at(t.after, slot).holder
    return bool(is_card and step.told and not t.rolls and names(step.host.heap, t.action, t.items[slot]))


def mark_unsteady(t: Trace, runs: Word, is_new: Word) -> None:
    for slot in range(slot_count(t.after) if runs.count else 0):
        place = place_at(t.after, slot)
        for at in range(0 if place.holder or is_note(place) else runs.count):
            is_new[slot] |= as_trace(runs.cells[at]).sources[slot] == NEW


def lose_track(step: Step, draft: Draft, settled: Word, causes: int) -> None:
    """Mix the cards of a rival's hand if some leave it unseen, and all the cards that might have gone elsewhere."""
    h, t, first = step.host.heap, step.truth, 0
    stirred = new_list(h, 8)
    while first < slot_count(t.before):
        place, is_split, usual = place_at(t.before, first), 0, 0
        is_stirred = step.stirred[first] & causes
        loose = stirred if is_stirred else new_list(h, 16)
        for token in range(first, place.end if is_stirred or (is_hand(place) and not sees(place, draft.seat)) else 0):
            if not settled[token]:
                to = destination(t, token)
                is_split, usual = is_split | (usual != 0 and to != usual), to
                push(h, loose, token)
        if is_split and not is_stirred:
            mix_in_place(h, draft, loose)
        first = place.end
    mix_in_place(h, draft, stirred)


def shuffle(h: Heap, draft: Draft, t: Trace, settled: Word, number: int) -> None:
    inputs = t.tracer.shuffles.cells[number]
    if inputs.count == 1:
        return
    inputs.count -= 1
    mix_up(h, draft, inputs)
    if draft.mixed_how > 0:
        add_copies(h, draft, inputs)
    inputs.count += 1
    for token in range(first_out(t, number), end_out(t, number)):
        set_slot(draft, token, draft.mixed_how, draft.mixed_what)
    for token in range(first_out(t, number), end_out(t, number)):
        if t.tracer.seen.cells[token] >> draft.seat & 1:
            learn(h, draft, token, token, token + 1, settled, t.tracer.values.cells[token])


def add_copies(h: Heap, draft: Draft, inputs: Word) -> None:
    """Where a deck is made of several copies of some unseen cards, any of those cards may be in it so many times."""
    times, most, count = scratch(h, draft.how.count), 1, draft.cards.count
    for at in range(inputs.count):
        times[inputs.cells[at]] += draft.how.cells[inputs.cells[at]] > 0
        most = max(most, times[inputs.cells[at]])
    if most > 1:
        bit, made = new_class(draft, draft.mixed_how), 0
        for card in range(count):
            for _ in range(most if draft.classes.cells[card] & draft.mixed_how else 0):
                add_card(h, draft, draft.cards.cells[card], bit)
                made += 1
        for _ in range(inputs.count, made):
            add_slot(h, draft, bit, 0)
        draft.mixed_how = bit


def in_slots(step: Step, draft: Draft, is_new: Word) -> Draft:
    """The same draft by the slots afterwards."""
    h, t = step.host.heap, step.truth
    placed, tokens = new_draft(h, draft.seat), t.tracer.values.count
    placed.cards, placed.classes = draft.cards, draft.classes
    for slot in range(slot_count(t.after)):
        place, token = place_at(t.after, slot), t.sources[slot]
        if is_note(place):
            add_slot(h, placed, KNOWN, new_table(h, DICT))
        elif sees(place, draft.seat) or is_new[slot] or token == NEW:
            add_slot(h, placed, KNOWN, 0 if is_new[slot] and not sees(place, draft.seat) else t.items[slot])
        elif t.goes_to[token] == slot:
            add_slot(h, placed, draft.how.cells[token], draft.what.cells[token])
        else:
            add_copy(h, draft, placed, t, token)
    for token in range(draft.how.count):
        slot = t.goes_to[token] if token < tokens else NOWHERE
        if draft.how.cells[token] > 0 and (slot == NOWHERE or (slot >= 0 and is_new[slot])):
            add_slot(h, placed, draft.how.cells[token], 0)
    return placed


def add_copy(h: Heap, draft: Draft, placed: Draft, t: Trace, token: int) -> None:
    """For a slot that holds a note of a card which lies elsewhere."""
    origins, is_loose = new_list(h, 8), token < slot_count(t.before) and is_hand(place_at(t.before, token))
    is_loose = is_loose and not t.tracer.seen.cells[token] >> draft.seat & 1
    for each in range(
        place_at(t.before, token).first if is_loose else token, place_at(t.before, token).end if is_loose else token + 1
    ):
        push(h, origins, each)
    if origins.count == 1 and draft.how.cells[token] <= 0:
        add_slot(h, placed, draft.how.cells[token], draft.what.cells[token])
    else:
        add_slot(h, placed, APART, samples_of(h, draft, origins))


def heed_notes(h: Heap, draft: Draft, slots: Slots, items: Word) -> None:
    """What the seat's own `Shown` fields say of its rivals' hands."""
    for note in range(slot_count(slots)):
        place, shown = place_at(slots, note), items[note]
        for entry in range(shown.count if is_note(place) and sees(place, draft.seat) and kind(shown) == DICT else 0):
            for slot in range(slot_count(slots)):
                hand = place_at(slots, slot)
                is_meant = hand.key >> FIELD_SHIFT == place.secret.cells[SHOWS] >> 2 and slot == hand.first
                if is_meant and hand.owner << 2 == shown.cells[entry] and not sees(hand, draft.seat):
                    pin(h, draft, slots, items, slot, values_of(shown) + 8 * entry)


def pin(h: Heap, draft: Draft, slots: Slots, items: Word, first: int, cell: Word) -> None:
    """`cell` has a card or a list of them. A note that is out of date is passed over."""
    cards, end = cell[0].cells if kind(cell[0]) == LIST else cell, place_at(slots, first).end
    settled, is_noted = scratch(h, end), scratch(h, end)
    for at in range(cell[0].count if kind(cell[0]) == LIST else 1):
        slot = first
        while slot < end and (is_noted[slot] or not alike(h, items[slot], cards[at])):
            slot += 1
        if slot < end:
            is_noted[slot] = True
            learn(h, draft, slot, first, end, settled, items[slot])


def first_memory(host: Host, state: Word, rng: Rng) -> Word:
    """For a game that starts from a position. The set-up says which cards each pile can hold."""
    h, step = host.heap, step_of(host, state, SET_UP, 0, rng)
    usual: Word = remembered(step, 0, 0) if step else 0
    slots, memory, history = slots_of(h, state, host.secrets), new_tuple(h, h.players, FIXED), no_history(h)
    items = scratch(h, slot_count(slots))
    for slot in range(slot_count(slots)):
        items[slot] = item_in(slots, slot)
    for seat in range(h.players):
        draft = pooled(h, slots, seat)
        if usual:
            as_in_set_up(h, draft, slots, items, opened(h, usual.cells[seat], seat), step.truth.after)
        heed_notes(h, draft, slots, items)
        memory.cells[seat] = finished(h, draft, slot_count(slots), history)
    return memory


def as_in_set_up(h: Heap, draft: Draft, slots: Slots, items: Word, usual: Draft, theirs: Slots) -> None:
    for slot in range(slot_count(slots)):
        place = place_at(slots, slot)
        is_unseen = slot == place.first and slot < slots.declared and not sees(place, draft.seat)
        other = find_place(theirs, place.key) if is_unseen else -1
        if other >= 0 and usual.how.cells[other] <= 0 and not place.holder and draft.how.cells[slot] > 0:
            learn(h, draft, slot, slot, slot + 1, scratch(h, slot + 1), items[slot])  # so it is no card of the pool
            set_slot(draft, slot, usual.how.cells[other], usual.what.cells[other])
        elif other >= 0 and usual.how.cells[other] > 0 and place.holder and not is_hand(place):
            cards = new_list(h, 64)
            for card in range(usual.cards.count):
                if usual.classes.cells[card] & usual.how.cells[other]:
                    push(h, cards, usual.cards.cells[card])
            keep_to(h, draft, slot, place.end, cards, items)


def no_history(h: Heap) -> Word:
    history = new_tuple(h, RECENT + 1, FIXED)
    for at in range(RECENT + 1):
        history.cells[at] = 0
    return history


def fits(memory: Word, slots: Slots) -> bool:
    """It does not if the state has been changed by hand."""
    return bool(memory and memory.cells[0].cells[SLOTS] >> 2 == slot_count(slots))
