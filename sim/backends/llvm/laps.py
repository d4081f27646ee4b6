"""The limit on the laps of an author's loop. Compiled code reads it from memory, so it can be lowered meanwhile."""

import ctypes
from typing import Final

LAPS: Final = 10_000_000
FEW_LAPS: Final = 64
"""A loop reads the limit only after this many."""
SYMBOL: Final = "sim_lap_limit"
RUNAWAY: Final = f"ran {LAPS:,} times without ending"

limit: Final = ctypes.c_int64(LAPS)


class RunawayLoop(RuntimeError):
    """A loop in checked code has reached the limit. Plain Python would hang in it, so it is never run that way."""


def is_lowered() -> bool:
    return limit.value < LAPS
