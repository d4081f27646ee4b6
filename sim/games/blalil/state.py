"""A position in Blalil."""

from enum import IntEnum

from sim import I8, I16, Array, BaseState, Record, array
from sim.games.blalil.scroll import MAX_COLUMNS, MAX_STAGES, MAX_STEPS

MAX_SEATS = 8
OLDER, NEWER = 0, 1
"""A tracker on its own is the older."""


class Kind(IntEnum):
    DRAFT = 0  # card
    UP = 1  # tracker
    DOWN = 2  # tracker
    CHANGE = 3  # tracker
    TRUMP = 4  # tracker
    STEER = 5  # tracker, 1 if down


NO_VOTE = 0


class Phase(IntEnum):
    DRAFT = 0
    VOTE = 1
    STEER = 2


class Face(IntEnum):
    UP = 0
    DOWN = 1
    DIVERGE = 2
    BACK = 3


class Cause(IntEnum):
    """What settles a tracker."""

    MAJORITY = 0
    TRUMP = 1
    TIE = 2
    CLASH = 3  # of several trumps
    NOTHING = 4  # it waits


FACES = len(Face)
CAUSES = int(Cause.NOTHING)


class Tracker(Record):
    step: I8
    """Steps taken in this stage."""
    row: I8
    trail: I16
    """A bit for each of those steps, the latest lowest: 1 if it went down. BACK retraces them."""


class Vote(Record):
    kind: I8
    tracker: I8


class Verdict(Record):
    cause: I8
    face: I8


class Seat(Record):
    cards: Array[I8] = array(MAX_STAGES)
    drafted: Array[I8] = array(MAX_STAGES)
    sold_out: Array[I16] = array(MAX_STAGES)
    """The outcomes that it found gone when it drafted."""
    score: I16
    trumps: I8
    changed: I8
    """A bit for each stage in which it changed its card."""
    vote: Vote
    """Face down, until all have voted."""
    shown: Vote
    """The last one that was turned up."""
    spurned: I16
    """The outcomes that it was seen to vote away from, with its present card."""
    spurned_twice: I16


class Log(Record):
    """What the measures need. All of it is public."""

    visited: Array[I16] = array(MAX_COLUMNS)
    causes: Array[I16] = array(CAUSES)
    rolls: Array[I16] = array(FACES)
    trumps: Array[I16] = array(MAX_STEPS)
    """Trumps played, by the steps that were left after theirs."""


class State(BaseState):
    phase: I8
    stage: I8
    """The event that is being drafted for, or travelled to."""
    picks: I8
    """Cards drafted so far for this event."""
    live: I8
    """Trackers on the scroll."""
    steering: I8
    """The tracker that a lone trump is to steer."""
    trackers: Array[Tracker] = array(2)
    verdicts: Array[Verdict] = array(2)
    reached: Array[I16] = array(MAX_STAGES)
    """The rows recorded at each event."""
    order: Array[Array[I8]] = array(MAX_STAGES, MAX_SEATS)
    seats: Array[Seat] = array(MAX_SEATS)
    log: Log
