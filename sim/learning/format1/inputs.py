"""A seat's view as the network's inputs.

The first layer is a sum, so it is brought up to date from the fields that have changed since the seat's last decision,
as chess engines do with NNUE. The inputs are those changes.
"""

from enum import IntEnum
from typing import Final

from sim.backends.abi import MAX_FEATURES
from sim.backends.layout import LARGEST_STATE, layout_of
from sim.backends.low_level import as_float, word_at
from sim.contract.primitives import members
from sim.contract.records import I8, I16, I32, MAX_PLAYERS, Array, Link, Record, array
from sim.learning.format1.network import BANKS, FIRST_LAYER
from sim.learning.network import Input

MOST_FIELDS: Final = 4096
MOST_INPUTS: Final = 2048
"""At one decision. If more has changed, the fields that come last wait for the next."""
MOST_FOR_A_FIELD: Final = 66
FIELDS_AT_ONCE: Final = 63
"""Are searched for changes, as the bits of one word."""
TAIL: Final = 4
"""A number has this many knots beyond each end of the range that was seen, at doubling distances."""
FARTHEST: Final = 4.0
"""The largest size of an input, in widths of the range that was seen."""
LARGEST: Final = 1 << 40
FIRST_FIELD_ROW: Final = FIRST_LAYER + BANKS * (1 + MAX_PLAYERS)
"""The rows before it are the bias and the seat."""


class Senses(Record):
    """All that the network is shown. Every field is a word, or an array of words."""

    kinds: int
    """One bit for each kind of action that is legal, and then one for each thing that it is denied."""
    choices: int
    advice: int
    """The kind of action that the heuristic would take."""
    conviction: int
    """The weight that it gives that action, on a logarithmic scale."""
    outlook: Array[float] = array(MAX_PLAYERS)
    """The game's own evaluation, counted round the table from the seat to move."""
    declared: Array[float] = array(MAX_FEATURES)
    view: Array[int] = array(LARGEST_STATE // 8)


VIEW: Final = layout_of(Senses).fields["view"].offset


class Reading(IntEnum):
    NUMBER = 0
    FRACTION = 1
    SET = 2


class Field(Record):
    """How one number of the senses is read.

    A number gives its distance from `usual`, and a share to each of the two nearest knots. These lie `1 / density`
    apart from `low` on, so a small range has a knot for each value. A set gives an input for each bit that is unusual.
    """

    usual: int
    low: int
    density: float
    slope: float
    """What the distance is multiplied by; 0 if the field has just two values."""
    scale: float
    """What a fraction is multiplied by, to be read as a whole number."""
    row: I32
    knots: I16
    """Within the range; or the bits of a set."""
    size: I8
    reading: I8


class Probe(Record):
    """Where a field lies for one seat, and the bytes that it usually holds."""

    mask: int
    usual: int
    word: I32
    shift: I32


class Encoding(Record):
    fields: Link[Array[Field]]
    probes: Link[Array[Probe]]
    """By seat, and then by field."""
    count: int


class Recollection(Record):
    """What the first layer's sum stands for."""

    words: Array[int] = array(MOST_FIELDS)
    """Each field's part of its word."""


def rows_of(reading: int, knots: int) -> int:
    return BANKS * (knots if reading == Reading.SET else 1 + knots + 2 * TAIL)


def forget(encoding: Encoding, last: Recollection, seat: int, inputs: Array[Input], end: int) -> int:
    """Start again from a view in which every field is usual. Like `encode`, it returns the new end of the inputs."""
    for index in range(encoding.count):
        last.words[index] = encoding.probes[seat * encoding.count + index].usual
    return add(inputs, add(inputs, end, FIRST_LAYER, 1.0), FIRST_LAYER + BANKS * (1 + seat), 1.0)


def encode(encoding: Encoding, senses: Senses, last: Recollection, seat: int, inputs: Array[Input], end: int) -> int:
    """Add, from place `end` on, the inputs that turn the seat's last view into this one."""
    first, limit = seat * encoding.count, end + MOST_INPUTS - MOST_FOR_A_FIELD
    for start in range(0, encoding.count, FIELDS_AT_ONCE):
        changed = 0
        for index in range(min(start + FIELDS_AT_ONCE, encoding.count) - 1, start - 1, -1):
            probe = encoding.probes[first + index]  # without a branch, since which fields have changed is a guess
            changed = 2 * changed + (word_at(senses, probe.word) & probe.mask != last.words[index])
        for place in members(changed):
            if end > limit:
                return end
            index = start + place
            probe, old = encoding.probes[first + index], last.words[index]
            last.words[index] = word_at(senses, probe.word) & probe.mask
            end = add_change(inputs, end, encoding.fields[index], probe, old, last.words[index])
    return end


def add_change(inputs: Array[Input], end: int, field: Field, probe: Probe, old: int, new: int) -> int:
    if field.reading == Reading.SET:
        return add_bits(inputs, end, field, (old ^ new) >> probe.shift, (new ^ probe.usual) >> probe.shift)
    before, now = number_in(old, field, probe), number_in(new, field, probe)
    if field.slope:
        end = add(inputs, end, field.row, distance(field, now) - distance(field, before))
    if old != probe.usual:
        end = add_knots(inputs, end, field, before, -1.0)
    if new != probe.usual:
        end = add_knots(inputs, end, field, now, 1.0)
    return end


def add(inputs: Array[Input], end: int, row: int, size: float) -> int:
    inputs[end].row, inputs[end].size = row, size
    return end + 1


def add_bits(inputs: Array[Input], end: int, field: Field, flipped: int, unusual: int) -> int:
    if field.knots == 64 and flipped < 0:
        end = add(inputs, end, field.row + BANKS * 63, 1.0 if unusual < 0 else -1.0)
    flipped &= 0x7FFF_FFFF_FFFF_FFFF >> max(63 - field.knots, 0)
    for bit in members(flipped):
        end = add(inputs, end, field.row + BANKS * bit, 1.0 if unusual >> bit & 1 else -1.0)
    return end


def number_in(word: int, field: Field, probe: Probe) -> int:
    if field.reading == Reading.FRACTION:
        scaled = as_float(word) * field.scale
        whole = int(scaled) if -LARGEST < scaled < LARGEST else LARGEST if scaled > 0 else -LARGEST
        return whole if word else field.usual
    if field.size == 8:
        return min(max(word, -LARGEST), LARGEST)
    sign = 1 << 8 * field.size - 1
    return (word >> probe.shift & 2 * sign - 1 ^ sign) - sign


def distance(field: Field, value: int) -> float:
    return min(max((value - min(max(field.usual, -LARGEST), LARGEST)) * field.slope, -FARTHEST), FARTHEST)


def add_knots(inputs: Array[Input], end: int, field: Field, value: int, sign: float) -> int:
    place = (value - field.low) * field.density
    if place < 0:
        place = -min(int(0.999 - place).bit_length(), TAIL)
    elif place > field.knots - 1:
        place = field.knots - 1 + min(int(place - field.knots + 1.999).bit_length(), TAIL)
    knot = int(place + TAIL)
    beyond = place + TAIL - knot
    end = add(inputs, end, field.row + BANKS * (1 + knot), sign * (1 - beyond))
    return add(inputs, end, field.row + BANKS * (2 + knot), sign * beyond) if beyond > 0 else end
