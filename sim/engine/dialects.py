"""Which compiler takes a game: Numba, if it keeps to numbers and arrays; or else our own, for ordinary Python.

The modules of the second are imported only when it is needed.
"""

import contextlib
import weakref
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from sim.compiler.layout import NotFixed, layout_of
from sim.contract.bot import Bot
from sim.engine.adapter import AnyGame, bot_mode, bot_unit, features_unit, game_unit, mode_for
from sim.engine.routines import Unit, compile_together

_for_a_bot: "weakref.WeakSet[AnyGame]" = weakref.WeakSet()
_beyond_numba: "weakref.WeakKeyDictionary[AnyGame, Unit]" = weakref.WeakKeyDictionary()


def is_ordinary(game: AnyGame) -> bool:
    if game in _for_a_bot or game.counted or not _has_layout(game.state, game.rules):
        return True
    if mode_for(game) == "fast":
        return False
    if game in _beyond_numba and not _beyond_numba[game].changed():
        return True
    if any(unit.is_refused for unit in (game_unit(game), features_unit(game)) if unit):
        from sim.engine.ordinary import units

        _beyond_numba[game] = units.game_unit(game)
        return True
    return False


def _has_layout(*classes: Any) -> bool:
    with contextlib.suppress(NotFixed):
        return all(map(layout_of, classes))
    return False


def for_bots(game: AnyGame, bots: Iterable[Bot]) -> AnyGame:
    """The game; or a twin that counts as ordinary, if one of these bots of its own is written so."""
    own = [bot for bot in bots if bot_mode(bot, game) == "checked"]
    if (
        own
        and not game.counted
        and _has_layout(game.state, game.rules, *(bot.params for bot in own))
        and mode_for(game) != "fast"
    ):
        units = [game_unit(game), *(bot_unit(bot, game) for bot in own)]
        if units[0].is_untried:  # trying them in turn would leave a core idle
            compile_together([(unit, "narrow", False) for unit in units if unit.is_untried])
    if is_ordinary(game):
        return game
    return _twin(game) if any(not _has_layout(bot.params) or bot_unit(bot, game).is_refused for bot in own) else game


@lru_cache(maxsize=64)
def _twin(game: AnyGame) -> AnyGame:
    _for_a_bot.add(twin := replace(game))
    return twin


def unit_of(game: AnyGame, bot: Bot | None = None) -> Unit:
    """The game's code, or that of one of its own bots."""
    if not is_ordinary(game):
        return bot_unit(bot, game) if bot else game_unit(game)
    from sim.engine.ordinary import units

    return units.bot_unit(bot, game) if bot else units.game_unit(game)


def kind_names(game: AnyGame) -> list[str]:
    if not is_ordinary(game):
        return game.kind_names
    from sim.engine.ordinary.kinds import kinds_of

    return kinds_of(game).names
