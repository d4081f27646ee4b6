"""A game in words, with a plain wording for games that give none of their own."""

from typing import Any

from sim.compiler.layout import layout_of
from sim.contract.errors import PlayError
from sim.contract.play import DEADLOCK, KIND_SHIFT, OVER, unpack
from sim.contract.records import BaseState
from sim.engine.arm import Arm


def _authors(function: Any, *args: Any) -> str:
    try:
        return str(function(*args))
    except Exception as error:
        raise PlayError(f"{function.__name__}() failed: {type(error).__name__}: {error}") from error


def action_text(arm: Arm, s: Any, action: int) -> str:
    if arm.game.describe:
        return _authors(arm.game.describe, s, arm.rules, action)
    if not arm.game.kinds:
        return f"move {action}"
    kind, *details = unpack(action)
    while len(details) > 1 and details[-1] == 0:
        details.pop()
    return " ".join([arm.game.kind_names[kind], *map(str, details)])


def outcome_text(arm: Arm, before: Any, after: Any, action: int) -> str:
    return _authors(arm.game.outcome, before, after, arm.rules, action) if arm.game.outcome else ""


def position_text(arm: Arm, s: Any) -> str:
    if arm.game.show:
        return _authors(arm.game.show, s, arm.rules)
    own = [name for name in arm.plan.state.fields if name not in layout_of(BaseState).fields]
    return "\n".join(f"{name}: {getattr(s, name)!r}" for name in own)


def is_secret(arm: Arm, action: int) -> bool:
    return action >> KIND_SHIFT in arm.game.secret


def ending_text(arm: Arm, s: Any, actions: int) -> str:
    when = f"after {actions:,} actions, in round {min(s.round, arm.rules.max_rounds):,}"
    if s.player != OVER:
        return f"Deadlock {when}: nobody can act." if s.player == DEADLOCK else f"Timeout {when}."
    seats = [seat for seat in range(arm.rules.players) if s.winners >> seat & 1]
    if not seats:
        return f"Nobody wins, {when}."
    who = f"seat{'s' * (len(seats) > 1)} {', '.join(str(seat + 1) for seat in seats)}"
    if arm.game.teams:
        teams = dict.fromkeys(arm.game.team_names[s.team[seat]] for seat in seats)
        return f"A win for {' and '.join(teams)} ({who}), {when}."
    return f"{who.capitalize()} {'share the win' if len(seats) > 1 else 'wins'}, {when}."
