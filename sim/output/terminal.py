"""Prints to the terminal. Users' text is never taken for markup, and its control characters are shown as escapes."""

import contextlib
import io
import sys

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from sim.output.escapes import harmless
from sim.results.sentences import (
    closing_line,
    commands_for,
    finding_line,
    further_findings,
    opening_lines,
    shown_findings,
)
from sim.results.summary import Finding, Summary
from sim.results.tables import tables_of
from sim.results.text_table import TextTable

_UNLIMITED_WIDTH = 200


def console(errors: bool = False) -> Console:
    width = None if (sys.stderr if errors else sys.stdout).isatty() else _UNLIMITED_WIDTH
    return Console(stderr=errors, markup=False, highlight=False, emoji=False, width=width, force_jupyter=False)


def say(text: str, style: str = "", errors: bool = False) -> None:
    console(errors).print(Text(harmless(text), style), soft_wrap=True)


def print_table(table: TextTable) -> None:
    grid = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for at, heading in enumerate(table.headings):
        grid.add_column(Text(harmless(heading)), justify="right" if at in table.numeric else "left", overflow="fold")
    for row in table.rows:
        grid.add_row(*(Text(harmless(cell)) for cell in row))
    if table.title:
        say(table.title, "bold")
    console().print(grid)
    say(table.note + "\n" if table.note else "", "dim")


def print_summary(summary: Summary) -> None:
    for warning in summary.warnings:
        say(warning + "\n", "bold")
    for line in opening_lines(summary):
        say(line, "bold")
    if findings := shown_findings(summary):
        _print_findings(summary, findings)
        say("")
    for table in tables_of(summary, brief=True):
        print_table(table)
    if findings := further_findings(summary):
        say("Further findings", "bold")
        _print_findings(summary, findings)
    for check in summary.checks:
        if check.reproduce:
            say("\n    ".join([check.name, *commands_for(check)]))
    for note in (*summary.notes, *filter(None, [f"\n{summary.variant}" * bool(summary.variant and not summary.cards)])):
        say(note)
    if closing_line(summary):
        say(closing_line(summary), "bold")


def _print_findings(summary: Summary, findings: list[Finding]) -> None:
    for finding in findings:
        say(f"• {finding_line(summary, finding)}")
        for command in (finding.command if summary.command in ("audit", "cards") else "", finding.example):
            if command:
                say(f"    {command}", "dim")
        if finding.next:
            say(f"    next: {finding.next}", "dim")


def summary_text(summary: Summary) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as text:
        print_summary(summary)
    return text.getvalue()
