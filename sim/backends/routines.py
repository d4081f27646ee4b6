"""Functions that a record can hold by address, either compiled or as plain Python."""

import ctypes
import hashlib
import logging
import pickle
import threading
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Final, Literal, TypeVar, cast

from sim.backends.arrays.flatten import Gatherer
from sim.backends.arrays.program import Program, at_node
from sim.backends.arrays.subset import Mistake
from sim.backends.bindings import Bindings
from sim.backends.errors import CompileError, OutOfReach
from sim.backends.layout import Code, narrowed
from sim.backends.llvm import cache, laps
from sim.backends.memory import View
from sim.inputs.problems import WrongAtAnyValue

Mode = Literal["fast", "checked", "narrow", "plain"]
"""`narrow` is checked code that is faster for having no numbers of 128 bits, and stops if it needs one."""
Flattened = tuple[Program, dict[str, tuple[str, Code]]]

APART: Final = {"apply": "apply", "legal": "legal", "sample": "legal"}
"""A game's entries that have object files of their own, so that an edit to one leaves the others in the cache."""

log = logging.getLogger("sim")
one_at_a_time = threading.RLock()
"""One thread at a time flattens, compiles and loads. Neither Python 3.11's parser nor LLVM allows more."""
stopped_loops: set[str] = set()
"""Where compiled code was, when it was made to leave a loop after Ctrl-C."""


class CompiledFault(Exception):
    """Compiled code raised an error. Playing the game again in plain Python tells which, and where."""


class CompiledRunaway(CompiledFault):
    """A loop never ended, so the game must not be played again in plain Python."""


class CompiledLimit(CompiledFault):
    """Checked arithmetic stopped. The message has the author's line, in case plain Python can go on."""


class ErrorInfo(ctypes.Structure):
    """How Numba describes a raised error."""

    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int))


class Compiled:
    """Machine code with Numba's calling convention. The GIL is released while it runs."""

    def __init__(self, address: int, code: Code) -> None:
        self._address = address
        words = [ctypes.c_int64] * len(code.args)
        self._function = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, *words)(address)

    def __call__(self, *args: Any) -> int:
        result, error = ctypes.c_int64(), ctypes.POINTER(ErrorInfo)()
        words = [arg._address if isinstance(arg, View) else arg for arg in args]
        try:
            self._function(ctypes.byref(result), ctypes.byref(error), *words)
        finally:  # a Ctrl-C that came meanwhile is raised here
            fault = _fault(error.contents) if error else None
        if fault:
            raise fault
        return result.value


def _fault(error: ErrorInfo) -> CompiledFault:
    kind, details, *_ = pickle.loads(ctypes.string_at(error.pickled, error.size))
    if kind is OutOfReach:
        return CompiledLimit(at_node(*details))
    if kind is not laps.RunawayLoop:
        return CompiledFault(details[0] if details else kind.__name__)
    if laps.is_lowered():
        stopped_loops.add(at_node(*details).replace(f"a loop {laps.RUNAWAY}", "it was stopped here"))
        raise KeyboardInterrupt
    return CompiledRunaway(at_node(*details))


class Plain:
    """The same function as ordinary Python. Only other plain functions can call it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._address = id(self)
        self._function = function

    def __call__(self, *args: Any) -> Any:
        return self._function(*args)


class Unit:
    """Functions that belong together: those of a game, of a bot or of the engine.

    The `seldom` ones are compiled only when the whole unit is asked for.
    """

    def __init__(
        self,
        title: str,
        entries: Mapping[str, tuple[Callable[..., Any], Code]],
        wide: bool = False,
        seldom: Collection[str] = (),
    ) -> None:
        self._title, self.wide, self._seldom = title, wide, seldom
        self._bindings: list[Bindings] = []
        self._entries = entries
        self._announced = False
        self.has_outgrown = False
        """Whether its narrow code has had to stop."""
        self.seconds_put_off = self.seconds_played = 0.0
        """While it is quick code: what optimising it would take, and how long batches of it have been played."""
        self._routines: dict[Mode, dict[str, Any]] = {}
        self._programs: dict[Mode, Flattened] = {}

    def __getstate__(self) -> dict[str, Any]:
        """A cluster's workers get the flattened programs, so they never need the designer's files."""
        entries = {name: (None, code) for name, (_, code) in self._entries.items()}
        modes: list[Mode] = ["fast", "checked", "narrow"]
        programs = {mode: self.flattened(mode) for mode in modes[: 3 if self.may_be_narrow else 2]}
        return vars(self) | {"_entries": entries, "_routines": {}, "_bindings": [], "_programs": programs}

    def routines(self, mode: Mode, whole: bool = True) -> dict[str, Any]:
        with one_at_a_time:
            mode = self._settled(mode)
            known = self._routines.get(mode)
            if known is None or (whole and len(known) < len(self._entries)):
                known = self._routines[mode] = self._plain() if mode == "plain" else self._compiled(mode, whole)
            return known

    def allow_quick_code(self) -> None:
        """If it would take long to optimise, it may be compiled without that. The figures are the same."""

    def optimise_for(self, seconds: float) -> bool:
        """Give up its quick code, if that is worth it for so much more play. Sessions that have it keep it."""
        if is_due := 0 < self.seconds_put_off < self.seconds_played + seconds:
            with one_at_a_time:
                log.info("Optimising %s, for a longer study", self._title)
                self.seconds_put_off, self._routines, self._announced = 0.0, {}, True
                self.routines("checked")
        return is_due

    def _settled(self, mode: Mode) -> Mode:
        return "checked" if mode == "narrow" and not self.may_be_narrow else mode

    def _pieces(self, mode: Mode, whole: bool) -> list[cache.Piece]:
        program, named = self.flattened(mode)
        groups: dict[str, dict[str, tuple[str, Code]]] = {}
        for name in self._entries:
            if whole or name not in self._seldom:
                group = "seldom" if name in self._seldom else APART.get(name, "")
                groups.setdefault(group, {})[f"sim_{name}"] = named[f"sim_{name}"]
        return [cache.Piece(program, entries) for entries in groups.values()]

    def missing(self, mode: Mode, whole: bool) -> list[cache.Compilable]:
        """What has yet to be compiled, if it can be flattened at all."""
        try:
            if (
                mode == "plain"
                or not self._entries
                or len(self._routines.get(self._settled(mode), ())) == len(self._entries)
            ):
                return []
            return [piece for piece in self._pieces(self._settled(mode), whole) if piece.is_missing]
        except CompileError:
            return []

    def announce(self) -> None:
        if not self._announced:
            log.info("Compiling %s (first use)", self._title)
        self._announced = True

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the code does, but not with its comments or with the machine."""
        named = [(name, code.key) for name, code in self.flattened("fast")[1].values()]
        return hashlib.sha256(repr(named).encode()).hexdigest()[:16]

    @property
    def uses_top_bit(self) -> bool:
        """Code that cannot be compiled may still be played as plain Python, where wide fields do no harm."""
        try:
            return self.flattened("fast")[0].uses_top_bit
        except CompileError:
            return True

    @property
    def may_be_narrow(self) -> bool:
        """Whether that would make a difference."""
        return (self.wide or self.flattened("fast")[0].shifts) and not self.must_be_wide

    @property
    def must_be_wide(self) -> bool:
        return self.flattened("fast")[0].has_wide_constant

    @cached_property
    def refusal(self) -> str:
        """Why it is beyond Numba, if it is. That can take seconds to find out, so it is noted in the cache."""
        try:
            if noted := cache.read(self._mark):
                return noted.decode()
        except CompileError as error:
            return "" if isinstance(error, Mistake) else f"of {_cause(error)}"
        try:
            self.routines("narrow", whole=False)
        except Mistake:
            return ""
        except CompileError as error:
            cache.write(self._mark, f"in its code, {_cause(error).partition(': ')[2]}".encode())  # its lines may move
            return f"of {_cause(error)}"
        return ""

    @property
    def _mark(self) -> Path:
        return cache.folder() / "refused" / cache.key_of(self.fingerprint.encode())

    @property
    def is_untried(self) -> bool:
        """It can be flattened, and Numba is not known to refuse it."""
        return self.changed() is not None and "refusal" not in vars(self) and not self._mark.exists()

    def changed(self) -> list[str] | None:
        """The helpers and constants that are no longer what was flattened; or None if it cannot be flattened."""
        try:
            self.flattened("fast")
        except CompileError:
            return None
        return [name for bindings in self._bindings for name in bindings.changed()]

    def require_unchanged(self) -> None:
        for name in self.changed() or ():
            advice = "Compiled code takes a global for a constant, so work it out in a @derived table of the rules"
            raise WrongAtAnyValue(f"{self._title}: `{name}` was changed while the study was under way. {advice}")

    def flattened(self, mode: Mode) -> Flattened:
        with one_at_a_time:
            if mode not in self._programs:
                gatherer, named = Gatherer(Program(mode != "fast", self.wide, mode == "narrow")), {}
                for name, (entry, code) in self._entries.items():
                    named[f"sim_{name}"] = gatherer.add(entry), cast(Code, narrowed(code)) if mode == "narrow" else code
                self._programs[mode] = gatherer.program, named
                self._bindings.append(gatherer.bindings)
            return self._programs[mode]

    def _plain(self) -> dict[str, Any]:
        return {name: Plain(function) for name, (function, _) in self._entries.items()}

    def _compiled(self, mode: Mode, whole: bool) -> dict[str, Any]:
        addresses = cache.load(self._pieces(mode, whole), self.announce)
        return {symbol[4:]: Compiled(at, self._entries[symbol[4:]][1]) for symbol, at in addresses.items()}


def _cause(error: CompileError) -> str:
    """Its place and what is wrong there, without the advice."""
    return str(error).splitlines()[0].partition("; ")[0]


def compile_together(units: Iterable[tuple[Unit, Mode, bool]]) -> None:
    """Each in this mode, and whole or not. Their errors wait until each is asked for its routines."""
    with one_at_a_time:
        missing = {unit: pieces for unit, mode, whole in dict.fromkeys(units) if (pieces := unit.missing(mode, whole))}
        different = {piece.key: piece for pieces in missing.values() for piece in pieces}
        if len(different) > 1:
            for unit in missing:
                unit.announce()
            cache.compile_ahead(different.values())


def mode_in_use(asked: Mode | None, usual: Mode) -> Mode:
    """Only code that would be checked is made narrow."""
    return usual if asked is None or (asked == "narrow" and usual != "checked") else asked


U = TypeVar("U", bound=Unit)


@lru_cache(maxsize=256)
def _slot(make: Callable[..., Unit], *args: Any) -> list[Unit]:
    return [make(*args)]


def current(mode: Mode, make: Callable[..., U], *args: Any) -> U:
    """`make(*args)`, cached. An author's is made again if a helper or a constant of it has been redefined."""
    slot = _slot(make, *args)
    if mode == "checked" and slot[0].changed() != []:
        slot[0] = make(*args)
        slot[0].changed()  # takes note of the values as they are now
    return cast(U, slot[0])
