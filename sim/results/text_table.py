"""A table as the terminal and the page are given it."""

from dataclasses import dataclass, field


@dataclass
class TextTable:
    title: str
    headings: list[str]
    rows: list[list[str]] = field(default_factory=list)
    numeric: tuple[int, ...] = ()
    """The columns that align to the right."""
    note: str = ""
