"""Seeds for deals that a study has not yet seen. Each use flips a bit of its own, so no two meet."""

from enum import IntEnum


class Fresh(IntEnum):
    PRICES = 1 << 20
    PAIRS = 1 << 21
    """It is short, since a replay's command shows it."""
    TUNING = 1 << 60
    """A search picks its winner partly for luck, which fresh deals do not repeat."""
    EXPLOIT = 1 << 61
    BASELINE = 1 << 62
    """A gate's baseline is played on other deals than its checks, so that the two errors are independent."""

    def seed(self, usual: int, number: int = 0) -> int:
        return usual ^ (self + number)
