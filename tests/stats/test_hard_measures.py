"""Rare, skewed and clustered measures, and rules that do nothing."""

import re

import pytest

import sim
from benchmarks import calibration
from benchmarks.calibration import LOTTERY
from sim.output.plots import plots_of
from tests.helpers import COIN, game_file

SEEDS = 200


def measured(folder, measure, note="tally.note(M, 3)"):
    top = f"M = Measure({measure})\ndef record(s, rules, tally): {note}"
    return game_file(folder, top=top, more="measures=[M], record=record")


def test_intervals_hold_the_truth_of_rare_skewed_and_clustered_measures():
    covered = calibration.coverage(1000, SEEDS)
    assert min(covered[name] for name in ("jackpot", "streak", "showdown", "fluke")) >= 0.91 * SEEDS


def test_a_means_interval_stays_inside_its_range():
    jackpot = sim.run(LOTTERY, games=3000).metrics["jackpot"]
    assert jackpot.low == 0 < jackpot.value < jackpot.high < 10_000


@pytest.mark.parametrize("name", ["jackpot", "windfall"])
def test_a_gate_does_not_pass_a_mean_on_having_seen_nothing(name):
    assert calibration.verdicts(LOTTERY, f"metric = '{name}'\nmax = 1\nmax_games = 50000", 40)["passed"] == 0


def test_only_a_measure_with_a_range_passes_early_and_the_other_says_what_to_declare(folder):
    checks = (f"[[check]]\ntarget = '{LOTTERY}'\nmetric = '{name}'\nmax = 50\n" for name in ("jackpot", "windfall"))
    (folder / "gate.toml").write_text("".join(checks))
    declared, undeclared = sim.gate("gate.toml", games=100_000).checks
    assert (declared.status, undeclared.status) == ("passed", "passed")
    assert declared.games < 10_000 < undeclared.games
    assert ["range=" in check.text for check in (declared, undeclared)] == [False, True]


def test_a_sweep_of_a_rule_that_does_nothing_seldom_has_a_finding():
    assert calibration.false_trends(30, points=10) <= 3


def test_a_sweep_still_finds_a_small_real_trend():
    assert "win.seat.1" in [each.metric for each in sim.sweep(COIN, {"edge": "0..30:10"}, games=20_000).findings]


def test_a_sweep_of_noise_is_drawn_without_a_line():
    plot = plots_of(sim.sweep(COIN, {"burn": "0..5"}, games=2000))[0]
    assert "beyond chance" in plot.caption
    assert {line.get_linestyle() for line in plot.canvas.axes[0].lines} == {"None"}


def test_the_tornado_draws_only_real_effects():
    result = sim.audit(COIN, effort=0.01, bots="random")
    bars = result.plots()["tornado-seat-gap"].axes[0]
    assert sorted(label.get_text() for label in bars.get_yticklabels()) == ["first=450", "first=550"]


def test_the_games_that_are_said_to_settle_a_question_do():
    text = sim.compare(COIN, tries=["burn=1"], games=500).differences[0].text
    games = re.search(r"not settled.*about ([\d,]+) games would settle it", text)[1]
    assert "not settled" not in sim.compare(COIN, tries=["burn=1"], games=games).differences[0].text


def test_an_undecided_gate_says_how_many_games_would_decide_it(folder):
    (folder / "gate.toml").write_text(f"[[check]]\ntarget = '{COIN}'\nmetric = 'win.seat.1'\nmax = 0.52\n")
    games = re.search(r"about ([\d,]+) games would", sim.gate("gate.toml", games=2000).checks[0].text)[1]
    assert 4000 < int(games.replace(",", "")) < 200_000


@pytest.mark.parametrize("name", ["stalls", "seat_gap", "length.rounds.median", "win.seat.1"])
def test_a_measure_cannot_take_another_metrics_name(folder, name):
    with pytest.raises(sim.InputError, match=f"a measure '{name}', but another metric has that name"):
        sim.run(measured(folder, f"'{name}', 'Mine', share=False"), games=10)


@pytest.mark.parametrize(
    ("measure", "error", "message"),
    [
        ("share=False, range=lambda rules: (0, rules.goal // 5)", sim.PlayError, "3 is outside 0 to 2"),
        ("share=False, range=(5, 1)", sim.InputError, r"must be \(least, most\)"),
        ("range=(0, 5)", sim.InputError, "needs share=False"),
    ],
)
def test_a_wrong_range_is_named(folder, measure, error, message):
    with pytest.raises(error, match=message):
        sim.run(measured(folder, f"'coins', 'Coins', {measure}"), games=10)


@pytest.mark.parametrize("game", ["jim", "heist", "agents", "telltale", "blalil", "millrace"])
def test_every_mean_of_ours_declares_its_range(game):
    module = __import__(f"sim.games.{game}", fromlist=["GAME"])
    assert [measure.name for measure in module.GAME.measures if not measure.share and not measure.range] == []
