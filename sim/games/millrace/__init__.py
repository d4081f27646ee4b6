"""Millrace: a deck-builder for two, in which every card is a row of a sheet.

docs/games/millrace.md has the rules.
"""

from sim import Game
from sim.games.millrace import hidden, measures, play, text
from sim.games.millrace.rules import MAX_CARDS, Rules
from sim.games.millrace.state import Kind, State

GAME = Game(
    name="millrace",
    summary="Millrace: build a deck that buys the most land",
    rules=Rules,
    state=State,
    setup=play.setup,
    legal=play.legal,
    apply=play.apply,
    max_moves=MAX_CARDS + 1,
    kinds=Kind,
    counts_rounds=True,
    score=play.score,
    hide=hidden.hide,
    refill=hidden.refill,
    measures=measures.MEASURES,
    record=measures.record,
    describe=text.describe,
    outcome=text.outcome,
    show=text.show,
    caveats=("Each written bot follows one plan, so a card that none of them buys is not thereby weak.",),
)
