"""`mcts:guide=learned`: the same tree, searched as AlphaZero searches (PUCT).

The network's chances say which actions to try first, and its values stand in for rollouts.
An edge's `mean` starts at the value of the position that it leaves.
"""

import math

from sim import BaseRules, BaseState, Moves, Rng
from sim.backends.abi import seed_streams
from sim.backends.low_level import call
from sim.contract.play import TIMEOUT
from sim.contract.primitives import copy

from .outcomes import appraise
from .tree import DEEPEST, Node, Params, advice, back_up, find, list_moves

EXPLORATION = 0.3
EVENLY = 0.3
"""The share of the prior that is spread over all actions, since a trained network rules some out too firmly."""


def search(view: BaseState, rules: BaseRules, me: Params, moves: Moves, luck: int, rng: Rng) -> int:
    world, root = me.world, me.nodes[0]
    me.searches[0] += 1
    me.path.edges_used = 0
    seed_streams(world.streams, rules.players, luck - 1, luck - 1)
    advice(world, view, rules, moves)
    expand(me, root, moves, me.seat)
    for _ in range(me.sims):
        if world.stop.raised:
            break
        edge = select(me, root)
        seed_streams(world.streams, rules.players, luck + me.edges[edge].visits, luck + me.edges[edge].visits)
        call(world.game.determinize, world.state, view, rules, me.seat, world.streams.chance)
        descend(me, world.state, rules, edge)
        back_up(me)
    for index in range(len(moves)):
        tried = me.edges[root.first + index]
        moves.weigh(index, tried.visits + min(tried.mean, 0.999))
    return moves.best(rng)


def expand(me: Params, node: Node, moves: Moves, seat: int) -> None:
    """Give the node its edges. The network has just weighed `moves`."""
    node.search, node.visits, node.first, node.count = me.searches[0], 0, me.path.edges_used, len(moves)
    me.path.edges_used += len(moves)
    for index in range(len(moves)):
        edge = me.edges[node.first + index]
        edge.action, edge.visits, edge.mean = moves[index], 0, me.world.shared.values[seat]
        me.priors[node.first + index] = (1 - EVENLY) * moves._weights[index] + EVENLY / len(moves)


def select(me: Params, node: Node) -> int:
    node.visits += 1
    exploration = (me.c or EXPLORATION) * math.sqrt(node.visits)
    best, top = node.first, -1.0
    for index in range(node.first, node.first + node.count):
        worth = me.edges[index].mean + exploration * me.priors[index] / (1 + me.edges[index].visits)
        if worth > top:
            best, top = index, worth
    return best


def descend(me: Params, s: BaseState, rules: BaseRules, edge: int) -> None:
    """Follow the tree from the root's edge to a new position, and put that position's values in `world.values`."""
    world, path = me.world, me.path
    path.length = 0
    while True:
        path.steps[path.length].edge, path.steps[path.length].seat = edge, s.player
        path.length += 1
        take(me, s, rules, me.edges[edge].action)
        if s.player < 0:
            appraise(world, s, rules)
            return
        node = find(me, call(world.game.infoset_hash, world.view, s, rules, path.length))
        if node.search != me.searches[0] or path.length == DEEPEST:
            break
        edge = select(me, node)
    chosen = ask(me, s, rules)
    if node.search != me.searches[0] and path.edges_used + len(world.moves) <= me.edge_limit:
        expand(me, node, world.moves, s.player)
    # A rival's view leaves out what this bot knows, so where there are secrets play goes on until its own next choice.
    for _ in range(DEEPEST if world.game.hides else 0):
        if s.player == me.seat:
            break
        take(me, s, rules, world.moves[chosen])
        if s.player < 0:
            appraise(world, s, rules)
            return
        chosen = ask(me, s, rules)
    copy(world.values, world.shared.values)


def take(me: Params, s: BaseState, rules: BaseRules, action: int) -> None:
    """Take the action, and any forced ones after it: the network has judged only positions with a choice."""
    world = me.world
    for _ in range(rules.max_actions):
        call(world.game.apply, s, rules, action, world.streams.chance)
        if s.player < 0:
            return
        list_moves(me, s, rules)
        if len(world.moves) > 1:
            return
        action = world.moves[0]
    s.player = TIMEOUT


def ask(me: Params, s: BaseState, rules: BaseRules) -> int:
    call(me.world.game.view, me.world.view, s, rules, s.player)
    return advice(me.world, me.world.view, rules, me.world.moves)
