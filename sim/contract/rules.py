"""Rules as data. They are checked by pydantic and packed into a record, so changing one never recompiles."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Self, TypeVar

import pydantic

from sim.contract.records import MAX_PLAYERS
from sim.contract.values import WIDEST, About, Origin, about, checked, described

T = TypeVar("T")

MAX_LENGTH = 10_000_000


def rule(
    default: Any,
    meaning: str,
    low: float = 0,
    high: float = WIDEST,
    *,
    origin: Origin = "stated",
    most: int = 16,
    by_seat: bool = False,
) -> Any:
    """Declare a rule, or a bot's parameter.

    `low` and `high` bound a number, or each item of a list, which has at most `most` items. A `by_seat` list
    may be given as one number for all, and reaches the game with one item for each seat.
    """
    return described(default, About(meaning, low, high, origin, MAX_PLAYERS if by_seat else most, by_seat))


class Derived(cached_property[T]):
    """A value that `derived` declared."""

    lengths: tuple[int, ...] = ()


def derived(*lengths: int) -> Callable[[Callable[[Any], T]], cached_property[T]]:
    """Declare a table that ordinary Python works out once from the rules, and that compiled code then reads.

    The method's return annotation gives the type; `lengths` gives the most items at each level of list.
    """

    def declare(method: Callable[[Any], T]) -> cached_property[T]:
        table = Derived(method)
        table.lengths = lengths
        return table

    return declare


class Slot:
    """Space in a packed record that no user sets. `remember` and `workspace` declare it."""

    def __init__(self, kind: Any, count: Callable[[Any], int] | None = None) -> None:
        self.kind = kind
        self.count = count


class RuleGroup(pydantic.BaseModel):
    """Rules under one name, as in `move_cost.inner`."""

    model_config = pydantic.ConfigDict(
        frozen=True, extra="forbid", validate_default=True, ignored_types=(Slot, Derived), defer_build=True
    )

    @pydantic.field_validator("*", mode="before")
    @classmethod
    def _check_value(cls, value: Any, info: pydantic.ValidationInfo) -> Any:
        field = cls.model_fields[str(info.field_name)]
        limits = about(field)
        result = checked(field.annotation, limits, value)
        if not limits.by_seat:
            return result
        players = info.data.get("players", MAX_PLAYERS)
        if not isinstance(value, list | tuple):
            return result * players
        if len(result) < players:
            raise ValueError(f"{list(result)} has no item for seat {len(result) + 1}, and there are {players} players")
        return result[:players]

    @pydantic.model_validator(mode="after")
    def _check_together(self) -> Self:
        self.check()
        return self

    def check(self) -> None:
        """Override this to raise ValueError if the values contradict each other."""


class BaseRules(RuleGroup):
    """What every game's rules begin with. A game may declare the two limits again with other defaults."""

    players: int = rule(2, "Seats at the table", 1, MAX_PLAYERS)
    max_rounds: int = rule(1000, "Rounds after which a game is a timeout", 1, MAX_LENGTH, origin="invented")
    max_actions: int = rule(100_000, "Actions after which a game is a timeout", 1, MAX_LENGTH, origin="invented")
