"""The product works when it is installed away from the checkout, read-only, and run from an empty folder."""

import json
import os
import shutil
import subprocess
import sys

from tests.helpers import ROOT

FIVE = "jim", "heist", "agents", "telltale", "blalil"


def pip(*words):
    subprocess.run(
        [sys.executable, "-m", "pip", *map(str, words), "-q", "--no-deps", "--no-build-isolation"], check=True
    )


def contents(site):
    """Without the notes of how it was installed, and the compiled modules."""
    files = (path for part in ("sim", "strategies", "bin") for path in (site / part).rglob("*") if path.is_file())
    return {path.relative_to(site): path.read_bytes() for path in files if path.suffix != ".pyc"} | {
        "entry points": next(site.glob("*.dist-info/entry_points.txt")).read_text()
    }


def test_a_copy_installed_from_a_wheel_or_from_git_plays_every_game_and_a_new_one(tmp_path):
    source, site, empty = tmp_path / "source", tmp_path / "site", tmp_path / "empty"
    for name in ("sim", "strategies"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    for words in ("init", "add .", "-c user.name=test -c user.email=test@example.org commit -m all"):
        subprocess.run(["git", *words.split()], cwd=source, check=True, capture_output=True)
    pip("install", "--no-compile", "--target", tmp_path / "from-git", f"git+{source.as_uri()}")
    pip("wheel", source, "-w", tmp_path)
    pip("install", "--target", site, *tmp_path.glob("*.whl"))
    assert contents(site) == contents(tmp_path / "from-git")
    shutil.rmtree(source)
    installed = {path: path.stat().st_mtime_ns for path in site.rglob("*")}
    for path in installed:
        path.chmod(path.stat().st_mode & ~0o222)

    def python(*words):
        environment = os.environ | {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": "1"}
        return subprocess.check_output([sys.executable, *words], cwd=empty, env=environment, text=True)

    empty.mkdir()
    assert python("-c", "import sim, strategies; print(sim.__file__, strategies.__file__)").count(str(site)) == 2
    python(site / "bin/sim", "new", "mine")
    python(site / "bin/sim", "new", "duel", "--template", "battler")
    assert "Ask" in python(site / "bin/sim", "guide")
    assert len(list(site.glob("strategies/trained/*.bot"))) == len(FIVE)
    for target in (*FIVE, "mine.py"):
        report = [] if target == "mine.py" else ["--bots", "heuristic", "--no-report"]
        assert (
            json.loads(python(site / "bin/sim", "run", target, "--games", "50", "--json", *report))["arms"][0]["games"]
            == 50
        )
    assert len(list(empty.glob("reports/runs/*/report.html"))) == 1
    assert {
        path: path.stat().st_mtime_ns for path in site.rglob("*")
    } == installed  # root can write in spite of the modes


def test_another_package_adds_a_game_and_a_bot_through_entry_points(tmp_path):
    shutil.copy(ROOT / "tests/fixtures/offers.py", tmp_path)
    (tmp_path / "offers-1.dist-info").mkdir()
    (tmp_path / "offers-1.dist-info/METADATA").write_text("Metadata-Version: 2.1\nName: offers\nVersion: 1\n")
    points = "[balance_sim.games]\noffers = offers:GAME\n[balance_sim.bots]\noffers = offers:BOTS\n"
    (tmp_path / "offers-1.dist-info/entry_points.txt").write_text(points)
    command = [sys.executable, "-m", "sim", "run", "offers", "--bots", "heuristic,bold", "--json", "--no-report"]
    metrics = json.loads(subprocess.check_output(command, cwd=tmp_path))["arms"][0]["metrics"]
    assert metrics["win.bot.heuristic"]["low"] > 0.6
