"""Sheets in which every card nets 3 points but for the stated fault, so each true worth and fair cost is known."""

import pytest

import sim

pytestmark = pytest.mark.usefixtures("blank_images")

GAME = """from sim import *
class Card(Row):
    name: str = column("Name")
    copies: int = column("Copies", 0, 9)
    {cost}
    points: int = column("Points", 0, 40)
class Rules(BaseRules):
    cards: tuple[Card, ...] = sheet("cards.csv", "Cards", most=40)
class State(BaseState):
    deck: Hidden[list[Card]]
    row: Public[list[Card]]
    hands: list[Private[list[Card]]]
    kept: list[Public[list[Card]]]
    luck: list[int]
def score(s, rules, seat):
    names = [card.name for card in s.kept[seat]]
    bonus = {combo} * ("C0" in names and "C1" in names)
    return s.luck[seat] + bonus + sum(card.points - getattr(card, "cost", 0) for card in s.kept[seat])
def play(s, rules, rng):
    seats = range(rules.players)
    s.deck = [card for card in rules.cards for _ in range(card.copies)]
    rng.shuffle(s.deck)
    s.kept, s.luck = [[] for _ in seats], [0 for _ in seats]
    s.hands = [[s.deck.pop() for _ in range({dealt})] for _ in seats]
    for s.round in range(1, 4):
        for seat in seats:
            s.row = [s.deck.pop() for _ in range(3 - {dealt})]
            pile = s.row or s.hands[seat]
            _, card = yield Ask(seat, [("take", card) for card in dict.fromkeys(pile)])
            pile.remove(card)
            s.kept[seat].append(card)
    s.luck = [rng.roll(20) for _ in seats]
    scores = [score(s, rules, seat) for seat in seats]
    declare_winner(s, scores.index(max(scores)))
GAME = Game(name="nets", players=(1, 2), rules=Rules, state=State, play=play, score=score, best="{best}")
"""
COST = 'cost: int = column("Cost", 0, 60)'


def studied(folder, rows, players, dealt=3, combo=0, cost=COST, best="highest", games=600):
    lines = [f"C{at},{','.join(map(str, row))}" for at, row in enumerate(rows)]
    (folder / "cards.csv").write_text("\n".join([f"name,copies,{'cost,' * bool(cost)}points", *lines]))
    (folder / "nets.py").write_text(GAME.format(cost=cost, dealt=dealt, combo=combo, best=best))
    result = sim.cards("nets.py", bots="greedy", players=players, games=games)
    return result, {each.card: each.kind for each in result.findings if each.card}


def test_the_halves_of_a_dealt_combo_are_sound_and_its_size_is_right(folder):
    result, named = studied(folder, [(1, 1 + at % 4, 4 + at % 4) for at in range(12)], 1, combo=25, games=3000)
    (combo,) = [each.estimate for each in result.findings if each.kind == "combo"]
    assert not named and abs(combo.value - 25) < combo.high - combo.low
    assert all(abs(each.worth.value) < 0.4 for each in result.cards)


def test_a_tier_that_is_too_cheap_is_named_where_all_can_afford_it(folder):
    result, named = studied(folder, [(4, 1 + at % 2, 4 + at % 2) for at in range(9)] + [(4, 12, 19)] * 3, 2, dealt=0)
    assert named == dict.fromkeys(["C9", "C10", "C11"], "overpowered")
    assert all(abs(each.fair_cost.value - 16) < 1 for each in result.cards if each.verdict)


def test_a_card_with_many_strokes_is_weak_in_a_solo_game_that_the_lowest_wins(folder):
    assert studied(folder, [(3, 9)] + [(3, 5)] * 9, 1, cost="", best="lowest", games=4000)[1] == {"C0": "underpowered"}
