"""How a player stands. The evaluation and the heuristic both use it."""

import math

from sim import Array, local_floats, members
from sim.games.telltale.actions import has_stake
from sim.games.telltale.clues import best_chance, candidates, odds, total_odds, unrevealed
from sim.games.telltale.play import guess_points, primary_of, scoring
from sim.games.telltale.rules import Rules
from sim.games.telltale.state import MAX_SEATS, PRIMARY, Stage, State
from sim.games.telltale.town import gap_now

NEARNESS = (1.0, 0.5, 0.32, 0.2, 0.12, 0.07, 0.04, 0.02, 0.01, 0.0)
"""The share of an objective's worth that is in hand, by the steps that are left."""
PUSH_RATE = (0.0, 0.14, 0.2, 0.23, 0.25)
"""The share of the turns to come in which a player pushes their fate and it stands, by the cards in hand."""
CARDS_WORTH = (0.0, 5.0, 8.5, 11.0, 13.0, 14.5, 15.5)
"""What a hand is worth for the whole game, in secondary objectives. Set lower, it has a search guess its cards away."""
VETO_WORTH = 1.8


def nearness(steps: int) -> float:
    return NEARNESS[min(steps, len(NEARNESS) - 1)]


def logistic(x: float) -> float:
    return 1 / (1 + math.exp(-max(-30.0, min(x, 30.0))))


def turns_left(s: State, rules: Rules) -> int:
    """Everyone's turns after this one."""
    return (len(rules.phase) - s.round + 1) * rules.players - s.teller - 1


def cards_of(s: State, rules: Rules, player: int) -> int:
    """A hand, with the card that is about to be drawn for the one just played."""
    telling = player == s.teller and Stage.CARD < s.stage <= Stage.VETO
    return s.seats[player].cards + int(telling and rules.replace_played)


def fate_chance(s: State, rules: Rules, player: int, total: float) -> float:
    """The chance that the player's fate comes true from this total, in the turns after this one."""
    now, later = rules.weight[s.round - 1], rules.weight_after[s.round - 1]
    own = later + (now if player > s.teller else 0)
    rate = PUSH_RATE[min(cards_of(s, rules, player), len(PUSH_RATE) - 1)]
    anyones = later + now * (rules.players - 1 - s.teller) / rules.players
    return logistic((total + rate * own - rules.fate_threshold + 0.5) / (0.1 + 0.55 * math.sqrt(anyones)))


def expected_total(s: State, rules: Rules, player: int) -> float:
    """The total of the player's fate, with credit for the pieces that are in place."""
    objective = primary_of(s.seats[player])
    ready = nearness(gap_now(s, rules.goals[objective]))
    this_turn = 0.9 if player == s.teller and s.stage <= Stage.PUSH else 0.0
    next_turn = 0.5 if s.round < len(rules.phase) or player > s.teller else 0.0
    return s.story.totals[objective] + ready * (this_turn + next_turn) * rules.weight[s.round - 1]


def expected_points(s: State, rules: Rules, player: int, left: float) -> float:
    """Points, with what the seat's cards promise in the share of the game that is `left`."""
    seat = s.seats[player]
    promise = left * CARDS_WORTH[min(cards_of(s, rules, player), len(CARDS_WORTH) - 1)]
    promise += math.sqrt(left) * VETO_WORTH * seat.vetoes
    for objective in members(scoring(seat, rules)):
        steps = gap_now(s, rules.goals[objective])
        promise += nearness(steps) * math.sqrt(left) if steps else 0.9
    points = seat.points + promise * rules.points.secondary - exposure(s, rules, player, left)
    if s.stage == Stage.NAME and player == s.player:
        chance = best_chance(s, rules, player, s.accused, s.sought)
        loss = (0.2 + left) * rules.points.secondary if has_stake(seat, rules) else 0.0
        points += chance * guess_points(rules, s.sought) - (1 - chance) * loss
    return points


def exposure(s: State, rules: Rules, player: int, left: float) -> float:
    """What the seat stands to lose by having given its primary objective away."""
    seat = s.seats[player]
    if unrevealed(seat, rules, PRIMARY) == 0:
        return 0.0
    plain = odds(seat, primary_of(seat)) / total_odds(seat, candidates(s, rules, player, PRIMARY))[0]
    return plain * left * 0.3 * rules.points.primary_guess


def evaluate(s: State, rules: Rules, values: Array[float]) -> None:
    """A player wins if their fate comes true, and no rival with more points has theirs."""
    fates, points = local_floats(MAX_SEATS), local_floats(MAX_SEATS)
    left = turns_left(s, rules) / (len(rules.phase) * rules.players)
    for player in range(rules.players):
        fates[player] = fate_chance(s, rules, player, expected_total(s, rules, player))
        points[player] = expected_points(s, rules, player, left)
    spread = max(rules.points.secondary, rules.points.primary_guess, 1) * (0.2 + math.sqrt(left))
    for player in range(rules.players):
        values[player] = fates[player]
        for rival in range(rules.players):
            if rival != player:
                values[player] *= 1 - fates[rival] * logistic((points[rival] - points[player]) / spread)
