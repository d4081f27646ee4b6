"""For each sort of card that is shuffled or secret, a table of all that the code can tell of one."""

from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from functools import cached_property
from typing import Any, Final, NamedTuple

from sim.backends.action_names import name_of
from sim.backends.equality import contents
from sim.backends.fields import state_fields
from sim.backends.lookups.deals import dealt_by
from sim.backends.lookups.expressions import Expressions, Lookup
from sim.backends.lookups.tables import (
    FEWEST_CARDS,
    MOST_CARDS,
    Deck,
    Key,
    Table,
    add_columns,
    are_names,
    by_name,
    naming_columns,
    record_of,
    tells_more,
    titles_of,
)
from sim.backends.lookups.variables import with_own_variables
from sim.backends.usage import Source, Usage
from sim.contract.game import AnyGame
from sim.contract.rules import BaseRules
from sim.contract.sheets import Row
from sim.contract.values import is_a

NUMBER: Final = "number"


class ByField(NamedTuple):
    """Numbers or texts that are cards only in some fields."""

    table: Table
    fields: dict[str, int]
    """With each is a bit for each place of a short tuple that has a card."""


class ByValue(NamedTuple):
    """Tuples, dicts or records that never change."""

    table: Table
    cards: list[Any]
    """One of each. The table's keys are their places."""


class Lookups:
    """`constants` are those of the code that have names."""

    def __init__(self, game: AnyGame, usage: Usage, rules: BaseRules, constants: Iterable[Any]) -> None:
        self._game, self._rules, self._constants = game, rules, set(map(id, constants))
        found, self._named = usage.map(rules), usage.named(rules)
        self._sites = set(found.sites if found else ())
        self.by_name = by_name(usage.named(rules, only_used=True), rules, constants, self._sites)
        """These texts are cards wherever they lie."""
        self.by_field, self.by_value, self._decks = list[ByField](), list[ByValue](), list[Deck]()
        rows = {
            part.name for each in state_fields(game.state) if is_a(each.item, Row) for part in each.path[-3:] if part
        }
        if all(rows & {name for name, _ in group} for group in usage.decks()):
            return
        for group in self._usage.decks():
            if not rows & {name for name, _ in group}:
                self._add_deck(group)

    def decks(self) -> list[Deck]:
        """Each table whose cards lie in the state as a game begins. One that only tells copies apart is left out."""
        named, piles = list[Deck](), sorted(source for source in self._dealt if source[0] != "name")
        for table in self.by_name:
            held = {pile: table.keys() & filter(_is_text, self._dealt[pile]) for pile in piles}
            if 2 * len(set[Any]().union(*held.values())) > len(table):
                named.append(Deck(max(held, key=lambda pile: len(held[pile]))[0], table, True))
        return named + [deck for deck in self._decks if all(deck.pile != each.pile for each in named)]

    @cached_property
    def _usage(self) -> Usage:
        return Usage(self._game, with_own_variables)

    @cached_property
    def _expressions(self) -> Expressions:
        return Expressions(self._usage, self._rules)

    @cached_property
    def _dealt(self) -> Mapping[Source, list[Any]]:
        return dealt_by(self._game, self._rules)

    def _add_deck(self, group: set[Source]) -> None:
        dealt = [each for source in sorted(group) for each in self._dealt.get(source, ()) if each is not None]
        pile = max(sorted(group, reverse=True), key=lambda source: len(self._dealt.get(source, ())), default=("", 0))[0]
        sorts, lookups = set(map(type, dealt)), self._expressions.of(group)
        if sorts == {str} and any(each.keys() & dealt for each in self.by_name):
            return
        if sorts <= {int} or sorts == {str}:
            keys = (sorts != {str} and _listed_by(lookups)) or sorted(set(dealt))
            if set(keys) == self._sites or not any(depth for name, depth in group if name[0] != "<"):
                return  # a secret place, or a secret number
            table = _worked_out({key: key for key in keys}, lookups)
            if FEWEST_CARDS <= len(table) <= MOST_CARDS and tells_more(table) and _is_one_deck(table, lookups):
                self._add_by_field(table, group)
                self._decks.append(Deck(pile, table, False))
        elif len(sorts) == 1 and self._are_values(cards := _one_of_each(dealt), group):
            self._add_by_value(cards, lookups, group, pile)

    def _add_by_field(self, table: Table, group: set[Source]) -> None:
        lists = [each for each in self._named.values() if type(each) in (list, tuple) and len(each) == len(table)]
        names = [each for each in lists if are_names(each)] if type(next(iter(table))) is int else []
        if len(names) == 1 and not naming_columns(table):
            add_columns(table, "name", dict(zip(table, names[0])))
        if self._usage.is_ordered(group):
            add_columns(table, NUMBER, {key: key for key in table if type(key) is int})
        fields = {name: 0 for name, depth in sorted(group) if self._usage.may_hold_cards((name, depth))}
        for name, place in self._expressions.places_in_tuples(group):
            fields[name] = fields.get(name, 0) | 1 << place
        self.by_field.append(ByField(table, fields))

    def _are_values(self, cards: Sequence[Any], group: set[Source]) -> bool:
        """Two numbers may as well be a place on a grid."""
        first = cards[0]
        is_pair = type(first) is tuple and [*map(type, first)] == [int, int]
        is_fixed = type(first) is tuple or not any(self._expressions.may_change(card, group) for card in cards)
        is_a_record = all(map(record_of, cards)) and not isinstance(first, Row | Enum)
        wraps = type(first) is tuple and any(all(map(self._is_a_card, place)) for place in zip(*cards))
        return FEWEST_CARDS <= len(cards) <= MOST_CARDS and is_a_record and is_fixed and not (is_pair or wraps)

    def _is_a_card(self, value: Any) -> bool:
        """A row or a named record, so a tuple that holds it is only a copy of it. A text may be a rank."""
        is_named = bool(record_of(value)) and any(name_of(value) in table for table in self.by_name)
        return isinstance(value, Row) or is_named

    def _add_by_value(self, cards: list[Any], lookups: list[Lookup], group: set[Source], pile: str) -> None:
        values: dict[Key, Any] = dict(enumerate(cards))
        table = _worked_out(values, [Lookup("card", lambda card: card, True), *lookups])
        for lookup in self._expressions.of((name, depth + 1) for name, depth in group) * (type(cards[0]) is tuple):
            for place in range(min(map(len, cards))):  # for a card that is unpacked first
                results = lookup.results({key: card[place] for key, card in values.items()})
                add_columns(table, lookup.label, results if len(results) == len(cards) and lookup.is_whole else {})
        is_known = all(id(card) in self._constants and name_of(card) for card in cards) and type(cards[0]) is not dict
        if not (is_known and all(row.keys() <= record_of(card).keys() for row, card in zip(table.values(), cards))):
            if not naming_columns(table):
                add_columns(table, "title", {key: _title(card) for key, card in values.items()})
            self.by_value.append(ByValue(table, cards))
            self._decks.append(Deck(pile, table, False))


def _is_text(value: Any) -> bool:
    return type(value) is str


def _title(card: Any) -> str:
    parts = (part for part in record_of(card).values() if isinstance(part, int | str | Enum))
    return " ".join(str(part.name if isinstance(part, Enum) else part) for part in parts)


def _is_one_deck(table: Table, lookups: Sequence[Lookup]) -> bool:
    """Two that pass through the same function can be taken for one. Then each number has two names."""
    tables = (_worked_out({key: key for key in table}, [each]) for each in lookups)
    return len({(*titles_of(each),) for each in tables if naming_columns(each)}) <= 1


def _one_of_each(cards: Iterable[Any]) -> list[Any]:
    """In an order that is the same in every process."""
    found = {repr(contents(card)): card for card in cards}
    return [found[text] for text in sorted(found)]


def _listed_by(lookups: Sequence[Lookup]) -> list[Key]:
    """The numbers that the longest list or dict among them has an entry for."""
    bounded = (each for each in lookups if not each.results({MOST_CARDS: MOST_CARDS}))
    longest = max((each.results({key: key for key in range(MOST_CARDS)}) for each in bounded), key=len, default={})
    wraps = 0 in longest and bool(record_of(longest[0])) and longest[0] is longest[max(longest)]
    return list(longest)[wraps:]  # as `CARDS[card - 1]` does


def _worked_out(cards: Mapping[Key, Any], lookups: Sequence[Lookup]) -> Table:
    table: Table = {key: {} for key in cards}
    for lookup in lookups:
        results = lookup.results(cards)
        if lookup.is_whole or all(map(record_of, results.values())):
            add_columns(table, lookup.label, results)
    return table
