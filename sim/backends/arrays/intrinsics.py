"""The machine code of `sim.contract.primitives` and of `low_level`.

Each function here takes the Numba types of a call, and returns its signature and the code that emits it.
"""

from collections.abc import Callable
from typing import Any, Final

from llvmlite import ir
from numba import types

from sim.backends.arrays.bit_sets import BIT_INTRINSICS
from sim.backends.arrays.numba_internals import call_address, cgutils, stop_if
from sim.backends.arrays.numba_types import ADDRESS, Place, Typed, advise, on_words, value_type
from sim.backends.arrays.number_types import DOUBLE_WORD, WORD
from sim.backends.arrays.simd import VECTOR_INTRINSICS
from sim.backends.arrays.spans import span
from sim.backends.layout import FLOAT, INT, Code, Layout, Vector
from sim.backends.llvm import laps
from sim.contract.primitives import GAMMA, MIXERS, signed

_int: Final = types.int64


def _word(value: int) -> Any:
    return WORD(signed(value))


def _scramble(builder: Any, word: Any) -> Any:
    for shift, mixer in zip((30, 27), MIXERS):
        word = builder.mul(builder.xor(word, builder.lshr(word, WORD(shift))), _word(mixer))
    return builder.xor(word, builder.lshr(word, WORD(31)))


def _stride(builder: Any, state: Any, steps: Any) -> Any:
    return builder.add(state, builder.mul(steps, _word(GAMMA)))


def _product(builder: Any, a: Any, b: Any) -> tuple[Any, Any]:
    """The high and the low word of an unsigned product."""
    full = builder.mul(builder.zext(a, DOUBLE_WORD), builder.zext(b, DOUBLE_WORD))
    return builder.trunc(builder.lshr(full, DOUBLE_WORD(64)), WORD), builder.trunc(full, WORD)


def _writable(target: Any) -> Layout:
    layout = target.layout if isinstance(target, Place) else None
    fields = getattr(layout, "fields", {}).values()
    if layout is None or target.local or getattr(layout, "frozen", False) or any(each.frozen for each in fields):
        raise advise("copy() and clear() work on the records and arrays of a state or of a bot's memory")
    return layout


def _copy(checked: bool, target: Any, source: Any) -> Typed:
    layout = _writable(target)
    if _writable(source).key != layout.key:
        raise advise("copy() needs two records or arrays of the same type and length")

    def emit(context: Any, builder: Any, args: Any) -> None:
        cgutils.raw_memmove(builder, args[0], args[1], WORD(layout.size), 1)

    return types.none(target, source), emit


def _clear(checked: bool, target: Any) -> Typed:
    size = _writable(target).size
    return types.none(target), lambda context, builder, args: cgutils.memset(builder, args[0], WORD(size), 0)


def _copy_bytes(checked: bool, target: Any, source: Any, size: Any) -> Typed:
    return types.none(target, source, _int), lambda context, builder, args: cgutils.raw_memcpy(builder, *args, 1)


def _word_address(builder: Any, block: Any, index: Any) -> Any:
    return builder.gep(builder.bitcast(block, WORD.as_pointer()), [index])


def _word_at(checked: bool, record: Any, index: Any) -> Typed:
    return _int(record, _int), lambda context, builder, args: builder.load(_word_address(builder, *args))


def _add_shared(checked: bool, words: Any, *_: Any) -> Typed:
    def emit(context: Any, builder: Any, args: Any) -> Any:
        return builder.atomic_rmw("add", _word_address(builder, *args[:2]), args[2], "seq_cst")

    return _int(words, _int, _int), emit


def _replace_shared(checked: bool, words: Any, *_: Any) -> Typed:
    def emit(context: Any, builder: Any, args: Any) -> Any:
        return builder.extract_value(builder.cmpxchg(_word_address(builder, *args[:2]), *args[2:], "seq_cst"), 1)

    return types.boolean(words, _int, _int, _int), emit


def _as_float(checked: bool, word: Any) -> Typed:
    return types.float64(_int), lambda context, builder, args: builder.bitcast(args[0], ir.DoubleType())


def _prefetch(checked: bool, words: Any, index: Any) -> Typed:
    def emit(context: Any, builder: Any, args: Any) -> None:
        flag = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [ADDRESS, flag, flag, flag])
        address = builder.gep(args[0], [builder.mul(args[1], WORD(INT.size))])
        to_read, keep_near, of_data = flag(0), flag(2), flag(1)
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, to_read, keep_near, of_data])

    return types.none(words, _int), emit


def _add_at_once(checked: bool, target: Any, source: Any) -> Typed:
    """Checked code adds item by item, so as to catch an overflow."""
    layout = getattr(source, "layout", None)
    possible = not checked and isinstance(layout, Vector) and layout == target.layout and layout.item != FLOAT

    def emit(context: Any, builder: Any, args: Any) -> Any:
        if possible and isinstance(layout, Vector):
            lanes = ir.VectorType(ir.IntType(8 * layout.item.size), layout.length).as_pointer()
            to, other = (builder.bitcast(arg, lanes) for arg in args)
            builder.store(builder.add(builder.load(to, align=1), builder.load(other, align=1)), to, align=1)
        return context.get_constant(types.boolean, possible)

    return types.boolean(target, source), emit


def _hand_of(checked: bool, seat: Any) -> Typed:
    if isinstance(seat, Place) and seat.items:
        return seat(seat), lambda context, builder, args: args[0]
    hand = getattr(getattr(seat, "layout", None), "fields", {}).get("hand")
    if hand is None:
        raise advise("hide_hands() takes an array of hands, or an array of records that each have a `hand`")
    return seat.type_of(hand.layout)(seat), lambda context, builder, args: builder.gep(args[0], [WORD(hand.offset)])


def _digest(checked: bool, record: Any, salt: Any) -> Typed:
    def emit(context: Any, builder: Any, args: Any) -> Any:
        words = builder.bitcast(args[0], WORD.as_pointer())
        total = cgutils.alloca_once_value(builder, WORD(0))
        with cgutils.for_range(builder, WORD(record.layout.size // 8)) as loop:
            word = _stride(builder, builder.load(builder.gep(words, [loop.index])), builder.add(loop.index, WORD(1)))
            folded = builder.xor(*_product(builder, word, _word(MIXERS[0])))
            builder.store(builder.add(builder.load(total), folded), total)
        return _scramble(builder, _stride(builder, builder.load(total), args[1]))

    return _int(record, _int), emit


def _call(checked: bool, code: Any, *given: Any) -> Typed:
    layout: Code = code.layout
    kinds = [
        each if isinstance(each, Place) else value_type(wanted, checked) for each, wanted in zip(given, layout.args)
    ]
    result = _int if layout.returns else types.none

    def emit(context: Any, builder: Any, args: Any) -> Any:
        return call_address(context, builder, args[0], result, kinds, args[1:])

    return result(code, *kinds), emit


def _count_lap(checked: bool, so_far: Any) -> Typed:
    def emit(context: Any, builder: Any, args: Any) -> Any:
        with cgutils.if_unlikely(builder, builder.icmp_signed(">=", args[0], WORD(laps.FEW_LAPS))):
            word = builder.module.globals.get(laps.SYMBOL) or ir.GlobalVariable(builder.module, WORD, laps.SYMBOL)
            reached = builder.icmp_signed(">=", args[0], builder.load_atomic(word, "monotonic", 8))
            stop_if(builder, reached, f"a loop {laps.RUNAWAY}", laps.RunawayLoop)
        return builder.add(args[0], WORD(1))

    return _int(_int), emit


def table(checked: bool, name: str, layout: Layout, data: bytes) -> Typed:
    def emit(context: Any, builder: Any, args: Any) -> Any:
        constant = context.insert_unique_const(builder.module, name, cgutils.make_bytearray(data or b"\0"))
        constant.align = 8
        return builder.bitcast(constant, ADDRESS)

    return Place(layout, checked, constant=checked)(), emit


INTRINSICS: Final[dict[str, Callable[..., Typed]]] = {
    "copy": _copy,
    "clear": _clear,
    "copy_bytes": _copy_bytes,
    "word_at": _word_at,
    "as_float": _as_float,
    "prefetch": _prefetch,
    "add_shared": _add_shared,
    "replace_shared": _replace_shared,
    "add_at_once": _add_at_once,
    "hand_of": _hand_of,
    "span": span,
    "count_lap": _count_lap,
    "call": _call,
    "digest": _digest,
    "stride": on_words(2, _stride),
    "scramble": on_words(1, _scramble),
    "scale": on_words(2, lambda builder, word, bound: _product(builder, word, bound)[0]),
    **BIT_INTRINSICS,
    **VECTOR_INTRINSICS,
}
