"""Calls each function, method and operator that we compile, with arguments of every type, and asks CPython too.

`python -m tests.objects.library TIMES [SEED]` makes each call as often as you like.
"""

import re
import sys
from collections import Counter, defaultdict
from functools import partial
from random import Random

from tests.objects.oracle import Programs

TOP = """
import bisect, operator, statistics, sim
Seal = enum.IntFlag("Seal", ["SUN", "MOON", "STAR"])
Mood = enum.Flag("Mood", {"GLAD": 1, "SAD": 2, "CROSS": 4, "TORN": 3})
Tier = enum.IntEnum("Tier", ["PAGE", "SQUIRE", "KNIGHT"])
Ware = enum.StrEnum("Ware", ["ORE", "GOLD"])
KNOWN = Seal.SUN, Mood.SAD, Tier.PAGE, Ware.ORE
@dataclass
class Piece:
    tier: Tier
    suit: Suit = Suit.RED
def odd(x):
    return x % 2
def moved(table, last):
    table.move_to_end("ore", last)
    return table
def minus(a, b):
    return a - b
"""

# What a parameter is meant for, by its letter. A capital inside braces is another value of that kind.
VALUES = {
    "n": "0; 1; 2; 3; 4; 7; -1; -2; True; False; Tier.SQUIRE; Rank.LOW",
    "i": "{N}; {N}; 12; -35; 2**53 + 1; -(2**61); 2**61; 2**64 - 1; -(3**70); 10**22; Seal.MOON",
    "f": "0.0; -0.0; 0.1; 0.7; 1.0; 2.5; -2.5; 1e-3; 1e16; -1e30; 2.0**63; 1 / 3; 2.675; math.inf; math.nan",
    "r": "{I}; {F}; {N}; 0.1; 1 / 7",
    "w": "''; 'a'; 'o'; 'ore'; 'gold'; 'Gold Ore'; ' a  b '; 'a,b,,c'; '12'; '-7'; 'é'; 'ΩX'; '\\xa0a\\u2003b'; Ware.ORE",
    "g": "Seal(0); Seal.SUN; Seal.STAR; Seal(3); Seal(7); Seal(9); Mood(0); Mood.GLAD; Mood.TORN; Mood(5); Mood(7)",
    "k": "{N}; {N}; {N}; {W}; 2.5; None; ({N}, {N}); Spot({N}); Card({W}); Suit.RED; frozenset({L})",
    "l": "[]; [{N}]; [{N}, {N}]; [{N}, {N}, {N}]; [3, 1, 2, 1]; [{N}, {N}, {N}, {N}] * 4",
    "m": "{L}; [{R}, {R}]; [0.1] * 3; [0.1, 0.7, {R}, 1e16, -1e16]; [Tier.PAGE, Tier.KNIGHT]; [Tier.PAGE, {N}]",
    "e": "deque({L})",
    "s": "{L}; {L}; tuple({L}); {E}; range({N}); range({N}, {N}, -1); {W}; [{W}, {W}]; [({N}, {W}), ({N}, {W})]",
    "t": "set({L}); set({L}); frozenset({L}); set({W})",
    "c": "Counter({L}); Counter({W}); Counter(ore={N}, gold={N})",
    "d": "dict(); dict(zip({L}, {L})); dict(ore={N}, gold={N}); dict(gold=1, ore=[{N}]); {C}; defaultdict(int, ore={N})",
    "v": "{D}.keys(); {D}.values(); {D}.items()",
    "x": "{S}; {S}; {L}; {M}; {T}; {D}; {V}; [{L}, {L}]",
    "o": "{N}; None",
    "a": "{R}; {W}; {K}; {G}; {S}; {T}; {D}; {V}; {E}; Seat({N})",
}
CALLS = """
    list(x); tuple(x); set(x); frozenset(x); deque(x); dict(d); dict(s); dict(d, ore=a); Counter(x); defaultdict(list, d)
    dict.fromkeys(x, a); int(r); int(w); float(r); bool(a); str(i); str(w); str(a); f"{a}"; ord(w); chr(n); len(x); len(g)
    range(n); range(n, n, n); type(a); isinstance(a, int | str); isinstance(a, (list, set)); isinstance(a, tuple | dict)
    isinstance(a, frozenset | deque | range); isinstance(a, Counter | float); isinstance(a, defaultdict | bool)
    sum(m); sum(x, r); any(x); all(x); min(x); max(x, default=a); min(r, r, r); max(k, k); max(l, key=odd); next(iter(x), a)
    sorted(x); sorted(m, reverse=n); sorted(l, key=odd); list(reversed(s)); list(reversed(v)); list(enumerate(x, n))
    list(zip(x, x)); list(zip(s, s, s)); list(zip(s, s, strict=True)); list(map(odd, l)); list(filter(None, x))
    functools.reduce(minus, m); functools.partial(minus, r)(r); getattr(a, "coins", n); hasattr(a, "cost"); a in KNOWN
    abs(r); round(r); round(r, n); divmod(r, r); pow(r, n); i.bit_count(); i.bit_length()
    math.floor(r); math.ceil(r); math.trunc(r); math.sqrt(r); math.log(r); math.log(r, r); math.log2(r); math.exp(r)
    math.tanh(r); math.prod(m); math.gcd(i, i); math.factorial(n); math.comb(n, n); math.isqrt(i); math.fsum(m)
    math.hypot(r, r); math.hypot(r, r, r); math.dist((r, r), (r, r)); math.dist(l, l); statistics.mean(m); statistics.fmean(m)
    list(itertools.chain(x, x)); list(itertools.chain.from_iterable([x, x])); list(itertools.pairwise(s))
    list(itertools.accumulate(m)); list(itertools.accumulate(l, minus)); list(itertools.islice(itertools.count(r, r), 3))
    list(itertools.islice(s, o)); list(itertools.islice(s, o, o)); list(itertools.takewhile(odd, l))
    list(itertools.product(s, s)); list(itertools.product("ab", repeat=n)); list(itertools.permutations(s[:4], o))
    list(itertools.combinations(s[:6], n)); list(itertools.combinations_with_replacement(s[:3], n))
    [(key, list(group)) for key, group in itertools.groupby(s)]; [list(group) for _, group in list(itertools.groupby(s))]
    list(itertools.islice(itertools.cycle(s), 5)); list(itertools.repeat(a, n)); list(itertools.zip_longest(s, s))
    heapq.heappush(l, n); heapq.heappop(l); heapq.heapify(l); heapq.nlargest(n, s); heapq.nsmallest(n, l, key=odd)
    bisect.bisect_left(l, n); bisect.bisect_right(l, n, key=odd); bisect.insort(l, n); copy.copy(a); copy.deepcopy(a)
    operator.attrgetter("coins")(a); operator.itemgetter(n, n)(s); operator.add(r, r); operator.sub(t, t); operator.mul(s, n)
    a * 0.5; 1.5 - a; r / r + r; 2.5 // r; r % -2.5; 0.5**n; (n < n) * a; a - (r == r); Tier.SQUIRE * a; s[-1]; s[-3]
    s[Tier.PAGE]; d[Tier.PAGE]; a == Tier.PAGE; a != Suit.RED; Ware.ORE == a; a < Tier.SQUIRE; Piece(a).tier + r
    Piece(k).tier == k; Piece(n, k).suit == k; Piece(r).tier >= r; s[Piece(k).tier]; Card(w, n) in [Card(w), a, Card(w, r)]
    sorted([r, r, r, r, 0, -0.0]); sorted([(n, n), (n, n), (n, i), (n, n)], reverse=n); sorted([(n, n, 1), (n, n), (n, r)])
    operator.or_(i, i); operator.and_(t, t); operator.getitem(s, n); s.__getitem__(n); t.__contains__(n); bin(i); callable(a)
    statistics.mode(l); list(itertools.compress(s, l)); list(itertools.dropwhile(odd, l)); list(map(minus, l, l))
    statistics.median(m); math.isclose(r, r); math.isclose(r, r, rel_tol=0.5); sorted(l, key=functools.cmp_to_key(minus))
    repr(l); repr(w); format(n, "+03d"); format(r, "8.2f"); format(r, ".0f"); format(w, "*^7"); f"{i:>5}|{w:6}"
    "{} of {good:4}{{}}".format(n, good=w); w.ljust(n); w.rjust(n, "."); OrderedDict(d); OrderedDict(d).popitem(last=n)
    moved(OrderedDict(d), n); OrderedDict(d) == OrderedDict(d); defaultdict(lambda: [5], d)[k]
    sim.copy(l, l); sim.clear(l); list(sim.members(i)); sim.nth_bit(i, n)
    l.append(a); e.extend(x); l.extend(x); l.insert(n, a); l.reverse(); l.pop(); l.pop(n); e.pop(); l.remove(n); x.clear(); x.copy()
    s.index(n); l.index(n, n, n); s.count(n); l.sort(); m.sort(reverse=n); l.sort(key=odd); l.sort(key=lambda each: len(l) * each)
    e.popleft(); e.appendleft(a); e.extendleft(s); e.rotate(n); [e.append(0) for each in e if len(e) < 3]
    d.get(k); d.get(k, a); d.pop('ore'); d.pop(k, a); d.popitem(); d.setdefault(k, a); d.update(d); d.update(s); d.keys(); d.values()
    d.items(); [d.keys()]; list(d.items()); k in d.keys(); n in d.values(); (k, n) in d.items(); d.items() == d.items()
    [d.update({k: 9}) or each for each in d.keys()]; [d.update(dict(gold=9)) or each for each in [d.items()][0]]; (d.values(), d.clear())
    c.update(x); c.subtract(x); c.total(); list(c.elements()); c.most_common(o); +c
    t.add(k); t.discard(k); t.remove(n); t.update(x); t.union(x); t.intersection(x, x); t.difference(x)
    t.symmetric_difference(x); t.difference_update(x); t.intersection_update(x); t.issubset(x); t.issuperset(x); t.isdisjoint(x)
    w.join(s); w.find(w); w.find(w, n); w.index(w); w.count(w); w.startswith(w); w.endswith((w, w)); w.removeprefix(w); w.removesuffix(w)
    w.split(); w[:].split(w, n); w.split(None, n); w.partition(w); w.replace(w, w); w.strip(); w.strip(w); w.lstrip(w); w.rstrip()
    w.lower(); w.upper(); w.title(); w.capitalize(); w.isalpha(); w.isdigit(); w.isupper(); w.islower()
    r + r; s + s; c + c; r - r; c - c; r * r; s * n; r / r; r // r; r % r; r ** n; i << n; i >> n; -r; +r; ~i; ~g; not a; not g
    (0.5, r + r); (0.5, r - r); (0.5, r * r); (0.5, r // r); (0.5, r % r); (0.5, r ** n); (0.5, abs(r) ** f); (0.5, s + s)
    (0.5, r < r); (0.5, r <= r); (0.5, r > r); (0.5, r >= r); (0.5, min(r, r)); (0.5, max(r, r)); (0.5, i << n)
    i ** 2; n // n; n % n; (r, r) < (r, r); (f, n) >= (f, n); (n, f, w) <= (n, f, w); f == f; math.sqrt(r)
    a in (Tier.SQUIRE, Rank.LOW); a in [Suit.RED, 1]; [k == each for each in Tier]; [k == each for each in (Suit.RED, 1)]
    set(Tier); list(itertools.product(Suit, s)); list(itertools.combinations(Tier, n)); Counter(Tier); t - set(Tier)
    [(len(each), list(reversed(each)), Tier.PAGE in each, list(zip(each, s)), max(each)) for each in (Tier, l + [1])]
    [r * each < each for each in (Tier.PAGE, 2.5, True)]; [s + each for each in [Tier.PAGE, [1]][1:]]
    i & i; i | i; i ^ i; g & g; g | g; g ^ g; g | n; n & g; (g | g) is (g | g); g in g; list(g); Seal(n); Mood(n); Tier(a); g.name
    t & t; t | t; t - t; t ^ t; v & t; t | v; v - x; v ^ v; d | d; c & c; c | c
    r == r; s == s; e == s; v == v; v == t; d == d; g == g; r < r; s < s; e <= e; t < t; t >= v; v <= v; c <= c; w > w; k <= k
    k in x; k in v; w in w; t in {frozenset()}; s[n]; d[k]; s[o:o]; s[o:o:o]; {k: n}; {k, k}
    l += x; e += s; s += s; l *= n; t |= t; t -= v; t &= t; t ^= t; d |= d; c += c; c -= c; c |= c; g |= g
    l[n] = a; d[k] = a; l[o:o] = x; l[o:o:o] = l; del l[n]; del d[k]; del l[o:o:o]
"""
PARAMETER = re.compile(r"""(?<![\w."'])[a-z](?![\w"'=])""")
OF_ANY_TYPE = 0.15
"""The share of arguments that are not of the kind that was meant. Compiled code may stop at those where Python goes on."""
ONLY_AS_MEANT = re.compile(r"sim\.|islice\(s|__contains__")
"""Our own helpers are for arrays, and `islice` for no items never looks at what it is given."""


def options(text):
    return [each.strip() for line in text.strip().splitlines() for each in line.split("; ")]


def value(random, kind):
    form = random.choice(options(VALUES[kind]))
    return re.sub(r"\{([A-Z])\}", lambda found: value(random, found[1].lower()), form)


def function_of(call):
    """Its body, and the kind of each of its arguments. A letter is a new argument each time, but in a lambda or a loop."""
    kinds = []

    def argument(found):
        if found[0] not in kinds or not re.search(r"\b(for|lambda)\b|clear\(\)\)", call):
            kinds.append(found[0])
        return f"given[{len(kinds) - 1 - kinds[::-1].index(found[0])}]"

    text = PARAMETER.sub(argument, call)
    is_statement = re.search(r"^del | [-+*|&^]?= ", call)
    return text if is_statement else f"return {text}", kinds


def is_too_slow(call, given):
    """For Python, which would try to make a number or a list of any size."""
    large = any(isinstance(each, int) and abs(each) > 7 for each in given)
    if re.search(r"\*\*|pow|<<|round", call):
        return isinstance(given[-1], int) and abs(given[-1]) > 100
    repeats = re.search(r"\*|mul", call) and not all(isinstance(each, int | float) for each in given)
    return large and bool(repeats or re.search("factorial|comb|range\\(|repeat|permut", call))


def explore(times, seed=0, calls=None):
    """How each call came out, and the silent differences."""
    calls = calls or options(CALLS)
    bodies, kinds = zip(*map(function_of, calls))
    programs, outcomes, differences = Programs(bodies, "", TOP), defaultdict(Counter), defaultdict(list)
    for at, call in enumerate(calls):
        random = Random(f"{seed} {call}")
        for _ in range(times):
            meant = [bool(ONLY_AS_MEANT.search(call)) or random.random() > OF_ANY_TYPE for _ in kinds[at]]
            texts = [value(random, kind if usual else "a") for kind, usual in zip(kinds[at], meant)]
            given = partial(eval, compile(f"[{', '.join(texts)}]", "", "eval"), vars(programs.module))
            if is_too_slow(call, given()):
                continue
            try:
                outcomes[call][
                    programs.compare(at, given, exact=True, may_stop=not all(meant) or "ore=[" in str(texts))
                ] += 1
            except AssertionError as difference:
                differences[call].append(f"{texts}: {str(difference).split(', on ')[0]}")
    return outcomes, differences


if __name__ == "__main__":
    outcomes, differences = explore(*map(int, sys.argv[1:]))
    for what, times in sum(outcomes.values(), Counter()).most_common():
        print(f"{times:9,} {what}")
    for call, found in differences.items():
        print(
            f"{call}: {len(found)} differences", *(f"    {each}" for each in sorted(set(found), key=len)[:3]), sep="\n"
        )
    sys.exit(bool(differences))
