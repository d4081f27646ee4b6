"""A comparison in one sentence."""

import math
from typing import Final

from sim.results import formats
from sim.results.summary import Change
from sim.stats.differences import Differences
from sim.stats.intervals import games_to_settle
from sim.stats.metrics import GAP, STALLS

STRICTER: Final = 1.7
"""About how much wider than the one shown is the interval that significance rests on."""
OTHERS_TOLD: Final = 3
CLOSE_GAP: Final = 0.03
CLOSE_LENGTH: Final = 0.05
"""Of the baseline's length."""


def in_words(pair: Differences, changes: dict[str, Change]) -> str:
    """What moved, and then what did not. A move in length comes first only if players would notice it."""
    length, gap, teams = changes["length.rounds"], changes[GAP], pair.after.metrics.teams
    close = CLOSE_LENGTH * (pair.before.estimate("length.rounds").value or 0)
    parts, games = [], pair.after.totals.games
    if gap.significant:
        parts.append(
            f"the gap between the best and worst seats {_way(gap, 'widens', 'narrows')} by {formats.amount(gap, True)}"
        )
    told = ("win.team.", STALLS, "end.shared", *(["win.bot."] * (len(set(pair.after.metrics.bots)) > 1)))
    told += () if teams else ("win.seat.", "end.none")
    moved = [name for name, change in changes.items() if change.significant and name.startswith(told)]
    for name in sorted(moved, key=lambda name: -abs(changes[name].value or 0))[:OTHERS_TOLD]:
        parts.append(
            f"{_subject(name)} {formats.amount(changes[name], True)} {_way(changes[name], 'more', 'less')} often"
        )
    if length.significant:
        text = f"games get {formats.amount(length, False, 'rounds')} {_way(length, 'longer', 'shorter')}"
        parts.insert(0 if abs(length.value or 0) > close else len(parts), text)
    elif length.value or pair.before.length_varies or pair.after.length_varies:
        parts.append(_steady("game length", length, False, close, games))
    wins = changes.get(f"win.team.{teams[0]}") if teams else None
    if wins and not wins.significant:
        parts.append(_steady(f"the {teams[0]}'s win rate", wins, True, CLOSE_GAP, games))
    elif not wins and not gap.significant:
        parts.append(_steady("seat balance", gap, True, CLOSE_GAP, games))
    return "; ".join(parts)


def _way(change: Change, up: str, down: str) -> str:
    return up if (change.value or 0) > 0 else down


def _steady(subject: str, change: Change, share: bool, close: float, games: int) -> str:
    """For a change that is not significant. Only an interval that stays `close` to zero means unchanged."""
    unit, reach = "points" if share else "rounds", max(-change.low, change.high)
    if change.value is None:
        return f"{subject} cannot be measured"
    if reach > close:
        # It is settled once the interval keeps within `close`, or once the stricter one for significance leaves out 0.
        # Whatever the true change is, one of the two holds at this width.
        room = max(close / (1 + STRICTER), max(change.low, -change.high) / STRICTER)
        advice = formats.would_settle(games_to_settle(games, (change.high - change.low) / 2, room))
        return (
            f"the change in {subject} is not settled, at {formats.stated(change, share, signed=True)} {unit} ({advice})"
        )
    places = formats.decimals(change, share)
    grain = 10 ** -(places + 2 * share)
    limit = formats.number(math.ceil(reach / grain) * grain, share, places).rstrip("%")
    return f"{subject} is unchanged within {limit} {unit}"


def _subject(name: str) -> str:
    phrases = {STALLS: "games stall", "end.shared": "wins are shared", "end.none": "nobody wins"}
    for prefix, phrase in (("win.seat.", "seat {} wins"), ("win.team.", "the {} wins"), ("win.bot.", "{} wins")):
        if name.startswith(prefix):
            return phrase.format(name.removeprefix(prefix))
    return phrases[name]
