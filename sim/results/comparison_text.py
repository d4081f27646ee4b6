"""A comparison in words: what was changed, and what that did."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import Any, Final

from sim.results import formats
from sim.results.labels import named
from sim.results.summary import ArmSummary, Change, Comparison, Summary
from sim.stats.intervals import games_to_settle
from sim.stats.metrics import FIRST_PLAYER, GAP, STALLS

STRICTER: Final = 1.7
"""About how much wider than the one shown is the interval that significance rests on."""
OUTCOMES_TOLD: Final = 3
OTHERS_TOLD: Final = 3
SAME_GAMES: Final = "nothing changes: the games are the same"
CHANGES_TOLD: Final = 12
LONGEST_NAME: Final = 60
_FINGERPRINTS: Final = ("game code", "the sheets")
CLOSE_GAP: Final = 0.03
CLOSE_LENGTH: Final = 0.05
"""Of the baseline's length."""


def what_changed(comparison: Comparison, most: int = CHANGES_TOLD) -> str:
    changes = [
        key if key in _FINGERPRINTS else f"{key}: {formats.shown(old)} → {formats.shown(new)}"
        for key, (old, new) in comparison.changes.items()
    ]
    return "; ".join(changes[:most]) + f"; and {len(changes) - most} more" * (len(changes) > most) or "nothing"


def name_for(changes: Mapping[str, tuple[Any, Any]]) -> str:
    """A label for a variant that has none but its game's."""
    parts = [
        f"other {key.split()[-1]}" if key in _FINGERPRINTS else f"{key}={formats.shown(new)}"
        for key, (_, new) in changes.items()
    ]
    if len(";".join(parts)) <= LONGEST_NAME:
        return ";".join(parts) or "unchanged"
    groups = Counter(key.split(".")[0] for key in changes)
    names = [name + f" ({count} changes)" * (count > 1) for name, count in groups.items()]
    return ", ".join(names[:2]) + f" and {len(names) - 2} more" * (len(names) > 2)


def repeats_others(metric: str) -> bool:
    """The seats' wins say where they place, and a mean score says how its quantiles move."""
    return metric.startswith("grid.seat.place.") or (
        metric.startswith("score.") and metric.endswith((".median", ".p95"))
    )


def in_words(about: Summary, before: ArmSummary, after: ArmSummary, changes: Mapping[str, Change]) -> str:
    """What moved most, and then what did not. `about` has the game's measures."""
    if any(name in changes for name in about.focus):
        return _of_those_asked(about, before, changes, min(before.games, after.games))
    length, gap, games = changes["length.rounds"], changes[GAP], min(before.games, after.games)
    close = CLOSE_LENGTH * (before.metrics["length.rounds"].value or 0)
    teams = [name for name in changes if name.startswith("win.team.")]
    outcomes = ("win.team.", STALLS, "end.shared", *["win.bot."] * (len(set(after.bots)) > 1))
    outcomes += () if teams else ("win.seat.", "end.none")
    moved = largest_first(about, before, changes)
    own = [name for name in moved if about.measure_of(name) or name.startswith(("uses.", "tension."))]
    own = [name for name in own if not repeats_others(name)]
    own.sort(key=lambda name: getattr(about.measure_of(name), "plot", "none") == "none")
    told = [*[name for name in moved if name.startswith(outcomes)][:OUTCOMES_TOLD], *own[:OTHERS_TOLD]]
    told += [name for name in (GAP, "length.rounds") if name in moved]
    told += [FIRST_PLAYER] * (FIRST_PLAYER in moved and not any(name.startswith("win.seat.") for name in told))
    parts = [
        _move(about, name, changes[name], name in own) for name in [each for each in moved if each in told] or moved[:1]
    ]
    if len(own) > OTHERS_TOLD:
        parts.append(f"{formats.plural(len(own) - OTHERS_TOLD, 'smaller figure')} of the game's own moved too")
    if not length.significant and (length.value or any(len(arm.lengths["rounds"]) > 1 for arm in (before, after))):
        parts.append(_steady("mean game length", length, "rounds", close, games))
    if teams and not changes[teams[0]].significant:
        parts.append(
            _steady(
                f"the {teams[0].removeprefix('win.team.')}'s win rate", changes[teams[0]], "points", CLOSE_GAP, games
            )
        )
    elif not teams and not gap.significant and not any(name.startswith("win.seat.") for name in told):
        parts.append(_steady("seat balance", gap, "points", CLOSE_GAP, games))
    return "; ".join(parts)


def _of_those_asked(about: Summary, before: ArmSummary, changes: Mapping[str, Change], games: int) -> str:
    moved = largest_first(about, before, changes)
    told = [name for name in moved if name in about.focus][:OUTCOMES_TOLD]
    parts = [_move(about, name, changes[name], False) for name in told]
    if not told:
        asked = [name for name in about.focus if name in changes]
        name = max(asked, key=lambda name: abs(changes[name].value or 0))
        share = about.is_share(name)
        close = CLOSE_GAP if share else CLOSE_LENGTH * abs(before.metrics[name].value or 1)
        parts.append(_steady(f"“{named(about, name)}”", changes[name], "points" * share, close, games))
    if others := len(moved) - len(told):
        parts.append(f"{formats.plural(others, 'other figure')} moved")
    return "; ".join(parts)


def largest_first(about: Summary, before: ArmSummary, changes: Mapping[str, Change]) -> list[str]:
    """The metrics that moved beyond chance."""
    moved = [name for name, change in changes.items() if change.significant]
    return sorted(moved, key=lambda name: -_size(about, name, changes[name], before))


def _size(about: Summary, name: str, change: Change, before: ArmSummary) -> float:
    """The least that it surely is. A mean that doubles counts as a share that moves by a quarter.

    The uses of an action count for less, since they mostly follow the length of the game.
    """
    sure = max(change.low, -change.high, 0) / (10 if name.startswith("uses.") else 1)
    return sure if about.is_share(name) else min(sure / max(abs(before.metrics[name].value or 0), 1), 1) / 4


def _move(about: Summary, name: str, change: Change, own: bool) -> str:
    amount = formats.amount(change, about.is_share(name), "rounds" * name.startswith("length.rounds"))
    if name == GAP:
        return f"the gap between the best and worst seats {_way(change, 'widens', 'narrows')} by {amount}"
    if name == "length.rounds":
        return f"games get {amount} {_way(change, 'longer', 'shorter')}"
    if not own and (subject := _subject(name)):
        return f"{subject} {amount} {_way(change, 'more', 'less')} often"
    return f"“{named(about, name)}” {_way(change, 'rises', 'falls')} by {amount}"


def _way(change: Change, up: str, down: str) -> str:
    return up if (change.value or 0) > 0 else down


def _steady(subject: str, change: Change, unit: str, close: float, games: int) -> str:
    """For a change that is not significant. Only an interval that stays `close` to zero means unchanged."""
    share, reach, unit = unit == "points", max(-change.low, change.high), f" {unit}".rstrip()
    if change.value is None:
        return f"{subject} cannot be measured"
    if reach > close:
        # It is settled once the interval keeps within `close`, or once the stricter one for significance leaves out 0.
        # Whatever the true change is, one of the two holds at this width.
        room = max(close / (1 + STRICTER), max(change.low, -change.high) / STRICTER)
        advice = formats.would_settle(games_to_settle(games, (change.high - change.low) / 2, room))
        return (
            f"the change in {subject} is not settled, at {formats.stated(change, share, signed=True)}{unit} ({advice})"
        )
    places = formats.decimals(change, share)
    grain = 10 ** -(places + 2 * share)
    limit = formats.number(math.ceil(reach / grain) * grain, share, places).rstrip("%")
    return f"{subject} is unchanged within {limit}{unit}"


def _subject(name: str) -> str:
    phrases = {STALLS: "games stall", "end.shared": "wins are shared", "end.none": "nobody wins"}
    phrases[FIRST_PLAYER] = "whoever moves first wins"
    for prefix, phrase in (("win.seat.", "seat {} wins"), ("win.team.", "the {} wins"), ("win.bot.", "{} wins")):
        if name.startswith(prefix):
            return phrase.format(name.removeprefix(prefix))
    return phrases.get(name, "")
