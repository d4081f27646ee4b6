"""A game of one throw whose odds are a rule, so that every figure has an exact answer."""

from sim import BaseRules, BaseState, Game, Moves, Rng, declare_winner, rule


class Rules(BaseRules):
    first: int = rule(500, "Wins of the first seat, in a thousand games", 0, 1000)
    burn: int = rule(0, "Random numbers thrown away first. This changes the games, but not the odds", 0, 10)
    edge: int = rule(0, "Further wins of the first seat, in a thousand games", -100, 100)


class State(BaseState):
    pass


def legal(s: State, rules: Rules, moves: Moves) -> None:
    moves.add(0)


def apply(s: State, rules: Rules, action: int, rng: Rng) -> None:
    for _ in range(rules.burn):
        rng.below(2)
    declare_winner(s, 0 if rng.below(1000) < rules.first + rules.edge else 1)


GAME = Game(name="coin", rules=Rules, state=State, legal=legal, apply=apply)
