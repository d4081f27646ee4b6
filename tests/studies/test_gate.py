import json
from xml.etree import ElementTree

import pytest

import sim
from tests.helpers import COIN


def write_gate(folder, *checks):
    text = "".join(f"[[check]]\ntarget = '{COIN}'\n{check}\n" for check in checks)
    (folder / "gate.toml").write_text(text)
    return folder / "gate.toml"


FIRST = 'metric = "win.seat.1"\n'


@pytest.mark.parametrize(
    ("bounds", "status", "stopped"),
    [
        ("min = 0.45\nmax = 0.55", 0, "decided"),
        ("max = 0.48", 1, "decided"),
        ("min = 0.5\nmax_games = 5000", 3, "max_games"),
    ],
)
def test_the_exit_status_follows_the_whole_interval(cli, folder, bounds, status, stopped):
    done = cli("gate", write_gate(folder, FIRST + bounds), "--json", "--no-report")
    assert (done.status, done.json()["arms"][0]["stopped"]) == (status, stopped)
    assert done.json()["arms"][0]["games"] <= 20_000


def test_a_failure_outranks_an_undecided_check(cli, folder):
    gate = write_gate(folder, FIRST + "name = 'a'\nmin = 0.5\nmax_games = 1000", FIRST + "name = 'b'\nmin = 0.9")
    assert cli("gate", gate, "--no-report").status == 1


def test_drift_is_measured_from_a_stored_baseline(cli, folder):
    gate = write_gate(folder, FIRST + "name = 'first'\ndrift = 0.02")
    assert cli("gate", gate, "--update", "--no-report").status == 0
    text = (folder / "gate.baseline.json").read_text()
    entry = json.loads(text)["checks"]["first"]
    assert entry["estimate"]["high"] - entry["estimate"]["value"] < 0.02 / 4
    assert (entry["setting"]["first"], entry["setting"]["version of random"]) == (500, 1)
    assert cli("gate", gate, "--update", "--no-report").status == 0
    assert (folder / "gate.baseline.json").read_text() == text

    assert cli("gate", gate, "--no-report").status == 0
    (moved,) = sim.gate(gate, set={"first": 560}).checks
    assert moved.status == "failed"
    assert "it has moved +" in moved.text
    assert "Changed since the baseline: first 500 → 560." in moved.text


def test_a_drift_check_counts_the_baselines_own_error(folder):
    gate = write_gate(folder, FIRST + "name = 'first'\ndrift = 0.02")
    sim.gate(gate, update=True)
    stored = json.loads((folder / "gate.baseline.json").read_text())
    stored["checks"]["first"]["estimate"] = {"value": 0.5, "low": 0.48, "high": 0.52}
    (folder / "gate.baseline.json").write_text(json.dumps(stored))
    assert sim.gate(gate).status == "undecided"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda stored: stored["checks"]["first"].update(game="pig"), "is of something else"),
        (lambda stored: stored["checks"]["first"].update(metric="win.seat.2"), "is of something else"),
        (lambda stored: stored["checks"].clear(), "has no figure for 'first'"),
        (lambda stored: stored.update(format=2), "newer than this version"),
        (lambda stored: stored.pop("checks"), "not a gate baseline"),
    ],
)
def test_a_foreign_baseline_is_an_error(folder, change, cause):
    gate = write_gate(folder, FIRST + "name = 'first'\ndrift = 0.05")
    sim.gate(gate, update=True)
    stored = json.loads((folder / "gate.baseline.json").read_text())
    change(stored)
    (folder / "gate.baseline.json").write_text(json.dumps(stored))
    with pytest.raises(sim.InputError, match=cause):
        sim.gate(gate)


@pytest.mark.parametrize(
    ("checks", "cause"),
    [
        ([], "has no checks"),
        (['metric = "win.seat1"\nmax = 0.6'], "did you mean 'win.seat.1'"),
        (['metric = "win.seat.3"\nmax = 0.6'], "unknown metric"),
        ([FIRST + "drift = 0.01"], "the baseline is missing"),
        ([FIRST], "give min, max or both"),
        ([FIRST + "maxx = 0.6"], "did you mean 'max'"),
        ([FIRST + "max = 60"], "write 25% as 0.25"),
        ([FIRST + "max = nan"], "max: Input should be a finite number"),
        ([FIRST + "max = true"], "max: Input should be a valid number"),
        ([FIRST + "drift = 0"], "drift: Input should be greater than 0"),
        (["max = 0.6"], "metric: Field required"),
        ([FIRST + "min = 0.6\nmax = 0.4"], "is above max"),
        ([FIRST + "max = 0.6"] * 2, "the same name"),
        ([FIRST + "max = 0.6\nset = { frist = 1 }"], "did you mean 'first'"),
    ],
)
def test_a_broken_gate_never_passes(cli, folder, checks, cause):
    done = cli("gate", write_gate(folder, *checks))
    assert done.status == 2
    assert cause in done.err


def test_ci_files_keep_names_as_text(cli, folder):
    name = "<b>a</b> | [x](y) & *z* \\u0007"
    gate = write_gate(folder, FIRST + f'name = "{name}"\nmax = 0.1', FIRST + "max = 0.9")
    assert cli("gate", gate, "--junit", "out/j.xml", "--markdown", "m.md", "--no-report").status == 1
    suite = ElementTree.parse(folder / "out/j.xml").getroot()[0]
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    assert suite[0].get("name") == "<b>a</b> | [x](y) & *z* \\x07"
    assert "too high" in suite[0].find("failure").get("message")
    assert r"| &lt;b&gt;a&lt;/b&gt; \| \[x\](y) &amp; \*z\*" in (folder / "m.md").read_text()


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("ask @odile about #12", "ask `@odile` about `#12`"),
        ("see a/b#3, GH-4 or @a/team@b", "see `a/b#3`, `GH-4` or `@a/team@b`"),
        ("`@odile` since 9f3c2e1 :tada:", r"\``@odile`\` since `9f3c2e1` `:tada:`"),
        ("seat # 1 @ 1000000", r"seat \# 1 \@ 1000000"),
    ],
)
def test_a_name_in_markdown_mentions_nobody_and_links_nothing(cli, folder, name, shown):
    gate = write_gate(folder, FIRST + f'name = "{name}"\nmax = 0.1')
    assert cli("gate", gate, "--markdown", "m.md", "--no-report").status == 1
    text = (folder / "m.md").read_text("utf-8")
    assert f"| {shown} |" in text and f"**{shown}**" in text
