"""What a designer of Telltaletown wants to know, noted at the end of each game."""

from collections.abc import Sequence

from sim import Measure, Row, Tally, local_ints, members
from sim.games.telltale.play import comes_true, primary_of
from sim.games.telltale.rows import LEADS
from sim.games.telltale.rules import FIRST_SECONDARY, PHASES, PRIMARIES, Rules
from sim.games.telltale.state import PRIMARY, SECONDARY, State

SORTS = ("primary", "secondary")
PHASE_COUNT = len(PHASES)


def keys(rows: Sequence[Row]) -> list[str]:
    return [row.row_key for row in rows]


def primaries(rules: Rules) -> list[str]:
    return [f"{lead}_{fate}" for fate in keys(rules.fates) for lead in LEADS]


def secondaries(rules: Rules) -> list[str]:
    return keys(rules.secondaries)


def guesses_range(rules: Rules) -> tuple[int, int]:
    return 0, len(rules.phase) * rules.players * rules.players * rules.guesses_per_turn


def vetoes_range(rules: Rules) -> tuple[int, int]:
    """All that a table can have: each secondary is achieved once at most, and each objective is guessed once."""
    earned = rules.secondaries_each * rules.reward.secondary + (1 + rules.secondaries_each) * rules.reward.guess
    return 0, sum(rules.vetoes) + rules.players * earned


def points_range(rules: Rules) -> tuple[int, int]:
    from_a_rival = rules.points.primary_guess + rules.secondaries_each * rules.points.secondary_guess
    return 0, rules.secondaries_each * rules.points.secondary + (rules.players - 1) * from_a_rival


def seats(rules: Rules) -> list[str]:
    return [str(player + 1) for player in range(rules.players)]


def rounds(rules: Rules) -> list[str]:
    return [str(played + 1) for played in range(len(rules.phase))]


WIN_PRIMARY = Measure("win.by.primary", "Wins by primary objective", primaries)
WIN_SECONDARY = Measure("win.by.secondary", "Wins by secondary objective", secondaries)
TRUE = Measure(
    "achieved.primary",
    "Primary objectives that came true for their holder",
    primaries,
    unit="% of games in which it was held",
)
ACHIEVED = Measure(
    "achieved.secondary",
    "Secondary objectives that scored for their holder",
    secondaries,
    unit="% of games in which it was held",
)
UNHELD = Measure("unheld.secondary", "Secondary objectives that came about when nobody held them", secondaries)
GENRE = Measure("nobody_wins.genre", "Games that nobody wins, by genre", lambda rules: keys(rules.genres))
INCIDENT = Measure("nobody_wins.incident", "Games that nobody wins, by incident", lambda rules: keys(rules.incidents))
GUESSES = Measure("guess.count", "Guesses in a game", SORTS, share=False, range=guesses_range, unit="guesses")
ACCURACY = Measure("guess.accuracy", "Guesses that were right", SORTS)
CHANCE = Measure("guess.chance", "The same guesses, had a card not yet ruled out been named blindly", SORTS)
BY_SEAT = Measure("guess.seat", "Guesses that were right, by the seat that guessed", seats)
FREE = Measure("guess.free", "Guesses in a game by players with nothing to forfeit", share=False, range=guesses_range)
EXPOSED = Measure("guess.exposed", "Players whose primary objective was guessed")
VETO_ROUND = Measure(
    "veto.round",
    "Vetoes spent in each round",
    rounds,
    share=False,
    range=vetoes_range,
    plot="line",
    across="round",
    unit="vetoes in a game",
)
VETO_PHASE = Measure(
    "veto.phase", "Vetoes spent in each phase", PHASES, share=False, range=vetoes_range, unit="vetoes in a game"
)
UNSPENT = Measure("veto.unspent", "Vetoes that a player ends with", share=False, range=vetoes_range)
KEPT = Measure(
    "veto.wins_holding",
    "Wins by vetoes held as the last round began",
    ("0", "1", "2", "3_or_more"),
    unit="% of games won",
)
DECIDED = Measure(
    "decided",
    "Games in which the lead turned on this",
    ("last_round", "last_turn", "last_guesses", "late_veto"),
    unit="% of games",
)
POINTS = Measure("points", "Points that a player ends with", share=False, range=points_range)
SKIPPED = Measure("skipped_turns", "Turns skipped for want of an action card")

MEASURES = (
    WIN_PRIMARY, WIN_SECONDARY, TRUE, ACHIEVED, UNHELD, GENRE, INCIDENT, GUESSES, ACCURACY, CHANCE, BY_SEAT, FREE,
    EXPOSED, VETO_ROUND, VETO_PHASE, UNSPENT, KEPT, DECIDED, POINTS, SKIPPED,
)  # fmt: skip


def record(s: State, rules: Rules, tally: Tally) -> None:
    tally.note(GENRE, s.winners == 0, s.genre)
    tally.note(INCIDENT, s.winners == 0, s.incident)
    tally.note(SKIPPED, s.ledger.skipped / (len(rules.phase) * rules.players))
    record_objectives(s, rules, tally)
    record_guesses(s, rules, tally)
    record_vetoes(s, rules, tally)
    if s.round == len(rules.phase) and s.teller == rules.players - 1:  # a timeout may have had no finale
        tally.note(DECIDED, s.winners != s.ledger.ahead_before_round, 0)
        tally.note(DECIDED, s.winners != s.ledger.ahead_before_turn, 1)
        tally.note(DECIDED, s.winners != s.ledger.ahead_before_guesses, 2)
        tally.note(DECIDED, s.ledger.late_veto_told, 3)
        for player in range(rules.players):
            tally.note_win(KEPT, player, s.ledger.kept[player])


def record_objectives(s: State, rules: Rules, tally: Tally) -> None:
    dealt = 0
    for player in range(rules.players):
        seat = s.seats[player]
        tally.note_win(WIN_PRIMARY, player, primary_of(seat))
        tally.note(TRUE, comes_true(s, rules, primary_of(seat)), primary_of(seat))
        tally.note(EXPOSED, seat.revealed & PRIMARIES != 0)
        tally.note(POINTS, seat.points)
        dealt |= seat.objectives
        for objective in members(seat.objectives & ~PRIMARIES):
            tally.note_win(WIN_SECONDARY, player, objective - FIRST_SECONDARY)
            tally.note(ACHIEVED, seat.achieved >> objective & 1, objective - FIRST_SECONDARY)
    for objective in members(rules.every_secondary & ~dealt):
        tally.note(UNHELD, s.passed >> objective & 1, objective - FIRST_SECONDARY)


def record_guesses(s: State, rules: Rules, tally: Tally) -> None:
    ledger = s.ledger
    tally.note(FREE, ledger.free_guesses)
    for player in range(rules.players):
        for guess in range(ledger.guesses_by[player]):
            tally.note(BY_SEAT, guess < ledger.right_by[player], player)
    for sought in (PRIMARY, SECONDARY):
        tally.note(GUESSES, ledger.guesses[sought], sought)
        for guess in range(ledger.guesses[sought]):
            tally.note(ACCURACY, guess < ledger.right[sought], sought)
            tally.note(CHANCE, ledger.chance[sought] / ledger.guesses[sought], sought)


def record_vetoes(s: State, rules: Rules, tally: Tally) -> None:
    spent = local_ints(PHASE_COUNT)
    for played, phase in enumerate(rules.phase):
        tally.note(VETO_ROUND, s.ledger.vetoes[played], played)
        spent[phase] += s.ledger.vetoes[played]
    for phase in range(len(spent)):
        tally.note(VETO_PHASE, spent[phase], phase)
    for player in range(rules.players):
        tally.note(UNSPENT, s.seats[player].vetoes)
