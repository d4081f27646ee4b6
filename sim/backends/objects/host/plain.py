"""An author's functions run by Python itself, on real lists and dicts. Compiled code is tested against this."""

import builtins
import contextlib
import ctypes
import operator
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from sim.backends import base
from sim.backends.layout import layout_of
from sim.backends.memory import allocate
from sim.backends.objects import words
from sim.backends.objects.host.space import Space
from sim.backends.objects.host.substitutes import substitutes
from sim.backends.objects.host.units import ObjectUnit
from sim.backends.objects.images import Offer
from sim.backends.objects.translate.build import ARGUMENTS, Export
from sim.backends.routines import Compiled, CompiledLimit
from sim.contract import counts, decks
from sim.contract.play import Moves, Rng
from sim.contract.records import MAX_PLAYERS, blank_fields

_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * (1 + ARGUMENTS))


class Weighed(Offer):
    """The moves that a bot is given."""

    def __init__(self, moves: Any, rng: Any) -> None:
        self._moves, self._rng = moves, rng

    def weigh(self, index: int, weight: float) -> None:
        self._moves.weigh(index, weight)

    def best(self, rng: Any) -> Any:
        return self[list(self._moves).index(self._moves.best(rng))]


class PlainEntry:
    """An entry point whose own checks raise Python's errors, as those of the author's functions do."""

    def __init__(self, compiled: Compiled) -> None:
        self._compiled, self._address = compiled, id(self)

    def __call__(self, *args: Any) -> int:
        try:
            return self._compiled(*args)
        except CompiledLimit as fault:
            name, _, text = str(fault).partition(": ")
            raise getattr(base, name, getattr(builtins, name, RuntimeError))(text) from None


class Interpreter:
    """Gives addresses that compiled code can call. A call reads its arguments from the heap, and writes them back."""

    def __init__(self, space: Space, tally: Any) -> None:
        self._space, self._tally = space, tally
        self._rng, self._moves = allocate(layout_of(Rng)), allocate(layout_of(Moves))
        self._callbacks: list[Any] = []

    def addresses(self, unit: ObjectUnit) -> dict[str, int]:
        callbacks = {name: _CALLBACK(partial(self._call, export)) for name, export in unit.exports.items()}
        self._callbacks += callbacks.values()
        return {name: ctypes.cast(callback, ctypes.c_void_p).value or 0 for name, callback in callbacks.items()}

    def _call(self, export: Export, heap: int, *args: int) -> int:
        space, params = self._space, export.params
        space.raised = None
        try:
            if isinstance(export.function, type):
                return space.write(_created(export.function))
            decoder = space.decoder({words.RNG: self._rng, words.TALLY: self._tally})
            weighs = "me" in params and "moves" in params
            decoder.offer = partial(Weighed, self._moves, self._rng) if weighs else Offer
            given = [decoder.value(word) for word in args[: len(params)]]
            with self._borrowed("rng", self._rng, "rng" in params), self._borrowed("moves", self._moves, weighs):
                token, other = counts.listener.set(self._count), decks.brought.set(space.deck_of)
                try:
                    with substitutes(export.function, self._rng if "rng" in params else None):
                        result = export.function(*given)
                finally:
                    counts.listener.reset(token)
                    decks.brought.reset(other)
            return space.write(result, decoder.objects, {id(self._rng): words.RNG})
        except BaseException as error:  # it cannot pass through compiled code, so it is raised again beyond that
            space.raised = error
            return words.MISSING

    @contextlib.contextmanager
    def _borrowed(self, name: str, copy: Any, needed: bool) -> Iterator[None]:
        """One of the engine's blocks, which the heap knows only by its address."""
        heap = self._space.heap
        address, size = (
            ctypes.c_int64.from_address(heap._address + heap._layout.fields[name].offset).value,
            copy._layout.size,
        )
        if needed:
            ctypes.memmove(copy._address, address, size)
        yield
        if needed:
            ctypes.memmove(address, copy._address, size)

    def _count(self, counted: counts.Counted, seat: Any, label: Any, times: Any) -> None:
        space = self._space
        if not space.heap.counts:
            return
        labels = space.decoder().value(space.heap.labels)[int(counted)]
        if label not in labels:
            first = next(iter(labels), None)
            advice = "to add N, give times=N" if first is None else f"give the label itself, such as {first!r}"
            raise ValueError(f"{label!r} is not one of the labels of '{counted.name}'; {advice}")
        if seat is not None and not 0 <= seat < space.heap.players:
            raise ValueError(f"'{counted.name}' was given {seat}, which is not a seat, counted from 0")
        cell: Callable[[Any], Any] = lambda label: ctypes.c_int64.from_address(  # noqa: E731
            space.heap.counts + 8 * (counts.COUNTS_PER_LABEL * labels[label] + (MAX_PLAYERS if seat is None else seat))
        )
        if isinstance(counted, counts.Event):
            cell(label).value += operator.index(times)
        else:
            for each in labels:
                cell(each).value = each == label


def _created(state: type) -> Any:
    made: Any = object.__new__(state)
    vars(made).update(blank_fields(state))
    return made
