"""balance-sim: balance testing for tabletop games. Everything public is named here."""

from sim.contract.bot import BaseParams, Bot, remember
from sim.contract.cards import NO_CARD, deal, draw, pour, shuffle, weighted
from sim.contract.errors import InputError, PlayError
from sim.contract.game import Game
from sim.contract.measures import Measure, Tally
from sim.contract.play import DEADLOCK, OVER, Moves, Rng, declare_team_winner, declare_winner, pack, unpack
from sim.contract.primitives import clear, copy, local_floats, local_ints
from sim.contract.records import I8, I16, I32, Array, BaseState, Record, array
from sim.contract.rules import BaseRules, RuleGroup, derived, rule
from sim.contract.sheets import Row, column, sheet, slug
from sim.version import VERSION

__version__ = VERSION

__all__ = [
    "DEADLOCK", "I8", "I16", "I32", "NO_CARD", "OVER", "Array", "BaseParams", "BaseRules", "BaseState", "Bot", "Game",
    "InputError", "Measure", "Moves", "PlayError", "Record", "Rng", "Row", "RuleGroup", "Tally", "array", "clear",
    "column", "copy", "deal", "declare_team_winner", "declare_winner", "derived", "draw", "local_floats", "local_ints",
    "pack", "pour", "remember", "rule", "sheet", "shuffle", "slug", "unpack", "weighted",
]  # fmt: skip
