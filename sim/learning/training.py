"""The recipe that trains a network for any game, a stage at a time.

A stage is a pure function of the job and of the progress before it. So a training can stop, go on in another process,
and use any number of threads, and still end with the same bits.
"""

import math
from dataclasses import dataclass, replace
from typing import Any, Final

import numpy as np

from sim.backends.vectors import LANES
from sim.contract.primitives import scramble, stride
from sim.engine.cost_model import work_of
from sim.engine.plan import Plan
from sim.learning import network as table
from sim.learning.features import VIEW
from sim.learning.model import Feature, Network, Weights, rows_for, set_weights
from sim.learning.observation import features_from
from sim.learning.policy import tries_actions
from sim.learning.selfplay import SHARDS
from sim.learning.trainer import BATCH, Trainer

CHECKPOINTS: Final = 8
EFFORT_OF_A_STAGE: Final = 0.5
"""At most, so that an interruption loses little."""
SAMPLES: Final = 4000
SAMPLE_BYTES: Final = 32_000_000
SAMPLE_EVERY: Final = 7

WORK: Final = 88e6
"""What an effort of 1 may spend on training, in the units of `Pace`."""
MOST_DECISIONS: Final = 30e6
SHORTEST_HORIZON: Final = 30
HASTE: Final = 0.05
"""What a win loses by coming a whole game later, so that the bot gets on with it."""
MAGNET: Final = 0.1
LONGEST_OPENING: Final = 12
LOYALTY: Final = 0.001
"""The least entropy bonus where the prior is a heuristic's. Without it, noise leads a long game's play astray."""


@dataclass(frozen=True)
class Schedule:
    """Each pair is a start and an end. The rate falls along a line, and the others by halves."""

    rate: tuple[float, float]
    entropy: tuple[float, float]
    """For a whole game, shared among a seat's decisions. So a short game mixes its play, and a long one is sharp."""
    barrier: tuple[float, float]
    """For a whole game too."""


FROM_NOTHING: Final = Schedule((2e-3, 1e-4), (0.3, 0.01), (0.3, 0.001))
FURTHER: Final = Schedule((2e-3, 1e-4), (0.03, 0.01), (0.15, 0.001))
"""A higher barrier adapts no better, and blunts the play more than a short training can sharpen it again."""


@dataclass(frozen=True, eq=False)
class TrainingJob:
    plan: Plan
    """A table of learners."""
    max_moves: int
    most_players: int
    seed: int
    effort: float
    start: Network | None = None
    measured: bool = True
    """Whether its checkpoints are played against each other, to keep the best."""
    reduced: bool = False
    """Whether its shards have small heaps."""

    def trainer(self, features: tuple[Feature, ...], use: int) -> Trainer:
        plan = replace(self.plan, prepared=self.plan.prepared.reduced()) if self.reduced else self.plan
        return Trainer(plan, self.max_moves, features, self.seed_for(use))

    @property
    def stages(self) -> int:
        checkpoints = CHECKPOINTS if self.measured else 1
        return checkpoints * math.ceil(self.effort / checkpoints / EFFORT_OF_A_STAGE)

    def seed_for(self, use: int) -> int:
        return scramble(stride(scramble(self.seed), use))


@dataclass(frozen=True)
class Pace:
    """What a game costs, from counts alone. The unit is about a microsecond of one core."""

    length: float
    """A seat's decisions in one game."""
    decision: float
    """With its training, and all the play that goes with it."""


@dataclass(frozen=True, eq=False)
class TrainingState:
    features: tuple[Feature, ...]
    pace: Pace
    batches: int
    """In each stage."""
    tables: Weights
    """The weights, the magnet, and Adam's two moments."""
    updates: Any
    stage: int = 0
    checkpoints: tuple[Weights, ...] = ()

    @property
    def decisions(self) -> int:
        return self.stage * self.batches * BATCH


class Progress:
    """Lets another thread watch a stage, and stop it."""

    def __init__(self) -> None:
        self.decisions = 0
        self.stop: Any = None

    def advance(self, decisions: int) -> None:
        self.decisions += decisions
        if self.stop and self.stop.raised:
            raise InterruptedError


def begin(job: TrainingJob) -> TrainingState:
    """Choose the inputs, size the training, and give the network its first weights."""
    random = np.random.default_rng(job.seed)
    features = job.start.features if job.start else _features(job, random)
    tables = np.zeros((4, rows_for(features), LANES), np.float32)
    tables[:2] = job.start.weights if job.start else _first_weights(rows_for(features), random)
    pace = _trial(job, features, tables[0])
    decisions = min(WORK / pace.decision, MOST_DECISIONS) * job.effort if pace.length else 0
    batches = math.ceil(decisions / BATCH / job.stages)
    return TrainingState(features, pace, batches, tables, np.zeros(rows_for(features), np.int32))


def _features(job: TrainingJob, random: np.random.Generator) -> tuple[Feature, ...]:
    """From the play of a network of zeros: the heuristic with some mistakes, or else play at random."""
    plan, size = job.plan, VIEW + job.plan.seen.size
    trainer = job.trainer((), -1)
    shard, players = trainer.shards[0], len(plan.agents)
    senses = [np.frombuffer(shard.learners[seat].me.desk[0].senses._bytes, np.uint8) for seat in range(players)]
    samples = np.zeros((min(SAMPLES, SAMPLE_BYTES // size), size), np.uint8)
    for sample in samples:
        trainer.tuning.decisions = int(random.integers(1, 2 * SAMPLE_EVERY))  # uneven, or it could keep to one seat
        trainer.play_first_shard()
        sample[:] = senses[shard.last_seat][:size]
    return features_from(samples, plan.seen, players, job.most_players, plan.features is not None)


def _first_weights(rows: int, random: np.random.Generator) -> Weights:
    """The actions' rows are zero, so the first policy is the prior."""
    spread = np.zeros((rows, 1), np.float32)
    spread[table.SECOND_LAYER : table.SECOND_BIAS] = 1 / math.sqrt(table.BANKS * LANES)
    spread[table.VALUE_HEADS :] = 0.03
    weights: Weights = (random.random((rows, LANES), np.float32) - 0.5) * math.sqrt(12) * spread
    return weights


def _trial(job: TrainingJob, features: tuple[Feature, ...], weights: Weights) -> Pace:
    trainer = job.trainer(features, 0)
    set_weights(trainer.model, weights)
    for _ in range(4 * SHARDS):
        trainer.play_first_shard()
    return _pace(job, trainer, len(features))


def _pace(job: TrainingJob, trainer: Trainer, fields: int) -> Pace:
    """The factors are fitted to the built-in games. An author's heuristic or evaluation may be much slower."""
    decisions = trainer.total("decisions")
    inputs, options, actions = (
        trainer.total(name) / max(decisions, 1) for name in ("inputs_seen", "options_seen", "actions")
    )
    guided, evaluates = job.plan.agents[0].guide is not None, job.plan.facts["evaluates"]
    tried = min(options, 8) * tries_actions(trainer.shards[0].learners[0].me)
    cost = 0.9 + 0.035 * inputs + 0.002 * fields + 0.04 * options + 0.05 * actions
    cost += guided * actions * (0.1 + 0.05 * options) + evaluates * (0.5 + 0.25 * tried)
    rules, guide = (1e6 * work_of(job.plan, agent) for agent in (None, job.plan.agents[0].guide))
    cost += job.plan.prepared.observing_cost + actions * (rules + guided * guide) + evaluates * max(tried, 1) * rules
    return Pace(decisions / max(trainer.total("seatings"), 1), cost)


def _between(start: float, end: float, done: float) -> float:
    """The logarithm is rounded, so that every machine agrees."""
    return start * table.exp(done * round(math.log(end / start), 6))


def train_stage(job: TrainingJob, before: TrainingState, threads: int, progress: Progress) -> TrainingState:
    trainer = job.trainer(before.features, before.stage + 1)
    set_weights(trainer.model, before.tables[0])
    for here, stored in zip((*trainer.tables[1:], trainer.updates), (*before.tables[1:], before.updates)):
        here[:] = stored
    tuning, schedule, length = trainer.tuning, FURTHER if job.start else FROM_NOTHING, max(before.pace.length, 1)
    tuning.discount, tuning.magnet = 1 - HASTE / max(length, SHORTEST_HORIZON), MAGNET / math.sqrt(length)
    tuning.opening = min(int(length), LONGEST_OPENING)
    (fast, slow), least = schedule.rate, LOYALTY if job.plan.agents[0].guide else 0.0
    with trainer.batches(threads) as train:
        for batch in range(before.batches):
            done = (before.stage + batch / before.batches) / job.stages
            tuning.rate = fast + (slow - fast) * done
            tuning.entropy = max(_between(*schedule.entropy, done) / length, least)
            tuning.barrier = _between(*schedule.barrier, done) / length
            train()
            progress.advance(BATCH)
    stage, checkpoints = before.stage + 1, before.checkpoints
    if stage * (CHECKPOINTS if job.measured else 1) % job.stages == 0:
        known = (trainer.updates > 0)[:, None] | (job.start is not None)  # an input that never came up has no effect
        checkpoints += (np.where(known, trainer.tables[1], 0).astype(np.float16),)
    pace = _pace(job, trainer, len(before.features)) if before.batches else before.pace
    return replace(
        before, pace=pace, tables=trainer.tables, updates=trainer.updates, stage=stage, checkpoints=checkpoints
    )
