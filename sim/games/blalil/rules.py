"""The rules of Blalil, and the tables that follow from them."""

from enum import IntEnum
from functools import cached_property
from math import comb
from typing import ClassVar, NamedTuple

from sim import I8, I16, BaseRules, Row, RuleGroup, column, derived, members, rule, sheet
from sim.games.blalil.scroll import (
    BLANK,
    MAX_COLUMNS,
    MAX_OUTCOMES,
    MAX_ROWS,
    MAX_STAGES,
    MAX_STEPS,
    STAGE_NAMES,
    Stage,
    next_row,
)

MAX_MOMENTS = MAX_STAGES * (MAX_STEPS + 1)
EVEN_ROWS = sum(1 << row for row in range(0, MAX_ROWS, 2))


class StageStart(IntEnum):
    CONTINUE = 0
    RECENTRE = 1


class Draft(IntEnum):
    SEAT_ORDER = 0
    SNAKE = 1
    RANDOM = 2


class OnlyChanges(IntEnum):
    ROLL = 0
    WAIT = 1


class Die(RuleGroup):
    up: int = rule(2, "Faces of the die that show UP", 0, 20)
    down: int = rule(2, "Faces that show DOWN", 0, 20)
    back: int = rule(1, "Faces that show BACK", 0, 20)
    diverge: int = rule(1, "Faces that show DIVERGE", 0, 20)


class Outcome(Row):
    key_columns: ClassVar[tuple[str, ...]] = ("stage", "row")

    stage: Stage = column("The life event", aliases=("event",))
    row: int = column("The row of the scroll, from 1 at the top", 1, MAX_ROWS)
    points: int = column("Points for holding this card if Blalil gets there", 0, 1000)


class Section(NamedTuple):
    """One stage's part of the scroll."""

    steps: I8
    column: I8
    """The column that it starts from."""
    moment: I8
    """Its first moment. A stage has one for each step and one for arriving, since `recentre` moves the tracker."""
    outcomes: I16
    """The rows of its event that Blalil can reach."""


class Rules(BaseRules):
    rows: int = rule(13, "Rows of the scroll; Blalil starts in the middle one", 2, MAX_ROWS, origin="invented")
    steps: tuple[int, ...] = rule(
        (4, 5, 6, 7), "Steps to each life event", 1, MAX_STEPS, most=MAX_STAGES, origin="invented"
    )
    stage_start: StageStart = rule("continue", "Where each later stage begins", origin="inferred")
    points: tuple[Outcome, ...] = sheet(
        "sheets/points.csv", "Points by life event and row", most=MAX_STAGES * MAX_ROWS, origin="invented"
    )
    copies: int = rule(2, "Cards for each outcome", 1, 8)
    draft: Draft = rule("seat_order", "The order in which each event's cards are picked", origin="invented")
    trumps: int = rule(1, "Times in a stage that a player may vote MOTHER KNOWS BEST", 0, MAX_STEPS)
    die: Die = Die()
    only_changes: OnlyChanges = rule("roll", "A tracker whose votes are all CHANGE CARD", origin="inferred")
    # The limit keeps the state's counts of steps and rolls within 16 bits.
    max_rounds: int = rule(1000, "Votes after which a game is a timeout", 1, 10_000, origin="invented")

    def check(self) -> None:
        if not self.steps:
            raise ValueError("steps is empty; give the steps of one to four stages, like [4, 5, 6, 7]")
        if self.die.up + self.die.down + self.die.diverge == 0:
            raise ValueError("the die needs a face of up, down or diverge, since back is rolled again at the start")
        for outcome in self.points:
            if outcome.row > self.rows:
                problem = f"{outcome.row} is off a scroll of {self.rows} rows; give the sheet that fits it"
                raise outcome.error("row", problem)
        listed = {(outcome.stage.value, outcome.row - 1) for outcome in self.points}
        for stage, row in self.cards:
            if (stage, row) not in listed:
                problem = f"there are no points for {STAGE_NAMES[stage]}, row {row + 1}, which Blalil can reach"
                raise self.points[0].sheet_error(problem) if self.points else ValueError(problem)
        for name, section in zip(STAGE_NAMES, self.sections):
            cards = self.copies * section.outcomes.bit_count()
            if cards < self.players:
                raise ValueError(f"{name} has {cards} cards for {self.players} players; raise copies or steps")

    @derived()
    def middle(self) -> int:
        return (self.rows - 1) // 2

    @derived(MAX_COLUMNS)
    def spaces(self) -> list[int]:
        """The rows of each column that a tracker can step onto."""
        columns = [1 << self.middle]
        for steps in self.steps:
            rows = 1 << self.middle if self.stage_start == StageStart.RECENTRE else columns[-1]
            for _ in range(steps):
                rows = (rows << 1 | rows >> 1) & (1 << self.rows) - 1
                columns.append(rows)
        return columns

    @derived(MAX_STAGES)
    def sections(self) -> list[Section]:
        starts = [sum(self.steps[:stage]) for stage in range(len(self.steps))]
        return [
            Section(steps, start, start + stage, self.spaces[start + steps])
            for stage, (steps, start) in enumerate(zip(self.steps, starts))
        ]

    @cached_property
    def cards(self) -> list[tuple[int, int]]:
        """The stage and row of every outcome in play."""
        return [(stage, row) for stage, section in enumerate(self.sections) for row in members(section.outcomes)]

    @derived(MAX_STAGES, MAX_ROWS)
    def pay(self) -> list[list[int]]:
        table = [[0] * MAX_ROWS for _ in Stage]
        for outcome in self.points:
            table[outcome.stage][outcome.row - 1] = outcome.points
        return table

    @derived()
    def sway(self) -> float:
        """What one vote adds to the even chance of a step going its way, if the others toss coins."""
        others = self.players - 1
        return comb(others, others // 2) / (2 << others)

    @derived(MAX_STAGES, BLANK + 1, MAX_MOMENTS, MAX_OUTCOMES)
    def worth(self) -> list[list[list[list[float]]]]:
        """Expected points of a card whose holder votes for it: [stage][card][moment][row // 2].

        BLANK is worth the mean of the stage's cards.
        """
        table = []
        for stage, section in enumerate(self.sections):
            cards = {card: self.worth_of(stage, card) for card in members(section.outcomes)}
            mean = [[sum(space) / len(cards) for space in zip(*moment)] for moment in zip(*cards.values())]
            table.append([*(cards.get(card, []) for card in range(BLANK)), mean])
        return table

    def worth_of(self, stage: int, card: int) -> list[list[float]]:
        """One card's expected points from each space, worked backward from its event."""
        values = [float(self.pay[stage][card] * (row == card)) for row in range(self.rows)]
        moments = []
        for section in reversed(self.sections[: stage + 1]):
            for step in range(section.steps, 0, -1):
                parity = 0 if self.spaces[section.column + step] & EVEN_ROWS else 1
                moments.append(values[parity::2])
                forks = (
                    (values[next_row(row, False, self.rows)], values[next_row(row, True, self.rows)])
                    for row in range(self.rows)
                )
                values = [(up + down) / 2 + self.sway * abs(up - down) for up, down in forks]
            moments.append(values[1 - parity :: 2])
            if self.stage_start == StageStart.RECENTRE:
                values = [values[self.middle]] * self.rows
        return moments[::-1]

    @derived(MAX_STAGES, MAX_ROWS)
    def appeal(self) -> list[list[float]]:
        """A guess at how often each card is drafted: mostly by expected points, but none is ruled out."""
        table = []
        for stage, section in enumerate(self.sections):
            worths = {card: self.worth[stage][card][0][self.middle // 2] for card in members(section.outcomes)}
            best = max(worths.values()) or 1.0
            weights = [0.1 + (worths[card] / best) ** 4 if card in worths else 0.0 for card in range(MAX_ROWS)]
            table.append([weight / sum(weights) for weight in weights])
        return table
