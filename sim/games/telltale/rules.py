"""The rules of Telltaletown, and its sheets with their names turned into numbers.

Sets of characters, places, props and objectives are bit masks. Objectives share one numbering:

    0 ... 19   primary: 2 * fate, plus 1 if it is the antagonist's
    20 ... 59  secondary: FIRST_SECONDARY + its row
"""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from sim import I8, I16, BaseRules, Row, RuleGroup, derived, rule, sheet, slug
from sim.games.telltale.rows import (
    LEADS,
    MAX_CARDS,
    MAX_CHARACTERS,
    MAX_FATES,
    MAX_OPENINGS,
    MAX_PLACES,
    MAX_PROPS,
    MAX_SECONDARIES,
    Action,
    Condition,
    Fate,
    Genre,
    Incident,
    Piece,
    Place,
    Secondary,
    Staged,
    check_columns,
)

FIRST_SECONDARY = 2 * MAX_FATES
OBJECTIVES = FIRST_SECONDARY + MAX_SECONDARIES
PRIMARIES = (1 << FIRST_SECONDARY) - 1
ANYWHERE = -1
LONGEST_PHASE = 20
MAX_ROUNDS = 3 * LONGEST_PHASE
PHASES = ("rising", "climax", "falling")
RISING = 0


class VetoedTurn(IntEnum):
    LOST = 0
    RETAKEN = 1


class GuessedSecondary(IntEnum):
    SCORES = 0
    VOID = 1


class Rounds(RuleGroup):
    rising: int = rule(7, "Rounds of rising action", 0, LONGEST_PHASE)
    climax: int = rule(2, "Rounds of climax", 0, LONGEST_PHASE)
    falling: int = rule(1, "Rounds of falling action", 0, LONGEST_PHASE)


class Push(RuleGroup):
    rising: int = rule(1, "Weight of a push in the rising action", 0, 20, origin="invented")
    climax: int = rule(3, "Weight of a push in the climax", 0, 20, origin="invented")
    falling: int = rule(2, "Weight of a push in the falling action", 0, 20, origin="invented")


class Points(RuleGroup):
    secondary: int = rule(2, "Points for achieving a secondary objective", 0, 100, origin="invented")
    primary_guess: int = rule(2, "Points for guessing a primary objective", 0, 100, origin="invented")
    secondary_guess: int = rule(2, "Points for guessing a secondary objective", 0, 100, origin="invented")


class Reward(RuleGroup):
    secondary: int = rule(1, "Vetoes for achieving a secondary objective", 0, 10, origin="invented")
    guess: int = rule(1, "Vetoes for a right guess", 0, 10, origin="invented")


class Forfeit(RuleGroup):
    cards: int = rule(1, "Action cards forfeited", 0, 10, origin="invented")
    vetoes: int = rule(1, "Vetoes forfeited", 0, 10, origin="invented")


class Script(NamedTuple):
    """What a row says about the town. `sort` is a card's effect, or an objective's test."""

    named: I16
    props: I16
    leads: I8
    """1 for the protagonist and 2 for the antagonist, who differ from game to game."""
    place: I8
    sort: I8
    number: I8


def find(row: Row, column: str, name: str, rows: Sequence[Row], extra: Sequence[str] = ()) -> int:
    names = [*(each.row_key for each in rows), *extra]
    if slug(name) not in names:
        raise row.error(column, f"'{name}' is not one of {', '.join(names).replace('_', ' ')}")
    return names.index(slug(name))


def mask_of(row: Row, column: str, names: Iterable[str], rows: Sequence[Row], extra: Sequence[str] = ()) -> int:
    return sum({1 << find(row, column, name, rows, extra) for name in names})


class Rules(BaseRules):
    rounds: Rounds = Rounds()
    hand: int = rule(4, "Action cards dealt to each player", 1, 12)
    replace_played: bool = rule(True, "Whether a played action card is replaced", origin="invented")
    vetoes: tuple[int, ...] = rule(2, "Vetoes that a player starts with", 0, 20, by_seat=True)
    secondaries_each: int = rule(3, "Secondary objectives dealt to each player", 0, 6)
    push: Push = Push()
    fate_threshold: int = rule(4, "The total at which a fate comes true", 0, 100, origin="invented")
    points: Points = Points()
    reward: Reward = Reward()
    wrong_guess: Forfeit = Forfeit()
    guessed: Forfeit = Forfeit()
    guesses_per_turn: int = rule(1, "Guesses that each player may make after a turn", 0, 10, origin="invented")
    guess_needs_stake: bool = rule(False, "Whether a player with nothing to forfeit may not guess", origin="inferred")
    guess_after_skip: bool = rule(False, "Whether guesses follow a skipped turn too", origin="invented")
    vetoed_turn: VetoedTurn = rule("lost", "Whether a vetoed player plays another card", origin="inferred")
    guessed_secondary: GuessedSecondary = rule("scores", "Whether a guessed secondary still counts", origin="invented")

    places: tuple[Place, ...] = sheet(
        "sheets/places.csv", "The places; seven are stated", most=MAX_PLACES, origin="invented"
    )
    characters: tuple[Piece, ...] = sheet(
        "sheets/characters.csv",
        "The characters, who are stated, and where they start",
        most=MAX_CHARACTERS,
        origin="invented",
    )
    props: tuple[Piece, ...] = sheet(
        "sheets/props.csv", "The props; three are stated", most=MAX_PROPS, origin="invented"
    )
    genres: tuple[Genre, ...] = sheet("sheets/genres.csv", "The genre cards", most=MAX_OPENINGS, origin="invented")
    incidents: tuple[Incident, ...] = sheet(
        "sheets/incidents.csv", "The inciting incidents", most=MAX_OPENINGS, origin="invented"
    )
    actions: tuple[Action, ...] = sheet(
        "sheets/actions.csv", "The action cards; four are stated", most=MAX_CARDS, origin="invented"
    )
    fates: tuple[Fate, ...] = sheet(
        "sheets/fates.csv", "The fates: a primary objective for each lead", most=MAX_FATES, origin="invented"
    )
    secondaries: tuple[Secondary, ...] = sheet(
        "sheets/secondaries.csv", "The secondary objectives; two are stated", most=MAX_SECONDARIES, origin="invented"
    )

    def check(self) -> None:
        if not self.phase:
            raise ValueError("rounds.rising, rounds.climax and rounds.falling are all 0, and a game needs a round")
        self.check_sizes()
        for character in self.characters:
            if character.row_key in LEADS:
                raise character.error("name", f"'{character.name}' is a part that is dealt; choose another name")
        for incident in self.incidents:
            if not incident.place:
                raise incident.error("place", "an incident needs a place")
        cards: tuple[Action | Secondary, ...] = (*self.actions, *self.secondaries)
        for card in cards:
            check_columns(card)
        # Working the tables out looks every name up.
        _ = self.homes, self.prop_homes, self.eased, self.openings, self.takers, self.demands, self.goals

    def check_sizes(self) -> None:
        for name, fewest, why in (
            ("places", 2, "to move between"),
            ("characters", 2, "for the two leads"),
            ("props", 1, "for the town"),
            ("genres", 1, "to draw from"),
            ("incidents", 1, "to draw from"),
            ("actions", 1, "to draw from"),
            ("fates", (self.players + 1) // 2, f"to deal {self.players} players a primary objective each"),
            ("secondaries", self.players * self.secondaries_each, f"to deal each player {self.secondaries_each}"),
        ):
            rows = getattr(self, name)
            if len(rows) < fewest:
                problem = f"{fewest} or more {name} are needed {why}, and the sheet has {len(rows)}"
                raise rows[0].sheet_error(problem) if rows else ValueError(problem)
        cards = sum(card.copies for card in self.actions)
        if cards < self.players * self.hand:
            raise self.actions[0].sheet_error(f"{cards} cards are too few to deal {self.players} hands of {self.hand}")

    def script(self, row: Staged, sort: int = 0, number: int = 0) -> Script:
        cast = mask_of(row, "characters", row.characters, self.characters, LEADS)
        place = find(row, "place", row.place, self.places) if row.place else ANYWHERE
        props = mask_of(row, "props", row.props, self.props)
        return Script(cast & self.everyone, props, cast >> len(self.characters), place, sort, number)

    @derived()
    def everyone(self) -> int:
        return (1 << len(self.characters)) - 1

    @derived()
    def everywhere(self) -> int:
        return (1 << len(self.places)) - 1

    @derived()
    def every_prop(self) -> int:
        return (1 << len(self.props)) - 1

    @derived()
    def every_primary(self) -> int:
        return (1 << 2 * len(self.fates)) - 1

    @derived()
    def every_secondary(self) -> int:
        return (1 << len(self.secondaries)) - 1 << FIRST_SECONDARY

    @derived(MAX_CHARACTERS)
    def homes(self) -> list[I8]:
        return [find(row, "start", row.start, self.places) for row in self.characters]

    @derived(MAX_PROPS)
    def prop_homes(self) -> list[I8]:
        return [find(row, "start", row.start, self.places) for row in self.props]

    @derived(MAX_OPENINGS)
    def eased(self) -> list[I16]:
        """The fates of each genre."""
        return [mask_of(row, "fates", row.fates, self.fates) for row in self.genres]

    @derived(MAX_OPENINGS)
    def openings(self) -> list[Script]:
        return [self.script(row) for row in self.incidents]

    @derived(MAX_OPENINGS)
    def takers(self) -> list[Script]:
        """Who takes the props of each incident, if anyone."""
        casts = [mask_of(row, "holder", filter(None, [row.holder]), self.characters, LEADS) for row in self.incidents]
        return [Script(cast & self.everyone, 0, cast >> len(self.characters), ANYWHERE, 0, 0) for cast in casts]

    @derived(MAX_CARDS)
    def demands(self) -> list[Script]:
        return [self.script(row, row.effect, row.count) for row in self.actions]

    @derived(OBJECTIVES)
    def goals(self) -> list[Script]:
        """For a primary objective, the scene in which it can be pushed; for a secondary, its condition."""
        scenes = [self.script(row, Condition.TOGETHER) for row in self.fates]
        goals = [scene._replace(leads=scene.leads | lead) for scene in scenes for lead in (1, 2)]
        goals += [Script(0, 0, 0, 0, 0, 0)] * (FIRST_SECONDARY - len(goals))
        return goals + [self.script(row, row.test, row.count or len(self.characters)) for row in self.secondaries]

    def about(self, concerned: Iterable[object]) -> int:
        """The objectives in play, of those for which `concerned` is true."""
        deck = self.every_primary | self.every_secondary
        return deck & sum(1 << objective for objective, concern in enumerate(concerned) if concern)

    @derived()
    def about_leads(self) -> int:
        return self.about(goal.leads for goal in self.goals)

    @derived(MAX_CHARACTERS)
    def about_character(self) -> list[int]:
        return [self.about(goal.named >> who & 1 for goal in self.goals) for who in range(MAX_CHARACTERS)]

    @derived(MAX_PLACES)
    def about_place(self) -> list[int]:
        """The objectives that depend on who is at each place, whoever they are."""
        counting = Condition.ALONE, Condition.CROWD, Condition.APART, Condition.PAIRS
        return [
            self.about(goal.sort in counting and goal.place in (place, ANYWHERE) for goal in self.goals)
            for place in range(MAX_PLACES)
        ]

    @derived(MAX_PROPS)
    def about_prop(self) -> list[int]:
        counting = Condition.HOARD, Condition.SHARED
        return [
            self.about(goal.props >> prop & 1 or goal.sort in counting for goal in self.goals)
            for prop in range(MAX_PROPS)
        ]

    @derived(MAX_ROUNDS)
    def phase(self) -> list[I8]:
        """The phase of each round, from round 1."""
        return [number for number, name in enumerate(PHASES) for _ in range(getattr(self.rounds, name))]

    @derived(MAX_ROUNDS)
    def weight(self) -> list[I8]:
        return [getattr(self.push, PHASES[phase]) for phase in self.phase]

    @derived(MAX_ROUNDS)
    def weight_after(self) -> list[I16]:
        """What one player could push in all the later rounds."""
        return [sum(self.weight[played + 1 :]) for played in range(len(self.weight))]
