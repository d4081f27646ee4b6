"""Python values to the bytes that compiled code reads.

A sweep packs the rules of every point while no game is being played, so each layout's writer is made only once.
"""

import operator
import struct
from collections.abc import Callable
from functools import cache
from typing import Any

from sim.backends.layout import WIDE, Layout, Scalar, Struct, Vector
from sim.contract.errors import InputError

Writer = Callable[[bytearray, int, Any], None]
"""Puts a value into the data, at an offset."""


def to_bytes(layout: Layout, value: Any) -> bytes:
    """A value's bytes. Slots are left at zero."""
    data = bytearray(layout.size)
    _writer(layout, getattr(layout, "name", "the table"))(data, 0, value)
    return bytes(data)


@cache
def _writer(layout: Layout, name: str) -> Writer:
    if isinstance(layout, Scalar):
        return _scalar_writer(layout, name)
    if isinstance(layout, Vector):
        return _vector_writer(layout, name)
    if isinstance(layout, Struct):
        return _list_writer(layout, name) if layout.is_list else _record_writer(layout)
    return lambda data, at, value: None  # an address is filled in by whoever links it


def _put_wide(data: bytearray, at: int, value: Any) -> None:
    data[at : at + WIDE.size] = operator.index(value).to_bytes(WIDE.size, "little", signed=True)


def _scalar_writer(layout: Scalar, name: str) -> Writer:
    put = _put_wide if layout == WIDE else struct.Struct(layout.code).pack_into

    def write(data: bytearray, at: int, value: Any) -> None:
        try:
            put(data, at, value)
        except (struct.error, OverflowError, TypeError):
            raise InputError(f"{name} cannot hold {value!r}") from None

    return write


def _vector_writer(layout: Vector, name: str) -> Writer:
    write_item, step = _writer(layout.item, name), layout.item.size
    code = layout.item.code if isinstance(layout.item, Scalar) and layout.item != WIDE else ""

    def write(data: bytearray, at: int, items: Any) -> None:
        if len(items) > layout.length:
            raise InputError(f"{name} has {len(items)} items, and the most is {layout.length}")
        if code:
            try:
                return struct.pack_into(f"{len(items)}{code}", data, at, *items)
            except struct.error:
                pass  # the loop below names the item that does not fit
        for index, item in enumerate(items):
            write_item(data, at + index * step, item)

    return write


def _list_writer(layout: Struct, name: str) -> Writer:
    items, count = layout.fields["_items"], layout.fields["_count"]
    write_items, write_count = _writer(items.layout, name), _writer(count.layout, name)

    def write(data: bytearray, at: int, value: Any) -> None:
        write_items(data, at + items.offset, value)
        write_count(data, at + count.offset, len(value))

    return write


def _record_writer(layout: Struct) -> Writer:
    members = [(name, each.offset, _writer(each.layout, name)) for name, each in layout.fields.items() if each.frozen]

    def write(data: bytearray, at: int, value: Any) -> None:
        for name, offset, write_member in members:
            write_member(data, at + offset, getattr(value, name))

    return write
