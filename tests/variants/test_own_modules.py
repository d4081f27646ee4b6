"""A designer's files may have the names of our packages."""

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


def test_a_game_may_be_called_sim(folder):
    assert sim.run(game_file(folder, "sim"), games=10).arms[0].games == 10


def test_beside_a_file_named_sim_a_game_gets_our_names_and_its_own(folder, caplog):
    (folder / "sim.py").write_text("from sim import first_bit\ndef pick():\n    return first_bit(2)\ndef deal(): ...\n")
    path = game_file(folder, top="from sim import pick", apply=SECOND_WINS)
    assert sim.run(path, games=10).metrics["win.seat.2"].value == 1
    assert "`deal` is ours, not your sim.py's" in caplog.text


def test_a_script_named_sim_is_not_run_by_a_game_that_takes_nothing_from_it(folder):
    (folder / "sim.py").write_text("raise SystemExit('my old script')\n")
    assert sim.run(game_file(folder), games=10).arms[0].games == 10
