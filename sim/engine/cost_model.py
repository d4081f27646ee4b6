"""About how long a game's own code takes, judged by the memory that it uses and never by the clock.

Such code may be a thousand times as slow as a small game's, and a budget must allow for that alike on every machine.
"""

import contextlib
import weakref
from dataclasses import replace
from typing import Final

from sim.backends.base import Needs
from sim.backends.routines import CompiledFault
from sim.engine.arm import Arm, Player
from sim.engine.plan import AgentPlan, Plan
from sim.engine.session import Session

SECONDS_A_BYTE: Final = 4e-10
ACTIONS: Final = 300

_known: "weakref.WeakKeyDictionary[object, dict[int, float]]" = weakref.WeakKeyDictionary()


def work_per_action(arm: Arm, player: Player | None) -> float:
    """In seconds, with this bot of the game's own in every seat; or of the rules alone. 0 if it uses no memory."""
    if player and player.generic:
        return 0.0
    agent = next((bot for bot in arm.plan.bots if player and bot.seat_key.startswith(f"{player.spec} ")), None)
    return work_of(arm.plan, agent)


def work_of(plan: Plan, agent: AgentPlan | None) -> float:
    known, key = _known.setdefault(agent.unit if agent else plan.unit, {}), len(plan.agents)
    if plan.prepared.observing_cost and key not in known:
        plain = replace(
            agent or plan.agents[0],
            guide=None,
            model=None,
            uniform=agent is None,
            observes=False,
            forbidden=0,
            menus=None,
        )
        session = Session(replace(plan, agents=(plain,) * len(plan.agents), rotations=1), 0, needs=Needs(False, False))
        number, before = 0, session.store.garbage  # setting the table may have played games
        with contextlib.suppress(CompiledFault):  # the study will come to it
            for _ in range(ACTIONS):
                if not number or session.state.player < 0:
                    session.begin(number := number + 1)
                else:
                    session.advance(session.decide())
        known[key] = SECONDS_A_BYTE * (session.store.garbage - before) / ACTIONS
    return known.get(key, 0.0)
