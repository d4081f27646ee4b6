"""Intervals hold the truth as often as they claim, over many seeds."""

import numpy as np
import pytest
from scipy import stats

import sim
from benchmarks import calibration
from sim.engine.session import Session
from sim.experiments.metrics import metrics_of
from sim.stats.differences import Differences
from sim.stats.estimates import Estimates
from sim.stats.intervals import student_reach
from tests.helpers import COIN, FIXTURES, arm, covers, near

SEEDS = range(400)


def figures(played, seed, deals):
    return Estimates(metrics_of(played), Session(played.plan, seed).play(0, deals)[0])


def about_95_percent(hits):
    """Within three standard errors, for 400 seeds."""
    return 0.917 <= np.mean(hits) <= 0.983


def test_shares_and_means():
    played = arm("tictactoe")
    exact = {"win.seat.1": 737 / 1260, "end.none": 8 / 63, "length.actions": 3203 / 420, "seat_gap": 374 / 1100}
    runs = [figures(played, seed, 2000) for seed in SEEDS]
    for name, truth in exact.items():
        assert about_95_percent([covers(each.estimate(name), truth) for each in runs]), name


def test_bots_that_share_deals_in_rotation():
    played = arm("pig", bots="hold:at=20,hold:at=25")
    exact = {"win.bot.hold:at=20": (0.520034 + 1 - 0.543482) / 2, "win.seat.1": (0.520034 + 0.543482) / 2}
    runs = [figures(played, seed, 500) for seed in SEEDS]
    for name, truth in exact.items():
        assert about_95_percent([covers(each.estimate(name), truth) for each in runs]), name


def test_stopping_on_precision():
    arms = [sim.run("tictactoe", precision="2pp", seed=seed, threads=1).arms[0] for seed in SEEDS]
    assert about_95_percent([covers(each.metrics["win.seat.1"], 737 / 1260) for each in arms])
    assert all(each.metrics["win.seat.1"].high - each.metrics["win.seat.1"].low <= 0.04 for each in arms)
    assert {each.stopped for each in arms} == {"precision"}
    assert max(each.games for each in arms) < 2800


@pytest.mark.parametrize(("first", "games"), [(0, 50), (2, 1000), (500, 10)])
def test_rare_events_and_small_samples(first, games):
    played = arm(COIN, rules={"first": first})
    assert np.mean([covers(figures(played, seed, games).estimate("win.seat.1"), first / 1000) for seed in SEEDS]) > 0.92


def test_the_seat_gap_of_a_fair_game_reaches_zero():
    played = arm(COIN)
    assert about_95_percent([figures(played, seed, 1000).estimate("seat_gap").low == 0 for seed in SEEDS])


def test_stalling_does_not_look_like_balance():
    offers = FIXTURES / "offers.py"
    whole, jammed = (sim.run(offers, set={"head_start": 2, "jam": jam}).arms[0] for jam in (0, 80))
    assert near(jammed.metrics["stalls"], 0.8)
    assert near(jammed.metrics["seat_gap"], whole.metrics["seat_gap"].value)
    assert jammed.metrics["seat_gap"].low > 0.2
    assert jammed.fair_share == pytest.approx(jammed.metrics["end.win"].value / 2)


def test_nothing_observed_is_not_zero():
    gap = sim.run("pig", games=100, set={"max_actions": 1}).metrics["seat_gap"]
    assert (gap.value, gap.low, gap.high) == (None, 0, 1)


def test_quantiles_and_their_differences():
    before, after = (arm("pig", bots="hold", rules={"goal": goal}) for goal in (100, 110))
    truths = Differences(figures(before, 999, 500_000), figures(after, 999, 500_000))
    pairs = [Differences(figures(before, seed, 600), figures(after, seed, 600)) for seed in range(150)]
    for name in ("length.actions.median", "length.actions.p95", "seat_gap"):
        assert np.mean([covers(pair.before.estimate(name), truths.before.estimate(name).value) for pair in pairs]) > 0.9
        assert np.mean([covers(pair.estimate(name), truths.estimate(name).value) for pair in pairs]) > 0.9


def test_paired_differences_match_the_pig_table():
    before, after = (arm("pig", bots=bots, rotate=False) for bots in ("hold:at=20", "hold:at=20,hold:at=25"))
    exact = 0.520034 - 0.534698
    pairs = [Differences(figures(before, seed, 1000), figures(after, seed, 1000)) for seed in SEEDS]
    assert about_95_percent([covers(pair.estimate("win.seat.1"), exact) for pair in pairs])
    result = sim.compare("pig", bots="hold", tries=["bot.hold.at=25"], games=1_000_000)
    assert near(result.differences[0].metrics["win.seat.1"], 0.529756 - 0.534698)


def test_a_change_of_the_random_stream_alone_is_rarely_significant():
    assert calibration.false_differences(200) <= 17


def test_the_gate_is_rarely_wrong_when_the_truth_lies_on_its_bound():
    verdicts = calibration.gate_verdicts(0.30, 400, max_games=8000)
    assert verdicts["passed"] + verdicts["failed"] <= 9


def test_the_gate_catches_a_point_past_its_bound():
    assert calibration.gate_verdicts(0.31, 100)["failed"] >= 95


@pytest.mark.parametrize("alpha", [0.05, 1e-3, 1e-6])
def test_students_quantile_agrees_with_scipy(alpha):
    batches = np.arange(2, 513)
    assert student_reach(alpha, batches) == pytest.approx(stats.t.isf(alpha / 2, batches - 1), rel=1e-4)
