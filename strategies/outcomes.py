"""What a position is worth to each seat, for the bots that look ahead."""

from sim import OVER, BaseRules, BaseState
from sim.contract.play import winning_sides
from sim.contract.primitives import call
from sim.contract.search import World

SPITE = 0.2


def appraise(world: World, s: BaseState, rules: BaseRules) -> None:
    """Put each seat's share of the win, real or estimated, in `world.values`.

    Two rivals split a game that nobody won. Among more, all have lost, though that beats seeing another win.
    A team that did not win has simply lost.
    """
    if s.player >= 0 and world.game.evaluates:
        call(world.game.evaluate, s, rules, world.values)
        return
    sides = winning_sides(s) if s.player == OVER else 0
    alone = world.game.teams > 0 or rules.players == 1
    if s.player >= 0:
        undecided = 0.5 if alone else 1 / rules.players
    else:
        undecided = 0.0 if alone else 0.5 if rules.players == 2 else SPITE / rules.players
    for seat in range(rules.players):
        world.values[seat] = (s.winners >> seat & 1) / sides if sides else undecided
