"""What a position is worth to each seat, for the bots that look ahead."""

from sim import OVER, BaseRules, BaseState, Moves, copy
from sim.backends.abi import World, copy_state, seed_streams, value_scores
from sim.backends.low_level import call
from sim.contract.play import winning_sides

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
    if world.game.for_score:
        return -1
    guess(world, world.view, view, rules, luck)  # the first guess rules out most actions, and serves for them all
    copy(world.streams.seats[0], world.streams.chance)
    for index in range(len(moves)):
        copy_state(world.game, world.state, world.view)
        copy(world.streams.chance, world.streams.seats[0])
        if wins(world, rules, view.player, moves[index]) and all(
            wins_on_a_guess(world, view, rules, moves[index], luck + number) for number in range(1, SURE)
        ):
            return index
    return -1


def guess(world: World, s: BaseState, view: BaseState, rules: BaseRules, luck: int) -> None:
    seed_streams(world.streams, 0, luck, 0)
    call(world.game.determinize, s, view, rules, view.player, world.streams.chance)


def wins_on_a_guess(world: World, view: BaseState, rules: BaseRules, action: int, luck: int) -> bool:
    guess(world, world.state, view, rules, luck)
    return wins(world, rules, view.player, action)


def wins(world: World, rules: BaseRules, seat: int, action: int) -> bool:
    s = world.state
    call(world.game.apply, s, rules, action, world.streams.chance)
    return s.player == OVER and s.winners >> seat & 1 == 1 and winning_sides(s) == 1
