"""Looks one action ahead."""

from sim import BaseRules, BaseState, Bot, Moves, Rng, rule
from sim.backends.abi import SearchParams, World, lead_in
from sim.backends.base import TOLD
from sim.backends.low_level import call
from sim.contract.play import KIND_SHIFT

from .outcomes import appraise, guess

LARGE_LEAD = 100


class Params(SearchParams):
    samples: int = rule(1, "Guesses at the hidden cards and the dice that each action is tried on", 1, 10_000)


def worth(world: World, s: BaseState, rules: BaseRules, seat: int) -> float:
    """No lead is worth as much as a win, or as little as a loss."""
    appraise(world, s, rules)
    share, game = world.values[seat], world.game
    if s.player < 0 or game.evaluates or game.for_score:
        return share
    lead = lead_in(world, s, rules, seat)
    return share + min(share, 1 - share) / 2 * lead / (abs(lead) + LARGE_LEAD)


def is_untold(world: World, s: BaseState, rules: BaseRules, action: int) -> bool:
    is_declared = world.game.secret >> (action >> KIND_SHIFT) & 1
    return not call(world.game.foresee, s, rules, action, world.streams.chance, is_declared) & TOLD


def let_others_choose(world: World, s: BaseState, rules: BaseRules, seat: int) -> None:
    """Where all choose at once, nothing comes of a choice until the last is made. The others' are taken at random."""
    for _ in range(rules.players - 1):
        if s.player < 0 or s.player == seat:
            return
        action = call(world.game.sample, s, rules, world.moves, world.streams.chance)
        if s.player < 0 or not is_untold(world, s, rules, action):
            return
        call(world.game.apply, s, rules, action, world.streams.chance)


def choose(view: BaseState, rules: BaseRules, me: Params, moves: Moves, rng: Rng) -> int:
    world = me.world
    s, key = world.state, rng.below(1 << 62)
    guess(world, s, view, rules, key)
    is_secret = is_untold(world, s, rules, moves[0])
    for index in range(len(moves)):
        total = 0.0
        for sample in range(me.samples):
            guess(world, s, view, rules, key + sample)  # every action meets the same guesses
            call(world.game.apply, s, rules, moves[index], world.streams.chance)
            if is_secret:
                let_others_choose(world, s, rules, me.seat)
            total += worth(world, s, rules, me.seat)
        moves.weigh(index, total / me.samples)
    return moves.best(rng)


GREEDY = Bot(
    name="greedy",
    summary="The action that leaves the best evaluation; without one, a win or else the best lead in score",
    choose=choose,
    params=Params,
    cost=8,
)
