"""A position in Lives of Jim."""

from enum import IntEnum

from sim import I8, I16, Array, BaseState, Record, array
from sim.games.jim.board import MAX_CIRCLES, MAX_REALITIES

ROTATION = MAX_REALITIES
"""A pile counts the connectors of each suit, and then the rotation cards."""
CARD_KINDS = ROTATION + 1
MAX_SEATS = 4
NOBODY = -1


class Kind(IntEnum):
    CONNECT = 0  # circle
    ROTATE = 1  # ring, 1 if clockwise
    MOVE = 2  # from, to
    BUY = 3  # card
    GENERATE = 4
    COLLECT = 5
    PASS = 6


class Seat(Record):
    placed: int
    """The circles that hold its tokens."""
    particles: I16
    free: I8
    generating: I8
    homes: I8
    """One bit for each of its characters' realities."""
    cards: I16
    hand: Array[I8] = array(CARD_KINDS)
    shown: Array[I8] = array(CARD_KINDS)
    """The part of the hand that everyone saw it buy."""
    opening_pair: bool


class State(BaseState):
    seats: Array[Seat] = array(MAX_SEATS)
    deck: Array[I8] = array(CARD_KINDS)
    discards: Array[I8] = array(CARD_KINDS)
    stock: Array[I8] = array(CARD_KINDS)
    actions_left: I8
    supply: I16
    shoved: int
    """Under swap_back = forbidden: the tokens that a swap displaced, and whose owners have not had a turn since."""
    shoved_from: Array[I8] = array(MAX_CIRCLES)
