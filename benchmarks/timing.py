"""Ratios measured within one run. The two sides take turns, so that a change in the machine's speed hits both."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import sim

ROUNDS = 9

Rate = Callable[[], float]


def timed(work: Callable[[], float]) -> Rate:
    """`work` returns how much it did; this gives how much in a second."""

    def rate() -> float:
        start = time.perf_counter()
        return work() / (time.perf_counter() - start)

    return rate


def spread(values: list[float], digits: int = 3) -> str:
    """The median, and the range of the rounds."""
    middle, low, high = (
        float(f"{value:.{digits}g}") for value in (statistics.median(values), min(values), max(values))
    )
    return f"{middle:,.10g} ({low:,.10g} to {high:,.10g})"


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def ratio(name: str, ours: Rate, theirs: Rate, target: str, rounds: int = ROUNDS) -> None:
    ours()  # compiles, and warms the caches
    pairs = [(ours(), theirs()) for _ in range(rounds)]
    sides = [spread(list(side)).split(" ")[0] for side in zip(*pairs)]
    row(name, *sides, spread([a / b for a, b in pairs]), target)


# A process inherits its parent's peak memory, so a small one in between starts the command and measures it.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def process(*words: str, **environment: str) -> tuple[float, float]:
    """The seconds and the peak megabytes of a Python process."""
    command = [sys.executable, "-c", _MEASURE, sys.executable, *words]
    seconds, peak = map(float, subprocess.check_output(command, env=os.environ | environment).split())
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)


def sized(game: str, seconds: float = 2.0, **options: Any) -> dict[str, Any]:
    """The options, with a number of games that takes one thread about this long."""
    games, rate = 1, 0.0
    while games < rate * seconds / 2 or not rate:
        games = max(games * 4, 4)
        rate = ours(game, **options | {"games": games})()
        rate = ours(game, **options | {"games": games})() if games == 4 else rate
    return options | {"games": max(round(rate * seconds), 8)}


def ours(game: str, count: str = "games", threads: int = 1, **options: Any) -> Rate:
    def work() -> float:
        arm = sim.run(game, threads=threads, **options).arms[0]
        return arm.games * (arm.metrics["length.actions"].value if count == "actions" else 1)

    return timed(work)
