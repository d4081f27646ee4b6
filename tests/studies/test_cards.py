import re
import shlex

import pytest

import sim
from sim.engine.session import Session
from tests.helpers import FIXTURES, ROOT, arm, game_file, near

FAIR = FIXTURES / "fair.py"
TOWN = ROOT / "examples" / "town.py"
BAZAAR = ROOT / "benchmarks" / "games" / "bazaar.py"
EFFORT = 0.02
LEARNER = "learned:effort=0.001"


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


def test_a_card_is_still_denied_when_it_has_moved_in_its_sheet(folder):
    (folder / "moved.csv").write_text("name,copies,bonus\nApple,2,1\nCandle,2,1\nDrum,2,1\nBell,2,4\n")
    (folder / "moved.toml").write_text(f'game = "{FAIR.as_posix()}"\n[sheets]\ngoods = "moved.csv"\n')
    result = sim.compare(FAIR, "moved.toml", bots="random:forbid=move.bell,random", games=40_000)
    assert near(result.arms[1].metrics["win.bot.random"], 0.5 + edge(3) / 8)


def test_a_card_that_is_in_its_action_is_still_denied_when_its_numbers_change():
    tried = "buildings.mint.points=30"
    result = sim.compare(TOWN, tries=[tried], bots="random:forbid=buy.mint,random", games=2000)
    assert result.arms[1].metrics["win.bot.random"].low > 0.7


def test_bots_know_a_card_by_the_same_code_when_its_numbers_change():
    def codes(**changes):
        session = Session(arm(TOWN, rules={"wage": 9} | changes).plan, 0)
        session.begin(0)
        return session.legal()

    assert len(codes()) > 2
    assert (
        codes(**{f"buildings.{name}.points": 30 for name in ("cottage", "garden", "bakery", "inn", "mint")}) == codes()
    )


def test_a_card_is_denied_where_one_code_means_another_card_in_each_phase(folder):
    top = "def describe(s, rules, action):\n"
    top += "    return 'buy ' + [['apple', 'bell'], ['candle', 'drum']][s.late][action - 1]"
    game = game_file(folder, top=top, fields="late: bool", apply="s.late = s.round > 2", more="describe=describe")
    steps = "".join(sim.replay(game, bots="random:forbid=move.bell", game=number) for number in range(4))
    assert set(re.findall(r"buy (\w+)", steps)) == {"apple", "candle", "drum"}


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


def test_a_card_that_a_cheaper_one_outdoes_comes_before_the_card_that_fills_its_place():
    changes = {"goods.drum.bonus": 0, "goods.bell.bonus": 3}
    found = [(each.kind, each.card) for each in sim.cards(FAIR, set=changes, effort=EFFORT).findings if each.card]
    assert found[0] == ("underpowered", "Drum")


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, None),
        ({"rope.bonus": 0}, "too weak.*No number in its row changes any game"),
        ({"lamp.bonus": 4, "axe.bonus": 4, "map.bonus": 4}, "too weak.*helps far less"),
        ({"rope.bonus": 2, "rope.curse": 9}, "too strong"),
    ],
)
def test_a_dealt_card_that_costs_wins_is_weak_or_harmful_by_what_its_numbers_do(changes, expected):
    changes = {f"items.{key}": value for key, value in changes.items()}
    result = sim.cards(FIXTURES / "loot.py", set=changes, bots="random", games=20_000)
    assert min(result.cards, key=lambda card: card.worth.value).name == "Rope"
    found = [each.text for each in result.findings if each.card]
    assert [bool(re.match(f"Rope is {expected}", text)) for text in found] == [True] * bool(expected)


@pytest.mark.parametrize(("points", "expected"), [(50, [("overpowered", "goods.jewel.points=11")]), (13, [])])
def test_the_dearest_card_is_too_strong_only_if_it_gives_far_more_for_its_cost(points, expected):
    changes = {"goods.jewel.points": points, "goods.jewel.copies": 12}
    result = sim.cards(BAZAAR, set=changes, bots="learned:effort=0.02", effort=2 * EFFORT)
    assert next(card for card in result.cards if card.name == "Jewel").worth.low > 0.3
    assert [(each.kind, each.fix) for each in result.findings if each.card == "Jewel"] == expected


def test_tables_with_the_same_learned_bot_share_its_network():
    tables = [Session(arm(FAIR, bots=[bot, "random"]).plan, 0) for bot in (LEARNER, f"{LEARNER}:forbid=move.bell")]
    assert len({table.match.agents[0].me.model._address for table in tables}) == 1


def test_a_role_that_is_dealt_is_valued_and_named():
    result = sim.cards(FIXTURES / "offers.py", set={"knight": 6}, effort=EFFORT)
    knight = next(card for card in result.cards if card.name == "knight")
    rates = [result.metrics[f"win.by.role.{name}"].value for name in ("knight", "thief", "monk")]
    assert knight.worth.value == pytest.approx(rates[0] - (rates[1] + rates[2]) / 2)
    assert [(each.kind, each.card) for each in result.findings if each.card] == [("overpowered", "knight")]


def test_a_title_that_follows_the_winner_is_not_valued_as_a_role(folder):
    top = "M = Measure('win.by.role', 'Wins by title', ['king', 'fool', 'guest'])\ndef record(s, rules, tally):\n"
    top += "    for seat in range(2): tally.note_win(M, seat, 0 if s.winners >> seat & 1 else 1)\n"
    top += "    tally.note_win(M, 0, 2)"
    game = game_file(folder, top=top, more="measures=[M], record=record")
    result = sim.cards(game, bots="random", effort=EFFORT)
    assert result.metrics["win.by.role.king"].value == 1
    assert result.cards == []


def test_a_kind_can_be_forbidden_until_a_round():
    steps = sim.replay("pig", bots="random:forbid=hold@3", boards="end").split("Round 3")
    assert ": hold" not in steps[0]
    assert ": hold" in steps[1]
