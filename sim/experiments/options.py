"""The options that every study takes."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Final

from sim.contract.bot import Bot
from sim.contract.errors import InputError
from sim.engine.arm import Arm
from sim.plugins.catalog import Carried
from sim.variants.arms import first_arm, player_counts
from sim.variants.input_copies import InputCopies
from sim.variants.syntax import (
    Setting,
    count_of,
    decks_of,
    key_and_text,
    players_of,
    precision_of,
    settings_of,
    split,
    value_of,
)
from sim.variants.variant import Target, Variant, load_variant

USUAL_GAMES: Final = 100_000
USUAL_LEARNED_GAMES: Final = 10_000
"""With more, the luck of its training would outweigh that of the deals."""
USUAL_SEARCH_GAMES: Final = 500
SLOW: Final = 20
"""From this declared cost on, a bot gets the numbers of games that a tree search does."""

Settings = Mapping[str, Any] | Sequence[str] | str


def read_settings(given: Settings, option: str = "--set") -> list[Setting]:
    """From a mapping, or from texts such as `a=1;b=2`."""
    if isinstance(given, Mapping):
        return settings_of(given)
    parts = [part for text in ([given] if isinstance(given, str) else given) for part in split(text, ";") if part]
    pairs = [key_and_text(part, option) for part in parts]
    return [setting for key, text in pairs for setting in settings_of({key: value_of(text)})]


@dataclass(frozen=True)
class Options:
    players: int | str | Sequence[int] | None = None
    bots: str | Bot | Sequence[str | Bot] | None = None
    rotate: bool = True
    set: Settings = ()
    games: int | float | str | None = None
    precision: float | str | None = None
    seed: int | None = None
    tension: bool = False
    decks: str | Sequence[str | os.PathLike[str]] | None = None
    copies: InputCopies | None = None
    """Takes a copy of each variant, for the study's folder."""
    carried: Carried | None = None

    def __post_init__(self) -> None:
        if self.games is not None and self.precision is not None:
            raise InputError("give --games or --precision, not both")
        if not (isinstance(self.base_seed, int) and 0 <= self.base_seed < 2**63):
            raise InputError(f"--seed {self.seed}: give a whole number from 0 to {2**63 - 1}")
        self.half_width, self.games_or(1)

    @property
    def base_seed(self) -> int:
        return 0 if self.seed is None else self.seed

    @property
    def half_width(self) -> float | None:
        return None if self.precision is None else precision_of(self.precision)

    def games_or(self, usual: int) -> int:
        return usual if self.games is None else count_of(self.games)

    def games_for(self, arms: Iterable[Arm], usual: int = USUAL_GAMES) -> int:
        """As asked for; else a number that takes seconds, or minutes with a tree search."""
        most = [USUAL_SEARCH_GAMES if is_slow(arm) else USUAL_LEARNED_GAMES if arm.learns else usual for arm in arms]
        return self.games_or(min([usual, *most]))

    def variant(self, target: Target) -> Variant:
        return self.applied(load_variant(target))

    def applied(self, variant: Variant) -> Variant:
        variant = replace(variant, source=replace(variant.source, carried=self.carried))
        players = variant.players if self.players is None else players_of(self.players)
        variant = variant if self.bots is None else variant.with_bots(self.bots)
        variant = variant if self.decks is None else replace(variant, decks=decks_of(self.decks))
        return self.keeping(replace(variant, players=players, rotate=self.rotate).changed(read_settings(self.set)))

    def keeping(self, variant: Variant) -> Variant:
        if self.copies:
            self.copies.add(variant)
        return variant


def require_effort(effort: float) -> None:
    if not 0.001 <= effort <= 1000:
        raise InputError(f"--effort {effort}: give a number from 0.001 to 1000")


def is_slow(arm: Arm) -> bool:
    return any(player.cost >= SLOW for player in arm.players)


def one_arm(target: Target, options: Options, baseline: Target | None = None) -> Arm:
    """With a `baseline`, as it is in a comparison with that."""
    variant = options.variant(target)
    if baseline is not None:
        variant = variant.adapted(replace(options, set=()).variant(baseline), options.base_seed)
    if len(player_counts(variant)) > 1:
        raise InputError("one game has one player count; give --players a single number")
    return first_arm(variant)
