"""The machine code for sets that are held as one bit for each member."""

from collections.abc import Callable
from typing import Any, Final

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model

from sim.backends.arrays.numba_internals import cgutils, imputils, stop_if
from sim.backends.arrays.numba_types import Typed, advise
from sim.backends.arrays.number_types import DOUBLE_WORD, WIDE, WORD, is_whole, magnitude
from sim.backends.llvm import target


class _Members(types.SimpleIteratorType):  # type: ignore[misc]
    """What `members` returns: the address of the bits that a loop has yet to visit."""


_MEMBERS: Final = _Members("members", types.int64)


@register_model(_Members)
class _MembersModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, WORD.as_pointer())


def _without_first(builder: Any, bits: Any) -> Any:
    return builder.and_(bits, builder.sub(bits, WORD(1)))


def _set_of(builder: Any, bits: Any) -> Any:
    """The 64 bits of a set. A negative number stands for its two's complement."""
    if bits.type == DOUBLE_WORD:
        stop_if(builder, builder.icmp_signed(">=", bits, DOUBLE_WORD(2**64)), "a set of bits has 64 members at most")
    return builder.trunc(bits, WORD)


def _on_bits(result: Any, emit: Callable[..., Any]) -> Callable[..., Typed]:
    """An intrinsic whose first argument is a whole number of either width."""

    def typed(checked: bool, *given: Any) -> Typed:
        if not all(map(is_whole, given)):
            raise advise("this takes whole numbers, with one bit for each member")
        signature = result(WIDE if given[0] == WIDE else types.int64, *[types.int64] * (len(given) - 1))
        return signature, lambda context, builder, args: emit(builder, *args)

    return typed


def _members(builder: Any, bits: Any) -> Any:
    return cgutils.alloca_once_value(builder, _set_of(builder, bits))


def _next_member(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    left = builder.load(args[0])
    result.set_valid(builder.icmp_unsigned("!=", left, WORD(0)))
    result.yield_(builder.cttz(left, cgutils.false_bit))
    builder.store(_without_first(builder, left), args[0])


lower_builtin("iternext", _Members)(imputils.iternext_impl(imputils.RefType.UNTRACKED)(_next_member))


def _bit_count(checked: bool, given: Any) -> Typed:
    """Python counts the bits of a negative number's magnitude. Built-in code has no such sets, and skips that step."""

    def emit(builder: Any, bits: Any) -> Any:
        return builder.trunc(builder.ctpop(magnitude(builder, bits) if checked else bits), WORD)

    return _on_bits(types.int64, emit)(checked, given)


def _bit_length(builder: Any, word: Any) -> Any:
    return builder.sub(
        WORD(word.type.width), builder.trunc(builder.ctlz(magnitude(builder, word), cgutils.false_bit), WORD)
    )


def _first_bit(builder: Any, word: Any) -> Any:
    lowest = builder.trunc(builder.cttz(word, cgutils.true_bit), WORD)
    return builder.select(cgutils.is_null(builder, word), WORD(-1), lowest)


def _nth_bit(builder: Any, word: Any, index: Any) -> Any:
    """One instruction where the processor has it. A loop of random length costs a mispredicted branch."""
    word, index = _set_of(builder, word), builder.and_(index, WORD(63))
    if "+bmi2" in target.host().features:
        kind = ir.FunctionType(WORD, [WORD, WORD])
        deposit = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pdep.64")
        return _first_bit(builder, builder.call(deposit, [builder.shl(WORD(1), index), word]))
    left = cgutils.alloca_once_value(builder, word)
    with cgutils.for_range(builder, index):
        builder.store(_without_first(builder, builder.load(left)), left)
    return _first_bit(builder, builder.load(left))


BIT_INTRINSICS: Final = {
    "members": _on_bits(_MEMBERS, _members),
    "bit_count": _bit_count,
    "bit_length": _on_bits(types.int64, _bit_length),
    "first_bit": _on_bits(types.int64, _first_bit),
    "nth_bit": _on_bits(types.int64, _nth_bit),
}
