import re
from unittest.mock import MagicMock

import numpy as np
import pytest

import sim
from sim.experiments.strategies import report
from sim.experiments.strategies.mixes import best_mix
from sim.stats.intervals import Estimate
from tests.helpers import FIXTURES, near, one_training
from tests.studies.test_cards import hands

pytestmark = pytest.mark.usefixtures("blank_images")

CIRCLE = FIXTURES / "circle.py"
QUICK = {"bots": "random", "effort": 0.02}
EXACT = {"build raiders": 2 / 9, "build farms": 3 / 9, "build walls": 4 / 9}
"""Each has the share of the edge between the other two."""


def kinds(result):
    return [each.kind for each in result.findings]


def test_the_best_mix_leaves_no_strategy_an_edge():
    edges = np.triu(np.random.default_rng(0).normal(size=(7, 7)), 1)
    shares = best_mix(edges - edges.T)
    assert shares.sum() == pytest.approx(1)
    assert ((edges - edges.T) @ shares).max() < 1e-7


@pytest.fixture(scope="module")
def circle():
    return sim.strategies(CIRCLE, **QUICK, games=4000)


def test_three_plans_in_a_circle_are_found_with_their_shares(circle):
    assert {way.name: way.share for way in circle.strategies} == pytest.approx(EXACT, abs=0.05)
    assert "dominant_strategy" not in kinds(circle)
    assert circle.metrics["strategies.viable"].value == 3
    assert "matchups" in circle.plots()


def test_each_plan_is_a_bot(circle):
    bots = {way.name: way.bot for way in circle.strategies}
    assert near(one_training(CIRCLE, 4000, bots=[bots["build raiders"], bots["build farms"]]), 0.9)


def test_a_plan_with_no_answer_is_dominant_and_says_what_it_rests_on():
    result = sim.strategies(CIRCLE, set={"odds": [90, 50, 20]}, **QUICK)
    assert re.search(r"No answer.*build raiders.*without build raiders", result.findings[0].text)
    assert kinds(result)[:2] == ["dominant_strategy", "exploitable"]


WASTEFUL = """
from sim import *
class State(BaseState):
    points: list[int]
def play(s, rules, rng):
    s.points = [0, 0]
    for _ in range(6):
        for seat in range(2):
            s.points[seat] += (yield Ask(seat, ["work", "nap", "sing", "fish"])) == "work"
    declare_winner(s, 0 if rng.below(100) < 50 + 8 * (s.points[0] - s.points[1]) else 1)
HEURISTIC = Bot(name="heuristic", choose=lambda s, rules, me, moves, rng: moves[0])
GAME = Game(name="wasteful", players=(2, 2), rules=BaseRules, state=State, play=play)
"""


def test_good_play_that_only_beats_worse_copies_of_itself_is_not_dominant(folder):
    (folder / "wasteful.py").write_text(WASTEFUL, "utf-8")
    found = kinds(sim.strategies("wasteful.py", bots="heuristic", effort=0.02))
    assert "ordinary_play" in found
    assert "dominant_strategy" not in found


UNCONTESTED = """
from sim import *
class State(BaseState):
    places: Private[list[int]]
def play(s, rules, rng):
    s.places = [0] * 3
    for seat in range(3):
        _, s.places[seat] = yield Ask(seat, [("go", place) for place in range(3)], secret=True)
    points = [rng.roll(10) + (12 * (s.places.count(0) == 1), 6, 0)[place] for place in s.places]
    for seat in range(3):
        if points[seat] == max(points):
            declare_winner(s, seat)
GAME = Game(name="uncontested", players=(3, 3), rules=BaseRules, state=State, play=play)
"""


def test_a_numbered_route_that_pays_only_uncontested_has_its_share(folder):
    """By enumeration, the first two places each win a third of the games where the rivals toss a coin between them."""
    (folder / "uncontested.py").write_text(UNCONTESTED, "utf-8")
    result = sim.strategies("uncontested.py", **QUICK, games=6000)
    ways = {way.name: way for way in result.strategies}
    for name in ("go 0", "go 1"):
        assert ways[name].share == pytest.approx(0.5, abs=0.03)
        assert near(ways[name].edge, 0)
    assert result.metrics["strategies.viable"].value == 2
    assert result.metrics["strategies.top_edge"].high < 0
    assert not {"dominant_strategy", "leading_strategy", "ordinary_play"} & set(kinds(result))


TRIBES = """
from sim import *
class Card(Row):
    name: str = column("Its name")
    tribe: int = column("The last is no tribe", 0, 3)
class Rules(BaseRules):
    cards: tuple[Card, ...] = sheet("tribes.csv", "The pool", most=12)
DECK = Deck(lambda rules: rules.cards, size=6, copies=2)
def power(deck):
    return sum(sum(card.tribe == tribe for card in deck) ** 2 for tribe in range(3))
def play(s, rules, rng):
    yield Ask(0, ["fight"])
    declare_winner(s, power(DECK.of(1)) + 30 * rng.fraction() > power(DECK.of(0)) + 30 * rng.fraction())
GAME = Game(name="tribes", players=(2, 2), rules=Rules, state=BaseState, play=play, deck=DECK)
"""


def test_three_equal_archetypes_are_all_found_and_none_leads(folder):
    (folder / "tribes.py").write_text(TRIBES, "utf-8")
    (folder / "tribes.csv").write_text("name,tribe\n" + "".join(f"{'ABCD'[n // 3]}{n},{n // 3}\n" for n in range(12)))
    result = sim.strategies("tribes.py", **QUICK)
    assert sorted("".join({name[0] for name in way.cards}) for way in result.strategies[:3]) == ["A", "B", "C"]
    assert result.metrics["strategies.viable"].value == 3
    assert "leading_strategy" not in kinds(result)


def test_the_bot_can_train_against_a_plan():
    result = sim.train(
        CIRCLE, set={"odds": [90, 50, 20]}, effort=0.02, against="random:plan=build.raiders", bots="random", games=2000
    )
    assert result.contests[0].edge.low > 0.5
    assert result.contests[-1].edge.high > -0.1


def test_a_plan_takes_each_thing_as_often_and_as_late_as_it_says():
    steps = sim.replay(CIRCLE, bots="random:plan=build.walls=1+build.farms@3+build.raiders=0", set={"turns": 4})
    assert re.findall(r"(?m)^.*[Ss]eat 1.*: build (\w+)", steps)[::2] == ["walls", "farms"]


@pytest.mark.parametrize(
    ("plan", "problem"), [("build.wall", "did you mean 'build.walls'"), ("build=x", "write up to")]
)
def test_a_bad_plan_is_refused(plan, problem):
    with pytest.raises(sim.InputError, match=problem):
        sim.run(CIRCLE, bots=f"random:plan={plan}", games=10)


def test_the_best_deck_is_found_and_written_as_a_list(folder):
    planted = {"pair": 12, "cards.card_3.power": 12}
    result = sim.strategies(hands(folder), set=planted, **QUICK, out="out")
    top = result.strategies[0]
    assert {"Card 3", "Card 14", "Card 15"} <= top.cards.keys()
    assert "without Card 14" in result.findings[0].text
    played = sim.run("out", bots=top.bot, decks=[f"out/{top.deck}", "random"], games=2000)
    assert played.metrics["win.bot.deck-1"].low > 0.85


@pytest.mark.parametrize(("second", "leads"), [("Douse", True), ("Singe", False)])
def test_a_deck_with_under_half_of_the_mix_leads_only_with_those_that_share_its_key_cards(monkeypatch, second, leads):
    monkeypatch.setattr(report, "_rests_on", lambda standing: {"Douse": Estimate(0.5, 0.4, 0.6)})
    shares = [("Douse", 0.4), (second, 0.35), ("Temper", 0.25)]
    standing = MagicMock(
        ways=[MagicMock(share=share, share_interval=(0.2, 0.5), cards={card: 2}) for card, share in shares],
        top_edge=Estimate(-0.1, -0.14, -0.06),
        between={},
        metrics={"strategies.viable": Estimate(4, 4, 5)},
    )
    assert ("leading_strategy" in [each.kind for each in report.findings_of(standing)]) == leads


def test_an_interrupted_search_goes_on_to_the_same_figures(folder, monkeypatch, circle):
    from sim.experiments.strategies.search import Search

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Search, "listed", lambda self: (_ for _ in ()).throw(KeyboardInterrupt))
        sim.strategies(CIRCLE, **QUICK, games=4000, out="out")
    assert sim.strategies(CIRCLE, **QUICK, games=4000, resume="out").strategies == circle.strategies


def test_a_comparison_and_a_gate_can_count_the_viable_strategies(folder, monkeypatch):
    monkeypatch.setattr("sim.experiments.strategies.standing.SEARCHING", 8)
    result = sim.compare(CIRCLE, tries=["odds=[90,50,20]"], metrics=["strategies"], bots="random", games=200)
    changes = result.differences[0].metrics
    assert changes["strategies.viable"].value == -2
    assert changes["strategies.top_edge"].low > 0.5
    check = f'[[check]]\ntarget = "{CIRCLE.as_posix()}"\nbots = "random"\nmetric = "strategies.viable"\nmin = 2\n'
    (folder / "gate.toml").write_text(check)
    assert sim.gate("gate.toml").status == "passed"
    assert sim.gate("gate.toml", set={"odds": [90, 50, 20]}).status == "failed"


def test_a_game_without_lone_rivals_is_refused():
    with pytest.raises(sim.InputError, match="no lone rivals"):
        sim.strategies("heist")
