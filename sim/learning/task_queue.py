"""How threads share a batch: each takes the next task, first a shard to play and then some rows to update.

A batch lasts a few milliseconds, and waking a thread can take a tenth of that. So a thread with nothing to do keeps
looking for a short while. No thread has tasks of its own, so none is waited for unless it is in the middle of one.
"""

from typing import Final

from sim.backends.low_level import add_shared, replace_shared
from sim.contract.records import Array, Link, Record
from sim.learning.losses import learn
from sim.learning.optimiser import PARTS, Optimiser, update
from sim.learning.returns import find_returns
from sim.learning.selfplay import play_rollout
from sim.learning.shard import MINIBATCHES, SHARDS, Shard

TASKS: Final = SHARDS + PARTS
"""In one batch."""
PATIENCE: Final = 30_000
"""Looks for a task, which take about half a millisecond."""

COUNTS: Final = 3
ORDERED, TAKEN, FINISHED = range(COUNTS)


class Worker(Record):
    """One thread."""

    trainer: Link[Optimiser]
    tasks: Link[Array[int]]
    """The counts, over all the batches. Every worker has the same ones."""
    leads: bool
    shard: int
    """The last that it began."""


def work(worker: Worker, more: int) -> int:
    """Order `more` tasks, and do those that can be done. The worker that leads returns 1 once all are finished."""
    tasks, patience = worker.tasks, 1
    add_shared(tasks, ORDERED, more)
    while patience:
        ordered, task, finished = count(tasks, ORDERED), count(tasks, TAKEN), count(tasks, FINISHED)
        if worker.leads and finished == ordered:
            return 1
        if task >= ordered or finished < tasks_needed(task):
            patience -= 1
        elif replace_shared(tasks, TAKEN, task, task + 1):
            do(worker, task % TASKS)
            add_shared(tasks, FINISHED, 1)
            patience = PATIENCE
    return 0


def count(tasks: Array[int], which: int) -> int:
    return add_shared(tasks, which, 0)


def tasks_needed(task: int) -> int:
    """A shard waits for all the earlier batches, and an update for its own batch's shards too."""
    return task - task % TASKS + (SHARDS if task % TASKS >= SHARDS else 0)


def do(worker: Worker, place: int) -> None:
    if place < SHARDS:
        worker.shard = place
        run_shard(worker.trainer.shards[place].shard)
    else:
        update(worker.trainer, place - SHARDS)


def run_shard(shard: Shard) -> None:
    if shard.batches % MINIBATCHES == 0:
        play_rollout(shard)
        find_returns(shard)
    learn(shard, shard.batches % MINIBATCHES)
    shard.batches += 1
