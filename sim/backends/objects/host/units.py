"""A game's or a bot's translated code."""

import hashlib
import logging
from collections.abc import Callable, Mapping
from enum import Enum
from functools import cache, lru_cache
from typing import Any, Final

from sim.backends.action_names import card_name, name_of
from sim.backends.errors import CompileError, at_line
from sim.backends.layout import INT, Code, layout_of
from sim.backends.llvm.cache import Compilable, is_missing
from sim.backends.objects.assembly.word_level import signature
from sim.backends.objects.generators.machine import may_ask
from sim.backends.objects.generators.story import Story, steps_of
from sim.backends.objects.host import entries
from sim.backends.objects.host.bot_entries import BOT_ENTRIES
from sim.backends.objects.host.handles import Handle
from sim.backends.objects.host.inspection import INSPECTION
from sim.backends.objects.host.observing import OBSERVING
from sim.backends.objects.images import Encoder
from sim.backends.objects.native import QUICK, SECONDS_PER_CHARACTER, Piece, Runtime
from sim.backends.objects.observing.classes import class_titles
from sim.backends.objects.shapes import Shape, Shapes, Unsupported
from sim.backends.objects.translate.build import Export, translated
from sim.backends.objects.translate.program import SITES_OF_BOTS, Place, Program
from sim.backends.routines import Compiled, Mode, Unit, current, one_at_a_time
from sim.contract.bot import BaseParams, Bot
from sim.contract.game import AnyGame
from sim.contract.play import Ask
from sim.contract.records import blank
from sim.contract.rules import Derived, Slot
from sim.contract.sheets import slug
from sim.sheets.own import usual_rules

_ENTRIES: Final = {entry.__name__: entry for entry in (*entries.GAME_ENTRIES, *OBSERVING, *BOT_ENTRIES, *INSPECTION)}
RUNTIME: Final = Runtime(_ENTRIES, layout_of(Handle).fields["host"].offset)

PARAMS: Final = {
    "setup": "s rules rng", "legal": "s rules moves", "apply": "s rules action rng", "sample": "s rules rng",
    "hide": "s rules seat", "refill": "s rules seat rng", "evaluate": "s rules values", "features": "s rules values",
    "record": "s rules tally", "score": "s rules seat",
}  # fmt: skip
BOT_PARAMS: Final = {"choose": "view rules me moves rng", "observe": "view rules me action"}
MOST_LISTED: Final = 40
LARGE: Final = 2_500_000
"""Characters of LLVM text. With fewer to compile, quick code would save too little to notice."""

log = logging.getLogger("sim")


@cache
def _announce_runtime() -> None:
    log.info("Compiling the support for lists and classes (first use)")


@cache
def entry_points() -> dict[str, Compiled]:
    with one_at_a_time:
        addresses = RUNTIME.addresses(_announce_runtime)
    return {
        name: Compiled(at, Code((INT,) * len(signature(_ENTRIES[name])[0]), True)) for name, at in addresses.items()
    }


class ObjectUnit(Unit):
    """The engine calls the same entry points for every such unit. A `Space` points them at its own functions."""

    def __init__(self, title: str, program: Program, exports: Mapping[str, Export], calls: tuple[str, ...]) -> None:
        super().__init__(title, {})
        self.program, self.exports, self._calls = program, exports, calls
        self.names, self.pieces = tuple(exports), program.module.pieces()
        self.places: dict[int, Place] = {site: at for own in program.sites.values() for at, site in own.items()}
        self.problem, self.prints = _listed(program), program.prints
        self.has_story = any(shape.source is Story for shape in program.shapes)
        self._bindings = [program.bindings]
        constants = (encoder := Encoder(program.shape, True)).image([program.constants, list(program.texts)])
        values = [value for value, _ in encoder.objects.values()]
        self.named_constants = [each for each in values if not isinstance(each, Enum | str) and name_of(each)]
        self.class_titles = class_titles(program.shapes)
        self.texts = list(encoder.texts)
        self.class_names = {shape.number: shape.name for shape in program.shapes}
        members = [name for shape in program.shapes for name in getattr(shape.source, "__members__", ())]
        self.vocabulary = frozenset(map(slug, (*self.texts, *self.class_names.values(), *members)))
        self.met: set[str] = set()
        self.fingerprint = hashlib.sha256("".join(self.pieces).encode() + constants.words).hexdigest()[:16]

    def __getstate__(self) -> dict[str, Any]:
        own: dict[str, Any] = {"program": None, "exports": {}, "named_constants": [], "_bindings": [], "_routines": {}}
        return vars(self) | own | {"seconds_put_off": 0.0, "class_titles": {}}

    def routines(self, mode: Mode, whole: bool = True) -> dict[str, Any]:
        if mode != "plain":
            self.addresses()
        return {name: entry_points()[name] for name in self._calls}

    def allow_quick_code(self) -> None:
        with one_at_a_time:
            if "checked" not in self._routines:
                size = sum(piece.size for piece in map(Piece, self.pieces) if piece.may_be_quick)
                self.seconds_put_off = SECONDS_PER_CHARACTER * size * (size > LARGE)

    def _to_link(self) -> list[Piece]:
        pieces = map(Piece, self.pieces)
        return [Piece(each.text, QUICK) if self.seconds_put_off and each.may_be_quick else each for each in pieces]

    def missing(self, mode: Mode, whole: bool) -> list[Compilable]:
        """Only beside the runtime: the author's functions alone are not worth loading Numba for."""
        if mode == "plain" or self.problem or not is_missing(RUNTIME.key):
            return []
        return [RUNTIME, *(piece for piece in self._to_link() if is_missing(piece.key))]

    def announce(self) -> None:
        if is_missing(RUNTIME.key):
            _announce_runtime()
        super().announce()

    def addresses(self) -> dict[str, int]:
        """Of the author's functions."""
        if self.problem:
            raise CompileError(self.problem)
        with one_at_a_time:
            if "checked" not in self._routines:
                entry_points()
                self._routines["checked"] = RUNTIME.linked_with(self._to_link(), self.names, self.announce)
            return self._routines["checked"]

    may_be_narrow = must_be_wide = False

    def changed(self) -> list[str]:
        return [name for bindings in self._bindings for name in bindings.changed()]


def _listed(program: Program) -> str:
    lines = [at_line(*place, problem) if place[0] else problem for place, problem in sorted(program.refusals)]
    if len(lines) < 2:
        return "".join(lines)
    more = [f"and {len(lines) - MOST_LISTED} more"] * (len(lines) > MOST_LISTED)
    return "\n".join([f"{len(lines)} things cannot be compiled:", *lines[:MOST_LISTED], *more])


def game_unit(game: AnyGame) -> ObjectUnit:
    return current("checked", _game_unit, game)


def _game_unit(game: AnyGame) -> ObjectUnit:
    exports = {"create": Export(game.state, ()), "card_name": Export(card_name, ("action",), may_fail=True)}
    functions = vars(game) | steps_of(game)._asdict()
    exports |= {name: Export(own, tuple(params.split())) for name, params in PARAMS.items() if (own := functions[name])}
    samples = [
        game.state,
        game.rules,
        *filter(None, [game.kinds, game.play and Ask]),
        *filter(_can_be_written, usual_rules(game)[:1]),
    ]
    with one_at_a_time:
        program = translated(Shapes(bool(game.play)), (), exports, samples)
    return ObjectUnit(game.name, program, exports, tuple(each.__name__ for each in (*entries.GAME_ENTRIES, *OBSERVING)))


def _can_be_written(rules: Any) -> bool:
    """A derived table that fails is reported when the study makes its own rules."""
    try:
        Encoder(Shapes().of, True).word(rules)
    except Unsupported:
        return True
    except Exception:
        return False
    return True


def bot_unit(bot: Bot, game: AnyGame) -> ObjectUnit:
    return current("checked", _bot_unit, bot, game_unit(game))


def _bot_unit(bot: Bot, game: ObjectUnit) -> ObjectUnit:
    exports = {
        name: Export(own, tuple(params.split())) for name, params in BOT_PARAMS.items() if (own := getattr(bot, name))
    }
    samples = [seated_class(bot.params)]
    known = [shape for shape in game.program.shapes if not (game.has_story and _is_step_of_play(shape))]
    with one_at_a_time:
        program = translated(game.program.registry, known, exports, samples, SITES_OF_BOTS)
    return ObjectUnit(f"the {bot.name} bot", program, exports, tuple(BOT_PARAMS))


def _is_step_of_play(shape: Shape) -> bool:
    """No bot goes on with the game's own generators. Were they known to it, it would compile all the rules again."""
    return shape.form == "closure" and may_ask(*shape.source)


def _members(params: type[BaseParams]) -> dict[str, Any]:
    return {
        name: value
        for level in reversed(params.__mro__[: params.__mro__.index(BaseParams)])
        for name, value in vars(level).items()
    }


@lru_cache(maxsize=256)
def seated_class(params: type[BaseParams]) -> type:
    """The class of `me`: the parameters' fields and methods, but with a memory that can be written to."""
    params.model_rebuild()
    members = _members(params)
    hints: dict[str, Any] = {"seat": int} | {name: field.annotation for name, field in params.model_fields.items()}
    hints |= {name: value.kind for name, value in members.items() if isinstance(value, Slot)}
    hints |= {name: Any for name, value in members.items() if isinstance(value, Derived)}
    methods = {
        name: value
        for name, value in members.items()
        if isinstance(value, Callable | property) and name[0] != "_"  # type: ignore[arg-type]
    }
    return type(params.__name__, (), {"__annotations__": hints, "__module__": params.__module__, **methods})


def seated(params: BaseParams) -> tuple[Any, list[Any]]:
    """A bot's `me` before a game, and those of its values that never change."""
    me: Any = seated_class(type(params))()
    members = _members(type(params))
    names = [*type(params).model_fields, *(name for name, value in members.items() if isinstance(value, Derived))]
    vars(me).update({name: getattr(params, name) for name in names}, seat=0)
    fixed = list(vars(me).values())
    vars(me).update({name: blank(value.kind) for name, value in members.items() if isinstance(value, Slot)})
    return me, fixed
