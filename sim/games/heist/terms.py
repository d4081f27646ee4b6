"""The vocabulary that the sheets are written in, and the sizes of the game's components."""

from enum import IntEnum

PLACES = 9
OUTSIDE = PLACES
"""A set of places has a bit for each of the nine, and a tenth for the street."""
SPOTS = PLACES + 1
INDOORS = (1 << PLACES) - 1
NOWHERE = NOBODY = NONE = -1

SIDES = 6
MAX_DICE = 8
MAX_SEATS = 6
MAX_MISSIONS = 12
MAX_ROLES = 24
MAX_CARDS = 24
"""Kinds of card in one deck."""
HALF_DECK = 60
"""A deck is a set with a bit for each card, in two words."""
MAX_STOPS = 14
MAX_GUARDS = 9
"""In one place."""
MAX_ALERTS = 5
MAX_LEVELS = 21
MAX_CLOCK = 500
CHARTED_TURNS = 32


class Skill(IntEnum):
    SEARCH = 0
    UNLOCK = 1
    ATTACK = 2
    HACK = 3
    SNEAK = 4
    DODGE = 5
    NERVE = 6


class Talent(IntEnum):
    """A role's own action."""

    NONE = 0
    MASTER_KEY = 1
    POUNCE = 2
    UPLINK = 3
    SNIPE = 4
    BRIEF = 5
    BLAST = 6
    PATCH = 7
    STALL = 8
    SCOUT = 9


class Effect(IntEnum):
    """What an event, an alert or a used item does."""

    NOTHING = 0
    NOISE = 1
    CALM = 2
    DRAUGHT = 3
    TIP = 4
    MAP = 5
    TRAP = 6
    HEAL = 7
    AUTHORITIES = 8
    DELAY = 9
    GUARD = 10
    POST = 11
    PATROL = 12
    HUNT = 13
    SMOKE = 14
    LOCK = 15
    OPEN = 16
    FIND = 17
    DROP = 18
    THREAT = 19


class Feature(IntEnum):
    NONE = 0
    TERMINAL = 1
    SUPPLIES = 2
    CLUTTER = 3


class Chit(IntEnum):
    NONE = 0
    TARGET = 1
    DECOY = 2
    GUARD = 3


class CrewOut(IntEnum):
    NONE = 0
    ONE = 1
    TWO = 2
    HALF = 3
    ALL = 4


class TraitorWins(IntEnum):
    CREW_FAILS = 0
    STANDING = 1
    TARGET_LOST = 2
