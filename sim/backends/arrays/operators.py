"""Python's operators in checked code. Each gives Python's answer, or stops at the author's line.

Numba's own wrap round, shift by the count modulo 64, and take `~True` for False. Each function here is given the types
of the operands, and returns the signature and the code that emits it.
"""

import math
import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any, Final

from llvmlite import ir
from numba import types

from sim.backends.arrays.numba_internals import cgutils, numbas_own, stop_if
from sim.backends.arrays.numba_types import Place, Typed, advise
from sim.backends.arrays.number_types import (
    DOUBLE_WORD,
    EXACT,
    INEXACT,
    MIXED,
    REAL,
    TOO_LARGE,
    WIDE,
    WORD,
    converted,
    fits,
    is_fraction,
    is_large,
    is_number,
    is_whole,
    magnitude,
    nearest_float,
    real_call,
    result_of,
    size_below,
    truncated_quotient,
)

WHOLE_RECORDS: Final = "arrays and records cannot be compared or combined whole; loop over their items"
_NEGATIVE_POWER: Final = "a whole number to a negative power is a fraction; make the base one too, as in 2.0 ** n"
_TOO_WIDE: Final = "a whole number has outgrown 128 bits; mask it with &, or put the sum inside wrap64()"


def operation(result: Any, given: tuple[Any, ...], wanted: tuple[Any, ...], emit: Callable[..., Any]) -> Typed:
    """`emit(builder, *values)` gets the operands as the `wanted` types."""
    return result(*given), lambda context, builder, args: emit(
        builder, *map(partial(converted, builder), args, given, wanted)
    )


def need_numbers(*given: Any) -> None:
    if any(isinstance(kind, Place) for kind in given):
        raise advise(WHOLE_RECORDS)
    if not all(map(is_number, given)):
        raise advise("this takes numbers; use -1 for 'none'")


def need_whole(*given: Any) -> None:
    need_numbers(*given)
    if not all(map(is_whole, given)):
        raise advise("this takes whole numbers; divide with //")


def whole_arithmetic(name: str, builder: Any, a: Any, b: Any) -> Any:
    """`name` is add, sub or mul."""
    if name == "mul" and a.type == DOUBLE_WORD:
        product = builder.mul(builder.sext(a, ir.IntType(256)), builder.sext(b, ir.IntType(256)))
        stop_if(builder, builder.not_(fits(builder, product, DOUBLE_WORD)), _TOO_WIDE)
        return builder.trunc(product, DOUBLE_WORD)
    pair = getattr(builder, f"s{name}_with_overflow")(a, b)
    stop_if(builder, builder.extract_value(pair, 1), TOO_LARGE if a.type == WORD else _TOO_WIDE)
    return builder.extract_value(pair, 0)


def _still_exact(builder: Any, result: Any, *operands: Any) -> Any:
    """Stop if Python may have had whole numbers, and an answer with more digits than a float has."""
    with cgutils.if_unlikely(builder, builder.not_(size_below(builder, result, EXACT))):
        small = [size_below(builder, each, EXACT) for each in operands]
        whole = [builder.fcmp_ordered("==", real_call(builder, "llvm.floor.f64", each), each) for each in operands]
        stop_if(builder, reduce(builder.and_, small + whole), INEXACT)
    return result


def _arithmetic(name: str, guarded: bool, a: Any, b: Any) -> Typed:
    if name == "add" and isinstance(a, types.BaseTuple) and isinstance(b, types.BaseTuple):
        joined = types.BaseTuple.from_types([*a, *b])
        return joined(a, b), lambda context, builder, args: context.make_tuple(
            builder, joined, [item for each in args for item in cgutils.unpack_tuple(builder, each)]
        )
    need_numbers(a, b)
    kind = result_of(a, b)

    def emit(builder: Any, x: Any, y: Any) -> Any:
        if is_whole(kind):
            return whole_arithmetic(name, builder, x, y) if guarded else getattr(builder, name)(x, y)
        value = getattr(builder, f"f{name}")(x, y)
        return _still_exact(builder, value, x, y) if kind == MIXED and guarded else value

    return operation(kind, (a, b), (kind, kind), emit)


def _stop_if_zero(builder: Any, divisor: Any) -> None:
    zero = builder.fcmp_ordered("==", divisor, REAL(0)) if divisor.type == REAL else cgutils.is_null(builder, divisor)
    stop_if(builder, zero, "division by zero")


def _true_division(a: Any, b: Any) -> Typed:
    need_numbers(a, b)
    kind = result_of(a, b)

    def emit(builder: Any, x: Any, y: Any) -> Any:
        _stop_if_zero(builder, y)
        if is_whole(kind):  # Python rounds once. So do we, if both are exact or the divisor only moves the point.
            with cgutils.if_unlikely(builder, builder.or_(is_large(builder, x), is_large(builder, y))):
                stop_if(builder, builder.icmp_signed("!=", builder.ctpop(magnitude(builder, y)), y.type(1)), INEXACT)
            x, y = nearest_float(builder, x), nearest_float(builder, y)
        return builder.fdiv(x, y)

    return operation(types.float64, (a, b), (kind, kind), emit)


def _floored(builder: Any, x: Any, y: Any) -> tuple[Any, Any]:
    """The processor rounds a quotient toward zero, and Python rounds it down."""
    quotient = truncated_quotient(builder, x, y)
    rest = builder.sub(x, builder.mul(quotient, y))
    unlike = builder.icmp_signed("<", builder.xor(rest, y), x.type(0))
    over = builder.and_(cgutils.is_not_null(builder, rest), unlike)
    return builder.sub(quotient, builder.zext(over, x.type)), builder.select(over, builder.add(rest, y), rest)


def division(part: int, a: Any, b: Any) -> Typed:
    """Part 0 is the quotient, and part 1 the remainder."""
    need_numbers(a, b)
    kind = result_of(a, b)

    def emit(context: Any, builder: Any, args: Any) -> Any:
        x, y = (converted(builder, value, given, kind) for value, given in zip(args, (a, b)))
        _stop_if_zero(builder, y)
        if is_fraction(kind):
            signature = types.float64(types.float64, types.float64)
            return numbas_own(context, builder, (operator.floordiv, operator.mod)[part], signature, x, y)
        lowest = builder.icmp_signed("==", x, x.type(-(2 ** (x.type.width - 1))))
        stop_if(builder, builder.and_(lowest, builder.icmp_signed("==", y, x.type(-1))), TOO_LARGE)
        if getattr(b, "literal_value", 0) > 0 and b.literal_value.bit_count() == 1:
            return (
                builder.and_(x, x.type(b.literal_value - 1))
                if part
                else builder.ashr(x, x.type(b.literal_value.bit_length() - 1))
            )
        return _floored(builder, x, y)[part]

    return kind(a, b), emit


def _shift_count(builder: Any, count: Any, kind: Any, problem: str = "a shift cannot be negative") -> Any:
    """At most one less than the width."""
    stop_if(builder, builder.icmp_signed("<", count, WORD(0)), problem)
    most = WORD(kind.width - 1)
    return builder.zext(builder.select(builder.icmp_signed("<", count, most), count, most), kind)


def _shifted_left(builder: Any, x: Any, count: Any, problem: str = "a shift cannot be negative") -> Any:
    places = _shift_count(builder, count, x.type, problem)
    value = builder.shl(x, places)
    with cgutils.if_unlikely(builder, builder.icmp_signed(">", count, WORD(126))):
        stop_if(builder, cgutils.is_not_null(builder, x), _TOO_WIDE)
    stop_if(builder, builder.icmp_signed("!=", builder.ashr(value, places), x), _TOO_WIDE)
    return value


def _left_shift(guarded: bool, a: Any, b: Any) -> Typed:
    need_whole(a, b)
    if guarded or a == WIDE:
        return operation(WIDE, (a, b), (WIDE, types.int64), _shifted_left)
    return operation(types.int64, (a, b), (types.int64,) * 2, lambda builder, x, count: builder.shl(x, count))


def _narrow_left_shift(a: Any, b: Any) -> Typed:
    need_whole(a, b)

    def emit(builder: Any, x: Any, count: Any) -> Any:
        stop_if(builder, builder.icmp_unsigned(">", count, WORD(62)), TOO_LARGE)
        value = builder.shl(x, count)
        if getattr(a, "literal_value", 0) != 1:
            stop_if(builder, builder.icmp_signed("!=", builder.ashr(value, count), x), TOO_LARGE)
        return value

    return operation(types.int64, (a, b), (types.int64,) * 2, emit)


def _narrow_right_shift(a: Any, b: Any) -> Typed:
    need_whole(a, b)

    def emit(builder: Any, x: Any, count: Any) -> Any:
        stop_if(builder, builder.icmp_unsigned(">", count, WORD(63)), TOO_LARGE)
        return builder.ashr(x, count)

    return operation(types.int64, (a, b), (types.int64,) * 2, emit)


def _narrow_power(a: Any, b: Any) -> Typed:
    return _power(False, types.unliteral(a), b)


def _right_shift(a: Any, b: Any) -> Typed:
    need_whole(a, b)
    kind = result_of(a, types.int64)
    return operation(
        kind, (a, b), (kind, types.int64), lambda builder, x, n: builder.ashr(x, _shift_count(builder, n, x.type))
    )


def _whole_power(builder: Any, base: Any, exponent: Any) -> Any:
    """By squaring."""
    stop_if(builder, builder.icmp_signed("<", exponent, WORD(0)), _NEGATIVE_POWER)
    result = cgutils.alloca_once_value(builder, base.type(1))
    bits = builder.sub(WORD(64), builder.ctlz(exponent, cgutils.false_bit))
    with cgutils.for_range(builder, bits) as loop:
        square = whole_arithmetic("mul", builder, builder.load(result), builder.load(result))
        bit = builder.lshr(exponent, builder.sub(builder.sub(bits, WORD(1)), loop.index))
        factor = builder.select(builder.trunc(bit, cgutils.bool_t), base, base.type(1))
        builder.store(whole_arithmetic("mul", builder, square, factor), result)
    return builder.load(result)


def _power(fractional: bool, a: Any, b: Any) -> Typed:
    """`fractional` says that the exponent is written with a minus sign, so whole numbers may give a fraction."""
    need_numbers(a, b)
    if is_whole(a) and is_whole(b) and not fractional:
        if getattr(a, "literal_value", None) == 2:
            return operation(
                WIDE,
                (a, b),
                (WIDE, types.int64),
                lambda builder, _, n: _shifted_left(builder, DOUBLE_WORD(1), n, _NEGATIVE_POWER),
            )
        kind = result_of(a, types.int64)
        if getattr(b, "literal_value", None) == 2:
            return operation(kind, (a, b), (kind, b), lambda builder, x, _: whole_arithmetic("mul", builder, x, x))
        return operation(kind, (a, b), (kind, types.int64), _whole_power)
    kind = types.float64 if types.float64 in (a, b) else MIXED

    def emit(builder: Any, x: Any, y: Any) -> Any:
        value = real_call(builder, "pow", x, y)
        with cgutils.if_unlikely(builder, builder.not_(size_below(builder, value, math.inf))):
            finite = builder.and_(size_below(builder, x, math.inf), size_below(builder, y, math.inf))
            stop_if(builder, finite, "this power is too large, or is not a real number")
        return _still_exact(builder, value, x, y) if kind == MIXED else value

    return operation(kind, (a, b), (kind, kind), emit)


def _bitwise(name: str, a: Any, b: Any) -> Typed:
    need_whole(a, b)
    kind = types.boolean if isinstance(a, types.Boolean) and isinstance(b, types.Boolean) else result_of(a, b)
    if kind == WIDE and name == "and_" and any(getattr(each, "literal_value", -1) >= 0 for each in (a, b)):
        return operation(
            types.int64, (a, b), (WIDE, WIDE), lambda builder, x, y: builder.trunc(builder.and_(x, y), WORD)
        )
    return operation(kind, (a, b), (kind, kind), lambda builder, x, y: getattr(builder, name)(x, y))


def _wrapping(name: str, a: Any, b: Any) -> Typed:
    """Only the low 64 bits, for a sum whose other bits are about to be masked off."""
    need_whole(a, b)

    def emit(builder: Any, x: Any, y: Any) -> Any:
        if name != "shl":
            return getattr(builder, name)(builder.trunc(x, WORD), builder.trunc(y, WORD))
        shifted = builder.shl(x, _shift_count(builder, converted(builder, y, WIDE, types.int64), DOUBLE_WORD))
        return builder.trunc(shifted, WORD)

    return operation(types.int64, (a, b), (WIDE, WIDE), emit)


def _negative(guarded: bool, a: Any) -> Typed:
    need_numbers(a)
    kind = result_of(a, types.int64)
    if is_fraction(kind):
        return operation(kind, (a,), (kind,), lambda builder, x: builder.fneg(x))
    subtract: Any = partial(whole_arithmetic, "sub") if guarded else lambda builder, x, y: builder.sub(x, y)
    return operation(kind, (a,), (kind,), lambda builder, x: subtract(builder, x.type(0), x))


def _positive(a: Any) -> Typed:
    need_numbers(a)
    return operation(result_of(a, types.int64), (a,), (result_of(a, types.int64),), lambda builder, x: x)


def _inverse(a: Any) -> Typed:
    need_whole(a)
    kind = result_of(a, types.int64)
    return operation(kind, (a,), (kind,), lambda builder, x: builder.not_(x))


def _not(a: Any) -> Typed:
    if isinstance(a, types.NoneType | types.Optional | types.BaseTuple):
        return types.boolean(a), lambda context, builder, args: builder.not_(context.is_true(builder, a, args[0]))
    need_numbers(a)
    return operation(types.boolean, (a,), (types.boolean,), lambda builder, x: builder.not_(x))


def compared(builder: Any, sign: str, x: Any, a: Any, y: Any, b: Any) -> Any:
    """Values `x` and `y`, of types `a` and `b`: two numbers, or two tuples."""
    if isinstance(a, types.BaseTuple):
        answer = cgutils.bool_t(_COMPARISONS[sign](len(a), len(b)))
        items = zip(cgutils.unpack_tuple(builder, x), a, cgutils.unpack_tuple(builder, y), b)
        for pair in reversed(list(items)):  # the first pair that differs decides
            answer = builder.select(compared(builder, "==", *pair), answer, compared(builder, sign, *pair))
        return answer
    kind = result_of(a, b)
    if is_whole(kind):
        return builder.icmp_signed(sign, converted(builder, x, a, kind), converted(builder, y, b, kind))
    left, right = converted(builder, x, a, types.float64), converted(builder, y, b, types.float64)
    for value, given in ((x, a), (y, b)):
        if is_whole(given) and not isinstance(given, types.Boolean | types.Literal):
            stop_if(builder, builder.and_(is_large(builder, value), builder.fcmp_ordered("==", left, right)), INEXACT)
    return (builder.fcmp_unordered if sign == "!=" else builder.fcmp_ordered)(sign, left, right)


def need_comparable(a: Any, b: Any) -> None:
    if isinstance(a, types.BaseTuple) and isinstance(b, types.BaseTuple):
        for pair in zip(a, b):
            need_comparable(*pair)
    else:
        need_numbers(a, b)


def _comparison(sign: str, a: Any, b: Any) -> Typed:
    if sign in ("==", "!=") and any(isinstance(kind, types.Optional | types.NoneType) for kind in (a, b)):
        return _optional_equality(sign, a, b)
    need_comparable(a, b)
    return types.boolean(a, b), lambda context, builder, args: compared(builder, sign, args[0], a, args[1], b)


def _optional_equality(sign: str, a: Any, b: Any) -> Typed:
    """None equals only None."""
    kinds = [types.int64 if kind == types.none else getattr(kind, "type", kind) for kind in (a, b)]
    need_comparable(*kinds)

    def emit(context: Any, builder: Any, args: Any) -> Any:
        x, y = (
            context.make_helper(
                builder, types.Optional(kind), context.cast(builder, value, given, types.Optional(kind))
            )
            for value, given, kind in zip(args, (a, b), kinds)
        )
        alike = builder.select(x.valid, compared(builder, "==", x.data, kinds[0], y.data, kinds[1]), cgutils.true_bit)
        equal = builder.and_(builder.icmp_unsigned("==", x.valid, y.valid), alike)
        return equal if sign == "==" else builder.not_(equal)

    return types.boolean(a, b), emit


def _same_truth(a: Any, b: Any) -> Typed:
    if not (isinstance(a, types.Boolean) and isinstance(b, types.Boolean)):
        raise advise("`is` cannot be compiled here; compare numbers and enum members with ==")
    return _comparison("==", a, b)


def _contains(items: Any, item: Any) -> Typed:
    if not isinstance(items, types.BaseTuple):
        raise advise("`in` cannot be chained here; use `and`")
    for kind in items:
        need_comparable(kind, item)

    def emit(context: Any, builder: Any, args: Any) -> Any:
        pairs = zip(cgutils.unpack_tuple(builder, args[0]), items)
        return reduce(builder.or_, [compared(builder, "==", *pair, args[1], item) for pair in pairs], cgutils.false_bit)

    return types.boolean(items, item), emit


_COMPARISONS: Final[dict[str, Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
_MAY_OVERFLOW: Final[dict[str, Callable[..., Typed]]] = {
    **{name: partial(_arithmetic, name) for name in ("add", "sub", "mul")},
    "lshift": _left_shift,
    "neg": _negative,
}

OPERATORS: Final[dict[str, Callable[..., Typed]]] = {
    **{name: partial(typed, True) for name, typed in _MAY_OVERFLOW.items()},
    **{f"unguarded_{name}": partial(typed, False) for name, typed in _MAY_OVERFLOW.items()},
    **{f"wrapping_{name}": partial(_wrapping, name) for name in ("add", "sub", "mul", "shl")},
    **{name: partial(_bitwise, name) for name in ("and_", "or_", "xor")},
    **{function.__name__: partial(_comparison, sign) for sign, function in _COMPARISONS.items()},
    "truediv": _true_division,
    "floordiv": partial(division, 0),
    "mod": partial(division, 1),
    "narrow_lshift": _narrow_left_shift,
    "narrow_rshift": _narrow_right_shift,
    "narrow_pow": _narrow_power,
    "rshift": _right_shift,
    "pow": partial(_power, False),
    "negative_power": partial(_power, True),
    "pos": _positive,
    "invert": _inverse,
    "not_": _not,
    "same_truth": _same_truth,
    "contains": _contains,
}
"""By their names in the `operator` module. Our own helpers use the `unguarded` ones, and a narrow program its own."""
