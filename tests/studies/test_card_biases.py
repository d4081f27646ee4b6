"""Games in which a plain count of who had each card gives a wrong worth."""

import pytest

import sim
from tests.studies.test_card_idioms import GAME, ROWS, SHEET, named, studied

pytestmark = pytest.mark.usefixtures("blank_images")

BOT = """
def choose(s, rules, me, moves, rng):
    for at, move in enumerate(moves):
        moves.weigh(at, {weight})
    return moves.best(rng)
BOT = Bot(name="mine", choose=choose)
"""


def with_a_bot(folder, game, weight, sheet=SHEET, games=300):
    (folder / "cards.csv").write_text(sheet)
    (folder / "game.py").write_text(game + BOT.format(weight=weight))
    return sim.cards("game.py", bots="mine", games=games)


def test_a_poor_card_that_makes_a_seat_draw_on_is_not_taken_for_a_good_one(folder):
    turn = """s.run = [s.deck.pop()]
            while len(s.run) < 4 and (yield Ask(seat, ['more', 'stop'])) == 'more':
                s.run.append(s.deck.pop())
            s.kept[seat] += s.run
            s.run = []"""
    fields = "deck: Hidden[list[Card]]; run: list[Card]; kept: list[list[Card]]"
    start = ROWS.replace("* 2", "* 3") + "s.kept = [[], []]"
    game = GAME.format(fields=fields, start=start, turn=turn, total="points(s.kept[seat])")
    result = with_a_bot(folder, game, "3 if move == 'more' else points(s.run)")
    worths = {card.name: card.worth for card in result.cards}
    assert {card.how for card in result.cards} == {"turned"}
    assert worths["Gem"].low > 0.1 and worths["Dud"].high < 0


def test_like_cards_are_worth_the_same_beside_one_that_only_the_first_to_choose_can_have(folder):
    turn = "_, card = yield Ask(seat, [('buy', card) for card in s.left if s.kept[seat] or card.name < 'Card 5' "
    turn += "or card.name == 'Gem']); s.left.remove(card); s.kept[seat].append(card)"
    fields, start = "left: list[Card]; kept: list[list[Card]]", "s.left, s.kept = list(rules.cards), [[], []]"
    game = GAME.format(fields=fields, start=start, turn=turn, total="points(s.kept[seat]) + rng.roll(30)")
    result = with_a_bot(folder, game, "move[1].points", SHEET.replace("Gem,8", "Gem,9"), 3000)
    alike = [card.worth.value for card in result.cards if card.name.startswith("Card")]
    assert max(alike) - min(alike) < 0.06 and named(result)["Gem"] == "overpowered"


def test_a_card_that_is_drawn_but_never_kept_is_noted_and_a_mend_does_not_make_another(folder):
    turn = "s.hands[seat] = [s.deck.pop() for _ in range(3)]; "
    turn += "_, card = yield Ask(seat, [('keep', card) for card in s.hands[seat]]); "
    turn += "s.kept[seat].append(card); s.hands[seat] = []"
    fields = "deck: Hidden[list[Card]]; hands: list[Private[list[Card]]]; kept: list[list[Card]]"
    start = ROWS + "s.hands, s.kept = [[], []], [[], []]"
    game = GAME.format(fields=fields, start=start, turn=turn, total="points(s.kept[seat])")
    result = with_a_bot(folder, game, "move[1].points")
    assert any("Seldom played" in note and note.endswith(": Dud.") for note in result.notes)
    assert [each.fix for each in result.findings] == ["cards.gem.points=2"]


def test_leaders_are_judged_apart_from_the_cards_that_are_bought(folder):
    start = """s.leaders, s.left, s.kept = list(rules.cards[12:]), list(rules.cards[:12]), [[], []]
    for seat in range(2):
        s.kept[seat].append((yield Ask(seat, [('lead', card) for card in s.leaders]))[1])"""
    turn = "_, card = yield Ask(seat, [('buy', card) for card in s.left]); s.kept[seat].append(card)"
    fields = "leaders: list[Card]; left: list[Card]; kept: list[list[Card]]"
    game = GAME.format(fields=fields, start=start, turn=turn, total="points(s.kept[seat])")
    result = studied(folder, game, SHEET + "".join(f"Leader {n},{3 * n - 9}\n" for n in range(7)))
    assert [card.part for card in result.cards] == ["such as Card 0"] * 12 + ["such as Leader 0"] * 7
    assert named(result) == {"Gem": "overpowered", "Dud": "underpowered"}


@pytest.mark.parametrize(
    ("hint", "cell", "cost"), [("str", "WWS", 3), ("str", "2W", None), ("tuple[int, ...]", "2 1", 3)]
)
def test_a_cost_that_lists_goods_is_their_number(folder, hint, cell, cost):
    turn = "_, card = yield Ask(seat, [('buy', card) for card in rules.cards]); s.kept[seat].append(card)"
    game = GAME.format(fields="kept: list[list[Card]]", start="s.kept = [[], []]", turn=turn, total="0")
    limits = ", 0, 9, most=4" * (hint != "str")
    game = game.replace("    points:", f'    cost: {hint} = column("Goods"{limits})\n    points:')
    sheet = "name,cost,points\n" + "".join(f"Card {n},{cell},1\n" for n in range(4))
    assert {card.cost for card in studied(folder, game, sheet).cards} == {cost}
