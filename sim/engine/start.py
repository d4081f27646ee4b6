"""A position from which every game of an arm starts."""

from typing import Any, NamedTuple

from sim.compiler.layout import Struct
from sim.contract.errors import InputError
from sim.engine.memory import ArrayView, RecordView, allocate


class Start(NamedTuple):
    state: Any
    """As Python's own objects."""
    players: int
    seen_by: int | None
    """The seat whose view is kept, while the rest is dealt afresh for each game."""


def packed_state(layout: Struct, state: Any) -> bytes:
    """For a state of numbers and arrays."""
    block = allocate(layout)
    try:
        _fill(block, state)
    except (TypeError, OverflowError, IndexError, AttributeError) as problem:
        raise InputError(f"the position does not fit the game's state: {problem}") from None
    return bytes(block._bytes)


def _fill(target: Any, source: Any) -> None:
    if isinstance(target, ArrayView):
        for index, value in enumerate(source):
            if isinstance(target[index], ArrayView | RecordView):
                _fill(target[index], value)
            else:
                target[index] = value
        return
    for name, value in vars(source).items():
        if isinstance(getattr(target, name), ArrayView | RecordView):
            _fill(getattr(target, name), value)
        else:
            setattr(target, name, value)
