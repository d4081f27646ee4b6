"""A copy of a function in which a name that is used for one thing after another is a new variable each time.

`Usage` follows values by name, and would mix up two decks that are both looped over as `card`.
"""

import ast
import copy
from collections.abc import Iterable
from typing import Any, Final

from sim.backends.objects.sources import Definition
from sim.backends.seat_expressions import called

KEPT: Final = ("self", "rules", "seat", "player")
"""Their names say what they are."""

Reaching = dict[str, set[Any]]
"""By name, the assignments that may have given a variable its value."""


def with_own_variables(tree: Definition) -> Definition:
    copied: Any = ast.parse(ast.unparse(tree)).body[0]  # `deepcopy` would go too deep for a long `elif`
    own: Definition = copied.value if isinstance(tree, ast.Lambda) else copied
    _Renaming(own).rename()
    _Answers().visit(own)
    return own


class _Renaming:
    """Assignments that reach the same use are of one variable."""

    def __init__(self, tree: Definition) -> None:
        self._tree, self._same = tree, dict[Any, Any]()
        """Leads from each assignment and use to the one that stands for its variable."""
        self._walk(tree, {})

    def rename(self) -> None:
        parameters = {self._root(node) for node in ast.walk(self._tree) if isinstance(node, ast.arg)}
        numbers = dict[Any, int]()
        for node in list(self._same):
            field = "id" if isinstance(node, ast.Name) else "name"
            if self._root(node) not in parameters and getattr(node, field) not in KEPT:
                setattr(node, field, f"{getattr(node, field)}#{numbers.setdefault(self._root(node), len(numbers))}")

    def _root(self, node: Any) -> Any:
        while self._same.setdefault(node, node) is not node:
            node = self._same[node]
        return node

    def _assign(self, node: Any, name: str, reaching: Reaching) -> None:
        self._root(node)
        reaching[name] = {node}

    def _use(self, node: ast.Name, reaching: Reaching) -> None:
        for assignment in reaching.get(node.id, ()):
            self._same[self._root(node)] = self._root(assignment)

    def _each(self, nodes: Iterable[ast.AST], reaching: Reaching) -> None:
        for node in nodes:
            self._walk(node, reaching)

    def _either(self, branches: Iterable[Iterable[ast.AST]], reaching: Reaching) -> None:
        ends = list[Reaching]()
        for branch in branches:
            ends.append(dict(reaching))
            self._each(branch, ends[-1])
        reaching |= {name: set().union(*(end.get(name, ()) for end in ends)) for each in ends for name in each}

    def _walk(self, node: ast.AST, reaching: Reaching) -> None:
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.MatchAs(None, str() as name):
                self._assign(node, name, reaching)
            case ast.Name():
                self._use(node, reaching)
            case ast.AugAssign(ast.Name() as target, _, value):
                self._walk(value, reaching)
                self._use(target, reaching)
            case ast.Assign(targets, value):
                self._each([value, *targets], reaching)
            case ast.AnnAssign(target, _, ast.expr() as value) | ast.NamedExpr(target, value):
                self._each([value, target], reaching)
            case ast.If():
                branches = [node]
                while len(rest := branches[-1].orelse) == 1 and isinstance(rest[0], ast.If):
                    branches.append(rest[0])
                self._each((each.test for each in branches), reaching)
                self._either([*(each.body for each in branches), rest], reaching)
            case ast.Match(subject, cases):
                self._walk(subject, reaching)
                self._either([[], *([each] for each in cases)], reaching)
            case ast.For() | ast.While():
                head = [node.iter, node.target] if isinstance(node, ast.For) else [node.test]
                for _ in range(2):
                    self._either([[], [*head, *node.body]], reaching)
                self._each(node.orelse, reaching)
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                heads = [part for each in node.generators for part in (each.iter, each.target, *each.ifs)]
                self._each(
                    [*heads, *([node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt])],
                    dict(reaching),
                )
            case ast.FunctionDef() | ast.Lambda():
                self._each(ast.iter_child_nodes(node), dict(reaching))
            case _:
                self._each(ast.iter_child_nodes(node), reaching)


class _Answers(ast.NodeTransformer):
    """After `a = yield Ask(seat, [("take", card) for card in row])`, `a[1]` becomes `a[1] or card`."""

    def __init__(self) -> None:
        self._parts = dict[str, list[ast.expr]]()

    def visit_Assign(self, node: ast.Assign) -> Any:
        self.generic_visit(node)
        match node:
            case ast.Assign([target], ast.Yield(ast.Call(_, [_, options, *_]) as ask)) if called(ask)[0] == "Ask":
                offered = [
                    each.elts for each in ast.walk(options) if isinstance(each, ast.Tuple) and len(each.elts) > 1
                ]
                offered = [parts for parts in offered if isinstance(parts[0], ast.Constant)]
                if len(offered) == 1 and isinstance(target, ast.Name):
                    self._parts[target.id] = offered[0]
                elif len(offered) == 1:
                    return [node, _assignment(target, ast.Tuple(offered[0]))]
                elif not offered:
                    item = options.elt if isinstance(options, ast.ListComp) else ast.Subscript(options, ast.Constant(0))
                    return [node, _assignment(target, item)]
        return node

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        match node:
            case ast.Subscript(ast.Name(name), ast.Constant(int() as at), ast.Load()) if at < len(
                self._parts.get(name, ())
            ):
                return ast.BoolOp(ast.Or(), [node, copy.deepcopy(self._parts[name][at])])
        return self.generic_visit(node)


def _assignment(target: ast.expr, value: ast.expr) -> ast.Assign:
    return ast.Assign([copy.deepcopy(target)], copy.deepcopy(value), lineno=0)
