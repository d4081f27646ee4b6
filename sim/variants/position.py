"""A position to build by hand: for a test of the rules, or for a study to start from."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from sim.backends.choice import plain_steps
from sim.contract.errors import InputError
from sim.contract.play import TIMEOUT, Rng, start_stream
from sim.engine.start import Moves, Start, blank_state
from sim.engine.variables import secret_variables
from sim.variants.arms import player_counts
from sim.variants.rules import build_rules
from sim.variants.syntax import players_of, settings_of
from sim.variants.variant import Target, Variant, load_variant


class Position:
    """A game just after its set-up, as ordinary Python objects. Change `state` as you like.

    As the target of a study, every game starts from `state`. With `seen_by`, a seat counted from 0, what that seat
    cannot see is dealt afresh for each game. `actions` are taken at once, with `dice` for the set-up and all of them.
    """

    def __init__(
        self,
        target: Target,
        *,
        players: int | None = None,
        set: Mapping[str, Any] | None = None,
        seed: int = 0,
        seen_by: int | None = None,
        actions: Iterable[Any] = (),
        dice: Iterable[Any] | None = None,
    ) -> None:
        variant = load_variant(target).changed(settings_of(set or {}))
        count = player_counts(replace(variant, players=players_of(players)) if players else variant)[0]
        self._variant, self._game, self.seen_by = replace(variant, players=(count,)), variant.source.game, seen_by
        fewest, most = self._game.players
        if not fewest <= count <= most:
            raise InputError(f"{self._game.name} takes {fewest} to {most} players, not {count}")
        self.rules: Any = build_rules(
            self._game.rules, count, [s for s in variant.settings if not s.key.startswith("bot.")]
        )
        self._rng, self._steps = _Loaded(seed, dice), plain_steps(self._game, prints=True)
        self._taken: list[int] = []
        """The place of each action among its options."""
        self.state: Any = blank_state(self._game, count)
        self._steps.setup(self.state, self.rules, self._rng)
        for action in actions:
            self._advance(action)
        self._rng.finish("the position")

    def legal(self) -> list[Any]:
        """The actions of the seat to move; none if the game is over."""
        moves: Any = Moves()
        if self.state.player >= 0:
            self._steps.legal(self.state, self.rules, moves)
        return list(moves)

    def apply(self, action: Any, dice: Iterable[Any] | None = None) -> None:
        """Take a legal action. `dice` has what each call of `rng.roll`, `below`, `fraction` or `choice` is to give."""
        self._rng.left = None if dice is None else list(dice)
        try:
            self._advance(action)
            self._rng.finish(repr(action))
        finally:
            self._rng.left = None

    def _advance(self, action: Any) -> None:
        s, offered, before = self.state, self.legal(), self.state.player
        if action not in offered:
            raise InputError(f"{action!r} is not legal here; the legal actions are {offered}")
        self._taken.append(offered.index(action))
        self._steps.apply(s, self.rules, offered[self._taken[-1]], self._rng)
        if s.player >= 0:
            s.round += not self._game.counts_rounds and (s.player < before or self.rules.players == 1)
            s.player = TIMEOUT if s.round > self.rules.max_rounds else s.player

    @property
    def winners(self) -> list[int]:
        """Their seats, counted from 0."""
        return [seat for seat in range(self.rules.players) if self.state.winners >> seat & 1]

    def _as_variant(self) -> Variant:
        if self.state.player < 0:
            raise InputError("the game is over in this position, so no study can start from it")
        if self.seen_by is not None and not 0 <= self.seen_by < self.rules.players:
            raise InputError(f"seen_by={self.seen_by}: give a seat, counted from 0")
        doubts = secret_variables(self._game, self.rules, self.state, self._taken)
        start = Start(self.state, self.rules.players, self.seen_by, doubts)
        return replace(self._variant, word="POSITION.py", label=f"{self._variant.label} from a position", start=start)

    def __repr__(self) -> str:
        return str(self._game.show(self.state, self.rules)) if self._game.show else repr(self.state)


class _Loaded(Rng):
    """Gives chosen results, unless `left` is None. A shuffle stays random."""

    def __init__(self, seed: int, results: Iterable[Any] | None) -> None:
        self.left, self._fair = None if results is None else list(results), Rng()
        start_stream(self._fair, seed)

    def finish(self, what: str) -> None:
        left, self.left = self.left, None
        if left:
            raise InputError(f"{what} did not use the dice {left}")

    def _take(self, name: str, is_possible: Any, *args: Any) -> Any:
        if self.left is None:
            return getattr(self._fair, name)(*args)
        call = f"rng.{name}({', '.join(map(str, args))})"
        if not self.left:
            raise InputError(f"there are too few dice: {call} has none left")
        if not is_possible(self.left[0]):
            raise InputError(f"{call} cannot give {self.left[0]!r}")
        return self.left.pop(0)

    def below(self, bound: int) -> int:
        return int(self._take("below", range(bound).__contains__, bound))

    def roll(self, sides: int) -> int:
        return int(self._take("roll", range(1, sides + 1).__contains__, sides))

    def fraction(self) -> float:
        return float(self._take("fraction", lambda result: 0 <= result < 1))

    def choice(self, items: Any) -> Any:
        if self.left is None:
            return self._fair.choice(items)
        return items[list(items).index(self._take("choice", list(items).__contains__, list(items)))]

    def shuffle(self, items: Any) -> None:
        self._fair.shuffle(items)
