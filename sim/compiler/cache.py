"""Object files on disk and in memory. A warm start needs llvmlite, but never imports Numba."""

import contextlib
import hashlib
import importlib.metadata
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
import platformdirs

from sim import atomic
from sim.compiler.layout import Code
from sim.compiler.program import Program
from sim.compiler.target import processor, target_machine
from sim.contract.errors import PlayError

_engines: dict[str, Any] = {}
"""Each object file has an execution engine of its own, kept for the life of the process."""


def folder() -> Path:
    return Path(os.environ.get("BALANCE_SIM_CACHE") or platformdirs.user_cache_path("balance-sim"))


@cache
def toolchain() -> bytes:
    """Everything but the program that decides what an object file holds."""
    versions = sys.version_info[:2], importlib.metadata.version("numba"), llvm.llvm_version_info
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return repr((versions, llvm.get_process_triple(), processor())).encode() + sources


def load(program: Program, entries: Mapping[str, tuple[str, Code]], on_miss: Callable[[], None]) -> dict[str, int]:
    """The address of each entry, compiled if need be. `entries` maps a symbol to a function's name and signature."""
    contents = repr([(symbol, name, code.key) for symbol, (name, code) in entries.items()])

    def compile_it() -> bytes:
        on_miss()
        from sim.compiler.native import object_file

        return object_file(program, entries)

    return linked({key_of(contents.encode()): compile_it}, list(entries))


def key_of(contents: bytes) -> str:
    return hashlib.sha256(toolchain() + contents).hexdigest()[:32]


def linked(makers: Mapping[str, Callable[[], bytes]], symbols: Sequence[str]) -> dict[str, int]:
    """The addresses of these symbols in some object files. Each is made only if none is stored under its key."""
    name = " ".join(makers)
    if name not in _engines:
        files = []
        for key, make in makers.items():
            path = folder() / f"{key}.o"
            if (data := _read(path)) is None:
                _write(path, data := make())
            files.append(data)
        check_symbols(files[-1], symbols[0], *files[:-1])
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
        for data in files:
            engine.add_object_file(llvm.ObjectFileRef.from_data(data))
        engine.finalize_object()
        _engines[name] = engine
    return {symbol: _engines[name].get_function_address(symbol) for symbol in symbols}


def check_symbols(data: bytes, entry: str, *others: bytes) -> None:
    """Refuse an object file that calls a function which this process lacks.

    MCJIT, which runs our code, aborts the process at such a symbol. ORC, LLVM's other linker, only reports it.
    """
    linker = llvm.create_lljit_compiler(target_machine())
    builder = llvm.JITLibraryBuilder()
    for each in (data, *others):
        builder.add_object_img(each)
    try:
        builder.add_current_process().export_symbol(entry).link(linker, "trial")
    except RuntimeError as error:
        raise PlayError(f"the compiled code calls a function that this machine lacks: {error}") from None


def leave_mark(path: Path) -> None:
    """An empty file, which notes that something has been found out."""
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        atomic.write(path, b"")


def _read(path: Path) -> bytes | None:
    """The stored object file, unless it is missing or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    return stored[32:] if hashlib.sha256(stored[32:]).digest() == stored[:32] else None


def _write(path: Path, data: bytes) -> None:
    with contextlib.suppress(OSError):  # without a cache, every run compiles
        path.parent.mkdir(parents=True, exist_ok=True)
        atomic.write(path, hashlib.sha256(data).digest() + data)
