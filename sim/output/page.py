"""One HTML page that needs nothing else: no script, no font and no picture from outside."""

import base64
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Final

from sim.inputs.shell import command_line
from sim.output.painter import RenderedPlot
from sim.output.templates import compiled, rendered
from sim.results import formats
from sim.results.formats import shown
from sim.results.sentences import MOST_FINDINGS, closing_line, commands_for, finding_line, opening_lines
from sim.results.study_folder import FOLDER
from sim.results.summary import Summary
from sim.results.tables import arm_title, tables_of
from sim.results.text_table import TextTable

MOST_CHANGES: Final = 40
MOST_ARMS: Final = 12
_TEMPLATE: Final = "page.jinja"
_ABOUT_A_SHEET: Final = re.compile(r"The \w+ sheet is ")

LIMITS: Final = (
    "These are bots. People bluff, learn, bargain and blunder in other ways, so take a finding to a playtest.",
    "An interval covers chance alone. It does not cover a rule that was misread, or a bot that plays badly.",
    "Whether the game is fun, clear or worth its playing time is not measured.",
)
TENSIONS: Final = {
    "choices": "legal actions at a decision",
    "forced": "decisions with only one legal action",
    "lead_changes": "changes of lead in a game",
    "comeback": "wins by a side that trailed at halfway",
    "early_leader_wins": "wins by the side that led after a third of the game",
    "decided_at": "how far into the game the winner took the lead for good",
    "last_turn": "wins by a side that did not lead before the last turn",
}


def _tension_table(summary: Summary) -> TextTable | None:
    arms = [arm for arm in summary.arms if "tension.choices" in arm.metrics][:4]
    table = TextTable("", ["", *(f"{arm.label}, {formats.plural(arm.players, 'player')}" for arm in arms)])
    for name, meaning in TENSIONS.items():
        figures = [arm.metrics[f"tension.{name}"] for arm in arms]
        if any(figure.value is not None for figure in figures):
            table.rows.append([meaning, *(formats.stated(f, summary.is_share(f"tension.{name}")) for f in figures)])
    table.note = "In brackets: 95% intervals."
    return table if table.rows else None


def _rule_tables(summary: Summary) -> list[tuple[str, list[dict[str, str]]]]:
    """For each game, its first arm's rules, with what any arm changes."""
    tables = []
    for game, notes in summary.games.items():
        arms = [arm for arm in summary.arms if arm.game == game]
        rows = []
        for key, note in (notes.rules | notes.sheets).items() if arms else ():
            cells = {k: v for arm in arms for k, v in arm.changes.items() if k.startswith(f"{key}.")}
            values = list(dict.fromkeys(shown(arm.rules[key]) for arm in arms if key in arm.rules))
            changed = bool(cells) or any(key in arm.changes for arm in arms)
            values = values or [f"{k[len(key) + 1 :]} = {shown(v)}" for k, v in cells.items()] or ["the game's sheet"]
            value = "; ".join(values[:MOST_CHANGES]) + "; …" * (len(values) > MOST_CHANGES)
            rows.append({"key": key, "value": value, "changed": "changed" * changed, **note.model_dump()})
        tables.append((game, rows))
    return tables


def _from_the_folder(summary: Summary, folder: Path, command: str) -> str:
    """A finding's command, on the study's own copy of its target."""
    if not (summary.folder.again and summary.arms):
        return command
    old, new = (command_line([word]) for word in (summary.arms[0].target[0], folder.as_posix()))
    return re.sub(rf"^(sim \w+) {re.escape(old)} ", lambda found: f"{found[1]} {new} ", command)


def get_ready() -> None:
    compiled(_TEMPLATE)


def page_text(summary: Summary, drawn: Sequence[RenderedPlot], folder: Path) -> str:
    pictures = [
        {
            "name": plot.name,
            "caption": plot.caption,
            "alt": plot.title,
            "data": base64.b64encode(plot.images["svg"]).decode(),
        }
        for plot in drawn
    ]
    return rendered(
        _TEMPLATE,
        again=command_line(word.replace(FOLDER, folder.as_posix()) for word in summary.folder.again),
        as_it_was=partial(_from_the_folder, summary, folder),
        notes=[note for note in summary.notes if not _ABOUT_A_SHEET.match(note)],
        sheet_notes=[note for note in summary.notes if _ABOUT_A_SHEET.match(note)],
        opening=opening_lines(summary),
        commands=[(check.name, commands_for(check)) for check in summary.checks if check.reproduce],
        summary=summary,
        title=summary.name or f"{', '.join(summary.games)}: {summary.command}",
        games=f"{sum(arm.games for arm in summary.arms):,}",
        verdict=closing_line(summary),
        findings=[(finding_line(summary, finding), finding) for finding in summary.findings],
        most=MOST_FINDINGS,
        pictures=[picture for picture in pictures if picture["name"] != "tension"],
        tension_pictures=[picture for picture in pictures if picture["name"] == "tension"],
        tension=_tension_table(summary),
        tables=list(tables_of(summary, brief=False)),
        rules=_rule_tables(summary),
        arms=[(arm_title(arm), arm) for arm in summary.arms[:MOST_ARMS]],
        limits=[*(caveat for notes in summary.games.values() for caveat in notes.caveats), *LIMITS],
    )
