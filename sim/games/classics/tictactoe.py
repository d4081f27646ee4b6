"""Tic-tac-toe. The cells are numbered 0 to 8, row by row, and a player's marks are one bit for each."""

from sim import I16, OVER, Array, BaseRules, BaseState, Game, Moves, Rng, array, declare_winner

LINES = (0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o124, 0o421)
HAS_LINE = [any(marks & line == line for line in LINES) for marks in range(512)]
FULL = 0o777


class State(BaseState):
    marks: Array[I16] = array(2)


def legal(s: State, rules: BaseRules, moves: Moves) -> None:
    taken = s.marks[0] | s.marks[1]
    for cell in range(9):
        moves.add(cell, when=not taken >> cell & 1)


def apply(s: State, rules: BaseRules, cell: int, rng: Rng) -> None:
    s.marks[s.player] |= 1 << cell
    if HAS_LINE[s.marks[s.player]]:
        declare_winner(s, s.player)
    elif s.marks[0] | s.marks[1] == FULL:
        s.player = OVER
    else:
        s.player = 1 - s.player


def describe(s: State, rules: BaseRules, cell: int) -> str:
    return f"mark {'abc'[cell % 3]}{cell // 3 + 1}"


def show(s: State, rules: BaseRules) -> str:
    cells = ["X" if s.marks[0] >> cell & 1 else "O" if s.marks[1] >> cell & 1 else "." for cell in range(9)]
    return "\n".join(["  a b c", *(f"{row + 1} " + " ".join(cells[3 * row : 3 * row + 3]) for row in range(3))])


GAME = Game(
    name="tictactoe",
    summary="Three in a row",
    rules=BaseRules,
    state=State,
    legal=legal,
    apply=apply,
    max_moves=9,
    describe=describe,
    show=show,
)
