"""What users stored with one release opens in every later one. The files in tests/stored/ are never written again."""

import shutil

import sim
from sim.learning.bot_file import decoded
from tests.helpers import ROOT

STORED = ROOT / "tests" / "stored"


def test_a_stored_run_of_format_1_opens_whole(cli, folder):
    shutil.copytree(STORED / "format-1" / "run", "run")
    result = sim.load("run")
    assert [(arm.label, arm.games) for arm in result.arms] == [("baseline", 1000), ("goal=50", 1000)]
    assert result.differences[0].changes == {"goal": (100, 50)}
    assert result.differences[0].metrics["length.rounds"].significant
    assert cli("report", "run").status == 0
    assert (folder / "run/plots/forest-2p.png").exists()


def test_a_stored_gate_its_baseline_its_variant_and_its_sheet_of_format_1_still_work():
    gate = STORED / "format-1" / "gate.toml"
    assert [check.status for check in sim.gate(gate).checks] == ["passed", "passed"]
    moved = sim.gate(gate, set={"max_rounds": 5}).checks[0]
    assert moved.status == "failed"
    assert "max_rounds 10000 → 5" in moved.text


def test_stored_folders_open_and_play_again_from_their_own_copies(cli, folder):
    shutil.copytree(STORED / "folders-1", "kept")
    assert {study["name"] for study in sim.list_studies("kept")} == {"A dearer Mint", ""}
    stored, again = sim.load("kept/compare"), sim.run("kept/compare", games=2000)
    assert again.metrics["win.seat.1"] == stored.arms[0].metrics["win.seat.1"]
    assert sim.diff("kept/compare", "kept/compare").differences[0].metrics["score.margin"].high < 0.1  # being paired
    assert len(sim.load("kept/cards").cards) == 8
    assert cli("report", "kept/cards").status == 0
    assert (folder / "kept/cards/plots/worth-buildings.png").exists()
    assert sim.playtests("kept/compare", "kept/playtests.csv", games=100).agreements[0].games == 3


def test_a_stored_baseline_names_the_cell_that_has_changed():
    gate = STORED / "folders-1" / "gate.toml"
    assert sim.gate(gate).status == "passed"
    assert "buildings.mint.cost 3 → 30" in sim.gate(gate, set={"buildings.mint.cost": 30, "wage": 1}).checks[0].text


def test_a_stored_bot_that_knows_fewer_kinds_of_action_than_its_game_now_has_plays_as_it_did():
    found = sim.run(STORED / "bot-3" / "stalls.py", bots=str(STORED / "bot-3" / "stalls.bot"), games=2000).metrics
    assert found["win.seat.1"].value == 0.545


def test_a_stored_bot_of_format_6_plays_as_it_did():
    found = sim.run(STORED / "bot-8" / "pick.py", bots=str(STORED / "bot-8" / "pick.bot"), games=2000).metrics
    assert found["win.seat.1"].value == 0.677


def test_a_stored_bot_of_format_5_plays_as_it_did():
    found = sim.run(STORED / "bot-7" / "roads.py", bots=str(STORED / "bot-7" / "roads.bot"), games=2000).metrics
    assert found["win.seat.1"].value == 0.7315


def test_a_stored_bot_of_format_4_plays_as_it_did():
    found = sim.run("pig", bots=[str(STORED / "bot-6" / "pig.bot"), "hold"], games=2000).metrics
    assert found["length.actions"].value == 83.864


def test_a_stored_bot_of_format_3_keeps_its_format_when_it_is_trained_further(folder):
    game, start = STORED / "bot-3" / "stalls.py", STORED / "bot-5" / "stalls.bot"
    (folder / "further.bot").write_bytes(data := sim.train(game, start=start, effort=0.001, bots="random").training.bot)
    assert decoded(data, "").network.format == 3
    assert sim.run(game, bots="further.bot", games=2000).metrics["win.seat.1"].value == 0.749


def test_a_stored_bot_of_format_3_plays_as_it_did():
    found = sim.run(STORED / "bot-3" / "stalls.py", bots=str(STORED / "bot-5" / "stalls.bot"), games=2000).metrics
    assert found["win.seat.1"].value == 0.749


def test_a_stored_bot_of_format_2_plays_as_it_did():
    found = sim.run(STORED / "bot-3" / "stalls.py", bots=str(STORED / "bot-4" / "stalls.bot"), games=2000).metrics
    assert found["win.seat.1"].value == 0.749
