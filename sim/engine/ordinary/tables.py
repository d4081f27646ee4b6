"""Joins an ordinary game to an arm's plan, and to a session."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from sim.contract.bot import BaseParams
from sim.contract.rules import BaseRules
from sim.engine.adapter import AnyGame
from sim.engine.ordinary.contents import Contents, contents_of
from sim.engine.ordinary.kinds import kinds_of
from sim.engine.ordinary.plain import Interpreter, PlainEntry
from sim.engine.ordinary.secrets import Secrets, secrets_of
from sim.engine.ordinary.space import Space
from sim.engine.ordinary.units import OrdinaryUnit, game_unit
from sim.engine.routines import Mode


def prepared(
    game: AnyGame, rules: BaseRules, bots: Mapping[Hashable, tuple[Any, BaseParams]], start: Any
) -> tuple[Contents, Secrets]:
    unit, kinds = game_unit(game), kinds_of(game).numbers
    secrets = secrets_of(game, unit, rules, kinds)
    return contents_of(game, unit, rules, kinds, secrets.refills, bots, start), secrets


class Table:
    """Points a session's heap at the functions of its game and its bots.

    The heap must hold nothing that leads back to it, or it would stay in memory until Python looks for such circles.
    """

    def __init__(self, contents: Contents, tally: Any) -> None:
        self.space = Space(contents)
        self._interpreter = Interpreter(self.space, tally)

    def routines(self, unit: OrdinaryUnit, mode: Mode, holders: Sequence[Any] = ()) -> dict[str, Any]:
        """The unit's entry points, once the host, or else these seats, have been pointed at its functions."""
        addresses = self._interpreter.addresses(unit) if mode == "plain" else unit.addresses()
        for holder in holders or [self.space.host]:
            for name, address in addresses.items():
                setattr(holder, name, address)
        return {name: PlainEntry(each) if mode == "plain" else each for name, each in unit.routines(mode).items()}
