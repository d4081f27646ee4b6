"""The `Backend` of a game of numbers and arrays. A state is one block, and an action is its own code."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Final, Self

from sim.backends.arrays import adapter
from sim.backends.arrays.catalogue import Listing
from sim.backends.arrays.observing import observing_unit
from sim.backends.base import Kinds, Needs, Observed, bot_mode, mode_for
from sim.backends.fields import state_fields
from sim.backends.layout import LARGEST_STATE, Layout, Struct, Vector, layout_of
from sim.backends.lookups.tables import Deck
from sim.backends.memory import ArrayView, RecordView, allocate
from sim.backends.observation import Catalogue
from sim.backends.routines import Mode, Unit
from sim.backends.spec import GameSpec, cards_of
from sim.backends.usage import usage_of
from sim.contract.bot import BaseParams, Bot
from sim.contract.errors import InputError
from sim.contract.game import AnyGame
from sim.contract.primitives import copy
from sim.contract.rules import BaseRules

_TYPES: Final = {"b": "I8", "h": "I16", "i": "I32", "q": "int", "w": "int of 128 bits", "d": "float", "?": "bool"}


class ArrayBackend:
    account = "It is compiled as numbers and arrays, which is the faster of the two ways."

    def __init__(self, game: AnyGame) -> None:
        self._game, self.max_moves = game, game.max_moves

    def spec(self, rules: BaseRules | None) -> GameSpec:
        cards, kinds = cards_of(rules) if rules else {}, tuple(self._game.kind_names)
        return GameSpec(state_fields(self._game.state), cards, kinds, True, frozenset(), set())

    def mode(self, bot: Bot | None = None) -> Mode:
        return bot_mode(bot, self._game) if bot else mode_for(self._game)

    def unit(self, bot: Bot | None = None) -> Unit:
        return adapter.bot_unit(bot, self._game) if bot else adapter.game_unit(self._game)

    def learners_units(self) -> tuple[Unit, ...]:
        return observing_unit(), *filter(None, [adapter.features_unit(self._game)])

    def params_layout(self, bot: Bot) -> Struct:
        return self._layout(bot.params)

    def _layout(self, record: Any) -> Struct:
        return layout_of(record, self.unit().wide)

    def observed(self) -> Observed:
        state, features = self._layout(self._game.state), adapter.features_unit(self._game)
        return Observed(state.size, tuple(_described(state, "")), features.fingerprint if features else None)

    def decks(self, rules: BaseRules) -> Sequence[Deck]:
        return ()

    def card_key(self, name: str) -> int:
        return 0

    def prepare(
        self, rules: BaseRules, kinds: Kinds, bots: Mapping[str, tuple[Bot, BaseParams]], start: Any, is_observed: bool
    ) -> "Blocks":
        state = self._layout(self._game.state)
        if state.size > LARGEST_STATE:
            raise InputError(f"{self._game.name}'s state takes {state.size:,} bytes, and the most is {LARGEST_STATE:,}")
        layouts = state, self._layout(self._game.rules), state
        listing = Listing(state, rules, kinds.names, usage_of(self._game, self.unit())) if is_observed else None
        return Blocks(layouts, b"" if start is None else _packed(state, start), kinds.names, listing)


@dataclass(frozen=True)
class Blocks:
    """The `Prepared` game, and since it needs no memory of its own, each session's `Linker` and `Store` too."""

    layouts: tuple[Struct, Struct, Struct]
    key: bytes
    """The position to start from, if any."""
    kinds: list[str]
    listing: Listing | None
    observing_cost = garbage = 0
    has_secrets = saw_set_order = False

    def reduced(self) -> Self:
        return self

    def open(self, tally: Any, needs: Needs) -> Self:
        return self

    @property
    def store(self) -> Self:
        return self

    def routines(self, unit: Unit, mode: Mode, whole: bool, seats: Sequence[Any]) -> dict[str, Any]:
        return unit.routines(mode, whole)

    def new_state(self) -> Any:
        state = allocate(self.layouts[0])
        state._block.owner = self
        return state

    def real_state(self, counts: Any) -> Any:
        return self.new_state()

    def take_kinds(self) -> list[str]:
        return self.kinds

    def start(self) -> Any:
        state = self.new_state()
        state._bytes[:] = self.key
        return state

    def read(self, state: Any, *codes: int) -> list[Any]:
        return [state, *codes]

    def replace(self, state: Any, other: Any) -> None:
        copy(state, other)

    def signature(self, state: Any) -> bytes:
        return bytes(state._bytes)

    def lacks_actions(self, state: Any) -> bool:
        return False

    def take_decks(self, places: Any, size: int, copies: int) -> None:
        """A game with a Deck is never one of arrays."""

    def catalogue(self) -> Any:
        return self.listing.loaded() if self.listing else allocate(layout_of(Catalogue))

    def text_for(self, word: int) -> str | None:
        return self.listing.texts.get(word) if self.listing else None

    @property
    def steps(self) -> Mapping[int, tuple[int, int]]:
        return self.listing.steps if self.listing else {}

    def seat(self, params: Any, bot: str, unit: Unit) -> None:
        """Its parameters hold all of it."""


def _described(layout: Layout, path: str) -> Iterator[str]:
    if isinstance(layout, Struct):
        for name, field in layout.fields.items():
            yield from _described(field.layout, f"{path}.{name}" if path else name)
    elif isinstance(layout, Vector):
        yield from _described(layout.item, f"{path}[{layout.length}]")
    else:
        yield f"{path}: {_TYPES[layout.key]}"


def _packed(layout: Struct, state: Any) -> bytes:
    block = allocate(layout)
    try:
        _fill(block, state)
    except (TypeError, OverflowError, IndexError, AttributeError) as problem:
        raise InputError(f"the position does not fit the game's state: {problem}") from None
    return bytes(block._bytes)


def _fill(target: Any, source: Any) -> None:
    if isinstance(target, ArrayView):
        for index, value in enumerate(source):
            if isinstance(target[index], ArrayView | RecordView):
                _fill(target[index], value)
            else:
                target[index] = value
        return
    for name, value in vars(source).items():
        if isinstance(getattr(target, name), ArrayView | RecordView):
            _fill(getattr(target, name), value)
        else:
            setattr(target, name, value)
