"""The cache of trained bots, and of trainings that are under way. Whatever cannot be read is trained again."""

import contextlib
import json
import zipfile
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, BinaryIO, Final

import numpy as np

from sim import atomic
from sim.backends.llvm import cache
from sim.contract.errors import InputError
from sim.learning.bot_file import StoredBot, decoded, encoded
from sim.learning.model import Feature
from sim.learning.training import Pace, TrainingState
from sim.signals import uninterrupted

IN_MEMORY: Final = 24

_recent: OrderedDict[Path, StoredBot] = OrderedDict()
"""So that one study does not train the same bot twice, even if the cache cannot be written."""


def _path(key: str, kind: str) -> Path:
    return cache.folder() / "learned" / f"{key}.{kind}"


def _write(path: Path, fill: Callable[[BinaryIO], object]) -> None:
    with contextlib.suppress(OSError), uninterrupted():
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic.replacing(path) as draft, draft.open("wb") as file:
            fill(file)


def _remember(path: Path, bot: StoredBot) -> StoredBot:
    _recent[path] = bot
    _recent.move_to_end(path)
    if len(_recent) > IN_MEMORY:
        _recent.popitem(last=False)
    return bot


def find_bot(key: str) -> StoredBot | None:
    path = _path(key, "bot")
    try:
        return _remember(path, _recent.get(path) or decoded(path.read_bytes(), str(path)))
    except (OSError, InputError):
        return None


def keep_bot(key: str, bot: StoredBot) -> None:
    _remember(_path(key, "bot"), bot)
    _write(_path(key, "bot"), lambda file: file.write(encoded(bot)))
    with contextlib.suppress(OSError):
        _path(key, "npz").unlink()


def find_state(key: str) -> TrainingState | None:
    try:
        with np.load(_path(key, "npz")) as data:
            facts = json.loads(data["facts"].item())
            features = tuple(Feature(tuple(offsets), *rest) for offsets, *rest in facts["features"])
            checkpoints = tuple(data[name] for name in data if name.startswith("arr_"))
            arrays = data["tables"], data["updates"], facts["stage"], checkpoints
            return TrainingState(features, Pace(**facts["pace"]), facts["batches"], *arrays)
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return None


def keep_state(key: str, so_far: TrainingState) -> None:
    facts = {name: getattr(so_far, name) for name in ("features", "batches", "stage")} | {"pace": asdict(so_far.pace)}
    arrays: dict[str, Any] = {"facts": json.dumps(facts), "tables": so_far.tables, "updates": so_far.updates}
    _write(_path(key, "npz"), lambda file: np.savez(file, *so_far.checkpoints, **arrays))
