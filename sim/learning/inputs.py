"""Names and numbers as the network's inputs, and the scratch space in which an observation is sorted."""

from typing import Final

from sim.backends.low_level import prefetch
from sim.backends.observation import MOST_CARDS, MOST_FACTS, MOST_JOINED, Fact, Map, Observation, word_for
from sim.backends.vectors import LANES, Lanes
from sim.contract.play import MAX_MOVES
from sim.contract.records import I8, I32, Array, Link, Record, array
from sim.learning.network import Tape
from sim.learning.vocabulary import OF_STATE, ROW_BITS, Misses, Vocabulary, key_for, note_miss, row_for

MOST_INPUTS: Final = 1 << 18
MOST_GATES: Final = 1 << 16
MOST_ENTITIES: Final = 1 << 12
MOST_COSTS: Final = 1 << 12
MOST_ROUTES: Final = 32
MOST_SPOTS: Final = 1 << 10
MOST_GROUPS: Final = 3 * MOST_FACTS + 6 * MOST_CARDS + MAX_MOVES + 2 * MOST_SPOTS + LANES
"""All at one decision."""
EXACT: Final = 16
REMEMBERED: Final = 128
"""A number below the first has an input of its own. Up to the second it has a small one, beside that of its range."""
SLOPE: Final = 0.3
"""Inputs that rise with a number are nearly always there. If they were larger, they would drown the rest."""
SMALL, MIDDLING, LARGE, A_FRACTION = map(word_for, ("small", "middling", "large", "a fraction"))


class Group(Record):
    """What has one key: a sum, or a chain of facts and one of cards. A chain's links count from 1."""

    key: int
    total: float
    slot: I32
    facts: I32
    cards: I32
    entity: I32
    is_count: bool
    held: Array[float] = array(2)
    """Under an index, all that the seat to move has, and all that the next has."""


class Cost(Record):
    amount: float
    family: int
    lack: float
    group: I32
    entity: I32
    end: I32
    """The first of a card's run has what is lacking for all of it, the card's entity, and the run's end."""


class Spot(Record):
    """A site of the map, in this decision. They are counted from 1."""

    word: int
    number: int
    owner: int
    lanes: int
    """A bit for each lane of its tally that is not 0."""
    entity: int


class Route(Record):
    ends: int
    pile: int
    from_first: Array[I8] = array(MOST_JOINED)
    from_last: Array[I8] = array(MOST_JOINED)
    """The cost of the way from each end to each site."""


class Roads(Record):
    own: Array[int] = array(MOST_JOINED)
    open: Array[int] = array(MOST_JOINED)
    """For each site, a bit for each that the seat's roads lead to, and each that free ones do."""
    routes: Array[Route] = array(MOST_ROUTES)
    count: int
    spare: Array[I8] = array(MOST_JOINED)


class Encoder(Record):
    o: Observation
    map: Map
    vocabulary: Vocabulary
    misses: Misses
    tape: Tape
    position: int
    """A hash of the whole view. In a game so small that it `tabulates`, each position has an input of its own."""
    tabulates: bool
    has_looked_up: bool
    """Whether any card of the view `is_looked_up`."""
    format: int
    """The network's; see `Network`."""
    keys: Link[Array[int]]
    """Of this decision's inputs."""
    last_input: int
    last_gate: int
    last_entity: int
    """The places on the tape that this decision must not pass."""
    slots: Link[Array[I32]]
    """A hash table of the groups, counted from 1."""
    groups: Link[Array[Group]]
    mask: int
    group_count: int
    next_fact: Link[Array[I32]]
    next_card: Link[Array[I32]]
    """Three for each card: the next with its index, with its suit, and with its handle."""
    entity_of: Link[Array[I32]]
    """By card, counted from 1."""
    costs: Link[Array[Cost]]
    cost_count: int
    spots: Link[Array[Spot]]
    tallies: Link[Array[Lanes]]
    """For each spot, and one more for sums."""
    spot_count: int
    lane_count: int
    lane_keys: Array[int] = array(LANES)
    roads: Roads


def has_map(e: Encoder) -> bool:
    return e.map.site_count + e.map.step_count > 0


def find_row(e: Encoder, key: int) -> int:
    row = row_for(e.vocabulary, key)
    if row == 0:
        note_miss(e.misses, key)
    return row


def add_input(e: Encoder, path: int, word: int, sort: int, size: float) -> None:
    """Its row is found later, by which time its slot is in the processor's cache."""
    key, count = key_for(path, word, sort), e.tape.input_count
    prefetch(e.vocabulary.slots, key >> ROW_BITS & e.vocabulary.mask)
    e.keys[count & MOST_INPUTS - 1], e.tape.inputs[count].size = key, size
    e.tape.input_count = min(count + 1, e.last_input)


def find_rows(e: Encoder, first: int) -> None:
    """An input without a row is left with no size."""
    for at in range(first, e.tape.input_count):
        each = e.tape.inputs[at]
        each.row = find_row(e, e.keys[at & MOST_INPUTS - 1])
        if each.row == 0:
            each.size = 0.0


def range_of(amount: float) -> int:
    """The word of its range. Small numbers have one each, and each doubling beyond has four."""
    size = min(abs(amount), 1e15)
    whole = int(size + 0.5)
    if size < 2 and size != whole:
        whole = A_FRACTION + 4 * int(8 * size)
    elif whole >= EXACT:
        whole = 4 * whole.bit_length() + (whole >> whole.bit_length() - 3 & 3) + REMEMBERED
    return whole if amount >= 0 else -whole


def add_slopes(e: Encoder, path: int, amount: float, sort: int, size: float) -> None:
    """Three inputs that rise with it, one after another."""
    far, size = abs(amount), size if amount > 0 else -size
    if far > 0:
        add_input(e, path, SMALL, sort, size * min(far, 8.0) * (1 / 4))
    if far > 8:
        add_input(e, path, MIDDLING, sort, size * (min(far, 72.0) - 8) * (1 / 24))
    if far > 72:
        add_input(e, path, LARGE, sort, size * min((far - 72) * (1 / 200), 4.0))


def add_number(e: Encoder, path: int, amount: float, sort: int, size: float) -> None:
    if abs(amount) > 0:
        add_input(e, path, range_of(amount), sort, size)
    if abs(amount) != 1:
        add_slopes(e, path, amount, sort, size if e.format == 2 else size * SLOPE)
    if EXACT <= abs(amount) < REMEMBERED:
        add_input(e, path, int(amount), sort, 0.3 * size)


def add_value(e: Encoder, path: int, fact: Fact, sort: int) -> None:
    if fact.name:
        add_input(e, path, fact.name, sort, 1.0)
    else:
        add_number(e, path, fact.amount, sort, 1.0)


def add_to_sum(e: Encoder, key: int, amount: float, is_count: bool) -> None:
    group = group_for(e, key)
    group.total, group.is_count = group.total + amount, is_count


def add_sums(e: Encoder) -> None:
    """A count has an input for its value too, and a count of 1 has no other."""
    for at in range(e.group_count):
        group = e.groups[at]
        size = (1.5 if group.is_count else 0.5) if e.format == 2 else 0.5 if group.is_count else 0.2
        if not (group.is_count and group.total == 1 and e.format >= 4):
            add_slopes(e, group.key, group.total, OF_STATE, size)
        if group.is_count and group.total > 0:
            add_input(e, group.key, range_of(group.total), OF_STATE, 0.5 if e.format == 2 else 1.0)


def clear_groups(e: Encoder, options: int) -> None:
    for at in range(e.group_count):
        e.slots[e.groups[at].slot] = 0
    most = e.o.fact_count + 2 * e.o.detail_count + 6 * e.o.card_count + options
    most += (2 * MOST_SPOTS + LANES) * has_map(e)
    e.group_count, e.cost_count, e.mask = 0, 0, (2 << most.bit_length()) - 1


def slot_of(e: Encoder, key: int) -> int:
    at = key >> 8 & e.mask
    while e.slots[at] and e.groups[e.slots[at] - 1].key != key:
        at = at + 1 & e.mask
    return at


def find_group(e: Encoder, key: int) -> int:
    """Its number, or -1."""
    return e.slots[slot_of(e, key)] - 1


def group_for(e: Encoder, key: int) -> Group:
    at = slot_of(e, key)
    if e.slots[at] == 0:
        group = e.groups[e.group_count]
        group.key, group.total, group.slot, group.facts, group.cards, group.entity = key, 0.0, at, 0, 0, 0
        group.held[0] = group.held[1] = 0.0
        e.group_count += 1
        e.slots[at] = e.group_count
    return e.groups[e.slots[at] - 1]


def add_gate(e: Encoder, entity: int, row: int) -> None:
    tape = e.tape
    if entity and tape.gate_count < e.last_gate:
        tape.gates[tape.gate_count].entity, tape.gates[tape.gate_count].row = entity - 1, row
        tape.gate_count += 1
