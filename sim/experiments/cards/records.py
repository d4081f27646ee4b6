"""What a trial of the cards works with, and the entries that it notes."""

from typing import Final

from sim.backends.abi import Ban
from sim.backends.observation import Observation
from sim.contract.play import MAX_MOVES, Moves, Rng
from sim.contract.primitives import scramble
from sim.contract.records import I32, MAX_PLAYERS, Array, BaseState, Link, Record, array
from sim.engine.match import Match

HELD, DEALT, DRAWN, TURNED, FELT, EDGE, PASSED, OFFERED, TAKEN, GAINED, TREATED = range(11)
WON, FOUND, SPENT, SURELY_DRAWN, LEFT = range(11, 16)
"""What an entry says of a seat and a card.

HELD: it owns so many after the set-up, seen or not. DEALT: it sees so many of those.
DRAWN: so many came to it unseen; its kind is below. PASSED: it had one from another seat; the kind is 1 if it took it.
TURNED: so many came into view in its action, for nobody; the kind is the seat that moves next. FELT: the sum of a
seat's own numbers then changed by so much; the kind is 0 if it moved, 1 if it moves next, and 2 if both.
EDGE: it lay in the open after the set-up (+1), or the game's last action turned it up (-1).
OFFERED and TAKEN: for the first time by this kind of action.
GAINED: it has one more; or with an amount of 0, it named the card and still has it. The kind is that of its latest
TAKEN, unless a GAINED has followed that already.
TREATED: +1 if it is made to take it, -1 if it is denied it. The kind is the card that it would take instead.
WON: it won the lot in the first of two paired games (-1) or in the second (+1), if that counts; the kind is the step.
FOUND: when the state first held the card, it lay in the pile with this hash; the kind is 1 if no seat saw it.
SPENT: an action of this kind named the card (0); or in it, one of the seat's `purses` fell: the amount is PURSES times
the fall, plus its place. With MAX_KINDS added to the kind, these are of the seat's next action.
SURELY_DRAWN: no copy lay on the table. Otherwise it may have taken that one, while another was turned up.
LEFT: it left the place where it was turned up, after so many seats had acted.
"""
IN_OWN_ACTION, IN_ANOTHERS, FROM_A_RIVAL = range(3)
"""The kinds of DRAWN. Play may decide the last, and not chance."""
IS_FIRST, IS_HELD, HAS_WAYS = 1, 2, 4
"""In the amount of an offer or a take: it is the first by any kind of action; the seat had the card already; several
actions would move the card without naming it, as bids do."""
NO_CARD: Final = -1
NO_KIND: Final = -1
PURSES: Final = 256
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
    unowned: int
    """Of those."""
    places: int
    """A hash of the piles that they lie in."""
    slots: int
    """A bit for each one's place in its list, if the game goes by that."""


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
    is_found: bool
    was_open: bool
    """Before the last action, it saw a copy that was nobody's."""
    has_moved: bool
    watchers: int
    """A bit for each seat that has acted since a copy was turned up, and one more; or 0 once that has moved."""
    change: int
    more: int
    laid: int
    gained: int
    """What the last action added to its `own`, `seen` and `unowned` copies, and to those that it owns, seen or not."""


class Question(Record):
    seat: int
    kinds: int
    actions: int
    """Of the legal ones: a bit for each kind, and a hash of them all."""
    place: int
    """Of the one that was taken, among those of its kind."""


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
    latest: Link[Array[int]]
    """By card, the round before which an offer does not count for that; and that before which it counts by chance."""
    tried_kinds: int
    """A bit for each kind whose actions are tried out, to see which card they move."""
    pool: Link[Array[int]]
    """In a game with a Deck, the number of each card of its pool."""
    titles: Link[Array[int]]
    is_lot: Link[Array[int]]
    is_seldom_drawn: Link[Array[int]]
    """These three are by card."""
    has_namesakes: bool
    notes_holdings: bool
    is_pilot: bool
    follows_views: bool
    detailed: int
    """Offers and takes are noted in the games before this one."""
    relations: Link[Array[Relation]]
    now: Link[Array[Copies]]
    before: Link[Array[Copies]]
    sums: Array[float] = array(MAX_PLAYERS)
    shifts: Array[float] = array(MAX_PLAYERS)
    """Of each seat's own numbers, and what the last action added to that."""
    purses: Array[float] = array(MAX_PLAYERS * PURSES)
    last_taken: int
    last_kind: int
    """In the pilot: each seat's own numbers, by a hash of their paths; and the card and kind of the last action."""
    codes: Array[I32] = array(MAX_MOVES)
    named: Array[I32] = array(MAX_MOVES)
    ranks: Array[I32] = array(MAX_MOVES)
    slots: Array[I32] = array(MAX_MOVES)
    """By legal action: its code, its card; and if it was tried, the `likelihood` of that, and its own number or -1."""
    legal: int
    entries: Link[Array[Entry]]
    count: int
    results: Link[Array[Result]]
    actions: Link[Array[int]]
    steps: int
    """The actions of this game, to explain a failure."""
    questions: Link[Array[Question]]
    asked: Question
    bidding: int
    """In paired games: what was asked at each step of the first, and now; and a bit for each kind that wins lots."""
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
