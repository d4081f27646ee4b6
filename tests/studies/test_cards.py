import csv
import re
import shlex
from itertools import chain, combinations, repeat
from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

import sim
from sim.experiments.cards import patch
from sim.experiments.cards.appraisal import _prices
from sim.experiments.cards.cards import is_deck
from sim.experiments.cards.copies import balanced_signs
from sim.experiments.cards.design import _starts
from sim.experiments.cards.logs import ENTRY, Log
from sim.experiments.cards.prices import fair_cost, likely_falls
from sim.experiments.cards.records import OFFERED, TAKEN
from sim.experiments.cards.verdicts import Curve, curve_through
from sim.experiments.cards.worths import Worths, luck_of
from sim.output import drawing
from tests.helpers import FIXTURES, game_file, near

pytestmark = pytest.mark.usefixtures("blank_images")

FAIR = FIXTURES / "fair.py"
CARDS = FIXTURES / "cards"
EFFORT = 0.02


def edge(bonus):
    """How much more often a die with this bonus beats a plain one than loses to it."""
    return sum((a + bonus > b) - (a + bonus < b) for a in range(6) for b in range(6)) / 36


def named(result):
    return [(each.kind, each.card) for each in result.findings if each.kind in ("overpowered", "underpowered")]


def by_worth(result):
    return [card.name for card in sorted(result.cards, key=lambda card: -card.worth.value)]


def made_up(seed, count=40, spread=0.025):
    random = np.random.default_rng(seed)
    costs = random.integers(1, 9, count).astype(float)
    return 0.01 * costs + random.normal(0, np.hypot(spread, 0.008), count), np.full(count, 0.008), costs


@pytest.mark.parametrize("count", [6, 8, 10, 40, 300])
def test_sound_worths_are_seldom_named_however_many_there_are(count):
    assert sum(bool(curve_through(*made_up(seed, count), 0.05).named) for seed in range(200)) <= 10


@pytest.mark.parametrize("count", [20, 40])
def test_sound_worths_that_are_measured_exactly_are_seldom_named(count):
    worths, costs = np.random.default_rng(0).normal(0, 0.03, (400, count)), np.arange(count) % 6.0
    assert sum(bool(curve_through(each, np.full(count, 0.002), costs, 0.05).named) for each in worths) <= 24


def test_noise_alone_seldom_names_a_card():
    for count in (12, 40):
        worths = np.random.default_rng(0).normal(0, 0.06, (200, count))
        assert (
            sum(bool(curve_through(each, np.full(count, 0.06), np.zeros(count), 0.05).named) for each in worths) <= 10
        )


def test_several_faults_do_not_hide_each_other():
    for seed in range(20):
        worths, errors, costs = made_up(seed)
        worths[:4] += (0.25, 0.25, 0.6, -0.2)
        assert set(curve_through(worths, errors, costs, 0.05).named) == {0, 1, 2, 3}


@pytest.mark.parametrize(
    ("count", "faults"),
    [(6, {0: -0.23, 5: 0.26}), (6, {4: 0.21, 5: 0.31}), (7, {1: 0.29, 3: 0.28}), (10, {7: 0.2, 8: 0.26, 9: 0.31})],
)
def test_a_third_of_a_sheet_is_named_where_the_rest_agree(count, faults):
    """Four sound cards say little of their own spread, so a sheet of six is sometimes left in doubt."""
    worths, errors = np.random.default_rng(0).normal(0, 0.005, (40, count)), np.full(count, 0.005)
    worths[:, list(faults)] += list(faults.values())
    found = [set(curve_through(each, errors, np.arange(count) + 1.0, 0.05).named) for each in worths]
    assert all(each <= faults.keys() for each in found)
    assert found.count(set(faults)) >= (24 if count == 6 else 38)


def test_a_card_near_the_edge_does_not_hide_the_faults_beyond_it():
    worths = np.append([0.21, 0.2, 0.19, -0.15], np.linspace(-0.065, 0.065, 32))
    assert set(curve_through(worths, np.full(36, 0.015), np.zeros(36), 0.05).named) == {0, 1, 2}


def test_a_dear_card_is_judged_by_its_cost_and_an_unsure_one_not_at_all():
    costs = np.arange(1.0, 11)
    worths, errors = 0.06 * costs, np.full(10, 0.005)
    assert curve_through(worths, errors, costs, 0.05).named == ()
    worths[0] = worths[5]
    assert curve_through(worths, errors, costs, 0.05).named == (0,)
    errors[0] = 0.2
    assert curve_through(worths, errors, costs, 0.05).named == ()


def test_the_one_card_with_a_cost_of_its_own_does_not_set_the_slope():
    worths, errors, costs = np.linspace(-0.02, 0.02, 12), np.full(12, 0.005), np.full(12, 2.0)
    worths[-1], costs[-1] = 0.4, 3
    assert curve_through(worths, errors, costs, 0.05).named == (11,)


def test_a_dead_card_is_not_excused_by_being_the_dearest():
    costs = np.arange(1.0, 21)
    worths = -0.004 * costs
    worths[-1] = -0.17
    assert curve_through(worths, np.full(20, 0.005), costs, 0.1).named == (19,)


def test_the_luck_of_training_is_counted_where_it_shows_and_noise_is_not_taken_for_it():
    draws = np.random.default_rng(0).normal(0, 1, (100, 4, 24)).var(1, ddof=1)
    assert sum(luck_of(0.12**2 * each, np.full(24, 0.12**2)).any() for each in draws) <= 10
    found = [luck_of((0.01**2 + 0.03**2) * each, np.full(24, 0.01**2)).mean() ** 0.5 for each in draws]
    assert 0.03 < np.median(found) < 0.04


def test_a_chosen_card_has_its_true_worth_and_the_number_that_mends_it(cli):
    result = sim.cards(FAIR, set={"goods.bell.bonus": 4}, bots="random", games=4000)
    bell = next(card for card in result.cards if card.name == "Bell")
    # One seat is made to take it, against one that may not. A quarter of their rivals have it.
    forced, denied = (2 + 1.5 * edge(3)) / 4, (2 - 0.5 * edge(3)) / 4
    others = -(forced - denied) / 3
    assert near(bell.worth, forced - denied - others)
    assert named(result) == [("overpowered", "Bell")]
    finding = next(each for each in result.findings if each.card)
    assert finding.fix == "goods.bell.bonus=1"
    again = cli(*shlex.split(finding.next)[1:], "--games", 4000, "--json", "--no-report").json()
    assert [each for each in again["findings"] if each["card"]] == []


def test_random_bots_are_called_too_weak_first():
    assert sim.cards(FAIR, bots="random", games=200).findings[0].kind == "weak_bots"


def test_a_card_is_valued_by_its_play_and_not_by_its_mulligan():
    result = sim.cards(CARDS / "mull.py", effort=EFFORT, games=2000)
    assert (by_worth(result)[0], by_worth(result)[-1]) == ("Dragon", "Dud")
    assert named(result)[0] == ("overpowered", "Dragon")


def test_each_of_forty_cards_has_its_own_worth():
    result = sim.cards(CARDS / "duel40.py", effort=0.05, games=300)
    assert (len(result.cards), by_worth(result)[0]) == (40, "Lion")
    assert named(result) == [("overpowered", "Lion")]


def test_a_card_that_random_play_never_reaches_is_valued():
    result = sim.cards(CARDS / "unseen_card.py", effort=0.05, games=1000)
    assert named(result)[0] == ("overpowered", "Palace")
    assert ("overpowered", "Cottage") not in named(result)
    assert "combo" not in {each.kind for each in result.findings}


LATE = """from sim import *
class State(BaseState):
    points: list[int]
    taken: list[list[str]]
def play(s, rules, rng):
    s.points, s.taken = [rng.roll(12), rng.roll(12)], [[], []]
    for s.round in range(1, 5):
        for seat in range(2):
            left = [name for name in ("Ant", "Bee", "Cat", "Dog", "Elk", "Fox", "Harvest") if name not in s.taken[seat]]
            _, name = yield Ask(seat, [("take", name) for name in left])
            s.taken[seat].append(name)
            s.points[seat] += 4 * s.round - 14 if name == "Harvest" else 1
    declare_winner(s, int(s.points[1] > s.points[0]))
def choose(s, rules, me, moves, rng):
    return moves[len(moves) - 1 if s.round == 4 else rng.below(len(moves) - 1)]
PATIENT = Bot(name="patient", choose=choose)
GAME = Game(name="late", players=(2, 2), rules=BaseRules, state=State, play=play, counts_rounds=True)
"""


def test_a_card_that_is_good_only_late_is_valued_when_players_take_it(folder):
    (folder / "late.py").write_text(LATE)
    result = sim.cards("late.py", bots="patient", games=3000)
    assert next(card for card in result.cards if card.name == "Harvest").worth.low > 0
    assert ("underpowered", "Harvest") not in named(result)


def test_a_late_cards_trial_is_put_off_by_degrees_as_more_seats_want_it():
    def start(takers):
        entries = np.zeros(100 + takers, ENTRY)
        entries["what"], entries["round"] = ([a] * 100 + [b] * takers for a, b in ((OFFERED, TAKEN), (1, 11)))
        return next(_starts(Log(entries, np.zeros((100, 2)), None, None, 0), [0]))

    starts = [start(takers) for takers in range(101)]
    assert (starts[0], starts[50], starts[100]) == (0, 6, 11)
    assert set(np.diff(np.maximum(starts, 1))) == {0, 1}


TWINS = """from sim import *
class Rules(BaseRules):
    pass
class State(BaseState):
    points: list[int]
def play(s, rules, rng):
    s.points = [rng.roll(20), rng.roll(20)]
    for s.round in range(1, 16):
        for seat in range(2):
            _, name = yield Ask(seat, [("buy", name) for name in ("Bread", "Left", "Right")])
            s.points[seat] += (8 if s.round == 1 else 1) * (name == "Bread")
    declare_winner(s, int(s.points[1] + rng.below(2) > s.points[0]))
def choose(s, rules, me, moves, rng):
    wanted = ("buy", "Right" if s.round == 15 and rng.below(12) == 0 else "Bread")
    return wanted if wanted in moves else moves[0]
BOT = Bot(name="baker", choose=choose)
GAME = Game(name="twins", rules=Rules, state=State, play=play)
"""


def test_two_alike_cards_are_valued_alike_though_one_is_now_and_then_taken_at_the_end(folder):
    (folder / "twins.py").write_text(TWINS)
    worths = {card.name: card.worth.value for card in sim.cards("twins.py", bots="baker", games=8000).cards}
    assert worths["Left"] == pytest.approx(worths["Right"], abs=0.08)


DRAFT = """from sim import *
from dataclasses import dataclass, field
POINTS = {f"Card {n}": 3 for n in range(10)} | {"Gem": 7, "Dud": 0}
@dataclass
class Player:
    hand: Private[list[str]] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
class State(BaseState):
    deck: Hidden[list[str]]
    seats: list[Player]
    left: list[str]
def play(s, rules, rng):
    s.deck = list(POINTS)
    rng.shuffle(s.deck)
    s.seats = [Player([s.deck.pop() for _ in range(5)]) for _ in range(2)]
    for _ in range(3):
        for seat, me in enumerate(s.seats):
            _, card = yield Ask(seat, [("pick", card) for card in me.hand])
            me.hand.remove(card)
            me.kept.append(card)
        s.seats[0].hand, s.seats[1].hand = s.seats[1].hand, s.seats[0].hand
    s.left, s.deck = s.deck, []
    if rng.roll(10) == 1:
        seat = rng.below(2)
        _, card = yield Ask(seat, [("salvage", card) for card in s.left])
        s.left.remove(card)
        s.seats[seat].kept.append(card)
    totals = [sum(POINTS[card] for card in me.kept) + rng.roll(10) for me in s.seats]
    for seat in range(2):
        if totals[seat] == max(totals):
            declare_winner(s, seat)
GAME = Game(name="draft", players=(2, 2), rules=BaseRules, state=State, play=play)
"""


def test_a_drafted_card_is_valued_by_its_pick_and_not_by_a_rare_other_way_to_it(folder):
    (folder / "draft.py").write_text(DRAFT)
    result = sim.cards("draft.py", bots="random", games=1000)
    assert named(result) == [("overpowered", "Gem"), ("underpowered", "Dud")]
    assert max(card.worth.high - card.worth.low for card in result.cards) < 0.1


HANDS = """from sim import *
class Card(Row):
    name: str = column("Name")
    cost: int = column("Points that it costs", 0, 20)
    power: int = column("Points that it gives", 0, 40)
class Rules(BaseRules):
    cards: tuple[Card, ...] = sheet("hands.csv", "Cards", most=400)
    pair: int = rule(0, "Points for holding the last two cards", 0, 99)
class State(BaseState):
    decks: list[Hidden[list[Card]]]
DECK = Deck(lambda rules: rules.cards, size=5)
def play(s, rules, rng):
    s.decks = [DECK.of(seat) for seat in range(2)]
    yield Ask(0, ["go"])
    totals = [sum(card.power - card.cost for card in deck) + rng.roll(20) for deck in s.decks]
    for seat, deck in enumerate(s.decks):
        totals[seat] += rules.pair * (rules.cards[-1] in deck and rules.cards[-2] in deck)
    for seat in range(2):
        if totals[seat] == max(totals):
            declare_winner(s, seat)
GAME = Game(name="hands", players=(2, 2), rules=Rules, state=State, play=play, deck=DECK)
"""


def hands(folder, count=16):
    (folder / "hands.csv").write_text(
        "name,cost,power,artist\n" + "".join(f"Card {n},{2 + n % 6},{2 + n % 6},=Ann\n" for n in range(count))
    )
    (folder / "hands.py").write_text(HANDS)
    return folder / "hands.py"


def test_a_broken_pair_is_named_with_a_replay_and_neither_card_alone(folder):
    result = sim.cards(hands(folder), set={"pair": 30}, bots="random", games=2000)
    (combo,) = [each for each in result.findings if each.kind == "combo"]
    assert "Card 14 with Card 15" in combo.text
    assert named(result) == []


def test_a_mend_that_fresh_deals_do_not_confirm_is_shown_but_not_offered(folder, monkeypatch):
    def too_little(valuer, worths, cards, *more):
        return {card: patch.Mend("power", 18) for card in cards}

    monkeypatch.setattr(patch, "mends_for", too_little)
    (found,) = sim.cards(hands(folder), set={"cards.card_3.power": 20}, bots="greedy", games=1000).findings
    assert "No mend was confirmed. With the nearest, power 18, it is worth +" in found.text and not found.fix


def test_the_names_of_like_cards_do_not_overlap_on_the_curve(folder):
    twins = {"cards.card_1.power": 14, "cards.card_7.power": 14, "cards.card_2.power": 15}
    figure = sim.cards(hands(folder), set=twins, bots="greedy", games=1000).plots()["curve-cards"]
    with drawing.style():
        (canvas := FigureCanvasAgg(figure)).draw()
    boxes = [Text.get_window_extent(name, canvas.get_renderer()) for name in figure.axes[0].texts]
    assert len(boxes) == 3 and not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_with_no_fault_it_says_how_large_a_one_would_have_been_seen(folder):
    result = sim.cards(hands(folder), bots="greedy", games=1000)
    assert result.findings == []
    assert "No card is out of line. One that was" in str(result) and "uneven" not in str(result)


def test_in_an_uneven_sheet_with_no_fault_it_says_which_card_is_nearest_to_one(folder):
    powers = {f"cards.card_{n}.power": 2 + n % 6 + (n % 5 - 2) for n in range(15)} | {"cards.card_15.power": 9}
    result = sim.cards(hands(folder), set=powers, bots="greedy", games=1000)
    assert result.findings == []
    said = " ".join(str(result).split())
    assert re.search(r"The sheet is uneven, so the band is wide\. Over 10 points above the curve: Card 15\b", said)
    assert "Nearest to the edge of the band: Card 15" in said
    cheapest = min(result.cards, key=lambda card: card.cost)
    low, high = re.search(r"A sound card is worth (\S+) to (\S+) at cost 2, and", said).groups()
    assert [float(low), float(high)] == pytest.approx(
        [100 * (cheapest.curve + way * cheapest.band) for way in (-1, 1)], abs=0.5
    )


@pytest.mark.parametrize("scale", [np.log1p, lambda cost: cost / 5, lambda cost: cost**2 / 50])
def test_a_fair_cost_is_covered_whether_a_coin_matters_most_to_cheap_cards_or_to_dear_ones(scale):
    covered, widths = [], []
    for seed in range(30):
        random = np.random.default_rng(seed)
        costs = random.integers(1, 9, 36) + np.outer([1, -1], random.permutation(36) % 2 * 2 - 1)
        slopes = random.normal(-0.2, 0.02, 36)
        falls = likely_falls(costs, slopes * np.subtract(*scale(costs)) + random.normal(0, 0.02, 36), 0.02**2)
        for slope, (cost, fair) in zip(slopes, [(1, 2.5), (4, 3), (7, 8.5)]):
            found = fair_cost(falls, cost, slope * (scale(cost) - scale(fair)) + random.normal(0, 0.005), 0.005)
            covered, widths = [*covered, found.low < fair < found.high], [*widths, found.high - found.low]
    assert np.mean(covered) > 0.9 and np.median(widths) < 1.5


@pytest.mark.parametrize(("left", "cost"), [(0.0, 6), (0.04, 7), (0.12, None)])
def test_a_mended_cards_fair_cost_is_given_only_near_the_cost_that_was_tried(left, cost):
    def priced(cost, excess):
        card = SimpleNamespace(cost=cost, cost_column="cost")
        return Worths(None, [card], np.array([excess]), np.array([0.01]), {0: Curve(0, 0, 0.1)}, 100, None)

    found = _prices(priced(2, 0.2), priced(6, left), {0: patch.Mend("cost", 6)})
    assert [each.value for each in found.values()] == pytest.approx([cost] if cost else [])
    assert all(each.low < cost < each.high for each in found.values())


def test_a_sound_cards_fair_cost_is_what_it_gives(folder):
    powers = {n: 2 + n % 6 + (n % 3 - 1) * (n > 5) * (1 - 2 * (n > 11)) for n in range(18)}
    changed = {f"cards.card_{n}.power": power for n, power in powers.items()}
    result = sim.cards(hands(folder, 18), set=changed, bots="random", games=2000)
    costs = {card.name: card.fair_cost for card in result.cards}
    assert all(abs(costs[f"Card {n}"].value - power) < 0.45 for n, power in powers.items())


def test_the_planted_card_of_three_hundred_is_first(folder):
    result = sim.cards(hands(folder, 300), set={"cards.card_211.power": 15}, bots="random", games=60)
    assert (len(result.cards), by_worth(result)[0]) == (300, "Card 211")
    assert named(result) == [("overpowered", "Card 211")]


def test_balance_mends_each_fault_in_the_columns_allowed_and_leaves_the_designers_files(folder):
    path, planted = hands(folder), {"cards.card_3.power": 12, "cards.card_4.power": 0}
    before = (folder / "hands.csv").read_bytes()
    result = sim.balance(path, set=planted, columns="cost", bots="random", games=1500, out="out")
    changes = {(each.card, each.column): each.after for each in result.patch}
    assert changes.keys() == {("Card 3", "cost"), ("Card 4", "cost")}
    assert abs(changes["Card 3", "cost"] - 12) <= 1 and changes["Card 4", "cost"] <= 1
    assert (folder / "hands.csv").read_bytes() == before
    assert named(sim.cards("out/balanced.toml", bots="random", games=1500, seed=5)) == []
    rows = list(csv.DictReader((folder / "out/balanced-cards.csv").read_text("utf-8-sig").splitlines()))
    assert (len(rows), float(rows[3]["cost"]), rows[3]["power"]) == (16, changes["Card 3", "cost"], "12")
    assert "Card 3" in (folder / "out/patch-notes.md").read_text("utf-8")


def test_a_card_whose_first_mend_fell_short_is_mended_further_in_the_same_cell(folder, monkeypatch):
    def short(valuer, worths, cards, *rest):
        return {card: patch.Mend("cost", worths.cards[card].cost + 1) for card in cards}

    searches = chain([short], repeat(patch.mends_for))
    monkeypatch.setattr(patch, "mends_for", lambda *given: next(searches)(*given))
    result = sim.balance(hands(folder), set={"cards.card_3.power": 12}, bots="random", games=1500)
    assert [(each.card, each.column) for each in result.patch] == [("Card 3", "cost")]
    assert named(result) == []


def test_a_half_mend_that_widens_the_band_excuses_no_card():
    def judged(costs, worths):
        values, errors = np.array(worths) / 100, np.full(8, 0.007)
        curve = curve_through(values, errors, np.array(costs, float), 0.05)
        cards = [SimpleNamespace(cost=cost) for cost in costs]
        return Worths(None, cards, values, errors, dict.fromkeys(range(8), curve), 0, None)

    first = judged([11, 3, 8, 6, 5, 3, 3, 2], [39, 24, 14.5, 9, 2, -7.5, -7.5, -10.5])
    now = judged([11, 5, 8, 6, 5, 3, 3, 2], [34.9, 6.2, 7.6, 2.4, -6.2, -10.6, -16.2, -18])
    assert (first.named, now.named) == ([1, 0], [])
    assert set(patch.held_to(first, now).named) == {0, 1}


def test_how_often_a_card_was_taken_is_not_shown_for_a_patched_sheet():
    options = {"set": {"goods.bell.bonus": 4}, "bots": "random", "games": 2000}
    patched = sim.balance(FAIR, **options)
    assert patched.patch and not any(card.taken for card in patched.cards)
    assert all(card.taken for card in sim.cards(FAIR, **options).cards)


def test_where_no_whole_number_is_right_balance_takes_the_nearest(folder):
    (folder / "hands.py").write_text(HANDS.replace("card.power - card.cost", "card.power - 8 * card.cost"))
    (folder / "hands.csv").write_text(
        "name,cost,power\n" + "".join(f"Card {n},{1 + n % 3},{8 + n % 3 * 8}\n" for n in range(16))
    )
    result = sim.balance("hands.py", set={"cards.card_3.power": 21}, columns="cost", bots="random", games=1000)
    assert [(each.card, each.after) for each in result.patch] == [("Card 3", 3)]
    assert named(result) == [("underpowered", "Card 3")]


def test_balance_says_what_no_number_can_mend(folder):
    result = sim.balance(hands(folder), set={"pair": 99}, bots="random", games=1500)
    assert result.patch == []
    assert "Change a rule" in next(each.text for each in result.findings if each.kind == "combo")


def test_balance_refuses_a_column_that_the_sheet_lacks(folder):
    with pytest.raises(sim.InputError, match="did you mean 'power'"):
        sim.balance(hands(folder), columns="powr", bots="random")


def test_tune_aims_at_a_worth():
    changed, goal = {"goods.bell.bonus": 8}, "worth.bell<=0.43"
    result = sim.tune(FAIR, {"goods.bell.bonus": "1..8"}, [goal], set=changed, bots="random")
    assert 2 * edge(2) / 3 < 0.43 < 2 * edge(3) / 3
    assert result.status == "passed"
    assert result.arms[0].changes["goods.bell.bonus"] == 3


def test_a_card_that_winners_happen_to_hold_is_not_said_to_cause_it():
    (finding,) = [each for each in sim.run(FIXTURES / "inert_card.py").findings if each.kind == "uneven_content"]
    assert "correlation" in finding.text


@pytest.mark.parametrize(
    ("changes", "expected"), [({}, []), ({"rope.bonus": 2, "rope.curse": 9}, [("overpowered", "Rope")])]
)
def test_a_card_of_a_deck_that_one_side_plays_against_is_valued_by_its_copies(changes, expected):
    changes = {f"items.{key}": value for key, value in changes.items()}
    result = sim.cards(FIXTURES / "loot.py", set=changes, bots="random", games=10_000)
    assert by_worth(result)[-1] == "Rope"
    assert named(result) == expected


def test_a_role_that_is_dealt_is_valued_and_named():
    result = sim.cards(FIXTURES / "offers.py", set={"knight": 6}, effort=EFFORT)
    knight = next(card for card in result.cards if card.name == "knight")
    rates = [result.metrics[f"win.by.role.{name}"].value for name in ("knight", "thief", "monk")]
    assert knight.worth.value == pytest.approx(rates[0] - (rates[1] + rates[2]) / 2, abs=0.06)
    assert [(each.kind, each.card) for each in result.findings if each.card] == [("overpowered", "knight")]


GUESSING = """from sim import *
ROLES = ("Knight", "Thief", "Monk", "Cook")
ROLE = Trait("role", ROLES)
class State(BaseState):
    roles: list[int]
def play(s, rules, rng):
    s.roles = [rng.below(len(ROLES)) for _ in range(2)]
    for seat in range(2):
        ROLE.give(seat, ROLES[s.roles[seat]])
        yield Ask(seat, [("guess", role) for role in ROLES])
    totals = [rng.roll(6) + 4 * (role == 0) for role in s.roles]
    declare_winner(s, rng.below(2) if totals[0] == totals[1] else int(totals[1] > totals[0]))
GAME = Game(name="guessing", players=(2, 2), rules=BaseRules, state=State, play=play, traits=[ROLE])
"""


def test_a_role_that_actions_name_is_valued_by_its_deal_and_not_by_its_guess(folder):
    (folder / "guessing.py").write_text(GUESSING)
    result = sim.cards("guessing.py", bots="random", games=1000)
    assert [card.how for card in result.cards] == ["role"] * 4
    assert named(result) == [("overpowered", "knight")]


def test_a_title_that_follows_the_winner_is_not_valued_as_a_role(folder):
    top = "M = Measure('win.by.role', 'Wins by title', ['king', 'fool', 'guest'])\ndef record(s, rules, tally):\n"
    top += "    for seat in range(2): tally.note_win(M, seat, 0 if s.winners >> seat & 1 else 1)\n"
    top += "    tally.note_win(M, 0, 2)"
    game = game_file(folder, top=top, more="measures=[M], record=record")
    result = sim.cards(game, bots="random", effort=EFFORT)
    assert result.metrics["win.by.role.king"].value == 1
    assert result.cards == []


@pytest.mark.parametrize(
    ("column", "expected"), [("cost", True), ("wood_cost", True), ("copies", True), ("costume", False), ("size", False)]
)
def test_a_sheet_looks_like_cards_if_it_has_copies_or_any_column_of_costs(column, expected):
    assert is_deck([SimpleNamespace(name="Mill", **{column: 2})]) == expected


@pytest.mark.parametrize("cards", [2, 3, 8, 9, 15, 16, 40, 100])
def test_each_table_of_copies_keeps_the_size_of_the_deck_and_every_card_is_told_apart(cards):
    signs = balanced_signs(cards, 0)
    variances = (np.linalg.pinv(signs) ** 2).sum(1) * len(signs)
    assert not signs.sum(1).any() and np.linalg.matrix_rank(signs) == cards - 1 and variances.max() < 1.6
