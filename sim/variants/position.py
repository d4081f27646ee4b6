"""A position to build by hand: for a test of the rules, or for a study to start from."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from sim.contract.errors import InputError
from sim.contract.play import TIMEOUT, Rng, start_stream
from sim.engine.start import Moves, Start, blank_state
from sim.variants.arms import player_counts
from sim.variants.rules import build_rules
from sim.variants.syntax import players_of, settings_of
from sim.variants.variant import Target, Variant, load_variant


class Position:
    """A game just after its set-up, as ordinary Python objects. Change `state` as you like.

    As the target of a study, every game starts from `state`. With `seen_by`, a seat counted from 0, what that seat
    cannot see is dealt afresh for each game.
    """

    def __init__(
        self,
        target: Target,
        *,
        players: int | None = None,
        set: Mapping[str, Any] | None = None,
        seed: int = 0,
        seen_by: int | None = None,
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
        self._rng = Rng()
        start_stream(self._rng, seed)
        self.state: Any = blank_state(self._game, count)
        if self._game.setup:
            self._game.setup(self.state, self.rules, self._rng)

    def legal(self) -> list[Any]:
        """The actions of the seat to move; none if the game is over."""
        moves: Any = Moves()
        if self.state.player >= 0:
            self._game.legal(self.state, self.rules, moves)
        return list(moves)

    def apply(self, action: Any, dice: Iterable[Any] | None = None) -> None:
        """Take a legal action. `dice` has what each call of `rng.roll`, `below`, `fraction` or `choice` is to give."""
        s, offered = self.state, self.legal()
        if action not in offered:
            raise InputError(f"{action!r} is not legal here; the legal actions are {offered}")
        rng, before = self._rng if dice is None else _Loaded(list(dice), self._rng), s.player
        self._game.apply(s, self.rules, offered[offered.index(action)], rng)
        if isinstance(rng, _Loaded) and rng.left:
            raise InputError(f"{action!r} did not use the dice {rng.left}")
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
        start = Start(self.state, self.rules.players, self.seen_by)
        return replace(self._variant, word="POSITION.py", label=f"{self._variant.label} from a position", start=start)

    def __repr__(self) -> str:
        return str(self._game.show(self.state, self.rules)) if self._game.show else repr(self.state)


class _Loaded(Rng):
    """Gives chosen results. A shuffle stays random."""

    def __init__(self, results: list[Any], fair: Rng) -> None:
        self.left, self._fair = results, fair

    def _take(self, call: str, is_possible: Any) -> Any:
        if not self.left:
            raise InputError(f"there are too few dice: rng.{call} has none left")
        if not is_possible(self.left[0]):
            raise InputError(f"rng.{call} cannot give {self.left[0]!r}")
        return self.left.pop(0)

    def below(self, bound: int) -> int:
        return int(self._take(f"below({bound})", range(bound).__contains__))

    def roll(self, sides: int) -> int:
        return int(self._take(f"roll({sides})", range(1, sides + 1).__contains__))

    def fraction(self) -> float:
        return float(self._take("fraction()", lambda result: 0 <= result < 1))

    def choice(self, items: Any) -> Any:
        return items[list(items).index(self._take(f"choice({list(items)})", list(items).__contains__))]

    def shuffle(self, items: Any) -> None:
        self._fair.shuffle(items)
