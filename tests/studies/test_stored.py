"""A week of studies: each keeps its inputs, is played again as it was, and is compared with any other."""

import html
import json
import re
import shlex
import shutil

import pytest

import sim
from sim.experiments.options import Options
from sim.plugins.catalog import game_names
from sim.variants.arms import make_arm
from sim.variants.input_copies import InputCopies
from sim.variants.rules import everything
from sim.variants.variant import load_variant
from tests.helpers import FIXTURES, ROOT

OLD = ROOT / "tests" / "stored" / "format-1" / "run"


@pytest.fixture
def fair(folder):
    """A designer's own game, with its sheet, a helper and a variant."""
    shutil.copy(FIXTURES / "fair.csv", folder)
    text = (FIXTURES / "fair.py").read_text().replace("rng.roll(6)", "rng.roll(SIDES)")
    (folder / "fair.py").write_text(text.replace("from sim import", "from dice import SIDES\nfrom sim import"))
    (folder / "dice.py").write_text("SIDES = 6\n")
    (folder / "mine.toml").write_text("game = 'fair.py'\n[rules]\ngoods.bell.bonus = 3\n")
    return folder


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_a_folder_plays_its_code_sheets_and_rules_as_they_were(fair):
    then = sim.run("mine.toml", games=2000, set={"goods.drum.bonus": 0}, out="monday")
    edit(fair / "dice.py", "6", "2")
    edit(fair / "fair.csv", "Apple,2,1", "Apple,2,9")
    (fair / "mine.toml").unlink()
    shutil.move("monday", "moved")
    assert sim.run("moved", games=2000).metrics == then.metrics != sim.run("fair.py", games=2000).metrics


@pytest.mark.parametrize("game", game_names())
def test_the_copy_of_an_installed_game_gives_its_rules_at_every_player_count(folder, game):
    variant = Options(bots="random", copies=(kept := InputCopies())).variant(game)
    for name, data in kept.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    for players in variant.source.game.players:
        copy = make_arm(load_variant("inputs/variant.toml"), players)
        assert everything(copy.rules) == everything(make_arm(variant, players).rules)


def test_the_pages_command_plays_a_comparison_again_after_its_files_have_gone(fair, cli):
    words = ["compare", "fair.py", "mine.toml", "--try", "goods.drum.bonus=5", "--games", 900, "--seed", 4]
    then = cli(*words, "--out", "week/a", "--json").json()
    (again,) = re.findall(r"as it was.*?<code>(.*?)</code>", (fair / "week/a/report.html").read_text("utf-8"))
    for name in ("fair.py", "fair.csv", "mine.toml"):
        (fair / name).unlink()
    now = cli(*shlex.split(html.unescape(again))[1:], "--json", "--no-report").json()
    assert [arm["metrics"] for arm in now["arms"]] == [arm["metrics"] for arm in then["arms"]]


def test_init_restores_a_copy_that_can_be_edited_without_touching_the_study(fair, cli):
    then = sim.run("mine.toml", games=500, out="monday")
    edit(fair / "dice.py", "6", "2")
    assert cli("init", "monday", "back").status == 0
    assert sim.run("back/fair.toml", games=500).metrics == then.metrics
    edit(fair / "back/dice.py", "6", "2")
    assert sim.run("back/fair.toml", games=500).metrics != then.metrics == sim.run("monday", games=500).metrics


def test_a_study_that_replaces_another_leaves_none_of_its_inputs(fair):
    sim.run("fair.py", games=100, out="out")
    sim.run("out", games=100, out="out", overwrite=True)
    assert sim.run("out", games=100).metrics == sim.load("out").metrics
    sim.run("pig", games=100, out="out", overwrite=True)
    assert [path.name for path in (fair / "out/inputs").rglob("*")] == ["variant.toml"]


def test_a_note_that_names_a_file_outside_its_folder_never_has_it_deleted(fair):
    sim.run("pig", games=100, out="out")
    edit(fair / "out/study.json", "inputs/variant.toml", "inputs/../../dice.py")
    sim.run("pig", games=100, out="out", overwrite=True)
    assert (fair / "dice.py").exists()


def test_diff_gives_the_figures_of_a_comparison_and_names_the_cell(fair, cli):
    sim.run("fair.py", games=4000, out="a")
    sim.run("mine.toml", games=4000, out="b", name="louder bell")
    (expected,) = sim.compare("fair.py", "mine.toml", games=4000).differences
    result = sim.diff("a", "b", markdown="change.md")
    assert result.differences[0].metrics == expected.metrics
    assert result.differences[0].changes == {"goods.bell.bonus": (1, 3)}
    assert "are paired" in result.notes[0]
    assert "Changed: goods.bell.bonus: 1 → 3" in (fair / "change.md").read_text("utf-8")
    assert cli("diff", "b", "a", "--json").json()["differences"][0]["changes"] == {"goods.bell.bonus": [3, 1]}


def test_diff_sees_an_edit_to_the_games_own_sheet_and_code(fair):
    sim.run("fair.py", games=100, out="a")
    edit(fair / "fair.csv", "Apple,2,1", "Apple,2,9")
    edit(fair / "dice.py", "6", "2")
    sim.run("fair.py", games=100, out="b")
    assert list(sim.diff("a", "b").differences[0].changes) == ["game code", "goods.apple.bonus"]


def test_diff_says_when_it_cannot_pair_and_then_finds_nothing_in_noise(folder):
    sim.run("pig", games=3000, out="a")
    sim.run("pig", games=5000, seed=1, out="b")
    result = sim.diff("a", "b")
    assert "not paired" in result.notes[0]
    assert not any(change.significant for change in result.differences[0].metrics.values())
    sim.run("tictactoe", games=10, out="c")
    with pytest.raises(sim.InputError, match="2-player pig against 2-player tictactoe"):
        sim.diff("a", "c")


def test_a_released_folder_is_listed_played_and_compared_as_far_as_it_allows(folder, cli):
    shutil.copytree(OLD, "runs/old")
    old = sim.load("runs/old")
    done = cli("run", "runs/old", "--games", 1000, "--seed", old.seed, "--out", "runs/new", "--name", "again")
    assert "no copy of its inputs" in done.err
    assert sim.load("runs/new").metrics["win.seat.1"].value == old.metrics["win.seat.1"].value
    assert "did not keep its totals" in sim.diff("runs/old", "runs/new").notes[0]
    (folder / "runs/broken").mkdir()
    (folder / "runs/broken/summary.json").write_text("[")
    listed = {each["folder"][5:]: each for each in cli("studies", "runs", "--json").json()}
    assert [listed["old"]["command"], listed["new"]["name"]] == ["compare", "again"]
    assert "not a summary" in listed["broken"]["result"]


def test_the_index_never_replaces_a_designers_own(folder, cli):
    sim.run("pig", games=10, out="runs/a")
    (folder / "runs/index.html").write_text("mine")
    assert cli("studies", "runs").status == 2
    assert (folder / "runs/index.html").read_text() == "mine"


def test_a_comparison_opens_with_its_change_and_the_games_own_largest_effects(folder, cli):
    cli("init", "heist", "mine")
    edit(folder / "mine/snafus.csv", "drugged,,,1,", "drugged,,,6,")
    first, second, *_ = cli(
        "compare", "heist", "mine/heist.toml", "--games", 8000, "--bots", "heuristic", "--no-report"
    ).out.splitlines()
    assert first == "Changed: snafus.president.bedroom.detection: 1 → 6"
    assert re.match(r"• With snafus.president.bedroom.detection=6, “[^”]*SNAFU[^”]*president bedroom” falls by", second)


def test_a_gate_shows_was_now_and_the_edited_cell_and_its_commands_work(fair, cli):
    checks = "".join(
        f"[[check]]\ntarget = 'fair.py'\nmetric = '{metric}'\n{bound}\n"
        for metric, bound in (("end.shared", "drift = 0.02"), ("stalls", "max = 0.01"))
    )
    (fair / "gate.toml").write_text(checks)
    sim.gate("gate.toml", update=True)
    edit(fair / "fair.csv", "Apple,2,1", "Apple,2,9")
    failed, passed = sim.gate("gate.toml", markdown="gate.md").checks
    assert (failed.status, passed.status) == ("failed", "passed")
    assert failed.changed == passed.changed == ["goods.apple.bonus 1 → 9"]
    assert failed.was.value == pytest.approx(1 / 6, abs=0.01)
    assert (passed.was.value, passed.reproduce) == (0, "")
    assert f"    To accept it: {failed.accept}" in (fair / "gate.md").read_text("utf-8")
    again = json.loads(cli(*shlex.split(failed.reproduce)[1:], "--json", "--no-report").out)
    assert again["arms"][0]["metrics"]["end.shared"]["value"] == pytest.approx(failed.estimate.value)
    assert cli(*shlex.split(failed.accept)[1:]).status == 0
    assert sim.gate("gate.toml").status == "passed"
