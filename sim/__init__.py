"""balance-sim: balance testing for tabletop games. Everything public is named here."""

from typing import TYPE_CHECKING

from sim.contract.bot import BaseParams, Bot, remember
from sim.contract.cards import NO_CARD, deal, draw, draw_or_reshuffle, hide_hands, pour, random_bit, shuffle, weighted
from sim.contract.counts import Event, Trait
from sim.contract.decks import Deck
from sim.contract.errors import InputError, PlayError
from sim.contract.game import Game
from sim.contract.measures import Measure, Tally
from sim.contract.play import (
    DEADLOCK,
    OVER,
    Ask,
    Moves,
    Rng,
    declare_team_winner,
    declare_winner,
    next_seat,
    pack,
    unpack,
)
from sim.contract.primitives import clear, copy, first_bit, local_floats, local_ints, members, nth_bit, wrap64
from sim.contract.records import I8, I16, I32, Array, BaseState, Record, array
from sim.contract.rules import BaseRules, RuleGroup, derived, rule
from sim.contract.secrets import Hidden, Private, Public, Shown, TeamOnly, reveal
from sim.contract.sheets import Row, column, sheet, slug
from sim.version import VERSION

if TYPE_CHECKING:
    from sim.api import (
        Interrupted,
        Position,
        Result,
        audit,
        balance,
        cards,
        check,
        compare,
        diff,
        gate,
        list_studies,
        load,
        playtests,
        replay,
        run,
        strategies,
        sweep,
        train,
        tune,
    )
else:

    def __getattr__(name: str) -> object:
        """The studies are imported on first use, so that `sim --help` and a game's own imports stay light."""
        if name not in __all__:
            raise AttributeError(f"module 'sim' has no attribute '{name}'")
        import sim.api

        return getattr(sim.api, name)


__version__ = VERSION

__all__ = [
    "DEADLOCK",
    "I8",
    "I16",
    "I32",
    "NO_CARD",
    "OVER",
    "Array",
    "Ask",
    "BaseParams",
    "BaseRules",
    "BaseState",
    "Bot",
    "Deck",
    "Event",
    "Game",
    "Hidden",
    "InputError",
    "Interrupted",
    "Measure",
    "Moves",
    "PlayError",
    "Position",
    "Private",
    "Public",
    "Record",
    "Result",
    "Rng",
    "Row",
    "RuleGroup",
    "Shown",
    "Tally",
    "TeamOnly",
    "Trait",
    "array",
    "audit",
    "balance",
    "cards",
    "check",
    "clear",
    "column",
    "compare",
    "copy",
    "deal",
    "declare_team_winner",
    "declare_winner",
    "derived",
    "diff",
    "draw",
    "draw_or_reshuffle",
    "first_bit",
    "gate",
    "hide_hands",
    "list_studies",
    "load",
    "local_floats",
    "local_ints",
    "members",
    "next_seat",
    "nth_bit",
    "pack",
    "playtests",
    "pour",
    "random_bit",
    "remember",
    "replay",
    "reveal",
    "rule",
    "run",
    "sheet",
    "shuffle",
    "slug",
    "strategies",
    "sweep",
    "train",
    "tune",
    "unpack",
    "weighted",
    "wrap64",
]  # fmt: skip
