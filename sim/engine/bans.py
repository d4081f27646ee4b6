"""A named thing that actions are taken on, and the pattern by which the engine denies it to a bot."""

from typing import NamedTuple


class Pattern(NamedTuple):
    """An action matches if its bits under `mask` are `value`.

    If `places` is not 0, the state must also hold the byte `wanted`, at a place that one of the action's details gives.
    """

    mask: int
    value: int
    offset: int = 0
    step: int = 0
    shift: int = 0
    places: int = 0
    seat_step: int = 0
    wanted: int = 0

    def looked_up(self, code: int, state: bytes, seat: int) -> int | None:
        place = code >> self.shift & 255
        at = self.offset + seat * self.seat_step + place * self.step
        return state[at] if place < self.places and at < len(state) else None

    def matches(self, code: int, state: bytes, seat: int) -> bool:
        return code & self.mask == self.value and (not self.places or self.looked_up(code, state, seat) == self.wanted)


class Thing(NamedTuple):
    key: str
    """As in `forbid=buy.market`."""
    name: str
    title: str
    kind: str
    sheet: str
    cost: float | None
    pattern: Pattern
    primary: bool = False
    """This is the kind of action by which a player comes by it."""
