"""The machine code of a loop over `range(start, stop)`. Numba's allows for any step, and is slower to compile."""

from typing import Any, Final

from numba import types
from numba.extending import lower_builtin, models, register_model

from sim.backends.arrays.numba_internals import cgutils, imputils, new_struct
from sim.backends.arrays.numba_types import Typed
from sim.backends.arrays.number_types import WORD


class _Span(types.SimpleIteratorType):  # type: ignore[misc]
    pass


_SPAN: Final = _Span("span", types.int64)


@register_model(_Span)
class _SpanModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("next", types.EphemeralPointer(types.int64)), ("stop", types.int64)])


def span(checked: bool, start: Any, stop: Any) -> Typed:
    def emit(context: Any, builder: Any, args: Any) -> Any:
        return new_struct(context, builder, _SPAN, next=cgutils.alloca_once_value(builder, args[0]), stop=args[1])

    return _SPAN(types.int64, types.int64), emit


def _advance(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    place, stop = (builder.extract_value(args[0], at) for at in range(2))
    number = builder.load(place)
    result.set_valid(builder.icmp_signed("<", number, stop))
    result.yield_(number)
    builder.store(builder.add(number, WORD(1), flags=["nsw"]), place)


lower_builtin("iternext", _Span)(imputils.iternext_impl(imputils.RefType.UNTRACKED)(_advance))
