"""How often `compare` and `gate` are wrong, over many seeds, in games whose true odds are known."""

import tempfile
from collections import Counter
from pathlib import Path

import sim

COIN = Path(__file__).parent / "coin.py"


def false_differences(repeats: int) -> int:
    """Comparisons in which anything is called significant, when only the random stream was changed."""
    results = (sim.compare(COIN, tries=["burn=1"], games=2000, seed=seed, threads=1) for seed in range(repeats))
    return sum(any(change.significant for change in each.differences[0].metrics.values()) for each in results)


def gate_verdicts(truth: float, repeats: int, max_games: int | None = None) -> Counter[str]:
    """The verdicts of `win.seat.1 <= 0.3`, when it is really `truth`."""
    lines = [f"target = '{COIN}'", 'metric = "win.seat.1"', "max = 0.3", f"set = {{ first = {round(truth * 1000)} }}"]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "gate.toml"
        file.write_text("\n".join(["[[check]]", *lines, f"max_games = {max_games}" if max_games else ""]))
        return Counter(sim.gate(file, seed=seed, threads=1).status for seed in range(repeats))


def report() -> None:
    print(f"compare, no true change: called significant {false_differences(1000)} times in 1,000")
    for name, truth in (("on the bound", 0.30), ("1 point past it", 0.31), ("1 point inside it", 0.29)):
        print(f"gate, truth {name}: {dict(gate_verdicts(truth, 1000))}")
