"""A fair coin decides this game. Its measures are the hard cases for an interval, each with a known mean."""

import math

from sim import BaseRules, BaseState, Game, Measure, Moves, Rng, Tally, declare_winner, rule

PRIZE = 10_000

JACKPOT = Measure("jackpot", "A prize in one game of 2,000", share=False, range=(0, PRIZE))
WINDFALL = Measure("windfall", "The same, with no range declared", share=False)
STREAK = Measure("streak", "The square of an exponential number", share=False)
SHOWDOWN = Measure("showdown", "One result in one game of 100, noted eight times")
FLUKE = Measure("fluke", "One game in 5,000")
TRUTHS = {"jackpot": 5, "windfall": 5, "streak": 2, "showdown": 0.9, "fluke": 0.0002}


class Rules(BaseRules):
    burn: int = rule(0, "Thrown away first: so many tens of random numbers. No odds change", 0, 100)


class State(BaseState):
    prize: int
    streak: float
    showdown: bool
    survived: bool
    fluke: bool


def legal(s: State, rules: Rules, moves: Moves) -> None:
    moves.add(0)


def apply(s: State, rules: Rules, action: int, rng: Rng) -> None:
    for _ in range(10 * rules.burn):
        rng.below(2)
    s.prize = PRIZE if rng.below(2000) == 0 else 0
    s.streak = math.log(1 - rng.fraction()) ** 2
    s.showdown, s.survived, s.fluke = rng.below(100) == 0, rng.below(10) > 0, rng.below(5000) == 0
    declare_winner(s, rng.below(2))


def record(s: State, rules: Rules, tally: Tally) -> None:
    tally.note(JACKPOT, s.prize)
    tally.note(WINDFALL, s.prize)
    tally.note(STREAK, s.streak)
    tally.note(FLUKE, s.fluke)
    for _ in range(8 if s.showdown else 0):
        tally.note(SHOWDOWN, s.survived)


GAME = Game(
    name="lottery",
    rules=Rules,
    state=State,
    legal=legal,
    apply=apply,
    measures=(JACKPOT, WINDFALL, STREAK, SHOWDOWN, FLUKE),
    record=record,
)
