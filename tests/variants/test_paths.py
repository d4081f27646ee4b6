"""A path in a file is relative to that file, wherever it stands, and also in the files that we write."""

import shutil

import pytest

import sim
from sim.inputs.shell import command_line
from tests.helpers import POSIX, ROOT, arm, game_file

pytestmark = pytest.mark.usefixtures("blank_images")

DECK = "name,copies\nswitch,12\nshift,14\nspin,14\nsync,8\nsuspend,8\nstage,{}\n"


@pytest.fixture
def two_decks(folder):
    (folder / "sub").mkdir()
    (folder / "cards.csv").write_text(DECK.format(16))
    (folder / "sub/cards.csv").write_text(DECK.format(2))
    return folder


def test_a_sheet_under_rules_or_in_a_gate_is_the_one_beside_the_file(two_decks):
    (two_decks / "sub/v.toml").write_text('game = "agents"\n[rules]\nsheets.cards = "cards.csv"')
    assert arm("sub/v.toml").changes == {"cards.stage.copies": 2}
    check = '[[check]]\ntarget = "agents"\nset = { "sheets.cards" = "cards.csv" }\nmetric = "stalls"\nmax = 0.999'
    (two_decks / "sub/gate.toml").write_text(check)
    assert sim.gate("sub/gate.toml", games=5).arms[0].changes == {"cards.stage.copies": 2}


def test_a_bot_file_in_a_gates_settings_is_the_one_beside_it(two_decks):
    shutil.copy(ROOT / "tests/stored/bot-1/pig.bot", "sub")
    check = '[[check]]\ntarget = "pig"\nset = { bots = "pig.bot" }\nmetric = "stalls"\nmax = 0.5'
    (two_decks / "sub/gate.toml").write_text(check)
    assert sim.gate("sub/gate.toml").status == "passed"


def test_init_copies_the_sheet_that_was_set_and_keeps_every_setting(two_decks, cli):
    cli("init", "agents", "mine", "--set", "sheets.cards=sub/cards.csv", "--set", "bot.heuristic.mistakes=0.5")
    shutil.rmtree("sub")
    played = arm("mine/agents.toml", bots=None)
    assert (played.changes, played.players[0].params.mistakes) == ({"cards.stage.copies": 2}, 0.5)


def test_the_files_that_we_write_move_with_their_project(folder, cli, monkeypatch):
    (folder / "project").mkdir()
    monkeypatch.chdir("project")
    game_file(folder / "project")
    cli("init", "game.py", "mine")
    cli("tune", "game.py", "--vary", "goal=3..4", "--goal", "length.rounds<=9", "--games", 500, "--out", "fix")
    monkeypatch.chdir(folder)
    (folder / "project").rename("moved")
    assert [arm(f"moved/{file}").rules.goal for file in ("mine/race.toml", "fix/tuned.toml")] == [10, 4]


@pytest.mark.parametrize("path", [r"C:\Users\me\cards.csv", r"data\new.csv"])
def test_backslashes_in_toml_get_a_hint(folder, path):
    (folder / "v.toml").write_text(f'game = "agents"\n[sheets]\ncards = "{path}"')
    with pytest.raises(sim.InputError, match="a backslash begins an escape"):
        arm("v.toml")


@POSIX
@pytest.mark.parametrize("words", ["rules loop.toml", "run loop.py", "run pig --out loop.py", "report loop.py"])
def test_a_loop_of_links_gets_a_message(folder, cli, words):
    for name in ("loop.toml", "loop.py"):
        (folder / name).symlink_to(name)
    done = cli(*words.split())
    assert (done.status, "Traceback" in done.err) == (2, False)


def test_a_command_for_windows_has_only_double_quotes():
    words = [
        "sim",
        "run",
        r"C:\my games\a.toml",
        "--bots",
        "a,b",
        "--set",
        "x[1]=2",
        "--try",
        'n="a;b"',
        "d e\\",
        "a=1",
    ]
    expected = r'sim run "C:\my games\a.toml" --bots "a,b" --set "x[1]=2" --try "n=""a;b""" "d e\\" a=1'
    assert command_line(words, windows=True) == expected
