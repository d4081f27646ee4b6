"""Runs a designer's Python file, and the helper modules beside it, always from today's source.

A file that is run twice has two of each class. So a bot that imports its game's files gets the game's own modules.
"""

import importlib.abc
import importlib.machinery
import importlib.util
import itertools
import linecache
import os
import sys
import threading
import traceback
import types
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sim.contract.errors import InputError
from sim.inputs.files import decode, read_bytes

Modules = Mapping[str, types.ModuleType]
"""By the names that they are imported by."""


class _Loaded(NamedTuple):
    module: types.ModuleType
    sources: dict[Path, str]
    modules: Modules
    """Itself first, and then its helpers."""


_RESERVED = {"sim", *sys.stdlib_module_names}
_lock = threading.RLock()
_loaded: dict[tuple[Path, types.ModuleType | None], _Loaded] = {}
"""By file, and for a bot's by its game's module."""
_helpers: set[str] = set()
_texts: dict[str, str] = {}
"""Of each file, when it was last run."""
_numbers = itertools.count()


def _source(path: Path) -> str:
    return decode(read_bytes(path), path)


class _FromSource(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Imports from one folder without `.pyc` files, which go stale when a file is edited twice in a second."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.sources: dict[Path, str] = {}
        self.modules: dict[str, types.ModuleType] = {}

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
        file, name = str(module.__file__), module.__name__
        text = _texts[file] = self.sources[Path(file)] = _source(Path(file))
        self.modules[name] = module
        if not module.__package__:  # its classes are found through its name, which the next file may need for itself
            module.__name__ = f"game_file_{next(_numbers)}"
            sys.modules[module.__name__] = module
        linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
        exec(compile(text, file, "exec", dont_inherit=True), vars(module))


def load_module(path: Path, game: Any = None) -> types.ModuleType:
    """The module of this file. It is run again whenever it, or a helper that it imports, has changed.

    For a file of bots, give the `game` that they are to play.
    """
    return _load(path, game).module


def sources_of(path: Path, game: Any = None) -> dict[Path, str]:
    """The text of a file and of its helpers, as they are run."""
    return dict(_load(path, game).sources)


def _load(path: Path, game: Any) -> _Loaded:
    path = Path(os.path.realpath(path))
    with _lock:
        given = _files_of(game) if game else None
        for module in given.modules.values() if given else ():
            if given and given.sources and module.__file__ == str(path):
                return given._replace(module=module)
        loaded = _loaded.get(key := (path, given.module if given else None))
        if not loaded or any(not file.exists() or _source(file) != text for file, text in loaded.sources.items()):
            _loaded[key] = _run(path, given.modules if given else {})
        return _loaded[key]


def _files_of(game: Any) -> _Loaded | None:
    for loaded in _loaded.values():
        if any(getattr(module, "GAME", None) is game for module in loaded.modules.values()):
            return loaded
    module = sys.modules.get(game.state.__module__)  # the designer has imported it, or is running it
    file = getattr(module, "__file__", None)
    return _Loaded(module, {}, {Path(file).stem: module}) if module and file and not module.__package__ else None


def _run(path: Path, given: Modules) -> _Loaded:
    finder = _FromSource(path.parent)
    for name, known in list(sys.modules.items()):
        beside = name.split(".")[0] not in _RESERVED and str(path.parent) in str(vars(known or sys).get("__file__"))
        if name in _helpers or ((beside or name.split(".")[0] == "strategies") and finder.owns(name)):
            del sys.modules[name]
    _helpers.clear()
    module = _new_module(path)
    first = next(iter(given), None)
    shared = {name: each for name, each in given.items() if name == first or not _has_another(path.parent, name, each)}
    lent = {name: each for name, each in ({path.stem: module} | shared).items() if name not in sys.modules}
    importlib.invalidate_caches()
    sys.meta_path.insert(0, finder)
    sys.modules.update({name: each for name, each in lent.items() if name not in _RESERVED})
    try:
        finder.exec_module(module)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise explained(error, finder.sources) from error
    finally:
        sys.meta_path.remove(finder)
        for name in lent.keys() - _RESERVED:  # a game may have the name of a package that we have yet to import
            if lent[name].__name__ == name:
                _helpers.add(name)
            else:
                sys.modules.pop(name, None)
    return _Loaded(module, finder.sources, finder.modules)


def _new_module(path: Path) -> types.ModuleType:
    module = types.ModuleType(path.stem)
    module.__file__ = str(path)
    return module


def _has_another(folder: Path, name: str, module: types.ModuleType) -> bool:
    """Whether the folder has a helper of this name that is not a copy of the module."""
    stem = folder.joinpath(*name.split("."))
    files = filter(Path.is_file, (stem.with_suffix(".py"), stem / "__init__.py"))
    return any(_source(file) != _texts.get(str(module.__file__)) for file in files)


def last_own_line(error: BaseException) -> traceback.FrameSummary | None:
    """Of a designer's, among those that were running."""
    return next((each for each in traceback.extract_tb(error.__traceback__)[::-1] if each.filename in _texts), None)


def explained(error: BaseException, files: Any = None) -> InputError:
    """An error in a designer's ordinary Python, at the last of their own lines that ran."""
    if isinstance(error, SyntaxError) and files and not error.filename:
        return InputError(f"{list(files)[-1]}: {error.msg}")
    if isinstance(error, SyntaxError):
        return InputError(f"{error.filename}, line {error.lineno}: {error.msg}\n    {(error.text or '').strip()}")
    frames = traceback.extract_tb(error.__traceback__)
    frame = ([each for each in frames if files and Path(each.filename) in files] or frames)[-1]
    return InputError(f"{frame.filename}, line {frame.lineno}: {type(error).__name__}: {error}\n    {frame.line}")
