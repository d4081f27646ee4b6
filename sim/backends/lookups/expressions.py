"""The expressions of a game that depend on a card and on nothing else of play, such as `CARDS[card]`, `card // 13`
or `suit_of(card)`."""

import ast
import builtins
import contextlib
import copy
import itertools
import types
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum
from typing import Any, Final, NamedTuple

from sim.backends.column_names import column_name
from sim.backends.lookups.deals import at_most
from sim.backends.lookups.tables import Key, record_of
from sim.backends.objects.host.substitutes import substitutes
from sim.backends.reach import variables_of
from sim.backends.seat_expressions import called
from sim.backends.usage import Source, Usage
from sim.contract.rules import BaseRules

MOST_LINES: Final = 200_000
"""That one expression may take to work out, for all cards together."""
_HOLE: Final = "_card"
_CHANGING: Final = {"append", "extend", "insert", "pop", "remove", "clear", "add", "discard", "update", "subtract"}
_BUILT_INS: Final = {"divmod": builtins.divmod, "int": builtins.int}


class Lookup(NamedTuple):
    label: str
    work_out: Callable[[Any], Any]
    is_whole: bool
    """If not, it is only a step, as `CARDS[card]` is in `CARDS[card].cost`."""
    function: Any = None
    """That which it is written in."""

    def results(self, cards: Mapping[Key, Any]) -> dict[Key, Any]:
        """For the cards that it gives anything for."""
        found = {}
        with substitutes(self.function, None), at_most(MOST_LINES):
            for key, card in cards.items():
                with contextlib.suppress(Exception):
                    found[key] = self.work_out(card)
            return {key: value for key, value in found.items() if not isinstance(value, Iterator | None)}
        return {}


class Expressions:
    def __init__(self, usage: Usage, rules: BaseRules) -> None:
        self._usage, self._rules = usage, rules
        self._lookups = defaultdict[Source, dict[tuple[str, bool], Lookup]](dict)
        self._appended = list[tuple[set[Source], int, set[Source]]]()
        """The piles that a tuple is put in, a place in it, and what lies there."""
        self._changed = defaultdict[Any, list[str | set[Source]]](list)
        """By the name of a field or a key: the class of each `self` in which it changes, or where else that may be."""
        for tree, function in usage.functions.items():
            self._read(tree, function)

    def of(self, sources: Iterable[Source]) -> list[Lookup]:
        """First those that may give whole records, and then those with plain names."""
        found = {text: each for source in sorted(sources) for text, each in self._lookups[source].items()}
        ordered = [found[key] for key in sorted(found)]
        return sorted(ordered, key=lambda each: (each.is_whole, not each.label.isidentifier()))

    def places_in_tuples(self, sources: set[Source]) -> Iterator[tuple[str, int]]:
        """Each pile of tuples that has such a value, as a trick has beside each seat; and its place in them."""
        for piles, place, own in self._appended:
            yield from ((name, place) for name, _ in sorted(piles) if own & sources)

    def may_change(self, card: Any, sources: set[Source]) -> bool:
        classes = {cls.__name__ for cls in type(card).__mro__}
        holders = (holder for name in record_of(card) for holder in self._changed.get(name, ()))
        return any(each in classes if isinstance(each, str) else each & sources or not each for each in holders)

    def _read(self, tree: Any, function: types.FunctionType) -> None:
        nodes = list(ast.walk(tree))
        parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
        with substitutes(function, None):  # so that no column is left to chance
            scope = _BUILT_INS | function.__globals__ | {"rules": self._rules}
        known = scope.keys() - (variables_of(nodes) - {"rules"})
        is_making = getattr(tree, "name", "") in ("__init__", "__post_init__")
        for node in (node for node in nodes[1:] if isinstance(node, ast.expr)):
            if not is_making and (part := _changed_by(node)):
                is_self = getattr(part.value, "id", "") == "self"
                holder = function.__qualname__.split(".")[0] if is_self else self._usage.sources(tree, part.value)
                self._changed[part.attr if isinstance(part, ast.Attribute) else ast.literal_eval(part.slice)].append(
                    holder
                )
            sources, steps = self._usage.sources(tree, node), list[Any]([node])
            while sources and _adds_nothing_of_play(parents[steps[-1]], steps[-1], known, scope):
                steps.append(parents[steps[-1]])
            while steps[1:] and isinstance(steps[-1], ast.BinOp) and not _selects(steps[-1]):
                steps.pop()
            steps = steps[: 1 if isinstance(parents[steps[-1]], ast.Expr) else None]  # it is there for what it does
            for step in itertools.dropwhile(lambda step: not _selects(step), steps[1:]):
                text = ast.unparse(copy.deepcopy(step, {id(node): ast.Name(_HOLE)}))
                lookup = Lookup(_label(step, text), eval(f"lambda {_HOLE}: {text}", scope), step is steps[-1], function)
                for source in sources:
                    self._lookups[source][text, lookup.is_whole] = lookup
            match node:
                case ast.Call(ast.Attribute(pile, "append"), [ast.Tuple(parts)]):
                    piles = self._usage.sources(tree, pile)
                    self._appended += [(piles, at, self._usage.sources(tree, part)) for at, part in enumerate(parts)]


def _changed_by(node: ast.expr) -> ast.Attribute | ast.Subscript | None:
    """The field or the key that it assigns to, or whose contents it changes."""
    part = called(node)[1] if isinstance(node, ast.Call) and called(node)[0] in _CHANGING else None
    part = node if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del) else part
    while isinstance(part, ast.Subscript) and not isinstance(part.slice, ast.Constant):
        part = part.value
    return part if isinstance(part, ast.Attribute | ast.Subscript) else None


def _adds_nothing_of_play(node: ast.AST, inner: ast.AST, known: set[str], scope: Mapping[str, Any]) -> bool:
    made = scope.get(called(node)[0]) if isinstance(node, ast.Call) else None
    if isinstance(made, type) and not issubclass(made, Enum | int):
        return False
    others = (each for child in ast.iter_child_nodes(node) if child is not inner for each in ast.walk(child))
    is_fixed = all(each.id in known for each in others if isinstance(each, ast.Name))
    return isinstance(node, ast.Subscript | ast.BinOp | ast.Call | ast.Attribute) and is_fixed


def _selects(node: ast.AST) -> bool:
    """As `card + 1` and `int(card)` do not."""
    if isinstance(node, ast.BinOp):
        return isinstance(node.op, ast.FloorDiv | ast.Mod | ast.RShift | ast.BitAnd)
    return not isinstance(node, ast.Call) or called(node)[0] != "int"


def _label(node: ast.expr, text: str) -> str:
    match node:
        case ast.Attribute(_, name) | ast.Call(ast.Attribute(_, name), []):
            return name
    return column_name(node) or text.replace(_HOLE, "card")
