"""Arithmetic, comparisons and `in`, with the methods that a class may have for them."""

import ast
import contextlib
import operator
import struct
from functools import partial
from typing import Any, Final

from sim.backends.objects import words
from sim.backends.objects.library import containers, iterators, protocols
from sim.backends.objects.runtime import comparing, numbers, operators, ordering
from sim.backends.objects.shapes import COMPARISONS, Unsupported
from sim.backends.objects.translate.built_ins import BuiltIns
from sim.backends.objects.translate.emitter import NONE
from sim.backends.objects.translate.values import Items, Lazy, Real, Static, Thunk, Value

_NAMES: Final = {
    "Add": "add", "Sub": "sub", "Mult": "mul", "Div": "truediv", "FloorDiv": "floordiv", "Mod": "mod", "Pow": "pow",
    "LShift": "lshift", "RShift": "rshift", "BitAnd": "and", "BitOr": "or", "BitXor": "xor",
}  # fmt: skip
_TESTS: Final = {
    ast.Eq: comparing.equal, ast.NotEq: comparing.equal, ast.Is: operators.identical, ast.IsNot: operators.identical,
    ast.Lt: ordering.less, ast.LtE: ordering.at_most, ast.Gt: ordering.greater, ast.GtE: ordering.at_least,
}  # fmt: skip
_ORDERS: Final = ast.Lt, ast.Gt, ast.LtE, ast.GtE
FEW_CHOICES: Final = 8


class Operations(BuiltIns):
    def boxed(self, value: Value | Real) -> Value:
        return self.runtime(numbers.boxed, value.bits) if isinstance(value, Real) else value

    def binary(self, op: ast.operator, left: Value | Real, right: Value | Real, in_place: bool = False) -> Value | Real:
        name = type(op).__name__
        if name not in _NAMES:
            raise Unsupported("`@` cannot be compiled; write the sums out")
        if isinstance(left, Static) and isinstance(right, Static):
            if name == "BitOr" and all(
                isinstance(side.value, type) or hasattr(side.value, "__args__") for side in (left, right)
            ):
                return Static(left.value | right.value)
            small = name not in ("Pow", "LShift") or (type(right.value) is int and abs(right.value) < words.BIG_BITS)
            if small and {type(left.value), type(right.value)} <= {int, float}:
                with contextlib.suppress(ArithmeticError, ValueError, TypeError):
                    result = getattr(operator, f"__{_NAMES[name]}__")(left.value, right.value)
                    if type(result) is float or (type(result) is int and result.bit_length() <= words.BIG_BITS):
                        return Static(result)
        if name == "Mod" and isinstance(left, Static) and isinstance(left.value, str):
            raise Unsupported("formatting with % cannot be compiled; write an f-string")
        is_own = any(self.definers(f"__{side}{_NAMES[name]}__") for side in ("", "r", "i"))
        if not is_own and (_is_real(left) or _is_real(right)):
            sides = self.bits_of(left), self.bits_of(right)
            return Real(self.runtime(numbers.combined_bits, operators.OPERATIONS[name], *sides))
        left, right = self.boxed(left), self.boxed(right)
        if in_place and name == "Add" and isinstance(right, Lazy) and not right.kept:
            return self.added_in_step(self.word(left), right)
        a, b = self.word(left), self.forced(right) if in_place else self.word(right)
        if in_place and name == "Add" and self.definers("__iter__"):
            b = self.either(self.is_a(a, list), partial(self.iterable, b), partial(str, b))
        if not is_own and name == "Div":
            return Real(self.runtime(operators.quotient_bits, a, b))
        if not is_own and name in ("Add", "Sub", "Mult"):
            a, b = (
                a if in_place else self.as_number(left, a),
                b if in_place and right not in self.truths else self.as_number(right, b),
            )

        def usual(x: str) -> Value:
            self.stop_if_subclass_goes_first(f"__r{_NAMES[name]}__", a, b)
            plainly = partial(
                self.runtime, operators.binary, operators.OPERATIONS[name], int(in_place), a, b, self.floats
            )
            reflected = partial(self.overloaded, f"__r{_NAMES[name]}__", b, [a], lambda _: plainly())
            return self.overloaded(f"__{_NAMES[name]}__", a, [b], lambda _: reflected())

        return self.overloaded(f"__i{_NAMES[name]}__", a, [b], usual) if in_place else usual(a)

    def added_in_step(self, x: str, items: Lazy) -> Value:
        def usual(x: str) -> Value:
            self.call(Static(iterators.extend_in_step), [x, items])
            return x

        return self.overloaded("__iadd__", x, [items], usual)

    def bits_of(self, value: Value | Real) -> str:
        if isinstance(value, Static) and type(value.value) is float:
            return str(struct.unpack("q", struct.pack("d", value.value))[0])
        return (
            value.bits
            if isinstance(value, Real)
            else self.runtime(numbers.bits_of, self.as_number(value, self.word(value)))
        )

    def stop_if_subclass_goes_first(self, reflected: str, a: str, b: str) -> None:
        problem = f"NotImplementedError: a subclass's own {reflected} cannot be compiled here; call it by its name"
        for shape in self.program.having(reflected):
            bases = [each for each in self.program.instances() if each.source in shape.source.__mro__[1:]]
            if bases := [each for each in bases if each.own(reflected) is not shape.own(reflected)]:
                on_left = partial(self.by_class, a, [(bases, partial(self.fail, problem))], partial(str, NONE))
                self.by_class(b, [([shape], on_left)], partial(str, NONE))

    def unary(self, op: ast.unaryop, operand: Value) -> Value:
        if isinstance(operand, Static) and type(operand.value) in (int, float) and isinstance(op, ast.USub):
            return Static(-operand.value)
        if isinstance(op, ast.UAdd):
            return self.call(Static(containers.positive), [operand])
        code, other, name = (numbers.MULTIPLY, -4, "neg") if isinstance(op, ast.USub) else (numbers.XOR, -4, "invert")
        return self.overloaded(
            f"__{name}__",
            operand,
            [],
            lambda x: self.runtime(operators.binary, code, 0, self.runtime(operators.number, x), other),
        )

    def comparison(self, node: ast.Compare) -> str:
        result, left = self.body.variable("i1"), self.value(node.left)
        with self.block() as after:
            for op, side in zip(node.ops, node.comparators, strict=True):
                right = self.value(side) if not isinstance(op, ast.In | ast.NotIn) else self.choices(side)
                if isinstance(op, ast.In | ast.NotIn) and isinstance(side, ast.Set):
                    self.runtime(operators.need_key, left := self.word(left))
                bit = self.is_in(left, right) if isinstance(op, ast.In | ast.NotIn) else None
                bit = bit or self.compared(op, left, right)
                if isinstance(op, ast.NotEq | ast.IsNot | ast.NotIn):
                    bit = self.body.op(f"xor i1 {bit}, true")
                self.body.put(result, bit, "i1")
                self.body.leave_unless(bit, after)
                left = right
        return self.body.get(result, "i1")

    def compared(self, op: ast.cmpop, left: Value, right: Value) -> str:
        """The runtime knows only whether one is less than, equal to or greater than the other."""
        a, b = self.word(left), self.word(right)
        if (enum := self.enum_of(left) or self.enum_of(right)) and not self.program.has_own_comparisons:
            if isinstance(op, ast.Eq | ast.NotEq):
                return self.holds(comparing.equal_members, a, b, int(issubclass(enum, int | str)))
            if not isinstance(op, ast.Is | ast.IsNot):
                a, b = self.as_number(left, a), self.as_number(right, b)
        usual = partial(self.holds, self.test_for(op), a, b, *[self.floats] * isinstance(op, _ORDERS))
        if own := [shape for name in COMPARISONS[2:] for shape in self.program.having(name) if type(op) in _ORDERS]:
            asked = partial(self.call, Static(protocols.ordered), [a, b, Static(_ORDERS.index(type(op)))])
            exact = partial(self.answered_or, asked, lambda: self.as_word(usual()))
            return self.is_true(self.by_class(a, [(dict.fromkeys(own), exact)], lambda: self.as_word(usual())))
        if isinstance(op, ast.NotEq) and self.definers("__ne__"):
            differ = self.word(self.overloaded("__ne__", a, [b], lambda _: Static(NotImplemented)))
            is_left = self.compare("eq", differ, self.word(Static(NotImplemented)))
            same = lambda: self.as_word(self.body.op(f"xor i1 {self.is_true(differ)}, true"))  # noqa: E731
            return self.is_true(self.either(is_left, lambda: self.as_word(usual()), same))
        return usual()

    def answered_or(self, own: Thunk, usual: Thunk) -> str:
        found = self.word(own())
        return self.either(self.compare("eq", found, self.word(Static(NotImplemented))), usual, partial(str, found))

    def test_for(self, op: ast.cmpop) -> Any:
        has_flags = isinstance(op, ast.Is | ast.IsNot) and self.definers("_of")
        return operators.identical_or_same_flag if has_flags else _TESTS[type(op)]

    def choices(self, node: ast.expr) -> Value:
        """A list or a set that is written after `in` need not be made."""
        if isinstance(node, ast.List | ast.Set) and len(node.elts) <= FEW_CHOICES:
            node = ast.copy_location(ast.Tuple(node.elts), node)
        return self.value(node)

    def is_in(self, item: Value, within: Value) -> str:
        sought, within = self.word(item), self.members_if_enum(within)
        if isinstance(within, Static) and type(within.value) is tuple and len(within.value) <= FEW_CHOICES:
            within = Items([Static(each) for each in within.value])
        if isinstance(within, Items):
            found = "false"
            for part in within.parts:
                is_member = self.enum_of(part) and not self.program.has_own_comparisons
                same = (
                    self.compared(ast.Eq(), part, sought)
                    if is_member
                    else self.holds(comparing.same, self.word(part), sought)
                )
                found = self.body.op(f"or i1 {found}, {same}")
            return found
        if isinstance(within, Lazy) and within.kept and not within.is_range:
            within = within.kept()
        if isinstance(within, Lazy):
            return self.is_true(self.call(Static(containers.is_among), [sought, within]))

        def usual(x: str) -> Value:
            in_step = [(self.iterators(), partial(self.call, Static(containers.is_among), [sought, x]))]
            at_once = lambda: self.as_word(self.holds(operators.contains, self.iterable(x), sought))  # noqa: E731
            return self.by_class(x, in_step * bool(self.iterators() and not isinstance(within, Static)), at_once)

        return self.is_true(self.overloaded("__contains__", within, [sought], usual))


def _is_real(value: Value | Real) -> bool:
    return isinstance(value, Real) or (isinstance(value, Static) and type(value.value) is float)
