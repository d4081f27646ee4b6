"""The heist game: a crew finds its target, and then something goes wrong. docs/games/heist.md has the rules."""

from sim import Game
from sim.games.heist import actions, evaluation, hidden, measures, play, text
from sim.games.heist.rules import FEWEST, Rules
from sim.games.heist.state import Kind, State, Team
from sim.games.heist.terms import MAX_SEATS

GAME = Game(
    name="heist",
    summary="The heist game: find the target together, then survive the SNAFU",
    players=(FEWEST, MAX_SEATS),
    default_players=4,
    rules=Rules,
    state=State,
    setup=play.setup,
    legal=actions.legal,
    sample=actions.sample,
    apply=play.apply,
    max_moves=actions.MAX_MOVES,
    kinds=Kind,
    teams=Team,
    hide=hidden.hide,
    refill=hidden.refill,
    secret=(Kind.KEEP_FAITH, Kind.SABOTAGE),
    evaluate=evaluation.evaluate,
    measures=measures.MEASURES,
    record=measures.record,
    describe=text.describe,
    outcome=text.outcome,
    show=text.show,
    caveats=(
        "Nearly all the content is invented, so the figures describe these sheets and not the designer's own.",
        "Bots do not talk. They suspect a traitor from the trouble that follows its turns, not from where it walks.",
    ),
)
