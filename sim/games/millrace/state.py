"""A position in Millrace. Every pile is an array of counts, with one for each row of the sheet."""

from enum import IntEnum

from sim import I8, I16, Array, BaseState, Record, array, pack
from sim.games.millrace.rules import MAX_CARDS


class Kind(IntEnum):
    """All but DONE have the card's row as their first detail."""

    PLAY = 0
    BUY = 1
    TRASH = 2
    DISCARD = 3
    DONE = 4


DONE = pack(Kind.DONE)


class Phase(IntEnum):
    PLAYING = 0
    BUYING = 1
    TRASHING = 2
    DISCARDING = 3


class Seat(Record):
    deck: Array[I8] = array(MAX_CARDS)
    hand: Array[I8] = array(MAX_CARDS)
    discards: Array[I8] = array(MAX_CARDS)
    in_play: Array[I8] = array(MAX_CARDS)
    owned: Array[I8] = array(MAX_CARDS)
    """The four piles above, together."""
    held: I16
    """The size of the hand, which the rival can see."""
    points: I16


class State(BaseState):
    seats: Array[Seat] = array(2)
    supply: Array[I8] = array(MAX_CARDS)
    bought: Array[I8] = array(MAX_CARDS)
    emptied: I8
    """Piles of the supply that have run out."""
    turn: I8
    """Whose turn it is. The other seat decides only when it must discard."""
    phase: I8
    actions: I16
    buys: I16
    coins: I16
    trashes: I8
    """Cards that may still be trashed for the card just played."""
    discards_due: I16
    """Cards that the rival must still discard for it."""
