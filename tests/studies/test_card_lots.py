"""Lots go to the highest bidder. Bots that bid a lot's full worth gain nothing by it, yet its worth is found."""

import numpy as np
import pytest

import sim

pytestmark = pytest.mark.usefixtures("blank_images")

POINTS = {f"Lot {n}": 4 + n % 3 for n in range(12)} | {"Crown": 14, "Rag": 0}
GAME = """from sim import *
class Lot(Row):
    name: str = column("Name")
    points: int = column("Points", 0, 40)
    age: int = column("Age", 1, 2)
class Rules(BaseRules):
    lots: tuple[Lot, ...] = sheet("lots.csv", "Lots", most=40)
class State(BaseState):
    deck: Hidden[list[Lot]]
    up: Lot | None
    bids: list[Private[int]]
    coins: list[int]
    kept: list[list[Lot]]
def score(s, rules, seat):
    return s.coins[seat] + sum(lot.points for lot in s.kept[seat])
def play(s, rules, rng):
    s.coins, s.kept, s.bids = [200, 200], [[], []], [0, 0]
    for age in sorted({{lot.age for lot in rules.lots}}):
        s.deck = [lot for lot in rules.lots if lot.age == age]
        rng.shuffle(s.deck)
        for turn in range(4):
            s.up = s.deck.pop()
            for seat in range(2):
                s.bids[seat] = (yield Ask(seat, [{action} for bid in range(41)], secret=True))[-1]
            winner = turn % 2 if s.bids[0] == s.bids[1] else s.bids.index(max(s.bids))
            s.coins[winner] -= s.bids[winner]
            s.kept[winner].append(s.up)
            s.up, s.bids = None, [0, 0]
    for seat in range(2):
        if score(s, rules, seat) >= score(s, rules, 1 - seat):
            declare_winner(s, seat)
def keen(view, rules, me, moves, rng):
    return moves[max(view.up.points - rng.below(2), 0)]
GAME = Game(name="sale", players=(2, 2), rules=Rules, state=State, play=play, score=score, aim="score")
KEEN = Bot(name="keen", choose=keen)
"""


def studied(folder, rows, action="('bid', bid)"):
    (folder / "lots.csv").write_text("name,points,age\n" + "".join(f"{name},{n},{age}\n" for name, n, age in rows))
    (folder / "sale.py").write_text(GAME.format(action=action))
    return sim.cards("sale.py", bots="keen", games=200)


def misses(result, truth):
    """Each worth less the true one, beyond what all have in common."""
    found = np.array([card.worth.value - truth[card.name] for card in result.cards if card.name in truth])
    assert len(found) == len(truth)
    return np.abs(found - found.mean())


@pytest.mark.parametrize("action", ["('bid', bid)", "('bid', s.up, bid)"])
def test_a_lot_is_worth_its_points_although_its_buyer_pays_for_them_all(folder, action):
    result = studied(folder, [(name, points, 1) for name, points in POINTS.items()], action)
    assert {card.how for card in result.cards} == {"won"}
    assert misses(result, POINTS).max() < 0.5
    assert {each.card: each.kind for each in result.findings} == {"Crown": "overpowered", "Rag": "underpowered"}


def test_lots_are_compared_with_those_of_their_own_age(folder):
    late = {f"Late {n}": 24 + n % 3 for n in range(12)}
    result = studied(
        folder, [*((name, n, 1) for name, n in POINTS.items()), *((name, n, 2) for name, n in late.items())]
    )
    assert max(misses(result, POINTS).max(), misses(result, late).max()) < 0.5
    assert {each.card for each in result.findings} == {"Crown", "Rag"}


def test_a_game_that_fails_on_a_fresh_deal_is_told_so(folder):
    game = GAME.format(action="('bid', bid)").replace("    coins:", "    total: int\n    coins:")
    game = game.replace("(s.deck)\n", "(s.deck)\n        s.total = sum(lot.points + 1 for lot in s.deck[:5])\n")
    game = game.replace(
        "[0, 0]\n    for seat",
        "[0, 0]\n        assert s.total == sum(lot.points + 1 for lot in s.deck[:5])\n    for seat",
    )
    (folder / "lots.csv").write_text("name,points,age\n" + "".join(f"{name},{n},1\n" for name, n in POINTS.items()))
    (folder / "sale.py").write_text(game)
    result = sim.cards("sale.py", bots="keen", games=200)
    assert [each.kind for each in result.findings] == ["not_valued"] and not result.cards
    assert "dealt afresh" in result.findings[0].text


ARRAYS = """from sim import *
class Lot(Row):
    name: str = column("Name")
    points: int = column("Points", 0, 40)
class Rules(BaseRules):
    lots: tuple[Lot, ...] = sheet("lots.csv", "Lots", most=14)
class State(BaseState):
    deck: Array[I8] = array(14)
    kept: Array[Array[I8]] = array(2, 14)
    sums: Array[I16] = array(2)
    up: I8
    bid: I8
    sold: I8
def setup(s, rules, rng):
    for lot in range(14):
        s.deck[lot] = 1
    s.up = draw(s.deck, rng)
def legal(s, rules, moves):
    for bid in range(8):
        moves.add(bid)
def apply(s, rules, action, rng):
    if s.player == 0:
        s.bid, s.player = action, 1
        return
    seat = s.player if action > s.bid else 1 - s.player
    s.kept[seat][s.up] += 1
    s.sums[seat] += rules.lots[s.up].points - max(action, s.bid)
    s.sold, s.player = s.sold + 1, 0
    if s.sold == 6:
        declare_winner(s, int(s.sums[1] > s.sums[0]))
    else:
        s.up = draw(s.deck, rng)
GAME = Game(name="sale", players=(2, 2), rules=Rules, state=State, setup=setup, legal=legal, apply=apply)
"""


def test_lots_are_valued_in_a_game_of_arrays(folder):
    (folder / "lots.csv").write_text("name,points\n" + "".join(f"{name},{n}\n" for name, n in POINTS.items()))
    (folder / "sale.py").write_text(ARRAYS)
    result = sim.cards("sale.py", bots="random", games=400)
    assert {card.how for card in result.cards} == {"won"}
    assert max(result.cards, key=lambda card: card.worth.value).name == "Crown"
