"""The bot that plays from a trained network. sim/learning has the network and its training."""

from sim import BaseRules, BaseState, Bot, Moves, Rng, rule
from sim.backends.low_level import call
from sim.learning.action_features import seat_at
from sim.learning.network import judge
from sim.learning.policy import LearnerParams, advice, base_row, draw_option, seat_guide, sense, take_in, weigh

from .outcomes import win_in_hand

NEARLY_WON = 0.8
"""From this value on, it looks for an action that wins at once."""


class Params(LearnerParams):
    effort: float = rule(1.0, "How long it trains: 1 takes about a minute on two cores", 0.001, 1000)
    seed: int = rule(0, "The seed of its training", 0, 2**63 - 1)


def choose(view: BaseState, rules: BaseRules, me: Params, moves: Moves, rng: Rng) -> int:
    """Each action is weighed by its chance of being played."""
    desk, world = me.desk[0], me.world
    advised = advice(me, view, rules, moves, rng)
    sense(me, view, rules, moves, advised, rng)
    take_in(me, view.player, desk.inputs)
    weigh(me, rules, moves, advised, desk.options, rng)
    judge(me.model.weights, base_row(me.model, world), desk.now, rules.players)
    for place in range(rules.players):
        world.shared.values[seat_at(view.player, place, rules.players)] = desk.now.values[place]
    certain = advised if me.model.follows else -1
    if desk.now.values[0] > NEARLY_WON and not me.model.follows:
        certain = win_in_hand(world, view, rules, moves, rng.below(1 << 62))
    for index in range(len(moves)):
        moves.weigh(index, desk.options[index].chance if certain < 0 else index == certain)
    return moves[draw_option(desk.now, desk.options, rng) if certain < 0 else certain]


def observe(view: BaseState, rules: BaseRules, me: Params, action: int) -> None:
    seat_guide(me)
    call(me.world.guide.observe, view, rules, me.world.guide.me, action)


LEARNED = Bot(
    name="learned",
    summary="A network trained on this game by self-play, on first use; it starts from the heuristic if there is one",
    choose=choose,
    observe=observe,
    params=Params,
    cost=4,
    version=2,
)
