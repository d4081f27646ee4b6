"""Orchards by rules of thumb: grow a few big groves, leave them room, and deny the rival their best tile."""

from orchards import Kind, beside

from sim import BaseParams, Bot, rule


class Params(BaseParams):
    coin: float = rule(2.03, "Points that a coin is worth early on", 0.0, 5.0)
    growth: float = rule(0.14, "Tiles that a grove is expected to gain in a turn", 0.0, 1.0)
    smother: float = rule(0.85, "Cost of planting on another grove's edge", 0.0, 3.0)
    room: float = rule(0.3, "Worth of each free cell beside a new fruit tree", 0.0, 3.0)
    promise: float = rule(0.7, "Worth of each free cell beside a hive or a pond", 0.0, 3.0)
    deny: float = rule(0.86, "Weight of the best tile left for the rival", 0.0, 1.5)
    prize: float = rule(0.65, "Weight of the race for the larger grove", 0.0, 3.0)


class Survey:
    """A farm's groves, worked out once for all the tiles and cells that are tried."""

    def __init__(self, farm, rival, rules):
        self.farm = farm
        self.left = rules.turns - len(farm.tiles)  # turns after this one
        self.cells = farm.open_cells()
        self.mine, self.theirs = farm.largest(), rival.largest()
        self.groves, self.grove_at = [], {}
        for fruit, cells in farm.groves():
            edge = {near for cell in cells for near in beside(cell) if near not in farm.tiles}
            for cell in cells:
                self.grove_at[cell] = len(self.groves)
            self.groves.append((fruit, len(cells), sum(farm.tiles[cell].baskets for cell in cells), len(edge)))
        self.sheds = [cell for cell, tile in farm.tiles.items() if tile.kind is Kind.SHED]

    def line(self, cell):
        return {t.kind for (x, y), t in self.farm.tiles.items() if (x == cell[0]) != (y == cell[1])}

    def worth(self, tile, cell, rules, me):
        tiles = self.farm.tiles
        ahead = min(1.0, self.left / 8)
        around = list(beside(cell))
        free = sum(near not in tiles for near in around)
        size, baskets, before, worth = 1, tile.baskets, 0, 0.0
        for number in {self.grove_at[near] for near in around if near in self.grove_at}:
            fruit, n, b, edge = self.groves[number]
            if fruit is tile.kind:
                size, baskets, before = size + n, baskets + b, before + n * b
            else:
                worth -= me.smother * ahead * (0.5 * n + b) / edge
        if tile.kind.is_fruit:
            more = me.growth * self.left * (1.0 if size > self.mine.get(tile.kind, 0) else 0.3)
            worth += size * baskets - before + more * (tile.baskets + 0.5)
            worth += me.room * ahead * free
            if size > self.mine.get(tile.kind, 0):
                old, theirs = self.mine.get(tile.kind, 0), self.theirs.get(tile.kind, 0)
                width = 1 + self.left / 8
                swing = max(-1, min(1, (size - theirs) / width)) - max(-1, min(1, (old - theirs) / width))
                worth += rules.prize * swing * (1 - ahead + me.prize * ahead)
        elif tile.kind is Kind.HIVE:
            worth += rules.hive * len({t.kind for t in self.farm.neighbours(cell) if t.kind.is_fruit})
            worth += me.promise * ahead * free
        elif tile.kind is Kind.POND:
            worth += rules.pond * sum(t.baskets for t in self.farm.neighbours(cell)) + me.promise * ahead * free
        else:
            kinds = len(self.line(cell))
            worth += rules.shed * (kinds + max(0, 5.5 - kinds) * 0.7 * ahead)
        for near in around:
            if near in tiles and tiles[near].kind is Kind.POND:
                worth += rules.pond * tile.baskets - me.promise * ahead
            elif near in tiles and tiles[near].kind is Kind.HIVE:
                new = tile.kind.is_fruit and all(t.kind is not tile.kind for t in self.farm.neighbours(near))
                worth += rules.hive * new - me.promise * ahead
        for shed in self.sheds:
            if (shed[0] == cell[0] or shed[1] == cell[1]) and tile.kind not in self.line(shed):
                worth += rules.shed * (1 - 0.5 * ahead)
        return worth

    def best(self, tile, rules, me):
        return max(self.worth(tile, cell, rules, me) for cell in self.cells)


def choose(s, rules, me, moves, rng):
    farm, rival = s.farms[s.player], s.farms[1 - s.player]
    mine = Survey(farm, rival, rules)
    if s.held is not None:
        for index, (_, cell) in enumerate(moves):
            moves.weigh(index, mine.worth(s.held, cell, rules, me))
        return moves.best(rng)
    theirs = Survey(rival, farm, rules)
    coin = 0.5 + (me.coin - 0.5) * min(1.0, mine.left / 5)
    wanted = [theirs.best(slot.tile, rules, me) if theirs.left >= 0 else 0.0 for slot in s.row]
    for index, (_, place) in enumerate(moves):
        worth = mine.best(s.row[place].tile, rules, me) + coin * (s.row[place].coins - place)
        replies = [
            wanted[i] + coin * (slot.coins + (i < place) - (i - (i > place)))
            for i, slot in enumerate(s.row)
            if i != place and i - (i > place) <= rival.coins
        ]
        moves.weigh(index, worth - (me.deny * max(replies, default=0) if theirs.left >= 0 else 0))
    return moves.best(rng)


EXPERT = Bot(name="expert", choose=choose, params=Params)
