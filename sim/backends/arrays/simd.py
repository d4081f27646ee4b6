"""The machine code of `vectors`: a Numba type that is an LLVM vector."""

import operator
from collections.abc import Callable
from typing import Any, Final

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model

from sim.backends.arrays.numba_internals import numbas_own, templates
from sim.backends.arrays.numba_types import Typed
from sim.backends.arrays.number_types import WORD
from sim.backends.vectors import LANES

_INDEX: Final = ir.IntType(32)
_LANES: Final = ir.VectorType(ir.FloatType(), LANES)
_ZEROS: Final = ir.Constant(_LANES, None)


class _VectorType(types.Type):  # type: ignore[misc]
    pass


VECTOR: Final = _VectorType("vector")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _LANES)


def _picked(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_INDEX, len(lanes)), lanes))


def _define(operations: tuple[Any, ...], instruction: str) -> None:
    class Typing(templates.AbstractTemplate):  # type: ignore[misc]
        def generic(self, args: Any, _: Any) -> Any:
            if args[0] != VECTOR:
                return None
            return VECTOR(VECTOR, VECTOR if args[1] == VECTOR else types.float64)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left, right = args
        if signature.args[1] != VECTOR:
            first = builder.insert_element(_ZEROS, builder.fptrunc(right, ir.FloatType()), _INDEX(0))
            right = _picked(builder, first, [0] * LANES)
        return getattr(builder, instruction)(left, right)

    for operation in operations:
        templates.infer_global(operation)(Typing)
        lower_builtin(operation, _VectorType, _VectorType)(emit)
        lower_builtin(operation, _VectorType, types.Float)(emit)


_define((operator.add, operator.iadd), "fadd")
_define((operator.sub, operator.isub), "fsub")
_define((operator.mul, operator.imul), "fmul")
_define((operator.truediv, operator.itruediv), "fdiv")


def vector_operator(name: str, left: Any, right: Any) -> Typed:
    """For checked code, which has replaced its operators by calls."""
    signature = VECTOR(left, right if right == VECTOR else types.float64)
    return signature, lambda context, builder, args: numbas_own(
        context, builder, getattr(operator, name), signature, *args
    )


def _load(builder: Any, source: Any) -> Any:
    return builder.load(builder.bitcast(source, _LANES.as_pointer()), align=4)


def _store(builder: Any, target: Any, vector: Any) -> None:
    builder.store(vector, builder.bitcast(target, _LANES.as_pointer()), align=4)


def _where_positive(builder: Any, test: Any, chosen: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", test, _ZEROS), chosen, otherwise)


def _positive_lanes(builder: Any, vector: Any) -> Any:
    return builder.and_(builder.bitcast(builder.fcmp_ordered(">", vector, _ZEROS), WORD), WORD(2**63 - 1))


def _lane_sum(builder: Any, vector: Any) -> Any:
    while (count := vector.type.count) > 1:
        halves = (_picked(builder, vector, list(range(start, start + count // 2))) for start in (0, count // 2))
        vector = builder.fadd(*halves)
    return builder.fpext(builder.extract_element(vector, _INDEX(0)), ir.DoubleType())


def _giving(result: Any, emit: Callable[..., Any]) -> Callable[..., Any]:
    return lambda checked, *given: (result(*given), lambda context, builder, args: emit(builder, *args))


VECTOR_INTRINSICS: Final = {
    "zeros": _giving(VECTOR, lambda builder: _ZEROS),
    "load": _giving(VECTOR, _load),
    "store": _giving(types.none, _store),
    "where_positive": _giving(VECTOR, _where_positive),
    "positive_lanes": _giving(types.int64, _positive_lanes),
    "lane_sum": _giving(types.float64, _lane_sum),
}
