"""Plays games in which it notes who comes by each card, and now and then makes a seat take a card or go without it.

It is compiled once for all games.
"""

from typing import Final

from sim.backends.abi import Ban, is_banned
from sim.backends.low_level import call
from sim.backends.observation import A_HASH, COUNTED, ME, MOST_CARDS, MOST_FACTS, Card, Observation
from sim.contract.play import KIND_SHIFT, MAX_MOVES, OVER, Moves, Rng, start_stream, winning_sides
from sim.contract.primitives import scramble, stride
from sim.contract.records import I32, MAX_PLAYERS, Array, BaseState, Link, Record, array
from sim.engine.match import Match, advance, begin, choose

HELD, DEALT, DRAWN, TURNED, FELT, PASSED, OFFERED, TAKEN, GAINED, TREATED = range(10)
"""What an entry says of a seat and a card.

HELD: it owns so many after the set-up, seen or not. DEALT: it sees so many of those.
DRAWN: so many came to it unseen. PASSED: it had one from another seat; the kind is 1 if it took it.
TURNED: so many came into view in its action, for nobody; the kind is the seat that moves next. FELT: the sum of a
seat's own numbers then changed by so much; the kind is 1 for the seat that moves next, and 0 for the one that moved.
OFFERED and TAKEN: for the first time by this kind of action.
GAINED: it has one more; or with an amount of 0, it named the card and still has it. The kind is that of its latest
TAKEN, unless a GAINED has followed that already.
TREATED: +1 if it is made to take it, -1 if it is denied it.
"""
IS_FIRST, IS_HELD = 1, 2
"""In the amount of an offer or a take: it is the first by any kind of action; the seat had the card already."""
NO_CARD: Final = -1
NO_KIND: Final = -1
MOST_ENTRIES: Final = 1 << 20


class Entry(Record):
    game: I32
    seat: I32
    card: I32
    what: I32
    amount: I32
    kind: I32
    round: I32


class Result(Record):
    outcomes: Array[float] = array(MAX_PLAYERS)
    """Each seat's share of the win, or its score."""
    first_team: float
    """A bit for each of its seats."""
    actions: float


class Copies(Record):
    """Of one card in one view."""

    own: int
    seen: int
    """Not those in a bag or a supply, of which only the number is known."""
    places: int
    """A hash of the piles that they lie in."""


class Relation(Record):
    """Of one seat to one card."""

    copies: Copies
    offered: int
    taken: int
    """Each has a bit for each kind of action."""
    awaited: int
    """The kind of its latest TAKEN, if no GAINED has followed."""
    is_decided: bool
    is_denied: bool
    change: int


class Trial(Record):
    match: Link[Match]
    o: Link[Observation]
    scratch: Link[BaseState]
    no_moves: Link[Moves]
    cards: int
    words: Link[Array[int]]
    numbers: Link[Array[int]]
    mask: int
    """These three are a hash table, from the word of a card's name to its number."""
    patterns: Link[Array[Ban]]
    pattern_cards: Link[Array[int]]
    pattern_count: int
    kinds: Link[Array[int]]
    """By card, the kind of action that takes it."""
    rates: Link[Array[float]]
    """By card, the chance that a seat is treated when it is first offered."""
    starts: Link[Array[int]]
    """By card, the round before which an offer does not count for that."""
    tried_kinds: int
    """A bit for each kind whose actions are tried out, to see which card they move."""
    pool: Link[Array[int]]
    """In a game with a Deck, the number of each card of its pool."""
    notes_holdings: bool
    follows_views: bool
    detailed: int
    """Offers and takes are noted in the games before this one."""
    relations: Link[Array[Relation]]
    now: Link[Array[Copies]]
    before: Link[Array[Copies]]
    sums: Array[float] = array(MAX_PLAYERS)
    shifts: Array[float] = array(MAX_PLAYERS)
    """Of each seat's own numbers, and what the last action added to that."""
    codes: Array[I32] = array(MAX_MOVES)
    named: Array[I32] = array(MAX_MOVES)
    ranks: Array[I32] = array(MAX_MOVES)
    """By legal action: its code, its card, and the `likelihood` of that if it was tried."""
    legal: int
    entries: Link[Array[Entry]]
    count: int
    results: Link[Array[Result]]
    actions: Link[Array[int]]
    steps: int
    """The actions of this game, to explain a failure."""
    rng: Rng
    tried_rng: Rng


def note(t: Trial, seat: int, card: int, what: int, amount: int, kind: int) -> None:
    entry = t.entries[min(t.count, MOST_ENTRIES - 1)]
    entry.game, entry.seat, entry.card, entry.what, entry.amount = t.match.number, seat, card, what, amount
    entry.kind, entry.round = kind, t.match.live[0].state.round
    t.count += 1


def number_of(t: Trial, word: int) -> int:
    at = scramble(word) & t.mask
    while t.words[at]:
        if t.words[at] == word:
            return t.numbers[at]
        at = at + 1 & t.mask
    return NO_CARD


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


def likelihood(before: Copies, now: Copies) -> int:
    """A rank for how plainly an action was about a card. The least, 1, is of one that came from nowhere."""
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
    found, best = NO_CARD, 0
    for card in range(t.cards):
        rank = likelihood(t.before[card], t.now[card])
        if rank >= best:
            found, best = card if rank > best else NO_CARD, rank
    t.ranks[at] = best
    if best > 1 or found == NO_CARD:
        return found
    count_copies(t, s, seat)
    existing = t.now[found].seen
    count_copies(t, t.scratch, seat)
    is_blind_draw = t.now[found].seen == existing or t.tried_rng._state != untouched
    return NO_CARD if is_blind_draw else found


def name_actions(t: Trial, s: BaseState) -> None:
    m, has_looked = t.match, False
    t.legal = len(m.moves)
    for at in range(t.legal):
        t.codes[at] = action = m.moves[at]
        t.ranks[at] = 0
        card = number_of(t, call(m.game.card_of, s, action))
        for pattern in range(t.pattern_count):
            if card == NO_CARD and is_banned(m.game, t.patterns[pattern], s, action):
                card = t.pattern_cards[pattern]
        if card == NO_CARD and t.tried_kinds >> (action >> KIND_SHIFT) & 1:
            if not has_looked:
                look(t, s, s.player)
                for each in range(t.cards):
                    before, now = t.before[each], t.now[each]
                    before.own, before.seen, before.places = now.own, now.seen, now.places
            card, has_looked = card_moved(t, s, at), True
        t.named[at] = card
    if all(t.named[at] == t.named[0] for at in range(t.legal)):
        tell_apart(t)


def tell_apart(t: Trial) -> None:
    """All the actions are about one card. Some may take it, while the rest let it go."""
    best = max(t.ranks[at] for at in range(t.legal))
    if all(t.ranks[at] == best and t.codes[at] >> KIND_SHIFT == t.codes[0] >> KIND_SHIFT for at in range(t.legal)):
        t.legal = 0  # no card is being chosen
    for at in range(t.legal):
        t.named[at] = t.named[at] if t.ranks[at] == best else NO_CARD


def takes(t: Trial, at: int) -> int:
    """The card that a legal action takes, as opposed to one that it only names."""
    card = t.named[at]
    return card if card != NO_CARD and t.kinds[card] == t.codes[at] >> KIND_SHIFT else NO_CARD


def treat(t: Trial, seat: int) -> None:
    """At most one new card in a decision, so that nothing else decides which way it goes."""
    forced, now = NO_CARD, t.match.live[0].state.round
    for at in range(t.legal):
        card = takes(t, at)
        if card != NO_CARD and now >= t.starts[card] and not t.relations[seat * t.cards + card].is_decided:
            relation = t.relations[seat * t.cards + card]
            relation.is_decided = True
            if t.rng.fraction() < t.rates[card]:
                relation.is_denied = t.rng.below(2) == 0
                forced = NO_CARD if relation.is_denied else card
                note(t, seat, card, TREATED, -1 if relation.is_denied else 1, 0)
                break
    moves, kept = t.match.moves, 0
    for at in range(t.legal):
        card = takes(t, at)
        if card == forced if forced != NO_CARD else card == NO_CARD or not t.relations[seat * t.cards + card].is_denied:
            moves._items[kept] = t.codes[at]
            kept += 1
    if kept:
        moves._count = kept


def note_choice(t: Trial, seat: int, action: int) -> int:
    """Gives the card that the action names."""
    found = NO_CARD
    for at in range(t.legal):
        card, kind = t.named[at], t.codes[at] >> KIND_SHIFT
        found = card if t.codes[at] == action else found
        if card != NO_CARD and t.match.number < t.detailed:
            relation = t.relations[seat * t.cards + card]
            held = IS_HELD if t.follows_views and relation.copies.own else 0
            if not relation.offered >> kind & 1:
                note(t, seat, card, OFFERED, held | (0 if relation.offered else IS_FIRST), kind)
                relation.offered |= 1 << kind
            if t.codes[at] == action and not relation.taken >> kind & 1:
                note(t, seat, card, TAKEN, held | (0 if relation.taken else IS_FIRST), kind)
                relation.taken, relation.awaited = relation.taken | 1 << kind, kind
    return found


def note_result(t: Trial, s: BaseState, result: Result) -> None:
    m = t.match
    if m.game.for_score:
        call(m.game.scores, s, m.rules, result.outcomes)
    team = 0
    for seat in range(m.rules.players):
        team |= 1 << seat if s.team[seat] == 0 else 0
        if not m.game.for_score:
            result.outcomes[seat] = 1 / winning_sides(s) if s.player == OVER and s.winners >> seat & 1 else 0.0
    result.first_team, result.actions = team, t.steps


def play(t: Trial, first: int, games: int) -> int:
    """Gives how many it finished, which is fewer if it was stopped or its entries are filling up."""
    m = t.match
    for game in range(games):
        if 2 * t.count > MOST_ENTRIES:
            return game
        t.steps = 0
        begin(m, first + game, 0)
        start_stream(t.rng, scramble(stride(~m.seed, first + game + 1)))
        s = m.live[0].state
        note_set_up(t, s)
        while s.player >= 0:
            if m.stop.raised:
                return game
            seat, t.legal = s.player, 0
            call(m.game.legal, s, m.rules, m.moves)
            if len(m.moves) > 1:
                name_actions(t, s)
                treat(t, seat)
            t.actions[t.steps] = action = choose(m)
            t.steps += 1
            taken = note_choice(t, seat, action)
            advance(m, action)
            if t.follows_views:
                note_arrivals(t, s, seat, taken)
        note_result(t, s, t.results[game])
    return games
