"""How far the crew is from winning, in actions. The evaluation and the heuristic both find their way with it."""

import math

from sim import Array, local_floats, members
from sim.games.heist.board import crew_needed, guards_at, standing, target_pending, windows_from
from sim.games.heist.rules import Rules
from sim.games.heist.state import State, Team
from sim.games.heist.terms import NONE, NOWHERE, OUTSIDE, SPOTS, Chit

FAR = 1000.0
CLIMB = 1.4
"""A step through a window, which may be left open."""
PASS_GUARD = 1.2
ROOM = 3.5
"""Reaching and searching one more room."""
AFTERMATH = 18.0
"""A SNAFU that is still to come."""
ALERT = 0.3
"""The share by which one alert a turn slows the crew."""
WOUND = 1.5


def tries(chance: float) -> float:
    return 1 / max(chance, 0.02)


def no_goals(far: Array[float]) -> None:
    for place in range(SPOTS):
        far[place] = FAR


def step_cost(s: State, rules: Rules, start: int, end: int, unlocking: float, climbs: bool) -> float:
    """`unlocking` is the actions that a locked door takes."""
    danger = PASS_GUARD * guards_at(s, rules, end)
    if s.doors[start] >> end & 1:
        return 1 + danger
    return danger + (CLIMB if climbs and windows_from(s, rules, start) >> end & 1 else 1 + unlocking)


def spread(s: State, rules: Rules, far: Array[float], unlocking: float, climbs: bool) -> None:
    """Turn a cost at each goal into the cost of the best goal from every place."""
    waiting = sum(1 << place for place in range(SPOTS) if far[place] < FAR)
    while waiting:
        ends, waiting = waiting, 0
        for end in members(ends):
            windows = windows_from(s, rules, end) if climbs else 0
            arrival = far[end] + PASS_GUARD * guards_at(s, rules, end)
            waiting |= shorten(far, s.doors[end], arrival + 1) | shorten(far, windows, arrival + CLIMB)
            waiting |= shorten(far, s.locked[end] & ~windows, arrival + 1 + unlocking)


def shorten(far: Array[float], places: int, cost: float) -> int:
    """Offer these places a way at this cost, and return those for which it is the best so far."""
    improved = 0
    for place in members(places):
        if cost < far[place]:
            improved |= 1 << place
        far[place] = min(far[place], cost)
    return improved


def leads(s: State) -> int:
    """The places where the hidden target may be, as far as the crew knows."""
    peeked = s.face_down & ~s.unseen
    sighted = sum(1 << place for place in members(peeked) if s.chit[place] == Chit.TARGET)
    return sighted or s.unseen


def distances(s: State, rules: Rules, goals: int, climbs: bool, far: Array[float]) -> None:
    for place in range(SPOTS):
        far[place] = 0.0 if goals >> place & 1 else FAR
    spread(s, rules, far, tries(rules.odds[rules.need.unlock][rules.dice]), climbs)


def approach(s: State, rules: Rules, goals: int) -> float:
    """The nearest player's way to a goal, and a little of everyone else's, since each takes turns from one clock."""
    far = local_floats(SPOTS)
    distances(s, rules, goals, True, far)
    nearest, total = FAR, 0.0
    for player in range(rules.players):
        seat = s.seats[player]
        if standing(seat, rules) and s.team[player] == Team.CREW:
            nearest, total = min(nearest, far[seat.place]), total + far[seat.place]
    return 0.5 * nearest + total / rules.players


def getaway(s: State, rules: Rules) -> float:
    far = local_floats(SPOTS)
    distances(s, rules, 1 << OUTSIDE, True, far)
    ways = sum(far[s.seats[player].place] for player in range(rules.players) if s.team[player] == Team.CREW)
    return ways * crew_needed(s, rules) / rules.players


def actions_to_win(s: State, rules: Rules) -> float:
    mission = rules.played[s.mission]
    success, fight = tries(rules.odds[rules.need.work][rules.dice]), tries(rules.odds[rules.need.attack][rules.dice])
    actions = s.work * success
    if s.task_work:
        actions += s.task_work * success + approach(s, rules, 1 << s.task) + fight * guards_at(s, rules, s.task)
    if s.target == NOWHERE:
        rooms = leads(s)
        aftermath = AFTERMATH if s.snafu == NONE else AFTERMATH / 2
        return actions + ROOM * (rooms.bit_count() + 1) / 2 + 0.5 * approach(s, rules, rooms) + aftermath
    if not target_pending(s, rules):
        return actions + getaway(s, rules)
    snafu = rules.matrix[s.mission][s.snafu]
    actions += approach(s, rules, 1 << s.target) + fight * guards_at(s, rules, s.target)
    if snafu.target_out:
        far = local_floats(SPOTS)
        distances(s, rules, 1 << OUTSIDE, mission.fits_windows, far)
        actions += far[s.target] * (3.0 if snafu.slow else 2.0)
    return actions + 0.5 * getaway(s, rules) + 6.0 * s.harm / mission.health + 2 * crew_needed(s, rules)


def evaluate(s: State, rules: Rules, values: Array[float]) -> None:
    """A race against the clock, in which alerts, wounds and a traitor each take a share of every turn."""
    alerts = rules.alerts_by_level[s.detection] / 2 + s.detection * rules.alerts_by_level[rules.top_level] / (
        2 * max(rules.top_level, 1)
    )
    able = sum(standing(s.seats[p], rules) and s.team[p] == Team.CREW for p in range(rules.players)) / rules.players
    in_a_turn = able * (rules.safe_actions + 0.3 * rules.risky_actions) / (1 + ALERT * alerts)
    wounds = sum(s.seats[player].wounds for player in range(rules.players) if s.team[player] == Team.CREW)
    # Unused actions count for little, or a bot that looks one action ahead would see no gain in using them.
    spare = 0.2 * s.safe_left
    needed = actions_to_win(s, rules) + WOUND * wounds
    margin = (s.clock * in_a_turn + spare - needed) / (2.5 + 0.22 * min(needed, 60.0))
    crew = 0.97 / (1 + math.exp(-max(margin, -50.0)))
    for player in range(rules.players):
        values[player] = crew if s.team[player] == Team.CREW else 1 - crew
