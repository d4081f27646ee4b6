"""The entry points of every ordinary game, in word-level Python. They reach an author's code by its address."""

from typing import Any, Final

from sim.backends.abi import MAX_FEATURES, Streams, count_use
from sim.backends.base import OPEN, REVEALED, THE_SET_UP
from sim.backends.llvm.laps import LAPS
from sim.backends.objects.assembly.markers import below, inline, lap_limit, zero_bytes
from sim.backends.objects.host.handles import PLAYER, ROUND, TEAM, WINNERS, Handle, created, enter, own
from sim.backends.objects.runtime.actions import SEEN_BITS, code_of, kind_of, unlike_others
from sim.backends.objects.runtime.copying import begin_copy, copied, deep_copy, end_copy, hasten
from sim.backends.objects.runtime.digests import digest, mix
from sim.backends.objects.runtime.lists import push
from sim.backends.objects.runtime.memory import Heap, new_list
from sim.backends.objects.runtime.numbers import index_of, real, real_of
from sim.backends.objects.runtime.searching import search
from sim.backends.objects.runtime.tags import fields, kind, size_of
from sim.backends.objects.runtime.visits import begin_walk, end_walk
from sim.backends.objects.secrets.beliefs import finished, guess, has_own_decks, keep_samples, opened, pooled
from sim.backends.objects.secrets.memory import first_memory, fits, no_history, remembered, signed_as
from sim.backends.objects.secrets.running import recover
from sim.backends.objects.secrets.slots import Slots, blank, slot_count, slots_of
from sim.backends.objects.secrets.telling import Step, judge, step_of
from sim.backends.objects.secrets.traces import SET_UP
from sim.backends.objects.secrets.variables import place_of_ask, story_of
from sim.backends.objects.words import (
    GENERATOR,
    IS_SECRET,
    LIST,
    MISSING,
    MOVES,
    OPTIONS,
    RNG,
    TALLY,
    TRUE,
    Word,
)
from sim.contract.measures import Tally
from sim.contract.play import DEADLOCK, MAX_MOVES, TIMEOUT, Moves, Rng, start_stream
from sim.contract.records import MAX_PLAYERS, Array
from sim.contract.rules import BaseRules

TOO_MANY: Final = f"legal listed more than {MAX_MOVES - 1:,} actions; split the choice into several small ones"
NOT_LEGAL: Final = "the legal actions of a seat depend on what it cannot see"


@inline
def publish(h: Heap, s: Handle) -> None:
    state = fields(s.roots.value)
    player, winners, number = index_of(h, state[PLAYER]), index_of(h, state[WINNERS]), index_of(h, state[ROUND])
    if not TIMEOUT <= player < h.players:
        raise AssertionError("s.player must be a seat (counted from 0), OVER or DEADLOCK")
    if winners >> h.players:
        raise AssertionError("a winner must be a seat, counted from 0")
    if not below(number, 1 << 31):
        raise AssertionError("s.round must be 0 to 2,147,483,647")
    s.player, s.winners, s.round = player, winners, number
    if player < 0:
        publish_teams(h, s)


def publish_teams(h: Heap, s: Handle) -> None:
    teams = fields(s.roots.value)[TEAM]
    known = teams.count if kind(teams) == LIST else 0
    for seat in range(MAX_PLAYERS):
        s.team[seat] = -1
    for seat in range(h.players):
        team = index_of(h, teams.cells[seat]) if seat < known else -1
        if s.player < 0 and not below(team, s.host.teams if s.host.teams else MAX_PLAYERS):
            raise AssertionError("s.team must hold one of the game's teams for each seat")
        s.team[seat] = team


@inline
def adopt(s: Handle) -> Word:
    """The true state, told of a timeout that the engine has called."""
    if s.player < 0:
        fields(s.roots.value)[PLAYER], fields(s.roots.value)[WINNERS] = s.player << 2, s.winners << 2
    return s.roots.value


def excuse(s: Handle) -> None:
    """The rules need not work on an impossible state. A bot's guess that fails ends as a game that nobody wins."""
    h = s.host.heap
    if not s.guessed or h.is_reduced or lap_limit() < LAPS:
        raise
    h.site = h.depth = h.problem = h.laps = 0
    s.broken = True


def setup(s: Handle, rules: BaseRules, rng: Rng) -> None:
    roots, host = s.roots, s.host
    roots.value = roots.offered = roots.codes = roots.memory = roots.next_memory = 0
    hasten(host.heap)
    h, s.guessed, s.broken = enter(s), False, False
    roots.value, h.imagining = created(host), 0
    if s.real and host.remembers and not s.forgets:
        step = step_of(host, roots.value, SET_UP, 0, rng)
        roots.memory = remembered(step, 0, 0) if step else 0
    if host.setup:
        h.rng, h.counts = rng, s.counts
        own(h, host.setup, roots.value, host.rules, RNG)
    publish(h, s)
    publish_teams(h, s)


@inline
def listed(h: Heap, s: Handle) -> Word:
    if h.has_story:
        offered = fields(story_of(s.roots.value))[OPTIONS]
    else:
        offered = new_list(h, 32, LIST | MOVES)
        own(h, s.host.legal, s.roots.value, s.host.rules, offered)
    if offered.count == 0:
        raise NoLegalAction("a seat must decide but has no legal action; add a pass, or end the game")  # type: ignore[name-defined]  # noqa: F821
    if offered.count >= MAX_MOVES:
        raise TooManyMoves(TOO_MANY)  # type: ignore[name-defined]  # noqa: F821
    return offered


def offer(h: Heap, s: Handle, offered: Word) -> Word:
    """Keep the actions with the state, and return their codes."""
    host, codes = s.host, new_list(h, offered.count)
    host.stamp = host.stamp + 1 & 0x7FFF_FFFF
    if host.stamp == 0:
        host.stamp = 1
        zero_bytes(host.seen, 8 << SEEN_BITS)
    for at in range(offered.count):
        code = code_of(h, host.kinds, offered.cells[at])
        codes.cells[at] = unlike_others(code, host.seen, host.stamp) << 2
    codes.count, s.roots.offered, s.roots.codes = offered.count, offered, codes
    return codes


def legal(s: Handle, rules: BaseRules, moves: Moves) -> None:
    h = enter(s)
    try:
        codes = offer(h, s, listed(h, s))
    except Exception:
        excuse(s)
        moves._count, moves._items[0] = 1, 0
        return
    moves._count = codes.count
    for at in range(codes.count):
        moves._items[at] = codes.cells[at] >> 2


def action_of(s: Handle, code: int) -> Word:
    h = s.host.heap
    at = search(h, s.roots.codes, code << 2) if s.roots.codes else -1
    if at < 0:
        h.constants = s.host.constants
        at = search(h, offer(h, s, listed(h, s)), code << 2)
    if at < 0:
        raise ValueError(NOT_LEGAL)
    return s.roots.offered.cells[at]


@inline
def take(h: Heap, s: Handle, rules: BaseRules, action: Word, rng: Rng) -> None:
    before, state = s.player, s.roots.value
    h.rng, h.counts = rng, s.counts
    s.roots.memory, s.roots.offered, s.roots.codes, s.roots.next_memory = s.roots.next_memory, 0, 0, 0
    own(h, s.host.apply, state, s.host.rules, action, RNG)
    publish(h, s)
    if s.player >= 0:
        if not s.host.counts_rounds:
            s.round += (s.player < before) | (h.players == 1)
            fields(state)[ROUND] = s.round << 2
        if s.round > rules.max_rounds:
            s.player = TIMEOUT


def foresee(s: Handle, rules: BaseRules, code: int, rng: Rng, is_secret: int) -> int:
    h, host, roots = enter(s), s.host, s.roots
    if code == THE_SET_UP:
        return shown_by(step_of(host, created(host), SET_UP, 0, rng))
    is_secret = is_secret or (h.has_story and fields(story_of(roots.value))[IS_SECRET] == TRUE)
    if not host.secrets.count:
        return not is_secret
    step = step_of(host, roots.value, action_of(s, code), s.player, rng)
    if not step:
        return not is_secret
    judge(step, roots.offered, search(h, roots.codes, code << 2), is_secret != 0)
    if host.remembers and roots.memory:
        roots.next_memory = remembered(step, memory_of(s, step.truth.before), signed_as(h, step.truth.action))
    return step.told | OPEN * step.truth.tracer.is_open | shown_by(step)


def shown_by(step: Step) -> int:
    return (step.truth.tracer.revealed | step.truth.tracer.shown_options) << REVEALED if step else 0


def memory_of(s: Handle, slots: Slots) -> Word:
    if not fits(s.roots.memory, slots):
        recall(s)
    return s.roots.memory


def recall(s: Handle) -> None:
    """Give a position the memory of one that has no past."""
    if s.host.remembers:
        s.host.heap.constants = s.host.constants
        start_stream(s.host.dice, 0)
        s.roots.memory = first_memory(s.host, s.roots.value, s.host.dice)


def apply(s: Handle, rules: BaseRules, code: int, rng: Rng) -> int:
    h, used = enter(s), 0
    try:
        if not s.broken:
            action = action_of(s, code)
            used = kind_of(h, s.host.kinds, action).counted_as
            take(h, s, rules, action, rng)
    except Exception:
        excuse(s)
    if s.broken:
        s.player = DEADLOCK
    return used


@inline
def sampled(h: Heap, s: Handle, rng: Rng) -> Word:
    if s.host.sample:
        h.rng = rng
        return own(h, s.host.sample, s.roots.value, s.host.rules, RNG)
    offered = listed(h, s)
    return offered.cells[rng.below(offered.count)]


def sample(s: Handle, rules: BaseRules, moves: Moves, rng: Rng) -> int:
    if not s.host.sample:
        legal(s, rules, moves)
        return moves._items[rng.below(moves._count)]
    h = enter(s)
    only = new_list(h, 1)
    push(h, only, sampled(h, s, rng))
    return int(offer(h, s, only).cells[0] >> 2)


def play_out(s: Handle, rules: BaseRules, streams: Streams, moves: Moves, limit: int) -> None:
    while s.player >= 0 and streams.actions < limit:
        h = enter(s)
        try:
            action = sampled(h, s, streams.seats[s.player])
            count_use(streams, kind_of(h, s.host.kinds, action).counted_as)
            take(h, s, rules, action, streams.chance)
        except Exception:
            excuse(s)
            s.player = DEADLOCK
        streams.actions += 1


def clone(target: Handle, s: Handle) -> None:
    copy_roots(enter(s), target, s)


@inline
def copy_roots(h: Heap, target: Handle, s: Handle) -> None:
    begin_copy(h)
    target.roots.value, target.roots.offered = copied(h, s.roots.value), copied(h, s.roots.offered)
    end_copy(h)
    copy_handle(target, s)


@inline
def copy_handle(target: Handle, s: Handle) -> None:
    target.roots.codes, target.roots.memory, target.roots.next_memory = s.roots.codes, s.roots.memory, 0
    target.player, target.winners, target.round = s.player, s.winners, s.round
    target.guessed, target.broken = s.guessed, s.broken
    for seat in range(MAX_PLAYERS):
        target.team[seat] = s.team[seat]


def view(target: Handle, s: Handle, rules: BaseRules, seat: int) -> None:
    clone(target, s)
    h, host = s.host.heap, s.host
    if host.hide:
        own(h, host.hide, target.roots.value, host.rules, seat << 2)
        publish(h, target)
        publish_teams(h, target)
    elif host.secrets.count:
        slots = slots_of(h, target.roots.value, host.secrets, seat)
        if s.roots.memory:
            target.roots.memory = memory_of(s, slots).cells[seat]
            if s.roots.samples:
                keep_samples(slots, target.roots.memory, s.roots.samples)
        elif host.remembers:  # in a game that is only imagined, or that a training plays without a memory
            draft = pooled(h, slots, seat, s.forgets and has_own_decks(host.secrets), s.roots.samples)
            target.roots.memory = finished(h, draft, slot_count(slots), no_history(h))
        blank(slots, seat)


def determinize(target: Handle, seen: Handle, rules: BaseRules, seat: int, rng: Rng) -> None:
    clone(target, seen)
    h, host, roots = seen.host.heap, seen.host, target.roots
    h.rng = rng
    if host.refill:
        own(h, host.refill, roots.value, host.rules, seat << 2, RNG)
        publish(h, target)
        publish_teams(h, target)
    elif roots.memory:
        belief = roots.memory
        guess(h, slots_of(h, roots.value, host.secrets), opened(h, belief, seat), rng, False)
        roots.memory, target.guessed = 0, not target.real
        if target.real:
            recall(target)
            roots.memory.cells[seat] = belief


def state_hash(s: Handle) -> int:
    h = s.host.heap
    begin_walk(h)
    total = digest(h, adopt(s))
    end_walk(h)
    return total


def infoset_hash(scratch: Handle, s: Handle, rules: BaseRules, salt: int) -> int:
    if not s.host.hide and not s.host.secrets.count:
        return mix(state_hash(s), salt)
    if s.host.hide:
        view(scratch, s, rules, s.player)
    else:
        h = enter(s)
        state = s.roots.value
        cell = fields(state) + 8 * (size_of(state) - 1) if h.has_story else new_list(h, 1).cells
        story, cell[0] = cell[0], MISSING
        seen = deep_copy(h, state)
        cell[0] = story
        blank(slots_of(h, seen, s.host.secrets, s.player), s.player)
        scratch.roots.value, scratch.roots.offered, scratch.roots.codes = seen, 0, 0
        scratch.player, scratch.winners = s.player, s.winners
        if h.has_story:  # of which a seat sees only where it waits
            salt = mix(salt, place_of_ask(fields(story)[GENERATOR]))
    return mix(state_hash(scratch), salt)


def fill_in(s: Handle, function: int, values: Array[float], size: int) -> None:
    h = enter(s)
    numbers, zero = new_list(h, size), real(h, 0.0)
    for _ in range(size):
        push(h, numbers, zero)
    try:
        own(h, function, s.roots.value, s.host.rules, numbers)
    except Exception:
        excuse(s)
    for at in range(size):
        values[at] = real_of(h, numbers.cells[at]) if at < numbers.count else 0.0


def evaluate(s: Handle, rules: BaseRules, values: Array[float]) -> None:
    h = s.host.heap  # noqa: F841
    fill_in(s, s.host.evaluate, values, MAX_PLAYERS)
    for seat in range(MAX_PLAYERS):
        if not 0 <= values[seat] <= 1:
            raise AssertionError("evaluate must give each seat a value from 0 to 1")


def features(s: Handle, rules: BaseRules, values: Array[float]) -> None:
    fill_in(s, s.host.features, values, MAX_FEATURES)


def scores(s: Handle, rules: BaseRules, values: Array[float]) -> None:
    h = enter(s)
    for seat in range(h.players):
        try:
            values[seat] = real_of(h, own(h, s.host.score, adopt(s), s.host.rules, seat << 2))
        except Exception:
            recover(h) if (s.is_scratch or s.real) and s.player >= 0 else excuse(s)
            values[seat] = 0.0


def record(s: Handle, rules: BaseRules, tally: Tally) -> None:
    h: Any = enter(s)
    h.tally, h.counts = tally, s.counts
    own(h, s.host.record, adopt(s), s.host.rules, TALLY)


def card_of(s: Handle, code: int) -> Word:
    """The word of its name; or 0, if compiled code cannot work that out."""
    h = enter(s)
    try:
        return own(h, s.host.card_name, action_of(s, code))
    except Exception:
        h.site = h.depth = h.problem = h.laps = 0
    return 0


GAME_ENTRIES: Final = (
    setup, legal, apply, sample, play_out, view, determinize, infoset_hash, evaluate, record, features, scores,
    clone, card_of, foresee,
)  # fmt: skip
