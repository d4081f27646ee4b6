"""Blalil: vote a young monster's life toward the outcomes that you hold. docs/games/blalil.md has the rules."""

from sim import Game
from sim.games.blalil import evaluation, hidden, measures, play, text
from sim.games.blalil.rules import Rules
from sim.games.blalil.state import MAX_SEATS, Kind, State

GAME = Game(
    name="blalil",
    summary="Blalil: vote a young monster's life toward your secret cards",
    players=(2, MAX_SEATS),
    default_players=4,
    rules=Rules,
    state=State,
    setup=play.setup,
    legal=play.legal,
    sample=play.sample,
    apply=play.apply,
    kinds=Kind,
    counts_rounds=True,
    hide=hidden.hide,
    refill=hidden.refill,
    secret=(Kind.DRAFT, Kind.UP, Kind.DOWN, Kind.CHANGE, Kind.TRUMP),
    evaluate=evaluation.evaluate,
    measures=measures.MEASURES,
    record=measures.record,
    describe=text.describe,
    outcome=text.outcome,
    show=text.show,
    caveats=(
        "The scroll and the points are invented, so replace them before trusting a figure about a card.",
        "Bots make no deals, and the heuristic plays for its own points: it neither bluffs nor blocks a leader.",
        "A drafter learns only which outcomes are sold out. Someone who looks through the pile learns more.",
    ),
)
