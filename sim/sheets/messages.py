"""What a user is told about a sheet that was read."""

from typing import Final

from sim.sheets.headers import COPIES
from sim.sheets.reader import Sheet

MOST_NAMED: Final = 12


def _listed(items: tuple[object, ...]) -> str:
    more = f" and {len(items) - MOST_NAMED} more" if len(items) > MOST_NAMED else ""
    return ", ".join(map(str, items[:MOST_NAMED])) + more


def what_was_read(name: str, sheet: Sheet) -> str:
    grid, rows = sheet.header.grid, sheet.rows
    text = f"The {name} sheet is {grid.place}{' (hidden)' * grid.hidden}: {len(rows):,} row{'s' * (len(rows) != 1)}"
    if COPIES in type(rows[0]).model_fields:
        text += f", {sum(dict(row)[COPIES] for row in rows):,} cards in all"
    if grid.encoding and not grid.encoding.lower().startswith("utf"):
        text += f", read as {grid.encoding} (a variant can name another `encoding`)"
    return text + "."


def what_was_not(name: str, sheet: Sheet) -> str:
    """Empty if everything was read."""
    parts = []
    if sheet.unread:
        verbs = "were not read, and change" if sheet.unread[1:] else "was not read, and changes"
        parts.append(f"{_listed(sheet.unread)} {verbs} nothing.")
        if COPIES in type(sheet.rows[0]).model_fields and COPIES not in sheet.header.fields:
            parts.append(
                f"No column gives the copies, so each row is one card. To name one,"
                f" set sheets.{name}.columns.TITLE={COPIES}."
            )
    if sheet.skipped:
        parts.append(f"Skipped as a total, a remark or a repeated header: row {_listed(sheet.skipped)}.")
    return f"{sheet.header.grid.place}: {' '.join(parts)}" if parts else ""
