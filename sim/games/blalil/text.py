"""Blalil in words."""

from sim import members, unpack
from sim.games.blalil.evaluation import next_stage
from sim.games.blalil.play import scored
from sim.games.blalil.rules import Rules
from sim.games.blalil.scroll import BLANK, STAGE_NAMES
from sim.games.blalil.state import NO_VOTE, Cause, Face, Kind, Phase, State

TRACKER_NAMES = "AB"
VOTE_NAMES = ("", "UP", "DOWN", "CHANGE CARD", "MOTHER KNOWS BEST")
VERDICTS = ("the majority says", "the trump says", "a tie, and the die says", "trumps clash, and the die says")


def card_name(rules: Rules, stage: int, card: int) -> str:
    if card == BLANK:
        return f"{STAGE_NAMES[stage]} ?"
    return f"{STAGE_NAMES[stage]} row {card + 1} (worth {rules.pay[stage][card]})"


def vote_name(s: State, kind: int, tracker: int) -> str:
    return VOTE_NAMES[kind] + (f" on {TRACKER_NAMES[tracker]}" if s.live == 2 else "")


def describe(s: State, rules: Rules, action: int) -> str:
    kind, detail, face, _ = unpack(action)
    if kind == Kind.DRAFT:
        return f"draft {card_name(rules, s.stage, detail)}"
    if kind == Kind.STEER:
        return f"steer {TRACKER_NAMES[detail]} {Face(face).name}"
    return f"vote {vote_name(s, kind, detail)}"


def outcome(before: State, after: State, rules: Rules, action: int) -> str:
    parts = []
    if before.phase == Phase.VOTE and before.player == rules.players - 1:
        parts += revealed(before, after, rules)
    if after.round > before.round or after.winners:
        parts += settled(before, after, rules)
    return "; ".join(parts)


def revealed(before: State, after: State, rules: Rules) -> list[str]:
    seats = list(after.seats)[: rules.players]
    parts = ["the votes are " + ", ".join(vote_name(before, seat.shown.kind, seat.shown.tracker) for seat in seats)]
    for player, seat in enumerate(seats):
        if seat.shown.kind == Kind.CHANGE and seat.cards[before.stage] != BLANK:
            parts.append(f"seat {player + 1} draws {card_name(rules, before.stage, seat.cards[before.stage])}")
    return parts


def settled(before: State, after: State, rules: Rules) -> list[str]:
    parts, stage = [], before.stage
    for index in range(before.live):
        verdict = after.verdicts[index]
        what = "waits" if verdict.cause == Cause.NOTHING else f"{VERDICTS[verdict.cause]} {Face(verdict.face).name}"
        parts.append(f"{TRACKER_NAMES[index]}: {what}" if before.live == 2 else what)
    if not after.reached[stage]:
        return [*parts, whereabouts(after, rules)]
    parts.append(
        "Blalil reaches " + " and ".join(card_name(rules, stage, row) for row in members(after.reached[stage]))
    )
    gains = [scored(after, rules, stage, after.seats[player].cards[stage]) for player in range(rules.players)]
    scorers = [f"seat {player + 1} scores {gain}" for player, gain in enumerate(gains) if gain]
    return [*parts, ", ".join(scorers) or "nobody scores"]


def whereabouts(s: State, rules: Rules) -> str:
    stage = next_stage(s)
    return ", ".join(
        f"{name} is on row {tracker.row + 1} with {rules.steps[stage] - tracker.step} to go"
        for name, tracker in zip(TRACKER_NAMES[: s.live], s.trackers)
    )


def show(s: State, rules: Rules) -> str:
    """The scroll, with its points at the events. A is the older tracker, and * marks where one has been."""
    marks = {(column, row): "." for column, rows in enumerate(rules.spaces) for row in members(rows)}
    marks |= {(column, row): "*" for column, rows in enumerate(s.log.visited) for row in members(rows)}
    for stage, row in rules.cards:
        section = rules.sections[stage]
        marks[section.column + section.steps, row] = "*" * (s.reached[stage] >> row & 1) + str(rules.pay[stage][row])
    now = next_stage(s)
    for index in range(s.live):
        space = rules.sections[now].column + s.trackers[index].step, s.trackers[index].row
        marks[space] = "AB" if marks.get(space) == "A" else TRACKER_NAMES[index]
    width = max(3, *map(len, marks.values()))
    heads = (name[: width * steps].rjust(width * steps) for name, steps in zip(STAGE_NAMES, rules.steps))
    lines = [" " * (2 + width) + "".join(heads)]
    for row in range(rules.rows):
        cells = (marks.get((column, row), "").rjust(width) for column in range(len(rules.spaces)))
        lines.append(f"{row + 1:2}" + "".join(cells))
    for player in range(rules.players):
        seat = s.seats[player]
        cards = ", ".join(card_name(rules, stage, seat.cards[stage]) for stage in range(now, len(rules.steps)))
        vote = f"; votes {vote_name(s, seat.vote.kind, seat.vote.tracker)}" if seat.vote.kind != NO_VOTE else ""
        lines.append(f"seat {player + 1}: score {seat.score}, trumps {seat.trumps}; {cards}{vote}")
    return "\n".join(line.rstrip() for line in lines)
