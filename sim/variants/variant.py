"""A target, with the changes that a variant file and the command line make to it. Nothing is checked yet."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Final

from sim.contract.errors import InputError
from sim.contract.game import Game
from sim.engine.adapter import AnyGame
from sim.inputs.files import only_keys, read_toml
from sim.plugins.catalog import Source, game_file, installed_game
from sim.variants.syntax import BOT_FILE, Setting, players_of, settings_of, specs_of

Target = str | os.PathLike[str] | AnyGame

_KEYS: Final = ("game", "extends", "players", "bots", "rules", "sheets")
_DEEPEST: Final = 20
REPEATS: Final = 8
"""Trainings of a learned bot for each arm of a study that compares arms. It divides the numbers of batches."""


@dataclass(frozen=True)
class Adaptation:
    """A learned bot starts from its weights for the baseline, and is trained on `repeats` times over."""

    baseline: "Variant"
    seed: int
    repeats: int
    """With 0, it plays from the baseline's weights as they are."""


@dataclass(frozen=True)
class Variant:
    source: Source
    word: str
    """The target as it was given."""
    label: str
    players: tuple[int, ...] = ()
    bots: tuple[str, ...] = ()
    rotate: bool = True
    settings: tuple[Setting, ...] = ()
    sheets: dict[str, Path] = field(default_factory=dict)
    adaptation: Adaptation | None = None
    bot_files: dict[str, bytes] = field(default_factory=dict)
    """.bot files that are not on disk yet, by name."""

    def adapted(self, baseline: "Variant", seed: int, repeats: int = REPEATS) -> "Variant":
        return replace(self, adaptation=Adaptation(baseline, seed, repeats))

    def without_training(self) -> "Variant":
        """So that later changes are played by the learned bot of the rules as they are now."""
        return self.adapted(self, 0, 0)

    def changed(self, settings: Iterable[Setting], label: str | None = None) -> "Variant":
        """With these settings on top. `bots` and `players` count as keys too."""
        result = replace(self, label=label or self.label)
        for setting in settings:
            if setting.key == "bots":
                result = replace(result, bots=specs_of(setting.value))
            elif setting.key == "players":
                result = replace(result, players=players_of(setting.value))
            else:
                result = replace(result, settings=(*result.settings, setting))
        return result


def load_variant(target: Target, folder: Path = Path(), trail: tuple[Path, ...] = ()) -> Variant:
    """`folder` is what a relative path is relative to."""
    if isinstance(target, Game):
        return Variant(Source(target, target.name), target.name, target.name)
    word = os.fspath(target)
    path = beside(folder, word)
    if path.suffix.lower() == ".toml":
        return _read(path, trail)
    source = game_file(path) if path.suffix.lower() == ".py" else installed_game(word)
    return Variant(source, source.word, source.game.name)


def beside(folder: Path, name: str) -> Path:
    """A path that a file names, which may have been typed on Windows."""
    return folder / Path(name.replace("\\", "/")).expanduser()


def _read(path: Path, trail: tuple[Path, ...]) -> Variant:
    if path.resolve() in trail or len(trail) > _DEEPEST:
        raise InputError(f"{path}: this file extends itself, or the chain is more than {_DEEPEST} files long")
    table = read_toml(path)
    only_keys(table, _KEYS, path)
    try:
        bases = [table[key] for key in ("game", "extends") if key in table]
        if len(bases) != 1 or not isinstance(bases[0], str):
            raise InputError('give either game = "NAME" or extends = "FILE.toml"')
        base = load_variant(bases[0], path.parent, (*trail, path.resolve()))
        sheets = {name: _file(path, name, file) for name, file in _table(table, "sheets").items()}
        return replace(
            base,
            word=str(path),
            label=path.stem,
            players=players_of(table["players"]) if "players" in table else base.players,
            bots=bots_beside(path.parent, table["bots"]) if "bots" in table else base.bots,
            settings=(*base.settings, *settings_of(_table(table, "rules"), str(path))),
            sheets=base.sheets | sheets,
        )
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _table(table: dict[str, Any], name: str) -> dict[str, Any]:
    inner = table.get(name, {})
    if not isinstance(inner, dict):
        raise InputError(f"'{name}' must be a table that begins with [{name}]")
    return inner


def _file(path: Path, name: str, file: Any) -> Path:
    if not isinstance(file, str):
        raise InputError(f"sheets.{name} must be the name of a file, in quotes")
    return beside(path.parent, file)


def bots_beside(folder: Path, given: object) -> tuple[str, ...]:
    def moved(spec: str) -> str:
        if ".py" in spec:
            return str(beside(folder, spec))
        return re.sub(BOT_FILE, lambda found: str(beside(folder, found[0].strip())), spec)

    return tuple(map(moved, specs_of(given)))
