"""The tree of `mcts`, and one simulation through it.

Each simulation fills the blanks of the bot's view afresh. A node is a position as the seat to move sees it, found
by its hash, so every seat in the tree acts only on what it knows: chance, hidden hands and secret votes need no
special case. Each seat plays for its own share of the win, which covers teams and any number of players. The
nth try of every first action meets the same cards and dice, so luck cancels between them.
"""

import math
from enum import IntEnum

from sim import I32, Array, BaseRules, BaseState, Moves, Record, array, derived, remember, rule
from sim.backends.abi import SCORE_ZOOM, SearchParams, World, consult, restrict, seed_streams, take_seat, workspace
from sim.backends.low_level import call
from sim.contract.play import MAX_MOVES

from .outcomes import appraise
from .simultaneous import choices_left, choose_blindly

DEEPEST = 64
EDGES_PER_NODE = 48
UNTRIED = 1e9
SIMULATION_COST = 25
"""In decisions of a heuristic, with the usual depth."""
NETWORK_COST = 20
WIDENING = 0.5
"""A guided node opens this many more edges for each unit of the root of its visits."""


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
    visits: I32
    action: I32


class Step(Record):
    edge: int
    seat: int


class Path(Record):
    steps: Array[Step] = array(DEEPEST)
    length: int
    edges_used: int
    unmade: int
    """The choices that are made at once with the root's, and asked for after it."""


class Rival(Record):
    """An action that is tried against the heuristic's choice: the sum of its gains on that, and of their squares."""

    edge: int
    gain: float
    squares: float


class Params(SearchParams):
    sims: int = rule(200, "Simulations for each decision", 1, 1_000_000)
    c: float = rule(0.0, "Exploration; 0 picks 0.8, or 0.15 when an evaluation calms the results", 0, 100)
    rollout: Rollout = rule("auto", "Who plays the rollouts; auto is the game's heuristic if it has one")
    depth: int = rule(24, "Actions after which a rollout is cut off at the evaluation, if any; -1 is never", -1, 10**6)
    trust: float = rule(1.5, "Standard errors by which an action must beat the heuristic's own choice", 0, 100)
    guide: str = rule("auto", "learned, or a .bot file, to search with that network in place of rollouts")
    effort: float = rule(1.0, "With guide=learned, how long that bot trains", 0.001, 1000)
    as_is: bool = rule(False, "Use a .bot file although the game's code has changed since it was trained")

    nodes = workspace(Node, lambda me: me.node_mask + 1)
    edges = workspace(Edge, lambda me: me.edge_limit)
    priors = workspace(float, lambda me: me.edge_limit if me.has_network else 1)
    searches = workspace(int, lambda me: 1)
    rivals = workspace(Rival, lambda me: MAX_MOVES)
    path = remember(Path)

    def check(self) -> None:
        if self.guide not in ("auto", "learned") and not self.guide.lower().endswith(".bot"):
            raise ValueError(f"guide={self.guide}: give auto, learned or the name of a .bot file")
        if "effort" in self.model_fields_set and self.guide != "learned":
            raise ValueError("effort is for the training of guide=learned; sims sets the size of the search")

    def adviser(self) -> tuple[str, dict[str, object]]:
        values: dict[str, object] = {"effort": self.effort} if self.guide == "learned" else {"as_is": self.as_is}
        return "" if self.guide == "auto" else self.guide, values

    def cost_factor(self, guided: bool, evaluates: bool, actions: float) -> float:
        """A step of a rollout costs what a heuristic's decision does; or a fourteenth of that, at random."""
        if self.has_network:
            return NETWORK_COST / SIMULATION_COST
        rollout = min(self.depth, actions / 2) if evaluates and self.depth >= 0 else actions / 2
        return (1 + rollout * (1 if guided else 1 / 14)) / SIMULATION_COST

    @derived()
    def has_network(self) -> bool:
        return self.guide != "auto"

    @derived()
    def node_mask(self) -> int:
        """A simulation adds at most one node, so the table is never more than half full."""
        return (1 << (2 * self.sims + 2).bit_length()) - 1

    @derived()
    def edge_limit(self) -> int:
        return MAX_MOVES + self.sims * EDGES_PER_NODE


def plant(me: Params, view: BaseState, rules: BaseRules, moves: Moves, luck: int) -> Node:
    """Start a new tree, and return its root."""
    me.searches[0] += 1
    me.path.edges_used = 0
    me.path.unmade = 0 if me.has_network or guided(me) else choices_left(me.world, view, rules, moves, luck)
    seed_streams(me.world.streams, rules.players, luck, luck)
    expand(me, me.nodes[0], view, rules, moves)
    return me.nodes[0]


def simulate(me: Params, view: BaseState, rules: BaseRules, edge: int, luck: int) -> float:
    """Try one of the root's edges, and return what came of it. The same `luck` brings the same cards and dice."""
    world = me.world
    seed_streams(world.streams, rules.players, luck, luck)
    call(world.game.determinize, world.state, view, rules, me.seat, world.streams.chance)
    descend(me, world.state, rules, edge)
    roll_out(me, world.state, rules)
    appraise(world, world.state, rules)
    back_up(me)
    return world.values[me.seat]


def guided(me: Params) -> bool:
    return me.world.guided and me.rollout != Rollout.RANDOM


def list_moves(me: Params, s: BaseState, rules: BaseRules) -> None:
    call(me.world.game.legal, s, rules, me.world.moves)
    if s.player == me.seat:
        restrict(me.world.game, s, me.world.moves, me.forbidden)


def advice(world: World, view: BaseState, rules: BaseRules, moves: Moves) -> int:
    """The place in the list of the heuristic's choice. It is asked with an empty memory."""
    take_seat(world.guide, view.player)
    return consult(world.guide, view, rules, moves, world.streams.seats[view.player])


def expand(me: Params, node: Node, view: BaseState, rules: BaseRules, moves: Moves) -> None:
    """Give the node its edges. With a heuristic they are in the order of its liking."""
    node.search, node.visits, node.first, node.count = me.searches[0], 0, me.path.edges_used, len(moves)
    me.path.edges_used += len(moves)
    favourite = advice(me.world, view, rules, moves) if guided(me) else -1
    for index in range(len(moves)):
        edge, tiebreak = me.edges[node.first + index], me.world.streams.seats[me.seat].fraction()
        edge.action, edge.visits, edge.doubt, edge.mean = moves[index], 0, 0.0, UNTRIED + tiebreak
        if guided(me):
            edge.doubt = math.inf if index == favourite else max(moves._weights[index], -UNTRIED) + 1e-6 * tiebreak
    if guided(me):
        rank(me, node)


def rank(me: Params, node: Node) -> None:
    """Sort new edges by the weights that `expand` left in their `doubt`."""
    for index in range(node.first + 1, node.first + node.count):
        action, weight = me.edges[index].action, me.edges[index].doubt
        while index > node.first and me.edges[index - 1].doubt < weight:
            me.edges[index].action, me.edges[index].doubt = me.edges[index - 1].action, me.edges[index - 1].doubt
            index -= 1
        me.edges[index].action, me.edges[index].doubt = action, weight
    for index in range(node.first, node.first + node.count):
        me.edges[index].doubt = 0.0


def select(me: Params, node: Node) -> int:
    """UCB1. A guided node opens its edges one by one, or trying them all would count against the way to it."""
    node.visits += 1
    usual = 0.8 / SCORE_ZOOM if me.world.game.for_score else 0.15 if cut_off(me) else 0.8
    exploration = (me.c or usual) * math.sqrt(math.log(node.visits))
    count = min(node.count, 1 + int(WIDENING * math.sqrt(node.visits))) if guided(me) else node.count
    best, top = node.first, -math.inf
    for index in range(node.first, node.first + count):
        worth = me.edges[index].mean + exploration * me.edges[index].doubt
        if worth > top:
            best, top = index, worth
    return best


def descend(me: Params, s: BaseState, rules: BaseRules, edge: int) -> None:
    """Follow the tree from the root's edge, until one new node has been added."""
    world, path = me.world, me.path
    path.length = 0
    growing, unmade = True, path.unmade
    while True:
        path.steps[path.length].edge, path.steps[path.length].seat = edge, s.player
        path.length += 1
        call(world.game.apply, s, rules, me.edges[edge].action, world.streams.chance)
        while unmade > 0 and s.player >= 0 and s.player != me.seat:
            choose_blindly(world, s, rules)
            unmade -= 1
        unmade -= 1
        if s.player < 0 or path.length == DEEPEST or me.edges[edge].visits == 0 or not growing:
            return
        node = find(me, call(world.game.infoset_hash, world.view, s, rules, path.length))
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
        call(world.game.play_out, s, rules, world.streams, world.moves, limit)
        return
    for _ in range(limit):
        if s.player < 0:
            return
        list_moves(me, s, rules)
        if guided(me):
            call(world.game.view, world.view, s, rules, s.player)
            index = advice(world, world.view, rules, world.moves)
        else:
            index = world.streams.seats[s.player].below(len(world.moves))
        call(world.game.apply, s, rules, world.moves[index], world.streams.chance)


def back_up(me: Params) -> None:
    for index in range(me.path.length):
        step = me.path.steps[index]
        edge, value = me.edges[step.edge], me.world.values[step.seat]
        edge.visits += 1
        edge.mean = edge.mean + (value - edge.mean) / edge.visits if edge.visits > 1 else value
        edge.doubt = 1 / math.sqrt(edge.visits)
