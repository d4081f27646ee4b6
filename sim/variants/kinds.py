"""Kinds of action that are wanted by name before a study has met them: by an option, or by a bot of format 1."""

import contextlib
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Final

from sim.backends.choice import backend_of
from sim.backends.routines import CompiledFault, Unit
from sim.contract.errors import InputError, unknown
from sim.contract.game import AnyGame
from sim.engine.arm import Arm
from sim.engine.session import Session, engine_unit
from sim.plugins.catalog import Source
from sim.sheets.own import usual_rules
from sim.variants.bot_specs import make_player

GAMES: Final = 150
LONGEST: Final = 1000


def offered_kinds(game: AnyGame) -> tuple[str, ...]:
    """Those of its source, and those that games at random offer under its own rules."""
    return _offered(game, backend_of(game).unit())


@lru_cache(maxsize=64)
def _offered(game: AnyGame, unit: Unit) -> tuple[str, ...]:
    tables, uses = usual_rules(game), Counter[str]()
    spec = backend_of(game).spec(tables[0] if tables else None)
    for rules in () if spec.is_closed else tables:
        players = (make_player(Source(game, game.name), "random"),) * rules.players
        arm = Arm("", game, rules.model_copy(update={"max_actions": LONGEST}), players, False, {}, ())
        with contextlib.suppress(CompiledFault, InputError):  # the study will come to it
            arm.plan.compile(None, engine_unit())
            uses.update(Session(arm.plan, 0).play(0, GAMES)[0].times_used)
    return tuple(spec.listed(uses))


def require_kinds(arm: Arm, names: Iterable[str], option: str) -> None:
    spec = arm.spec
    for name in set(names) - {*spec.kinds, *spec.met, *spec.names - spec.cards.keys()}:
        if name not in offered_kinds(arm.game):
            raise InputError(f"{option}: {unknown('kind of action', name, offered_kinds(arm.game))}")
