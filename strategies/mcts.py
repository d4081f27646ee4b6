"""Information-set Monte Carlo tree search.

Each simulation fills the blanks of the bot's view afresh. A node is a position as the seat to move sees it, found
by its hash, so every seat in the tree acts only on what it knows: chance, hidden hands and secret votes need no
special case. Each seat plays for its own share of the win, which covers teams and any number of players.
"""

import math
from enum import IntEnum

from sim import I32, Array, BaseRules, BaseState, Bot, Moves, Record, Rng, array, derived, remember, rule
from sim.contract.play import MAX_MOVES
from sim.contract.primitives import call
from sim.contract.search import SearchParams, World, consult, restrict, seed_course, take_seat, workspace
from strategies.outcomes import appraise

DEEPEST = 64
EDGES_PER_NODE = 48
UNTRIED = 1e9


class Rollout(IntEnum):
    AUTO = 0
    RANDOM = 1
    HEURISTIC = 2


class Node(Record):
    key: int
    search: int
    """The search that made this node. Any other search takes its place as empty."""
    visits: I32
    first: I32
    count: I32


class Edge(Record):
    mean: float
    doubt: float
    """1 / sqrt(visits), kept so that choosing an edge needs no root or division."""
    bias: float
    visits: I32
    action: I32


class Step(Record):
    edge: int
    seat: int


class Path(Record):
    steps: Array[Step] = array(DEEPEST)
    length: int
    edges_used: int


class Params(SearchParams):
    sims: int = rule(200, "Simulations for each decision", 1, 1_000_000)
    c: float = rule(0.0, "Exploration; 0 picks 0.8, or 0.15 when an evaluation calms the results", 0, 100)
    rollout: Rollout = rule("auto", "Who plays the rollouts; auto is the game's heuristic if it has one")
    depth: int = rule(24, "Actions after which a rollout is cut off at the evaluation, if any; -1 is never", -1, 10**6)
    trust: float = rule(0.3, "Head start of the heuristic's own choice, when it plays the rollouts", 0, 100)

    nodes = workspace(Node, lambda me: me.node_mask + 1)
    edges = workspace(Edge, lambda me: me.edge_limit)
    searches = workspace(int, lambda me: 1)
    path = remember(Path)

    @derived()
    def node_mask(self) -> int:
        """A simulation adds at most one node, so the table is never more than half full."""
        return (1 << (2 * self.sims + 2).bit_length()) - 1

    @derived()
    def edge_limit(self) -> int:
        return MAX_MOVES + self.sims * EDGES_PER_NODE


def choose(view: BaseState, rules: BaseRules, me: Params, moves: Moves, rng: Rng) -> int:
    world, path = me.world, me.path
    s, key = world.state, rng.below(1 << 62)
    me.searches[0] += 1
    path.edges_used = 0
    root = me.nodes[0]
    seed_course(world.course, rules.players, key - 1, key - 1)
    expand(me, root, view, rules, moves)
    for _ in range(me.sims):
        if world.stop.raised:
            break
        edge = select(me, root)
        # The nth try of every action meets the same hidden cards and dice, so that luck cancels between them.
        luck = key + me.edges[edge].visits
        seed_course(world.course, rules.players, luck, luck)
        call(world.game.imagine, s, view, rules, me.seat, world.course.chance)
        descend(me, s, rules, edge)
        roll_out(me, s, rules)
        appraise(world, s, rules)
        back_up(me)
    for index in range(len(moves)):
        tried = me.edges[root.first + index]
        moves.weigh(index, tried.visits + (min(tried.mean, 0.999) if tried.visits else 0.0))
    return moves.best(rng)


def guided(me: Params) -> bool:
    return me.world.guided and me.rollout != Rollout.RANDOM


def list_moves(me: Params, s: BaseState, rules: BaseRules) -> None:
    call(me.world.game.legal, s, rules, me.world.moves)
    if s.player == me.seat:
        restrict(me.world.moves, me.forbidden)


def advice(world: World, view: BaseState, rules: BaseRules, moves: Moves) -> int:
    """The place in the list of the heuristic's choice. It is asked with an empty memory."""
    take_seat(world.guide, view.player)
    return consult(world.guide, view, rules, moves, world.course.streams[view.player])


def expand(me: Params, node: Node, view: BaseState, rules: BaseRules, moves: Moves) -> None:
    node.search, node.visits, node.first, node.count = me.searches[0], 0, me.path.edges_used, len(moves)
    me.path.edges_used += len(moves)
    for index in range(len(moves)):
        edge = me.edges[node.first + index]
        edge.action, edge.visits, edge.doubt, edge.bias = moves[index], 0, 0.0, 0.0
        edge.mean = UNTRIED + me.world.course.streams[me.seat].fraction()
    if guided(me):
        favourite = me.edges[node.first + advice(me.world, view, rules, moves)]
        favourite.bias, favourite.mean = me.trust, 2 * UNTRIED


def select(me: Params, node: Node) -> int:
    """UCB1, with a bias toward the heuristic's choice that fades as it is tried."""
    node.visits += 1
    exploration = (me.c or (0.15 if cut_off(me) else 0.8)) * math.sqrt(math.log(node.visits))
    best, top = node.first, -1.0
    for index in range(node.first, node.first + node.count):
        edge = me.edges[index]
        worth = edge.mean + (exploration + edge.bias) * edge.doubt
        if worth > top:
            best, top = index, worth
    return best


def descend(me: Params, s: BaseState, rules: BaseRules, edge: int) -> None:
    """Follow the tree from the root's edge, until one new node has been added."""
    world, path = me.world, me.path
    path.length = 0
    growing = True
    while True:
        path.steps[path.length].edge, path.steps[path.length].seat = edge, s.player
        path.length += 1
        call(world.game.apply, s, rules, me.edges[edge].action, world.course.chance)
        if s.player < 0 or path.length == DEEPEST or me.edges[edge].visits == 0 or not growing:
            return
        node = find(me, call(world.game.recognise, world.view, s, rules, path.length))
        if node.search != me.searches[0]:
            list_moves(me, s, rules)
            if path.edges_used + len(world.moves) > me.edge_limit:
                return
            if guided(me):
                call(world.game.view, world.view, s, rules, s.player)
            expand(me, node, world.view, rules, world.moves)
            growing = False
        edge = select(me, node)


def find(me: Params, key: int) -> Node:
    """The node of this key, or the empty place for it. Place 0 is the root's."""
    place = key & me.node_mask
    while place == 0 or (me.nodes[place].search == me.searches[0] and me.nodes[place].key != key):
        place = place + 1 & me.node_mask
    me.nodes[place].key = key
    return me.nodes[place]


def cut_off(me: Params) -> bool:
    return me.world.game.evaluates and me.depth >= 0


def roll_out(me: Params, s: BaseState, rules: BaseRules) -> None:
    world = me.world
    limit = max(me.depth - me.path.length, 0) if cut_off(me) else rules.max_actions
    if not guided(me) and me.forbidden == 0:
        call(world.game.play_out, s, rules, world.course, world.moves, limit)
        return
    for _ in range(limit):
        if s.player < 0:
            return
        list_moves(me, s, rules)
        if guided(me):
            call(world.game.view, world.view, s, rules, s.player)
            index = advice(world, world.view, rules, world.moves)
        else:
            index = world.course.streams[s.player].below(len(world.moves))
        call(world.game.apply, s, rules, world.moves[index], world.course.chance)


def back_up(me: Params) -> None:
    for index in range(me.path.length):
        step = me.path.steps[index]
        edge, value = me.edges[step.edge], me.world.values[step.seat]
        edge.visits += 1
        edge.mean = edge.mean + (value - edge.mean) / edge.visits if edge.visits > 1 else value
        edge.doubt = 1 / math.sqrt(edge.visits)


MCTS = Bot(name="mcts", summary="Information-set Monte Carlo tree search", choose=choose, params=Params)
