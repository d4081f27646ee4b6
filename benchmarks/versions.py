"""This version's speed against another's: `python -m benchmarks.versions OTHER_PYTHON`.

OTHER_PYTHON is the interpreter of an environment in which the other version is installed.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import Rate, heading, ratio

ROOT = Path(__file__).parent.parent
BUILT_IN = {"jim": 8000, "heist": 60_000, "agents": 12_000, "telltale": 30_000, "blalil": 60_000, "connect4": 1_200_000}
AS_AN_AUTHORS = {
    "benchmarks/games/court.py": 200_000,
    "benchmarks/games/lots.py": 500_000,
    "benchmarks/games/caravan.py": 30_000,
    "sim/games/classics/connect4.py": 800_000,
}
SERVER = """
import sys, time, sim
for line in sys.stdin:
    games, target = line.strip().split(" ", 1)
    start = time.perf_counter()
    sim.run(target, bots="random", games=games, threads=1)
    print(int(games) / (time.perf_counter() - start), flush=True)
"""


def rate(server: subprocess.Popen[str], target: str, games: int) -> Rate:
    def ask() -> float:
        print(games, target, file=server.stdin, flush=True)
        return float(server.stdout.readline())

    ask()  # compiles
    return ask


def report(other: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        cases = BUILT_IN | {str(shutil.copy(ROOT / file, folder)): games for file, games in AS_AN_AUTHORS.items()}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": folder}
        with (
            subprocess.Popen([sys.executable, "-c", SERVER], **pipes) as ours,
            subprocess.Popen([other, "-c", SERVER], **pipes) as theirs,
        ):
            heading("random games a second, one core", "this version", "the other", "ratio", "at least")
            for target, games in cases.items():
                name, least = (target, "0.9") if target in BUILT_IN else (f"{Path(target).name}, checked", "0.85")
                ratio(
                    name, rate(ours, target, games), rate(theirs, target, games), "1" if target == "connect4" else least
                )


if __name__ == "__main__":
    report(sys.argv[1])
