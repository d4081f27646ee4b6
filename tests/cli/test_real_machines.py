"""Signals, pipes, folders in use, and numbers too large to mean anything."""

import errno
import json
import os
import subprocess
import sys
import time
from xml.etree import ElementTree

import pytest

import sim
from sim.output import folders
from tests.helpers import COIN, POSIX, game_file

SIM = [sys.executable, "-m", "sim"]


def gate_file(folder, check):
    (folder / "gate.toml").write_text(f"[[check]]\ntarget = '{COIN}'\nmetric = 'win.seat.1'\n{check}")
    return "gate.toml"


def listing(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@POSIX
def test_sigterm_stops_a_gate_like_ctrl_c_and_it_still_writes_junit(folder):
    words = ["gate", gate_file(folder, "max = 0.5"), "--games", "1e12", "--junit", "gate.xml", "--out", "out"]
    process = subprocess.Popen([*SIM, *words], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    while not list(folder.glob("out/checkpoint/*.npz")):
        assert process.poll() is None
        time.sleep(0.02)
    process.terminate()
    assert "--resume out" in process.communicate(timeout=60)[1]
    (case,) = ElementTree.parse("gate.xml").iter("testcase")
    assert (process.returncode, case[0].tag) == (130, "error")
    assert float(case.get("time")) >= 0


def test_a_gate_that_cannot_start_replaces_an_earlier_pass(folder, cli):
    assert cli("gate", gate_file(folder, "max = 0.51"), "--junit", "gate.xml", "--no-report").status == 0
    assert float(next(ElementTree.parse("gate.xml").iter("testcase")).get("time")) > 0
    assert cli("gate", gate_file(folder, "max = 1" + "0" * 400), "--junit", "gate.xml", "--no-report").status == 2
    assert next(ElementTree.parse("gate.xml").iter("testsuite")).get("errors") == "1"


@pytest.mark.parametrize(("check", "status"), [("max = 0.9", 0), ("max = 0.1", 1)])
def test_a_closed_pipe_changes_neither_the_status_nor_the_files(folder, check, status):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*SIM, "gate", gate_file(folder, check), "--out", "out"], stdout=writer, stderr=writer)
    os.close(writer)
    assert (done.returncode, (folder / "out/report.html").exists()) == (status, True)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_output_that_finds_no_room_gets_a_message(folder):
    with open("/dev/full", "w") as full:
        done = subprocess.run([*SIM, "games"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.splitlines()) == (
        4,
        ["error: the machine failed: [Errno 28] No space left on device"],
    )


def test_piped_json_is_utf_8_whatever_the_code_page(folder):
    words = ["run", game_file(folder, more="summary='Война'"), "--games", "9", "--json", "--no-report"]
    printed = subprocess.check_output([*SIM, *words], env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert json.loads(printed.decode("utf-8"))["games"]["race"]["summary"] == "Война"


@pytest.mark.parametrize("more", [[], ["--overwrite"]])
def test_a_folder_in_use_is_refused(folder, more):
    with folders.claimed(folder / "out", "first", False):
        done = subprocess.run([*SIM, "run", "pig", "--games", "9", "--out", "out", *more], capture_output=True)
    assert (done.returncode, b"another study is writing" in done.stderr) == (2, True)


def test_overwrite_leaves_nothing_stale_and_keeps_the_users_own_files(folder, cli):
    cli("tune", COIN, "--vary", "first=500..501", "--goal", "stalls<=0.5", "--games", 500, "--out", "out")
    (folder / "out/plots/mine.png").write_text("mine")
    assert "tuned.toml" in listing(folder / "out")
    cli("gate", gate_file(folder, "max = 0.9"), "--out", "out", "--overwrite")
    cli("gate", "gate.toml", "--out", "fresh")
    assert listing(folder / "out").keys() == {*listing(folder / "fresh"), "plots/mine.png"}


@pytest.mark.parametrize(
    ("where", "error"),
    [
        ("sim.output.page.page_text", OSError(errno.ENOSPC, "full")),
        ("sim.output.progress._Pace.log", KeyboardInterrupt()),
    ],
)
def test_an_overwrite_that_does_not_finish_destroys_nothing(folder, cli, monkeypatch, where, error):
    def fail(*_):
        raise error

    cli("gate", gate_file(folder, "max = 0.9"), "--out", "out")
    before = listing(folder / "out")
    with monkeypatch.context() as patch:
        patch.setattr(where, fail)
        assert "--resume out" in cli("gate", gate_file(folder, "max = 0.8"), "--out", "out", "--overwrite").err
    assert {name: data for name, data in listing(folder / "out").items() if "checkpoint" not in name} == before
    assert cli("gate", "--resume", "out").status == 0
    assert sim.load("out").checks[0].max == 0.8


def test_resume_is_not_offered_if_no_checkpoint_could_be_saved(folder, cli, monkeypatch):
    def fsync(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", fsync)
    done = cli("run", "pig", "--games", 9, "--out", "out")
    assert (done.status, "--resume" in done.err, "Traceback" in done.err) == (4, False, False)


def test_a_csv_that_is_open_in_a_spreadsheet_costs_no_results(folder, cli, monkeypatch):
    def replace(source, target, real=os.replace):
        if os.path.basename(target) == "metrics.csv":
            raise PermissionError
        real(source, target)

    monkeypatch.setattr("os.replace", replace)
    assert cli("gate", gate_file(folder, "max = 0.9"), "--out", "out").status == 0
    assert {"new-metrics.csv", "summary.json", "report.html"} <= listing(folder / "out").keys()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run pig --games 100.000", "ambiguous"),
        ("sweep pig --vary goal=1.." + "9" * 40, "more than 20 digits"),
        ("run pig --set goal=" + "9" * 5000, "is not a number"),
        ("run pig --set goal=" + "9" * 400, "out of range"),
        ("rules deep.toml", "more than 20 parts"),
    ],
    ids=range(5),
)
def test_an_absurd_input_gets_a_message(folder, cli, words, message):
    (folder / "deep.toml").write_text("game = 'pig'\n[rules]\n" + "a." * 3000 + "a = 1")
    done = cli(*words.split())
    assert (done.status, message in done.err) == (2, True)


def test_an_option_that_does_nothing_says_so(folder, cli):
    done = cli("gate", gate_file(folder, "max = 0.9"), "--tension")
    assert (done.status, "No such option" in done.err) == (2, True)
    with pytest.raises(TypeError, match=r"check\(\) has no use for 'precision'"):
        sim.check("pig", precision=0.01)
    assert "--games does nothing" in cli("replay", "tictactoe", "--games", 5).err
