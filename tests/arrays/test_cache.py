"""An edit always takes effect, and two games never run each other's code."""

import os
import subprocess
import sys

import sim
from tests.helpers import game_file

WHO_WINS = "declare_winner(s, helpers.seat())\nreturn"


def winner(path):
    return 1 if sim.run(path, games=10).metrics["win.seat.1"].value == 1 else 2


def in_a_new_process(code, cache):
    environment = os.environ | {"BALANCE_SIM_CACHE": str(cache)}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True, check=True)
    return done.stdout.split()


def test_an_edit_to_the_game_a_helper_or_a_constant_takes_effect_at_once(folder):
    helpers = folder / "helpers.py"

    def rewrite(text):
        before = helpers.stat() if helpers.exists() else None
        helpers.write_text(text)
        if before:  # the same size and time, which is all that a .pyc looks at
            os.utime(helpers, ns=(before.st_atime_ns, before.st_mtime_ns))

    rewrite("SEATS = (0, 1)\ndef seat():\n    return SEATS[0]\n")
    path = game_file(folder, top="import helpers", apply=WHO_WINS)
    assert winner(path) == 1
    rewrite("SEATS = (0, 1)\ndef seat():\n    return SEATS[1]\n")
    assert winner(path) == 2
    rewrite("SEATS = (1, 0)\ndef seat():\n    return SEATS[1]\n")
    assert winner(path) == 1
    game_file(folder, top="import helpers", apply=WHO_WINS.replace("helpers.seat()", "1 - helpers.seat()"))
    assert winner(path) == 2


def test_cached_games_with_the_same_names_keep_their_own_rules_and_never_go_stale(folder):
    for seat in (0, 1):
        (folder / str(seat)).mkdir()
        (folder / str(seat) / "helpers.py").write_text(f"def seat():\n    return {seat}\n")
        game_file(folder / str(seat), top="import helpers", apply=WHO_WINS)
    code = "import sim, sys\nfor d in '{}': print(sim.run(d + '/game.py', games=9).metrics['win.seat.1'].value)\n"
    code += "print('numba' in sys.modules)"
    cache = folder / "cache"
    assert in_a_new_process(code.format("01"), cache) == ["1.0", "0.0", "True"]
    assert in_a_new_process(code.format("101"), cache) == ["0.0", "1.0", "0.0", "False"]
    (folder / "0" / "helpers.py").write_text("def seat():\n    return 1\n")
    assert in_a_new_process(code.format("0"), cache) == ["0.0", "False"]
    damaged = min(cache.glob("*.o"), key=lambda path: path.stat().st_size)
    damaged.write_bytes(damaged.read_bytes()[:-20])
    assert in_a_new_process(code.format("1"), cache) == ["0.0", "True"]


def test_a_cache_that_cannot_be_written_only_costs_time(folder, monkeypatch):
    (folder / "file").write_text("")
    monkeypatch.setenv("BALANCE_SIM_CACHE", str(folder / "file" / "cache"))
    assert winner(game_file(folder, apply="declare_winner(s, 7 - 6 * 1)\nreturn")) == 2


def test_changing_rules_compiles_nothing(caplog):
    sim.run("jim", games=10)
    with caplog.at_level("INFO", "sim"):
        sim.sweep("jim", {"circles.outer": [2, 4], "movable": ["any"], "bot.heuristic.block": [0, 2]}, games=10)
    assert caplog.messages == []


def test_sets_of_bits_work_on_a_processor_without_special_instructions(folder):
    pick = "nth_bit(rng.below(1 << 62) >> rng.below(62), rng.below(20)) + first_bit(rng.below(4))"
    path = game_file(folder, apply=f"action = 1 + ({pick}) % 5")
    code = "import llvmlite.binding as llvm\nllvm.get_host_cpu_features = llvm.FeatureMap\n"
    code += "llvm.get_host_cpu_name = lambda: 'generic'\nimport sim\n"
    code += f"print(sim.run('{path}', games=999, bots='random').metrics)"
    assert in_a_new_process(code, folder / "cache") == str(sim.run(path, games=999).metrics).split()
    assert sim.check(path, games=50).status == "passed"


def test_an_edit_compiles_only_the_entries_that_reach_it(folder, monkeypatch):
    monkeypatch.setenv("BALANCE_SIM_CACHE", str(folder / "cache"))
    bots, counts = "random:forbid=move", []
    for number in (31, 32):
        sim.run(game_file(folder, apply=f"action = {number} - 30"), bots=bots, games=10)
        counts.append(len(list((folder / "cache").glob("*.o"))))
    assert counts[1] == counts[0] + 1


OURS = """import sys, sim
from pathlib import Path
from sim.backends.layout import INT, Code
from sim.backends.routines import Unit
sim.__path__.append('.')
from sim.extra import cost
{}
print(Unit('test', {{'cost': (cost, Code((INT,), True))}}).routines('fast')['cost'](0))
"""
EXTRA = "import typing\nCard = typing.NamedTuple('Card', [(name, int) for name in '{}'.split()])\n"
EXTRA += "CARDS = (Card(1, 5), Card(2, 7))\ndef cost(at):\n    return CARDS[at].cost + {}\n"


def test_our_own_code_never_goes_stale_even_if_it_is_edited_while_it_runs(folder, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")

    def cost(fields="cost power", meanwhile=""):
        (folder / "extra.py").write_text(EXTRA.format(fields, 10))
        return in_a_new_process(OURS.format(meanwhile), folder / "cache")

    edit = f"Path('extra.py').write_text({EXTRA.format('cost power', 20)!r})"
    cost(meanwhile=edit)
    assert cost() == ["11"]
    assert cost("power cost") == ["15"]
