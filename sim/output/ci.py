"""A gate's verdicts in the forms that CI systems read."""

import re
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

from sim import atomic
from sim.output.files import check_writable
from sim.output.terminal import closing_line, harmless
from sim.results.summary import Summary


def junit_text(summary: Summary) -> str:
    """An undecided check is an error, which CI systems show apart from a failure."""
    counts = {
        status: str(sum(check.status == status for check in summary.checks)) for status in ("failed", "undecided")
    }
    root = ElementTree.Element("testsuites")
    totals = {"tests": str(len(summary.checks)), "failures": counts["failed"], "errors": counts["undecided"]}
    suite = ElementTree.SubElement(root, "testsuite", totals, name="balance")
    for check in summary.checks:
        case = ElementTree.SubElement(suite, "testcase", name=harmless(check.name), classname="balance")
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


def writer(junit: Path | None, markdown: Path | None) -> Callable[[Summary], None]:
    """A function that writes whichever of these files were asked for. A bad path is refused now, before any game."""
    texts = {path: text for path, text in ((junit, junit_text), (markdown, markdown_text)) if path}
    for path in texts:
        check_writable(path)

    def write(summary: Summary) -> None:
        for path, text in texts.items():
            atomic.write(path, text(summary))

    return write
