"""Games, actions and simulations a second, through the real engine with its tallies."""

import statistics
import tempfile
from functools import partial
from pathlib import Path

import sim
from benchmarks import peers
from benchmarks.timing import heading, ours, ratio, row, sized, spread, timed
from sim.engine.session import Session
from sim.experiments.options import Options, one_arm

FIVE = ("jim", "heist", "agents", "telltale", "blalil")
CONNECT4_MOVES = 21.315


def simulations(sims: int, searches: int) -> int:
    session = Session(one_arm("connect4", Options(bots=f"mcts:sims={sims}")).plan, 0)
    for game in range(searches):
        session.begin(game)
        session.decide()
    return sims * searches


def against_peers() -> None:
    heading("one core, a second", "ours", "peer", "ratio", "at least")
    connect4, their_connect4 = (
        ours("connect4", games="5M"),
        timed(partial(peers.openspiel_games, "connect_four", 50_000)),
    )
    ratio("Connect Four random games, against OpenSpiel", connect4, their_connect4, "55")
    ratio("the same, against Pgx", connect4, peers.pgx_rate, "", rounds=3)
    with tempfile.TemporaryDirectory() as folder:
        ratio("the same, against C", connect4, partial(peers.c_rate, peers.compiled_c(Path(folder)), 5_000_000), "")
    theirs = timed(partial(peers.openspiel_games, "tic_tac_toe", 500_000))
    ratio("tic-tac-toe random games, against OpenSpiel", ours("tictactoe", games="10M"), theirs, "10")
    pig = {"set": {"must_hold": True}, "games": "1M"}
    ratio(
        "Pig random games, against OpenSpiel",
        ours("pig", **pig),
        timed(partial(peers.openspiel_games, "pig", 30_000)),
        "10",
    )
    theirs = timed(partial(peers.openspiel_simulations, 1000, 50))
    ratio("Connect Four MCTS simulations, against OpenSpiel", timed(partial(simulations, 1000, 2000)), theirs, "20")
    for game in FIVE:
        actions = ours(game, "actions", **sized(game, bots="random"))
        name, target = f"{game} random actions, against OpenSpiel's Connect Four moves", "10" if game == "jim" else "5"
        ratio(name, actions, lambda: their_connect4() * CONNECT4_MOVES, target)

    lengths, mine = peers.openspiel_decisions("pig", 4000), sim.run("pig", **pig).metrics["length.actions"]
    error = 1.96 * statistics.stdev(lengths) / len(lengths) ** 0.5
    print(f"\nDecisions in a game of Pig: ours {mine.value:.1f} ± {mine.high - mine.value:.2f},", end=" ")
    print(f"OpenSpiel's {statistics.mean(lengths):.1f} ± {error:.1f}.")


def bots() -> None:
    heading("games a second, one core", "heuristic", "mcts in every seat")
    for game in FIVE:
        rates = ours(game, **sized(game, bots="heuristic")), ours(game, bots="mcts", games=2)
        rates[1]()
        row(game, *(spread([rate() for _ in range(3)], 2) for rate in rates))
