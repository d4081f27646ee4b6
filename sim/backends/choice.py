"""Which compiler takes a game: Numba, if it keeps to numbers and arrays; or else our own, for objects.

The modules of the second are imported only when it is needed.
"""

import weakref
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from types import CodeType
from typing import Any

from sim.backends.arrays.adapter import bot_unit, features_unit, game_unit
from sim.backends.arrays.backend import ArrayBackend
from sim.backends.base import Backend, Steps, bot_mode, mode_for
from sim.backends.layout import NotFixed, layout_of
from sim.backends.routines import Unit, compile_together
from sim.contract.bot import Bot
from sim.contract.game import AnyGame
from sim.contract.records import hints_of

_for_a_bot: "weakref.WeakKeyDictionary[AnyGame, str]" = weakref.WeakKeyDictionary()
_beyond_numba: "weakref.WeakKeyDictionary[AnyGame, tuple[Unit, str]]" = weakref.WeakKeyDictionary()


def backend_of(game: AnyGame) -> Backend:
    reason = _for_a_bot.get(game) or _beyond_arrays(game)
    if not reason and mode_for(game) == "checked":
        reason = _refusal(game)
    if reason:
        return _objects(game, reason)
    return ArrayBackend(game)


def _objects(game: AnyGame, reason: str) -> Backend:
    from sim.backends.objects.backend import ObjectBackend

    return ObjectBackend(game, reason)


def _beyond_arrays(game: AnyGame) -> str:
    """What can be told without compiling it."""
    if game.deck:
        return "it has a Deck"
    return "it is written with `play`" if game.play else _lacks_layout(game.state, game.rules)


def _lacks_layout(*classes: Any) -> str:
    try:
        for each in classes:
            layout_of(each)
    except NotFixed as problem:
        return str(problem)
    return ""


def _refusal(game: AnyGame) -> str:
    """Numba's. It holds until the game's helpers or constants change."""
    if game in _beyond_numba and not _beyond_numba[game][0].changed():
        return _beyond_numba[game][1]
    reason = next((unit.refusal for unit in (game_unit(game), features_unit(game)) if unit and unit.refusal), "")
    if reason:
        _beyond_numba[game] = _objects(game, reason).unit(), reason
    return reason


def for_bots(game: AnyGame, bots: Iterable[Bot]) -> AnyGame:
    """The game; or a copy that is compiled as objects, if one of these bots of its own has to be."""
    own = [bot for bot in bots if bot_mode(bot, game) == "checked"]
    if not own or game in _for_a_bot or _beyond_arrays(game):
        return game
    reason = _lacks_layout(*(bot.params for bot in own))
    if mode_for(game) == "checked":
        if not reason and game_unit(game).is_untried:  # trying them in turn would leave a core idle
            units = [game_unit(game), *(bot_unit(bot, game) for bot in own)]
            compile_together([(unit, "narrow", False) for unit in units if unit.is_untried])
        if _refusal(game):
            return game
    reason = reason or next(filter(None, (bot_unit(bot, game).refusal for bot in own)), "")
    if not reason:
        return game
    _for_a_bot[copy := _copy(game)] = f"of a bot at its table: {reason.removeprefix('of ')}"
    return copy


def for_stored_bots(game: AnyGame, states: Sequence[tuple[str, ...]]) -> AnyGame:
    """Likewise, if a bot was trained on its objects. `states` has the fields that each observes."""
    if not game.counted or game in _for_a_bot or _beyond_arrays(game) or tuple(hints_of(game.state)) not in states:
        return game
    _for_a_bot[copy := _copy(game)] = "of a bot at its table, which was trained on it in that form"
    return copy


@lru_cache(maxsize=64)
def _copy(game: AnyGame) -> AnyGame:
    return replace(game)


def generic_unit(bot: Bot) -> Unit:
    """The code of a bot that plays every game."""
    return bot_unit(bot, None)


def plain_steps(game: AnyGame, prints: bool = False) -> Steps:
    """Its set-up, legal actions and their effects, to be called on Python's own objects."""
    from sim.backends.objects.host.substitutes import as_plain_python

    return as_plain_python(game, prints)


def waiting_variables(state: Any) -> dict[tuple[str, int, str], Any]:
    """Those of the generators of a game with `play`, by file, line and name."""
    from sim.backends.objects.generators.story import variables_in

    return variables_in(state)


def place_of_question(state: Any) -> tuple[tuple[CodeType, int], ...]:
    """Which `Ask` a game with `play` waits at, and by which calls it came there."""
    from sim.backends.objects.generators.machine import waiting_places

    return waiting_places(state.__story__._generator)


def is_secret_ask(state: Any) -> bool:
    return bool(state.__story__._is_secret)
