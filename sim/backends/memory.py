"""Blocks of memory as plain Python sees them.

Compiled code and plain Python work on the same bytes. The views here return Python numbers, never NumPy ones
(whose arithmetic wraps silently), and refuse an index or a value that does not fit.
"""

import mmap
import operator
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from functools import cache
from typing import Any, Final, cast, get_type_hints

import numpy as np

from sim.backends.layout import INT, Code, Layout, Pointer, Scalar, Struct, Vector, layout_of
from sim.contract.errors import unknown
from sim.contract.records import Record
from sim.contract.rules import RuleGroup
from sim.contract.values import is_a

SPACING: Final = 128
"""Blocks are kept this far apart, so that two threads never write to one cache line."""
MAPPED: Final = range(128 << 10, 4 << 20)
"""Blocks of these sizes come straight from the system, since malloc would keep them when they are freed.

NumPy asks for huge pages for larger ones.
"""


class _WideNumbers:
    """Like a memoryview of 128-bit numbers, which may begin at any word."""

    itemsize = 8

    def __init__(self, data: memoryview) -> None:
        self._data = data

    def __getitem__(self, word: int) -> int:
        return int.from_bytes(self._data[8 * word : 8 * word + 16], "little", signed=True)

    def __setitem__(self, word: int, value: int) -> None:
        self._data[8 * word : 8 * word + 16] = operator.index(value).to_bytes(16, "little", signed=True)


class _Numbers(dict[str, Any]):
    """A block as an array of each kind of number, by its code."""

    def __missing__(self, code: str) -> Any:
        self[code] = _WideNumbers(self["bytes"]) if code == "w" else self["bytes"].cast(code)
        return self[code]


class Block:
    """Zeroed, aligned memory, which keeps alive whatever has been linked from it.

    Little of a `sparse` one is ever used, so it gets no huge pages.
    """

    def __init__(self, size: int, sparse: bool = False) -> None:
        size += -size % 8
        length = size + 3 * SPACING
        mapped = sparse or length in MAPPED
        raw = (
            np.frombuffer(mmap.mmap(-1, length, access=mmap.ACCESS_COPY), np.uint8)
            if mapped
            else np.zeros(length, np.uint8)
        )
        start = raw.ctypes.data
        skip = SPACING + -start % SPACING
        self.address: int = start + skip
        self.bytes = raw[skip : skip + size].data
        self.numbers = _Numbers(bytes=self.bytes)
        self.links: dict[int, Any] = {}
        self.owner: Any = None
        """If it is a state, its `Store`."""


class View:
    """A record or an array at some offset in a block."""

    __slots__ = ("_at", "_block", "_layout")

    def __init__(self, block: Block, at: int, layout: Any) -> None:
        self._block, self._at, self._layout = block, at, layout

    @property
    def _address(self) -> int:
        return self._block.address + self._at

    @property
    def _bytes(self) -> memoryview:
        return self._span(self._layout.size)

    def _span(self, size: int) -> memoryview:
        return self._block.bytes[self._at : self._at + size]


class ArrayView(View):
    __slots__ = ()

    def __len__(self) -> int:
        return int(self._layout.length)

    def __iter__(self) -> Iterator[Any]:
        return self._first(self._layout.length)

    def _first(self, count: int) -> Iterator[Any]:
        """Each is read only when its turn comes."""
        item = self._layout.item
        if type(item) is not Scalar or item.size > 8 or count > self._layout.length:
            return (self[index] for index in range(count))
        start = self._at // item.size
        numbers: memoryview = self._block.numbers[item.code]
        return iter(numbers[start : start + max(count, 0)])

    def __getitem__(self, index: int) -> Any:
        return read(self._block, self._offset(index), self._layout.item)

    def __setitem__(self, index: int, value: Any) -> None:
        if self._layout.frozen:
            raise TypeError("rules cannot be changed during a game")
        write(self._block, self._offset(index), self._layout.item, value, "this array")

    def _offset(self, index: int) -> int:
        layout, place = self._layout, operator.index(index)
        if not 0 <= place < layout.length:
            raise IndexError(f"index {index} is outside an array of {layout.length}")
        offset: int = self._at + place * layout.item.size
        return offset

    def __repr__(self) -> str:
        return repr(list(self))


class RecordView(View):
    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(unknown(f"{self._layout.name} field", name, self._layout.fields))

    def __repr__(self) -> str:
        return "(" + ", ".join(f"{name}={getattr(self, name)!r}" for name in self._layout.fields) + ")"


class ListView(RecordView):
    __slots__ = ()

    def __len__(self) -> int:
        return int(self._count)

    def __iter__(self) -> Iterator[Any]:
        return cast(ArrayView, self._items)._first(self._count)

    def __getitem__(self, index: int) -> Any:
        if not 0 <= index < self._count:
            raise IndexError(f"index {index} is outside a list of {self._count}")
        return self._items[index]

    def __repr__(self) -> str:
        return repr(list(self))


def read(block: Block, at: int, layout: Layout) -> Any:
    if isinstance(layout, Scalar):
        numbers = block.numbers[layout.code]
        return numbers[at // numbers.itemsize]
    if isinstance(layout, Vector):
        return ArrayView(block, at, layout)
    if isinstance(layout, Struct):
        return _view_class(layout)(block, at, layout)
    return block.links[block.numbers["q"][at // 8]]


def write(block: Block, at: int, layout: Layout, value: Any, name: str) -> None:
    if isinstance(layout, Pointer | Code):
        block.links[value._address] = value
        block.numbers["q"][at // 8] = value._address
    elif isinstance(layout, Scalar):
        numbers = block.numbers[layout.code]
        try:
            numbers[at // numbers.itemsize] = value
        except (ValueError, OverflowError):
            low, high = layout.bounds
            raise OverflowError(f"{name} holds {low:,} to {high:,}, so {value:,} overflows it") from None
        except TypeError:
            raise TypeError(f"{name} holds whole numbers, not {value!r}") from None
    else:
        raise TypeError(f"{name} cannot be assigned as a whole; use copy(target, source) or clear(target)")


def _annotations(source: Any) -> dict[str, Any]:
    if is_a(source, RuleGroup):
        return {name: info.annotation for name, info in source.model_fields.items()}
    return get_type_hints(source) if source else {}


@cache
def _view_class(layout: Struct) -> type[RecordView]:
    hints = _annotations(layout.source)

    def accessor(name: str) -> property:
        offset, kind, frozen = layout.fields[name].offset, layout.fields[name].layout, layout.fields[name].frozen

        members = {int(member): member for member in hints[name]} if is_a(hints.get(name), IntEnum) else {}

        def get(self: View) -> Any:
            value = read(self._block, self._at + offset, kind)
            return members.get(value, value) if members else value

        def get_number(self: View) -> Any:
            return self._block.numbers[code][(self._at + offset) // step]

        def get_array(self: View) -> Any:
            return ArrayView(self._block, self._at + offset, kind)

        def put(self: View, value: Any) -> None:
            if frozen:
                raise TypeError("rules cannot be changed during a game")
            write(self._block, self._at + offset, kind, value, f"{layout.name}.{name}")

        if isinstance(kind, Scalar) and not members:  # the usual kinds have a shorter way
            code, step = kind.code, kind.align
            return property(get_number, put)
        return property(get_array if isinstance(kind, Vector) else get, put)

    source = vars(layout.source) if is_a(layout.source, Record) else {}
    methods = {name: value for name, value in source.items() if callable(value) and not name.startswith("_")}
    fields = {name: accessor(name) for name in layout.fields}
    return type(layout.name, (ListView if layout.is_list else RecordView,), {"__slots__": (), **methods, **fields})


def allocate(layout: Layout, data: bytes = b"", sparse: bool = False) -> Any:
    """A view of a new block, which begins with `data`."""
    block = Block(layout.size, sparse)
    block.bytes[: len(data)] = data
    return read(block, 0, layout)


def as_numbers(view: View) -> "np.ndarray[Any, np.dtype[np.int64]]":
    """An array of whole numbers, as NumPy sees the same memory."""
    return np.frombuffer(view._bytes, np.int64)


def whole_numbers(values: Any) -> Any:
    """A new array of them."""
    numbers = np.array(values, np.int64)
    return allocate(Vector(INT, numbers.size), numbers.tobytes())


def dtype_of(record: type) -> "np.dtype[Any]":
    """Of a record that has only numbers."""
    fields = layout_of(record).fields
    formats, offsets = [each.layout.key for each in fields.values()], [each.offset for each in fields.values()]
    return np.dtype({"names": list(fields), "formats": formats, "offsets": offsets, "itemsize": layout_of(record).size})


def array_of(record: type, rows: Sequence[Mapping[str, Any]]) -> Any:
    """A new array of such records. A field that is not given is 0."""
    dtype = dtype_of(record)
    table = np.array([tuple(row.get(name, 0) for name in dtype.names or ()) for row in rows], dtype)
    return allocate(Vector(layout_of(record), len(rows)), table.tobytes())
