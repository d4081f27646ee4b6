"""Shut the Box, for one: roll two dice, and shut open tiles that add up to the roll, until none do."""

from itertools import combinations

from sim import OVER, BaseRules, BaseState, Game, Moves, Rng, declare_winner, rule

Action = tuple[str, tuple[int, ...]]


class Rules(BaseRules):
    tiles: int = rule(9, "The highest tile", 6, 12)


class State(BaseState):
    open: list[int]
    roll: int


def choices(s: State) -> list[tuple[int, ...]]:
    """No five tiles add up to 12 or less."""
    small = [tile for tile in s.open if tile <= s.roll]
    return [tiles for size in range(1, 5) for tiles in combinations(small, size) if sum(tiles) == s.roll]


def roll(s: State, rng: Rng) -> None:
    s.roll = rng.roll(6) + rng.roll(6)
    if not choices(s):
        s.player = OVER


def setup(s: State, rules: Rules, rng: Rng) -> None:
    s.open = list(range(1, rules.tiles + 1))
    roll(s, rng)


def legal(s: State, rules: Rules, moves: Moves) -> None:
    for tiles in choices(s):
        moves.add(("shut", tiles))


def apply(s: State, rules: Rules, action: Action, rng: Rng) -> None:
    _, tiles = action
    s.open = [tile for tile in s.open if tile not in tiles]
    if s.open:
        roll(s, rng)
    else:
        declare_winner(s, 0)


def score(s: State, rules: Rules, seat: int) -> int:
    """The sum of the tiles that are shut."""
    return sum(range(1, rules.tiles + 1)) - sum(s.open)


GAME = Game(
    name="shut_the_box",
    summary="A solo dice game, played for score, whose best play is known exactly",
    players=(1, 1),
    rules=Rules,
    state=State,
    setup=setup,
    legal=legal,
    apply=apply,
    score=score,
)
