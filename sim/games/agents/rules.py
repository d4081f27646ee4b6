"""The rules and sheets of Quantum Entanglement Agents, and the tables that follow from them."""

from enum import IntEnum
from functools import cached_property
from itertools import product
from statistics import pstdev
from typing import ClassVar, NamedTuple

from sim import I8, BaseRules, Row, RuleGroup, column, derived, rule, sheet

MAX_STAGES, MAX_REALITIES, MAX_CHOICES = 12, 6, 6
MAX_DOOMS = 24
MAX_PULL = 99
MAX_SUM = MAX_STAGES * MAX_PULL
GOALS = 3


class Card(IntEnum):
    SWITCH = 0
    SHIFT = 1
    SPIN = 2
    SYNC = 3
    SUSPEND = 4
    STAGE = 5


class World(IntEnum):
    WAR = 0
    TREATY = 1


class Fate(IntEnum):
    NONE_DEAD = 0
    ONE_DEAD = 1
    BOTH_DEAD = 2


class Bond(IntEnum):
    ENMITY = 0
    LOVE = 1


class Tiebreak(IntEnum):
    ONCE = 0
    REPEAT = 1


ENDINGS = tuple(product(World, Fate, Bond))
ENDING_COUNT = len(ENDINGS)
WORLD_STEP, FATE_STEP = len(Fate) * len(Bond), len(Bond)
"""An ending's number is world * WORLD_STEP + fate * FATE_STEP + bond."""


class CardRow(Row):
    name: Card = column("The Entanglement card", aliases=("card",))
    copies: int = column("Copies in the deck", 0, 100, blank=1)


class Doom(Row):
    name: str = column("What the Doom card is called")
    world: World = column("Its goal for the world")
    agents: Fate = column("Its goal for the agents' lives")
    bond: Bond = column("Its goal for the agents' feelings")


class Choice(Row):
    key_columns: ClassVar[tuple[str, ...]] = ("stage", "reality", "choice")

    stage: int = column("The stage of the story", 1, MAX_STAGES)
    reality: int = column("The reality within the stage", 1, MAX_REALITIES)
    choice: int = column("The number on the die", 1, MAX_CHOICES)
    treaty: int = column("Pull toward a treaty; below 0, toward war", -MAX_PULL, MAX_PULL, blank=0)
    death: int = column("Pull toward the agents' deaths; below 0, toward life", -MAX_PULL, MAX_PULL, blank=0)
    love: int = column("Pull toward love; below 0, toward enmity", -MAX_PULL, MAX_PULL, blank=0)
    bonus: int = column("Cards drawn by whoever sets a die to it", 0, 9, blank=0)


class Pull(NamedTuple):
    treaty: I8
    death: I8
    love: I8
    bonus: I8


class Threshold(RuleGroup):
    treaty: int = rule(1, "The least treaty sum that averts the war", -MAX_SUM, MAX_SUM, origin="invented")
    one_dead: int = rule(-1, "The least death sum that kills an agent", -MAX_SUM, MAX_SUM, origin="invented")
    both_dead: int = rule(2, "The least death sum that kills both", -MAX_SUM, MAX_SUM, origin="invented")
    love: int = rule(1, "The least love sum at which they fall in love", -MAX_SUM, MAX_SUM, origin="invented")

    def check(self) -> None:
        if self.one_dead > self.both_dead:
            raise ValueError(f"one_dead is {self.one_dead}, which is above both_dead, {self.both_dead}")


class Rules(BaseRules):
    stages: int = rule(12, "Stages in the story", 1, MAX_STAGES)
    realities: int = rule(6, "Realities in a stage", 1, MAX_REALITIES)
    choices: int = rule(6, "Choices in a reality, one for each number on a die", 1, MAX_CHOICES)
    setup_stages: int = rule(5, "Stages that get a die in the set-up", 1, MAX_STAGES)
    setup_draw: int = rule(2, "Cards drawn before setting a die in the set-up", 0, 20)
    open_stages: int = rule(9, "The most stages that are open at once", 1, MAX_STAGES)
    turn_draw: int = rule(2, "Cards drawn at the start of a turn", 0, 20)
    plays_per_turn: int = rule(1, "Plays in a turn, without Suspend", 1, 10)
    suspend_limit: int = rule(100, "The most Suspend cards in one turn", 0, 100, origin="inferred")
    bonus_cards: bool = rule(True, "Whether choices give their bonus cards")
    threshold: Threshold = Threshold()
    hand_limit: int = rule(0, "Cards that may be kept at the end of a turn; 0 is no limit", 0, 100, origin="inferred")
    forced_stage: bool = rule(False, "Whether a round without a Stage card advances the present", origin="inferred")
    tiebreak: Tiebreak = rule("once", "Whether a tie after the extra round is shared or played on", origin="inferred")
    reveal_at_tie: bool = rule(False, "Whether a tie shows the Doom cards, or only the scores", origin="invented")
    max_rounds: int = rule(100, "Rounds after which a game has stalled: a timeout", 1, 1_000_000, origin="invented")

    cards: tuple[CardRow, ...] = sheet("sheets/cards.csv", "The Entanglement deck", most=len(Card), origin="invented")
    dooms: tuple[Doom, ...] = sheet("sheets/dooms.csv", "The Doom cards", most=MAX_DOOMS, origin="invented")
    story: tuple[Choice, ...] = sheet(
        "sheets/story.csv",
        "Every choice on the board",
        most=MAX_STAGES * MAX_REALITIES * MAX_CHOICES,
        origin="invented",
    )

    def check(self) -> None:
        for name in ("stages", "open_stages"):
            if self.setup_stages > getattr(self, name):
                raise ValueError(f"setup_stages is {self.setup_stages}, but {name} is only {getattr(self, name)}")
        if len(self.dooms) < self.players:
            raise self.dooms[0].sheet_error(f"{len(self.dooms)} Doom cards are too few for {self.players} players")
        for place in product(range(self.stages), range(self.realities), range(self.choices)):
            if place not in self.choice_at:
                missing = "stage {}, reality {}, choice {}".format(*(number + 1 for number in place))
                raise self.story[0].sheet_error(f"there is no row for {missing}; every choice on the board needs one")

    @cached_property
    def choice_at(self) -> dict[tuple[int, ...], Choice]:
        return {(row.stage - 1, row.reality - 1, row.choice - 1): row for row in self.story}

    @derived(len(Card))
    def copies(self) -> list[I8]:
        return [sum(row.copies for row in self.cards if row.name == card) for card in Card]

    @derived(MAX_STAGES, MAX_REALITIES, MAX_CHOICES)
    def pulls(self) -> list[list[list[Pull]]]:
        def pull(row: Choice) -> Pull:
            return Pull(row.treaty, row.death, row.love, row.bonus if self.bonus_cards else 0)

        realities, numbers = range(self.realities), range(self.choices)
        return [
            [[pull(self.choice_at[stage, reality, number]) for number in numbers] for reality in realities]
            for stage in range(self.stages)
        ]

    @derived(GOALS)
    def usual_pull(self) -> list[float]:
        """The size of an ordinary pull on each plot line, so that bots suit a sheet of any scale."""
        pulls = [pull for stage in self.pulls for reality in stage for pull in reality]
        return [max(pstdev(float(pull[line]) for pull in pulls), 0.1) for line in range(GOALS)]

    @derived(MAX_DOOMS, ENDING_COUNT)
    def goals(self) -> list[list[I8]]:
        """The goals that each Doom card meets in each ending."""
        return [
            [(doom.world == world) + (doom.agents == fate) + (doom.bond == bond) for world, fate, bond in ENDINGS]
            for doom in self.dooms
        ]

    @derived(MAX_DOOMS, MAX_DOOMS, ENDING_COUNT)
    def beats(self) -> list[list[list[float]]]:
        """Whether one Doom card beats another in each ending. A tie is half."""
        return [
            [[(1 + (mine > theirs) - (mine < theirs)) / 2 for mine, theirs in zip(own, other)] for other in self.goals]
            for own in self.goals
        ]
