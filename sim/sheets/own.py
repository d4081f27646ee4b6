"""The sheets that a game's rules declare."""

import contextlib
import hashlib
import inspect
import sys
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic.fields import FieldInfo

from sim.contract.game import AnyGame
from sim.contract.rules import RuleGroup
from sim.contract.sheets import Row
from sim.contract.values import about, item_type
from sim.inputs.files import read_bytes
from sim.sheets.reader import Sheet, SheetFile, read_sheet


def sheet_fields(model: type[RuleGroup]) -> dict[str, FieldInfo]:
    return {name: info for name, info in model.model_fields.items() if about(info).file}


def own_sheet(model: type[RuleGroup], name: str) -> Path:
    """The file that the game ships for a sheet."""
    owner = next(level for level in model.__mro__ if name in inspect.get_annotations(level))
    return Path(getattr(sys.modules[owner.__module__], "__file__", "")).parent / about(model.model_fields[name]).file


def load_sheet(model: type[RuleGroup], name: str, file: SheetFile) -> Sheet:
    info = model.model_fields[name]
    digest = hashlib.sha256(read_bytes(file.file_and_tab[0])).digest()
    return _cached(file, name, item_type(info.annotation), about(info).most, digest)


@lru_cache(maxsize=64)
def _cached(file: SheetFile, name: str, kind: type[Row], most: int, digest: bytes) -> Sheet:
    return read_sheet(file, name, kind, most)


def own_rows(model: type[RuleGroup]) -> dict[str, list[Row]]:
    """Those of each sheet that the game ships."""
    return {name: list(load_sheet(model, name, SheetFile(own_sheet(model, name))).rows) for name in sheet_fields(model)}


def usual_rules(game: AnyGame) -> list[Any]:
    """Its own rules, for each player count at which they hold together."""
    found = []
    for players in range(game.players[0], game.players[1] + 1):
        with contextlib.suppress(Exception):  # any that a study uses are checked there
            found.append(game.rules.model_validate({"players": players, **own_rows(game.rules)}))
    return found
