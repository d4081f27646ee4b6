"""Python's numbers in checked code: which machine type holds each, and conversions that never lose anything.

A whole number has 64 bits. `<<` makes a WIDE one, of 128, so that a set of 64 squares is an ordinary positive number.
A variable that holds a whole number at one time and a fraction at another is MIXED: a float whose whole values must
stay small enough to be exact. Where Python's answer does not fit, the code stops at the author's line.
"""

from typing import Any, Final

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, lower_cast, models, register_model

from sim.backends.arrays.numba_internals import Conversion, cgutils, stop_if, templates

WORD: Final = ir.IntType(64)
DOUBLE_WORD: Final = ir.IntType(128)
REAL: Final = ir.DoubleType()
EXACT: Final = 2**53
"""A float holds every whole number below this."""

TOO_LARGE: Final = "a whole number has outgrown its 64 bits; if it is a hash, put the sum inside wrap64()"
INEXACT: Final = "a whole number of 2**53 or more is used as a fraction here, which would lose its last digits"


class _Wide(types.Type):  # type: ignore[misc]
    def can_convert_to(self, context: Any, other: Any) -> Any:
        return Conversion.unsafe if other in (types.int64, types.float64, types.boolean) else None

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.promote if is_whole(other) else None


class _Mixed(types.Type):  # type: ignore[misc]
    def can_convert_to(self, context: Any, other: Any) -> Any:
        return Conversion.safe if other in (types.float64, types.boolean) else None

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if is_number(other) else None


WIDE: Final = _Wide("int128")
MIXED: Final = _Mixed("number")


@register_model(_Wide)
@register_model(_Mixed)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, DOUBLE_WORD if kind == WIDE else REAL)


def is_whole(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Boolean | _Wide)


def is_fraction(kind: Any) -> bool:
    return isinstance(kind, types.Float | _Mixed)


def is_number(kind: Any) -> bool:
    return is_whole(kind) or is_fraction(kind)


def either(first: Any, second: Any) -> Any:
    """The type of a variable that is given both of these, or None to leave it to Numba."""
    if not (is_number(first) and is_number(second)):
        return None
    kinds = {types.unliteral(first), types.unliteral(second)}
    if len(kinds) == 1:
        return kinds.pop()
    return MIXED if any(map(is_fraction, kinds)) else WIDE if WIDE in kinds else types.int64


def result_of(first: Any, second: Any) -> Any:
    """The type in which the two are added."""
    if types.float64 in (first, second):
        return types.float64
    return MIXED if MIXED in (first, second) else WIDE if WIDE in (first, second) else types.int64


def real_call(builder: Any, name: str, *args: Any) -> Any:
    """Call LLVM's intrinsic or the C library's function. LLVM must not swap the latter for a near equivalent."""
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(REAL, [REAL] * len(args)), name)
    if not name.startswith("llvm."):
        function.attributes.add("nobuiltin")
        function.attributes.add("readnone")
    return builder.call(function, args)


def size_below(builder: Any, value: Any, limit: float) -> Any:
    """False for NaN."""
    return builder.fcmp_ordered("<", real_call(builder, "llvm.fabs.f64", value), REAL(limit))


def magnitude(builder: Any, whole: Any) -> Any:
    return builder.select(builder.icmp_signed("<", whole, whole.type(0)), builder.neg(whole), whole)


def is_large(builder: Any, whole: Any) -> Any:
    return builder.icmp_unsigned(">", magnitude(builder, whole), whole.type(EXACT))


def fits(builder: Any, whole: Any, kind: Any) -> Any:
    return builder.icmp_signed("==", builder.sext(builder.trunc(whole, kind), whole.type), whole)


def truncated_quotient(builder: Any, x: Any, y: Any) -> Any:
    """Rounded toward zero. For 128 bits LLVM would call a library that not every machine has, so we divide by hand."""
    if x.type == WORD:
        return builder.sdiv(x, y)
    a, b, quotient = magnitude(builder, x), magnitude(builder, y), cgutils.alloca_once(builder, DOUBLE_WORD)
    with builder.if_else(builder.icmp_unsigned("<", builder.or_(a, b), DOUBLE_WORD(2**64)), likely=True) as (
        usual,
        rare,
    ):
        with usual:
            builder.store(
                builder.zext(builder.udiv(builder.trunc(a, WORD), builder.trunc(b, WORD)), DOUBLE_WORD), quotient
            )
        with rare:
            builder.store(builder.call(_long_division(builder.module), [a, b]), quotient)
    size = builder.load(quotient)
    return builder.select(builder.icmp_signed("<", builder.xor(x, y), DOUBLE_WORD(0)), builder.neg(size), size)


def _long_division(module: Any) -> Any:
    """Unsigned, a bit at a time."""
    function = cgutils.get_or_insert_function(module, ir.FunctionType(DOUBLE_WORD, [DOUBLE_WORD] * 2), "long_division")
    if function.is_declaration:
        function.linkage = "linkonce_odr"
        function.attributes.add("noinline")
        builder, one = ir.IRBuilder(function.append_basic_block()), DOUBLE_WORD(1)
        rest, quotient = (cgutils.alloca_once_value(builder, DOUBLE_WORD(0)) for _ in range(2))
        with cgutils.for_range(builder, DOUBLE_WORD(128)) as loop:
            bit = builder.and_(builder.lshr(function.args[0], builder.sub(DOUBLE_WORD(127), loop.index)), one)
            taken_down = builder.or_(builder.shl(builder.load(rest), one), bit)
            goes = builder.icmp_unsigned(">=", taken_down, function.args[1])
            builder.store(builder.select(goes, builder.sub(taken_down, function.args[1]), taken_down), rest)
            builder.store(
                builder.or_(builder.shl(builder.load(quotient), one), builder.zext(goes, DOUBLE_WORD)), quotient
            )
        builder.ret(builder.load(quotient))
    return function


def nearest_float(builder: Any, whole: Any) -> Any:
    if whole.type == WORD:
        return builder.sitofp(whole, REAL)
    # Keep the top 63 bits. Setting the last one if any below it was set makes them round as the whole number would.
    size = magnitude(builder, whole)
    excess = builder.sub(DOUBLE_WORD(65), builder.ctlz(builder.or_(size, DOUBLE_WORD(2**62)), cgutils.true_bit))
    top = builder.lshr(size, excess)
    lost = builder.zext(builder.icmp_unsigned("!=", builder.shl(top, excess), size), WORD)
    exponent = builder.shl(builder.add(builder.trunc(excess, WORD), WORD(1023)), WORD(52))
    value = builder.fmul(
        builder.sitofp(builder.or_(builder.trunc(top, WORD), lost), REAL), builder.bitcast(exponent, REAL)
    )
    return builder.select(builder.icmp_signed("<", whole, DOUBLE_WORD(0)), builder.fneg(value), value)


def converted(builder: Any, value: Any, kind: Any, wanted: Any) -> Any:
    """A number as another type, as Python converts it. Only a whole one can become whole."""
    if wanted == types.boolean:
        if is_fraction(kind):
            return builder.fcmp_unordered("!=", value, REAL(0))
        return builder.icmp_unsigned("!=", value, value.type(0))
    if is_fraction(kind):
        return value
    if value.type.width < 64:
        value = builder.zext(value, WORD) if isinstance(kind, types.Boolean) else builder.sext(value, WORD)
    if is_fraction(wanted):
        if wanted == MIXED and not isinstance(kind, types.Literal):  # a huge constant is a stand-in for infinity
            stop_if(builder, is_large(builder, value), INEXACT)
        return nearest_float(builder, value)
    if wanted == WIDE:
        return builder.sext(value, DOUBLE_WORD)
    if kind == WIDE:
        stop_if(
            builder,
            builder.not_(fits(builder, value, WORD)),
            "this number does not fit in the 64 bits that it has here",
        )
    return builder.trunc(value, WORD)


def _cast(context: Any, builder: Any, kind: Any, wanted: Any, value: Any) -> Any:
    return converted(builder, value, kind, wanted)


for _source in (types.Integer, types.IntegerLiteral, types.Boolean, types.BooleanLiteral):
    lower_cast(_source, _Wide)(_cast)
    lower_cast(_source, _Mixed)(_cast)
for _target in (types.Integer, types.Float, types.Boolean, _Mixed):
    lower_cast(_Wide, _target)(_cast)
for _pair in ((types.Float, _Mixed), (_Mixed, types.Float), (_Mixed, types.Boolean)):
    lower_cast(*_pair)(_cast)


@templates.infer_global(bool)
class _Truth(templates.AbstractTemplate):  # type: ignore[misc]
    def generic(self, args: Any, _: Any) -> Any:
        return types.boolean(*args) if args in ((WIDE,), (MIXED,)) else None


def _truth(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return converted(builder, args[0], signature.args[0], types.boolean)


lower_builtin(bool, _Wide)(_truth)
lower_builtin(bool, _Mixed)(_truth)
