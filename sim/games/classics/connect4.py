"""Connect Four, on any board that fits 64 bits.

Discs are one bit each, column by column. The spare bit above each column keeps a line from wrapping:

    6 13 20      spare
    5 12 19      top row
    :  :  :
    0  7 14 ...  bottom row
"""

from sim import OVER, BaseRules, BaseState, Game, Moves, Rng, declare_winner, derived, rule

MAX_COLUMNS = 32


class Rules(BaseRules):
    rows: int = rule(6, "Height of the board", 1, 63)
    columns: int = rule(7, "Width of the board", 1, MAX_COLUMNS)
    line: int = rule(4, "Discs in a row that win", 1, 63)

    def check(self) -> None:
        if (self.rows + 1) * self.columns > 64:
            raise ValueError(f"(rows + 1) × columns must be at most 64, not ({self.rows} + 1) × {self.columns}")

    @derived()
    def first_column(self) -> int:
        return (1 << self.rows) - 1

    @derived()
    def full(self) -> int:
        return sum(self.first_column << column * (self.rows + 1) for column in range(self.columns))

    @derived()
    def usual(self) -> bool:
        return (self.rows, self.line) == (6, 4)


class State(BaseState):
    discs: int
    latest: int
    """The discs of whoever moved last."""


def landing(s: State, rules: Rules, column: int) -> int:
    """The bit on which a disc would land, or 0 if the column is full. The carry of the sum climbs the column."""
    bottom = 1 << column * (rules.rows + 1)
    return s.discs + bottom & rules.first_column * bottom


def legal(s: State, rules: Rules, moves: Moves) -> None:
    for column in range(rules.columns):
        moves.add(column, when=landing(s, rules, column) != 0)


def sample(s: State, rules: Rules, rng: Rng) -> int:
    while True:
        column = rng.below(rules.columns)
        if landing(s, rules, column):
            return column


def apply(s: State, rules: Rules, column: int, rng: Rng) -> None:
    s.discs |= landing(s, rules, column)
    s.latest = rivals_of(s, s.latest)
    # With the usual board spelt out, the compiler unrolls the search for a line.
    if has_line(s.latest, 6, 4) if rules.usual else has_line(s.latest, rules.rows, rules.line):
        declare_winner(s, s.player)
    elif s.discs == rules.full:
        s.player = OVER
    else:
        s.player = 1 - s.player


def rivals_of(s: State, discs: int) -> int:
    return s.discs ^ discs


def has_line(discs: int, rows: int, line: int) -> bool:
    up, across = line_starts(discs, 1, line), line_starts(discs, rows + 1, line)
    falling, rising = line_starts(discs, rows, line), line_starts(discs, rows + 2, line)
    return up | across | falling | rising != 0


def line_starts(discs: int, step: int, line: int) -> int:
    """The discs from which a line runs in this direction. Each pass doubles the length that is known."""
    if step * (line - 1) > 63:
        return 0
    length = 1
    while length < line:
        extra = min(length, line - length)
        discs &= discs >> step * extra
        length += extra
    return discs


def describe(s: State, rules: Rules, column: int) -> str:
    return f"drop in column {column + 1}"


def show(s: State, rules: Rules) -> str:
    crosses = s.latest if s.discs.bit_count() % 2 else rivals_of(s, s.latest)

    def disc(bit: int) -> str:
        return "X" if crosses >> bit & 1 else "O" if s.discs >> bit & 1 else "."

    columns = range(rules.columns)
    rows = [" ".join(disc(column * (rules.rows + 1) + row) for column in columns) for row in range(rules.rows)]
    return "\n".join([*reversed(rows), " ".join(str((column + 1) % 10) for column in columns)])


GAME = Game(
    name="connect4",
    summary="Four in a row, with gravity",
    rules=Rules,
    state=State,
    legal=legal,
    apply=apply,
    sample=sample,
    max_moves=MAX_COLUMNS,
    describe=describe,
    show=show,
)
