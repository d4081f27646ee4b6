"""A network of format 1 as ordinary data, and the block of memory that it is played from."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, Final, NamedTuple, cast

import numpy as np

from sim.backends.layout import Vector, layout_of
from sim.backends.memory import allocate
from sim.contract.primitives import signed
from sim.learning.format1.action_features import GAIN_ROWS, HASHED_ROWS
from sim.learning.format1.inputs import FIRST_FIELD_ROW, Field, Probe, Reading, rows_of
from sim.learning.format1.policy import ModelRecord
from sim.learning.model import Trained, Weights, as_weights, rows_layout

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
class OldNetwork:
    features: tuple[Feature, ...]
    weights: Weights
    """In half precision, which is how they are measured, cached and stored."""
    follows: bool = False
    """Training found nothing better than the heuristic, so the bot plays the heuristic's choice."""

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.features, self.follows)).encode() + self.weights.tobytes()).hexdigest()[:20]


class OldTrained(Trained):
    def __init__(self, network: OldNetwork, state_size: int) -> None:
        super().__init__([cast(Any, network)])
        self._network, self._state_size = network, state_size

    def link(self, params: Any) -> None:
        network, model = self._network, allocate(layout_of(ModelRecord))
        model.weights, model.state_size = allocate(rows_layout(len(network.weights))), self._state_size
        used: Any = network.weights.view(np.int64).any(-1)  # the others need no memory
        as_weights(model.weights)[used] = network.weights[used]
        model.follows, model.has_tried = network.follows, bool(used[GAIN_ROWS:HASHED_ROWS].any())
        sizes = (rows_of(each.reading, each.knots) for each in network.features)
        spans = zip(network.features, pairwise(accumulate(sizes, initial=FIRST_FIELD_ROW)))
        _fill(model.encoding, [(each, row) for each, (row, end) in spans if used[row:end].any()])
        params.model = model


def _fill(encoding: Any, kept: Sequence[tuple[Feature, int]]) -> None:
    encoding.count, players = len(kept), len(kept[0][0].offsets) if kept else 0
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
