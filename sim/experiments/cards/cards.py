"""The things that get a worth: every row of every sheet, or else whatever the actions name."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sim.backends.action_names import name_of
from sim.backends.lookups.tables import Deck, columns_in, titles_of
from sim.backends.spec import COSTS, cost_of, namesakes, purses_of, title_of
from sim.backends.usage import usage_of
from sim.contract.rules import BaseRules
from sim.contract.sheets import Row, slug
from sim.engine.arm import Arm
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
    costs: tuple[str, ...] = ()
    """The columns that are paid for it."""
    fixed_cost: float | None = None
    """Of one that is written in the code."""
    alias: str = ""
    """What a view calls it, if a card of another sheet has its name."""
    is_looked_up: bool = False
    """The state does not hold its name."""
    written: tuple[tuple[str, Any], ...] = ()
    """Its columns, if a table of the code has them. No study can change those."""

    @property
    def names(self) -> set[str]:
        """What a state or an action may call it."""
        return {self.alias} if self.alias else {self.title, self.key, title_of(self.row) if self.row else ""} - {""}

    @property
    def amounts(self) -> dict[str, float]:
        """The columns that say what it does, or what it costs."""
        fixed, cells = {"copies", *(self.row.key_columns if self.row else ())}, self.row or self.written
        return {name: value for name, value in cells if type(value) in (int, float) and name not in fixed}

    @property
    def numbers(self) -> dict[str, float]:
        """Those that can be changed."""
        return self.amounts if self.row else {}

    @property
    def cost_column(self) -> str:
        """That in which its cost is changed."""
        return max((each for each in self.costs if each in self.numbers), key=self.numbers.__getitem__, default="")

    @property
    def cost(self) -> float | None:
        cells = (_amount(getattr(self.row, column, dict(self.written).get(column))) for column in self.costs)
        paid = [each for each in cells if each is not None]
        return sum(paid) if paid else self.fixed_cost

    def setting(self, column: str, value: Any) -> Setting:
        return Setting(f"{self.group}.{self.key}.{column}", value)

    def dearer(self, more: float) -> Setting:
        return self.setting(self.cost_column, max(self.numbers[self.cost_column] + more, 0))

    def under(self, rules: BaseRules) -> "Card":
        rows = getattr(rules, self.group) if self.row else ()
        return self._replace(row=next((row for row in rows if row.row_key == self.key), None))


def _amount(cell: Any) -> float | None:
    """A number; or of goods, such as `(WOOD, WOOD, STONE)`, "WWS" or `(2, 1)`, how many there are."""
    if isinstance(cell, dict):
        return _amount(tuple(cell.values()))
    if isinstance(cell, tuple | list):
        return sum(each if type(each) in (int, float) else 1 for each in cell)
    return len(cell) if type(cell) is str else cell if type(cell) in (int, float) else None


def _can_be_paid(column: str, rows: Sequence[Row]) -> bool:
    """A text must be the whole cost, with a capital for each good. "2W" may be two goods or three."""
    texts = [cell for row in rows if type(cell := getattr(row, column)) is str]
    return not texts or (column in COSTS and all(re.fullmatch("[A-Z]*", each) for each in texts))


def is_deck(rows: Any) -> bool:
    return any(column == "copies" or names_a_cost(column) for row in rows[:1] for column in dir(row))


def names_a_cost(column: str) -> bool:
    return not set(column.split("_")).isdisjoint(COSTS)


def _named_costs(columns: Sequence[str]) -> tuple[str, ...]:
    """The column `cost` or `price`; or else all with such a word in their names."""
    return tuple(each for each in COSTS if each in columns)[:1] or tuple(filter(names_a_cost, columns))


def costs_of(arm: Arm, rows: Sequence[Row]) -> tuple[str, ...]:
    """Those that are named as such; or else all that seats pay."""
    columns = [each for each in type(rows[0]).model_fields if _can_be_paid(each, rows)]
    if named := _named_costs(columns):
        return named
    paid = usage_of(arm.game, arm.backend.unit()).paid_from(purses_of(arm.game.state))
    return tuple(each for each in columns if each in paid)


def rows_without_copies(rules: BaseRules) -> list[str]:
    rows = (row for sheet in sheet_fields(type(rules)) for row in getattr(rules, sheet))
    return [title_of(row) for row in rows if not getattr(row, "copies", True)]


def cards_in(variant: Variant, arm: Arm) -> list[Card]:
    rules = arm.rules
    sheets = {name: getattr(rules, name) for name in sheet_fields(type(rules))}
    actions, patterns = cards_of(variant, rules), dict[tuple[str, str], tuple[Pattern, ...]]()
    for each in actions:
        if not each.pattern.card:
            patterns[each.sheet, each.name] = (*patterns.get((each.sheet, each.name), ()), each.pattern)
    costs = {name: costs_of(arm, rows) for name, rows in sheets.items() if rows}
    aliases = namesakes(rules)
    cards = [
        Card(
            sheet,
            row.row_key,
            name_of(row) or row.row_key.replace(".", " "),
            row,
            patterns.get((sheet, row.row_key), ()),
            costs[sheet],
            alias=aliases.get(row, ""),
        )
        for sheet, rows in sheets.items()
        for row in rows
        if getattr(row, "copies", True)
    ]
    has_rows = any(map(is_deck, sheets.values())) or any(each.primary and each.sheet for each in actions)
    if has_rows:
        return cards
    loose = [
        Card("cards", each.name, each.title, None, patterns.get(("", each.name), ()), fixed_cost=each.cost)
        for each in actions
        if each.primary and not each.sheet
    ]
    written = [
        Card("cards" if group == "dict" else slug(group), slug(title), title, fixed_cost=cost_of(value))
        for group, title, value in arm.spec.written_cards
    ]
    return cards + _with_decks(loose or written, arm.backend.decks(rules))


def _with_decks(named: list[Card], decks: Sequence[Deck]) -> list[Card]:
    """Of the other things that the actions name, those are left out that are goods, or only another name for a card."""
    dealt = [card for deck in decks for card in _cards_in(deck, deck.pile if len(decks) > 1 else "cards")]
    known, looks_up = {each.key for each in dealt}, any(each.is_looked_up for each in dealt)
    for column, cell in (pair for card in dealt for pair in card.written):
        known |= {slug(column), *(slug(name_of(good)) for good in (cell if isinstance(cell, dict) else ()))}
    others = [each for each in named if each.key not in known and not (looks_up and each.patterns)]
    return dealt + [each._replace(group="others") for each in others] if dealt else named


def _cards_in(deck: Deck, group: str) -> Iterator[Card]:
    costs = _named_costs([name for name, cells in columns_in(deck.table).items() if str not in map(type, cells)])
    for title, row in zip(titles_of(deck.table), deck.table.values()):
        yield Card(group, slug(title), title, costs=costs, is_looked_up=not deck.is_named, written=(*row.items(),))
