"""One shard of a batch: some decisions of self-play, and the gradient that they give.

It is an actor-critic with λ-returns along each seat's own decisions. The policy is drawn toward its prior, which keeps
it exploring, and toward a slowly moving copy of itself, which stops it from cycling where play must be mixed
(magnetic mirror descent: Sokota and others, 2022).
"""

from typing import Final

from sim.backends.abi import SCORE_ZOOM, restrict, value_scores
from sim.backends.low_level import call
from sim.backends.vectors import Lanes
from sim.contract.play import MAX_KINDS, Rng
from sim.contract.primitives import clear, copy
from sim.contract.records import I32, MAX_PLAYERS, Array, BaseState, Link, Record, array
from sim.engine.match import Match, advance, begin
from sim.learning.action_features import payoff, seat_at
from sim.learning.gradient import Gradient, Step, Stretch, backpropagate
from sim.learning.network import Layers, Option, forward, judge, logit
from sim.learning.policy import LearnerParams, advice, draw_option, sense, take_in, weigh

SHARDS: Final = 8
"""A batch always has this many, added up in order, so the number of threads changes nothing."""
ACTIONS_PER_DECISION: Final = 64
"""A shard also ends after this many actions for each decision asked of it, in case a game offers few choices."""
LONGEST_GAME: Final = 20_000
"""In actions. A longer game is given up in training, as a timeout would be."""
MAGNET_EVERY: Final = 4
"""The pull of the magnet needs a second pass, and has little noise, so only one stretch in so many pays for it."""
TRACE: Final = 0.8
"""The λ of the returns."""
VALUE_WEIGHT: Final = 0.5
RIVAL_VALUES: Final = 0.25
"""How much an error in another seat's value counts, against one in its own."""


class Tuning(Record):
    """What the schedule sets for each batch."""

    decisions: int
    """For each shard."""
    rate: float
    entropy: float
    barrier: float
    """A log barrier. Unlike the entropy bonus, it still pulls on an action whose chance is nearly 0."""
    magnet: float
    discount: float
    opening: int
    """The most actions of a random opening."""


class Seated(Record):
    me: Link[LearnerParams]
    layers: Layers
    """The magnet's."""
    returns: Array[float] = array(MAX_PLAYERS)


class Shard(Record):
    stretch: Stretch
    match: Link[Match]
    tuning: Link[Tuning]
    weights: Link[Array[Lanes]]
    magnet: Link[Array[Lanes]]
    gradient: Gradient
    learners: Array[Seated] = array(MAX_PLAYERS)
    rng: Rng
    next_deal: int
    advised: int
    """One bit for each seat that the heuristic plays in this game."""
    opening: int
    history: Array[I32] = array(LONGEST_GAME)
    """This game's actions, so that a failure can be played again."""
    noted: int
    stretches: int
    last_seat: int
    payoffs: Array[float] = array(MAX_PLAYERS)

    decisions: int
    seatings: int
    """Games begun, times the seats that learned in each."""
    inputs_seen: int
    options_seen: int
    actions: int


def start_game(shard: Shard) -> None:
    """Where there is a heuristic it plays half of the seats, so that the learner also meets play unlike its own."""
    m, players = shard.match, shard.match.rules.players
    shard.noted = 0
    begin(m, shard.next_deal, 0)
    shard.next_deal += SHARDS
    shard.advised = shard.rng.below((1 << players) - 1) if shard.learners[0].me.world.guided else 0
    # Without dice or secrets, self-play soon repeats a few games. A random opening shows it the rest.
    shard.opening = 0 if m.game.hides else shard.rng.below(2) * shard.rng.below(shard.tuning.opening + 1)
    if shard.learners[0].me.sparing and shard.rng.below(2):
        card_actions = m.game.practised_bans
        bit = MAX_KINDS + shard.rng.below(card_actions) if card_actions else shard.rng.below(m.game.kinds)
        shard.learners[shard.rng.below(players)].me.forbidden = 1 << bit
    shard.seatings += players - shard.advised.bit_count()


def play_shard(shard: Shard) -> None:
    """Play on from where the last batch stopped."""
    m = shard.match
    s, streams = m.live[0].state, m.live[0].streams
    left, taken = shard.tuning.decisions, 0
    for _ in range(left * ACTIONS_PER_DECISION):
        if s.player < 0 or shard.noted == LONGEST_GAME:
            learn(shard, s, taken, True)
            left, taken = left - taken, 0
            start_game(shard)
            continue
        if taken == left:
            break
        call(m.game.legal, s, m.rules, m.moves)
        restrict(m.game, s, m.moves, shard.learners[s.player].me.forbidden)
        chosen = 0
        if shard.noted < shard.opening:
            chosen = shard.rng.below(len(m.moves))
        elif len(m.moves) > 1:
            me, rng = shard.learners[s.player].me, streams.seats[s.player]
            call(m.game.view, m.view, s, m.rules, s.player)
            chosen = advice(me, m.view, m.rules, m.moves, rng)
            if not shard.advised >> s.player & 1:
                chosen = decide(shard, me, taken, chosen, rng)
                taken += 1
        shard.history[shard.noted] = m.moves[chosen]
        shard.noted += 1
        shard.actions += 1
        advance(m, m.moves[chosen])
    learn(shard, s, taken, s.player < 0)


def decide(shard: Shard, me: LearnerParams, taken: int, advised: int, rng: Rng) -> int:
    m, step, p, seat = shard.match, shard.stretch.steps[taken], me.desk[0].now, shard.match.view.player
    p.first_input = shard.stretch.steps[taken - 1].p.end_input if taken else 0
    p.first_option = shard.stretch.steps[taken - 1].p.end_option if taken else 0
    sense(me, m.view, m.rules, m.moves, advised, rng)
    take_in(me, seat, shard.stretch.inputs)
    weigh(me, m.rules, m.moves, advised, shard.stretch.options, rng)
    judge(shard.weights, 0, p, m.rules.players)
    attracted, magnets = shard.stretches % MAGNET_EVERY == 0, shard.learners[seat].layers
    if attracted:
        forward(shard.magnet, 0, shard.stretch.inputs, p, magnets)
    for index in range(p.first_option, p.end_option):
        option = shard.stretch.options[index]
        option.drift = option.logit - logit(shard.magnet, 0, magnets, option) if attracted else 0.0
    copy(step.p, p)
    shard.last_seat = seat
    step.seat, step.chosen = seat, draw_option(p, shard.stretch.options, rng)
    return step.chosen


def value_ending(shard: Shard, s: BaseState, needed: bool) -> None:
    m, players = shard.match, shard.match.rules.players
    for seat in range(players):
        shard.payoffs[seat] = payoff(s, seat, 0 if m.game.teams else players)
    if m.game.for_score and needed:
        value_scores(m.game, s, m.rules, shard.payoffs)


def learn(shard: Shard, s: BaseState, taken: int, ended: bool) -> None:
    """Go back through the decisions of one game. If it goes on, each seat's last one only stands in for the result."""
    m, tuning, players = shard.match, shard.tuning, shard.match.rules.players
    known = (1 << players) - 1 if ended else 0
    discount = 1.0 if m.game.for_score else tuning.discount
    value_ending(shard, s, ended and taken > 0)
    for seat in range(players):
        for place in range(players):
            shard.learners[seat].returns[place] = shard.payoffs[seat_at(seat, place, players)]
    for index in range(taken - 1, -1, -1):
        step = shard.stretch.steps[index]
        returns, trace = shard.learners[step.seat].returns, 0.0
        step.judged = known >> step.seat & 1 == 1
        if step.judged:
            find_pushes(shard, step, returns)
            trace = TRACE
        known |= 1 << step.seat
        for place in range(players):
            returns[place] = discount * (trace * returns[place] + (1 - trace) * step.p.values[place])
        shard.decisions += 1
        shard.inputs_seen += step.p.end_input - step.p.first_input
        shard.options_seen += step.p.end_option - step.p.first_option
    backpropagate(shard.weights, shard.gradient, shard.stretch, taken, players)
    for seat in range(players):
        clear(shard.learners[seat].layers)
        shard.learners[seat].me.recalls = False  # the weights may be about to change
    shard.stretches += taken > 0


def find_pushes(shard: Shard, step: Step, returns: Array[float]) -> None:
    p, options = step.p, shard.stretch.options
    for place in range(shard.match.rules.players):
        error = (returns[place] - p.values[place]) * (RIVAL_VALUES if place else 1.0)
        step.value_pushes[place] = VALUE_WEIGHT * error
    advantage = (returns[0] - p.values[0]) * (SCORE_ZOOM if shard.match.game.for_score else 1)
    even = 1 / (p.end_option - p.first_option)
    usual = sum(options[at].chance * penalty(shard, options[at]) for at in range(p.first_option, p.end_option))
    for index in range(p.first_option, p.end_option):
        option, taken = options[index], index == p.first_option + step.chosen
        nudge = advantage * (taken - option.chance) - option.chance * (penalty(shard, option) - usual)
        option.push = nudge + shard.tuning.barrier * (even - option.chance)


def penalty(shard: Shard, option: Option) -> float:
    """The slopes of two Kullback-Leibler divergences: from the prior, whose logits are zero, and from the magnet."""
    return shard.tuning.entropy * option.logit + shard.tuning.magnet * MAGNET_EVERY * option.drift
