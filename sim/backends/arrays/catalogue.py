"""The `Catalogue` of a game of arrays: each number of its state by name, and each row of its sheets."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from itertools import groupby
from typing import Any, get_args

from sim.backends import usage as uses
from sim.backends.arrays import observing
from sim.backends.layout import BOOL, FLOAT, INT, WIDE, Layout, Scalar, Struct, Vector, layout_of
from sim.backends.map_table import table_of
from sim.backends.memory import allocate, array_of
from sim.backends.observation import (
    ANY,
    ME,
    YES,
    Card,
    Catalogue,
    Fact,
    Probe,
    ProbeRun,
    is_pair_word,
    joined,
    number_word,
    pair_word,
    word_for,
)
from sim.backends.spec import axes_of, cost_columns, namesakes, naming_columns, purses_of, title_of
from sim.backends.usage import Usage
from sim.contract.records import hints_of
from sim.contract.rules import BaseRules
from sim.contract.values import about, is_a
from sim.sheets.own import sheet_fields


@dataclass(frozen=True)
class Place:
    """A part of the state, as one seat looks at it."""

    offset: int
    path: int
    family: int
    index: int
    field: str
    depth: int
    hint: Any
    owner: int = 0
    pile: int = 0
    card: int = -1
    """The one whose copies it counts."""
    site: int = 0
    trait: int = 0


class Listing:
    """It holds only numbers and texts, so it can be sent to another machine."""

    def __init__(self, state: Struct, rules: BaseRules, kinds: Sequence[str], usage: Usage) -> None:
        self.texts: dict[int, str] = {}
        self.steps: dict[int, tuple[int, int]] = {}
        """The parent and the word of each path."""
        self._words = [self._word(kind) for kind in kinds]
        self._cards: list[dict[str, int]] = []
        self._details: list[dict[str, float]] = []
        self._usage, self._players, self._has_pairs = usage, rules.players, False
        columns = [cost_columns(type(rows[0])) for name in sheet_fields(type(rules)) if (rows := getattr(rules, name))]
        self._goods = usage.goods([name for each in columns for name in each], purses_of(state.source))
        titles = namesakes(rules)
        self._sheets = {name: self._add_sheet(getattr(rules, name), titles) for name in sheet_fields(type(rules))}
        self._lengths = {about(type(rules).model_fields[name]).most: name for name in self._sheets}
        self._probes: list[dict[str, int]] = []
        self._runs: list[dict[str, int]] = []
        self._size = state.size
        for self._seat in range(rules.players):
            own = sorted(self._within(state, Place(0, 0, 0, 0, "", 0, None)), key=lambda probe: probe["offset"])
            for word, probes in groupby(own, lambda probe: probe["offset"] >> 3):
                first = len(self._probes)
                self._probes += probes
                tells_zero = any(probe["reading"] >= observing.SEAT for probe in self._probes[first:])
                self._runs.append({"word": word, "first": first, "end": len(self._probes), "tells_zero": tells_zero})
        self._rows = [self._sheet_for(uses.detail(number), 0) for number in range(3)]
        self._flags = usage.names_seats, usage.has_neighbours, self._has_pairs
        found = usage.map(rules)
        sites = found.sites if found else ()
        self._sites = [self._site_words(site) for site in sites]
        self._map = table_of(found)
        del self._usage, self._goods

    def loaded(self) -> Any:
        catalogue = allocate(layout_of(Catalogue))
        catalogue.probes, catalogue.runs = array_of(Probe, self._probes), array_of(ProbeRun, self._runs)
        catalogue.run_count, catalogue.state_size = len(self._runs) // self._players, self._size
        catalogue.cards, catalogue.details = array_of(Card, self._cards), array_of(Fact, self._details)
        catalogue.words = words = allocate(Vector(INT, len(self._words)))
        for at, word in enumerate(self._words):
            words[at] = word
        for at, rows in enumerate(self._rows):
            catalogue.first_row[at], catalogue.rows[at] = rows.start, len(rows)
        catalogue.names_seats, catalogue.has_neighbours, catalogue.has_pairs = self._flags
        self._map.load(catalogue.map, self._sites)
        return catalogue

    def _site_words(self, site: Any) -> tuple[int, int]:
        if isinstance(site, tuple):
            return (pair_word(*site[:2]),) * 2
        name = self._word(getattr(site, "name", str(site)))
        return (number_word(site), name) if isinstance(site, int) else (name, name)

    def _word(self, text: str) -> int:
        self.texts[word_for(text)] = text
        return word_for(text)

    def _step(self, parent: int, word: int) -> int:
        self.steps[joined(parent, word)] = parent, word
        return joined(parent, word)

    def _add_sheet(self, rows: Sequence[Any], titles: Mapping[Any, str]) -> range:
        suit, rank = axes_of(type(rows[0]), rows) if rows else ("", "")
        unread = naming_columns(rows)
        for row in rows:
            first, name = len(self._details), titles.get(row) or title_of(row)
            for column, cell in row:
                if column not in unread and (column,) != row.key_columns:
                    self._details += self._cells(self._step(0, self._word(column)), cell, 0, self._goods.get(column))
            card = {"name": self._word(name), "first": first, "end": len(self._details)}
            for axis, column in (("suit", suit), ("rank", rank)):
                cell = getattr(row, column, None)
                card[axis] = number_word(cell) if isinstance(cell, int) else self._word(str(cell)) if column else 0
            self._cards.append(card)
        return range(len(self._cards) - len(rows), len(self._cards))

    def _cells(self, path: int, cell: Any, family: int, good: Any) -> Iterator[dict[str, float]]:
        if isinstance(cell, tuple | list):
            for at, each in enumerate(cell):
                own = path if isinstance(each, Enum | str) else self._step(path, number_word(at))
                yield from self._cells(own, each, path, at)
        elif isinstance(cell, Enum | str) or cell is True:
            name = YES if cell is True else self._word(getattr(cell, "name", str(cell)))
            yield {"path": path, "name": name, "amount": 1}
        elif cell and isinstance(cell, int | float):
            index = 0 if good is None else number_word(good) if isinstance(good, int) else self._word(str(good))
            yield {"path": path, "amount": cell, "family": family, "index": index}

    def _sheet_for(self, field: str, depth: int) -> range:
        """The rows that its value is the number of."""
        firsts = self._usage.indexed_by(field, depth)
        if len(sheets := firsts.keys() & self._sheets.keys()) != 1:
            return range(0)
        rows, first = self._sheets[sheet := sheets.pop()], firsts[sheet]
        if not first:
            return rows
        self._cards += [*({"name": number_word(at)} for at in range(first)), *self._cards[rows.start : rows.stop]]
        return range(len(self._cards) - len(rows) - first, len(self._cards))

    def _within(self, layout: Layout, place: Place) -> Iterator[dict[str, int]]:
        if isinstance(layout, Struct):
            hints = hints_of(layout.source)
            for name, field in layout.fields.items():
                if place.path or name not in self._usage.unread:
                    path, family = (each and self._step(each, self._word(name)) for each in (place.path, place.family))
                    path = path or self._step(0, self._word(name))
                    inner = Place(
                        place.offset + field.offset, path, family, place.index, name, 0, hints[name], place.owner
                    )
                    inner = replace(inner, site=place.site, trait=joined(place.trait, word_for(name)))
                    if self._goods.get(name) == name and isinstance(field.layout, Scalar):
                        inner = replace(inner, family=path, index=self._word(name), owner=place.owner or ME)
                    yield from self._within(field.layout, inner)
        elif isinstance(layout, Vector):
            yield from self._items(layout, place)
        elif isinstance(layout, Scalar):
            yield from self._scalar(layout, place)

    def _items(self, layout: Vector, place: Place) -> Iterator[dict[str, int]]:
        use, players = self._usage.of(place.field) >> uses.USE_BITS * place.depth, self._players
        by_seat = use & uses.BY_SEAT and layout.length >= players
        counts = isinstance(layout.item, Scalar) and not by_seat and not self._sheet_for(place.field, place.depth + 1)
        rows = self._sheets.get(self._lengths.get(layout.length, ""), range(0)) if counts else range(0)
        hint = next(iter(get_args(place.hint)), None)
        for at in range(players if by_seat and not use & uses.INDEXED else layout.length):
            is_seat, card = by_seat and at < players, rows[at] if at < len(rows) else -1
            word = index = at + 1 << 3 if is_seat else number_word(at)
            family = self._step(place.path, ANY)
            if is_seat and players <= 2:
                index = family = 0
            elif place.depth and place.index & 3 == index & 3 == 1:
                index, family, self._has_pairs = pair_word(place.index >> 2, at), place.family, True
            path = self._step(place.path, self._cards[card]["name"] if card >= 0 else word)
            offset = place.offset + layout.item.size * ((at + self._seat) % players if is_seat else at)
            owner = place.owner or word * bool(is_seat)
            inner = Place(offset, path, family, index, place.field, place.depth + 1, hint, owner, place.path, card)
            is_site = not is_seat and (not place.site or is_pair_word(index))
            trait = family if is_site else place.trait if is_seat else joined(place.trait, word)
            yield from self._within(layout.item, replace(inner, site=index if is_site else place.site, trait=trait))

    def _scalar(self, layout: Scalar, place: Place) -> Iterator[dict[str, int]]:
        use, first, count = self._usage.of(place.field) >> uses.USE_BITS * place.depth, 0, 0
        if layout in (BOOL, FLOAT):
            reading = observing.TRUTH if layout == BOOL else observing.FRACTION
        elif use & (uses.SEAT | uses.SEAT_FROM_ONE):
            reading, first = observing.SEAT, int(not use & uses.SEAT)
        elif use & uses.BITS:
            reading = observing.BITS
        elif is_a(place.hint, Enum):
            names = {member.value: member.name for member in place.hint}
            reading, first, count = observing.MEMBER, len(self._words), len(names)
            self._words += [self._word(names.get(value, str(value))) for value in range(count)]
        elif rows := self._sheet_for(place.field, place.depth):
            reading, first, count = observing.ROW, rows.start, len(rows)
        elif place.card >= 0:
            reading, first = observing.COPIES, place.card
        else:
            reading = observing.POINTER if use & uses.POINTER and not place.family else observing.NUMBER
        probe = {name: getattr(place, name) for name in ("offset", "path", "family", "index", "owner", "site", "trait")}
        probe |= {"pile": place.pile or place.path, "size": min(layout.size, 8), "reading": reading, "count": count}
        yield probe | {"first": first}
        if layout == WIDE:
            yield probe | {"offset": place.offset + 8, "reading": observing.BITS, "first": 64}
