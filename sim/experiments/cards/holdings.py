"""Notes which cards each seat has, and how they came to it, from what the seats see."""

from sim.backends.low_level import call
from sim.backends.observation import A_HASH, COUNTED, ME, MOST_CARDS, MOST_FACTS, Card, is_number_word
from sim.contract.play import KIND_SHIFT, MAX_KINDS, Moves
from sim.contract.primitives import copy, local_floats, scramble
from sim.contract.records import MAX_PLAYERS, BaseState
from sim.experiments.cards.records import (
    DEALT,
    DRAWN,
    EDGE,
    FELT,
    FOUND,
    FROM_A_RIVAL,
    GAINED,
    HELD,
    IN_ANOTHERS,
    IN_OWN_ACTION,
    LEFT,
    MOST_ENTRIES,
    NO_CARD,
    NO_KIND,
    PASSED,
    PURSES,
    SPENT,
    SURELY_DRAWN,
    TURNED,
    Trial,
    note,
    number_of,
)


def card_in(t: Trial, found: Card) -> int:
    """A record or a tuple may hold one."""
    card = number_of(t, found.name)
    if found.is_key and card != NO_CARD and found.name != t.titles[card]:
        return NO_CARD
    for at in range(found.first, min(found.end, MOST_FACTS) if found.name & A_HASH == A_HASH else 0):
        card = number_of(t, t.o.details[at].name) if card == NO_CARD else card
    return card


def read_view(t: Trial, s: BaseState, seat: int, moves: Moves) -> None:
    o, game = t.o, t.match.game
    o.fact_count = o.detail_count = o.card_count = o.step_count = 0
    o.seat, o.players, o.owner = seat, t.match.rules.players, 0
    call(game.read_view, s, moves, game.catalogue, o)


def count_copies(t: Trial, s: BaseState, seat: int) -> None:
    """Into `t.now`."""
    o = t.o
    read_view(t, s, seat, t.no_moves)
    for card in range(t.cards):
        t.now[card].own = t.now[card].seen = t.now[card].unowned = t.now[card].places = t.now[card].slots = 0
    for at in range(min(o.view_cards, MOST_CARDS)):
        found, card = o.cards[at], card_in(t, o.cards[at])
        if card != NO_CARD:
            copies = t.now[card]
            copies.own += found.copies if found.owner == ME else 0
            copies.seen += found.copies if found.owner or found.role != COUNTED else 0
            copies.unowned += found.copies if not found.owner and found.role != COUNTED else 0
            copies.places += found.copies * (scramble(found.pile) & 0xFFFF_FFFF)
            copies.slots |= is_number_word(found.index) << (found.index >> 2 & 31)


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


def count_purses(t: Trial, seat: int, card: int, kind: int) -> None:
    """After a `look`. Where there is a card, it notes those that have fallen."""
    now = local_floats(PURSES)
    for at in range(min(t.o.view_facts, MOST_FACTS)):
        fact = t.o.facts[at]
        now[fact.path >> 8 & PURSES - 1] += fact.amount if fact.owner == ME and not fact.name else 0.0
    if card != NO_CARD:
        note(t, seat, card, SPENT, 0, kind)
    for at in range(PURSES):
        fall, t.purses[seat * PURSES + at] = t.purses[seat * PURSES + at] - now[at], now[at]
        if card != NO_CARD and 1 <= fall < 1e6:
            note(t, seat, card, SPENT, int(fall) * PURSES + at, kind)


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
    t.last_taken = NO_CARD
    for seat in range(t.match.rules.players):
        for card in range(t.cards):
            relation = t.relations[seat * t.cards + card]
            relation.offered, relation.taken, relation.is_decided, relation.is_denied = 0, 0, False, False
            relation.awaited, relation.is_found, relation.watchers = NO_KIND, False, 0
        if t.notes_holdings:
            count_copies(t, s, seat)
            count_brought(t, seat)
            for card in range(t.cards):
                if t.now[card].own:
                    note(t, seat, card, HELD, t.now[card].own, 0)
        if t.follows_views:
            look(t, s, seat)
            sum_up(t, seat)
            if t.is_pilot:
                count_purses(t, seat, NO_CARD, NO_KIND)
            for card in range(t.cards):
                copies = t.relations[seat * t.cards + card].copies
                copy(copies, t.now[card])
                if copies.unowned and seat == 0 and t.match.number < t.detailed:
                    note(t, seat, card, EDGE, 1, 0)
                if copies.own:
                    note(t, seat, card, DEALT, copies.own, 0)


def note_piles(t: Trial, s: BaseState) -> None:
    """After each seat has looked."""
    players, first = t.match.rules.players, t.count
    if all(t.relations[card].is_found for card in range(t.cards)):
        return
    read_view(t, s, 0, t.no_moves)
    for at in range(min(t.o.view_cards, MOST_CARDS)):
        card = card_in(t, t.o.cards[at])
        if card != NO_CARD and not t.relations[card].is_found:
            is_seen = any(t.relations[seat * t.cards + card].copies.seen > 0 for seat in range(players))
            note(t, 0, card, FOUND, scramble(t.o.cards[at].pile) & 0x7FFF_FFFF, int(not is_seen))
    for at in range(first, min(t.count, MOST_ENTRIES)):
        t.relations[t.entries[at].card].is_found = True


def lost_copies(t: Trial, card: int) -> int:
    """By all the seats, but for those that went on the table."""
    lost = sum(max(-t.relations[seat * t.cards + card].gained, 0) for seat in range(t.match.rules.players))
    return max(lost - max(t.relations[card].laid, 0), 0)


def count_gains(t: Trial, s: BaseState) -> None:
    """From the true states, if a card may have changed hands. A view loses one that is shuffled into its own deck."""
    players, is_doubtful = t.match.rules.players, False
    for card in range(t.cards):
        least = most = 0
        for seat in range(players):
            relation = t.relations[seat * t.cards + card]
            relation.gained, least, most = 0, min(least, relation.change), max(most, relation.change)
        is_doubtful = is_doubtful or least < 0 < most
    for turn in range(2 * players * is_doubtful):
        count_copies(t, s if turn & 1 else t.scratch, turn >> 1)
        for card in range(t.cards):
            t.relations[(turn >> 1) * t.cards + card].gained += t.now[card].own * (1 if turn & 1 else -1)


def note_drawn(t: Trial, seat: int, card: int, kind: int) -> None:
    relation = t.relations[seat * t.cards + card]
    count = min(relation.more, relation.change)
    passed = min(lost_copies(t, card), max(relation.gained, 0), count)
    if passed:
        note(t, seat, card, DRAWN, passed, FROM_A_RIVAL)
    if count > passed:
        note(t, seat, card, DRAWN, count - passed, kind)
    if t.is_pilot and not relation.was_open:
        note(t, seat, card, SURELY_DRAWN, count, kind)


def note_spent(t: Trial, s: BaseState, actor: int, taken: int) -> None:
    """After the actor's `look`. A seat may also pay in its next action, by which it chooses how."""
    kind = t.actions[t.steps - 1] >> KIND_SHIFT
    if taken == NO_CARD:
        count_purses(t, actor, t.last_taken, t.last_kind + MAX_KINDS)
    else:
        count_purses(t, actor, taken, kind)
    t.last_taken, t.last_kind = taken if s.player == actor else NO_CARD, kind


def note_left(t: Trial, actor: int) -> None:
    for card in range(t.cards):
        relation = t.relations[card]
        if relation.watchers and relation.has_moved and relation.more <= 0:
            note(t, actor, card, LEFT, (relation.watchers | 1 << actor).bit_count() - 1, 0)
            relation.watchers = 0
        elif relation.more > 0 and relation.laid > 0:
            relation.watchers = 1 << MAX_PLAYERS
        elif relation.watchers:
            relation.watchers |= 1 << actor


def note_arrivals(t: Trial, s: BaseState, actor: int, taken: int) -> None:
    """After an action, which named the card `taken`. `t.scratch` has the state before it."""
    players, is_detailed, first = t.match.rules.players, t.match.number < t.detailed, t.count
    mover = s.player if s.player >= 0 else actor
    for seat in range(players):
        look(t, s, seat)
        if is_detailed:
            sum_up(t, seat)
        if t.is_pilot and seat == actor:
            note_spent(t, s, actor, taken)
        elif t.is_pilot:
            count_purses(t, seat, NO_CARD, NO_KIND)
        for card in range(t.cards):
            relation, now = t.relations[seat * t.cards + card], t.now[card]
            relation.change, relation.more = now.own - relation.copies.own, now.seen - relation.copies.seen
            relation.laid = now.unowned - relation.copies.unowned
            relation.was_open, relation.has_moved = relation.copies.unowned > 0, now.places != relation.copies.places
            copy(relation.copies, now)
    if t.is_pilot:
        note_left(t, actor)
    count_gains(t, s)
    for seat in range(players):
        for card in range(t.cards):
            relation = t.relations[seat * t.cards + card]
            is_drawn = relation.change > 0 and not (relation.was_open and t.is_seldom_drawn[card])
            if relation.more > 0 and card != taken and is_drawn:
                note_drawn(t, seat, card, IN_OWN_ACTION if seat == actor else IN_ANOTHERS)
            elif relation.more > 0 and card != taken and seat == actor:
                note(t, seat, card, TURNED, relation.more, mover)
                if is_detailed and s.player < 0:
                    note(t, seat, card, EDGE, -1, 0)
            is_kept = card == taken and seat == actor and relation.change == 0 and relation.copies.own > 0
            if is_detailed and (relation.change > 0 or is_kept):
                note(t, seat, card, GAINED, min(relation.change, 1), relation.awaited)
                relation.awaited = NO_KIND
    for at in range(first, min(t.count, MOST_ENTRIES) if is_detailed else 0):
        if t.entries[at].what == TURNED and mover == actor:
            note(t, actor, t.entries[at].card, FELT, int(t.shifts[actor]), 2)
        elif t.entries[at].what == TURNED:
            note(t, actor, t.entries[at].card, FELT, int(t.shifts[actor]), 0)
            note(t, mover, t.entries[at].card, FELT, int(t.shifts[mover]), 1)
    for card in range(t.cards if is_detailed else 0):
        for seat in range(players if lost_copies(t, card) else 0):
            if t.relations[seat * t.cards + card].gained > 0:
                note(t, seat, card, PASSED, 1, int(card == taken and seat == actor))
