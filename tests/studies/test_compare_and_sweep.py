import re

import polars as pl
import pytest

import sim
from tests.helpers import COIN, ROOT, covers, near


def test_a_try_equal_to_the_baseline_changes_nothing():
    (same,) = sim.compare("jim", tries=["rotation_price=4"], games=500).differences
    assert {(c.value, c.low, c.high, c.significant) for c in same.metrics.values()} == {(0, 0, 0, False)}
    assert same.changes == {}


def test_a_metric_that_is_asked_for_is_tested_first_and_told():
    words = {"tries": [f"bot.mine.at={at}" for at in range(10, 20)], "bots": "hold:as=mine,hold", "games": 2000}
    usual, asked = (sim.compare("pig", **words, metrics=names).differences for names in ([], ["win.bot.hold"]))
    were, are = ([each.metrics["win.bot.hold"].significant for each in changes] for changes in (usual, asked))
    assert all(now >= before for before, now in zip(were, are))
    assert 0 < sum(were) < sum(are) < len(are)
    assert all("hold wins" in each.text.split(";")[0] and "seat balance" not in each.text for each in asked)


def test_a_comparison_says_what_differs_and_what_it_does():
    cheap = ROOT / "configs/jim/cheap-moves.toml"
    result = sim.compare(
        "jim", cheap, tries=["connect_cost=0;collect.outer[3]=6", "bots=racer"], players="3,4", games=3000
    )
    assert [(each.label, each.players) for each in result.differences[:3]] == [
        ("cheap-moves", 3),
        ("connect_cost=0;collect.outer[3]=6", 3),
        ("bots=racer", 3),
    ]
    assert [each.changes for each in result.differences[3:]] == [
        {"move_cost.middle": (2, 1), "move_cost.inner": (3, 2)},
        {"connect_cost": (1, 0), "collect.outer": ([1, 3, 5], [1, 3, 6])},
        {"bots": ("heuristic", "racer")},
    ]
    assert "rounds" in result.differences[0].text
    assert re.match(r"games get .* shorter;.* the change in seat balance is not settled", result.differences[3].text)
    change = result.differences[0].metrics["length.rounds"].value
    assert change == pytest.approx(
        result.arms[1].metrics["length.rounds"].value - result.metrics["length.rounds"].value
    )


def test_unchanged_is_said_only_of_a_narrow_interval():
    few, many = (sim.compare(COIN, tries=["burn=1"], games=games).differences[0].text for games in (500, 500_000))
    assert "the change in seat balance is not settled" in few
    assert "seat balance is unchanged within 0." in many


def test_metrics_that_only_one_side_has_are_named():
    (note,) = sim.compare("jim", tries=["realities=6"], games=10).notes
    assert note == "realities=6: 1 metric on one side only could not be compared, such as win.by.character.moons."


def test_pairing_saves_what_it_should():
    """The two arms differ in 1 game in 100, so the variance of the difference is 0.0099 and not 0.4999."""
    (paired,) = sim.compare(COIN, tries=["first=510"], games=500_000).differences
    assert paired.pairing == pytest.approx(0.4999 / 0.0099, rel=0.2)
    assert near(paired.metrics["win.seat.1"], 0.01)
    assert paired.metrics["win.seat.1"].significant


def test_precision_applies_to_the_differences():
    result = sim.compare(COIN, tries=["first=510"], precision="0.1pp")
    change = result.differences[0].metrics["win.seat.1"]
    assert change.high - change.low <= 0.002
    assert result.arms[0].games == result.arms[1].games < 60_000


def test_significance_is_corrected_for_the_number_of_differences():
    tries = [f"burn={burn}" for burn in range(1, 11)]
    changes = [
        d.metrics["win.seat.1"]
        for s in range(6)
        for d in sim.compare(COIN, tries=tries, games=2000, seed=s).differences
    ]
    assert any(not covers(change, 0) for change in changes)
    assert not any(change.significant for change in changes)


def test_a_bots_setting_may_concern_only_one_arm():
    result = sim.compare("pig", tries=["bots=hold"], set={"bot.hold.at": 10}, games=100)
    assert result.arms[1].metrics == sim.run("pig", bots="hold", set={"bot.hold.at": 10}, games=100).metrics


def test_a_length_that_cannot_vary_is_not_remarked_on():
    assert "length" not in sim.compare(COIN, tries=["first=600"], games=500).differences[0].text
    assert "length" in sim.compare("jim", tries=["bank=99"], games=100).differences[0].text


def test_a_team_games_comparison_speaks_of_the_team_and_not_of_seats():
    moved, still = sim.compare(
        "heist", tries=["need.work=5", "max_rounds=100"], games=5000, bots="heuristic"
    ).differences
    assert "the crew wins" in moved.text
    assert "seat" not in moved.text + still.text
    assert "the crew's win rate is unchanged" in still.text


def test_a_key_can_reach_one_of_two_like_bots():
    (point,) = sim.sweep("pig", {"bot.mine.at": [5]}, bots="hold:as=mine,hold", games=500).arms
    spelled_out = sim.run("pig", bots="hold:at=5,hold", games=500).metrics
    assert point.metrics["win.bot.hold:as=mine"] == spelled_out["win.bot.hold:at=5"]
    assert spelled_out["win.bot.hold:at=5"].high < 0.5


@pytest.mark.parametrize(
    ("bots", "warned"),
    [("racer,banker,blocker", True), ("racer,racer,banker,banker", True), ("racer,banker,banker", False)],
)
def test_a_table_at_which_neighbours_matter_says_so(bots, warned):
    assert any("neighbours" in note for note in sim.run("jim", bots=bots, games=12).notes) == warned


def test_a_sweep_covers_its_grid_and_names_the_invalid_points():
    result = sim.sweep("jim", {"generator_limit": "3..4", "collect.outer[3]": [5, 6], "movable": "own,any"}, games=50)
    frame = result.to_polars().filter(pl.col("metric") == "seat_gap")
    assert frame.select("generator_limit", "collect.outer[3]", "movable").rows() == [
        (3, 5, "own"),
        (3, 5, "any"),
        (3, 6, "own"),
        (3, 6, "any"),
    ]
    assert len(result.skipped) == 4
    assert "3 entries" in result.skipped["generator_limit=4;collect.outer[3]=5;movable=own"]
    assert result.arms[0].metrics == sim.run("jim", games=50).metrics


def test_a_sweep_follows_the_exact_odds_across_many_points():
    result = sim.sweep(COIN, {"first": "100..900:10"}, games=20_000)
    assert len(result.arms) == 81
    assert all(near(arm.metrics["win.seat.1"], arm.point["first"] / 1000) for arm in result.arms)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (
            ["sweep", "jim", "--vary", "bank=1..100", "--vary", "connect_cost=0..100"],
            "10,100 points, and the most is 2,000",
        ),
        (["sweep", "jim", "--vary", "bank=1..99999999999"], "the most is 2,000"),
        (["sweep", "jim", "--vary", "bnk=1..3"], "did you mean 'bank'"),
        (["sweep", "jim", "--vary", "bank=5..1"], "is empty"),
        (["sweep", "jim", "--vary", "bank=1..3"], "no point of the sweep is valid"),
        (["sweep", "jim", "--vary", "stock=1,2", "--metric", "seatgap"], "did you mean 'seat_gap'"),
        (["sweep", "pig", "--bots", "hold:as=a.b", "--vary", "goal=1,2"], "a name of letters"),
        (["sweep", "pig", "--bots", "hold:as=mine", "--vary", "bot.hold.at=1,2"], "bot at this table 'hold'"),
        (["sweep", "jim"], "at least one --vary"),
        (["compare", "jim"], "needs a baseline and"),
        (["compare", "jim", "pig"], "not a variant of jim"),
        (["compare", "jim", "--try", "players=3"], "--players sets the counts"),
    ],
)
def test_bad_input_is_refused(cli, words, cause):
    done = cli(*words)
    assert (done.status, done.out) == (2, "")
    assert cause in done.err


def test_a_point_that_was_let_go_and_made_again_gives_the_same_figures(monkeypatch):
    held = sim.sweep("pig", {"goal": "10..15"}, games=200)
    monkeypatch.setattr("sim.studies.sweep.MOST_HELD", 1)
    assert sim.sweep("pig", {"goal": "10..15"}, games=200) == held


def test_games_that_were_cut_off_are_not_said_to_end():
    def length(**rules):
        return next(each.text for each in sim.run("pig", set=rules, games=500).findings if each.kind == "length")

    assert "19 in 20 end within" in length()
    assert "at least" in length(max_rounds=25) and "end within" not in length(max_rounds=25)
