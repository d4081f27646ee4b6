"""A game whose open fields or legal actions give a secret away is refused, and is fair once the advice is followed."""

import re

import pytest

import sim
from tests.helpers import near

GAME = """from collections import Counter
from dataclasses import dataclass
from sim import *
@dataclass
class Tile:
    kind: {kind}
    face_up: bool = False
@dataclass(frozen=True)
class Card:
    points: int
class State(BaseState):
    {fields}
def play(s, rules, rng):
    {start}
    {turn}
    _, guess = yield Ask(0, [("guess", n) for n in range(4)])
    declare_winner(s, 0 if guess == {truth} else 1)
GAME = Game(name="guess", players=(2, 2), rules=BaseRules, state=State, play=play)
"""
DEALT = "s.deck = [Card(n) for n in range(4)]; rng.shuffle(s.deck); s.hands = [[], []]"
CARDS = "deck: Hidden[list[Card]]; hands: Private[list[list[Card]]]"
DRAW = "yield Ask(1, ['draw']); s.hands[1].append(card := s.deck.pop())"
HELD = "s.hands[1][0].points"
BIDS = "for seat in (1, 0): _, s.bids[seat] = yield Ask(seat, [('bid', n) for n in range(4)], secret=True)"

SLIPS = {  # the message; the game, with SECRET where the advice adds a word; and that word
    "sealed bids": ("shows at once in `bids`", "bids: SECRET[list[int]]", "s.bids = [0, 0]", BIDS, "s.bids[1]", "Private"),
    "a score of secret cards": (
        "`points` tells", f"{CARDS}; points: SECRET[list[int]]", f"{DEALT}; s.points = [0, 0]", f"{DRAW}; s.points[1] += card.points", HELD, "Private"
    ),
    "a log": ("`log` tells", f"{CARDS}; log: SECRET[list[str]]", DEALT, f"{DRAW}; s.log.append(f'drew {{card.points}}')", HELD, "Hidden"),
    "a bag of counts": (
        "`bag` tells", "bag: SECRET[Counter[int]]; hands: Private[list[list[Card]]]", "s.bag, s.hands = Counter(range(4)), [[], []]",
        "yield Ask(1, ['draw']); n = rng.choice(list(s.bag.elements())); s.bag[n] -= 1; s.hands[1].append(Card(n))", HELD, "Hidden",
    ),
    "a tile that is laid face down": (
        "whatever its `face_up` says", "bag: Hidden[list[Tile]]; board: list[Tile]", "s.bag = [Tile(n) for n in range(4)]; rng.shuffle(s.bag)",
        "yield Ask(1, ['lay']); s.board.append(s.bag.pop())", "s.board[0].kind", "Hidden",
    ),
    "tiles that start face down": ("whatever its `face_up` says", "board: list[Tile]", "s.board = [Tile(rng.below(4))]", "pass", "s.board[0].kind", "Hidden"),
}  # fmt: skip
SOUND = {
    "a card that is shown as it is drawn": (f"{CARDS}; coins: int", DEALT, f"{DRAW}; reveal(card); s.coins += card.points", HELD),
    "or copied to an open field": (f"{CARDS}; last: Card | None", DEALT, f"{DRAW}; s.last = card", HELD),
    "a row that is filled meanwhile": (f"{CARDS}; coins: int; row: list[Card]", DEALT, f"{DRAW}; s.row.append(s.deck.pop()); s.coins += s.row[0].points", HELD),
    "a bank that pays on a roll": (
        "bank: list[int]; hands: Private[list[list[int]]]", "s.bank, s.hands = [9] * 4, [[], []]",
        "yield Ask(1, ['roll']); n = rng.below(4); s.bank[n] -= 1; s.hands[1].append(n)", "0",
    ),
    "sealed bids that are then turned up": ("bids: Private[list[int]]; paid: int", "s.bids = [0, 0]", f"{BIDS}\n    s.paid = sum(s.bids)", "0"),
    "a building that is turned down once used": (
        "bag: Hidden[list[Tile]]; town: list[Tile]", "s.bag, s.town = [Tile(1), Tile(1)], [Tile(1, True)]", "yield Ask(1, ['use']); s.town[0].face_up = False; s.bag.pop()", "0"
    ),
    "a total that is declared Public": (f"{CARDS}; points: Public[int]", DEALT, f"{DRAW}; s.points += card.points", HELD),
}  # fmt: skip


def written(folder, fields, start, turn, truth, kind="int", name="game.py"):
    (folder / name).write_text(GAME.format(fields=fields, start=start, turn=turn, truth=truth, kind=kind))
    return name


def wins(game, games=1500):
    return sim.run(game, bots="greedy:samples=20,random", rotate=False, games=games).metrics["win.seat.1"]


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_is_refused_and_the_advice_mends_it(folder, name):
    message, fields, start, turn, truth, word = SLIPS[name]
    with pytest.raises(sim.InputError, match=message):
        wins(written(folder, _open(fields), start, turn, truth))
    kind = "int" if "SECRET" in fields else f"{word}[int]"
    assert near(wins(written(folder, fields.replace("SECRET", word), start, turn, truth, kind, "mended.py")), 1 / 4)


def _open(fields):
    return "; ".join(each.replace("SECRET[", "")[:-1] if "SECRET" in each else each for each in fields.split("; "))


@pytest.mark.parametrize("name", SOUND)
def test_what_all_see_at_a_table_is_not_refused(folder, name):
    assert wins(written(folder, *SOUND[name]), 10).value is not None


def test_legal_actions_that_list_a_rivals_hand_are_refused(folder):
    (folder / "steal.py").write_text("""from sim import *
class State(BaseState):
    deck: Hidden[list[int]]
    hands: Private[list[list[int]]]
def setup(s, rules, rng):
    s.deck = list(range(9)); rng.shuffle(s.deck); s.hands = [[], [s.deck.pop(), s.deck.pop()]]
def legal(s, rules, moves):
    for card in s.hands[1]: moves.add(("steal", card))
def apply(s, rules, action, rng):
    declare_winner(s, action[1] != max(s.hands[1]))
GAME = Game(name="steal", players=(2, 2), rules=BaseRules, state=State, setup=setup, legal=legal, apply=apply)
""")
    with pytest.raises(sim.InputError, match="offer their places"):
        sim.run("steal.py", bots="learned:effort=0.001", games=10)


def test_a_public_field_of_a_hidden_card_is_refused(folder):
    with pytest.raises(sim.InputError, match=r"Tile\.kind is Public, but `bag` hides it whole"):
        wins(written(folder, "bag: Hidden[list[Tile]]", "pass", "pass", "0", "Public[int]"))


@pytest.mark.parametrize("first", ["", "yield Ask(1, ['wait']); "])
@pytest.mark.parametrize(("look", "warnings"), [("", 1), ("reveal(s.deck, 0); ", 0)])
def test_check_warns_of_options_that_show_hidden_cards(folder, first, look, warnings):
    game = written(folder, CARDS, DEALT, f"{first}{look}yield Ask(0, [('take', card) for card in s.deck])", "0")
    assert sum("offer their places" in each.text for each in sim.check(game, games=20).findings) == warnings


@pytest.mark.parametrize(("line", "notes"), [("", 1), ("reveal(choice); ", 0)])
def test_check_says_which_actions_are_not_told(folder, line, notes):
    turn = f"choice = yield Ask(1, [('cut', 1), ('cut', 2)]); {line}s.deck = s.deck[choice[1]:] + s.deck[:choice[1]]"
    found = sim.check(written(folder, CARDS, DEALT, turn, "0"), games=20)
    assert sum("not told of actions such as 'cut" in each for each in found.notes) == notes


def test_a_class_that_tells_a_hidden_face_is_refused_unless_the_whole_tile_is_hidden(folder):
    start = "s.board = [Tile(0), Tile(1), Tile(2), Trap(3)]; rng.shuffle(s.board)"

    def with_traps(name, fields):
        path = folder / written(folder, fields, start, "pass", "s.board[0].kind", "Hidden[int]", name)
        path.write_text(path.read_text().replace("class State", "class Trap(Tile): pass\nclass State"))
        return name

    with pytest.raises(sim.InputError, match=r"sees the class of `board\[\]`"):
        wins(with_traps("open.py", "board: list[Tile]"))
    assert near(wins(with_traps("hidden.py", "board: Hidden[list[Tile]]")), 1 / 4)


def test_an_open_field_that_marks_a_hidden_face_is_refused(folder):
    def marked(mark, name):
        start = f"s.board = [Tile(n, {mark}) for n in range(4)]; rng.shuffle(s.board)"
        return written(folder, "board: list[Tile]", start, "pass", "s.board[0].kind", "Hidden[int]", name)

    with pytest.raises(sim.InputError, match=r"sees `board\[\].face_up`, and that gives away `board\[\].kind`"):
        wins(marked("n == 3", "telling.py"))
    assert near(wins(marked("rng.below(2) == 0", "sound.py")), 1 / 4)


@pytest.mark.parametrize(
    ("options", "effect"),
    [
        ("[('show', card) for card in s.hands[1]]", "reveal(choice[1], 2)"),
        ("[('ready', s.hands[1][0].kind)]", "s.hands[1][0].face_up = True"),
    ],
)
def test_a_card_that_a_seat_names_and_keeps_is_not_told(folder, options, effect):
    start = "s.hands = [[], [Tile('knife'), Tile('rope')], []]; rng.shuffle(s.hands[1])"
    turn = f"choice = yield Ask(1, {options}); {effect}"
    path = folder / written(folder, "hands: Private[list[list[Tile]]]", start, turn, "0", "str")
    path.write_text(path.read_text().replace("(2, 2)", "(3, 3)"))
    assert not re.search("knife|rope", sim.replay(path, bots="random", seat=1))


def test_a_secret_that_only_a_subclass_has_is_refused_although_its_base_is_hidden_in_a_bag(folder):
    fields, start = "bag: Hidden[list[Tile]]; board: list[Tile]", "s.board = [Trap(0, True, rng.below(4))]"
    path = folder / written(folder, fields, start, "pass", "s.board[0].harm")
    trap = "@dataclass\nclass Trap(Tile):\n    harm: Hidden[int] = 0\nclass State"
    path.write_text(path.read_text().replace("class State", trap))
    with pytest.raises(sim.InputError, match=r"Trap\.harm is secret, but no annotation"):
        wins(path)
