"""What the learned bot is told of each action: what it would do, and how the heuristic ranks it."""

import math
from typing import Final

from sim.backends.abi import World, lead_in
from sim.backends.low_level import call
from sim.backends.observation import (
    MOST_FACTS,
    Fact,
    Observation,
    number_word,
)
from sim.contract.play import Moves, start_stream
from sim.contract.primitives import clear, copy, local_floats, local_ints, stride
from sim.contract.records import Array, BaseState
from sim.contract.rules import BaseRules
from sim.learning.senses import (
    ADVICE,
    CONVICTION,
    ENDING,
    FIELD_PLACES,
    GAP,
    LEAD,
    OUTLOOK,
    RANK,
    Senses,
    magnitude,
    payoff,
    require_room,
    signed_magnitude,
    tell,
)

PRIOR: Final = (0.0, -2.5, -3.2, -3.9, -4.4, -4.8, -3.9)
"""An untrained bot's log odds of taking the heuristic's choice, its next best and so on, and then any other."""
RANKS: Final = len(PRIOR)
RANKS_TRIED: Final = 3
MOST_TRIED: Final = 32
"""Beside a heuristic, only the actions that it likes are tried."""
MOST_COMPARED: Final = 64
TRIALS: Final = 3
"""Of an action that uses chance. Only what they all change alike is kept."""


def find_best_weights(best: Array[float], ranks: int, moves: Moves, advised: int) -> None:
    """For each rank but the first, which is the heuristic's choice, and the last, which is all the rest."""
    for rank in range(ranks):
        best[rank] = -math.inf
    for index in range(len(moves)):
        weight = moves._weights[index] if index != advised else -math.inf
        for rank in range(1, ranks - 1):
            best[rank], weight = max(best[rank], weight), min(best[rank], weight)


def rank_actions(senses: Senses, moves: Moves, advised: int) -> None:
    """By the heuristic's liking. Ties share their rank's prior."""
    best, alike = local_floats(RANKS), local_ints(RANKS)
    find_best_weights(best, RANKS, moves, advised)
    for index in range(len(moves)):
        better = sum(best[rank] > moves._weights[index] for rank in range(1, RANKS - 1))
        senses.ranks[index] = 0 if index == advised else 1 + better
        alike[senses.ranks[index]] += 1
    for index in range(len(moves)):
        senses.priors[index] = PRIOR[senses.ranks[index]] - 0.69 * (alike[senses.ranks[index]] - 1).bit_length()


def sense_actions(
    senses: Senses, o: Observation, world: World, view: BaseState, rules: BaseRules, moves: Moves, advised: int
) -> None:
    if advised >= 0:
        rank_actions(senses, moves, advised)
        tell(o, ADVICE, o.offers[advised].kind, 1.0)
        tell(o, ADVICE, o.offers[advised].name ^ ADVICE, 1.0)
        tell(o, CONVICTION, number_word(signed_magnitude(moves._weights[advised])), 1.0)
        o.end_extra = o.fact_count
    tried = senses.tried_kind = 0
    for index in range(len(moves)):
        offer = o.offers[index]
        offer.first_change = o.fact_count
        if advised < 0:
            senses.priors[index] = 0.0
            add_effects(senses, o, world, view, rules, moves[index], offer.kind)
        else:
            offer.is_unlikely = index != advised and (senses.ranks[index] >= RANKS_TRIED or tried >= MOST_TRIED)
            if not offer.is_unlikely:
                add_effects(senses, o, world, view, rules, moves[index], offer.kind)
                tried += 1
            tell(o, RANK, number_word(senses.ranks[index]), 1.0)
            if index != advised:
                tell(o, GAP, number_word(magnitude(moves._weights[advised] - moves._weights[index])), 1.0)
        offer.end_change = o.fact_count
    require_room(o)
    if advised < 0 and len(moves) > 1 and not senses.keeps_common:
        drop_common_changes(o, len(moves))


def drop_common_changes(o: Observation, options: int) -> None:
    """What every action would do, such as the tidying at the end of a turn, is no reason to choose one."""
    places = local_ints(MOST_COMPARED)
    for number in range(min(options, MOST_COMPARED)):
        places[number] = o.offers[number].first_change
    for at in range(o.offers[0].first_change, o.offers[0].end_change if options <= MOST_COMPARED else 0):
        number = 1
        while number < options:
            place = place_of(o, o.facts[at].path, places[number], o.offers[number].end_change)
            if place < 0 or not is_alike(o.facts[place], o.facts[at]):
                break
            places[number], number = place, number + 1
        if number == options:
            places[0] = at
            for number in range(options):
                o.facts[places[number]].path = 0


def place_of(o: Observation, path: int, first: int, end: int) -> int:
    """Among a run of facts; or -1."""
    while first < end and o.facts[first].path != path:
        first += 1
    return first if first < end else -1


def is_alike(fact: Fact, other: Fact) -> bool:
    return fact.name == other.name and fact.amount == other.amount


def add_effects(
    senses: Senses, o: Observation, world: World, view: BaseState, rules: BaseRules, action: int, kind: int
) -> None:
    first = end = o.fact_count
    for trial in range(0 if senses.skips_effects else TRIALS):
        start_stream(world.streams.chance, stride(senses.position, trial + 1 << 20))
        unused = world.streams.chance._state
        try_action(senses, o, world, view, rules, action)
        used = world.streams.chance._state
        if used == unused or o.fact_count >= MOST_FACTS:
            return
        if trial:
            o.fact_count = kept_alike(senses, o, first, end)
        elif kind == senses.tried_kind and used == senses.tried_stream:
            break
        else:
            senses.tried_kind, senses.tried_stream = kind, used
            clear(senses.unsteady)
        end = o.fact_count
    drop_unsteady(senses, o, first)


def field_place(fact: Fact) -> int:
    return (fact.family if fact.family else fact.path) >> 8 & FIELD_PLACES - 1


def drop_unsteady(senses: Senses, o: Observation, first: int) -> None:
    end, o.fact_count = o.fact_count, first
    for at in range(first, end):
        if not senses.unsteady[field_place(o.facts[at])]:
            copy(o.facts[o.fact_count], o.facts[at])
            o.fact_count += 1


def try_action(senses: Senses, o: Observation, world: World, view: BaseState, rules: BaseRules, action: int) -> None:
    game, s = world.game, world.state
    call(game.reset, s, world.view, game.catalogue, 1)
    unused = world.streams.chance._state
    call(game.apply, s, rules, action, world.streams.chance)
    o.reads_sequel = world.streams.chance._state == unused
    call(game.read_effects, s, world.view, view, game.catalogue, o)
    o.owner = 0
    gain = lead_in(world, s, rules, o.seat) - senses.lead
    if gain:
        tell(o, LEAD, 0, gain)
    if s.player < 0:
        tell(o, ENDING, number_word(int(4 * payoff(s, o.seat, 0 if game.teams else rules.players))), 1.0)
    elif game.evaluates and (world.guided or not game.has_scores):  # it is slow, and tells little beyond the lead
        call(game.evaluate, s, rules, world.values)
        tell(o, OUTLOOK, number_word(signed_magnitude(16 * (world.values[o.seat] - senses.outlook))), 1.0)


def kept_alike(senses: Senses, o: Observation, first: int, end: int) -> int:
    """Of the facts from `first` to `end`, keep those that come again after them. It returns their new end."""
    kept, last = first, end
    for at in range(first, end):
        other = place_of(o, o.facts[at].path, last, o.fact_count)
        last = max(other, last)
        if other >= 0 and is_alike(o.facts[at], o.facts[other]):
            copy(o.facts[kept], o.facts[at])
            o.facts[other].path, kept = 0, kept + 1
        else:
            senses.unsteady[field_place(o.facts[at])] = True
    for at in range(end, o.fact_count):
        if o.facts[at].path and o.facts[at].family:
            senses.unsteady[field_place(o.facts[at])] = True
    return kept
