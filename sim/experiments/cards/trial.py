"""Plays games in which it notes who comes by each card, and now and then makes a seat take a card or go without it.

It is compiled once for all games.
"""

from sim.backends.low_level import call
from sim.contract.play import KIND_SHIFT, OVER, start_stream, winning_sides
from sim.contract.primitives import scramble, stride
from sim.contract.records import BaseState
from sim.engine.match import advance, begin, choose
from sim.experiments.cards.holdings import note_arrivals, note_piles, note_set_up
from sim.experiments.cards.naming import name_actions
from sim.experiments.cards.records import (
    HAS_WAYS,
    IS_FIRST,
    IS_HELD,
    MOST_ENTRIES,
    NO_CARD,
    OFFERED,
    TAKEN,
    TREATED,
    Result,
    Trial,
    note,
)


def takes(t: Trial, at: int) -> int:
    """The card that a legal action takes, as opposed to one that it only names."""
    card = t.named[at]
    return card if card != NO_CARD and t.kinds[card] == t.codes[at] >> KIND_SHIFT else NO_CARD


def offer(t: Trial, seat: int, forced: int, withheld: int) -> bool:
    """Only the actions that take the forced card; or else all that take no withheld or denied one, if there are any."""
    moves, kept = t.match.moves, 0
    for at in range(t.legal):
        card = takes(t, at)
        is_allowed = card == NO_CARD or not (card == withheld or t.relations[seat * t.cards + card].is_denied)
        if card == forced if forced != NO_CARD else is_allowed:
            moves._items[kept] = t.codes[at]
            kept += 1
    moves._count = kept if kept else moves._count
    return kept > 0


def taken_instead(t: Trial, seat: int, card: int) -> int:
    action = choose(t.match) if offer(t, seat, NO_CARD, card) else -1
    t.match.moves._count, found = t.legal, NO_CARD
    for at in range(t.legal):
        t.match.moves._items[at] = t.codes[at]
        found = takes(t, at) if t.codes[at] == action else found
    return found


def treat(t: Trial, seat: int) -> None:
    """At most one new card in a decision, so that nothing else decides which way it goes. Any may be the first."""
    forced, now, first = NO_CARD, t.match.live[0].state.round, t.rng.below(max(t.legal, 1))
    for at in range(first, first + t.legal):
        card = takes(t, at % t.legal)
        if card != NO_CARD and now >= t.starts[card] and not t.relations[seat * t.cards + card].is_decided:
            if now < t.latest[card] and t.rng.below(t.latest[card] - now + 1):
                continue
            relation = t.relations[seat * t.cards + card]
            relation.is_decided = True
            if t.rng.fraction() < t.rates[card]:
                instead = taken_instead(t, seat, card)
                relation.is_denied = t.rng.below(2) == 0
                forced = NO_CARD if relation.is_denied else card
                note(t, seat, card, TREATED, -1 if relation.is_denied else 1, instead)
                break
    offer(t, seat, forced, NO_CARD)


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
                ways = sum(t.named[each] == card and t.ranks[each] > 0 for each in range(t.legal))
                note(t, seat, card, OFFERED, held | HAS_WAYS * (ways > 1) | (0 if relation.offered else IS_FIRST), kind)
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


def begin_game(t: Trial, deal: int) -> None:
    t.steps = 0
    begin(t.match, deal, 0)
    start_stream(t.rng, scramble(stride(~t.match.seed, deal + 1)))


def play(t: Trial, first: int, games: int) -> int:
    """Gives how many it finished, which is fewer if it was stopped or its entries are filling up."""
    m = t.match
    for game in range(games):
        if 2 * t.count > MOST_ENTRIES:
            return game
        begin_game(t, first + game)
        s = m.live[0].state
        note_set_up(t, s)
        while s.player >= 0:
            if m.stop.raised:
                return game
            seat, t.legal = s.player, 0
            if t.is_pilot:
                note_piles(t, s)
            call(m.game.legal, s, m.rules, m.moves)
            if len(m.moves) > 1:
                name_actions(t, s)
                treat(t, seat)
            t.actions[t.steps] = action = choose(m)
            t.steps += 1
            taken = note_choice(t, seat, action)
            if t.follows_views:
                call(m.game.reset, t.scratch, s, m.game.catalogue, 0)
            advance(m, action)
            if t.follows_views:
                note_arrivals(t, s, seat, taken)
        note_result(t, s, t.results[game])
    return games
