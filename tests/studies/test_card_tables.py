"""Cards that are only names or numbers, with a table of the code to say what they do."""

import pytest

import sim

pytestmark = pytest.mark.usefixtures("blank_images")

TOP = """from typing import NamedTuple
from sim import *
class Info(NamedTuple):
    name: str
    price: int
    points: int
    gives: dict[str, int] = {"wood": 1, "clay": 1}
INFOS = [Info(f"Ware {n}", 1 + n % 3, 4 + n % 3) for n in range(11)] + [Info("Crown", 2, 14)]
CARDS = {each.name: {"price": each.price, "points": each.points, "gives": each.gives} for each in INFOS}
"""
SHOP = """class State(BaseState):
    deck: Hidden[list[{card}]]
    row: list[{card}]
    kept: list[list[{card}]]
    goods: list[dict[str, int]]
def score(s, rules, seat):
    return sum({points} - {price} for card in s.kept[seat])
def play(s, rules, rng):
    s.deck, s.kept, s.goods = {deck}, [[], []], [{{"wood": 0, "clay": 0}}, {{"wood": 0, "clay": 0}}]
    rng.shuffle(s.deck)
    for turn in range(4):
        s.row = [s.deck.pop(), s.deck.pop(), s.deck.pop()]
        _, good = yield Ask(turn % 2, [("buy", "wood"), ("buy", "clay")])
        s.goods[turn % 2][good] += 1
        _, card = yield Ask(turn % 2, [("buy", card) for card in s.row])
        s.row.remove(card)
        {winner}
        s.kept[winner].append(card)
    for seat in range(2):
        if score(s, rules, seat) >= score(s, rules, 1 - seat):
            declare_winner(s, seat)
GAME = Game(name="shop", players=(2, 2), rules=BaseRules, state=State, play=play, score=score, aim="score")
"""
STYLES = {
    "names": {"card": "str", "deck": "list(CARDS)", "points": "CARDS[card]['points']", "price": "CARDS[card]['price']"},
    "numbers": {"card": "int", "deck": "list(range(12))", "points": "INFOS[card].points", "price": "INFOS[card].price"},
}
BIDDING = """s.row = [card]
        first = yield Ask(turn % 2, [("bid", n) for n in range(9)])
        second = yield Ask(1 - turn % 2, [("bid", n) for n in range(9)])
        winner, s.row = (turn + (second > first)) % 2, []"""


def studied(folder, style, winner):
    (folder / "shop.py").write_text(TOP + SHOP.format(winner=winner, **STYLES[style]))
    return sim.cards("shop.py", bots="random", games=400)


@pytest.mark.parametrize("style", STYLES)
def test_the_cards_are_those_of_the_table_with_their_costs_and_no_good_is_among_them(folder, style):
    result = studied(folder, style, "winner = turn % 2")
    assert {card.name: card.cost for card in result.cards} == {f"Ware {n}": 1 + n % 3 for n in range(11)} | {"Crown": 2}
    assert {card.how for card in result.cards} == {"chosen"}
    assert {each.card: each.kind for each in result.findings if each.card} == {"Crown": "overpowered"}


@pytest.mark.parametrize("style", STYLES)
def test_a_card_that_a_seat_only_picks_for_an_auction_is_a_lot(folder, style):
    result = studied(folder, style, BIDDING)
    assert {card.how for card in result.cards} == {"won"}
    assert {each.card: each.kind for each in result.findings if each.card} == {"Crown": "overpowered"}
    assert next(card.worth.value for card in result.cards if card.name == "Crown") == pytest.approx(9, abs=0.7)


TWO_DECKS = """from sim import *
HEROES = [(f"Hero {n}", 3 + n % 3) for n in range(11)] + [("Dragon", 20)]
ITEMS = [("Lamp", 20)] + [(f"Item {n}", 3 + n % 3) for n in range(11)]
class State(BaseState):
    heroes: Hidden[list[int]]
    items: Hidden[list[int]]
    row: list[int]
    shop: list[int]
    party: list[list[int]]
    bag: list[list[int]]
def score(s, rules, seat):
    return sum(HEROES[c][1] for c in s.party[seat]) + sum(ITEMS[c][1] for c in s.bag[seat])
def play(s, rules, rng):
    s.heroes, s.items, s.party, s.bag = list(range(12)), list(range(12)), [[], []], [[], []]
    rng.shuffle(s.heroes)
    rng.shuffle(s.items)
    for turn in range(4):
        s.row, s.shop = [s.heroes.pop() for _ in range(3)], [s.items.pop() for _ in range(3)]
        _, c = yield Ask(turn % 2, [("hire", c) for c in s.row])
        s.row.remove(c)
        s.party[turn % 2].append(c)
        action = yield Ask(turn % 2, [("loot", c) for c in s.shop])
        s.bag[turn % 2].append(action[1])
        s.shop = []
    for seat in range(2):
        if score(s, rules, seat) >= score(s, rules, 1 - seat):
            declare_winner(s, seat)
GAME = Game(name="two", players=(2, 2), rules=BaseRules, state=State, play=play, score=score, aim="score")
"""


def test_two_decks_with_the_same_numbers_are_told_apart(folder):
    (folder / "two.py").write_text(TWO_DECKS)
    result = sim.cards("two.py", bots="random", games=400)
    assert len(result.cards) == 24
    assert {each.card for each in result.findings if each.card} == {"Dragon", "Lamp"}


@pytest.mark.parametrize("halls", [5, 8])
def test_a_fixed_supply_of_names_is_valued_beside_a_deck(folder, halls):
    game = SHOP.format(winner="winner = turn % 2", **STYLES["names"])
    game = game.replace('{"wood": 0, "clay": 0}', "dict.fromkeys(HALLS, 0)")
    game = game.replace('[("buy", "wood"), ("buy", "clay")]', '[("build", hall) for hall in HALLS]')
    game = game.replace("return sum(", "return sum(HALLS[k] * n for k, n in s.goods[seat].items()) + sum(")
    supply = {f"Hall {n}": 2 + n % 2 for n in range(halls)} | {"Keep": 15}
    (folder / "shop.py").write_text(f"{TOP}HALLS = {supply}\n{game}")
    result = sim.cards("shop.py", bots="random", games=400)
    assert {each.card for each in result.findings if each.card} == {"Crown", "Keep"}
