"""Finds a pile or a hand that is declared neither secret nor `Public`, which every bot could therefore read.

The set-up is run a few times as plain Python, under the game's own rules, to see what it shuffles and deals.
"""

import contextlib
import copy
import inspect
import itertools
import re
import weakref
from collections import Counter, deque
from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, Final, NamedTuple

from sim.backends.base import Needs, readable
from sim.backends.choice import plain_steps
from sim.backends.equality import contents, fields_of
from sim.backends.fields import Field, declared_in, is_frozen, is_public, items_at
from sim.backends.memory import ArrayView
from sim.contract.errors import InputError
from sim.contract.play import Rng, start_stream
from sim.contract.records import BaseState, hints_of
from sim.contract.secrets import SeenBy
from sim.engine.arm import Arm
from sim.engine.giveaways import open_choices, open_faces, open_marks, told_by_guesses
from sim.engine.plan import Plan
from sim.engine.score_order import require_order_of_scores
from sim.engine.session import Session
from sim.engine.sides import open_sides
from sim.engine.start import Moves, blank_state
from sim.engine.variables import telling_places, unseen_rolls
from sim.sheets.own import usual_rules

DEALS: Final = 8
GAMES: Final = 3
ACTIONS: Final = 60
"""Of each of those, where the set-up leaves it open."""
_found: "weakref.WeakKeyDictionary[Any, list[str]]" = weakref.WeakKeyDictionary()
_found_ahead = _found.copy()


class Spot(NamedTuple):
    """An undeclared field of some object in the state."""

    name: str
    cls: type
    attribute: str
    by_seat: bool


class _Watching(Rng):
    def __init__(self, seed: int) -> None:
        self.shuffled: list[tuple[Any, Counter[Hashable]]] = []
        start_stream(self, seed)

    def shuffle(self, items: Any) -> None:
        super().shuffle(items)
        self.shuffled.append((items, Counter(map(contents, items))))


def require_declared(arm: Arm, is_read: bool = False) -> None:
    """Unless it `is_read` anyway, a table that plays at random reads nothing."""
    if (is_read or not all(agent.uniform for agent in arm.plan.agents)) and (problems := undeclared(arm)):
        raise InputError("\n".join(problems))
    if (is_read or arm.plan.needs.memory) and (problems := seen_ahead(arm)):
        raise InputError("\n".join(problems))
    require_order_of_scores(arm)
    if arm.start and arm.start.doubts and arm.plan.needs.memory:
        raise InputError("\n".join(arm.start.doubts))


def undeclared(arm: Arm) -> list[str]:
    """A message for each. A game that fails is left for the study to explain."""
    game, plan = arm.game, arm.plan
    if plan.mode == "fast":
        return []
    if game not in _found:
        _found[game] = [*_frozen_secrets(arm)]
        with contextlib.suppress(Exception):
            _found[game] += _Probe(arm).problems() if game.setup or game.play else []
        with contextlib.suppress(Exception):
            _found[game] += open_sides(arm, partial(_at_random, plan))
        with contextlib.suppress(Exception):
            if game.setup or game.play or game.secret:
                session = _at_random(plan, Needs(False, False))
                _found[game] = [*open_faces(arm, session)] or _found[game]  # its advice is the more exact
                _found[game] += open_choices(arm, session) if arm.rules.players > 1 else []
                _found[game] += open_marks(arm, session)
    return _found[game]


def _frozen_secrets(arm: Arm) -> Iterator[str]:
    """A view is a copy of the state that shares all that cannot change."""
    for field in arm.spec.secrets if not arm.game.hide else ():
        for owner in [step.owner for step in field.path if step and is_frozen(step.owner)][:1]:
            yield f"`{field.name}` is secret, so {owner.__name__} cannot be frozen; make it a plain dataclass"


def seen_ahead(arm: Arm) -> list[str]:
    """Likewise, for what only a bot that looks ahead could read."""
    game, plan = arm.game, arm.plan
    if game not in _found_ahead:
        _found_ahead[game] = []
        if plan.mode != "fast" and plan.prepared.has_secrets:
            with contextlib.suppress(Exception):
                session = _at_random(plan, Needs(True, False))
                _found_ahead[game] = telling_places(session) if game.play else []
                _found_ahead[game] += told_by_guesses(arm, session)
    return _found_ahead[game]


def _at_random(plan: Plan, needs: Needs) -> Session:
    agent = replace(plan.agents[0], guide=None, model=None, uniform=True, observes=False, forbidden=0)
    table = replace(plan, agents=(agent,) * len(plan.agents), rotations=1, has_start=False, seen_by=None)
    return Session(table, 0, needs=needs)


class _Probe:
    def __init__(self, arm: Arm) -> None:
        self.arm, self.game, self.fields = arm, arm.game, arm.spec.fields
        tables = [rules for rules in usual_rules(arm.game) if rules.players > 1] or [arm.rules]
        self.rules, self.steps = tables[0], plain_steps(arm.game)
        session = self._session()
        for number in range(DEALS):  # compiled code ends a loop that plain Python would not
            session.begin(number)
        self.deals = [self._deal(self.rules, seed) for seed in range(DEALS)]
        self.largest = self._deal(tables[-1], 0)[0], tables[-1].players

    def _session(self) -> Session:
        return _at_random(self.arm.plan, Needs(False, False))

    def _deal(self, rules: Any, seed: int) -> tuple[Any, _Watching]:
        state, rng = blank_state(self.game, rules.players), _Watching(seed)
        self.steps.setup(state, rules, rng)
        return state, rng

    def spots(self, value: Any, players: int, at: Spot | None = None, depth: int = 0) -> Iterator[tuple[Spot, Any]]:
        """Each list of items, and each single value. Of what every seat has, only the second seat's."""
        if at and any(field.mark and at.name in (field.name, field.name.removesuffix("[]")) for field in self.fields):
            return
        if at and is_public(declared_in(at.cls).get(at.attribute)):
            return
        has_faces = at and any(field.is_secret and field.name.startswith(f"{at.name}[].") for field in self.fields)
        items = list(value.values() if isinstance(value, dict) else value) if _is_list(value) else []
        if at and items and all(_is_list(each) or _is_record(each) for each in items):
            by_seat = not at.by_seat and players > 1 and len(items) in (players, self.game.players[1])
            for item in items[1:2] if by_seat else items if _is_list(items[0]) or self._has_lists(items[0]) else ():
                yield from self.spots(
                    item, players, at._replace(name=f"{at.name}[]", by_seat=at.by_seat or by_seat), depth + 1
                )
            if by_seat or has_faces or _is_list(items[0]):
                return
        if at and not _is_record(value):
            yield at, value
        for name, part in fields_of(value).items() if _is_record(value) and depth < 4 else ():
            if at or name not in hints_of(BaseState):
                inner = Spot(f"{at.name}.{name}" if at else name, _class_of(value), name, bool(at and at.by_seat))
                yield from self.spots(part, players, inner, depth + 1)

    def _has_lists(self, record: Any) -> bool:
        return any(map(_is_list, fields_of(record).values()))

    def visible(self, state: Any, players: int) -> dict[Spot, list[Any]]:
        found: dict[Spot, list[Any]] = {}
        seen = copy.deepcopy(state) if self.game.hide else state
        if self.game.hide:
            self.game.hide(seen, self.rules, 0)
        shown = [(spot, contents(value)) for spot, value in self.spots(seen, players)] if self.game.hide else []
        for spot, value in self.spots(state, players):
            if not self.game.hide or (spot, contents(value)) in shown:
                found.setdefault(spot, []).append(value)
        return found

    def problems(self) -> list[str]:
        deals = [self.visible(state, self.rules.players) for state, _ in self.deals]
        always_by_seat = {spot for spot, _ in self.spots(*self.largest) if spot.by_seat}
        found, doubtful = dict[Spot, bool](), list[Spot]()
        for spot in (spot for spot in deals[0] if all(spot in each for each in deals)):
            values = [each[spot][0] for each in deals]
            by_seat, varies = spot in always_by_seat, len(set(map(contents, values))) > 1
            if not _is_list(values[0]):
                if (
                    by_seat
                    and varies
                    and (spot.attribute in ("card", "hand") or all(map(self._is_from_a_pile, values, self.deals)))
                ):
                    found[spot] = True
            elif varies and (by_seat or (self._is_shuffled(spot, values) and not self._is_on_offer(values))):
                found[spot] = by_seat
            elif not self.game.hide and (by_seat or (varies and self._source_of(values[0], self.deals[0][1]))):
                doubtful.append(spot)
        found |= self._in_play(doubtful)
        return [
            *(self._message(spot, is_hand) for spot, is_hand in found.items()),
            *self._misdeclared(),
            *unseen_rolls(self.arm, self._session()),
        ]

    def _source_of(self, items: Any, rng: _Watching) -> Counter[Hashable] | None:
        held = set(map(contents, items))
        return next((cards for _, cards in reversed(rng.shuffled) if held and held <= cards.keys()), None)

    def _is_shuffled(self, spot: Spot, values: list[Any]) -> bool:
        if isinstance(values[0], dict) and all(list(each) == list(values[0]) for each in values):
            values = [list(each.values()) for each in values]
        rng, items = self.deals[0][1], values[0]
        if len({frozenset(Counter(map(contents, each)).items()) for each in values}) == 1:
            return len(set(map(contents, items))) > 2 or any(items is each for each, _ in rng.shuffled)
        source = self._source_of(items, rng)
        is_most = source is not None and 2 * len(items) > source.total()
        are_counts = all(type(item) is int for each in values for item in each) and len(set(map(sum, values))) == 1
        has_secrets = bool(self.game.hide or self.arm.spec.secrets)  # if not, all see what a deck of counts has lost
        is_named = "deck" in spot.attribute.split("_") and (has_secrets or not are_counts)
        return is_most or is_named or any(items is each for each, _ in rng.shuffled)

    def _is_on_offer(self, values: list[Any]) -> bool:
        """Whether the legal actions name each of its cards in turn, as in a draft from an open row."""
        for (state, _), items in zip(self.deals, values):
            self.steps.legal(state, self.rules, moves := Moves())
            named = (part for action in moves for part in _parts(action))
            if not all(card in named for card in map(contents, items)):
                return False
        return True

    def _is_from_a_pile(self, value: Any, deal: tuple[Any, _Watching]) -> bool:
        """Whether a seat's single card was dealt from a deck that is still in the state. A role or a start is not."""
        state, rng = deal
        piles = [
            each for field in self.fields for _, each in items_at(state, field.path[: field.start]) if _is_list(each)
        ]
        kept = (
            cards
            for items, cards in rng.shuffled
            if any(items is pile for pile in piles) and len(items) < cards.total()
        )
        return any(contents(value) in cards for cards in kept)

    def _in_play(self, spots: list[Spot]) -> dict[Spot, bool]:
        """Hands that are only filled later, and piles that are known by being drawn from one end."""
        piles = [field for field in self.fields if field.mark is SeenBy.NOBODY]
        has_hands = any(field.has_owner and field.path[-1] is None for field in self.fields)
        spots = [spot for spot in spots if not spot.by_seat or (piles and (not has_hands or "hand" in spot.attribute))]
        drawn, used, from_an_end, otherwise = set[Spot](), set[Spot](), Counter[Spot](), set[Spot]()
        for (before, old_piles, offered, for_sale), (after, new_piles, *_) in self._steps(piles) if spots else ():
            for spot in (spot for spot in spots if spot in before and spot in after):
                old, new = before[spot], after[spot]
                elsewhere = {item for items in before.values() for item in items}
                if (Counter(new) - Counter(old)).keys() & (old_piles - new_piles).keys() - elsewhere - for_sale:
                    drawn.add(spot)
                if "hand" in spot.attribute or (old and set(old) <= offered):
                    used.add(spot)
                if len(old) > 2 and new != old:
                    is_end = len(new) < len(old) and new in (old[: len(new)], old[len(old) - len(new) :])
                    from_an_end[spot] += is_end and not set(old) <= offered
                    otherwise |= set() if is_end else {spot}
        hands = {spot: True for spot in spots if spot.by_seat and spot in drawn & used}
        return hands | {
            spot: False for spot in spots if not spot.by_seat and from_an_end[spot] > 4 and spot not in otherwise
        }

    def _steps(self, piles: list[Field]) -> Iterator[tuple[Any, Any]]:
        session = self._session()
        for number in range(GAMES):
            yield from itertools.pairwise(self._positions(session, number, piles))

    def _positions(self, session: Session, number: int, piles: list[Field]) -> Iterator[Any]:
        session.begin(number)
        for _ in range(ACTIONS):
            if session.state.player < 0:
                return
            state, *actions = readable(session.state, *session.legal())
            lists = {
                spot: tuple(map(contents, each))
                for spot, each in self.spots(state, session.rules.players)
                if _is_list(each)
            }
            hidden = Counter(contents(item) for field in piles for _, item in items_at(state, field.path))
            offered = {part for action in actions for part in _parts(action)}
            shown = (each for field in self.fields if not field.is_secret for _, each in items_at(state, field.path))
            yield lists, hidden, offered, offered & {contents(item) for row in filter(_is_list, shown) for item in row}
            session.advance(session.decide())

    def _misdeclared(self) -> Iterator[str]:
        for field in (field for field in self.fields if field.is_secret and not self.game.hide):
            owners = [owner for owner, _ in items_at(self.deals[0][0], field.path) if isinstance(owner, int)]
            if field.has_owner and max(owners, default=0) >= self.game.players[1]:
                advice = "keep each seat's in a list of their own, within a list that has an item for each seat"
                yield f"{field.name} is Private, but the first list on the way to it is not by seat; {advice}"
            tables = [[each for _, each in items_at(state, field.path[: field.start])] for state, _ in self.deals]
            keys = {tuple(contents(list(each)) for each in table if isinstance(each, dict)) for table in tables}
            if not field.has_owner and len(field.path) > field.start and len(keys) > 1:
                advice = "give it the same keys in every game, with None where there is nothing"
                yield f"`{field.name}` is Hidden, but every seat sees its keys, which are chosen at random; {advice}"

    def _message(self, spot: Spot, is_hand: bool) -> str:
        what = "a rival's hand" if is_hand else "a shuffled pile"
        hint = declared_in(spot.cls).get(spot.attribute)
        text = re.sub(r"(?:[\w<>]+\.)+(?=\w)", "", inspect.formatannotation(hint)) if hint else "list"
        text = re.sub(r"Annotated\[int, '([bhi])'\]", lambda found: f"I{8 << 'bhi'.index(found[1])}", text)
        secret = (
            "blank it in `hide`"
            if self.game.hide
            else f"write `{spot.attribute}: {'Private' if is_hand else 'Hidden'}[{text}]`"
        )
        secret += ", or `Hidden` if it is no seat's own" * (is_hand and not self.game.hide)
        return (
            f"`{spot.name}` looks like {what}, and bots could read it. In the class {spot.cls.__name__}, {secret};"
            f" or, if everybody sees it, write `{spot.attribute}: Public[{text}]`"
        )


def _is_list(value: Any) -> bool:
    return isinstance(value, list | deque | set | dict | ArrayView)


def _is_record(value: Any) -> bool:
    """One whose fields can change, unlike most cards."""
    is_fixed = is_frozen(type(value)) or hasattr(value, "model_fields_set") or hasattr(value, "_name_")
    return not (is_fixed or _is_list(value) or isinstance(value, str | int)) and bool(fields_of(value))


def _class_of(record: Any) -> type:
    return getattr(getattr(record, "_layout", None), "source", None) or type(record)


def _parts(action: Any) -> list[Hashable]:
    parts = action if isinstance(action, tuple) else fields_of(action).values()
    return [contents(action), *map(contents, parts)]
