"""How a game's code uses each field, as far as its source shows. The learned bot reads the field accordingly.

A value is followed through variables, loops and calls, by name and in no order. A wrong guess makes a field harder to
learn from, but never hides it.
"""

import ast
import contextlib
import hashlib
import inspect
import itertools
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from functools import lru_cache
from typing import Any, Final

from sim.backends.column_names import column_name, goods_in, listed_goods
from sim.backends.fields import optional_fields, state_fields
from sim.backends.maps import GameMap, map_in
from sim.backends.objects.sources import Definition, definition
from sim.backends.reach import code_of, is_the_games, reached_from, values_in
from sim.backends.seat_expressions import arguments, called, params_of, seat_expressions, seat_given
from sim.contract.game import AnyGame
from sim.contract.rules import BaseRules
from sim.contract.sheets import slug
from sim.sheets.own import sheet_fields

BY_SEAT, INDEXED, PILE, SEAT, SEAT_FROM_ONE, BITS, POINTER, NEIGHBOURS, FIRST, LAST, ROW = (1 << n for n in range(11))
"""Of a list: a seat indexes it, something else does, or it is dealt from. Of a number: it is a seat, a seat plus one,
a set of bits, or an index. NEIGHBOURS says that a list is also read just beside an index, and FIRST and LAST that one
of its ends is. ROW is for a number that stands for a row of a sheet; see `sheet_of`."""
OPTIONAL: Final = ROW << 1
"""It may be None."""
USE_BITS: Final = 12
DEEPEST: Final = 4

Source = tuple[str, int]
"""A field's name, and how many subscripts follow it."""
ACTION: Final = "<action>"
_A_SEAT: Final = {("player", 0)}
_NEXT_SEAT: Final = {("<seat + 1>", 0)}
_SHARED: Final = {ACTION, "player", "<seat + 1>"}
"""Sources through which unlike things pass."""
_SEAT_NAMES: Final = ("seat", "player")
_SAME: Final = {"list", "tuple", "set", "frozenset", "sorted", "reversed", "copy", "values", "int"}
_AN_ITEM: Final = {"pop", "popleft", "get", "setdefault", "choice", "max", "min", "next"}
_DEALING: Final = {"append", "extend", "pop", "popleft", "remove", "count", "sort", "sorted", "Counter", "combinations"}
_OF_AN_ITEM: Final = {"append", "appendleft", "insert", "remove", "count", "index"}
_COST_WORDS: Final = ("cost", "price", "needs", "need")
_OF_BITS: Final = {"members", "first_bit", "nth_bit", "random_bit", "bit_count"}


def detail(number: int) -> str:
    """Stands for that detail of a packed action."""
    return f"<detail {number}>"


class Usage:
    def __init__(self, game: AnyGame, rewritten: Callable[[Definition], Definition] = lambda tree: tree) -> None:
        self._uses: dict[Source, int] = defaultdict(int, {("player", 0): SEAT, ("<seat + 1>", 0): SEAT_FROM_ONE})
        self._uses |= dict.fromkeys([("team", 0), *_owning_lists(game.state)], BY_SEAT)
        self._mark(optional_fields(game.state), OPTIONAL)
        self.unread = {"winners", *["team"] * (not game.team_names)}
        """The fields of every state that tell nothing."""
        self._firsts: dict[tuple[Source, str], int] = {}
        """The number that stands for the first item of what it indexes: 1 in `rules.cards[card - 1]`."""
        self._named_by_parts = set[str]()
        """The fields that a part of an action is an index into."""
        self._fields = {part.name for field in state_fields(game.state) for part in field.path if part}
        self._flows: dict[str, set[tuple[str, int]]] = defaultdict(set)
        """By field, those that it passes values to or from, and how much deeper these lie there."""
        self._held: dict[tuple[Definition, str], set[Source]] = defaultdict(set)
        self._named: dict[str, list[Definition]] = defaultdict(list)
        reached: list[Any] = [game.setup, game.legal, game.apply, game.play, game.score, game.state]
        functions = {tree: each for each in reached_from(reached) if (tree := definition(each))}
        functions = {rewritten(tree): each for tree, each in functions.items()}
        trees, own_trees = list(functions), [tree for tree, each in functions.items() if is_the_games(each)]
        constants = [repr(each) for each in reached if type(each) in (int, float, bool)]
        self.fingerprint = hashlib.sha256(repr([*map(code_of, own_trees), *constants]).encode()).hexdigest()[:16]
        """Changes with the functions that the game is played by, but not with their comments or with our compilers."""
        self.tables = hashlib.sha256(repr(values_in(reached)).encode()).hexdigest()[:16]
        self.functions, self._reached = {tree: functions[tree] for tree in own_trees}, reached
        self._lists = [node for tree in own_trees for node in ast.walk(tree) if isinstance(node, ast.Tuple | ast.List)]
        for tree in trees:
            self._named[getattr(tree, "name", "")].append(tree)
        classes = [each for each in reached if isinstance(each, type) and is_the_games(each)]
        self._made = {cls.__name__: getattr(cls, "__match_args__", ()) for cls in classes}
        """The fields that each class is made from, unless it has an `__init__` of its own."""
        for cls in classes:
            if (made := inspect.getattr_static(cls, "__init__")) in functions.values():
                self._named[cls.__name__] += [tree for tree, each in functions.items() if each is made]
                self._made[cls.__name__] = ()
        self._seats = seat_expressions(own_trees, {name for name, _ in _owning_lists(game.state)})
        for own in (tree for tree, each in functions.items() if each is game.apply and tree.args.args[2:]):
            self._held[own, own.args.args[2].arg].add((ACTION, 0))
        self._compared: dict[str, dict[str, None]] = defaultdict(dict)
        self._compared_lookups: dict[str, dict[str, None]] = defaultdict(dict)
        self._checked, self._taken = set[tuple[str, str]](), set[tuple[str, str]]()
        """The fields that are compared with others, and those from which others are taken away."""
        self._ordered, self._dealt = set[Source](), set(_secret_items(game.state))
        self._goods, self._held_goods = goods_in(reached, own_trees), listed_goods(self._used_values())
        nodes, known = [(tree, node) for tree in trees for node in ast.walk(tree)], None
        added_to = (node.target for _, node in nodes if isinstance(node, ast.AugAssign))
        self._amounts = {each.attr for each in added_to if isinstance(each, ast.Attribute)}
        """They are no seats, even if they begin as a seat's number."""
        while known != (known := (dict(self._uses), sum(map(len, self._held.values())))):
            for self._tree, node in nodes:
                self._visit(node)
        self._rows = {sheet: self._numbers_of(sheet) for sheet in sheet_fields(game.rules)}

    def of(self, field: str) -> int:
        """USE_BITS bits for the field itself, then as many for its items, and so on."""
        return sum(self._uses.get((field, depth), 0) << USE_BITS * depth for depth in range(DEEPEST + 1))

    def indexed_by(self, field: str, depth: int = 0) -> dict[str, int]:
        """The rules that its value is an index into, each with the number of its first item."""
        return {name: first for (source, name), first in self._firsts.items() if source == (field, depth)}

    def sheet_of(self, field: str) -> tuple[str, int, int]:
        """The sheet whose rows its numbers stand for, the first row's number, and a use with ROW where they do."""
        for depth in range(DEEPEST):
            if len(found := [sheet for sheet, sources in self._rows.items() if (field, depth) in sources]) == 1:
                return found[0], self._rows[found[0]][field, depth], ROW << USE_BITS * depth
        return "", 0, 0

    def _numbers_of(self, sheet: str) -> dict[Source, int]:
        """A card's number may be looked up only once it has passed to another pile."""
        found = dict[Source, int]()
        for first in sorted(set(self._firsts.values())):
            new = {source for (source, name), its in self._firsts.items() if (name, its) == (sheet, first)}
            found = dict.fromkeys(self._linked(new - found.keys()), first) | found
        return found

    def _linked(self, new: set[Source]) -> set[Source]:
        found = set[Source]()
        while new := {source for source in new - found if 0 <= source[1] < DEEPEST}:
            found |= new
            new = {(to, depth + deeper) for name, depth in new for to, deeper in self._flows[name]}
        return found

    def goods(self, columns: Iterable[str], state: Iterable[str], are_keys: bool = False) -> dict[str, Any]:
        """For each column of a card that is a cost, the index of what pays it: a number, a text or a member.

        Or it is the name of the field of the state that it is compared with, and then that field has its name too.
        If the columns `are_keys` of dicts, each is a text of the code, and that alone does not make it a good.
        """
        found: dict[str, Any] = {}
        goods = self._held_goods if are_keys else self._goods
        compared = self._compared | (self._compared_lookups if are_keys else {})
        for column in columns:
            good = "_".join(word for word in slug(column).split("_") if word not in _COST_WORDS)
            purse = next((name for name in compared.get(column, ()) if name in state), None)
            found |= {column: goods[good]} if good in goods else {column: purse, purse: purse} if purse else {}
        return found

    def named(self, rules: BaseRules, only_used: bool = False) -> dict[str, Any]:
        """The values of the game's files by name, first those that its code uses; and then its rules."""
        return self._used_values() | ({} if only_used else self._values()) | dict(rules)

    def _values(self) -> dict[str, Any]:
        return {name: value for each in self.functions.values() for name, value in each.__globals__.items()}

    def _used_values(self) -> dict[str, Any]:
        used = set(map(id, self._reached))
        return {name: value for name, value in self._values().items() if id(value) in used}

    def map(self, rules: BaseRules) -> GameMap | None:
        used = set(map(id, self._reached))
        named = {name: value for name, value in self.named(rules).items() if name[0] != "_"}
        return map_in(named, [*(value for value in named.values() if id(value) in used), *map(_literal, self._lists)])

    def sources(self, tree: Definition, node: ast.expr) -> set[Source]:
        """Where the value of an expression of this function may come from."""
        self._tree = tree
        return {source for source in self._sources(node) if source[0] not in _SHARED}

    def decks(self) -> list[set[Source]]:
        """For each sort of item that is shuffled or secret, all the places that it passes through."""
        groups = {frozenset(self._linked({source})) for source in self._dealt}
        return sorted(map(set, groups), key=lambda group: sorted(each for each in group if each[0][0] != "<"))

    def may_hold_cards(self, source: Source) -> bool:
        is_a_number = source[1] == 0 and (source[0] in self._amounts or self._has([source], SEAT | SEAT_FROM_ONE))
        return not (is_a_number or source[0].startswith("<"))

    def is_ordered(self, sources: set[Source]) -> bool:
        """Whether the code asks if such a value is greater than another."""
        return bool(sources & self._ordered)

    def paid_from(self, purses: Container[str]) -> set[str]:
        """The columns that are checked against one of these fields, and taken from it."""
        return {column for purse, column in self._checked & self._taken if purse in purses}

    @property
    def has_neighbours(self) -> bool:
        return any(use & NEIGHBOURS for use in self._uses.values())

    @property
    def names_seats(self) -> bool:
        """Whether a part of an action can be a seat."""
        return any(self._uses.get((field, 0), 0) & BY_SEAT for field in self._named_by_parts)

    def _mark(self, sources: Iterable[Source], use: int) -> None:
        for name, depth in sources:
            if not name.startswith("<"):
                self._uses[name, depth] |= use

    def _flow(self, targets: set[Source], value: ast.expr) -> None:
        parts = [value.elt] if isinstance(value, ast.ListComp) else value.elts if isinstance(value, ast.List) else []
        for part in parts:
            self._flow(_deeper(targets), part)
        for (one, deep), (other, depth) in itertools.product(targets, self._sources(value)):
            if not {one, other} & _SHARED:
                self._flows[one].add((other, depth - deep))
                self._flows[other].add((one, deep - depth))

    def _has(self, sources: Iterable[Source], use: int) -> bool:
        return any(self._uses.get(source, 0) & use for source in sources)

    def _items(self, node: ast.expr) -> set[Source]:
        return _deeper(self._sources(node))

    def _sources(self, node: ast.expr | None) -> set[Source]:
        return self._origins(node) | _A_SEAT if node in self._seats else self._origins(node)

    def _origins(self, node: ast.expr | None) -> set[Source]:
        match node:
            case ast.Attribute(_, name):
                return {(name, 0)}
            case ast.Name(name):
                return self._held[self._tree, name] or (_A_SEAT if name in _SEAT_NAMES else set())
            case ast.Subscript(value, index):
                return self._sources(value) if isinstance(index, ast.Slice) else self._items(value)
            case ast.IfExp(_, first, second) | ast.BoolOp(_, [first, second]):
                return self._sources(first) | self._sources(second)
            case ast.Yield():
                return {(ACTION, 0)}
            case ast.YieldFrom(value) | ast.NamedExpr(_, value):
                return self._sources(value)
            case ast.BinOp():
                return self._worked_out(node)
            case ast.Call():
                return self._given_by(node)
        return set()

    def _worked_out(self, node: ast.BinOp) -> set[Source]:
        match node:
            case ast.BinOp(ast.Constant(1), ast.Sub(), seat) | ast.BinOp(seat, ast.BitXor(), ast.Constant(1)):
                return _A_SEAT if self._has(self._sources(seat), SEAT) else set()
            case ast.BinOp(ast.BinOp(left, ast.Add() | ast.Sub(), right), ast.Mod(), _):
                return _A_SEAT if self._has(self._sources(left) | self._sources(right), SEAT) else set()
            case ast.BinOp(seat, ast.Add(), ast.Constant(1)):
                return _NEXT_SEAT if self._has(self._sources(seat), SEAT) else set()
        return set()

    def _given_by(self, node: ast.Call) -> set[Source]:
        name, subject = called(node)
        if name == "range":
            return {("player", -1)} if node.args and getattr(node.args[-1], "attr", "") == "players" else set()
        if subject and name in _SAME | _AN_ITEM:
            subject = node.args[0] if name == "choice" and node.args else subject
            return self._sources(subject) if name in _SAME else self._items(subject)
        return set().union(*(self._held[tree, "return"] for tree in self._named.get(name, ())))

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        match target, value:
            case ast.Tuple(targets), ast.Tuple(values):
                for pair in zip(targets, values):
                    self._assign(*pair)
            case ast.Tuple([_, *details]), ast.Call() if called(value)[0] == "unpack":
                for number, each in enumerate(details):
                    self._bind(each, {(detail(number), 0)})
            case _:
                self._bind(target, self._sources(value))
                self._flow(set() if isinstance(target, ast.Name) else self._sources(target), value)

    def _hold(self, variable: str, sources: set[Source]) -> None:
        """A part of an action is also a source of its own, since each kind's parts mean something else."""
        own = {(f"<{variable} of {id(self._tree)}>", 0)} if any(name == ACTION for name, _ in sources) else set()
        self._held[self._tree, variable] |= sources | own

    def _bind(self, target: ast.expr, sources: set[Source]) -> None:
        if isinstance(target, ast.Name):
            self._hold(target.id, sources)
        elif isinstance(target, ast.Tuple | ast.List):
            for each in target.elts:
                self._bind(each, _deeper(sources))
        elif getattr(target, "attr", "") == "player":
            self._mark(sources, SEAT)
        elif getattr(target, "attr", "") not in self._amounts:
            self._mark(self._sources(target), sum(use for use in (SEAT, SEAT_FROM_ONE) if self._has(sources, use)))

    def _loop(self, target: ast.expr, items: ast.expr) -> None:
        name, subject = called(items) if isinstance(items, ast.Call) else ("", None)
        match target, items:
            case ast.Tuple([index, item]), _ if name in ("enumerate", "items") and subject:
                is_seat = index in self._seats or getattr(index, "id", "") in _SEAT_NAMES
                self._mark(self._sources(subject), BY_SEAT * is_seat)
                self._bind(index, _A_SEAT if self._has(self._sources(subject), BY_SEAT) else set())
                self._mark(self._sources(subject), INDEXED * (name == "enumerate"))
                self._bind(item, self._items(subject))
            case ast.Tuple(targets), ast.Call(_, lists) if name == "zip":
                for pair in zip(targets, lists):
                    self._loop(*pair)
            case _:
                self._bind(target, self._items(items))

    def _index(self, container: ast.expr, index: ast.expr) -> None:
        match index:
            case ast.BinOp(number, ast.Add() | ast.Sub() as sign, ast.Constant(1 | 2 as step)):
                is_beside, first = True, (1 if step == 1 else 2) * isinstance(sign, ast.Sub)
            case _:
                is_beside, first, number = False, 0, index
        fields, sources = self._sources(container), self._sources(number)
        end = {"0": FIRST, "-1": LAST}.get(
            ast.unparse(index) if isinstance(index, ast.Constant | ast.UnaryOp) else "", 0
        )
        is_an_end = end or isinstance(index, ast.Slice)
        self._mark(fields, end)
        if type(key := getattr(index, "value", None)) is str and any(each in self._fields for each, _ in fields):
            self._held_goods.setdefault(slug(key), key)
        if self._has(sources, SEAT):
            self._mark(fields, BY_SEAT)
        elif not (is_an_end or (isinstance(index, ast.Call) and called(index)[0] == "index")):
            self._mark(fields, INDEXED | NEIGHBOURS * is_beside)
            self._mark(sources, POINTER)
        is_the_states = isinstance(container, ast.Attribute) and "rules" not in ast.unparse(container)
        for source, name in itertools.product(sources, (name for name, depth in fields if depth == 0)):
            self._named_by_parts |= {name} if source[0].startswith("<") else set()
            if not (name in self._fields and is_the_states):  # a field may have a sheet's name
                self._firsts[source, name] = min(first, self._firsts.get((source, name), first))

    def _call(self, node: ast.Call) -> None:
        name, subject = called(node)
        if name == "shuffle" and node.args:
            self._dealt |= self._items(node.args[0])
        if name in ("min", "max", "sum") and subject and not node.keywords:
            self._ordered |= self._items(subject)
        self._mark(self._sources(subject), PILE * (name in _DEALING) | BITS * (name in _OF_BITS))
        self._mark(self._sources(seat_given(node)), SEAT)
        self._mark(self._sources(subject), {"pop": LAST * (not node.args), "popleft": FIRST}.get(name, 0))
        if name in _OF_AN_ITEM and subject and node.args:
            self._flow(self._items(subject), node.args[-1])
        if name in ("pop", "get") and subject and node.args:
            self._index(subject, node.args[0])
        for tree in self._named.get(name, ()):
            for param, value in arguments(params_of(tree), node):
                self._held[tree, param] |= self._sources(value)
        for field, value in arguments(self._made[name], node) if self._made.get(name) else ():
            self._assign(ast.Attribute(node, field), value)

    def _visit(self, node: ast.AST) -> None:
        match node:
            case ast.Assign(targets, value):
                for target in targets:
                    self._assign(target, value)
            case ast.AnnAssign(target, _, ast.expr() as value) | ast.NamedExpr(target, value):
                self._assign(target, value)
            case ast.For(target, items) | ast.comprehension(target, items):
                self._loop(target, items)
            case ast.Return(value):
                self._held[self._tree, "return"] |= self._sources(value)
            case ast.Subscript(container, index):
                self._index(container, index)
            case ast.Call():
                self._call(node)
            case ast.Compare(value, [ast.Is() | ast.IsNot() | ast.Eq() | ast.NotEq()], [ast.Constant(None)]):
                self._mark(self._sources(value), OPTIONAL)
            case ast.Compare(_, [ast.In() | ast.NotIn()], [container]):
                self._mark(self._sources(container), PILE)
            case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], [right]):
                self._ordered |= self._sources(left) | self._sources(right)
                for column, purse in (left, right), (right, left):
                    self._compared_lookups[column_name(column)] |= {
                        name: None for name, depth in sorted(self._sources(purse)) if not depth
                    }
                for (one, deep), (other, depth) in itertools.product(*map(sorted, map(self._sources, (left, right)))):
                    self._checked |= {(one, other), (other, one)}
                    if deep == depth == 0:
                        self._compared[one][other] = self._compared[other][one] = None
            case ast.AugAssign(left, op, right) | ast.BinOp(left, op, right):
                if isinstance(op, ast.Sub) and isinstance(node, ast.AugAssign):
                    self._taken |= {(one, other) for one, _ in self._sources(left) for other, _ in self._sources(right)}
                is_arithmetic = isinstance(right, ast.Constant) and not isinstance(op, ast.BitOr)
                if isinstance(op, ast.BitOr | ast.BitAnd | ast.BitXor | ast.RShift) and not is_arithmetic:
                    self._mark(self._sources(left) | self._sources(None if type(op) is ast.RShift else right), BITS)
            case ast.Match(subject, cases):
                for each in (each for case in cases for each in ast.walk(case.pattern)):
                    if isinstance(each, ast.MatchAs) and each.name:
                        self._hold(each.name, self._items(subject))


@lru_cache(maxsize=64)
def usage_of(game: AnyGame, code: object) -> Usage:
    """`code` is another object whenever the game's code has changed."""
    return Usage(game)


def _owning_lists(state: type) -> Iterator[Source]:
    """The first list on the way to a private field has an item for each seat."""
    for field in state_fields(state):
        if field.has_owner and (holder := field.path[field.path.index(None) - 1]):
            yield holder.name, 0


def _secret_items(state: type) -> Iterator[Source]:
    for field in state_fields(state):
        names = [(at, part.name) for at, part in enumerate(field.path) if part]
        if field.is_secret:
            yield names[-1][1], len(field.path) - 1 - names[-1][0]


def _literal(node: ast.expr) -> Any:
    with contextlib.suppress(ValueError, TypeError):
        return ast.literal_eval(node)
    return None


def _deeper(sources: set[Source]) -> set[Source]:
    return {(name, depth + 1) for name, depth in sources if depth < DEEPEST}
