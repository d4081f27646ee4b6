"""However a game holds its cards, `sim cards` finds the one that is worth 8 and the one that is worth -2, among 2s."""

import pytest

import sim

pytestmark = pytest.mark.usefixtures("blank_images")

SHEET = "name,points\n" + "".join(f"Card {n},2\n" for n in range(10)) + "Gem,8\nDud,-2\n"
GAME = """from sim import *
class Card(Row):
    name: str = column("Name")
    points: int = column("Points", -9, 9)
class Rules(BaseRules):
    cards: tuple[Card, ...] = sheet("cards.csv", "Cards", most=40)
class State(BaseState):
    {fields}
def points(cards):
    return sum(card.points for card in cards)
def play(s, rules, rng):
    {start}
    for _ in range(3):
        for seat in range(2):
            {turn}
    totals = [{total} + rng.roll(10) for seat in range(2)]
    for seat in range(2):
        if totals[seat] == max(totals):
            declare_winner(s, seat)
GAME = Game(name="idiom", players=(2, 2), rules=Rules, state=State, play=play)
"""
ROWS = "s.deck = list(rules.cards) * 2; rng.shuffle(s.deck); "
NUMBERS = "s.deck = list(range(len(rules.cards))) * 2; rng.shuffle(s.deck); "
EVENT = "s.past.append(s.deck.pop()); s.sums[seat] += s.past[-1].points"
BONUS = "more = yield Ask(seat, [1, 2, 3]); s.sums[seat] += more"
POINTING = "yield Ask(seat, [('point_at', card) for card in rules.cards]); "


def events(turn):
    fields = "deck: Hidden[list[Card]]; past: list[Card]; sums: list[int]"
    return "turned", fields, ROWS + "s.sums = [0, 0]", turn, "s.sums[seat]"


def one_on_offer(answers):
    fields = "deck: Hidden[list[Card]]; up: Card | None; kept: list[list[Card]]"
    turn = f"s.up = s.deck.pop(); said = yield Ask(seat, {answers}); s.kept[seat] += [s.up] * (said == {answers}[0])"
    return "chosen", fields, ROWS + "s.kept = [[], []]", turn, "points(s.kept[seat])"


IDIOMS = {
    "a hand of row numbers": (
        "drawn",
        "deck: Hidden[list[int]]; hands: list[Private[list[int]]]; sums: list[int]",
        NUMBERS + "s.hands, s.sums = [[s.deck.pop()] for _ in range(2)], [0, 0]",
        "s.hands[seat].append(s.deck.pop()); _, card = yield Ask(seat, [('play', n) for n in set(s.hands[seat])]); "
        "s.hands[seat].remove(card); s.sums[seat] += rules.cards[card].points",
        "s.sums[seat]",
    ),
    "a market of row numbers": (
        "chosen",
        "deck: Hidden[list[int]]; row: list[int]; kept: list[list[int]]",
        NUMBERS + "s.row, s.kept = [s.deck.pop() for _ in range(4)], [[], []]",
        "at = yield Ask(seat, range(4)); s.kept[seat].append(s.row[at]); s.row[at] = s.deck.pop()",
        "points(rules.cards[n] for n in s.kept[seat])",
    ),
    "a count for each row": (
        "chosen",
        "owned: list[list[int]]; past: list[str]",
        "s.owned = [[0] * len(rules.cards) for _ in range(2)]",
        "_, at = yield Ask(seat, [('buy', at) for at in range(len(rules.cards))]); s.owned[seat][at] += 1",
        "sum(n * card.points for n, card in zip(s.owned[seat], rules.cards))",
    ),
    "buy or pass": one_on_offer("['buy', 'pass']"),
    "yes or no": one_on_offer("[True, False]"),
    "an event as a turn begins": events(f"{EVENT}; {BONUS}"),
    "an event as a turn ends": events(f"{BONUS}; {EVENT}"),
    "drawn, and named in passing": (
        "drawn",
        "deck: Hidden[list[Card]]; hands: list[Private[list[Card]]]",
        ROWS + "s.hands = [[], []]",
        POINTING + "s.hands[seat].append(s.deck.pop())",
        "points(s.hands[seat])",
    ),
    "bought, and more often named in passing": (
        "chosen",
        "left: list[Card]; kept: list[list[Card]]",
        "s.left, s.kept = list(rules.cards), [[], []]",
        2 * POINTING + "_, card = yield Ask(seat, [('buy', card) for card in s.left]); "
        "s.left.remove(card); s.kept[seat].append(card)",
        "points(s.kept[seat])",
    ),
}


@pytest.mark.parametrize("idiom", IDIOMS)
def test_the_best_and_the_worst_card_are_found(folder, idiom):
    how, fields, start, turn, total = IDIOMS[idiom]
    (folder / "cards.csv").write_text(SHEET)
    (folder / "idiom.py").write_text(GAME.format(fields=fields, start=start, turn=turn, total=total))
    result = sim.cards("idiom.py", bots="random", games=300)
    worths = {card.name: card.worth for card in result.cards}
    assert {card.how for card in result.cards} == {how}
    assert worths["Gem"].low > 0.05 and worths["Dud"].high < -0.05
    assert {(each.kind, each.card) for each in result.findings if each.card} == {
        ("overpowered", "Gem"),
        ("underpowered", "Dud"),
    }
