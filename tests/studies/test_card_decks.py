"""One sheet may hold several decks, which come to the seats in different ways."""

import pytest

import sim
from tests.studies.test_card_idioms import GAME, named

pytestmark = pytest.mark.usefixtures("blank_images")

FIELDS = "first: Hidden[list[Card]]; second: Hidden[list[Card]]; row: list[Card]; kept: list[list[Card]]"
START = (
    "s.first, s.second, s.kept = list(rules.cards[:10]) * 2, list(rules.cards[10:]) * 2, [[], []]; "
    "rng.shuffle(s.first); rng.shuffle(s.second); s.row = []"
)


def studied(folder, points, turn, fields=FIELDS, start=START, total="points(s.kept[seat])", games=300):
    (folder / "cards.csv").write_text("name,points\n" + "".join(f"Card {n},{each}\n" for n, each in enumerate(points)))
    (folder / "decks.py").write_text(GAME.format(fields=fields, start=start, turn=turn, total=total))
    return sim.cards("decks.py", bots="random", games=games)


def test_the_dealt_cards_and_the_bought_ones_are_each_valued_in_their_own_way(folder):
    turn = "s.kept[seat].append(s.first.pop()); s.row = [s.second.pop() for _ in range(3)]; "
    turn += "_, card = yield Ask(seat, [('buy', card) for card in s.row]); s.kept[seat].append(card)"
    result = studied(folder, [*[2] * 9, 8, *[2] * 9, 9], turn)
    assert [card.how for card in result.cards] == ["drawn"] * 10 + ["chosen"] * 10
    assert named(result) == {"Card 9": "overpowered", "Card 19": "overpowered"}
    assert "cards that are drawn" in str(result) and "cards that are chosen" in str(result)


def test_a_seat_that_chooses_its_deck_lends_its_cards_nothing_of_that_choice(folder):
    turn = "is_paid = yield Ask(seat, [True, False]); s.sums[seat] += 6 * is_paid; "
    turn += "s.kept[seat].append((s.first if is_paid else s.second).pop())"
    start, total = START + "; s.sums = [0, 0]", "points(s.kept[seat]) + s.sums[seat]"
    result = studied(folder, [2] * 20, turn, FIELDS + "; sums: list[int]", start, total)
    assert len(result.cards) == 20 and max(abs(card.worth.value) for card in result.cards) < 0.05


def test_a_broken_card_does_not_sink_the_rest_of_its_deck(folder):
    turn = "yield Ask(seat, [1, 2]); s.kept[seat] += [s.first.pop(), s.second.pop()]"
    worths = [card.worth.value for card in studied(folder, [*[0] * 9, 9, *[0] * 10], turn, games=1000).cards]
    assert abs(sum(worths[:9]) / 9 - sum(worths[10:]) / 10) < 0.01


def test_a_lot_that_is_seldom_dealt_is_not_taken_for_an_event(folder):
    start = "s.first = list(rules.cards); rng.shuffle(s.first); s.kept = [[s.first.pop()], [s.first.pop()]]"
    turn = "s.row = [s.first.pop() for _ in range(4)]; bid = yield Ask(seat, range(4)); "
    turn += "answer = yield Ask(1 - seat, range(4)); s.kept[seat if bid > answer else 1 - seat] += s.row; s.row = []"
    fields = "first: Hidden[list[Card]]; row: list[Card]; kept: list[list[Card]]"
    result = studied(folder, [9, 9, 9, *[0] * 23], turn, fields, start, "points(s.kept[seat][:1])")
    assert named(result) == {f"Card {n}": "overpowered" for n in range(3)}


def test_costs_that_are_paid_through_a_counter_are_found(folder):
    turn = "card = yield Ask(seat, rules.cards); s.kept[seat].append(card); s.goods[seat]['glory'] += card.points; "
    turn += "s.goods[seat] -= Counter({good: getattr(card, good) for good in ('wood', 'clay')})"
    start = "s.goods, s.kept = [Counter(wood=30, clay=30) for _ in range(2)], [[], []]"
    fields = "goods: list[Counter]; kept: list[list[Card]]"
    game = GAME.format(fields=fields, start=start, turn=turn, total="points(s.kept[seat])")
    columns = "".join(f'    {each}: int = column("Paid", 0, 9)\n' for each in ("wood", "clay"))
    rows = [(f"Card {n}", n % 4, n // 4, n % 4 + n // 4) for n in range(12)] + [("Gem", 0, 0, 7)]
    (folder / "cards.csv").write_text("name,wood,clay,points\n" + "".join(f"{a},{b},{c},{d}\n" for a, b, c, d in rows))
    (folder / "paid.py").write_text(
        "from collections import Counter\n" + game.replace("    points:", columns + "    points:")
    )
    result = sim.cards("paid.py", bots="random", games=300)
    assert {card.name: card.cost for card in result.cards} == {name: wood + clay for name, wood, clay, _ in rows}
    assert named(result) == {"Gem": "overpowered"}
