"""One decision of a bot of format 1."""

import math
from typing import cast

from sim.backends.abi import workspace
from sim.backends.low_level import call
from sim.backends.vectors import Lanes
from sim.contract.play import KIND_SHIFT, MAX_MOVES, Moves, Rng
from sim.contract.primitives import clear
from sim.contract.records import Array, BaseState, Link, Record, array
from sim.contract.rules import BaseRules, Slot
from sim.learning.format1.action_features import add_advice, add_numbers, add_outcomes
from sim.learning.format1.inputs import MOST_INPUTS, Encoding, Recollection, Senses, encode, forget
from sim.learning.format1.network import Option, Pass, forward, judge, logit
from sim.learning.network import Input, exp
from sim.learning.policy import LearnerParams
from sim.learning.senses import seat_at, signed_magnitude


class ModelRecord(Record):
    weights: Link[Array[Lanes]]
    encoding: Encoding
    state_size: int
    follows: bool
    has_tried: bool
    """It has learned from trying actions out, as some did even beside a heuristic."""


class Desk(Record):
    now: Pass
    senses: Senses
    last: Recollection
    inputs: Array[Input] = array(MOST_INPUTS)
    options: Array[Option] = array(MAX_MOVES)


class OldParams(LearnerParams):
    model = cast(ModelRecord, Slot(Link[ModelRecord]))
    desk = workspace(Desk, lambda me: 1)
    recalls = cast(bool, Slot(bool))
    """Its desk holds its last view of this game."""


def sense(me: OldParams, view: BaseState, rules: BaseRules, moves: Moves, advised: int, rng: Rng) -> None:
    senses, world = me.desk[0].senses, me.world
    call(world.game.observation, view, senses.view, me.model.state_size)
    senses.choices, senses.kinds = len(moves), 0
    for action in moves:
        senses.kinds |= 1 << (action >> KIND_SHIFT)
    if advised >= 0:
        senses.advice = moves[advised] >> KIND_SHIFT
        senses.conviction = signed_magnitude(moves._weights[advised])
    if world.game.evaluates:
        call(world.game.determinize, world.state, view, rules, view.player, rng)
        call(world.game.evaluate, world.state, rules, world.values)
        for place in range(rules.players):
            senses.outlook[place] = world.values[seat_at(view.player, place, rules.players)]
    if world.game.has_features:
        clear(senses.declared)
        call(world.game.features, view, rules, senses.declared)


def weigh(me: OldParams, view: BaseState, rules: BaseRules, moves: Moves, advised: int, rng: Rng) -> None:
    """Work out the values, and leave each action's chance as its weight."""
    model, world, desk, options, count = me.model, me.world, me.desk[0], me.desk[0].options, 0
    sense(me, view, rules, moves, advised, rng)
    if not me.recalls:
        clear(desk.now.layers)
        count, me.recalls = forget(model.encoding, desk.last, view.player, desk.inputs, 0), True
    count = encode(model.encoding, desk.senses, desk.last, view.player, desk.inputs, count)
    forward(model.weights, desk.inputs, count, desk.now.layers)
    judge(model.weights, desk.now, rules.players)
    for index in range(len(moves)):
        add_numbers(options[index], moves[index], me.seat, rules.players)
    if advised >= 0:
        add_advice(options, moves, advised)
    if world.game.evaluates and (model.has_tried or not world.guided):
        add_outcomes(options, moves, advised, world, rules, rng.below(1 << 62))
    highest, total = -math.inf, 0.0
    for index in range(len(moves)):
        options[index].logit = logit(model.weights, desk.now.layers, options[index])
        highest = max(highest, options[index].logit)
    for index in range(len(moves)):
        options[index].chance = options[index].prior * exp(options[index].logit - highest)
        total += options[index].chance
    for index in range(len(moves)):
        moves.weigh(index, options[index].chance * (1 / total))
