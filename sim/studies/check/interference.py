"""The test of non-interference: two plays that differ only in what a seat has not seen must be alike to that seat.

It must get the same view, be told the same, and guess alike. What it has seen is worked out here from the annotations,
apart from the code that makes views; or, in a game with its own `hide`, by that.
"""

import copy
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from typing import Any, Final, NamedTuple

from sim.backends.base import OPEN, REVEALED, THE_SET_UP, TOLD, readable
from sim.backends.equality import contents, differing
from sim.backends.fields import Field, items_at
from sim.backends.layout import layout_of
from sim.backends.memory import allocate
from sim.backends.routines import CompiledFault
from sim.contract.play import KIND_SHIFT, Rng, unpack
from sim.contract.secrets import SeenBy, Shown
from sim.engine import game_text
from sim.engine.arm import Arm
from sim.engine.session import Session
from sim.engine.start import reseeded

OTHER_ACTIONS: Final = 3
EACH_KIND: Final = 8
"""The first actions of each kind are all tested."""
DEALS: Final = 40
CLEAR: Final = 4.5
"""Standard errors by which guesses must lean toward the truth."""
WIDEST: Final = 200


class Leak(NamedTuple):
    channel: str
    """It is "view", "told" or "guess"."""
    field: str
    text: str
    game: int


class _Play(NamedTuple):
    """A state, and the step that led to it."""

    state: Any
    story: str
    action: Hashable = None
    heard: int = 0


class Interference:
    def __init__(self, arm: Arm, session: Session) -> None:
        self.arm, self.session, self.secrets = arm, session, [] if arm.game.hide else arm.spec.secrets
        self._rng, self._seed = allocate(layout_of(Rng)), 0
        self._leans: dict[tuple[str, bool], list[tuple[float, Leak]]] = defaultdict(list)

    def leaks(self, positions: int) -> Iterator[Leak]:
        session, number, players = self.session, 0, self.session.rules.players
        last: _Play | None = None
        met, shown = Counter[int](), 0
        for deal in range(DEALS):
            session.begin(deal)
            shown |= session.code.foresee(session.state, session.rules, THE_SET_UP, self._stream(), 0) & ~TOLD
            play = _Play(session.copy_of(), f"the set-up of game {deal}", heard=shown)
            for seat in range(players):
                yield from self._compare(play, last or play, seat, deal)
            last = play
        while positions > 0:
            session.begin(number)
            positions, actions = positions - 1, 0
            while session.state.player >= 0 and positions > 0:
                action, actions = session.decide(), actions + 1
                met[kind := action >> KIND_SHIFT] += 1
                if met[kind] <= EACH_KIND or (actions + number) % (1 + actions // 12) == 0:  # thinly, to reach the end
                    positions, seat = positions - 1, (session.state.player + met[kind]) % players
                    yield from self._step(action, seat, number, f"action {actions} of game {number}")
                session.advance(action)
            number += 1
        for leans in self._leans.values():
            sizes = [size for size, _ in leans]
            if sum(sizes) > CLEAR * math.sqrt(sum(size * size for size in sizes)):
                yield max(leans)[1]

    def _stream(self, seed: int | None = None) -> Any:
        self._seed += seed is None
        reseeded(self._rng, self._seed if seed is None else seed)
        return self._rng

    def _after(self, state: Any, action: int, story: str, seed: int) -> _Play:
        session, new = self.session, self.session.copy_of(state)
        words, meant = game_text.action_text(self.arm, state, action), contents(readable(state, action)[1])
        heard = session.foresee(action, new, self._stream(seed))
        session.code.apply(new, session.rules, action, self._rng)
        return _Play(new, f"'{words}' as {story}", meant, heard)

    def _step(self, action: int, seat: int, number: int, story: str) -> Iterator[Leak]:
        session, s = self.session, self.session.state
        twin, seed = session.twin(seat, self._stream()), self._seed
        true = self._after(s, action, story, seed)
        for state, where in ((twin, "the same, with other secrets"), (s, "the same")):
            try:
                codes = session.legal(state)
                meant = [contents(each) for each in readable(state, *codes)[1:]]
                same = [code for code, each in zip(codes, meant) if each == true.action and state is twin]
                others = [code for code, each in zip(codes, meant) if each != true.action and seat != s.player]
                chosen = [
                    *same,
                    *(others * 2)[(at := seed % max(len(others), 1)) : at + min(OTHER_ACTIONS, len(others))],
                ]
                plays = [self._after(state, code, where, seed) for code in chosen]
            except CompiledFault:
                continue  # the rules need not work on a guess
            for play in plays:
                yield from self._compare(true, play, seat, number, has_one_past=state is s)

    def _compare(self, a: _Play, b: _Play, seat: int, number: int, has_one_past: bool = False) -> Iterator[Leak]:
        session, states = self.session, (readable(a.state)[0], readable(b.state)[0])
        views = session.view(seat, a.state), session.view(seat, b.state)
        looks = (
            [self._blanked(each, seat) for each in states] if self.secrets else [readable(each)[0] for each in views]
        )
        if differing(*looks) or (a.heard | b.heard) >> REVEALED + seat & 1 or not differing(*states):
            return
        if self.arm.game.play and states[0].player == seat and self._options(a) != self._options(b):
            return  # it sees the cards that they name

        def leak(channel: str, field: str, what: str) -> Leak:
            ours, theirs = (
                game_text.value_text(getattr(each, field.split(".")[0].removesuffix("[]")))[:WIDEST] for each in states
            )
            text = f"seat {seat + 1} {what} two plays that differ only in `{field}`, which it cannot see:"
            return Leak(
                channel, field, f"{text} {a.story}, which gives {ours}; and {b.story}, which gives {theirs}", number
            )

        unlike = [field for field in self.secrets if self._held(states[0], field) != self._held(states[1], field)]
        name = unlike[0].name if unlike else differing(*states)[0]
        if shown := differing(*(readable(view)[0] for view in views)):
            yield leak("view", shown[0], "has different views of")
        elif a.action == b.action and (a.heard ^ b.heard) & TOLD:
            yield leak("told", name, "is told of the action in only one of")
        elif a.action != b.action and (a.heard | b.heard) & TOLD:
            if has_one_past and not (a.heard | b.heard) & OPEN and self._puts_unlike(a, b, states):
                yield leak("told", name, "can tell apart, by the action that it is told,")
        elif unlike:
            self._seed += 1
            guesses = [readable(session.determinize(view, seat, self._stream(self._seed)))[0] for view in views]
            for field, by_place in itertools.product(unlike, (False, True)):
                truths, guessed = ([self._held(each, field, by_place) for each in pair] for pair in (states, guesses))
                if lean := sum((-1) ** (i + j) * (guessed[i] & truths[j]).total() for i in range(2) for j in range(2)):
                    example = leak("guess", field.name, "guesses differently in")
                    self._leans[field.name, by_place].append((math.copysign(1, lean), example))

    def _options(self, play: _Play) -> Counter[Hashable]:
        return Counter(map(contents, readable(play.state, *self.session.legal(play.state))[1:]))

    def _held(self, state: Any, field: Field, by_place: bool = True) -> Counter[Hashable]:
        """Each item with its owner; and in a pile, with its place too."""
        items = [(owner if field.has_owner else None, contents(item)) for owner, item in items_at(state, field.path)]
        return Counter(enumerate(items) if by_place and not field.has_owner else items)

    def _puts_unlike(self, a: _Play, b: _Play, states: tuple[Any, Any]) -> bool:
        """Whether two actions have put different things into secret places. To take a named card out is to show it."""
        if not self.secrets:  # its `hide` says only that they differ, so look for the actions' own parts
            ours, theirs = (
                {*_leaves(unpack(each)[1:] if type(each) is int else each)} for each in (a.action, b.action)
            )
            pairs = zip(*(_leaves(contents(each)) for each in states))
            return any(x in ours - theirs and y in theirs - ours for x, y in pairs)
        (before,) = readable(self.session.state)
        gains = (
            [
                self._held(each, field) - self._held(before, field)
                for field in self.secrets
                if not isinstance(field.mark, Shown)
            ]
            for each in states
        )
        return next(gains) != next(gains)

    def _blanked(self, state: Any, seat: int) -> Any:
        def blank(value: Any, field: Field, step: int, owner: Any) -> Any:
            if step == len(field.path):
                is_mate = (
                    field.mark is SeenBy.TEAM
                    and owner in range(len(state.team))
                    and state.team[owner] == state.team[seat]
                )
                return value if is_mate or (field.has_owner and owner == seat) else "?"
            if value is None:
                return None
            if attribute := field.path[step]:
                inner = blank(getattr(value, attribute.name), field, step + 1, owner)
                object.__setattr__(value := copy.copy(value), attribute.name, inner)
                return value
            pairs = value.items() if isinstance(value, dict) else enumerate(value)
            return {key: blank(each, field, step + 1, key if owner is None else owner) for key, each in pairs}

        for field in self.secrets:
            state = blank(state, field, 0, None)
        return state


def _leaves(value: Any) -> list[Any]:
    return [leaf for part in value for leaf in _leaves(part)] if isinstance(value, tuple) else [value]
