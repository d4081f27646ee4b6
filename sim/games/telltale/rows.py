"""The sheets of Telltaletown: the town, and its five decks."""

from enum import IntEnum

from sim import Row, column

MAX_PLACES = 15
MAX_CHARACTERS = 12
MAX_PROPS = 8
MAX_FATES = 10
MAX_SECONDARIES = 40
MAX_CARDS = 24
MAX_OPENINGS = 24
"""The most genres, and the most incidents."""
LEADS = ("protagonist", "antagonist")


class Effect(IntEnum):
    MOVE = 0
    GATHER = 1
    CLEAR = 2
    MEET = 3
    SCATTER = 4
    TAKE = 5
    DROP = 6
    DRAW = 7


class Condition(IntEnum):
    TOGETHER = 0
    ALONE = 1
    CROWD = 2
    APART = 3
    PAIRS = 4
    HOLDS = 5
    HOARD = 6
    SHARED = 7
    LEFT = 8


class Place(Row):
    name: str = column("What the place is called")


class Piece(Row):
    name: str = column("What the character or prop is called")
    start: str = column("The place where it starts")


class Staged(Row):
    """A row that names parts of the town."""

    name: str = column("What the card is called")
    place: str = column("A place", blank="")
    characters: tuple[str, ...] = column("Characters, by name or as protagonist or antagonist", blank=())
    props: tuple[str, ...] = column("Props", blank=())


class Fate(Staged):
    """It can be pushed for a lead who is with these characters and props, at this place if one is named."""


class Incident(Staged):
    holder: str = column("Who takes the props; if blank, they lie at the place", blank="")


class Action(Staged):
    copies: int = column("Copies in the deck", 0, 20, blank=1)
    effect: Effect = column("What the card demands")
    count: int = column("How many characters, props or cards", 0, MAX_CHARACTERS, blank=0)
    free_moves: int = column("Characters that the player may move at will, before the demand is met", 0, 5, blank=0)


class Secondary(Staged):
    test: Condition = column("What must hold")
    count: int = column("How many characters, places, couples or props", 0, MAX_CHARACTERS, blank=0)


class Genre(Row):
    name: str = column("What the genre is called")
    fates: tuple[str, ...] = column("The fates that it makes easier, for both leads", blank=())
    head_start: int = column("What their totals start at", -20, 20, blank=1)


# For each effect and test: the columns that it needs, and the others that it reads. Any other must be blank.
EFFECT_COLUMNS = {
    Effect.MOVE: (("count",), ("characters", "place")),
    Effect.GATHER: (("count", "place"), ()),
    Effect.CLEAR: (("place",), ()),
    Effect.MEET: (("characters",), ()),
    Effect.SCATTER: (("count",), ("characters",)),
    Effect.TAKE: (("count",), ("characters", "props")),
    Effect.DROP: (("count",), ("props",)),
    Effect.DRAW: (("count",), ()),
}
TEST_COLUMNS = {
    Condition.TOGETHER: (("characters",), ("place", "props")),
    Condition.ALONE: (("characters", "place"), ()),
    Condition.CROWD: (("count",), ("place",)),
    Condition.APART: ((), ("count",)),
    Condition.PAIRS: (("count",), ()),
    Condition.HOLDS: (("characters", "props"), ()),
    Condition.HOARD: (("count",), ()),
    Condition.SHARED: (("count",), ()),
    Condition.LEFT: (("props", "place"), ()),
}


def check_columns(row: Action | Secondary) -> None:
    """A cell that the card would ignore is refused, since its designer expects it to matter."""
    sort = row.effect if isinstance(row, Action) else row.test
    needed, optional = EFFECT_COLUMNS[row.effect] if isinstance(row, Action) else TEST_COLUMNS[row.test]
    for name in ("count", "characters", "place", "props"):
        if name in needed and not getattr(row, name):
            raise row.error(name, f"'{sort.name.lower()}' needs this column filled in")
        if name not in needed + optional and getattr(row, name):
            raise row.error(name, f"'{sort.name.lower()}' does not use this column; leave it blank")
