"""Steps through games, and tests each position against the contract."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, Final, NamedTuple

from sim.compiler.layout import layout_of
from sim.contract.errors import PlayError
from sim.contract.play import Rng, start_stream
from sim.engine.arm import Arm
from sim.engine.memory import allocate
from sim.engine.routines import CompiledFault
from sim.engine.session import Session
from sim.results import game_text

WELL_KNOWN: Final = 100
"""A view met this often, with no state behind it met only once, is taken to have shown all its states."""
GUESSES: Final = 30


class Breach(NamedTuple):
    kind: str
    text: str
    game: int


def changed_fields(a: Any, b: Any) -> str:
    return ", ".join(name for name in a._layout.fields if repr(getattr(a, name)) != repr(getattr(b, name)))


class Inspector:
    def __init__(self, arm: Arm, seed: int) -> None:
        self.arm, self.seed = arm, seed
        self.session = Session(arm.plan, seed, mode="checked")
        self.rng = allocate(layout_of(Rng))
        start_stream(self.rng, 0)
        self.offered: set[int] = set()
        self._behind: dict[tuple[int, bytes], Counter[bytes]] = defaultdict(Counter)
        self._first_met: dict[tuple[int, bytes], int] = {}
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
        before = allocate(arm.plan.state, bytes(s._bytes))
        moves = session.legal()
        self.offered.update(moves)
        if len(set(moves)) < len(moves):
            action = Counter(moves).most_common(1)[0][0]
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
        if before._bytes != s._bytes:
            yield "changed_state", f"legal, sample or evaluate changed the state ({changed_fields(before, s)})"
        other = step % arm.rules.players
        for seat in {s.player, other} if arm.game.hide else ():
            yield from self._secrets(seat, moves, number)
        if step % 16 == 0:
            self._texts(other, moves[step // 16 % len(moves)])

    def _sampler(self, moves: list[int], step: int) -> Iterator[tuple[str, str]]:
        session, draws = self.session, 40 * len(moves) if step % 64 == 1 else 1
        drawn = {session.code.sample(session.state, session.rules, session.match.moves, self.rng) for _ in range(draws)}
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
        if again._bytes != seen._bytes:
            yield "hidden_information", f"refill changes what seat {seat + 1} can see ({changed_fields(seen, again)})"
        elif not same_moves or seen.player != s.player:
            yield "hidden_information", f"the legal actions of seat {seat + 1} depend on what hide blanks"
        if seen._bytes != s._bytes:
            self._blanked.append(number)
            self._ever_filled |= whole._bytes != seen._bytes
        key = seat, bytes(seen._bytes)
        self._behind[key][bytes(s._bytes)] += 1
        self._first_met.setdefault(key, number)

    def _refills(self) -> Iterator[Breach]:
        """Under random play every state that fits a view turns up, so a refill that never does is impossible."""
        if self._blanked and not self._ever_filled:
            yield Breach("hidden_information", "refill never fills in what hide blanks", self._blanked[0])
        for (seat, view), states in self._behind.items():
            if states.total() >= WELL_KNOWN and min(states.values()) > 4 and set(self.arm.specs) == {"random"}:
                seen = allocate(self.arm.plan.state, view)
                guesses = [self.session.determinize(seen, seat, self.rng) for _ in range(GUESSES)]
                strange = [guess for guess in guesses if bytes(guess._bytes) not in states]
                if len(strange) > GUESSES // 5:
                    fields = changed_fields(seen, strange[0])
                    text = f"refill gives seat {seat + 1} states that never occur in play (look at {fields})"
                    yield Breach("hidden_information", text, self._first_met[seat, view])

    def _texts(self, seat: int, action: int) -> None:
        arm, session = self.arm, self.session
        after = allocate(arm.plan.state, bytes(session.state._bytes))
        session.code.apply(after, session.rules, action, self.rng)
        secret = game_text.is_secret(arm, action) and seat != session.state.player
        for old, new, shown in (
            (session.state, after, True),
            (session.view(seat), session.view(seat, after), not secret),
        ):
            game_text.position_text(arm, old)
            game_text.outcome_text(arm, old, new, action if shown else -1)
            if shown:
                game_text.action_text(arm, old, action)
