"""One HTML page that needs nothing else: no script, no font and no picture from outside."""

import base64
from collections.abc import Sequence
from importlib import resources
from typing import Final

import jinja2

from sim.output.arm_plots import Plot
from sim.output.tables import TextTable, arm_title, shown, tables_of
from sim.output.terminal import MOST_FINDINGS, closing_line, finding_line, harmless
from sim.results import formats
from sim.results.summary import Summary

MOST_CHANGES: Final = 40
MOST_ARMS: Final = 12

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


def page_text(summary: Summary, drawn: Sequence[tuple[Plot, bytes]]) -> str:
    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: harmless(value) if type(value) is str else value,
    )
    pictures = [
        {
            "name": plot.name,
            "caption": plot.caption,
            "alt": plot.canvas.get_suptitle(),
            "data": base64.b64encode(svg).decode(),
        }
        for plot, svg in drawn
    ]
    template = environment.from_string(resources.files("sim.output").joinpath("page.jinja").read_text("utf-8"))
    return template.render(
        summary=summary,
        title=f"{', '.join(summary.games)}: {summary.command}",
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
