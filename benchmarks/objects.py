"""`python -m benchmarks.ordinary`: Court in ordinary Python, against the same game in numbers and arrays."""

from pathlib import Path

import sim
from benchmarks.timing import Rate, heading, ratio, timed

ROOT = Path(__file__).parent.parent
ARRAYS = ROOT / "benchmarks" / "games" / "court.py"
CASES = {"random": (ROOT / "tests" / "fixtures" / "court_ordinary.py", 400_000, "0.5"), "mcts": ("court", 200, "")}


def rate(game: Path | str, bots: str, games: int) -> Rate:
    sim.run(game, players=4, bots=bots, games=1)  # compiles
    return timed(lambda: sim.run(game, players=4, bots=bots, games=games, threads=1).arms[0].games)


if __name__ == "__main__":
    heading("four-player Court, games a second, one core", "ordinary Python", "arrays", "ratio", "at least")
    for bots, (game, games, least) in CASES.items():
        ratio(bots, rate(game, bots, games), rate(ARRAYS, bots, games), least)
