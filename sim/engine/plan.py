"""An arm as a worker gets it: code and bytes."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from sim.backends.base import Needs, Prepared
from sim.backends.layout import Struct, Vector
from sim.backends.routines import Mode, Unit, compile_together, mode_in_use
from sim.engine import tension
from sim.engine.bans import Pattern
from sim.engine.decks import DeckPlan
from sim.engine.plans import Menus
from sim.stats.columns import MEASURES, SCORES


class Model(Protocol):
    """The data that a bot plays from, which may yet have to be trained."""

    @property
    def key(self) -> str:
        """The same for two models exactly when they play alike. It is known before any training."""

    @property
    def repeats(self) -> int:
        """How many separate trainings it holds. Deal d is played by number d mod `repeats`."""

    @property
    def units(self) -> Sequence[Unit]:
        """The code that it will need, to be made ready."""

    def prepare(self, models: Sequence[Any], runner: Any) -> None:
        """Make those of the models that are of its own class ready to play, side by side."""

    def link(self, params: Any) -> None:
        """Put the data's addresses in a bot's packed parameters."""


@dataclass(frozen=True)
class AgentPlan:
    unit: Unit
    mode: Mode
    layout: Struct
    packed: bytes
    forbidden: int
    uniform: bool
    observes: bool
    searches: bool
    workspaces: dict[str, Vector]
    guide: "AgentPlan | None"
    model: Model | None
    seat_key: str
    """For one of the game's own bots, what the prepared game knows it by."""
    menus: Menus | None = None

    def with_guides(self) -> Iterator["AgentPlan"]:
        yield self
        yield from self.guide.with_guides() if self.guide else ()


class Standings(NamedTuple):
    """What `sim.engine.standings` needs to know."""

    bots: tuple[int, ...]
    """For each agent, its place among the different bots."""
    events: tuple[tuple[int, bool], ...]
    """The labels of each, and whether it is counted by seat."""
    traits: tuple[int, ...]
    trait_measures: int
    label_keys: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Plan:
    """All that a worker needs to play an arm: code and bytes. It can be pickled without the game's own file."""

    unit: Unit
    mode: Mode
    prepared: Prepared
    packed: bytes
    facts: dict[str, int]
    """The fields of GameCode that are not functions."""
    agents: tuple[AgentPlan, ...]
    learners_units: tuple[Unit, ...]
    rotations: int
    counts_rounds: bool
    measure_columns: tuple[int, ...]
    """Where each measure starts, and then the number of columns."""
    ranges: tuple[tuple[float, float], ...]
    """What each of the game's own measures may be given."""
    standings: Standings
    has_start: bool
    """Whether every game starts from the prepared position, and not from its set-up."""
    seen_by: int | None
    bans: tuple[Pattern, ...]
    decks: DeckPlan | None
    redeals: bool = False
    """What a seat has not seen may be dealt afresh in the middle of a game."""

    @property
    def state(self) -> Struct:
        return self.prepared.layouts[0]

    @property
    def rules(self) -> Struct:
        return self.prepared.layouts[1]

    @property
    def seen(self) -> Struct:
        """What a `.bot` file of format 1 reads."""
        return self.prepared.layouts[2]

    @property
    def lead_source(self) -> int:
        if self.facts["evaluates"]:
            return tension.EVALUATED
        if self.facts["has_scores"] and len(self.agents) > 1 and self.facts["teams"] != 1:
            return tension.SCORED
        is_judged = all(agent.model and not agent.menus for agent in self.agents) and not self.facts["for_score"]
        return tension.JUDGED if is_judged and (len(self.agents) > 1) else tension.UNKNOWN

    @property
    def histograms(self) -> int:
        players = len(self.agents)
        return SCORES + self.facts["has_scores"] * (players + len(set(self.standings.bots)) + (players > 1))

    @property
    def listed_columns(self) -> int:
        """Those of the measures that are given for each game: all but the traits' win rates."""
        return self.measure_columns[-1 - self.standings.trait_measures] - MEASURES

    @cached_property
    def bots(self) -> list[AgentPlan]:
        """The agents, each followed by its guides."""
        return [bot for agent in self.agents for bot in agent.with_guides()]

    @cached_property
    def models(self) -> list[Model]:
        return list({bot.model.key: bot.model for bot in self.bots if bot.model}.values())

    @property
    def repeats(self) -> int:
        """How many separate trainings of its learned bots share the deals. It is a power of two."""
        return max((model.repeats for model in self.models), default=1)

    @cached_property
    def key(self) -> str:
        """The same for two arms exactly when they play the same games."""
        bots = [(bot.unit.fingerprint, bot.packed, bot.forbidden, bot.model and bot.model.key) for bot in self.bots]
        menus = [bot.menus for bot in self.bots]
        code = [unit.fingerprint for unit in (self.unit, *self.learners_units)]
        game = code, self.prepared.key, self.packed, self.facts, self.has_start, self.seen_by
        parts = game, bots, self.rotations, self.measure_columns, self.bans, self.decks, menus
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]

    @property
    def guesses(self) -> bool:
        """Whether it may need the game's functions for random play, and for filling in what is hidden."""
        return self.redeals or self.seen_by is not None or any(bot.uniform or bot.searches for bot in self.bots)

    @property
    def needs(self) -> Needs:
        looks_ahead = self.seen_by is not None or any(bot.searches and not bot.model for bot in self.bots)
        return Needs(looks_ahead or bool(self.models), looks_ahead or any(bot.observes for bot in self.agents))

    def compile(self, mode: Mode | None = None, *along: Unit, stepped: bool = False) -> None:
        """Compile now, so that a mistake in the code is reported before any game is played.

        `along` is code of ours that will be needed too, and can be compiled meanwhile. It is needed whole if some
        games will be `stepped` through, as an author's always are beside plain Python.
        """
        wanted = [(unit, mode_in_use(mode, usual), self.guesses) for unit, usual in self.units]
        stepped |= any(usual == "checked" for _, usual in self.units)
        along += tuple(unit for model in self.models for unit in model.units)
        for unit, _ in self.units:
            if any(bot.searches for bot in self.bots):  # a single game may then be long, and so is a training
                unit.optimise_for(math.inf)
            else:
                unit.allow_quick_code()
        compile_together([*wanted, *((unit, "fast", stepped) for unit in along)])
        for unit, usual in self.units:
            if usual == "checked":
                unit.require_unchanged()
            unit.routines(mode_in_use(mode, usual), self.guesses)

    @property
    def batch_mode(self) -> Mode | None:
        """Games are first played narrow, unless that is known not to do. The figures are the same either way."""
        checked = [unit for unit, usual in self.units if usual == "checked"]
        hopeless = any(unit.must_be_wide or unit.has_outgrown for unit in checked)
        return "narrow" if not hopeless and any(unit.may_be_narrow for unit in checked) else None

    def give_up_narrow(self) -> None:
        for unit, usual in self.units:
            unit.has_outgrown = usual == "checked"

    @property
    def units(self) -> list[tuple[Unit, Mode]]:
        return [*self.own_units, *((bot.unit, bot.mode) for bot in self.bots)]

    @property
    def own_units(self) -> list[tuple[Unit, Mode]]:
        """The game's. The first that learners need is ours, and the same for every game."""
        modes: list[Mode] = [self.mode, "fast", self.mode]
        return list(zip((self.unit, *self.learners_units), modes))
