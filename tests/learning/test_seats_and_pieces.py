"""A number is known for a seat by how it is used, and a piece is known by its place and its owner."""

import pytest

from sim.backends import usage
from sim.backends.usage import Usage
from tests.helpers import arm
from tests.learning.test_observation import told

GAME = """from dataclasses import dataclass
from typing import NamedTuple
from sim import *
@dataclass
class Piece:
    owner: int
    x: int
    y: int
class Stone(NamedTuple):
    owner: int
    size: int
class Road(NamedTuple):
    start: str
    end: str
class Flag:
    def __init__(self, by):
        self.by = by
@dataclass
class Purse:
    coins: int
class State(BaseState):
    points: list[int]
    market: list[int]
    hands: list[Private[list[int]]]
    tricks: list[int]
    purses: list[Purse]
    pieces: list[Piece]
    stones: dict[tuple[int, int], Stone]
    roads: dict[Road, int]
    flags: list[Flag]
def turn(s, p):
    yield Ask(p, [1, 2])
def play(s, rules, rng):
    s.points, s.market, s.hands, s.tricks = [0, 0], [1, 2], [[1], [2]], [0, 0]
    for i in (0, 1):
        s.tricks[i] += len(s.hands[i])
        s.purses.append(Purse(i))
    for i in range(len(s.market)):
        s.market[i] += 1
    for number in range(4):
        who = number % 2
        yield from turn(s, who)
        s.points[who] += 1
        s.purses[who].coins += 2
        s.pieces.append(Piece(who, number, 3))
        s.stones[number, 5] = Stone(size=7, owner=who)
        s.roads[Road("Ash", "Elm" * (number + 1))] = who
        s.flags.append(Flag(who))
    declare_winner(s, 0)
GAME = Game(name="pieces", players=(2, 2), rules=BaseRules, state=State, play=play)
"""


@pytest.fixture
def game(folder):
    (folder / "pieces.py").write_text(GAME)
    return "pieces.py"


def test_a_seat_is_known_whatever_it_is_called(game):
    uses = Usage(arm(game, bots="random").game)
    lists, numbers = ("points", "market", "tricks", "purses"), ("owner", "by", "x", "coins")
    assert [name for name in lists if uses.of(name) & usage.BY_SEAT] == ["points", "tricks", "purses"]
    assert [name for name in numbers if uses.of(name) & usage.SEAT] == ["owner", "by"]


def test_pieces_are_told_by_their_places_with_their_owners_counted_from_the_seat_to_move(game):
    assert {
        "pieces.at[0, 3].owner is me+1",
        "pieces.at[1, 3].owner is me",
        "stones[0, 5].owner is me+1",
        "roads[me] has (Ash, ElmElm)",
    } <= told(game, 3)[0]
