"""The rules of the heist game, and the tables that follow from them."""

import math
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from sim import I8, I16, BaseRules, RuleGroup, derived, rule, sheet, slug
from sim.games.heist import content
from sim.games.heist.content import RANDOM, Content
from sim.games.heist.rows import Card, Item, Mission, Place, Role, Room, Snafu
from sim.games.heist.terms import (
    HALF_DECK,
    MAX_ALERTS,
    MAX_CARDS,
    MAX_DICE,
    MAX_LEVELS,
    MAX_MISSIONS,
    MAX_ROLES,
    MAX_SEATS,
    NONE,
    OUTSIDE,
    PLACES,
    SIDES,
    SPOTS,
    Effect,
    Feature,
)

FEWEST = 3
NEVER = SIDES + 1
"""A need that no die meets."""
ITEMS, EVENTS, ALERTS = DECKS = range(3)
ASSUMED_SABOTAGE = 0.85
"""The share of its turns on which the table supposes that a traitor sabotages."""


class Need(RuleGroup):
    search: int = rule(2, "The die that a search needs", 1, NEVER, origin="invented")
    clutter: int = rule(4, "The die that a search needs in a cluttered room", 1, NEVER, origin="invented")
    unlock: int = rule(4, "The die that opens a locked door", 1, NEVER, origin="invented")
    sealed: int = rule(5, "The die that opens a sealed exit", 1, NEVER, origin="invented")
    attack: int = rule(4, "The die that an attack needs", 1, NEVER, origin="invented")
    hack: int = rule(5, "The die that a hack needs", 1, NEVER, origin="invented")
    work: int = rule(4, "The die that work on the target or a task needs", 1, NEVER, origin="invented")
    sneak: int = rule(4, "The die that slips past guards, or shuts a window behind you", 1, NEVER, origin="invented")
    dodge: int = rule(4, "The die that avoids a wound", 1, NEVER, origin="invented")
    nerve: int = rule(4, "The die that keeps a risky action from raising detection", 1, NEVER, origin="invented")
    harm: int = rule(5, "The die with which a guard hits the target", 1, NEVER, origin="invented")
    sabotage: int = rule(3, "The die that makes trouble after sabotage", 1, NEVER, origin="invented")
    mishap: int = rule(6, "The die that makes trouble without sabotage", 1, NEVER, origin="invented")


class Noise(RuleGroup):
    """The designer states that three actions raise no detection, so `fumble`, `seen` and `blast` are 0."""

    risk: int = rule(1, "Detection for a risky action that fails its nerve roll", 0, 20, origin="invented")
    fumble: int = rule(0, "Detection for an unlock, attack or hack that rolls only ones", 0, 20, origin="invented")
    seen: int = rule(0, "Detection for being seen by guards", 0, 20, origin="invented")
    blast: int = rule(0, "Detection for blasting a wall", 0, 20, origin="invented")
    trouble: int = rule(2, "Detection for trouble while a traitor is hidden", 0, 20, origin="invented")


class Time(RuleGroup):
    by_crew: tuple[int, ...] = rule(
        (0, 1, 3, 4), "Turns added to clocks and countdowns with 3, 4, 5, 6 players", -50, 50, most=4, origin="invented"
    )
    trouble: int = rule(2, "Turns lost to trouble while a traitor is hidden", 0, 20, origin="invented")
    accusation: int = rule(2, "Turns lost to a false accusation", 0, 20, origin="invented")
    stall: int = rule(1, "Turns gained by stalling", 0, 20, origin="invented")


class Imposter(RuleGroup):
    decoys: int = rule(1, "Decoys dealt with the real target, after an imposter", 0, 4, origin="invented")
    guards: int = rule(1, "Guard chits dealt with it", 0, 3, origin="invented")


class Spot(NamedTuple):
    """A place, or the street. Each field is a set of places, but `stops` is a set of stops on the patrol route."""

    doors: I16
    locked: I16
    windows: I16
    stops: I16


class Face(NamedTuple):
    """What a card does. Most only move counters, and moving all three, mostly by 0, is faster than a branch."""

    row: I8
    detection: I8
    time: I8
    guards: I8
    effect: I8
    """Any other effect, or NOTHING."""
    amount: I8


class Rules(BaseRules):
    mission: str = rule(RANDOM, "The mission to play, or random")
    crew: tuple[str, ...] = rule(
        (), "Roles fixed for the first seats; the rest are dealt", most=MAX_SEATS, origin="inferred"
    )
    safe_actions: int = rule(3, "Actions in a turn that risk nothing", 0, 10)
    risky_actions: int = rule(1, "Further actions, each of which risks detection", 0, 10)
    events_per_turn: int = rule(1, "Events drawn after each turn", 0, MAX_ALERTS)
    alerts_by_level: tuple[int, ...] = rule(
        (0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4),
        "Alerts drawn at each level of detection, from 0; the track ends where the list does",
        0,
        MAX_ALERTS,
        most=MAX_LEVELS,
        origin="invented",
    )
    start_detection: int = rule(0, "Detection at the start", 0, MAX_LEVELS - 1, origin="inferred")
    dice: int = rule(1, "Dice in a roll, before perks and items; the best counts", 1, MAX_DICE, origin="invented")
    need: Need = Need()
    noise: Noise = Noise()
    time: Time = Time()
    imposter: Imposter = Imposter()
    health: int = rule(2, "Wounds that put a player down", 1, 20, origin="invented")
    start_items: int = rule(1, "Items that each player draws at the start", 0, 10, origin="invented")
    decoy_items: int = rule(1, "Items drawn for turning over a decoy", 0, 10, origin="invented")
    supply_items: int = rule(1, "Items drawn for searching a room with supplies", 0, 10, origin="invented")
    pace: int = rule(2, "Steps that the target can take in a turn", 0, 20, origin="invented")
    slow_pace: int = rule(1, "The same, for a slow target", 0, 20, origin="invented")
    patrol_steps: int = rule(1, "Stops that patrols advance after each turn", 0, 10, origin="invented")
    hack_calm: int = rule(2, "Detection removed by hacking the alarm", 0, 20, origin="invented")
    hack_chits: int = rule(1, "Chits shown by hacking the cameras", 0, PLACES, origin="invented")
    role_uses: int = rule(1, "Times in a turn that a role's own action may be taken", 0, 20, origin="invented")
    briefing: int = rule(2, "Safe actions that a briefing gives the next player", 0, 10, origin="invented")
    max_rounds: int = rule(200, "Rounds after which a game is a timeout", 1, 1_000_000, origin="invented")

    missions: tuple[Mission, ...] = sheet("sheets/missions.csv", "The missions", most=MAX_MISSIONS, origin="invented")
    maps: tuple[Place, ...] = sheet(
        "sheets/maps.csv", "Each mission's nine places", most=MAX_MISSIONS * PLACES, origin="invented"
    )
    rooms: tuple[Room, ...] = sheet(
        "sheets/rooms.csv", "Each mission's room chits", most=MAX_MISSIONS * PLACES, origin="invented"
    )
    snafus: tuple[Snafu, ...] = sheet(
        "sheets/snafus.csv", "The SNAFU matrix", most=MAX_MISSIONS * PLACES, origin="invented"
    )
    roles: tuple[Role, ...] = sheet("sheets/roles.csv", "The roles", most=MAX_ROLES, origin="invented")
    items: tuple[Item, ...] = sheet("sheets/items.csv", "The item deck", most=MAX_CARDS, origin="invented")
    events: tuple[Card, ...] = sheet("sheets/events.csv", "The event deck", most=MAX_CARDS, origin="invented")
    alerts: tuple[Card, ...] = sheet("sheets/alerts.csv", "The alert deck", most=MAX_CARDS, origin="invented")

    def check(self) -> None:
        if not self.alerts_by_level:
            raise ValueError("alerts_by_level is empty; it needs an entry for level 0 at least")
        if self.start_detection > self.top_level:
            raise ValueError(f"start_detection is {self.start_detection}, but alerts_by_level ends at {self.top_level}")
        if len(self.time.by_crew) <= self.players - FEWEST:
            raise ValueError(f"time.by_crew has no entry for {self.players} players")
        content.check_names(self.missions, self.rooms, self.roles)
        names = [mission.row_key for mission in self.missions]
        if slug(self.mission) not in (RANDOM, *names):
            raise ValueError(content.not_among("mission", self.mission, [*names, RANDOM]))
        rows: list[Place | Room | Snafu] = [*self.maps, *self.rooms, *self.snafus]
        for row in rows:
            content.require(row, "mission", "mission", [row.mission], names)
        for each in self.contents:
            self.check_crew(each.mission)

    def check_crew(self, mission: Mission) -> None:
        offered, fixed = [slug(role) for role in mission.roles], [slug(role) for role in self.crew]
        if len(offered) < self.players:
            raise mission.error("roles", f"{len(offered)} roles are too few for {self.players} players")
        if len(set(fixed)) < len(fixed) or len(fixed) > self.players:
            raise ValueError(f"crew must name at most {self.players} roles, each once")
        for role in fixed:
            if role not in offered:
                raise ValueError(f"crew: the mission '{mission.name}' has no '{role}'; it has {', '.join(offered)}")

    @cached_property
    def role_names(self) -> list[str]:
        return [role.row_key for role in self.roles]

    @cached_property
    def contents(self) -> list[Content]:
        """The missions in play. Only these need be complete, so a designer can work on one matrix at a time."""
        cards = [card.row_key for card in (*self.items, *self.events, *self.alerts)]
        joined = []
        for mission in self.missions:
            if slug(self.mission) in (RANDOM, mission.row_key):
                content.check_mission(mission, self.role_names, cards)
                rooms = content.rooms_of(mission, self.rooms)
                matrix = content.matrix_of(mission, rooms, self.snafus)
                roles = [self.role_names.index(slug(role)) for role in mission.roles]
                joined.append(Content(mission, content.map_of(mission, self.maps), rooms, matrix, roles))
        return joined

    @derived(MAX_MISSIONS)
    def played(self) -> list[Mission]:
        """`s.mission` counts within this list, as it does in each table below."""
        return [each.mission for each in self.contents]

    @derived(MAX_MISSIONS, PLACES)
    def matrix(self) -> list[list[Snafu]]:
        return [each.snafus for each in self.contents]

    @derived(MAX_MISSIONS, PLACES)
    def task_rooms(self) -> list[list[I8]]:
        return [
            [each.room_names.index(slug(row.task_room)) if row.task_room else NONE for row in each.snafus]
            for each in self.contents
        ]

    @derived(MAX_MISSIONS, SPOTS)
    def features(self) -> list[list[I8]]:
        return [[*(room.feature for room in each.rooms), Feature.NONE] for each in self.contents]

    @derived(MAX_MISSIONS, SPOTS)
    def spots(self) -> list[list[Spot]]:
        return [[*(_spot(each, place) for place in range(PLACES)), _street(each)] for each in self.contents]

    @derived(MAX_MISSIONS)
    def offered(self) -> list[int]:
        """The set of each mission's roles."""
        return [sum(1 << role for role in each.roles) for each in self.contents]

    @derived()
    def in_play(self) -> int:
        """The set of roles that some mission in play offers."""
        return sum({1 << role for each in self.contents for role in each.roles})

    @derived(MAX_SEATS)
    def fixed_roles(self) -> list[I8]:
        return [self.role_names.index(slug(role)) for role in self.crew]

    @derived(MAX_MISSIONS, len(DECKS), 2 * HALF_DECK)
    def decks(self) -> list[list[list[Face]]]:
        sheets = self.items, self.events, self.alerts
        faces = [[face_of(row, card.effect, card.amount) for row, card in enumerate(deck)] for deck in sheets]
        return [[[faces[deck][row] for row in each.cards(sheets[deck])] for deck in DECKS] for each in self.contents]

    @derived(MAX_CARDS)
    def item_faces(self) -> list[Face]:
        return [face_of(row, item.effect, item.amount) for row, item in enumerate(self.items)]

    @derived()
    def usable(self) -> int:
        """The set of items that can be used up for an effect."""
        return sum(1 << at for at, item in enumerate(self.items) if item.effect != Effect.NOTHING)

    @derived()
    def top_level(self) -> int:
        return len(self.alerts_by_level) - 1

    @derived()
    def extra_turns(self) -> int:
        return self.time.by_crew[self.players - FEWEST]

    @derived(NEVER + 1, MAX_DICE + 1)
    def odds(self) -> list[list[float]]:
        """The chance of success, by need and then by dice."""
        return [[1 - (max(need - 1, 0) / SIDES) ** dice for dice in range(MAX_DICE + 1)] for need in range(NEVER + 1)]

    @derived(MAX_LEVELS)
    def slope(self) -> list[float]:
        """The further alerts a turn that one level of detection brings, averaged round each level."""
        spans = [(max(level - 1, 0), min(level + 3, self.top_level)) for level in range(self.top_level + 1)]
        return [(self.alerts_by_level[high] - self.alerts_by_level[low]) / max(high - low, 1) for low, high in spans]

    @derived(2)
    def evidence(self) -> list[float]:
        """The log odds against a player of one quiet turn, and of one with trouble."""
        loyal = self.odds[self.need.mishap][1]
        traitor = ASSUMED_SABOTAGE * self.odds[self.need.sabotage][1] + (1 - ASSUMED_SABOTAGE) * loyal
        loyal, traitor = (min(max(chance, 0.001), 0.999) for chance in (loyal, traitor))
        return [math.log((1 - traitor) / (1 - loyal)), math.log(traitor / loyal)]


def face_of(row: int, effect: Effect, amount: int) -> Face:
    by = Counter({effect: amount})
    moves = by[Effect.NOISE] - by[Effect.CALM], by[Effect.DELAY] - by[Effect.AUTHORITIES], by[Effect.GUARD]
    return Face(row, *moves, Effect.NOTHING if any(moves) else effect, amount)


def _spot(each: Content, place: int) -> Spot:
    row = each.places[place]
    stops = sum(1 << stop for stop, number in enumerate(each.mission.route) if number == place + 1)
    doors = each.joined(place, "doors") | row.exit << OUTSIDE
    return Spot(doors, each.joined(place, "locked"), row.window << OUTSIDE, stops)


def _street(each: Content) -> Spot:
    exits = sum(row.exit << place for place, row in enumerate(each.places))
    return Spot(exits, 0, sum(row.window << place for place, row in enumerate(each.places)), 0)
