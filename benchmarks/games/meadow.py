"""Meadow: two players lay 22 tiles each on a field of seven by seven with three ponds. Most points wins.

On a turn, take one of the three tiles on offer and lay it, as your own, on an empty cell beside a tile or a pond.
"Beside" never means across a corner. A tile scores for its owner by what lies beside it, whoever owns that:

- clover: 1 for each clover, 2 for each pond, and -1 for each sheep
- hive: 3 for each clover, 1 for each oak, and -2 for each hive
- sheep: 2 for each clover or pond, 1 for each sheep, and -3 for each fox
- oak: 2 for each oak, and 1 for each pond or hive
- fox: 3 for each sheep, 1 for each oak, and -2 for each fox

Each player also scores a point for each tile in their largest joined holding. A tie goes to the second player.
"""

from enum import IntEnum

from sim import BaseRules, BaseState, Game, Hidden, Moves, Rng, declare_winner, rule


class Tile(IntEnum):
    EMPTY = 0
    POND = 1
    CLOVER = 2
    HIVE = 3
    SHEEP = 4
    OAK = 5
    FOX = 6


SIDE = 7
CELLS = SIDE * SIDE
NOBODY = -1
KINDS = (Tile.CLOVER, Tile.HIVE, Tile.SHEEP, Tile.OAK, Tile.FOX)

# LIKES[tile][neighbour] is what the tile scores for that neighbour.
LIKES = (
    (0, 0, 0, 0, 0, 0, 0),
    (0, 0, 0, 0, 0, 0, 0),
    (0, 2, 1, 0, -1, 0, 0),
    (0, 0, 3, -2, 0, 1, 0),
    (0, 2, 2, 0, 1, 0, -3),
    (0, 1, 0, 1, 0, 2, 0),
    (0, 0, 0, 0, 3, 1, -2),
)


def neighbours(cell: int) -> list[int]:
    row, col = divmod(cell, SIDE)
    around = ((row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col))
    return [r * SIDE + c for r, c in around if 0 <= r < SIDE and 0 <= c < SIDE]


BESIDE = [neighbours(cell) for cell in range(CELLS)]


class Rules(BaseRules):
    turns: int = rule(22, "Tiles that each player lays", 1, 22)
    ponds: int = rule(3, "Ponds on the field", 1, 5)
    offer: int = rule(3, "Tiles on offer", 1, 5)
    holding: int = rule(1, "Points for each tile of the largest holding", 0, 5)
    mix: tuple[int, ...] = rule((15, 9, 11, 10, 7), "Clover, hives, sheep, oaks and foxes in the bag", 0, 30, most=5)

    def check(self) -> None:
        if len(self.mix) != len(KINDS) or sum(self.mix) < self.offer:
            raise ValueError("mix needs a count for each of the five tiles, and enough tiles to fill the offer")


class State(BaseState):
    bag: Hidden[list[Tile]]
    offer: list[Tile]
    tiles: list[Tile]
    owners: list[int]
    laid: int = 0


def setup(s: State, rules: Rules, rng: Rng) -> None:
    s.tiles = [Tile.EMPTY] * CELLS
    s.owners = [NOBODY] * CELLS
    for _ in range(rules.ponds):
        s.tiles[rng.choice([cell for cell in range(CELLS) if s.tiles[cell] == Tile.EMPTY])] = Tile.POND
    s.bag = [kind for kind, count in zip(KINDS, rules.mix) for _ in range(count)]
    rng.shuffle(s.bag)
    s.offer = [s.bag.pop() for _ in range(rules.offer)]


def legal(s: State, rules: Rules, moves: Moves) -> None:
    kinds = [kind for kind in KINDS if kind in s.offer]
    for cell in range(CELLS):
        if s.tiles[cell] == Tile.EMPTY and any(s.tiles[near] != Tile.EMPTY for near in BESIDE[cell]):
            for kind in kinds:
                moves.add(("lay", kind, cell))


def apply(s: State, rules: Rules, action: tuple, rng: Rng) -> None:
    _, kind, cell = action
    s.tiles[cell], s.owners[cell] = kind, s.player
    s.offer.remove(kind)
    if s.bag:
        s.offer.append(s.bag.pop())
    s.laid += 1
    if s.laid == 2 * rules.turns or not s.offer:
        declare_winner(s, 0 if score(s, rules, 0) > score(s, rules, 1) else 1)
    else:
        s.player = 1 - s.player


def holdings(s: State, seat: int) -> list[list[int]]:
    """The seat's tiles, in groups that are joined side to side."""
    seen = [False] * CELLS
    groups = []
    for start in range(CELLS):
        if s.owners[start] != seat or seen[start]:
            continue
        seen[start] = True
        group, edge = [], [start]
        while edge:
            cell = edge.pop()
            group.append(cell)
            for near in BESIDE[cell]:
                if s.owners[near] == seat and not seen[near]:
                    seen[near] = True
                    edge.append(near)
        groups.append(group)
    return groups


def score(s: State, rules: Rules, seat: int) -> int:
    points = largest = 0
    for group in holdings(s, seat):
        largest = max(largest, len(group))
        points += sum(LIKES[s.tiles[cell]][s.tiles[near]] for cell in group for near in BESIDE[cell])
    return points + rules.holding * largest


GAME = Game(name="meadow", players=(2, 2), rules=Rules, state=State, setup=setup, legal=legal, apply=apply, score=score)
