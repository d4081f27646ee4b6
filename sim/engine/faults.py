"""Turns a failure of compiled code into an ordinary traceback, by playing the game again in plain Python."""

from collections.abc import Iterator, Sequence

from sim.backends.routines import CompiledFault, CompiledLimit, CompiledRunaway, Mode
from sim.contract.errors import PlayError
from sim.engine.arm import Arm
from sim.engine.session import Session
from sim.inputs.shell import command_line


class GameFault(PlayError):
    """One game raised an error."""

    kind: type[Exception] = Exception
    """What plain Python raised; or a CompiledFault, if only compiled code did."""


def replay_command(arm: Arm, seed: int, number: int) -> str:
    return command_line(["sim", "replay", *arm.words, "--seed", str(seed), "--game", str(number)])


def _steps(session: Session, number: int) -> Iterator[None]:
    """Plays one game, pausing before each step."""
    yield
    session.begin(number)
    while session.state.player >= 0:
        yield
        session.advance(session.decide())
    yield
    session.count()


def diagnose(
    arm: Arm, seed: int, number: int, *, salt: int = 0, tension: bool = False, mode: Mode | None = None
) -> GameFault:
    """The error of a game that failed. Its `__cause__` is the exception that plain Python raises at the same step."""
    session = Session(arm.plan, seed, salt=salt, tension=tension, mode=mode)
    failing, problem = -1, "it failed once, but not when it was played again"
    kind: type[Exception] = Exception
    cause: Exception | None = None
    fault: CompiledFault | None = None
    try:
        for _ in _steps(session, number):
            failing += 1
    except CompiledFault as met:
        fault = met  # dealt with outside, so that the author's traceback does not begin with ours
    if isinstance(fault, CompiledRunaway):
        kind, problem = CompiledRunaway, str(fault)
    elif fault:
        cause = _plain_error(session, number, failing)
        differs = str(fault) if isinstance(fault, CompiledLimit) else f"{fault} in compiled code only"
        kind, problem = (type(cause), f"{type(cause).__name__}: {cause}") if cause else (CompiledFault, differs)
    error = GameFault(f"game {number:,} failed: {problem}\nSee it with: {replay_command(arm, seed, number)}")
    error.__cause__, error.game, error.kind = cause, number, kind
    return error


def error_after(session: Session, number: int, actions: Sequence[int]) -> Exception | None:
    """The error that follows these actions of a game, whoever chose them."""
    try:
        session.run_as(None if actions else "plain")
        session.begin(number)
        for taken, action in enumerate(actions, 1):
            if taken == len(actions):
                session.run_as("plain")
            session.advance(action)
        if session.state.player >= 0:
            session.decide()
        else:
            session.count()
    except Exception as error:
        return error
    return None


def _plain_error(session: Session, number: int, failing: int) -> Exception | None:
    try:
        for step, _ in enumerate(_steps(session, number)):
            if step > failing:
                break
            if step == failing:
                session.run_as("plain")
    except CompiledFault:
        return None  # Python went on, to a value that no compiled state can hold
    except Exception as error:
        return error
    return None
