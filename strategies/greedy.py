"""Looks one action ahead."""

from sim import BaseRules, BaseState, Bot, Moves, Rng, rule
from sim.backends.abi import SearchParams, World, lead_in
from sim.backends.low_level import call

from .outcomes import appraise, guess
from .simultaneous import choices_left, choose_blindly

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


def weigh_all(view: BaseState, rules: BaseRules, me: Params, moves: Moves, key: int, unmade: int) -> None:
    world = me.world
    s = world.state
    for index in range(len(moves)):
        total = 0.0
        for sample in range(me.samples):
            guess(world, s, view, rules, key + sample)  # every action meets the same guesses
            call(world.game.apply, s, rules, moves[index], world.streams.chance)
            for _ in range(unmade):
                if s.player >= 0:
                    choose_blindly(world, s, rules)
            total += worth(world, s, rules, me.seat)
        moves.weigh(index, total / me.samples)


def choose(view: BaseState, rules: BaseRules, me: Params, moves: Moves, rng: Rng) -> int:
    """An evaluation that can judge a secret choice by itself is surer than one guess at the others' choices."""
    key = rng.below(1 << 62)
    if me.world.game.evaluates:
        weigh_all(view, rules, me, moves, key, 0)
        if any(moves._weights[index] != moves._weights[0] for index in range(len(moves))):
            return moves.best(rng)
    weigh_all(view, rules, me, moves, key, choices_left(me.world, view, rules, moves, key))
    return moves.best(rng)


GREEDY = Bot(
    name="greedy",
    summary="The action that leaves the best evaluation; without one, a win or else the best lead in score",
    choose=choose,
    params=Params,
    cost=8,
)
