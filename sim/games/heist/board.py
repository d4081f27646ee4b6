"""Questions about a position that rules, bots and text all ask."""

from sim.games.heist.rules import Rules
from sim.games.heist.state import Seat, State
from sim.games.heist.terms import MAX_DICE, NOBODY, NONE, NOWHERE, OUTSIDE, CrewOut, Feature


def guards_at(s: State, rules: Rules, place: int) -> int:
    return s.guards[place] + (s.patrols & rules.spots[s.mission][place].stops).bit_count()


def guarded_places(s: State) -> int:
    return s.posted | s.patrolled


def guarded(s: State, place: int) -> bool:
    return guarded_places(s) >> place & 1 == 1


def wounded_at(s: State, place: int) -> int:
    """The seats there that the crew can treat."""
    return s.present[place] & s.wounded & ~(0 if s.exposed == NOBODY else 1 << s.exposed)


def windows_from(s: State, rules: Rules, place: int) -> int:
    """Where climbing leads. Nobody climbs where a door stands open."""
    return 0 if s.sealed else rules.spots[s.mission][place].windows & ~s.doors[place]


def target_ways(s: State, rules: Rules, place: int) -> int:
    return s.doors[place] | (windows_from(s, rules, place) if rules.played[s.mission].fits_windows else 0)


def feature_at(s: State, rules: Rules, place: int) -> int:
    """Of a place that someone has entered."""
    return rules.features[s.mission][s.room[place]]


def search_need(s: State, rules: Rules, place: int) -> int:
    return rules.need.clutter if feature_at(s, rules, place) == Feature.CLUTTER else rules.need.search


def unlock_need(s: State, rules: Rules, start: int, end: int) -> int:
    return rules.need.sealed if s.sealed and OUTSIDE in (start, end) else rules.need.unlock


def standing(seat: Seat, rules: Rules) -> bool:
    return seat.wounds < rules.health


def dice_for(seat: Seat, rules: Rules, skill: int) -> int:
    return min(rules.dice + seat.extra_dice[skill], MAX_DICE)


def traitor_hidden(s: State) -> bool:
    return s.has_traitor and s.exposed == NONE


def target_pending(s: State, rules: Rules) -> bool:
    """Whether the target is found, but not yet secured or not yet out. Only then can it come to harm."""
    if s.target == NOWHERE or s.target == OUTSIDE:
        return False
    return s.work > 0 or rules.matrix[s.mission][s.snafu].target_out


def steps_left(s: State, rules: Rules) -> int:
    return (rules.slow_pace if rules.matrix[s.mission][s.snafu].slow else rules.pace) - s.steps


def crew_needed(s: State, rules: Rules) -> int:
    """How many must be outside, once the SNAFU has struck."""
    crew = rules.players - 1 if s.has_traitor else rules.players
    wanted = rules.matrix[s.mission][s.snafu].crew_out
    return crew if wanted == CrewOut.ALL else (crew + 1) // 2 if wanted == CrewOut.HALF else wanted


def crew_outside(s: State, rules: Rules) -> int:
    """A hidden traitor counts, or the game's going on would give it away."""
    return sum(1 for player in range(rules.players) if s.seats[player].place == OUTSIDE and player != s.exposed)


def job_done(s: State, rules: Rules) -> bool:
    if s.target == NOWHERE or s.task_work > 0 or target_pending(s, rules):
        return False
    return crew_outside(s, rules) >= crew_needed(s, rules)
