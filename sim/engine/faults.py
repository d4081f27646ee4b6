"""Turns a failure of compiled code into an ordinary traceback, by playing the game again in plain Python."""

import shlex
from collections.abc import Iterator, Sequence

from sim.contract.errors import PlayError
from sim.engine.arm import Arm
from sim.engine.compiler.sugar import RUNAWAY
from sim.engine.routines import CompiledFault, Mode
from sim.engine.table import Table


def replay_command(arm: Arm, seed: int, number: int) -> str:
    return shlex.join(["sim", "replay", *arm.words, "--seed", str(seed), "--game", str(number)])


def _steps(table: Table, number: int) -> Iterator[None]:
    """Plays one game, pausing before each step."""
    yield
    table.begin(number)
    while table.state.player >= 0:
        yield
        table.advance(table.decide())
    yield
    table.count()


def diagnose(
    arm: Arm, seed: int, number: int, *, salt: int = 0, tension: bool = False, mode: Mode | None = None
) -> PlayError:
    """The error of a game that failed. Its `__cause__` is the exception that plain Python raises at the same step."""
    table = Table(arm.plan, seed, salt=salt, tension=tension, mode=mode)
    failing, problem = -1, "it failed once, but not when it was played again"
    cause: Exception | None = None
    try:
        for _ in _steps(table, number):
            failing += 1
    except CompiledFault as fault:
        problem = str(fault)
        if RUNAWAY not in problem:
            cause = _plain_error(table, number, failing)
            differs = "in compiled code only; look for a negative index, or a number beyond 64 bits"
            problem = f"{type(cause).__name__}: {cause}" if cause else f"{problem} {differs}"
    error = PlayError(f"game {number:,} failed: {problem}\nSee it with: {replay_command(arm, seed, number)}")
    error.__cause__, error.game = cause, number
    return error


def error_after(table: Table, number: int, actions: Sequence[int]) -> Exception | None:
    """The error that follows these actions of a game, whoever chose them."""
    try:
        table.run_as(None if actions else "plain")
        table.begin(number)
        for taken, action in enumerate(actions, 1):
            if taken == len(actions):
                table.run_as("plain")
            table.advance(action)
        if table.state.player >= 0:
            table.decide()
        else:
            table.count()
    except Exception as error:
        return error
    return None


def _plain_error(table: Table, number: int, failing: int) -> Exception | None:
    try:
        for step, _ in enumerate(_steps(table, number)):
            if step > failing:
                break
            if step == failing:
                table.run_as("plain")
    except Exception as error:
        return error
    return None
