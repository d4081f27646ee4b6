"""In a study of several rules the bot adapts to each, and the luck of its training is in the intervals."""

from itertools import islice

import numpy as np
import pytest

import sim
from sim.stats import columns
from sim.stats.differences import Differences
from sim.stats.estimates import Estimates
from sim.stats.metrics import Metrics
from sim.stats.totals import Totals
from tests.helpers import KUHN, game_file

pytestmark = pytest.mark.usefixtures("blank_images")

BOT = "learned:effort=0.02"


@pytest.fixture
def doors(folder):
    """Alone, choose a door. The first wins 60% of the time, and the second as the rule says: at first, 20%."""
    top = "class Rules(Rules):\n    second: int = rule(20, '', 0, 100)\n    burn: int = rule(0, '', 0, 9)"
    apply = "for _ in range(rules.burn): rng.below(2)\ns.player = OVER\n"
    apply += "if rng.below(100) < (60 if action == 1 else rules.second): declare_winner(s, 0)\nreturn"
    return game_file(folder, top=top, apply=apply, more="players=(1, 1)")


def test_a_comparison_adapts_the_bot_where_a_stored_one_would_miss_the_change(doors):
    adapted = sim.compare(doors, tries=["second=90", "second=20"], bots=BOT)
    assert adapted.differences[0].metrics["win.seat.1"].value == pytest.approx(0.3, abs=0.02)
    assert adapted.differences[0].metrics["win.seat.1"].significant
    assert adapted.differences[1].text == "nothing changes: the games are the same"
    assert any("8 times over" in note for note in adapted.notes)
    sim.train(doors, effort=0.02, games=10, bots="random").save("out")
    stale = sim.compare(doors, tries=["second=90"], bots="out/learned.bot")
    assert stale.differences[0].metrics["win.seat.1"].value == pytest.approx(0, abs=0.02)


def test_a_replay_shows_the_very_games_that_a_comparison_counted(doors):
    counted = sim.compare(doors, tries=["second=90"], bots=BOT, games=16, seed=3).arms[1].metrics["win.seat.1"].value
    games = [sim.replay(doors, game, bots=BOT, set={"second": 90}, seed=3, baseline=doors) for game in range(16)]
    assert sum("seat 1 wins" in text.lower() for text in games) == round(16 * counted)
    assert games != [sim.replay(doors, game, bots=BOT, seed=3, baseline=doors) for game in range(16)]


def test_a_sweep_a_tuning_and_a_gate_adapt_it_too(doors, folder):
    swept = sim.sweep(doors, {"second": [20, 90]}, bots=BOT)
    assert [arm.metrics["win.seat.1"].value for arm in swept.arms] == pytest.approx([0.6, 0.9], abs=0.02)
    tuned = sim.tune(doors, {"second": [20, 90]}, ["win.seat.1>=0.8"], bots=BOT, games=2000)
    assert (tuned.status, tuned.arms[0].point) == ("passed", {"second": 90})
    check = f"[[check]]\ntarget = 'game.py'\nbots = '{BOT}'\nmetric = 'win.seat.1'\n"
    (folder / "gate.toml").write_text(f"{check}name = 'a'\nset = {{ second = 90 }}\nmin = 0.8\n{check}drift = 0.05")
    sim.gate("gate.toml", update=True)
    assert [each.status for each in sim.gate("gate.toml").checks] == ["passed", "passed"]
    assert sim.gate("gate.toml", set={"second": 90}).checks[1].status == "failed"


def test_a_change_of_the_random_stream_alone_is_seldom_significant(doors, monkeypatch):
    """The doors are alike, so each training lands somewhere else."""

    def false_alarms():
        options = {"tries": ["burn=1"], "set": {"second": 60}, "bots": "learned:effort=0.001", "games": "300k"}
        results = (sim.compare(doors, **options, seed=seed) for seed in range(10))
        return (each for each in results if any(change.significant for change in each.differences[0].metrics.values()))

    doors.write_text(
        doors.read_text().replace("moves.add(1)\n    moves.add(2)", "moves.add(1)\n    moves.add(pack(1))")
    )
    doors.write_text(
        doors.read_text().replace("players=(1, 1)", "players=(1, 1), kinds=IntEnum('Door', 'A B', start=0)")
    )
    doors.write_text("from enum import IntEnum\n" + doors.read_text())
    assert len(list(false_alarms())) <= 1
    monkeypatch.setattr("sim.stats.estimates.training_margin", lambda *_: 0.0)
    assert len(list(islice(false_alarms(), 3))) == 3


def test_precision_does_not_wait_for_a_spread_that_more_games_cannot_narrow():
    result = sim.compare("pig", tries=["goal=99"], bots="learned:effort=0.002", precision="0.5pp")
    assert [arm.stopped for arm in result.arms] == ["precision", "precision"]
    assert result.arms[0].games < 200_000


def test_a_variant_with_another_state_starts_from_the_baselines_bot(folder, caplog):
    result = sim.compare(game_file(folder), game_file(folder, "other", fields="x: I8"), bots="learned:effort=0.002")
    assert result.arms[1].metrics["end.win"].value == 1
    assert "cannot play" not in caplog.text


def test_a_variant_that_has_lost_a_part_gets_a_bot_of_its_own_and_a_warning(folder, caplog):
    judged = game_file(folder, top="def f(s, r, values): pass", more="evaluate=f")
    sim.compare(judged, game_file(folder, "other"), bots="learned:effort=0.002")
    assert "the baseline's learned bot cannot play" in caplog.text


def noisy_figures(random):
    """Eight trainings whose first seats win 50% ± 3 points, in games of 40 ± 2 rounds."""
    games, odds = 200, np.resize(random.normal(0.5, 0.03, 8), columns.BATCHES)
    totals, wins = Totals.empty(columns.MEASURES), random.binomial(games, odds)
    totals.sums[:, [columns.GAMES, columns.ENDED]] = games
    totals.sums[:, columns.SEAT_WINS : columns.SEAT_WINS + 2] = np.stack([wins, games - wins], 1) * 840 * 1024
    lengths = np.zeros((80, 2, columns.LENGTH_BATCHES), np.int64)
    for batch, rounds in enumerate(np.resize(random.normal(40, 2, 8).round().astype(int), columns.LENGTH_BATCHES)):
        lengths[rounds - 10 : rounds + 11, :, batch] = 150
    metrics = Metrics(("a", "a"), 1, (), (), (), False, (99, 99), repeats=8)
    return Estimates(metrics, Totals(games * columns.BATCHES, totals.sums, lengths, totals.examples, totals.noted))


@pytest.mark.parametrize(("name", "truth"), [("win.seat.1", 0.5), ("seat_gap", 0), ("length.rounds.median", 40)])
def test_intervals_cover_the_truth_when_trainings_differ(name, truth):
    random = np.random.default_rng(0)
    pairs = [(noisy_figures(random), noisy_figures(random)) for _ in range(200)]
    levels, changes = [a.estimate(name) for a, _ in pairs], [Differences(*pair).estimate(name) for pair in pairs]
    assert sum(each.low <= truth <= each.high for each in levels) >= 182
    assert sum(each.low <= 0 <= each.high for each in changes) >= 182
    assert np.median([each.half_width for each in levels]) < (4 if truth > 1 else 0.06)


def test_mcts_says_that_it_does_not_mix_where_there_are_secrets():
    assert any("does not bluff or mix" in note for note in sim.run(KUHN, bots="mcts", games=4).notes)
    assert not sim.run("tictactoe", bots="mcts", games=4).notes


def test_a_bot_declares_its_cost_and_its_parameters_say_nothing_of_that(folder):
    def race(cost=""):
        top = "class Me(BaseParams):\n    sims: int = rule(3, 'Not a search', 0, 99)\n"
        top += f"def one(s, rules, me, moves, rng): return 1\nB = Bot(name='heuristic', choose=one, params=Me, {cost})"
        return game_file(folder, top=top)

    assert sim.run(race()).arms[0].games == 100_000
    assert sim.audit(race(), effort=0.01).arms[0].games > 500
    assert sim.run(race("cost=lambda me: 10 * me.sims")).arms[0].games == 500
    assert sim.run(race("cost=lambda me: 10 * me.sims"), bots="heuristic:sims=1").arms[0].games == 100_000
    with pytest.raises(sim.InputError, match="its cost must be a number above 0"):
        sim.run(race("cost=0"))
