"""Numba's type for a record or an array: a bare address, with a layout that is known at compile time.

A small whole number is read as 64 bits, so its width in memory does not affect arithmetic. In checked
code an index outside its array, or a value that does not fit its field, raises an error.
"""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any, Final

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model

from sim.backends.arrays import number_types
from sim.backends.arrays.numba_internals import cgutils, errors, imputils, new_struct, raise_if, templates
from sim.backends.arrays.number_types import MIXED, WORD, converted, either, is_fraction, is_number, is_whole
from sim.backends.layout import BOOL, FLOAT, NARROWED, SINGLE, WIDE, Code, Layout, Pointer, Scalar, Struct, Vector
from sim.contract.errors import unknown

ADVICE: Final = "advice: "
"""Marks the messages that are ours, among all that Numba reports."""
ADDRESS: Final = ir.IntType(8).as_pointer()

Typed = tuple[Any, Callable[..., Any]]
"""The signature of a call, and the function that emits its code."""


class Place(types.IterableType):  # type: ignore[misc]
    """A `constant` one is a tuple or a list in Python: it takes negative indexes, and may mix whole numbers in."""

    def __init__(self, layout: Layout, checked: bool, local: bool = False, constant: bool = False) -> None:
        self.layout, self.checked, self.local, self.constant = layout, checked, local, constant
        super().__init__(f"<{getattr(layout, 'name', 'array')}>")

    @property
    def key(self) -> tuple[str, bool, bool, bool]:
        return self.layout.key, self.checked, self.local, self.constant

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return "place", ()

    @property
    def items(self) -> Vector | None:
        """The items, if this is an array or a list."""
        if isinstance(self.layout, Struct) and self.layout.is_list:
            items = self.layout.fields["_items"].layout
            return items if isinstance(items, Vector) else None
        return self.layout if isinstance(self.layout, Vector) else None

    @property
    def iterator_type(self) -> "Cursor":
        return Cursor(self)

    def type_of(self, layout: Layout) -> Any:
        if self.constant and not isinstance(layout, Scalar):
            return Place(layout, self.checked, constant=True)
        return MIXED if self.constant and layout == FLOAT else value_type(layout, self.checked)


class Cursor(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, place: Place) -> None:
        self.place = place
        super().__init__(f"iter({place.key})", place.type_of(_items(place).item))


def advise(message: str) -> Exception:
    error: Exception = errors.TypingError(ADVICE + message)
    return error


def on_words(count: int, emit: Callable[..., Any]) -> Callable[..., Typed]:
    """An intrinsic from so many whole numbers to one."""

    def typed(checked: bool, *given: Any) -> Typed:
        if not all(map(is_whole, given)):
            raise advise("this takes whole numbers; divide with //")
        return types.int64(*[types.int64] * count), lambda context, builder, args: emit(builder, *args)

    return typed


def value_type(layout: Layout, checked: bool) -> Any:
    """The type that reading a field of this layout gives."""
    if isinstance(layout, Scalar):
        return {FLOAT: types.float64, SINGLE: types.float64, BOOL: types.boolean, WIDE: number_types.WIDE}.get(
            layout, types.int64
        )
    return Place(layout.target if isinstance(layout, Pointer) else layout, checked)


def _items(place: Place) -> Vector:
    if place.items is None:
        raise advise(f"{place} is a record, not an array; name one of its fields")
    return place.items


register_model(Place)(models.OpaqueModel)


@register_model(Cursor)
class _CursorModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, cursor: Cursor) -> None:
        members = [("place", cursor.place), ("length", types.int64), ("index", types.EphemeralPointer(types.int64))]
        super().__init__(manager, cursor, members)


def _check_store(layout: Layout, frozen: bool, value: Any, name: str) -> None:
    if frozen:
        raise advise("rules and constants cannot be changed during a game; keep a copy in the state")
    if not isinstance(layout, Scalar):
        raise advise(f"{name} cannot be assigned as a whole; use copy(target, source) or clear(target)")
    if is_fraction(value) and layout not in (FLOAT, SINGLE):
        raise advise(f"{name} holds whole numbers, but this is a fraction; divide with //, or use round()")
    if not is_number(value):
        raise advise(f"{name} holds numbers only; use -1 for 'none'")


@templates.infer_getattr
class _Fields(templates.AttributeTemplate):  # type: ignore[misc]
    key = Place

    def generic_resolve(self, place: Place, name: str) -> Any:
        layout = place.layout
        if not isinstance(layout, Struct):
            raise advise(f"an array has no '{name}'; index it first")
        if name in layout.texts:
            raise advise(f"{layout.name}.{name} is text, which compiled code cannot read; use an IntEnum or @derived")
        if name not in layout.fields:
            raise advise(unknown(f"{layout.name} field", name, [each for each in layout.fields if each[0] != "_"]))
        return place.type_of(layout.fields[name].layout)


def check_assignment(place: Any, name: str, value: Any) -> None:
    """Numba converts a value that is assigned to a field without asking us, so this is called after typing."""
    if isinstance(place, Place) and isinstance(place.layout, Struct):
        field = place.layout.fields[name]
        _check_store(field.layout, field.frozen, value, f"{place.layout.name}.{name}")


def _check_index(index: Any) -> None:
    if isinstance(index, types.BaseTuple):
        raise advise("index one level at a time: write grid[row][column]")
    if not is_whole(index):
        raise advise("an index must be a whole number; divide with //")


def _uniform(kind: Any) -> Any:
    """A tuple with all its items as one type, which Numba needs to index it by a variable or to loop over it."""
    if isinstance(kind, types.Tuple) and len(kind) and all(map(is_number, kind)):
        return types.UniTuple(reduce(either, kind, kind[0]), len(kind))
    return kind if isinstance(kind, types.UniTuple) else None


@templates.infer
class _Iterate(templates.AbstractTemplate):  # type: ignore[misc]
    key = "getiter"

    def generic(self, args: Any, _: Any) -> Any:
        uniform = isinstance(args[0], types.Tuple) and _uniform(args[0])
        return uniform.iterator_type(uniform) if uniform else None


@templates.infer_global(operator.getitem)
class _GetItem(templates.AbstractTemplate):  # type: ignore[misc]
    def generic(self, args: Any, _: Any) -> Any:
        if (uniform := _uniform(args[0])) and is_whole(args[1]) and not isinstance(args[1], types.Literal):
            return uniform.dtype(uniform, types.int64)
        if not isinstance(args[0], Place):
            return None
        _check_index(args[1])
        return args[0].type_of(_items(args[0]).item)(args[0], types.int64)


@templates.infer_global(operator.setitem)
class _SetItem(templates.AbstractTemplate):  # type: ignore[misc]
    def generic(self, args: Any, _: Any) -> Any:
        if not isinstance(args[0], Place):
            return None
        items = _items(args[0])
        _check_index(args[1])
        _check_store(items.item, items.frozen, args[2], "an item of this array")
        return types.none(args[0], types.int64, args[0].type_of(items.item))


@templates.infer_global(len)
class _Len(templates.AbstractTemplate):  # type: ignore[misc]
    def generic(self, args: Any, _: Any) -> Any:
        return types.int64(args[0]) if isinstance(args[0], Place) and _items(args[0]) else None


def _stored_type(layout: Layout) -> Any:
    if isinstance(layout, Pointer | Code):
        return ADDRESS
    return ir.DoubleType() if layout == FLOAT else ir.FloatType() if layout == SINGLE else ir.IntType(8 * layout.size)


def _load(builder: Any, address: Any, layout: Layout, frozen: bool) -> Any:
    if isinstance(layout, Vector | Struct):
        return address
    value = builder.load(builder.bitcast(address, _stored_type(layout).as_pointer()), align=layout.align)
    if frozen:
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
    if layout == BOOL:
        return builder.icmp_unsigned("!=", value, value.type(0))
    if layout == NARROWED:  # narrow code stores nothing larger, but the rules may hold anything
        return converted(builder, value, number_types.WIDE, types.int64) if frozen else builder.trunc(value, WORD)
    if layout == SINGLE:
        return builder.fpext(value, ir.DoubleType())
    return builder.sext(value, WORD) if isinstance(layout, Scalar) and layout not in (FLOAT, WIDE) else value


def _store(context: Any, builder: Any, place: Place, address: Any, layout: Layout, value: Any) -> None:
    stored = _stored_type(layout)
    if layout == BOOL:
        value = builder.zext(value, stored)
    elif layout == NARROWED:
        value = builder.sext(value, stored)
    elif layout == SINGLE:
        value = builder.fptrunc(value, stored)
    elif layout != FLOAT and layout.size < 8:
        wide, value = value, builder.trunc(value, stored)
        if place.checked:
            raise_if(context, builder, builder.icmp_signed("!=", builder.sext(value, WORD), wide), OverflowError)
    builder.store(value, builder.bitcast(address, stored.as_pointer()), align=layout.align)


def _offset(builder: Any, address: Any, offset: Any) -> Any:
    return builder.gep(address, [WORD(offset) if isinstance(offset, int) else offset], inbounds=True)


def _length(builder: Any, place: Place, address: Any) -> Any:
    if isinstance(place.layout, Struct):
        count = place.layout.fields["_count"]
        return _load(builder, _offset(builder, address, count.offset), count.layout, count.frozen)
    return WORD(_items(place).length)


def _item(builder: Any, place: Place, address: Any, index: Any) -> Any:
    if isinstance(place.layout, Struct):
        address = _offset(builder, address, place.layout.fields["_items"].offset)
    items = _items(place)
    # Indexing a typed array tells LLVM that a store to it cannot touch the fields around it.
    cells = ir.ArrayType(ir.ArrayType(ir.IntType(8), items.item.size), min(items.length, 1 << 24))
    cell = builder.gep(builder.bitcast(address, cells.as_pointer()), [WORD(0), index], inbounds=True)
    return builder.bitcast(cell, ADDRESS)


def _checked_item(context: Any, builder: Any, place: Place, address: Any, index: Any) -> Any:
    if place.constant:
        from_end = builder.add(index, _length(builder, place, address))
        index = builder.select(builder.icmp_signed("<", index, WORD(0)), from_end, index)
    if place.checked:
        raise_if(context, builder, builder.icmp_unsigned(">=", index, _length(builder, place, address)), IndexError)
    return _item(builder, place, address, index)


def _get_field(context: Any, builder: Any, place: Any, address: Any, name: str) -> Any:
    field = place.layout.fields[name]
    return _load(builder, _offset(builder, address, field.offset), field.layout, field.frozen)


def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    place = signature.args[0]
    field = place.layout.fields[name]
    value = context.cast(builder, args[1], signature.args[1], place.type_of(field.layout))
    _store(context, builder, place, _offset(builder, args[0], field.offset), field.layout, value)


def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    items = _items(signature.args[0])
    return _load(builder, _checked_item(context, builder, signature.args[0], *args), items.item, items.frozen)


def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    place = signature.args[0]
    _store(context, builder, place, _checked_item(context, builder, place, *args[:2]), _items(place).item, args[2])
    return context.get_dummy_value()


def _get_length(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _length(builder, signature.args[0], args[0])


def _start(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    length, index = _length(builder, signature.args[0], args[0]), cgutils.alloca_once_value(builder, WORD(0))
    return new_struct(context, builder, signature.return_type, place=args[0], length=length, index=index)


def _advance(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    place = signature.args[0].place
    cursor = context.make_helper(builder, signature.args[0], args[0])
    index = builder.load(cursor.index)
    more = builder.icmp_signed("<", index, cursor.length)
    result.set_valid(more)
    with builder.if_then(more):
        items = _items(place)
        result.yield_(_load(builder, _item(builder, place, cursor.place, index), items.item, items.frozen))
        builder.store(builder.add(index, WORD(1)), cursor.index)


imputils.lower_getattr_generic(Place)(_get_field)
imputils.lower_setattr_generic(Place)(_set_field)
lower_builtin(operator.getitem, Place, types.Integer)(_get_item)
lower_builtin(operator.setitem, Place, types.Integer, types.Any)(_set_item)
lower_builtin(len, Place)(_get_length)
lower_builtin("getiter", Place)(_start)
lower_builtin("iternext", Cursor)(imputils.iternext_impl(imputils.RefType.UNTRACKED)(_advance))
