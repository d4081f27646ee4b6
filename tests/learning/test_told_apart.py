"""Two positions or actions that a player can tell apart must not look the same to the learned bot."""

import pytest

from sim.engine.session import Session
from sim.learning.explanation import Explainer
from tests.helpers import arm, metrics

TOP = """from dataclasses import dataclass
from typing import Any
from sim import *
class Card: pass
class Ant(Card): pass
class Bee(Card): pass
@dataclass
class Hit:
    amount: int
@dataclass
class Heal:
    amount: int
@dataclass
class Hero:
    name: str
@dataclass
class Player:
    health: int = 3
class Mage(Player): pass
class Thief(Player): pass
@dataclass(frozen=True)
class Beast:
    name: str
@dataclass
class Unit:
    card: Beast
class Guard(Unit): pass
@dataclass
class Box:
    inside: Any
@dataclass
class Piece:
    colour: int
@dataclass
class Vote:
    yes: bool | None
OX, RAT = Beast("Ox"), Beast("Rat")
class State(BaseState):
    thing: Any = None
    bid: int | None = None
    flag: Any = None
    votes: list[Vote]
    board: list[Any]
    seats: list[Any]
def play(s, rules, rng):
    s.seats, s.board, s.votes = [Player(), Player()], [None] * 20, []
    for at in range(20):
        s.thing = s.seats[s.player] if s.board[at] is not None or s.flag is not None else None
"""
BOTTOM = """    declare_winner(s, 0)
GAME = Game(name="pairs", players=(2, 2), rules=BaseRules, state=State, play=play)
"""
PAIRS = [
    ("thing", "Ant()", "Bee()"),
    ("thing", "[Ant(), Ant()]", "[Ant(), Bee()]"),
    ("thing", "[Hit(1)]", "[Heal(1)]"),
    ("thing", "[Box([Ant()])]", "[Box([Bee()])]"),
    ("thing", "{Ant(): 1}", "{Bee(): 1}"),
    ("thing", "[Unit(OX)]", "[Guard(OX)]"),
    ("thing", "Piece(0)", "None"),
    ("thing", "{(0, 1): Hero('a'), (1, 1): Hero('b')}", "{(0, 1): Hero('b'), (1, 1): Hero('a')}"),
    ("thing", "[Unit(OX)]", "[Unit(RAT)]"),
    ("thing", "{(0, 1, 2)}", "{(0, 2, 1)}"),
    ("thing", "[{'name': 'a', 'health': 1}]", "[{'name': 'a', 'health': 2}]"),
    ("bid", "None", "0"),
    ("flag", "None", "False"),
    ("votes", "[Vote(None)]", "[Vote(False)]"),
    ("board", "[0] + [None] * 19", "[None] * 19 + [0]"),
    ("board", "[Piece(0)] + [None] * 19", "[None] * 19 + [Piece(0)]"),
    ("seats", "[Hero('a'), Hero('b')]", "[Hero('b'), Hero('a')]"),
    ("seats", "[Mage(), Thief()]", "[Thief(), Mage()]"),
    ("seats", "[Box(Ant()), Box(Bee())]", "[Box(Bee()), Box(Ant())]"),
]
SAME = ("thing", "[Ant(), Hit(1)]", "[Ant(), Hit(1)]")


def told_of(session, field):
    explainer = Explainer(session, 0)
    action = session.decide()
    texts = sorted((text, getattr(records[0], key)) for text, records, key in explainer.clues(0) if field in text)
    o = explainer._o
    details = [(each.path, each.name, each.amount) for each in (o.details[at] for at in range(o.detail_count))]
    session.advance(action)
    return texts, sorted(details)


def test_positions_that_differ_are_told_differently(folder):
    pairs = [*PAIRS, SAME]
    steps = (f"    s.{field} = {value}\n    yield Ask(0, [0, 1])\n" for field, *both in pairs for value in both)
    (folder / "pairs.py").write_text(TOP + "".join(steps) + BOTTOM)
    session = Session(arm("pairs.py", bots="learned:effort=0.001").plan, 0)
    session.begin(0)
    assert [pair for pair in pairs if told_of(session, pair[0]) == told_of(session, pair[0])] == [SAME]


@pytest.mark.parametrize(
    ("action", "kept"),
    [
        ("('keep', mask)", "[die for die, is_kept in zip(s.dice, choice[1]) if is_kept]"),
        ("{'do': 'keep', 'dice': [at for at in range(3) if mask[at]]}", "[s.dice[at] for at in choice['dice']]"),
    ],
)
def test_it_learns_which_dice_to_keep_from_a_mask_or_a_dict(folder, action, kept):
    (folder / "keep.py").write_text(f"""import itertools
from sim import *
class State(BaseState):
    dice: Public[list[int]]
    total: int = 0
def play(s, rules, rng):
    s.dice = [rng.roll(6) for _ in range(3)]
    choice = yield Ask(0, [{action} for mask in itertools.product((False, True), repeat=3)])
    kept = {kept}
    s.total, s.player = sum(kept) + sum(rng.roll(6) for _ in range(3 - len(kept))), OVER
GAME = Game(name="keep", players=(1, 1), rules=BaseRules, state=State, play=play, score=lambda s, rules, seat: s.total)
""")
    assert metrics("keep.py", 4000, bots="learned:effort=0.1")["score.seat.1"].low > 12.3  # at best 12.75
