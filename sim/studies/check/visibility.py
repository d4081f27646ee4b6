"""Who sees each field of a state; and open fields that follow a secret one, and so give it away."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any, Final, NamedTuple

from sim.backends.base import LOOKS, THE_SET_UP, TOLD, readable
from sim.backends.choice import is_secret_ask
from sim.backends.equality import contents
from sim.backends.fields import Field, items_at
from sim.backends.memory import ArrayView
from sim.contract.play import KIND_SHIFT
from sim.contract.secrets import SeenBy, Shown
from sim.engine.arm import Arm
from sim.engine.game_text import action_text
from sim.engine.session import Session
from sim.results.summary import Visibility

DEALS: Final = 40
STEPS: Final = 6
"""Positions that are looked at in each game, ever further apart."""
MOST_FIELDS: Final = 60
CLEAR: Final = 5
"""Standard errors, since many relations are tried."""
LEAST_GAP: Final = 0.15

Fields = dict[tuple[str, Any], Any]
"""By name and owner."""


class Sample(NamedTuple):
    seat: int
    true: Fields
    seen: Fields
    guessed: Fields


class Sights:
    def __init__(self, arm: Arm, session: Session, rng: Any) -> None:
        self.arm, self.players, self.samples = arm, arm.rules.players, list[Sample]()
        self.untold, self.looks = dict[int, str](), dict[int, tuple[str, int]]()
        """An example of each kind of action that is secret without being declared so; and of each `Ask` that LOOKS."""
        for number in range(DEALS if arm.plan.facts["hides"] else 0):
            session.begin(number)
            self._note_look(session, number, session.code.foresee(session.state, session.rules, THE_SET_UP, rng, 0))
            for step in range(STEPS):
                if session.state.player < 0:
                    break
                seen = session.view(seat := (number + step) % self.players)
                states = session.state, seen, session.determinize(seen, seat, rng)
                self.samples.append(Sample(seat, *(dict(self._fields(readable(each)[0])) for each in states)))
                for _ in range(1 + step * step):
                    if session.state.player >= 0:
                        self._advance(session, number, rng)

    def _advance(self, session: Session, number: int, rng: Any) -> None:
        action = session.decide()
        heard, kind = session.foresee(action, session.state, rng), action >> KIND_SHIFT
        if not heard & TOLD and kind not in self.untold and kind not in self.arm.secret_kinds:
            is_declared = self.arm.game.play and is_secret_ask(readable(session.state)[0])
            self.untold[kind] = "" if is_declared else action_text(self.arm, session.state, action)
        session.advance(action)
        self._note_look(session, number, heard)

    def _note_look(self, session: Session, number: int, heard: int) -> None:
        if heard & LOOKS and session.state.player >= 0:
            first = session.legal()[0]
            self.looks.setdefault(first >> KIND_SHIFT, (action_text(self.arm, session.state, first), number))

    def _fields(self, state: Any) -> Iterator[tuple[tuple[str, Any], Any]]:
        for field in self.arm.spec.fields:
            for owner, value in items_at(state, field.path[: field.start]):
                is_list = isinstance(value, ArrayView | list) and len(value) in (self.players, self.arm.game.players[1])
                if owner is None and is_list and (field.has_owner or self.arm.game.hide):
                    yield from (((field.name, seat), contents(value[seat])) for seat in range(self.players))
                else:
                    yield (field.name, owner), contents(value)

    def _is_blanked(self, name: str, own: bool) -> bool:
        return any(
            sample.seen.get(place) != value
            for sample in self.samples
            for place, value in sample.true.items()
            if place[0] == name and (place[1] == sample.seat) == own
        )

    def _seen_by(self, field: Field) -> str:
        if not self.arm.game.hide:
            mark: SeenBy = SeenBy.OWNER if isinstance(field.mark, Shown) else field.mark or SeenBy.EVERYBODY
            return mark.value
        own, others = self._is_blanked(field.name, True), self._is_blanked(field.name, False)
        by_seat = any(
            name == field.name and owner is not None for sample in self.samples for name, owner in sample.true
        )
        if not others:
            return "the other seats" if own else SeenBy.EVERYBODY.value
        return str((SeenBy.OWNER if by_seat and not own else SeenBy.NOBODY).value)

    def table(self) -> list[Visibility]:
        return [Visibility(field=field.name, seen_by=self._seen_by(field)) for field in self.arm.spec.fields]

    def followers(self) -> Iterator[tuple[str, str]]:
        """An open field that is not declared `Public`, and what is suspected of it."""
        rows = list(zip(self.arm.spec.fields, self.table()))
        closed = [row.field for _, row in rows if row.seen_by != SeenBy.EVERYBODY.value]
        for name in [
            row.field
            for field, row in rows
            if row.field not in closed and not field.mark and field.path.count(None) < 2
        ][:MOST_FIELDS]:
            if follows := next((other for other in closed[:MOST_FIELDS] if self._follows(name, other)), None):
                advice = "hide it, declare it Public, or count it as an Event"
                yield name, f"every seat sees `{name}`, which follows the secret `{follows}`; {advice}"

    def _follows(self, name: str, secret: str) -> bool:
        """Whether some relation between the two holds more often in truth than when the secret is guessed."""
        gaps: dict[Any, Counter[int]] = defaultdict(Counter)
        for sample in self.samples:
            for (field, owner), hidden in sample.true.items():
                if field == secret and sample.seen.get((field, owner)) != hidden:
                    shown = sample.true.get((name, owner), sample.true.get((name, None)))
                    for relation in _RELATIONS:
                        gaps[relation][
                            relation(shown, hidden) - relation(shown, sample.guessed.get((field, owner)))
                        ] += 1
        return any(
            gap[1] - gap[-1] > max(CLEAR * math.sqrt(gap[1] + gap[-1]), LEAST_GAP * gap.total())
            for gap in gaps.values()
        )


def _length(value: Any) -> int:
    return len(value) if isinstance(value, tuple) else 0


def _numbers(value: Any) -> bool:
    return isinstance(value, tuple) and all(isinstance(item, int | float) for item in value)


_RELATIONS: Final[tuple[Callable[[Any, Any], bool], ...]] = (
    lambda shown, hidden: shown == hidden,
    lambda shown, hidden: isinstance(hidden, tuple) and shown in hidden,
    lambda shown, hidden: isinstance(shown, tuple) and hidden in shown,
    lambda shown, hidden: _length(shown) > 0 < _length(hidden) and not Counter(hidden) - Counter(shown),
    lambda shown, hidden: _length(shown) > 0 < _length(hidden) and shown[-1] in hidden,
    lambda shown, hidden: _numbers(hidden) and shown == sum(hidden),
    lambda shown, hidden: _numbers(hidden) and type(shown) is int and 0 <= shown < len(hidden) and hidden[shown] > 0,
    lambda shown, hidden: _numbers(hidden) and _numbers(shown) and all(a >= b for a, b in zip(shown, hidden)),
)
"""Equal; among; a history of; the total of; and the same for piles that are held as counts."""
