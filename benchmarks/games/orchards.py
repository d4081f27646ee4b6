"""Orchards: draft tiles from a row and plant them on your own five-by-five farm.

The first tile of the row is free; for any other, leave a coin on each tile that you skip. A tile must
touch your farm. A grove of one fruit scores its size times its baskets. Hives, ponds and sheds score
by what lies round them.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto

from sim import Ask, BaseRules, BaseState, Game, Hidden, Public, declare_winner, rule

SIZE = 5
HOUSE = (2, 2)


class Kind(Enum):
    APPLE = auto()
    PEAR = auto()
    PLUM = auto()
    CHERRY = auto()
    HIVE = auto()
    POND = auto()
    SHED = auto()
    HOUSE = auto()

    @property
    def is_fruit(self) -> bool:
        return self in (Kind.APPLE, Kind.PEAR, Kind.PLUM, Kind.CHERRY)


@dataclass(frozen=True)
class Tile:
    kind: Kind
    baskets: int = 0

    def __str__(self) -> str:
        return self.kind.name.lower() + "*" * self.baskets


MIX = {  # copies with no basket, with one, and with two
    Kind.APPLE: (10, 4, 0),
    Kind.PEAR: (7, 4, 0),
    Kind.PLUM: (5, 3, 1),
    Kind.CHERRY: (2, 3, 2),
    Kind.HIVE: (5,),
    Kind.POND: (5,),
    Kind.SHED: (4,),
}


class Rules(BaseRules):
    turns: int = rule(20, "Tiles that each player plants", 5, 24)
    row: int = rule(5, "Tiles in the row", 2, 7)
    purse: int = rule(4, "Coins at the start", 0, 10)
    hive: int = rule(2, "Points for each different fruit beside a hive", 0, 5)
    pond: int = rule(2, "Points for each basket beside a pond", 0, 5)
    shed: int = rule(1, "Points for each different kind in a shed's row and column", 0, 3)
    prize: int = rule(4, "Points for the larger grove of each fruit", 0, 10)


def beside(cell):
    x, y = cell
    for nx, ny in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
        if 0 <= nx < SIZE and 0 <= ny < SIZE:
            yield nx, ny


@dataclass
class Farm:
    coins: int
    tiles: dict[tuple[int, int], Tile] = field(default_factory=lambda: {HOUSE: Tile(Kind.HOUSE)})

    def open_cells(self):
        return sorted({near for cell in self.tiles for near in beside(cell) if near not in self.tiles})

    def neighbours(self, cell):
        return [self.tiles[near] for near in beside(cell) if near in self.tiles]

    def groves(self):
        """Each grove, as its fruit and its cells."""
        seen = set()
        found = []
        for start, tile in self.tiles.items():
            if start in seen or not tile.kind.is_fruit:
                continue
            seen.add(start)
            cells, stack = [], [start]
            while stack:
                cell = stack.pop()
                cells.append(cell)
                for near in beside(cell):
                    if near not in seen and near in self.tiles and self.tiles[near].kind is tile.kind:
                        seen.add(near)
                        stack.append(near)
            found.append((tile.kind, cells))
        return found

    def largest(self):
        sizes = {}
        for fruit, cells in self.groves():
            sizes[fruit] = max(sizes.get(fruit, 0), len(cells))
        return sizes

    def feature_points(self, cell, rules):
        kind = self.tiles[cell].kind
        if kind is Kind.HIVE:
            return rules.hive * len({tile.kind for tile in self.neighbours(cell) if tile.kind.is_fruit})
        if kind is Kind.POND:
            return rules.pond * sum(tile.baskets for tile in self.neighbours(cell))
        if kind is Kind.SHED:
            in_line = {t.kind for (x, y), t in self.tiles.items() if (x == cell[0]) != (y == cell[1])}
            return rules.shed * len(in_line)
        return 0

    def points(self, rules):
        harvest = sum(len(cells) * sum(self.tiles[cell].baskets for cell in cells) for _, cells in self.groves())
        return harvest + sum(self.feature_points(cell, rules) for cell in self.tiles) + self.coins // 2


@dataclass
class Slot:
    tile: Tile
    coins: int = 0


class State(BaseState):
    bag: Hidden[list[Tile]]
    row: Public[list[Slot]]
    held: Public[Tile | None]
    farms: list[Farm]


def turn(s: State, rules: Rules, seat: int):
    farm = s.farms[seat]
    _, place = yield Ask(seat, [("take", place) for place in range(len(s.row)) if place <= farm.coins])
    for skipped in s.row[:place]:
        skipped.coins += 1
    slot = s.row.pop(place)
    farm.coins += slot.coins - place
    s.held = slot.tile
    _, cell = yield Ask(seat, [("plant", cell) for cell in farm.open_cells()])
    farm.tiles[cell] = s.held
    s.held = None
    if s.bag:
        s.row.append(Slot(s.bag.pop()))


def play(s: State, rules: Rules, rng):
    s.bag = [Tile(kind, baskets) for kind, counts in MIX.items() for baskets, n in enumerate(counts) for _ in range(n)]
    rng.shuffle(s.bag)
    s.row = [Slot(s.bag.pop()) for _ in range(rules.row)]
    s.farms = [Farm(rules.purse), Farm(rules.purse + 1)]
    for s.round in range(1, rules.turns + 1):
        for seat in (0, 1):
            yield from turn(s, rules, seat)
    first, second = score(s, rules, 0), score(s, rules, 1)
    if first >= second:
        declare_winner(s, 0)
    if second >= first:
        declare_winner(s, 1)


def score(s: State, rules: Rules, seat: int) -> int:
    mine, theirs = s.farms[seat].largest(), s.farms[1 - seat].largest()
    prizes = sum(size > theirs.get(fruit, 0) for fruit, size in mine.items())
    return s.farms[seat].points(rules) + rules.prize * prizes


def show(s: State, rules: Rules) -> str:
    lines = ["row: " + ", ".join(f"{slot.tile}+{slot.coins}" for slot in s.row)]
    for seat, farm in enumerate(s.farms):
        lines.append(f"farm {seat + 1}: {farm.coins} coins, {score(s, rules, seat)} points")
        for y in range(SIZE):
            lines.append(" ".join(str(farm.tiles.get((x, y), ".")).ljust(8) for x in range(SIZE)))
    return "\n".join(lines)


GAME = Game(name="orchards", players=(2, 2), rules=Rules, state=State, play=play, score=score, show=show)
