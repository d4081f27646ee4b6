"""Names and classes that are worked out, long argument lists and a class's own conversions give Python's answer."""

import pytest

import sim
from sim.backends.errors import CompileError
from tests.objects.oracle import Programs

TOP = """
import re, statistics
class Plain:
    upkeep = 2
    def __init__(self):
        self.life = 3
    def show(self):
        return re.sub("a", "b", "never called")
class Relic(Plain):
    upkeep = 5
    def on_dawn(self):
        return self.life
    def on_dusk(self):
        return -1
    @staticmethod
    def on_noon():
        return 7
class Effects:
    BONUS = 4
    @staticmethod
    def double(n):
        return 2 * n
@dataclass(frozen=True)
class Money:
    coins: int
    tax: int = field(init=False)
    def __post_init__(self):
        object.__setattr__(self, "tax", self.coins // 2)
    def __abs__(self):
        return 1
    def __int__(self):
        return self.coins
    def __float__(self):
        return self.coins / 2
    def __round__(self, places=0):
        return places
@dataclass(unsafe_hash=True)
class Die:
    face: int
class Pile:
    def __init__(self, cards):
        self.cards = cards
    def __iter__(self):
        yield from self.cards
    def __getitem__(self, at):
        return Pile(self.cards[at]) if isinstance(at, slice) else self.cards[at]
class Mark(enum.Flag):
    NONE = 0
    X = 1
    Y = 2
    ALL = 3
OTHER = ~Mark.X, ~Mark.ALL
class Side(enum.IntEnum):
    ELF = 0
    def on_dawn(self):
        return 5
class Top:
    def draw(self, pile):
        while pile:
            yield pile.pop()
class Bottom:
    def draw(self, pile):
        while pile:
            yield pile.pop(0)
@functools.total_ordering
@dataclass
class Face:
    rank: int
    suit: str = ""
    def __lt__(self, other):
        return self.rank < other.rank
class Joker(Face):
    def __gt__(self, other):
        return True
class Board:
    def keys(self):
        return [(0, 1)]
    def __getitem__(self, at):
        return "x"
    def __iter__(self):
        return iter(self.keys())
class Named:
    def __eq__(self, other):
        return other == "ace"
    def __hash__(self):
        return hash("ace")
def smithy():
    return 3
smithy.cost = 4
PHASES = ["dawn", "noon", "night"]
def count(*args):
    return len(args), args[-1]
def among(items, wanted):
    return [isinstance(each, wanted) for each in items]
"""
SAME = """
return [hook() if (hook := getattr(card, f"on_{phase}", None)) else 0 for card in (Plain(), Relic(), None) for phase in PHASES]
return [hasattr(card, "on_" + phase) for card in (Plain(), Relic()) for phase in PHASES]
return [getattr(Relic(), name)() for name in ("on_dawn", "on_dusk")]
return [getattr(card, name, -1) for card in (Plain(), Relic()) for name in ("upkeep", "life", "count", "title")]
return [getattr(Suit, name) for name in ("RED", "BLUE")], [getattr(Suit, name, 0) for name in PHASES]
return [getattr(Effects, name)(4) for name in ["double"]], [getattr(Effects, name, 0) for name in ("BONUS", "x")]
return [hasattr(each, "__iter__") for each in ([], "a", 3, None, {}, Pile([]), Plain(), Spot(1))]
return [hasattr(each, name) for each in ([], "a", 3, Spot(1), Relic(), Effects) for name in ("append", "index", "show", "BONUS")]
return hasattr([], "append"), hasattr(Plain(), "append"), hasattr(Relic(), "on_dawn"), hasattr(Effects, "x")
return list(zip(*[[n, -n] for n in range(12)])), list(itertools.chain(*[[n] for n in range(11)]))
return max(*range(20)), min(*range(3, 20), key=lambda n: -n), sorted(set().union(*({n} for n in range(10))))
return count(0, *range(30)), count(*range(8)), count(*range(9)), len(list(itertools.product(*[[0, 1]] * 9)))
return sorted(set.intersection(*[{1, 2, n} for n in range(10)]))
return Money(9).tax, abs(Money(2)), int(Money(3)), float(Money(3)), round(Money(1), 2), abs(-2), int("4"), round(2.5)
return len({Die(1), Die(2), Die(1)})
cards = [0]; cards += Pile([1, 2]); return cards, Pile([1, 2, 3])[1:].cards, Pile([1, 2])[-1], cards[::-1]
return (Mark.NONE | Mark.X) == Mark.ALL, (Mark.ALL & OTHER[0]).value, OTHER[1].value
table = {0: 2, 1: 1}; return min(table, key=table.__getitem__), list(filter(table.__contains__, range(4)))
return [among([Plain(), Relic(), 3], each) for each in (Plain, Relic, (int, Relic))]
return [issubclass(cls, Plain) for cls in (Plain, Relic, Pile)]
return dataclasses.astuple(Seat(2, [1])), dataclasses.asdict(Card("a")), [each.name for each in dataclasses.fields(Seat)]
return bin(0), bin(-6), bin(True), statistics.mode([1, 2, 2, 1]), list(itertools.compress("abc", [1, 0, 1, 1]))
pile = [1, 2, 3, 4]; draws = [each.draw for each in (Top(), Bottom())]; return [next(each(pile)) for each in draws], pile
return [hasattr(each, "on_dawn") for each in (Side.ELF, Plain, Relic, Suit.RED)], hasattr(Side.ELF, "__len__")
return [getattr(each, "cost", 0) for each in (smithy, count)], [callable(each) for each in (smithy, Plain, Plain(), 3, lambda: 0)]
it = iter(list(range(9))); return [[card for _, card in zip(range(3), it)] for _ in range(3)]
it = iter(list(range(9))); return next(zip(it, it)), next(zip(*[it] * 3)), list(zip(it, (n for n in "ab"))), list(it)
it = iter([1, 2, 3, 4]); return [n in it for n in (1, 3, 2)]
turns = itertools.cycle("ab"); return list(zip([5, 6, 7], turns)), next(turns)
met = []; met.extend(n for n in [1, 1, 2] if n not in met); met += (n for n in range(9) if len(met) < 4); return met
met, sums = set(), {}; met.update(n for n in range(9) if n - 1 not in met); sums.update((n, len(sums)) for n in "ab"); return met, sums
a, b = Face(1, "a"), Face(1, "b"); return a > b, a >= b, a <= b, a < b, max(a, b).suit, max([a, b]).suit, Face(5) < Joker(0)
return dict(Board()), {**Board()}, list(map(lambda a, b: a * b, [1, 2], [3, 4])), list(itertools.dropwhile(bool, [1, 0, 2]))
return {Named(): 2}.get("ace"), {Named(): 2}.get("two"), Named() in {"ace"}
""".strip().splitlines()
STOPS = [
    'return [getattr(Relic(), name, 0) == 0 for name in ["on_dawn"]]',
    'return [getattr([], name, None) is None for name in ["append"]]',
    'return [getattr(Relic(), name)() for name in ["show"]]',
]


@pytest.fixture(scope="module")
def programs():
    return Programs(SAME + STOPS, "", TOP)


@pytest.mark.parametrize("which", range(len(SAME)))
def test_it_gives_pythons_answer(programs, which):
    assert programs.compare(which, []) == "the same answer"


@pytest.mark.parametrize("body", STOPS)
def test_what_it_cannot_give_stops_the_game_and_is_never_taken_for_missing(programs, body):
    assert programs.compare(programs.bodies.index(body), []) == "stopped at a limit"


@pytest.mark.parametrize(
    ("top", "body", "message"),
    [
        ("class Kin: pass\nKING = Kin(); KING.royal = True", "return getattr(KING, 'royal', False)", "'royal' that its class"),
        ("@dataclass\nclass Orc:\n    life: int\n    def __hash__(self): return id(self)", "return {Orc(1), Orc(1)}", "eq=False"),
    ],
)  # fmt: skip
def test_what_would_be_answered_wrongly_is_refused(top, body, message):
    with pytest.raises(CompileError, match=message):
        Programs([body], "", top)


SEATS = """from dataclasses import dataclass
from sim import *
@dataclass({})
class Seat:
    goal: Private[int]
class State(BaseState):
    seats: list[Seat]
def play(s, rules, rng):
    s.seats = [Seat(rng.roll(6)), Seat(rng.roll(6))]
    yield Ask(0, [0, 1])
    declare_winner(s, (yield Ask(1, [0, 1])))
GAME = Game(name="seats", players=(2, 2), rules=BaseRules, state=State, play=play)
"""


def test_a_secret_in_a_frozen_class_is_refused_by_name(folder):
    (folder / "seats.py").write_text(SEATS.format("frozen=True"))
    with pytest.raises(sim.InputError, match=r"`seats\[\].goal` is secret, so Seat cannot be frozen"):
        sim.run("seats.py", bots="greedy", games=4)


def test_a_secret_in_a_class_with_slots_is_checked(folder):
    (folder / "seats.py").write_text(SEATS.format("slots=True"))
    assert not sim.check("seats.py", games=10).findings
