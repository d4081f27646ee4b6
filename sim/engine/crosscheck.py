"""Plays a few games both compiled and as plain Python, a step at a time, to catch the compiler in a wrong answer."""

import contextlib
import hashlib
import time
from enum import Enum
from typing import Any, Final

from sim.backends.base import readable
from sim.backends.equality import alike, first_difference
from sim.backends.llvm import cache
from sim.backends.memory import RecordView, as_numbers
from sim.backends.routines import CompiledFault, CompiledLimit
from sim.engine.arm import Arm
from sim.engine.faults import GameFault, replay_command
from sim.engine.plan import Plan
from sim.engine.session import Session

GAMES: Final = 5
SECONDS: Final = 0.25
FEWEST_ACTIONS: Final = 40
"""Are compared, however long they take."""

_agreed: set[str] = set()


class Disagreement(Exception):
    """Compiled and plain code did different things."""


def verify_once(arm: Arm, seed: int) -> None:
    """Stop the study if an author's code plays otherwise as plain Python.

    Each version of it is tried once for each setting of the rules that are no numbers, since those pick what code runs.
    """
    code = sorted({unit.fingerprint for unit, mode in arm.plan.units if mode == "checked"})
    switches = sorted(f"{name}={value}" for name, value in arm.changes.items() if isinstance(value, bool | str | Enum))
    if not code or (key := " ".join(code + switches)) in _agreed:
        return
    mark = cache.folder() / "agreed" / hashlib.sha256(cache.toolchain() + key.encode()).hexdigest()[:32]
    if mark.exists():
        _agreed.add(key)
        return
    with contextlib.suppress(CompiledFault):  # the study itself will come to it, and explain it
        compare_games(arm, seed, GAMES, SECONDS)
        _agreed.add(key)
        cache.leave_mark(mark)


def compare_games(arm: Arm, seed: int, games: int, seconds: float, every_bot: bool = False) -> None:
    """Raise a GameFault at the first difference. Our own bots decide only compiled, unless `every_bot`."""
    pair = _Pair(arm.plan, seed, every_bot)
    deadline, actions = time.process_time() + seconds, 0
    for number in range(games):
        try:
            pair.begin(number)
            while pair.compiled.state.player >= 0:
                if actions >= FEWEST_ACTIONS and time.process_time() > deadline:
                    return
                pair.step()
                actions += 1
            pair.count()
        except CompiledLimit:
            if arm.plan.batch_mode is None:
                raise
            arm.plan.give_up_narrow()
            return compare_games(arm, seed, games, seconds, every_bot)
        except Disagreement as problem:
            if pair.compiled.store.saw_set_order:
                pair = _Pair(arm.plan, seed, every_bot)  # Python leaves the order of a set open, so they may part
                continue
            command = replay_command(arm, seed, number)
            error = GameFault(
                f"game {number:,} is not the same compiled and as plain Python: {problem}. No figure could be trusted."
                " If a file was edited after it was imported, import it again\n"
                f"Compare `{command}` with and without --plain."
            )
            error.game, error.kind = number, CompiledFault
            raise error from problem.__cause__


class _Pair:
    def __init__(self, plan: Plan, seed: int, every_bot: bool) -> None:
        self.plan, self.every_bot = plan, every_bot
        self.compiled, self.plain = Session(plan, seed, mode=plan.batch_mode), Session(plan, seed, mode="plain")

    def both(self, what: str, method: str, *args: Any) -> Any:
        """Do one thing each way, and return the compiled result."""
        ours = getattr(self.compiled, method)(*args)
        try:
            theirs = getattr(self.plain, method)(*args)
        except Exception as error:
            raise Disagreement(f"only plain Python fails in {what}, with {type(error).__name__}: {error}") from error
        if not _alike(ours, theirs):
            raise Disagreement(f"{what} gives {ours!r} compiled, and {theirs!r} in Python")
        return ours

    def match_states(self, what: str) -> None:
        ours, theirs = self.compiled.state, self.plain.state
        if not _alike(ours, theirs):
            name, *values = first_difference(readable(ours)[0], readable(theirs)[0])
            raise Disagreement("after {}, s.{} is {!r} compiled, and {!r} in Python".format(what, name, *values))
        if self.compiled.signature(ours) != self.plain.signature(theirs):  # by rounding, which must not add up
            self.plain.take_state(ours)

    def begin(self, number: int) -> None:
        self.both("setup", "begin", number)
        self.match_states("setup")

    def step(self) -> None:
        seat = self.compiled.state.player
        agent = self.plan.agents[self.compiled.match.seated[seat]]
        if self.plan.mode == "checked":
            self.both("legal", "legal")
            if self.plan.facts["hides"]:
                self.both("hide", "view", seat)
            if self.plan.facts["evaluates"]:
                self.both("evaluate", "evaluate")
        in_python = self.every_bot or agent.uniform or agent.mode == "checked"
        self.both("apply", "advance", self.both("the bot's choice", "decide") if in_python else self.compiled.decide())
        self.match_states("apply")

    def count(self) -> None:
        self.both("record", "count")
        ours, theirs = (as_numbers(side.match.tally._sums) for side in (self.compiled, self.plain))
        if abs(ours - theirs).max() > 1:
            raise Disagreement("record notes other values")
        theirs[:] = ours


def _alike(ours: Any, theirs: Any) -> bool:
    return alike(*(readable(each)[0] if isinstance(each, RecordView) else each for each in (ours, theirs)))
