import shlex

import pytest

import sim
from tests.helpers import FIXTURES, near

FAIR = FIXTURES / "fair.py"
EFFORT = 0.02


def edge(bonus):
    """How much more often a die with this bonus beats a plain one than loses to it."""
    return sum((a + bonus > b) - (a + bonus < b) for a in range(6) for b in range(6)) / 36


@pytest.fixture(scope="module")
def planted():
    return sim.cards(FAIR, set={"goods.bell.bonus": 4}, effort=EFFORT)


def test_a_card_that_both_seats_buy_is_named_with_its_true_worth(planted):
    cards = {card.name: card for card in planted.cards}
    assert cards["Bell"].worth.value == pytest.approx(edge(3), abs=0.03)
    assert cards["Bell"].taken.low > 0.95
    assert abs(cards["Apple"].worth.value) < 0.02
    assert (planted.findings[0].kind, planted.findings[0].card) == ("overpowered", "Bell")


def test_the_number_that_mends_it_does(planted, cli):
    finding = planted.findings[0]
    assert edge(1) == pytest.approx(0.3, abs=0.01)  # a bonus of 2 lies on the bar, and one of 3 is far over it
    assert finding.fix in ("goods.bell.bonus=1", "goods.bell.bonus=2")
    again = cli(*shlex.split(finding.next)[1:], "--effort", str(EFFORT), "--json", "--no-report").json()
    assert [each for each in again["findings"] if each["card"]] == []


def test_a_useless_card_is_named():
    (finding,) = [each for each in sim.cards(FAIR, set={"goods.drum.bonus": 0}, effort=EFFORT).findings if each.card]
    assert (finding.kind, finding.card) == ("underpowered", "Drum")


def test_random_bots_are_called_too_weak_first():
    assert sim.cards(FAIR, bots="random", effort=EFFORT).findings[0].kind == "weak_bots"


def test_forbid_denies_one_named_thing():
    result = sim.run(FAIR, set={"goods.bell.bonus": 4}, bots="random:forbid=move.bell,random", games=40_000)
    assert near(result.metrics["win.bot.random"], 0.5 + edge(3) / 8)


def test_a_thing_that_the_game_lacks_is_refused_with_a_hint():
    with pytest.raises(sim.InputError, match="bell"):
        sim.run(FAIR, bots="random:forbid=move.belll", games=10)


def test_tune_aims_at_a_worth():
    result = sim.tune(
        FAIR, {"goods.bell.bonus": "1..8"}, ["worth.bell<=0.15"], set={"goods.bell.bonus": 8}, bots="random"
    )
    assert edge(2) / 4 < 0.15 < edge(3) / 4  # a random rival takes it one time in four
    assert result.status == "passed"
    assert result.arms[0].changes["goods.bell.bonus"] == 3


def test_a_card_that_winners_happen_to_hold_is_not_said_to_cause_it():
    (finding,) = [each for each in sim.run(FIXTURES / "inert_card.py").findings if each.kind == "uneven_content"]
    assert "correlation" in finding.text
