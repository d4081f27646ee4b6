"""Trains a network for any game, a stage at a time.

A stage is a pure function of the job and of the progress before it. So a training can stop, go on in another process,
and use any number of threads, and still end with the same bits.
"""

import math
from dataclasses import dataclass, replace
from statistics import fmean, stdev
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.backends.vectors import LANES
from sim.contract.play import MAX_MOVES
from sim.contract.primitives import scramble, stride
from sim.engine.plan import AgentPlan, Plan
from sim.learning import network as table
from sim.learning.config import TrainConfig, for_bluffing, recipe
from sim.learning.model import FORMAT, UNTRAINED, Network, Weights
from sim.learning.schedule import Pace, sharpness, tune, tune_memory
from sim.learning.shard import MINIBATCHES, SHARDS, SKETCH
from sim.learning.trainer import TOTALS, Tables, Trainer, new_tables
from sim.stats.intervals import USUAL, Estimate, student_reach

CHECKPOINTS: Final = 8
EFFORT_OF_A_STAGE: Final = 0.25
"""At most, so that an interruption loses little."""
ROUND: Final = 8
"""The batches between two looks at the schedule."""
FORGETTING: Final = 0.97
"""What the totals are multiplied by at each round."""
WARMING_UP: Final = 16
"""Batches without learning, in which the commonest inputs get their rows and the game is sized."""
NOVELTY: Final = 0.1
"""The spread of a later row's first weights, against that of an early one."""
COUNTABLE: Final = SKETCH // 8


@dataclass(frozen=True, eq=False)
class TrainingJob:
    plan: Plan
    """A table of learners."""
    seed: int
    effort: float
    start: Network | None = None
    teacher: AgentPlan | None = None
    """A bot that it begins by copying, and that plays some of the seats."""
    measured: bool = True
    """Whether its checkpoints are played against each other, to keep the best."""
    reduced: bool = False
    """Whether its shards have small heaps."""

    @property
    def config(self) -> TrainConfig:
        return recipe(self.plan.agents[0].guide is not None, bool(self.start or self.teacher))

    @property
    def format(self) -> int:
        return self.start.format if self.start else FORMAT

    def trainer(self, tables: Tables, use: int) -> Trainer:
        plan = replace(self.plan, prepared=self.plan.prepared.reduced()) if self.reduced else self.plan
        return Trainer(plan, tables, self.format, self.seed_for(use), self.teacher)

    @property
    def stages(self) -> int:
        checkpoints = CHECKPOINTS if self.measured else 1
        return checkpoints * math.ceil(self.effort / checkpoints / EFFORT_OF_A_STAGE)

    def seed_for(self, use: int) -> int:
        return scramble(stride(scramble(self.seed), use))


class Checkpoint(NamedTuple):
    network: Network
    decisions: int
    entropy: Estimate
    explained_variance: Estimate
    """Both are over the second half of its stage."""


@dataclass(frozen=True, eq=False)
class TrainingState:
    tables: Tables
    totals: NDArray[np.float64]
    """Mostly of the latest games."""
    sketch: NDArray[np.uint8]
    """See `Shard.sketch`."""
    first_totals: NDArray[np.float64]
    """Of the games before any learning."""
    stage: int = 0
    decisions: int = 0
    checkpoints: tuple[Checkpoint, ...] = ()

    @property
    def pace(self) -> Pace:
        return Pace(self.totals)

    def budget(self, job: TrainingJob) -> float:
        """The decisions of the whole training, if its games go on as they are."""
        config, positions = job.config, int(self.sketch.sum())
        most = min(config.work / self.pace.decision, config.most_decisions) if self.pace.length else 0
        each = config.decisions_per_position * (config.bluffing if job.plan.facts["hides"] else 1)
        enough = max(each * positions, config.fewest_decisions)
        return min(most * job.effort, enough * max(job.effort, 1) if positions < COUNTABLE else math.inf)

    def planned(self, job: TrainingJob) -> int:
        return self.decisions + round(self.budget(job) * (1 - self.stage / job.stages))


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
    """Give the network its first weights, and see what the game is like."""
    start = job.start or replace(UNTRAINED, weights=_first_weights(np.random.default_rng(job.seed)))
    trainer = job.trainer(new_tables(start.keys, start.weights.astype(np.float32)), 0)
    trainer.network.sharpness, trainer.optimiser.novelty = 1.0, NOVELTY if job.start else 1.0
    trainer.tuning.averaging, trainer.tuning.steps = 1.0, job.config.steps[0]
    with trainer.batches(1) as train:
        for _ in range(2):
            tune(trainer.tuning, replace(job.config, rate=(0, 0)), job.plan, Pace(trainer.totals()), 0.0, True)
            trainer.tuning.imitates = job.teacher is not None
            train(WARMING_UP // 2)
    return TrainingState(trainer.tables(), trainer.totals(), trainer.sketch(), trainer.totals())


def _first_weights(random: np.random.Generator) -> Weights:
    spread = np.full((table.FIRST_ROW, 1), 0.15, np.float32)
    spread[table.TO_SUMMARY : table.BIAS], spread[table.BIAS], spread[table.VALUE :] = 0.2, 0, 0.05
    spread[table.VIEW_BIAS] = 0
    weights: Weights = (2 * random.random((table.FIRST_ROW, LANES), np.float32) - 1) * spread
    return weights


def train_stage(job: TrainingJob, before: TrainingState, threads: int, progress: Progress) -> TrainingState:
    trainer, config, totals = job.trainer(before.tables, before.stage + 1), job.config, before.totals
    budget, (fewest, most) = before.budget(job), config.steps
    trainer.tuning.steps = steps = min(max(int(budget / SHARDS / config.updates), fewest), most)
    batches = MINIBATCHES * math.ceil(budget / job.stages / (MINIBATCHES * SHARDS * steps))
    tuning, so_far, decided = trainer.tuning, trainer.totals(), TOTALS.index("decisions")
    is_small, rounds, first = before.sketch.sum() < COUNTABLE, list[Pace](), Pace(before.first_totals)
    with trainer.batches(threads) as train:
        for batch in range(0, batches, ROUND):
            done, pace = (before.stage + batch / batches) / job.stages, Pace(totals, first.spread)
            is_small = is_small and trainer.sketch().sum() < COUNTABLE
            tuning.tabulates = is_small and done > config.counting
            bluffs = tuning.tabulates and job.plan.facts["hides"] and pace.length < config.short_game
            now = for_bluffing(config) if bluffs else config
            tune(tuning, now, job.plan, pace, done, bool(is_small))
            tune_memory(tuning, now, first, pace, done)
            tuning.averaging = max(now.averaging * batches * job.stages * min(2 * done + 0.1, 1) ** bluffs, 1)
            tuning.imitates = job.teacher is not None and done < config.imitating
            trainer.network.sharpness = sharpness(config, job.plan, pace, done)
            trainer.optimiser.novelty = NOVELTY if job.start or done > 0.02 else 1.0
            train(min(ROUND, batches - batch))
            more = trainer.totals() - so_far
            totals, so_far = totals * FORGETTING + more, so_far + more
            progress.advance(int(more[decided]))
            rounds += [Pace(more)] * (2 * batch + ROUND >= batches)

    stage, tables, pace = before.stage + 1, trainer.tables(), Pace(totals)
    after = replace(before, tables=tables, totals=totals, sketch=before.sketch | trainer.sketch(), stage=stage)
    after = replace(after, decisions=before.decisions + int(so_far[decided]))
    if stage * (CHECKPOINTS if job.measured else 1) % job.stages:
        return after
    weights = tables.magnet.astype(np.float16)
    network = Network(tables.keys, weights, sharpness(config, job.plan, pace, 1.0), format=job.format)
    entropy = _mean([each.mean("entropy", "judged") for each in rounds], 0.0, math.log2(MAX_MOVES))
    explained = _mean([max(each.explained_variance, -1) for each in rounds], -1.0, 1.0)
    return replace(after, checkpoints=(*before.checkpoints, Checkpoint(network, after.decisions, entropy, explained)))


def _mean(values: list[float], least: float, most: float) -> Estimate:
    if len(values) < 2:
        return Estimate(values[0] if values else None, least, most)
    mean, reach = fmean(values), float(student_reach(USUAL, len(values))) * stdev(values) / math.sqrt(len(values))
    return Estimate(round(mean, 6), round(max(mean - reach, least), 6), round(min(mean + reach, most), 6))
