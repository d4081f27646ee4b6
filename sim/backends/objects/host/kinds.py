"""The kinds of action of a game of objects: the names that its actions begin with, as found by play at random."""

import contextlib
from collections import Counter
from collections.abc import Sequence
from enum import Enum
from functools import lru_cache
from typing import Any, Final, NamedTuple

from sim.backends.base import OTHER
from sim.backends.objects.host.contents import contents_of
from sim.backends.objects.host.trial import Trial
from sim.backends.objects.host.units import ObjectUnit, game_unit, usual_rules
from sim.backends.routines import CompiledFault
from sim.contract.game import AnyGame
from sim.contract.play import MAX_KINDS
from sim.contract.sheets import slug

GAMES: Final = 150
LONGEST: Final = 1000
ACTIONS: Final = 20_000
"""For each player count, at most about."""
_ELSE: Final = "\0"


class Kinds(NamedTuple):
    names: list[str]
    numbers: dict[Any, int]
    """The kind of each head. The first is that of every other."""

    def numbered_as(self, names: Sequence[str]) -> dict[Any, int]:
        """Whatever is not among these names is of their last kind."""
        places = [names.index(name) if name in names[:-1] else len(names) - 1 for name in self.names]
        return {head: places[number] if number >= 0 else number for head, number in self.numbers.items()}


def kinds_of(game: AnyGame) -> Kinds:
    return _kinds_of(game, game_unit(game))


@lru_cache(maxsize=64)
def _kinds_of(game: AnyGame, unit: ObjectUnit) -> Kinds:
    if game.kinds:
        numbers = {head: int(kind) for kind in game.kinds for head in (kind, kind.name.lower())}
        return Kinds(game.kind_names, {_ELSE: -1, **numbers})
    met = _heads(game, unit)
    named = {head: _name(head, unit) for head in met if head is not None}
    if len(set(named.values())) >= MAX_KINDS:
        named = {head: name.partition("_")[0] for head, name in named.items()}
    rest = "move" if None in met or not named else OTHER
    often = Counter[str]()
    for head, name in named.items():
        often[name] += met[head] + 1
    names = [*sorted(name for name, _ in often.most_common(MAX_KINDS - 1) if name != rest), rest]
    return Kinds(
        names, {_ELSE: len(names) - 1, **{head: names.index(name) for head, name in named.items() if name in names}}
    )


def _name(head: Any, unit: ObjectUnit) -> str:
    if type(head) is int:
        return slug(unit.program.registry.by_number[head].source.__name__)
    return slug(head.name if isinstance(head, Enum) else head) or OTHER


def _heads(game: AnyGame, unit: ObjectUnit) -> Counter[Any]:
    """How often each was offered. A game that fails is left for the study to explain."""
    met = Counter[Any](dict.fromkeys(unit.program.heads, 0))
    for rules in [] if unit.problem else usual_rules(game):
        trial, actions = Trial(contents_of(game, unit, rules, {_ELSE: 0}), rules), 0
        with contextlib.suppress(CompiledFault):
            for _ in range(GAMES):
                s = trial.begin()
                trial.space.call("count_heads", s, trial.rules, trial.rng, LONGEST)
                heads = trial.space.decoder().value(s.roots.pools)
                met.update(heads)
                actions += min(sum(heads.values()), LONGEST) // 4
                if actions > ACTIONS:
                    break
    return met
