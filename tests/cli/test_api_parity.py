"""The API and the commands offer the same options."""

import inspect

import pytest
import typer

import sim
from sim.api import Common
from sim.cli import app
from sim.experiments.own_options import NOT_TAKEN

pytestmark = pytest.mark.usefixtures("blank_images")

COMMANDS = typer.main.get_command(app).commands
ONLY_PRINTING = {"json", "open", "no_report", "watch"}
IN_PYTHON = {"metric": {"metrics"}, "goal": {"goals"}, "targets": {"baseline", "variants"}}


@pytest.mark.parametrize("name", [name for name in COMMANDS if name in sim.__all__])
def test_a_command_and_its_function_take_the_same_options(name):
    keywords = set(inspect.signature(getattr(sim, name)).parameters)
    if "options" in keywords:
        keywords = keywords - {"options"} | Common.__annotations__.keys() - set(NOT_TAKEN.get(name, ()))
    options = {word for each in COMMANDS[name].params for word in IN_PYTHON.get(each.name, {each.name})}
    assert options - ONLY_PRINTING == keywords


def test_out_writes_the_commands_folder_and_keeps_an_earlier_one(folder):
    result = sim.run("pig", games=100, out="study", metrics=["win.seat"])
    assert sim.load("study").arms == result.arms
    assert result.focus == ["win.seat.1", "win.seat.2"]
    assert (folder / "study/report.html").exists()
    with pytest.raises(sim.InputError, match="already holds"):
        sim.run("pig", games=200, out="study")
    assert sim.run("pig", games=200, out="study", overwrite=True).arms == sim.load("study").arms


def test_an_interrupted_call_is_resumed_by_the_same_call(folder, cli, monkeypatch):
    def interrupt(self, done, planned, unit):
        if done:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(sim.Interrupted):
        patch.setattr("sim.engine.execution.runner.Runner.keep_watch", interrupt)
        sim.run("pig", games=50_000, out="study")
    assert "started from Python" in cli("run", "--resume", "study").err
    assert sim.run("pig", games=50_000, resume="study").arms == sim.run("pig", games=50_000).arms


def test_replay_gives_the_commands_text(cli):
    printed = cli("replay", "pig", "--pick", "shortest", "--games", 50, "--boards", "end", "--seat", 2).out
    assert sim.replay("pig", pick="shortest", games=50, boards="end", seat=2) + "\n" == printed


def test_gate_writes_the_ci_files(folder):
    (folder / "gate.toml").write_text("[[check]]\ntarget = 'pig'\nmetric = 'stalls'\nmax = 0.5\n")
    sim.gate("gate.toml", junit="gate.xml", markdown="gate.md")
    assert 'tests="1"' in (folder / "gate.xml").read_text()
    assert "| passed |" in (folder / "gate.md").read_text()
