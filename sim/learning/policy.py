"""One decision of the learned bot: what it senses, and the chance that it gives each action."""

import math
from typing import cast

from sim.backends.abi import SearchParams, World, consult, take_seat, workspace
from sim.backends.low_level import call
from sim.backends.vectors import Lanes
from sim.contract.play import KIND_SHIFT, MAX_KINDS, MAX_MOVES, Moves, Rng
from sim.contract.primitives import clear
from sim.contract.records import Array, BaseState, Link, Record, array
from sim.contract.rules import BaseRules, Slot, rule
from sim.learning.action_features import add_advice, add_numbers, add_outcomes, seat_at, signed_magnitude
from sim.learning.features import MOST_INPUTS, Encoding, Recollection, Senses, encode, forget
from sim.learning.network import Input, Option, Pass, exp, forward, logit


class ModelRecord(Record):
    """A trained network, or several trainings of one, which follow each other in `weights`."""

    weights: Link[Array[Lanes]]
    encoding: Encoding
    rows: int
    """Of each network."""
    repeats: int
    state_size: int
    follows: bool
    """Training found nothing better than the heuristic, so it plays the heuristic's choice."""
    has_tried: bool
    """It has learned from trying actions out, as some stored bots did even beside a heuristic."""


class Desk(Record):
    """Scratch space for one decision."""

    now: Pass
    senses: Senses
    last: Recollection
    inputs: Array[Input] = array(MOST_INPUTS)
    options: Array[Option] = array(MAX_MOVES)


class LearnerParams(SearchParams):
    """The parameters of a bot that the engine gives a `ModelRecord`."""

    sparing: bool = rule(False, "It also learns to do without each card and each kind of action, for `forbid`")

    model = cast(ModelRecord, Slot(Link[ModelRecord]))
    desk = workspace(Desk, lambda me: 1)
    seated = cast(bool, Slot(bool))
    """Its guide has been given its seat for this game."""
    recalls = cast(bool, Slot(bool))
    """Its desk holds its last view of this game."""


def seat_guide(me: LearnerParams) -> None:
    if not me.seated:
        take_seat(me.world.guide, me.seat)
        me.world.guide.me.forbidden = me.forbidden
        me.seated = True


def advice(me: LearnerParams, view: BaseState, rules: BaseRules, moves: Moves, rng: Rng) -> int:
    """The place in the list of the heuristic's choice, which leaves its weights in `moves`; or -1 without one."""
    if not me.world.guided:
        return -1
    seat_guide(me)
    return consult(me.world.guide, view, rules, moves, rng)


def tries_actions(me: LearnerParams) -> bool:
    """Beside a heuristic's ranking, that gains no strength for the time that it takes."""
    return me.world.game.evaluates and (me.model.has_tried or not me.world.guided)


def sense(me: LearnerParams, view: BaseState, rules: BaseRules, moves: Moves, advised: int, rng: Rng) -> None:
    senses, world = me.desk[0].senses, me.world
    call(world.game.observation, view, senses.view, me.model.state_size)
    denied = me.forbidden >> MAX_KINDS & (1 << world.game.practised_bans) - 1 if me.sparing else 0
    senses.choices, senses.kinds = len(moves), denied << MAX_KINDS
    for action in moves:
        senses.kinds |= 1 << (action >> KIND_SHIFT)
    if advised >= 0:
        senses.advice = moves[advised] >> KIND_SHIFT
        senses.conviction = signed_magnitude(moves._weights[advised])
    if world.game.evaluates:  # on a guess at what is hidden, since an evaluation needs a whole state
        call(world.game.determinize, world.state, view, rules, view.player, rng)
        call(world.game.evaluate, world.state, rules, world.values)
        for place in range(rules.players):
            senses.outlook[place] = world.values[seat_at(view.player, place, rules.players)]
    if world.game.has_features:
        clear(senses.declared)
        call(world.game.features, view, rules, senses.declared)


def base_row(model: ModelRecord, world: World) -> int:
    return (world.shared.deal & model.repeats - 1) * model.rows


def take_in(me: LearnerParams, seat: int, inputs: Array[Input]) -> None:
    """Pass what was sensed through both layers. The desk's pass says where in `inputs` to begin."""
    model, desk, p = me.model, me.desk[0], me.desk[0].now
    p.end_input = p.first_input
    if not me.recalls:
        clear(p.layers)
        p.end_input = forget(model.encoding, desk.last, seat, inputs, p.end_input)
        me.recalls = True
    p.end_input = encode(model.encoding, desk.senses, desk.last, seat, inputs, p.end_input)
    forward(model.weights, base_row(model, me.world), inputs, p, p.layers)


def weigh(me: LearnerParams, rules: BaseRules, moves: Moves, advised: int, options: Array[Option], rng: Rng) -> None:
    """Work out each action's chance. The desk's pass says where in `options` to begin."""
    model, world, p = me.model, me.world, me.desk[0].now
    p.end_option = p.first_option + len(moves)
    for index in range(len(moves)):
        add_numbers(options[p.first_option + index], moves[index], me.seat, rules.players)
    if advised >= 0:
        add_advice(options, p.first_option, moves, advised)
    if tries_actions(me):
        add_outcomes(options, p.first_option, moves, advised, world, rules, rng.below(1 << 62))
    highest, total, weights, base = -math.inf, 0.0, model.weights, base_row(model, world)
    for index in range(p.first_option, p.end_option):
        options[index].logit = logit(weights, base, p.layers, options[index])
        highest = max(highest, options[index].logit)
    for index in range(p.first_option, p.end_option):
        options[index].chance = options[index].prior * exp(options[index].logit - highest)
        total += options[index].chance
    for index in range(p.first_option, p.end_option):
        options[index].chance *= 1 / total


def draw_option(p: Pass, options: Array[Option], rng: Rng) -> int:
    """The place in the list of an action drawn by its chance."""
    left, index = rng.fraction(), p.first_option
    while index < p.end_option - 1 and left >= options[index].chance:
        left -= options[index].chance
        index += 1
    return index - p.first_option
