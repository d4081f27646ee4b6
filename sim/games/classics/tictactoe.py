"""Tic-tac-toe. The cells are numbered 0 to 8, row by row, and a player's marks are one bit for each."""

from sim import OVER, BaseRules, BaseState, Game, Moves, Rng, declare_winner

LINES = (0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o124, 0o421)
HAS_LINE = [any(marks & line == line for line in LINES) for marks in range(512)]
FREE = [[cell for cell in range(9) if not taken >> cell & 1] for taken in range(512)]


class State(BaseState):
    taken: int
    latest: int  # the marks of whoever moved last


def legal(s: State, rules: BaseRules, moves: Moves) -> None:
    for cell in FREE[s.taken]:
        moves.add(cell)


def sample(s: State, rules: BaseRules, rng: Rng) -> int:
    """Optional: a faster way to a random legal action."""
    return FREE[s.taken][rng.below(len(FREE[s.taken]))]


def apply(s: State, rules: BaseRules, cell: int, rng: Rng) -> None:
    s.taken |= 1 << cell
    s.latest = s.taken & ~s.latest  # every mark that is not the rival's
    if HAS_LINE[s.latest]:
        declare_winner(s, s.player)
    elif s.taken == 0o777:
        s.player = OVER
    else:
        s.player = 1 - s.player


def describe(s: State, rules: BaseRules, cell: int) -> str:
    return f"mark {'abc'[cell % 3]}{cell // 3 + 1}"


def show(s: State, rules: BaseRules) -> str:
    crosses = s.latest if s.taken.bit_count() % 2 else s.taken ^ s.latest
    cells = ["X" if crosses >> cell & 1 else "O" if s.taken >> cell & 1 else "." for cell in range(9)]
    return "\n".join(["  a b c", *(f"{row + 1} " + " ".join(cells[3 * row : 3 * row + 3]) for row in range(3))])


GAME = Game(
    name="tictactoe", summary="Three in a row", rules=BaseRules, state=State,
    legal=legal, apply=apply, sample=sample, describe=describe, show=show,
)  # fmt: skip
