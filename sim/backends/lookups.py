"""Cards that a state holds only by a name or a number, and the columns that the game's code looks up for them.

A wrong guess reads a value as a card, but the learned bot can still tell it from every other value.
"""

import ast
import builtins
import contextlib
import copy
import inspect
import io
import itertools
import types
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum, EnumType
from typing import Any, Final, NamedTuple

from sim.backends.action_names import name_of
from sim.backends.maps import columns_of
from sim.backends.reach import is_the_games, own_nodes, variables_of
from sim.backends.seat_expressions import called
from sim.backends.usage import Source, Usage, column_name
from sim.contract.rules import BaseRules
from sim.sheets.own import sheet_fields

FEWEST_CARDS, MOST_CARDS = 8, 2048
"""Fewer are more likely goods, kinds of land or the faces of a die."""
NUMBER: Final = "number"
_HOLE: Final = "_card"
_BUILT_INS: Final = {
    name: getattr(builtins, name) for name in ("divmod", "int", "len", "list", "range", "str", "tuple")
}

Key = int | str
Table = dict[Key, dict[str, Any]]
"""The columns of each card."""


class Lookups(NamedTuple):
    by_name: list[Table]
    """These texts are cards wherever they lie."""
    by_field: list[tuple[Table, dict[str, int]]]
    """These are cards only in some fields. With each field is a bit for each place of a short tuple that has one."""


def lookups_of(usage: Usage, rules: BaseRules, constants: Iterable[Any]) -> Lookups:
    """`constants` are those of the code that have names."""
    with contextlib.redirect_stdout(io.StringIO()):
        found = usage.map(rules)
        by_name = _by_name(usage.named(rules, only_used=True), rules, constants, set(found.sites if found else ()))
        return Lookups(by_name, list(_Piles(usage, rules, {key for table in by_name for key in table}).tables()))


def _by_name(named: Mapping[str, Any], rules: BaseRules, constants: Iterable[Any], sites: set[Any]) -> list[Table]:
    """Tables that share names are of one sort of card."""
    classes = defaultdict[type, dict[Key, Any]](dict)
    for card in (*constants, *(row for sheet in sheet_fields(type(rules)) for row in getattr(rules, sheet))):
        classes[type(card)][name_of(card)] = card
    dicts = [(name, each) for name, each in named.items() if isinstance(each, Mapping)]
    sorts = list[Table]()
    for label, values in sorted([*(("", each) for each in classes.values()), *dicts], key=lambda pair: -len(pair[1])):
        if values and all(type(key) is str and key for key in values) and not values.keys() <= sites:
            sort = next((each for each in sorts if 2 * len(each.keys() & values.keys()) > len(values)), None)
            if sort is not None:
                _add_columns(sort, label, {key: values[key] for key in values if key in sort})
            elif FEWEST_CARDS <= len(values) <= MOST_CARDS:
                sorts.append({key: {} for key in values})
                _add_columns(sorts[-1], label, values)
    return [sort for sort in sorts if _tells_more(sort)]


def _add_columns(table: Table, label: str, values: Mapping[Key, Any]) -> None:
    """Records with a field in common give a column for each field. Any other values are one column."""
    parts = {key: _fields_of(value) for key, value in values.items()}
    are_records = bool(parts) and bool(set.intersection(*map(set, parts.values())))
    are_records &= len({len(value) for value in values.values() if type(value) is tuple}) <= 1
    columns = defaultdict[str, dict[Key, Any]](dict)
    for key, value in values.items():
        for name, cell in parts[key].items() if are_records else [(label, value)]:
            columns[name if isinstance(name, str) else f"{label}[{name}]"][key] = cell
    for name, cells in columns.items():
        there = {each for row in table.values() for each in row}
        if not any(cells == {key: row[each] for key, row in table.items() if each in row} for each in there):
            for key, cell in cells.items():
                table[key][f"{label}.{name}" if name in there else name] = cell


def _fields_of(value: Any) -> dict[Any, Any]:
    is_plain_object = is_the_games(type(value)) and not isinstance(value, Enum)
    found = columns_of(value) or (getattr(value, "__dict__", {}) if is_plain_object else {})
    return found if isinstance(value, tuple) or all(type(name) is str for name in found) else {}


def _tells_more(table: Table) -> bool:
    """Than the cards' names do."""
    rows = list(table.values())
    columns = [[row.get(name) for row in rows] for name in {name for row in rows for name in row}]
    return any(_is_informative(cells) for cells in columns)


def _is_informative(cells: Sequence[Any]) -> bool:
    cells = [None if callable(cell) else cell for cell in cells]
    is_naming = all(type(cell) is str for cell in cells) and len(set(cells)) == len(cells)
    return not is_naming and any(cell != cells[0] for cell in cells)


class _Lookup(NamedTuple):
    label: str
    work_out: Callable[[Key], Any]
    is_whole: bool
    """If not, it is only a step, such as `CARDS[card]` in `CARDS[card].cost`."""


class _Piles:
    """Follows the items of each deck to the expressions that depend on nothing else, such as `CARDS[card]`,
    `card // 13` or `suit_of(card)`, and works those out for every card."""

    def __init__(self, usage: Usage, rules: BaseRules, named: set[Key]) -> None:
        self._usage, self._rules, self._named = usage, rules, named
        self._lookups = defaultdict[Source, dict[str, _Lookup]](dict)
        self._tuples = list[tuple[set[Source], int, set[Source]]]()
        """The piles that a tuple is put in, a place in it, and what lies there."""
        self._decks = [each for each in usage.named(rules, only_used=True).values() if _is_deck(each)]
        for tree, function in usage.functions.items():
            self._read(tree, function)

    def tables(self) -> Iterator[tuple[Table, dict[str, int]]]:
        for group in self._usage.decks():
            lookups = {text: each for source in sorted(group) for text, each in self._lookups[source].items()}
            table = self._table(
                sorted(lookups.values(), key=lambda each: (each.is_whole, not each.label.isidentifier()))
            )
            if len(table) >= FEWEST_CARDS and _tells_more(table):
                if self._usage.is_ordered(group):
                    _add_columns(table, NUMBER, {key: key for key in table if type(key) is int})
                fields = {name: 0 for name, depth in sorted(group) if self._usage.may_hold_cards((name, depth))}
                for piles, place, _ in (each for each in self._tuples if each[2] & group):
                    fields |= {name: fields.get(name, 0) | 1 << place for name, _ in sorted(piles)}
                yield table, fields

    def _table(self, lookups: Sequence[_Lookup]) -> Table:
        """Its cards are those that a list has an entry for; or else the deck of the code that they fit best."""
        numbered = (_results(each, range(MOST_CARDS + 1)) for each in lookups)
        longest = max((each for each in numbered if MOST_CARDS not in each), key=len, default={})
        wraps = 0 in longest and bool(_fields_of(longest[0])) and longest[0] is longest[max(longest)]
        keys: Sequence[Key] = list(longest)[wraps:]  # as `CARDS[card - 1]` does
        if not keys:
            decks = [each for each in self._decks if not self._named.issuperset(each)]
            keys = max(decks, key=lambda deck: sum(len(_results(each, deck)) for each in lookups), default=[])
        table: Table = {key: {} for key in keys}
        for lookup in lookups:
            results = _results(lookup, table)
            if lookup.is_whole or all(map(_fields_of, results.values())):
                _add_columns(table, lookup.label, results)
        return table

    def _read(self, tree: Any, function: types.FunctionType) -> None:
        nodes = list(ast.walk(tree))
        parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
        scope = function.__globals__ | {"__builtins__": _BUILT_INS, "rules": self._rules}
        known = (scope.keys() | _BUILT_INS.keys()) - (variables_of(nodes) - {"rules"})
        for node in (node for node in nodes if isinstance(node, ast.expr)):
            sources, steps = self._usage.sources(tree, node), list[Any]([node])
            while sources and _may_look_up(parents[steps[-1]], steps[-1], known, scope):
                steps.append(parents[steps[-1]])
            while isinstance(steps[-1], ast.BinOp) and not _selects(steps[-1]) and steps[1:]:
                steps.pop()
            for step in itertools.dropwhile(lambda step: not _selects(step), steps[1:]):
                text, is_whole = _with_hole(step, node), step is steps[-1]
                label = getattr(step, "attr", "") or column_name(step) or text.replace(_HOLE, "card")
                for source in () if isinstance(parents[step], ast.Expr) else sources:
                    work_out = eval(f"lambda {_HOLE}: {text}", scope)
                    self._lookups[source][f"{text} {is_whole}"] = _Lookup(label, work_out, is_whole)
            if isinstance(node, ast.ListComp | ast.Call) and _is_fixed(node, known, scope):
                with contextlib.suppress(Exception):
                    self._decks += filter(_is_deck, [eval(ast.unparse(node), scope)])
            match node:
                case ast.Call(ast.Attribute(pile, "append"), [ast.Tuple(parts)]):
                    piles = self._usage.sources(tree, pile)
                    self._tuples += [(piles, at, self._usage.sources(tree, part)) for at, part in enumerate(parts)]


def _selects(node: ast.AST) -> bool:
    """As `card + 1` and `str(card)` do not."""
    if isinstance(node, ast.BinOp):
        return isinstance(node.op, ast.FloorDiv | ast.Mod | ast.RShift | ast.BitAnd)
    if isinstance(node, ast.Call):
        return called(node)[0] == "divmod" or called(node)[0] not in _BUILT_INS
    return isinstance(node, ast.Subscript)


def _results(lookup: _Lookup, keys: Iterable[Key]) -> dict[Key, Any]:
    found = {}
    for key in keys:
        with contextlib.suppress(Exception):
            found[key] = lookup.work_out(key)
    return {key: value for key, value in found.items() if not isinstance(value, Iterator | None)}


def _is_deck(value: Any) -> bool:
    is_listed = isinstance(value, list | tuple | range) and FEWEST_CARDS <= len(value) <= MOST_CARDS
    return is_listed and {*map(type, value)} in ({int}, {str})


def _may_look_up(node: ast.AST, inner: ast.AST, known: set[str], scope: Mapping[str, Any]) -> bool:
    """Whether it depends on nothing of play but that part of it."""
    if not isinstance(node, ast.Subscript | ast.BinOp | ast.Call | ast.Attribute):
        return False
    others = [child for child in ast.iter_child_nodes(node) if child is not inner]
    return _is_harmless(node, scope) and all(_is_fixed(child, known, scope) for child in others)


def _is_fixed(node: ast.AST, known: set[str], scope: Mapping[str, Any]) -> bool:
    nodes = list(ast.walk(node))
    known = known | variables_of(nodes)
    return all(_is_harmless(each, scope) and (not isinstance(each, ast.Name) or each.id in known) for each in nodes)


def _is_harmless(node: ast.AST, scope: Mapping[str, Any]) -> bool:
    """A call must change nothing, and must end whatever it is given."""
    if not isinstance(node, ast.Call):
        return True
    name = called(node)[0]
    if isinstance(node.func, ast.Attribute):
        return name in ("get", "index", "split", "partition")
    function = scope.get(name)
    if not (inspect.isfunction(function) and is_the_games(function)):
        return isinstance(function, EnumType) or (function is None and name in _BUILT_INS)
    inside = own_nodes([function])
    return not any(isinstance(each, ast.While) or getattr(each, "id", "") == name for each in inside)


def _with_hole(node: ast.expr, hole: ast.expr) -> str:
    return ast.unparse(copy.deepcopy(node, {id(hole): ast.Name(_HOLE)}))
