"""Python's built-in and `math` functions in checked code. Each gives Python's answer, or stops at the author's line."""

import math
from collections.abc import Callable
from functools import partial, reduce
from typing import Any, Final

from numba import types

from sim.backends.arrays.numba_internals import cgutils, stop_if
from sim.backends.arrays.numba_types import Typed, advise
from sim.backends.arrays.number_types import (
    DOUBLE_WORD,
    EXACT,
    REAL,
    WIDE,
    WORD,
    either,
    is_fraction,
    is_whole,
    real_call,
    result_of,
    size_below,
)
from sim.backends.arrays.operators import (
    compared,
    division,
    need_numbers,
    need_whole,
    operation,
    whole_arithmetic,
)

MOST_DIGITS: Final = 22
"""Up to here, a power of ten is an exact float."""


def _one_number(given: tuple[Any, ...]) -> Any:
    if len(given) != 1:
        raise advise("this takes one number")
    need_numbers(*given)
    return result_of(given[0], types.int64)


def _absolute(*given: Any) -> Typed:
    kind = _one_number(given)

    def emit(builder: Any, x: Any) -> Any:
        if is_fraction(kind):
            return real_call(builder, "llvm.fabs.f64", x)
        return builder.select(builder.icmp_signed("<", x, x.type(0)), whole_arithmetic("sub", builder, x.type(0), x), x)

    return operation(kind, given, (kind,), emit)


def _extreme(sign: str, *given: Any) -> Typed:
    """Python keeps the first of equals, and the first of any pair that cannot be ordered."""
    need_numbers(*given)
    kind = reduce(either, given[1:], types.unliteral(given[0]))

    def emit(builder: Any, *values: Any) -> Any:
        return reduce(lambda best, x: builder.select(compared(builder, sign, x, kind, best, kind), x, best), values)

    return operation(kind, given, (kind,) * len(given), emit)


def _unguarded_extreme(sign: str, *given: Any) -> Typed:
    kind = types.float64 if any(map(is_fraction, given)) else types.int64
    return _extreme(sign, *[kind] * len(given))


def _unguarded_whole(given: Any) -> Typed:
    if is_whole(given):
        return _as(types.int64, given)
    return operation(types.int64, (given,), (given,), lambda builder, x: builder.fptosi(x, WORD))


def _to_whole(rounding: str, *given: Any) -> Typed:
    kind = _one_number(given)

    def emit(builder: Any, x: Any) -> Any:
        if is_whole(kind):
            return x
        stop_if(builder, builder.not_(size_below(builder, x, 2.0**63)), "this is too large for a whole number")
        return builder.fptosi(real_call(builder, f"llvm.{rounding}.f64", x) if rounding else x, WORD)

    return operation(kind if is_whole(kind) else types.int64, given, (kind,), emit)


def _round(*given: Any) -> Typed:
    if len(given) != 2:
        return _to_whole("rint", *given)
    kind = _one_number(given[:1])
    need_whole(given[1])

    def emit(builder: Any, x: Any, digits: Any) -> Any:
        stop_if(
            builder,
            builder.icmp_unsigned(">", digits, WORD(MOST_DIGITS)),
            f"round() takes 0 to {MOST_DIGITS} digits here",
        )
        return (
            x
            if is_whole(kind)
            else _rounded(builder, x, real_call(builder, "pow", REAL(10), builder.sitofp(digits, REAL)))
        )

    return operation(kind, given, (kind, types.int64), emit)


def _rounded(builder: Any, x: Any, scale: Any) -> Any:
    """Python rounds the exact product. Where ours seems a tie, what the multiplication lost decides it."""
    scaled = builder.fmul(x, scale)
    too_fine = builder.and_(size_below(builder, x, math.inf), builder.not_(size_below(builder, scaled, EXACT / 2)))
    stop_if(builder, too_fine, "this number has too many digits to round exactly")
    lost, near = (
        real_call(builder, "llvm.fma.f64", x, scale, builder.fneg(scaled)),
        real_call(builder, "llvm.rint.f64", scaled),
    )
    for half, beyond in ((0.5, ">"), (-0.5, "<")):
        tie = builder.fcmp_ordered("==", builder.fsub(scaled, near), REAL(half))
        past = builder.and_(tie, builder.fcmp_ordered(beyond, lost, REAL(0)))
        near = builder.select(past, builder.fadd(near, REAL(2 * half)), near)
    return builder.fdiv(near, scale)


def _real(builder: Any, name: str, x: Any) -> Any:
    """Python raises an error where C gives NaN for a number, or infinity for a finite one."""
    value = real_call(builder, "llvm.sqrt.f64" if name == "sqrt" else name, x)
    with cgutils.if_unlikely(builder, builder.not_(size_below(builder, value, math.inf))):
        undefined = builder.and_(builder.fcmp_unordered("uno", value, value), builder.fcmp_ordered("ord", x, x))
        stop_if(builder, builder.or_(undefined, size_below(builder, x, math.inf)), f"{name}() has no answer here")
    return value


def _real_function(name: str, *given: Any) -> Typed:
    if name == "log" and len(given) == 2:
        need_numbers(*given)
        return operation(types.float64, given, (types.float64,) * 2, _log_to_base)
    _one_number(given)
    return operation(types.float64, given, (types.float64,), lambda builder, x: _real(builder, name, x))


def _log_to_base(builder: Any, x: Any, base: Any) -> Any:
    above, below = _real(builder, "log", x), _real(builder, "log", base)
    stop_if(builder, builder.fcmp_ordered("==", below, REAL(0)), "a logarithm cannot have base 1")
    return builder.fdiv(above, below)


def _divmod(a: Any, b: Any) -> Typed:
    (signature, quotient), (_, rest) = division(0, a, b), division(1, a, b)
    pair = types.UniTuple(signature.return_type, 2)
    return pair(a, b), lambda *call: call[0].make_tuple(call[1], pair, [quotient(*call), rest(*call)])


def _as(kind: Any, *given: Any) -> Typed:
    _one_number(given)
    if kind == types.int64:
        need_whole(*given)
    return operation(kind, given, (kind,), lambda builder, x: x)


def _wide_constant(high: Any, low: Any) -> Typed:
    value = DOUBLE_WORD(high.literal_value << 64 | low.literal_value % 2**64)
    return WIDE(high, low), lambda context, builder, args: value


def _if_set(flag: Any, value: Any) -> Typed:
    def emit(context: Any, builder: Any, args: Any) -> Any:
        stop_if(builder, builder.not_(args[0]), "a variable is used before it has a value")
        return args[1]

    return value(types.boolean, value), emit


def _rounding_error(total: Any, item: Any) -> Typed:
    """What `total + item` loses, by Neumaier's method, as Python's sum() has it since 3.12."""
    if is_whole(result_of(total, item)):
        return types.float64(total, item), lambda context, builder, args: REAL(0)

    def emit(builder: Any, x: Any, y: Any) -> Any:
        first = builder.fcmp_ordered(">=", *(real_call(builder, "llvm.fabs.f64", each) for each in (x, y)))
        large, small = builder.select(first, x, y), builder.select(first, y, x)
        return builder.fadd(builder.fsub(large, builder.fadd(x, y)), small)

    return operation(types.float64, (total, item), (types.float64,) * 2, emit)


def _compensated(total: Any, lost: Any) -> Typed:
    kind = result_of(total, types.int64)

    def emit(builder: Any, x: Any, y: Any) -> Any:
        return x if is_whole(kind) else builder.select(size_below(builder, y, math.inf), builder.fadd(x, y), x)

    return operation(kind, (total, lost), (kind, types.float64), emit)


FUNCTIONS: Final[dict[str, Callable[..., Typed]]] = {
    "abs": _absolute,
    "min": partial(_extreme, "<"),
    "max": partial(_extreme, ">"),
    "int": partial(_to_whole, ""),
    "unguarded_min": partial(_unguarded_extreme, "<"),
    "unguarded_max": partial(_unguarded_extreme, ">"),
    "unguarded_int": _unguarded_whole,
    "round": _round,
    "divmod": _divmod,
    "float": partial(_as, types.float64),
    "index": partial(_as, types.int64),
    **{f"math_{name}": partial(_to_whole, name) for name in ("floor", "ceil")},
    **{f"math_{name}": partial(_real_function, name) for name in ("exp", "log", "log2", "sqrt", "tanh")},
    "wide_constant": _wide_constant,
    "if_set": _if_set,
    "rounding_error": _rounding_error,
    "compensated": _compensated,
}
