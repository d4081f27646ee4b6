"""A belief as the learned bot reads it: the unseen cards, and beyond the view's part of the row, what it remembers."""

from sim.backends.objects.assembly.markers import inline, shift_down
from sim.backends.objects.runtime.comparing import digest, mix
from sim.backends.objects.runtime.memory import Heap
from sim.backends.objects.runtime.observation import ANYWHERE, OBSERVATION, draw_in_pile, from_mover
from sim.backends.objects.secrets.beliefs import HISTORY, KNOWN, Draft, opened
from sim.backends.objects.secrets.memory import ACTOR_SHIFT, RECENT, UNTOLD
from sim.backends.objects.secrets.slots import (
    BY_OWNER,
    FIELD_SHIFT,
    POOL,
    Place,
    Slots,
    is_hand,
    is_note,
    place_at,
    scratch,
    sees,
)
from sim.backends.objects.words import Word
from sim.contract.records import I16, Array

MEMORY_BITS = 12
IS_THERE, IS_NOT_THERE, FROM_THE_START, FROM_THE_END, WAS_TAKEN = range(5)
NEAR = 4
"""The cards at each end of a pile whose places are read."""


@inline
def note(observation: Array[I16], path: int) -> None:
    observation[OBSERVATION + shift_down(path, 64 - MEMORY_BITS)] += 1


def draw_belief(h: Heap, observation: Array[I16], slots: Slots, belief: Word, mover: int) -> None:
    draft, first = opened(h, belief, mover), 0
    counted = scratch(h, draft.cards.count)
    while first < slots.declared:
        place = place_at(slots, first)
        if not sees(place, mover) and not is_note(place):
            draw_place(h, observation, draft, place, counted)
        first = place.end
    for at in range(RECENT):
        entry = belief.cells[HISTORY].cells[at] >> 2
        if entry:
            actor = from_mover(h, (entry >> ACTOR_SHIFT) - 1, mover)
            note(observation, mix(mix(mix(WAS_TAKEN, at), actor), entry & UNTOLD))


def draw_place(h: Heap, observation: Array[I16], draft: Draft, place: Place, counted: Word) -> None:
    secret, classes, is_seats = place.secret, 0, 0 <= place.owner < h.players
    owner = from_mover(h, place.owner, draft.seat) if is_seats and (place.viewers or secret.cells[BY_OWNER]) else -1
    unseen = mix(mix(ANYWHERE, secret.cells[POOL] >> 2), owner if secret.cells[BY_OWNER] else -1)
    path = mix(mix(0, place.key >> FIELD_SHIFT), owner) if owner >= 0 else mix(0, place.key)
    for slot in range(place.first, place.end):
        classes |= max(draft.how.cells[slot], 0)
        if draft.how.cells[slot] == KNOWN:
            card = digest(h, draft.what.cells[slot])
            note(observation, mix(mix(path, IS_THERE), card))
            if place.holder:
                draw_in_pile(h, observation, draft.what.cells[slot], unseen, draft.seat)
            if place.holder and not is_hand(place) and slot - place.first < NEAR:
                note(observation, mix(mix(mix(path, FROM_THE_START), slot - place.first), card))
            if place.holder and not is_hand(place) and place.end - slot <= NEAR:
                note(observation, mix(mix(mix(path, FROM_THE_END), place.end - slot), card))
    for card in range(draft.cards.count if classes else 0):
        if not draft.classes.cells[card] & classes:
            if place.viewers and not secret.cells[BY_OWNER]:
                note(observation, mix(mix(path, IS_NOT_THERE), digest(h, draft.cards.cells[card])))
        elif not counted[card]:
            counted[card] = True
            draw_in_pile(h, observation, draft.cards.cells[card], unseen, draft.seat)
