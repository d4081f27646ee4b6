"""The things that get a worth: every row of every sheet, or else whatever the actions name."""

from typing import Any, NamedTuple

from sim.backends.action_names import name_of
from sim.backends.spec import COSTS
from sim.contract.rules import BaseRules
from sim.contract.values import plain
from sim.engine.bans import Pattern
from sim.sheets.own import sheet_fields
from sim.variants.catalogue import cards_of
from sim.variants.syntax import Setting
from sim.variants.variant import Variant


class Card(NamedTuple):
    group: str
    """Its sheet, or else the kind of action that takes it."""
    key: str
    title: str
    row: Any = None
    patterns: tuple[Pattern, ...] = ()
    """For actions that are only numbers."""

    @property
    def names(self) -> set[str]:
        """What a state or an action may call it."""
        keys = [str(plain(getattr(self.row, column))) for column in self.row.key_columns] if self.row else []
        return {self.title, self.key, " ".join(keys)} - {""}

    @property
    def numbers(self) -> dict[str, float]:
        """The columns that say what it does, or what it costs."""
        fixed = {"copies", *(self.row.key_columns if self.row else ())}
        return {name: value for name, value in self.row or () if type(value) in (int, float) and name not in fixed}

    @property
    def cost_column(self) -> str:
        return next((column for column in COSTS if column in self.numbers), "")

    @property
    def cost(self) -> float | None:
        return self.numbers.get(self.cost_column)

    def setting(self, column: str, value: Any) -> Setting:
        return Setting(f"{self.group}.{self.key}.{column}", value)

    def under(self, rules: BaseRules) -> "Card":
        rows = getattr(rules, self.group) if self.row else ()
        return self._replace(row=next((row for row in rows if row.row_key == self.key), None))


def is_deck(rows: Any) -> bool:
    return any(hasattr(row, column) for row in rows[:1] for column in ("copies", *COSTS))


def cards_in(variant: Variant, rules: BaseRules) -> list[Card]:
    sheets = {name: getattr(rules, name) for name in sheet_fields(type(rules))}
    actions, patterns = cards_of(variant, rules), dict[tuple[str, str], tuple[Pattern, ...]]()
    for each in actions:
        if not each.pattern.card:
            patterns[each.sheet, each.name] = (*patterns.get((each.sheet, each.name), ()), each.pattern)
    cards = [
        Card(
            sheet,
            row.row_key,
            name_of(row) or row.row_key.replace(".", " "),
            row,
            patterns.get((sheet, row.row_key), ()),
        )
        for sheet, rows in sheets.items()
        for row in rows
        if getattr(row, "copies", True)
    ]
    has_rows = any(map(is_deck, sheets.values())) or any(each.primary and each.sheet for each in actions)
    loose = [each for each in actions if each.primary and not each.sheet and not has_rows]
    return cards + [Card("cards", each.name, each.title, None, patterns.get(("", each.name), ())) for each in loose]
