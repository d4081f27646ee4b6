"""What the engine holds of a game of objects: a session's `Host`, and a `Handle` for each state."""

from sim.backends.objects.assembly.markers import call_own, inline
from sim.backends.objects.runtime.actions import SEEN_BITS, KindTable
from sim.backends.objects.runtime.memory import Heap, Roots
from sim.backends.objects.runtime.strings import tidy
from sim.backends.objects.runtime.tags import fields
from sim.backends.objects.words import MISSING, Word
from sim.contract.play import Rng
from sim.contract.records import MAX_PLAYERS, Array, BaseState, Link, Record, array

PLAYER, TEAM, WINNERS, ROUND = range(4)
"""The first fields of every state."""


class Snapshot(Record):
    """Where a scratch state lies, with a copy of its bytes behind it. See `observing.reset`."""

    first: int
    end: int
    value: Word
    offered: Word
    made: int
    start: int
    """These two are the heap's, and change when it is collected."""
    cached: int


class Host(Record):
    """One session's heap, and its game. An optional function that was not given has the address 0."""

    error: int
    heap: Heap
    create: int
    setup: int
    legal: int
    apply: int
    sample: int
    hide: int
    refill: int
    evaluate: int
    features: int
    record: int
    score: int
    card_name: int
    compiled_setup: int
    compiled_legal: int
    compiled_apply: int
    """These three are for steps that are only tried, which stay compiled when the real ones are plain Python."""
    dice: Rng
    remembers: bool
    is_thorough: bool

    constants: int
    rules: int
    secrets: Word
    teams: int
    classes: Word
    lookups: Word
    """See `observing.classes` and `observing.lookup_rows`."""
    names_seats: bool
    has_neighbours: bool
    snapshot: Snapshot
    counts_rounds: bool
    stamp: int
    seen: Array[int] = array(1 << SEEN_BITS)
    kinds: KindTable


class Handle(BaseState):
    """What the engine takes for the state. Its first fields are kept equal to those of the true one."""

    host: Link[Host]
    roots: Link[Roots]
    counts: int
    """The address of its traits and events, if it is `real`: a game that is being played, and not only imagined."""
    real: bool
    forgets: bool
    is_scratch: bool
    """It is a learner's, which asks for scores before the end, where they need not work."""
    guessed: bool
    """We have filled in its secrets, so it may be a state that no game can reach."""
    broken: bool


@inline
def enter(s: Handle) -> Heap:
    h = s.host.heap
    h.constants, h.counts = s.host.constants, 0
    tidy(h)
    return h


@inline
def own(h: Heap, address: int, a: Word = 0, b: Word = 0, c: Word = 0, d: Word = 0, e: Word = 0) -> Word:
    result = call_own(address, h, a, b, c, d, e)
    if result == MISSING:
        raise
    return result


def created(host: Host) -> Word:
    """A state before its set-up."""
    h = host.heap
    state = own(h, host.create)
    fields(state)[ROUND] = 4
    teams = fields(state)[TEAM]
    for seat in range(MAX_PLAYERS):
        teams.cells[seat] = (-1 if seat >= h.players else 0 if host.teams else seat) << 2
    return state
