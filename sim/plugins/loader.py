"""Runs a designer's Python file, and the helper modules beside it, always from today's source."""

import builtins
import hashlib
import importlib.abc
import importlib.machinery
import importlib.util
import linecache
import logging
import os
import symtable
import sys
import threading
import traceback
import types
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import sim
from sim.contract.errors import InputError
from sim.inputs.files import decode, read_bytes

_RESERVED = {"sim", *sys.stdlib_module_names}
_lock = threading.RLock()
_loaded: dict[Path, tuple[types.ModuleType, dict[Path, str]]] = {}
_helpers: set[str] = set()
_files: set[str] = set()


def _source(path: Path) -> str:
    return decode(read_bytes(path), path)


class _FromSource(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Imports from one folder without `.pyc` files, which go stale when a file is edited twice in a second."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.sources: dict[Path, str] = {}

    def owns(self, name: str) -> bool:
        top = name.split(".")[0]
        places = self.folder / f"{top}.py", self.folder / top / "__init__.py"
        return top not in _RESERVED and any(place.is_file() for place in places)

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> Any:
        if not self.owns(name):
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, path or [str(self.folder)])
        if spec and str(spec.origin).endswith(".py"):
            spec.loader = self
            _helpers.add(name)
        return spec

    def exec_module(self, module: types.ModuleType) -> None:
        file = str(module.__file__)
        text = self.sources[Path(file)] = _source(Path(file))
        _files.add(file)
        linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
        if (self.folder / "sim.py").is_file() and Path(file) != self.folder / "sim.py":
            vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
        exec(compile(text, file, "exec", dont_inherit=True), vars(module))

    def _import(self, name: str, *args: Any, **kwargs: Any) -> Any:
        """Beside a designer's own sim.py, `sim` has our names and theirs. Their file runs only if it is needed."""
        found = builtins.__import__(name, *args, **kwargs)
        if found is not sim:
            return found
        both = types.ModuleType("sim")
        vars(both)["__getattr__"] = self._either
        return both

    def _either(self, name: str) -> Any:
        if name.startswith("__") or name not in self._their_names:
            return getattr(sim, name)
        if name not in sim.__all__:
            return getattr(self._their_sim, name)
        logging.getLogger("sim").warning("warning: `%s` is ours, not your sim.py's; rename yours to use it", name)
        return getattr(sim, name)

    @cached_property
    def _their_names(self) -> set[str]:
        path = self.folder / "sim.py"
        symbols = symtable.symtable(_source(path), str(path), "exec").get_symbols()
        return {symbol.get_name() for symbol in symbols if symbol.is_assigned()}

    @cached_property
    def _their_sim(self) -> types.ModuleType:
        return self.run(self.folder / "sim.py")

    def run(self, path: Path) -> types.ModuleType:
        """A file as a module with a name of its own, which no import can clash with."""
        module = types.ModuleType(f"game_file_{hashlib.sha256(bytes(path)).hexdigest()[:12]}")
        module.__file__ = str(path)
        _source(path)  # a file that cannot be read leaves no module behind
        sys.modules[module.__name__] = module
        self.exec_module(module)
        return module


def load_module(path: Path) -> types.ModuleType:
    """The module of this file. It is run again whenever it, or a helper that it imports, has changed."""
    path = Path(os.path.realpath(path))
    with _lock:
        module, sources = _loaded.get(path, (None, {}))
        if module is None or any(not file.exists() or _source(file) != text for file, text in sources.items()):
            _loaded[path] = _run(path)
        return _loaded[path][0]


def sources_of(path: Path) -> dict[Path, str]:
    """The text of a file and of its helpers, as they are run."""
    load_module(path)
    return dict(_loaded[Path(os.path.realpath(path))][1])


def _run(path: Path) -> tuple[types.ModuleType, dict[Path, str]]:
    finder = _FromSource(path.parent)
    for name, known in list(sys.modules.items()):
        beside = name.split(".")[0] not in _RESERVED and str(path.parent) in str(vars(known or sys).get("__file__"))
        if name in _helpers or ((beside or name.split(".")[0] == "strategies") and finder.owns(name)):
            del sys.modules[name]
    _helpers.clear()
    importlib.invalidate_caches()
    sys.meta_path.insert(0, finder)
    try:
        module = finder.run(path)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise explained(error, finder.sources) from error
    finally:
        sys.meta_path.remove(finder)
    return module, finder.sources


def last_own_line(error: BaseException) -> traceback.FrameSummary | None:
    """Of a designer's, among those that were running."""
    return next((each for each in traceback.extract_tb(error.__traceback__)[::-1] if each.filename in _files), None)


def explained(error: BaseException, files: Any = None) -> InputError:
    """An error in a designer's ordinary Python, at the last of their own lines that ran."""
    if isinstance(error, SyntaxError):
        return InputError(f"{error.filename}, line {error.lineno}: {error.msg}\n    {(error.text or '').strip()}")
    frames = traceback.extract_tb(error.__traceback__)
    frame = ([each for each in frames if files and Path(each.filename) in files] or frames)[-1]
    return InputError(f"{frame.filename}, line {frame.lineno}: {type(error).__name__}: {error}\n    {frame.line}")
