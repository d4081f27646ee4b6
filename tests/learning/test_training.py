"""Training is repeatable, cached and resumable, and keeps its best checkpoint."""

import logging
import signal
import subprocess
import sys
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest

import sim
from sim.backends.llvm import cache
from sim.learning import bot_cache, jobs, training
from sim.learning.bot_file import decoded
from sim.learning.config import TrainConfig
from sim.learning.model import UNTRAINED
from sim.learning.schedule import Pace, tune_memory
from sim.learning.selection import select
from sim.learning.shard import SHARDS
from sim.learning.trainer import TOTALS, GameFailed, Trainer, new_tables
from tests.helpers import FIXTURES, arm, game_file, later

SMALL = {"effort": 0.005, "games": 20, "bots": "random"}


def trained(target="pig", **options):
    return sim.train(target, **SMALL | options).training.bot


@pytest.mark.parametrize("game", ["pig", "jim"])
def test_a_seed_gives_the_same_bot_on_any_number_of_threads(empty_bot_cache, game):
    bots = []
    for threads, seed in ((1, 0), (3, 0), (2, 1)):
        empty_bot_cache()
        bots.append(trained(game, threads=threads, seed=seed))
    assert bots[0] == bots[1] != bots[2]


def test_it_is_trained_once_for_each_code_rules_and_player_count(empty_bot_cache, folder, caplog):
    def trainings(target, **options):
        caplog.clear()
        bot_cache._recent.clear()
        with caplog.at_level(logging.INFO, "sim"):
            sim.run(target, bots="learned:effort=0.002", games=10, **options)
        return caplog.text.count("Training the learned bot")

    cached, path = empty_bot_cache(), game_file(folder, more="players=(2, 3)")
    assert [trainings(path), trainings(path, seed=5), trainings(path, set={"goal": 10})] == [1, 0, 0]
    assert [trainings(path, set={"goal": 9}), trainings(path, players=3)] == [1, 1]
    for file in cached.iterdir():
        file.write_bytes(file.read_bytes()[:-40])
    assert trainings(path) == 1
    assert trainings(game_file(folder, legal="moves.add(1)\nmoves.add(3)", more="players=(2, 3)")) == 1


def test_sim_train_makes_the_bot_that_bots_learned_plays(folder):
    sim.train("pig", **SMALL, seed=3).save("out")
    stored, cached = (sim.run("pig", bots=bot, games=500) for bot in ("out/learned.bot", "learned:effort=0.005:seed=3"))
    assert stored.metrics["length.actions"].value == cached.metrics["length.actions"].value


def test_an_interrupted_training_goes_on_from_its_last_stage(empty_bot_cache, monkeypatch):
    empty_bot_cache()
    unbroken = trained()
    empty_bot_cache()
    stages = []

    def stage(job, before, *more):
        stages.append(before.stage)
        if stages == [0, 1, 2, 3]:
            raise KeyboardInterrupt
        return training.train_stage(job, before, *more)

    monkeypatch.setattr(jobs, "train_stage", stage)
    with pytest.raises(sim.Interrupted):
        trained()
    assert trained() == unbroken
    assert stages == [0, 1, 2, 3, 3, 4, 5, 6, 7]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_sim_train_resumes_to_the_same_bot(folder, cli, empty_bot_cache, how):
    options = {"effort": 0.04, "seed": int(how), "games": 20, "bots": "hold"}
    rules = {"goal": 30 + int(how)}
    key = arm("pig", bots=f"learned:effort=0.04:seed={int(how)}", rules=rules).plan.models[0].key
    for stale in (cache.folder() / "learned").glob(f"{key}.*"):
        stale.unlink()
    words = [f"--{name}={value}" for name, value in options.items()]
    command = [sys.executable, "-m", "sim", "train", "pig", *words, f"--set=goal={rules['goal']}", "--out", "out"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while not bot_cache.find_state(key):
        assert process.poll() is None
        time.sleep(0.02)
    process.send_signal(how)
    assert process.wait(timeout=60) == (130 if how == signal.SIGINT else -how)
    assert not (folder / "out/learned.bot").exists()
    assert cli("train", "--resume", "out").status == 0
    empty_bot_cache()
    assert (folder / "out/learned.bot").read_bytes() == trained(**options, set=rules)


def finished(target, effort):
    job = arm(target, bots=f"learned:effort={effort}").plan.models[0].jobs[0]
    progress = training.begin(job)
    while progress.stage < job.stages:
        progress = training.train_stage(job, progress, 2, training.Progress())
    return job, progress


def test_a_collapse_at_the_end_of_training_is_not_kept():
    job, progress = finished("pig", 0.03)
    collapsed = replace(
        progress, checkpoints=(*progress.checkpoints[:-1], progress.checkpoints[-1]._replace(network=UNTRAINED))
    )
    network, history = select(job, collapsed, 2, training.Progress())
    assert 0 < history.kept < history.decisions
    assert network.weights.any()
    assert select(job, progress, 2, training.Progress())[1].kept == history.decisions


def test_a_bot_that_is_no_better_than_the_heuristic_says_so_and_plays_as_it_does(folder):
    """Only the heuristic knows the one winning move, so any departure from it loses."""
    top = "def setup(s, rules, rng):\n    s.key = rng.below(1 << 40)\n"
    top += "def knowing(s, rules, me, moves, rng):\n    return 1 + s.key.bit_count() % 2\n"
    top += "BOT = Bot(name='heuristic', choose=knowing)"
    apply = later("s.said - 1 == s.key.bit_count() % 2")
    path = game_file(folder, top=top, fields="key: int\nsaid: I8", apply=apply, more="players=(1, 1), setup=setup")
    result = sim.train(path, effort=0.002, games=100)
    assert result.findings[0].kind == "no_better"
    played = sim.run(path, bots="learned:effort=0.002", games=20_000)
    assert played.metrics["win.seat.1"].value == 1
    assert any("no better than the heuristic" in note for note in played.notes)


def test_sim_train_shows_a_curve_a_ladder_and_how_its_play_differs(cli, folder):
    short = "--effort", 0.004, "--seed", 0  # only some seeds surely gain in the second half
    done = cli("train", "pig", *short, "--bots", "hold:at=10,random", "--games", 2000, "--out", "out")
    assert done.status == 0
    result = sim.load("out")
    assert len(result.training.curve) == 8
    assert result.training.curve[0].edge.high < 0
    assert [(rung.against, rung.edge.low > 0.1) for rung in result.contests] == [("hold:at=10", True), ("random", True)]
    disagreement = result.training.departures[0]
    assert (disagreement.theirs, disagreement.ours) == ("hold", "roll")
    assert "'roll, risking 1" in disagreement.example
    assert "still improving" in done.out
    first, *_, last = result.training.curve
    assert first.entropy.low > last.entropy.high > 0
    assert 0 < last.explained_variance.low < last.explained_variance.high < 1
    assert "explained variance" in done.out
    assert {"learning-curve.png", "ladder.png"} <= {path.name for path in (folder / "out/plots").iterdir()}
    assert cli("train", "pig", "--effort", 0.002, "--out", "out").status == 2


def test_it_is_said_to_be_still_improving_just_when_it_surely_gained_late():
    results = [sim.train("pig", **SMALL | {"effort": 0.002, "seed": seed}) for seed in range(6)]
    histories = [decoded(result.training.bot, "").history for result in results]
    gained = [each.kept == each.decisions and each.late_gain.low > 0.005 for each in histories]
    assert ["still improving" in str(result) for result in results] == gained
    assert set(gained) == {True, False}


def test_training_from_a_file_starts_where_that_bot_stands(folder):
    (folder / "first.bot").write_bytes(trained(effort=0.05))
    further = sim.train("pig", start="first.bot", effort=0.001, bots="hold", games=4000)
    assert further.training.curve[0].decisions == 0
    assert further.contests[0].edge.low > -0.1
    assert sim.train("pig", effort=0.001, bots="hold", games=4000).contests[0].edge.high < -0.1
    first, second = (decoded(bot, "").network.keys for bot in (trained(effort=0.05), further.training.bot))
    assert list(second[: len(first)]) == list(first)


def test_a_game_that_fails_in_training_gives_the_authors_traceback(folder):
    path = game_file(folder, apply="s.score[s.score[0] // 4] += 0")
    with pytest.raises(sim.PlayError, match="failed while the learned bot was training: IndexError") as caught:
        sim.run(path, bots="learned:effort=0.002")
    assert isinstance(caught.value.__cause__, IndexError)


def test_the_same_game_is_blamed_on_any_number_of_threads(folder):
    """It fails in about every other shard, so several threads fail at once."""
    path = game_file(folder, apply="s.score[2 * (rng.below(200) == 0)] += 0")
    job = arm(path, bots="learned").plan.models[0].jobs[0]

    def blamed(seed, threads):
        trainer = Trainer(job.plan, new_tables(UNTRAINED.keys, UNTRAINED.weights), job.format, seed)
        trainer.tuning.steps, trainer.tuning.averaging = 24, 1.0
        with pytest.raises(GameFailed) as caught, trainer.batches(threads) as train:
            train(20)
        return caught.value.deal, tuple(caught.value.actions)

    games = [{blamed(seed, threads) for threads in (1, 2, 8)} for seed in range(10)]
    assert all(len(each) == 1 for each in games)
    assert len({deal % SHARDS for ((deal, _),) in games}) > 1


def test_a_heuristic_that_observes_is_still_told_of_each_action(folder):
    """The rival's first action is not kept in the state, and only the observer can repeat it."""
    top = "class Me(BaseParams):\n    seen = remember(int)\n"
    top += "def watch(s, rules, me, action):\n    me.seen = action\n"
    top += "def repeat(s, rules, me, moves, rng):\n    return me.seen or moves[rng.below(2)]\n"
    top += "BOT = Bot(name='heuristic', choose=repeat, observe=watch, params=Me)\n"
    top += "def hide(s, rules, seat):\n    s.first = 0\ndef refill(s, rules, seat, rng):\n    s.first = rng.roll(2)"
    apply = "if s.player == 1:\n    declare_winner(s, int(action == s.first))\n    return\ns.first = action"
    path = game_file(folder, top=top, fields="first: I8", apply=apply, more="hide=hide, refill=refill")
    assert sim.run(path, bots="random,learned:effort=0.01", rotate=False).metrics["win.seat.2"].low > 0.97


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        ("train jim --players 2-3", "one player count"),
        ("train pig --effort 0", "effort"),
        ("train pig --from none.bot", "none.bot: cannot be read"),
        ("train pig --set bot.learned.effort=2", "--effort and --seed set the training"),
        ("run pig --bots mcts:guide=hold", "give auto, learned or the name of a .bot file"),
        ("run pig --bots mcts:effort=2", "effort is for the training of guide=learned"),
        ("run pig --bots a.bot:effort=2", "is trained already"),
    ],
)
def test_bad_input_is_refused_before_any_training(cli, words, problem):
    done = cli(*words.split())
    assert (done.status, problem in done.err) == (2, True), done.err


@pytest.mark.parametrize("command", ["check --games 100", "audit --effort 0.01", "replay --explain"])
def test_the_other_commands_train_it_just_once(cli, empty_bot_cache, command):
    empty_bot_cache()
    name, *more = command.split()
    done = cli(name, FIXTURES / "offers.py", *more, "--players", 2, "--bots", "learned:effort=0.002", "--no-report")
    assert done.status == 0, done.out + done.err
    assert done.err.count("the learned bot for") == 1


@pytest.mark.parametrize(
    ("garbage", "past", "unknowns", "expected"),
    [
        (1e6, 0, 0, (0.95, False, False)),
        (1e6, 0.01, 0, (0, False, False)),
        (3e6, 0.01, 0, (0.95, False, False)),
        (3e6, 1, 0, (0.95, True, False)),
        (3e6, 0.5, 0.5, (0.95, True, True)),
    ],
)
def test_a_slow_memory_is_mostly_left_out_along_with_what_would_then_leak(garbage, past, unknowns, expected):
    counts = {"seatings": 1, "remembered": 1, "garbage": garbage, "with_past": past, "with_unknowns": unknowns}
    pace, tuning = Pace(counts.get(name, 0) for name in TOTALS), SimpleNamespace(counts_positions=False)
    tune_memory(tuning, TrainConfig(), pace, pace, 0.5)
    assert (tuning.forgetting, tuning.skips_memory, tuning.skips_effects) == expected
    tune_memory(tuning, TrainConfig(), pace, pace, 0.99)
    assert tuning.forgetting == 0
