"""The shape of the scroll. Rows count from 0 at the top in code, and from 1 in sheets and output."""

from enum import IntEnum

MAX_ROWS = 15
MAX_STAGES = 4
MAX_STEPS = 10
MAX_COLUMNS = MAX_STAGES * MAX_STEPS + 1
MAX_OUTCOMES = (MAX_ROWS + 1) // 2
"""Every step changes the row by one, so a column has only odd rows or only even ones."""

BLANK = MAX_ROWS
"""A card is the row of its outcome. This one is not yet drafted, or not seen."""


class Stage(IntEnum):
    PRESCHOOL = 0
    CLIQUE = 1
    COLLEGE = 2
    JOB = 3


STAGE_NAMES = tuple(stage.name.lower() for stage in Stage)


def next_row(row: int, down: bool, rows: int) -> int:
    """A step off the edge takes the other diagonal."""
    return row + 1 if row == 0 or (down and row < rows - 1) else row - 1
