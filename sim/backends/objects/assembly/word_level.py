"""Compiles the runtime, which is Python with C's meaning: a value is a machine word, and arithmetic wraps round.

A parameter annotated `float` or `Wide` has that type, and one annotated with a `Record` is its address. A variable has
the type of its first value. On a bare word, `x.count` is a part of the object that it stands for, and `x[i]` is the
word at address x + 8i. `//` and `%` round toward zero. `raise` puts its message in the heap `h`, and every caller
fails, up to a `try`.
"""

import ast
import builtins
import inspect
import struct
import typing
from collections.abc import Sequence
from functools import cache
from typing import Any, Final, NamedTuple, NoReturn

from sim.backends.layout import Layout, Pointer, Scalar, Struct, Vector, layout_for
from sim.backends.objects.assembly.body import WORD, Body, Flow, Loop
from sim.backends.objects.assembly.markers import ATTRIBUTES, Instruction, Wide, nearest
from sim.backends.objects.assembly.module import Module, region_tag
from sim.backends.objects.sources import definition
from sim.backends.objects.words import NONE, OFFSETS
from sim.contract.primitives import signed
from sim.contract.records import Array, Record
from sim.contract.rules import RuleGroup
from sim.contract.values import is_a

REAL, WIDE = "double", "i256"

_WHOLE: Final = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.FloorDiv: "sdiv", ast.Mod: "srem"} | {
    ast.LShift: "shl", ast.RShift: "ashr", ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor",
}  # fmt: skip
_REAL: Final = {ast.Add: "fadd", ast.Sub: "fsub", ast.Mult: "fmul", ast.Div: "fdiv"}
_COMPARISONS: Final = {
    ast.Eq: ("eq", "oeq"), ast.NotEq: ("ne", "une"), ast.Lt: ("slt", "olt"), ast.LtE: ("sle", "ole"),
    ast.Gt: ("sgt", "ogt"), ast.GtE: ("sge", "oge"),
}  # fmt: skip
_STORED: Final = {"b": "i8", "?": "i8", "h": "i16", "i": "i32", "q": WORD, "d": REAL}

Kind = str | Layout
"""An LLVM type, or the layout of what a word is the address of."""

STAND_INS: dict[Any, Any] = {}
"""What to compile in place of a function that is only the plain version of a built-in operation."""


class Value(NamedTuple):
    text: str
    kind: Kind = WORD


class Place(NamedTuple):
    pointer: str
    layout: Layout
    region: str


def held_as(kind: Kind) -> str:
    return kind if isinstance(kind, str) else WORD


def symbol(function: Any) -> str:
    return f"{function.__module__.rpartition('.')[2]}.{function.__qualname__}"


@cache
def signature(function: Any) -> tuple[dict[str, Kind], Kind]:
    hints = typing.get_type_hints(function, include_extras=True)
    hints["self"] = function.__globals__.get(function.__qualname__.partition(".")[0])
    return {name: _kind(hints[name]) for name in inspect.signature(function).parameters}, _kind(hints["return"])


def _kind(hint: Any) -> Kind:
    if is_a(hint, Record) or is_a(hint, RuleGroup) or typing.get_origin(hint) is Array:
        return layout_for(hint, (1,))
    return REAL if hint is float else WIDE if hint == Wide else WORD


def add_function(module: Module, function: Any, whole: bool) -> None:
    """Define it, with all that it calls. Unless `whole`, what is not inline is only declared."""
    if function in module.parts:
        return
    params, result = signature(function)
    args = ", ".join(f"{held_as(kind)} %{name}" for name, kind in params.items())
    attributes = ATTRIBUTES.get(function, "")
    head = f'{{{held_as(result)}, i1}} @"{symbol(function)}"({args}) nounwind {attributes}'
    module.parts[function] = f"declare {head}"
    if whole or attributes == "alwaysinline":
        body = (compiled := _Function(module, function, whole)).body
        module.parts[function] = body.text("internal " * (attributes == "alwaysinline") + head, held_as(result))
        if not body.can_reach(compiled.failure):
            module.infallible.add(function)


class _Function(Flow):
    def __init__(self, module: Module, function: Any, whole: bool) -> None:
        self.module, self.function, self.whole, self.body = module, function, whole, Body()
        self.variables: dict[str, Value] = {}
        self._loops: list[Loop] = []
        self.failure = self.body.label()
        params, self.result = signature(function)
        for name, kind in params.items():
            self.assign(ast.Name(name), Value(f"%{name}", kind))
        self.run(typing.cast(ast.FunctionDef, definition(function)).body)
        self.run([ast.Return(None)])
        self.body.place(self.failure)
        self.body.fail()

    @property
    def loops(self) -> list[Loop]:
        return self._loops

    def run(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            self.statement(statement)

    def statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr(ast.Constant()):
                pass
            case ast.Expr(value):
                self.value(value)
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                for target, each in zip(targets, [self.value(value) for value in values], strict=True):
                    self.assign(target, each)
            case ast.Assign(targets, value):
                result = self.value(value)
                for target in targets:
                    self.assign(target, result)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self.assign(target, self.value(value))
            case ast.AugAssign(target, op, value):
                self.assign(target, self.value(ast.BinOp(target, op, value)))
            case ast.If():
                self.run_if(node)
            case ast.While():
                self.run_while(node)
            case ast.For(target, ast.Call(args=bounds)):
                self.count(target, bounds, node.body)
            case ast.Break() | ast.Continue():
                self.body.jump(self.loops[-1].done if isinstance(node, ast.Break) else self.loops[-1].again)
            case ast.Return(value):
                self.body.give(self.typed(value or ast.Constant(NONE), self.result), held_as(self.result))
            case ast.Raise(ast.Call(ast.Name(error), [message])):
                address = self.module.address_of(f"{error}: {self.static(message)}")
                self.assign(ast.Attribute(ast.Name("h"), "problem"), Value(address))
                self.body.jump(self.failure)
            case ast.Raise(None):
                self.body.jump(self.failure)
            case ast.Assert(test):
                self.require(test, self.failure)
            case ast.Try(statements, [handler]):
                outer, self.failure, after = self.failure, self.body.label(), self.body.label()
                self.run(statements)
                self.body.jump(after)
                self.body.place(self.failure)
                self.failure = outer
                self.run(handler.body)
                self.body.place(after)
            case _:
                raise NotImplementedError(ast.unparse(node))

    def count(self, target: ast.expr, bounds: list[ast.expr], statements: list[ast.stmt]) -> None:
        """A loop over a range, whose step is a constant."""
        body, step = self.body, self.static(bounds[2]) if len(bounds) == 3 else 1
        start, stop = (self.typed(each, WORD) for each in ([ast.Constant(0)] * (len(bounds) == 1) + bounds)[:2])
        counter, top, done = body.variable(), body.label(), body.label()
        body.put(counter, start)
        body.place(top)
        now = body.get(counter)
        body.leave_unless(body.op(f"icmp {'slt' if step > 0 else 'sgt'} i64 {now}, {stop}"), done)
        self.assign(target, Value(now))
        self.lap(statements, done)
        body.put(counter, body.op(f"add nsw i64 {now}, {step}"))
        body.jump(top)
        body.place(done)

    def assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            if target.id not in self.variables:
                self.variables[target.id] = Value(self.body.variable(held_as(value.kind)), value.kind)
            variable, kind = self.variables[target.id]
            self.body.put(variable, self.converted(value, kind), held_as(kind))
            return
        pointer, layout, region = self.place(target)
        stored = _STORED[layout.code] if isinstance(layout, Scalar) else WORD
        text = self.converted(value, REAL if stored == REAL else WORD)
        text = text if stored in (WORD, REAL) else self.body.op(f"trunc i64 {text} to {stored}")
        self.body.do(f"store {stored} {text}, ptr {pointer}{region}")

    def place(self, node: ast.expr) -> Place:
        assert isinstance(node, ast.Attribute | ast.Subscript)
        owner, kind = self.value(node.value)
        layout: Layout = Scalar("q")
        if isinstance(node, ast.Subscript):
            layout, region = (kind.item, f"items of {kind.item.key}") if isinstance(kind, Vector) else (layout, "cell")
            offset = self.body.op(f"mul i64 {self.typed(node.slice, WORD)}, {layout.size}")
        elif isinstance(kind, Struct):
            field = kind.fields[node.attr]
            layout, offset, region = field.layout, str(field.offset), f"field {node.attr}"
        else:
            offset, region = str(OFFSETS[node.attr] - 1), node.attr
            if node.attr == "class_number":
                layout, region = Scalar("i"), "header"
        pointer = self.body.op(f"getelementptr i8, ptr {self.body.op(f'inttoptr i64 {owner} to ptr')}, i64 {offset}")
        return Place(pointer, layout, region_tag(region))

    def load(self, place: Place) -> Value:
        pointer, layout, region = place
        if isinstance(layout, Struct | Vector):
            return Value(self.body.op(f"ptrtoint ptr {pointer} to i64"), layout)
        stored = _STORED[layout.code] if isinstance(layout, Scalar) else WORD
        text = self.body.op(f"load {stored}, ptr {pointer}{region}")
        if stored in (WORD, REAL):
            return Value(text, layout.target if isinstance(layout, Pointer) else stored)
        return Value(self.body.op(f"sext {stored} {text} to i64"))

    def static(self, node: ast.expr) -> Any:
        return eval(ast.unparse(node), self.function.__globals__)

    def converted(self, value: Value, kind: Kind) -> str:
        old, new = held_as(value.kind), held_as(kind)
        assert {old, new} != {WIDE, REAL}, "LLVM cannot convert between these on Arm"
        how = "sitofp" if new == REAL else "fptosi" if old == REAL else "sext" if new == WIDE else "trunc"
        return value.text if old == new else self.body.op(f"{how} {old} {value.text} to {new}")

    def typed(self, node: ast.expr, kind: Kind) -> str:
        return self.converted(self.value(node), kind)

    def alike(self, *values: Value) -> tuple[str, list[str]]:
        kind = next((each for each in (REAL, WIDE) if any(value.kind == each for value in values)), WORD)
        return kind, [self.converted(value, kind) for value in values]

    def truth(self, node: ast.expr) -> str:
        if isinstance(node, ast.Compare):
            sides, result = [self.value(side) for side in (node.left, *node.comparators)], "true"
            for op, left, right in zip(node.ops, sides, sides[1:]):
                result = self.body.op(f"and i1 {result}, {self.compared(type(op), left, right)}")
            return result
        return self.compared(ast.NotEq, self.value(node), Value("0"))

    def compared(self, op: type[ast.cmpop], left: Value, right: Value) -> str:
        kind, (a, b) = self.alike(left, right)
        return self.body.op(f"{'fcmp' if kind == REAL else 'icmp'} {_COMPARISONS[op][kind == REAL]} {kind} {a}, {b}")

    def value(self, node: ast.expr) -> Value:
        body = self.body
        match node:
            case ast.Name(name) if name in self.variables:
                variable, kind = self.variables[name]
                return Value(body.get(variable, held_as(kind)), kind)
            case ast.Name() | ast.Constant():
                return _constant(self.static(node))
            case ast.Attribute() | ast.Subscript():
                return self.load(self.place(node))
            case ast.BinOp(left, op, right):
                kind, (a, b) = self.alike(self.value(left), self.value(right))
                if isinstance(op, ast.Div):
                    kind, a, b = REAL, self.converted(Value(a, kind), REAL), self.converted(Value(b, kind), REAL)
                return Value(body.op(f"{(_REAL if kind == REAL else _WHOLE)[type(op)]} {kind} {a}, {b}"), kind)
            case ast.UnaryOp(ast.USub(), operand):
                return self.value(ast.BinOp(operand, ast.Mult(), ast.Constant(-1)))
            case ast.UnaryOp(ast.Invert(), operand):
                return self.value(ast.BinOp(operand, ast.BitXor(), ast.Constant(-1)))
            case ast.Compare():
                return Value(body.op(f"zext i1 {self.truth(node)} to i64"))
            case ast.BoolOp() | ast.UnaryOp():
                return self.value(ast.IfExp(node, ast.Constant(1), ast.Constant(0)))
            case ast.IfExp(test, yes, no):
                result = ast.Name(body.name())
                self.run_if(ast.If(test, [ast.Assign([result], yes)], [ast.Assign([result], no)]))
                return self.value(result)
            case ast.Call(ast.Attribute(owner, name), args):
                receiver = self.value(owner)
                method = getattr(typing.cast(Struct, receiver.kind).source, name)
                return self.call(method, [receiver, *map(self.value, args)])
            case ast.Call(function, args):
                return self.call(self.static(function), [self.value(arg) for arg in args])
        raise NotImplementedError(ast.unparse(node))

    def call(self, function: Any, args: list[Value]) -> Value:
        function = STAND_INS.get(function, function)
        if isinstance(function, Instruction):
            self.module.parts[function.needs] = function.needs
            given = [self.converted(arg, function.takes) for arg in args]
            *first, last = function.lines.format(*given, t=self.body.name()).split("\n")
            for line in first:
                self.body.do(line)
            return Value(self.body.op(last), function.gives)
        if getattr(builtins, function.__name__, None) is function:
            return self.built_in(function, args)
        add_function(self.module, function, self.whole)
        params, result = signature(function)
        defaults = function.__defaults__ or ()
        args += map(_constant, defaults[len(defaults) - len(params) + len(args) :])
        typed = [
            f"{held_as(kind)} {self.converted(arg, kind)}" for arg, kind in zip(args, params.values(), strict=True)
        ]
        long_way = ATTRIBUTES.get(self.function) == "alwaysinline" != ATTRIBUTES.get(function)
        failure = None if function in self.module.infallible else self.failure
        value = Value(self.body.call(symbol(function), typed, failure, held_as(result), long_way), result)
        if function.__annotations__["return"] is NoReturn:
            self.body.jump(self.failure)
        return self.built_in(bool, [value]) if function.__annotations__["return"] is bool else value

    def built_in(self, function: Any, args: list[Value]) -> Value:
        if function in (int, float, round):
            kind = REAL if function is float else WORD
            return Value(self.converted(self.call(nearest, args) if function is round else args[0], kind), kind)
        if function is bool:
            return Value(self.body.op(f"zext i1 {self.compared(ast.NotEq, args[0], Value('0'))} to i64"))
        if function is abs:
            kind = held_as(args[0].kind)
            minus = f"fneg double {args[0].text}" if kind == REAL else f"sub {kind} 0, {args[0].text}"
            args = [Value(self.body.op(minus), kind), args[0]]
        kind, (a, b) = self.alike(*args)
        first = self.compared(ast.Lt if function is min else ast.Gt, *args)
        return Value(self.body.op(f"select i1 {first}, {kind} {a}, {kind} {b}"), kind)


def _constant(value: Any) -> Value:
    if isinstance(value, float):
        return Value(f"0x{struct.pack('>d', value).hex()}", REAL)
    return Value(str(signed(int(value))))
