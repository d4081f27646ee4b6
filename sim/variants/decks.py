"""Deck lists, as players share them: a text with a line for each card, or a column of a sheet."""

import contextlib
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Final, NamedTuple

from sim.backends.action_names import name_of
from sim.contract.errors import InputError
from sim.contract.game import AnyGame
from sim.contract.rules import BaseRules
from sim.contract.sheets import slug
from sim.contract.values import About
from sim.engine.decks import DeckList
from sim.inputs.files import decode, read_bytes
from sim.sheets.cells import cleaned, parse
from sim.sheets.grids import Grid
from sim.sheets.headers import COPIES_HEADERS
from sim.sheets.reader import SheetFile, grids_of
from sim.variants.syntax import DECK_SHEET, MOST_DECKS, RANDOM_DECK

_COUNTED: Final = (
    r"(?P<count>\d{1,4})(?:\s*[x×*]\s+|[x×*]?\s+|[x×*])(?P<name>.+)",
    r"(?P<name>.+?)\s*[x×*]\s*(?P<count>\d{1,4})",
)
_REMARK: Final = r"(?:^|\s)(?:#|//).*"
_HEADING: Final = r"(?i).*:|(main ?)?deck(list)?|\D+ \(\d+\)"
_SET_AND_NUMBER: Final = r"\s+\(\w+\)\s+\w+$"
_SIDEBOARD: Final = r"(?i)\W*side ?board\b.*"

Line = tuple[str, str]
"""Where it stands, and its text."""


class Listed(NamedTuple):
    name: str
    word: str
    """It names this one deck in --decks."""
    cards: DeckList
    """Empty for a random deck."""


def card_names(game: AnyGame, rules: BaseRules) -> list[str]:
    assert game.deck
    return [name_of(card) or getattr(card, "row_key", str(card)) for card in game.deck.cards(rules)]


def decks_at_table(words: Sequence[str], game: AnyGame, rules: BaseRules) -> list[Listed]:
    """One for each seat, or none."""
    decks, players = read_decks(words, game, rules), rules.players
    if len(decks) not in (0, 1, players):
        advice = "name one for all, or one for each seat. `sim run` plays any number, in pairs"
        raise InputError(f"{len(decks)} decks were named for {players} players; {advice}")
    return decks * (players if len(decks) == 1 else 1)


def read_decks(words: Sequence[str], game: AnyGame, rules: BaseRules) -> list[Listed]:
    if words and not game.deck:
        raise InputError(f"--decks: {game.name} has no Game(deck=...), so its players bring no decks")
    decks = list[Listed]()
    for name, word, lines in (each for given in words for each in _lists(given, card_names(game, rules))):
        cards = () if word == RANDOM_DECK else _cards(lines, word, game, rules)
        is_taken = any(each.name == name and each.cards != cards for each in decks)
        decks.append(Listed(f"{name} ({len(decks) + 1})" if is_taken else name, word, cards))
        if len(decks) > MOST_DECKS:
            raise InputError(f"--decks: at most {MOST_DECKS} decks can be played at once")
    return decks


def _lists(word: str, names: Sequence[str]) -> Iterator[tuple[str, str, list[Line]]]:
    if word == RANDOM_DECK:
        yield word, word, []
    elif sheet := re.fullmatch(DECK_SHEET, word):
        yield from _columns(sheet[1], sheet[2] or "", {slug(name) for name in names})
    else:
        path = Path(word).expanduser()
        lines = decode(read_bytes(path), path).split("\n")
        yield path.stem, word, [(f"{word}, line {at + 1}", text) for at, text in enumerate(lines)]


def _columns(file: str, wanted: str, known: set[str]) -> Iterator[tuple[str, str, list[Line]]]:
    """Each column of counts beside one of names; or else each column of lines."""

    def is_card(cell: Any) -> bool:
        return slug(_entry(str(cleaned(cell)), known)[1]) in known

    grid = max(
        grids_of(SheetFile(Path(file).expanduser())), key=lambda each: sum(is_card(c) for row in each.rows for c in row)
    )
    first = next((line for line, row in enumerate(grid.rows) if any(map(is_card, row))), None)
    if first is None:
        raise InputError(f"{grid.place}: no card of this game is named in it")
    while first > 1 and any(_text(grid, first - 1, at).isdecimal() for at in range(len(grid.rows[first - 1]))):
        first -= 1  # a row whose card is misspelt
    lines, every = range(first, len(grid.rows)), range(max(map(len, grid.rows)))
    titles = [_text(grid, first - 1, at) if first else "" for at in every]
    named = [at for at in every if any(is_card(grid.cell(line, at)) for line in lines)]
    counted = [at for at in every if at not in named and any(_text(grid, line, at).isdecimal() for line in lines)]
    decks = counted if counted and len(named) == 1 else named
    decks = [at for at in decks if slug(titles[at]) in COPIES_HEADERS and not wanted] or decks
    if not (chosen := [at for at in decks if not wanted or slug(titles[at]) == slug(wanted)]):
        raise InputError(
            f"{grid.place}: no deck is headed '{wanted}'; choose from {', '.join(titles[at] for at in decks)}"
        )
    for at in chosen:
        cells = [(line, _text(grid, line, at), _text(grid, line, named[0]) * (at not in named)) for line in lines]
        own = [
            (line, f"{cell} {name}") for line, cell, name in cells if cell not in ("", "-") and slug(name) != "total"
        ]
        is_alone = not titles[at] or (len(decks) == 1 and slug(titles[at]) in (*COPIES_HEADERS, "name", "card"))
        if len(decks) > 1 and not titles[at]:
            raise InputError(f"{grid.place}: column {at + 1} needs its deck's name above it")
        name, word = (Path(file).stem, file) if is_alone else (titles[at], f"{file}:{titles[at]}")
        yield (
            name,
            word,
            [(f"{grid.place}, row {line + 1}, column '{titles[at] or at + 1}'", text) for line, text in own],
        )


def _text(grid: Grid, line: int, column: int) -> str:
    """A whole number is given in plain digits, however it was saved."""
    cell = cleaned(grid.cell(line, column))
    with contextlib.suppress(ValueError):
        return str(parse(cell, int, About()))
    return str(cell)


def _entry(line: str, known: Container[str]) -> tuple[int, str]:
    """The copies and the name. A card's own name may begin with a number, or hold a #."""
    line = str(cleaned(line))
    bare = re.sub(_REMARK, "", line).strip()
    readings = []
    for text in (line, bare, re.sub(_SET_AND_NUMBER, "", bare)):
        counted = filter(None, (re.fullmatch(pattern, text) for pattern in _COUNTED))
        readings += [(1, text), *((int(each["count"]), each["name"]) for each in counted)]
    return next((each for each in readings if slug(each[1]) in known), readings[-1])


def _cards(lines: Iterable[Line], word: str, game: AnyGame, rules: BaseRules) -> DeckList:
    assert game.deck
    names, copies = card_names(game, rules), Counter[int]()
    places = {slug(name): at for at, name in enumerate(names)}
    for place, line in lines:
        count, name = _entry(line, places)
        if slug(name) in places:
            copies[card := places[slug(name)]] += count
            if copies[card] > game.deck.copies:
                raise InputError(f"{place}: {copies[card]} of {names[card]}, where a deck may have {game.deck.copies}")
        elif re.fullmatch(_SIDEBOARD, line.strip()):
            break
        elif name and not re.fullmatch(_HEADING, name):
            nearest = places[get_close_matches(slug(name[:100]), places, 1, 0)[0]]
            raise InputError(f"{place}: there is no card '{name[:100]}'; the nearest is '{names[nearest]}'")
    if copies.total() != game.deck.size:
        raise InputError(f"{word}: it lists {copies.total()} cards, where a deck has {game.deck.size}")
    return tuple(sorted(copies.elements()))
