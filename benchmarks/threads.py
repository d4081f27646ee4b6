"""Two threads against one. Two separate processes show how much of a second core the machine itself gives."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import sim
from benchmarks.timing import heading, row, spread, timed

ROUNDS = 15
WORK = {
    "Connect Four, random": partial(sim.run, "connect4", games="8M"),
    "Jim, heuristic": partial(sim.run, "jim", bots="heuristic", games=20_000),
    "Connect Four, mcts": partial(sim.run, "connect4", bots="mcts", games=1200),
    "Jim, a sweep of 40 points of 1,000 games": partial(
        sim.sweep, "jim", {"bank": "61..100"}, bots="heuristic", games=1000
    ),
}


def rate(name: str, threads: int) -> float:
    return timed(lambda: sum(arm.games for arm in WORK[name](threads=threads).arms))()


def threaded(name: str) -> tuple[float, float]:
    """The rate on two threads, and how many cores were busy on average, which the host's speed hardly moves."""
    cpu, clock = time.process_time(), time.perf_counter()
    return rate(name, 2), (time.process_time() - cpu) / (time.perf_counter() - clock)


def report() -> None:
    heading("games a second", "one thread", "two threads, ratio", "two processes, ratio", "at least", "cores busy")
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        for name in WORK:
            rounds = [
                (rate(name, 1), *threaded(name), sum(pool.map(rate, [name] * 2, [1] * 2))) for _ in range(ROUNDS + 1)
            ]
            one, threads, busy, processes = zip(*rounds[1:])  # the first round warms up
            ratios = [spread([two / alone for two, alone in zip(side, one)]) for side in (threads, processes)]
            row(name, spread(list(one)).split(" ")[0], *ratios, "1.85", spread(list(busy)))
