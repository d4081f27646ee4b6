"""Built-in operations that only the engine and the generic bots use. These are their plain-Python versions."""

import struct
import threading
from collections.abc import Callable
from typing import Any, Final, ParamSpec, TypeVar, cast

from sim.backends.vectors import VECTOR_PRIMITIVES
from sim.contract.primitives import (
    GAMMA,
    MIXERS,
    PRIMITIVES,
    WORD,
    scramble,
    stride,
)
from sim.contract.records import Array

P = ParamSpec("P")
T = TypeVar("T")

_sharing: Final = threading.Lock()


def call(code: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Call the function whose address a record holds."""
    return code(*args, **kwargs)


def copy_bytes(target: object, source: object, size: int) -> None:
    """Copy a block whose full type the caller does not know."""
    cast(Any, target)._span(size)[:] = cast(Any, source)._span(size)


def word_at(record: object, index: int) -> int:
    """One 64-bit word of a record, whatever fields it holds."""
    return int(cast(Any, record)._bytes.cast("q")[index])


def as_float(word: int) -> float:
    """The fraction that has these 64 bits."""
    return float(struct.unpack("d", struct.pack("q", word))[0])


def prefetch(words: Array[int], index: int) -> None:
    """Have the processor fetch an item that will soon be needed."""


def add_shared(words: Array[int], index: int, amount: int) -> int:
    """Add to an item that other threads use too, and return what it was.

    A thread that sees the new value also sees all that this one wrote before it.
    """
    with _sharing:
        words[index] += amount
        return words[index] - amount


def replace_shared(words: Array[int], index: int, old: int, new: int) -> bool:
    """Likewise replace an item if it is still `old`, and say whether it was."""
    with _sharing:
        if unchanged := words[index] == old:
            words[index] = new
        return unchanged


def digest(record: object, salt: int) -> int:
    """A 64-bit hash of a record's bytes."""
    words = cast(Any, record)._bytes.cast("Q")
    total = sum(fold(word + (place + 1) * GAMMA) for place, word in enumerate(words))
    return scramble(stride(total, salt))


def fold(word: int) -> int:
    product = (word & WORD) * MIXERS[0]
    return (product ^ product >> 64) & WORD


_OWN: Final = call, copy_bytes, word_at, as_float, prefetch, add_shared, replace_shared, digest
BUILT_IN: Final = (*PRIMITIVES, *VECTOR_PRIMITIVES, *_OWN)
"""Every function whose machine code is written in `intrinsics`, and not compiled from its source."""
