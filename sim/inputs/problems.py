"""What can be wrong with a setting."""

import pydantic

from sim.contract.errors import InputError


class WrongAtAnyValue(InputError):
    """No other value could make it right, so a sweep stops, where it would skip one point."""


class UnknownKey(WrongAtAnyValue):
    """A setting names nothing."""


def first_problem(error: pydantic.ValidationError) -> tuple[str, str]:
    """The dotted name of the first field at fault (empty if several contradict each other), and what is wrong."""
    first = error.errors()[0]
    cause = first.get("ctx", {}).get("error")
    return ".".join(map(str, first["loc"])), first["msg"] if cause is None else str(cause)
