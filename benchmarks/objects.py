"""`python -m benchmarks.objects`: ordinary Python against arrays, and `play` against `legal` and `apply`."""

from pathlib import Path

import sim
from benchmarks.timing import Rate, heading, ratio, timed

ROOT = Path(__file__).parent.parent
ARRAYS = ROOT / "benchmarks" / "games" / "court.py"
CASES = {"random": (ROOT / "tests" / "fixtures" / "court_ordinary.py", 400_000, "0.5"), "mcts": ("court", 200, "")}
EMBER = ROOT / "tests" / "fixtures" / "ember"
STORIES = {"random": ("random", 15_000), "expert": (str(EMBER / "ember_bots.py"), 5000), "mcts": ("mcts:sims=50", 30)}


def rate(game: Path | str, bots: str, games: int, players: int = 4) -> Rate:
    sim.run(game, players=players, bots=bots, games=1)  # compiles
    return timed(lambda: sim.run(game, players=players, bots=bots, games=games, threads=1).arms[0].games)


if __name__ == "__main__":
    heading("four-player Court, games a second, one core", "ordinary Python", "arrays", "ratio", "at least")
    for bots, (game, games, least) in CASES.items():
        ratio(bots, rate(game, bots, games), rate(ARRAYS, bots, games), least)
    heading("Ember, games a second, one core", "play", "legal and apply", "ratio", "at least")
    for name, (bots, games) in STORIES.items():
        ratio(name, *(rate(EMBER / file, bots, games, 2) for file in ("ember_story.py", "ember.py")), "0.7")
