"""Reads a designer's log of real games, which has a row for each game or for each player of each."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final, NamedTuple

from sim.contract.errors import InputError
from sim.contract.game import AnyGame
from sim.contract.sheets import slug
from sim.sheets.messages import what_was_not
from sim.sheets.reader import SheetFile, grids_of, read_sheet
from sim.studies.playtests.columns import SLOTS, Logged, their_titles
from sim.variants.arms import takes_players

MOST_ROWS: Final = 10_000
NOBODY: Final = {"none", "nobody", "no_one", "loss", "lost", "the_game", "game", "0"}
WON: Final = {"win", "won", "yes", "players", "all", "us"}
"""In a game that the players win or lose together."""
YES: Final = {"1", "1.0", "yes", "y", "true", "x", "w", "win", "won", "winner", "✓"}
NO: Final = {"0", "0.0", "no", "n", "false", "l", "lose", "loss", "lost", "-", ""}

_SEAT: Final = r"(?:seat|player|p)?\s*(\d)(?:[.,]0+)?(?:e\+0+)?(?:st|nd|rd|th)?"


@dataclass(frozen=True)
class Played:
    """What is known of one real game."""

    players: int
    winners: frozenset[int] | None
    """Their seats, from 0."""
    team_won: bool | None
    """The first team."""
    rounds: int
    minutes: float
    scores: tuple[float, ...]


class _Person(NamedTuple):
    seat: int | None
    """As the log numbers it."""
    name: str
    score: float | None
    won: bool | None


class _Entry(NamedTuple):
    rows: list[Any]
    people: list[_Person]
    winner: str

    def fact(self, name: str) -> Any:
        return next((value for row in self.rows if (value := getattr(row, name))), 0)


def log_file(path: Path) -> SheetFile:
    return SheetFile(path, columns=their_titles(grids_of(SheetFile(path))))


class Log:
    """`first_seat` is the number that it gives the first seat, if the designer has said."""

    def __init__(self, path: Path, game: AnyGame, usual_players: int, first_seat: int | None) -> None:
        if first_seat not in (None, 0, 1):
            raise InputError(f"--first-seat {first_seat}: give 0 or 1")
        sheet = read_sheet(log_file(path), "playtests", Logged, MOST_ROWS)
        self.game, self.fields, self.usual_players = game, sheet.header.fields, usual_players
        self.warnings, self._doubts = [*filter(None, [what_was_not("playtests", sheet)])], dict[str, list[str]]()
        rows = self._of_this_game(sheet.rows, path)
        entries = list(self._by_player(rows) if self._has_row_per_player(rows) else map(self._by_game, rows))
        self.first = self._first_seat(entries) if first_seat is None else first_seat
        games = [self._played(entry) for entry in entries]
        self.games = [game for game, entry in zip(games, entries, strict=True) if _says_anything(entry)]
        if not self.games:
            raise InputError(f"{path}: no row has a winner, a length or a score")
        for text, cases in self._doubts.items():
            self.warnings.append(
                text.format(len(cases), "s" * (len(cases) > 1), ", ".join(list(dict.fromkeys(cases))[:5]))
            )

    def _doubt(self, text: str, case: str) -> None:
        self._doubts.setdefault(text, []).append(case)

    def _of_this_game(self, rows: Sequence[Any], path: Path) -> list[Any]:
        """An export may hold the plays of many games, and some that were not finished."""
        titles, own = {_letters(row.title): row.title for row in rows if row.title}, _letters(self.game.name)
        if len(titles) > 1 and own not in titles:
            listed = ", ".join(list(titles.values())[:5])
            raise InputError(f"{path}: it has plays of {listed}; keep only the rows of {self.game.name}")
        kept = []
        for row in rows:
            if len(titles) > 1 and row.title and _letters(row.title) != own:
                self._doubt("Left out as of another game: {} row{} ({}).", row.title)
            elif slug(row.incomplete) in YES:
                self._doubt("Left out as incomplete: {} row{} ({}).", row._place.rsplit(", ", 1)[-1])
            else:
                kept.append(row)
        if not kept:
            raise InputError(f"{path}: every play is marked as incomplete")
        return kept

    def _has_row_per_player(self, rows: list[Any]) -> bool:
        is_personal = self.fields & {"seat_of", "won_of", "place_of", "name_of"} and "scores" in self.fields
        numbers = [row.play or row.game for row in rows]
        is_repeated = len(set(numbers)) < len(numbers) and any(numbers)
        has_one_score = all(len(row.scores) < 2 for row in rows) and not any(
            f"score_{at}" in self.fields for at in SLOTS
        )
        is_seated = "seat_of" in self.fields and bool(self.fields & {"won_of", "place_of", "scores"})
        return (
            self.game.players[1] > 1
            and has_one_score
            and (is_seated or (is_repeated and bool(is_personal or self.fields & {"won_of"})))
        )

    def _person(self, row: Any, slot: int | str, score: Sequence[float]) -> _Person:
        seat, name, won, place = (getattr(row, f"{fact}_of{slot}") for fact in ("seat", "name", "won", "place"))
        if slug(won) not in YES | NO:
            raise InputError(f"{row._place}: '{won}' does not say whether a player won; write yes or no")
        if seat and not re.fullmatch(_SEAT, seat.casefold()):
            raise InputError(f"{row._place}: '{seat}' is not the number of a seat")
        has_won = slug(won) in YES if f"won_of{slot}" in self.fields else _number(place) == 1 if place else None
        is_listed_in_order = isinstance(slot, int) and f"seat_of{slot}" not in self.fields
        return _Person(int(slot) if is_listed_in_order else _number(seat), name, score[0] if score else None, has_won)

    def _by_game(self, row: Any) -> _Entry:
        people = [self._person(row, slot, getattr(row, f"score_{slot}")) for slot in SLOTS]
        given = [
            slot
            for slot, each in enumerate(people)
            if each.name or each.score is not None or each.won or getattr(row, f"seat_of{slot}")
        ]
        first = 0 if self.fields & {"score_0", "name_of0"} else 1
        listed = [_Person(at + 1, "", score, None) for at, score in enumerate(row.scores)]
        return _Entry([row], listed or people[first : max(given, default=-1) + 1], row.winner)

    def _by_player(self, rows: list[Any]) -> Iterator[_Entry]:
        """A game's number may stand only in its first row. Without one, a game ends when a seat comes up again."""
        games, seats, key = dict[object, list[Any]](), set[str](), object()
        for row in rows:
            if (number := row.play or row.game) or row.seat_of in seats:
                key, seats = (number or object(), seats if number == key else set())
            games.setdefault(key, []).append(row)
            seats |= {row.seat_of} - {""}
        for own in games.values():
            people = [self._person(row, "", row.scores) for row in own]
            marks = [slug(row.winner) for row in own]
            if set(marks) <= YES | NO and len(set(marks)) > 1 and "won_of" not in self.fields:
                yield _Entry(
                    own, [each._replace(won=mark in YES) for each, mark in zip(people, marks, strict=True)], ""
                )
            else:
                yield _Entry(own, people, next(filter(None, (row.winner for row in own)), ""))

    def _cell(self, entry: _Entry, column: str) -> str:
        return f"{entry.rows[0]._place}" + f", column '{column}'" * (column in self.fields)

    def _players(self, entry: _Entry) -> int:
        return entry.fact("players") or len(entry.people) or self.usual_players

    def _first_seat(self, entries: list[_Entry]) -> int:
        """A winner of 0 is nobody, if the last seat is ever named by the number of players."""
        if any(each.seat == 0 for entry in entries for each in entry.people):
            return 0
        named = [(entry, [_number(part) for part in _parts(entry.winner)]) for entry in entries]
        zeros = [entry for entry, seats in named if 0 in seats and self._players(entry) > 1]
        if zeros and not self.game.teams and not any(self._players(entry) in seats for entry, seats in named):
            advice = "If they do, give --first-seat 0. If 0 means nobody, give --first-seat 1"
            raise InputError(f"{zeros[0].rows[0]._place}: the winner is 0, so the seats seem to count from 0. {advice}")
        return 1

    def _played(self, entry: _Entry) -> Played:
        players, people, place = self._players(entry), entry.people, entry.rows[0]._place
        if not self.game.players[0] <= players <= self.game.players[1]:
            raise InputError(f"{self._cell(entry, 'players')}: {takes_players(self.game)}, not {players}")
        scores = tuple(each.score for each in people if each.score is not None)
        is_listed = len(entry.rows) == 1 and bool(entry.rows[0].scores)
        if len(people) > players or (is_listed and len(scores) < players):
            raise InputError(f"{place}: there are {len(people)} scores for {players} players; give them in seat order")
        if 0 < len(scores) < players:
            self._doubt("The scores of {} game{} were left out, since one is blank ({}).", place.rsplit(", ", 1)[-1])
        winners, team_won = self._winner(entry, players)
        return Played(
            players, winners, team_won, entry.fact("rounds"), entry.fact("minutes"), scores * (len(scores) == players)
        )

    def _winner(self, entry: _Entry, players: int) -> tuple[frozenset[int] | None, bool | None]:
        word, teams = slug(entry.winner).removeprefix("the_"), self.game.team_names
        marked = [each for each in entry.people if each.won]
        is_marked = not word and any(each.won is not None for each in entry.people)
        if teams and (word == teams[0] or word in WON or word in NOBODY or word in teams):
            return None, word == teams[0] or word in WON
        if is_marked and (len(teams) == 1 or players == 1):
            return (None, bool(marked)) if teams else (frozenset([0] * bool(marked)), None)
        if (word in NOBODY and (word != "0" or self.first)) or (players == 1 and word in WON):
            return frozenset([0] if word in WON else []), None
        by_name = {slug(each.name): each for each in entry.people if each.name}
        parts = [word] if word in by_name else _parts(entry.winner)
        named = marked if is_marked else [by_name[slug(part)] for part in parts if slug(part) in by_name]
        seats = [each.seat for each in named] if is_marked or len(named) == len(parts) else [*map(_number, parts)]
        if teams or not seats or None in seats:
            text = "{} winner{} could not be used ({}): give a seat, a team or none, or each player's seat."
            if word or marked:
                self._doubt(text, f"'{entry.winner or marked[0].name}'")
            return None, None
        is_by_slot = bool(named) and not any(name.startswith("seat_of") for name in self.fields)
        first = int("score_0" not in self.fields) if is_by_slot else self.first
        if not all(seat is not None and first <= seat < first + players for seat in seats):
            winner, last = entry.winner or seats[0], first + players - 1
            raise InputError(
                f"{self._cell(entry, 'winner')}: the winner '{winner}' is not among the seats {first} to {last}"
            )
        return frozenset(seat - first for seat in seats if seat is not None), None


def _says_anything(entry: _Entry) -> bool:
    return bool(entry.people or entry.winner.strip("-–") or any(map(entry.fact, ("players", "rounds", "minutes"))))


def _letters(title: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", title).casefold())


def _parts(winner: str) -> list[str]:
    return [part for part in re.split(r"\s*(?:[,;+&/]|(?<![a-z])and(?![a-z]))\s*", winner.casefold()) if part]


def _number(seat: str) -> int | None:
    return int(found[1]) if (found := re.fullmatch(_SEAT, seat.strip().casefold())) else None
