"""Fills in the learned bot's `Observation` from a state of arrays. It is compiled once, and told of each game by its
`Catalogue`."""

from functools import cache
from typing import Any, Final

from sim.backends.abi import GameCode
from sim.backends.layout import layout_of
from sim.backends.low_level import as_float, copy_bytes, word_at
from sim.backends.observation import (
    A_SEAT,
    ANY,
    COUNTED,
    LENGTH,
    NO,
    POOLED,
    SHOWN,
    WIDEST_COUNT,
    YES,
    Card,
    Catalogue,
    Observation,
    Probe,
    add_card,
    add_detail,
    add_fact,
    begin_offer,
    joined,
    number_word,
    pair_word,
    seat_word,
    step_to,
)
from sim.backends.routines import Unit
from sim.contract.play import KIND_SHIFT, Moves
from sim.contract.primitives import members
from sim.contract.records import BaseState

NUMBER, COPIES, TRUTH, FRACTION, BITS, MEMBER, SEAT, POINTER, ROW = range(9)
"""How a probe is read. From SEAT on, a value of 0 is worth telling too."""
BUT_THE_SIGN: Final = (1 << 63) - 1


def value_at(s: BaseState, probe: Probe) -> int:
    word = word_at(s, probe.offset >> 3)
    if probe.size == 8:
        return word
    sign = 1 << 8 * probe.size - 1
    own = word >> 8 * (probe.offset & 7) & 2 * sign - 1
    return own if probe.reading == BITS else (own ^ sign) - sign


def name_for(catalogue: Catalogue, o: Observation, probe: Probe, value: int) -> int:
    """Or 0, for a number."""
    if probe.reading == SEAT:
        return seat_word(o, value - probe.first) if 0 <= value - probe.first < o.players else 0
    if probe.reading == TRUTH:
        return YES if value else NO
    if probe.reading == MEMBER and 0 <= value < probe.count:
        return catalogue.words[probe.first + value]
    return catalogue.cards[probe.first + value].name if probe.reading == ROW and 0 <= value < probe.count else 0


def add_row(catalogue: Catalogue, o: Observation, number: int, pile: int, role: int) -> Card:
    row = catalogue.cards[number]
    card = add_card(o, pile, pile, row.name, role)
    for at in range(row.first, row.end):
        own = catalogue.details[at]
        detail = add_detail(o, own.path, own.name, own.amount)
        detail.family, detail.index = own.family, own.index
    card.suit, card.rank, card.end = row.suit, row.rank, o.detail_count
    return card


def add_bits(o: Observation, probe: Probe, bits: int, value: int) -> None:
    family, first = step_to(o, probe.path, ANY), probe.first if probe.reading == BITS else 0
    for bit in members(bits & BUT_THE_SIGN):
        word = number_word(first + bit)
        add_fact(o, step_to(o, probe.path, word), YES if value >> bit & 1 else NO, 1.0, family, word)
    if bits < 0:
        word = number_word(first + 63)
        add_fact(o, step_to(o, probe.path, word), YES if value < 0 else NO, 1.0, family, word)


def read(catalogue: Catalogue, o: Observation, probe: Probe, value: int) -> None:
    if probe.reading == FRACTION:
        add_fact(o, probe.path, 0, as_float(value), probe.family, probe.index)
        return
    if probe.reading == BITS or not -WIDEST_COUNT < value < WIDEST_COUNT:
        add_bits(o, probe, value, value)
    if probe.reading == BITS:
        return
    name, index = name_for(catalogue, o, probe, value), probe.index
    if probe.reading >= MEMBER and not probe.family:
        index = name if probe.reading == SEAT else number_word(value)
    add_fact(o, probe.path, name, float(value), probe.family, index)
    if probe.reading == COPIES:
        card = add_row(catalogue, o, probe.first, probe.pile, COUNTED)
        card.copies, card.handle = value, 0
    elif probe.reading == ROW and name:
        card = add_row(catalogue, o, probe.first + value, probe.pile, SHOWN if probe.family else POOLED)
        card.index = probe.index


def read_action(catalogue: Catalogue, o: Observation, number: int, action: int) -> None:
    offer = begin_offer(o, number, step_to(o, 0, catalogue.words[action >> KIND_SHIFT]))
    for at in range(3):
        value = action >> 8 * at & 255
        if at == 0 or action & 0xFF_FFFF >> 8 * at << 8 * at:
            path, name = step_to(o, offer.kind, number_word(at)), number_word(value)
            if value < catalogue.rows[at]:
                name = add_row(catalogue, o, catalogue.first_row[at] + value, path, SHOWN).name
            add_fact(o, path, name, float(value), 0, number_word(value))
            offer.name = joined(offer.name, name)
            if catalogue.names_seats and value < o.players:
                add_fact(o, joined(path, A_SEAT), seat_word(o, value), 1.0, 0, seat_word(o, value))
    if catalogue.has_pairs:
        pair = pair_word(action & 255, action >> 8 & 255)
        add_fact(o, joined(offer.kind, LENGTH), pair, 1.0, 0, pair)
    offer.end_fact, offer.end_card = o.fact_count, o.card_count


def read_view(seen: BaseState, moves: Moves, catalogue: Catalogue, o: Observation) -> None:
    for number in range(o.seat * catalogue.run_count, (o.seat + 1) * catalogue.run_count):
        run = catalogue.runs[number]
        for at in range(run.first, run.end if run.tells_zero or word_at(seen, run.word) else 0):
            probe = catalogue.probes[at]
            value = value_at(seen, probe)
            if value or probe.reading >= SEAT:
                o.owner, o.site, o.trait = probe.owner, probe.site, probe.trait
                read(catalogue, o, probe, value)
    o.view_facts, o.view_cards, o.has_neighbours = o.fact_count, o.card_count, catalogue.has_neighbours
    for number in range(len(moves)):
        read_action(catalogue, o, number, moves[number])


def read_effects(after: BaseState, guess: BaseState, seen: BaseState, catalogue: Catalogue, o: Observation) -> None:
    for number in range(o.seat * catalogue.run_count, (o.seat + 1) * catalogue.run_count):
        run = catalogue.runs[number]
        changed = word_at(after, run.word) ^ word_at(guess, run.word)
        for at in range(run.first, run.end if changed else 0):
            probe = catalogue.probes[at]
            if probe.size == 8 or changed >> 8 * (probe.offset & 7) & (1 << 8 * probe.size) - 1:
                o.owner = probe.owner
                read_change(catalogue, o, probe, value_at(after, probe), value_at(guess, probe))


def read_change(catalogue: Catalogue, o: Observation, probe: Probe, new: int, old: int) -> None:
    if probe.reading == BITS:
        add_bits(o, probe, new ^ old, new)
    elif probe.reading == FRACTION:
        add_fact(o, probe.path, 0, as_float(new), probe.family, probe.index).change = as_float(new) - as_float(old)
    else:
        name = YES if probe.reading == ROW else name_for(catalogue, o, probe, new)
        add_fact(o, probe.path, name, float(new), probe.family, probe.index).change = float(new) - float(old)


def forget(s: BaseState, forgets: int, keeps_samples: int) -> None:
    """A game of arrays has no memory."""


def reset(s: BaseState, source: BaseState, catalogue: Catalogue, is_again: int) -> None:
    copy_bytes(s, source, catalogue.state_size)


@cache
def observing_unit() -> Unit:
    fields: Any = layout_of(GameCode).fields
    return Unit(
        "the reader of arrays",
        {each.__name__: (each, fields[each.__name__].layout) for each in (read_view, read_effects, forget, reset)},
    )
