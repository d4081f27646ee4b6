"""What a run of Blalil reports beyond wins and lengths."""

import itertools

from sim import Measure, Tally, local_ints, members
from sim.games.blalil.play import scored
from sim.games.blalil.rules import Rules
from sim.games.blalil.scroll import STAGE_NAMES, Stage
from sim.games.blalil.state import CAUSES, FACES, MAX_SEATS, Cause, Face, State


def space_labels(rules: Rules) -> list[str]:
    return [f"{column}.{row + 1}" for column, rows in enumerate(rules.spaces) for row in members(rows)]


def event_columns(rules: Rules) -> dict[str, int]:
    return dict(zip(STAGE_NAMES, itertools.accumulate(rules.steps)))


def points_range(rules: Rules) -> tuple[int, int]:
    return 0, max(map(max, rules.pay))


def card_labels(rules: Rules) -> list[str]:
    return [f"{STAGE_NAMES[stage]}.{row + 1}" for stage, row in rules.cards]


def stage_labels(rules: Rules) -> tuple[str, ...]:
    return STAGE_NAMES[: len(rules.steps)]


def wins_by_card(stage: Stage) -> Measure:
    name = STAGE_NAMES[stage]
    return Measure(
        f"win.by.{name}",
        f"Wins by the {name} card drafted",
        lambda rules: [f"row_{row + 1}" for each, row in rules.cards if each == stage],
    )


SCROLL = Measure(
    "scroll",
    "Games in which Blalil passes through each space",
    space_labels,
    plot="map",
    unit="% of games",
    marks=event_columns,
)
CHANCE = Measure("card.chance", "Games in which each outcome is recorded", card_labels)
EXPECTED = Measure(
    "card.points",
    "Expected points of each card: its chance times its points",
    card_labels,
    share=False,
    range=points_range,
    unit="points",
)
HELD = Measure(
    "card.held_points",
    "Points that each card pays a player who holds it",
    card_labels,
    share=False,
    range=points_range,
    unit="points",
)
DRAFTED = Measure(
    "card.drafted",
    "Copies of each card drafted in a game",
    card_labels,
    share=False,
    range=lambda rules: (0, min(rules.copies, rules.players)),
    unit="copies",
)
BY_PRESCHOOL, BY_CLIQUE, BY_COLLEGE, BY_JOB = (wins_by_card(stage) for stage in Stage)
SHARING = Measure(
    "win.by.shared_cards",
    "Wins by how many of a player's drafted cards a rival also drafted",
    lambda rules: [str(count) for count in range(len(rules.steps) + 1)],
)
SCORES = Measure("card_scores", "Cards that score, by whether a rival holds the same", ("alone", "shared"))
SETTLED = Measure("settled_by", "What settles a tracker", [cause.name.lower() for cause in Cause][:CAUSES])
DIE = Measure("die_decides", "Moves of a tracker that the die decides")
ROLLS = Measure(
    "rolls",
    "Rolls of each face in a game",
    [face.name.lower() for face in Face],
    share=False,
    range=lambda rules: (0, 2 * rules.max_rounds),
    unit="rolls",
)
BOTH = Measure("both_count", "Life events at which two outcomes are recorded")
TRUMPS_USED = Measure("trump.used", "Trumps that are played")
TRUMPS_ALONE = Measure("trump.alone", "Played trumps that meet no other, and so steer")
TRUMP_TIME = Measure(
    "trump.steps_left",
    "Trumps played in a game, by the steps left to the event",
    lambda rules: [str(left + 1) for left in range(max(rules.steps))],
    share=False,
    range=lambda rules: (0, rules.trumps * rules.players * len(rules.steps)),
    plot="line",
    across="steps left",
    unit="trumps in a game",
)
CHANGED = Measure("change.used", "Players who change their card in a stage", stage_labels)
CHANGE_GAIN = Measure(
    "change.gain",
    "Points of a changed card, less the drafted one's",
    stage_labels,
    share=False,
    range=lambda rules: (-points_range(rules)[1], points_range(rules)[1]),
    unit="points",
)
POINTS = Measure(
    "stage.points",
    "Points that a player wins at each event",
    stage_labels,
    share=False,
    range=points_range,
    unit="points",
)
DECISIVE = Measure("stage.decisive", "Games whose winners would differ without this event's points", stage_labels)

MEASURES = (
    SCROLL, CHANCE, EXPECTED, HELD, DRAFTED, BY_PRESCHOOL, BY_CLIQUE, BY_COLLEGE, BY_JOB, SHARING, SCORES, SETTLED,
    DIE, ROLLS, BOTH, TRUMPS_USED, TRUMPS_ALONE, TRUMP_TIME, CHANGED, CHANGE_GAIN, POINTS, DECISIVE,
)  # fmt: skip


def record(s: State, rules: Rules, tally: Tally) -> None:
    record_scroll(s, rules, tally)
    record_votes(s, rules, tally)
    first_label = 0
    for stage in range(len(rules.steps)):
        # An event that a timeout forestalls says nothing about its cards.
        if s.reached[stage]:
            record_cards(s, rules, tally, stage, first_label)
            record_event(s, rules, tally, stage)
        first_label += rules.sections[stage].outcomes.bit_count()
    if s.winners:
        record_wins(s, rules, tally)


def record_scroll(s: State, rules: Rules, tally: Tally) -> None:
    label = 0
    for column in range(len(rules.spaces)):
        for row in members(rules.spaces[column]):
            tally.note(SCROLL, s.log.visited[column] >> row & 1, label)
            label += 1


def record_votes(s: State, rules: Rules, tally: Tally) -> None:
    for cause in range(CAUSES):
        for _ in range(s.log.causes[cause]):
            tally.note_one_of(SETTLED, cause)
            tally.note(DIE, cause == Cause.TIE or cause == Cause.CLASH)
    for face in range(FACES):
        tally.note(ROLLS, s.log.rolls[face], face)
    played = sum(s.log.trumps)
    if s.winners and rules.trumps:
        tally.note(TRUMPS_USED, played / (rules.trumps * rules.players * len(rules.steps)))
    for trump in range(played):
        tally.note(TRUMPS_ALONE, trump < s.log.causes[Cause.TRUMP])
    for left in range(max(rules.steps)):
        tally.note(TRUMP_TIME, s.log.trumps[left], left)


def record_cards(s: State, rules: Rules, tally: Tally, stage: int, label: int) -> None:
    cards = rules.sections[stage].outcomes
    for card in members(cards):
        hit, points = s.reached[stage] >> card & 1, scored(s, rules, stage, card)
        tally.note(CHANCE, hit, label)
        tally.note(EXPECTED, points, label)
        tally.note(DRAFTED, drafters(s, rules, stage, card), label)
        holders = sum(int(s.seats[player].cards[stage] == card) for player in range(rules.players))
        for _ in range(holders):
            tally.note(HELD, points, label)
            tally.note(SCORES, hit, int(holders > 1))
        label += 1


def drafters(s: State, rules: Rules, stage: int, card: int) -> int:
    return sum(int(s.seats[player].drafted[stage] == card) for player in range(rules.players))


def record_event(s: State, rules: Rules, tally: Tally, stage: int) -> None:
    tally.note(BOTH, s.reached[stage].bit_count() > 1)
    without = local_ints(MAX_SEATS)
    for player in range(rules.players):
        seat = s.seats[player]
        points = scored(s, rules, stage, seat.cards[stage])
        without[player] = seat.score - points
        tally.note(POINTS, points, stage)
        tally.note(CHANGED, seat.changed >> stage & 1, stage)
        if seat.changed >> stage & 1:
            tally.note(CHANGE_GAIN, points - scored(s, rules, stage, seat.drafted[stage]), stage)
    if s.winners:
        best = max(without)
        winners = sum(1 << player for player in range(rules.players) if without[player] == best)
        tally.note(DECISIVE, winners != s.winners, stage)


def record_wins(s: State, rules: Rules, tally: Tally) -> None:
    for player in range(rules.players):
        shared = 0
        for stage in range(len(rules.steps)):
            card = s.seats[player].drafted[stage]
            shared += int(drafters(s, rules, stage, card) > 1)
            label = (rules.sections[stage].outcomes & (1 << card) - 1).bit_count()
            if stage == Stage.PRESCHOOL:
                tally.note_win(BY_PRESCHOOL, player, label)
            elif stage == Stage.CLIQUE:
                tally.note_win(BY_CLIQUE, player, label)
            elif stage == Stage.COLLEGE:
                tally.note_win(BY_COLLEGE, player, label)
            else:
                tally.note_win(BY_JOB, player, label)
        tally.note_win(SHARING, player, shared)
