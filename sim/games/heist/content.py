"""Joins the sheets into missions, and says where they disagree."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import TypeVar

from sim import Row, slug
from sim.games.heist.rows import Card, Mission, Place, Role, Room, Snafu
from sim.games.heist.terms import HALF_DECK, PLACES

R = TypeVar("R", Place, Room, Snafu)

RANDOM = "random"


@dataclass(frozen=True)
class Content:
    """One mission with its rows of the other sheets. `snafus` is in the order of `rooms`."""

    mission: Mission
    places: list[Place]
    rooms: list[Room]
    snafus: list[Snafu]
    roles: list[int]

    @property
    def name(self) -> str:
        return slug(self.mission.name)

    @property
    def room_names(self) -> list[str]:
        return [slug(room.name) for room in self.rooms]

    def cards(self, deck: Sequence[Card]) -> list[int]:
        """This mission's deck: the number of each row, once for each copy."""
        extra = [slug(name) for name in self.mission.extra_cards]
        without = {slug(name) for name in self.mission.without_cards}
        copies = [0 if card.row_key in without else card.copies + extra.count(card.row_key) for card in deck]
        if sum(copies) > 2 * HALF_DECK:
            problem = f"the deck has {sum(copies)} cards in '{self.mission.name}', and can have {2 * HALF_DECK}"
            raise deck[0].sheet_error(f"column 'copies': {problem}")
        return [row for row, count in enumerate(copies) for _ in range(count)]

    def joined(self, place: int, column: str) -> int:
        """The places that share a door of this kind with `place`, whichever side lists it."""
        mine = getattr(self.places[place], column)
        return sum(
            1 << at for at, other in enumerate(self.places) if at + 1 in mine or place + 1 in getattr(other, column)
        )


def not_among(what: str, name: str, known: Sequence[str]) -> str:
    close = get_close_matches(slug(name), known, n=1)
    return f"unknown {what} '{name}'; " + (
        f"did you mean '{close[0]}'?" if close else f"choose from {', '.join(known)}"
    )


def require(row: Row, column: str, what: str, names: Iterable[str], known: Sequence[str]) -> None:
    for name in names:
        if slug(name) not in known:
            raise row.error(column, not_among(what, name, known))


def check_names(missions: Sequence[Mission], rooms: Sequence[Room], roles: Sequence[Role]) -> None:
    """These names become parts of metrics, which dots divide."""
    named: list[Mission | Room | Role] = [*missions, *rooms, *roles]
    for row in named:
        if "." in row.name or not slug(row.name):
            raise row.error("name", f"'{row.name}' must have a letter or digit, and no full stop")
    for mission in missions:
        if mission.row_key == RANDOM:
            raise mission.error("name", f"'{RANDOM}' means any mission; choose another name")


def rows_of(mission: Mission, sheet: Sequence[R]) -> list[R]:
    return [row for row in sheet if slug(row.mission) == mission.row_key]


def map_of(mission: Mission, sheet: Sequence[Place]) -> list[Place]:
    places = {row.place: row for row in rows_of(mission, sheet)}
    for number in range(1, PLACES + 1):
        if number not in places:
            raise sheet[0].sheet_error(f"column 'place': place {number} of '{mission.name}' has no row")
    for row in places.values():
        for column in ("doors", "locked"):
            if row.place in getattr(row, column):
                raise row.error(column, f"place {row.place} cannot have a door to itself")
        for other in row.locked:
            if other in row.doors or row.place in places[other].doors:
                raise row.error("locked", f"the door between {row.place} and {other} is also listed as open")
    return [places[number] for number in sorted(places)]


def rooms_of(mission: Mission, sheet: Sequence[Room]) -> list[Room]:
    rooms = rows_of(mission, sheet)
    if len(rooms) != PLACES:
        problem = f"'{mission.name}' has {len(rooms)} rooms, and needs {PLACES}"
        raise rooms[-1].error("name", problem) if rooms else sheet[0].sheet_error(problem)
    return rooms


def matrix_of(mission: Mission, rooms: Sequence[Room], sheet: Sequence[Snafu]) -> list[Snafu]:
    names = [slug(room.name) for room in rooms]
    rows = {slug(row.room): row for row in rows_of(mission, sheet)}
    for row in rows.values():
        require(row, "room", "room", [row.room], names)
        check_task(row, names)
    for name in names:
        if name not in rows:
            raise sheet[0].sheet_error(f"column 'room': the room '{name}' of '{mission.name}' has no row")
    return [rows[name] for name in names]


def check_task(row: Snafu, rooms: Sequence[str]) -> None:
    if not row.task_room:
        if row.task_work:
            raise row.error("task_room", "the cell is blank, but task_work asks for a task")
        return
    require(row, "task_room", "room", [row.task_room], rooms)
    if slug(row.task_room) == slug(row.room):
        raise row.error("task_room", "a second task must be in another room")
    for column in ("task_skill", "task_work"):
        if column not in row.model_fields_set:
            raise row.error(column, "the cell is blank, but task_room asks for a task")


def check_mission(mission: Mission, roles: Sequence[str], cards: Sequence[str]) -> None:
    chits = 1 + mission.decoys + mission.guards
    if chits > PLACES:
        raise mission.error("guards", f"the target, decoys and guards make {chits} chits for {PLACES} rooms")
    if mission.patrols > len(mission.route):
        raise mission.error("patrols", f"{mission.patrols} patrols do not fit a route of {len(mission.route)} stops")
    require(mission, "roles", "role", mission.roles, roles)
    if len(set(map(slug, mission.roles))) < len(mission.roles):
        raise mission.error("roles", "a role is listed twice")
    for column in ("extra_cards", "without_cards"):
        require(mission, column, "card", getattr(mission, column), cards)
