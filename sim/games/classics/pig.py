"""Pig: roll to build the turn's total, or hold to bank it. A 1 loses the total. Banking the goal wins."""

from enum import IntEnum

from sim import I32, Array, BaseRules, BaseState, Game, Moves, Rng, array, declare_winner, next_seat, pack, rule


class Kind(IntEnum):
    ROLL = 0
    HOLD = 1


ROLL, HOLD = pack(Kind.ROLL), pack(Kind.HOLD)


class Rules(BaseRules):
    goal: int = rule(100, "Points that win", 1, 1000)
    sides: int = rule(6, "Sides of the die", 2, 20)
    must_hold: bool = rule(False, "Whether a player whose total would win must bank it", origin="invented")
    max_rounds: int = rule(10_000, "Rounds after which a game is a timeout", 1, 10_000_000, origin="invented")


class State(BaseState):
    score: Array[I32] = array(2)
    total: I32


def may_roll(s: State, rules: Rules) -> bool:
    return not (rules.must_hold and s.score[s.player] + s.total >= rules.goal)


def legal(s: State, rules: Rules, moves: Moves) -> None:
    moves.add(ROLL, when=may_roll(s, rules))
    moves.add(HOLD)


def sample(s: State, rules: Rules, rng: Rng) -> int:
    if not may_roll(s, rules):
        return HOLD
    return HOLD if rng.below(2) else ROLL


def apply(s: State, rules: Rules, action: int, rng: Rng) -> None:
    die = rng.roll(rules.sides)  # also on a hold, so that the nth action of a deal always meets the same die
    if action == HOLD:
        hold(s, rules)
    elif die == 1:
        end_turn(s, rules)
    else:
        s.total += die


def hold(s: State, rules: Rules) -> None:
    s.score[s.player] += s.total
    if s.score[s.player] >= rules.goal:
        s.total = 0
        declare_winner(s, s.player)
    else:
        end_turn(s, rules)


def end_turn(s: State, rules: Rules) -> None:
    s.total = 0
    s.player = next_seat(s.player, rules)


def describe(s: State, rules: Rules, action: int) -> str:
    return f"hold, banking {s.total}" if action == HOLD else f"roll, risking {s.total}"


def outcome(before: State, after: State, rules: Rules, action: int) -> str:
    return "" if action == HOLD else f"a {after.total - before.total}" if after.total else "a 1: the total is lost"


def show(s: State, rules: Rules) -> str:
    return f"score {s.score[0]} to {s.score[1]}, with {s.total} at stake"


GAME = Game(
    name="pig",
    summary="Press your luck with one die",
    rules=Rules,
    state=State,
    legal=legal,
    apply=apply,
    sample=sample,
    kinds=Kind,
    max_moves=2,
    describe=describe,
    outcome=outcome,
    show=show,
)
