"""A designer's sheet of real games: reading it, and adding a game to it."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Final

import pydantic

from sim import atomic
from sim.backends.base import readable
from sim.contract.errors import InputError
from sim.contract.game import AnyGame
from sim.contract.records import MAX_PLAYERS
from sim.contract.sheets import Row, column, slug
from sim.engine.arm import Arm
from sim.inputs.files import read_bytes
from sim.sheets.reader import Sheet, SheetFile, header_of, read_sheet

MOST_GAMES: Final = 5000
NOBODY: Final = {"none", "nobody", "no_one", "loss", "lost", "the_game", "game", "0"}
WON: Final = {"win", "won", "yes", "players", "all", "us"}
"""In a game that the players win or lose together."""


class Playtest(Row):
    key_columns: ClassVar[tuple[str, ...]] = ()

    players: int = column("Seats at the table", 0, MAX_PLAYERS, blank=0, aliases=("player count", "seats", "# players"))
    winner: str = column("Its seat, several, a team, or none", blank="", aliases=("winners", "winning seat", "result"))
    rounds: int = column("Rounds that it lasted", 0, 10_000_000, blank=0, aliases=("round",))
    minutes: float = column("Its playing time", 0, 100_000, blank=0, aliases=("mins", "min", "duration", "time"))
    scores: tuple[float, ...] = column(
        "In seat order", -1e6, 1e6, blank=(), most=MAX_PLAYERS, aliases=("score", "points")
    )


def _score_column(seat: int) -> Any:
    titles = (
        f"score seat {seat}",
        f"seat {seat} score",
        f"seat {seat}",
        f"p{seat} score",
        f"player {seat} score",
        f"score{seat}",
    )
    return tuple[float, ...], column(f"Seat {seat}'s score", -1e6, 1e6, blank=(), most=1, aliases=titles)


_OWN_SCORES: Final[dict[str, Any]] = {f"score_{seat + 1}": _score_column(seat + 1) for seat in range(MAX_PLAYERS)}
Logged = pydantic.create_model("Logged", __base__=Playtest, **_OWN_SCORES)
"""Each seat's score may also have a column of its own."""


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


def read_log(path: Path) -> Sheet:
    return read_sheet(SheetFile(path), "playtests", Logged, MOST_GAMES)


def games_in(sheet: Sheet, game: AnyGame, usual_players: int) -> tuple[list[Played], list[str]]:
    """Also the winners that could not be understood."""
    games, strange = [], []
    for row in sheet.rows:
        assert isinstance(row, Playtest)
        scores = row.scores or tuple(score for name in _OWN_SCORES for score in getattr(row, name))
        players = row.players or len(scores) or usual_players
        if not game.players[0] <= players <= game.players[1]:
            raise row.error(
                "players", f"{game.name} takes {game.players[0]} to {game.players[1]} players, not {players}"
            )
        if scores and len(scores) != players:
            raise row.error("scores", f"there are {len(scores)} scores for {players} players; give them in seat order")
        winners, team_won = _winner(row, game, players)
        strange += [row.winner] * (bool(row.winner) and winners is None and team_won is None)
        games.append(Played(players, winners, team_won, row.rounds, row.minutes, scores))
    return games, strange


def _winner(row: Playtest, game: AnyGame, players: int) -> tuple[frozenset[int] | None, bool | None]:
    word, teams = slug(row.winner).removeprefix("the_"), game.team_names
    if teams:
        won = word == teams[0] or word in WON
        return None, won if won or word in NOBODY or word in teams else None
    if word in NOBODY or (players == 1 and word in WON):
        return frozenset([0] if word in WON else []), None
    parts = re.split(r"\s*(?:[,;+&/]|and)\s*", row.winner.casefold())
    seats = [re.fullmatch(r"(?:seat|player|p)?\s*(\d)(?:\.0)?(?:st|nd|rd|th)?", part.strip()) for part in parts]
    if not all(seats):
        return None, None
    if not all(seat and 1 <= int(seat[1]) <= players for seat in seats):
        raise row.error("winner", f"'{row.winner}' is not among the seats 1 to {players}")
    return frozenset(int(seat[1]) - 1 for seat in seats if seat), None


def check_appendable(path: Path) -> None:
    if path.suffix.lower() != ".csv":
        raise InputError(f"{path}: a game can only be added to a .csv file")
    _columns(path)


def _columns(path: Path) -> tuple[list[str], str, bytes]:
    """The field of each column or "", the delimiter, and the file so far."""
    fields = list(Playtest.model_fields)
    data = read_bytes(path) if path.exists() else b""
    if not data.strip():
        return fields, ",", (",".join(fields) + "\n").encode()
    if b"\0" in data:
        raise InputError(f"{path}: a game cannot be added to a file in UTF-16; save it as UTF-8")
    header = header_of(SheetFile(path), "playtests", Logged)
    return [header.columns.get(at, "") for at in range(len(header.titles))], header.grid.delimiter or ",", data


def _cells(arm: Arm, s: Any) -> dict[str, str]:
    """A game at the keyboard says nothing of a table's pace, so it has no minutes."""
    seats, game = range(arm.rules.players), arm.game
    winners = [
        game.team_names[s.team[seat]] if game.teams else str(seat + 1) for seat in seats if s.winners >> seat & 1
    ]
    scores = [f"{game.score(readable(s)[0], arm.rules, seat):g}" for seat in seats if game.score]
    return {
        "players": str(len(seats)),
        "winner": " + ".join(dict.fromkeys(winners)) or "none",
        "rounds": str(min(s.round, arm.rules.max_rounds)),
        "scores": "; ".join(scores),
    }


def append(path: Path, arm: Arm, last_state: Any) -> list[str]:
    """Leaves what the file holds as it is. Returns the cells for which it has no column."""
    (fields, delimiter, data), cells = _columns(path), _cells(arm, last_state)
    if "score_1" in fields and "scores" not in fields:
        cells |= dict(zip(_OWN_SCORES, cells.pop("scores").split("; "), strict=False))
    end = "\r\n" if b"\r\n" in data else "\n"
    csv.writer(line := io.StringIO(), delimiter=delimiter, lineterminator=end).writerow(
        cells.get(name, "") for name in fields
    )
    atomic.write(path, data + (end * (not data.endswith((b"\n", b"\r"))) + line.getvalue()).encode())
    return [name for name, text in cells.items() if text and name not in fields]
