"""Runs functions both compiled as ordinary Python and under real CPython, on the same lists and dicts."""

import copy
import hashlib
import linecache
import sys
import types
from functools import partial
from unittest import mock

from sim.backends import equality
from sim.backends.routines import CompiledFault
from sim.engine.arm import Arm
from sim.engine.session import Session
from sim.plugins.catalog import Source
from sim.variants.bot_specs import make_player

PRELUDE = """
import copy, dataclasses, enum, functools, heapq, itertools, math
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass, field, replace
from typing import NamedTuple
from sim import BaseRules, BaseState, Game, Record
class Suit(enum.Enum):
    RED = "r"
    BLUE = "b"
    def other(self):
        return Suit.BLUE if self is Suit.RED else Suit.RED
class Rank(enum.IntEnum):
    LOW = 0
    HIGH = 5
class Spot(NamedTuple):
    x: int
    y: int = 0
    def __add__(self, other):
        return Spot(self.x + other.x, self.y + other.y)
@dataclass(frozen=True, order=True)
class Card:
    name: str
    cost: int = 1
@dataclass
class Seat:
    coins: int = 3
    hand: list[int] = field(default_factory=list)
    note: str = field(default="", compare=False)
    @property
    def worth(self):
        return self.coins + sum(self.hand)
    def pay(self, cost=1):
        self.coins -= cost
        return self.coins >= 0
    def cards(self):
        yield from self.hand
PRICE = {"gold": 6, "ore": 2, "wheat": 3, "golden": 9}
CARDS = [Card("ace", 4), Card("two", 2), Card("ace", 1)]
"""
FOOT = """
class State(BaseState):
    which: int
    given: list
    result: object
    classes: tuple[Suit, Rank, Spot, Card, Seat]
def legal(s, rules, moves):
    moves.add(0)
def apply(s, rules, action, rng):
    s.result = FUNCTIONS[s.which](s.given)
GAME = Game(name="programs", rules=BaseRules, state=State, legal=legal, apply=apply)
"""
LIMITS = ("OverflowError", "NotImplementedError", "MemoryError")
"""Compiled code may stop with one of these where Python goes on."""


def identical(a, b):
    with mock.patch.object(equality, "ROUNDING", 0):
        return equality.alike(a, b) and (type(a[0]) is not float or str(a[0]) == str(b[0]))


def loaded(source):
    name = f"generated_{hashlib.sha256(source.encode()).hexdigest()[:12]}"
    module = sys.modules[name] = types.ModuleType(name)
    linecache.cache[f"<{name}>"] = len(source), None, source.splitlines(keepends=True), f"<{name}>"
    exec(compile(source, f"<{name}>", "exec"), vars(module))
    return module


class Programs:
    """Each of `bodies` is the text of a function of `params`."""

    def __init__(self, bodies, params, top=""):
        self.bodies = bodies
        opening = f"    {params}, = given\n" if params else ""
        texts = [f"def f{at}(given):\n{opening}    " + body.replace("\n", "\n    ") for at, body in enumerate(bodies)]
        listed = f"FUNCTIONS = [{', '.join(f'f{at}' for at in range(len(bodies)))}]"
        self.module = loaded("\n".join([PRELUDE, top, *texts, listed, FOOT]))
        game, rules = self.module.GAME, self.module.BaseRules()
        players = (make_player(Source(game, game.name), "random"),) * rules.players
        self.session = Session(Arm("", game, rules, players, False, {}, ()).plan, 0)

    def compiled(self, which, given):
        """The result, and the arguments as they were left."""
        session, space = self.session, self.session.store
        s, rng = space.new_state(), session.match.live[0].streams.chance
        session.code.setup(s, session.rules, rng)
        state = space.read(s)[0]
        state.which, state.given = which, given
        space.load(s, state)
        session.code.apply(s, session.rules, 0, rng)
        after = space.read(s)[0]
        return after.result, after.given

    def compare(self, which, given, exact=False, may_stop=False):
        """Raises AssertionError at a silent difference. `given` has the arguments, or makes them afresh.

        Unless `exact`, two fractions may differ in their last digits. If it `may_stop`, any error at a line will do.
        """
        fresh = given if callable(given) else partial(copy.deepcopy, given)
        given, alike = fresh(), identical if exact else equality.alike
        about, self.session.store.heap.saw_set_order = f"on {given} in\n{self.bodies[which]}", False
        try:
            ours = self.compiled(which, given)
        except CompiledFault as fault:
            ours = fault
        if isinstance(ours, Exception) and any(limit in str(ours) for limit in LIMITS):
            assert ", line " in str(ours)
            return "stopped at a limit"
        try:
            true = self.module.FUNCTIONS[which](left := fresh()), left
        except Exception as error:
            assert isinstance(ours, Exception), f"Python raises {error!r}, and compiled code gives {ours}, {about}"
            return "both raise"
        if may_stop and isinstance(ours, Exception) and ", line " in str(ours):
            return "stopped at its line"
        assert not isinstance(ours, Exception), f"only compiled code fails ({ours}), {about}"
        if self.session.store.heap.saw_set_order and not alike(ours, true):
            return "depends on the order of a set"
        assert alike(ours, true), f"compiled code gives {ours}, and Python {true}, {about}"
        return "the same answer"
