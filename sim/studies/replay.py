"""One game, move by move: watched, or played by a person."""

import textwrap
from collections.abc import Callable, Iterator
from typing import Any, Final, Literal, get_args

from sim.contract.errors import InputError, PlayError, unknown
from sim.engine import game_text
from sim.engine.arm import Arm
from sim.engine.execution.runner import Runner
from sim.engine.faults import diagnose
from sim.engine.match import ROW_FIELDS
from sim.engine.routines import CompiledFault
from sim.engine.series import Series
from sim.engine.session import Session
from sim.stats.columns import ENDINGS
from sim.stats.totals import Ints
from sim.studies.common.metrics import estimates_of
from sim.studies.common.options import Options
from sim.studies.common.play import play_games

PICKS: Final = ("longest", "shortest", "typical", "deadlock", "timeout", "shared", "none")
PICK_AMONG: Final = 10_000
WEIGHTS_SHOWN: Final = 6

Boards = Literal["action", "turn", "round", "end"]
Ask = Callable[[list[str]], int]


def pick_game(arm: Arm, pick: str, options: Options, runner: Runner) -> int:
    """The number of the first game of this sort. Length is in actions, and a typical game has the median length."""
    if pick not in PICKS:
        raise InputError(unknown("pick", pick, PICKS))
    first_of_length: dict[int, int] = {}

    def note(rows: Ints) -> None:
        for number, actions in rows[:, [ROW_FIELDS.index("game"), ROW_FIELDS.index("actions")]].tolist():
            first_of_length.setdefault(actions, number)

    series = Series(arm, options.base_seed, on_rows=None if pick in ENDINGS else note)
    play_games(runner, [series], options.games_for([arm], PICK_AMONG))
    if runner.interrupted:
        raise KeyboardInterrupt
    estimates = estimates_of(series)
    if pick in ENDINGS:
        if not estimates.estimate(f"end.{pick}").value:
            raise InputError(f"none of the first {series.totals.games:,} games ended in '{pick}'; try more --games")
        return int(series.totals.examples[ENDINGS.index(pick)])
    median = estimates.estimate("length.actions.median").value or 0
    typical = min(first_of_length, key=lambda length: abs(length - median))
    return first_of_length[{"longest": max(first_of_length), "shortest": min(first_of_length)}.get(pick, typical)]


def game_to_show(arm: Arm, game: int | None, pick: str | None, plain: bool, options: Options, runner: Runner) -> int:
    """The number of the game that was asked for. Its bots are then compiled and trained."""
    if pick and game is not None:
        raise InputError("give --game or --pick, not both")
    number = pick_game(arm, pick, options, runner) if pick else game or 0
    if not plain:
        arm.plan.compile()
    runner.prepare([arm.plan])
    return number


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
) -> Iterator[str]:
    """The lines of a game. With a `seat` (from 0), they hold only what it sees; with `ask`, a person plays it."""
    if not 0 <= number < 2**62:
        raise InputError(f"--game {number}: games are numbered from 0")
    if boards not in get_args(Boards):
        raise InputError(unknown("time to draw the board", boards, get_args(Boards)))
    if seat is not None and not 0 <= seat < arm.rules.players:
        raise InputError(f"--seat {seat + 1}: there are seats 1 to {arm.rules.players}")
    session = Session(arm.plan, seed, mode="plain" if plain else None)
    try:
        yield from _Narrator(arm, session, seat, explain, boards, ask).lines(seed, number)
    except CompiledFault as fault:
        error = PlayError(f"the game failed: {fault}") if ask else diagnose(arm, seed, number)
        raise error from error.__cause__


class _Narrator:
    def __init__(
        self, arm: Arm, session: Session, seat: int | None, explain: bool, boards: Boards, ask: Ask | None
    ) -> None:
        self.arm, self.session, self.seat, self.explain, self.boards, self.ask = (
            arm,
            session,
            seat,
            explain,
            boards,
            ask,
        )

    def seen(self) -> Any:
        return self.session.copy_of() if self.seat is None else self.session.view(self.seat)

    def board(self, s: Any) -> str:
        return textwrap.indent(game_text.position_text(self.arm, s), "    | ", lambda line: True).replace(" \n", "\n")

    def lines(self, seed: int, number: int) -> Iterator[str]:
        arm, session = self.arm, self.session
        session.begin(number)
        seats = range(arm.rules.players)
        names = ["you" if self.ask and seat == self.seat else arm.specs[session.match.seated[seat]] for seat in seats]
        yield f"{arm.game.name}, seed {seed}, game {number}: " + ", ".join(f"seat {n + 1} {names[n]}" for n in seats)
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
        yield "\n" + self.board(session.state)
        yield game_text.ending_text(arm, session.state, actions)
        session.count()

    def step(self, player: int) -> Iterator[str]:
        arm, session, before = self.arm, self.session, self.seen()
        weights: dict[int, float] = {}
        if self.ask and player == self.seat:
            moves = session.legal()
            action = moves[self.ask([game_text.action_text(arm, before, move) for move in moves])]
        else:
            action = session.decide()
            weights = session.weights() if self.explain and self.seat in (None, player) else {}
        hidden = self.seat not in (None, player) and game_text.is_secret(arm, action)
        yield f"  seat {player + 1}: {'a secret choice' if hidden else game_text.action_text(arm, before, action)}"
        for move in sorted(weights, key=lambda move: -weights[move])[:WEIGHTS_SHOWN]:
            yield f"      {weights[move]:10.3f}  {game_text.action_text(arm, before, move)}"
        session.advance(action)
        # What follows a secret choice is told from the two views alone.
        outcome = game_text.outcome_text(arm, before, self.seen(), -1 if hidden else action)
        if outcome:
            yield textwrap.indent(outcome, "      → ")
