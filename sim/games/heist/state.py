"""A position in the heist game."""

from enum import IntEnum

from sim import I8, I16, I32, Array, BaseState, Record, array
from sim.games.heist.rules import DECKS
from sim.games.heist.terms import CHARTED_TURNS, MAX_ALERTS, MAX_SEATS, PLACES, SPOTS, Chit, Skill

CHIT_KINDS = len(Chit)
ALARM, CAMERAS = range(2)
"""What a hack is aimed at."""
SECURE, TASK = range(2)
"""What work is done on."""


class Kind(IntEnum):
    MOVE = 0  # place
    CLIMB = 1  # place
    SEARCH = 2
    UNLOCK = 3  # place
    ATTACK = 4
    HACK = 5  # ALARM or CAMERAS
    WORK = 6  # SECURE or TASK
    ESCORT = 7  # place
    AID = 8  # seat
    USE = 9  # item
    ACCUSE = 10  # seat
    BETRAY = 11
    SUBDUE = 12
    KEEP_FAITH = 13
    SABOTAGE = 14
    END = 15
    # The roles' own actions follow END in the order of Talent.
    MASTER_KEY = 16
    POUNCE = 17  # place
    UPLINK = 18  # ALARM or CAMERAS
    SNIPE = 19  # place
    BRIEF = 20
    BLAST = 21
    PATCH = 22
    STALL = 23
    SCOUT = 24  # place


class Team(IntEnum):
    CREW = 0
    TRAITOR = 1


class Loss(IntEnum):
    CREW_DOWN = 0
    TARGET_LOST = 1
    AUTHORITIES = 2


class Seat(Record):
    items: I32
    """One bit for each kind held."""
    extra_dice: Array[I8] = array(len(Skill))
    """From its role and items."""
    role: I8
    place: I8
    wounds: I8
    troubles: I8
    """Its turns that ended in trouble while a traitor was hidden; `quiet` counts those that did not."""
    quiet: I8
    cleared: bool
    """Everyone knows that it is loyal."""
    has_accused: bool


class News(Record):
    """What the last action led to, for the replay. A card is its row's number, from 1."""

    failed: bool
    events: Array[I8] = array(MAX_ALERTS)
    alerts: Array[I8] = array(MAX_ALERTS)


class State(BaseState):
    seats: Array[Seat] = array(MAX_SEATS)
    turn: I32
    """Turns completed."""
    risks: I32
    clock: I16
    """Turns until the authorities arrive."""
    mission: I8
    detection: I8

    safe_left: I8
    risky_left: I8
    role_uses: I8
    steps: I8
    """Taken by the target in this turn."""
    briefed: bool
    choosing: bool
    """The turn's actions are done, and the player is to keep faith or sabotage."""

    doors: Array[I16] = array(SPOTS)
    """For each place, those that an open door leads to."""
    locked: Array[I16] = array(SPOTS)
    guards: Array[I8] = array(SPOTS)
    """Those who stand in each place."""
    patrols: I16
    """The stops of the route that hold a patrol."""
    open_windows: I16
    sealed: bool

    # These sets repeat what is above, in the form that `legal` asks for at every step. `pieces` keeps them in step.
    posted: I16
    """The places with a standing guard."""
    patrolled: I16
    wounded: I8
    present: Array[I8] = array(SPOTS)
    """The seats in each place."""

    room: Array[I8] = array(SPOTS)
    known: I16
    """The places whose room chit is face up."""
    chit: Array[I8] = array(PLACES)
    face_down: I16
    """The places that have a chit still to be searched."""
    unseen: I16
    """Those of them that nobody has peeked at. `hidden` counts their chits by kind."""
    hidden: Array[I8] = array(CHIT_KINDS)

    snafu: I8
    """The room in which the target was first found, or NONE."""
    target: I8
    """Its place, or NOWHERE while it is hidden."""
    harm: I8
    work: I8
    task: I8
    task_work: I8
    has_traitor: bool
    exposed: I8
    loss: I8

    decks: Array[Array[int]] = array(len(DECKS), 2)
    """The cards not yet drawn."""
    news: News
    looks: I8
    """Chits seen up to and including the first sight of the target."""
    guard_looks: I8
    sighted: bool
    chart: Array[I8] = array(CHARTED_TURNS)
    """Detection after each turn."""
