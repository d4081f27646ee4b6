"""Generates small programs in ordinary Python, and runs each both compiled and under real CPython.

`python -m tests.objects.programs COUNT [SEED]` tries as many batches as you like.
"""

import re
import sys
from collections import Counter

import hypothesis
from hypothesis import strategies as st

from tests.objects.oracle import Programs

BATCH = 8
PARAMS = "a, b, xs, ys, d, t, w, p, q"
NAMES = ["gold", "ore", "wheat", "golden", ""]

# Each capital in braces is another expression: Int, Bool, Float, List of ints, Word, Dict from words to ints,
# Set of ints, tUple of two ints, Player, Card, or Optional int.
LEAVES = {
    "I": "a; b; a; b; 0; 1; 2; -1; 3; 7; p.coins; q.worth; Rank.HIGH",
    "B": "True; False; (a < b); (not xs); (w in d); (p == q)",
    "F": "0.5; -2.25; (a / 4)",
    "L": "xs; ys; xs; ys; p.hand; q.hand; []; [a, b]; [3, 1, 2]",
    "W": "w; w; 'gold'; 'ore'; 'golden'; ''",
    "D": "d; d; dict(PRICE); {}",
    "S": "t; t; set(); {a, 1}",
    "U": "(a, b); (1, 2); Spot(a, b)",
    "P": "p; q",
    "C": "CARDS[0]; CARDS[a % 3]; Card(w)",
    "O": "None; a; d.get(w)",
}
FORMS = {
    "I": """
        ({I} + {I}); ({I} - {I}); ({I} * {I}); ({I} // {I}); ({I} % {I}); (-{I}); abs({I}); ({I} & {I}); ({I} | {I})
        ({I} << {I} % 70); ({I} >> {I} % 9); ({I} ** ({I} % 4)); ({B} + {B}); int({F}); round({F}); math.floor({F})
        len({L}); len({D}); len({S}); len({W}); sum({L}); min({L}); max({L}, default={I}); min({I}, {I}); sum({S})
        {L}[{I}]; {L}[-1]; {L}[0]; {L}.pop(); {L}.pop({I}); {L}.count({I}); {L}.index({I}); {D}[{W}]; {U}[{I} % 2]
        {D}.get({W}, {I}); {D}.pop({W}, {I}); {D}.setdefault({W}, {I}); sum({D}.values()); PRICE[{W}]; {C}.cost
        {P}.coins; {P}.worth; ({I} if {B} else {I}); ({I} and {I}); ({O} or {I}); (b := {I}); max({S}, default=0)
        next((x for x in {L} if x > {I}), {I}); next(x + 1 for x in {L}); max({L}, key=lambda x: -x % 3)
        min({L}, key=abs); min({U}, {U})[1]; max((x % 2, -x) for x in {L})[1]; sum(x * y for x, y in zip({L}, {L}))
        sum(i * x for i, x in enumerate({L}, {I})); Counter({L})[{I}]; sum({P}.cards()); math.prod({L}); {W}.find({W})
        (lambda x, y={I}: x - y + a)({I}); sum(x for x in range({I} % 9, {I} % 9, {I} % 5 - 2)); divmod({I}, {I})[1]
    """,
    "B": """
        ({I} < {I}); ({I} == {I}); ({I} <= {I} < {I}); ({I} != {F}); ({F} > {I}); (not {L}); (not {W}); bool({D})
        ({I} in {L}); ({I} not in {S}); ({W} in {D}); ({W} in {W}); ({W} in ('ore', 'gold')); ({U} in [{U}, {U}])
        ({L} == {L}); ({L} < {L}); ({L} is {L}); ({W} < {W}); ({W} == {W}); ({U} >= {U}); ({D} == {D}); ({S} <= {S})
        ({S} == {S}); ({P} == {P}); ({P} is {P}); ({C} < {C}); ({C} in CARDS); ({O} is None); ({O} == {I})
        ({B} and {B}); ({B} or {B}); ({B} ^ {B}); any(x > {I} for x in {L}); all({L}); {P}.pay({I}); {P}.pay()
        {W}.startswith({W}); {W}.endswith({W}); {S}.isdisjoint({L}); isinstance({O}, int); ({I} in range({I} % 9))
    """,
    "F": "({I} / {I}); ({F} + {I}); ({F} * {F}); ({F} - {B}); ({F} % {I}); ({F} // {I}); float({I}); max({F}, {F})",
    "L": """
        ({L} + {L}); ({L} * ({I} % 3)); {L}[{O}:{O}]; {L}[{O}:{O}:{O}]; {L}[::-1]; {L}.copy(); list({L}); list({U})
        sorted({L}); sorted({S}); sorted({L}, reverse={B}); sorted({L}, key=lambda x: x % 3, reverse={B}); [{I}, *{L}]
        list(reversed({L})); list({D}.values()); [x + {I} for x in {L}]; [x for x in {L} if x % 2 and x != {I}]
        [x * y for x in {L} for y in {L} if x < y]; [len(k) + v for k, v in {D}.items()]; ({L} or {L}); {P}.hand
        ({L} if {B} else {L}); list(map(abs, {L})); list(filter(None, {L})); list(range({I} % 5)); copy.deepcopy({L})
        [x - y for x, y in itertools.combinations({L}[:5], 2)]; [n for _, n in Counter({L}).most_common(2)]
        list(itertools.accumulate({L})); [c.cost for c in sorted([{C}, {C}, {C}])]; (ys := {L})
    """,
    "W": """
        ({W} + {W}); {W}[{O}:{O}]; {W}[{I}]; f'{{W}}-{{I}}'; str({I}); {W}.upper(); {C}.name; ({W} or {W})
        max({D}, key=lambda k: len(k)); min(d, key=d.get); sorted({D})[0]; '+'.join({D}); {W}.replace('o', {W})
        {W}.strip('gd'); {W}.split('o')[-1]; next(iter({D})); max({W}, {W}); Suit.RED.other().value
    """,
    "D": """
        {{W}: {I}, {W}: {I}}; {k: v + {I} for k, v in {D}.items() if v}; ({D} | {D}); {**{D}, 'ore': {I}}; {D}.copy()
        dict(zip(PRICE, {L})); dict.fromkeys({D}, {I}); dict(Counter({W})); {str(x): x for x in {L}}
    """,
    "S": "set({L}); {x % 4 for x in {L}}; ({S} | {S}); ({S} & {S}); ({S} - {S}); ({S} ^ {S}); {S}.union({L}); {S}.copy()",
    "U": "({I}, {I}); (Spot({I}) + Spot({I}, y={I})); max({U}, {U}); divmod({I}, {I}); {U}[::-1]; Spot(1)._replace(y={I})",
    "P": """
        Seat({I}); Seat(hand={L}); replace({P}, coins={I}); copy.copy({P}); copy.deepcopy({P}); ({P} if {B} else {P})
        min({P}, {P}, key=lambda each: each.worth); [p, q][{I} % 2]
    """,
    "C": "Card({W}, {I}); replace({C}, cost={I}); max({C}, {C}); min(CARDS, key=lambda c: c.cost % 3)",
    "O": "({I} if {B} else None); {D}.get({W}); {I}; ({I} % 7 - 3)",
}
STATEMENTS = """
    a = {I}; b += {I}; a, b = {U}; a, *ys = {L}; xs = {L}; xs += {L}; ys *= {I} % 3; w = {W}; d = {D}; t = {S}; q = {P}
    {L}.append({I}); {L}.extend({L}); {L}.insert({I}, {I}); {L}.remove({I}); {L}.sort(); {L}.reverse(); {L}.clear()
    {L}.sort(key=lambda x: -x // 2); {L}[{I}] = {I}; {L}[0] += {I}; {L}[{O}:{O}] = {L}; del {L}[{I}]; del {L}[{O}:{O}:{O}]
    xs[0], xs[-1] = xs[-1], xs[0]; xs, p.hand = p.hand, xs; {P}.coins -= {I}; {P}.hand = {L}; {P}.note = {W}
    d[{W}] = {I}; d[{W}] += {I}; del d[{W}]; {D}.update({D}); d |= {D}; t.add({I}); t.discard({I}); t.remove({I})
    t |= {S}; t -= {S}; t.update({L}); heapq.heappush(xs, {I}); a = heapq.heappop({L}); assert {B} or {B} or {B}
    if {B}:>{X}<else:>{X}<; for b in {L}[:4]:>{X}@{X}<; for w in list({D}):>{X}<; for w in d:>{X}<
    for a in range({I} % 4):>if {B}:>break<{X}<else:>{X}<; for b in sorted({S}):>if {B}:>continue<{X}<
    for a in xs:>if len(xs) > 20 or {B}:>break<{L}.append(a)<; if {B}:>return {L}, {W}<
    match {L}:>case []:>{X}<case [a]:>{X}<case [0 | 1, *ys] if {B}:>{X}<case [*_, b, a]:>{X}<<
    match {W}, {O}:>case 'gold' | 'ore', None:>{X}<case _, int(a):>{X}<case w, _:>{X}<<
    match {C}:>case Card('ace', a) if {B}:>{X}<case Card(cost=1, name=w):>{X}<<
"""


def options(text):
    return [each.strip() for line in text.strip().splitlines() for each in line.split("; ")]


def expression(random, kind, depth):
    form = random.choice(options((FORMS if depth and random.random() < 0.75 else LEAVES)[kind]))
    if form.startswith("f'"):  # Python 3.11 allows no quotes of the same kind inside
        return f'f"{{w}}-{{{random.choice("ab")}}}"'
    return re.sub(r"\{([IBFLWDSUPCO])\}", lambda found: expression(random, found[1], max(depth - 1, 0)), form)


def statement(random, depth):
    """In a template, > opens a block and < closes it, and @ parts two statements."""
    form, lines, level = random.choice([each for each in options(STATEMENTS) if depth or "{X}" not in each]), [], 0
    for text, mark in re.findall(r"(.*?)((?<=:)>|(?<! )<|@|$)", form):
        if text == "{X}":
            lines += ["    " * level + line for line in statement(random, depth - 1)]
        elif text:
            lines.append("    " * level + re.sub(r"\{([A-W])\}", lambda found: expression(random, found[1], 2), text))
        level += {">": 1, "<": -1}.get(mark, 0)
    return lines


def program(random):
    while True:
        lines = [line for _ in range(random.randint(1, 3)) for line in statement(random, 2)]
        result = expression(random, random.choice(list(FORMS)), 3)
        body = "\n".join([*lines, f"return {result}, {PARAMS}"])
        try:
            compile("def f():\n " + body.replace("\n", "\n "), "", "exec")
        except SyntaxError:  # such as `:=` where a comprehension does not allow it
            continue
        return body


def inputs(random, module):
    def number():
        return random.choice([0, 0, 1, 1, 2, 2, 3, -1, -2, 5, 40, 2**61, -(2**63)][: random.choice([10, 10, 10, 13])])

    def numbers():
        return [number() for _ in range(random.choice([0, 1, 2, 3, 3, 4, 5, 9, 15]))]

    xs, p = numbers(), module.Seat(number(), numbers())
    ys, q = (xs, p) if random.random() < 0.2 else (numbers(), module.Seat(number(), random.choice([xs, []])))
    d = {name: number() for name in random.sample(NAMES, random.randint(0, 5))}
    return [number(), number(), xs, ys, d, set(numbers()), random.choice(NAMES), p, q]


def explore(count, seed=0):
    outcomes = Counter()

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count,
        deadline=None,
        database=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(st.randoms(use_true_random=True))
    def agree(random):
        programs = Programs([program(random) for _ in range(BATCH)], PARAMS)
        outcomes["programs"] += BATCH
        outcomes.update(programs.compare(at, inputs(random, programs.module)) for at in range(BATCH) for _ in range(30))

    agree()
    return outcomes


if __name__ == "__main__":
    for what, times in explore(*map(int, sys.argv[1:])).most_common():
        print(f"{times:9,} {what}")
