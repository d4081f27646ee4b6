"""An item that is copied into view tells where it lies, unless the copy would be the same had it lain elsewhere.

`s.top = s.deck[-1]` shows the top card, but `s.best = max(s.bids)` does not show whose bid it is.
"""

from sim.backends.objects.host.handles import Host
from sim.backends.objects.secrets.running import copy_with, trace
from sim.backends.objects.secrets.slots import (
    BYSTANDER,
    POOL,
    address_at,
    alike,
    is_hand,
    is_note,
    item_in,
    place_at,
    slots_of,
)
from sim.backends.objects.secrets.traces import Trace, is_shown, stays
from sim.backends.objects.words import Word
from sim.contract.records import MAX_PLAYERS


def hide_sources(host: Host, t: Trace, state: Word, actor: int, rolled: Trace) -> None:
    """Take back the sight of each such item. It is tried elsewhere with the dice of `rolled`.

    One slot stands for a hand or a long pile.
    """
    for token in range(t.before.declared if t.is_exact else 0):
        place, slot = place_at(t.before, token), t.goes_to[token]
        viewers = t.tracer.seen.cells[token] & ~t.revealed.cells[token] & ~place.viewers
        first = 0 if viewers and slot >= 0 and stays(t, token, slot) and not is_note(place) else t.before.declared
        while first < t.before.declared:
            pile = place_at(t.before, first)
            end = pile.end if is_hand(pile) or pile.end - pile.first > MAX_PLAYERS else first + 1
            other, first = stand_in(host, t, token, first, end, rolled), end
            if other >= 0 and looks_alike(host, t, state, actor, token, other, viewers):
                t.tracer.seen.cells[token] &= ~viewers
                break


def stand_in(host: Host, t: Trace, token: int, first: int, end: int, rolled: Trace) -> int:
    """The last of these slots that has another item of the same type, and that any other dice showed; or -1."""
    place, own, found = place_at(t.before, first), place_at(t.before, token), -1
    is_worth_trying = place.secret.cells[POOL] == own.secret.cells[POOL] and not (first == own.first and is_hand(own))
    for slot in range(first, end if is_worth_trying and not is_note(place) else first):
        if rolled == t or is_shown(rolled, slot):
            found = found if alike(host.heap, item_in(t.before, slot), item_in(t.before, token)) else slot
    return found


def looks_alike(host: Host, t: Trace, state: Word, actor: int, token: int, other: int, viewers: int) -> bool:
    """To those seats, if the items of two slots had changed places."""
    h, pair = host.heap, copy_with(host.heap, state, t.action)
    slots = slots_of(h, pair[0], host.secrets)
    address_at(slots, token)[0], address_at(slots, other)[0] = item_in(slots, other), item_in(slots, token)
    run = trace(host, slots, pair[0], pair[1], actor, True)
    if not run or run.look != t.look or run.after.shape != t.after.shape or viewers & ~run.tracer.seen.cells[other]:
        return False
    is_alike = True
    for slot in range(0 if viewers >> BYSTANDER else t.after.declared):
        is_alike &= not place_at(t.after, slot).viewers & viewers or alike(h, t.items[slot], run.items[slot])
    for seat in range(0 if viewers >> BYSTANDER else h.players):
        is_alike &= not viewers >> seat & 1 or t.tracer.heard[seat] == run.tracer.heard[seat]
    return is_alike
