"""`Game(play=...)` as a set-up, legal actions and their effects. This is compiled, and it also runs as plain Python."""

from functools import lru_cache
from typing import Any

from sim.backends.base import Steps
from sim.backends.objects.generators.iterators import Done, kept
from sim.backends.objects.generators.machine import variables_of
from sim.contract.game import AnyGame
from sim.contract.play import OVER, Ask


class Story:
    """In a state's field `__story__`. Its fields are in the order of `words.GENERATOR` and those after it."""

    def __init__(self, generator: Any) -> None:
        self._generator = generator
        self._options: list[Any] = []
        self._is_secret = False


@lru_cache(maxsize=64)
def steps_of(game: AnyGame) -> Steps:
    if not game.play:
        return Steps(game.setup, game.legal, game.apply)
    play, first = game.play, game.setup or _nothing

    def setup(s: Any, rules: Any, rng: Any) -> None:
        first(s, rules, rng)
        s.__story__ = Story(kept(play(s, rules, rng)))
        _go_on(s, rules, None, rng)

    def apply(s: Any, rules: Any, action: Any, rng: Any) -> None:
        _go_on(s, rules, action, rng)

    setup.__wrapped__ = apply.__wrapped__ = play  # type: ignore[attr-defined]
    return Steps(setup, _offer, apply)


def variables_in(state: Any) -> dict[tuple[str, int, str], Any]:
    return variables_of(state.__story__._generator) if state.player >= 0 else {}


def _nothing(s: Any, rules: Any, rng: Any) -> None:
    pass


def _offer(s: Any, rules: Any, moves: Any) -> None:
    for option in s.__story__._options:
        moves.add(option)


def _go_on(s: Any, rules: Any, action: Any, rng: Any) -> None:
    story = s.__story__
    ask = story._generator._resumed(action, None)
    while ask is not Done and s.player >= 0:
        if not isinstance(ask, Ask):
            problem: Exception = TypeError("write `yield Ask(seat, options)` here; or, for a generator, `yield from`")
        elif not (isinstance(ask.seat, int) and 0 <= ask.seat < rules.players):
            problem = ValueError("an Ask's seat must be one of the table's, counted from 0")
        elif not (options := list(ask.options)):
            problem = ValueError("this Ask has no options; add a pass, or do not ask")
        else:
            s.player, story._options, story._is_secret = ask.seat, options, bool(ask.secret)
            return
        ask = story._generator._resumed(None, problem)  # so that it is raised at the author's line
    s.player = min(s.player, OVER)
    story._generator, story._options = None, []
