"""A trained network as ordinary data, and the block of memory that the bot plays it from."""

import hashlib
import weakref
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.backends.layout import Vector, layout_of
from sim.backends.memory import Block, allocate, read
from sim.backends.vectors import LANES, Lanes
from sim.contract.primitives import signed
from sim.engine.plan import Model, Plan
from sim.learning.action_features import GAIN_ROWS, HASHED_ROWS
from sim.learning.features import FIRST_FIELD_ROW, Field, Probe, Reading, rows_of
from sim.learning.policy import ModelRecord

Weights = NDArray[np.floating[Any]]

MOST_ROWS: Final = 40_000


class Feature(NamedTuple):
    """A `Field`, with its offset in the senses for each seat."""

    offsets: tuple[int, ...]
    size: int
    reading: int
    usual: int
    knots: int
    low: int = 0
    density: float = 1.0
    slope: float = 1.0
    scale: float = 1.0


def rows_for(features: Sequence[Feature]) -> int:
    return FIRST_FIELD_ROW + sum(rows_of(feature.reading, feature.knots) for feature in features)


@dataclass(frozen=True, eq=False)
class Network:
    features: tuple[Feature, ...]
    weights: Weights
    """In half precision, which is how they are measured, cached and stored."""
    follows: bool = False
    """Training found nothing better than the heuristic, so the bot plays the heuristic's choice."""

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.features, self.follows)).encode() + self.weights.tobytes()).hexdigest()[:20]


def rows_layout(count: int) -> Vector:
    return Vector(layout_of(Lanes), count)


def as_weights(rows: Any) -> Weights:
    """Rows, as NumPy sees the same memory."""
    return np.frombuffer(rows._bytes, np.float32).reshape(-1, LANES)


def new_model(features: Sequence[Feature], state_size: int, repeats: int = 1, used: Any = None) -> Any:
    """Its weights are all zero. Told which rows will be `used`, it reads no field that has none of them."""
    model, players = allocate(layout_of(ModelRecord)), len(features[0].offsets) if features else 0
    model.rows, model.repeats, model.state_size = rows_for(features), repeats, state_size
    model.weights = allocate(rows_layout(repeats * model.rows))
    spans = pairwise(accumulate((rows_of(each.reading, each.knots) for each in features), initial=FIRST_FIELD_ROW))
    kept = [(each, row) for each, (row, end) in zip(features, spans) if used is None or used[row:end].any()]
    encoding = model.encoding
    encoding.count = len(kept)
    encoding.fields = allocate(Vector(layout_of(Field), len(kept)))
    encoding.probes = allocate(Vector(layout_of(Probe), players * len(kept)))
    for index, (feature, row) in enumerate(kept):
        field = encoding.fields[index]
        for name in Feature._fields[1:]:
            setattr(field, name, getattr(feature, name))
        field.row = row
        mask, usual = (1 << 8 * feature.size) - 1, 0 if feature.reading == Reading.FRACTION else feature.usual
        for seat, offset in enumerate(feature.offsets):
            probe, shift = encoding.probes[seat * len(kept) + index], offset % 8 * 8
            probe.word, probe.shift = offset // 8, shift
            probe.mask, probe.usual = signed(mask << shift), signed((usual & mask) << shift)
    return model


def _used_rows(weights: Weights) -> Any:
    return weights.view(np.int64).any(-1)


def set_weights(model: Any, weights: Weights) -> None:
    """Of a new model."""
    used = _used_rows(weights)  # the others need no memory
    as_weights(model.weights)[used] = weights[used]
    model.has_tried = bool(weights[GAIN_ROWS:HASHED_ROWS].any())


class Linked:
    """A `Model` that is a block in memory, such as the one that a training keeps changing."""

    def __init__(self, model: Any) -> None:
        self.model, self.key, self.repeats = model, str(model._address), model.repeats

    def prepare(self, models: Sequence[Any], runner: Any) -> None:
        """It needs no training."""

    def link(self, params: Any) -> None:
        params.model = self.model


_blocks: "weakref.WeakValueDictionary[tuple[str, int], Block]" = weakref.WeakValueDictionary()
"""Tables with the same networks share one block, which lasts only as long as they do."""


class Trained:
    """A `Model` that is ready to play: one network, or several trainings of one."""

    def __init__(self, networks: Sequence[Network], state_size: int) -> None:
        self.networks, self._state_size = tuple(networks), state_size
        self.key, self.repeats = "+".join(network.digest for network in networks), len(networks)

    def __reduce__(self) -> Any:
        return Trained, (self.networks, self._state_size)

    def prepare(self, models: Sequence[Any], runner: Any) -> None:
        """It needs no training."""

    def link(self, params: Any) -> None:
        block = _blocks.get((self.key, self._state_size))
        if block is None:
            weights = np.stack([network.weights for network in self.networks])
            model = new_model(self.networks[0].features, self._state_size, self.repeats, _used_rows(weights).any(0))
            set_weights(model, weights.reshape(-1, LANES))
            model.follows, block = self.networks[0].follows, model._block
            _blocks[self.key, self._state_size] = block
        params.model = read(block, 0, layout_of(ModelRecord))


def with_model(plan: Plan, model: Model) -> Plan:
    """A table of learners, all playing from this model."""
    return replace(plan, agents=(replace(plan.agents[0], model=model),) * len(plan.agents))
