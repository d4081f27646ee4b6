import gc
import json
import os
from types import SimpleNamespace

import hypothesis
import pytest

from sim.cli import invoke
from sim.variants.bot_specs import default_bot, written_bot

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
hypothesis.settings.load_profile("seeded")
gc.set_threshold(20_000)


def pytest_addoption(parser):
    parser.addoption("--record", action="store_true", help="write the recorded playthroughs again")


@pytest.fixture(autouse=True)
def one_core(request, monkeypatch):
    """Test workers fill the cores already. A test that names its threads, or starts a process, still gets them all."""
    if "PYTEST_XDIST_WORKER" in os.environ and not request.node.get_closest_marker("all_cores"):
        for module in ("sim.forks", "sim.engine.execution.workers"):
            monkeypatch.setattr(f"{module}.usable_cores", lambda: 1)


DEFAULTING = ["variants.arms", "studies.compare", "studies.audit.study", "studies.playtests.study"]


@pytest.fixture(autouse=True, scope="session")
def untrained_bots():
    """A test that names no bot is about something else, so it gets one that needs no training."""
    with pytest.MonkeyPatch.context() as patch:
        for module in DEFAULTING:
            patch.setattr(f"sim.{module}.default_bot", written_bot)
        yield


@pytest.fixture(autouse=True)
def default_bots(request, monkeypatch):
    for module in DEFAULTING if request.node.get_closest_marker("default_bots") else ():
        monkeypatch.setattr(f"sim.{module}.default_bot", default_bot)


def pytest_runtest_logfinish():
    """What outlives a test is mostly the compilers' caches, which the collector need not search again and again."""
    gc.collect()
    gc.freeze()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def brief_crosscheck(monkeypatch):
    """For a test of another part of `sim check`, which would compare compiled and plain play for seconds."""
    monkeypatch.setattr("sim.studies.check.study.PLAIN_SECONDS", 0.05)


@pytest.fixture
def blank_images(monkeypatch):
    """For tests that write reports and never look at a picture. Each plot is still built, but not rendered."""
    images = {"png": b"", "svg": b'<svg xmlns="http://www.w3.org/2000/svg"/>'}
    monkeypatch.setattr("sim.output.drawing.rendered", lambda canvas, missing: images)


@pytest.fixture
def cli(folder, capsys):
    """Runs a `sim` command in an empty folder, and gives its status and output."""

    def run(*words):
        capsys.readouterr()
        status = invoke([str(word) for word in words])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err, json=lambda: json.loads(out))

    return run
