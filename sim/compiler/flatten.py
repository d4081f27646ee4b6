"""Gather everything that some functions reach into one self-contained program.

Every constant is replaced by its value, and every function is named by a hash of its text, which includes the
names of those that it calls. So an edit to a helper or a constant changes the name of each function above it: the
cache cannot serve stale rules, and two games cannot share a symbol.
"""

import ast
import builtins
import copy
import hashlib
import inspect
import linecache
import operator
import types
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import EnumType
from typing import Any, Final, cast

from sim.compiler import desugar
from sim.compiler.constants import table_layout
from sim.compiler.layout import Layout, NoLayout
from sim.compiler.low_level import BUILT_IN
from sim.compiler.packing import to_bytes
from sim.compiler.subset import LIBRARY, REFUSED, TEXT, CompileError, call_advice, refusal
from sim.contract.measures import Tally
from sim.contract.play import Moves, Rng

DISPATCH: Final = "_kernel"
"""Every call in a flattened function becomes `_kernel("name", arguments...)`."""

INLINE_BELOW: Final = 25_000
"""LLVM's own inliner is too shy for a game's many small functions, and inlining everything compiles slowly."""

_METHODS: Final = {name: each for cls in (Moves, Rng, Tally) for name, each in vars(cls).items() if name[0] != "_"}
_INT_METHODS: Final = ("bit_count", "bit_length")
_FOLDS: Final[dict[type, Callable[[Any, Any], Any]]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
}
_LOCAL: Final = object()


@dataclass(frozen=True)
class Function:
    tree: ast.FunctionDef
    file: str
    size: int
    """Syntax nodes, with those of the functions that are inlined into it."""

    @property
    def inlined(self) -> bool:
        return self.size < INLINE_BELOW


@dataclass
class Program:
    """Flattened functions and constant tables, by name. In a `checked` one, asserts stay and loops are guarded."""

    checked: bool
    functions: dict[str, Function] = field(default_factory=dict)
    tables: dict[str, tuple[Layout, bytes]] = field(default_factory=dict)
    _names: dict[Any, str] = field(default_factory=dict)
    _sources: dict[str, dict[int, ast.FunctionDef]] = field(default_factory=dict)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_names": {}, "_sources": {}}

    def add(self, function: Any) -> str:
        """Flatten a function, and return the name that it now has."""
        if function not in self._names:
            self._names[function] = ""
            tree = self._source(function)
            self._names[function] = _Flattener(self, function, tree).finish()
        return self._names[function]

    def _source(self, function: Any) -> ast.FunctionDef:
        if not isinstance(function, types.FunctionType):
            raise CompileError(f"{function!r} cannot be compiled; write an undecorated function with `def`")
        code = function.__code__
        if code.co_filename not in self._sources:
            module = ast.parse("".join(linecache.getlines(code.co_filename, function.__globals__)))
            self._sources[code.co_filename] = {node.lineno: node for node in _definitions(module.body)}
        tree = self._sources[code.co_filename].get(code.co_firstlineno)
        if tree is None or tree.name != code.co_name:
            problem = f"the source of {code.co_name} was not found; write an undecorated function with `def`, in a file"
            raise refusal(code.co_filename, code.co_firstlineno, problem)
        return copy.deepcopy(tree) if "<locals>" in function.__qualname__ else tree


def _definitions(body: list[ast.stmt]) -> list[ast.FunctionDef]:
    found = [node for node in body if isinstance(node, ast.FunctionDef)]
    for node in body:
        found += _definitions([*getattr(node, "body", ()), *getattr(node, "orelse", ())])
    return found


def _hashed(name: str, content: bytes) -> str:
    return f"{name}_{hashlib.sha256(content).hexdigest()[:20]}"


class _Flattener(ast.NodeTransformer):
    """Rewrites one function in place."""

    def __init__(self, program: Program, function: types.FunctionType, tree: ast.FunctionDef) -> None:
        self.program, self.function, self.tree = program, function, tree
        self.file = function.__code__.co_filename
        cells = zip(function.__code__.co_freevars, function.__closure__ or ())
        self.outer = {name: cell.cell_contents for name, cell in cells}
        if tree.args.vararg or tree.args.kwarg:
            raise self.refuse(tree, "*args and **kwargs cannot be compiled; name each argument")
        self.args = [arg.arg for arg in (*tree.args.posonlyargs, *tree.args.args, *tree.args.kwonlyargs)]
        self.locals = {*self.args, *_assigned(tree)}
        self.loops = 0

    def finish(self) -> str:
        tree = self.tree
        body = tree.body[1:] if ast.get_docstring(tree, clean=False) is not None else tree.body
        flat: ast.FunctionDef = desugar.parsed(f"def {tree.name}({', '.join(self.args)}): pass", tree)[0]
        flat.body = body or flat.body
        self.generic_visit(flat)
        name = _hashed(tree.name, f"{self.program.checked}{ast.unparse(flat)}".encode())
        nodes = list(ast.walk(flat))
        callees = [self.program.functions.get(str(node.value)) for node in nodes if isinstance(node, ast.Constant)]
        size = len(nodes) + sum(callee.size for callee in callees if callee and callee.inlined)
        self.program.functions[name] = Function(ast.fix_missing_locations(flat), self.file, size)
        return name

    def refuse(self, node: Any, problem: str) -> CompileError:
        return refusal(self.file, node.lineno, problem)

    def visit(self, node: ast.AST) -> Any:
        if type(node) in REFUSED:
            raise self.refuse(node, REFUSED[type(node)])
        return super().visit(node)

    def resolve(self, node: ast.expr) -> Any:
        """The value of a global, an outer variable or an attribute of one; else _LOCAL."""
        if isinstance(node, ast.Name) and node.id not in self.locals:
            for scope in (self.outer, self.function.__globals__, vars(builtins)):
                if node.id in scope:
                    return scope[node.id]
            raise self.refuse(node, f"the name '{node.id}' is not defined")
        if isinstance(node, ast.Attribute):
            owner = self.resolve(node.value)
            if owner is not _LOCAL:
                if not hasattr(owner, node.attr):
                    raise self.refuse(node, f"{ast.unparse(node.value)} has no '{node.attr}'")
                return getattr(owner, node.attr)
        return _LOCAL

    def constant(self, value: Any, node: ast.expr) -> ast.expr:
        if isinstance(value, EnumType):
            value = tuple(cast(Any, value))
        elif hasattr(value, "tolist"):
            value = value.tolist()
        if isinstance(value, tuple | list | range):
            return self.table(value, node)
        if isinstance(value, str | bytes):
            raise self.refuse(node, TEXT)
        if isinstance(value, dict | set | frozenset):
            raise self.refuse(node, REFUSED[ast.Dict if isinstance(value, dict) else ast.Set])
        if not (value is None or isinstance(value, bool | float)):
            try:
                value = int(operator.index(value))
            except TypeError:
                raise self.refuse(node, f"{ast.unparse(node)} is not a number or a tuple of numbers") from None
            except ValueError as problem:
                raise self.refuse(node, str(problem)) from None
            if not -(2**63) <= value < 2**63:
                raise self.refuse(node, f"{value} does not fit in 64 bits")
        return ast.copy_location(ast.Constant(value), node)

    def table(self, value: Any, node: ast.expr) -> ast.expr:
        try:
            layout = table_layout([value])
        except NoLayout as problem:
            raise self.refuse(node, f"{ast.unparse(node)} cannot be compiled: {problem}") from None
        data = to_bytes(layout, value)
        name = _hashed("table", layout.key.encode() + data)
        self.program.tables[name] = layout, data
        return _dispatch(name, [], node)

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return self.constant(node.value, node)

    def visit_Name(self, node: ast.Name | ast.Attribute) -> Any:
        value = self.resolve(node)
        if value is _LOCAL:
            return self.generic_visit(node)
        if isinstance(node.ctx, ast.Store):
            raise self.refuse(node, REFUSED[ast.Global])
        return self.constant(value, node)

    visit_Attribute = visit_Name

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.left, ast.Constant) and isinstance(node.right, ast.Constant) and type(node.op) in _FOLDS:
            return self.constant(_FOLDS[type(node.op)](node.left.value, node.right.value), node)
        return node

    def visit_Compare(self, node: ast.Compare) -> Any:
        if len(node.ops) > 1 or not isinstance(node.ops[0], ast.In | ast.NotIn):
            return self.generic_visit(node)
        items = node.comparators[0]
        if isinstance(items, ast.Tuple | ast.List | ast.Set):
            node.comparators[0] = ast.copy_location(ast.Tuple(items.elts, ast.Load()), items)
            return self.generic_visit(node)
        found = _dispatch(self.program.add(desugar.contains), [self.visit(items), self.visit(node.left)], node)
        return found if isinstance(node.ops[0], ast.In) else ast.copy_location(ast.UnaryOp(ast.Not(), found), node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        plain = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return self.visit(ast.copy_location(plain, node))

    def visit_Assert(self, node: ast.Assert) -> ast.stmt:
        kept = ast.Assert(self.visit(node.test), None) if self.program.checked else ast.Pass()
        return ast.copy_location(kept, node)

    def visit_Raise(self, node: ast.Raise) -> Any:
        """The game is played again in plain Python to get the real error, so any error will do here."""
        return desugar.parsed("raise ValueError", node)[0]

    def visit_While(self, node: ast.While | ast.For) -> Any:
        if isinstance(node, ast.For) and isinstance(node.iter, ast.List):
            node.iter = ast.copy_location(ast.Tuple(node.iter.elts, ast.Load()), node)
        self.generic_visit(node)
        if not self.program.checked or (isinstance(node, ast.For) and _is_short(node.iter)):
            return node
        self.loops += 1
        return desugar.guarded(node, f"_laps{self.loops}", self.function.__name__)

    visit_For = visit_While

    def visit_Call(self, node: ast.Call) -> ast.expr:
        callee = self.resolve(node.func)
        if isinstance(node.func, ast.Attribute) and (callee is _LOCAL or node.func.attr in _INT_METHODS):
            return self.method_call(node, node.func)
        if callee is _LOCAL:
            raise self.refuse(node, "only a function named at the top of a file can be called")
        if callee is cast or (isinstance(callee, EnumType) and len(node.args) == 1):
            return cast(ast.expr, self.visit(node.args[-1]))
        name = getattr(callee, "__name__", "")
        if name in desugar.REDUCERS and callee is vars(builtins)[name] and len(node.args) == 1 and not node.keywords:
            return self.reduce(name, node)
        if callee is float and len(node.args) == 1:  # Numba's own refuses a truth value
            return self.visit_BinOp(ast.copy_location(ast.BinOp(node.args[0], ast.Mult(), ast.Constant(1.0)), node))
        for alias, function in LIBRARY.items():
            if callee is function:
                if node.keywords:
                    raise self.refuse(node, f"{name}() takes no keywords in compiled code; use a for loop")
                node.func, node.args = ast.Name(f"_{alias}", ast.Load()), [self.visit(arg) for arg in node.args]
                return node
        if not isinstance(callee, types.FunctionType) or callee.__module__.split(".")[0] in ("numpy", "random", "copy"):
            raise self.refuse(node, call_advice(callee))
        return self.function_call(callee, node.args, node)

    def method_call(self, node: ast.Call, method: ast.Attribute) -> ast.expr:
        if method.attr in _INT_METHODS:
            return _dispatch(method.attr, [self.visit(method.value)], node)
        if method.attr not in _METHODS:
            advice = "arrays and records have no methods, so index the array, or write a function that takes it"
            raise self.refuse(node, f".{method.attr}() cannot be compiled; {advice}")
        return self.function_call(_METHODS[method.attr], [method.value, *node.args], node)

    def function_call(self, callee: Any, given: list[ast.expr], node: ast.Call) -> ast.expr:
        try:
            bound = inspect.signature(callee).bind(*given, **{str(word.arg): word.value for word in node.keywords})
        except TypeError as problem:
            raise self.refuse(node, f"{callee.__name__}(): {problem}") from None
        bound.apply_defaults()
        values = (*bound.args, *bound.kwargs.values())
        args = [self.visit(arg) if isinstance(arg, ast.expr) else self.constant(arg, node) for arg in values]
        name = callee.__name__ if callee in BUILT_IN else self.program.add(callee)
        if not name:
            raise self.refuse(node, f"{callee.__name__}() calls itself, which cannot be compiled; use a loop")
        return _dispatch(name, args, node)

    def reduce(self, name: str, node: ast.Call) -> ast.expr:
        items = node.args[0]
        if isinstance(items, ast.ListComp):
            items = ast.copy_location(ast.GeneratorExp(items.elt, items.generators), items)
        generator = items if isinstance(items, ast.GeneratorExp) else desugar.over_items(items)
        function, args = desugar.reduction(name, generator, self.locals)
        helper = _Flattener(self.program, self.function, function).finish()
        return _dispatch(helper, [ast.Name(arg, ast.Load()) for arg in args], node)


def _assigned(node: ast.AST) -> set[str]:
    """The names that a function assigns to, leaving out the variables of its generators."""
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Store) else set()
    if isinstance(node, ast.expr) and not isinstance(node, ast.Tuple | ast.List):
        return set()
    return set().union(*map(_assigned, ast.iter_child_nodes(node)))


def _is_short(items: ast.expr) -> bool:
    """Whether a for loop is sure to end soon: it runs over an array, or over a range of small constants."""
    if not (isinstance(items, ast.Call) and isinstance(items.func, ast.Name) and items.func.id == "_range"):
        return True
    return all(isinstance(arg, ast.Constant) and abs(cast(int, arg.value)) < desugar.LAPS for arg in items.args)


def _dispatch(name: str, args: list[ast.expr], like: ast.AST) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(DISPATCH, ast.Load()), [ast.Constant(name), *args], []), like)
