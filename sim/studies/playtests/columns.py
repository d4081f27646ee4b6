"""The columns of a log of real games, by our own titles or by those of a form or of BoardGameGeek's export."""

import re
from collections.abc import Iterator
from typing import Any, ClassVar, Final

import pydantic

from sim.contract.records import MAX_PLAYERS
from sim.contract.sheets import Row, column
from sim.contract.values import about
from sim.sheets.cells import cleaned
from sim.sheets.grids import Grid
from sim.sheets.headers import NOTES, heading

SLOTS: Final = range(MAX_PLAYERS + 1)
"""The numbers that a header may give a player."""
_HEADER_WITHIN: Final = 20

_OF_A_PLAYER: Final = {
    "seat": r"^(start(ing)? ?position|seat|turn order|play order|order|position)$",
    "won": r"^(win|won|wins|is winner)\??$",
    "place": r"^(place|rank|placing|finish)$",
    "score": r"\b(scores?|points|vps?)\b",
    "name": r"^(name|player|player name|)$",
}
_OF_A_GAME: Final = {
    "players": r"\b(how many (players|people)|(number|no) of players|player count)\b",
    "winner": r"\b(who won|which (player|seat|team) won|winners?)\b",
    "rounds": r"\brounds\b",
    "minutes": r"\b(minutes|mins|play ?time|playing time|how long)\b",
    "play": r"^play( id| no| number)?$",
    "game": r"^(game|match|session)( id| no| number)?$",
    "title": r"^game name$",
    "incomplete": r"^incomplete$",
}
_REMARKS: Final = r"date|timestamp|location|comments?|notes?|\b(username|colou?r|new|rating)$"


class Playtest(Row):
    key_columns: ClassVar[tuple[str, ...]] = ()

    players: int = column("Seats at the table", 0, MAX_PLAYERS, blank=0, aliases=("player count", "seats", "# players"))
    winner: str = column("Its seat, several, a team, or none", blank="", aliases=("winners", "winning seat", "result"))
    rounds: int = column("Rounds that it lasted", 0, 10_000_000, blank=0, aliases=("round",))
    minutes: float = column("Its playing time", 0, 100_000, blank=0, aliases=("mins", "min", "duration", "time"))
    scores: tuple[float, ...] = column(
        "In seat order", -1e6, 1e6, blank=(), most=MAX_PLAYERS, aliases=("score", "points")
    )


def _further_columns() -> Iterator[tuple[str, Any]]:
    """A fact of a player has a column for each slot, or one alone if each player has a row. None is described."""
    for slot in SLOTS:
        titles = "score seat {}", "seat {} score", "seat {}", "p{} score", "player {} score", "score{}"
        aliases = tuple(title.format(slot) for title in titles)
        yield f"score_{slot}", (tuple[float, ...], column("", -1e6, 1e6, blank=(), most=1, aliases=aliases))
    facts = [f"{fact}_of{slot}" for fact in _OF_A_PLAYER.keys() - {"score"} for slot in ("", *SLOTS)]
    for name in (*sorted(facts), "play", "game", "title", "incomplete"):
        yield name, (str, column("", blank=""))


Logged = pydantic.create_model("Logged", __base__=Playtest, **dict(_further_columns()))


def their_titles(grids: list[Grid]) -> tuple[tuple[str, str], ...]:
    """The header's titles that are not ours but plainly mean one of our fields, or only remarks."""
    lines = [[str(cleaned(cell)) for cell in row] for grid in grids for row in grid.rows[:_HEADER_WITHIN]]
    ours = {
        heading(title): name for name, info in Logged.model_fields.items() for title in (name, *about(info).aliases)
    }

    def meanings(titles: list[str]) -> dict[str, str]:
        found = {title: ours[heading(title)] for title in titles if heading(title) in ours}
        is_export = any(re.fullmatch(r"player_\d_win", heading(title)) for title in titles)
        for title in (each for each in titles if each and each not in found):
            field = (
                "minutes" if is_export and heading(title) == "length" else _meaning(heading(title).replace("_", " "))
            )
            if field == NOTES or (field and field not in found.values()):
                found[title] = field
        return found

    best = max(map(meanings, lines), key=lambda found: len(set(found.values()) - {NOTES}), default={})
    return tuple((title, field) for title, field in best.items() if heading(title) not in ours)


def _meaning(title: str) -> str | None:
    slot = re.search(rf"\b(?:player|seat|p) ?([0-{MAX_PLAYERS}])\b|(?<=[a-z]) ?([0-{MAX_PLAYERS}])$", title)
    rest = " ".join(title.replace(slot[0], " ").split()) if slot else title
    number = slot[1] or slot[2] if slot else ""
    for fact, pattern in _OF_A_PLAYER.items():
        if re.search(pattern, rest) and (slot or fact != "score"):
            return f"score_{number}" if fact == "score" else f"{fact}_of{number}"
    found = next((field for field, pattern in _OF_A_GAME.items() if re.search(pattern, title) and not slot), None)
    return found or (NOTES if re.search(_REMARKS, title) else None)
