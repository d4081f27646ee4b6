"""A command with no options gives a figure that strong play bears out."""

import shlex

import numpy as np
import pytest

import sim
from sim.experiments.options import Options, one_arm
from tests.helpers import FIXTURES, game_file

pytestmark = pytest.mark.default_bots

DEFAULTS = FIXTURES / "defaults"


def test_nim_has_its_exact_value_and_fails_a_gate_on_fair_seats():
    result = sim.run(DEFAULTS / "nim.py", games=1000)
    assert (result.arms[0].bots, result.metrics["win.seat.1"].value) == (["learned"], 1)
    assert sim.gate(DEFAULTS / "nim-gate.toml", bots="learned:effort=0.05").status == "failed"


def test_a_game_whose_winners_have_the_lowest_score_must_say_so(folder):
    with pytest.raises(sim.InputError, match='best="lowest"'):
        sim.run(DEFAULTS / "low_wins.py", bots="greedy")
    text = (DEFAULTS / "low_wins.py").read_text().replace('aim="score"', 'aim="score", best="lowest"')
    (folder / "golf.py").write_text(text)
    found = sim.run("golf.py", bots="greedy", games=100).metrics
    assert [found[name].value for name in ("win.seat.1", "place.seat.1", "score.seat.1")] == [1, 1, 1]


@pytest.mark.parametrize("game", ["jim", "heist", "agents", "telltale", "blalil"])
def test_a_bot_that_comes_with_a_game_needs_no_training(game):
    (model,) = one_arm(game, Options()).plan.models
    assert model.ready
    assert {job.start.digest for job in model.replicas.jobs} == {model.bot.network.digest}


@pytest.mark.parametrize("judge", ["score", "values"])
def test_the_lead_is_followed_without_an_evaluation(folder, judge):
    """Each action scores a coin's toss, so whoever leads early wins more often than not, but not always."""
    more = "score=lambda s, rules, seat: s.score[seat]" * (judge == "score")
    path = game_file(folder, apply="action = rng.below(4)", more=more)
    found = sim.run(path, bots="learned:effort=0.01", games=2000).metrics
    assert 0.55 < found["tension.early_leader_wins"].value < 0.85
    assert 0.1 < found["tension.comeback"].value < 0.45


INCOMES = """
from sim import *
class State(BaseState):
    points: list[int]
def play(s, rules, rng):
    s.points, first = [0] * rules.players, rng.below(rules.players)
    for number in range(4):
        {rounds}
        for seat in range(first, first + rules.players):
            yield Ask(seat % rules.players, ["farm", "fish"])
            s.points[seat % rules.players] += 20 + seat - first
    declare_winner(s, s.points.index(max(s.points)))
GAME = Game(
    name="incomes", players=(2, 3), rules=BaseRules, state=State, play=play, score=lambda s, rules, seat: s.points[seat]
)
"""


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("rounds", ["pass", "s.round = number + 1"])
def test_a_lead_in_score_is_read_after_equal_turns(folder, players, rounds):
    """The last to move earns most, so it leads after every round, although it trails within each."""
    (folder / "incomes.py").write_text(INCOMES.format(rounds=rounds))
    found = sim.run("incomes.py", bots="random", players=players, games=200, tension=True).metrics
    assert found["tension.early_leader_wins"].value == 1
    assert found["tension.last_turn"].value == found["tension.lead_changes"].value == 0


def test_a_finding_that_the_luck_of_training_hides_is_told_of_this_training(monkeypatch):
    monkeypatch.setattr("sim.stats.estimates.luck_margin", lambda residuals, alpha: 2.0 * np.any(residuals))
    result = sim.run("pig", bots="learned:effort=0.002", set={"goal": 10}, games=4000)
    assert "seat_advantage" not in [each.kind for each in result.findings]
    assert any(note.startswith("With this training of the bot: Seat 1's win rate") for note in result.notes)


def test_the_command_that_brings_a_stored_bot_up_to_date_can_be_pasted(folder, cli):
    cli("train", "pig", "--effort", "0.002", "--games", "50", "--bots", "random", "--out", "old")
    (warning,) = sim.run("pig", bots="old/learned.bot", set={"goal": 10}, games=10).warnings
    words = shlex.split(warning.split("`")[1])
    cli(*words[1:], "--effort", "0.002", "--games", "50", "--bots", "random", "--out", "new")
    assert not sim.run("pig", bots="new/learned.bot", set={"goal": 10}, games=10).warnings
