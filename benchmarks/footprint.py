"""Start-up, compile time and memory, each in a process of its own."""

import tempfile

from benchmarks.speed import FIVE
from benchmarks.timing import heading, process, ratio, row, spread


def command(*words: str, **environment: str) -> tuple[float, float]:
    return process("-m", "sim", "run", *words, "--no-report", **environment)


def cold_seconds(game: str) -> float:
    with tempfile.TemporaryDirectory() as cache:
        return command(game, "--games", "1", BALANCE_SIM_CACHE=cache)[0]


def report() -> None:
    heading("whole process", "this", "that", "ratio", "at most")
    ratio(
        "seconds for 1,000 warm games of Jim, against `import numba`",
        lambda: command("jim", "--games", "1000")[0],
        lambda: process("-c", "import numba")[0],
        "2.5",
    )
    ratio(
        "peak MB at 100 million games of tic-tac-toe, against 5 million",
        lambda: command("tictactoe", "--games", "100M")[1],
        lambda: command("tictactoe", "--games", "5M")[1],
        "1.1",
        rounds=1,
    )
    heading("cold compile, with the engine and the heuristic", "seconds")
    rounds = [[cold_seconds(game) for game in FIVE] for _ in range(5)]
    for game, times in zip(FIVE, zip(*rounds)):
        row(game, spread(list(times), 2))
    seconds, megabytes = command("jim", "--games", "1M")
    print(f"\nA million four-player heuristic games of Jim, on all cores: {seconds:.0f} s, {megabytes:.0f} MB.")
