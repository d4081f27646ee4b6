"""A plan as it is typed, such as `buy.sieve=1+buy.croft@12+buy.chaff=0`, and as the engine gets it."""

import re
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, Final, NamedTuple

from sim.backends.abi import Ban, Following
from sim.backends.layout import Vector, layout_of
from sim.backends.memory import allocate, array_of, whole_numbers
from sim.backends.menus import MenuRule, Use
from sim.contract.errors import InputError, unknown
from sim.contract.sheets import slug
from sim.engine.bans import NO_ACTION, Pattern

ALWAYS: Final = 1 << 30
MOST_RULES: Final = 1000


class Rule(NamedTuple):
    label: str
    """A kind of action, or KIND.NAME."""
    most: int = ALWAYS
    start: int = 0

    def __str__(self) -> str:
        return self.label + f"={self.most}" * (self.most < ALWAYS) + f"@{self.start}" * (self.start > 1)


Rules = tuple[Rule, ...]


def can_be_typed(label: str) -> bool:
    return not re.search(r"""[=@+:,"\[\]{}]""", label)


def read_plan(text: str) -> Rules:
    found = [re.fullmatch(r"([^=@]+)(?:=(\d{1,8}))?(?:@(\d{1,8}))?", part.strip()) for part in text.split("+")]
    if not all(found) or len(found) > MOST_RULES:
        raise InputError(f"plan={text[:200]}: write up to {MOST_RULES:,} rules, like buy.sieve=1+buy.croft@12")
    return tuple(Rule(slug(each[1]), int(each[2] or ALWAYS), int(each[3] or 0)) for each in found if each)


def plan_text(rules: Rules) -> str:
    return "+".join(map(str, rules))


class Menus(NamedTuple):
    """One bot's plans, which the deals go round."""

    patterns: tuple[Pattern, ...]
    plans: tuple[tuple[tuple[int, int, int], ...], ...]
    labels: tuple[str, ...]

    def linked(self, game: Any, shared: Any) -> Any:
        following = allocate(layout_of(Following))
        following.game, following.shared, menu = game, shared, following.menu
        following.patterns = array_of(Ban, [each._asdict() for each in (NO_ACTION, *self.patterns)])
        rules = whole_numbers([rule for plan in self.plans for rule in plan] or [(0, 0, 0)])
        menu.rules = allocate(Vector(layout_of(MenuRule), len(rules) // 3), bytes(rules._bytes))
        menu.plans, menu.firsts = len(self.plans), whole_numbers([*accumulate(map(len, self.plans), initial=0)])
        menu.labels = len(self.patterns) + 1
        menu.uses = allocate(Vector(layout_of(Use), menu.labels))
        return following


def menus_for(plans: Sequence[Rules], watched: Sequence[str], known: Mapping[str, Pattern]) -> Menus:
    """`watched` labels are counted, though no rule mentions them. A card's label comes before that of its kind."""
    labels = sorted({*watched, *(rule.label for plan in plans for rule in plan)}, key=lambda at: ("." not in at, at))
    for label in (each for each in labels if each not in known):
        raise InputError(f"plan: {unknown('action', label, known)}")
    numbers = {label: at + 1 for at, label in enumerate(labels)}
    numbered = tuple(tuple((numbers[label], most, start) for label, most, start in plan) for plan in plans)
    return Menus(tuple(known[label] for label in labels), numbered, tuple(labels))
