"""The figures that the heist game adds to a report."""

from sim import Measure, Tally, first_bit
from sim.games.heist.rules import Rules
from sim.games.heist.state import Loss, State, Team
from sim.games.heist.terms import CHARTED_TURNS, NOBODY, NONE, PLACES, Chit
from sim.games.heist.turns import traitors


def room_labels(rules: Rules) -> list[str]:
    return [f"{each.name}.{room}" for each in rules.contents for room in each.room_names]


def role_labels(rules: Rules) -> list[str]:
    return [name for role, name in enumerate(rules.role_names) if rules.in_play >> role & 1]


def mission_role_labels(rules: Rules) -> list[str]:
    return [f"{each.name}.{rules.role_names[role]}" for each in rules.contents for role in sorted(each.roles)]


MISSION = Measure("win.by.mission", "The crew's wins by mission", lambda rules: [each.name for each in rules.contents])
SNAFU = Measure("win.by.snafu", "The crew's wins once each SNAFU has struck", room_labels, plot="matrix")
ROLE = Measure(
    "win.by.role", "The crew's wins with each role at the table, over the missions that offer it", role_labels
)
WITH_ROLE = Measure("role.present", "The crew's wins with a role, by mission", mission_role_labels, plot="none")
WITHOUT_ROLE = Measure("role.absent", "The crew's wins without a role, by mission", mission_role_labels, plot="none")
LOSS = Measure(
    "loss", "Why crews lost, as shares of their losses", [loss.name.lower() for loss in Loss], unit="% of losses"
)
STRUCK = Measure("snafu_struck", "Games in which the target was found and a SNAFU struck")
TRAITOR = Measure(
    "traitor", "Of games with a traitor: it won, the crew won, it was exposed", ("wins", "beaten", "exposed")
)
DETECTION = Measure(
    "detection.turn",
    "Detection after each turn, in games that lasted so long",
    [str(turn + 1) for turn in range(CHARTED_TURNS)],
    share=False,
    range=lambda rules: (0, rules.top_level),
    plot="line",
    across="turn",
    unit="mean detection",
)
RISE = Measure(
    "detection.rise",
    "Change in detection over a turn, by the level that it began at",
    lambda rules: [str(level) for level in range(rules.top_level + 1)],
    share=False,
    range=lambda rules: (-rules.top_level, rules.top_level),
    plot="line",
    across="detection as the turn began",
    unit="mean change",
)
TOPPED = Measure("detection.topped", "Games that ended with detection at the top of its track")
RISKS = Measure(
    "risky_actions",
    "Fourth actions taken in a game",
    share=False,
    range=lambda rules: (0, min(rules.max_rounds * rules.players * rules.risky_actions, 1_000_000)),
)
LOOKS = Measure(
    "search",
    "Chits seen up to the first sight of the target, if it came",
    ("chits", "guards"),
    share=False,
    range=(0, PLACES),
    unit="chits",
)
HIDING = Measure("target_room", "Where the target was dealt, as shares of a mission's games", room_labels, plot="none")

MEASURES = (
    MISSION, SNAFU, ROLE, WITH_ROLE, WITHOUT_ROLE, LOSS, STRUCK, TRAITOR, DETECTION, RISE, TOPPED, RISKS, LOOKS, HIDING
)  # fmt: skip


def record(s: State, rules: Rules, tally: Tally) -> None:
    won = s.winners != 0 and s.team[first_bit(s.winners)] == Team.CREW
    tally.note(MISSION, won, s.mission)
    tally.note(STRUCK, s.snafu != NONE)
    tally.note(RISKS, min(s.risks, 1_000_000))
    if s.snafu != NONE:
        tally.note(SNAFU, won, s.mission * PLACES + s.snafu)
    if s.loss != NONE:
        tally.note_one_of(LOSS, s.loss)
    if s.has_traitor:
        tally.note(TRAITOR, s.winners & traitors(s, rules) != 0, 0)
        tally.note(TRAITOR, won, 1)
        tally.note(TRAITOR, s.exposed != NOBODY, 2)
    record_roles(s, rules, tally, won)
    record_search(s, tally)
    record_detection(s, rules, tally)


def record_roles(s: State, rules: Rules, tally: Tally, won: bool) -> None:
    offered = absent = rules.offered[s.mission]
    first = sum(rules.offered[mission].bit_count() for mission in range(s.mission))
    for player in range(rules.players):
        role = 1 << s.seats[player].role
        tally.note(ROLE, won, (rules.in_play & role - 1).bit_count())
        tally.note(WITH_ROLE, won, first + (offered & role - 1).bit_count())
        absent ^= role
    while absent:
        role = absent & -absent
        tally.note(WITHOUT_ROLE, won, first + (offered & role - 1).bit_count())
        absent ^= role


def record_search(s: State, tally: Tally) -> None:
    if s.sighted:
        tally.note(LOOKS, s.looks, 0)
        tally.note(LOOKS, s.guard_looks, 1)
    room = s.snafu
    if room == NONE:
        room = sum(s.room[place] for place in range(PLACES) if s.chit[place] == Chit.TARGET)
    for each in range(PLACES):
        tally.note(HIDING, each == room, s.mission * PLACES + each)


def record_detection(s: State, rules: Rules, tally: Tally) -> None:
    tally.note(TOPPED, s.detection == rules.top_level)
    level = rules.start_detection
    for turn in range(min(s.turn, CHARTED_TURNS)):
        tally.note(DETECTION, s.chart[turn], turn)
        tally.note(RISE, s.chart[turn] - level, level)
        level = s.chart[turn]
