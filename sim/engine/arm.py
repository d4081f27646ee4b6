"""One thing to be played many times: a game, its checked rules and a bot for each seat."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, Final, cast

from sim.contract.bot import BaseParams, Bot
from sim.contract.errors import InputError
from sim.contract.rules import BaseRules, Slot
from sim.contract.search import SearchParams, choose_uniformly
from sim.engine.adapter import AnyGame, bot_unit, game_unit
from sim.engine.layout import LARGEST_STATE, Struct, Vector, layout_for, layout_of
from sim.engine.packing import pack
from sim.engine.routines import Mode, Unit
from sim.stats.columns import MEASURES

MAX_LABELS: Final = 2000


@dataclass(frozen=True)
class Player:
    """A bot with its parameters."""

    spec: str
    """As the user typed it."""
    bot: Bot
    params: BaseParams
    generic: bool
    """It plays every game, knowing only `BaseState`."""
    name: str
    """What `bot.NAME.PARAMETER` keys know it by."""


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


@dataclass(frozen=True, eq=False)
class Plan:
    """All that a worker needs to play an arm: code and bytes. It can be pickled without the game's own file."""

    unit: Unit
    mode: Mode
    state: Struct
    rules: Struct
    packed: bytes
    facts: dict[str, int]
    """The fields of GameCode that are not functions."""
    agents: tuple[AgentPlan, ...]
    guide: AgentPlan | None
    rotations: int
    measure_columns: tuple[int, ...]
    """Where each measure starts, and then the number of columns."""
    shares: int

    @cached_property
    def key(self) -> str:
        """The same for two arms exactly when they play the same games."""
        bots = [(bot.unit.fingerprint, bot.packed, bot.forbidden) for bot in (*self.agents, self.guide) if bot]
        parts = self.unit.fingerprint, self.packed, self.facts, bots, self.rotations, self.measure_columns
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]

    def compile(self, mode: Mode | None = None) -> None:
        """Compile now, so that a mistake in the code is reported before any game is played."""
        for part in (self, *self.agents, self.guide):
            if part:
                part.unit.routines(mode or part.mode)


def mode_for(game: AnyGame | None, *more: Any) -> Mode:
    """Our own code is held within its bounds by the limits on its rules. Everyone else's is checked as it runs."""
    parts = [part for part in (*(vars(game).values() if game else ()), *more) if callable(part)]
    return "fast" if all(part.__module__.split(".")[0] in ("sim", "strategies") for part in parts) else "checked"


@dataclass(frozen=True, eq=False)
class Arm:
    label: str
    game: AnyGame
    rules: BaseRules
    players: tuple[Player, ...]
    """One for each seat."""
    guide: Player | None
    rotate: bool
    changes: dict[str, Any]
    """The rules and cells that differ from the game's own."""
    words: tuple[str, ...]
    """The target and options that name this arm on a command line."""

    @property
    def specs(self) -> list[str]:
        return [player.spec for player in self.players]

    @property
    def lineup(self) -> list[str]:
        """The bots as they are named to a user: one for each seat, or just one if all are alike."""
        return self.specs if len(set(self.specs)) > 1 else self.specs[:1]

    @cached_property
    def rotations(self) -> int:
        """The fewest turns of the table that bring every bot back to a seat that its like held at the start."""
        specs = self.specs
        return next(n for n in range(1, len(specs) + 1) if specs[n:] + specs[:n] == specs) if self.rotate else 1

    @cached_property
    def labels(self) -> list[list[str]]:
        """The labels of each of the game's measures."""
        return [measure.labels_for(self.rules) for measure in self.game.measures]

    @cached_property
    def marks(self) -> dict[str, dict[str, float]]:
        """The places that each measure's plot points out."""
        given = {measure.name: measure.marks(self.rules) for measure in self.game.measures if measure.marks}
        return {name: {str(text): float(at) for text, at in marks.items()} for name, marks in given.items()}

    def deals_for(self, games: int) -> int:
        return -(-games // self.rotations)

    @cached_property
    def plan(self) -> Plan:
        game = self.game
        state, rules = layout_of(cast(type, game.state)), layout_of(cast(type, game.rules))
        if state.size > LARGEST_STATE:
            raise InputError(f"{game.name}'s state takes {state.size:,} bytes, and the most is {LARGEST_STATE:,}")
        for measure, labels in zip(game.measures, self.labels):
            if len(set(labels)) < len(labels):
                raise InputError(f"the measure '{measure.name}' has two labels of the same name")
        if sum(map(len, self.labels)) > MAX_LABELS:
            raise InputError(f"{game.name}'s measures have more than {MAX_LABELS:,} labels in all")
        facts = {
            "kinds": len(game.kind_names),
            "teams": len(game.team_names),
            "secret": sum(1 << kind for kind in set(game.secret)),
            "evaluates": game.evaluate is not None,
            "records": game.record is not None,
        }
        unlike = {spec: self._agent(player) for spec, player in dict(zip(self.specs, self.players)).items()}
        agents = tuple(unlike[spec] for spec in self.specs)
        guide = self._agent(self.guide) if self.guide and any(agent.searches for agent in agents) else None
        columns = tuple(accumulate((2 * len(labels) for labels in self.labels), initial=MEASURES))
        mode = mode_for(game)
        packed = pack(rules, self.rules)
        shares = sum(measure.share << slot for slot, measure in enumerate(game.measures))
        return Plan(game_unit(game), mode, state, rules, packed, facts, agents, guide, self.rotations, columns, shares)

    def _agent(self, player: Player) -> AgentPlan:
        bot, params = player.bot, player.params
        layout = layout_of(bot.params)
        slots = {name: value for level in bot.params.__mro__ for name, value in vars(level).items()}
        workspaces = {
            name: Vector(layout_for(slot.kind), slot.count(params))
            for name, slot in slots.items()
            if isinstance(slot, Slot) and slot.count
        }
        forbidden = sum(1 << self.game.kind_names.index(kind) for kind in set(params.forbid))
        return AgentPlan(
            unit=bot_unit(bot, None if player.generic else self.game),
            mode=mode_for(None if player.generic else self.game, bot.choose, bot.observe, bot.params),
            layout=layout,
            packed=pack(layout, params),
            forbidden=forbidden,
            uniform=bot.choose is choose_uniformly and not forbidden,
            observes=bot.observe is not None,
            searches=isinstance(params, SearchParams),
            workspaces=workspaces,
        )
