"""What the learned bot is told of the position: its view, the scores, and any help that the game gives."""

from typing import Final

from sim.backends.abi import MAX_FEATURES, World, lead_in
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
from sim.contract.play import MAX_MOVES, OVER, Moves, start_stream, winning_sides
from sim.contract.primitives import clear, members
from sim.contract.records import Array, BaseState, Record, array
from sim.contract.rules import BaseRules
from sim.learning.encoding import TOO_LARGE

FIELD_PLACES: Final = 2048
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
    skips_effects: bool
    """It is told nothing that is worked out from a guess: no score, and nothing of what an action would do."""
    keeps_common: bool
    """A bot of format 2 is also told what all the actions would do alike."""
    tried_kind: int
    tried_stream: int
    unsteady: Array[bool] = array(FIELD_PLACES)
    """The last action that was tried several times, where it left the stream of chance, and the hashes of the fields
    that chance decided. The next of its kind to draw as often is tried only once."""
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
    o.seat, o.players, o.owner, o.site = seat, rules.players, 0, 0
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
    if game.has_scores and not senses.skips_effects:
        tell(o, SCORE, 0, world.values[seat])
        tell(o, LEAD, 0, senses.lead * (rules.players > 1))
    if game.evaluates and not senses.skips_effects:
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
