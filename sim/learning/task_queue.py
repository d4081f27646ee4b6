"""How threads share a batch: each takes the next task, first a shard to play and then some rows to update.

A batch lasts a few milliseconds, and waking a thread can take a tenth of that. So a thread with nothing to do keeps
looking for a short while. No thread has tasks of its own, so none is waited for unless it is in the middle of one.
"""

from typing import Final

from sim.backends.low_level import add_shared, replace_shared
from sim.contract.records import Array, Link, Record
from sim.learning.gradient import clear_gradient
from sim.learning.losses import learn
from sim.learning.optimiser import PARTS, Optimiser, update
from sim.learning.returns import find_returns
from sim.learning.selfplay import play_rollout
from sim.learning.shard import MINIBATCHES, SHARDS, Shard

TASKS: Final = SHARDS + PARTS
"""In one batch."""
PATIENCE: Final = 30_000
"""Looks for a task, which take about half a millisecond."""

ORDERED, TAKEN, FINISHED, CLAIMED = range(4)
COUNTS: Final = CLAIMED + TASKS
"""The last ones are for each task of a batch: in how many batches it has been claimed."""


class Worker(Record):
    """One thread."""

    trainer: Link[Optimiser]
    tasks: Link[Array[int]]
    """The counts, over all the batches. Every worker has the same ones."""
    leads: bool
    home: int
    """The shard, and the part of the rows, that it tries first, so that they stay in its core's cache."""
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
            do(worker, claim(worker, task))
            add_shared(tasks, FINISHED, 1)
            patience = PATIENCE
    return 0


def count(tasks: Array[int], which: int) -> int:
    return add_shared(tasks, which, 0)


def tasks_needed(task: int) -> int:
    """A shard waits for all the earlier batches, and an update for its own batch's shards too."""
    return task - task % TASKS + (SHARDS if task % TASKS >= SHARDS else 0)


def claim(worker: Worker, task: int) -> int:
    """The place in the batch of a task of that sort which no other thread has."""
    first, alike = (0, SHARDS) if task % TASKS < SHARDS else (SHARDS, PARTS)
    place = worker.home % alike
    while not replace_shared(worker.tasks, CLAIMED + first + place, task // TASKS, task // TASKS + 1):
        place = (place + 1) % alike
    return first + place


def do(worker: Worker, place: int) -> None:
    if place < SHARDS:
        worker.shard = place
        run_shard(worker.trainer.shards[place].shard, worker.trainer.rows)
    else:
        update(worker.trainer, place - SHARDS)


def run_shard(shard: Shard, rows: int) -> None:
    if shard.batches % MINIBATCHES == 0:
        play_rollout(shard)
        find_returns(shard)
    clear_gradient(shard.gradient, rows)
    learn(shard, shard.batches % MINIBATCHES)
    shard.batches += 1
