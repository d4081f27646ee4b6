"""What `Event.count` and `Trait.give` become in a game of arrays. `flatten` hands each of them the game's `rng`."""

from collections.abc import Callable
from functools import partial
from typing import Any, Final

from sim.contract.counts import COUNTS_PER_LABEL, Counted, Counts, Event, label_key, listener
from sim.contract.play import Rng
from sim.contract.records import MAX_PLAYERS

NO_SEAT: Final = label_key(None)


def cell_of(counts: Counts, slot: int, label: int, seat: int) -> int:
    assert seat == NO_SEAT or 0 <= seat < counts.players, "this must be a seat, counted from 0"
    for place in range(counts.first[slot], counts.first[slot + 1]):
        if counts.keys[place] == label:
            return COUNTS_PER_LABEL * place + (MAX_PLAYERS if seat == NO_SEAT else seat)
    raise ValueError("this is not one of the labels that were declared")


def count(rng: Rng, slot: int, label: int = NO_SEAT, *, seat: int = NO_SEAT, times: int = 1) -> None:
    assert times >= 0, "an event cannot be counted less than 0 times"
    if rng._counting:
        rng._counts.cells[cell_of(rng._counts, slot, label, seat)] += times


def give(rng: Rng, slot: int, seat: int, label: int) -> None:
    if rng._counting:
        counts = rng._counts
        chosen = cell_of(counts, slot, label, seat)
        for place in range(counts.first[slot], counts.first[slot + 1]):
            counts.cells[COUNTS_PER_LABEL * place + seat] = COUNTS_PER_LABEL * place + seat == chosen


def _hear(rng: Rng, counted: Counted, seat: Any, label: Any, times: Any) -> None:
    if isinstance(counted, Event):
        count(rng, int(counted), label_key(label), seat=label_key(seat), times=times)
    else:
        give(rng, int(counted), seat, label_key(label))


def heard(function: Callable[..., None]) -> Callable[..., None]:
    """`setup` or `apply`, made to count when it runs as plain Python too."""

    def listening(*args: Any) -> None:
        token = listener.set(partial(_hear, args[-1]))
        try:
            function(*args)
        finally:
            listener.reset(token)

    vars(listening)["compiled_as"] = function
    return listening
