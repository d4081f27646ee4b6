"""How to refill each secret field, as found by play at random.

Cards that only move about can be counted: a seat knows which it has not seen, though not where they are. Such items are
put in a *pool* and dealt out again. A secret bid or die cannot be worked out so, and a pool would give it away. It is
*guessed* instead, from the values that the field was seen to take.
"""

import contextlib
import copy
import dataclasses
import itertools
import weakref
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from enum import Enum
from random import Random
from typing import Any, Final, NamedTuple

from sim.backends.base import Kinds
from sim.backends.fields import Field as SecretField
from sim.backends.fields import shown_by, state_fields
from sim.backends.layout import layout_of
from sim.backends.objects.host.contents import Secret, contents_of
from sim.backends.objects.host.trial import Trial
from sim.backends.objects.host.units import ObjectUnit
from sim.backends.packing import to_bytes
from sim.backends.routines import CompiledFault
from sim.contract.errors import InputError
from sim.contract.game import AnyGame
from sim.contract.play import KIND_SHIFT
from sim.contract.records import BaseState, hints_of
from sim.contract.rules import BaseRules
from sim.contract.secrets import Shown

DEALS: Final = 24
STEPS: Final = 240
LONGEST: Final = 80
TRIED: Final = 4
"""Actions at each step, each with two throws of the dice."""
GUESSES: Final = 200
SURVEYS_KEPT: Final = 8
"""For each game. Most arms of a study differ only in their bots."""
_PLAIN: Final = (int, str, float, type(None), Enum)

Items = list[list[tuple[Hashable, int]]]
"""For each secret, what each of its items is, and whose."""


class Secrets(NamedTuple):
    fields: list[SecretField]
    refills: list[Secret]
    kinds: frozenset[int]
    """The kinds of action that a bystander cannot tell from some other action."""


_last_surveys: "weakref.WeakKeyDictionary[ObjectUnit, dict[Any, tuple[Secrets, dict[int, Any]]]]"
_last_surveys = weakref.WeakKeyDictionary()


def secrets_of(game: AnyGame, unit: ObjectUnit, rules: BaseRules, kinds: Kinds) -> Secrets:
    fields = [] if game.hide else [each for each in state_fields(game.state) if each.is_secret]
    bare = [
        Secret(
            tuple(
                unit.program.registry.of("instance", step.owner).fields.index(step.name) if step else -1
                for step in field.path
            ),
            field.has_owner,
        )
        for field in fields
    ]
    if not fields or unit.problem:
        return Secrets(fields, [each._replace(pool=at) for at, each in enumerate(bare)], frozenset())
    contents = contents_of(game, unit, rules, kinds, bare)
    key = game, contents.image, to_bytes(layout_of(BaseRules), rules)
    last = _last_surveys.setdefault(unit, {})
    if key not in last:
        if len(last) == SURVEYS_KEPT:
            del last[next(iter(last))]
        last[key] = _surveyed(_Survey(Trial(contents, rules), fields, game.players[1]), bare), contents.originals
    secrets, originals = last[key]
    # A guess may hold a card of the rules that were surveyed. It must hold the same card of these.
    swaps = {id(old): contents.originals[word] for word, old in originals.items()}
    return secrets._replace(refills=copy.deepcopy(secrets.refills, swaps))


def _surveyed(survey: "_Survey", bare: list[Secret]) -> Secrets:
    fields = survey.fields
    with contextlib.suppress(CompiledFault):  # the study will come to it
        survey.play()
    refills = [each._replace(guesses=survey.guesses(at)) for at, each in enumerate(bare)]
    for group in survey.groups():
        by_owner = survey.is_known(group, True)
        for at in group if by_owner or survey.is_known(group, False) else ():
            refills[at] = refills[at]._replace(pool=group[0], by_owner=by_owner)
    for at, field in enumerate(fields):
        if isinstance(field.mark, Shown):
            refills[at] = Secret(bare[at].path, True, guesses=(({},),) * 4, shows=shown_by(field, fields))
    return Secrets(fields, refills, frozenset(survey.secret_kinds))


def likeness(value: Any) -> Hashable:
    """The same for two values that hold the same."""
    if isinstance(value, _PLAIN):
        return value
    if isinstance(value, dict):
        return frozenset((likeness(key), likeness(item)) for key, item in value.items())
    if isinstance(value, set | frozenset):
        return frozenset(map(likeness, value))
    if hasattr(value, "__len__") and not hasattr(value, "model_fields") and hasattr(value, "count"):
        return tuple(map(likeness, value))
    parts = {name: getattr(value, name, None) for name in (*getattr(value, "__dict__", ()), *hints_of(type(value)))}
    return type(value).__name__, tuple(each if isinstance(each, Enum | str | int) else None for each in parts.values())


class _Survey:
    def __init__(self, trial: Trial, fields: list[SecretField], most_players: int) -> None:
        self.trial, self.fields, self.most_players = trial, fields, most_players
        self.starts: list[tuple[Items, Counter[Hashable]]] = []
        """Each deal's secrets, and the items that are in view."""
        self.alike: list[list[Items]] = []
        """A position, and then states that follow from it and look the same to a bystander."""
        self.values: list[list[Any]] = [[] for _ in fields]
        self.met: list[set[Hashable]] = [set() for _ in fields]
        self.secret_kinds: set[int] = set()

    def items(self, s: Any, kept: bool = False) -> Items:
        space, found = self.trial.space, []
        for at, field in enumerate(self.fields):
            listed = space.decoder().value(space.call("secret_items", s, at))
            if field.has_owner and max(listed[1::3], default=0) >= self.most_players:
                advice = "keep each seat's in a list of their own, within a list that has an item for each seat"
                raise InputError(
                    f"{field.name} is Private, but the first list on the way to it is not by seat; {advice}"
                )
            found.append(list(zip(map(likeness, listed[::3]), listed[1::3], strict=True)))
            self.met[at].update(item for item, _ in found[-1])
            self.values[at] += zip(listed[::3], listed[2::3], strict=True) if kept else ()
        return found

    def play(self) -> None:
        trial, deals = self.trial, [self.trial.begin() for _ in range(DEALS)]
        for s in deals:
            seen = trial.space.new_state()
            trial.space.call("view", seen, s, trial.rules, -2)
            self.starts.append((self.items(s, True), Counter(map(likeness, _in_view(trial.space.read(seen)[0], True)))))
        s, length = deals.pop(), 0
        for _ in range(STEPS):
            if s.player < 0 or length == LONGEST:
                s, length = trial.begin(), 0
            else:
                s, length = self.step(s), length + 1

    def step(self, s: Any) -> Any:
        trial, codes = self.trial, self.trial.legal(s)
        first = trial.rng.below(len(codes))
        tried = [*codes[first:], *codes[:first]][:TRIED]
        outcomes = defaultdict(list)
        for code in tried * 2:
            new = trial.after(s, code)
            outcomes[trial.public_hash(new)].append((code, new, trial.space.call("state_hash", new)))
        for group in outcomes.values():
            if len(unlike := {whole: new for _, new, whole in group}) > 1:
                before, after = self.items(s), {whole: self.items(new) for whole, new in unlike.items()}
                self.alike.append([before, *after.values()])
                for (a, _, first), (b, _, second) in itertools.combinations(group[: TRIED + 1], 2):
                    if a != b and self.tells(s, before, (a, after[first]), (b, after[second])):
                        self.secret_kinds |= {a >> KIND_SHIFT, b >> KIND_SHIFT}
        chosen = next(iter(outcomes.values()))[0][1]
        self.items(chosen, True)
        return chosen

    def tells(self, s: Any, before: Items, *outcomes: tuple[int, Items]) -> bool:
        """Whether knowing which of two actions was taken would give away a secret that it has just set."""
        (a, first), (b, second) = outcomes
        if {a >> KIND_SHIFT, b >> KIND_SHIFT} <= self.secret_kinds:
            return False
        changed = {
            item
            for field, *held in zip(self.fields, before, first, second, strict=True)
            if held[1] != held[2] and not isinstance(field.mark, Shown)
            for item, _ in _brought_in(*map(Counter, held))
        }
        if not changed:
            return False
        _, *actions = self.trial.space.read(s, a, b)
        parts = [
            {likeness(part) for part in (action, *_in_view([action]), *(action if type(action) is tuple else ()))}
            for action in actions
        ]
        return a >> KIND_SHIFT != b >> KIND_SHIFT or bool(changed & (parts[0] ^ parts[1]))

    def guesses(self, at: int) -> tuple[tuple[Any, ...], ...]:
        found, random = [], Random(0)
        for ends in range(4):
            values = [value for value, its in self.values[at] if its == ends] or [value for value, _ in self.values[at]]
            found.append(tuple(random.sample(values, min(len(values), GUESSES))))
        return tuple(found)

    def groups(self) -> list[list[int]]:
        """Secrets between which items may move: those of one type, with values in common."""
        groups: list[list[int]] = []
        for at, field in enumerate(self.fields):
            if not isinstance(field.mark, Shown):
                near = [group for group in groups if any(self._mix(at, other) for other in group)]
                groups = [*(group for group in groups if group not in near), sorted([at, *itertools.chain(*near)])]
        return groups

    def _mix(self, a: int, b: int) -> bool:
        types = {self.fields[a].item, self.fields[b].item}
        return (len(types) == 1 or Any in types) and bool(self.met[a] & self.met[b])

    def is_known(self, group: list[int], by_owner: bool) -> bool:
        """Whether anyone could work out what these secrets hold between them, or what each seat's do."""
        met = set().union(*(self.met[at] for at in group))

        def held(items: Items) -> Counter[Hashable]:
            return Counter((item, owner) if by_owner else item for at in group for item, owner in items[at])

        if by_owner and not all(
            0 <= owner < self.trial.rules.players for each in self._all() for at in group for _, owner in each[at]
        ):
            return False
        totals = [held(items) for items, _ in self.starts]
        with_open = [held(items) + Counter({each: shown[each] for each in met}) for items, shown in self.starts]
        conserved = _all_equal(totals) or (not by_owner and _all_equal(with_open))
        unseen = (
            _brought_in(held(before), held(first), held(other)) for before, first, *rest in self.alike for other in rest
        )
        return bool(self.starts) and conserved and not any(unseen)

    def _all(self) -> Iterator[Items]:
        yield from (items for items, _ in self.starts)
        yield from (items for each in self.alike for items in each)


def _brought_in(before: Counter[Any], ours: Counter[Any], theirs: Counter[Any]) -> Counter[Any]:
    """How two outcomes differ, beyond which of the old items are gone. A card that is scrapped is taken to be shown."""
    return (ours - theirs - before) + (theirs - ours - before)


def _all_equal(counts: list[Counter[Hashable]]) -> bool:
    return all(each == counts[0] for each in counts)


def _in_view(value: Any, top: bool = False, depth: int = 0) -> Iterator[Any]:
    """Everything in a state that could be a card: what its lists hold, and its fields other than numbers."""
    if isinstance(value, _PLAIN) or depth > 6:
        return
    if isinstance(value, dict):
        parts, listed = list(value.values()), False
    elif isinstance(value, list | set | tuple) or hasattr(value, "popleft"):
        parts, listed = list(value), not isinstance(value, tuple)
    else:
        names = [*getattr(value, "__dict__", ()), *(each.name for each in _dataclass_fields(value))]
        own = [name for name in dict.fromkeys(names) if not (top and name in hints_of(BaseState))]
        parts, listed = [getattr(value, name, None) for name in own], False
    for part in parts:
        if listed or type(part) not in (int, bool):
            yield part
        yield from _in_view(part, False, depth + 1)


def _dataclass_fields(value: Any) -> Any:
    return dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
