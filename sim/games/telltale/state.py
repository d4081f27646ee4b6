"""A position in Telltaletown."""

from enum import IntEnum

from sim import I8, I16, Array, BaseState, Record, array
from sim.games.telltale.rows import MAX_CARDS, MAX_CHARACTERS, MAX_PLACES, MAX_PROPS
from sim.games.telltale.rules import FIRST_SECONDARY, MAX_ROUNDS, OBJECTIVES

MAX_SEATS = 6
NOTHING = -1
GROUND = 16
"""A prop's spot is the character who holds it, or GROUND plus the place where it lies."""
PRIMARY = 0
SECONDARY = 1


class Kind(IntEnum):
    PLAY = 0  # card
    MOVE = 1  # character, place
    TAKE = 2  # prop, character
    DROP = 3  # prop
    PROCEED = 4
    PUSH_FOR = 5  # primary objective
    PUSH_AGAINST = 6  # primary objective
    END_TURN = 7
    VETO = 8
    ALLOW = 9
    GUESS = 10  # seat, PRIMARY or SECONDARY
    NAME = 11  # objective
    PASS = 12


class Stage(IntEnum):
    CARD = 0
    FREE_MOVES = 1
    DEMAND = 2
    PUSH = 3
    VETO = 4
    GUESS = 5
    NAME = 6


class Town(Record):
    """The pieces. `place` and `spot` say where each is, and the rest are the same facts as masks."""

    place: Array[I8] = array(MAX_CHARACTERS)
    spot: Array[I8] = array(MAX_PROPS)
    crowd: Array[I16] = array(MAX_PLACES)
    props_at: Array[I16] = array(MAX_PLACES)
    """Held, or lying there."""
    carried: Array[I16] = array(MAX_CHARACTERS)
    occupied: I16
    held: I16


class Story(Record):
    """All that a veto undoes."""

    town: Town
    holding: int
    """The objectives whose gaps are 0."""
    totals: Array[I16] = array(FIRST_SECONDARY)
    gaps: Array[I8] = array(OBJECTIVES)
    """The steps that each objective's pieces stood from it, when a turn was last told."""


class Seat(Record):
    objectives: int
    revealed: int
    achieved: int
    missed: int
    """The objectives that it has been wrongly guessed to hold."""
    points: I16
    vetoes: I16
    cards: I16
    hand: Array[I8] = array(MAX_CARDS)
    clues: Array[I8] = array(OBJECTIVES)
    """How strongly what it has done in the open points to each objective."""


class Ledger(Record):
    """What only the measures read."""

    chance: Array[float] = array(2)
    """How many of the guesses would have been right, if named blindly."""
    guesses: Array[I16] = array(2)
    right: Array[I16] = array(2)
    guesses_by: Array[I16] = array(MAX_SEATS)
    right_by: Array[I16] = array(MAX_SEATS)
    free_guesses: I16
    skipped: I16
    vetoes: Array[I16] = array(MAX_ROUNDS)
    kept: Array[I8] = array(MAX_SEATS)
    """Vetoes held as the last round began, counted as far as MOST_KEPT."""
    ahead_before_round: I8
    ahead_before_turn: I8
    ahead_before_guesses: I8
    late_veto_told: bool


MOST_KEPT = 3


class State(BaseState):
    stage: I8
    teller: I8
    """Whose turn it is."""
    card: I8
    steps: I8
    """Free moves left; then steps of the demand left; then guesses left."""
    handled: I16
    """The pieces that the demand has already moved."""
    pushed: I8
    accused: I8
    sought: I8
    genre: I8
    incident: I8
    leads: Array[I16] = array(4)
    """Nobody, the protagonist, the antagonist, and both."""
    supported: int
    fulfilled: int
    """The secondaries that hold as the turn is told."""
    passed: int
    """The secondaries that have held after a turn that stood, whether or not anyone scored them."""
    revealed: int
    story: Story
    before: Story
    """The story as this turn began."""
    seats: Array[Seat] = array(MAX_SEATS)
    deck: Array[I8] = array(MAX_CARDS)
    discards: Array[I8] = array(MAX_CARDS)
    ledger: Ledger
