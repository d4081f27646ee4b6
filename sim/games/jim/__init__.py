"""Lives of Jim: race tokens to the centre of a secret home reality. docs/games/jim.md has the rules."""

from sim import Game, Measure, Tally
from sim.games.jim import actions, evaluation, hidden, play, text
from sim.games.jim.rules import Rules
from sim.games.jim.state import Kind, State

CHARACTER = Measure("win.by.character", "Wins by character", lambda rules: text.SUITS[: rules.realities])
OPENING = Measure("win.by.opening", "Wins by opening hand", ("no_pair", "pair"))
HOMES = Measure(
    "win.by.homes",
    "Wins by whether a player's homes are neighbours",
    lambda rules: ("apart", "neighbouring") if rules.share.characters > 1 else (),
)
OPENING_PAIR = Measure("opening_pair", "Opening hands that can connect")


def record(s: State, rules: Rules, tally: Tally) -> None:
    for player in range(rules.players):
        seat = s.seats[player]
        for reality in range(rules.realities):
            if seat.homes >> reality & 1:
                tally.note_win(CHARACTER, player, reality)
        tally.note_win(OPENING, player, int(seat.opening_pair))
        tally.note(OPENING_PAIR, seat.opening_pair)
        if rules.share.characters > 1:
            neighbours = seat.homes << 1 | seat.homes >> rules.realities - 1
            tally.note_win(HOMES, player, int(seat.homes & neighbours != 0))


GAME = Game(
    name="jim",
    summary="Lives of Jim: race tokens to the centre of a secret home",
    players=(2, 4),
    default_players=4,
    rules=Rules,
    state=State,
    setup=play.setup,
    legal=actions.legal,
    sample=actions.sample,
    apply=play.apply,
    max_moves=256,
    kinds=Kind,
    hide=hidden.hide,
    refill=hidden.refill,
    evaluate=evaluation.evaluate,
    measures=(CHARACTER, OPENING, HOMES, OPENING_PAIR),
    record=record,
    describe=text.describe,
    show=text.show,
    caveats=("Bots make no deals, and the heuristic does not bluff about its home.",),
)
