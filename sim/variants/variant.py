"""A target, with the changes that a variant file and the command line make to it. Nothing is checked yet."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Final, Protocol, runtime_checkable

from sim.contract.bot import Bot
from sim.contract.errors import InputError
from sim.contract.game import AnyGame, Game
from sim.engine.start import Start
from sim.inputs.files import only_keys, read_toml
from sim.plugins.catalog import Source, bots_for, game_in, game_names, installed_game
from sim.plugins.loader import load_module
from sim.variants.paths import from_folder, moved_bots, moved_decks, moved_settings, real
from sim.variants.stored_studies import INPUTS, MAIN, is_study, recorded_bots, remembered
from sim.variants.syntax import Setting, decks_of, players_of, settings_of, specs_of


@runtime_checkable
class Built(Protocol):
    """A position."""

    def _as_variant(self) -> "Variant": ...


Target = str | os.PathLike[str] | AnyGame | Built

_KEYS: Final = ("game", "extends", "players", "bots", "decks", "rules", "sheets")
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
    decks: tuple[str, ...] = ()
    rotate: bool = True
    settings: tuple[Setting, ...] = ()
    adaptation: Adaptation | None = None
    bot_files: dict[str, bytes] = field(default_factory=dict)
    """.bot files that are not on disk yet, by name."""
    start: Start | None = None
    files: tuple[Path, ...] = ()
    """The variant files that it was read from."""
    made_here: bool = False
    """One of its bots has no file."""

    def adapted(self, baseline: "Variant", seed: int, repeats: int = REPEATS) -> "Variant":
        return replace(self, adaptation=Adaptation(baseline, seed, repeats))

    def without_training(self) -> "Variant":
        """So that later changes are played by the learned bot of the rules as they are now."""
        return self.adapted(self, 0, 0)

    def with_bots(self, given: Any) -> "Variant":
        """From specs, among which may be `Bot`s that have no file, such as those of a notebook."""
        listed = [given] if isinstance(given, Bot) else given
        if not isinstance(listed, list | tuple) or not any(isinstance(each, Bot) for each in listed):
            return replace(self, bots=specs_of(given))
        new = {each.name: each for each in listed if isinstance(each, Bot)}
        known = {name: bot for name, (bot, _) in bots_for(self.source).items()}
        for each in listed:
            name, bot = (each.name, each) if isinstance(each, Bot) else (str(each).split(":")[0], None)
            if name in new and (bot or known.get(name, new[name])) is not new[name]:
                raise InputError(f"two different bots are called '{name}'; give yours another name")
        source = replace(self.source, own_bots=(*self.source.own_bots, *new.values()))
        return replace(
            self, source=source, made_here=True, bots=specs_of([getattr(each, "name", each) for each in listed])
        )

    @property
    def setting_words(self) -> list[str]:
        """The options that give the settings which its file does not."""
        return [word for setting in self.settings if not setting.where for word in ("--set", str(setting))]

    def changed(self, settings: Iterable[Setting], label: str | None = None) -> "Variant":
        """With these settings on top. `bots`, `players` and in a game with a Deck `decks` count as keys too."""
        result = replace(self, label=label or self.label)
        for setting in settings:
            if setting.key == "bots":
                result = result.with_bots(setting.value)
            elif setting.key == "decks" and self.source.game.deck:
                result = replace(result, decks=decks_of(setting.value))
            elif setting.key == "players":
                result = replace(result, players=players_of(setting.value))
            else:
                result = replace(result, settings=(*result.settings, setting))
        return result


def load_variant(target: Target, folder: Path = Path(), trail: tuple[Path, ...] = ()) -> Variant:
    """`folder` is what a relative path is relative to."""
    if isinstance(target, Game):
        return Variant(Source(target, target.name), target.name, target.name)
    if isinstance(target, Built):
        return target._as_variant()
    word = os.fspath(target)
    path = Path(from_folder(folder)(word))
    if word not in game_names() and is_study(path):
        return _of_study(path, trail)
    if path.suffix.lower() == ".toml":
        return _read(path, trail)
    if path.suffix.lower() != ".py":
        if word not in game_names() and os.path.isdir(path):
            raise InputError(f"{path}: this folder holds no study; name a .toml or a .py file in it")
        source = installed_game(word)
    elif isinstance(position := getattr(module := load_module(path), "POSITION", None), Built) and not hasattr(
        module, "GAME"
    ):
        return replace(position._as_variant(), word=str(path), label=path.stem)
    else:
        source = game_in(module, path)
    return Variant(source, source.word, source.game.name)


def _of_study(folder: Path, trail: tuple[Path, ...]) -> Variant:
    label = real(folder).name
    if (folder / INPUTS / MAIN).is_file():
        return replace(_read(folder / INPUTS / MAIN, trail), word=str(folder), label=label)
    was = remembered(folder, game_names())
    if real(Path(was.target)) in trail or len(trail) > _DEEPEST:
        raise InputError(f"{folder}: this study was made from itself, and has no copy of its inputs")
    base = load_variant(was.target, Path(), (*trail, real(Path(was.target))) if is_study(Path(was.target)) else trail)
    settings = (*base.settings, *(replace(each, where=str(folder)) for each in was.settings))
    return replace(base, word=str(folder), label=label, players=was.players, bots=was.bots, settings=settings)


def _read(path: Path, trail: tuple[Path, ...]) -> Variant:
    if real(path) in trail or len(trail) > _DEEPEST:
        raise InputError(f"{path}: this file extends itself, or the chain is more than {_DEEPEST} files long")
    table = read_toml(path)
    only_keys(table, _KEYS, path)
    try:
        bases = [table[key] for key in ("game", "extends") if key in table]
        if len(bases) != 1 or not isinstance(bases[0], str):
            raise InputError('give either game = "NAME" or extends = "FILE.toml"')
        base = load_variant(bases[0], path.parent, (*trail, real(path)))
        here = from_folder(path.parent)
        settings = settings_of(_table(table, "sheets"), str(path), "sheets.") + settings_of(
            _table(table, "rules"), str(path)
        )
        return replace(
            base,
            word=str(path),
            label=path.stem,
            files=(*base.files, path),
            players=players_of(table["players"]) if "players" in table else base.players,
            bots=moved_bots(table["bots"], here) if "bots" in table else base.bots or recorded_bots(real(path)),
            decks=moved_decks(table["decks"], here) if "decks" in table else base.decks,
            settings=(*base.settings, *moved_settings(settings, here)),
        )
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _table(table: dict[str, Any], name: str) -> dict[str, Any]:
    inner = table.get(name, {})
    if not isinstance(inner, dict):
        raise InputError(f"'{name}' must be a table that begins with [{name}]")
    return inner
