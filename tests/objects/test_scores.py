"""Scores, traits and events, on games whose figures can be worked out."""

import polars as pl
import pytest

import sim
from tests.helpers import arm, game_file, near

DUEL = {
    "top": """
KIND = Trait("kind", ["Rock", "Paper", "Stone"])
HAT = Trait("hat", lambda rules: ["red", "blue"])
ROLLED = Event("rolled", "Dice rolled", labels=[1, 2], by_seat=True)
def setup(s, rules, rng):
    s.kinds = [rng.choice(["Rock", "Paper"]) for _ in range(2)]
    for seat in range(2):
        KIND.give(seat, "Stone")
        KIND.give(seat, s.kinds[seat])
        HAT.give(seat, "red" if s.kinds[seat] == "Rock" else rng.choice(["red", "blue"]))
""",
    "fields": "kinds: list[str]",
    "apply": """ROLLED.count(action, seat=s.player, times=3)
s.score[:] = [-3 if s.kinds[0] == "Rock" else 4, 1]
declare_winner(s, 1 if s.kinds == ["Rock", "Paper"] else 0)
return""",
    "more": "setup=setup, traits=[KIND, HAT], events=[ROLLED], score=lambda s, rules, seat: s.score[seat]",
}


@pytest.fixture
def duel(folder):
    return game_file(folder, **DUEL)


def test_a_trait_may_be_declared_before_the_game_uses_its_enum(folder):
    top = "import enum\nHat = enum.Enum('Hat', ['RED', 'BLUE'])"
    path = game_file(folder, top=top, fields="note: str = ''", more="traits=[Trait('hat', Hat)]")
    assert sim.run(path, games=10, bots="random").metrics["win.by.hat.red"].value is None


def test_a_trait_is_not_blamed_for_the_skill_of_the_bot_that_chose_it(folder):
    parts = {"top": "PACE = Trait('pace', [1, 2])", "apply": "PACE.give(s.player, action)", "more": "traits=[PACE]"}
    path = game_file(folder, fields="note: str = ''", **parts)
    for bots, is_found in ((["random"], True), (["mcts:sims=30", "random"], False)):
        assert any(each.kind == "uneven_content" for each in sim.run(path, games=3000, bots=bots).findings) == is_found


def test_traits_give_grids_and_events_are_counted_only_in_real_games(duel):
    result = sim.run(duel, games=8000, bots="mcts:sims=10")
    figures = result.metrics
    assert near(figures["win.by.kind.paper"], 0.75)
    assert figures["win.by.kind.stone"].value is None
    assert figures["grid.kind.kind.rock.paper"].value == 0
    assert figures["grid.kind.kind.rock.rock"].value == 0.5
    assert figures["grid.kind.seat.paper.1"].value == 1
    assert near(figures["grid.kind.seat.paper.2"], 0.5)
    assert near(figures["grid.kind.hat.paper.blue"], 0.75)
    assert figures["grid.kind.hat.rock.blue"].value is None
    assert near(figures["grid.hat.seat.blue.2"], 0.5)
    assert figures["rolled.1"].value + figures["rolled.2"].value == pytest.approx(3)
    assert (figures["rolled.seat.1"].value, figures["rolled.seat.2"].value, figures["rolled.seat.2"].low) == (3, 0, 0)
    assert "Wins of each kind with each kind among the other seats" in str(result)
    assert {"scores", "margins", "grid-kind-kind", "grid-seat-place"} <= set(result.plots())


def test_scores_have_margins_places_and_distributions(duel):
    result = sim.run(duel, games=8000, bots=["random", "greedy"])
    figures = result.metrics
    assert near(figures["score.seat.1"], 0.5)
    assert near(figures["score.bot.greedy"], 0.75)
    assert near(figures["score.margin"], 3.5)
    assert near(figures["place.seat.2"], 1.5)
    assert near(figures["grid.seat.place.1.2"], 0.5)
    assert (figures["score.seat.1.p95"].value, figures["score.bot.random.median"].value) == (4, 1)
    assert (figures["score.seat.1.median"].low, figures["score.seat.1.median"].high) == (-3, 4)
    assert list(result.arms[0].scores["score.seat.1"]) == [-3, 4]


def test_a_game_of_arrays_has_scores_too(folder):
    path = game_file(folder, top="def score(s, rules, seat): return s.score[seat]", more="score=score")
    result = sim.compare(path, tries=[{"goal": 15}], games=4000)
    assert result.differences[0].metrics["score.seat.1.median"].value == pytest.approx(5, abs=1)


def test_a_measure_cannot_take_the_name_of_a_scores_metric(folder):
    top = "M = Measure('score', 'Mine', ['margin'], share=False)\ndef record(s, rules, tally): tally.note(M, 77)"
    path = game_file(folder, top=top, more="score=lambda s, rules, seat: s.score[seat], measures=[M], record=record")
    with pytest.raises(sim.InputError, match=r"'score\.margin', but another metric has that name; rename it"):
        sim.run(path, games=10)


def test_bots_play_for_score_if_that_is_the_aim(folder):
    apply = "s.score[0], s.score[1] = 5 * action - 4, 0\ndeclare_winner(s, action - 1)\nreturn"
    for aim, wins in (("win", 1), ("score", 0)):
        path = game_file(folder, aim, apply=apply, more=f"aim='{aim}', score=lambda s, rules, seat: s.score[seat]")
        for bots in ("greedy", "mcts"):
            assert sim.run(path, games=20, bots=bots).metrics["win.seat.1"].value == wins


def test_rows_carry_traits_scores_and_events(duel, folder):
    result = sim.run(duel, games=500, rows=folder / "games.parquet")
    rows = pl.read_parquet(folder / "games.parquet")
    assert rows["score.seat.1"].mean() == pytest.approx(result.metrics["score.seat.1"].value)
    assert (rows["score.seat.1"] == -3).equals(rows["kind.seat.1"] == "rock")
    assert set(rows["hat.seat.2"]) == {"red", "blue"}
    assert set(rows["rolled.1"]) == {0, 3}


def test_a_label_or_a_trait_that_was_not_declared_is_named(folder):
    with pytest.raises(
        sim.PlayError, match="'Wood' is not one of the labels of 'kind'; give the label itself, such as 'Rock'"
    ):
        sim.run(game_file(folder, **DUEL | {"apply": "KIND.give(0, 'Wood')"}), games=10)
    with pytest.raises(sim.InputError, match=r"'kind' is missing from Game\(traits=...\)"):
        sim.run(game_file(folder, "other", **DUEL | {"more": "setup=setup, events=[ROLLED]"}), games=10)


COUNTING = {
    "top": """from enum import IntEnum
class Hat(IntEnum):
    RED = 3
    BLUE = 5
HAT, STEPS, LUCK = Trait("hat", Hat), Event("steps", by_seat=True), Event("luck", labels=["good", "bad"])
def setup(s, rules, rng):
    for seat in range(2):
        HAT.give(seat, Hat.RED)
        HAT.give(seat, 3 + 2 * rng.below(2))
def step(s, length):
    STEPS.count(seat=s.player, times=length)
    return length
def walk(s, length):
    return sum(step(s, 1) for _ in range(length))""",
    "apply": "walk(length=action, s=s)\nLUCK.count('good' if rng.below(4) else 'bad')",
    "more": "setup=setup, traits=[HAT], events=[STEPS, LUCK], score=score",
}


@pytest.mark.parametrize("bots", ["random", "mcts:sims=8"])
def test_a_game_of_arrays_stays_one_with_scores_traits_and_events(folder, bots):
    parts = COUNTING | {"top": COUNTING["top"] + "\ndef score(s, rules, seat):\n    return s.score[seat]"}
    paths = game_file(folder, "blocks", **parts), game_file(folder, "lists", **parts, fields="log: list[int]")
    assert ["as objects" in arm(path).backend.account for path in paths] == [False, True]
    ours, theirs = (sim.run(path, bots=bots, games=600).metrics for path in paths)
    assert ours["steps.seat.1"].value == ours["score.seat.1"].value
    assert near(ours["luck.bad"], ours["length.actions"].value / 4)
    assert bots != "random" or ours == theirs
