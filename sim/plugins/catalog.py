"""Finds games and bots: through entry points, ours and other packages' alike, or in a designer's file."""

import importlib.metadata
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, Final

from sim.contract.bot import Bot
from sim.contract.errors import InputError, unknown
from sim.contract.game import AnyGame, Game
from sim.learning.jobs import LazyModel

GAMES: Final = "balance_sim.games"
BOTS: Final = "balance_sim.bots"
EVERY_GAME: Final = "any"
"""The name of a bots entry point that serves every game. The others are named for their game."""
LEARNED: Final = "learned"
_OURS: Final = "sim.bots.generic:BOTS"


class Carried:
    """The learned bots of the last study that was watched, and those of this one, by their settings."""

    def __init__(self) -> None:
        self.before, self.now = dict[object, LazyModel](), dict[object, LazyModel]()

    def move_on(self) -> None:
        self.before, self.now = self.before | {key: model for key, model in self.now.items() if model.ready}, {}


@dataclass(frozen=True)
class Source:
    """A game, and where it came from."""

    game: AnyGame
    word: str
    """Its name, or its file."""
    own_bots: tuple[Bot, ...] = ()
    installed: bool = False
    carried: Carried | None = None


@cache
def _entry_points(group: str) -> tuple[importlib.metadata.EntryPoint, ...]:
    """Ours come first, so that a bot from another package can stand in for one of the same name."""
    return tuple(sorted(importlib.metadata.entry_points(group=group), key=lambda entry: entry.value != _OURS))


@cache
def _load(entry: importlib.metadata.EntryPoint) -> Any:
    try:
        return entry.load()
    except Exception as error:
        raise InputError(f"the installed plug-in '{entry.value}' cannot be loaded: {error}") from error


def game_names() -> list[str]:
    return sorted({entry.name for entry in _entry_points(GAMES)})


def installed_game(name: str) -> Source:
    entries = [entry for entry in _entry_points(GAMES) if entry.name == name]
    if not entries:
        raise InputError(unknown("game", name, game_names()) + " (a target can also be a .toml or a .py file)")
    return Source(_load(entries[0]), name, installed=True)


def game_in(module: ModuleType, path: Path) -> Source:
    game = getattr(module, "GAME", None)
    if not isinstance(game, Game):
        raise InputError(f"{path}: there is no `GAME = Game(...)` in this file; `sim new` writes an example")
    return Source(game, str(path), bots_in(module))


def bots_in(module: ModuleType) -> tuple[Bot, ...]:
    """The bots that a file names at its top level, alone or in a tuple called BOTS."""
    values = [*vars(module).values(), *getattr(module, "BOTS", ())]
    return tuple(dict.fromkeys(value for value in values if isinstance(value, Bot)))


def bots_for(source: Source) -> dict[str, tuple[Bot, bool]]:
    """Each bot that can play the game, by name, and whether it is a generic one."""
    found: dict[str, tuple[Bot, bool]] = {}
    for name in (EVERY_GAME, source.word) if source.installed else (EVERY_GAME,):
        for entry in _entry_points(BOTS):
            if entry.name == name:
                found |= {bot.name: (bot, name == EVERY_GAME) for bot in _load(entry)}
    found |= {bot.name: (bot, False) for bot in source.own_bots}
    if found[LEARNED][0] not in _load(_entry_points(BOTS)[0]):
        raise InputError(f"{source.word}: `{LEARNED}` is the bot that teaches itself; give yours another name")
    return found
