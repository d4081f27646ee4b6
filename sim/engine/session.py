"""One worker's memory for playing one arm: in batches, or a step at a time."""

import contextlib
import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import Any, Final

import numpy as np

from sim.backends.abi import MOST_USES, SCORE_ZOOM, GameCode, Shared, Stop, Streams, World, copy_state, seed_streams
from sim.backends.base import TOLD, Needs
from sim.backends.layout import FLOAT, INT, Code, Scalar, Vector, layout_of
from sim.backends.memory import allocate, as_numbers, whole_numbers
from sim.backends.routines import Mode, Unit, mode_in_use
from sim.contract.counts import COUNTS_PER_LABEL, Counts
from sim.contract.play import KIND_SHIFT, OVER, Moves
from sim.contract.primitives import scramble
from sim.contract.records import MAX_PLAYERS
from sim.engine import match
from sim.engine.decks import AT_RANDOM, DeckPlan
from sim.engine.plan import AgentPlan, Plan
from sim.stats.columns import BATCHES, BINS, LENGTH_BATCHES, MEASURES, NO_EXAMPLE
from sim.stats.totals import Ints, Rows, Totals

MOST_LISTED: Final = 1 << 15
"""The most deals in one batch when each game is listed."""
SCALING_GAMES: Final = 200
SCALING_ACTIONS: Final = 2000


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
    return Unit("the engine", entries, seldom=entries.keys() - {"play"})


def new_stop() -> Any:
    return allocate(layout_of(Stop))


def _by_name(kinds: Sequence[str], uses: Ints) -> dict[str, Ints]:
    """Two spellings of one name are one kind."""
    found: dict[str, Ints] = {}
    for name, own in zip(kinds, uses):
        found[name] = own + found.get(name, 0)
    return found


class Session:
    """`mode` overrides the plan's own: "plain" plays the very same games as ordinary Python. So does `needs`."""

    def __init__(
        self,
        plan: Plan,
        seed: int,
        *,
        mode: Mode | None = None,
        salt: int = 0,
        tension: bool = False,
        stop: Any = None,
        needs: Needs | None = None,
    ) -> None:
        self.plan = plan
        self.rules = allocate(plan.rules, plan.packed)
        self.code = allocate(layout_of(GameCode))
        for name, value in plan.facts.items():
            setattr(self.code, name, value)
        self.code.state_size = plan.state.size
        for ban, pattern in zip(self.code.bans, plan.bans):
            for name, value in pattern._asdict().items():
                setattr(ban, name, value)
        m = self.match = allocate(layout_of(match.Match))
        needs = needs or plan.needs
        self._linker = plan.prepared.open(m.tally, needs._replace(memory=needs.memory or plan.redeals))
        self.store = self._linker.store
        self.code.catalogue = self.store.catalogue()
        m.counts = COUNTS_PER_LABEL * (sum(labels for labels, _ in plan.standings.events) + sum(plan.standings.traits))
        m.game, m.rules, m.view, m.stop = self.code, self.rules, self.new_state(), stop or new_stop()
        m.shared = allocate(layout_of(Shared))
        m.seed, m.salt, m.rotations, m.follows_tension = scramble(seed), scramble(salt), plan.rotations, tension
        m.all_uniform = all(agent.uniform for agent in plan.agents)
        m.observed = any(agent.observes for agent in plan.agents) or (any(needs) and plan.prepared.has_secrets)
        for rotation in range(plan.rotations):
            m.live[rotation].counts = counts = allocate(Vector(INT, m.counts))
            m.live[rotation].state = self.store.real_state(counts)
            self._count_into(m.live[rotation].streams.chance, counts)
            if tension:
                m.live[rotation].tension.source = plan.lead_source
                m.live[rotation].tension.counts_rounds = plan.counts_rounds
                m.live[rotation].tension.leaders = allocate(Vector(Scalar("b"), self.rules.max_actions))
        self._agents: list[tuple[Any, AgentPlan]] = []
        for listed, agent in enumerate(plan.agents):
            self._prepare(m.agents[listed], agent)
        m.width = plan.measure_columns[-1]
        for slot, column in enumerate(plan.measure_columns[: len(plan.ranges) + 1]):
            m.tally._start[slot] = column
        for slot, (least, most) in enumerate(plan.ranges):
            m.tally._least[slot], m.tally._most[slot] = least, most
        m.tally._seen = allocate(Vector(INT, m.width))
        m.tally._sums = allocate(Vector(INT, BATCHES * m.width))
        m.uses, m.listed_kinds = allocate(Vector(INT, MOST_USES * BATCHES), sparse=True), self.code.kinds
        self._prepare_standings(m.standings)
        if plan.decks:
            self._prepare_decks(m.decks, plan.decks)
        as_numbers(m.examples)[:] = NO_EXAMPLE
        self._moves, self._row_cells = allocate(layout_of(Moves)), 0
        self.run_as(mode)
        if plan.facts["for_score"] and any(bot.searches for bot in plan.bots):
            self._scale_scores()
        if plan.has_start:
            start = self.store.start()
            m.start = start if plan.seen_by is None else self.view(plan.seen_by, start)
            m.has_start, m.seen_by = True, -1 if plan.seen_by is None else plan.seen_by

    def _count_into(self, chance: Any, cells: Any) -> None:
        facts, counts = self.plan.standings, allocate(layout_of(Counts))
        counts.players, counts.cells = self.rules.players, cells
        counts.keys = whole_numbers(facts.label_keys)
        for slot, first in enumerate(accumulate((*(labels for labels, _ in facts.events), *facts.traits), initial=0)):
            counts.first[slot] = first
        chance._counts, chance._counting = counts, True

    def _prepare_decks(self, decks: Any, plan: DeckPlan) -> None:
        lists = [each or (AT_RANDOM,) * plan.size for each in plan.lists or [()]]
        decks.pool, decks.size, decks.copies, decks.count = plan.pool, plan.size, plan.copies, len(lists)
        decks.lists, decks.taken = whole_numbers(lists), allocate(Vector(INT, plan.pool))
        decks.dealt = whole_numbers(np.arange(MAX_PLAYERS * plan.size) % plan.pool)  # for a set-up outside any deal
        self.store.take_decks(decks.dealt, plan.size, plan.copies)

    def _prepare_standings(self, standings: Any) -> None:
        plan, facts = self.plan, self.plan.standings
        standings.first_column, standings.series = plan.measure_columns[len(plan.ranges)], plan.histograms
        standings.lengths = allocate(
            Vector(INT, BINS * (1 + plan.facts["has_scores"]) * plan.histograms * LENGTH_BATCHES), sparse=True
        )
        standings.players, standings.bots = self.rules.players, len(set(facts.bots))
        standings.events, standings.traits = len(facts.events), len(facts.traits)
        for listed, bot in enumerate(facts.bots):
            standings.bot_of[listed] = bot
        first = 0
        for family, (labels, by_seat) in zip(standings.families, (*facts.events, *((n, False) for n in facts.traits))):
            family.first, family.labels, family.by_seat, first = first, labels, by_seat, first + labels

    def random_games(self) -> Iterator[tuple[list[float], int]]:
        """The scores and the winners of a few. They end at one that fails, which a study will come to."""
        s, streams = self.new_state(), allocate(layout_of(Streams))
        values, players = allocate(Vector(FLOAT, MAX_PLAYERS)), self.rules.players
        with contextlib.suppress(Exception):
            for number in range(SCALING_GAMES):
                seed_streams(streams, players, number, ~number)
                self.code.setup(s, self.rules, streams.chance)
                self.code.play_out(s, self.rules, streams, self._moves, min(self.rules.max_actions, SCALING_ACTIONS))
                self.code.scores(s, self.rules, values)
                yield list(values)[:players], s.winners * (s.player == OVER)

    def _scale_scores(self) -> None:
        """From some games at random, put their mean score at a quarter, and leave room above for far better play."""
        scores = [score for own, _ in self.random_games() for score in own]
        spread = float(np.std(scores or [0])) or 1.0
        self.code.score_worth = (-0.5 if self.code.low_wins else 0.5) / SCORE_ZOOM / spread
        self.code.score_origin = float(np.mean(scores or [0])) - 0.25 / self.code.score_worth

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
        if plan.seat_key:
            self.store.seat(fresh, plan.seat_key, plan.unit)
        agent.fresh, agent.me = fresh, allocate(plan.layout, bytes(fresh._bytes))
        agent.me._block.links.update(fresh._block.links)
        agent.size, agent.observes, agent.uniform = plan.layout.size, plan.observes, plan.uniform
        if plan.menus:
            agent.has_plan, agent.following = True, plan.menus.linked(self.code, self.match.shared)
        self._agents.append((agent, plan))

    def add_agent(self, agent: Any, plan: AgentPlan) -> None:
        """Make ready a bot that has no seat, and is only consulted."""
        self._prepare(agent, plan)
        self.run_as(self._mode)

    def run_as(self, mode: Mode | None, whole: bool = False) -> None:
        """Switch between compiled and plain functions. It can be done in the middle of a game."""
        self._mode, self._whole = mode, whole or self.plan.guesses or mode == "checked"
        self._entries: dict[str, Any] = {}
        holders = [(self.code, unit, usual) for unit, usual in self.plan.own_units]
        holders += [(agent, plan.unit, plan.mode) for agent, plan in self._agents]
        for holder, unit, usual in holders:
            seats = [] if holder is self.code else [holder.fresh, holder.me]
            routines = self._linker.routines(unit, mode_in_use(mode, usual), self._whole, seats)
            for name, routine in routines.items():
                setattr(holder, name, routine)

    def _engine(self, name: str) -> Any:
        if name not in self._entries:
            self._entries = engine_unit().routines("plain" if self._mode == "plain" else "fast", whole=name != "play")
        return self._entries[name]

    def play(self, first: int, deals: int, listed: bool = False, full: bool = False) -> tuple[Totals, Rows | None]:
        """Play these deals, or fewer if stopped. If `listed`, also give a row for each game."""
        m, standings = self.match, self.match.standings
        m.lists_games, m.listed_columns = listed, self.plan.listed_columns * full
        notes = match.FIRST_NOTE + m.listed_columns + full * standings.traits * standings.players
        width = m.row_width = notes + m.listed_kinds
        if listed and deals * m.rotations * width > self._row_cells:  # a record never lets go of what it has linked to
            self._row_cells = 2 * deals * m.rotations * width
            m.rows = allocate(Vector(INT, self._row_cells))
        done, kinds = self._engine("play")(m, first, deals), self.store.take_kinds()
        sums, uses = as_numbers(m.tally._sums).reshape(BATCHES, -1), as_numbers(m.uses).reshape(-1, BATCHES)
        lengths = as_numbers(standings.lengths).reshape(-1, standings.series, LENGTH_BATCHES)[: standings.top_bin + 1]
        examples, seen = as_numbers(m.examples), as_numbers(m.tally._seen)
        noted = seen[MEASURES::2].copy()
        totals = Totals(done, sums.copy(), lengths.copy(), examples.copy(), noted, _by_name(kinds, uses))
        sums[:] = lengths[:] = seen[:] = uses[: len(kinds)] = standings.top_bin = 0
        examples[:] = NO_EXAMPLE
        if not listed:
            return totals, None
        if len(kinds) > m.listed_kinds:  # the rows had no room for a kind that was met in them
            m.listed_kinds = len(kinds)
            return self.play(first, deals, listed, full)
        rows = as_numbers(m.rows)[: done * m.rotations * width].reshape(-1, width)
        return totals, Rows(rows[:, :notes].copy(), _by_name(kinds, rows[:, notes:].T))

    def begin(self, number: int) -> None:
        """Set up the game of this number."""
        self._engine("begin")(self.match, *divmod(number, self.plan.rotations))

    @property
    def state(self) -> Any:
        return self.match.live[self.match.rotation].state

    def decide(self) -> int:
        """What the bot to move chooses."""
        self.match.moves._count = 0
        self.match.moves._weights[0] = math.nan
        return int(self._engine("decide")(self.match))

    def weights(self) -> dict[int, float]:
        """The weight of each action that the last decision weighed."""
        moves = self.match.moves
        weights = {action: moves._weights[index] for index, action in enumerate(moves)}
        if math.isnan(moves._weights[0]):
            return {}
        return {action: weight for action, weight in weights.items() if math.isfinite(weight)}

    def foresee(self, action: int, state: Any, rng: Any) -> int:
        return int(self.code.foresee(state, self.rules, action, rng, self.code.secret >> (action >> KIND_SHIFT) & 1))

    def is_told(self, action: int) -> bool:
        """Whether the other seats will hear of a legal action, if it is taken now."""
        return bool(self.foresee(action, self.state, self.match.live[self.match.rotation].streams.chance) & TOLD)

    def advance(self, action: int) -> None:
        self._engine("advance")(self.match, action)

    def count(self) -> None:
        """Tally the game that has just ended."""
        self._engine("count")(self.match, *divmod(self.match.number, self.plan.rotations), 0)

    def legal(self, state: Any = None) -> list[int]:
        self.code.legal(self.state if state is None else state, self.rules, self._moves)
        return list(self._moves)

    def new_state(self) -> Any:
        return self.store.new_state()

    def copy_of(self, state: Any = None, offering: bool = True) -> Any:
        """By default, of the state. It stays as it is while the game goes on."""
        state = self.state if state is None else state
        copy_state(self.code, new := self.new_state(), self._offering(state) if offering else state)
        return new

    def take_state(self, state: Any) -> None:
        """Go on from a state of another session of the same game."""
        self.store.replace(self.state, state)

    def _offering(self, state: Any) -> Any:
        """So that a copy of it can still be asked what a code means."""
        if self.store.lacks_actions(state):
            with contextlib.suppress(Exception):  # whoever asks for them is told
                self.code.legal(state, self.rules, self._moves)
        return state

    def signature(self, state: Any) -> Hashable:
        return self.store.signature(state)

    def cards(self, codes: Iterable[int]) -> list[int]:
        """The key of the card that each of these legal actions names, or 0."""
        return [self.code.card_of(self.state, code) for code in codes]

    def view(self, seat: int, state: Any = None) -> Any:
        """A copy of the state, with all that the seat cannot see blanked."""
        seen = self.new_state()
        self.code.view(seen, self._offering(self.state if state is None else state), self.rules, seat)
        return seen

    def twin(self, seat: int, rng: Any) -> Any:
        """Another real game, of which the seat has seen and remembers just the same."""
        return self.determinize(self.view(seat), seat, rng, self.store.real_state(None))

    def determinize(self, seen: Any, seat: int, rng: Any, whole: Any = None) -> Any:
        """A whole state that agrees with a seat's view."""
        if not self._whole:
            self.run_as(self._mode, whole=True)
        whole = self.new_state() if whole is None else whole
        self.code.determinize(whole, seen, self.rules, seat, rng)
        return whole

    def evaluate(self) -> list[float]:
        values = allocate(Vector(FLOAT, MAX_PLAYERS))
        self.code.evaluate(self.state, self.rules, values)
        return list(values)[: self.rules.players]
