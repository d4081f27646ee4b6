"""What either compiler says of an author's line."""

import linecache

from sim.contract.errors import InputError


class CompileError(InputError):
    """A line of a game or a bot cannot be compiled."""


class OutOfReach(ArithmeticError):
    """Checked code cannot give Python's answer, or Python has none. It is given a function, a node and the problem."""


def at_line(file: str, line: int, problem: str) -> str:
    text = linecache.getline(file, line).strip()
    return f"{file}, line {line}: {problem}" + (f"\n    {text}" if text else "")
