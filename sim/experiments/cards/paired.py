"""Plays each game twice, to value lots: cards that go to the highest bidder, or the like.

The second game leaves the first shortly before a lot is turned up, with all that is unseen dealt afresh. For a few
lots, each seat repeats its bids from the first game. So other cards go to the same seats, at the same prices.
"""

from typing import Final

from sim.backends.abi import take_seat
from sim.backends.low_level import call
from sim.backends.observation import MOST_CARDS
from sim.contract.play import KIND_SHIFT, Moves, start_stream
from sim.contract.primitives import copy, local_floats, scramble, stride
from sim.contract.records import MAX_PLAYERS, BaseState
from sim.engine.match import advance, begin, choose
from sim.experiments.cards.holdings import card_in, look, read_view
from sim.experiments.cards.records import MOST_ENTRIES, NO_CARD, WON, Question, Trial, note, number_of
from sim.experiments.cards.trial import begin_game, note_result

THE_SET_UP: Final = -1
LOTS_FOR_A_SEAT: Final = 2
"""With more, it would no longer be playing its own game."""


def read_question(question: Question, s: BaseState, moves: Moves) -> None:
    question.seat, question.kinds, question.actions = s.player, 0, 0
    for at in range(len(moves)):
        question.kinds |= 1 << (moves[at] >> KIND_SHIFT)
        question.actions = scramble(stride(question.actions, moves[at]))


def place_in_kind(moves: Moves, action: int) -> int:
    place = at = 0
    while moves[at] != action:
        place, at = place + (moves[at] >> KIND_SHIFT == action >> KIND_SHIFT), at + 1
    return place


def action_at(moves: Moves, kind: int, place: int) -> int:
    """Or the last of its kind."""
    found = 0
    for at in range(len(moves)):
        if moves[at] >> KIND_SHIFT == kind and place >= 0:
            found, place = moves[at], place - 1
    return found


def note_won(t: Trial, s: BaseState, step: int) -> int:
    """Since the last call, each with an amount of 0. It gives a hash of where the lots lie."""
    o, places = t.o, 0
    read_view(t, s, 0, t.no_moves)
    for at in range(t.match.rules.players * t.cards):
        t.relations[at].change, t.relations[at].copies.own = -t.relations[at].copies.own, 0
    for at in range(min(o.view_cards, MOST_CARDS)):
        found, card = o.cards[at], card_in(t, o.cards[at])
        if card != NO_CARD and t.is_lot[card]:
            places += found.copies * (scramble(found.pile ^ card) & 0xFFFF_FFFF)
            seat = (found.owner >> 3) - 1
            relation = t.relations[max(seat, 0) * t.cards + card]
            for _ in range(found.copies if found.owner else 0):
                relation.copies.own, relation.change = relation.copies.own + 1, relation.change + 1
                if relation.change > 0:
                    note(t, seat, card, WON, 0, step)
    return places


def has_turned_up(t: Trial, s: BaseState) -> bool:
    """Whether a lot has, since the last call."""
    look(t, s, 0)
    found = False
    for card in range(t.cards):
        now, before = t.now[card], t.before[card]
        found = found or (t.is_lot[card] != 0 and now.seen > before.seen and now.unowned > before.unowned)
        copy(before, now)
    return found


def names_a_free_lot(t: Trial, s: BaseState, action: int) -> bool:
    card = number_of(t, call(t.match.game.card_of, s, action))
    return card != NO_CARD and t.is_lot[card] != 0 and not t.relations[s.player * t.cards + card].copies.own


def play_first(t: Trial, s: BaseState) -> int:
    """It gives the step at which to leave it: just after the last lot came or went, before one of those that come.

    No sealed bid is waiting then, which a fresh deal would change.
    """
    m, fork, quiet, places = t.match, THE_SET_UP, 0, note_won(t, s, THE_SET_UP)
    for card in range(t.cards):
        t.before[card].seen = t.before[card].unowned = 0
    t.bidding, forks = 0, int(has_turned_up(t, s))
    while s.player >= 0 and not m.stop.raised:
        step, noted, question, before = t.steps, t.count, t.questions[t.steps], places
        call(m.game.legal, s, m.rules, m.moves)
        read_question(question, s, m.moves)
        t.actions[step] = action = choose(m)
        question.place, t.steps = place_in_kind(m.moves, action), step + 1
        t.bidding |= names_a_free_lot(t, s, action) << (action >> KIND_SHIFT)
        advance(m, action)
        places = note_won(t, s, step)
        t.bidding |= question.kinds if t.count > noted else 0
        is_fork = places != before and s.player >= 0 and has_turned_up(t, s)
        t.bidding |= question.kinds if places != before and not is_fork else 0  # as when the next lot is picked
        forks += is_fork
        fork = quiet if is_fork and t.rng.below(forks) == 0 else fork
        quiet = t.steps if is_fork or t.count > noted else quiet
    return fork


def begin_second(t: Trial, s: BaseState, deal: int, fork: int) -> None:
    """The deal must fit what the seat to move remembers, even where its bot has no use for a memory."""
    m, chance, is_observed = t.match, t.match.live[0].streams.chance, t.match.observed
    begin(m, deal, 0)
    m.observed = True
    for step in range(fork):
        call(m.game.legal, s, m.rules, m.moves)
        advance(m, t.actions[step])
    m.observed, seat = is_observed, s.player
    start_stream(chance, t.rng.below(1 << 62))
    if fork == THE_SET_UP:
        call(m.game.setup, s, m.rules, chance)
    else:
        call(m.game.view, m.view, s, m.rules, seat)
        call(m.game.determinize, s, m.view, m.rules, seat, chance)
    for seat in range(m.rules.players):
        if not m.agents[seat].uniform:
            take_seat(m.agents[seat], seat)


def can_repeat(t: Trial, s: BaseState, step: int) -> bool:
    """A bid needs only the same kinds of action. Any other choice is left to the bot, unless it is the very same."""
    now, then = t.asked, t.questions[step]
    read_question(now, s, t.match.moves)
    is_alike = now.seat == then.seat and now.kinds == then.kinds
    return is_alike and (now.kinds & t.bidding != 0 or now.actions == then.actions)


def count_repeated(t: Trial, first: int, end: int, new: int, step: int) -> int:
    """The lots that a step won in each game, unless in both. It gives how many count in the second."""
    counted = 0
    for at in range(first, end):
        t.entries[at].amount = -1 if t.entries[at].kind == step else t.entries[at].amount
    for at in range(new, min(t.count, MOST_ENTRIES)):
        entry = t.entries[at]
        entry.amount = 1
        for each in range(first, end):
            old = t.entries[each]
            if entry.amount and old.amount and old.kind == step and old.seat == entry.seat and old.card == entry.card:
                entry.amount = old.amount = 0
        counted += entry.amount
    return counted


def play_second(t: Trial, s: BaseState, step: int, first: int) -> None:
    """The first game's entries are those from `first` on.

    Where a seat cannot repeat its action, the bots play until a lot is won, and that lot counts in neither game.
    """
    m, end, left, is_repeating = t.match, min(t.count, MOST_ENTRIES), LOTS_FOR_A_SEAT * t.match.rules.players, True
    note_won(t, s, THE_SET_UP)
    while s.player >= 0 and not m.stop.raised:
        call(m.game.legal, s, m.rules, m.moves)
        is_wanted, new = left > 0 and step < t.steps, t.count
        is_repeating = is_repeating and is_wanted and can_repeat(t, s, step)
        if is_repeating:
            advance(m, action_at(m.moves, t.actions[step] >> KIND_SHIFT, t.questions[step].place))
        else:
            advance(m, choose(m))
        if is_wanted:
            note_won(t, s, step)
        if is_repeating:
            left, step = left - count_repeated(t, first, end, new, step), step + 1
        elif t.count > new:
            is_repeating, step = True, next_won(t, first, end, step) + 1


def next_won(t: Trial, first: int, end: int, step: int) -> int:
    """The first step from this one on at which a lot was won in the first game."""
    while first < end and t.entries[first].kind < step:
        first += 1
    return t.entries[first].kind if first < end else t.steps


def play(t: Trial, first: int, games: int) -> int:
    """As `trial.play`. A result is that of the second game less that of the first."""
    m, outcomes = t.match, local_floats(MAX_PLAYERS)
    for game in range(games):
        if 2 * t.count > MOST_ENTRIES:
            return game
        begin_game(t, first + game)
        s, noted, result = m.live[0].state, t.count, t.results[game]
        fork = play_first(t, s)
        if m.stop.raised:
            return game
        note_result(t, s, result)
        for seat in range(m.rules.players):
            outcomes[seat] = result.outcomes[seat]
        begin_second(t, s, first + game, fork)
        play_second(t, s, max(fork, 0), noted)
        note_result(t, s, result)
        for seat in range(m.rules.players):
            result.outcomes[seat] -= outcomes[seat]
    return games
