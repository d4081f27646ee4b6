"""A trained network as ordinary data, and the blocks of memory that the bot plays it from."""

import hashlib
import weakref
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from sim.backends.layout import INT, Layout, Scalar, Vector, layout_of
from sim.backends.memory import Block, allocate, as_numbers, read
from sim.backends.observation import MOST_CARDS, MOST_FACTS, MOST_STEPS, Card, Fact, Offer, PathStep
from sim.backends.vectors import LANES, Lanes
from sim.contract.play import MAX_MOVES
from sim.engine.plan import Model, Plan
from sim.learning.inputs import (
    MOST_COSTS,
    MOST_ENTITIES,
    MOST_GATES,
    MOST_GROUPS,
    MOST_INPUTS,
    MOST_SPOTS,
    Cost,
    Group,
    Spot,
)
from sim.learning.network import ENTITY_VECTORS, FIRST_ROW, Entity, Gate, Input, Option
from sim.learning.policy import Desk, ModelRecord, NetworkRecord
from sim.learning.vocabulary import MOST_ROWS, ROW_BITS

Weights = NDArray[np.floating[Any]]
Keys = NDArray[np.int64]
I32: Final = Scalar("i")
FORMAT: Final = 6
"""Of the networks that are trained from nothing, and so of their files."""


@dataclass(frozen=True, eq=False)
class Network:
    keys: Keys
    """Of the rows from FIRST_ROW on."""
    weights: Weights
    """In half precision, which is how they are measured, cached and stored."""
    sharpness: float = 1.0
    """What the logits are multiplied by."""
    follows: bool = False
    """Training found nothing better than the heuristic, so the bot plays the heuristic's choice."""
    format: int = FORMAT
    """Before 6, it looks up no card. Before 5, it reads no map. Before 4, no unit is squared and a count of 1 has two
    inputs. In 2, some inputs have other sizes."""
    is_normalised: bool = True
    """A guided network of format 2 has no layer norm."""

    @cached_property
    def digest(self) -> str:
        numbers = self.keys.tobytes() + self.weights.tobytes()
        settings = self.sharpness, self.follows, self.format, self.is_normalised
        return hashlib.sha256(repr(settings).encode() + numbers).hexdigest()[:20]


UNTRAINED: Final = Network(np.zeros(0, np.int64), np.zeros((FIRST_ROW, LANES), np.float16))


def scratch(item: type | Layout, count: int) -> Any:
    """An array of which little is ever used."""
    return allocate(Vector(layout_of(item) if isinstance(item, type) else item, count), sparse=True)


def rows_layout(count: int) -> Vector:
    return Vector(layout_of(Lanes), count)


def as_weights(rows: Any) -> Weights:
    """Rows, as NumPy sees the same memory."""
    return np.frombuffer(rows._bytes, np.float32).reshape(-1, LANES)


def fill_network(record: Any, keys: Keys, weights: Weights, room: int = 0) -> None:
    """With `room` for so many rows, it can be trained on."""
    record.weights = rows = allocate(rows_layout(max(room, len(weights))))
    as_weights(rows)[: len(weights)] = weights
    record.vocabulary.mask = mask = (1 << (3 * len(weights)).bit_length()) - 1
    record.vocabulary.slots = slots = scratch(INT, max(4 * room, mask + 1))
    table, entries, places = (
        as_numbers(slots),
        keys & -MOST_ROWS | FIRST_ROW + np.arange(len(keys)),
        keys >> ROW_BITS & mask,
    )
    while len(entries):
        is_free = table[places] == 0
        table[places[is_free]] = entries[is_free]
        is_left = table[places] != entries
        entries, places = entries[is_left], places[is_left] + 1 & mask


def _fill_tape(tape: Any, decisions: int) -> None:
    """With room for so many of the largest."""
    tape.inputs, tape.gates = scratch(Input, decisions * MOST_INPUTS), scratch(Gate, decisions * MOST_GATES)
    tape.entities, tape.options = (scratch(each, decisions * MOST_ENTITIES) for each in (Entity, Option))
    tape.vectors = scratch(Lanes, (ENTITY_VECTORS + 2) * MOST_ENTITIES)


def new_desk(decisions: int = 1) -> Any:
    desk = allocate(layout_of(Desk))
    e, o = desk.encoder, desk.encoder.o
    o.facts, o.details, o.cards = scratch(Fact, MOST_FACTS), scratch(Fact, MOST_FACTS), scratch(Card, MOST_CARDS)
    o.offers, o.steps = scratch(Offer, MAX_MOVES), scratch(PathStep, MOST_STEPS)
    e.slots, e.groups = scratch(I32, 2 << MOST_GROUPS.bit_length()), scratch(Group, MOST_GROUPS)
    e.next_fact, e.next_card, e.entity_of = (scratch(I32, count) for count in (MOST_FACTS, 3 * MOST_CARDS, MOST_CARDS))
    e.keys, e.costs = scratch(INT, MOST_INPUTS), scratch(Cost, MOST_COSTS)
    e.spots, e.tallies = scratch(Spot, MOST_SPOTS + 1), scratch(Lanes, MOST_SPOTS + 2)
    _fill_tape(e.tape, decisions)
    return desk


_blocks: "weakref.WeakValueDictionary[str, Block]" = weakref.WeakValueDictionary()
"""Tables with the same networks share one block, which lasts only as long as they do."""


class Trained:
    """A `Model` that is ready to play: one network, or several trainings of one."""

    units = ()

    def __init__(self, networks: Sequence[Network]) -> None:
        self.networks = tuple(networks)
        self.key, self.repeats = "+".join(network.digest for network in networks), len(networks)

    def prepare(self, models: Sequence[Any], runner: Any) -> None:
        """It needs no training."""

    def link(self, params: Any) -> None:
        block = _blocks.get(self.key)
        if block is None:
            model = allocate(layout_of(ModelRecord))
            model.networks = allocate(Vector(layout_of(NetworkRecord), self.repeats))
            for record, network in zip(model.networks, self.networks):
                fill_network(record, network.keys, network.weights)
                record.sharpness, record.is_normalised = network.sharpness, network.is_normalised
            model.repeats, model.follows = self.repeats, self.networks[0].follows
            block = _blocks[self.key] = model._block
        params.model, params.desk = read(block, 0, layout_of(ModelRecord)), new_desk()
        params.desk.encoder.format = self.networks[0].format
        params.desk.senses.keeps_common = self.networks[0].format == 2


def with_model(plan: Plan, model: Model) -> Plan:
    """A table of learners, all playing from this model."""
    return replace(plan, agents=(replace(plan.agents[0], model=model),) * len(plan.agents))
