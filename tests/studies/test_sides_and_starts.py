"""Findings about who begins and about unlike sides, on games whose odds are known."""

import pytest

import sim
from tests.helpers import near

pytestmark = pytest.mark.usefixtures("blank_images")

LOT = """
from sim import *
class Rules(BaseRules):
    odds: int = rule(60, "Chances in 100 that whoever begins wins", 0, 100)
class State(BaseState):
    first: int
def play(s, rules, rng):
    s.first = rng.below(2)
    yield Ask(s.first, ["go"])
    declare_winner(s, s.first if rng.below(100) < rules.odds else 1 - s.first)
GAME = Game(name="lot", players=(2, 2), rules=Rules, state=State, play=play)
"""
BOSS = """
from enum import IntEnum
from sim import *
Team = IntEnum("Team", "heroes boss", start=0)
class Rules(BaseRules):
    health: int = rule(18, "Of the boss", 1, 100)
class State(BaseState):
    team: Public[list[int]]
    damage: int
def play(s, rules, rng):
    s.team[rng.below(4)] = Team.boss
    for seat in [seat for seat in range(4) if s.team[seat] == Team.heroes] * 2:
        s.damage += rng.roll(6) if (yield Ask(seat, ["swing", "hit"])) == "swing" else 2
    declare_team_winner(s, Team.heroes if s.damage >= rules.health else Team.boss)
HEURISTIC = Bot(name="heuristic", choose=lambda s, rules, me, moves, rng: moves[0])
GAME = Game(name="boss", players=(4, 4), rules=Rules, state=State, play=play, teams=Team)
"""
LAST_STONE = """
from sim import *
class State(BaseState):
    stones: int = 6
def play(s, rules, rng):
    while s.stones:
        seat = 1 - s.player
        s.stones -= (yield Ask(seat, ["take", "pass"])) == "take"
    declare_winner(s, 1 - seat)
HEURISTIC = Bot(name="heuristic", choose=lambda s, rules, me, moves, rng: moves[0])
GAME = Game(name="stones", players=(2, 2), rules=BaseRules, state=State, play=play)
"""


def saved(folder, text):
    (folder / "game.py").write_text(text, "utf-8")
    return "game.py"


@pytest.mark.parametrize(("odds", "findings"), [(60, 1), (40, 1), (50, 0)])
def test_the_edge_of_a_first_player_who_is_drawn_by_lot_is_found(folder, odds, findings):
    result = sim.run(saved(folder, LOT), bots="random", games=10_000, set={"odds": odds})
    assert near(result.metrics["first_player"], odds / 100)
    assert [each.metric for each in result.findings if each.kind == "seat_advantage"] == ["first_player"] * findings


def test_a_game_may_count_something_of_its_own_as_first_player(folder):
    text = LOT.replace("play=play", "play=play, events=[FIRST]").replace(
        "    yield", "    FIRST.count(times=3)\n    yield"
    )
    text = text.replace("class Rules", 'FIRST = Event("first_player", "Tokens")\nclass Rules')
    assert sim.run(saved(folder, text), bots="random", games=100).metrics["first_player"].value == 3


@pytest.mark.parametrize(("health", "is_lopsided"), [(10, True), (21, False), (28, True)])
def test_a_side_that_nearly_always_wins_or_loses_is_a_finding(folder, health, is_lopsided):
    result = sim.run(saved(folder, BOSS), bots="heuristic", games=2000, set={"health": health})
    assert {"lopsided", "team"} & {each.kind for each in result.findings} == {"lopsided" if is_lopsided else "team"}


def test_the_lot_for_the_boss_is_not_taken_for_a_deal_that_decides(folder):
    result = sim.audit(saved(folder, BOSS), effort=0.01, set={"health": 27})
    assert "lopsided" in [each.kind for each in result.findings]
    assert not any("The deal decides" in each.text for each in result.findings)


def test_an_audit_prices_no_action_where_the_result_is_foregone(folder):
    result = sim.audit(saved(folder, BOSS), effort=0.01, set={"health": 1})
    assert not {"weak_action", "low_skill"} & {each.kind for each in result.findings}
    assert "nearly every game has the same result" in result.skipped.values()


def test_a_run_says_that_a_stronger_bot_stalls(folder):
    assert "the share of games that stall rose" in sim.run(saved(folder, LAST_STONE), games=1000).findings[0].text


def test_a_comparison_and_a_sweep_tell_of_a_change_in_the_first_players_edge(folder):
    game, same = saved(folder, LOT), {"bots": "random", "games": 4000, "set": {"odds": 50}}
    assert "whoever moves first wins" in sim.compare(game, tries=["odds=70"], **same).differences[0].text
    assert [each.metric for each in sim.sweep(game, vary=["odds=50,70"], **same).findings] == ["first_player"]
