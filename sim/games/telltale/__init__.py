"""Telltaletown: steer a shared story toward secret objectives. docs/games/telltale.md has the rules."""

from sim import Game
from sim.games.telltale import actions, evaluation, hidden, measures, opening, play, text
from sim.games.telltale.rows import MAX_CHARACTERS, MAX_PLACES
from sim.games.telltale.rules import Rules
from sim.games.telltale.state import MAX_SEATS, Kind, State

GAME = Game(
    name="telltale",
    summary="Telltaletown: steer a shared story toward secret objectives",
    players=(3, MAX_SEATS),
    default_players=4,
    rules=Rules,
    state=State,
    setup=opening.setup,
    legal=actions.legal,
    sample=actions.sample,
    apply=play.apply,
    max_moves=MAX_CHARACTERS * MAX_PLACES,
    kinds=Kind,
    counts_rounds=True,
    hide=hidden.hide,
    refill=hidden.refill,
    evaluate=evaluation.evaluate,
    measures=measures.MEASURES,
    record=measures.record,
    describe=text.describe,
    outcome=text.outcome,
    show=text.show,
    caveats=(
        "Bots tell no stories, so the quality of the story is not measured.",
        "Pushing a fate stands in for narrating it. The pushes, the points and most cards are invented.",
        "Bots read only the pieces, pushes and vetoes. People also hear the story, which can betray or hide more.",
        "How often nobody wins depends on how keenly players spoil each other's fates: vary the bots' spite.",
    ),
)
