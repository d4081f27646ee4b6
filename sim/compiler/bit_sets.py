"""The machine code for sets that are held as one bit for each member."""

from typing import Any, Final

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model

from sim.compiler.numba_internals import cgutils, imputils
from sim.compiler.numba_types import WORD, Typed, advise, on_words
from sim.compiler.target import processor


class _Members(types.SimpleIteratorType):  # type: ignore[misc]
    """What `members` returns: the address of the bits that a loop has yet to visit."""


_MEMBERS: Final = _Members("members", types.int64)


@register_model(_Members)
class _MembersModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, WORD.as_pointer())


def _without_first(builder: Any, bits: Any) -> Any:
    return builder.and_(bits, builder.sub(bits, WORD(1)))


def _members(checked: bool, bits: Any) -> Typed:
    if not isinstance(bits, types.Integer | types.Boolean):
        raise advise("members() takes a whole number, with one bit for each member")
    return _MEMBERS(types.int64), lambda context, builder, args: cgutils.alloca_once_value(builder, args[0])


def _next_member(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    left = builder.load(args[0])
    result.set_valid(builder.icmp_unsigned("!=", left, WORD(0)))
    result.yield_(builder.cttz(left, cgutils.false_bit))
    builder.store(_without_first(builder, left), args[0])


lower_builtin("iternext", _Members)(imputils.iternext_impl(imputils.RefType.UNTRACKED)(_next_member))


def _magnitude(builder: Any, word: Any) -> Any:
    return builder.select(builder.icmp_signed("<", word, WORD(0)), builder.neg(word), word)


def _bit_count(checked: bool, word: Any) -> Typed:
    """Python counts the bits of a negative number's magnitude. Built-in code has no such sets, and skips that step."""
    return on_words(1, lambda builder, bits: builder.ctpop(_magnitude(builder, bits) if checked else bits))(
        checked, word
    )


def _bit_length(builder: Any, word: Any) -> Any:
    return builder.sub(WORD(64), builder.ctlz(_magnitude(builder, word), cgutils.false_bit))


def _first_bit(builder: Any, word: Any) -> Any:
    return builder.select(builder.icmp_signed("==", word, WORD(0)), WORD(-1), builder.cttz(word, cgutils.true_bit))


def _nth_bit(builder: Any, word: Any, index: Any) -> Any:
    """One instruction where the processor has it. A loop of random length costs a mispredicted branch."""
    index = builder.and_(index, WORD(63))
    if "+bmi2" in processor()[1]:
        kind = ir.FunctionType(WORD, [WORD, WORD])
        deposit = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pdep.64")
        return _first_bit(builder, builder.call(deposit, [builder.shl(WORD(1), index), word]))
    left = cgutils.alloca_once_value(builder, word)
    with cgutils.for_range(builder, index):
        builder.store(_without_first(builder, builder.load(left)), left)
    return _first_bit(builder, builder.load(left))


BIT_INTRINSICS: Final = {
    "members": _members,
    "bit_count": _bit_count,
    "bit_length": on_words(1, _bit_length),
    "first_bit": on_words(1, _first_bit),
    "nth_bit": on_words(2, _nth_bit),
}
