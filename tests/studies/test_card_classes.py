"""One market, with its cards written in each of the ways that Python allows. The Hog gives five points too many."""

import pytest

import sim
from tests.helpers import metrics

CARDS = {"Ant": (1, 1), "Bee": (2, 2), "Cat": (2, 2), "Dog": (3, 3), "Eel": (1, 1), "Fox": (3, 3), "Hog": (2, 7)}
GAME = """from dataclasses import dataclass
from sim import *
{top}
class State(BaseState):
    row: list[{hint}]
    owned: list[list[{hint}]]
    points: list[int]
def play(s, rules, rng):
    s.points, s.owned, s.row = [0, 0], [[], []], []
    for turn in range(8):
        deck = list({deck})
        rng.shuffle(deck)
        s.row = deck[:3]
        choice = yield Ask(turn % 2, {options})
        card = {card}
        s.owned[turn % 2].append(card)
        s.points[turn % 2] += {gain} + rng.below(5)
    declare_winner(s, rng.below(2) if s.points[0] == s.points[1] else int(s.points[1] > s.points[0]))
GAME = Game(name="market", players=(2, 2), rules=BaseRules, state=State, play=play)
"""
ACTIONS = {
    "by place": ("[('buy', at) for at in range(3)]", "s.row[choice[1]]"),
    "by card": ("[('buy', each) for each in s.row]", "choice[1]"),
    "bare": ("s.row", "choice"),
}
FROZEN = "@dataclass(frozen=True)\n"


def each(template, joint="\n"):
    return joint.join(template.format(name=name, cost=cost, points=points) for name, (cost, points) in CARDS.items())


def subclasses(body, base="pass", mark=""):
    own = each(mark + "class {name}(Card):\n    " + body + "\n    def points(self): return {points}")
    return {"top": f"{mark}class Card:\n    {base}\n{own}", "deck": f"[{each('{name}()', ', ')}]"}


STYLES = {
    "subclasses": subclasses("cost = {cost}"),
    "named subclasses": subclasses("name = 'The {name}'\n    cost = {cost}", "name: str\n    cost: int"),
    "frozen subclasses": subclasses("cost: int = {cost}", mark=FROZEN),
    "the classes themselves": subclasses("cost = {cost}")
    | {"deck": f"[{each('{name}', ', ')}]", "hint": "type[Card]", "gain": "card().points() - card.cost"},
    "constants of two classes": {
        "top": FROZEN
        + "class Card:\n    name: str\n    cost: int\n    points: int\nclass Beast(Card): pass\nclass Pet(Card): pass\n"
        + f"DECK = [{each('(Pet, Beast)[{cost} % 2]({name!r}, {cost}, {points})', ', ')}]",
        "deck": "DECK",
        "gain": "card.points - card.cost",
    },
    "texts": {
        "top": f"GAINS = {{{each('{name!r}: {points} - {cost}', ', ')}}}",
        "deck": "GAINS",
        "hint": "str",
        "gain": "GAINS[card]",
    },
}


def market(folder, style, actions):
    parts = {"hint": "Card", "gain": "card.points() - card.cost"} | STYLES[style]
    (folder / "market.py").write_text(GAME.format(**parts, options=ACTIONS[actions][0], card=ACTIONS[actions][1]))
    return "market.py"


@pytest.mark.parametrize(
    ("style", "actions"),
    [
        ("subclasses", "by card"),
        ("named subclasses", "bare"),
        ("frozen subclasses", "by place"),
        ("the classes themselves", "by place"),
        ("constants of two classes", "by place"),
        ("constants of two classes", "bare"),
        ("texts", "bare"),
    ],
)
def test_every_card_is_valued_and_the_broken_one_is_named(folder, style, actions):
    """Simulated plainly, a seat that takes the first Hog on offer wins 42 points more than one that never does."""
    result = sim.cards(market(folder, style, actions), bots="random", games=600)
    worths = {card.name.title().removeprefix("The "): card.worth.value for card in result.cards}
    assert worths == pytest.approx(dict.fromkeys(CARDS, 0) | {"Hog": 0.42}, abs=0.08)
    assert [each.card[-3:].title() for each in result.findings if each.card] == ["Hog"]


@pytest.mark.parametrize("actions", ["by place", "by card"])
def test_the_learner_tells_cards_apart_by_their_classes(folder, actions):
    wins = metrics(market(folder, "subclasses", actions), 4000, bots=["learned:effort=0.01", "random"])
    assert next(figure for name, figure in wins.items() if name.startswith("win.bot.learned")).low > 0.7
