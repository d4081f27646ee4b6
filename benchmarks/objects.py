"""`python -m benchmarks.objects [PART...]`: how fast ordinary Python is compiled, and how fast it then plays."""

import itertools
import random
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import sim
from benchmarks import peers
from benchmarks.games import caravan, court, expeditions, fivedice, gems, hearts, lots
from benchmarks.timing import heading, ours, process, ratio, row, sized, spread, timed
from sim.backends import choice
from sim.backends.objects.images import Offer
from tests.objects.games import Writer

EMBER = Path(__file__).parent.parent / "tests" / "fixtures" / "ember"
SECONDS, ROUNDS = 0.4, 5


def rate(game: Any, bots: str = "random") -> Any:
    return ours(game, **sized(game, SECONDS, bots=bots))


def interpreted(game: Any, games: int) -> int:
    """The same functions under CPython, with its own random numbers and no totals."""
    rng, rules = random.Random(0), sim.Position(game).rules
    rng.roll = lambda sides: rng.randrange(sides) + 1
    for _ in range(games):
        s, actions = game.state(), 0
        s.round = 1
        game.setup(s, rules, rng)
        while s.player >= 0 and actions < rules.max_actions:
            game.legal(s, rules, moves := Offer())
            game.apply(s, rules, rng.choice(moves), rng)
            actions += 1
    return games


def play() -> None:
    heading("random games a second, one core", "ordinary Python", "against", "ratio", "")
    theirs = timed(partial(peers.openspiel_games, "hearts", 20_000))
    ratio("Hearts, against OpenSpiel", rate(hearts.GAME), theirs, "", ROUNDS)
    for game in (module.GAME for module in (gems, expeditions, fivedice, hearts)):
        ratio(f"{game.name}, against CPython", rate(game), timed(partial(interpreted, game, 60)), "", ROUNDS)
    for game in (module.GAME for module in (court, lots, caravan)):
        choice._for_a_bot[as_objects := replace(game)] = "it is being measured"
        ratio(f"{game.name}, against the same file through Numba", rate(as_objects), rate(game), "", ROUNDS)
    story, steps = (rate(EMBER / file) for file in ("ember_story.py", "ember.py"))
    ratio("a card battler written with `play`, against `legal` and `apply`", story, steps, "", ROUNDS)


def compiling() -> None:
    """Its functions are generated, and denser than people write."""
    text, numbers = Writer(random.Random(1)).game(72), itertools.count()
    start = text.index("\n", text.index("def effect7(")) + 1
    heading(f"seconds to the first figures of a game of {text.count(chr(10)):,} lines, two cores", "")
    with tempfile.TemporaryDirectory() as folder:
        game = Path(folder, "game.py")

        def edited() -> float:
            game.write_text(f"{text[:start]}    assert s.round != -{next(numbers)}\n{text[start:]}")
            words = "-m", "sim", "run", str(game), "--bots", "random", "--games", "100", "--no-report"
            return process(*words, BALANCE_SIM_CACHE=folder)[0]

        row("from an empty cache", f"{edited():.1f}")
        row("after an edit to one function", spread([edited() for _ in range(3)], 2))


PARTS = {each.__name__: each for each in (play, compiling)}


def report(*names: str) -> None:
    for name in names or PARTS:
        PARTS[name]()


if __name__ == "__main__":
    report(*sys.argv[1:])
