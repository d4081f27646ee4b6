import re

import pytest

import sim
from sim.engine.session import Session
from tests.helpers import ROOT, arm, game_file, near
from tests.studies.test_cards import FAIR, edge

TOWN = ROOT / "examples" / "town.py"
LEARNER = "learned:effort=0.001"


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


def test_tables_with_the_same_learned_bot_share_its_network():
    tables = [Session(arm(FAIR, bots=[bot, "random"]).plan, 0) for bot in (LEARNER, f"{LEARNER}:forbid=move.bell")]
    assert len({table.match.agents[0].me.model._address for table in tables}) == 1


def test_a_kind_can_be_forbidden_until_a_round():
    steps = sim.replay("pig", bots="random:forbid=hold@3", boards="end").split("Round 3")
    assert ": hold" not in steps[0]
    assert ": hold" in steps[1]
