"""Ctrl-C, kill -9 and a full disk lose no finished game."""

import errno
import json
import shutil
import signal
import subprocess
import sys
import time

import pytest

import sim
from tests.helpers import FIXTURES, POSIX, game_file

pytestmark = pytest.mark.usefixtures("blank_images")

SAVING_OFTEN = """
import sim.cli, sim.engine.execution.checkpoint as checkpoint
checkpoint.SECONDS_BETWEEN_SAVES = 0.1
sim.cli.main()
"""

INTERRUPTED_IN_A_FINALIZER = """
import signal, sim.cli, sim.output.progress as progress

class Litter:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)

litter = [Litter()]
progress._Pace.log = lambda *_: litter.clear()
sim.cli.main()
"""


def started(folder, *words):
    """A `sim` process that has saved some games."""
    command = [sys.executable, "-c", SAVING_OFTEN, *map(str, words), "--out", "out", "--json"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    while not list(folder.glob("out/checkpoint/*.npz")):
        assert process.poll() is None, process.communicate()
        time.sleep(0.02)
    return process


@POSIX
def test_ctrl_c_reports_the_games_that_were_finished(folder):
    process = started(folder, "run", "jim", "--bots", "heuristic", "--games", "1e9")
    process.send_signal(signal.SIGINT)
    out, err = process.communicate(timeout=60)
    summary = json.loads(out)
    (arm,) = summary["arms"]
    assert (process.returncode, summary["partial"], arm["stopped"]) == (130, True, "interrupted")
    assert sim.run("jim", games=arm["games"]).model_dump()["arms"][0]["metrics"] == arm["metrics"]
    assert sim.load("out").partial
    assert "--resume out" in err


@POSIX
def test_resuming_gives_the_figures_of_an_unbroken_study(folder, cli):
    words = ["compare", "jim", "--bots", "heuristic", "--try", "stock=4", "--precision", "1.5pp", "--threads", 1]
    unbroken = cli(*words, "--json", "--no-report").json()
    for how in (signal.SIGINT, signal.SIGKILL):
        process = started(folder, *words)
        process.send_signal(how)
        process.communicate(timeout=60)
        resumed = cli("compare", "--resume", "out", "--json")
        assert resumed.status == 0
        assert resumed.json() | {"repeat": ""} == unbroken | {"repeat": ""}
        assert not (folder / "out/checkpoint").exists()
        shutil.rmtree(folder / "out")


def test_a_signal_that_lands_in_a_finalizer_still_stops_the_study(folder):
    command = [sys.executable, "-c", INTERRUPTED_IN_A_FINALIZER, "run", "pig", "--games", "1e12", "--no-report"]
    done = subprocess.run(command, capture_output=True, timeout=120)
    assert (done.returncode, b"Traceback" in done.stderr) == (130, False)


def interrupted(cli, monkeypatch, *words):
    def progress(self, done, planned, unit):
        if done > 1000:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("sim.output.progress._Pace.log", progress)
        done = cli(*words, "--out", "out", "--json")
    assert done.status == 130
    return done.json()


def test_resuming_plays_only_what_is_left(folder, cli, monkeypatch):
    words = "run", game_file(folder), "--games", "2M"
    finished = interrupted(cli, monkeypatch, *words)["arms"][0]["games"]
    asked = []
    monkeypatch.setattr("sim.output.progress._Pace.log", lambda self, done, planned, unit: asked.append(planned))
    assert cli(*words, "--resume", "out").status == 0
    assert set(asked) == {2_000_000 - finished}


def test_an_interrupted_sweep_keeps_the_points_that_it_had_played(folder, cli, monkeypatch):
    monkeypatch.setattr("sim.studies.sweep.AT_ONCE", 2)
    words = "sweep", game_file(folder), "--vary", "goal=3..9", "--games", 400
    kept = interrupted(cli, monkeypatch, *words)["arms"]
    whole = cli(*words, "--json", "--no-report").json()["arms"]
    assert kept[:2] == whole[:2]
    assert kept[-1]["stopped"] == "interrupted"
    assert len(kept) < len(whole)


def test_ctrl_c_after_the_last_game_still_offers_to_resume(folder, cli, monkeypatch):
    def summing_up(series):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("sim.studies.run.estimates_of", summing_up)
        done = cli("run", "pig", "--games", 100, "--out", "out")
    assert (done.status, "sim run --resume out" in done.err) == (130, True)
    assert cli("run", "--resume", "out", "--json").json()["arms"][0]["games"] == 100


def test_a_study_that_is_sized_by_its_learned_bot_resumes_after_its_first_games(folder, cli, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    words = "cards", FIXTURES / "fair.py", "--effort", 0.004, "--json"
    with monkeypatch.context() as patch:
        patch.setattr("sim.experiments.cards.worths.Valuer.survey", stop)
        stopped = cli(*words, "--out", "out")
    assert (stopped.status, stopped.json()["cards"]) == (130, [])
    assert "interrupted before any card was valued" in cli("report", "out").out
    assert cli("cards", "--resume", "out", "--json").json()["cards"] == cli(*words, "--no-report").json()["cards"] != []


def test_resuming_is_refused_after_a_change(folder, cli, monkeypatch):
    words = "run", game_file(folder), "--games", "2M"
    interrupted(cli, monkeypatch, *words)
    assert "the rules have changed" in cli(*words, "--set", "goal=9", "--resume", "out").err
    assert "the options have changed" in cli(*words, "--seed", 1, "--resume", "out").err
    game_file(folder, apply="action = 1")
    refused = cli("run", "--resume", "out")
    assert refused.status == 2
    assert "the code of the game or of a bot has changed" in refused.err


def test_a_full_disk_leaves_no_half_written_file_and_can_be_resumed(folder, cli, monkeypatch):
    writes = []

    def fsync(descriptor):
        writes.append(descriptor)
        if len(writes) > 2:
            raise OSError(errno.ENOSPC, "No space left on device")

    sim.run("pig", games=1)
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", fsync)
        full = cli("run", "pig", "--games", 50_000, "--out", "out", "--json")
    assert full.status == 4
    assert "No space left" in full.err
    assert not list(folder.rglob("*.tmp"))
    assert cli("run", "--resume", "out").status == 0
    assert json.loads((folder / "out/summary.json").read_text())["arms"] == full.json()["arms"]


LISTS = "hand: list[int]"
BUSY = "while True:\n    for x in range(50 * rules.goal):\n        s.round ^= x * x % (action + 6) // 9"
RARELY_BUSY = BUSY.replace("True", "rng.below(20_000) == 0 or s.hand") + "\n    s.hand = s.hand or [1]"
WHEN_STUCK = """
import os, signal, sys, threading, time, sim.cli

def watch():
    # A thread that stays at one instruction of our call, or in the game's own file, is in the author's loop.
    last = None
    while True:
        now = {(f, f.f_lasti * ("game.py" not in f.f_code.co_filename)) for f in sys._current_frames().values()
               if f.f_code.co_qualname == "Compiled.__call__" or "game.py" in f.f_code.co_filename}
        if last and now & last:
            return os.kill(os.getpid(), signal.SIGTERM)
        last = now
        time.sleep(0.5)

threading.Thread(target=watch, daemon=True).start()
sim.cli.main()
"""


@POSIX
@pytest.mark.parametrize(
    ("parts", "said"),
    [
        ({"fields": LISTS, "apply": BUSY}, "game.py, line 12: it was stopped here"),
        ({"fields": LISTS, "apply": RARELY_BUSY}, "game.py, line 12: it was stopped here"),
        ({"apply": BUSY}, "game.py, line 12: it was stopped here"),
        ({"top": "def f(n): return n and f(n - 1) + f(n - 1)", "apply": "f(99)"}, "line 4: it was stopped here"),
        ({"top": "while True: pass"}, "game.py, line 4: it was stopped here"),
        (
            {"top": "R = [*range(9999)]", "apply": "[0 for a in R for b in R for c in R if a * b % (c + 1) < 0]"},
            "was ended",
        ),
    ],
    ids=["at once", "on a worker", "arrays", "recursion", "plain Python", "no counted loop"],
)
def test_a_signal_ends_a_study_inside_an_authors_endless_loop_and_names_it(folder, parts, said):
    command = [sys.executable, "-c", WHEN_STUCK, "run", game_file(folder, **parts), "--games", "1M", "--no-report"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, said in done.stderr, "Traceback" in done.stderr) == (130, True, False), done.stderr
