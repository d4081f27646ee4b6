"""How far a player is from winning. The evaluation, the guess at a rival's homes and the heuristic all use it."""

import math

from sim import Array, local_floats, members
from sim.games.jim.board import MAX_REALITIES
from sim.games.jim.paths import TIE_BITS
from sim.games.jim.play import chart_column
from sim.games.jim.rules import ACTION, DIRECT, PARTICLE_BITS, Rules
from sim.games.jim.state import MAX_SEATS, Seat, State

FAR = 1 << 60
WAIT = 2 * ACTION
"""The effort of waiting for a card of the right suit to come into the stock."""


def particles_in(effort: int) -> int:
    return effort & (1 << PARTICLE_BITS) - 1


def actions_in(effort: int, rules: Rules) -> float:
    """The actions of an effort, without those that earn its particles."""
    return (effort - particles_in(effort) * rules.particle) / ACTION


def board_effort(placed: int, goal: int, rules: Rules, route: int = DIRECT) -> tuple[int, int]:
    """The effort of filling the goal, if every missing token were waiting in the best outer circle.

    Each token on its way is matched with the nearest empty circle. Also returns the circles left for new tokens.
    """
    empty, spare, effort = goal & ~placed, placed & ~goal, 0
    for circle in members(empty):
        effort += rules.depth[route][circle]
    while spare and empty:
        best, best_token, best_circle = FAR, 0, 0
        for token in members(spare):
            for circle in members(empty):
                if rules.detour[route][token][circle] < best:
                    best, best_token, best_circle = rules.detour[route][token][circle], token, circle
        effort += best >> TIE_BITS
        spare ^= 1 << best_token
        empty ^= 1 << best_circle
    return effort, empty


def packed_hand(seat: Seat, rules: Rules) -> int:
    """The connectors in a hand, a byte for each suit, so that a plan can try purchases without copying anything."""
    return sum(seat.hand[suit] << 8 * suit for suit in range(MAX_REALITIES))


def card_effort(hand: int, homes: int, circles: int, rules: Rules, route: int = DIRECT, wait: int = WAIT) -> int:
    """The effort of buying and connecting a token for each of these circles of the homes, in the cheapest suits."""
    purchase = ACTION + wait + rules.connector_price * rules.particle
    effort = circles.bit_count() * (ACTION + rules.connect_cost * rules.particle)
    for home in rules.home_goals[homes]:
        for circle in members(circles & home):
            detours = rules.door_detour[route][circle]
            best, spent = FAR, 0
            for suit in range(rules.realities):
                held = min(hand >> 8 * suit & 255, rules.connect_cards)
                cost = ((rules.connect_cards - held) * purchase << TIE_BITS) + detours[suit]
                if cost < best:
                    best, spent = cost, held << 8 * suit
            effort += best >> TIE_BITS
            hand -= spent
    return effort


def wage(placed: int, rules: Rules) -> float:
    """The actions that one particle takes to earn, with these tokens on the board."""
    spare = min(rules.share.tokens - placed.bit_count(), rules.generator_limit)
    return rules.wage[chart_column(placed, rules)][spare]


def actions_to_win(seat: Seat, rules: Rules) -> float:
    moving, unmatched = board_effort(seat.placed, rules.goal[seat.homes], rules)
    effort = moving + card_effort(packed_hand(seat, rules), seat.homes, unmatched, rules)
    short = particles_in(effort) - seat.particles
    if short <= 0:
        return actions_in(effort, rules) + 0.05 * max(short, -10)
    # A token that is still to be connected will open the outer column again.
    pay = wage(seat.placed, rules)
    pay = min(pay, (pay + 3 * wage(1, rules)) / 4) if unmatched else pay
    earning = short * pay + 1
    return actions_in(effort, rules) + earning - min(seat.generating * 0.9, earning - 1)


def evaluate(s: State, rules: Rules, values: Array[float]) -> None:
    """A race: the fewer turns a player needs, the likelier the win, and the more so near the end."""
    turns = local_floats(MAX_SEATS)
    soonest = math.inf
    for player in range(rules.players):
        later = player - s.player + (rules.players if player < s.player else 0)
        spent = rules.actions_per_turn - s.actions_left if later == 0 else 0
        turns[player] = (actions_to_win(s.seats[player], rules) + spent) / rules.actions_per_turn
        turns[player] += later / rules.players
        soonest = min(soonest, turns[player])
    spread = 0.6 + 0.35 * math.sqrt(max(soonest, 0))
    total = 0.0
    for player in range(rules.players):
        values[player] = math.exp((soonest - turns[player]) / spread)
        total += values[player]
    for player in range(rules.players):
        values[player] /= total
