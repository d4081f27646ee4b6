import json
import subprocess
import sys

import polars as pl
import pytest

from tests.helpers import game_file


def test_the_summary_is_alone_on_standard_output_and_has_the_fixed_names(cli, folder):
    done = cli("run", "jim", "--players", "2,4", "--games", "1k", "--json", "--no-report")
    summary = done.json()
    assert (done.status, summary["format"], summary["command"], summary["seed"], summary["differences"]) == (
        0,
        1,
        "run",
        0,
        [],
    )
    arm = summary["arms"][1]
    assert (arm["game"], arm["players"], arm["bots"], arm["games"], arm["stopped"]) == (
        "jim",
        4,
        ["heuristic"],
        1000,
        "games",
    )
    assert arm["rules"]["move_cost.inner"] == 3
    fixed = "win.seat.4 win.bot.heuristic seat_gap end.deadlock length.actions.median length.rounds.p95 uses.pass"
    assert {*fixed.split(), "win.by.character.stars"} <= set(arm["metrics"])
    assert all(each["low"] <= each["value"] <= each["high"] for each in arm["metrics"].values())
    assert sum(each["value"] for name, each in arm["metrics"].items() if name.startswith("end.")) == pytest.approx(1)
    assert list(folder.iterdir()) == []


def test_a_run_writes_its_files_and_never_overwrites_them_silently(cli, folder):
    first = cli("run", "pig", "--games", 100)
    assert "100 games, seed 0; played the games asked for" in first.out
    (out,) = (folder / "reports/runs").iterdir()
    plots = {f"plots/{name}.{kind}" for name in ("seats", "end", "length", "uses") for kind in ("png", "svg")}
    written = {str(path.relative_to(out)) for path in out.rglob("*.*")}
    kept = {"study.json", "totals.zip", "inputs/variant.toml"}
    assert written == {"summary.json", "metrics.csv", "metrics.parquet", "report.html", *kept, *plots}
    assert pl.read_csv(out / "metrics.csv").equals(pl.read_parquet(out / "metrics.parquet"))

    refused = cli("run", "pig", "--games", 200, "--out", out)
    assert (refused.status, json.loads((out / "summary.json").read_text())["arms"][0]["games"]) == (2, 100)
    (out / "plots/mine.png").write_text("mine")
    assert (
        cli(
            "sweep", "pig", "--vary", "goal=5,9", "--metric", "stalls", "--games", 9, "--out", out, "--overwrite"
        ).status
        == 0
    )
    assert {path.name for path in (out / "plots").iterdir()} == {"mine.png", "sweep-stalls.png", "sweep-stalls.svg"}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("jin", "did you mean 'jim'"),
        ("gone.toml", "cannot be read"),
        ("jim --set move_cost.iner=2", "did you mean 'move_cost.inner'"),
        ("jim --set move_cost.inner=-1", "-1 is out of range; it takes 0 to 100"),
        ("jim --set movable=all", "unknown choice 'all'"),
        ("jim --set collect.outer[0]=1", "numbered from 1"),
        ("jim --set collect.outer=3", "is not a list"),
        ("jim --set bank", "write KEY=VALUE"),
        ("jim --set generator_limit=5", "has 3 entries"),
        ("jim --set bot.mcts.sims=5", "unknown bot at this table 'mcts'"),
        ("jim --bots heuristc", "did you mean 'heuristic'"),
        ("jim --bots mcts:sim=5", "did you mean 'sims'"),
        ("jim --bots mcts:sims=0", "out of range"),
        ("jim --bots random:forbid=rotat", "did you mean 'rotate'"),
        ("jim --bots racer,banker --players 3", "2 bots were named for 3 players"),
        ("jim --players 5", "takes 2 to 4 players"),
        ("jim --games 0", "whole number from 1"),
        ("jim --games 1e400", "whole number from 1"),
        ("jim --games 10 --precision 1pp", "not both"),
        ("jim --precision 0.2", "ambiguous"),
        ("jim --seed -1", "whole number from 0"),
        ("jim --threads 0", "from 1 to"),
        ("jim --out /dev/null/out", "cannot be written"),
        ("jim --resume nowhere", "nothing to resume"),
    ],
)
def test_bad_input_gets_one_message_before_any_game_and_leaves_nothing(cli, folder, words, cause):
    done = cli("run", *words.split())
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert cause in done.err
    assert list(folder.iterdir()) == []


def test_the_listings(cli):
    assert "Lives of Jim" in cli("games").out
    rules = {row["rule"]: row for row in cli("rules", "jim", "--set", "stock=4", "--json").json()}
    assert (rules["collect.middle"]["origin"], rules["bank"]["range"], rules["stock"]["changed"]) == (
        "invented",
        "0 to 10,000",
        True,
    )
    assert "4 (changed)" in cli("rules", "jim", "--set", "stock=4").out
    assert all(word in cli("bots", "jim").out for word in ("learned (default)", "sims", "mistakes"))


def test_help_imports_nothing_heavy():
    code = "import sys, sim.cli; sim.cli.invoke(['run', '--help']); print({'numba', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("set()\n")


def test_a_new_game_works_with_every_command(cli, folder, brief_crosscheck):
    assert cli("new", "mine").status == 0
    (folder / "gate.toml").write_text('[[check]]\ntarget = "mine.py"\nmetric = "stalls"\nmax = 0.1')
    for words in ("rules", "bots", "replay", "check"):
        assert cli(words, "mine.py").status == 0
    for words in (
        "run mine.py --bots mcts:sims=9,greedy,heuristic",
        "compare mine.py --try tricks=3",
        "sweep mine.py --vary tricks=1..2",
        "audit mine.py --effort 0.001",
        "tune mine.py --vary tricks=1..2 --goal stalls<=0.5",
        "gate gate.toml",
    ):
        assert cli(*words.split(), "--games", 300, "--no-report").status == 0
    assert cli("init", "mine.py", "copy").status == 0
    assert cli("new", "mine").status == cli("new", "no name!").status == 2


def test_a_game_that_fails_leaves_its_folder_free_for_the_mended_one(cli, folder):
    assert cli("run", game_file(folder, apply="s.score[action] = 0"), "--out", "out").status == 4
    assert not (folder / "out").exists()


@pytest.mark.parametrize("words", [["run", "jim"], ["compare", "jim", "--try", "stock=4"]])
def test_metric_chooses_what_the_terminal_shows(cli, words):
    done = cli(*words, "--games", 50, "--metric", "win.by.opening", "--metric", "length.rounds", "--no-report")
    rows = [line.split()[0] for line in done.out.splitlines() if line.startswith(("win.", "end.", "length."))]
    assert rows == ["length.rounds", "win.by.opening.no_pair", "win.by.opening.pair"]
    assert cli(*words, "--metric", "win.by.openin").status == 2
