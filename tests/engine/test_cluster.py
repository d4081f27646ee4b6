"""A real Dask scheduler and worker processes, on loopback."""

import contextlib
import shutil
import socket
import subprocess
import sys
import time

import distributed
import pytest

import sim
from sim.engine.execution.cluster import Cluster
from sim.engine.execution.runner import Runner
from sim.experiments.options import Options
from sim.learning import bot_cache
from sim.studies.run import run
from tests.helpers import FIXTURES, GAUNTLET, game_file

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::DeprecationWarning")


@pytest.fixture
def cluster(tmp_path_factory):
    """Gives the scheduler's address, and a function that starts a worker in a folder of its own."""
    with contextlib.ExitStack() as stack:
        local = distributed.LocalCluster(n_workers=0, host="127.0.0.1", protocol="tcp", dashboard_address=None)
        stack.enter_context(local)
        client = stack.enter_context(distributed.Client(local, set_as_default=False))

        def start(count, before=""):
            words = [local.scheduler_address, "--nthreads=1", "--no-nanny", "--no-dashboard", "--host=127.0.0.1"]
            words += ["--dashboard-address=127.0.0.1:0"]
            command = [sys.executable, "-c", f"{before}\nfrom distributed.cli.dask_worker import main; main()", *words]
            home = tmp_path_factory.mktemp("worker")
            workers = [subprocess.Popen(command, cwd=home, stderr=subprocess.DEVNULL) for _ in range(count)]
            for worker in workers:
                stack.callback(worker.wait)
                stack.callback(worker.kill)
            client.wait_for_workers(count, timeout=120)
            return workers

        yield local.scheduler_address, start


def test_a_cluster_gives_the_local_figures_even_when_a_worker_dies(cluster, folder):
    address, start = cluster
    workers = start(2)
    for name in ("market.py", "market.csv"):
        shutil.copy(FIXTURES / name, folder)
    own = {"tries": ["cards.mill.worth=0"], "games": 50_000}
    assert sim.compare("market.py", scheduler=address, **own) == sim.compare("market.py", **own)
    grid = "market.py", {"cards.mill.worth": "0..1"}
    assert sim.sweep(*grid, games=500, scheduler=address) == sim.sweep(*grid, games=500)
    with pytest.raises(sim.PlayError, match="IndexError"):
        sim.run(game_file(folder, apply="s.score[action] = 0"), scheduler=address)

    def kill_one(done, planned, unit):
        if done > planned / 4 and workers[0].poll() is None:
            workers[0].kill()
            workers[0].wait()

    options = Options(games=30_000, bots="heuristic,racer,banker")
    with Runner(Cluster(address), kill_one) as remote, Runner() as local:
        assert run("jim", options, remote) == run("jim", options, local)
    assert workers[0].poll() is not None


def test_strategies_and_cards_on_a_cluster_are_the_local_ones(cluster, monkeypatch):
    monkeypatch.setattr("sim.experiments.strategies.search.TRIES", (1, 1))
    monkeypatch.setattr("sim.experiments.strategies.search.USUAL_TRIES", 1)
    address, start = cluster
    start(2)
    for study, game in ((sim.strategies, "circle.py"), (sim.cards, "fair.py")):
        options = {"bots": "random", "effort": 0.005, "games": 300}
        assert study(FIXTURES / game, scheduler=address, **options) == study(FIXTURES / game, **options)


def test_trainings_spread_over_a_cluster_and_give_the_local_bots(cluster, folder, monkeypatch):
    address, start = cluster
    start(2)
    path, options = game_file(folder), {"tries": ["goal=9"], "bots": "learned:effort=0.003", "games": 2000}
    monkeypatch.setattr(bot_cache, "_path", lambda key, kind: folder / "local" / f"{key}.{kind}")
    local = sim.compare(path, **options)
    monkeypatch.setattr(bot_cache, "_path", lambda key, kind: folder / "remote" / f"{key}.{kind}")
    monkeypatch.setattr("sim.learning.jobs.train_stage", None)  # so no stage can have been trained here
    assert sim.compare(path, scheduler=address, **options) == local
    files = [{file.name: file.read_bytes() for file in (folder / side).iterdir()} for side in ("local", "remote")]
    assert (len(files[0]), files[0]) == (17, files[1])
    with pytest.raises(sim.PlayError, match="training: IndexError"):
        sim.run(game_file(folder, apply="s.score[action] = 0"), bots="learned", scheduler=address)


def test_a_game_in_ordinary_python_gives_the_local_figures_with_every_kind_of_bot(cluster, folder, monkeypatch):
    address, start = cluster
    start(2)
    for bots, games in ((f"{GAUNTLET / 'hearts_bots.py'}", 300), ("random", 2000), ("mcts:sims=4", 8)):
        options = {"bots": bots, "games": games}
        assert sim.run(GAUNTLET / "hearts.py", scheduler=address, **options) == sim.run(
            GAUNTLET / "hearts.py", **options
        )
    path = game_file(folder, fields="log: list[int]", apply="s.log.append(action)")
    figures = []
    for side, where in (("local", {}), ("remote", {"scheduler": address})):
        monkeypatch.setattr(bot_cache, "_path", lambda key, kind, side=side: folder / side / f"{key}.{kind}")
        figures.append(sim.run(path, bots="learned:effort=0.003", games=2000, **where))
        monkeypatch.setattr("sim.learning.jobs.train_stage", None)
    assert figures[0] == figures[1]
    failing = game_file(folder, "failing", fields="log: list[int]", apply="s.log.pop(0) if s.score[0] > 8 else None")
    with pytest.raises(sim.PlayError, match="IndexError: pop from empty list"):
        sim.run(failing, scheduler=address)
    with pytest.raises(sim.PlayError, match="training: IndexError: pop from empty list"):
        sim.run(failing, bots="learned", scheduler=address)


def test_a_worker_of_another_version_is_refused(cluster):
    address, start = cluster
    start(1, "import sim.version; sim.version.VERSION = '0.0.1'")
    with pytest.raises(sim.InputError, match=r"has balance-sim 0\.0\.1 .* but this is balance-sim"):
        sim.run("pig", scheduler=address)


def test_an_unreachable_scheduler_is_refused(cli, monkeypatch):
    monkeypatch.setattr("sim.engine.execution.cluster.CONNECT_SECONDS", 1)
    with socket.socket() as ours:  # bound, so that nobody else is there, and never listening
        ours.bind(("127.0.0.1", 0))
        done = cli("run", "pig", "--scheduler", f"tcp://127.0.0.1:{ours.getsockname()[1]}")
    assert done.status == 2
    assert "no Dask scheduler can be reached" in done.err


def test_a_scheduler_that_dies_gets_a_message_and_no_traceback(folder):
    code = "import distributed, time\nlocal = distributed.LocalCluster(n_workers=1, threads_per_worker=1, "
    code += "processes=False, host='127.0.0.1', protocol='tcp', dashboard_address=None)\n"
    code += "print(local.scheduler_address, flush=True)\ntime.sleep(600)"
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True) as scheduler:
        words = ["run", "pig", "--games", "1e12", "--out", "out", "--scheduler", scheduler.stdout.readline().strip()]
        study = subprocess.Popen([sys.executable, "-m", "sim", *words], stderr=subprocess.PIPE, text=True)
        while study.poll() is None and not list(folder.glob("out/checkpoint/*.npz")):
            time.sleep(0.05)
        scheduler.kill()
    errors = study.communicate(timeout=120)[1]
    assert (study.returncode, "scheduler" in errors, "Traceback" in errors) == (4, True, False)
