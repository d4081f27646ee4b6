"""What a user is told when a command fails."""

from pathlib import Path
from types import TracebackType

from sim.contract.errors import InputError, PlayError


def failure_text(error: Exception) -> str:
    import traceback

    if isinstance(error, InputError):
        return f"error: {error}"
    if isinstance(error, OSError | MemoryError):
        return f"error: the machine failed: {error or 'out of memory'}"
    if not isinstance(error, PlayError):
        return "".join(traceback.format_exception(error))
    if not (cause := error.__cause__):
        return f"error: {error}"
    return "".join(traceback.format_exception(type(cause), cause, _authors(cause.__traceback__))) + f"error: {error}"


def _authors(whole: TracebackType | None) -> TracebackType | None:
    """From the first call that is not the engine's, if there is one."""
    rest, ours = whole, [Path(__file__).parents[1] / part for part in ("engine", "contract", "backends")]
    while rest and any(map(Path(rest.tb_frame.f_code.co_filename).is_relative_to, ours)):
        rest = rest.tb_next
    return rest or whole
