"""The cache of trained bots, and of trainings that are under way. Whatever cannot be read is trained again."""

import contextlib
import json
import zipfile
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO, Final

import numpy as np

from sim import atomic
from sim.backends.llvm import cache
from sim.contract.errors import InputError
from sim.learning.bot_file import StoredBot, decoded, encoded
from sim.learning.model import Network
from sim.learning.trainer import Tables
from sim.learning.training import Checkpoint, TrainingState
from sim.signals import uninterrupted
from sim.stats.intervals import Estimate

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
        bot = _recent.get(path) or decoded(path.read_bytes(), str(path))
        return _remember(path, bot) if isinstance(bot, StoredBot) else None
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
            tables = Tables(data["keys"], data["weights"], data["magnet"], data["moments"], facts["batches"])
            checkpoints = tuple(
                Checkpoint(
                    Network(tables.keys[:keys], data[f"arr_{at}"], *settings), decisions, *map(Estimate._make, readings)
                )
                for at, (keys, settings, decisions, *readings) in enumerate(facts["checkpoints"])
            )
            stage, decisions = facts["counts"]
            return TrainingState(tables, data["totals"], data["sketch"], data["first"], stage, decisions, checkpoints)
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return None


def keep_state(key: str, so_far: TrainingState) -> None:
    checkpoints = [(len(network.keys), (network.sharpness,), *rest) for network, *rest in so_far.checkpoints]
    arrays: dict[str, Any] = so_far.tables._asdict() | {"totals": so_far.totals, "sketch": so_far.sketch}
    arrays["first"] = so_far.first_totals
    facts = {"counts": (so_far.stage, so_far.decisions), "batches": arrays.pop("batches")}
    arrays["facts"] = json.dumps(facts | {"checkpoints": checkpoints})
    weights = [each.network.weights for each in so_far.checkpoints]
    _write(_path(key, "npz"), lambda file: np.savez(file, *weights, **arrays))
