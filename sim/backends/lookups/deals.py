"""The cards that a game's set-up deals, from running it as plain Python."""

import contextlib
import sys
from collections import defaultdict, deque
from collections.abc import Iterator
from types import FrameType, SimpleNamespace
from typing import Any, Final

from sim.backends.lookups.tables import record_of
from sim.backends.objects.host.substitutes import as_plain_python
from sim.backends.objects.shapes import is_foreign
from sim.backends.usage import DEEPEST, Source
from sim.contract.game import AnyGame
from sim.contract.play import Rng, start_stream
from sim.contract.records import blank_fields
from sim.contract.rules import BaseRules

KEYS: Final = -1
"""In place of a depth: the keys of a field's dicts."""
DEALS: Final = 12
"""A game may leave some of its cards out of each."""
MOST_LINES: Final = 300_000
"""For all of them together."""
_OURS: Final = "sim.backends.", "sim.contract."


class _TooLong(BaseException):
    """The game's own `except Exception` must not stop it."""


@contextlib.contextmanager
def at_most(lines: int) -> Iterator[None]:
    """Leaves the block after so many lines of the game's code, since a function need not end for every value."""

    def count(*_: Any) -> Any:
        nonlocal lines
        if (lines := lines - 1) == 0:
            raise _TooLong
        return count

    def enter(frame: FrameType, *_: Any) -> Any:
        """Only the game's own code is ever cut short."""
        module = str(frame.f_globals.get("__name__"))
        return None if module.startswith(_OURS) or is_foreign(SimpleNamespace(__module__=module)) else count

    before = sys.gettrace()
    try:
        sys.settrace(enter)
        yield
    except _TooLong:
        pass
    finally:
        sys.settrace(before)


def dealt_by(game: AnyGame, rules: BaseRules) -> dict[Source, list[Any]]:
    """What lies in each field at the first decision, in several deals."""
    states, found = list[Any](), defaultdict[Source, list[Any]](list)
    setup, rng = as_plain_python(game, prints=False).setup, Rng()
    start_stream(rng, 0)
    with at_most(MOST_LINES):
        for _ in range(DEALS):
            states.append(object.__new__(game.state))
            vars(states[-1]).update(blank_fields(game.state))
            with contextlib.suppress(Exception):  # a study will say what is wrong
                setup(states[-1], rules, rng)
    met = set[int]()
    for state in states:
        _gather(state, ("", 0), found, met)
    return found


def _gather(value: Any, source: Source, found: dict[Source, list[Any]], met: set[int]) -> None:
    found[source].append(value)
    if id(value) in met or source[1] > DEEPEST or len(met) > MOST_LINES:
        return
    if type(value) in (list, tuple, deque, set, frozenset) or isinstance(value, dict):
        met.add(id(value))
        found[source[0], KEYS] += list(value) if isinstance(value, dict) else []
        for item in value.values() if isinstance(value, dict) else value:
            _gather(item, (source[0], source[1] + 1), found, met)
    elif fields := record_of(value):
        met.add(id(value))
        for name, part in fields.items():
            _gather(part, (name, 0), found, met)
