"""The declaration of a bot."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from sim.contract.play import MAX_KINDS, Moves, Rng
from sim.contract.rules import RuleGroup, Slot, rule

T = TypeVar("T")


def remember(kind: type[T]) -> T:
    """Give a bot a private record, zeroed before each game: `memory = remember(Beliefs)` in its parameters."""
    return cast(T, Slot(kind))


class BaseParams(RuleGroup):
    """What every bot's parameters begin with. A bot's functions receive its parameters as `me`."""

    mistakes: float = rule(0.0, "Share of actions taken at random, as a casual player would", 0, 1)
    forbid: tuple[str, ...] = rule(
        (), "Avoided unless nothing else is legal: KIND, or KIND.NAME for one card (a+b)", most=MAX_KINDS
    )

    seat = remember(int)
    """The seat that the bot holds in this game, from 0."""
    forbidden = remember(int)
    """`forbid`, as one bit for each kind."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Bot:
    """A way of playing. The game's bot named `heuristic` is its default, and guides the rollouts of `mcts`."""

    name: str
    summary: str = ""
    choose: Callable[[Any, Any, Any, Moves[Any], Rng], Any]
    """`choose(view, rules, me, moves, rng)` returns one of the moves. `view` is the state as its seat sees it."""
    params: type[BaseParams] = BaseParams
    preset: Mapping[str, object] = field(default_factory=dict)
    """Parameters that differ from their defaults. Several styles of play can so share one `choose`."""
    observe: Callable[[Any, Any, Any, Any], None] | None = None
    """`observe(view, rules, me, action)` is told of each action that is not secret, just before it is taken."""
    version: int = 1
    """Raise it when the bot's play changes. Gate baselines record it."""
    cost: float | Callable[[Any], float] = 1.0
    """About how many times as long as a simple heuristic it takes to decide; or a function from `me` to that.

    It sizes the studies that choose their own number of games.
    """
