"""OpenSpiel, Pgx and hand-written C, each doing the work that we are measured on."""

import random
import subprocess
import sys
from pathlib import Path

import pyspiel

HERE = Path(__file__).parent


def searcher(name: str, sims: int, seed: int, rollouts: int = 1, solve: bool = False) -> pyspiel.MCTSBot:
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, seed)
    return pyspiel.MCTSBot(pyspiel.load_game(name), evaluator, 2.0, sims, 1000, solve, seed, False)


def openspiel_games(name: str, games: int) -> int:
    """Two simulations of n rollouts each are the way to reach OpenSpiel's C++ game loop from Python.

    A search cannot begin at a chance node, so all its games share one deal.
    """
    state, rng = pyspiel.load_game(name).new_initial_state(), random.Random(0)
    while state.is_chance_node():
        outcomes = state.legal_actions()
        state.apply_action(rng.choice(outcomes[1:] or outcomes))  # in Hearts, the first is a hand with no passing
    searcher(name, 2, 1, rollouts=games // 2).step(state)
    return games


def openspiel_decisions(name: str, games: int) -> list[int]:
    """The decisions in each of some random games, to show that both sides play by the same rules."""
    game, rng, counts = pyspiel.load_game(name), random.Random(0), []
    for _ in range(games):
        state, decisions = game.new_initial_state(), 0
        while not state.is_terminal():
            decisions += not state.is_chance_node()
            state.apply_action(rng.choice(state.legal_actions()))
        counts.append(decisions)
    return counts


def openspiel_simulations(sims: int, searches: int) -> int:
    for seed in range(searches):
        searcher("connect_four", sims, seed).step(pyspiel.load_game("connect_four").new_initial_state())
    return sims * searches


def compiled_c(folder: Path) -> Path:
    subprocess.run(["cc", "-O3", "-march=native", HERE / "connect4.c", "-o", folder / "connect4"], check=True)
    return folder / "connect4"


def c_rate(program: Path, games: int) -> float:
    return games / float(subprocess.check_output([program, str(games)]).split()[0])


def pgx_rate() -> float:
    return float(subprocess.check_output([sys.executable, HERE / "pgx_connect4.py"], stderr=subprocess.DEVNULL))
