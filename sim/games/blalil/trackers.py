"""How trackers move: by a step, by the die, and onto a life event."""

from sim import Rng, copy
from sim.games.blalil.rules import Rules
from sim.games.blalil.scroll import next_row
from sim.games.blalil.state import NEWER, OLDER, Cause, Face, State, Tracker


def steps_left(s: State, rules: Rules, tracker: Tracker) -> int:
    return rules.sections[s.stage].steps - tracker.step


def roll(rules: Rules, tracker: Tracker, rng: Rng) -> int:
    """Leaving out BACK at the start of a stage is the same as rolling it again."""
    die = rules.die
    forward = die.up + die.down + die.diverge
    side = rng.below(forward + (die.back if tracker.step else 0))
    if side < die.up + die.down:
        return Face.UP if side < die.up else Face.DOWN
    return Face.DIVERGE if side < forward else Face.BACK


def step(tracker: Tracker, rules: Rules, down: bool) -> None:
    row = next_row(tracker.row, down, rules.rows)
    tracker.trail = tracker.trail << 1 | int(row > tracker.row)
    tracker.row = row
    tracker.step += 1


def step_back(tracker: Tracker) -> None:
    tracker.row += -1 if tracker.trail & 1 else 1
    tracker.trail >>= 1
    tracker.step -= 1


def move(tracker: Tracker, rules: Rules, face: int) -> None:
    if face == Face.BACK:
        step_back(tracker)
    else:
        step(tracker, rules, face == Face.DOWN)


def move_all(s: State, rules: Rules) -> None:
    """Carry out the verdicts. A tracker that diverges goes up, and of all the trackers the newest two stay."""
    older, newer = s.trackers[OLDER], s.trackers[NEWER]
    splits = 0
    for index in range(s.live):
        verdict = s.verdicts[index]
        if verdict.cause != Cause.NOTHING:
            if verdict.face == Face.DIVERGE:
                splits |= 1 << index
            else:
                move(s.trackers[index], rules, verdict.face)
    if splits == 1 << OLDER | 1 << NEWER:
        # Both originals go up and are removed, which leaves the two that they sent down.
        step(older, rules, True)
        step(newer, rules, True)
    elif splits == 1 << OLDER and s.live == 2:
        # The original is itself the oldest, so only the one that it sent down joins the other.
        step(older, rules, True)
        older.step, newer.step = newer.step, older.step
        older.row, newer.row = newer.row, older.row
        older.trail, newer.trail = newer.trail, older.trail
    elif splits:
        if s.live == 2:
            copy(older, newer)
        else:
            copy(newer, older)
        step(older, rules, False)
        step(newer, rules, True)
        s.live = 2
