"""The classic way to play Pig."""

from sim import BaseParams, Bot, Moves, Rng, rule
from sim.games.classics.pig import HOLD, ROLL, Rules, State


class Params(BaseParams):
    at: int = rule(20, "Hold when the turn's total reaches this", 1, 1000)


def choose(s: State, rules: Rules, me: Params, moves: Moves, rng: Rng) -> int:
    return HOLD if s.total >= me.at or s.score[s.player] + s.total >= rules.goal else ROLL


BOTS = (Bot(name="hold", summary="Rolls until the turn's total is high enough, or wins", choose=choose, params=Params),)
