"""Generates games of real size, with classes, helpers and a bot, and plays each both compiled and under CPython.

`python -m tests.objects.games COUNT [SEED]` tries as many as you like.
"""

import re
import sys
import tempfile
from pathlib import Path
from random import Random

from sim.engine.crosscheck import compare_games
from tests.helpers import arm
from tests.objects.programs import options

HEAD = """
import functools, itertools, statistics
from collections import Counter, deque
from dataclasses import dataclass, field
from enum import IntEnum, IntFlag
from typing import NamedTuple
from sim import *
Suit = IntEnum("Suit", ["SUN", "MOON", "STAR"])
Mark = IntFlag("Mark", ["SWIFT", "STOUT", "SLY"])
GOODS = ("ore", "wool", "clay", "salt")
RATE = {"ore": 2, "wool": 3, "clay": 4, "salt": 5}
class Spot(NamedTuple):
    x: int
    y: int
@dataclass(frozen=True, order=True)
class Card:
    cost: int
    suit: Suit
    good: str
    marks: Mark
class Rules(BaseRules):
    turns: int = rule(24, "Turns in a game", 1, 99)
@functools.cache
def ways(n):
    return 1 if n < 2 else ways(n - 1) + ways(n - 2)
"""
UNIT = """
class Unit{n}({base}):
    def __init__(self, life):
        self.life, self.spot = life, Spot(life % 3, {n})
    def power(self, s, me, card, a):
        b, good, xs, d = {n}, card.good, [a, self.life], dict(me.goods)
{body}
        return ({value} + self.life) % 50
"""
STATE = """
@dataclass
class Seat:
    coins: int = 3
    marks: Mark = Mark(0)
    hand: Private[list[Card]] = field(default_factory=list)
    goods: dict[str, int] = field(default_factory=lambda: dict.fromkeys(GOODS, 1))
    units: list[Unit0] = field(default_factory=list)
    @property
    def worth(self):
        return self.coins + sum(RATE[g] * n for g, n in self.goods.items())
class State(BaseState):
    deck: Hidden[list[Card]]
    row: list[Card]
    seats: list[Seat]
    board: dict[Spot, int]
    log: deque[int]
    turn: int
"""
HELPER = """
def {name}(s, me, card, a):
    b, good, xs, d = a + 1, card.good, [a, me.coins, card.cost], {{g: a % RATE[g] for g in GOODS}}
{body}
    return {value} % 50
"""
FOOT = """
def setup(s, rules, rng):
    s.deck = [Card(n % 6, Suit(1 + n % 3), GOODS[n % 4], Mark(n % 8)) for n in range(60)]
    rng.shuffle(s.deck)
    s.row, s.log = [s.deck.pop() for _ in range(4)], deque([0])
    s.seats = [Seat(hand=[s.deck.pop() for _ in range(3)], units=[Unit0(2)]) for _ in range(rules.players)]
def legal(s, rules, moves):
    moves.add(("rest", s.row[0], 0))
    for card in sorted(set(s.seats[s.player].hand)):
        moves.add(("play", card, card.cost))
    for at, card in enumerate(s.row):
        moves.add(("take", card, at), when=judge0(s, s.seats[s.player], card, at) % 4 > 0)
def apply(s, rules, action, rng):
    me = s.seats[s.player]
    match action:
        case ("play", card, a):
            me.hand.remove(card)
            me.units = [*me.units[-2:], UNITS[a % len(UNITS)](rng.roll(6))]
        case ("take", card, a):
            me.hand.append(card)
            s.row[a] = s.deck.pop()
        case (_, card, a):
            me.coins += 2
    for effect in EFFECTS[(card.cost + s.turn) % 3 :: 3]:
        s.log.append(effect(s, me, card, a))
    s.turn, s.player = s.turn + 1, next_seat(s.player, rules)
    if s.turn == rules.turns:
        declare_winner(s, max(range(rules.players), key=lambda seat: s.seats[seat].worth))
def choose(view, rules, params, moves, rng):
    me = view.seats[view.player]
    for index, action in enumerate(moves):
        match action:
            case ["play", card, a]:
                moves.weigh(index, {first})
            case [_, card, a]:
                moves.weigh(index, {second} - 0.5)
    return moves.best(rng)
GAME = Game(name="generated", players=(2, 3), rules=Rules, state=State, setup=setup, legal=legal, apply=apply)
BOT = Bot(name="heuristic", choose=choose)
"""

# None of these can fail. Each capital in braces is another expression: Int, Bool, List of ints (never empty), Good,
# Dict from every good to an int, Card, Player or Mark. H is an earlier helper.
LEAVES = {
    "I": "a; b; a; b; 1; 2; 7; me.coins; card.cost; s.turn; len(me.hand)",
    "B": "(a < b); (card in s.row); (not me.hand); (card.suit is Suit.SUN)",
    "L": "xs; xs; [a, b]; list(s.log)[-3:]",
    "G": "good; card.good; 'ore'",
    "D": "d; me.goods; RATE",
    "C": "card; s.row[0]; s.row[-1]",
    "P": "me; s.seats[s.player - 1]",
    "M": "card.marks; me.marks; Mark.SLY",
}
FORMS = {
    "I": """
        ({I} + {I}); ({I} - {I}); ({I} * {I} % 97); (1 + -{I} * RATE[{G}] // 7); max(0, {I}); min({I}, {I}); abs({I})
        ({I} if {B} else {I}); {D}[{G}]; {D}.get({G}, 0); sum({D}.values()); {P}.worth; {C}.cost; {L}[{I} % -1]; ways({I} % 30)
        min(x for x in {L}); sum(1 + {D}[g] * RATE[g] // 3 for g in GOODS if {B}); sum({B} for p in s.seats if p.coins > {I})
        sum(g in p.goods for p in s.seats for g in GOODS[: {I} % 4]); max({L}, key=lambda x: x % 3); len({M})
        sum(x * y for x, y in zip({L}, {L})); next((c.cost for c in me.hand if c.good == {G}), {I}); round({I} * 0.3)
        Counter(c.suit for c in s.row).most_common(1)[0][1]; s.board.get(Spot({I} % 3, 1), 0); int(statistics.mean({L}))
        max(x - y for x, y in itertools.product({L}, {L})); sum(u.spot.x + u.life for u in {P}.units); {H}; {H}
    """,
    "B": """
        ({I} < {I}); ({I} == {I}); ({B} and {B}); ({B} or not {B}); ({G} in ('ore', 'salt')); ({I} in {L}); ({C} < {C})
        any(g == {G} or {D}[g] >= {I} for g in GOODS); all({D}[g] >= n for g, n in {D}.items()); ({M} in {M}); bool({M})
        ({D}.items() <= {D}.items()); isinstance({P}.units[-1], Unit1)
    """,
    "L": "sorted({L}); [x + {I} for x in {L}]; [{I}, *(x for x in {L} if {B})]; list({D}.values()); ({L} + {L})[:5]",
    "G": "GOODS[{I} % 4]; {C}.good; max({D}, key=d.get); ([g for g in GOODS if max(0, {D}[g] - {I})] or GOODS)[0]",
    "D": "{g: {I} for g in GOODS}; {g: n + {I} for g, n in {D}.items()}; ({D} | {{G}: {I}})",
    "C": "s.row[{I} % 4]; max([card, *me.hand]); min(s.row, key=lambda c: (c.good, -c.cost))",
    "P": "s.seats[{I} % 2]; max(s.seats, key=lambda p: p.coins)",
    "M": "({M} | {M}); ({M} & ~{M}); {C}.marks",
}
READING = """
    a = {I} % 100; b = (b + {I}) % 100; a, b = b, {I} % 100; xs = [x % 100 for x in {L}]; good = {G}; card = {C}
    d = {g: n % 100 for g, n in {D}.items()}; d[{G}] = {I} % 100; if {B}:>{X}<; if {B}:>{X}<elif {B}:>{X}<else:>{X}<
    for good, b in zip(GOODS, {L}):>{X}<; for card in s.row[:2]:>if {B}:>continue<{X}<; if {B} and {B}:>return {I} % 50<
    while a % 8 < b % 8:>a += 1<; match {G}, {I} % 3:>case 'ore', b:>{X}<case _, 0 | 1 if {B}:>{X}<<
"""
WRITING = """
    {P}.coins = {I} % 20; {P}.goods[{G}] = {I} % 9; me.marks ^= {M}; s.board[Spot({I} % 3, {I} % 2)] = {I} % 9
    s.log.rotate({I}); for unit in me.units:>unit.life = unit.power(s, me, card, a)<; s.row.sort(key=lambda c: c.cost * b % 5)
"""


class Writer:
    def __init__(self, random):
        self.random, self.helpers = random, []

    def expression(self, kind, depth):
        if kind == "H":
            return f"{self.random.choice(self.helpers)}(s, me, card, a % 9)" if self.helpers else "a"
        form = self.random.choice(options((FORMS if depth and self.random.random() < 0.7 else LEAVES)[kind]))
        return self.filled(form, max(depth - 1, 0))

    def filled(self, form, depth):
        return re.sub(r"\{([A-W])\}", lambda found: self.expression(found[1], depth), form)

    def statement(self, forms, depth):
        """In a template, > opens a block and < closes it."""
        form, lines, level = self.random.choice([each for each in forms if depth or "{X}" not in each]), [], 0
        for text, mark in re.findall(r"(.*?)((?<=:)>|(?<! )<|$)", form):
            if text == "{X}":
                lines += ["    " * level + line for line in self.statement(forms, depth - 1)]
            elif text:
                lines.append("    " * level + self.filled(text, 2))
            level += {">": 1, "<": -1}.get(mark, 0)
        return lines

    def parts(self, forms, indent, statements):
        lines = [line for _ in range(statements) for line in self.statement(options(forms), 2)]
        return {"body": "\n".join("    " * indent + line for line in lines), "value": self.expression("I", 2)}

    def game(self, size):
        units = [UNIT.format(n=n, base=f"Unit{n // 2}" * (n > 0), **self.parts(READING, 2, 2)) for n in range(3)]
        helpers = []
        for name in (f"judge{n}" for n in range(size)):
            helpers.append(HELPER.format(name=name, **self.parts(READING, 1, 4)))
            self.helpers += [name] * (len(self.helpers) < 3)  # or the calls would multiply without bound
        effects = [
            HELPER.format(name=f"effect{n}", **self.parts(READING.rstrip() + WRITING.rstrip() * 3, 1, 4))
            for n in range(size)
        ]
        tables = f"UNITS = [Unit0, Unit1, Unit2]\nEFFECTS = [{', '.join(f'effect{n}' for n in range(size))}]"
        first, second = (" + ".join(f"judge{n}(view, me, card, a)" for n in range(half, size, 2)) for half in (0, 1))
        foot = FOOT.format(first=first, second=second)
        return "".join([HEAD, *units, STATE, *helpers, *effects, tables, foot])


def play(seed, folder, size=12, games=3):
    """Raises an error if the game fails, or is not the same under CPython. Gives its lines."""
    path = folder / f"generated{seed}.py"
    path.write_text(text := Writer(Random(seed)).game(size))
    compare_games(arm(path, 2 + seed % 2, "heuristic"), seed, games, float("inf"))
    return text.count("\n")


if __name__ == "__main__":
    count, first = [*map(int, sys.argv[1:]), 0][:2]
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(first, first + count):
            print(f"seed {seed}: {play(seed, Path(scratch))} lines, and the same games", flush=True)
