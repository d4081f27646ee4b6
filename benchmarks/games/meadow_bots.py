"""A written bot for Meadow: lay for the biggest swing, join up, cut the rival off, and leave no rich cell open."""

from meadow import BESIDE, CELLS, KINDS, LIKES, Rules, State, Tile, holdings

from sim import BaseParams, Bot, Moves, Rng, rule


class Params(BaseParams):
    join: float = rule(1.3, "Weight of growing its own holding", 0.0, 5.0)
    cut: float = rule(0.9, "Weight of taking a cell that would grow the rival's holding", 0.0, 5.0)
    hope: float = rule(0.5, "Weight of what a tile may yet gain from each empty neighbour", -3.0, 3.0)
    caution: float = rule(1.8, "Weight of the richest cell that is left to the rival", 0.0, 3.0)
    follow: float = rule(0.45, "Weight of the best cell that it opens for its own next tile", 0.0, 3.0)
    room: float = rule(0.4, "Points for each empty neighbour", -3.0, 3.0)


def pair(kind: int, other: int, own: bool) -> int:
    """What a tile does to its owner's lead by lying beside another."""
    return LIKES[kind][other] + (LIKES[other][kind] if own else -LIKES[other][kind])


def links(view: State, rules: Rules, seat: int) -> list[float]:
    """For each cell, roughly what a tile there is worth to the seat's largest holding."""
    groups = holdings(view, seat)
    largest = max([0] + [len(group) for group in groups])
    joined = [1] * CELLS
    for group in groups:
        for cell in {near for member in group for near in BESIDE[member]}:
            joined[cell] += len(group)
    return [rules.holding * (0.8 * max(0, size - largest) + 0.4 * (size - 1) / (largest + 1)) for size in joined]


def swing(view: State, seat: int, kind: int, cell: int) -> int:
    return sum(pair(kind, view.tiles[near], view.owners[near] == seat) for near in BESIDE[cell])


def choose(view: State, rules: Rules, me: Params, moves: Moves, rng: Rng) -> tuple:
    seat, rival = view.player, 1 - view.player
    left = 2 * rules.turns - view.laid - 1
    mine, theirs = links(view, rules, seat), links(view, rules, rival)
    empty = [cell for cell in range(CELLS) if view.tiles[cell] == Tile.EMPTY]
    rich = [[swing(view, rival, kind, cell) + theirs[cell] for cell in range(CELLS)] for kind in KINDS]
    ranked = [sorted([(-row[cell], cell) for cell in empty])[:6] for row in rich]
    own = [[swing(view, seat, kind, cell) for cell in range(CELLS)] for kind in KINDS]
    hopes = [sum(n * pair(kind, k, True) for k, n in zip(KINDS, rules.mix)) / sum(rules.mix) for kind in KINDS]
    for index in range(len(moves)):
        _, kind, cell = moves[index]
        free = [near for near in BESIDE[cell] if view.tiles[near] == Tile.EMPTY]
        weight = swing(view, seat, kind, cell) + me.join * mine[cell]
        if left > 0:
            weight += me.cut * theirs[cell] + min(1.0, left / 8) * len(free) * (me.room + me.hope * hopes[kind - 2])
            offered, drawn = 0.0, []
            for at, other in enumerate(KINDS):
                best = max([0.0] + [-loss for loss, spot in ranked[at] if spot != cell and spot not in free])
                for near in free:
                    best = max(best, rich[at][near] + pair(other, kind, False))
                drawn.append(best)
                if view.offer.count(other) > int(other == kind):
                    offered = max(offered, best)
            weight -= me.caution * sum(n * max(offered, best) for n, best in zip(rules.mix, drawn)) / sum(rules.mix)
        if left > 1 and free:
            for at, other in enumerate(KINDS):
                opened = max(max(0, own[at][near] + pair(other, kind, True)) for near in free)
                weight += me.follow * opened * rules.mix[at] / sum(rules.mix)
        moves.weigh(index, weight)
    return moves.best(rng)


EXPERT = Bot(name="expert", choose=choose, params=Params)
