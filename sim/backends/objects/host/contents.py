"""All that is put on a heap before play, as one image that can be sent to another machine."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import partial
from typing import Any, NamedTuple

from sim.backends.base import Kinds
from sim.backends.errors import CompileError
from sim.backends.lookups.decks import Lookups
from sim.backends.map_table import MapTable, table_of
from sim.backends.objects.host.units import ObjectUnit, seated
from sim.backends.objects.images import Encoder, Image
from sim.backends.objects.observing.classes import classes_table
from sim.backends.objects.observing.lookup_rows import LookupRows
from sim.backends.objects.runtime.copying import NURSERY
from sim.backends.objects.shapes import Form, Shape, Unsupported
from sim.backends.objects.words import UNSEEN
from sim.backends.usage import Usage
from sim.contract.bot import BaseParams
from sim.contract.game import AnyGame
from sim.contract.rules import BaseRules
from sim.contract.sheets import slug


class Parts(NamedTuple):
    """The places of things in the tuple that is the image's value."""

    constants: int = 0
    rules: int = 1
    kinds: int = 2
    secrets: int = 3
    labels: int = 4
    start: int = 5
    classes: int = 6
    pool: int = 7
    sites: int = 8
    lookups: int = 9
    bots: int = 10
    """From here on, each bot has its constants and then its `me`."""


@dataclass(frozen=True, eq=False)
class Contents:
    unit: ObjectUnit
    image: Image
    constant_bytes: int
    """The image begins with its constants."""
    bots: tuple[str, ...]
    facts: dict[str, int]
    """The fields of a Host that are neither addresses nor words."""
    declared_kinds: list[str]
    players: int
    size: int
    """Of each half of the heap, in bytes."""
    counts: int
    """The labels of all its traits and events."""
    map: MapTable
    originals: dict[int, Any] = field(repr=False)
    """The object that each constant was made from, by its word in the image."""
    is_reduced: bool = False
    """Its heap may be too small, so no failure is excused."""

    def __reduce__(self) -> Any:
        return Contents, tuple(vars(replace(self, originals={})).values())


def contents_of(
    game: AnyGame,
    unit: ObjectUnit,
    rules: BaseRules,
    kinds: Kinds,
    secrets: Sequence[tuple[Any, ...]],
    bots: Mapping[str, tuple[ObjectUnit, BaseParams]],
    start: Any,
    usage: Usage | None,
) -> Contents:
    programs = [unit.program, *(bot.program for bot, _ in bots.values())]
    shapes = dict.fromkeys(shape for program in programs for shape in program.shapes)

    stand_ins = dict[Any, Shape]()

    def can_hold(value: Any) -> bool:
        try:
            Encoder(shape_of, True).word(value)
        except Unsupported:
            return False
        return True

    def shape_of(form: Form, source: Any) -> Shape:
        if form == "instance" and source in stand_ins:
            return stand_ins[source]
        shape = unit.program.registry.of(form, source)
        if shape not in shapes:
            name = getattr(source, "__name__", source)
            raise Unsupported(
                f"a {name} is given that the game's own code and rules never hold; use the game's own class"
            )
        return shape

    labels, count, held = [], 0, {shape.source for shape in shapes}
    for counted in game.counted:
        own = [
            label.value if isinstance(label, Enum) and type(label) not in held else label
            for label in counted.labels_for(rules)
        ]
        labels.append({label: count + at for at, label in enumerate(own)})
        count += len(own)
    seats = [seated(params) for _, params in bots.values()]
    constants = [tuple(program.constants) for program in programs]
    numbers = _kind_numbers(unit, kinds), unit.class_names, -1 if game.kinds else kinds.rest
    encoder, pool = Encoder(shape_of, True), tuple(game.deck.cards(rules) if game.deck else ())
    found = usage.map(rules) if usage else None
    found = found if found and {*map(type, found.sites)} <= {int, str, tuple, *held} else None
    lookups, rows = {}, dict[Shape, list[Any]]()
    if usage:
        made = LookupRows(usage, can_hold, partial(shape_of, "instance"))
        lookups, rows = made.entries(Lookups(game, usage, rules, unit.named_constants), game.state), made.by_shape
        stand_ins |= {shape.source: shape for shape in rows}
    try:
        for value in (constants, rules, numbers, labels, UNSEEN, [fixed for _, fixed in seats], _singletons(shapes)):
            encoder.word(value)
        encoder.word([list(program.texts) for program in programs])
        encoder.word(pool)
        encoder.word(lookups)
        originals = {word: value for value, word in encoder.objects.values()}
        constant_bytes, encoder.closures = encoder.end_constants(), unit.program.registry.closures()
        encoder.rules = rules
        own_parts = [part for pair in zip(constants[1:], (me for me, _ in seats), strict=True) for part in pair]
        image = encoder.image(
            (
                constants[0],
                rules,
                numbers,
                secrets,
                labels,
                start,
                classes_table(unit.program.shapes, game.state, rules, usage, rows) if usage else {},
                pool,
                found.sites if found else (),
                lookups or 0,
                *own_parts,
            )
        )
    except Unsupported as problem:
        raise CompileError(unit.problem or f"{game.name}: {problem}") from None
    facts = {"teams": len(game.team_names), "counts_rounds": game.counts_rounds}
    facts |= {"names_seats": usage.names_seats, "has_neighbours": usage.has_neighbours} if usage else {}
    size = max(game.max_megabytes << 20, 4 * NURSERY)
    declared = kinds.names if game.kinds else []
    sizes = rules.players, size, count
    return Contents(unit, image, constant_bytes, tuple(bots), facts, declared, *sizes, table_of(found), originals)


def _kind_numbers(unit: ObjectUnit, kinds: Kinds) -> dict[str, int]:
    """A name that is missing has the number of its first word, so "buy_card" is put in where "buy" is a name too."""
    numbers = {name: at for at, name in enumerate(kinds.names)}
    words = numbers.keys() & unit.vocabulary
    numbers |= {
        name: kinds.rest for name in sorted(unit.vocabulary - words) if name.partition("_")[0] in words
    } | numbers
    return numbers | {text: numbers[slug(text)] for text in unit.texts if slug(text) in numbers}


def _singletons(shapes: Mapping[Shape, None]) -> list[Any]:
    """Plain Python may come by any of them, and each must keep its one word."""
    enums = [shape.source for shape in shapes if shape.form == "instance" and issubclass(shape.source, Enum)]
    return [
        *(member for enum in enums for member in enum),
        *(shape.source for shape in shapes if shape.form == "thing"),
    ]
