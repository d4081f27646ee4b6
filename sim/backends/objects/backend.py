"""The `Backend` of a game with lists, dicts, text and classes. A state's block is a handle to objects on a heap."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Final, Self

from sim.backends.abi import OBSERVATION
from sim.backends.base import Kinds, Needs, Observed
from sim.backends.fields import state_fields
from sim.backends.layout import Struct, layout_of
from sim.backends.lookups.decks import Lookups
from sim.backends.lookups.tables import Deck
from sim.backends.objects.host import units
from sim.backends.objects.host.bot_entries import Seat
from sim.backends.objects.host.contents import Contents, contents_of
from sim.backends.objects.host.handles import Handle
from sim.backends.objects.host.plain import Interpreter, PlainEntry
from sim.backends.objects.host.space import Space
from sim.backends.objects.secrets.table import secrets_table
from sim.backends.objects.words import text_word
from sim.backends.routines import Mode, Unit
from sim.backends.spec import GameSpec, cards_of
from sim.backends.usage import usage_of
from sim.contract.bot import BaseParams, Bot
from sim.contract.game import AnyGame
from sim.contract.play import MAX_MOVES
from sim.contract.records import hints_of
from sim.contract.rules import BaseRules
from sim.contract.sheets import slug

REDUCED: Final = 4 << 20
"""A heap that most games fit in."""


class ObjectBackend:
    max_moves = MAX_MOVES

    def __init__(self, game: AnyGame, reason: str) -> None:
        self._game = game
        self.account = f"It is compiled as objects, the usual way for ordinary Python, because {reason}."

    def spec(self, rules: BaseRules | None) -> GameSpec:
        game, unit = self._game, self.unit()
        cards = cards_of(rules, unit.named_constants) if rules else {}
        kinds = game.kind_names if game.kinds else sorted({slug(head) for head in unit.program.heads} - {""})
        fields, titles = state_fields(game.state), unit.class_titles
        return GameSpec(fields, cards, tuple(kinds), bool(game.kinds), unit.vocabulary, unit.met, unit.prints, titles)

    def mode(self, bot: Bot | None = None) -> Mode:
        return "checked"

    def unit(self, bot: Bot | None = None) -> units.ObjectUnit:
        return units.bot_unit(bot, self._game) if bot else units.game_unit(self._game)

    def learners_units(self) -> tuple[Unit, ...]:
        return ()

    def params_layout(self, bot: Bot) -> Struct:
        return layout_of(Seat)

    def observed(self) -> Observed:
        return Observed(OBSERVATION.size, tuple(hints_of(self._game.state)), "given" if self._game.features else None)

    def decks(self, rules: BaseRules) -> Sequence[Deck]:
        unit = self.unit()
        return Lookups(self._game, usage_of(self._game, unit), rules, unit.named_constants).decks()

    def card_key(self, name: str) -> int:
        return text_word(name)

    def prepare(
        self, rules: BaseRules, kinds: Kinds, bots: Mapping[str, tuple[Bot, BaseParams]], start: Any, is_observed: bool
    ) -> "Heap":
        game, unit = self._game, self.unit()
        secrets = [] if game.hide else secrets_table(self.spec(None).secrets, unit.program)
        seated = {key: (self.unit(bot), params) for key, (bot, params) in bots.items()}
        usage = usage_of(game, unit) if is_observed else None
        return Heap(contents_of(game, unit, rules, kinds, secrets, seated, start, usage), bool(secrets))


@dataclass(frozen=True, eq=False)
class Heap:
    """The `Prepared` game."""

    contents: Contents
    has_secrets: bool
    observing_cost = 2.0

    @property
    def layouts(self) -> tuple[Struct, Struct, Struct]:
        return layout_of(Handle), layout_of(BaseRules), OBSERVATION

    @property
    def key(self) -> object:
        return self.contents.image.words, self.contents.facts, self.contents.bots, self.contents.map

    def reduced(self) -> Self:
        return replace(self, contents=replace(self.contents, size=min(self.contents.size, REDUCED), is_reduced=True))

    def open(self, tally: Any, needs: Needs) -> "HeapLinker":
        linker = HeapLinker(self.contents, tally, self.has_secrets)
        linker.store.host.remembers, linker.store.host.is_thorough = needs.memory and self.has_secrets, needs.thorough
        return linker


class HeapLinker:
    """Points a session's heap at the functions of its game and its bots.

    The heap must hold nothing that leads back to it, or it would stay in memory until Python looks for such circles.
    """

    def __init__(self, contents: Contents, tally: Any, has_secrets: bool) -> None:
        self.store: Any = Space(contents)
        self._interpreter = Interpreter(self.store, tally)
        if has_secrets and not contents.unit.problem:
            for name in ("setup", "legal", "apply"):
                setattr(self.store.host, f"compiled_{name}", contents.unit.addresses().get(name, 0))

    def routines(self, unit: Unit, mode: Mode, whole: bool, seats: Sequence[Any]) -> dict[str, Any]:
        if not isinstance(unit, units.ObjectUnit):  # a generic bot
            return unit.routines(mode, whole)
        addresses = self._interpreter.addresses(unit) if mode == "plain" else unit.addresses()
        for holder in seats or [self.store.host]:
            for name, address in addresses.items():
                setattr(holder, name, address)
        return {name: PlainEntry(each) if mode == "plain" else each for name, each in unit.routines(mode).items()}
