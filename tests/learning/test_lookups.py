"""A card that the state holds by name, by number or as a plain value is read as its row would be."""

import pytest

import sim
from sim.engine.session import Session
from sim.learning.explanation import Explainer
from tests.helpers import arm, metrics

GAME = """from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple
from sim import *
class Info(NamedTuple):
    name: str
    suit: str
    rank: int
    worth: int
INFOS = [Info(f"{tag}{{s}}{{r}}", s, r, (7 * r + 5 * ord(s) + {shift}) % 20) for s in "abc" for r in range(1, 9)]
{tables}
class State(BaseState):
    deck: Hidden[list[{card}]]
    hands: Private[list[list[{card}]]]
    trick: list[Any]
    coins: int = 0
def play(s, rules, rng):
    s.deck = {deck}
    rng.shuffle(s.deck)
    s.hands = [[s.deck.pop(), s.deck.pop()]]
    card = s.deck.pop()
    s.trick.append((s.player, card))
    s.coins += 3
    _, card = yield Ask(0, [("play", card) for card in s.hands[0]])
    s.hands[0].remove(card)
    if rng.below(20) < {worth} and s.coins // 2:
        declare_winner(s, 0)
    s.player = OVER
GAME = Game(name="pick", players=(1, 1), rules=BaseRules, state=State, play=play)
"""
STYLES = {
    "rows": ("", "Info", "list(INFOS)", "card.worth"),
    "a dict of dicts": (
        "CARDS = {c.name: {'suit': c.suit, 'rank': c.rank, 'worth': c.worth} for c in INFOS}",
        "str",
        "list(CARDS)",
        "CARDS[card]['worth']",
    ),
    "a dict for each column": (
        "SUIT_OF, RANK_OF, WORTH_OF = ({c.name: c[at] for c in INFOS} for at in (1, 2, 3))",
        "str",
        "list(SUIT_OF)",
        "WORTH_OF[card] + 0 * RANK_OF[card]",
    ),
    "names of constants": ("", "str", "[c.name for c in INFOS]", "next(c for c in INFOS if c.name == card).worth"),
    "places in a list": ("", "int", "list(range(len(INFOS)))", "INFOS[card].worth"),
    "places from 1": ("", "int", "list(range(1, len(INFOS) + 1))", "INFOS[card - 1].worth"),
}
MADE = {
    "a class that could change": (
        "@dataclass\nclass Card:\n    suit: str\n    rank: int\n    worth: int",
        "Card(*c[1:])",
        ".worth",
    ),
    "a plain class": (
        "class Card:\n    def __init__(self, a, b, c):\n        self.family, self.height, self.worth = a, b, c",
        "Card(*c[1:])",
        ".worth",
    ),
    "a rank in words": (
        "@dataclass(frozen=True)\nclass Card:\n    face: str\n    suit: str\n    @property\n"
        "    def worth(self): return 'ABCDEFGH'.index(self.face)",
        "Card('ABCDEFGH'[c.rank - 1], c.suit)",
        ".worth",
    ),
    "dicts": ("Card = dict", "{'suit': c.suit, 'rank': c.rank, 'worth': c.worth}", "['worth']"),
    "tuples": ("Card = tuple", "(c.worth, c.suit, c.rank)", "[0]"),
}
CODES = {
    "numbers": ("int", "list(range(24))", "worth(card) + 0 * (card // 8) + 0 * (card % 8)", "card * 7 % 20"),
    "letters": (
        "str",
        "[s + r for s in 'abc' for r in '12345678']",
        "worth(card) + 0 * (card[0] == 'a') + 0 * int(card[1:])",
        "int(card[1]) % 3",
    ),
}


def written(folder, tables, card, deck, worth, tag="", shift=0):
    path = folder / "pick.py"
    path.write_text(GAME.format(tables=tables, card=card, deck=deck, worth=worth, tag=tag, shift=shift))
    return path


def observed(path, actions=0):
    """The cards of a decision, and the words of all that is told."""
    session = Session(arm(path, bots="learned:effort=0.001").plan, 0)
    session.begin(0)
    for _ in range(actions):
        session.advance(session.decide())
    explainer = Explainer(session, 0)
    session.decide()
    o = session.match.agents[0].me.desk.encoder.o
    cards = [(o.cards[at].suit, o.cards[at].rank) for at in range(o.view_cards)]
    return cards, {text for at in range(2) for text, _, _ in explainer.clues(at) if "would" not in text}


@pytest.mark.parametrize("style", list(STYLES)[1:])
def test_each_way_to_hold_a_card_gives_the_same_suits_ranks_and_columns(folder, style):
    usual_cards, usual = observed(written(folder, *STYLES["rows"]))
    cards, told = observed(written(folder, *STYLES[style]))
    assert len(cards) == 24
    assert all(suit and rank for suit, rank in cards)  # in the hand, in the trick beside a seat, and unseen
    assert cards == usual_cards
    assert len([text for text in told if text.startswith("the worth of")]) == 2
    assert told == usual


@pytest.mark.parametrize("style", MADE)
def test_a_card_that_the_set_up_makes_has_a_suit_and_a_rank(folder, style):
    tables, made, worth = MADE[style]
    cards, told = observed(written(folder, tables, "Card", f"[{made} for c in INFOS]", f"card{worth}"))
    assert len(set(cards)) == 24
    assert [len(set(each)) for each in zip(*cards)] == [3, 8]
    assert not any("hands[me][0]" in text for text in told)


def test_a_card_whose_list_changes_is_still_read_whole(folder):
    tables = "@dataclass\nclass Card:\n    suit: str\n    rank: int\n    marks: list[str]"
    path = written(folder, tables, "Card", "[Card(c.suit, c.rank, []) for c in INFOS]", "len(card.marks)")
    marking = "    yield Ask(0, ['wait'])\n    s.hands[0][0].marks.append('torn')\n    s.coins += 3"
    path.write_text(path.read_text().replace("    s.coins += 3", marking))
    assert any("torn" in text for text in observed(path, 1)[1])


@pytest.mark.parametrize("style", CODES)
def test_a_card_that_is_a_code_has_the_suit_and_the_rank_that_the_rules_work_out(folder, style):
    card, deck, worth, formula = CODES[style]
    cards, told = observed(written(folder, f"def worth(card): return {formula}", card, deck, worth))
    assert len(set(cards)) == 24
    assert [len(set(each)) for each in zip(*cards)] == [3, 8]
    assert any(text.startswith("the worth of") for text in told)
    assert "coins is 3" in told


@pytest.mark.parametrize("style", ["a dict of dicts", "places in a list"])
def test_a_stored_bot_plays_new_cards_from_the_columns_that_are_looked_up(folder, style):
    sim.train(written(folder, *STYLES[style]), effort=0.005, games=10, bots="random").save("out")
    edited = written(folder, *STYLES[style], tag="new ", shift=10)
    assert metrics(edited, 4000, bots="out/learned.bot")["win.seat.1"].low > 0.52  # by their names, under 48%


ODD = {
    "an equality of its own": "class Cost:\n    def __init__(self, n): self.n = n\n"
    "    def __eq__(self, other): return self.n == other.n\n"
    "MORE = {c.name: {'worth': c.worth, 'cost': Cost(c.rank), 'm²': c.rank % 2, 'class': c.suit} for c in INFOS}\n"
    "def worth(card): return MORE[INFOS[card].name]['worth']",
    "a long elif": "def worth(card):\n    if card < 0:\n        return 0\n"
    + "".join(f"    elif card == {n}:\n        return {n % 7}\n" for n in range(190)),
    "chance": "import random\ndef worth(card): return INFOS[card].worth + random.randint(0, card)",
}


@pytest.mark.parametrize("style", ODD)
def test_no_code_that_the_game_can_run_is_an_error_to_look_through(folder, style):
    _, told = observed(written(folder, ODD[style], "int", "list(range(24))", "worth(card)"))
    assert any(text.startswith("the worth of") for text in told)
    assert not any("randint" in text for text in told)


def test_a_function_that_need_not_end_or_that_prints_does_no_harm(folder, capsys):
    tables = "def worth(card):\n    while card != 0 and card < 24:\n        card -= 1\n    while card:\n        pass\n"
    tables += "    return 10\ndef noted(card):\n    if card > 23:\n        print(card)\n    return card % 2"
    cards, _ = observed(written(folder, tables, "int", "list(range(24))", "worth(card) + noted(card)"))
    assert len(cards) == 24
    assert "24" not in capsys.readouterr().out
