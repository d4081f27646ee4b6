"""Finds the card that each legal action is about."""

from sim.backends.abi import is_banned
from sim.backends.low_level import call
from sim.backends.observation import MOST_FACTS, is_number_word
from sim.contract.play import KIND_SHIFT, start_stream
from sim.contract.primitives import copy
from sim.contract.records import BaseState
from sim.experiments.cards.holdings import count_copies, look, read_view
from sim.experiments.cards.records import (
    NO_CARD,
    Copies,
    Trial,
    number_of,
)


def likelihood(before: Copies, now: Copies, is_its_kind: bool) -> int:
    """A rank for how plainly an action was about a card. The least, 1, is of one that came from nowhere."""
    if is_its_kind and before.unowned and now.own > before.own:  # though another copy may have filled its place
        return 4
    if now.seen == before.seen and now.places != before.places:
        return 4 if now.own > before.own else 3
    return 2 if now.seen < before.seen else 1 if now.own > before.own else 0


def card_moved(t: Trial, s: BaseState, at: int) -> int:
    """By trying an action that holds only a place, such as ("buy", 2). `t.before` has the view."""
    m, seat, action = t.match, s.player, t.codes[at]
    t.actions[t.steps] = action
    t.steps += 1
    call(m.game.reset, t.scratch, s, m.game.catalogue, 0)
    start_stream(t.tried_rng, t.steps)
    untouched = t.tried_rng._state
    call(m.game.apply, t.scratch, m.rules, action, t.tried_rng)
    t.steps -= 1
    look(t, t.scratch, seat)
    found, best, ties, pointed_at = NO_CARD, 0, 0, NO_CARD
    for card in range(t.cards):
        rank = likelihood(t.before[card], t.now[card], t.kinds[card] == action >> KIND_SHIFT)
        if rank > best:
            found, best, ties, pointed_at = card, rank, 0, NO_CARD
        if rank == best > 0:
            ties += 1
            pointed_at = card if t.slots[at] >= 0 and t.before[card].slots >> t.slots[at] & 1 else pointed_at
    t.ranks[at] = best
    if ties > 1:  # as when the oldest card of a row is cleared after a purchase
        found = pointed_at if ties == 2 else NO_CARD
    if best > 1 or found == NO_CARD:
        return found
    count_copies(t, s, seat)
    existing = t.now[found].seen
    count_copies(t, t.scratch, seat)
    is_blind_draw = t.now[found].seen == existing or t.tried_rng._state != untouched
    return NO_CARD if is_blind_draw else found


def tell_namesakes_apart(t: Trial, s: BaseState) -> None:
    """`card_of` gives only a name, and a view tells the sheet too."""
    read_view(t, s, s.player, t.match.moves)
    for at in range(t.legal):
        offer = t.o.offers[at]
        card = number_of(t, t.o.cards[offer.first_card].name) if offer.first_card < offer.end_card else NO_CARD
        if card != NO_CARD and t.named[at] != NO_CARD:
            t.named[at] = card


def find_slots(t: Trial, s: BaseState) -> None:
    read_view(t, s, s.player, t.match.moves)
    for at in range(t.legal):
        offer = t.o.offers[at]
        word = t.o.facts[offer.first_fact].index if offer.first_fact < min(offer.end_fact, MOST_FACTS) else 0
        t.slots[at] = word >> 2 & 31 if is_number_word(word) else -1


def name_actions(t: Trial, s: BaseState) -> None:
    m, has_looked = t.match, False
    t.legal = len(m.moves)
    for at in range(t.legal):
        t.named[at] = number_of(t, call(m.game.card_of, s, m.moves[at]))
    if t.has_namesakes:
        tell_namesakes_apart(t, s)
    for at in range(t.legal):
        t.codes[at] = action = m.moves[at]
        t.ranks[at], card = 0, t.named[at]
        for pattern in range(t.pattern_count):
            if card == NO_CARD and is_banned(m.game, t.patterns[pattern], s, action):
                card = t.pattern_cards[pattern]
        if card == NO_CARD and t.tried_kinds >> (action >> KIND_SHIFT) & 1:
            if not has_looked:
                find_slots(t, s)
                look(t, s, s.player)
                for each in range(t.cards):
                    copy(t.before[each], t.now[each])
            card, has_looked = card_moved(t, s, at), True
        t.named[at] = card
    if has_looked and any(t.named[at] != NO_CARD and t.ranks[at] and t.slots[at] >= 0 for at in range(t.legal)):
        for at in range(t.legal):  # a pass does not take the card that is cleared after it
            t.named[at] = NO_CARD if 0 < t.ranks[at] < 4 and t.slots[at] < 0 else t.named[at]
    if all(t.named[at] == t.named[0] for at in range(t.legal)):
        tell_apart(t)


def tell_apart(t: Trial) -> None:
    """All the actions are about one card. Some may take it, while the rest let it go."""
    best = max(t.ranks[at] for at in range(t.legal))
    is_one_kind = all(t.codes[at] >> KIND_SHIFT == t.codes[0] >> KIND_SHIFT for at in range(t.legal))
    if (best > 0 or is_one_kind) and all(t.ranks[at] == best for at in range(t.legal)):
        t.legal = 0  # no card is being chosen
    for at in range(t.legal):
        t.named[at] = t.named[at] if t.ranks[at] == best else NO_CARD
