"""One description of a game, by name, from its source, its annotations and its sheets."""

import inspect
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Final, NamedTuple

from sim.backends.action_names import name_of
from sim.backends.fields import Field, is_frozen, state_fields
from sim.backends.objects.shapes import classes_in
from sim.contract.play import MAX_KINDS
from sim.contract.records import hints_of
from sim.contract.rules import BaseRules
from sim.contract.sheets import Row, slug
from sim.contract.values import is_a, plain
from sim.sheets.own import sheet_fields

OTHER: Final = "other"
MOVE: Final = "move"
"""The kind of an action that begins with no name."""
MOST_NAMES: Final = 1024
"""Of kinds that are counted apart. Beyond that, names that begin with the same word are counted together."""
COSTS: Final = ("cost", "price")
SUITS: Final = ("suit", "colour", "color")
RANKS: Final = ("rank", "value", "number")
DISTINCT: Final = 0.9


class Card(NamedTuple):
    value: Any
    """A sheet's row, or a constant of the code that has a name."""
    sheet: str = ""


class WrittenCard(NamedTuple):
    group: str
    """The class by which the state holds it."""
    title: str
    value: Any


@dataclass(frozen=True)
class GameSpec:
    fields: tuple[Field, ...]
    cards: Mapping[str, Card]
    kinds: tuple[str, ...]
    """Those that are declared, or written in `moves.add`. A session registers any other when it is first offered."""
    is_closed: bool
    """There can be no other kind, and each action is a number."""
    names: frozenset[str]
    """Every text, enum member and class of the code, any of which could yet begin an action."""
    met: set[str]
    """The kinds that any study of this code has come to. No figure depends on it."""
    prints: bool = False
    titles: Mapping[type, str] = field(default_factory=dict)
    """Of the classes that a view tells apart."""

    @property
    def secrets(self) -> list[Field]:
        return [each for each in self.fields if each.is_secret]

    @property
    def written_cards(self) -> list[WrittenCard]:
        """Those that the state may hold: the constants of the code that have names, and classes that are one card."""
        owners = {part.owner for each in self.fields for part in each.path if part}
        held = {dict, *owners, *(cls for each in self.fields for cls in classes_in(each.item))}

        def group(cls: type) -> str:
            return next((base.__name__ for base in reversed(cls.__mro__) if base in held), "")

        constants = {key: value for key, (value, sheet) in self.cards.items() if not sheet}
        found = {key: WrittenCard(group(type(each)), name_of(each), each) for key, each in constants.items()}
        passed_over = {*held, *map(type, constants.values()), *(base for cls in self.titles for base in cls.__bases__)}
        for cls, title in self.titles.items():
            if group(cls) and cls not in passed_over and "name" not in inspect.signature(cls).parameters:
                found[slug(title)] = WrittenCard(group(cls), title, cls)
        return [each for each in found.values() if each.group]

    def listed(self, uses: Mapping[str, int]) -> list[str]:
        """The kinds to report, given how often each name was used. Unless `is_closed`, the last takes all the rest."""
        if self.is_closed:
            return list(self.kinds)
        named = Counter(dict.fromkeys(self.kinds, 0) | dict(uses))
        rest = MOVE if named.pop("", None) is not None or not named else OTHER
        if len(named) >= MAX_KINDS:
            whole, named = named, Counter()
            for name, times in whole.items():
                named[name.partition("_")[0]] += times
        names = sorted(named.keys() - {rest}, key=lambda name: (-named[name], name)) if len(named) < MOST_NAMES else []
        return [*sorted(names[: MAX_KINDS - 1]), rest]


def kind_among(name: str, kinds: Sequence[str]) -> str:
    return next(each for each in (name, name.partition("_")[0], kinds[-1]) if each in kinds)


def cards_of(rules: BaseRules, constants: Iterable[Any] = ()) -> dict[str, Card]:
    """Of two of one name, a row is kept before a constant, and a row with copies or a cost before another."""
    rows = [Card(row, sheet) for sheet in sheet_fields(type(rules)) for row in getattr(rules, sheet)]
    rows.sort(key=lambda card: any(hasattr(card.value, column) for column in ("copies", *COSTS)))
    named = {slug(name_of(each)): Card(each) for each in constants if name_of(each)}
    return named | {card.value.row_key: card for card in rows if len(card.value.key_columns) == 1}


def title_of(row: Row) -> str:
    """The cells that name it, as the learner and the study of cards know it."""
    return " ".join(str(plain(getattr(row, column))) for column in row.key_columns)


def namesakes(rules: BaseRules) -> dict[Row, str]:
    """Another title for each row whose own belongs to a card of another sheet."""
    cards = cards_of(rules)
    return {
        row: f"{title_of(row)} of {sheet}"
        for sheet in sheet_fields(type(rules))
        for row in getattr(rules, sheet)
        if cards.get(row.row_key, Card(row)).value != row
    }


def cost_of(card: Any) -> float | None:
    cells = (card.get(column) if isinstance(card, dict) else getattr(card, column, None) for column in COSTS)
    return next((cost for cost in cells if type(cost) in (int, float)), None)


def naming_columns(rows: Sequence[Any]) -> list[str]:
    """Those of text that differ in every row, and so tell no more than its name."""
    columns = type(rows[0]).model_fields if len(rows) > 2 else ()
    return [
        name
        for name in columns
        if all(type(it) is str for it in _cells(rows, name)) and _varies(rows, name) == len(rows)
    ]


def axes_of(cls: type, rows: Sequence[Any]) -> tuple[str, str]:
    """The fields that are a card's suit and its rank, or "". In a sheet, a rank must tell a suit's cards apart."""
    hints = _hints(cls)
    suits = [name for name, hint in hints.items() if (hint is str or is_a(hint, Enum)) and name != "name"]
    suits = suits or [name for name in SUITS if hints.get(name) is int]
    most = len(rows) // 2 if issubclass(cls, Row) else 3 * len(rows) // 4
    suits = [name for name in suits if not rows or 1 < _varies(rows, name) <= most]
    suit = min(suits, key=lambda name: name not in SUITS, default="")
    ranks = [name for name, hint in hints.items() if is_a(hint, int) and hint is not bool and name != suit]
    ranks = [name for name in ranks if not rows or _varies(rows, name, suit or name) >= DISTINCT * len(rows)]
    return suit, min(ranks, key=lambda name: name not in RANKS, default="")


def _cells(rows: Sequence[Any], name: str) -> list[Any]:
    return [getattr(row, name) for row in rows]


def _varies(rows: Sequence[Any], *names: str) -> int:
    return len(set(zip(*(_cells(rows, name) for name in names))))


def cost_columns(cls: type) -> list[str]:
    """The fields that could be costs: the numbers of a class whose instances are values."""
    is_value = is_frozen(cls)
    hints = _hints(cls) if is_value or issubclass(cls, Row) else {}
    return [name for name, hint in hints.items() if hint is int]


def purses_of(state: type) -> set[str]:
    """The names of the state's own numbers, and of those of the records in its lists, such as its seats."""
    return {each.name.rpartition(".")[2] for each in state_fields(state) if len(each.path) <= 3}


def _hints(cls: type) -> dict[str, Any]:
    return {name: info.annotation for name, info in cls.model_fields.items()} if issubclass(cls, Row) else hints_of(cls)
