"""A self-contained program, as `flatten` makes it and `native` compiles it."""

import ast
from dataclasses import dataclass, field
from typing import Any, Final

from sim.backends.errors import at_line
from sim.backends.layout import Layout

INLINE_BELOW: Final = 25_000
"""LLVM's own inliner is too shy for a game's many small functions, and inlining everything compiles slowly."""

_places: dict[str, tuple[str, list[int]]] = {}


@dataclass(frozen=True)
class Function:
    tree: ast.FunctionDef
    """Its nodes are numbered in place of lines, so that compiled code is the same wherever in a file it stands."""
    file: str
    lines: list[int]
    """The author's line for each node's number."""
    size: int
    """Syntax nodes, with those of the functions that are inlined into it."""
    trusted: bool
    """It is one of the helpers that we give authors, whose sums cannot overflow."""
    has_scratch: bool
    """It makes a local array."""
    needs_rng: bool = False
    """It counts events, and takes the game's `rng` as one more argument for that."""

    @property
    def inlined(self) -> bool:
        return self.size < INLINE_BELOW


@dataclass
class Program:
    """Flattened functions and constant tables, by name.

    In a `checked` one, arithmetic is exactly Python's, asserts stay and loops are guarded.
    """

    checked: bool
    wide: bool = False
    """Local arrays hold whole numbers of 128 bits."""
    narrow: bool = False
    """Nothing has 128 bits, which is faster. Where something would need them, the code stops."""
    functions: dict[str, Function] = field(default_factory=dict)
    tables: dict[str, tuple[Layout, bytes]] = field(default_factory=dict)
    uses_top_bit: bool = False
    """It shifts by a variable, or has a constant of 64 bits or more. So it may keep sets of 64 members."""
    shifts: bool = False
    """It has a `<<` of an author's, or a power of two."""
    has_wide_constant: bool = False

    def add(self, name: str, function: Function) -> None:
        self.functions[name] = function
        _places[name] = function.file, function.lines


def at_node(function: str, node: int, problem: str) -> str:
    """A problem that compiled code reports, at the line where that function was last seen."""
    if function not in _places:
        return problem  # on a cluster's worker
    file, lines = _places[function]
    return at_line(file, lines[node], problem)


def numbered(nodes: list[Any]) -> list[int]:
    """Number the nodes from 1 in place of their lines, and return the line that each number had."""
    located = [node for node in dict.fromkeys(nodes) if hasattr(node, "lineno")]
    lines = [located[0].lineno, *(node.lineno for node in located)]
    for number, node in enumerate(located, 1):
        node.lineno = node.end_lineno = number
        node.col_offset = node.end_col_offset = 0
    return lines
