"""A gate's verdicts in the forms that CI systems read."""

import re
from xml.etree import ElementTree

from sim.output.terminal import closing_line, harmless
from sim.studies.summary import Summary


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
