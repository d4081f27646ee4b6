import os
import time

import pytest

from tests.helpers import game_file


def saved(folder, ahead, **parts):
    os.utime(game_file(folder, **parts), (time.time() + ahead,) * 2)


@pytest.fixture
def saves(monkeypatch):
    """What the designer does each time that the watch falls idle. After the last, they press Ctrl-C."""
    from sim.cli import watching

    wait, steps = watching._wait, []

    def idle(*args):
        if not steps:
            raise KeyboardInterrupt
        steps.pop(0)()
        wait(*args)

    monkeypatch.setattr(watching, "_wait", idle)
    return steps


def test_it_shows_an_error_keeps_watching_and_says_what_changed(cli, folder, saves):
    path = game_file(folder)
    saves += [lambda: saved(folder, 5, apply="oops("), lambda: saved(folder, 10, apply="action += 2 * s.player")]
    done = cli("run", path, "--watch", "--games", 2000)
    assert done.status == 130
    assert "error:" in done.err and done.err.count("Watching") == 3
    assert "shorter" in done.out.partition("Since the last save:")[2]
    assert not (folder / "reports").exists()


def test_the_bot_is_carried_over_and_trained_on_only_a_little(cli, folder, saves, monkeypatch):
    from sim.learning import jobs

    begin, started = jobs.begin, []
    monkeypatch.setattr(jobs, "begin", lambda job: started.append(job) or begin(job))
    monkeypatch.setattr("sim.learning.bot_cache.find_bot", lambda key: None)
    path = game_file(folder)
    saves += [lambda: started.clear() or saved(folder, 5, apply="action += s.player")]
    cli("run", path, "--watch", "--bots", "learned:effort=0.02", "--games", 100)
    assert started and all(job.start and job.effort <= 0.01 for job in started)
