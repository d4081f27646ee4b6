"""What runs of Telltaletown show, and what its sheets refuse."""

from pathlib import Path

import pytest

from sim import InputError
from sim.games import telltale
from tests.helpers import arm, metrics, near

SHEETS = Path(telltale.__file__).parent / "sheets"


@pytest.fixture(scope="module")
def usual():
    return metrics("telltale", 3000, bots="heuristic")


def family(figures, name):
    return [figure for key, figure in figures.items() if key.startswith(f"{name}.")]


def test_the_heuristic_wins_at_least_35_percent_among_random_bots():
    assert metrics("telltale", 2000, bots="heuristic,random,random,random")["win.bot.heuristic"].low > 0.35


@pytest.mark.parametrize("sort", ["primary", "secondary"])
def test_the_heuristic_guesses_far_better_than_chance(usual, sort):
    assert usual[f"guess.accuracy.{sort}"].low > 2.5 * usual[f"guess.chance.{sort}"].high


def test_random_bots_guess_at_chance():
    figures = metrics("telltale", 10_000, bots="random")
    assert all(
        near(figures[f"guess.accuracy.{s}"], figures[f"guess.chance.{s}"].value) for s in ("primary", "secondary")
    )


def test_no_shipped_objective_is_impossible_or_automatic(usual):
    rules = arm("telltale").rules
    rates = family(usual, "achieved")
    assert len(rates) == 2 * len(rules.fates) + len(rules.secondaries)
    assert all(0.05 < rate.low < rate.high < 0.95 for rate in rates)
    assert all(rate.high < 0.5 for rate in family(usual, "unheld"))


def test_vetoes_by_round_and_by_phase_add_up_to_those_spent(usual):
    for name in ("veto.round", "veto.phase"):
        assert sum(figure.value for figure in family(usual, name)) == pytest.approx(usual["uses.veto"].value)


def test_a_bluffer_draws_wrong_guesses(usual):
    fooled = metrics("telltale", 1000, bots="bluffer,heuristic,heuristic,heuristic")["guess.accuracy.primary"]
    assert fooled.high < usual["guess.accuracy.primary"].low - 0.1


def test_less_confidence_means_more_guesses_and_worse_ones(usual):
    rash = metrics("telltale", 1000, bots="guesser")
    assert rash["uses.guess"].low > usual["uses.guess"].high
    assert rash["guess.accuracy.secondary"].high < usual["guess.accuracy.secondary"].low


def test_without_vetoes_no_late_veto_decides_a_game(usual):
    assert metrics("telltale", 200, bots="heuristic:forbid=veto")["decided.late_veto"].value == 0
    assert usual["decided.late_veto"].low > 0


def test_without_guesses_the_last_ones_decide_nothing(usual):
    figures = metrics("telltale", 200, bots="heuristic", set={"guesses_per_turn": 0})
    assert figures["decided.last_guesses"].value == 0
    assert figures["decided.last_turn"].low > 0
    assert usual["decided.last_guesses"].low > 0


@pytest.mark.parametrize(
    ("name", "old", "new", "error"),
    [
        ("characters", "banker,bank", "banker,bonk", "row 3, column 'start': 'bonk' is not one of"),
        ("characters", "banker,bank", "Antagonist,bank", "row 3, column 'name'"),
        ("props", "shovel,farm", "shovel,moon", "row 2, column 'start'"),
        ("fates", "house,sheriff", "house,deputy", "row 3, column 'characters'"),
        ("genres", "comedy,marries", "comedy,laughs", "row 2, column 'fates'"),
        ("incidents", "chest,antagonist", "chest,thief", "row 5, column 'holder'"),
        ("incidents", "explosion,gas station", "explosion,", "row 2, column 'place'"),
        ("actions", "one,4,move", "one,4,fly", "row 2, column 'effect'"),
        ("actions", "one,4,move,1", "one,4,move,", "row 2, column 'count': 'move' needs"),
        ("actions", "one,4,move", "one,99,move", "row 2, column 'copies'"),
        ("secondaries", "hoard,3,,,", "hoard,3,,farm,", "row 3, column 'place': 'hoard' does not use"),
        ("secondaries", "forest,lantern", "forest,torch", "row 28, column 'props'"),
    ],
)
def test_a_bad_sheet_is_refused_by_row_and_column(tmp_path, name, old, new, error):
    path = tmp_path / "mine.csv"
    path.write_text((SHEETS / f"{name}.csv").read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=f"mine.csv.*{error}"):
        arm("telltale", rules=[f"sheets.{name}={path}"])


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"secondaries_each": 5}, "secondaries.csv: 30 or more"),
        ({"hand": 10}, "actions.csv: 54 cards are too few"),
        ({"rounds.rising": 0, "rounds.climax": 0, "rounds.falling": 0}, "needs a round"),
    ],
)
def test_rules_that_contradict_each_other_are_refused(rules, cause):
    with pytest.raises(InputError, match=cause):
        arm("telltale", 6, rules=rules)
