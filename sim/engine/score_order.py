"""Refuses a game whose winners go against the order of its scores, since its places would come out upside down."""

from functools import lru_cache
from typing import Final

from sim.backends.base import Needs
from sim.contract.errors import InputError
from sim.engine.arm import Arm
from sim.engine.session import Session

FEWEST: Final = 10
NEARLY_ALL: Final = 0.9
"""Of the games at random in which the winners and the rest differ in score. A score may well be only a rough guide."""


def require_order_of_scores(arm: Arm) -> None:
    game, plan = arm.game, arm.plan
    if plan.mode == "fast" or not game.score or arm.rules.players == 1 or _passed(plan.unit, game.best):
        return
    session, against, decided = Session(plan, 0, needs=Needs(False, False)), 0, 0
    session.run_as(None, whole=True)
    for scores, winners in session.random_games():
        won, lost = (
            [game.score_sign * score for seat, score in enumerate(scores) if winners >> seat & 1 == side]
            for side in (1, 0)
        )
        if won and lost and len(set(scores)) > 1:
            against, decided = against + (max(won) <= min(lost)), decided + 1
    if against >= max(NEARLY_ALL * decided, FEWEST):
        other = "lowest" if game.best == "highest" else "highest"
        raise InputError(
            f"{game.name}: in {against} of {decided} games the winner had the {other} score."
            f' If that is the best, say so with Game(best="{other}"). If not, mend `score`'
        )
    _passed(plan.unit, game.best).append(True)


@lru_cache(maxsize=64)
def _passed(*key: object) -> list[bool]:
    """A study with many arms asks once."""
    return []
