"""The cards that a game's set-up deals, from running it as plain Python."""

import contextlib
import itertools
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
    met, waiting = set[int](), [(state, ("", 0)) for state in states]
    for value, (name, depth) in itertools.islice(waiting, MOST_LINES):
        found[name, depth].append(value)
        if id(value) not in met and depth <= DEEPEST:
            met.add(id(value))
            waiting += _parts(value, name, depth)
    return found


def _parts(value: Any, name: str, depth: int) -> list[tuple[Any, Source]]:
    if isinstance(value, dict):
        keys = [(key, (name, KEYS)) for key in value if type(key) is str]
        return keys + [(item, (name, depth + 1)) for item in value.values()]
    if type(value) in (list, tuple, deque, set, frozenset):
        return [(item, (name, depth + 1)) for item in value]
    return [(part, (field, 0)) for field, part in record_of(value).items()]
