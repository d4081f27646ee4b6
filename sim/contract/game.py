"""The declaration that ties a game's parts together."""

import ast
import inspect
import linecache
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Final, Generic, Literal, TypeVar

from sim.contract.counts import Counted, Event, Trait
from sim.contract.decks import Deck
from sim.contract.measures import MAX_MEASURES, Measure, Tally
from sim.contract.play import MAX_KINDS, MAX_MOVES, Ask, Moves, Rng
from sim.contract.records import MAX_PLAYERS, Array, BaseState
from sim.contract.rules import BaseRules

S = TypeVar("S", bound=BaseState)
R = TypeVar("R", bound=BaseRules)

MOST_MEGABYTES: Final = 4096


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
    play: Callable[[S, R, Rng], Generator[Ask, Any, Any]] | None = None
    """The whole game, after any `setup`, as a generator that yields an `Ask` for each decision."""
    legal: Callable[[S, R, Moves[Any]], None] | None = None
    apply: Callable[[S, R, Any, Rng], None] | None = None
    """These two take the place of `play`."""
    max_moves: int = 64
    """The most legal actions in any position of a game of numbers and arrays. Any other game may have 1,023."""
    max_megabytes: int = 64
    """For the lists and other objects that one call of a function makes."""
    kinds: type[IntEnum] | None = None
    """The kinds of packed actions, numbered from 0. An action that is a name or a tuple has its kind from its name."""
    teams: type[IntEnum] | None = None
    """The teams, numbered from 0. Every seat starts in team 0."""
    deck: Deck[Any] | None = None
    """If the players bring their own."""
    counts_rounds: bool = False
    """Whether the game advances `s.round` itself. If not, a round ends when the turn passes to a lower seat."""

    hide: Callable[[S, R, int], None] | None = None
    """Blank everything that the seat cannot see. With `refill`, it takes the place of Hidden and Private fields."""
    refill: Callable[[S, R, int, Rng], None] | None = None
    """Fill the blanks of the seat's view at random, consistently with what it shows."""
    secret: Sequence[int | str] = ()
    """The kinds of action that the other seats are not told of."""

    evaluate: Callable[[S, R, Array[float]], None] | None = None
    """Estimate each seat's share of the win, from 0 to 1, in a game that is still going."""
    sample: Callable[[S, R, Rng], Any] | None = None
    """A uniformly random legal action, found faster than by listing them all."""
    features: Callable[[S, R, Array[float]], None] | None = None
    """Set up to 128 numbers that help the learned bot, from the view of the seat to move. It reads the state anyway."""

    score: Callable[[S, R, int], float] | None = None
    """A seat's points so far."""
    best: Literal["highest", "lowest"] = "highest"
    """Which score is the best."""
    aim: Literal["win", "score"] | None = None
    """What the generic bots play for. If not given: the score when alone at the table, and else the win."""
    traits: Sequence[Trait] = ()
    events: Sequence[Event] = ()
    measures: Sequence[Measure] = ()
    record: Callable[[S, R, Tally], None] | None = None
    """Note the measures of a game that has ended."""

    describe: Callable[[S, R, Any], str] | None = None
    """The action that `s.player` is about to take, in words. Like `outcome` and `show`, it must work on a view."""
    outcome: Callable[[S, S, R, Any], str] | None = None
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
        if self.play and _sets_round(self.play):
            object.__setattr__(self, "counts_rounds", True)
        for slot, measure in enumerate(self.measures):
            measure.slot = slot
        for slot, counted in enumerate(self.counted):
            counted.slot = slot

    def _problem(self) -> str:
        if not isinstance(self.players, tuple | list) or len(self.players) != 2:
            return "players is the fewest and the most, as in players=(2, 2)"
        fewest, most = self.players
        if not 1 <= fewest <= most <= MAX_PLAYERS or not fewest <= self.usual_players <= most:
            return f"players must be (fewest, most) within 1 to {MAX_PLAYERS}, with default_players between them"
        if not (issubclass(self.rules, BaseRules) and issubclass(self.state, BaseState)):
            return "rules must extend BaseRules, and state must extend BaseState"
        if bool(self.play) == bool(self.legal) or bool(self.play) == bool(self.apply):
            return "give either play, or both legal and apply"
        if self.play and not inspect.isgeneratorfunction(self.play):
            return "play must be a function with a `yield Ask(seat, options)` or a `yield from` in it"
        if self.play and (self.hide or self.sample):
            return "a game with play takes no hide, refill or sample; declare its secrets with Hidden and Private"
        if not 1 <= self.max_moves < MAX_MOVES:
            return f"max_moves must be 1 to {MAX_MOVES - 1}; split a larger choice into several small ones"
        for what, members, limit in (("kinds", self.kinds, MAX_KINDS), ("teams", self.teams, MAX_PLAYERS)):
            if members and (len(members) > limit or list(members) != list(range(len(members)))):
                return f"{what} must be an IntEnum of at most {limit} members, numbered 0, 1, 2 and so on"
        if (self.hide is None) != (self.refill is None):
            return "hide and refill go together: give both or neither"
        if bool(self.measures) != (self.record is not None):
            return "measures and record go together: give both or neither"
        if max(len(self.measures), len(self.counted)) > MAX_MEASURES:
            return f"there can be at most {MAX_MEASURES} measures, and as many traits and events"
        if any(measure.slot not in (-1, slot) for slot, measure in enumerate(self.measures)):
            return "a Measure that two games share must have the same place in both lists"
        if any(each.slot not in (-1, slot) for slot, each in enumerate(self.counted)):
            return "a Trait or an Event that two games share must have the same place in both"
        if self.aim not in (None, "win", "score") or (self.aim == "score" and not self.score):
            return 'aim must be "win", or else "score" in a game that has one'
        if self.best not in ("highest", "lowest") or (self.best == "lowest" and not self.score):
            return 'best must be "highest", or else "lowest" in a game that has a score'
        if not 1 <= self.max_megabytes <= MOST_MEGABYTES:
            return f"max_megabytes must be 1 to {MOST_MEGABYTES:,}"
        return ""

    @property
    def counted(self) -> list[Counted]:
        return [*self.events, *self.traits]

    @property
    def score_sign(self) -> int:
        """What a score is multiplied by, so that more is better."""
        return -1 if self.best == "lowest" else 1

    @property
    def usual_players(self) -> int:
        return self.default_players or self.players[0]

    @property
    def kind_names(self) -> list[str]:
        return [kind.name.lower() for kind in self.kinds] if self.kinds else ["move"]

    @property
    def team_names(self) -> list[str]:
        return [team.name.lower() for team in self.teams or ()]


def _sets_round(play: Any) -> bool:
    """Whether the file of this function assigns to a `round`, other than in an `__init__`."""
    tree = ast.parse("".join(linecache.getlines(play.__code__.co_filename, play.__globals__)))
    starts = {node for each in ast.walk(tree) if getattr(each, "name", "") == "__init__" for node in ast.walk(each)}
    stores = (each for each in ast.walk(tree) if isinstance(getattr(each, "ctx", None), ast.Store))
    return any(getattr(each, "attr", "") == "round" and each not in starts for each in stores)


AnyGame = Game[Any, Any]
