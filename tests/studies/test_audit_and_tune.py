import shlex

import pytest

import sim
from sim.engine.execution.runner import Runner
from sim.engine.series import Series
from sim.experiments.options import Options
from sim.studies.audit.probes import Probes
from sim.studies.audit.stalling import stalling
from tests.helpers import COIN, FIXTURES, arm, game_file

pytestmark = pytest.mark.usefixtures("blank_images")

OFFERS = FIXTURES / "offers.py"
EFFORT = 0.01
NO_VETOES = {"vetoes": 0, "reward.secondary": 0, "reward.guess": 0}


@pytest.mark.parametrize(
    ("kind", "rules"),
    [
        ("seat_advantage", {"head_start": 2}),
        ("stalls", {"jam": 5}),
        ("ties", {"margin": 2}),
        ("runaway_leader", {"snowball": 10}),
        ("last_move_decides", {"finale": 100}),
        ("unused_action", {"sides": 0}),
        ("weak_action", {"sides": 2}),
        ("uneven_content", {"knight": 3}),
        ("dominant_strategy", {"sides": 16}),
        ("low_skill", {"luck": 1000}),
        ("low_skill", {"luck": 60}),
        ("rests_on_invented_rule", {"first_bonus": True}),
    ],
)
def test_a_planted_fault_is_found_with_its_evidence(cli, kind, rules):
    result = sim.audit(OFFERS, set=rules, effort=EFFORT)
    finding = next(finding for finding in result.findings if finding.kind == kind)
    assert finding.estimate.low <= finding.estimate.value <= finding.estimate.high
    assert [each.size for each in result.findings] == sorted((each.size for each in result.findings), reverse=True)
    again = cli(*shlex.split(finding.command)[1:], "--json", "--no-report").json()
    if finding.metric and kind != "ties":
        assert again["arms"][0]["metrics"][finding.metric] == finding.estimate.model_dump()


def test_a_finding_is_tried_again_with_stronger_bots():
    assert sim.audit(OFFERS, set={"jam": 30}, effort=EFFORT).findings[0].holds is True


def test_a_fair_game_of_skill_raises_no_finding():
    assert sum(not sim.audit(OFFERS, effort=EFFORT, seed=seed).findings for seed in range(20)) >= 19


@pytest.mark.parametrize(("game", "bot", "kinds"), [("agents", "heuristic", ["'stage'"]), ("pig", "hold", [])])
def test_a_game_that_players_can_stall_for_free_is_found_by_its_usual_bot(game, bot, kinds):
    with Runner() as runner:
        runner.play([(base := Series(arm(game, bots=bot), 0), 500)])
        found = stalling(Probes(Options(bots=bot).variant(game), base, bot, bot, runner, 10, 100, 0.001))
        assert [finding.text.split()[7] for finding in found] == kinds


def test_the_tornado_puts_the_strongest_rule_first():
    effects = sim.audit(COIN, effort=EFFORT, bots="random").effects
    assert [effect.key for effect in effects[:2]] == ["first", "first"]
    assert effects[0].metrics["seat_gap"].value == pytest.approx(0.1, abs=0.02)


def test_tune_finds_the_smallest_change_that_meets_the_goal(cli, folder):
    """The gap is |first - 500| / 500, so from 700 the nearest value with a gap under 0.05 is 520."""
    words = ["--set", "first=700", "--vary", "first=0..1000:20", "--vary", "burn=0..10", "--goal", "seat_gap<=5%"]
    done = cli("tune", COIN, *words, "--json", "--out", "out")
    tuned = done.json()["arms"][0]
    assert (done.status, tuned["point"]) == (0, {"first": 520, "burn": 0})
    assert tuned["metrics"]["seat_gap"]["high"] <= 0.05
    assert tuned["seed"] != 0
    assert sim.run("out/tuned.toml", games=1).arms[0].rules == tuned["rules"]


def test_tune_shows_the_nearest_trade_offs_when_no_candidate_will_do(cli):
    words = ["--vary", "first=600..900:100", "--goal", "win.seat.1<=0.55", "--goal", "win.seat.2<=0.9"]
    done = cli("tune", COIN, *words, "--json", "--no-report")
    assert done.status == 1
    assert [arm["point"]["first"] for arm in done.json()["arms"][:3]] == [600, 700, 800]
    assert [check["status"] for check in done.json()["checks"]] == ["failed", "passed"]
    assert done.json()["variant"] == ""


def test_tune_warns_when_the_fix_is_a_coin_toss():
    def kinds(vary):
        return [each.kind for each in sim.tune(OFFERS, vary, ["seat_gap<=0.04"], set={"head_start": 3}).findings]

    assert kinds({"finale": [0, 500]}) == ["tuned", "low_skill"]
    assert kinds({"head_start": "0..3"}) == ["tuned"]


@pytest.mark.parametrize(
    ("goal", "cause"), [("seat_gap", "write it like"), ("gap<=0.1", "unknown metric"), ("seat_gap<=3", "is a share")]
)
def test_a_bad_goal_is_refused(goal, cause):
    with pytest.raises(sim.InputError, match=cause):
        sim.tune(COIN, {"first": [1, 2]}, [goal])


@pytest.mark.parametrize(
    ("game", "kind", "options"),
    [
        ("jim", "stalls", {"set": {"generator_limit": 0, "max_rounds": 20}}),
        ("heist", "uneven_content", {"set": {"mission": "president"}, "games": 5000, "bots": "heuristic"}),
        ("agents", "stalls", {"bots": "staller", "set": {"max_rounds": 10}}),
        ("telltale", "unused_action", {"set": NO_VETOES | {"rounds.rising": 1}, "games": 2000, "bots": "heuristic"}),
        ("blalil", "ties", {"players": 2, "games": 2000}),
    ],
)
def test_a_fault_in_each_of_the_five_games_is_found(monkeypatch, game, kind, options):
    monkeypatch.setattr("sim.experiments.duels.FEWEST_GAMES", 12)  # no fault here is found by a duel of searches
    assert kind in {finding.kind for finding in sim.audit(game, effort=0.001, **options).findings}


def test_a_search_that_is_weaker_than_the_heuristic_does_not_pass_for_stronger():
    with Runner() as runner:
        base = Series(arm("heist", bots="heuristic"), 0)
        probes = Probes(Options().variant("heist"), base, "heuristic", "mcts:trust=0:sims=24", runner, 60, 40, 0.001)
        probes.find_stronger_bot()
    assert probes.contests[0].edge.high < 0
    assert probes.strong in ("mcts:sims=96", "mcts:sims=384")


def test_a_rival_teams_good_move_is_not_called_weak(folder):
    top = """import enum
class Team(enum.IntEnum):
    CREW = 0
    TRAITOR = 1
class Kind(enum.IntEnum):
    WAIT = 0
    BETRAY = 1
    WHISTLE = 2
def start(s, rules, rng): s.team[1] = Team.TRAITOR
def choose(s, rules, me, moves, rng): return moves[1]
BOT = Bot(name="heuristic", choose=choose)"""
    legal = "moves.add(pack(Kind.WAIT))\nmoves.add(pack(Kind.BETRAY if s.player else Kind.WHISTLE))"
    apply = "if s.player: declare_team_winner(s, int(rng.below(10) < 3 + 3 * (action > 0)))\nelse: s.player = 1\nreturn"
    path = game_file(folder, top=top, legal=legal, apply=apply, more="setup=start, kinds=Kind, teams=Team")
    weak = [each.text for each in sim.audit(path, effort=EFFORT).findings if each.kind == "weak_action"]
    assert [text.split()[0] for text in weak] == ["'whistle'"]


def test_a_kind_of_action_that_cannot_be_given_up_is_shown_no_price(folder):
    legal = "for each in ['draw'] if s.player else ['hit', 'miss']: moves.add(each)"
    apply = "if s.player: declare_winner(s, rng.below(2))\nelse: s.player = 1\nreturn"
    contests = sim.audit(game_file(folder, legal=legal, apply=apply), bots="random", effort=EFFORT).contests
    assert {each.bot for each in contests if each.purpose == "price"} == {"random:forbid=hit", "random:forbid=miss"}
