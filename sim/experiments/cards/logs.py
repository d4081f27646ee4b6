"""Has the workers play trials, and gathers what they noted."""

from collections.abc import Collection, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import cache
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.backends.abi import Ban
from sim.backends.layout import FLOAT, INT, Code, Vector, layout_of
from sim.backends.memory import allocate, array_of, dtype_of, whole_numbers
from sim.backends.observation import MOST_CARDS, MOST_FACTS, Card, Fact, Observation, Offer, word_for
from sim.backends.routines import CompiledFault, CompiledRunaway, Unit
from sim.contract.errors import PlayError
from sim.contract.play import MAX_MOVES, Moves
from sim.contract.primitives import scramble
from sim.contract.records import MAX_PLAYERS
from sim.engine.bans import Pattern
from sim.engine.execution.runner import Runner
from sim.engine.faults import error_after
from sim.engine.plan import Plan
from sim.engine.session import Session
from sim.experiments.cards import paired, records, trial
from sim.learning.model import scratch
from sim.signals import uninterrupted

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

ENTRY: Final = dtype_of(records.Entry)
CHUNKS: Final = 8
"""For each worker."""


class Protocol(NamedTuple):
    """What a trial does and notes. The first seven are by card; see `Trial` for each."""

    names: Sequence[set[str]]
    titles: Sequence[str]
    patterns: Sequence[Sequence[Pattern]]
    kinds: Sequence[int]
    rates: Sequence[float]
    starts: Sequence[int]
    latest: Sequence[int]
    tried_kinds: int
    notes_holdings: bool
    follows_views: bool
    detailed: int
    pool: Sequence[int]
    has_namesakes: bool
    seldom_drawn: Collection[int]
    looks_up: bool
    """The state does not hold the names of some cards."""
    is_pilot: bool = False
    lots: Collection[int] = ()
    """With these cards, the games are paired."""


class Log(NamedTuple):
    """Of the games from 0 on."""

    entries: NDArray[Any]
    outcomes: Floats
    """By game and seat."""
    first_team: Ints
    actions: Ints
    seed: int

    @property
    def games(self) -> int:
        return len(self.outcomes)

    def of(self, what: int) -> NDArray[Any]:
        found: NDArray[Any] = self.entries[self.entries["what"] == what]
        return found

    def about(self, cards: Sequence[int]) -> "Log":
        return self._replace(entries=self.entries[np.isin(self.entries["card"], cards)])


@cache
def trial_unit(is_paired: bool) -> Unit:
    entry = paired.play if is_paired else trial.play, Code((layout_of(records.Trial), INT, INT), True)
    return Unit(f"the trial of the {'lots' if is_paired else 'cards'}", {"play": entry})


def _new_trial(session: Session, protocol: Protocol, games: int) -> Any:
    t, o, cards = allocate(layout_of(records.Trial)), allocate(layout_of(Observation)), len(protocol.names)
    o.facts, o.details, o.cards = scratch(Fact, MOST_FACTS), scratch(Fact, MOST_FACTS), scratch(Card, MOST_CARDS)
    o.offers, o.skips_memory, o.finds_names = scratch(Offer, MAX_MOVES), True, True
    o.looks_up = protocol.looks_up
    t.match, t.o, t.scratch, t.no_moves = session.match, o, session.new_state(), allocate(layout_of(Moves))
    numbers = {word_for(name): card for card in reversed(range(cards)) for name in protocol.names[card]}
    size = 4 << len(numbers).bit_length()
    t.cards, t.mask, t.words, t.numbers = cards, size - 1, allocate(Vector(INT, size)), allocate(Vector(INT, size))
    for word, card in numbers.items():
        at = scramble(word) % size
        while t.words[at]:
            at = (at + 1) % size
        t.words[at], t.numbers[at] = word, card
    patterns = [(card, pattern) for card, own in enumerate(protocol.patterns) for pattern in own]
    t.patterns = array_of(Ban, [pattern._asdict() for _, pattern in patterns])
    t.pattern_cards, t.pattern_count = whole_numbers([card for card, _ in patterns] or [0]), len(patterns)
    t.kinds, t.rates = whole_numbers(protocol.kinds), allocate(Vector(FLOAT, cards), np.array(protocol.rates).tobytes())
    t.pool, t.starts = whole_numbers([*protocol.pool, records.NO_CARD]), whole_numbers(protocol.starts)
    t.latest, t.tried_kinds, t.detailed = whole_numbers(protocol.latest), protocol.tried_kinds, protocol.detailed
    t.has_namesakes, t.titles = protocol.has_namesakes, whole_numbers([word_for(each) for each in protocol.titles])
    t.is_lot = whole_numbers([card in protocol.lots for card in range(cards)])
    t.is_seldom_drawn = whole_numbers([card in protocol.seldom_drawn for card in range(cards)])
    t.notes_holdings, t.follows_views = protocol.notes_holdings, protocol.follows_views
    t.is_pilot = protocol.is_pilot
    t.relations = scratch(records.Relation, MAX_PLAYERS * cards)
    t.now, t.before = scratch(records.Copies, cards), scratch(records.Copies, cards)
    t.entries, t.results = scratch(records.Entry, records.MOST_ENTRIES), scratch(records.Result, games)
    t.actions, t.questions = (scratch(kind, session.rules.max_actions + 1) for kind in (INT, records.Question))
    return t


def play_chunk(plan: Plan, protocol: Protocol, seed: int, first: int, games: int, stop: Any) -> tuple[Any, Floats]:
    """Their entries and results. It may run on another machine."""
    session, entries, results = Session(plan, seed, stop=stop), [], []
    t, play = _new_trial(session, protocol, games), trial_unit(bool(protocol.lots)).routines("fast")["play"]
    while games and not session.match.stop.raised:
        try:
            done = play(t, first, games)
        except CompiledFault as fault:
            taken = [t.actions[at] for at in range(t.steps)]
            cause = (
                None if isinstance(fault, CompiledRunaway) else error_after(Session(plan, seed), t.match.number, taken)
            )
            problem = f"{type(cause).__name__}: {cause}" if cause else str(fault)
            raise PlayError(f"a game failed while its cards were tried: {problem}\nTry `sim check` on it.") from cause
        entries.append(np.frombuffer(t.entries._bytes, ENTRY)[: t.count].copy())
        results.append(np.frombuffer(t.results._bytes).reshape(-1, MAX_PLAYERS + 2)[:done].copy())
        first, games, t.count = first + done, games - done, 0
    return np.concatenate(entries or [np.zeros(0, ENTRY)]), np.concatenate(results or [np.zeros((0, MAX_PLAYERS + 2))])


def play_log(plan: Plan, protocol: Protocol, seed: int, games: int, players: int, runner: Runner) -> Log:
    workers = runner.workers
    runner.prepare([plan])
    plan.compile()
    trial_unit(bool(protocol.lots)).routines("fast")
    size = max(-(-games // (CHUNKS * workers.size)), 16)
    futures: dict[Future[Any], int] = {}
    try:
        with uninterrupted():
            for first in range(0, games, size):
                count = min(size, games - first)
                futures[workers.call(play_chunk, plan, protocol, seed, first, count, workers.stop)] = count
        while waiting := [future for future in futures if not future.done()]:
            with uninterrupted():
                for future in wait(waiting, 0.1, FIRST_COMPLETED).done:
                    future.result()
            runner.keep_watch(sum(count for future, count in futures.items() if future.done()), games, "games")
        entries, results = (np.concatenate(parts) for parts in zip(*(future.result() for future in futures)))
    except BaseException:
        for future in futures:
            future.cancel()
        workers.halt()
        raise
    return Log(entries, results[:, :players], results[:, -2].astype(np.int64), results[:, -1].astype(np.int64), seed)
