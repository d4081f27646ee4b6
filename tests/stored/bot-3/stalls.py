"""Seat 1 buys a stall, and wins if its cost is odd. Its bot knows `Buy` only as a kind that has no name."""
from dataclasses import dataclass

from sim import BaseRules, BaseState, Game, Row, column, declare_winner, sheet


class Stall(Row):
    name: str = column("What it is called")
    cost: int = column("Coins that buy it", 0, 9)


class Rules(BaseRules):
    stalls: tuple[Stall, ...] = sheet("stalls.csv", "The stalls", most=8)


@dataclass(frozen=True)
class Buy:
    stall: Stall


class State(BaseState):
    paid: list[int]


def legal(s, rules, moves):
    for stall in rules.stalls:
        moves.add(Buy(stall), when=s.player == 0)
    moves.add("end", when=s.player == 1)


def apply(s, rules, action, rng):
    if s.player == 0:
        s.paid, s.player = [action.stall.cost], 1
    else:
        declare_winner(s, 0 if s.paid[0] % 2 and rng.below(4) else 1)


GAME = Game(name="stalls", players=(2, 2), rules=Rules, state=State, legal=legal, apply=apply)
