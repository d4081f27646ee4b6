"""The studies that are stored under a folder: their list, and a page that links to them."""

import os
import urllib.parse
from pathlib import Path
from typing import Any, Final

from sim import atomic
from sim.contract.errors import InputError
from sim.output import files
from sim.output.study_notes import notes_in
from sim.output.templates import rendered
from sim.results.sentences import closing_line
from sim.variants.stored_studies import is_study

INDEX: Final = "index.html"
_MARK: Final = '<meta name="generator" content="balance-sim">'
DEEPEST: Final = 3


def list_studies(folder: Path) -> list[dict[str, Any]]:
    """The newest first. One that cannot be read is listed with the reason."""
    if not folder.is_dir():
        raise InputError(
            f"{folder}: there is no such folder; studies are kept in reports/runs unless --out says otherwise"
        )
    found = []
    for top, inner, _ in os.walk(folder):
        if is_study(Path(top)):
            found.append(_entry(Path(top)))
        beyond = is_study(Path(top)) or len(Path(top).relative_to(folder).parts) >= DEEPEST
        inner[:] = [] if beyond else [name for name in inner if not name.startswith(".")]
    return sorted(found, key=lambda each: (each["date"], each["folder"]), reverse=True)


def _entry(folder: Path) -> dict[str, Any]:
    entry = {"folder": str(folder), "name": "", "date": notes_in(folder).date, "command": "", "game": "", "games": 0}
    try:
        summary = files.read_summary(folder)
    except InputError as error:
        return entry | {"result": str(error)}
    result = (
        closing_line(summary)
        if summary.status != "done" or summary.partial or not summary.findings
        else summary.findings[0].text
    )
    games = sum(arm.games for arm in summary.arms)
    return entry | {
        "name": summary.name,
        "command": summary.command,
        "game": ", ".join(summary.games),
        "games": games,
        "result": result,
    }


def write_index(folder: Path, studies: list[dict[str, Any]]) -> Path:
    path = folder / INDEX
    if os.path.lexists(path) and _MARK not in path.read_text("utf-8", "replace"):
        raise InputError(f"{path} is not ours, and was left as it is")
    links = [
        urllib.parse.quote(page.relative_to(folder).as_posix())
        if (page := Path(each["folder"], files.PAGE)).exists()
        else ""
        for each in studies
    ]
    atomic.write(path, rendered("index.jinja", studies=list(zip(studies, links, strict=True))))
    return path
