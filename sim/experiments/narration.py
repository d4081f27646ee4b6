"""One game in words, move by move: watched, or played by a person."""

import io
import sys
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Final, Literal, get_args

from sim.backends.base import Needs, printed
from sim.backends.routines import CompiledFault
from sim.contract.errors import InputError, PlayError, unknown
from sim.engine import game_text
from sim.engine.arm import Arm
from sim.engine.faults import diagnose
from sim.engine.session import Session
from sim.learning.explanation import Explainer

WEIGHTS_SHOWN: Final = 6
MOST_STEPS: Final = 150
MOST_LETTERS: Final = 300_000
"""Of a game on a page."""

Boards = Literal["action", "turn", "round", "end"]
Ask = Callable[[list[str]], int]


def steps_of(arm: Arm, seed: int, number: int) -> list[str]:
    """A game by turns, each of which begins with its board."""
    steps, letters, begun = [""], 0, False
    for line in replay(arm, seed, number, boards="turn"):
        opens = line.startswith(("\n", "    |"))
        if opens and begun:
            steps.append("")
        begun = not opens and (begun or line.startswith("  seat"))
        steps[-1], letters = steps[-1] + line.lstrip("\n") + "\n", letters + len(line)
        if len(steps) > MOST_STEPS or letters > MOST_LETTERS:
            steps[-1] += "The game goes on. Its command shows all of it."
            break
    return steps


def replay(
    arm: Arm,
    seed: int,
    number: int,
    *,
    explain: bool = False,
    boards: Boards = "round",
    plain: bool = False,
    seat: int | None = None,
    ask: Ask | None = None,
    ended: Callable[[Any], None] | None = None,
) -> Iterator[str]:
    """The lines of a game. With a `seat` (from 0), they hold only what it sees; with `ask`, a person plays it.

    `ended` is given its last state.
    """
    if not 0 <= number < 2**62:
        raise InputError(f"--game {number}: games are numbered from 0")
    if boards not in get_args(Boards):
        raise InputError(unknown("time to draw the board", boards, get_args(Boards)))
    if seat is not None and not 0 <= seat < arm.rules.players:
        raise InputError(f"--seat {seat + 1}: there are seats 1 to {arm.rules.players}")
    needs = arm.plan.needs if arm.plan.needs.memory else Needs(False, seat is not None or arm.plan.needs.thorough)
    session = Session(arm.plan, seed, mode="plain" if plain else None, needs=needs)
    is_heard = arm.spec.prints and not plain and seat is None  # what it prints may be a secret
    in_python = Session(arm.plan, seed, mode="plain", needs=Needs(False, False)) if is_heard else None
    printed.set(sys.stdout if plain else None)  # for debugging, a bot's too
    try:
        yield from _Narrator(arm, session, seat, explain, boards, ask, in_python).lines(seed, number)
        if ended:
            ended(session.state)
    except CompiledFault as fault:
        error = PlayError(f"the game failed: {fault}") if ask else diagnose(arm, seed, number)
        raise error from error.__cause__
    finally:
        printed.set(None)


@dataclass
class _Narrator:
    arm: Arm
    session: Session
    seat: int | None
    explain: bool
    boards: Boards
    ask: Ask | None
    in_python: Session | None
    """The same game, for what it prints."""

    def printing(self, step: str, given: int) -> list[str]:
        """Take a step, and give what the game prints in it."""
        getattr(self.session, step)(given)
        if self.in_python is None:
            return []
        token = printed.set(text := io.StringIO())
        try:
            getattr(self.in_python, step)(given)
        except Exception as error:
            raise PlayError(f"the game fails as plain Python, with {error!r}; see it with --plain") from error
        finally:
            printed.reset(token)
        return [f"    {line}" for line in text.getvalue().splitlines()]

    def seen(self) -> Any:
        return self.session.copy_of() if self.seat is None else self.session.view(self.seat)

    def board(self, s: Any) -> str:
        return textwrap.indent(game_text.position_text(self.arm, s), "    | ", lambda line: True).replace(" \n", "\n")

    def lines(self, seed: int, number: int) -> Iterator[str]:
        arm, session = self.arm, self.session
        opening = self.printing("begin", number)
        seats = range(arm.rules.players)
        names = [
            "you" if self.ask and seat == self.seat else arm.entrants[session.match.seated[seat]] for seat in seats
        ]
        yield f"{arm.game.name}, seed {seed}, game {number}: " + ", ".join(f"seat {n + 1} {names[n]}" for n in seats)
        yield from opening
        actions, last_round, last_player = 0, 0, -1
        while session.state.player >= 0:
            s = session.state
            if s.round != last_round:
                yield f"\nRound {s.round}"
            due = {"action": True, "turn": s.player != last_player, "round": s.round != last_round, "end": False}
            if due[self.boards] or (self.ask and s.player == self.seat):
                yield self.board(self.seen())
            last_round, last_player, actions = s.round, s.player, actions + 1
            yield from self.step(s.player)
        yield "\n" + self.board(session.state if self.ask else self.seen())  # players then show their cards
        if arm.game.score and not arm.game.show:
            yield f"Scores: {game_text.scores_text(arm, session.state)}."
        yield game_text.ending_text(arm, session.state, actions)
        session.count()

    def step(self, player: int) -> Iterator[str]:
        arm, session, before = self.arm, self.session, self.seen()
        weights: dict[int, float] = {}
        reasons: list[str] = []
        if self.ask and player == self.seat:
            moves = session.legal()
            action = moves[self.ask([game_text.action_text(arm, before, move) for move in moves])]
        else:
            explainer = Explainer(session, player) if self.explain and self.seat in (None, player) else None
            action = session.decide()
            weights = session.weights() if explainer else {}
            reasons = explainer.reasons(action) if explainer and weights else []
        hidden = self.seat not in (None, player) and not session.is_told(action)
        yield f"  seat {player + 1}: {'a secret choice' if hidden else game_text.action_text(arm, before, action)}"
        for place, move in enumerate(sorted(weights, key=lambda move: (-weights[move], move != action))):
            if place < WEIGHTS_SHOWN or move == action:
                yield f"      {weights[move]:10.3f}  {game_text.action_text(arm, before, move)}"
        if reasons:
            yield f"      what weighed most: {'; '.join(reasons)}"
        yield from self.printing("advance", action)
        # What follows a secret choice is told from the two views alone.
        outcome = game_text.outcome_text(arm, before, self.seen(), -1 if hidden else action)
        if outcome:
            yield textwrap.indent(outcome, "      → ")
