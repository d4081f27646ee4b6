"""Notes which cards each seat has, and how they came to it, from what the seats see."""

from sim.backends.low_level import call
from sim.backends.observation import A_HASH, COUNTED, ME, MOST_CARDS, MOST_FACTS, Card
from sim.contract.primitives import scramble
from sim.contract.records import BaseState
from sim.experiments.cards.records import (
    DEALT,
    DRAWN,
    FELT,
    GAINED,
    HELD,
    MOST_ENTRIES,
    NO_CARD,
    NO_KIND,
    PASSED,
    TURNED,
    Trial,
    note,
    number_of,
)


def card_within(t: Trial, holder: Card) -> int:
    for at in range(holder.first, min(holder.end, MOST_FACTS)):
        if number_of(t, t.o.details[at].name) != NO_CARD:
            return number_of(t, t.o.details[at].name)
    return NO_CARD


def count_copies(t: Trial, s: BaseState, seat: int) -> None:
    """Into `t.now`."""
    o, game = t.o, t.match.game
    o.fact_count = o.detail_count = o.card_count = o.step_count = 0
    o.seat, o.players, o.owner = seat, t.match.rules.players, 0
    call(game.read_view, s, t.no_moves, game.catalogue, o)
    for card in range(t.cards):
        t.now[card].own = t.now[card].seen = t.now[card].places = 0
    for at in range(min(o.view_cards, MOST_CARDS)):
        found = o.cards[at]
        card = number_of(t, found.name)
        if card == NO_CARD and found.name & A_HASH == A_HASH:  # a record or a tuple, which may hold a card
            card = card_within(t, found)
        if card != NO_CARD:
            copies = t.now[card]
            copies.own += found.copies if found.owner == ME else 0
            copies.seen += found.copies if found.owner or found.role != COUNTED else 0
            copies.places += found.copies * (scramble(found.pile) & 0xFFFF_FFFF)


def look(t: Trial, s: BaseState, seat: int) -> None:
    call(t.match.game.view, t.match.view, s, t.match.rules, seat)
    count_copies(t, t.match.view, seat)


def sum_up(t: Trial, seat: int) -> None:
    """After a `look`."""
    total = 0.0
    for at in range(min(t.o.view_facts, MOST_FACTS)):
        fact = t.o.facts[at]
        total += fact.amount if fact.owner == ME and not fact.name else 0.0
    t.sums[seat], t.shifts[seat] = total, min(max(total - t.sums[seat], -1e9), 1e9)


def count_brought(t: Trial, seat: int) -> None:
    """Its deck is known exactly, wherever the game keeps it."""
    decks = t.match.decks
    for place in range(decks.pool):
        if t.pool[place] != NO_CARD:
            t.now[t.pool[place]].own = 0
    for at in range(seat * decks.size, (seat + 1) * decks.size):
        if t.pool[decks.dealt[at]] != NO_CARD:
            t.now[t.pool[decks.dealt[at]]].own += 1


def note_set_up(t: Trial, s: BaseState) -> None:
    for seat in range(t.match.rules.players):
        for card in range(t.cards):
            relation = t.relations[seat * t.cards + card]
            relation.offered, relation.taken, relation.is_decided, relation.is_denied = 0, 0, False, False
            relation.awaited = NO_KIND
        if t.notes_holdings:
            count_copies(t, s, seat)
            count_brought(t, seat)
            for card in range(t.cards):
                if t.now[card].own:
                    note(t, seat, card, HELD, t.now[card].own, 0)
        if t.follows_views:
            look(t, s, seat)
            sum_up(t, seat)
            for card in range(t.cards):
                copies = t.relations[seat * t.cards + card].copies
                copies.own, copies.seen = t.now[card].own, t.now[card].seen
                if copies.own:
                    note(t, seat, card, DEALT, copies.own, 0)


def note_arrivals(t: Trial, s: BaseState, actor: int, taken: int) -> None:
    """After an action, which named the card `taken`."""
    players, is_detailed, first = t.match.rules.players, t.match.number < t.detailed, t.count
    mover = s.player if s.player >= 0 else actor
    for seat in range(players):
        look(t, s, seat)
        if is_detailed:
            sum_up(t, seat)
        for card in range(t.cards):
            relation, now = t.relations[seat * t.cards + card], t.now[card]
            relation.change, more = now.own - relation.copies.own, now.seen - relation.copies.seen
            if more > 0 and card != taken and relation.change > 0:
                note(t, seat, card, DRAWN, min(more, relation.change), 0)
            elif more > 0 and card != taken and seat == actor:
                note(t, seat, card, TURNED, more, mover)
            is_kept = card == taken and seat == actor and relation.change == 0 and now.own > 0
            if is_detailed and (relation.change > 0 or is_kept):
                note(t, seat, card, GAINED, min(relation.change, 1), relation.awaited)
                relation.awaited = NO_KIND
            relation.copies.own, relation.copies.seen = now.own, now.seen
    for at in range(first, min(t.count, MOST_ENTRIES) if is_detailed and mover != actor else 0):
        if t.entries[at].what == TURNED:
            note(t, actor, t.entries[at].card, FELT, int(t.shifts[actor]), 0)
            note(t, mover, t.entries[at].card, FELT, int(t.shifts[mover]), 1)
    for card in range(t.cards if is_detailed else 0):
        is_lost = any(t.relations[seat * t.cards + card].change < 0 for seat in range(players))
        for seat in range(players if is_lost else 0):
            if t.relations[seat * t.cards + card].change > 0:
                note(t, seat, card, PASSED, 1, int(card == taken and seat == actor))
