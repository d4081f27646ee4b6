import json
from types import SimpleNamespace

import hypothesis
import pytest

from sim.cli import invoke

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
hypothesis.settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--record", action="store_true", help="write the recorded playthroughs again")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def brief_twins(monkeypatch):
    """For a test of another part of `sim check`, which would compare compiled and plain play for seconds."""
    monkeypatch.setattr("sim.studies.check.study.PLAIN_SECONDS", 0.05)


@pytest.fixture
def cli(folder, capsys):
    """Runs a `sim` command in an empty folder, and gives its status and output."""

    def run(*words):
        capsys.readouterr()
        status = invoke([str(word) for word in words])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err, json=lambda: json.loads(out))

    return run
