"""Generates small programs in the subset that compiles, and runs each both compiled and under real CPython.

`python -m tests.arrays.programs COUNT [SEED]` tries as many as you like.
"""

import linecache
import math
import random
import sys
import types
import warnings
from collections import Counter

import hypothesis
from hypothesis import strategies as st

from sim.backends.errors import CompileError
from sim.backends.layout import Code, layout_of
from sim.backends.memory import allocate
from sim.backends.routines import CompiledFault, CompiledLimit, Unit

PRELUDE = """
import enum, math
from sim import *
class State(Record):
    a: int
    b: int
    x: float
    t: bool
    calls: int
    whole: Array[int] = array(6)
    real: Array[float] = array(6)
class Suit(enum.IntEnum):
    RED = 0
    BLUE = 1
    GREEN = 5
TABLE = (3, -1, 4, 2**40)
BLEND = (1, 2.5, -3)
FULL = (1 << 64) - 1
_total = 7
def note(s, value):
    s.calls = (s.calls * 7 + value % 5 + 1) % 1000003
    return s.calls % 9
def less(first, second=2, *, third=1):
    return first - 2 * second + third
"""
WHOLES = ("i", "j", "_item")
EDGES = [0, 1, -1, 2, 3, 7, -8, 63, 64, 255, 2**31, 2**53 + 1, 2**62, 2**63 - 1, -(2**63)]
REALS = [0.0, 0.5, -0.5, 1.5, 2.5, 2.675, -3.25, 0.1, 1e-9, 1e18, 1e308, math.inf, math.nan]

# In a template, each capital in braces is another expression: Whole, Real, Truth, or any Number.
FORMS = {
    "W": """
        ({W} + {W}); ({W} - {W}); ({W} * {W}); ({W} // {W}); ({W} % {W}); (-{W}); (~{W}); (+{W}); abs({W}); {T}; {T}
        ({W} & {W}); ({W} | {W}); ({W} ^ {W}); ({W} << {W} % 70); ({W} >> {W} % 140); ({W} >> {W}); (1 << {W} % 64)
        ({W} ** ({W} % 6)); ({W} ** 2); (2 ** ({W} % 66)); ({W}).bit_count(); ({W}).bit_length(); int({N}); round({N})
        math.floor({N}); math.ceil({N}); min({W}, {W}); max({W}, {W}, {W}); divmod({W}, {W})[0]; divmod({W}, {W})[1]
        ({W} if {T} else {W}); ({W} and {W}); ({W} or {W}); wrap64({W} * {W} + {W}); (({W} << 8) - {W} & FULL)
        ({W} * {W} & 255); (({W} * {W} + {W}) % 2**32); TABLE[{W} % 9 - 4]; ({W}, 4, {W})[{W} % 3]; Suit({W} % 3)
        note(s, {W}); less(note(s, 1), third=note(s, 2), second=note(s, {W})); less(second={W}, first={W}); _total
        sum(k * _total + _item for k in range({W} % 4)); sum(i for i in (i, {W} % 5) if {T}); first_bit({W})
        max(note(s, k) for k in TABLE); min([k * {W} for k in range({W} % 3)]); sum(members({W} & FULL)); row[{W} % 4]
        (2**63); FULL; sum(row); round({W}, 1); Suit.GREEN; len(TABLE)
    """,
    "R": """
        ({R} + {N}); ({N} - {R}); ({R} * {N}); ({N} / {N}); ({R} // {N}); ({N} % {R}); (-{R}); abs({R}); float({N})
        ({R} ** ({W} % 4)); ({R} ** {R}); math.sqrt({N}); math.log({N}); math.log2({N}); math.exp({N}); math.tanh({N})
        math.log({N}, {N}); round({R}, {W} % 4); ({R} if {T} else {R}); (0.5 * 2 ** -({W} % 5))
    """,
    "N": """
        {W}; {W}; {R}; {R}; ({W} if {T} else {R}); min({N}, {N}); max({N}, {N}); ({N} + {N}); ({N} * {N}); ({N} // {N})
        ({N} % {N}); BLEND[{W} % 3]; (({W} % 5) ** -({W} % 5 - 2)); sum({R} * k for k in range(4)); ({N} or {N})
    """,
    "T": """
        ({N} < {N}); ({W} <= {W}); ({N} == {N}); ({N} != {N}); ({W} > {W} >= {W}); (not {N}); bool({N}); ({T} & {T})
        ({T} ^ {T}); ({T} and {T}); ({T} or {T}); ({W} in ({W}, {N}, 3)); ({W} not in TABLE)
        (note(s, 1) in range(note(s, 2)))
        (({W}, {N}) < ({W}, {N})); (({W}, {W}) == ({W}, {W}, 1)); any([note(s, k) > 3 for k in range(3)]); ({T} is True)
        all([note(s, k) > 1 for k in range(3)]); any(note(s, k) > {W} for k in range(3))
    """,
}
FORMS = {
    sort: [form.strip() for line in text.split("\n") for form in line.split(";") if form.strip()]
    for sort, text in FORMS.items()
}
LEAVES = {
    "W": [*WHOLES, *WHOLES, *["s.a", "s.b"] * 4, "1", "2", "3", "(-5)", "63", "(2**62)", "late"],
    "R": ["s.x", "s.x", "y", "0.5", "(-2.0)", "3.7"],
    "N": ["s.a", "s.x", "mixed", "mixed", "2"],
    "T": ["s.t", "True", "(s.a > s.b)"],
}
STATEMENTS = [
    *(f"{name} = {{W}}" for name in (*WHOLES, "late")),
    *(f"i {sign}= {{W}}" for sign in ("+", "-", "*", "//", "&", "|")),
    "j <<= {W} % 9", "late += 1", "y = {R}", "y *= {N}", "mixed = {N}", "mixed += {N}", "i, j = j, {W}",
    *["s.whole[note(s, 0) % 6] += {W}", "s.whole[{W} % 6] = {W}", "s.real[note(s, 0) % 6] = {N}"] * 2,
    "row[{W} % 3] += {W}", "kept = row", "row, kept = kept, row",
    "fresh = local_ints(3)\nfresh[1] = row[0] + row[1] + 1\nrow = fresh",
]  # fmt: skip
BLOCKS = [
    "if {T}:",
    "if {N}:",
    "for k in range({W} % 4):",
    "for late in range({W} % 3):",
    "for j in row:",
    "while note(s, 0) > 3:",
]


def expression(draw, template, depth):
    def part(sort):
        forms = FORMS[sort] if depth and draw(st.integers(0, 3)) else LEAVES[sort]
        return expression(draw, draw(st.sampled_from(forms)), depth - 1)

    first, *rest = template.split("{")
    return first + "".join(part(piece[0]) + piece[2:] for piece in rest)


def block(draw, depth, in_loop):
    lines = []
    for _ in range(draw(st.integers(1, 3))):
        if depth and draw(st.integers(0, 2)) == 2:
            head = expression(draw, draw(st.sampled_from(BLOCKS)), 1)
            lines += [head, *(f"    {line}" for line in block(draw, depth - 1, in_loop or head[:2] != "if"))]
            if draw(st.booleans()):
                lines += ["else:", *(f"    {line}" for line in block(draw, depth - 1, in_loop))]
        else:
            lines += expression(draw, draw(st.sampled_from(STATEMENTS)), 2).split("\n")
    if in_loop and draw(st.integers(0, 3)) == 3:
        lines += [expression(draw, "if {T}:", 1), f"    {draw(st.sampled_from(['break', 'continue']))}"]
    return lines


@st.composite
def programs(draw):
    start = ["i, j, _item, y, mixed = s.a, s.b, 2, s.x, 1", "row, kept = local_ints(3), local_ints(3)"]
    start += ["if s.b != 3:", "    late = 4"]
    end = ["s.whole[0], s.whole[1], s.whole[2] = i, j, sum(row) - sum(kept)", "s.real[0], s.real[1] = y, mixed"]
    lines = [*start, *block(draw, 2, False), *block(draw, 1, False), *end]
    return "def program(s):\n" + "".join(f"    {line}\n" for line in lines)


def loaded(source):
    """The program as a module, and again with real lists in place of our arrays."""
    text, file = PRELUDE + source, "<generated>"
    linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
    ours, real = {"__name__": "generated"}, {"__name__": "generated"}
    with warnings.catch_warnings(action="ignore"):
        for names in (ours, real):
            exec(compile(text, file, "exec"), names)
    real["local_ints"] = lambda length: [0] * length
    return ours, real


def inputs():
    rng = random.Random(0)
    for number in range(40):
        a, b = (rng.choice(EDGES) if number % 2 and rng.random() < 0.6 else rng.randrange(-9, 10) for _ in "ab")
        yield {"a": a, "b": b, "x": rng.choice(REALS if number % 4 == 3 else REALS[1:8]), "t": rng.random() < 0.5}


def figures(s):
    return s.calls, [int(each) for each in s.whole], [repr(float(each) + 0.0) for each in s.real]


LIMITS = ("outgrown", "2**53", "does not fit in the 64 bits", "too large for a whole", "too many digits", "real number")
"""Where compiled code may stop although Python goes on. It must then name the author's line."""


def run(versions, layout, given):
    """As the engine does: the next version is tried if one stops at a limit."""
    for compiled in versions:
        s, fault = allocate(layout), None
        for name, value in given.items():
            setattr(s, name, value)
        try:
            compiled(s)
        except CompiledFault as error:
            fault = error
        if not isinstance(fault, CompiledLimit):
            break
    return s, fault


def compare(source, wide=True, narrow=False):
    """How each input went. Raises AssertionError at a silent difference."""
    ours, real = loaded(source)
    layout = layout_of(ours["State"], wide)
    try:
        unit = Unit("a program", {"run": (ours["program"], Code((layout,), False))}, wide)
        versions = [unit.routines(mode)["run"] for mode in ("narrow", "checked")[not narrow :]]
    except CompileError as error:
        assert "<generated>, line" in str(error)
        return Counter({f"refused: {str(error).split(': ')[1].splitlines()[0]}": 1})
    outcomes = Counter(programs=1)
    for given in inputs():
        s, fault = run(versions, layout, given)
        if isinstance(fault, CompiledLimit) and any(limit in str(fault) for limit in LIMITS):
            assert "<generated>, line" in str(fault)
            outcomes["stopped at a limit"] += 1
            continue
        true = types.SimpleNamespace(**given, calls=0, whole=[0] * 6, real=[0.0] * 6)
        try:
            real["program"](true)
        except (ArithmeticError, ValueError, IndexError, NameError) as error:
            assert fault, f"Python raises {error!r} on {given}, and compiled code does not, in\n{source}"
            outcomes["both raise"] += 1
            continue
        if fault and "before it has a value" in str(fault) and " for " in str(fault):
            outcomes["stopped at a limit"] += 1  # a generator is handed its variables even if it reads none
            continue
        assert not fault, f"only compiled code fails ({fault}) on {given} in\n{source}"
        assert figures(s) == figures(true), f"{figures(s)} and not {figures(true)}, on {given} in\n{source}"
        outcomes["the same answer"] += 1
    return outcomes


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
    @hypothesis.given(programs(), st.booleans(), st.booleans())
    def agree(source, wide, narrow):
        outcomes.update(compare(source, wide, narrow))

    agree()
    return outcomes


if __name__ == "__main__":
    for what, times in explore(*map(int, sys.argv[1:])).most_common():
        print(f"{times:9,} {what}")
