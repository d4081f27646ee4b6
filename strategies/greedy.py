"""Looks one action ahead."""

from sim import BaseRules, BaseState, Bot, Moves, Rng, rule
from sim.backends.abi import SearchParams
from sim.backends.low_level import call

from .outcomes import appraise, guess


class Params(SearchParams):
    samples: int = rule(1, "Guesses at the hidden cards and the dice that each action is tried on", 1, 10_000)


def choose(view: BaseState, rules: BaseRules, me: Params, moves: Moves, rng: Rng) -> int:
    world = me.world
    s, key = world.state, rng.below(1 << 62)
    for index in range(len(moves)):
        total = 0.0
        for sample in range(me.samples):
            guess(world, s, view, rules, key + sample)  # every action meets the same guesses
            call(world.game.apply, s, rules, moves[index], world.streams.chance)
            appraise(world, s, rules)
            total += world.values[me.seat]
        moves.weigh(index, total / me.samples)
    return moves.best(rng)


GREEDY = Bot(
    name="greedy",
    summary="The action that leaves the best evaluation; without one, a win if it sees one",
    choose=choose,
    params=Params,
    cost=8,
)
