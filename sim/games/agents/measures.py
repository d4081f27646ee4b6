"""The designer's questions, as figures."""

from collections.abc import Callable

from sim import OVER, Measure, Tally, slug
from sim.games.agents.play import leaders
from sim.games.agents.rules import ENDINGS, GOALS, Bond, Card, Fate, Rules, World
from sim.games.agents.state import DIE_CARDS, NOBODY, State

FIRST_FATE = len(World)
FIRST_BOND = FIRST_FATE + len(Fate)


def each_turn_up_to(most: Callable[[Rules], int]) -> Callable[[Rules], tuple[int, int]]:
    """The range of a count that grows by at most so much in a turn."""
    return lambda rules: (0, min((rules.max_rounds + 1) * rules.players * most(rules), MOST_NOTED))


def most_syncs(rules: Rules) -> int:
    return min(rules.copies[Card.SYNC], rules.plays_per_turn + rules.suspend_limit)


def stages(rules: Rules) -> list[str]:
    return [f"stage_{stage + 1}" for stage in range(rules.stages)]


DOOM = Measure("win.by.doom", "Wins by Doom card", lambda rules: [slug(doom.name) for doom in rules.dooms])
GOAL = Measure("win.by.goal", "Wins by goal on the Doom card", [slug(goal.name) for goal in (*World, *Fate, *Bond)])
ENDING = Measure("ending", "How finished games end", ["_".join(slug(part.name) for part in each) for each in ENDINGS])
WINNING_GOALS = Measure("winning_goals", "Goals that the winner meets", share=False, range=(0, GOALS))
TIE = Measure("tie", "Finished games that needed a tiebreak")
COMEBACK = Measure("comeback", "Tiebreak wins by players who were not in the tie")
TIEBREAK_TURN = Measure(
    "tiebreak_wins",
    "Wins by place in the tiebreak round",
    lambda rules: [f"turn_{turn + 1}" for turn in range(rules.players)],
    plot="line",
    unit="% of tiebreaks won",
)
LAST_CHANGE = Measure(
    "last_change",
    "Where the present stood when the ending last changed",
    lambda rules: ["setup", *stages(rules), "tiebreak"],
    plot="line",
    unit="% of finished games",
)
SETTLED_TURNS = Measure(
    "settled_turns",
    "Turns played after the one that last changed the ending",
    share=False,
    range=each_turn_up_to(lambda rules: 1),
)
LAST_TURN = Measure("last_turn_decides", "Finished games whose very last turn changed the ending")
CHANGER = Measure("last_changer_wins", "Wins by whoever last changed the ending")
CLOSER = Measure("last_stager_wins", "Wins by whoever played the last Stage card")
LEAD_HOLDS = Measure(
    "leader_wins", "Wins by whoever led when the present came to a stage", stages, plot="line", unit="% of games won"
)
SYNCED = Measure(
    "synced",
    "Sync pairs in a game",
    [slug(card.name) for card in Card][:DIE_CARDS],
    share=False,
    range=each_turn_up_to(most_syncs),
    unit="pairs",
)
SYNC_DICE = Measure(
    "synced_dice",
    "Dice changed by Sync pairs in a game",
    share=False,
    range=each_turn_up_to(lambda rules: most_syncs(rules) * rules.stages),
)
TURNS = Measure(
    "turns",
    "Turns in a finished game, after the set-up",
    share=False,
    range=each_turn_up_to(lambda rules: 1),
    unit="turns",
)
HAND = Measure("final_hand", "Cards in a hand at the end", share=False, range=lambda rules: (0, sum(rules.copies)))
DRY_TURNS = Measure("dry_turns", "Turns that begin with too few cards left for the draw")
STALL = Measure(
    "stalled_at", "Games that stall with the present here", lambda rules: [*stages(rules), "tiebreak"], plot="line"
)

MEASURES = (
    DOOM, GOAL, ENDING, WINNING_GOALS, TIE, COMEBACK, TIEBREAK_TURN, LAST_CHANGE, SETTLED_TURNS, LAST_TURN, CHANGER,
    CLOSER, LEAD_HOLDS, SYNCED, SYNC_DICE, TURNS, HAND, DRY_TURNS, STALL,
)  # fmt: skip

MOST_NOTED = 1_000_000
"""A tally takes no more. Only a game with max_actions raised above this can come to it."""


def record(s: State, rules: Rules, tally: Tally) -> None:
    for player in range(rules.players):
        seat = s.seats[player]
        doom = rules.dooms[seat.doom]
        tally.note_win(DOOM, player, seat.doom)
        tally.note_win(GOAL, player, doom.world)
        tally.note_win(GOAL, player, FIRST_FATE + doom.agents)
        tally.note_win(GOAL, player, FIRST_BOND + doom.bond)
        tally.note(HAND, seat.cards)
    for card in range(DIE_CARDS):
        tally.note(SYNCED, min(s.history.synced[card], MOST_NOTED), card)
    tally.note(DRY_TURNS, s.history.dry_turns / max(s.turn, 1))
    tally.note(SYNC_DICE, min(s.history.synced_dice, MOST_NOTED))
    for stage in range(rules.stages + 1):
        tally.note(STALL, s.player != OVER and s.present == stage, stage)
    if s.player == OVER:
        record_ending(s, rules, tally)
        record_timing(s, rules, tally)


def won_by(s: State, seats: int) -> float:
    """The share of the win that these seats took between them."""
    return (s.winners & seats).bit_count() / s.winners.bit_count()


def record_ending(s: State, rules: Rules, tally: Tally) -> None:
    tally.note_one_of(ENDING, s.ending)
    tally.note(WINNING_GOALS, max(rules.goals[s.seats[player].doom][s.ending] for player in range(rules.players)))
    tally.note(TIE, s.history.tied != 0)
    if s.history.tied:
        tally.note(COMEBACK, won_by(s, ~s.history.tied))
        for turn in range(rules.players):
            tally.note_win(TIEBREAK_TURN, (s.history.tiebreak_starter + turn) % rules.players, turn)


def record_timing(s: State, rules: Rules, tally: Tally) -> None:
    past = s.history
    tally.note(TURNS, min(s.turn, MOST_NOTED))
    tally.note_one_of(LAST_CHANGE, past.changed_stage + 1 if past.changed_turn else 0)
    tally.note(SETTLED_TURNS, min(s.turn - past.changed_turn, MOST_NOTED))
    tally.note(LAST_TURN, past.changed_turn == s.turn)
    if past.changed_by != NOBODY:
        tally.note_win(CHANGER, past.changed_by)
    if past.closer != NOBODY:
        tally.note_win(CLOSER, past.closer)
    best = 0
    for stage in range(rules.stages):
        if stage == 0 or past.ending_at[stage] != past.ending_at[stage - 1]:
            best = leaders(s, rules, past.ending_at[stage])
        tally.note(LEAD_HOLDS, won_by(s, best) / best.bit_count(), stage)
