"""Nobody ever wins this game, so each bot must be judged by its score."""

import pytest

import sim

GAME = """from sim import *
class State(BaseState):
    dice: Public[list[int]]
    totals: list[int]
def play(s, rules, rng):
    s.totals = [0] * rules.players
    for turn in range(4 * rules.players):
        seat, s.dice = turn % rules.players, [rng.roll(6), rng.roll(6)]
        kind, at = yield Ask(seat, [("take", 0), ("take", 1), ("waste", 0)])
        s.totals[seat] += {sign} * s.dice[at] * (kind == "take")
    s.player = OVER
def choose(s, rules, me, moves, rng):
    return moves[0] if rng.below(8) or moves[-1][0] == "take" else moves[-1]
HEURISTIC = Bot(name="heuristic", choose=choose)
GAME = Game(
    name="picks", players=({players}, {players}), rules=BaseRules, state=State, play=play, aim="score",
    score=lambda s, rules, seat: s.totals[seat], best={best!r},
)
"""
GAIN = 4 * (161 / 36 - 3.5 * 7 / 8)
"""Of always taking the higher die, over the heuristic."""


@pytest.fixture(params=[(1, "highest"), (1, "lowest"), (2, "highest")], ids=str)
def game(request, folder):
    players, best = request.param
    (folder / "picks.py").write_text(GAME.format(players=players, best=best, sign=1 if best == "highest" else -1))
    return "picks.py"


def test_training_keeps_a_bot_that_scores_better_than_the_heuristic(game):
    result = sim.train(game, effort=0.03, games=2000, bots="heuristic")
    stronger, (rung,) = result.findings[0], result.contests
    assert stronger.kind == "stronger"
    assert "points of score" in stronger.text
    assert [stronger.estimate.value, rung.edge.value] == pytest.approx([GAIN, GAIN], abs=0.7)
    assert "gain in score" in str(result)


def test_an_audit_sees_that_skill_matters_and_which_action_is_worthless(game):
    result = sim.audit(game, bots="heuristic", effort=0.05)
    assert "low_skill" not in [each.kind for each in result.findings]
    (weak,) = (each for each in result.findings if each.kind == "weak_action")
    assert "'waste' is not worth taking" in weak.text
    assert weak.estimate.low < 4 * 3.5 / 8 < weak.estimate.high


def test_a_run_doubts_a_heuristic_that_a_search_outscores(folder):
    (folder / "picks.py").write_text(GAME.format(players=1, best="highest", sign=1))
    doubt = sim.run("picks.py", games=2000).findings[0]
    assert (doubt.kind, doubt.metric) == ("weak_bots", "score.seat.1")
    assert doubt.estimate.low < GAIN < doubt.estimate.high


def test_an_audit_of_one_player_and_of_two_steps_the_score_of_the_one_and_the_balance_of_the_two(folder):
    game = GAME.format(players=1, best="highest", sign=1).replace("(1, 1)", "(1, 2)").replace(' aim="score",', "")
    game = game.replace("rules=BaseRules", "rules=Rules").replace("range(4 *", "range(rules.picks *")
    rules = 'class Rules(BaseRules):\n    picks: int = rule(4, "Picks", 1, 9)\nclass State'
    (folder / "picks.py").write_text(game.replace("class State", rules))
    result = sim.audit("picks.py", players="1-2", bots="random", effort=0.02)
    (more,) = (each for each in result.effects if (each.players, each.value) == (1, 5))
    assert more.metrics["score.seat.1"].value == pytest.approx(3.5 * 2 / 3, abs=0.2)
    assert {"score.seat.1", "seat_gap"} <= set(str(result).split())
    assert result.plots()
