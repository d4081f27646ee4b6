"""A large game is first compiled without the optimiser, and translated no more often than it must be."""

import logging
from random import Random
from uuid import uuid4

import pytest

import sim
from sim.backends.objects import native
from sim.backends.objects.host import units
from sim.backends.objects.translate.program import Program
from sim.engine.crosscheck import compare_games
from tests.helpers import FIXTURES, arm, game_file
from tests.objects.games import Writer


@pytest.fixture
def compiled(monkeypatch):
    """Every game counts as large. It gives the pieces that each link is made of."""
    links, link = [], native.Runtime.linked_with
    monkeypatch.setattr(units, "LARGE", 0)
    monkeypatch.setattr(
        native.Runtime, "linked_with", lambda self, pieces, *rest: links.append(pieces) or link(self, pieces, *rest)
    )
    return links


def quick(links):
    return [any(piece.pipeline.is_quick for piece in pieces) for pieces in links]


def new_game(folder, name="game", apply="", **parts):
    """It is in no cache."""
    apply = f"s.log = ['{uuid4()}', 0.5 ** action]\n{apply}"
    return game_file(folder, name, fields="log: list[object]", apply=apply, **parts)


def test_quick_code_plays_as_cpython_does(folder, compiled):
    (path := folder / "generated.py").write_text(Writer(Random(41)).game(12))
    table = arm(path, 3, "heuristic")
    table.plan.compile()
    compare_games(table, 0, 3, float("inf"))
    assert quick(compiled) == [True, True]


def test_a_long_study_has_it_optimised_on_the_way_and_no_figure_changes(folder, compiled, monkeypatch, caplog):
    path, words = new_game(folder), {"bots": "random", "games": 50_000}
    monkeypatch.setattr(units, "SECONDS_PER_CHARACTER", 1.0)
    unhurried = sim.run(path, **words)
    assert quick(compiled) == [True]
    monkeypatch.setattr(units, "SECONDS_PER_CHARACTER", 1e-12)
    (copy := folder / "copy" / path.name).parent.mkdir()
    copy.write_text(path.read_text())
    with caplog.at_level(logging.INFO, "sim"):
        assert sim.run(copy, **words).metrics == unhurried.metrics
    assert quick(compiled) == [True, True, False]
    assert sum("Optimising" in line for line in caplog.messages) == 1


def test_a_search_never_waits_on_quick_code(folder, compiled, monkeypatch):
    monkeypatch.setattr(units, "SECONDS_PER_CHARACTER", 1.0)
    sim.run(new_game(folder, "first"), bots="mcts:sims=2", games=2)
    assert quick(compiled) == [False]
    sim.run(path := new_game(folder, "second"), bots="random", games=2)
    sim.run(path, bots="mcts:sims=2", games=2)
    assert quick(compiled) == [False, True, False]


def test_a_large_function_that_calls_itself_is_never_quick_code(folder, compiled):
    sums = " + ".join(f"s.score[n % 2] * {factor}" for factor in range(2, 30))
    top = f"def deeper(s, n):\n    return deeper(s, n + 1) + {sums}"
    with pytest.raises(sim.PlayError, match="RecursionError"):
        sim.run(new_game(folder, top=top, apply="deeper(s, 0)"), bots="random", games=2)
    assert quick(compiled) == [False]


@pytest.mark.parametrize("seed", [None, 0, 1, 2])
def test_translating_every_function_again_would_change_nothing(folder, monkeypatch, seed):
    path = FIXTURES / "ember" / "ember_story.py" if seed is None else folder / "generated.py"
    if seed is not None:
        path.write_text(Writer(Random(seed)).game(6))
    game, again, is_outdated = arm(path, 2).game, [], Program.is_outdated
    monkeypatch.setattr(Program, "is_outdated", lambda *args: again.append(is_outdated(*args)) or again[-1])
    usual = units._game_unit(game)
    assert 0 < sum(again) < len(again)
    monkeypatch.setattr(Program, "is_outdated", lambda *args: True)
    assert units._game_unit(game).pieces == usual.pieces
