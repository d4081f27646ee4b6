"""Steps through games, and tests each position against the contract."""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, Final, NamedTuple

from sim.backends.abi import Streams, seed_streams
from sim.backends.base import Needs, readable
from sim.backends.equality import differing
from sim.backends.layout import layout_of
from sim.backends.memory import allocate
from sim.backends.routines import CompiledFault
from sim.contract.errors import PlayError
from sim.contract.play import Rng, start_stream
from sim.engine import game_text
from sim.engine.arm import Arm
from sim.engine.session import Session

WELL_KNOWN: Final = 100
"""A view met this often, with no state behind it met only once, is taken to have shown all its states."""
GUESSES: Final = 30
GUESSED_GAMES: Final = 200
LONGEST_GUESS: Final = 1000


class Breach(NamedTuple):
    kind: str
    text: str
    game: int


def changed_fields(a: Any, b: Any) -> str:
    return ", ".join(differing(readable(a)[0], readable(b)[0]))


class Inspector:
    def __init__(self, arm: Arm, seed: int) -> None:
        self.arm, self.seed = arm, seed
        self.session = Session(arm.plan, seed, mode="checked", needs=Needs(True, True))
        self.rng = allocate(layout_of(Rng))
        start_stream(self.rng, 0)
        self.offered: set[int] = set()
        self._behind: dict[tuple[int, Any], Counter[Any]] = defaultdict(Counter)
        self._first_met: dict[tuple[int, Any], int] = {}
        self._views: dict[tuple[int, Any], Any] = {}
        self._blanked: list[int] = []
        self._ever_filled = False

    def positions(self, budget: int) -> Iterator[Breach]:
        """Test about this many positions."""
        session, number, steps = self.session, 0, 0
        while steps < budget:
            session.begin(number)
            steps, last = steps + 1, min(steps + budget // 4, budget)
            while session.state.player >= 0 and steps < last:
                steps += 1
                try:
                    yield from (Breach(kind, text, number) for kind, text in self._position(number, steps))
                except PlayError as error:
                    yield Breach("text", str(error), number)
                session.advance(session.decide())
            number += 1
        yield from self._refills()

    def _position(self, number: int, step: int) -> Iterator[tuple[str, str]]:
        arm, session, s = self.arm, self.session, self.session.state
        untouched = session.signature(s)
        before = session.copy_of(offering=False)
        moves = session.legal()
        self.offered.update(moves)
        if (action := self._repeated(moves)) is not None:
            yield (
                "duplicate_action",
                f"legal lists '{game_text.action_text(arm, s, action)}' twice, which biases every bot",
            )
        if arm.game.sample:
            yield from self._sampler(moves, step)
        if arm.game.evaluate:
            try:
                session.evaluate()
            except CompiledFault as fault:
                yield "evaluation", f"evaluate failed ({fault}); it must give each seat a value from 0 to 1"
        if untouched != session.signature(s):
            yield "changed_state", f"legal, sample or evaluate changed the state ({changed_fields(before, s)})"
        other = step % arm.rules.players
        for seat in {s.player, other} if arm.plan.facts["hides"] else ():
            yield from self._secrets(seat, moves, number)
        if step % 16 == 0:
            self._texts(other, moves[step // 16 % len(moves)])

    def _repeated(self, moves: list[int]) -> int | None:
        first: dict[Any, int] = {}
        for at, action in enumerate(readable(self.session.state, *moves)[1:]):
            with contextlib.suppress(TypeError):  # two like cards that can change are still two cards
                if first.setdefault(action, at) != at:
                    return moves[at]
        return None

    def _sampler(self, moves: list[int], step: int) -> Iterator[tuple[str, str]]:
        session, draws = self.session, 40 * len(moves) if step % 64 == 1 else 1
        drawn = {session.code.sample(session.state, session.rules, session.match.moves, self.rng) for _ in range(draws)}
        session.legal()  # a state on a heap remembers only the actions that were last offered
        if drawn - set(moves):
            yield "sampler", "sample gave an action that legal does not list"
        elif draws > 1 and set(moves) - drawn:
            yield "sampler", "sample never gives one of the legal actions"

    def _secrets(self, seat: int, moves: list[int], number: int) -> Iterator[tuple[str, str]]:
        session, s = self.session, self.session.state
        try:
            seen = session.view(seat)
            whole = session.determinize(seen, seat, self.rng)
            again = session.view(seat, whole)
            same_moves = seat != s.player or session.legal(whole) == moves
        except CompiledFault as fault:
            yield "hidden_information", f"hide or refill failed for seat {seat + 1} ({fault}), or left a broken state"
            return
        sign = session.signature
        if sign(again) != sign(seen) and changed_fields(seen, again):
            yield "hidden_information", f"refill changes what seat {seat + 1} can see ({changed_fields(seen, again)})"
        elif not same_moves or seen.player != s.player:
            yield "hidden_information", f"the legal actions of seat {seat + 1} depend on what it cannot see"
        if not self.arm.game.hide:
            return  # what is declared is refilled by us
        if sign(seen) != sign(s):
            self._blanked.append(number)
            self._ever_filled |= sign(whole) != sign(seen)
        key = seat, sign(seen)
        self._behind[key][sign(s)] += 1
        if self._behind[key].total() == WELL_KNOWN:
            self._views[key] = seen
        self._first_met.setdefault(key, number)

    def broken_guesses(self) -> int:
        """Of GUESSED_GAMES that are played on from a guess at the declared secrets, those in which the rules fail."""
        session, streams, broken = self.session, allocate(layout_of(Streams)), 0
        for number in range(GUESSED_GAMES):
            session.begin(number)
            for _ in range(number % 20):
                if session.state.player >= 0:
                    session.advance(session.decide())
            if (seat := session.state.player) >= 0:
                guess = session.determinize(session.view(seat), seat, self.rng)
                seed_streams(streams, session.rules.players, number, number)
                session.code.play_out(guess, session.rules, streams, session.match.moves, LONGEST_GUESS)
                broken += guess.broken
        return broken

    def _refills(self) -> Iterator[Breach]:
        """Under random play every state that fits a view turns up, so a refill that never does is impossible."""
        if self._blanked and not self._ever_filled:
            yield Breach("hidden_information", "refill never fills in what hide blanks", self._blanked[0])
        for (seat, view), states in self._behind.items():
            if states.total() >= WELL_KNOWN and min(states.values()) > 4 and set(self.arm.specs) == {"random"}:
                seen = self._views[seat, view]
                guesses = [self.session.determinize(seen, seat, self.rng) for _ in range(GUESSES)]
                strange = [guess for guess in guesses if self.session.signature(guess) not in states]
                if len(strange) > GUESSES // 5:
                    fields = changed_fields(seen, strange[0])
                    text = f"refill gives seat {seat + 1} states that never occur in play (look at {fields})"
                    yield Breach("hidden_information", text, self._first_met[seat, view])

    def _texts(self, seat: int, action: int) -> None:
        session = self.session
        after = session.copy_of()
        session.code.apply(after, session.rules, action, self.rng)
        secret = not session.is_told(action) and seat != session.state.player
        self._word(session.state, after, action)
        try:
            self._word(session.view(seat), session.view(seat, after), -1 if secret else action)
        except PlayError as error:
            hint = f"That is in the view of seat {seat + 1}, with the secrets blanked; add --seat {seat + 1}"
            raise PlayError(f"{error}. {hint} to the replay") from error

    def _word(self, old: Any, new: Any, action: int) -> None:
        game_text.position_text(self.arm, old)
        game_text.outcome_text(self.arm, old, new, action)
        if action >= 0:
            game_text.action_text(self.arm, old, action)
