"""A designer's files may have the names of our packages."""

import importlib
import subprocess
import sys

import pytest

import sim
from tests.helpers import game_file

SECOND_WINS = "declare_winner(s, pick())\nreturn"


def test_a_strategies_file_in_the_working_folder_does_not_hide_our_bots(folder):
    (folder / "strategies.py").write_text("raise SystemExit('my old script')\n")
    code = "import sim; print(sim.run('pig', bots='hold,mcts:sims=2', games=4).arms[0].games)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "4\n"


def test_a_game_imports_its_own_strategies_file_even_if_ours_is_loaded(folder):
    import strategies.pig  # noqa: F401

    (folder / "strategies.py").write_text("def pick():\n    return 1\n")
    path = game_file(folder, top="from strategies import pick", apply=SECOND_WINS)
    assert sim.run(path, bots="greedy", games=10).metrics["win.seat.2"].value == 1


def test_a_bot_in_a_file_named_strategies_is_checked_like_any_authors(folder):
    bot = "from sim import Bot\ndef choose(s, rules, me, moves, rng):\n    return moves[s.score[2]]\n"
    (folder / "strategies.py").write_text(bot + "BOT = Bot(name='mine', choose=choose)\n")
    with pytest.raises(sim.PlayError, match="index 2 is outside"):
        sim.run("pig", bots="strategies.py", games=10)


def test_a_helper_with_a_null_byte_far_into_it_is_named(folder):
    (folder / "helper.py").write_text("x = 1\n" * 2000 + "# \0\n")
    with pytest.raises(sim.InputError, match=r"helper\.py: .*null bytes"):
        sim.run(game_file(folder, top="import helper"), games=10)


def test_a_game_may_be_called_sim(folder):
    assert sim.run(game_file(folder, "sim"), games=10).arms[0].games == 10


def test_a_script_named_sim_is_not_run_by_a_game_that_takes_nothing_from_it(folder):
    (folder / "sim.py").write_text("raise SystemExit('my old script')\n")
    assert sim.run(game_file(folder), games=10).arms[0].games == 10


COIN = """from dataclasses import dataclass
from sim import *
@dataclass(frozen=True)
class Heads: ...
@dataclass(frozen=True)
class Tails: ...
class State(BaseState):
    heads: bool
def setup(s, rules, rng):
    s.heads = rng.below(2) == 0
def legal(s, rules, moves):
    moves.add(Heads())
    moves.add(Tails())
def apply(s, rules, action, rng):
    declare_winner(s, 0 if isinstance(action, Heads) == s.heads else 1)
GAME = Game(name="coin", players=(2, 2), rules=BaseRules, state=State, setup=setup, legal=legal, apply=apply)
"""
CALLER = """from coin import Heads
from sim import Bot
def choose(view, rules, me, moves, rng):
    return next(action for action in moves if isinstance(action, Heads) == view.heads)
BOT = Bot(name="caller", choose=choose)
"""


@pytest.fixture
def coin(folder):
    (folder / "bots").mkdir()
    for name, text in {"coin.py": COIN, "caller.py": CALLER, "bots/caller.py": CALLER}.items():
        (folder / name).write_text(text)
    (folder / "second.py").write_text("import coin, dataclasses\nGAME = dataclasses.replace(coin.GAME, name='x')\n")


@pytest.mark.usefixtures("coin", "blank_images")
@pytest.mark.parametrize(("game", "bot"), [("coin.py", "caller.py"), ("second.py", "bots/caller.py")])
def test_a_bot_that_imports_its_game_gets_the_games_own_classes_even_in_a_stored_study(game, bot):
    assert sim.run(game, bots=bot, games=200, out="out").metrics["win.seat.1"].value == 1
    assert sim.run("out", games=200).metrics["win.seat.1"].value == 1


@pytest.mark.usefixtures("coin")
def test_so_does_a_bot_for_a_game_that_was_imported_or_has_been_edited(folder, monkeypatch):
    monkeypatch.syspath_prepend(folder)
    monkeypatch.delitem(sys.modules, "coin", raising=False)
    assert sim.run(importlib.import_module("coin").GAME, bots="caller.py", games=200).metrics["win.seat.1"].value == 1
    for edit in ("", "# edited\n", ""):
        (folder / "coin.py").write_text(COIN + edit)
        assert sim.run("coin.py", bots="caller.py", games=200).metrics["win.seat.1"].value == 1


@pytest.mark.usefixtures("coin")
def test_a_bot_with_the_classes_of_another_copy_of_the_game_is_refused(folder):
    (folder / "copy_of_coin.py").write_text(COIN)
    with pytest.raises(
        sim.InputError, match=r"caller.py, line 4: this Heads is not the game's own, but that of .*coin"
    ):
        sim.run("copy_of_coin.py", bots="caller.py", games=200)


def test_a_game_may_have_the_name_of_a_package_that_we_use(folder):
    command = [sys.executable, "-P", "-m", "sim", "run", game_file(folder, "rich"), "--games", "10", "--no-report"]
    assert "win.seat.1" in subprocess.check_output(command, text=True)
