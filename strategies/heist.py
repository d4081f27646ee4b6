"""The heist game as a competent crew plays it, and its traitor.

The bot picks its goals (rooms to search, the target, the task, a fallen friend, the street), finds the cheapest way
to one, and weighs each action in actions saved. A step along that way is worth 1. It remembers nothing.
"""

from sim import Array, BaseParams, Bot, Moves, Record, Rng, array, clear, members, next_seat, remember, rule, unpack
from sim.games.heist.board import (
    crew_needed,
    crew_outside,
    dice_for,
    guards_at,
    standing,
    steps_left,
    target_pending,
    traitor_hidden,
    wounded_at,
)
from sim.games.heist.evaluation import FAR, ROOM, leads, no_goals, spread, step_cost, tries
from sim.games.heist.hidden import suspect
from sim.games.heist.rules import Rules
from sim.games.heist.state import ALARM, SECURE, Kind, Seat, State, Team
from sim.games.heist.terms import MAX_CLOCK, MAX_LEVELS, MAX_SEATS, NONE, NOWHERE, OUTSIDE, SPOTS, Effect, Skill

USELESS = -1.0
JOB = 1.6
"""Doing what it came to a room for."""
CROWD = 1.5
"""The detour that it will make to find a job which a friend is not already doing."""
RESCUE = 1.0
HORIZON = 10
"""The turns that it expects a game to last while the search is on."""
LAST_TURNS = 2
"""Alerts drawn in these come too late to matter."""
ALERT = 1.1
"""The actions that one alert costs."""


class Plan(Record):
    """Scratch space for one decision."""

    far: Array[float] = array(SPOTS)
    suspects: Array[float] = array(MAX_SEATS)
    goals: int
    unlocking: float
    climbs: bool
    escorting: bool
    noise: float
    """The actions that one level of detection costs."""


class Params(BaseParams):
    caution: float = rule(1.3, "Weight of the detection that a fourth action risks; 0 takes every useful one", 0, 100)
    risk_below: int = rule(MAX_LEVELS, "It takes a fourth action only while detection is below this", 0, MAX_LEVELS)
    risk_within: int = rule(MAX_CLOCK, "It takes one only with this many turns left, or fewer", 0, MAX_CLOCK)
    certainty: float = rule(0.6, "How likely a player must be to be the traitor before it accuses them", 0, 1)
    sabotage: float = rule(1.0, "As the traitor, the share of its turns on which it sabotages", 0, 1)

    plan = remember(Plan)


def choose(s: State, rules: Rules, me: Params, moves: Moves, rng: Rng) -> int:
    if s.choosing:
        sabotages = rng.fraction() < me.sabotage
        for index in range(len(moves)):
            moves.weigh(index, (unpack(moves[index])[0] == Kind.SABOTAGE) == sabotages)
        return moves.best(rng)
    traitor = s.team[s.player] == Team.TRAITOR
    make_plan(s, rules, me.plan, traitor)
    for index in range(len(moves)):
        kind, detail, _, _ = unpack(moves[index])
        if kind == Kind.END and must_rest(s, me):
            moves.weigh(index, FAR)
        elif traitor:
            moves.weigh(index, treachery(s, rules, me.plan, kind, detail))
        else:
            moves.weigh(index, worth(s, rules, me, kind, detail))
    return moves.best(rng)


def chance(seat: Seat, rules: Rules, skill: int, need: int) -> float:
    return rules.odds[need][dice_for(seat, rules, skill)]


def make_plan(s: State, rules: Rules, plan: Plan, traitor: bool) -> None:
    seat, pending = s.seats[s.player], target_pending(s, rules)
    plan.noise = ALERT * max(rules.slope[s.detection], 0.0) * turns_at_stake(s, pending)
    plan.unlocking = tries(chance(seat, rules, Skill.UNLOCK, rules.need.unlock))
    plan.escorting = pending and s.target == seat.place and s.work == 0 and not traitor
    plan.climbs = not plan.escorting or rules.played[s.mission].fits_windows
    plan.goals = 0
    no_goals(plan.far)
    if plan.escorting:
        aim(plan, OUTSIDE, 0.0)
    elif traitor:
        aim(plan, s.target if pending else s.task if s.task_work else seat.place, 0.0)
    else:
        choose_goals(s, rules, plan, pending)
    spread(s, rules, plan.far, plan.unlocking, plan.climbs)
    if traitor_hidden(s) and not traitor:
        clear(plan.suspects)
        suspect(s, rules, s.player, plan.suspects)


def turns_at_stake(s: State, pending: bool) -> float:
    """The turns in which more alerts would still hurt. With little work or time left, it gets on with the job."""
    expected = HORIZON if s.target == NOWHERE else 1 + 0.7 * (s.work + s.task_work) + 2 * pending
    return max(min(expected, HORIZON, s.clock - LAST_TURNS), 0.0)


def aim(plan: Plan, place: int, cost: float) -> None:
    plan.far[place] = min(plan.far[place], cost)
    plan.goals |= 1 << place


def friends_at(s: State, rules: Rules, place: int) -> int:
    """Those who can be relied on there. While a traitor is hidden, that is only players who have been cleared."""
    friends = 0
    for player in range(rules.players):
        seat = s.seats[player]
        trusted = (seat.cleared or not traitor_hidden(s)) and player != s.exposed and player != s.player
        friends += trusted & (seat.place == place) & standing(seat, rules)
    return friends


def choose_goals(s: State, rules: Rules, plan: Plan, pending: bool) -> None:
    here = s.seats[s.player].place
    rooms = leads(s) if s.target == NOWHERE else 0
    for place in members(rooms):
        aim(plan, place, 0.0 if place == here else CROWD * friends_at(s, rules, place))
    if s.task_work:
        aim(plan, s.task, 0.0 if s.task == here else CROWD * friends_at(s, rules, s.task))
    if pending:
        escorts = friends_at(s, rules, s.target)
        aim(plan, s.target, 0.0 if s.target == here else CROWD * escorts)
        if escorts and s.work == 0 and s.task_work == 0 and crew_needed(s, rules) > 1:
            aim(plan, OUTSIDE, CROWD * escorts + 2.5)  # too far off to help, it had better be among those who get out
    elif s.target != NOWHERE and s.task_work == 0:
        aim(plan, OUTSIDE, 0.0)
    rescue(s, rules, plan)


def rescue(s: State, rules: Rules, plan: Plan) -> None:
    """A fallen friend is a goal when there is time to spare, and the only one if the crew cannot win without them."""
    able = sum(
        (standing(s.seats[player], rules) or s.seats[player].place == OUTSIDE) and player != s.exposed
        for player in range(rules.players)
    )
    essential = s.snafu != NONE and able < crew_needed(s, rules)
    if essential:
        plan.far[OUTSIDE] = FAR
        plan.goals &= ~(1 << OUTSIDE)
    for player in range(rules.players):
        if not standing(s.seats[player], rules) and player != s.exposed and (essential or s.clock > rules.players):
            aim(plan, s.seats[player].place, 0.0 if essential else RESCUE)


def progress(s: State, rules: Rules, plan: Plan, end: int) -> float:
    """1 for a step on the best way, and less for a detour."""
    here = s.seats[s.player].place
    if plan.far[end] >= plan.far[here]:
        return USELESS
    detour = step_cost(s, rules, here, end, plan.unlocking, plan.climbs) + plan.far[end] - plan.far[here]
    return max(1 - 2 * detour, USELESS)


def step_worth(s: State, rules: Rules, plan: Plan, end: int) -> float:
    """A player does not walk in on guards with no action left to deal with them."""
    exposed = guards_at(s, rules, end) > 0 and s.safe_left <= 1 and s.clock > rules.players
    return min(progress(s, rules, plan, end), -0.1 if exposed and s.safe_left == 0 else 0.5 if exposed else 1.0)


def door_worth(s: State, rules: Rules, plan: Plan) -> float:
    """Of opening the best of the locked doors here."""
    best = USELESS
    for door in members(s.locked[s.seats[s.player].place]):
        best = max(best, progress(s, rules, plan, door))
    return best


def fight_worth(s: State, rules: Rules, plan: Plan, place: int) -> float:
    """Of removing one guard."""
    seat = s.seats[s.player]
    if place == s.target and target_pending(s, rules):
        return 4.0
    if place == seat.place:
        return 3.0 if plan.goals >> place & 1 else 1.5
    return 2.0 if plan.goals >> place & 1 or plan.far[place] < plan.far[seat.place] else 0.6


def look_worth(s: State, chits: int) -> float:
    """Peeking at a chit saves searching a room, until only one can hold the target."""
    return 0.55 * ROOM * min(chits, leads(s).bit_count() - 1) if s.target == NOWHERE else 0.0


def worth(s: State, rules: Rules, me: Params, kind: int, detail: int) -> float:
    seat, plan = s.seats[s.player], me.plan
    if kind == Kind.END:
        return rest_worth(s, rules, me)
    if kind in (Kind.MOVE, Kind.CLIMB):
        return USELESS if plan.escorting else step_worth(s, rules, plan, detail)
    if kind == Kind.UNLOCK:
        return 0.95 * progress(s, rules, plan, detail)
    if kind == Kind.SEARCH:
        return JOB if s.target == NOWHERE and leads(s) >> seat.place & 1 else USELESS
    if kind == Kind.ESCORT:
        wins = detail == OUTSIDE and s.task_work == 0 and crew_outside(s, rules) + 1 >= crew_needed(s, rules)
        return 100.0 if wins else 2 * step_worth(s, rules, plan, detail)
    if kind == Kind.WORK:
        return JOB + 0.1 * (detail == SECURE)
    if kind in (Kind.ATTACK, Kind.SNIPE, Kind.POUNCE):
        place = seat.place if kind == Kind.ATTACK else detail
        fight = chance(seat, rules, Skill.ATTACK, rules.need.attack) * fight_worth(s, rules, plan, place)
        if kind != Kind.POUNCE:
            return fight
        return fight + 1 if progress(s, rules, plan, place) > 0 and not plan.escorting else USELESS
    if kind in (Kind.HACK, Kind.UPLINK):
        gain = plan.noise * min(rules.hack_calm, s.detection) if detail == ALARM else look_worth(s, rules.hack_chits)
        return chance(seat, rules, Skill.HACK, rules.need.hack) * gain - 0.1
    if kind == Kind.USE:
        return item_worth(s, rules, plan, rules.items[detail].effect, rules.items[detail].amount) - 0.3
    if kind == Kind.AID:
        return 0.7 if standing(s.seats[detail], rules) else 3.5
    if kind == Kind.ACCUSE:
        return 2.5 + plan.suspects[detail] if plan.suspects[detail] >= me.certainty else USELESS
    if kind == Kind.SUBDUE:
        return 1.8 if target_pending(s, rules) else 0.3
    return talent_worth(s, rules, plan, kind, detail)


def must_rest(s: State, me: Params) -> bool:
    return s.safe_left == 0 and (s.detection >= me.risk_below or s.clock > me.risk_within)


def rest_worth(s: State, rules: Rules, me: Params) -> float:
    """Ending the turn is worth the detection that a further action would risk."""
    if s.safe_left:
        return 0.0
    levels = min(rules.noise.risk, rules.top_level - s.detection)
    return me.caution * me.plan.noise * levels * (1 - chance(s.seats[s.player], rules, Skill.NERVE, rules.need.nerve))


def talent_worth(s: State, rules: Rules, plan: Plan, kind: int, detail: int) -> float:
    seat = s.seats[s.player]
    if kind == Kind.MASTER_KEY:
        return 1.4 * door_worth(s, rules, plan)
    if kind == Kind.BRIEF:
        follower = next_seat(s.player, rules)
        able = standing(s.seats[follower], rules) and follower != s.exposed and s.clock > 1
        return 0.6 * rules.briefing if able else USELESS
    if kind == Kind.BLAST:
        if plan.far[OUTSIDE] > 0 or not plan.goals >> OUTSIDE & 1:
            return USELESS
        saved = (plan.far[seat.place] - 2) * (2 if plan.escorting and steps_left(s, rules) < 3 else 1)
        return min(saved - 0.5 * plan.noise * rules.noise.blast + 1, 50.0)
    if kind == Kind.PATCH:
        patients = wounded_at(s, seat.place)
        return 1.2 * sum(s.seats[player].wounds ** 2 for player in range(rules.players) if patients >> player & 1)
    if kind == Kind.STALL:
        return turn_worth(s, rules) * rules.time.stall * chance(seat, rules, Skill.NERVE, rules.need.work)
    return 0.8 * look_worth(s, 1) + 0.01 * plan.far[detail]


def turn_worth(s: State, rules: Rules) -> float:
    """One more turn on the clock matters little until time is short."""
    return rules.safe_actions * (0.9 if s.clock <= HORIZON // 2 + rules.players // 2 else 0.25)


def item_worth(s: State, rules: Rules, plan: Plan, effect: int, amount: int) -> float:
    seat = s.seats[s.player]
    if effect == Effect.CALM:
        # It waits a little so as to waste none, but a larger amount is no reason to let the alarm rise.
        return plan.noise * min(amount, s.detection) if s.detection >= min(amount, 2, rules.top_level) else 0.0
    if effect == Effect.HEAL:
        return 1.5 * min(amount, seat.wounds)
    if effect == Effect.SMOKE:
        return min(amount, guards_at(s, rules, seat.place)) * fight_worth(s, rules, plan, seat.place)
    if effect == Effect.TIP:
        return look_worth(s, amount)
    if effect == Effect.OPEN:
        return plan.unlocking * door_worth(s, rules, plan) * (amount > 0)
    if effect == Effect.DELAY:
        return turn_worth(s, rules) * amount
    return 0.5 * amount if effect in (Effect.FIND, Effect.MAP) else USELESS


def treachery(s: State, rules: Rules, plan: Plan, kind: int, detail: int) -> float:
    """The traitor shadows the target and does no work. It shows its hand when it can finish the target, or must."""
    if kind in (Kind.MOVE, Kind.CLIMB, Kind.UNLOCK):
        return progress(s, rules, plan, detail)
    if kind == Kind.BETRAY:
        actions = s.safe_left + s.risky_left
        hits = actions * chance(s.seats[s.player], rules, Skill.ATTACK, rules.need.attack)
        last_chance = s.work <= 1 and s.clock > rules.players
        return 5.0 if s.exposed == s.player or last_chance or hits >= rules.played[s.mission].health - s.harm else -0.5
    if kind == Kind.BLAST:
        return 0.0 if target_pending(s, rules) else 0.5  # all noise, once a new way out is of no use to the target
    return 0.01 if kind == Kind.END else USELESS


def style(name: str, summary: str, **values: object) -> Bot:
    return Bot(name=name, summary=summary, choose=choose, params=Params, preset=values, version=2)


BOTS = (
    style("heuristic", "Splits up to search, uses its role, weighs the fourth action; as the traitor, sabotages"),
    style("careful", "The heuristic, avoiding the fourth action", risk_below=0),
    style("reckless", "The heuristic, taking every fourth action that is of any use", caution=0),
)
