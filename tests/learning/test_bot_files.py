"""A .bot file is data: it plays the same everywhere, and a wrong one is refused with the cause."""

import io
import json
import os
import pickle
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from sim.learning.bot_file import LARGEST_BOT, decoded
from sim.learning.format1.action_features import GAIN_ROWS, HASHED_ROWS
from tests.helpers import ROOT, game_file

STORED = ROOT / "tests" / "stored" / "bot-1"
PIG = (STORED / "pig.bot").read_bytes()


def parts(data=PIG):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return json.loads(archive.read("bot.json")), archive.read("weights.f16")


def packed(header, weights):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("bot.json", json.dumps(header))
        archive.writestr("weights.f16", weights)
    return data.getvalue()


def changed(**values):
    header, weights = parts()
    return packed(header | values, weights)


def with_feature(place, value):
    features = parts()[0]["features"]
    features[0][place] = value
    return changed(features=features)


def test_a_stored_bot_of_format_1_plays_the_games_that_it_did():
    assert (
        sim.replay("pig", 3, bots=[STORED.joinpath("pig.bot").as_posix(), "hold"], explain=True).split("\n")[1:]
        == ((STORED / "game-3.txt").read_text("utf-8").splitlines()[1:])
    )
    gated = sim.gate(STORED / "gate.toml")
    assert [check.status for check in gated.checks] == ["passed", "passed"]
    assert "version of learned" not in gated.model_dump_json()


def test_a_stored_bot_that_tried_out_actions_beside_its_heuristic_still_does(monkeypatch):
    monkeypatch.chdir(STORED.with_name("bot-2"))
    assert decoded(Path("offers.bot").read_bytes(), "").network.weights[GAIN_ROWS:HASHED_ROWS].any()
    figures = sim.run("offers.py", players=2, bots="offers.bot", games=20_000).metrics
    assert {name: figures[name].value for name in ("uses.gamble", "win.seat.1")} == json.loads(
        Path("figures.json").read_text("utf-8")
    )


def test_it_plays_the_same_games_on_a_processor_without_wide_vectors(tmp_path):
    code = "import sim, sim.backends.llvm.cache as cache\n"
    code += "cache.processor = lambda: ('generic', '')\n"
    code += f"print(sim.run('pig', bots={str(STORED / 'pig.bot')!r}, games=20_000).metrics['length.actions'].value)"
    elsewhere = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"BALANCE_SIM_CACHE": str(tmp_path)}
    )
    assert (
        float(elsewhere) == sim.run("pig", bots=str(STORED / "pig.bot"), games=20_000).metrics["length.actions"].value
    )


@pytest.mark.parametrize(
    ("make", "problem"),
    [
        (lambda: b"", "damaged"),
        (lambda: PIG[: len(PIG) // 2], "damaged"),
        (lambda: PIG[:5000] + bytes([PIG[5000] ^ 1]) + PIG[5001:], "damaged"),
        (lambda: pickle.dumps({"weights": []}), "not a bot that `sim train` wrote"),
        (lambda: bytes(LARGEST_BOT + 1), "larger than the limit of 20 MB"),
        (lambda: packed(parts()[0], bytes(LARGEST_BOT + 128)), "its weights.f16 is larger than the limit"),
        (lambda: packed(parts()[0], parts()[1][:-128]), "rows of weights"),
        (lambda: packed(parts()[0], b"\x00\x7e" + parts()[1][2:]), "a weight is not a number"),
        (lambda: changed(format=7), "format 7 is newer"),
        (lambda: changed(follows=True), "follows a heuristic"),
        (lambda: changed(shape=None), "shape"),
        (lambda: with_feature(0, [10**6, 0]), "feature 1 is out of range"),
        (lambda: with_feature(0, [0]), "feature 1 is out of range"),
    ],
)
def test_a_damaged_or_oversized_file_is_refused(cli, folder, make, problem):
    (folder / "bad.bot").write_bytes(make())
    done = cli("run", "pig", "--bots", "bad.bot")
    assert (done.status, "bad.bot" in done.err, problem in done.err) == (2, True, True), done.err


@settings(max_examples=60)
@given(
    st.integers(1, 8), st.one_of(st.integers(-(2**70), 2**70), st.integers(-2, 70), st.floats(), st.text(max_size=2))
)
def test_whatever_a_feature_holds_the_file_is_refused_or_plays(tmp_path_factory, place, value):
    path = tmp_path_factory.mktemp("bots") / "odd.bot"
    path.write_bytes(with_feature(place, value))
    try:
        decoded(path.read_bytes(), "odd.bot")
    except sim.InputError as error:
        assert "damaged" in str(error)
    else:
        assert sim.run("pig", bots=str(path), games=5, set={"max_actions": 500}).arms[0].games == 5


def test_a_bot_for_another_game_or_player_count_is_refused(folder):
    def race(**parts):
        return game_file(folder, **{"more": "players=(2, 3)"} | parts)

    judged = {"top": "def f(s, r, values): pass", "more": "players=(2, 3), evaluate=f"}
    sim.train(race(**judged), effort=0.001, games=10, bots="random").save("out")
    for target, options, problem in (
        (lambda: "pig", {}, "it was trained for race, not pig"),
        (race, {"players": 3}, "it was trained for 2 players, not 3"),
        (race, {}, "lost `evaluate`"),
    ):
        with pytest.raises(sim.InputError, match=problem):
            sim.run(target(), bots="out/learned.bot", **options)
    before = sim.run(race(**judged), bots="out/learned.bot", games=100).metrics
    judged["top"] += "\ndef one(s, r, me, m, rng): return 1\nB = Bot(name='heuristic', choose=one)"
    assert sim.run(race(**judged), bots="out/learned.bot", games=100).metrics == before


def test_a_bot_of_format_1_is_refused_once_the_state_has_changed(folder):
    text = (STORED.with_name("bot-2") / "offers.py").read_text("utf-8")
    (folder / "offers.py").write_text(text.replace("    offer: int\n", "    offer: int\n    luck: int\n"), "utf-8")
    with pytest.raises(sim.InputError, match="there is 'luck: int' where there was 'nothing'"):
        sim.run("offers.py", bots=str(STORED.with_name("bot-2") / "offers.bot"))


def test_training_on_from_a_bot_of_format_1_migrates_its_skill(folder):
    def against_holding(effort, **start):
        trained = sim.train("pig", effort=effort, bots="hold", games=20_000, **start)
        return parts(trained.training.bot)[0]["format"], trained.contests[0].edge

    formats, migrated = zip(*(against_holding(0.003, start=STORED / "pig.bot", seed=seed) for seed in range(3)))
    assert set(formats) == {6}
    assert min(edge.low for edge in migrated) > max(-0.02, against_holding(0.003)[1].high)


def damaged_format_2(**parts):
    data = io.BytesIO()
    with zipfile.ZipFile(STORED.with_name("bot-4") / "stalls.bot") as source, zipfile.ZipFile(data, "w") as archive:
        for name in source.namelist():
            archive.writestr(name, parts.get(name.partition(".")[0], bytes)(source.read(name)))
    return data.getvalue()


@pytest.mark.parametrize(
    ("parts", "problem"),
    [
        ({"keys": lambda keys: keys[:-8]}, "rows of weights"),
        ({"keys": lambda keys: keys[:-3]}, "damaged"),
        ({"keys": lambda keys: keys[:-8] + keys[:8]}, "two of its inputs have one key"),
        ({"weights": lambda weights: b"\x00\x7c" + weights[2:]}, "a weight is not a number"),
        ({"bot": lambda text: text.replace(b'"sharpness":', b'"sharpness":-')}, "sharpness"),
    ],
)
def test_a_damaged_file_of_format_2_is_refused(parts, problem):
    with pytest.raises(sim.InputError, match=problem):
        decoded(damaged_format_2(**parts), "bad.bot")


@pytest.mark.parametrize("spec", ["bots/My Pig.BOT:mistakes=0.1", "mcts:sims=2:guide=bots\\My Pig.BOT"])
def test_a_variant_file_names_a_bot_beside_itself(folder, spec):
    (folder / "variants/bots").mkdir(parents=True)
    shutil.copy(STORED / "pig.bot", folder / "variants/bots/My Pig.BOT")
    (folder / "variants/v.toml").write_text(f"game = 'pig'\nbots = ['{spec}', 'random']")
    assert sim.run("variants/v.toml", games=200).metrics["win.bot.random"].high < 0.2
