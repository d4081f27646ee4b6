"""A named thing that actions are taken on, and the pattern by which the engine denies it to a bot."""

import re
from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple

from sim.contract.play import KIND_SHIFT

KIND_BITS: Final = 31 << KIND_SHIFT
UNTIL: Final = r"(.+)@([1-9]\d{0,7})"
"""As in `forbid=stage@12`."""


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
    until: int = 0
    """If not 0, the round in which the ban ends."""
    card: int = 0
    """If not 0, the key of the card that the action must name."""

    def looked_up(self, code: int, state: bytes, seat: int) -> int | None:
        place = code >> self.shift & 255
        at = self.offset + seat * self.seat_step + place * self.step
        return state[at] if place < self.places and at < len(state) else None

    def matches(self, code: int, state: bytes, seat: int, card: int) -> bool:
        found = not self.places or self.looked_up(code, state, seat) == self.wanted
        return code & self.mask == self.value and found and self.card in (0, card)


NO_ACTION: Final = Pattern(0, 1)


class CardAction(NamedTuple):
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
    seen: bool = True
    """If not, it is known only from its sheet, and may never be offered."""
    is_number: bool = False
    """It is no card, but one of a few numbered choices, as in `("hero", 2)`. Only plans and bans know it."""


def for_a_while(key: str, kinds: Sequence[str], card_actions: Mapping[str, CardAction]) -> CardAction | None:
    """What `KIND@ROUND` or `KIND.NAME@ROUND` stands for."""
    name, until = found.groups() if (found := re.fullmatch(UNTIL, key)) else ("", "")
    whole = (
        CardAction(name, name, name, name, "", None, Pattern(KIND_BITS, kinds.index(name) << KIND_SHIFT))
        if name in kinds
        else None
    )
    card_action = card_actions.get(name, whole)
    return card_action and card_action._replace(key=key, pattern=card_action.pattern._replace(until=int(until)))
