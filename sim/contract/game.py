"""The declaration that ties a game's parts together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Generic, TypeVar

from sim.contract.measures import MAX_MEASURES, Measure, Tally
from sim.contract.play import MAX_KINDS, MAX_MOVES, Moves, Rng
from sim.contract.records import MAX_PLAYERS, Array, BaseState
from sim.contract.rules import BaseRules

S = TypeVar("S", bound=BaseState)
R = TypeVar("R", bound=BaseRules)


@dataclass(frozen=True, kw_only=True, eq=False)
class Game(Generic[S, R]):
    """A game. Its file names it `GAME`. Every function is compiled, but for the three that give text."""

    name: str
    summary: str = ""
    players: tuple[int, int] = (2, 2)
    """The fewest and the most."""
    default_players: int = 0
    """The fewest, if not given."""
    rules: type[R]
    state: type[S]

    setup: Callable[[S, R, Rng], None] | None = None
    legal: Callable[[S, R, Moves], None]
    apply: Callable[[S, R, int, Rng], None]
    max_moves: int = 64
    """The most legal actions in any position."""
    kinds: type[IntEnum] | None = None
    """The kinds of action, numbered from 0. Without them every action is a `move`."""
    teams: type[IntEnum] | None = None
    """The teams, numbered from 0. Every seat starts in team 0."""
    counts_rounds: bool = False
    """Whether the game advances `s.round` itself. If not, a round ends when the turn passes to a lower seat."""

    hide: Callable[[S, R, int], None] | None = None
    """Blank everything that the seat cannot see."""
    refill: Callable[[S, R, int, Rng], None] | None = None
    """Fill the blanks of the seat's view at random, consistently with what it shows."""
    secret: Sequence[int] = ()
    """The kinds of action that the other seats are not told of."""

    evaluate: Callable[[S, R, Array[float]], None] | None = None
    """Estimate each seat's share of the win, from 0 to 1, in a game that is still going."""
    sample: Callable[[S, R, Rng], int] | None = None
    """A uniformly random legal action, found faster than by listing them all."""
    features: Callable[[S, R, Array[float]], None] | None = None
    """Set up to 128 numbers that help the learned bot, from the view of the seat to move. It reads the state anyway."""

    measures: Sequence[Measure] = ()
    record: Callable[[S, R, Tally], None] | None = None
    """Note the measures of a game that has ended."""

    describe: Callable[[S, R, int], str] | None = None
    """The action that `s.player` is about to take, in words. Like `outcome` and `show`, it must work on a view."""
    outcome: Callable[[S, S, R, int], str] | None = None
    """What an action led to, such as a die roll or a card drawn, from the states before and after it.

    The action is -1 if it is a secret from whoever is watching.
    """
    show: Callable[[S, R], str] | None = None
    """The position as lines of text."""
    caveats: Sequence[str] = ()
    """What the simulation cannot tell about this game, for the report."""

    def __post_init__(self) -> None:
        problem = self._problem()
        if problem:
            raise ValueError(f"Game(name={self.name!r}): {problem}")
        for slot, measure in enumerate(self.measures):
            measure.slot = slot

    def _problem(self) -> str:
        fewest, most = self.players
        if not 1 <= fewest <= most <= MAX_PLAYERS or not fewest <= self.usual_players <= most:
            return f"players must be (fewest, most) within 1 to {MAX_PLAYERS}, with default_players between them"
        if not (issubclass(self.rules, BaseRules) and issubclass(self.state, BaseState)):
            return "rules must extend BaseRules, and state must extend BaseState"
        if not 1 <= self.max_moves < MAX_MOVES:
            return f"max_moves must be 1 to {MAX_MOVES - 1}; split a larger choice into several small ones"
        for what, members, limit in (("kinds", self.kinds, MAX_KINDS), ("teams", self.teams, MAX_PLAYERS)):
            if members and (len(members) > limit or list(members) != list(range(len(members)))):
                return f"{what} must be an IntEnum of at most {limit} members, numbered 0, 1, 2 and so on"
        if (self.hide is None) != (self.refill is None):
            return "hide and refill go together: give both or neither"
        if bool(self.measures) != (self.record is not None):
            return "measures and record go together: give both or neither"
        if len(self.measures) > MAX_MEASURES:
            return f"there can be at most {MAX_MEASURES} measures"
        if any(measure.slot not in (-1, slot) for slot, measure in enumerate(self.measures)):
            return "a Measure that two games share must have the same place in both lists"
        return ""

    @property
    def usual_players(self) -> int:
        return self.default_players or self.players[0]

    @property
    def kind_names(self) -> list[str]:
        return [kind.name.lower() for kind in self.kinds] if self.kinds else ["move"]

    @property
    def team_names(self) -> list[str]:
        return [team.name.lower() for team in self.teams or ()]
