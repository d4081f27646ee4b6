"""What each decision should have been: an actor-critic with λ-returns along each seat's own decisions.

The policy is also drawn toward its prior, which keeps it exploring, and toward a slowly moving copy of itself, which
stops it from cycling where play must be mixed (magnetic mirror descent: Sokota and others, 2022).
"""

from typing import Final

from sim.contract.primitives import copy
from sim.learning.gradient import backpropagate
from sim.learning.network import Option, Tape
from sim.learning.shard import Outcome, Shard, Step, Stretch, Totals, Tuning

DOUBT: Final = 0.15
"""Where the other actions' chances add up to less than this, only a share of the decisions is learned from."""
SLIGHT: Final = 0.008
"""A smaller push is rounded at random to this or to nothing, so that most options need no backward pass."""


def learn(shard: Shard, newer: Stretch, older: Stretch) -> None:
    """Go back through both, and learn from the older. A seat's very last decision only stands in for its result."""
    tuning, players, known = shard.tuning, shard.match.rules.players, 0
    for back in range(newer.count + older.count):
        is_older = back >= newer.count
        step = older.steps[older.count + newer.count - 1 - back] if is_older else newer.steps[newer.count - 1 - back]
        later, value, trace = shard.learners[step.seat].later, step.p.value + tuning.point * step.lead, 0.0
        if step.is_last:
            copy(later, step.outcome)
        if step.is_last or known >> step.seat & 1:
            later.reward -= tuning.haste * (later.round - step.round + step.is_late)
            trace = tuning.trace
            if is_older and find_pushes(shard, older.tape, step, later, later.reward - value):
                backpropagate(shard.network.weights, shard.gradient, older.tape, step.p, shard.pushes, players)
        known |= 1 << step.seat
        later.reward, later.round = trace * later.reward + (1 - trace) * value, step.round
        for place in range(players):
            later.shares[place] = trace * later.shares[place] + (1 - trace) * step.p.shares[place]


def find_pushes(shard: Shard, tape: Tape, step: Step, later: Outcome, error: float) -> bool:
    """It says whether there are any. A decision that was all but certain teaches little, so most are passed over."""
    p, options, tuning, chosen = step.p, tape.options, shard.tuning, tape.options[step.p.first_option + step.chosen]
    note_reading(shard.totals, chosen.chance, later.reward, error)
    likeliest = max(options[at].chance for at in range(p.first_option, p.end_option))
    share = 1.0 if tuning.imitates else min(max((1 - likeliest) / DOUBT, tuning.least_share), 1.0)
    is_drawn, is_expected = shard.rng.fraction() < share, chosen.chance == likeliest
    if is_expected and not is_drawn:
        return False
    shard.pushes.value = tuning.value * error * is_drawn
    for place in range(shard.match.rules.players):
        shard.pushes.shares[place] = tuning.shares * (later.shares[place] - p.shares[place]) * is_drawn
    even, advantage = 1 / (p.end_option - p.first_option), tuning.advantage * error
    usual = sum(options[at].chance * penalty(tuning, options[at]) for at in range(p.first_option, p.end_option))
    for index in range(p.first_option, p.end_option):
        option, taken = options[index], index == p.first_option + step.chosen
        push = advantage * (taken - option.chance) - option.chance * (penalty(tuning, option) - usual)
        push = (push + tuning.barrier * (even - option.chance)) / (share if is_expected else 1.0)
        push = option.drift - option.chance if tuning.imitates else push
        if abs(push) < SLIGHT:
            push = (SLIGHT if push > 0 else -SLIGHT) * (shard.rng.fraction() * SLIGHT < abs(push))
        option.push = push
    return True


def note_reading(totals: Totals, chance: float, reward: float, error: float) -> None:
    totals.judged += 1
    totals.entropy += surprise(chance)
    totals.squared_errors += error * error
    totals.returns += reward
    totals.squared_returns += reward * reward


def penalty(tuning: Tuning, option: Option) -> float:
    """The slopes of two Kullback-Leibler divergences: from the prior, whose logits are zero, and from the magnet."""
    return tuning.entropy * option.logit + tuning.magnet * option.drift


def surprise(chance: float) -> float:
    """About -log2 of it, the same on every machine. Its mean is the entropy, in bits."""
    odds = 1 / max(chance, 1e-9)
    whole = int(odds).bit_length() - 1
    rest = odds / (1 << whole) - 1
    return whole + rest + 0.346 * rest * (1 - rest)
