"""The cheapest ways about the board. They are no part of the rules: bots and the evaluation plan with them."""

import heapq
from functools import lru_cache
from typing import NamedTuple

from sim.games.jim.board import OUTER, Board

TIE_BITS = 12
"""A detour's lowest bits break ties, by a rule that is the same from every reality. Otherwise a suit would gain."""
TRESPASS = 4
"""A wary player counts a step so many times if it enters the middle or centre of a reality that is not its goal."""


class Ways(NamedTuple):
    depth: list[int]
    """The cost of reaching each circle from the nearest outer one."""
    detour: list[list[int]]
    """The cost from one circle to another, less the second one's depth. It is negative for a head start."""
    door_detour: list[list[int]]
    """For each circle, the least detour from the outer circles of each suit."""
    nearer: list[list[int]]
    """For each step, the circles that it brings a token nearer to."""


def costs_to(board: Board, goal: int, step_costs: tuple[int, ...], wary: bool) -> list[int]:
    """The least cost from each circle, where a step costs that of its deeper ring."""
    costs, waiting = {}, [(0, goal)]
    while waiting:
        cost, end = heapq.heappop(waiting)
        if end not in costs:
            costs[end], circle = cost, board.circles[end]
            times = TRESPASS if wary and circle.ring != OUTER and circle.reality != board.circles[goal].reality else 1
            for start in board.touching[end]:
                heapq.heappush(waiting, (cost + times * step_costs[max(circle.ring, board.circles[start].ring)], start))
    return [costs[start] for start in range(len(board.circles))]


@lru_cache(maxsize=32)
def find_ways(board: Board, step_costs: tuple[int, ...], wary: bool) -> Ways:
    circles, realities = range(len(board.circles)), board.circles[-1].reality + 1
    costs = [costs_to(board, goal, step_costs, wary) for goal in circles]
    doors = [[at for at in circles if board.mask((OUTER,), 1 << suit) >> at & 1] for suit in range(realities)]
    depth = [min(costs[goal][door] for suit in doors for door in suit) for goal in circles]
    likes = [
        sum(other.reality == circle.reality for other in board.circles[:at]) for at, circle in enumerate(board.circles)
    ]
    width = len(circles) // realities

    def detour(start: int, goal: int) -> int:
        ahead = (board.circles[start].reality - board.circles[goal].reality) % realities
        return costs[goal][start] - depth[goal] << TIE_BITS | (ahead * width + likes[start]) * width + likes[goal]

    def gained(start: int, end: int) -> int:
        return sum(1 << goal for goal in circles if costs[goal][end] < costs[goal][start])

    detours = [[detour(start, goal) for goal in circles] for start in circles]
    door_detour = [[min(detours[door][goal] for door in suit) for suit in doors] for goal in circles]
    nearer = [[gained(a, b) if b in board.touching[a] else 0 for b in circles] for a in circles]
    return Ways(depth, detours, door_detour, nearer)
