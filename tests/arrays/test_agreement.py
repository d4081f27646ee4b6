"""An author's code gives Python's answer, or an error at their own line."""

import importlib
import sys
from dataclasses import replace

import pytest

import sim
from sim.backends.arrays import operators
from tests.arrays import programs
from tests.helpers import game_file, near, position


def test_generated_programs_agree_with_cpython():
    outcomes = programs.explore(40)
    assert outcomes["programs"] >= 34
    assert outcomes["the same answer"] > 5 * outcomes["stopped at a limit"]
    assert outcomes["both raise"] > 0


def test_the_generator_would_notice_numbas_own_arithmetic(monkeypatch, tmp_path):
    monkeypatch.setenv("BALANCE_SIM_CACHE", str(tmp_path))
    monkeypatch.delitem(operators.OPERATORS, "invert")
    with pytest.raises(AssertionError, match="and not"):
        programs.compare("def program(s):\n    s.whole[0] = 6 & ~s.t\n")


@pytest.mark.parametrize(
    "lines",
    [
        "s.whole[0], s.whole[1], s.real[0] = 7 & ~(s.a > 0), 5 >> 64 + s.t, 0.5 * 2 ** -(s.a % 3)",
        "s.whole[0] = (1 << s.a % 64 | 1 << 63).bit_count() + ((FULL - s.a % 9) // 7 % 1000)",
        "s.real[0], s.real[1] = (FULL - s.b % 9) / 2**64, round(2.675 + s.a % 3, 2) + round(0.125 * (s.a % 9), 2)",
        "s.whole[0] = any([note(s, k) >= 0 for k in range(3)]) + less(second=note(s, 1), first=note(s, 2))",
        "_total, _item, k = 5, 6, 2; s.whole[0] = sum(k * _total + _item for k in range(k))",
        "s.whole[0] = wrap64(s.a * 0x9E3779B97F4A7C15 + (s.b << 70)) >> 3 ^ (s.a * 6364136223846793005 + 1) % 2**64",
        "s.whole[0] = sum(k for k in range(sum(k for k in range(s.a % 4))))",
        "s.whole[0] = TABLE[-1 - s.t] + sum(each for each in (s.t, 1 << s.a % 64, 3))",
    ],
)
def test_each_known_trap_gives_pythons_answer(lines):
    assert programs.compare(f"def program(s):\n    {lines}\n")["the same answer"] == 40


PASCAL = """row = local_ints(6)
row[0] = 1
for step in range(4):
    new = local_ints(6)
    for k in range(5):
        new[k] += row[k]
        new[k + 1] += row[k]
    row = new
    if step == 1:
        second = new
s.x = 10 * row[2] + second[1]"""


def test_a_scratch_array_in_a_loop_is_new_each_time(folder):
    session = position(game_file(folder, fields="x: int", apply=PASCAL), mode="checked")
    session.advance(1)
    assert session.state.x == 62


BOARD = """FULL = 2**64 - 1
RANKS = [255 << 8 * rank for rank in range(8)]
def north(squares):
    return squares << 8 & FULL"""
MARCH = """s.pawns = north(s.pawns) | 1 << rng.below(8)
s.free[s.player] = ~s.pawns & FULL
s.last = -1 if s.pawns & RANKS[7] == 0 else max(members(s.pawns))
assert s.pawns.bit_count() + s.free[s.player].bit_count() == 64
action = 10 * (s.pawns >= 2**63)"""


def test_a_board_of_64_squares_lives_in_int_fields(folder):
    path = game_file(folder, top=BOARD, fields="pawns: int\nlast: int\nfree: Array[int] = array(2)", apply=MARCH)
    assert sim.check(path, games=200).status == "passed"
    actions = sim.run(path, games=20_000).metrics["length.actions"]
    assert actions.low - 0.1 < 7 + 8 < actions.high + 0.1  # seven steps north, after a wait for the last file
    assert sim.run(path, bots="learned:effort=0.001,mcts:sims=5", games=10).arms[0].games == 10


def test_a_rare_game_that_needs_the_top_bit_is_played_again_with_room_for_it(folder):
    apply = "s.held = 1 << (63 if rng.below(20_000) == 0 else 5)\ndeclare_winner(s, int(s.held > 99))\nreturn"
    path = game_file(folder, fields="held: int", apply=apply)
    first, again = (sim.run(path, games=400_000, threads=threads).metrics["win.seat.2"] for threads in (2, 1))
    assert first == again
    assert near(first, 1 / 20_000)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("action = 3**39 * (action + 5) // 3**39", r"line 13: a whole number has outgrown its 64 bits.*\n +action = 3"),
        ("action = round(3 ** (1 - action))", "line 13: a whole number to a negative power"),
        ("action = int(math.sqrt(1 - action))", "ValueError: "),
        ("action = int(math.inf * action)", "OverflowError: cannot convert float infinity"),
        ("action = Kind(action)", "ValueError: 2 is not a valid Kind"),
        ("if action == 1: bonus = 1\naction = bonus", "UnboundLocalError"),
    ],
)
def test_what_has_no_answer_here_stops_the_study(folder, line, message):
    path = game_file(folder, top="import enum, math\nKind = enum.IntEnum('Kind', 'ONE')", apply=line)
    with pytest.raises(sim.PlayError, match=message):
        sim.run(path, games=100)


def test_the_line_of_an_error_follows_an_edit_that_compiles_nothing(folder):
    for blank in (0, 3):
        path = game_file(folder, top="\n" * blank, apply="action = 5**27 * (action + 5) // 5**27")
        with pytest.raises(sim.PlayError, match=f"line {12 + blank}:"):
            sim.run(path, games=10)


def test_a_field_is_its_enum_member(folder):
    top = "import enum\nMood = enum.IntEnum('Mood', 'CALM CROSS', start=0)"
    path = game_file(folder, top=top, fields="mood: Mood", apply="action *= 10 * (s.mood is Mood.CALM)")
    assert sim.run(path, games=50).metrics["length.actions"].value == 1
    never = game_file(folder, "never", top=top, apply="action = 10 * (action is not Mood.CROSS)")
    assert sim.run(never, games=50).metrics["length.actions"].value == 1  # as in Python, a number is no member


@pytest.mark.parametrize(("fields", "blank"), [("pass", "Tile.BLANK"), ("tile: Tile", "s.tile")])
def test_an_enums_own_operator_is_honoured(folder, fields, blank):
    top = "import enum\nclass Tile(enum.IntEnum):\n    BLANK = 0\n    def __add__(self, other): return 0"
    apply = f"declare_winner(s, 0 if rng.below(50) else {blank} + 1)\nreturn"
    assert sim.run(game_file(folder, top=top, fields=fields, apply=apply), games=500).metrics["win.seat.1"].value == 1


def test_a_global_that_the_rules_write_to_is_refused(folder):
    path = game_file(folder, top="    def check(self): STEP[0] = self.goal\nSTEP = [10]", apply="action = STEP[0]")
    with pytest.raises(sim.InputError, match="`STEP` was changed while the study was under way"):
        sim.sweep(path, {"goal": [11, 10]}, games=10)


@pytest.fixture
def notebook(folder, monkeypatch):
    """A game in a module that was imported in the ordinary way."""
    top = "SEATS = [0]\ndef first(): return SEATS[0]\ndef second(): return 1\npick = first"
    game_file(folder, "imported_game", top=top, apply="declare_winner(s, pick())\nreturn")
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield importlib.import_module("imported_game")
    del sys.modules["imported_game"]


@pytest.fixture
def nothing_verified(folder, monkeypatch):
    sim.run("pig", games=1)  # loads the engine from the usual cache
    monkeypatch.setenv("BALANCE_SIM_CACHE", str(folder / "cache"))
    monkeypatch.setattr("sim.engine.crosscheck._agreed", set())


def winner(game):
    return 2 - sim.run(game, games=10).metrics["win.seat.1"].value


def test_redefining_a_helper_or_a_constant_takes_effect_on_the_same_game(notebook):
    assert winner(notebook.GAME) == 1
    notebook.SEATS[0] = 1
    assert winner(notebook.GAME) == 2
    notebook.SEATS = [0]
    assert winner(notebook.GAME) == 1
    notebook.pick = notebook.second
    assert winner(notebook.GAME) == 2
    notebook.second.__code__ = notebook.first.__code__  # as autoreload does
    assert winner(notebook.GAME) == 1


def test_a_reloaded_module_plays_its_new_code_and_one_that_is_only_edited_is_stopped(
    notebook, folder, nothing_verified
):
    path = folder / "imported_game.py"
    assert winner(notebook.GAME) == 1
    path.write_text(path.read_text().replace("return SEATS[0]", "return 1 - SEATS[0]"))
    with pytest.raises(sim.PlayError, match=r"not the same compiled and as plain Python: after apply, s\.winners is 2"):
        winner(replace(notebook.GAME))
    assert winner(importlib.reload(notebook).GAME) == 2


def test_the_plain_replay_is_done_once_for_each_version(folder, monkeypatch, nothing_verified):
    replayed = []
    monkeypatch.setattr("sim.engine.crosscheck.compare_games", lambda arm, *_: replayed.append(arm.game.name))
    for step, goal in ((7, 10), (7, 12), (8, 10)):
        sim.run(game_file(folder, apply=f"action = {step}"), games=10, set={"goal": goal})
    sim.run("pig", games=10)
    assert replayed == ["race", "race"]


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are lazy from Python 3.14")
def test_an_annotation_may_name_what_comes_later_or_never(folder):
    top = "    pace: Pace = rule('slow', 'How fast')\n"
    top += "    cards: tuple[Card, ...] = sheet('cards.csv', 'Cards', most=2)\n"
    top += "    @derived()\n    def twice(self) -> Steps: return Steps(2)\n"
    top += "import enum, typing\nPace = enum.IntEnum('Pace', 'SLOW FAST')\n"
    top += "class Card(Row):\n    name: str = column('Name')\n"
    top += "class Steps(typing.NamedTuple):\n    n: int\n"
    top += "def step(s: State, rules: OnlyForMypy) -> Nothing: return rules.twice.n"
    path = game_file(folder, top=top, fields="seat: Seat", apply="action = 5 * step(s, rules) + s.seat.coins")
    path.write_text(path.read_text().replace("def legal", "class Seat(Record):\n    coins: int\ndef legal"))
    (folder / "cards.csv").write_text("name\nace\n")
    assert sim.run(path, games=10, set={"pace": "fast"}).metrics["length.actions"].value == 1
