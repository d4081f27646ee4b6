"""However a game holds its cards, `sim cards` finds the one that is worth 8 and the one that is worth -2, among 2s."""

import pytest

import sim

pytestmark = pytest.mark.usefixtures("blank_images")

SHEET = "name,points\n" + "".join(f"Card {n},2\n" for n in range(10)) + "Gem,8\nDud,-2\n"
GAME = """from dataclasses import dataclass
from sim import *
class Card(Row):
    name: str = column("Name")
    points: int = column("Points", -9, 9)
class Rules(BaseRules):
    cards: tuple[Card, ...] = sheet("cards.csv", "Cards", most=40)
@dataclass
class Side:
    pile: Hidden[list[Card]]
    hand: Private[list[Card]]
@dataclass
class Unit:
    card: Card
    owner: int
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
PARTS = ("fields", "start", "turn", "total")
ROWS = "s.deck = list(rules.cards) * 2; rng.shuffle(s.deck); "
NUMBERS = "s.deck = list(range(len(rules.cards))) * 2; rng.shuffle(s.deck); "
NAMES = "s.deck, s.sums = [card.name for card in rules.cards], [0, 0]; rng.shuffle(s.deck); "
SCORE_NAME = "s.sums[seat] += points(card for card in rules.cards if card.name == name)"
PACKS = "deck = rng.sample(list(rules.cards), 12); s.packs, s.kept = [deck[:6], deck[6:]], [[], []]"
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
    "units on a shared table": (
        "drawn",
        "deck: Hidden[list[Card]]; table: list[Unit]",
        ROWS + "s.table = []",
        "yield Ask(seat, [1, 2]); s.table.append(Unit(s.deck.pop(), seat))",
        "points(unit.card for unit in s.table if unit.owner == seat)",
    ),
    "units bought by their places": (
        "chosen",
        "deck: Hidden[list[Card]]; row: list[Card]; table: list[Unit]",
        ROWS + "s.table = []",
        "s.row = [s.deck.pop() for _ in range(3)]; at = yield Ask(seat, [0, 1, 2]); "
        "s.table.append(Unit(s.row.pop(at), seat))",
        "points(unit.card for unit in s.table if unit.owner == seat)",
    ),
    "a seat by another name": (
        "drawn",
        "deck: Hidden[list[Card]]; kept: list[list[Card]]",
        ROWS + "s.kept = [[], []]",
        "who = (seat + _) % 2 * 1; yield Ask(who, [1, 2]); s.kept[who].append(s.deck.pop())",
        "points(s.kept[seat * 1])",
    ),
    "counts of cards": (
        "drawn",
        "deck: Hidden[list[Card]]; kept: list[dict[Card, int]]",
        ROWS + "s.kept = [{}, {}]",
        "yield Ask(seat, [1, 2]); card = s.deck.pop(); s.kept[seat][card] = s.kept[seat].get(card, 0) + 1",
        "sum(card.points * count for card, count in s.kept[seat].items())",
    ),
    "a dict of owners": (
        "drawn",
        "deck: Hidden[list[Card]]; owners: dict[Card, int]",
        "s.deck = list(rules.cards); rng.shuffle(s.deck); s.owners = {}",
        "yield Ask(seat, [1, 2]); s.owners[s.deck.pop()] = seat",
        "points(card for card in s.owners if s.owners[card] == seat)",
    ),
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
    "a market of numbers that count from 1": (
        "chosen",
        "deck: Hidden[list[int]]; row: list[int]; kept: list[list[int]]",
        "s.deck = list(range(1, 13)) * 2; rng.shuffle(s.deck); "
        "s.row, s.kept = [s.deck.pop() for _ in range(4)], [[], []]",
        "at = yield Ask(seat, range(4)); s.kept[seat].append(s.row[at]); s.row[at] = s.deck.pop()",
        "points(rules.cards[n - 1] for n in s.kept[seat])",
    ),
    "a count for each row": (
        "chosen",
        "owned: list[list[int]]; past: list[str]",
        "s.owned = [[0] * len(rules.cards) for _ in range(2)]",
        "_, at = yield Ask(seat, [('buy', at) for at in range(len(rules.cards))]); s.owned[seat][at] += 1",
        "sum(n * card.points for n, card in zip(s.owned[seat], rules.cards))",
    ),
    "a long pile for each seat, of which little is drawn": (
        "drawn",
        "piles: list[Side]",
        "deck = list(rules.cards) * 3; rng.shuffle(deck); s.piles = [Side(deck[::2], []), Side(deck[1::2], [])]",
        "yield Ask(seat, [1, 2]); s.piles[seat].hand.append(s.piles[seat].pile.pop())",
        "points(s.piles[seat].hand)",
    ),
    "a card inside a tuple": (
        "drawn",
        "deck: Hidden[list[tuple[int, Card]]]; hands: list[Private[list[tuple[int, Card]]]]",
        "s.deck = list(enumerate(list(rules.cards) * 2)); rng.shuffle(s.deck); s.hands = [[], []]",
        "yield Ask(seat, [1, 2]); s.hands[seat].append(s.deck.pop())",
        "points(card for _, card in s.hands[seat])",
    ),
    "a draft in which the packs stay where they are": (
        "chosen",
        "packs: list[list[Card]]; kept: list[list[Card]]",
        PACKS,
        "pack = s.packs[(seat + _) % 2]; card = yield Ask(seat, list(pack)); pack.remove(card); "
        "s.kept[seat].append(card)",
        "points(s.kept[seat])",
    ),
    "a draft in which most cards are sold": (
        "chosen",
        "packs: list[Private[list[Card]]]; kept: list[list[Card]]",
        PACKS,
        "ways = ['sell', 'build'][: 1 + (rng.roll(3) > 1)]; "
        "way, card = yield Ask(seat, [(way, card) for card in s.packs[seat] for way in ways]); "
        "s.packs[seat].remove(card); s.kept[seat] += [card] * (way == 'build'); s.packs = s.packs[:: 1 - 2 * seat]",
        "points(s.kept[seat])",
    ),
    "bought for a count, and now and then reserved": (
        "chosen",
        "left: list[Card]; reserved: list[list[Card]]; sums: list[int]",
        "s.left, s.reserved, s.sums = list(rules.cards), [[], []], [0, 0]",
        "way = 'buy' if rng.below(8) else 'reserve'; _, card = yield Ask(seat, [(way, card) for card in s.left]); "
        "s.left.remove(card); s.reserved[seat] += [card] * (way != 'buy'); "
        "s.sums[seat] += card.points * (way == 'buy')",
        "s.sums[seat]",
    ),
    "buy or pass": one_on_offer("['buy', 'pass']"),
    "yes or no": one_on_offer("[True, False]"),
    "an event as a turn begins": events(f"{EVENT}; {BONUS}"),
    "an event as a turn ends": events(f"{BONUS}; {EVENT}"),
    "an encounter that is met after a choice": events(
        "s.past.append(s.deck.pop()); yield Ask(seat, [1, 2]); s.sums[seat] += s.past[-1].points"
    ),
    "drawn, and at once played on the rival": (
        "drawn",
        "deck: Hidden[list[Card]]; hands: list[Private[list[Card]]]; suffered: list[list[Card]]",
        ROWS + "s.hands, s.suffered = [[], []], [[], []]",
        "s.hands[seat].append(s.deck.pop()); yield Ask(seat, [1, 2]); s.suffered[1 - seat].append(s.hands[seat].pop())",
        "-points(s.suffered[seat])",
    ),
    "two that act as soon as they are drawn": (
        "drawn",
        "deck: Hidden[list[Card]]; hands: list[Private[list[Card]]]; past: list[Card]; sums: list[int]",
        ROWS + "s.hands, s.sums = [[], []], [0, 0]",
        "card = s.deck.pop(); (s.hands[seat] if card.points == 2 else s.past).append(card); "
        "s.sums[seat] += card.points; yield Ask(seat, [1, 2])",
        "s.sums[seat]",
    ),
    "a hand of names in a dict": (
        "drawn",
        "deck: Hidden[list[str]]; hands: list[Private[dict[str, int]]]; sums: list[int]",
        NAMES + "s.hands = [{s.deck.pop(): 1 for _ in range(3)} for _ in range(2)]",
        "name = yield Ask(seat, [name for name, left in s.hands[seat].items() if left]); s.hands[seat][name] -= 1; "
        + SCORE_NAME,
        "s.sums[seat]",
    ),
    "a hand of names in a set": (
        "drawn",
        "deck: Hidden[list[str]]; hands: list[Private[set[str]]]; sums: list[int]",
        NAMES + "s.hands = [{s.deck.pop() for _ in range(3)} for _ in range(2)]",
        "name = yield Ask(seat, sorted(s.hands[seat])); s.hands[seat].remove(name); " + SCORE_NAME,
        "s.sums[seat]",
    ),
    "a hand of names in a tuple": (
        "drawn",
        "deck: Hidden[list[str]]; hands: list[Private[tuple[str, ...]]]; sums: list[int]",
        NAMES + "s.hands = [(s.deck.pop(), s.deck.pop(), s.deck.pop()) for _ in range(2)]",
        "name = yield Ask(seat, s.hands[seat]); s.hands[seat] = tuple(it for it in s.hands[seat] if it != name); "
        + SCORE_NAME,
        "s.sums[seat]",
    ),
    "bought by their places for points, as the oldest is cleared": (
        "chosen",
        "deck: Hidden[list[Card]]; row: list[Card]; sums: list[int]",
        ROWS + "s.row, s.sums = [s.deck.pop(), s.deck.pop()], [0, 0]",
        "s.row += [s.deck.pop(), s.deck.pop()]; "
        "said = yield Ask(seat, [('pass',), *(('buy', at) for at in range(4))]); "
        "s.sums[seat] += s.row.pop(said[1]).points if said[1:] else 0; s.row.pop(0)",
        "s.sums[seat]",
    ),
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


DRAWN = {
    "fields": "deck: Hidden[list[Card]]; hands: list[Private[list[Card]]]",
    "start": ROWS + "s.hands = [[], []]",
    "turn": "yield Ask(seat, [1, 2]); s.hands[seat].append(s.deck.pop())",
    "total": "points(s.hands[seat])",
}


def studied(folder, game, sheet=SHEET):
    (folder / "cards.csv").write_text(sheet)
    (folder / "idiom.py").write_text(game)
    return sim.cards("idiom.py", bots="random", games=300)


def named(result):
    return {each.card: each.kind for each in result.findings if each.card}


@pytest.mark.parametrize("idiom", IDIOMS)
def test_the_best_and_the_worst_card_are_found(folder, idiom):
    how, *parts = IDIOMS[idiom]
    result = studied(folder, GAME.format(**dict(zip(PARTS, parts))))
    worths = {card.name: card.worth for card in result.cards}
    assert {card.how for card in result.cards} == {how}
    assert worths["Gem"].low > 0.05 and worths["Dud"].high < -0.05
    assert named(result) == {"Gem": "overpowered", "Dud": "underpowered"}


@pytest.mark.parametrize("winner", ["seat if said == 'raise' else 1 - seat", "seat"])
def test_a_card_that_is_turned_up_is_a_lot_if_bids_decide_who_gets_it(folder, winner):
    _, fields, start, _, total = one_on_offer("")
    turn = "s.up = s.deck.pop(); said = yield Ask(seat, ['raise', 'pass']); yield Ask(1 - seat, ['nod', 'frown']); "
    turn += f"s.kept[{winner}].append(s.up)"
    result = studied(folder, GAME.format(fields=fields, start=start, turn=turn, total=total))
    assert {card.how for card in result.cards} == {"turned" if winner == "seat" else "won"}
    assert named(result) == {"Gem": "overpowered", "Dud": "underpowered"}


def test_prizes_that_no_seat_keeps_are_not_passed_as_sound_events(folder):
    fields, start = "deck: Hidden[list[Card]]; up: Card | None; sums: list[int]", ROWS + "s.sums = [0, 0]"
    turn = "s.up = s.deck.pop(); bid = yield Ask(seat, range(4)); answer = yield Ask(1 - seat, range(4)); "
    turn += "s.sums[1 - seat if answer > bid else seat] += s.up.points"
    result = studied(folder, GAME.format(fields=fields, start=start, turn=turn, total="s.sums[seat]"))
    (gap,) = (each for each in result.findings if each.kind == "not_valued")
    assert "If they are prizes" in gap.text and not result.cards


def test_a_prize_that_the_dice_award_is_not_taken_for_a_choice(folder):
    _, fields, start, _, total = one_on_offer("")
    turn = "s.up = s.deck.pop(); said = yield Ask(seat, ['roll', 'stay']); "
    turn += "s.kept[seat if rng.roll(6) > 2 + 2 * (said == 'stay') else rng.below(2)].append(s.up); s.up = None"
    turn = turn.replace("said = yield", "yield Ask(1 - seat, ['nod', 'frown']); said = yield")
    game = GAME.format(fields=fields, start=start, turn=turn.replace("rng.below(2)", "1 - seat"), total=total)
    result = studied(folder, game)
    assert "chosen" not in {card.how for card in result.cards}


@pytest.mark.parametrize("dealt", [0, 1])
def test_the_bid_that_ends_an_auction_is_never_forced(folder, dealt):
    fields = "deck: Hidden[list[Card]]; up: Card | None; kept: list[list[Card]]; bid: int"
    start = ROWS + f"s.kept = [[s.deck.pop() for _ in range({dealt})] for seat in range(2)]"
    turn = "s.up = s.deck.pop(); s.bid = yield Ask(seat, range(4)); answer = yield Ask(1 - seat, range(6)); "
    turn += "s.kept[1 - seat if answer > s.bid else seat].append(s.up); s.up = None"
    result = studied(folder, GAME.format(fields=fields, start=start, turn=turn, total="points(s.kept[seat])"))
    assert {card.how for card in result.cards} == {"drawn" if dealt else "won"}
    assert named(result) == {"Gem": "overpowered", "Dud": "underpowered"}


def with_a_pair(folder, parts, cards):
    """Two cards are worth 12 more together."""
    total = parts[-1] + " + 12 * ({'Card 0', 'Card 1'} <= {card.name for card in s.hands[seat]})"
    (folder / "cards.csv").write_text("name,points\n" + "".join(f"Card {n},2\n" for n in range(cards)))
    (folder / "idiom.py").write_text(GAME.format(**dict(zip(PARTS, [*parts[:-1], total]))))
    result = sim.cards("idiom.py", bots="random", games=1000)
    (combo,) = (each for each in result.findings if each.kind == "combo")
    assert "Card 0 with Card 1" in combo.text
    return combo.estimate, result


def test_a_pair_in_a_market_is_found_though_chance_seldom_forces_both_on_a_seat(folder):
    fields = "deck: Hidden[list[Card]]; hands: list[list[Card]]"
    start = "s.deck, s.hands = list(rules.cards), [[], []]"
    turn = (
        "_, card = yield Ask(seat, [('buy', card) for card in s.deck]); s.deck.remove(card); s.hands[seat].append(card)"
    )
    gain, result = with_a_pair(folder, [fields, start, "; ".join([POINTING + turn] * 3), "0"], 36)
    assert gain.low > 0.2 and named(result) == {}


def test_a_pair_from_a_deck_that_rivals_share_has_its_whole_gain(folder):
    gain, _ = with_a_pair(
        folder, [DRAWN["fields"], ROWS.replace(" * 2", "") + "s.hands = [[], []]", DRAWN["turn"], "0"], 8
    )
    assert gain.low < 0.5 < gain.high  # it turns an even game into a sure win


def test_cards_that_are_written_in_the_code_are_valued_though_no_action_names_them(folder):
    written = """from dataclasses import dataclass
from sim import *
@dataclass(frozen=True)
class Card:
    name: str
    cost: int
    points: int
CARDS = [*(Card(f"Card {n}", 1, 2) for n in range(10)), Card("Gem", 1, 8)]
Rules = BaseRules
class State"""
    result = studied(folder, written + GAME.format(**DRAWN).partition("class State")[2].replace("rules.cards", "CARDS"))
    assert named(result) == {"Gem": "overpowered"}
    assert {card.cost for card in result.cards} == {1}


def test_rows_that_two_columns_name_are_valued(folder):
    columns = 'key_columns = ("suit", "rank"); suit: str = column("Suit"); rank: int = column("Rank", 1, 6)'
    rows = [
        f"{suit},{rank},{8 if (suit, rank) == ('red', 2) else 2}" for suit in ("red", "blue") for rank in range(1, 7)
    ]
    game = GAME.format(**DRAWN).replace('name: str = column("Name")', columns)
    assert named(studied(folder, game, "\n".join(["suit,rank,points", *rows]))) == {"red 2": "overpowered"}


def test_a_sheet_with_no_column_of_names_is_refused_with_what_to_write(folder):
    with pytest.raises(sim.InputError, match=r"no column 'name'.*key_columns = \(.title.,\)"):
        studied(folder, GAME.format(**DRAWN).replace("name: str", "title: str"), SHEET.replace("name", "title"))


@pytest.mark.parametrize("costs", [["gold"], ["wood_cost", "stone_cost"]])
def test_a_cost_is_known_by_being_paid_or_by_its_name(folder, costs):
    """The dearer a card, the more it is worth. Only against that slope does the free Gem stand out."""
    fields, paid = (
        "purse: list[int]; kept: list[list[Card]]",
        "; ".join(f"s.purse[seat] -= card.{each}" for each in costs),
    )
    turn = f"card = yield Ask(seat, [each for each in rules.cards if each.{costs[0]} <= s.purse[seat]]); {paid}"
    start = "s.purse, s.kept = [99, 99], [[], []]"
    game = GAME.format(
        fields=fields, start=start, turn=f"{turn}; s.kept[seat].append(card)", total="points(s.kept[seat])"
    )
    game = game.replace(
        "    points: int", "".join(f'    {each}: int = column("Paid", 0, 30)\n' for each in costs) + "    points: int"
    )
    rows = [(f"Card {n}", n // 2, n // 2) for n in range(12)] + [("Gem", 0, 6)]
    lines = [",".join(map(str, (name, *[cost] * len(costs), points))) for name, cost, points in rows]
    result = studied(folder, game, "\n".join([",".join(["name", *costs, "points"]), *lines]))
    assert max(card.cost for card in result.cards) == 5 * len(costs)
    assert named(result) == {"Gem": "overpowered"}


def test_a_starter_that_is_not_for_sale_is_not_valued_and_hides_nothing(folder):
    start = "s.sides = [Side([], []) for _ in range(2)]; s.past = [[rules.cards[0]] * 4 for _ in range(2)]"
    turn = (
        "me = s.sides[seat]; me.pile, s.past[seat] = me.pile + s.past[seat], []; rng.shuffle(me.pile); "
        "me.hand = [me.pile.pop() for _ in range(3)]; "
        "said = yield Ask(seat, [('save',), *[('buy', card) for card in rules.cards[1:]]]); "
        "s.past[seat], me.hand = me.hand + list(said[1:]), []"
    )
    fields, total = "sides: list[Side]; past: list[list[Card]]", "points(s.sides[seat].pile + s.past[seat])"
    result = studied(folder, GAME.format(fields=fields, start=start, turn=turn, total=total))
    assert named(result) == {"Gem": "overpowered", "Dud": "underpowered", "Card 0": "not_valued"}


TEAMS = {
    "declare_winner(s, seat)": "declare_team_winner(s, Team(seat))",
    "class Card(Row):": "from enum import IntEnum\nclass Team(IntEnum): north = 0; south = 1\nclass Card(Row):",
    "    points: int": "    copies: int = column('Copies', 0, 9, blank=1)\n    points: int",
    "    for _ in range(3):": "    s.team[1] = Team.south\n    for _ in range(3):",
    "play=play": "play=play, teams=Team",
}


@pytest.mark.parametrize(
    "parts",
    [DRAWN.values(), events(f"{BONUS}; {EVENT}")[1:], events(f"{BONUS}; {EVENT.replace('[seat]', '[0]')}")[1:]],
    ids=["drawn", "an event for the drawer", "an event for one team"],
)
def test_a_deck_that_two_teams_share_is_no_deck_that_one_side_plays_against(folder, parts):
    game = GAME.format(**dict(zip(PARTS, parts))).replace("rng.roll(10)", "10 * rng.fraction() + 6 * seat")
    for old, new in TEAMS.items():
        game = game.replace(old, new)
    result = studied(
        folder,
        game,
        SHEET.replace("name,", "name,copies,").replace(",2", ",1,2").replace("m,", "m,1,").replace("d,", "d,1,"),
    )
    assert named(result)["Gem"] == "overpowered" and max(result.cards, key=lambda card: card.worth.low).name == "Gem"
    assert any("to the team north" in note for note in result.notes) == ("s.sums[0] +=" in game)


@pytest.mark.parametrize("how", ["dealt", "picked"])
def test_a_goal_is_not_mistaken_for_a_card_of_its_name(folder, how):
    (folder / "goals.csv").write_text("name,points\nGem,-4\n" + "".join(f"Card {n},3\n" for n in range(8)))
    picks = "".join(
        f"; _, s.goals[{seat}] = yield Ask({seat}, [('pursue', goal) for goal in rules.goals])" for seat in range(2)
    )
    parts = {
        "fields": DRAWN["fields"] + "; goals: list[Private[Card]]",
        "start": DRAWN["start"] + "; s.goals = rng.sample(list(rules.goals), 2)" + picks * (how == "picked"),
        "total": DRAWN["total"] + " + s.goals[seat].points",
    }
    goals = '    goals: tuple[Card, ...] = sheet("goals.csv", "Goals", most=40)\n@dataclass'
    result = studied(folder, GAME.format(**DRAWN | parts).replace("@dataclass", goals))
    verdicts = {(card.group, card.name): card.verdict for card in result.cards if card.verdict}
    assert len(result.cards) == 21
    assert verdicts == {
        ("cards", "Gem"): "overpowered",
        ("cards", "Dud"): "underpowered",
        ("goals", "Gem"): "underpowered",
    }


def test_cards_that_are_dicts_are_valued(folder):
    _, *parts = IDIOMS["a market of row numbers"]
    cards = 'CARDS = [{"name": f"Card {n}", "cost": 1, "points": 2 + 6 * (n == 3)} for n in range(12)]'
    game = GAME.format(**dict(zip(PARTS, parts))).replace("[int]", "[dict]").replace("rules.cards[n]", "n")
    game = game.replace("range(len(rules.cards))", "CARDS").replace("card.points", "card['points']")
    result = studied(
        folder, f"from sim import *\n{cards}\nRules = BaseRules\nclass State" + game.partition("class State")[2]
    )
    assert named(result) == {"Card 3": "overpowered"} and {card.cost for card in result.cards} == {1}


def test_in_a_game_of_sets_no_set_is_a_broken_pair(folder):
    sets = " + 8 * sum(int(a.name[5]) // 3 == int(b.name[5]) // 3 for a in s.hands[seat] for b in s.hands[seat]) // 2"
    parts = DRAWN | {"start": DRAWN["start"].replace(" * 2", ""), "total": "0" + sets}
    (folder / "cards.csv").write_text("name,points\n" + "".join(f"Card {n},2\n" for n in range(9)))
    (folder / "idiom.py").write_text(GAME.format(**parts))
    result = sim.cards("idiom.py", bots="random", games=2000)
    assert [each.kind for each in result.findings] == ["weak_bots"]
    assert all(abs(card.worth.value) < 0.03 for card in result.cards)


def test_a_cost_that_nobody_could_pay_is_no_mend(folder):
    turn = (
        "s.hands[seat].append(s.deck.pop()); "
        "said = yield Ask(seat, [('pass',), *[('play', card) for card in set(s.hands[seat]) if card.cost < 3]]); "
        "s.sums[seat] += points(said[1:])"
    )
    parts = {"fields": DRAWN["fields"] + "; sums: list[int]", "start": DRAWN["start"] + "; s.sums = [0, 0]"}
    game = GAME.format(**parts, turn=turn, total="s.sums[seat]")
    (folder / "cards.csv").write_text("name,cost,points\nGem,1,9\n" + "".join(f"Card {n},1,0\n" for n in range(9)))
    (folder / "idiom.py").write_text(
        game.replace("    points: int", "    cost: int = column('Cost', 0, 9)\n    points: int")
    )
    assert not sim.balance("idiom.py", bots="random", columns=["cost"], games=300).patch
