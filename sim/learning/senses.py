"""All that the learned bot is told at a decision: its view, the heuristic's opinion, and what each action would do."""

import math
from typing import Final

from sim.backends.abi import MAX_FEATURES, World
from sim.backends.low_level import call
from sim.backends.observation import (
    GUESSED,
    MOST_CARDS,
    MOST_FACTS,
    Observation,
    add_fact,
    joined,
    number_word,
    seat_word,
    step_to,
    word_for,
)
from sim.contract.measures import WIDEST_MEASURE
from sim.contract.play import MAX_MOVES, OVER, Moves, start_stream, winning_sides
from sim.contract.primitives import clear, copy, local_floats, local_ints, members, stride
from sim.contract.records import Array, BaseState, Record, array
from sim.contract.rules import BaseRules
from sim.learning.encoding import TOO_LARGE

PRIOR: Final = (0.0, -2.5, -3.2, -3.9, -4.4, -4.8, -3.9)
"""An untrained bot's log odds of taking the heuristic's choice, its next best and so on, and then any other."""
RANKS: Final = len(PRIOR)
RANKS_TRIED: Final = 3
MOST_TRIED: Final = 32
"""Beside a heuristic, only the actions that it likes are tried."""
TRIALS: Final = 3
"""Of an action that uses chance. Only what they all change alike is kept."""
TEXTS: Final = (
    "its seat", "its score", "its lead", "the evaluation", "the game's features", "what it is denied",
    "the heuristic's weight", "its rank with the heuristic", "its gap from the heuristic's choice", "the ending",
    "what the heuristic would do",
)  # fmt: skip
SEAT, SCORE, LEAD, OUTLOOK, FEATURES, DENIED, CONVICTION, RANK, GAP, ENDING, ADVICE = map(word_for, TEXTS)


class Senses(Record):
    position: int
    """A hash of the view."""
    lead: float
    outlook: float
    steady_kind: int
    """An action of this kind has just used chance to no visible effect, so the next is tried only once."""
    priors: Array[float] = array(MAX_MOVES)
    ranks: Array[int] = array(MAX_MOVES)
    declared: Array[float] = array(MAX_FEATURES)


def seat_at(mover: int, place: int, players: int) -> int:
    """The seat that is so many places round the table from the mover."""
    return mover + place - (players if mover + place >= players else 0)


def magnitude(number: float) -> int:
    """0 for next to nothing, and one more for each doubling from 1/64 on."""
    return int(abs(number) * 64).bit_length() if abs(number) < 1e9 else 37


def signed_magnitude(number: float) -> int:
    return magnitude(number) if number > 0 else -magnitude(number)


def payoff(s: BaseState, seat: int, rivals: int) -> float:
    """Its share of the win. Two rivals split a draw, but a game that never ends is lost by all."""
    if s.player != OVER:
        return 0.0
    if s.winners == 0:
        return 0.5 if rivals == 2 else 0.0
    return (s.winners >> seat & 1) / winning_sides(s)


def lead_of(scores: Array[float], s: BaseState, seat: int, players: int) -> float:
    """Its side's mean score, less that of the others."""
    ours, theirs, allies = 0.0, 0.0, 0
    for other in range(players):
        is_ally = s.team[other] == s.team[seat]
        ours, theirs, allies = ours + scores[other] * is_ally, theirs + scores[other] * (not is_ally), allies + is_ally
    return ours / allies - theirs / max(players - allies, 1)


def lead_in(world: World, s: BaseState, rules: BaseRules, seat: int) -> float:
    """It leaves the scores in `world.values`."""
    if not world.game.has_scores:
        return 0.0
    call(world.game.scores, s, rules, world.values)
    lead = world.values[seat] if world.game.for_score else lead_of(world.values, s, seat, rules.players)
    return (-lead if world.game.low_wins else lead) if abs(lead) <= WIDEST_MEASURE else 0.0


def tell(o: Observation, word: int, name: int, amount: float) -> None:
    add_fact(o, step_to(o, 0, word), name, amount, 0, 0)


def require_room(o: Observation) -> None:
    if max(o.fact_count, o.detail_count) >= MOST_FACTS or o.card_count >= MOST_CARDS:
        raise OverflowError(TOO_LARGE)


def position_hash(o: Observation) -> int:
    total = o.seat
    for at in range(o.view_facts):
        total ^= joined(o.facts[at].path ^ o.facts[at].name, int(min(abs(o.facts[at].amount), 1e9) * 64))
    for at in range(o.view_cards):
        total ^= joined(o.cards[at].pile, o.cards[at].name ^ at) if o.cards[at].role != GUESSED else 0
    return total


def sense_view(
    senses: Senses, o: Observation, world: World, view: BaseState, rules: BaseRules, moves: Moves, denied: int
) -> None:
    """It leaves a guess at the whole state in `world.view`. Like the dice of its trials, that is fixed by the view."""
    game, seat = world.game, view.player
    o.fact_count = o.detail_count = o.card_count = o.step_count = 0
    o.seat, o.players, o.owner = seat, rules.players, 0
    call(game.read_view, view, moves, game.catalogue, o)
    require_room(o)
    senses.position, o.owner, o.first_extra = position_hash(o), 0, o.fact_count
    start_stream(world.streams.chance, senses.position)
    call(game.determinize, world.view, view, rules, seat, world.streams.chance)
    tell(o, SEAT, number_word(seat), 1.0)
    for ban in members(denied):
        tell(o, DENIED, number_word(ban), 1.0)
    call(game.reset, world.state, world.view, game.catalogue, 0)
    senses.lead = lead_in(world, world.state, rules, seat)
    if game.has_scores:
        tell(o, SCORE, 0, world.values[seat])
        tell(o, LEAD, 0, senses.lead * (rules.players > 1))
    if game.evaluates:
        call(game.evaluate, world.view, rules, world.values)
        senses.outlook = world.values[seat]
        for other in range(rules.players):
            path = step_to(o, step_to(o, 0, OUTLOOK), seat_word(o, other))
            add_fact(o, path, 0, 16 * world.values[other] - 16 / max(rules.players, 2), 0, 0)
    if game.has_features:
        clear(senses.declared)
        call(game.features, view, rules, senses.declared)
        for at in range(MAX_FEATURES):
            if senses.declared[at]:
                add_fact(o, step_to(o, step_to(o, 0, FEATURES), number_word(at)), 0, senses.declared[at], 0, 0)
    o.end_extra = o.fact_count


def rank_actions(senses: Senses, moves: Moves, advised: int) -> None:
    """By the heuristic's liking. Ties share their rank's prior."""
    best, alike = local_floats(RANKS), local_ints(RANKS)
    for rank in range(RANKS):
        best[rank] = -math.inf
    for index in range(len(moves)):
        weight = moves._weights[index] if index != advised else -math.inf
        for rank in range(1, RANKS - 1):
            best[rank], weight = max(best[rank], weight), min(best[rank], weight)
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
    tried = senses.steady_kind = 0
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


def add_effects(
    senses: Senses, o: Observation, world: World, view: BaseState, rules: BaseRules, action: int, kind: int
) -> None:
    first = end = whole = o.fact_count
    for trial in range(TRIALS):
        start_stream(world.streams.chance, stride(senses.position, trial + 1 << 20))
        unused = world.streams.chance._state
        try_action(senses, o, world, view, rules, action)
        if world.streams.chance._state == unused or o.fact_count >= MOST_FACTS or kind == senses.steady_kind:
            return
        whole = whole if trial else o.fact_count
        end = o.fact_count = kept_alike(o, first, end) if trial else whole
    if end == whole:
        senses.steady_kind = kind


def try_action(senses: Senses, o: Observation, world: World, view: BaseState, rules: BaseRules, action: int) -> None:
    game, s = world.game, world.state
    call(game.reset, s, world.view, game.catalogue, 1)
    call(game.apply, s, rules, action, world.streams.chance)
    call(game.read_effects, s, world.view, view, game.catalogue, o)
    o.owner = 0
    gain = lead_in(world, s, rules, o.seat) - senses.lead
    if gain:
        tell(o, LEAD, 0, gain)
    if s.player < 0:
        tell(o, ENDING, number_word(int(4 * payoff(s, o.seat, 0 if game.teams else rules.players))), 1.0)
    elif game.evaluates:
        call(game.evaluate, s, rules, world.values)
        tell(o, OUTLOOK, number_word(signed_magnitude(16 * (world.values[o.seat] - senses.outlook))), 1.0)


def kept_alike(o: Observation, first: int, end: int) -> int:
    """Of the facts from `first` to `end`, keep those that come again after them. It returns their new end."""
    kept, last = first, end
    for at in range(first, end):
        fact, other = o.facts[at], last
        while other < o.fact_count and o.facts[other].path != fact.path:
            other += 1
        if other < o.fact_count:
            last = other
            if o.facts[other].name == fact.name and o.facts[other].amount == fact.amount:
                copy(o.facts[kept], fact)
                kept += 1
    return kept
