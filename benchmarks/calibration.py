"""How often intervals, comparisons, sweeps and gates are wrong, over many seeds, in games whose odds are known."""

import tempfile
from collections import Counter
from pathlib import Path

import sim
from benchmarks.games.lottery import TRUTHS
from benchmarks.timing import heading, row

COIN = Path(__file__).parent / "coin.py"
LOTTERY = Path(__file__).parent / "games" / "lottery.py"
SEEDS = 1000


def coverage(games: int, repeats: int) -> dict[str, int]:
    """For each of the lottery's measures, the runs whose interval holds its true mean."""
    runs = [sim.run(LOTTERY, games=games, seed=seed, threads=1).metrics for seed in range(repeats)]
    return {name: sum(run[name].low <= truth <= run[name].high for run in runs) for name, truth in TRUTHS.items()}


def false_differences(repeats: int, game: Path = COIN) -> int:
    """Comparisons in which anything is called significant, when only the random stream was changed."""
    results = (sim.compare(game, tries=["burn=1"], games=2000, seed=seed, threads=1) for seed in range(repeats))
    return sum(any(change.significant for change in each.differences[0].metrics.values()) for each in results)


def false_trends(repeats: int, points: int = 20) -> int:
    """Sweeps with any finding, of a rule that does nothing."""
    vary, shown = {"burn": range(points)}, ["win.seat.1", "seat_gap", *TRUTHS]
    results = (sim.sweep(LOTTERY, vary, metrics=shown, games=2000, seed=seed, threads=1) for seed in range(repeats))
    return sum(bool(each.findings) for each in results)


def verdicts(game: Path, check: str, repeats: int) -> Counter[str]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "gate.toml"
        file.write_text(f"[[check]]\ntarget = '{game}'\n{check}")
        return Counter(sim.gate(file, seed=seed, threads=1).status for seed in range(repeats))


def gate_verdicts(truth: float, repeats: int, max_games: int = 1_000_000) -> Counter[str]:
    """The verdicts of `win.seat.1 <= 0.3`, when it is really `truth`."""
    check = f"metric = 'win.seat.1'\nmax = 0.3\nset = {{ first = {round(truth * 1000)} }}\nmax_games = {max_games}"
    return verdicts(COIN, check, repeats)


def report() -> None:
    heading(f"intervals that hold the truth, of {SEEDS:,}", *TRUTHS)
    for games in (1000, 10_000, 100_000):
        row(f"{games:,} games", *map(str, coverage(games, SEEDS).values()))
    heading("nothing has changed", f"false alarms in {SEEDS:,}")
    row("a comparison of the coin", str(false_differences(SEEDS)))
    row("a comparison of the lottery", str(false_differences(SEEDS, LOTTERY)))
    row("a sweep of 20 points of the lottery", str(false_trends(SEEDS)))
    statuses = "passed", "failed", "undecided"
    heading("a gate's bound", *statuses)
    for name, truth in (("exactly on it", 0.30), ("1 point past it", 0.31), ("1 point inside it", 0.29)):
        found = gate_verdicts(truth, SEEDS)
        row(f"`win.seat.1`, {name}", *(str(found[each]) for each in statuses))
    for name, most in (("jackpot", 1), ("windfall", 1), ("jackpot", 5), ("showdown", 0.9), ("fluke", 0.0002)):
        found = verdicts(LOTTERY, f"metric = '{name}'\nmax = {most}\nmax_games = 100000", SEEDS)
        row(f"`{name}` at most {most}", *(str(found[each]) for each in statuses))
