"""Quantum Entanglement Agents: bend a story of twelve dice toward a secret ending.

docs/games/agents.md has the rules.
"""

from sim import Game
from sim.games.agents import actions, evaluation, hidden, measures, play, text
from sim.games.agents.rules import Rules
from sim.games.agents.state import MAX_SEATS, Kind, State

GAME = Game(
    name="agents",
    summary="Quantum Entanglement Agents: bend a story toward a secret ending",
    players=(2, MAX_SEATS),
    default_players=4,
    rules=Rules,
    state=State,
    setup=play.setup,
    legal=actions.legal,
    sample=actions.sample,
    apply=play.apply,
    max_moves=actions.MOST_MOVES,
    kinds=Kind,
    hide=hidden.hide,
    refill=hidden.refill,
    evaluate=evaluation.evaluate,
    measures=measures.MEASURES,
    record=measures.record,
    describe=text.describe,
    outcome=text.outcome,
    show=text.show,
    caveats=(
        "The story sheet, the thresholds and the card counts are invented, and every figure depends on them.",
        "The heuristic moves time on even when it is losing. Players who refuse to can stall: see the staller bot.",
        "Bots make no deals, and the heuristic does not bluff about its Doom card or aim plays at a rival.",
    ),
)
