"""Connect Four, on any board that fits 64 bits.

A player's discs are one bit each, column by column. The spare bit above each column keeps a line from wrapping:

    6 13 20      spare
    5 12 19      top row
    :  :  :
    0  7 14 ...  bottom row
"""

from sim import I8, OVER, Array, BaseRules, BaseState, Game, Moves, Rng, array, declare_winner, derived, rule

MAX_COLUMNS = 32


class Rules(BaseRules):
    rows: int = rule(6, "Height of the board", 1, 63)
    columns: int = rule(7, "Width of the board", 1, MAX_COLUMNS)
    line: int = rule(4, "Discs in a row that win", 1, 63)

    def check(self) -> None:
        if (self.rows + 1) * self.columns > 64:
            raise ValueError(f"(rows + 1) × columns must be at most 64, not ({self.rows} + 1) × {self.columns}")

    @derived()
    def usual(self) -> bool:
        return (self.rows, self.line) == (6, 4)


class State(BaseState):
    discs: Array[int] = array(2)
    height: Array[I8] = array(MAX_COLUMNS)
    open: Array[I8] = array(MAX_COLUMNS)
    """The columns that are not full, in its first `open_count` places."""
    open_count: int


def setup(s: State, rules: Rules, rng: Rng) -> None:
    for column in range(rules.columns):
        s.open[column] = column
    s.open_count = rules.columns


def legal(s: State, rules: Rules, moves: Moves) -> None:
    for place in range(s.open_count):
        moves.add(s.open[place])


def sample(s: State, rules: Rules, rng: Rng) -> int:
    return s.open[rng.below(s.open_count)]


def apply(s: State, rules: Rules, column: int, rng: Rng) -> None:
    player, height = s.player, s.height[column]
    discs = s.discs[player] | 1 << column * (rules.rows + 1) + height
    s.discs[player], s.height[column] = discs, height + 1
    if height + 1 == rules.rows:
        close(s, column)
    # With the usual board spelt out, the compiler unrolls the search for a line.
    if has_line(discs, 6, 4) if rules.usual else has_line(discs, rules.rows, rules.line):
        declare_winner(s, player)
    else:
        s.player = 1 - player if s.open_count else OVER


def close(s: State, column: int) -> None:
    s.open_count -= 1
    for place in range(s.open_count):
        s.open[place] = s.open[place + (s.open[place] >= column)]
    s.open[s.open_count] = 0


def has_line(discs: int, rows: int, line: int) -> bool:
    up, across = line_starts(discs, 1, line), line_starts(discs, rows + 1, line)
    return up | across | line_starts(discs, rows, line) | line_starts(discs, rows + 2, line) != 0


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
    def disc(bit: int) -> str:
        return "X" if s.discs[0] >> bit & 1 else "O" if s.discs[1] >> bit & 1 else "."

    columns = range(rules.columns)
    rows = [" ".join(disc(column * (rules.rows + 1) + row) for column in columns) for row in range(rules.rows)]
    return "\n".join([*reversed(rows), " ".join(str((column + 1) % 10) for column in columns)])


GAME = Game(
    name="connect4",
    summary="Four in a row, with gravity",
    rules=Rules,
    state=State,
    setup=setup,
    legal=legal,
    apply=apply,
    sample=sample,
    max_moves=MAX_COLUMNS,
    describe=describe,
    show=show,
)
