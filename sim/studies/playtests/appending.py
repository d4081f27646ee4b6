"""Adds a game that was played at the keyboard to a log."""

import csv
import io
from pathlib import Path
from typing import Any

from sim import atomic
from sim.backends.base import readable
from sim.contract.errors import InputError
from sim.engine.arm import Arm
from sim.inputs.files import read_bytes
from sim.sheets.reader import header_of
from sim.studies.playtests.columns import SLOTS, Logged, Playtest
from sim.studies.playtests.log import log_file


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
    header = header_of(log_file(path), "playtests", Logged)
    if "score_0" in header.fields or any(name.startswith(("seat_of", "won_of", "place_of")) for name in header.fields):
        raise InputError(f"{path}: a game can only be added to a log with a row for each game, in seat order from 1")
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
        cells |= dict(zip((f"score_{slot}" for slot in SLOTS[1:]), cells.pop("scores").split("; "), strict=False))
    end = "\r\n" if b"\r\n" in data else "\n"
    csv.writer(line := io.StringIO(), delimiter=delimiter, lineterminator=end).writerow(
        cells.get(name, "") for name in fields
    )
    atomic.write(path, data + (end * (not data.endswith((b"\n", b"\r"))) + line.getvalue()).encode())
    return [name for name, text in cells.items() if text and name not in fields]
