"""Text and tables in Markdown, and the notes of a patch."""

import re
from collections.abc import Iterable
from typing import Final

from sim.output.escapes import harmless
from sim.results.card_tables import patch_table
from sim.results.sentences import closing_line
from sim.results.summary import Summary

_IN_A_WORD: Final = r"[\w@#/.:+-]"
_SIGNS: Final = r"@\w|#\d|\bgh-\d|://|:[\w+-]+:|\b(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{7,40}\b"
_LINKED: Final = re.compile(rf"(?<!{_IN_A_WORD})({_IN_A_WORD}*?(?:{_SIGNS}){_IN_A_WORD}*)", re.IGNORECASE)


def literal(text: str) -> str:
    """Text that Markdown shows as it is.

    GitHub finds mentions, issues, commits and emoji after it has read the backslashes, so those go in a code span.
    """
    parts = _LINKED.split(" ".join(harmless(text).split()))
    return "".join(f"`{part}`" if at % 2 else _escaped(part) for at, part in enumerate(parts))


def _escaped(text: str) -> str:
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"([\\`*\[\]|~$@#!]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.)", r"\\\1", text)


def grid(headings: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *rows))


def code(text: str) -> str:
    """An indented block, which nothing in the text can end."""
    return "\n".join(f"    {line}" for line in harmless(text).splitlines())


def patch_notes(summary: Summary) -> str:
    """What `sim balance` changed, and what it could not mend."""
    table = patch_table(summary)
    parts = [f"### Patch notes for {literal(', '.join(summary.games))}"]
    parts += [grid(table.headings, (list(map(literal, row)) for row in table.rows)), table.note]
    parts += ["\n".join(f"- {literal(finding.text)}" for finding in summary.findings), literal(closing_line(summary))]
    return "\n\n".join(filter(None, parts)) + "\n"
