"""Ordinary Python means the same compiled, and what cannot be compiled is listed at the author's lines."""

import random

import pytest

import sim
from tests.helpers import game_file
from tests.objects.oracle import Programs
from tests.objects.programs import explore

TOP = """
import abc, bisect, operator, statistics, typing
class Unit:
    cost = 1
    def __init__(self, name, life=3):
        self.name, self.life = name, life
    def hit(self, other):
        other.life -= self.power()
        self.target = other.name
    def power(self):
        return 1
    @classmethod
    def recruit(cls):
        return cls("new")
    @staticmethod
    def upkeep(units):
        return sum(unit.cost for unit in units)
    @property
    def health(self):
        return self.life
    @health.setter
    def health(self, value):
        self.life = max(value, 0)
class Knight(Unit):
    cost = 4
    def __init__(self, name):
        super().__init__(name, life=5)
        self.mounted = True
    def power(self):
        return super().power() + self.mounted
class Deck:
    def __init__(self, cards):
        self.cards = list(cards)
    def __len__(self):
        return len(self.cards)
    def __getitem__(self, at):
        return self.cards[at]
    def __iter__(self):
        return iter(self.cards)
    def __contains__(self, card):
        return card in self.cards
    def __call__(self, card):
        self.cards.append(card)
@dataclass
class Hero:
    name: str
    life: int = field(init=False)
    def __post_init__(self):
        self.life = len(self.name)
@dataclass(slots=True)
class Slim:
    size: int = 2
class Town(Record):
    gold: int
    walls: bool = True
    folk: list[str]
class Goods(enum.StrEnum):
    ORE = "ore"
    SILK = "silk"
class Piece(enum.Enum):
    PAWN = (1, "p")
    ROOK = (5, "r")
    def __init__(self, worth, letter):
        self.worth, self.letter = worth, letter
def gain(coins):
    def effect(seat):
        seat.coins += coins
    return effect
EFFECTS = {"mint": gain(2), "tax": gain(-1), "gift": lambda seat: seat.hand.append(7)}
STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]
def around(spot, size=3):
    for dx, dy in STEPS:
        if 0 <= spot[0] + dx < size and 0 <= spot[1] + dy < size:
            yield spot[0] + dx, spot[1] + dy
@functools.cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)
def mean(*values, least=0):
    return max(sum(values) / len(values), least)
class Archer(Unit):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
    def __str__(self):
        return f"archer {self.name}"
    def ranges(self):
        return reversed(range(self.life))
SECOND, HALF = operator.itemgetter(1), functools.partial(mean, 0)
def total(values):
    return sum(values)
def doubled(values):
    return (2 * value for value in values)
class Shown:
    def __str__(self):
        return "str"
    def __format__(self, how):
        return "format"
    def __reversed__(self):
        yield "last"
TWINS = [Card("twin", 1), Card("lone", 1), Card("twin", True), Card("twin", Rank.HIGH), Card("twin", 5.0), (1, 0), Spot(1)]
PILE = [Card(str(number)) for number in range(20)]
LINKS = [(Spot(n % 30, n // 30), Suit.RED if n % 2 else str(n)) for n in range(700)]
class Scoring:
    keys: typing.Callable | None
    def __init__(self, how):
        self.count = self.index = self.get = self.pop = self.keys = self.values = how
class Wasp(Unit):
    sting = 2
@dataclass(frozen=True)
class Grid:
    size: int
    @functools.cached_property
    def paths(self):
        return fibonacci(20 * self.size)
    @functools.lru_cache(maxsize=None)
    def far(self, steps):
        return self.size * steps
@functools.cache
def rows(n):
    return [[n]] * n
def doubling(function):
    @functools.wraps(function)
    def wrapper(*args):
        return 2 * function(*args)
    wrapper.cache_info = None
    return wrapper
@doubling
def twice(n):
    return n
class Vault:
    __fee = 1
    def __init__(self):
        self.__gold = 1
    def __spare(self, __less=0):
        def __half(n):
            return n // 2 - __less
        return __half(8 * self.__gold) - self.__fee
    def gold(self):
        return self.__gold, self.__spare(), self.__spare
class Bank(Vault):
    def __init__(self):
        super().__init__()
        self.__gold = 2
ON_PLAY = Deck("a").__len__
HOOKS = {ON_PLAY}
class Far(Spot):
    def __radd__(self, other):
        return 0
class Squire(Knight):
    def power(self):
        return super(Knight, self).power()
    @classmethod
    def recruit(cls):
        return super().recruit().name + "er"
class Spell:
    cost: int
    cast: typing.Callable
class Bolt(Spell):
    def __init__(self, cast=None):
        self.heat = 1
        if cast:
            self.cast = cast
    @property
    def cost(self):
        return self.heat
    def cast(self, *more):
        return self.heat + len(more)
BOLT = Bolt()
@dataclass(frozen=True, eq=False)
class Foil(Card):
    shine: int = 0
@dataclass
class Token:
    worth: int = 0
    __eq__ = object.__eq__
class Effect(abc.ABC):
    @abc.abstractmethod
    def act(self): ...
def drawn(cards):
    while cards:
        yield cards.pop()
def above_last(cards):
    last = cards.pop()
    return (card for card in cards if card > last)
class Pile(Deck):
    def __iter__(self):
        for card in self.cards:
            yield from card if isinstance(card, Pile) else [card]
    def under_top(self):
        self.cards.pop()
        return (card for card in self.cards)
def names(**given):
    return list(given)
def forever(n):
    return forever(n + 1) + 1
"""
SAME = """
a, b = Knight("a"), Unit.recruit(); a.hit(b); b.hit(a); b.health -= 9; return a, b, Unit.upkeep([a, b]), Knight.cost
units = [kind("x") for kind in (Unit, Knight)]; return [(isinstance(u, Knight), type(u).__name__, type(u) is Unit) for u in units]
deck = Deck("abc"); deck("d"); return len(deck), deck[-1], [c for c in deck], "b" in deck, bool(Deck([])), sorted(deck)
return Hero("Ada"), Slim(), Town(), Town(3, folk=["x"]), Town().folk is Town().folk
seat = Seat(); [EFFECTS[name](seat) for name in EFFECTS]; gain(10)(seat); return seat
return Goods.ORE == "ore", {Goods.SILK: 1}["silk"], f"{Goods.ORE}!", Goods("silk"), Goods["ORE"], list(Goods), len(Goods)
return Piece.ROOK.worth, [p.letter for p in Piece], Suit("b").other(), Rank(5) + 1, Suit.RED in Suit, Suit.RED.name
return list(around((0, 1))), max(around((1, 1)), key=sum), (0, 0) in around((0, 1)), dict(around((2, 2)))
return fibonacci(15), mean(1, 2, least=1), mean(*[1, 2, 6]), max(*[1, 5], 2), list(zip(*[[1, 2], [3, 4], [5, 6]]))
seat = Seat(); setattr(seat, "coins", 9); return [getattr(seat, name, 0) for name in ("coins", "hand", "gems")], hasattr(seat, "x")
c = Counter("abracadabra"); c.subtract("aa"); c["z"] += 2; return c, c.most_common(2), sorted(c.elements()), c.total(), +c
return Counter(a=2, b=1) - Counter("ab"), Counter("aab") >= Counter("ab"), Counter([1]) + Counter([1, 2]), Counter()["x"]
groups = defaultdict(list); [groups[n % 3].append(n) for n in range(7)]; return groups, defaultdict(int)["x"], groups.popitem()
line = deque([1, 2, 3]); line.rotate(1); line.appendleft(line.pop()); line.extendleft([7, 8]); return line.popleft(), line
board = {(x, y): None for x in range(4) for y in range(4)}; board[1, 2] = "x"; del board[0, 0]; return board, len(board)
return list(itertools.product("ab", [1, 2])), list(itertools.permutations([1, 2, 3], 2)), list(itertools.pairwise("abc"))
return list(itertools.combinations_with_replacement(range(3), 2)), list(itertools.chain([1], (2,), "x")), sum([[1], [2]], [])
return list(itertools.islice(itertools.count(3), 2, 5)), list(itertools.chain.from_iterable([[1], [2, 3]])), math.comb(9, 4)
heap = [5, 1, 9, 3, 3, 0]; heapq.heapify(heap); return list(heap), heapq.heappop(heap), heap, functools.reduce(max, heap)
return "a b  c ".split(), "a,b".partition(","), " x ".strip(), int("-12"), "é" < "z", "Zoë"[2], chr(ord("a") + 1), "ab" * 2
return sorted(["golden", "gold", "goldfish", "Gold", "ünter", ""]), "buy ore".removeprefix("buy "), "banana".count("an")
return 2**100 // 3**20, -(2**70) >> 3, float(-(2**63)), int(1e30), round(2.675, 2), 7 // -2, -7 % 3, 2**-1, (2**64).bit_length()
return math.gcd(12, 18), math.isqrt(99), math.factorial(20), math.ceil(-0.5), float("inf") > 10**60, True + True, -True
return {1: "a", True: "b", 1.0: "c"}, [1.0, 2].index(True), {frozenset({1, 2}), frozenset({2, 1})}, {Card("a"): 1}[Card("a")]
row = [0] * 2; grid = [row] * 2; grid[0][0] = 1; other = copy.deepcopy(grid); other[0][1] = 2; return grid, other
cards = copy.deepcopy(CARDS); cards.pop(); prices = PRICE.copy(); prices.clear(); return cards, len(PRICE), PRICE.keys() & {"ore"}
makers = [lambda: n for n in range(3)]; eager = [lambda n=n: n for n in range(3)]; return [f() for f in makers + eager]
return sorted(CARDS, key=lambda c: (-len(c.name), c.cost)), sorted(range(40), key=lambda n: n * 7 % 5, reverse=True)
return sorted(CARDS, key=operator.attrgetter("cost", "name")), max([(1, 2), (0, 3)], key=SECOND), operator.add(1, 2)
return functools.partial(mean, 4, least=3)(0), HALF(9), [(k, list(g)) for k, g in itertools.groupby("aabca")]
return Seat(**{"coins": 1}), Seat(2, **{"note": "x"}), mean(1, **{"least": 5}), Archer(name="a", life=1), dict(**PRICE, x=1)
return f"{Suit.RED} {Rank.HIGH} {[1, 'a', (2,), None]} {Archer('b')}", "the o'ld ONE".title(), "éa"[1:].capitalize()
odd = (n for n in range(9) if n % 2); return total(n * n for n in odd), sum(doubled([1, 2])), list(Archer("a").ranges())
ranks = [1, 3, 3]; bisect.insort(ranks, 2); return ranks, bisect.bisect(ranks, 3), statistics.mean(ranks), math.hypot(3, 4)
return list(itertools.zip_longest("ab", [1])), list(itertools.islice(itertools.cycle("ab"), 3)), heapq.nlargest(2, [1, 3, 2])
return [not Town(walls=held).walls for held in (True, False, None, 0, 1, "", "a", [], [0], 0.0, Rank.LOW, Seat())]
return [n for n in range(40) if n % 3], [n for row in ([0, 1] * 9, [2]) for n in row if n], list(n * n for n in range(19))
xs = [1, 2]; xs.insert(2**61, 3); xs.insert(-(2**62), 0); xs.insert(True, 9); return xs, xs[2**62:], xs[1::2**63 - 1], xs[-(2**62)::-(2**62)]
hand = [1, 2, 2, 3, 1, 1]; hand.sort(key=hand.count); return hand, dict(zip("ab", {1: 5, 0: 6})), range(2) == (0, 1)
store = {"wood": 1}; goods, pairs = store.keys(), [store.items()]; store["wool"] = 3; return "wool" in goods, len(pairs[0])
return f"{Shown()} {Shown()!s}", list(reversed(Shown())), sum([0.1] * 10), set(Deck("aab")), list(zip("xy", Deck("ab")))
return [(-card.sting if card.cost else 1) for card in [Unit("a")] if card.cost > 5], fibonacci(90), Grid(3).paths, Grid(3).far(2)
return twice(3), rows(2), rows(2) is rows(2), [*rows(True)], copy.deepcopy(rows(2)).pop()
bank = Bank(); return bank.gold()[:2], bank.gold()[2](1), bank._Bank__gold, bank._Vault__gold, list(Suit.__members__)
a, b = Seat(), Seat(); hooks = [b.pay, a.cards, a.pay]; hooks.remove(a.pay); return a.pay == a.pay, a.pay in hooks, b.pay != b.pay
a, hand = Seat(), []; return len({a.pay, a.pay, Seat().pay}), hand.append == hand.append, hand.append == [].append, ON_PLAY in HOOKS
a, b = Unit("a"), Unit("b"); a.hit(b); return [(hasattr(each, "target"), getattr(each, "target", 5)) for each in (a, b)]
return Squire("a").power(), Squire.recruit(), Foil("a", 1, 2) == Foil("a", 1, 3), len({Foil("a"), Foil("a", 1, 1)}), Token() == Token()
hot = copy.deepcopy(BOLT); hot.heat = 7; return hot.cost, hot.cast(0), BOLT.cast(), Bolt().cast(0, 0), Bolt(lambda: 9).cast()
cards = [1, 2, 3]; return list(zip("ab", drawn(cards))), list(zip([], drawn(cards))), cards, list(zip("ab", itertools.count()))
deck = Deck("abcd"); [deck.cards.remove(card) for card in deck]; return deck.cards, list(itertools.chain(around((0, 0)), [1]))
seat = Seat(); copy.deepcopy([lambda: seat.pay()])[0](); copy.deepcopy(seat.pay)(); return seat.coins
xs = [3, 1]; r = reversed(xs); c = itertools.combinations(xs, 2); xs.append(9); return list(r), list(c)
cards = [5, 2]; high = above_last(cards); cards.append(7); return list(high), cards
return list(Pile([1, Pile("ab"), 2])), max(Pile([3, 4])), names(**{"z": 1}, y=2), names(y=2, **{"z": 1})
pile = Pile([1, 2]); rest = pile.under_top(); pile(7); return list(rest)
x = [1, 2]; x.append(x); return len(x[2][2]), x == x, Seat(note="a") == Seat(note="b"), Spot(1, 2) == (1, 2), Spot(1).y
""".strip().splitlines()
SAME += [
    "total = 0\ndef add(n):\n    nonlocal total\n    total += n\nadd(2)\nadd(3)\nreturn total",
    "if False:\n    return sorted([2, 1], key=lambda n: -n)\nreturn (lambda: 1)() if False else (lambda: 2)()",
    "def walk(n):\n    return [] if n == 0 else [n, *walk(n - 1)]\nreturn walk(4)",
    "size = 2\ndef cells():\n    for x in range(size):\n        yield from ((x, y) for y in range(x))\n    yield 9\nreturn list(cells())",
    "n = 5\nwhile n:\n    n -= 1\n    if n == 9:\n        break\nelse:\n    n = 'done'\nreturn n",
    "match {'kind': 'buy', 'n': 2}:\n    case {'kind': 'sell'}:\n        return 0\n    case {'kind': str(kind), 'n': n}:\n        return kind, n",
    "match Spot(1, 2), Suit.RED:\n    case Spot(x=0), _:\n        return 0\n    case (Spot(x, y) as spot, Suit.RED):\n        return x, y, spot",
]
RAISE = """
return [][0]
return [1].insert(None, 2)
return {}["x"]
return [1].index(2)
return next(n for n in [])
return None.coins
return "a" + 1
return {[1]: 2}
return {Seat(): 2}
Card("a").cost = 3; return 0
a, b = [1, 2, 3]; return a
return forever(0)
return max([])
return Suit("green")
return Effect() is None
return [1] < ["a"]
return Unit("a").mounted
return Seat(**{"gems": 1})
hand = [2, 1]; hand.sort(key=lambda card: hand[0]); return hand
""".strip().splitlines()
SAME += [
    "return [(TWINS.index(each), TWINS.count(each), [each == other for other in TWINS]) for each in TWINS]",
    "return [(card in PILE[:n], card in PILE[n:]) for card in PILE[::3] for n in (0, 7, 8, 9, 16, 20)]",
    "return [[*PILE[:n], 3, Card('12'), *PILE[n:]].index(PILE[12]) for n in (0, 6, 7, 12, 13)]",
    "return [[n in row and row.index(n) for n in range(-1, 120)] for row in map(list, map(range, (55, 56, 57, 112, 115)))]",
    "return [[*[PILE[0]] * n, Card('7'), PILE[7], PILE[8]].index(card) for n in (54, 55, 56, 70) for card in PILE[7:9]]",
    "return [a ** b for a in (0.0, -0.0, 0.5, 2) for b in (0.0, 1.0, 3.0, 0.0)], [0.9 ** (n % 400) for n in range(900)]",
    "return [2.0**53 < 2**53 + 1, 2.0**53 >= 2**53 + 1, max(2.0**53, 2**53 + 1), (2**61 - 1) * 1.0, 2**53 + 1 - 0.0]",
    "it = Scoring(lambda *given: len(given))\nreturn it.count(1, 2), it.index(1), it.get(), it.pop(), it.keys()",
    "return [each.count(1) for each in ([1, 1], Scoring(lambda n: -n))], [*Scoring(lambda: 'ab').keys(), *{1: 2}.keys()]",
    "d = {link: n for n, link in enumerate(LINKS)}\nreturn [(d[a, b], d[(*a,), b], d.get(a)) for a, b in LINKS[::-1]]",
    "return [copy.copy(PILE[9]) in PILE, PILE[1] in [replace(PILE[1])], [*range(12), 2.5, 20.0, 20].index(20)]",
]
RAISE += ["d = {1: 2}\nfor key in d:\n    d[key + 1] = 0", "if not given:\n    late += 1\nlate = 0"]


SUBCLASS_FIRST = "return Spot(1) + Far(2)"


@pytest.fixture(scope="module")
def programs():
    return Programs([*SAME, *RAISE, SUBCLASS_FIRST], "", TOP)


def test_it_stops_where_python_would_ask_a_subclass_first(programs):
    assert programs.compare(programs.bodies.index(SUBCLASS_FIRST), []) == "stopped at a limit"


@pytest.mark.parametrize("body", SAME, ids=range(len(SAME)))
def test_it_gives_pythons_answer(programs, body):
    assert programs.compare(programs.bodies.index(body), []) == "the same answer"


@pytest.mark.parametrize("body", RAISE, ids=range(len(RAISE)))
def test_it_stops_where_python_raises(programs, body):
    assert programs.compare(programs.bodies.index(body), []) == "both raise"


TABLES = """
Town = enum.IntEnum("Town", list("ABCDEFGHIJKL"))
ROADS = [(Town(n), Town(n + 1)) for n in range(1, 12)]
KEYS = [*Town, *ROADS, *CARDS, *Suit, *Rank, 1, 2, 5, True, 2.0, "r", None]
KEYS += [(), (0,), (0, 0), (0, 0, 0), (0, 0, 0, 0), (0, 1), (False, 1.0), (1, 0), (0, 2**19), (2**18, 0), (-(2**18), 0)]
KEYS += [(2**18 - 1, -1), (0, (0, 1)), (0, None), range(2), frozenset({0, 1}), 2**70, 2.0**70, 0.5]
"""
ON_TABLES = """table, log = {}, []
for step, at in steps:
    key = KEYS[at] if step % 2 else copy.deepcopy(KEYS[at])
    log.append((key in table, table.get(key), key in set(table), key in set(list(table))))
    if step < 20 or step % 4:
        table[key] = len(log)
    elif step == 20:
        table.pop(key, None)
    elif step == 24:
        table = copy.deepcopy(table)
    else:
        table.clear()
return log, list(table.items())"""


def test_a_dict_or_a_set_finds_its_keys_as_it_grows_and_gets_keys_of_other_types():
    programs, rng = Programs([ON_TABLES], "steps", TABLES), random.Random(0)
    for _ in range(300):
        first, last = rng.choice([(0, 12), (12, 23), (23, 26), (26, 30), (36, 55)])
        usual = [(rng.randrange(1, 20, 2), rng.randrange(first, last)) for _ in range(rng.randrange(14))]
        steps = usual + [(rng.randrange(30), rng.choice([rng.randrange(55), first])) for _ in range(12)]
        assert programs.compiled(0, [steps])[0] == programs.module.f0([steps]), steps


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_generated_programs_agree_with_cpython():
    outcomes = explore(3)
    assert outcomes["the same answer"] > 200
    assert outcomes["stopped at a limit"] < 40


def test_all_that_cannot_be_compiled_is_listed_at_once(folder):
    lines = {
        "x = vars(s)": "name each field",
        "random.seed(4)": "each game has its seed",
        "s.hnad.append(1)": "did you mean 'hand'",
        "s.hand.apend(1)": "did you mean 'append'",
        "s.turns = 1": "declare it in its class",
        "s.hand = itertools.pairwise(s.hand)": "wrap it in list(...)",
        "TABLE[1] = 3": "keep what changes in the state",
        "rules.goal = 3": "rules cannot be changed",
        "x = collections.defaultdict(lambda: action)": "use get or setdefault",
        "x = Odd(1)": "use a property",
        "x = missing + 1": "'missing' is not defined",
        "declare_winner(s)": "missing a required argument",
        "x = sorted(s.hand, key=operator.methodcaller('x'))": "write a lambda",
        "import math": "import at the top",
        "x = either(1)": "a decorator from functools",
        "x = Seeded(2)": "has an InitVar",
        "x = list(zip('ab', 'cd', (rng.roll(6) for _ in 'abc')))": "loop over it with `for`",
        "x = ACE.cost": "a Plain has a 'cost' of its own",
    }
    top = (
        "import collections, dataclasses, functools, itertools, operator, random; TABLE = {1: 2}\n"
        "class Odd(Record):\n    def __getattr__(self, name): return 1\n"
        "@functools.singledispatch\ndef either(x): return x\n"
        "@dataclasses.dataclass\nclass Seeded: seed: dataclasses.InitVar[int] = 0\n"
        "class Plain: cost = 1\nACE = Plain(); ACE.cost = 5"
    )
    path = game_file(folder, top=top, fields="hand: list[int]", apply="\n".join(lines))
    with pytest.raises(sim.InputError) as error:
        sim.run(path, games=10)
    head, *rest = str(error.value).splitlines()
    assert head == f"{len(lines)} things cannot be compiled:"
    for number, (line, advice) in enumerate(lines.items()):
        assert rest[2 * number].startswith(f"{path}, line {20 + number}: ")
        assert advice in rest[2 * number]
        assert rest[2 * number + 1].strip() == line


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("s.hand.pop()", "IndexError: pop from empty list"),
        ("while True: s.hand.append(1)", r"line 12: this loop does not end.*raise Game\(max_megabytes"),
        ("while True:\n    s.hand = [rng.roll(6) for _ in range(999)]", "line 12: this loop does not end"),
        ("s.hand = [1]\nfor card in s.hand:\n    s.hand.append(card)", "line 13: this loop does not end"),
        ("for _ in range(10**15):\n    s.hand.clear()", "line 12: a loop ran 10,000,000 times"),
        ("for _ in range(999):\n    s.hand = [action] * 99_999", r"line 13: MemoryError.*raise Game\(max_megabytes"),
        ("while action: s.hand.clear()", r"line 12: .*a loop ran 10,000,000 times"),
        ("s.hand = DECK; s.hand.append(1)", r"line 12: .*change a copy, such as list\(CARDS\)"),
        ("s.hand = [action ** 999]; s.hand = [3 ** (200 * action)]", r"line 12: .*outgrown 250 bits"),
        ("s.player = 7; return", "s.player must be a seat"),
    ],
)
def test_a_failure_in_play_is_explained(folder, line, message):
    with pytest.raises(sim.PlayError, match=message):
        sim.run(game_file(folder, top="DECK = [1]", fields="hand: list[int]", apply=line), games=10)


def test_a_log_of_ever_new_texts_does_not_fill_the_memory(folder):
    apply = "s.log.append(f'roll {rng.below(10**9)}')\nassert s.log[0].startswith('roll ') and len(s.log[0]) > 5"
    assert sim.run(game_file(folder, fields="log: list[str]", apply=apply), games=20_000, threads=1).arms[0].games


def test_garbage_is_collected_and_a_larger_heap_can_be_asked_for(folder, monkeypatch):
    monkeypatch.setattr("sim.engine.crosscheck.FEWEST_ACTIONS", 2)  # plain Python is slow over a state of this size
    parts = {"fields": "hand: list[int]", "apply": "s.hand = [action] * 200_000 + s.hand[:3]"}
    with pytest.raises(sim.PlayError, match="max_megabytes"):
        sim.run(game_file(folder, "small", **parts, more="max_megabytes=1"), games=10)
    assert sim.run(game_file(folder, "large", **parts), games=50).metrics["end.win"].value == 1
