"""How well the learned bot plays: each game is trained from three seeds at effort 1, and the worst one counts.

`python -m benchmarks.learning [NAME...]` runs only some of the cases. Trainings are timed only if they are not cached.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import sim
from benchmarks.exploitability import GAMES, exploitability
from benchmarks.timing import heading, row
from sim.engine.execution.runner import Runner
from sim.engine.execution.workers import Threads
from sim.experiments.options import Options, one_arm
from sim.games.millrace import GAME as MILLRACE_WITHOUT_BOTS
from sim.learning.bot_file import encoded
from sim.results.formats import give_or_take

SEEDS = range(3)
NULL_SEEDS = range(20)

Test = Callable[[Any, int, str], str]
"""From a target, its number of players and a .bot file to a figure."""


def among(rival: str, games: int, spec: str = "{}") -> Test:
    def test(target: Any, players: int, file: str) -> str:
        bot = spec.format(file)
        result = sim.run(target, bots=[bot, *[rival] * (players - 1)], games=games, seed=1000)
        return give_or_take(result.metrics[f"win.bot.{bot}"], True)

    return test


def in_every_seat(metric: str, games: int) -> Test:
    def test(target: Any, players: int, file: str) -> str:
        return give_or_take(sim.run(target, players=players, bots=file, games=games, seed=1000).metrics[metric], True)

    return test


def mean_score(target: Any, players: int, file: str) -> str:
    return give_or_take(sim.run(target, bots=file, games=10_000, seed=1000).metrics["score.seat.1"], False)


def crews_gain(target: Any, players: int, file: str) -> str:
    result = sim.compare(target, tries=[{"bots": file}], players=players, games=20_000, seed=1000)
    return "+" + give_or_take(result.differences[0].metrics["win.team.crew"], True).replace("%", "")


def chips(target: Any, players: int, file: str) -> str:
    return f"{exploitability(target.stem, file):.3f}"


@dataclass(frozen=True)
class Case:
    target: Any
    players: int
    tests: dict[str, tuple[Test, str]]
    """By what they measure, each with its target."""
    trained_on: Any = None


MILLRACE = {
    "against `money`": (among("money", 4000), "93%"),
    "against `trimmer`": (among("trimmer", 4000), ""),
    "against `heuristic`": (among("heuristic", 4000), "70%"),
}


def against_expert(game: Path, players: int, aim: str = "") -> Case:
    return Case(game, players, {"among experts": (among(f"{game.with_suffix('')}_bots.py", 4000), aim)})


CASES = {
    "gems": against_expert(GAMES / "gems.py", 2, "60%"),
    "expeditions": against_expert(GAMES / "expeditions.py", 2, "62%"),
    "hearts": against_expert(GAMES / "hearts.py", 4, "48%"),
    "fivedice": Case(GAMES / "fivedice.py", 1, {"mean score": (mean_score, "236")}),
    "ember": against_expert(GAMES.parents[1] / "tests" / "fixtures" / "ember" / "ember.py", 2, "60%"),
    "quarry": against_expert(GAMES / "quarry.py", 3, "33%"),
    "gavel": against_expert(GAMES / "gavel.py", 4, "25%"),
    "meadow": against_expert(GAMES / "meadow.py", 2, "50%"),
    "fords": against_expert(GAMES / "fords.py", 2, "50%"),
    "wunderkammer": against_expert(GAMES / "wunderkammer.py", 2, "50%"),
    "saltmarket": against_expert(GAMES / "saltmarket.py", 2, "50%"),
    "bridges": against_expert(GAMES / "bridges.py", 2, "50%"),
    "allotment": against_expert(GAMES / "allotment.py", 2, "50%"),
    "quay": against_expert(GAMES / "quay.py", 2, "50%"),
    "abbey": against_expert(GAMES / "abbey.py", 2, "50%"),
    "vintage": against_expert(GAMES / "vintage.py", 3, "33%"),
    "canals": against_expert(GAMES / "canals.py", 2, "50%"),
    "skerry": against_expert(GAMES / "skerry.py", 3, "33%"),
    "tidemark": against_expert(GAMES / "tidemark.py", 2, "50%"),
    "thanedom": against_expert(GAMES / "thanedom.py", 2, "50%"),
    "hogwood": against_expert(GAMES / "hogwood.py", 2, "50%"),
    "mintage": against_expert(GAMES / "mintage.py", 2, "50%"),
    "lantern": against_expert(GAMES / "lantern.py", 3, "33%"),
    "kiln": against_expert(GAMES / "kiln.py", 2, "50%"),
    "pawnshop": against_expert(GAMES / "pawnshop.py", 3, "33%"),
    "orchards": against_expert(GAMES / "orchards.py", 2, "50%"),
    "millrace": Case("millrace", 2, MILLRACE),
    "millrace-from-nothing": Case("millrace", 2, MILLRACE, MILLRACE_WITHOUT_BOTS),
    "pig": Case("pig", 2, {"against `hold`": (among("hold", 100_000), "53%")}),
    "smuggler": Case(GAMES / "smuggler.py", 2, {"seat 1 wins": (in_every_seat("win.seat.1", 10**6), "33.3% ± 1.5")}),
    "kuhn": Case(GAMES / "kuhn.py", 2, {"exploitable by, in chips": (chips, "0.03")}),
    "leduc": Case(GAMES / "leduc.py", 2, {"exploitable by, in chips": (chips, "0.1")}),
    "court": Case(GAMES / "court.py", 2, {"against `mcts`": (among("mcts", 6000), "50%")}),
    "court-ordinary": Case("court", 2, {"against `mcts`": (among("mcts", 6000), "as `court`")}),
    "shut_the_box": Case("shut_the_box", 1, {"mean score": (mean_score, "33.84 at best")}),
    "jim": Case("jim", 3, {"among heuristics": (among("heuristic", 4000), "48%")}),
    "blalil": Case("blalil", 4, {"among heuristics": (among("heuristic", 4000), "33%")}),
    "agents": Case(
        "agents",
        4,
        {
            "among heuristics": (among("heuristic", 3000), "40%"),
            "its own games that stall": (in_every_seat("stalls", 1000), ""),
        },
    ),
    "heist": Case("heist", 4, {"the crew's gain, in points": (crews_gain, "+3")}),
    "telltale": Case("telltale", 4, {"among heuristics": (among("heuristic", 3000), "25%")}),
    "connect4": Case(
        "connect4",
        2,
        {
            "against `mcts`": (among("mcts", 1000), ""),
            "guiding `mcts`, against `mcts`": (among("mcts", 600, "mcts:guide={}"), "50%"),
        },
    ),
    "lots": Case(
        GAMES / "lots.py", 2, {f"against `{rival}`": (among(rival, 4000), "") for rival in ("matcher", "mixer", "mcts")}
    ),
    "caravan": Case(
        GAMES / "caravan.py",
        3,
        {"among `thrifty`": (among("thrifty", 12_000), "36%"), "among `mcts`": (among("mcts", 300), "")},
    ),
}


def trained(
    case: Case, seed: int, folder: Path, effort: float = 1, threads: int | None = None
) -> tuple[str, float, int]:
    """The bot's file, the processor seconds that training took, and its decisions."""
    options = Options(players=case.players, bots=f"learned:seed={seed}:effort={effort}")
    plan: Any = one_arm(case.trained_on or case.target, options).plan
    plan.compile()
    start = time.process_time()
    with Runner(Threads(threads)) as runner:
        runner.prepare([plan])
    seconds, bot, file = time.process_time() - start, plan.models[0].bot, folder / f"{seed}.bot"
    file.write_bytes(encoded(bot))
    return str(file), seconds, bot.history.decisions


def strength(names: list[str]) -> None:
    heading("game", "players", "decisions", "seconds", "figure", *(f"seed {seed}" for seed in SEEDS), "target")
    for name in names:
        case = CASES[name]
        with tempfile.TemporaryDirectory() as folder:
            files, seconds, decisions = zip(*(trained(case, seed, Path(folder)) for seed in SEEDS))
            first = [name, str(case.players), f"{max(decisions) / 1e6:.0f} M", f"{max(seconds):.0f}"]
            for what, (test, target) in case.tests.items():
                row(*first, what, *(test(case.target, case.players, file) for file in files), target)
                first = [""] * len(first)


def more_effort() -> None:
    case = CASES["jim"]
    with tempfile.TemporaryDirectory() as folder:
        file, seconds, _ = trained(case, 0, Path(folder), 4)
        share = among("heuristic", 24_000)(case.target, case.players, file)
    print(f"\nJim at effort 4, seed 0, in {seconds:.0f} seconds: {share} among heuristics.", flush=True)


def false_differences() -> None:
    results = (sim.compare(GAMES / "kuhn.py", tries=["burn=1"], bots="learned", games="2M", seed=s) for s in NULL_SEEDS)
    called = sum(any(change.significant for change in each.differences[0].metrics.values()) for each in results)
    print(f"\nKuhn poker, no true change: called significant with {called} of {len(NULL_SEEDS)} seeds.", flush=True)


def coverage() -> None:
    """Of the intervals of `sim run`, each with a training of its own."""
    heading("game", "effort", "metric", "spread between trainings", "usual reach", "that hold the mean of all")
    for target, effort, names in COVERED:
        runs = [sim.run(target, bots=f"learned:effort={effort}:seed={s}", games=4000, seed=s) for s in NULL_SEEDS]
        for name in names:
            values, lows, highs = np.array([[*dict(each.metrics[name]).values()] for each in runs], float).T
            held = int(((lows <= values.mean()) & (values.mean() <= highs)).sum())
            spread, reach = f"{values.std(ddof=1):.3f}", f"{np.median(highs - lows) / 2:.3f}"
            row(Path(target).stem, str(effort), name, spread, reach, f"{held} of {len(runs)}")


COVERED = [
    (str(GAMES.parents[1] / "examples" / "town.py"), 0.025, ("win.seat.1", "length.actions", "uses.save")),
    ("pig", 0.025, ("win.seat.1", "length.rounds", "uses.hold")),
    (str(GAMES / "bazaar.py"), 0.025, ("win.seat.1", "length.actions")),
]
OTHERS = {"effort": more_effort, "null": false_differences, "coverage": coverage}


def report(*names: str) -> None:
    strength([name for name in names or CASES if name not in OTHERS])
    for name, part in OTHERS.items():
        if name in names or not names:
            part()


if __name__ == "__main__":
    if set(sys.argv[1:]) - {*CASES, *OTHERS}:
        sys.exit(f"the cases are {', '.join([*CASES, *OTHERS])}")
    report(*sys.argv[1:])
