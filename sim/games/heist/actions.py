"""The legal actions, worked out as two sets so that they can be listed or sampled alike.

common     one bit for each action in COMMON: every kind has a run of bits, one for each detail that it can take
personal   a bit for each item that can be used, then one for each detail of the role's own action
"""

from sim import Moves, Rng, local_ints, members, nth_bit, pack
from sim.games.heist.board import (
    feature_at,
    guarded,
    guarded_places,
    standing,
    steps_left,
    target_pending,
    target_ways,
    traitor_hidden,
    windows_from,
    wounded_at,
)
from sim.games.heist.rules import Rules
from sim.games.heist.state import ALARM, CAMERAS, SECURE, TASK, Kind, Seat, State, Team
from sim.games.heist.terms import MAX_CARDS, MAX_SEATS, NOBODY, OUTSIDE, SPOTS, Feature, Talent

DETAILS = {
    **dict.fromkeys((Kind.MOVE, Kind.CLIMB, Kind.UNLOCK, Kind.ESCORT), SPOTS),
    **dict.fromkeys((Kind.AID, Kind.ACCUSE), MAX_SEATS),
    **dict.fromkeys((Kind.HACK, Kind.WORK), 2),
    Kind.USE: 0,
}
COMMON = tuple(pack(kind, detail) for kind in range(Kind.END + 1) for detail in range(DETAILS.get(Kind(kind), 1)))
FIRST_BIT = tuple(sum(action < pack(kind) for action in COMMON) for kind in range(Kind.END + 1))
MAX_MOVES = len(COMMON) + MAX_CARDS + SPOTS
TALENTS = len(Talent)


def offer(kind: int, details: int) -> int:
    """These details of a kind, as members of the common set. A truth value serves for a kind without details."""
    return details << FIRST_BIT[kind]


def options(s: State, rules: Rules) -> tuple[int, int]:
    seat = s.seats[s.player]
    if s.choosing:
        return offer(Kind.KEEP_FAITH, 1) | offer(Kind.SABOTAGE, s.team[s.player] == Team.TRAITOR), 0
    if not standing(seat, rules) or s.safe_left + s.risky_left == 0:
        return offer(Kind.END, 1), 0
    here = seat.place
    common = offer(Kind.END, 1) | offer(Kind.MOVE, s.doors[here]) | offer(Kind.CLIMB, windows_from(s, rules, here))
    common |= offer(Kind.UNLOCK, s.locked[here]) | offer(Kind.ATTACK, guarded(s, here))
    personal = seat.items & rules.usable
    if s.player != s.exposed:
        wounded = wounded_at(s, here)
        common |= offer(Kind.AID, wounded & ~(1 << s.player))
        if not guarded(s, here):
            common |= jobs(s, rules, here)
        if s.role_uses < rules.role_uses:
            personal |= talent_details(s, rules, seat, wounded) << MAX_CARDS
    if s.has_traitor:
        common |= intrigues(s, rules, seat)
    return common, personal


def jobs(s: State, rules: Rules, here: int) -> int:
    """What can be done only in a room without guards."""
    found = offer(Kind.SEARCH, s.face_down >> here & 1)
    if s.task == here and s.task_work > 0:
        found |= offer(Kind.WORK, 1 << TASK)
    if feature_at(s, rules, here) == Feature.TERMINAL:
        found |= offer(Kind.HACK, systems(s))
    if s.target == here and target_pending(s, rules):
        if s.work:
            found |= offer(Kind.WORK, 1 << SECURE)
        elif steps_left(s, rules) > 0:
            found |= offer(Kind.ESCORT, target_ways(s, rules, here))
    return found


def systems(s: State) -> int:
    """Those that are worth a hack."""
    return (1 << ALARM if s.detection > 0 else 0) | (1 << CAMERAS if s.unseen else 0)


def talent_details(s: State, rules: Rules, seat: Seat, wounded: int) -> int:
    """What the seat's own talent can be aimed at; for a talent that takes no aim, whether it can be used."""
    here, details = seat.place, local_ints(TALENTS)
    details[Talent.MASTER_KEY] = s.locked[here] != 0
    details[Talent.POUNCE] = s.doors[here] & guarded_places(s)
    details[Talent.UPLINK] = systems(s)
    details[Talent.SNIPE] = (s.doors[here] | rules.spots[s.mission][OUTSIDE].windows & ~(1 << here)) & guarded_places(s)
    details[Talent.BRIEF] = not s.briefed
    details[Talent.BLAST] = here != OUTSIDE and not s.doors[here] >> OUTSIDE & 1
    details[Talent.PATCH] = wounded != 0
    details[Talent.STALL] = True
    details[Talent.SCOUT] = (s.doors[here] | s.locked[here] | windows_from(s, rules, here)) & s.unseen
    return details[rules.roles[seat.role].action]


def intrigues(s: State, rules: Rules, seat: Seat) -> int:
    found = 0
    if traitor_hidden(s) and not seat.has_accused:
        suspects = sum(1 << player for player in range(rules.players) if not s.seats[player].cleared)
        found = offer(Kind.ACCUSE, suspects & ~(1 << s.player))
    if s.team[s.player] == Team.TRAITOR:
        found |= offer(Kind.BETRAY, s.target == seat.place and target_pending(s, rules))
    elif s.exposed != NOBODY:
        traitor = s.seats[s.exposed]
        found |= offer(Kind.SUBDUE, traitor.place == seat.place and standing(traitor, rules))
    return found


def personal_action(s: State, rules: Rules, bit: int) -> int:
    if bit < MAX_CARDS:
        return pack(Kind.USE, bit)
    return pack(Kind.END + rules.roles[s.seats[s.player].role].action, bit - MAX_CARDS)


def legal(s: State, rules: Rules, moves: Moves) -> None:
    common, personal = options(s, rules)
    for option in members(common):
        moves.add(COMMON[option])
    for option in members(personal):
        moves.add(personal_action(s, rules, option))


def sample(s: State, rules: Rules, rng: Rng) -> int:
    common, personal = options(s, rules)
    pick = rng.below(common.bit_count() + personal.bit_count())
    if pick < common.bit_count():
        return COMMON[nth_bit(common, pick)]
    return personal_action(s, rules, nth_bit(personal, pick - common.bit_count()))
