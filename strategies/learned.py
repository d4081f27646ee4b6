"""The bot that plays from a trained network. sim/learning has the network and its training."""

from dataclasses import replace

from sim import Array, BaseRules, BaseState, Bot, Moves, Rng
from sim.learning.effects import sense_actions
from sim.learning.format1 import policy as format1
from sim.learning.policy import LearnerParams, NetworkParams, advice, look, tell_guide, weigh
from sim.learning.senses import seat_at

from .outcomes import win_in_hand

NEARLY_WON = 0.8
"""From this value on, it looks for an action that wins at once."""


def choose(view: BaseState, rules: BaseRules, me: NetworkParams, moves: Moves, rng: Rng) -> int:
    """Each action is weighed by its chance of being played."""
    desk, advised = me.desk, advice(me, view, rules, moves, rng)
    look(me, view, rules, moves)
    sense_actions(desk.senses, desk.encoder.o, me.world, view, rules, moves, advised)
    weigh(me, len(moves))
    for index in range(len(moves)):
        moves.weigh(index, desk.encoder.tape.options[index].chance)
    return settle(view, rules, me, moves, desk.now.shares, advised if me.model.follows else -1, rng)


def choose_by_format_1(view: BaseState, rules: BaseRules, me: format1.OldParams, moves: Moves, rng: Rng) -> int:
    advised = advice(me, view, rules, moves, rng)
    format1.weigh(me, view, rules, moves, advised, rng)
    return settle(view, rules, me, moves, me.desk[0].now.values, advised if me.model.follows else -1, rng)


def settle(
    view: BaseState, rules: BaseRules, me: LearnerParams, moves: Moves, shares: Array[float], certain: int, rng: Rng
) -> int:
    """Draw an action by its weight, unless one is certain or wins at once."""
    for place in range(rules.players):
        me.world.shared.values[seat_at(view.player, place, rules.players)] = shares[place]
    if shares[0] > NEARLY_WON and certain < 0:
        certain = win_in_hand(me.world, view, rules, moves, rng.below(1 << 62))
    if certain >= 0:
        for index in range(len(moves)):
            moves.weigh(index, index == certain)
        return moves[certain]
    left, index = rng.fraction(), 0
    while index < len(moves) - 1 and left >= moves._weights[index]:
        left -= moves._weights[index]
        index += 1
    return moves[index]


LEARNED = Bot(
    name="learned",
    summary="A network trained on this game by self-play, on first use; it starts from the heuristic if there is one",
    choose=choose,
    observe=tell_guide,
    params=NetworkParams,
    cost=16,
    version=3,
)
FORMAT_1 = replace(LEARNED, choose=choose_by_format_1, params=format1.OldParams, cost=4)
