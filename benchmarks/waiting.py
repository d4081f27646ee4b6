"""`python -m benchmarks.waiting [PART...]`: how long a designer waits for strong play, training and the compiler."""

import contextlib
import itertools
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import sim
from benchmarks.speed import FIVE
from benchmarks.timing import Rate, heading, ours, process, ratio, row, sized, timed
from sim.experiments.options import Options, one_arm
from sim.learning.training import Progress, TrainingJob, TrainingState, begin, train_stage

ROOT = Path(__file__).parent.parent
EDITS = {
    "in arrays": (ROOT / "benchmarks" / "games" / "lots.py", "matcher"),
    "in ordinary Python": (ROOT / "sim" / "games" / "court.py", "random"),
}
GAMES = ROOT / "benchmarks" / "games"
GAUNTLET = "gems", "expeditions", "fivedice", "hearts"
ROUNDS = 3


def seconds(*words: str, cold: bool = False) -> Rate:
    def run() -> float:
        with tempfile.TemporaryDirectory() as folder:
            environment, start = os.environ | ({"BALANCE_SIM_CACHE": folder} if cold else {}), time.perf_counter()
            subprocess.run([sys.executable, *words], env=environment, cwd=folder, capture_output=True, check=True)
            return time.perf_counter() - start

    return run


def play() -> None:
    heading("games a second, one core", "this", "that", "ratio", "at least")
    learned, search = (ours("jim", **sized("jim", players=3, bots=bots)) for bots in ("learned", "mcts:sims=12"))
    ratio("three-player Jim: `learned`, against `mcts:sims=12`", learned, search, "80", ROUNDS)
    ratio(
        "Millrace between two written bots, against pyminion",
        ours("millrace", **sized("millrace", bots="money")),
        timed(pyminion_games),
        "200",
        ROUNDS,
    )


def pyminion_games(games: int = 200) -> int:
    """Two bots that buy only money, as `money` does."""
    import logging

    from pyminion.bots.examples import BigMoney
    from pyminion.expansions.base import base_set
    from pyminion.game import Game
    from pyminion.simulator import Simulator

    logging.disable(logging.INFO)
    table = Game(players=[BigMoney("a"), BigMoney("b")], expansions=[base_set], log_stdout=False)
    Simulator(table, iterations=games).run()
    return games


def training() -> None:
    """Each round trains from a seed of its own, so that the cache has no answer."""
    seeds = itertools.count(time.time_ns() % 10**6)

    def on(threads: int) -> Rate:
        def train() -> float:
            sim.run("jim", players=3, bots=f"learned:effort=0.25:seed={next(seeds)}", games=1, threads=threads)
            return 60

        return timed(train)

    heading("trainings a minute", "two threads", "one", "ratio", "at least")
    ratio("three-player Jim at effort 0.25", on(2), on(1), "1.7", ROUNDS)


def batches() -> None:
    """Two trainings that share nothing show what the machine's second core can give."""
    heading("decisions trained a second", "two threads", "one", "ratio", "at least")
    for game, players in (("jim", 3), ("millrace", 2)):
        job = one_arm(game, Options(players=players, bots="learned:effort=0.1")).plan.models[0].jobs[0]
        job.plan.compile()
        so_far = train_stage(job, begin(job), 2, Progress())

        def train(threads: int, job: TrainingJob = job, so_far: TrainingState = so_far) -> int:
            return train_stage(job, so_far, threads, Progress()).decisions - so_far.decisions

        def apart(train: Callable[[int], int] = train) -> int:
            with ThreadPoolExecutor(2) as pool:
                return sum(pool.map(train, (1, 1)))

        ratio(f"{game}, one training", timed(partial(train, 2)), timed(partial(train, 1)), "1.7")
        ratio(f"{game}, a training on each thread", timed(apart), timed(partial(train, 1)), "")


def edits() -> None:
    heading("seconds from an edit of `apply` to figures", "this", "`import numba`", "ratio", "at most")
    numbers = itertools.count(time.time_ns() % 10**9)
    for name, (file, bots) in EDITS.items():
        with tempfile.TemporaryDirectory() as folder:
            game = Path(folder, "game.py")

            def edited(game: Path = game, text: str = file.read_text(), bots: str = bots) -> float:
                start = text.index("\n", text.index("def apply(")) + 1
                game.write_text(f"{text[:start]}    assert s.round != -{next(numbers)}\n{text[start:]}")
                return seconds("-m", "sim", "run", str(game), "--bots", bots, "--games", "10k", "--no-report")()

            lines = len(file.read_text().splitlines())
            ratio(f"a game of {lines} lines, {name}", edited, seconds("-c", "import numba"), "7", ROUNDS)


def starts() -> None:
    heading("seconds, two cores", "this", "`import numba`", "ratio", "")
    yardstick = seconds("-c", "import numba")
    ratio(
        "a warm run of Jim with its report",
        seconds("-m", "sim", "run", "jim", "--bots", "heuristic", "--games", "1000"),
        yardstick,
        "",
    )
    for game in FIVE:
        first = seconds("-m", "sim", "run", game, "--bots", "heuristic", "--games", "1", "--no-report", cold=True)
        ratio(f"the first run of {game}", first, yardstick, "", ROUNDS)


def memory() -> None:
    heading("peak memory", "MB", "at most")
    cases = {
        "5 million games of tic-tac-toe": "run tictactoe --games 5M --no-report",
        "50 million": "run tictactoe --games 50M --no-report",
        "a sweep of 2,000 points": "sweep jim --vary bank=61..100 --vary start_particles=1..50 --games 20",
        "`--rows` of 5 million games": "run tictactoe --games 5M --rows rows.parquet",
        "training Pig at effort 0.05": f"run pig --games 1 --bots learned:effort=0.05:seed={time.time_ns() % 10**6}",
        "the same at effort 0.5": f"run pig --games 1 --bots learned:effort=0.5:seed={time.time_ns() % 10**6}",
    }
    real = {
        f"training `{game}`": f"run {GAMES / game}.py --games 1 --bots learned:seed={time.time_ns() % 10**6}"
        for game in GAUNTLET
    }
    for game, bots in (("jim", "heuristic"), ("tictactoe", "random"), ("pig", "learned:effort=0.001")):
        seconds("-m", "sim", "run", game, "--bots", bots, "--games", "1", "--no-report")()  # compiles
    for name, command in (cases | real).items():
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            row(name, f"{process('-m', 'sim', *command.split())[1]:.0f}", "600" if name in real else "300")


PARTS = {each.__name__: each for each in (play, training, batches, edits, starts, memory)}


def report(*names: str) -> None:
    for name in names or PARTS:
        PARTS[name]()


if __name__ == "__main__":
    if set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"the parts are {', '.join(PARTS)}")
    report(*sys.argv[1:])
