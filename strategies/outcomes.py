"""What a position is worth to each seat, for the bots that look ahead."""

from sim import OVER, BaseRules, BaseState, Moves
from sim.compiler.low_level import call
from sim.contract.play import winning_sides
from sim.engine.abi import World, seed_streams, value_scores

SPITE = 0.2
SURE = 64
"""An action is a win in hand if it wins at once on this many guesses at the hidden cards and the dice."""


def appraise(world: World, s: BaseState, rules: BaseRules) -> None:
    """Put each seat's share of the win, real or estimated, in `world.values`.

    Two rivals split a game that nobody won. Among more, all have lost, though that beats seeing another win.
    A team that did not win has simply lost.
    """
    if world.game.for_score:
        value_scores(world.game, s, rules, world.values)
        return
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


def win_in_hand(world: World, view: BaseState, rules: BaseRules, moves: Moves, luck: int) -> int:
    """The place in the list of an action that wins at once and unshared, or -1.

    Where a win can wait, waiting is worth just as much to a bot that counts only wins. A person would end the game.
    """
    for index in range(0 if world.game.for_score else len(moves)):
        if all(wins_at_once(world, view, rules, moves[index], luck + guess) for guess in range(SURE)):
            return index
    return -1


def wins_at_once(world: World, view: BaseState, rules: BaseRules, action: int, luck: int) -> bool:
    s = world.state
    seed_streams(world.streams, 0, luck, 0)
    call(world.game.determinize, s, view, rules, view.player, world.streams.chance)
    call(world.game.apply, s, rules, action, world.streams.chance)
    return s.player == OVER and s.winners >> view.player & 1 == 1 and winning_sides(s) == 1
