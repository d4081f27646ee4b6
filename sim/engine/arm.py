"""One thing to be played many times: a game, its checked rules and a bot for each seat."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, Final, Protocol, cast

from sim.compiler.layout import LARGEST_STATE, Struct, Vector, layout_for, layout_of
from sim.compiler.packing import to_bytes
from sim.contract.bot import BaseParams, Bot
from sim.contract.errors import InputError
from sim.contract.measures import WIDEST_MEASURE
from sim.contract.rules import BaseRules, Slot
from sim.engine.abi import SearchParams, choose_uniformly
from sim.engine.adapter import AnyGame, bot_mode, bot_unit, features_unit, game_unit, mode_for
from sim.engine.routines import Mode, Unit, mode_in_use
from sim.stats.columns import MEASURES

MAX_LABELS: Final = 2000


class Model(Protocol):
    """The data that a bot plays from, which may yet have to be trained."""

    @property
    def key(self) -> str:
        """The same for two models exactly when they play alike. It is known before any training."""

    @property
    def repeats(self) -> int:
        """How many separate trainings it holds. Deal d is played by number d mod `repeats`."""

    def prepare(self, models: Sequence[Any], runner: Any) -> None:
        """Make those of the models that are of its own class ready to play, side by side."""

    def link(self, params: Any) -> None:
        """Put the data's addresses in a bot's packed parameters."""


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
    guide: "Player | None" = None
    """The bot that advises it, if it is a search or a learner."""
    model: Model | None = None

    @cached_property
    def cost(self) -> float:
        cost = self.bot.cost(self.params) if callable(self.bot.cost) else self.bot.cost
        if not (isinstance(cost, int | float) and 0 < cost < math.inf):
            raise InputError(f"the bot {self.bot.name}: its cost must be a number above 0, not {cost!r}")
        return float(cost)

    def with_guides(self) -> Iterator["Player"]:
        yield self
        yield from self.guide.with_guides() if self.guide else ()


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

    def with_guides(self) -> Iterator["AgentPlan"]:
        yield self
        yield from self.guide.with_guides() if self.guide else ()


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
    features: Unit | None
    rotations: int
    measure_columns: tuple[int, ...]
    """Where each measure starts, and then the number of columns."""
    ranges: tuple[tuple[float, float], ...]
    """What each measure may be given."""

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
        code = [unit.fingerprint for unit in (self.unit, self.features) if unit]
        parts = code, self.packed, self.facts, bots, self.rotations, self.measure_columns
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]

    def compile(self, mode: Mode | None = None) -> None:
        """Compile now, so that a mistake in the code is reported before any game is played."""
        for unit, usual in self.units:
            if usual == "checked":
                unit.require_unchanged()
            unit.routines(mode_in_use(mode, usual))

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
        own = [(unit, self.mode) for unit in (self.unit, self.features) if unit]
        return [*own, *((bot.unit, bot.mode) for bot in self.bots)]


@dataclass(frozen=True, eq=False)
class Arm:
    label: str
    game: AnyGame
    rules: BaseRules
    players: tuple[Player, ...]
    """One for each seat."""
    rotate: bool
    changes: dict[str, Any]
    """The rules and cells that differ from the game's own."""
    words: tuple[str, ...]
    """The target and options that name this arm on a command line."""
    unskilled: bool = False
    """It is played at random only because no bot was named and the game has no heuristic."""
    sheets_read: tuple[str, ...] = ()
    """A sentence on what each replaced sheet gave."""
    sheets_unread: tuple[str, ...] = ()
    """A sentence on each sheet that has columns or rows which were not read."""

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
    def ranges(self) -> list[tuple[float, float] | None]:
        return [measure.range_for(self.rules) for measure in self.game.measures]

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
        unit = game_unit(game)
        state, rules = layout_of(cast(type, game.state), unit.wide), layout_of(cast(type, game.rules), unit.wide)
        if state.size > LARGEST_STATE:
            raise InputError(f"{game.name}'s state takes {state.size:,} bytes, and the most is {LARGEST_STATE:,}")
        for measure, labels in zip(game.measures, self.labels):
            if len(set(labels)) < len(labels):
                raise InputError(f"the measure '{measure.name}' has two labels of the same name")
        if sum(map(len, self.labels)) > MAX_LABELS:
            raise InputError(f"{game.name}'s measures have more than {MAX_LABELS:,} labels in all")
        unlike = {spec: self._agent(player) for spec, player in dict(zip(self.specs, self.players)).items()}
        agents = tuple(unlike[spec] for spec in self.specs)
        learns = any(bot.model for agent in agents for bot in agent.with_guides())
        features = features_unit(game) if learns else None
        facts = {
            "kinds": len(game.kind_names),
            "teams": len(game.team_names),
            "secret": sum(1 << kind for kind in set(game.secret)),
            "hides": game.hide is not None,
            "evaluates": game.evaluate is not None,
            "records": game.record is not None,
            "has_features": features is not None,
        }
        columns = tuple(accumulate((2 * len(labels) for labels in self.labels), initial=MEASURES))
        mode = mode_for(game)
        packed = to_bytes(rules, self.rules)
        ranges = tuple(each or (-WIDEST_MEASURE, WIDEST_MEASURE) for each in self.ranges)
        return Plan(unit, mode, state, rules, packed, facts, agents, features, self.rotations, columns, ranges)

    def _agent(self, player: Player) -> AgentPlan:
        bot, params = player.bot, player.params
        game = None if player.generic else self.game
        unit = bot_unit(bot, game)
        layout = layout_of(bot.params, unit.wide)
        slots = {name: value for level in bot.params.__mro__ for name, value in vars(level).items()}
        workspaces = {
            name: Vector(layout_for(slot.kind), slot.count(params))
            for name, slot in slots.items()
            if isinstance(slot, Slot) and slot.count
        }
        forbidden = sum(1 << self.game.kind_names.index(kind) for kind in set(params.forbid))
        guide = self._agent(player.guide) if player.guide else None
        # A learner only passes on what it is told, so it need not be told if its guide would not listen.
        listens = not player.model or bool(guide and guide.observes)
        return AgentPlan(
            unit=unit,
            mode=bot_mode(bot, game),
            layout=layout,
            packed=to_bytes(layout, params),
            forbidden=forbidden,
            uniform=bot.choose is choose_uniformly and not forbidden,
            observes=bot.observe is not None and listens,
            searches=isinstance(params, SearchParams),
            workspaces=workspaces,
            guide=guide,
            model=player.model,
        )
