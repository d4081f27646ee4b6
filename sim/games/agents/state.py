"""A position in Quantum Entanglement Agents. Stages, realities and the numbers on dice all count from 0."""

from enum import IntEnum

from sim import I8, I16, I32, Array, BaseState, Record, array
from sim.games.agents.rules import MAX_CHOICES, MAX_STAGES, Card

MAX_SEATS = 6
CARD_KINDS = len(Card)
DIE_CARDS = 3
"""Switch, Shift and Spin come first, as cards and as kinds of action."""
NOBODY = -1
HIDDEN = -1


class Kind(IntEnum):
    SWITCH = 0  # the present die's stage, the other stage, the card
    SHIFT = 1  # stage, reality, the card
    SPIN = 2  # stage, number, the card
    SYNC = 3  # stage, reality or number, the card that it is combined with
    SUSPEND = 4
    STAGE = 5
    PLACE = 6  # reality, number
    PASS = 7
    FINISH = 8  # under a hand limit, a card to discard


class Phase(IntEnum):
    SETTING = 0  # a die between turns: in the set-up, or when time is forced on
    PLAYING = 1
    STAGING = 2  # the die that a Stage card brings
    FINISHING = 3  # Suspend, or end the turn
    SUSPENDED = 4  # the play that a Suspend card was combined with
    DISCARDING = 5


class Leaning(Record):
    """How often everyone has seen a seat push each sum up, less how often down."""

    treaty: I8
    death: I8
    love: I8
    middle: I8
    """The same for pushing the death sum toward the middle of 'one dead'."""


class Seat(Record):
    ruled_out: I32
    """One bit for each Doom card that does not fit a score which the seat announced at a tie."""
    cards: I16
    hand: Array[I8] = array(CARD_KINDS)
    doom: I8
    leaning: Leaning


class History(Record):
    """What only the measures and the replay read."""

    synced: Array[I32] = array(DIE_CARDS)
    synced_dice: I32
    dry_turns: I32
    """Turns that began with too few cards to draw."""
    undrawn: I32
    """Cards that were due, as bonuses too, and were not there."""
    changed_turn: I32
    """The turn in which the ending last changed; then who changed it, and where the present stood."""
    changed_by: I8
    changed_stage: I8
    closer: I8
    """Who played the last Stage card."""
    tied: I8
    """One bit for each seat in the first tie."""
    tiebreak_starter: I8
    ending_at: Array[I8] = array(MAX_STAGES)
    """The ending as it stood when the present came to each stage."""


class State(BaseState):
    seats: Array[Seat] = array(MAX_SEATS)
    turn: I32
    """From 1, after the set-up."""
    staged_turn: I32
    """The turn in which the present last advanced."""
    treaty: I16
    death: I16
    love: I16
    showing: Array[I16] = array(MAX_CHOICES)
    """For each number, one bit for each stage whose die shows it."""
    reality: Array[I8] = array(MAX_STAGES)
    number: Array[I8] = array(MAX_STAGES)
    ending: I8
    dice: I8
    present: I8
    """It has passed the last stage during a tiebreak."""
    phase: I8
    plays_left: I8
    suspends: I8
    tiebreak_turns: I8
    deck: Array[I8] = array(CARD_KINDS)
    shuffled: Array[I8] = array(CARD_KINDS)
    """What the deck held when it was last shuffled, which anyone who counts cards knows."""
    discards: Array[I8] = array(CARD_KINDS)
    played: Array[I8] = array(CARD_KINDS)
    """This turn's cards. They are discarded only at its end, or bonus cards could bring them back for ever."""
    history: History
