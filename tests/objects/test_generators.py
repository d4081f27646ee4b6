"""Generators that are kept, exceptions, and a class's own comparisons mean the same compiled."""

import pytest

from tests.objects.oracle import Programs
from tests.objects.stories import TOP, explore

MORE = """
import inspect, logging, typing
def countdown(n):
    while n:
        yield n
        n -= 1
def leaves(tree):
    if isinstance(tree, list):
        for each in tree:
            yield from leaves(each)
    else:
        yield tree
def total():
    so_far = 0
    while (more := (yield so_far)) is not None:
        so_far += more
    return so_far
class Effect:
    def run(self, log):
        log.append("base")
        yield 1
class Twice(Effect):
    def run(self, log):
        yield from super().run(log)
        yield 2
class Idle(Effect):
    def run(self, log):
        log.append("idle")
        return []
class Dealer:
    def __init__(self):
        self.left = 3
    def __iter__(self):
        return self
    def __next__(self):
        self.left -= 1
        if self.left < 0:
            raise StopIteration
        return self.left
class Pip:
    def __init__(self, rank, suit=0):
        self.rank, self.suit = rank, suit
    def __eq__(self, other):
        return self.rank == other.rank if isinstance(other, Pip) else NotImplemented
    def __hash__(self):
        return hash(self.rank)
    def __lt__(self, other):
        return self.rank % 5 < other.rank % 5
@functools.total_ordering
@dataclass(frozen=True)
class Bid:
    size: int
    def __gt__(self, other):
        return -self.size > -other.size
@dataclass
class Tag:
    name: str
    def __hash__(self):
        return hash(self.name)
class Purse:
    def __init__(self):
        self.coins = [1, 2]
    @functools.cached_property
    def worth(self):
        return sum(self.coins)
Offer = typing.TypedDict("Offer", {"good": str})
BY_PIP = {Pip(1): "ace", Pip(2): "two"}
EFFECTS = {"down": countdown, "leaves": leaves}
"""
SAME = """
g = countdown(3); return next(g), next(g), list(g), next(g, "out")
return list(leaves([1, [2, [3, []], 4]])), sum(leaves([[5], 6]))
g = total(); next(g); g.send(2); return g.send(5), next(g, "out")
g = countdown(5); next(g); g.close(); return list(g)
gs = [countdown(2), countdown(3)]; return [next(g) for g in gs], [list(g) for g in gs]
log = []; return [list(each.run(log)) for each in (Effect(), Twice(), Idle())], log
row = [1, 2]; g = EFFECTS["leaves"](row); next(g); row.append(3); return list(g)
row = [1, 2, 3]; it = iter(row); a = next(it); row[1] = 9; return a, next(it), list(it)
turns = itertools.cycle("ab"); ids = itertools.count(5); return [(next(turns), next(ids)) for _ in range(3)], next(ids)
low = 1; g = (x for x in range(9) if x > low); a = next(g); low = 6; return a, next(g), list(g)
some = itertools.islice(itertools.cycle("abc"), 1, 8, 3); all_ = itertools.product("ab", "c"); return next(some), list(some), next(all_), list(all_)
found = [each.run([]) for each in (Twice(), Idle())]; return [inspect.isgenerator(each) for each in found]
stock = Counter(ore=1); stock.update(ore=2, gold=1); logging.debug("%s", stock.pop("gold")); return stock
stack = []; stack.append(total()); next(stack[0]); return stack[0].send(3), next(countdown(*[4]))
pairs = zip(countdown(3), "abc"); next(pairs); return list(pairs)
return list(Dealer()), [x for x in Dealer()], next(Dealer()), sorted(Dealer())
g = countdown(4)|for x in g:|    if x == 3: break|return list(g)
def inner(n):|    nonlocal seen|    seen += n|    yield seen|    yield seen|seen = 1; g = inner(2); a = next(g); seen = 7; return a, next(g)
try: {}["a"]|except KeyError: return "none"
try: int("x")|except ValueError: return "no number"
try: [1].remove(2)|except (IndexError, ValueError) as error: return type(error).__name__
try: None.rank|except AttributeError: return "nothing"
try: assert given, "empty"|except AssertionError: return "empty"
try: raise ValueError(f"seat {len(given)}")|except ValueError as error: return str(error), error.args
try: raise Foul(f"{Seat()} cannot pay")|except Foul as error: return "refused"
try: raise Renege(2) from None|except Foul as error: return error.seat, str(error)
try: next(x for x in given)|except StopIteration: return "none"
try: return 1|finally: given.append("last")
hand = [Pip(7), Pip(3), Pip(5), Pip(3, 1)]; return [(p.rank, p.suit) for p in sorted(hand)], max(hand).rank, min(hand).rank
hand = [Pip(1), Pip(2), Pip(1, 1)]; hand.remove(Pip(1, 3)); return hand[1].suit, Pip(2, 2) in hand, Pip(1) != Pip(1, 1), Pip(1) == 1
return len({Pip(1), Pip(1, 1), Pip(2)}), BY_PIP[Pip(2, 3)], Counter([Pip(4), Pip(4, 1)])[Pip(4)], (Pip(3), 1) < (Pip(3, 1), 2)
return Bid(1) > Bid(2), Bid(1) < Bid(2), Bid(2) <= Bid(2), Bid(3) >= Bid(2), sorted([Bid(1), Bid(3)])
pile = [Pip(4), Pip(6)]; heapq.heapify(pile); heapq.heappush(pile, Pip(5)); return heapq.heappop(pile).rank
return {Tag("a"): 1}[Tag("a")], len({Tag("a"), Tag("b"), Tag("a")})
p = Purse(); a = p.worth; p.coins.append(4); b = p.worth; del p.worth; return a, b, p.worth
seats = defaultdict(Seat); seats[1].coins += 1; deep = defaultdict(lambda: defaultdict(int)); deep[1][2] += 3; return seats[1], deep[1][2]
return f"{Card('ace')} {[Spot(1), Suit.RED, Rank.LOW]!r} {Seat()!r:>45} {dict(a=(Card('b'),))}"
row = [1, 2]; print("drew", row.pop(), f"{Seat()!r:>30}", sep=""); return row, Offer(good="salt")
""".strip().splitlines()
"""A bar begins a new line."""


@pytest.fixture(scope="module")
def programs():
    return Programs([each.replace("|", "\n") for each in SAME], "", TOP + MORE)


@pytest.mark.parametrize("which", range(len(SAME)))
def test_it_gives_pythons_answer(programs, which):
    assert programs.compare(which, []) == "the same answer"


def test_generated_programs_agree_with_cpython():
    assert explore(0) == 24
