"""A gate's verdicts in the forms that CI systems read."""

import contextlib
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from sim import atomic
from sim.output.folders import check_writable
from sim.output.terminal import closing_line, harmless
from sim.results.summary import Figure, Summary, Verdict


def junit_text(summary: Summary) -> str:
    """An undecided check is an error, which CI systems show apart from a failure."""
    counts = {
        status: str(sum(check.status == status for check in summary.checks)) for status in ("failed", "undecided")
    }
    root = ElementTree.Element("testsuites")
    totals = {"tests": str(len(summary.checks)), "failures": counts["failed"], "errors": counts["undecided"]}
    suite = ElementTree.SubElement(
        root, "testsuite", totals, name="balance", time=f"{sum(summary.seconds.values()):.3f}"
    )
    for check in summary.checks:
        case = ElementTree.SubElement(
            suite,
            "testcase",
            name=harmless(check.name),
            classname="balance",
            time=f"{summary.seconds.get(check.name, 0):.3f}",
        )
        tag = {"failed": "failure", "undecided": "error"}.get(check.status, "system-out")
        detail = {"message": harmless(check.text), "type": check.status} if tag != "system-out" else {}
        ElementTree.SubElement(case, tag, detail).text = harmless(check.text)
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="unicode", xml_declaration=False) + "\n"


def _literal(text: str) -> str:
    """Text that Markdown shows as it is."""
    text = " ".join(harmless(text).split()).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"([\\`*\[\]|~$@#!]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.)", r"\\\1", text)


def markdown_text(summary: Summary) -> str:
    rows = [
        f"| {check.status if check.status == 'passed' else f'**{check.status}**'} "
        f"| {_literal(check.name)} | {_literal(check.text)} |"
        for check in summary.checks
    ]
    warnings = [line for warning in summary.warnings for line in (_literal(warning), "")]
    lines = [f"### {closing_line(summary)}", "", *warnings, "| status | check | result |", "| --- | --- | --- |", *rows]
    return "\n".join(lines) + "\n"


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
