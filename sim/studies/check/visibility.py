"""What each seat can see of a state, found by setting its views beside the truth; and the signs of a leak."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from enum import Enum
from typing import Any, Final, NamedTuple

from sim.backends.base import readable
from sim.backends.equality import fields_of
from sim.backends.memory import ArrayView
from sim.contract.records import BaseState, hints_of
from sim.contract.sheets import Row
from sim.engine.session import Session
from sim.results.summary import Visibility

DEALS: Final = 40
STEPS: Final = 6
"""Positions that are looked at in each game, ever further apart."""
SHORTEST_DECK: Final = 6
MOST_FIELDS: Final = 60
CLEAR: Final = 5
"""Standard errors, since many relations are tried."""
LEAST_GAP: Final = 0.15

Place = tuple[str, int | None]
"""A field, as in `seats[].hand`, and the seat that it belongs to."""
Fields = dict[Place, Any]


class Sample(NamedTuple):
    seat: int
    true: Fields
    seen: Fields
    guessed: Fields


def _plain(value: Any, depth: int = 0) -> Any:
    """As tuples, dicts and single values."""
    if isinstance(value, str | int | float | Enum | None) or depth > 5:
        return value if depth <= 5 else None
    if isinstance(value, ArrayView | list | tuple | deque):
        return tuple(_plain(item, depth + 1) for item in value)
    if isinstance(value, set | frozenset):
        return tuple(sorted((_plain(item, depth + 1) for item in value), key=repr))
    if isinstance(value, dict):
        return tuple((_plain(key, depth + 1), _plain(item, depth + 1)) for key, item in value.items())
    return tuple(_plain(item, depth + 1) for item in fields_of(value).values())


def _is_record(value: Any) -> bool:
    return not isinstance(value, str | Enum | ArrayView | tuple | Row) and bool(fields_of(value))


class Sights:
    def __init__(self, session: Session, rng: Any, most_players: int, smaller: "Sights | None" = None) -> None:
        """`smaller` is a look at a table of fewer seats."""
        self.players, self._most = session.rules.players, most_players
        self.samples: list[Sample] = []
        self.starts: list[Fields] = []
        self.changes: set[str] = set()
        self.shrinks: set[str] = set()
        self._uneven: set[str] = set(smaller._uneven if smaller else ())
        """Lists that only happen to have as many items as there are seats."""
        self._look(session, rng)
        if self._uneven & {
            name.removesuffix("[]").partition("[].")[0] for name, owner in self.places if owner is not None
        }:
            self._look(session, rng)

    def _look(self, session: Session, rng: Any) -> None:
        self.samples, self.starts, self.changes, self.shrinks = [], [], set(), set()
        for number in range(DEALS):
            session.begin(number)
            self.starts.append(first := self._fields(session.state))
            for step in range(STEPS):
                if session.state.player < 0:
                    break
                seat = (number + step) % self.players
                seen = session.view(seat)
                true, guessed = self._fields(session.state), self._fields(session.determinize(seen, seat, rng))
                self.samples.append(Sample(seat, true, self._fields(seen), guessed))
                self.changes |= {name for (name, owner), value in true.items() if value != first.get((name, owner))}
                self.shrinks |= {
                    place[0] for place, value in true.items() if _length(value) < _length(first.get(place))
                }
                for _ in range(1 + step * step):
                    if session.state.player >= 0:
                        session.advance(session.decide())
        self.places = list(dict.fromkeys(place for sample in self.samples for place in sample.true))

    def _fields(self, state: Any) -> Fields:
        own = {name: value for name, value in fields_of(readable(state)[0]).items() if name not in hints_of(BaseState)}
        return {place: value for name, each in own.items() for place, value in self._split(name, None, each)}

    def _split(self, name: str, owner: int | None, value: Any, depth: int = 0) -> Iterator[tuple[Place, Any]]:
        cards = isinstance(value, list) and any(isinstance(item, Row) for item in value)
        sizes = (self.players,) if cards else (self.players, self._most)
        listed = isinstance(value, ArrayView | list) and self.players > 1 and len(value) in sizes
        if isinstance(value, list) and not listed:
            self._uneven.add(name)
        if (
            owner is None
            and name not in self._uneven
            and (listed or (isinstance(value, dict) and list(value) == list(range(self.players))))
        ):
            for seat in range(self.players):
                yield from self._split(f"{name}[]", seat, value[seat], depth)
        elif depth < 2 and _is_record(value) and (name.endswith("[]") or not hasattr(value, "name")):
            for field, part in fields_of(value).items():
                yield from self._split(f"{name}.{field}", owner, part, depth + 1)
        else:
            yield (name, owner), _plain(value)

    def _blanked(self, name: str, own: bool) -> bool:
        return any(
            sample.seen.get(place) != value
            for sample in self.samples
            for place, value in sample.true.items()
            if place[0] == name and (place[1] == sample.seat) == own
        )

    def table(self) -> list[Visibility]:
        rows = []
        for name, by_seat in dict.fromkeys((name, owner is not None) for name, owner in self.places):
            own, others = by_seat and self._blanked(name, True), self._blanked(name, False)
            seen_by = "every seat" if not (own or others) else "the other seats" if not others else "no seat"
            rows.append(Visibility(field=name, seen_by="its owner" if by_seat and others and not own else seen_by))
        return rows

    def leaks(self) -> Iterator[tuple[str, str]]:
        """The field, and what is suspected of it."""
        table = self.table()
        open_ = [row.field for row in table if row.seen_by == "every seat"][:MOST_FIELDS]
        closed = [row.field for row in table if row.seen_by != "every seat"][:MOST_FIELDS]
        for name in open_:
            if self._is_shuffled(name):
                yield name, f"`{name}` looks like a shuffled deck, and every seat sees its order; declare it Hidden"
            elif follows := next((other for other in closed if self._follows(name, other)), None):
                yield (
                    name,
                    f"every seat sees `{name}`, which follows the secret `{follows}`; hide it, or count it as an Event",
                )
            elif self._is_dealt(name):
                yield (
                    name,
                    f"`{name}` is dealt at random, and each seat sees its rivals'; if secret, declare it Private",
                )

    def _at_start(self, name: str) -> list[Any]:
        return [value for start in self.starts for (field, _), value in start.items() if field == name]

    def _is_shuffled(self, name: str) -> bool:
        orders = [value for value in self._at_start(name) if _length(value) >= SHORTEST_DECK]
        if len(orders) < DEALS or len(set(orders)) < DEALS // 2 or len({order[0] for order in orders}) < 3:
            return False
        same_cards = len({frozenset(Counter(order).items()) for order in orders}) == 1
        return name in self.shrinks or (same_cards and name not in self.changes)

    def _is_dealt(self, name: str) -> bool:
        """At the start, and not only as a result of some role that the seat keeps."""
        kept = [place for place in self.starts[0] if place[1] == 0 and place[0] not in self.changes]
        by_role = defaultdict(set)
        for start in self.starts:
            by_role[tuple(start.get(place) for place in kept)].add(start.get((name, 0)))
        return name in self.changes and max(map(len, by_role.values())) >= 4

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
