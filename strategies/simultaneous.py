"""Choices that all make at once, and that a game asks for in turn.

A bot that is asked late guesses the earlier choices at random. So one that is asked early must take the later ones at
random too, or its place at the table would decide how well it plays.
"""

from sim import BaseRules, BaseState, Moves
from sim.backends.abi import World
from sim.backends.base import TOLD
from sim.backends.low_level import call
from sim.contract.play import KIND_SHIFT

from .outcomes import guess

MOST_AT_ONCE = 48


def is_untold(world: World, s: BaseState, rules: BaseRules, action: int) -> bool:
    is_declared = world.game.secret >> (action >> KIND_SHIFT) & 1
    return not call(world.game.foresee, s, rules, action, world.streams.chance, is_declared) & TOLD


def choices_left(world: World, view: BaseState, rules: BaseRules, moves: Moves, luck: int) -> int:
    """How many follow this one before a seat chooses anew. The last may be open, as all are then turned up."""
    s, count, done = world.state, 0, 0
    guess(world, s, view, rules, luck)
    action, is_secret = moves[0], is_untold(world, s, rules, moves[0])
    while is_secret and count < MOST_AT_ONCE:
        mover = s.player
        call(world.game.apply, s, rules, action, world.streams.chance)
        done |= (s.player != mover) << mover
        if s.player < 0 or done >> s.player & 1:
            break
        action = call(world.game.sample, s, rules, world.moves, world.streams.chance)
        is_secret = s.player >= 0 and is_untold(world, s, rules, action)
        count += is_secret or any(moves[at] >> KIND_SHIFT == action >> KIND_SHIFT for at in range(len(moves)))
    return count


def choose_blindly(world: World, s: BaseState, rules: BaseRules) -> None:
    action = call(world.game.sample, s, rules, world.moves, world.streams.chance)
    if s.player >= 0:
        call(world.game.apply, s, rules, action, world.streams.chance)
