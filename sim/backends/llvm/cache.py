"""Object files on disk and in memory. A warm start needs llvmlite, but never imports Numba."""

import contextlib
import hashlib
import importlib.metadata
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import llvmlite.binding as llvm
import platformdirs

from sim import atomic
from sim.backends.arrays.program import Program
from sim.backends.errors import CompileError
from sim.backends.layout import Code
from sim.backends.llvm.machine_code import is_optimised, link
from sim.backends.llvm.target import host
from sim.forks import side_by_side

_engines: dict[str, Any] = {}
"""Each set of object files has an execution engine of its own, kept for the life of the process."""
_files: dict[str, bytes] = {}


def folder() -> Path:
    return Path(os.environ.get("BALANCE_SIM_CACHE") or platformdirs.user_cache_path("balance-sim"))


@cache
def toolchain() -> bytes:
    """Everything but the program that decides what an object file holds."""
    versions = sys.version_info[:2], importlib.metadata.version("numba"), llvm.llvm_version_info
    folders = [Path(__file__).parents[1] / part for part in ("", "llvm", "arrays")]
    paths = [path for each in folders for path in sorted(each.glob("*.py"))]
    sources = b"".join(path.read_bytes() for path in paths)
    return repr((versions, host(), is_optimised())).encode() + sources


class Compilable(Protocol):
    """What goes into one object file."""

    @property
    def key(self) -> str: ...
    @property
    def size(self) -> float: ...
    def compiled(self) -> bytes: ...


class Piece(NamedTuple):
    """Of code for Numba. `entries` maps a symbol to a function's name and signature."""

    program: Program
    entries: Mapping[str, tuple[str, Code]]

    @property
    def key(self) -> str:
        return key_of(repr([(symbol, name, code.key) for symbol, (name, code) in self.entries.items()]).encode())

    @property
    def is_missing(self) -> bool:
        return is_missing(self.key)

    @property
    def size(self) -> int:
        return sum(self.program.functions[name].size for name, _ in self.entries.values())

    def compiled(self) -> bytes:
        from sim.backends.arrays.native import object_file

        return object_file(self.program, self.entries)


def load(pieces: Sequence[Piece], on_miss: Callable[[], None]) -> dict[str, int]:
    """The address of each entry, compiled if need be."""

    def compiled(piece: Piece) -> bytes:
        on_miss()
        return piece.compiled()

    makers = {piece.key: partial(compiled, piece) for piece in pieces}
    return linked(makers, [symbol for piece in pieces for symbol in piece.entries])


def compile_ahead(pieces: Iterable[Compilable]) -> None:
    """Side by side, the largest first. A piece that is refused is left for `load` to explain."""
    from sim.backends.arrays.native import get_ready

    def compiled(piece: Compilable) -> bytes | None:
        with contextlib.suppress(CompileError):
            return piece.compiled()
        return None

    get_ready()
    make_side_by_side({piece.key: partial(compiled, piece) for piece in sorted(pieces, key=lambda piece: -piece.size)})


def is_missing(key: str) -> bool:
    return key not in _files and not os.path.exists(folder() / f"{key}.o")


def make_side_by_side(makers: Mapping[str, Callable[[], bytes | None]]) -> None:
    for key, data in zip(makers, side_by_side(list(makers.values()))):
        if data:
            _files[key] = data
            write(folder() / f"{key}.o", data)


def key_of(contents: bytes) -> str:
    return hashlib.sha256(toolchain() + contents).hexdigest()[:32]


def linked(makers: Mapping[str, Callable[[], bytes]], symbols: Sequence[str]) -> dict[str, int]:
    """The addresses of these symbols in some object files. Each is made only if none is stored under its key."""
    name = " ".join(makers)
    if name not in _engines:
        files = []
        for key, make in makers.items():
            path = folder() / f"{key}.o"
            if (data := _files.get(key) or read(path)) is None:
                write(path, data := make())
            files.append(_files.setdefault(key, data))
        _engines[name] = link(files)
    return {symbol: _engines[name].get_function_address(symbol) for symbol in symbols}


def leave_mark(path: Path) -> None:
    """An empty file, which notes that something has been found out."""
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        atomic.write(path, b"")


def read(path: Path) -> bytes | None:
    """What was stored, unless it is missing or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    return stored[32:] if hashlib.sha256(stored[32:]).digest() == stored[:32] else None


def write(path: Path, data: bytes) -> None:
    with contextlib.suppress(OSError):  # without a cache, every run compiles
        path.parent.mkdir(parents=True, exist_ok=True)
        atomic.write(path, hashlib.sha256(data).digest() + data)
