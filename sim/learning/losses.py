"""A shard's part of one batch: the gradient of a clipped actor-critic loss (PPO: Schulman and others, 2017).

The policy is also drawn toward its prior, which keeps it exploring, and toward a slowly moving copy of itself, which
stops it from cycling where play must be mixed (magnetic mirror descent: Sokota and others, 2022).
"""

from typing import Final

from sim.learning.commitments import BANNED
from sim.learning.gradient import backpropagate
from sim.learning.network import Option, find_chances, find_logit, forward
from sim.learning.shard import MINIBATCHES, Shard, Step, Tuning

SLIGHT: Final = 0.008
"""A smaller push is rounded at random to this or to nothing, so that most options need no backward pass."""
MAGNET_EVERY: Final = 4
"""The pull of the magnet needs a further pass, and has little noise, so only one decision in so many pays for it."""
MOST_RATIO: Final = 2.0
FLOOR: Final = 1e-3
"""An action with a smaller chance is pushed no lower. Commitments would otherwise push a bad one down for ever."""
UNLIKELY: Final = 0.01
"""An action that had a smaller chance is weighed again only if it is to be pushed."""


def learn(shard: Shard, minibatch: int) -> None:
    """Each pass is made again, which is quicker than fetching all its layers from memory."""
    rollout, tape, players = shard.rollout, shard.desk.encoder.tape, shard.match.rules.players
    for at in range(minibatch * rollout.samples // MINIBATCHES, (minibatch + 1) * rollout.samples // MINIBATCHES):
        step = rollout.steps[rollout.order[at]]
        weigh_again(shard, step, at % MAGNET_EVERY == 0)
        push_values(shard, step)
        push_options(shard, step)
        backpropagate(shard.network.weights, shard.gradient, tape, step.p, shard.pushes, players)


def weigh_again(shard: Shard, step: Step, is_attracted: bool) -> None:
    tape, p, tuning = shard.desk.encoder.tape, step.p, shard.tuning
    is_attracted = is_attracted and tuning.magnet > 0 and not tuning.imitates
    for index in range(p.first_option, p.end_option):
        tape.options[index].is_skipped = tape.options[index].chance < UNLIKELY and index != p.first_option + step.chosen
    for turn in range(1 - is_attracted, 2):
        forward(shard.network.weights if turn else shard.magnet, tape, p, shard.match.rules.players)
        for index in range(p.first_option, p.first_option if tuning.imitates else p.end_option):
            option = tape.options[index]
            option.drift = is_attracted * MAGNET_EVERY * (option.logit - option.drift) if turn else option.logit
    find_chances(tape, p, shard.network.sharpness)


def push_values(shard: Shard, step: Step) -> None:
    tuning, pushes, wanted = shard.tuning, shard.pushes, step.outcome
    pushes.value = tuning.value * (wanted.reward - step.p.value) * step.teaches_values
    for place in range(shard.match.rules.players):
        pushes.shares[place] = tuning.shares * (wanted.shares[place] - step.p.shares[place]) * step.teaches_values


def push_options(shard: Shard, step: Step) -> None:
    p, tape, tuning = step.p, shard.desk.encoder.tape, shard.tuning
    options = tape.options
    ratio = options[p.first_option + step.chosen].chance / max(step.chance, 1e-9)
    is_clipped = ratio > tuning.clip if step.advantage > 0 else ratio * tuning.clip < 1 or step.chance < FLOOR
    even, advantage = (
        1 / (p.end_option - p.first_option),
        0.0 if is_clipped else step.advantage * min(ratio, MOST_RATIO),
    )
    usual = sum(options[at].chance * penalty(tuning, options[at]) for at in range(p.first_option, p.end_option))
    for index in range(p.first_option, p.end_option):
        option, taken = options[index], index == p.first_option + step.chosen
        push = advantage * (taken - option.chance) - option.chance * (penalty(tuning, option) - usual)
        push = (push + tuning.barrier * (even - option.chance)) * step.weight * (option.prior > BANNED)
        push = option.drift - option.chance if tuning.imitates else push
        if abs(push) < SLIGHT:
            push = (SLIGHT if push > 0 else -SLIGHT) * (shard.rng.fraction() * SLIGHT < abs(push))
        option.push = push
        if push and option.is_skipped:
            find_logit(shard.network.weights, tape, p, option)


def penalty(tuning: Tuning, option: Option) -> float:
    """The slopes of two Kullback-Leibler divergences: from the prior, whose logits are zero, and from the magnet."""
    return tuning.entropy * option.logit + tuning.magnet * option.drift
