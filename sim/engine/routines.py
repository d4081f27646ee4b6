"""Functions that a record can hold by address, either compiled or as plain Python."""

import ctypes
import hashlib
import logging
import pickle
import threading
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, Literal, cast

from sim.compiler import cache
from sim.compiler.bindings import Bindings
from sim.compiler.desugar import RunawayLoop
from sim.compiler.flatten import Gatherer
from sim.compiler.layout import Code, narrowed
from sim.compiler.program import OutOfReach, Program, at_node
from sim.compiler.subset import CompileError, Mistake
from sim.engine.memory import View
from sim.inputs.problems import WrongAtAnyValue

Mode = Literal["fast", "checked", "narrow", "plain"]
"""`narrow` is checked code that is faster for having no numbers of 128 bits, and stops if it needs one."""
Flattened = tuple[Program, dict[str, tuple[str, Code]]]

log = logging.getLogger("sim")
one_at_a_time = threading.RLock()
"""One thread at a time flattens, compiles and loads. Neither Python 3.11's parser nor LLVM allows more."""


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
        status = self._function(ctypes.byref(result), ctypes.byref(error), *words)
        if status > 0:
            kind, details, *_ = pickle.loads(ctypes.string_at(error.contents.pickled, error.contents.size))
            if kind is OutOfReach:
                raise CompiledLimit(at_node(*details))
            raise (CompiledRunaway if kind is RunawayLoop else CompiledFault)(details[0] if details else kind.__name__)
        return result.value


class Plain:
    """The same function as ordinary Python. Only other plain functions can call it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._address = id(self)
        self._function = function

    def __call__(self, *args: Any) -> Any:
        return self._function(*args)


class Unit:
    """Functions that are compiled together, and cached as one object file."""

    def __init__(self, title: str, entries: Mapping[str, tuple[Callable[..., Any], Code]], wide: bool = False) -> None:
        self._title, self.wide = title, wide
        self._bindings: list[Bindings] = []
        self._entries = entries
        self.has_outgrown = False
        """Whether its narrow code has had to stop."""
        self._routines: dict[Mode, dict[str, Any]] = {}
        self._programs: dict[Mode, Flattened] = {}

    def __getstate__(self) -> dict[str, Any]:
        """A cluster's workers get the flattened programs, so they never need the designer's files."""
        entries = {name: (None, code) for name, (_, code) in self._entries.items()}
        modes: list[Mode] = ["fast", "checked", "narrow"]
        programs = {mode: self._flattened(mode) for mode in modes[: 3 if self.may_be_narrow else 2]}
        return vars(self) | {"_entries": entries, "_routines": {}, "_bindings": [], "_programs": programs}

    def routines(self, mode: Mode) -> dict[str, Any]:
        with one_at_a_time:
            mode = "checked" if mode == "narrow" and not self.may_be_narrow else mode
            if mode not in self._routines:
                self._routines[mode] = self._plain() if mode == "plain" else self._compiled(mode)
            return self._routines[mode]

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the code does, but not with its comments or with the machine."""
        named = self._flattened("fast")[1]
        return hashlib.sha256(repr([(name, code.key) for name, code in named.values()]).encode()).hexdigest()[:16]

    @property
    def uses_top_bit(self) -> bool:
        """Code that cannot be compiled may still be played as plain Python, where wide fields do no harm."""
        try:
            return self._flattened("fast")[0].uses_top_bit
        except CompileError:
            return True

    @property
    def may_be_narrow(self) -> bool:
        """Whether that would make a difference."""
        return (self.wide or self._flattened("fast")[0].shifts) and not self.must_be_wide

    @property
    def must_be_wide(self) -> bool:
        return self._flattened("fast")[0].has_wide_constant

    @cached_property
    def is_refused(self) -> bool:
        """Whether it is beyond Numba. That can take seconds to find out, so it is noted in the cache."""
        try:
            mark = cache.folder() / "ordinary" / cache.key_of(self.fingerprint.encode())
        except CompileError as error:
            return not isinstance(error, Mistake)
        if mark.exists():
            return True
        try:
            self.routines("narrow")
        except Mistake:
            return False
        except CompileError:
            cache.leave_mark(mark)
            return True
        return False

    def changed(self) -> list[str] | None:
        """The helpers and constants that are no longer what was flattened; or None if it cannot be flattened."""
        try:
            self._flattened("fast")
        except CompileError:
            return None
        return [name for bindings in self._bindings for name in bindings.changed()]

    def require_unchanged(self) -> None:
        for name in self.changed() or ():
            advice = "Compiled code takes a global for a constant, so work it out in a @derived table of the rules"
            raise WrongAtAnyValue(f"{self._title}: `{name}` was changed while the study was under way. {advice}")

    def _flattened(self, mode: Mode) -> Flattened:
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

    def _compiled(self, mode: Mode) -> dict[str, Any]:
        addresses = cache.load(*self._flattened(mode), lambda: log.info("Compiling %s (first use)", self._title))
        return {name: Compiled(addresses[f"sim_{name}"], code) for name, (_, code) in self._entries.items()}


def mode_in_use(asked: Mode | None, usual: Mode) -> Mode:
    """Only code that would be checked is made narrow."""
    return usual if asked is None or (asked == "narrow" and usual != "checked") else asked
