"""What an author's code asks of the engine: chance, a bot's weights, and notes for the report."""

from typing import Any, Final

from sim.backends.objects.assembly.markers import below, high_product, inline, shift_down
from sim.backends.objects.assembly.word_level import STAND_INS
from sim.backends.objects.runtime.caching import NOT_NOW
from sim.backends.objects.runtime.comparing import find
from sim.backends.objects.runtime.lists import items_of, need_list, push
from sim.backends.objects.runtime.memory import Heap, new_list
from sim.backends.objects.runtime.numbers import index_of, real, real_of, whole
from sim.backends.objects.runtime.tags import is_object, kind, values_of, wrong_type
from sim.backends.objects.runtime.tracing import note_shuffle
from sim.backends.objects.words import LIST, MOVES, NONE, RNG, SET, SMALL, TALLY, Word
from sim.contract.counts import COUNTS_PER_LABEL
from sim.contract.measures import Tally
from sim.contract.primitives import GAMMA, MIXERS, scale, scramble, stride
from sim.contract.records import MAX_PLAYERS

FIRST_MIXER, SECOND_MIXER = MIXERS
NO_CHANCE: Final = "the random module can be used only under a function that is given `rng`, such as play or apply"


@inline
def strided(state: int, steps: int) -> int:
    return state + steps * GAMMA


@inline
def scrambled(word: int) -> int:
    word = (word ^ shift_down(word, 30)) * FIRST_MIXER
    word = (word ^ shift_down(word, 27)) * SECOND_MIXER
    return int(word ^ shift_down(word, 31))


STAND_INS.update({stride: strided, scramble: scrambled, scale: high_product})


@inline
def draw(h: Heap, rng: Word, bound: int) -> int:
    if rng != RNG:
        wrong_type(h, NONE)
    if bound <= 0:
        raise ValueError("there is nothing to choose from")
    return h.rng.below(bound)


@inline
def stream(h: Heap) -> Word:
    """For the `random` module."""
    if not h.may_draw:
        raise RuntimeError(NO_CHANCE)
    return RNG


@inline
def allow_draws(h: Heap, allowed: int) -> None:
    h.may_draw = allowed != 0


@inline
def rng_below(h: Heap, rng: Word, bound: Word) -> Word:
    drawn = draw(h, rng, index_of(h, bound))
    return drawn << 2 if drawn < SMALL else whole(h, drawn)


@inline
def roll(h: Heap, rng: Word, sides: Word) -> Word:
    if sides & 3 != 0:
        return whole(h, draw(h, rng, index_of(h, sides)) + 1)
    return draw(h, rng, sides >> 2) + 1 << 2


def fraction(h: Heap, rng: Word) -> Word:
    return real(h, draw(h, rng, 1 << 53) / (1 << 53))


def shuffle(h: Heap, rng: Word, items: Word) -> None:
    need_list(h, items)
    cells = items.cells
    for last in range(items.count - 1, 0, -1):
        other = draw(h, rng, last + 1)
        cells[last], cells[other] = cells[other], cells[last]
    if h.tracer:
        note_shuffle(h, items)


def choice(h: Heap, rng: Word, items: Word) -> Word:
    if kind(items) >= SET:
        raise TypeError("rng.choice takes a list; for a set or a dict, use sorted(it)")
    items = items_of(h, items)
    return items.cells[draw(h, rng, items.count)]


@inline
def need_moves(h: Heap, moves: Word) -> None:
    if not (is_object(moves) and moves.header == LIST | MOVES and moves.count == h.moves._count):
        raise TypeError("only the moves that a bot is given can be weighed")


def weigh(h: Heap, moves: Word, index: Word, weight: Word) -> None:
    need_moves(h, moves)
    h.moves.weigh(index_of(h, index), real_of(h, weight))


def best(h: Heap, moves: Word, rng: Word) -> Word:
    need_moves(h, moves)
    code, at = h.moves.best(h.rng), 0
    while h.moves._items[at] != code:
        at += 1
    return moves.cells[at]


@inline
def tally_of(h: Heap, tally: Word) -> Tally:
    if tally != TALLY:
        wrong_type(h, NONE)
    address: Any = h.tally
    return address  # type: ignore[no-any-return]


def note(h: Heap, tally: Word, measure: Word, value: Word, label: Word = 0) -> None:
    tally_of(h, tally).note(index_of(h, measure), real_of(h, value), index_of(h, label))


def note_win(h: Heap, tally: Word, measure: Word, seat: Word, label: Word = 0) -> None:
    tally_of(h, tally).note_win(index_of(h, measure), seat_number(h, seat), index_of(h, label))


def note_one_of(h: Heap, tally: Word, measure: Word, label: Word) -> None:
    tally_of(h, tally).note_one_of(index_of(h, measure), index_of(h, label))


@inline
def seat_number(h: Heap, seat: Word) -> int:
    if not below(index_of(h, seat), h.players):
        raise ValueError("this must be a seat, counted from 0")
    return index_of(h, seat)


def counts_of(h: Heap, counted: Word, label: Word) -> Word:
    everything: Word = h.labels
    labels = everything.cells[index_of(h, counted)]
    place = find(h, labels, label)
    if place < 0:
        raise ValueError("this is not one of the labels that were declared")
    return h.counts + 2 * COUNTS_PER_LABEL * values_of(labels)[place]


@inline
def is_counting(h: Heap) -> bool:
    if h.counts == NOT_NOW:
        raise TypeError("a cached function cannot count an event or give a trait, since it is not run each time")
    return bool(h.counts)


def count_event(h: Heap, event: Word, label: Word = NONE, seat: Word = NONE, times: Word = 4) -> None:
    if index_of(h, times) < 0:
        raise ValueError("an event cannot be counted less than 0 times")
    if is_counting(h):
        counts_of(h, event, label)[MAX_PLAYERS if seat == NONE else seat_number(h, seat)] += index_of(h, times)


def give_trait(h: Heap, trait: Word, seat: Word, label: Word) -> None:
    if is_counting(h):
        everything: Word = h.labels
        labels = everything.cells[index_of(h, trait)]
        for at in range(labels.count):
            counts_of(h, trait, labels.cells[at])[seat_number(h, seat)] = 0
        counts_of(h, trait, label)[seat_number(h, seat)] = 1


def deck_of(h: Heap, deck: Word, seat: Word) -> Word:
    if not h.decks:
        raise ValueError("this Deck is missing from Game(deck=...)")
    cards, places = new_list(h, h.deck_size), h.decks + 8 * h.deck_size * seat_number(h, seat)
    if h.imagining and h.imagining != seat_number(h, seat) + 1:
        return any_deck(h, cards)
    for at in range(h.deck_size):
        cards.cells[at] = h.pool.cells[as_word(places)[at]]
    cards.count = h.deck_size
    return cards


def any_deck(h: Heap, cards: Word) -> Word:
    """Built as `sim.engine.decks` builds a random one."""
    left = new_list(h, h.pool.count)
    for card in range(h.pool.count):
        push(h, left, h.pool.cells[card])
    while cards.count < h.deck_size:
        at = h.rng.below(left.count)
        for _ in range(min(h.deck_copies, h.deck_size - cards.count)):
            push(h, cards, left.cells[at])
        left.count -= 1
        left.cells[at] = left.cells[left.count]
    return cards


@inline
def as_word(address: Word) -> Word:
    return address
