"""The columns of each sheet."""

from typing import ClassVar

from sim import Row, column
from sim.games.heist.terms import (
    MAX_ROLES,
    MAX_STOPS,
    PLACES,
    CrewOut,
    Effect,
    Feature,
    Skill,
    Talent,
    TraitorWins,
)


class Mission(Row):
    name: str = column("What the rule `mission` calls it")
    objective: str = column("The job, in words", blank="")
    target: str = column("What the crew is looking for")
    roles: tuple[str, ...] = column("The roles that can be dealt", most=MAX_ROLES)
    decoys: int = column("Decoy chits", 0, PLACES - 1)
    guards: int = column("Guard chits", 0, PLACES - 1)
    route: tuple[int, ...] = column("The places that patrols walk, as a loop", 1, PLACES, blank=(), most=MAX_STOPS)
    patrols: int = column("Patrols at the start, evenly spaced on the route", 0, MAX_STOPS)
    turns: int = column("Turns until the authorities arrive", 1, 200)
    work: int = column("Successes that secure the target", 0, 20)
    skill: Skill = column("The skill rolled to secure it")
    health: int = column("Hits that lose the target", 1, 20)
    fits_windows: bool = column("Whether the target can leave by a window", blank=False)
    extra_cards: tuple[str, ...] = column("Cards to add, one copy for each mention", blank=())
    without_cards: tuple[str, ...] = column("Cards to leave out altogether", blank=())


class Place(Row):
    key_columns: ClassVar[tuple[str, ...]] = ("mission", "place")

    mission: str = column("The mission whose map this is")
    place: int = column("The place, counted across the board's three rows", 1, PLACES)
    doors: tuple[int, ...] = column("Places reached by an open door; one side may list it", 1, PLACES, blank=())
    locked: tuple[int, ...] = column("Places reached by a locked door", 1, PLACES, blank=())
    exit: bool = column("Whether it has a door to the street", blank=False)
    window: bool = column("Whether it has a window on the street", blank=False)


class Room(Row):
    key_columns: ClassVar[tuple[str, ...]] = ("mission", "name")

    mission: str = column("The mission that uses this chit")
    name: str = column("What the room is called", aliases=("room",))
    feature: Feature = column("What is special about it", blank="none")


class Role(Row):
    name: str = column("What the role is called", aliases=("role",))
    perk: Skill = column("The skill that it is good at")
    dice: int = column("Extra dice for that skill", 0, 5)
    action: Talent = column("Its own action")


class Card(Row):
    name: str = column("What the card is called", aliases=("card",))
    copies: int = column("Copies in the deck", 0, 50, blank=1)
    effect: Effect = column("What it does")
    amount: int = column("How much, or how many times", 0, 9)


class Item(Card):
    skill: Skill = column("The skill that it helps while it is held", blank="search")
    dice: int = column("Extra dice for that skill", 0, 5)

    def check(self) -> None:
        if self.dice and "skill" not in self.model_fields_set:
            raise ValueError("the item gives dice, but its column 'skill' is blank")


class Snafu(Row):
    """An effect left blank does not happen. The win condition must be filled in."""

    key_columns: ClassVar[tuple[str, ...]] = ("mission", "room")

    mission: str = column("The mission")
    room: str = column("The room in which the target is found")
    title: str = column("What has gone wrong, in words", blank="")
    traitor: bool = column("Loyalty cards are dealt", blank=False)
    imposter: bool = column("The real target is hidden elsewhere", blank=False)
    detection: int = column("Rise in detection", 0, 20, blank=0)
    countdown: int = column("The most turns that are left; 0 for no countdown", 0, 200, blank=0)
    guards: int = column("Guards who arrive at each exit", 0, 9, blank=0)
    sealed: bool = column("The exits lock and the windows are barred", blank=False)
    slow: bool = column("The target moves at the slow pace", blank=False)
    guarded: int = column("Guards who stand over the target", 0, 9, blank=0)
    task_room: str = column("The room of a second task", blank="")
    task_skill: Skill = column("The skill rolled for that task", blank="search")
    task_work: int = column("Successes that finish it", 0, 20, blank=0)
    target_out: bool = column("Whether the target must get out")
    crew_out: CrewOut = column("How many of the crew must get out")
    traitor_wins: TraitorWins = column("What the traitor needs, beyond the crew's failure", blank="crew_fails")
