"""What a user is told when a command fails."""

from sim.contract.errors import InputError, PlayError


def failure_text(error: Exception) -> str:
    import traceback

    if isinstance(error, InputError):
        return f"error: {error}"
    if isinstance(error, OSError | MemoryError):
        return f"error: the machine failed: {error or 'out of memory'}"
    if not isinstance(error, PlayError):
        return "".join(traceback.format_exception(error))
    return "".join(traceback.format_exception(error.__cause__) if error.__cause__ else ()) + f"error: {error}"
