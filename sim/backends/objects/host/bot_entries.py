"""The entry points of every ordinary bot, in word-level Python."""

from typing import Final

from sim.backends.objects.host.entries import action_of, excuse
from sim.backends.objects.host.handles import Handle, enter, own
from sim.backends.objects.runtime.comparing import same
from sim.backends.objects.runtime.copying import deep_copy
from sim.backends.objects.runtime.lists import push
from sim.backends.objects.runtime.memory import Roots, new_list
from sim.backends.objects.runtime.tags import fields
from sim.backends.objects.words import LIST, MOVES, RNG, Word
from sim.contract.bot import BaseParams, remember
from sim.contract.play import Moves, Rng
from sim.contract.records import Link
from sim.contract.rules import BaseRules


class Seat(BaseParams):
    """What the engine takes for a bot's parameters."""

    roots = remember(Link[Roots])
    template = remember(int)
    constants = remember(int)
    choose = remember(int)
    observe = remember(int)
    begun = remember(bool)


def seated(seen: Handle, me: Seat) -> Word:
    """The bot's own `me`, whose first field is its seat."""
    h = seen.host.heap
    if not me.begun:
        me.roots.value, me.begun = deep_copy(h, me.template), True
        fields(me.roots.value)[0] = me.seat << 2
    h.constants = me.constants
    return me.roots.value


def choose(seen: Handle, rules: BaseRules, me: Seat, moves: Moves, rng: Rng) -> int:
    try:
        return ask(seen, me, moves, rng)
    except Exception:
        excuse(seen)
    return moves._items[0]


def ask(seen: Handle, me: Seat, moves: Moves, rng: Rng) -> int:
    h = enter(seen)
    actions, shown = new_list(h, moves._count), new_list(h, moves._count, LIST | MOVES)
    for at in range(moves._count):
        unchanged = (
            seen.roots.codes and at < seen.roots.codes.count and seen.roots.codes.cells[at] == moves._items[at] << 2
        )
        push(h, actions, seen.roots.offered.cells[at] if unchanged else action_of(seen, moves._items[at]))
        push(h, shown, actions.cells[at])
    h.rng, h.moves = rng, moves
    chosen = own(h, me.choose, seen.roots.value, seen.host.rules, seated(seen, me), shown, RNG)
    for at in range(actions.count):
        if actions.cells[at] == chosen:
            return moves._items[at]
    for at in range(actions.count):
        if same(h, actions.cells[at], chosen):
            return moves._items[at]
    raise ValueError("a bot chose an action which is not among its legal moves; some studies leave some out of `moves`")


def observe(seen: Handle, rules: BaseRules, me: Seat, code: int) -> None:
    h = enter(seen)
    action = action_of(seen, code)
    own(h, me.observe, seen.roots.value, seen.host.rules, seated(seen, me), action)


BOT_ENTRIES: Final = (choose, observe)
