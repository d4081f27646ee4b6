"""A gate's verdicts, and a comparison's, in the forms that CI systems and pull requests read."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from sim import atomic
from sim.output.escapes import harmless
from sim.output.folders import check_writable
from sim.output.markdown import code, grid, literal
from sim.results import formats
from sim.results.sentences import closing_line, commands_for, opening_lines
from sim.results.summary import Figure, Summary, Verdict
from sim.results.tables import comparison_table
from sim.results.text_table import TextTable


def junit_text(summary: Summary) -> str:
    """An undecided check is an error, which CI systems show apart from a failure."""
    counts = {
        status: str(sum(check.status == status for check in summary.checks)) for status in ("failed", "undecided")
    }
    root = ElementTree.Element("testsuites")
    totals = {"tests": str(len(summary.checks)), "failures": counts["failed"], "errors": counts["undecided"]}
    suite = ElementTree.SubElement(
        root, "testsuite", totals, name="balance", time=f"{sum(summary.folder.seconds.values()):.3f}"
    )
    for check in summary.checks:
        case = ElementTree.SubElement(
            suite,
            "testcase",
            name=harmless(check.name),
            classname="balance",
            time=f"{summary.folder.seconds.get(check.name, 0):.3f}",
        )
        tag = {"failed": "failure", "undecided": "error"}.get(check.status, "system-out")
        detail = {"message": harmless(check.text), "type": check.status} if tag != "system-out" else {}
        ElementTree.SubElement(case, tag, detail).text = harmless("\n".join([check.text, *commands_for(check)]))
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="unicode", xml_declaration=False) + "\n"


def markdown_text(summary: Summary) -> str:
    def row(check: Verdict) -> list[str]:
        share = summary.is_share(check.metric)
        figures = [formats.give_or_take(each, share) if each else "" for each in (check.was, check.estimate)]
        status = check.status if check.status == "passed" else f"**{check.status}**"
        return [status, literal(check.name), *figures * with_baseline, literal(check.text)]

    with_baseline = any(check.was for check in summary.checks)
    table = grid(["status", "check", *["was", "now"] * with_baseline, "result"], map(row, summary.checks))
    parts = [f"### {closing_line(summary)}", *map(literal, summary.warnings), table]
    for check in summary.checks:
        parts += [f"**{literal(check.name)}**", code("\n".join(commands_for(check)))] if check.reproduce else []
    return "\n\n".join(parts) + "\n"


def changes_text(summary: Summary) -> str:
    """A comparison: what was changed, what that did, and the figures that moved."""

    def folded(table: TextTable) -> str:
        rows = [list(map(literal, row)) for row in table.rows]
        cells = grid(list(map(literal, table.headings)), rows)
        inside = literal(table.title), cells, literal(table.note)
        return "\n\n".join(["<details><summary>Figures</summary>", *inside, "</details>"])

    parts = [f"### {literal(summary.name or 'Balance of ' + ', '.join(summary.games))}"]
    parts += map(literal, filter(None, [closing_line(summary), *summary.warnings]))
    parts += map(literal, opening_lines(summary))
    parts.append("\n".join(f"- {literal(finding.text)}" for finding in summary.findings))
    parts += [folded(comparison_table(summary, each, brief=True, in_words=True)) for each in summary.differences]
    return "\n\n".join([*parts, *map(literal, summary.notes)]) + "\n"


@contextlib.contextmanager
def writing_changes(markdown: Path | None) -> Iterator[Callable[[Summary], None]]:
    """As `writing`, for a comparison."""
    waiting = [markdown] if markdown else []
    for path in waiting:
        check_writable(path)

    def write(summary: Summary) -> None:
        while waiting:
            atomic.write(waiting.pop(), changes_text(summary))

    try:
        yield write
    except BaseException as error:
        with contextlib.suppress(OSError):
            for path in waiting:
                atomic.write(path, f"### The comparison did not finish\n\n{literal(str(error))}\n")
        raise


@contextlib.contextmanager
def writing(junit: Path | None, markdown: Path | None) -> Iterator[Callable[[Summary], None]]:
    """Gives a function that writes whichever of these files were asked for. A bad path is refused at once.

    If the gate stops before it has verdicts, the files say so, and CI never shows those of an earlier run.
    """
    texts = {path: text for path, text in ((junit, junit_text), (markdown, markdown_text)) if path}
    for path in texts:
        check_writable(path)

    def write(summary: Summary) -> None:
        while texts:
            path, text = texts.popitem()
            atomic.write(path, text(summary))

    try:
        yield write
    except BaseException as error:
        nothing, why = Figure(value=None, low=0, high=1), str(error) or "It was stopped before any game was played."
        check = Verdict(
            name="the gate", status="undecided", metric="", estimate=nothing, min=None, max=None, games=0, text=why
        )
        with contextlib.suppress(OSError):
            write(Summary(command="gate", seed=0, checks=[check], status="undecided"))
        raise
