"""What came of each decision of a rollout: λ-returns along each seat's own decisions, and which to learn from."""

from typing import Final

from sim.contract.primitives import copy
from sim.learning.shard import Outcome, Shard, Step, Totals

DOUBT: Final = 0.15
"""Where the other actions' chances add up to less than this, only a share of the decisions is learned from."""


def find_returns(shard: Shard) -> None:
    """In a game that is still under way, a seat's last decision only stands in for its result."""
    rollout, tuning, players, known = shard.rollout, shard.tuning, shard.match.rules.players, 0
    rollout.samples = 0
    for at in range(rollout.count - 1, -1, -1):
        step = rollout.steps[at]
        later, value, trace = shard.learners[step.seat].later, step.p.value + tuning.point * step.lead, 0.0
        if step.is_last:
            copy(later, step.outcome)
        if step.is_last or known >> step.seat & 1:
            later.reward -= tuning.haste * (later.round - step.round + step.is_late)
            trace = 0.0 if step.is_owed else tuning.trace
            set_targets(shard, step, later, later.reward - value)
            if is_sampled(shard, step):
                add_sample(shard, at)
        known |= 1 << step.seat
        later.reward, later.round = trace * later.reward + (1 - trace) * value, step.round
        for place in range(players):
            later.shares[place] = trace * later.shares[place] + (1 - trace) * step.p.shares[place]


def set_targets(shard: Shard, step: Step, later: Outcome, error: float) -> None:
    step.chance = shard.desk.encoder.tape.options[step.p.first_option + step.chosen].chance
    note_reading(shard.totals, step.chance, later.reward, error)
    copy(step.outcome, later)
    step.advantage, step.outcome.reward = shard.tuning.advantage * error + step.bonus, step.p.value + error


def is_sampled(shard: Shard, step: Step) -> bool:
    """A decision that was all but certain teaches little, so most are passed over."""
    options, tuning = shard.desk.encoder.tape.options, shard.tuning
    likeliest = max(options[at].chance for at in range(step.p.first_option, step.p.end_option))
    share = 1.0 if tuning.imitates else min(max((1 - likeliest) / DOUBT, tuning.least_share), 1.0)
    is_expected = step.chance == likeliest and not step.is_owed
    step.teaches_values = shard.rng.fraction() < share and not step.is_owed
    step.weight = 1 / share if is_expected else 1.0
    return step.teaches_values or not is_expected


def add_sample(shard: Shard, at: int) -> None:
    """At a random place in the order. A batch from many games teaches far more than one from a few."""
    rollout = shard.rollout
    place = shard.rng.below(rollout.samples + 1)
    rollout.order[rollout.samples] = rollout.order[place]
    rollout.order[place] = at
    rollout.samples += 1


def note_reading(totals: Totals, chance: float, reward: float, error: float) -> None:
    totals.judged += 1
    totals.entropy += surprise(chance)
    totals.squared_errors += error * error
    totals.returns += reward
    totals.squared_returns += reward * reward


def surprise(chance: float) -> float:
    """About -log2 of it, the same on every machine. Its mean is the entropy, in bits."""
    odds = 1 / max(chance, 1e-9)
    whole = int(odds).bit_length() - 1
    rest = odds / (1 << whole) - 1
    return whole + rest + 0.346 * rest * (1 - rest)
