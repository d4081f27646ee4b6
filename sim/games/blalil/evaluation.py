"""What a hand can still hope for. The evaluation, the guess at hidden votes and the heuristic all use it."""

import math

from sim import Array, local_floats
from sim.games.blalil.rules import Rules
from sim.games.blalil.scroll import BLANK, next_row
from sim.games.blalil.state import MAX_SEATS, NO_VOTE, Cause, Kind, Phase, Seat, State, Tracker

SHARES = (0.05, 0.2, 0.5, 0.8, 0.95)
"""A guess at the chance that a tracker is the one recorded, from two steps behind the other to two ahead."""
FARTHEST = len(SHARES) // 2


def next_stage(s: State) -> int:
    """The first event that Blalil has yet to reach."""
    return 0 if s.phase == Phase.DRAFT else s.stage


def card_fork(s: State, rules: Rules, tracker: Tracker, stage: int, card: int) -> tuple[float, float]:
    """A card's expected points if the tracker's next step is up, and if it is down."""
    spaces = rules.worth[stage][card][rules.sections[next_stage(s)].moment + tracker.step + 1]
    return spaces[next_row(tracker.row, False, rules.rows) >> 1], spaces[next_row(tracker.row, True, rules.rows) >> 1]


def hand_fork(s: State, rules: Rules, tracker: Tracker, seat: Seat, later: float = 1.0) -> tuple[float, float]:
    """The same for all the cards still to be scored, with those of later stages weighed by `later`."""
    now = next_stage(s)
    up = down = 0.0
    for stage in range(now, len(rules.steps)):
        if_up, if_down = card_fork(s, rules, tracker, stage, seat.cards[stage])
        weight = 1.0 if stage == now else later
        up += weight * if_up
        down += weight * if_down
    return up, down


def share(s: State, tracker: int) -> float:
    if s.live == 1:
        return 1.0
    lead = s.trackers[tracker].step - s.trackers[1 - tracker].step
    return SHARES[FARTHEST + max(-FARTHEST, min(lead, FARTHEST))]


def card_hope(s: State, rules: Rules, card: int) -> float:
    """The expected points of a card for this stage, if the next step is left to chance."""
    hope = 0.0
    for index in range(s.live):
        up, down = card_fork(s, rules, s.trackers[index], s.stage, card)
        hope += share(s, index) * (up + down) / 2
    return hope


def chance_of_down(s: State, rules: Rules, index: int) -> float:
    """Where the votes cast so far are taking a tracker. Without this, one vote would look as good as another."""
    margin = trumps = trumper = waiting = 0
    for player in range(rules.players):
        vote = s.seats[player].shown if s.phase == Phase.STEER else s.seats[player].vote
        if vote.kind == NO_VOTE:
            waiting += 1
        elif vote.tracker == index:
            margin += int(vote.kind == Kind.DOWN) - int(vote.kind == Kind.UP)
            if vote.kind == Kind.TRUMP:
                trumps, trumper = trumps + 1, player
    if s.phase == Phase.STEER and index < s.steering and s.verdicts[index].cause == Cause.TRUMP:
        return float(s.verdicts[index].face)
    if trumps == 1:
        up, down = hand_fork(s, rules, s.trackers[index], s.seats[trumper])
        return 1.0 if down > up else 0.0
    return 0.5 if trumps else max(0.0, min(0.5 + 0.5 * margin / (waiting + 1), 1.0))


def evaluate(s: State, rules: Rules, values: Array[float]) -> None:
    """Points won and expected, with a lead counting for more as fewer points are left to win."""
    hopes = local_floats(MAX_SEATS)
    for index in range(s.live):
        falling = chance_of_down(s, rules, index)
        for player in range(rules.players):
            up, down = hand_fork(s, rules, s.trackers[index], s.seats[player])
            hopes[player] += share(s, index) * (up + falling * (down - up))
    spread, best = 0.1 + 0.6 * sum(hopes) / rules.players, 0.0
    for player in range(rules.players):
        seat = s.seats[player]
        if seat.vote.kind == Kind.CHANGE:
            hopes[player] += card_hope(s, rules, BLANK) - card_hope(s, rules, seat.cards[s.stage])
        hopes[player] += seat.score
        best = max(best, hopes[player])
    total = 0.0
    for player in range(rules.players):
        values[player] = math.exp((hopes[player] - best) / spread)
        total += values[player]
    for player in range(rules.players):
        values[player] /= total
