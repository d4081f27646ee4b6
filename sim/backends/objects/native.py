"""LLVM text to machine code. The runtime is one object file, made once; each program is one or more others."""

import inspect
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Final

from sim.backends.llvm import cache as stored
from sim.backends.llvm import machine_code
from sim.backends.objects.assembly.markers import ATTRIBUTES
from sim.backends.objects.assembly.module import Module, is_recursive
from sim.backends.objects.assembly.word_level import add_function, signature, symbol
from sim.backends.objects.runtime import (
    caching,
    comparing,
    copying,
    engine_calls,
    keys,
    lists,
    maths,
    memory,
    methods,
    numbers,
    objects,
    operators,
    ordering,
    raising,
    sorting,
    strings,
    tables,
    tracing,
)

_CALLABLE = (
    caching, comparing, copying, engine_calls, keys, lists, maths, memory, methods, numbers, objects, operators,
    ordering, raising, sorting, strings, tables, tracing,
)  # fmt: skip
"""Translated code may call any function of these."""
PIPELINE: Final = machine_code.Pipeline(2, unrolls=False, inlining_threshold=1000)
"""It inlines four times LLVM's usual size, since most of a translated function is checks that are seldom failed."""
QUICK: Final = machine_code.Pipeline(0, is_quick=True)
"""It takes a seventh of the time, and its code plays several times as slowly."""
SECONDS_PER_CHARACTER: Final = 3e-6
"""Roughly, for the optimiser."""


@dataclass(frozen=True)
class Piece:
    """Of a program. Quick and optimised pieces can be linked together."""

    text: str
    pipeline: machine_code.Pipeline = PIPELINE

    @cached_property
    def key(self) -> str:
        return stored.key_of(f"{self.pipeline}{self.text}".encode())

    @property
    def size(self) -> int:
        return len(self.text)

    @property
    def may_be_quick(self) -> bool:
        """Quick code has large frames, which a deep recursion would overflow the stack with."""
        return stored.is_missing(self.key) and not is_recursive(self.text)

    def compiled(self) -> bytes:
        return machine_code.object_file(self.text, self.pipeline, provided_to(self.text))


class Runtime:
    """With entry points that Numba's code, and Python, can call.

    The first argument of each has, at `offset`, the address of a block whose first word points to a Numba error.
    """

    size = math.inf
    """No other object file takes longer to make."""

    def __init__(self, entries: Mapping[str, Any], offset: int) -> None:
        self._entries, self._offset = entries, offset

    @property
    def key(self) -> str:
        return _key()

    def compiled(self) -> bytes:
        return machine_code.object_file(self._text(), PIPELINE)

    def addresses(self, on_miss: Callable[[], None]) -> dict[str, int]:
        found = stored.linked(self._makers(on_miss), [f"sim_{name}" for name in self._entries])
        return dict(zip(self._entries, found.values(), strict=True))

    def linked_with(
        self, pieces: Sequence[Piece], exports: Sequence[str], on_miss: Callable[[], None]
    ) -> dict[str, int]:
        own = {piece.key: piece.compiled for piece in sorted(pieces, key=lambda piece: -piece.size)}
        if missing := {key: make for key, make in own.items() if stored.is_missing(key)}:
            on_miss()
            stored.make_side_by_side(missing)
        makers = self._makers(on_miss) | own
        return dict(zip(exports, stored.linked(makers, [f"own_{name}" for name in exports]).values(), strict=True))

    def _makers(self, on_miss: Callable[[], None]) -> dict[str, Callable[[], bytes]]:
        def compile_it() -> bytes:
            on_miss()
            return self.compiled()

        return {self.key: compile_it}

    def _text(self) -> str:
        module = Module()
        own = [each for part in _CALLABLE for each in vars(part).values() if inspect.getmodule(each) is part]
        for function in (*filter(inspect.isfunction, own), *self._entries.values()):
            if ATTRIBUTES.get(function) != "alwaysinline":
                add_function(module, function, True)
        for name, function in self._entries.items():
            module.parts[name] = self._wrapper(name, function)
        return str(module)

    def _wrapper(self, name: str, function: Any) -> str:
        """In Numba's convention: a status is returned, and the result or the error is put where the caller says."""
        args = ", ".join(f"i64 %a{at}" for at in range(len(signature(function)[0])))
        return f"""define i32 @sim_{name}(ptr %result, ptr %error, {args}) nounwind {{
%pair = call {{i64, i1}} @"{symbol(function)}"({args})
%failed = extractvalue {{i64, i1}} %pair, 1
br i1 %failed, label %bad, label %good, !prof !0
good:
%word = extractvalue {{i64, i1}} %pair, 0
store i64 %word, ptr %result
ret i32 0
bad:
%first = inttoptr i64 %a0 to ptr
%link = getelementptr i8, ptr %first, i64 {self._offset}
%block = load ptr, ptr %link
%described = load ptr, ptr %block
store ptr %described, ptr %error
ret i32 1
}}"""


def provided_to(text: str) -> list[str]:
    """What a piece calls in the runtime and in other pieces. Only those names are declared in quotes."""
    return re.findall(r'^declare [^@]*@"(.+?)"', text, re.MULTILINE)


@cache
def _key() -> str:
    here = Path(__file__).parent
    paths = [*sorted(here.rglob("*.py")), *sorted((here.parents[1] / "contract").glob("*.py"))]
    paths += [here.parent / name for name in ("abi.py", "observation.py", "usage.py")]
    return stored.key_of(b"".join(path.read_bytes() for path in paths))
