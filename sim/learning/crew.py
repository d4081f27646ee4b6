"""How threads share a batch: each takes the next task, first a shard to play and then some rows to update.

A batch lasts a few milliseconds, and waking a thread can take a tenth of that. So a thread with nothing to do keeps
looking for a short while. No thread has tasks of its own, so none is waited for unless it is in the middle of one.
"""

from typing import Final

from sim.compiler.low_level import add_shared, replace_shared
from sim.contract.records import Array, Link, Record
from sim.learning.optimiser import Trainer, update
from sim.learning.selfplay import SHARDS, play_shard

UPDATES: Final = 8
TASKS: Final = SHARDS + UPDATES
"""In one batch."""
PATIENCE: Final = 30_000
"""Looks for a task, which take about half a millisecond."""

COUNTS: Final = 3
ORDERED, TAKEN, FINISHED = range(COUNTS)


class Crew(Record):
    trainer: Link[Trainer]
    tasks: Link[Array[int]]
    """Counted over all the batches."""


def work(crew: Crew, more: int, leads: int) -> int:
    """Order `more` tasks, and do what there is to do. Returns whether all that were ordered are finished.

    The thread that `leads` comes back as soon as they are.
    """
    tasks, patience = crew.tasks, 1
    add_shared(tasks, ORDERED, more)
    while patience:
        ordered, task, finished = (
            add_shared(tasks, ORDERED, 0),
            add_shared(tasks, TAKEN, 0),
            add_shared(tasks, FINISHED, 0),
        )
        place = task % TASKS
        if leads and finished == ordered:
            return 1
        if task >= ordered or finished < task - place + (SHARDS if place >= SHARDS else 0):
            patience -= 1
        elif replace_shared(tasks, TAKEN, task, task + 1):
            if place < SHARDS:
                play_shard(crew.trainer.shards[place].shard)
            else:
                update(crew.trainer, place - SHARDS, UPDATES)
            add_shared(tasks, FINISHED, 1)
            patience = PATIENCE
    return 0


def play_alone(crew: Crew) -> None:
    play_shard(crew.trainer.shards[0].shard)
