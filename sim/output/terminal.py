"""Prints to the terminal. Users' text is never taken for markup, and its control characters are shown as escapes."""

import contextlib
import io
import sys

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from sim.output.escapes import harmless
from sim.output.tables import TextTable, tables_of
from sim.results.comparison_text import what_changed
from sim.results.formats import would_settle
from sim.results.summary import Finding, Summary, Verdict

MOST_FINDINGS = 5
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


def finding_line(summary: Summary, finding: Finding) -> str:
    if summary.command == "check":
        return f"{'FAULT' if finding.fault else 'warning'} [{finding.kind}] {finding.text}"
    if summary.command not in ("audit", "cards"):
        return finding.text
    if summary.command == "cards" or finding.card or finding.kind in ("weak_bots", "exploitable"):
        return f"[{finding.kind}] {finding.text}"
    holds = {True: "It holds", False: "It does not hold", None: "Not settled"}[finding.holds]
    advice = f"; {would_settle(finding.games_to_settle)}" if finding.games_to_settle else ""
    return f"[{finding.kind}] {finding.text} {holds} with stronger bots{advice}."


def shown_findings(summary: Summary) -> list[Finding]:
    if summary.command == "gate":
        return []  # its table has said it all
    return summary.findings[: MOST_FINDINGS if summary.command == "run" else None]


def _verdict(summary: Summary) -> str:
    """What could not be judged comes first."""
    weak = "The bots are too weak for these figures to be trusted. " * any(
        f.kind == "weak_bots" for f in summary.findings
    )
    skipped = f"Not tested: {'; '.join(summary.skipped)}. " * bool(summary.skipped)
    if summary.findings or (summary.command == "cards" and not summary.cards):
        return (weak + skipped).strip()
    return skipped + (
        "The audit found nothing wrong in what it tested."
        if summary.command == "audit"
        else "No card that was tested is out of line."
    )


def closing_line(summary: Summary) -> str:
    if summary.partial:
        return "PARTIAL: interrupted. The figures are those of the games that were finished."
    if summary.command == "check":
        games = sum(arm.games for arm in summary.arms)
        if summary.status == "passed" and any(finding.kind == "leak" for finding in summary.findings):
            return f"No fault in {games:,} games, but the bots may be seeing a secret."
        return f"Sound: no fault in {games:,} games." if summary.status == "passed" else "The game has faults."
    if summary.command == "tune":
        return "The goals are met." if summary.status == "passed" else "The goals are not met."
    if summary.command in ("audit", "cards"):
        return _verdict(summary)
    return "" if summary.status == "done" else f"{summary.command.capitalize()} {summary.status}."


def commands_for(check: Verdict) -> list[str]:
    return [f"To reproduce it: {check.reproduce}", f"To accept it: {check.accept}"] * bool(check.reproduce)


def opening_lines(summary: Summary) -> list[str]:
    """What each variant of a comparison changes."""
    changed = {each.label: what_changed(each) for each in summary.differences if summary.command in ("compare", "diff")}
    return [f"Changed{f' in {label}' * (len(changed) > 1)}: {text}" for label, text in changed.items()]


def print_summary(summary: Summary) -> None:
    for warning in summary.warnings:
        say(warning + "\n", "bold")
    verdict_first = summary.command in ("compare", "diff", "playtests")
    for line in opening_lines(summary):
        say(line, "bold")
    if verdict_first:
        _print_findings(summary)
        say("")
    for table in tables_of(summary, brief=True):
        print_table(table)
    if not verdict_first:
        _print_findings(summary)
    for check in summary.checks:
        if check.reproduce:
            say("\n    ".join([check.name, *commands_for(check)]))
    for note in (*summary.notes, *filter(None, ["\n" * bool(summary.variant) + summary.variant])):
        say(note)
    if closing_line(summary):
        say(closing_line(summary), "bold")


def _print_findings(summary: Summary) -> None:
    for finding in shown_findings(summary):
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
