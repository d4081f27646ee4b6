"""One worker's memory for playing one arm: in batches, or a step at a time."""

import math
from functools import cache
from typing import Any, Final

import numpy as np

from sim.compiler.layout import FLOAT, INT, Code, Scalar, Vector, layout_of
from sim.contract.play import Moves
from sim.contract.records import MAX_PLAYERS
from sim.engine import match
from sim.engine.abi import GameCode, Shared, Stop, World
from sim.engine.arm import AgentPlan, Plan
from sim.engine.memory import allocate, as_numbers
from sim.engine.routines import Mode, Unit, mode_in_use
from sim.stats.columns import BATCHES, BINS, EXAMPLES, LENGTH_BATCHES, MEASURES, NO_EXAMPLE
from sim.stats.totals import Ints, Totals

MOST_LISTED: Final = 1 << 15
"""The most deals in one batch when each game is listed."""


@cache
def engine_unit() -> Unit:
    layout = layout_of(match.Match)
    entries: dict[str, Any] = {
        "play": (match.play, Code((layout, INT, INT), True)),
        "begin": (match.begin, Code((layout, INT, INT), False)),
        "decide": (match.decide, Code((layout,), True)),
        "advance": (match.advance, Code((layout, INT), False)),
        "count": (match.count, Code((layout, INT, INT, INT), False)),
    }
    return Unit("the engine", entries)


def new_stop() -> Any:
    return allocate(layout_of(Stop))


class Session:
    """`mode` overrides the plan's own: "plain" plays the very same games as ordinary Python."""

    def __init__(
        self, plan: Plan, seed: int, *, mode: Mode | None = None, salt: int = 0, tension: bool = False, stop: Any = None
    ) -> None:
        self.plan = plan
        self.rules = allocate(plan.rules, plan.packed)
        self.code = allocate(layout_of(GameCode))
        for name, value in plan.facts.items():
            setattr(self.code, name, value)
        m = self.match = allocate(layout_of(match.Match))
        m.game, m.rules, m.view, m.stop = self.code, self.rules, self.new_state(), stop or new_stop()
        m.shared = allocate(layout_of(Shared))
        m.seed, m.salt, m.rotations, m.follows_tension = seed, salt, plan.rotations, tension
        m.all_uniform = all(agent.uniform for agent in plan.agents)
        m.observed = any(agent.observes for agent in plan.agents)
        for rotation in range(plan.rotations):
            m.live[rotation].state = self.new_state()
            if tension:
                m.live[rotation].tension.leaders = allocate(Vector(Scalar("b"), self.rules.max_actions))
        self._agents: list[tuple[Any, AgentPlan]] = []
        for listed, agent in enumerate(plan.agents):
            self._prepare(m.agents[listed], agent)
        m.width = plan.measure_columns[-1]
        for slot, column in enumerate(plan.measure_columns):
            m.tally._start[slot] = column
        for slot, (least, most) in enumerate(plan.ranges):
            m.tally._least[slot], m.tally._most[slot] = least, most
        m.tally._seen = allocate(Vector(INT, m.width))
        m.tally._sums = allocate(Vector(INT, BATCHES * m.width))
        m.lengths = allocate(Vector(INT, BINS * 2 * LENGTH_BATCHES))
        as_numbers(m.examples)[:] = NO_EXAMPLE
        self._moves = allocate(layout_of(Moves))
        self.run_as(mode)

    def _prepare(self, agent: Any, plan: AgentPlan) -> None:
        fresh = allocate(plan.layout, plan.packed)
        fresh.forbidden = plan.forbidden
        for name, layout in plan.workspaces.items():
            setattr(fresh, name, allocate(layout))
        if plan.searches:
            world = fresh.world = allocate(layout_of(World))
            world.game, world.stop, world.shared = self.code, self.match.stop, self.match.shared
            world.state, world.view = self.new_state(), self.new_state()
            if plan.guide:
                world.guided = True
                self._prepare(world.guide, plan.guide)
        if plan.model:
            plan.model.link(fresh)
        agent.fresh, agent.me = fresh, allocate(plan.layout, bytes(fresh._bytes))
        agent.me._block.links.update(fresh._block.links)
        agent.size, agent.observes, agent.uniform = plan.layout.size, plan.observes, plan.uniform
        self._agents.append((agent, plan))

    def run_as(self, mode: Mode | None) -> None:
        """Switch between compiled and plain functions. It can be done in the middle of a game."""
        self._engine = engine_unit().routines("plain" if mode == "plain" else "fast")
        holders = [(self.code, unit, self.plan.mode) for unit in (self.plan.unit, self.plan.features) if unit]
        holders += [(agent, plan.unit, plan.mode) for agent, plan in self._agents]
        for holder, unit, usual in holders:
            for name, routine in unit.routines(mode_in_use(mode, usual)).items():
                setattr(holder, name, routine)

    def play(self, first: int, deals: int, listed: bool = False) -> tuple[Totals, Ints | None]:
        """Play these deals, or fewer if stopped. If `listed`, also give a row for each game."""
        m = self.match
        width = match.FIRST_USE + self.code.kinds
        m.lists_games = listed
        if listed:
            m.rows = allocate(Vector(INT, deals * m.rotations * width))
        done = self._engine["play"](m, first, deals)
        sums = as_numbers(m.tally._sums).reshape(BATCHES, -1)
        lengths = as_numbers(m.lengths).reshape(BINS, 2, LENGTH_BATCHES)[: m.top_bin + 1]
        examples = as_numbers(m.examples)
        seen = as_numbers(m.tally._seen)
        totals = Totals(done, sums.copy(), lengths.copy(), examples.copy(), seen[MEASURES::2].copy())
        seen[:] = 0
        sums[:], lengths[:], examples[:], m.top_bin = 0, 0, np.full(EXAMPLES, NO_EXAMPLE), 0
        return totals, as_numbers(m.rows).reshape(-1, width)[: done * m.rotations] if listed else None

    def begin(self, number: int) -> None:
        """Set up the game of this number."""
        self._engine["begin"](self.match, *divmod(number, self.plan.rotations))

    @property
    def state(self) -> Any:
        return self.match.live[self.match.rotation].state

    def decide(self) -> int:
        """What the bot to move chooses."""
        self.match.moves._count = 0
        self.match.moves._weights[0] = math.nan
        return int(self._engine["decide"](self.match))

    def weights(self) -> dict[int, float]:
        """The weight of each action that the last decision weighed."""
        moves = self.match.moves
        weights = {action: moves._weights[index] for index, action in enumerate(moves)}
        if math.isnan(moves._weights[0]):
            return {}
        return {action: weight for action, weight in weights.items() if math.isfinite(weight)}

    def advance(self, action: int) -> None:
        self._engine["advance"](self.match, action)

    def count(self) -> None:
        """Tally the game that has just ended."""
        self._engine["count"](self.match, *divmod(self.match.number, self.plan.rotations), 0)

    def legal(self, state: Any = None) -> list[int]:
        self.code.legal(self.state if state is None else state, self.rules, self._moves)
        return list(self._moves)

    def new_state(self) -> Any:
        return allocate(self.plan.state)

    def view(self, seat: int, state: Any = None) -> Any:
        """A copy of the state, with all that the seat cannot see blanked."""
        seen = self.new_state()
        self.code.view(seen, self.state if state is None else state, self.rules, seat)
        return seen

    def determinize(self, seen: Any, seat: int, rng: Any) -> Any:
        """A whole state that agrees with a seat's view."""
        whole = self.new_state()
        self.code.determinize(whole, seen, self.rules, seat, rng)
        return whole

    def evaluate(self) -> list[float]:
        values = allocate(Vector(FLOAT, MAX_PLAYERS))
        self.code.evaluate(self.state, self.rules, values)
        return list(values)[: self.rules.players]
