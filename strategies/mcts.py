"""Information-set Monte Carlo tree search: how the simulations of one decision are shared out, and what wins."""

import math

from sim import BaseRules, BaseState, Bot, Moves, Rng

from . import puct
from .outcomes import win_in_hand
from .tree import SIMULATION_COST, Node, Params, Rival, guided, plant, select, simulate

SIMS_PER_ACTION = 8
"""With fewer, a trial of an action says too little to be worth making."""


def choose(view: BaseState, rules: BaseRules, me: Params, moves: Moves, rng: Rng) -> int:
    luck = rng.below(1 << 62)
    winning = win_in_hand(me.world, view, rules, moves, luck)
    if winning >= 0:
        moves.weigh(winning, 1.0)
        return moves[winning]
    if me.has_network:
        return puct.search(view, rules, me, moves, luck, rng)
    root = plant(me, view, rules, moves, luck - 1)
    if guided(me):
        return challenge(me, view, rules, moves, root, luck)
    # A tie goes to the first edge. Where the actions name rivals, that would always be the same seat.
    shift = rng.below(len(moves)) if rules.players > 2 or me.path.unmade else 0
    for index in range(len(moves)):
        me.edges[root.first + (index + shift) % len(moves)].action = moves[index]
    for _ in range(me.sims):
        if me.world.stop.raised:
            break
        edge = select(me, root)
        simulate(me, view, rules, edge, luck + me.edges[edge].visits)  # luck cancels between the actions' nth tries
    for index in range(len(moves)):
        tried = me.edges[root.first + (index + shift) % len(moves)]
        moves.weigh(index, tried.visits + (min(tried.mean, 0.999) if tried.visits else 0.0))
    return moves.best(rng)


def challenge(me: Params, view: BaseState, rules: BaseRules, moves: Moves, root: Node, luck: int) -> int:
    """Try the heuristic's next best actions against its choice on the same luck, and halve them after each heat.

    The last one left is played only if its lead is clear, so a small search falls back on the heuristic.
    """
    left = min(root.count - 1, max(me.sims // SIMS_PER_ACTION - 1, 1))
    for index in range(left):
        rival = me.rivals[index]
        rival.edge, rival.gain, rival.squares = root.first + 1 + index, 0.0, 0.0
    budget = me.sims
    for heats in range((left - 1).bit_length() + 1, 0, -1):
        tries = max(budget // heats // (left + 1), 1)
        for _ in range(tries):
            if not me.world.stop.raised:
                try_all(me, view, rules, root, left, luck)
            luck += 1
        budget -= tries * (left + 1)
        sort_rivals(me, left)
        left = (left + 1) // 2
    best = me.rivals[0]
    chosen = best.edge if best.gain > me.trust * math.sqrt(best.squares) else root.first
    show_values(me, moves, root)
    return me.edges[chosen].action


def try_all(me: Params, view: BaseState, rules: BaseRules, root: Node, rivals: int, luck: int) -> None:
    usual = simulate(me, view, rules, root.first, luck)
    for index in range(rivals):
        rival = me.rivals[index]
        gain = simulate(me, view, rules, rival.edge, luck) - usual
        rival.gain += gain
        rival.squares += gain * gain


def sort_rivals(me: Params, count: int) -> None:
    for index in range(1, count):
        while index > 0 and me.rivals[index - 1].gain < me.rivals[index].gain:
            swap(me.rivals[index - 1], me.rivals[index])
            index -= 1


def swap(a: Rival, b: Rival) -> None:
    a.edge, a.gain, a.squares, b.edge, b.gain, b.squares = b.edge, b.gain, b.squares, a.edge, a.gain, a.squares


def show_values(me: Params, moves: Moves, root: Node) -> None:
    """For `sim replay --explain`: the share of the win that each action brought, if it was tried."""
    for index in range(len(moves)):
        for edge in range(root.first, root.first + root.count):
            if me.edges[edge].action == moves[index]:
                moves.weigh(index, me.edges[edge].mean if me.edges[edge].visits else -math.inf)


MCTS = Bot(
    name="mcts",
    summary="Information-set Monte Carlo tree search",
    choose=choose,
    params=Params,
    version=3,
    cost=lambda me: me.sims * SIMULATION_COST,
)
