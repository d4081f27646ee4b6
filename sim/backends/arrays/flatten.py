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
from enum import Enum, EnumType, Flag
from typing import Any, Final, cast

from sim.backends.arrays import counting, desugar
from sim.backends.arrays.constants import folded, table_layout, with_wide_constants
from sim.backends.arrays.desugar import OURS, dispatch
from sim.backends.arrays.program import Function, Program, numbered
from sim.backends.arrays.subset import LEFT_TO_NUMBA, LIBRARY, REFUSED, TEXT, call_advice, refusal
from sim.backends.arrays.unset import guard_unset_variables
from sim.backends.bindings import MISSING, Bindings
from sim.backends.errors import CompileError
from sim.backends.layout import Layout, NoLayout, has_wide
from sim.backends.llvm.laps import LAPS
from sim.backends.low_level import BUILT_IN
from sim.backends.packing import to_bytes
from sim.contract.counts import Counted, label_key
from sim.contract.measures import Tally
from sim.contract.play import Moves, Rng
from sim.contract.primitives import WORD, local_floats, local_ints, wrap64
from sim.contract.values import is_a

METHODS: Final = {name: each for cls in (Moves, Rng, Tally) for name, each in vars(cls).items() if name[0] != "_"}
_INT_METHODS: Final = ("bit_count", "bit_length")
_TRUSTED: Final = ("sim.contract.", "sim.engine.", "sim.backends.abi", "sim.backends.arrays.adapter")
_LOCAL: Final = object()
_RNG: Final = "_rng_for_counting"


class Gatherer:
    """Adds functions to a program, each with all that it calls."""

    def __init__(self, program: Program) -> None:
        self.program, self.bindings = program, Bindings()
        self._names: dict[Any, str] = {}
        self._sources: dict[str, dict[int, ast.FunctionDef]] = {}

    def add(self, function: Any) -> str:
        """Flatten a function, and return the name that it now has; or "" if it is being flattened already."""
        if function not in self._names:
            self._names[function] = ""
            self._names[function] = _Flattener(self, function, self._source(function)).finish()
            self.bindings.of_function(function)
        return self._names[function]

    def _source(self, function: Any) -> ast.FunctionDef:
        if not isinstance(function, types.FunctionType):
            raise CompileError(f"{function!r} cannot be compiled; write an undecorated function with `def`")
        code = function.__code__
        if code.co_filename not in self._sources:
            if not is_ours(function):
                linecache.checkcache(code.co_filename)  # its module may have been edited and reloaded
            module = ast.parse("".join(linecache.getlines(code.co_filename, function.__globals__)))
            self._sources[code.co_filename] = {node.lineno: node for node in _definitions(module.body)}
        tree = self._sources[code.co_filename].get(code.co_firstlineno)
        if tree is None or tree.name != code.co_name:
            problem = f"the source of {code.co_name} was not found; write an undecorated function with `def`, in a file"
            raise refusal(code.co_filename, code.co_firstlineno, problem)
        return tree if is_ours(function) and "<locals>" not in function.__qualname__ else copy.deepcopy(tree)


def is_ours(function: types.FunctionType) -> bool:
    return str(function.__module__).startswith("sim.")


def _definitions(body: list[ast.stmt]) -> list[ast.FunctionDef]:
    found = [node for node in body if isinstance(node, ast.FunctionDef)]
    for node in body:
        found += _definitions([*getattr(node, "body", ()), *getattr(node, "orelse", ())])
    return found


def _hashed(name: str, content: bytes) -> str:
    return f"{name}_{hashlib.sha256(content).hexdigest()[:20]}"


class _Flattener(ast.NodeTransformer):
    """Rewrites one function in place."""

    def __init__(self, gatherer: Gatherer, function: types.FunctionType, tree: ast.FunctionDef) -> None:
        self.gatherer, self.program, self.function, self.tree = gatherer, gatherer.program, function, tree
        self.file, self.trusted = function.__code__.co_filename, str(function.__module__).startswith(_TRUSTED)
        if tree.args.vararg or tree.args.kwarg:
            raise self.refuse(tree, "*args and **kwargs cannot be compiled; name each argument")
        self.args = [arg.arg for arg in (*tree.args.posonlyargs, *tree.args.args, *tree.args.kwonlyargs)]
        self.locals = {*self.args, *_assigned(tree), _RNG}
        self.loops = self.depth = 0
        self.has_scratch = self.needs_rng = False

    def finish(self) -> str:
        tree, program = self.tree, self.program
        body = tree.body[1:] if ast.get_docstring(tree, clean=False) is not None else tree.body
        flat = desugar.function_of(tree.name, self.args, body, tree)
        self.generic_visit(flat)
        flat.args.args += [ast.copy_location(ast.arg(_RNG), tree)] * self.needs_rng
        self.note_wide_constant(with_wide_constants(flat, self.file))
        if program.checked and not self.trusted:
            guard_unset_variables(flat)
        return self.named(flat, self.needs_rng)

    def named(self, flat: ast.FunctionDef, needs_rng: bool = False) -> str:
        program, nodes = self.program, list(ast.walk(ast.fix_missing_locations(flat)))
        flags = program.checked, program.narrow, self.trusted, program.wide and self.has_scratch
        name = _hashed(flat.name, f"{flags}{ast.unparse(flat)}".encode())
        callees = [program.functions.get(str(node.value)) for node in nodes if isinstance(node, ast.Constant)]
        size = len(nodes) + sum(callee.size for callee in callees if callee and callee.inlined)
        program.add(name, Function(flat, self.file, numbered(nodes), size, self.trusted, self.has_scratch, needs_rng))
        return name

    def refuse(self, node: Any, problem: str) -> CompileError:
        return refusal(self.file, node.lineno, problem)

    def visit(self, node: ast.AST) -> Any:
        if type(node) in REFUSED:
            raise self.refuse(node, REFUSED[type(node)])
        return super().visit(node)

    def resolve(self, node: ast.expr) -> Any:
        """The value of a global, an outer variable or an attribute of one; else _LOCAL."""
        if isinstance(node, ast.Name) and node.id not in self.locals and not node.id.startswith(OURS):
            value = self.gatherer.bindings.of_name(self.function, node.id)
            if value is MISSING:
                raise self.refuse(node, f"the name '{node.id}' is not defined")
            return value
        if isinstance(node, ast.Attribute) and (owner := self.resolve(node.value)) is not _LOCAL:
            value = self.gatherer.bindings.of_attribute(owner, node.attr)
            if value is MISSING:
                raise self.refuse(node, f"{ast.unparse(node.value)} has no '{node.attr}'")
            return value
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
        if isinstance(value, int | float) and type(value) not in (bool, int, float):
            self.layout_for(value, node)
        if not (value is None or isinstance(value, bool | float)):
            try:
                value = int(operator.index(value))
            except TypeError:
                raise self.refuse(node, f"{ast.unparse(node)} is not a number or a tuple of numbers") from None
            except ValueError as problem:
                raise self.refuse(node, str(problem)) from None
        return ast.copy_location(ast.Constant(value), node)

    def layout_for(self, value: Any, node: ast.expr) -> Layout:
        try:
            return table_layout([value])
        except NoLayout as problem:
            raise self.refuse(node, f"{ast.unparse(node)} cannot be compiled: {problem}") from None

    def table(self, value: Any, node: ast.expr) -> ast.expr:
        layout = self.layout_for(value, node)
        self.note_wide_constant(has_wide(layout))
        data = to_bytes(layout, value)
        name = _hashed("table", layout.key.encode() + data)
        self.program.tables[name] = layout, data
        return dispatch(name, [], node)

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

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        if isinstance(node.op, ast.Invert) and isinstance(flag := self.resolve(node.operand), Flag):
            return self.constant(~flag, node)
        if isinstance(node.op, ast.Invert) and self.knows_flags() and node not in _masks(self.tree):
            raise self.refuse(node, "`~` on what may be a flag needs its class, which a game of arrays does not keep")
        self.generic_visit(node)
        return folded(node)

    def knows_flags(self) -> bool:
        return any(isinstance(each, Flag) or is_a(each, Flag) for each in self.function.__globals__.values())

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if (constant := folded(node)) is not node:
            return constant
        left, right = (side.value if isinstance(side, ast.Constant) else None for side in (node.left, node.right))
        self.note_shift(node.op, left, right)
        if not self.program.checked or self.trusted:
            return node
        if isinstance(node.op, ast.Pow) and desugar.is_negated(node.right):
            return dispatch("negative_power", [node.left, node.right], node)
        masked = isinstance(node.op, ast.BitAnd) and any(
            type(each) is int and 0 <= each <= WORD for each in (left, right)
        )
        if masked or (isinstance(node.op, ast.Mod) and right in (2**31, 2**32, 2**63, 2**64)):
            node.left, node.right = desugar.low_bits(node.left), desugar.low_bits(node.right)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.note_shift(node.op, None, None)
        return self.generic_visit(node)

    def note_shift(self, op: ast.operator, left: Any, right: Any) -> None:
        if not self.trusted and (isinstance(op, ast.LShift) or (isinstance(op, ast.Pow) and left == 2)):
            self.program.shifts = True
            self.program.uses_top_bit |= right is None

    def note_wide_constant(self, found: bool) -> None:
        self.program.has_wide_constant |= found
        self.program.uses_top_bit |= found

    def visit_Compare(self, node: ast.Compare) -> Any:
        if any(isinstance(op, ast.Is | ast.IsNot) for op in node.ops):
            return self.identity(node)
        if len(node.ops) > 1 or not isinstance(node.ops[0], ast.In | ast.NotIn):
            return self.generic_visit(node)
        items = node.comparators[0]
        if isinstance(items, ast.Tuple | ast.List | ast.Set):
            node.comparators[0] = ast.copy_location(ast.Tuple(items.elts, ast.Load()), items)
            return self.generic_visit(node)
        found = dispatch(self.gatherer.add(desugar.contains), [self.visit(node.left), self.visit(items)], node)
        return found if isinstance(node.ops[0], ast.In) else ast.copy_location(ast.UnaryOp(ast.Not(), found), node)

    def identity(self, node: ast.Compare) -> Any:
        """Compiled code has only an enum member's number. That is enough for a field, which holds the member itself."""
        if len(node.ops) > 1:
            raise self.refuse(node, "`is` cannot be chained here; use `and`")
        sides = node.left, node.comparators[0]
        if any(isinstance(side, ast.Constant) and side.value is None for side in sides):
            return self.generic_visit(node)
        fields = all(isinstance(side, ast.Attribute) for side in sides)
        same = "eq" if fields and any(isinstance(self.resolve(side), Enum) for side in sides) else "same_truth"
        found = dispatch(same, [self.visit(side) for side in sides], node)
        return found if isinstance(node.ops[0], ast.Is) else ast.copy_location(ast.UnaryOp(ast.Not(), found), node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        plain = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return self.visit(ast.copy_location(plain, node))

    def visit_Assert(self, node: ast.Assert) -> ast.stmt:
        kept = ast.Assert(self.visit(node.test), None) if self.program.checked else ast.Pass()
        return ast.copy_location(kept, node)

    def visit_Raise(self, node: ast.Raise) -> Any:
        """The game is played again in plain Python to get the real error, so any error will do here."""
        return desugar.parsed("raise _Failure", node)[0]

    def visit_While(self, node: ast.While | ast.For) -> Any:
        if isinstance(node, ast.For) and isinstance(node.iter, ast.List):
            node.iter = ast.copy_location(ast.Tuple(node.iter.elts, ast.Load()), node)
        self.depth += 1
        self.generic_visit(node)
        self.depth -= 1
        short = isinstance(node, ast.For) and _is_short(node.iter)
        if isinstance(node, ast.For) and len(bounds := _range_bounds(node.iter)) in (1, 2):
            node.iter = dispatch("span", [ast.Constant(0), *bounds][-2:], node.iter)
        if short or not self.program.checked:
            return node
        self.loops += 1
        return desugar.guarded(node, self.loops)

    visit_For = visit_While

    def visit_Call(self, node: ast.Call) -> ast.expr:
        if isinstance(node.func, ast.Name) and node.func.id == desugar.DISPATCH:
            node.args[1:] = map(self.visit, node.args[1:])
            return node
        callee = self.resolve(node.func)
        if isinstance(counted := getattr(callee, "__self__", None), Counted) and callee.__name__ in ("count", "give"):
            return self.counting(counted, getattr(counting, callee.__name__), node)
        callee = getattr(callee, "compiled_as", callee)
        if isinstance(node.func, ast.Attribute) and (callee is _LOCAL or node.func.attr in _INT_METHODS):
            return self.method_call(node, node.func)
        if callee is _LOCAL:
            raise self.refuse(node, "only a function named at the top of a file can be called")
        if callee is cast:
            return cast(ast.expr, self.visit(node.args[-1]))
        name, alone = getattr(callee, "__name__", ""), len(node.args) == 1 and not node.keywords
        if isinstance(callee, EnumType) and alone:
            return self.member(callee, node)
        if callee is wrap64 and alone:
            return self.visit_BinOp(ast.copy_location(ast.BinOp(node.args[0], ast.BitAnd(), ast.Constant(WORD)), node))
        if name in desugar.REDUCERS and callee is vars(builtins)[name] and alone:
            return self.reduce(name, node)
        for alias, function in LIBRARY.items():
            if callee is function:
                return self.library_call(alias, node)
        if not isinstance(callee, types.FunctionType) or callee.__module__.split(".")[0] in ("numpy", "random", "copy"):
            raise self.refuse(node, call_advice(callee))
        return self.function_call(callee, node.args, node)

    def counting(self, counted: Counted, function: Any, node: ast.Call) -> ast.expr:
        for keyword in node.keywords:
            keyword.value = self.label(keyword.value)
        return self.function_call(
            function, [self.rng(node), self.constant(counted, node), *map(self.label, node.args)], node
        )

    def label(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.IfExp):
            node.body, node.orelse = self.label(node.body), self.label(node.orelse)
        value = node.value if isinstance(node, ast.Constant) else self.resolve(node)
        return node if value is _LOCAL else ast.copy_location(ast.Constant(label_key(value)), node)

    def rng(self, node: ast.expr) -> ast.expr:
        if "rng" not in self.args and self.trusted:
            raise self.refuse(node, "an event is counted outside `setup` and `apply`")
        self.needs_rng = "rng" not in self.args
        return ast.copy_location(ast.Name(_RNG if self.needs_rng else "rng", ast.Load()), node)

    def rng_for(self, name: str, node: ast.expr) -> list[ast.expr]:
        return [self.rng(node)] if getattr(self.program.functions.get(name), "needs_rng", False) else []

    def method_call(self, node: ast.Call, method: ast.Attribute) -> ast.expr:
        if method.attr in _INT_METHODS:
            return dispatch(method.attr, [self.visit(method.value)], node)
        if method.attr not in METHODS:
            advice = "arrays and records have no methods, so index the array, or write a function that takes it"
            raise self.refuse(node, f".{method.attr}() cannot be compiled; {advice}")
        return self.function_call(METHODS[method.attr], [method.value, *node.args], node)

    def member(self, kind: EnumType, node: ast.Call) -> ast.expr:
        number: ast.expr = self.visit(node.args[0])
        if issubclass(kind, Flag) or not self.program.checked:
            return number
        return dispatch(self.gatherer.add(desugar.one_of), [number, self.constant(kind, node)], node)

    def library_call(self, alias: str, node: ast.Call) -> ast.expr:
        if node.keywords:
            raise self.refuse(node, f"{alias.replace('_', '.')}() takes no keywords in compiled code; use a for loop")
        args = [self.visit(arg) for arg in node.args]
        if alias == "float" or (self.program.checked and alias not in LEFT_TO_NUMBA):
            return dispatch(alias, args, node)
        if alias in ("min", "max", "int"):  # Numba's own are compiled afresh for each constant that they are given
            return dispatch(f"unguarded_{alias}", args, node)
        if self.program.checked and alias in ("range", "enumerate"):
            first = int(alias == "enumerate")
            args[first:] = [
                arg if isinstance(arg, ast.Constant) and type(arg.value) is int else dispatch("index", [arg], node)
                for arg in args[first:]
            ]
        node.func, node.args = ast.Name(OURS + alias, ast.Load()), args
        return node

    def function_call(self, callee: Any, given: list[ast.expr], node: ast.Call) -> ast.expr:
        keywords = {str(word.arg): word.value for word in node.keywords}
        try:
            bound = _signature(callee).bind(*given, **keywords)
        except TypeError as problem:
            raise self.refuse(node, f"{callee.__name__}(): {problem}") from None
        in_order = [*bound.args, *bound.kwargs.values()] == [*given, *keywords.values()]
        bound.apply_defaults()
        values = (*bound.args, *bound.kwargs.values())
        args = [self.visit(arg) if isinstance(arg, ast.expr) else self.constant(arg, node) for arg in values]
        name = callee.__name__ if callee in BUILT_IN else self.gatherer.add(callee)
        if not name:
            raise self.refuse(node, f"{callee.__name__}() calls itself, which cannot be compiled; use a loop")
        if callee in (local_ints, local_floats):
            self.has_scratch = True
            args.append(ast.Constant(self.depth > 0))
        args += self.rng_for(name, node)
        if in_order:
            return dispatch(name, args, node)
        order = [next(at for at, value in enumerate(values) if value is arg) for arg in (*given, *keywords.values())]
        order += [at for at in range(len(args)) if at not in order]
        return dispatch(self.named(desugar.reordering(name, order, node)), [args[at] for at in order], node)

    def reduce(self, name: str, node: ast.Call) -> ast.expr:
        items = node.args[0]
        if not isinstance(items, ast.GeneratorExp | ast.ListComp):
            items = desugar.over_items(items)
        function, args = desugar.reduction(name, items, self.locals, self.program.checked and not self.trusted)
        helper = _Flattener(self.gatherer, self.function, function).finish()
        given: list[ast.expr] = [ast.copy_location(ast.Name(arg, ast.Load()), node) for arg in args]
        return dispatch(helper, given + self.rng_for(helper, node), node)


def _signature(function: types.FunctionType) -> inspect.Signature:
    """Without its annotations, which from Python 3.14 on may name things that do not exist."""
    bare = types.FunctionType(function.__code__, {}, None, function.__defaults__, function.__closure__)
    bare.__kwdefaults__ = function.__kwdefaults__
    return inspect.signature(bare)


def _assigned(node: ast.AST) -> set[str]:
    """The names that a function assigns to, leaving out the variables of its generators."""
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Store) else set()
    if isinstance(node, ast.expr) and not isinstance(node, ast.Tuple | ast.List):
        return set()
    return set().union(*map(_assigned, ast.iter_child_nodes(node)))


def _masks(tree: ast.AST) -> set[ast.AST]:
    """The two sides of each `&`."""
    found = [node for node in ast.walk(tree) if isinstance(getattr(node, "op", None), ast.BitAnd)]
    return {side for node in found for side in ast.iter_child_nodes(node)}


def _range_bounds(items: ast.expr) -> list[ast.expr]:
    """Empty, unless it is a call of `range`."""
    called = isinstance(items, ast.Call) and isinstance(items.func, ast.Name) and items.func.id == f"{OURS}range"
    return cast(ast.Call, items).args if called else []


def _is_short(items: ast.expr) -> bool:
    """Whether a for loop is sure to end soon: it runs over an array, or over a range of small constants."""
    return all(isinstance(arg, ast.Constant) and abs(cast(int, arg.value)) < LAPS for arg in _range_bounds(items))
