"""How well the bots play: against OpenSpiel's search, and against each other."""

import statistics

import pyspiel

import sim
from benchmarks import peers
from benchmarks.timing import heading, row
from sim.engine.session import Session
from sim.experiments.options import Options, one_arm
from sim.results.formats import stated

SIMS = 1000
GAMES = 2000

LADDER = (
    ("heuristic", "random", 3000),
    ("greedy", "random", 3000),
    ("greedy", "heuristic", 9000),
    ("mcts:sims=12", "heuristic", 1800),
    ("mcts:sims=50", "heuristic", 900),
    ("mcts", "heuristic", 600),
    ("mcts:sims=800", "heuristic", 240),
)


def connect4_score(session: Session, game: int) -> float:
    """Each side moves first in turn. OpenSpiel's bot has its solver on, which makes it stronger."""
    theirs, state = (
        peers.searcher("connect_four", SIMS, game, solve=True),
        pyspiel.load_game("connect_four").new_initial_state(),
    )
    session.begin(game)
    while not state.is_terminal():
        action = session.decide() if state.current_player() == game % 2 else theirs.step(state)
        session.advance(action)
        state.apply_action(action)
    return (state.returns()[game % 2] + 1) / 2


def report() -> None:
    session = Session(one_arm("connect4", Options(bots=f"mcts:sims={SIMS}")).plan, 0)
    scores = [connect4_score(session, game) for game in range(GAMES)]
    error = 1.96 * statistics.stdev(scores) / GAMES**0.5
    print(f"\nConnect Four against OpenSpiel's MCTS, {SIMS} simulations each, {GAMES} games:", end=" ")
    print(f"{statistics.mean(scores):.1%} ± {error:.1%}.")
    heading("one", "among two", "games", "wins")
    for bot, others, games in LADDER:
        share = sim.run("jim", bots=[bot, others, others], games=games).metrics[f"win.bot.{bot}"]
        row(f"`{bot}`", f"`{others}`", f"{games:,}", stated(share, True))
    heading("the heist, in place of the heuristic", "games", "change in the crew's wins", "should be")
    for bot, games, bound in (("mcts:sims=24", 12_000, "above -1"), ("mcts:sims=24:trust=0", 3000, "below -1")):
        change = (
            sim.compare("heist", bots="heuristic", tries=[f"bots={bot}"], games=games)
            .differences[0]
            .metrics["win.team.crew"]
        )
        row(f"`{bot}`", f"{games:,}", stated(change, True), bound)
