"""One decision of the learned bot: the chance that it gives each action."""

from typing import cast

from sim.backends.abi import SearchParams, consult, take_seat
from sim.backends.low_level import call
from sim.backends.vectors import Lanes
from sim.contract.play import MAX_KINDS, Moves, Rng
from sim.contract.primitives import copy
from sim.contract.records import Array, BaseState, Link, Record
from sim.contract.rules import BaseRules, Slot, rule
from sim.learning.encoding import encode
from sim.learning.inputs import Encoder
from sim.learning.network import Pass, Tape, find_chances, forward, rewind
from sim.learning.senses import Senses, sense_view
from sim.learning.vocabulary import Vocabulary


class NetworkRecord(Record):
    weights: Link[Array[Lanes]]
    vocabulary: Vocabulary
    sharpness: float
    is_normalised: bool


class ModelRecord(Record):
    """A trained network, or several trainings of one."""

    networks: Link[Array[NetworkRecord]]
    repeats: int
    follows: bool
    """Training found nothing better than the heuristic, so it plays the heuristic's choice."""


class Desk(Record):
    """Scratch space for one decision."""

    encoder: Encoder
    senses: Senses
    now: Pass


class LearnerParams(SearchParams):
    """The parameters of a bot that the engine gives a model."""

    effort: float = rule(1.0, "How long it trains: 1 takes about two minutes on two cores", 0.001, 1000)
    seed: int = rule(0, "The seed of its training", 0, 2**63 - 1)
    sparing: bool = rule(False, "It also learns to do without each card and each kind of action, for `forbid`")
    as_is: bool = rule(False, "Play a .bot file although the game's code has changed since it was trained")

    seated = cast(bool, Slot(bool))
    """Its guide has been given its seat for this game."""


class NetworkParams(LearnerParams):
    model = cast(ModelRecord, Slot(Link[ModelRecord]))
    desk = cast(Desk, Slot(Link[Desk]))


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


def tell_guide(view: BaseState, rules: BaseRules, me: LearnerParams, action: int) -> None:
    seat_guide(me)
    call(me.world.guide.observe, view, rules, me.world.guide.me, action)


def look(me: NetworkParams, view: BaseState, rules: BaseRules, moves: Moves) -> None:
    denied = me.forbidden >> MAX_KINDS & (1 << me.world.game.practised_bans) - 1 if me.sparing else 0
    me.desk.encoder.o.looks_up = me.desk.encoder.format >= 6
    sense_view(me.desk.senses, me.desk.encoder.o, me.world, view, rules, moves, denied)
    me.desk.encoder.position = me.desk.senses.position
    if me.desk.encoder.format >= 5:
        copy(me.desk.encoder.map, me.world.game.catalogue.map)


def weigh(me: NetworkParams, options: int) -> None:
    """Work out the values, and each action's chance, from what the desk has been told."""
    network, desk = me.model.networks[me.world.shared.deal & me.model.repeats - 1], me.desk
    copy(desk.encoder.vocabulary, network.vocabulary)
    desk.now.is_normalised = network.is_normalised
    rewind(desk.encoder.tape)
    encode(desk.encoder, desk.now, desk.senses.priors, options)
    forward(network.weights, desk.encoder.tape, desk.now, desk.encoder.o.players)
    find_chances(desk.encoder.tape, desk.now, network.sharpness)


def draw_option(tape: Tape, p: Pass, rng: Rng) -> int:
    """The place in the list of an action drawn by its chance."""
    left, index = rng.fraction(), p.first_option
    while index < p.end_option - 1 and left >= tape.options[index].chance:
        left -= tape.options[index].chance
        index += 1
    return index - p.first_option
