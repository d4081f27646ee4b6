"""The machine code of `local_ints` and `local_floats`: arrays on the stack, which last until their function returns.

In a loop, Python makes a new array each time round, and an earlier one may still be in use. So there the call has a
few buffers, and takes one that no variable points to.
"""

from collections.abc import Iterator
from typing import Any, Final

from llvmlite import ir
from numba import types

from sim.backends.arrays.numba_internals import cgutils, variables
from sim.backends.arrays.numba_types import ADDRESS, Cursor, Place, Typed, advise
from sim.backends.arrays.number_types import WORD
from sim.backends.layout import Scalar, Vector

LONGEST_LOCAL: Final = 4096


def local_array(item: Scalar, checked: bool, length: Any, in_loop: Any) -> Typed:
    if not (isinstance(length, types.IntegerLiteral) and 0 < length.literal_value <= LONGEST_LOCAL):
        raise advise(f"the length of a local array must be a constant from 1 to {LONGEST_LOCAL}")
    place = Place(Vector(item, length.literal_value), checked, local=True)

    def emit(context: Any, builder: Any, args: Any) -> Any:
        held = _addresses_in_use(builder, place) if in_loop.literal_value else []
        kind = ir.ArrayType(WORD, place.layout.size // 8)
        address, *spares = (builder.bitcast(cgutils.alloca_once(builder, kind), ADDRESS) for _ in (None, *held))
        for spare in spares:
            taken = cgutils.false_bit
            for other in held:
                taken = builder.or_(taken, builder.icmp_unsigned("==", address, other))
            address = builder.select(taken, spare, address)
        cgutils.memset(builder, address, WORD(place.layout.size), 0)
        return address

    return place(length, in_loop), emit


def _addresses_in_use(builder: Any, place: Place) -> list[Any]:
    """None, if the only lasting holder of such arrays is one variable, which is about to get the new one."""
    holders = variables(builder, lambda kind: _holds(kind, place))
    lasting = {name for name, kind, _ in holders if name or kind != place}
    if len(lasting) < 2 and all(kind == place for _, kind, _ in holders):
        return []
    return [address for _, _, value in holders for address in _addresses(builder, value)]


def _holds(kind: Any, place: Place) -> bool:
    if isinstance(kind, Cursor):
        return bool(kind.place == place)
    inner = [getattr(kind, name) for name in ("type", "source_type") if hasattr(kind, name)]
    inner += [*getattr(kind, "source_types", ()), *(kind if isinstance(kind, types.BaseTuple) else ())]
    return kind == place or any(_holds(each, place) for each in inner)


def _addresses(builder: Any, value: Any) -> Iterator[Any]:
    if isinstance(value.type, ir.PointerType):
        yield builder.bitcast(value, ADDRESS)
    elif isinstance(value.type, ir.Aggregate):
        for index in range(len(value.type)):
            yield from _addresses(builder, builder.extract_value(value, index))
