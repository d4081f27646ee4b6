"""The legal actions."""

from sim import Moves, pack
from sim.games.heist.board import (
    feature_at,
    guarded_places,
    guards_at,
    standing,
    steps_left,
    target_pending,
    target_ways,
    traitor_hidden,
    windows_from,
)
from sim.games.heist.rules import Rules
from sim.games.heist.state import ALARM, CAMERAS, SECURE, TASK, Kind, Seat, State, Team
from sim.games.heist.terms import NOBODY, OUTSIDE, Feature, Talent, first

MAX_MOVES = 80
"""Nine ways out of a room for each of two movers, 24 items, 11 seats, nine role actions, and a few more."""


def list_each(moves: Moves, kind: int, details: int) -> None:
    while details:
        moves.add(pack(kind, first(details)))
        details &= details - 1


def legal(s: State, rules: Rules, moves: Moves) -> None:
    seat = s.seats[s.player]
    if s.choosing:
        moves.add(pack(Kind.KEEP_FAITH))
        moves.add(pack(Kind.SABOTAGE), when=s.team[s.player] == Team.TRAITOR)
        return
    moves.add(pack(Kind.END))
    if not standing(seat, rules) or s.safe_left + s.risky_left == 0:
        return
    here = seat.place
    alone = guards_at(s, rules, here) == 0
    list_each(moves, Kind.MOVE, s.doors[here])
    list_each(moves, Kind.CLIMB, windows_from(s, rules, here))
    list_each(moves, Kind.UNLOCK, s.locked[here])
    list_each(moves, Kind.USE, seat.items & rules.usable)
    moves.add(pack(Kind.ATTACK), when=not alone)
    if s.player != s.exposed:
        if alone:
            list_jobs(s, rules, moves, here)
        list_each(moves, Kind.AID, wounded_at(s, rules, here) & ~(1 << s.player))
        if s.role_uses < rules.role_uses:
            list_talent(s, rules, moves, seat)
    if s.has_traitor:
        list_intrigue(s, rules, moves, seat)


def list_jobs(s: State, rules: Rules, moves: Moves, here: int) -> None:
    """What can be done only in a room without guards."""
    moves.add(pack(Kind.SEARCH), when=s.face_down >> here & 1 == 1)
    moves.add(pack(Kind.WORK, TASK), when=(s.task == here) & (s.task_work > 0))
    if feature_at(s, rules, here) == Feature.TERMINAL:
        list_hacks(s, moves, Kind.HACK)
    if s.target == here and target_pending(s, rules):
        if s.work:
            moves.add(pack(Kind.WORK, SECURE))
        elif steps_left(s, rules) > 0:
            list_each(moves, Kind.ESCORT, target_ways(s, rules, here))


def list_hacks(s: State, moves: Moves, kind: int) -> None:
    moves.add(pack(kind, ALARM), when=s.detection > 0)
    moves.add(pack(kind, CAMERAS), when=s.unseen != 0)


def wounded_at(s: State, rules: Rules, place: int) -> int:
    """The seats there that the crew can treat."""
    return sum(
        ((s.seats[player].place == place) & (s.seats[player].wounds > 0) & (player != s.exposed)) << player
        for player in range(rules.players)
    )


def list_talent(s: State, rules: Rules, moves: Moves, seat: Seat) -> None:
    talent, here = rules.roles[seat.role].action, seat.place
    if talent == Talent.MASTER_KEY:
        moves.add(pack(Kind.MASTER_KEY), when=s.locked[here] != 0)
    elif talent == Talent.POUNCE:
        list_each(moves, Kind.POUNCE, s.doors[here] & guarded_places(s, rules))
    elif talent == Talent.UPLINK:
        list_hacks(s, moves, Kind.UPLINK)
    elif talent == Talent.SNIPE:
        in_sight = s.doors[here] | rules.spots[s.mission][OUTSIDE].windows & ~(1 << here)
        list_each(moves, Kind.SNIPE, in_sight & guarded_places(s, rules))
    elif talent == Talent.BRIEF:
        moves.add(pack(Kind.BRIEF), when=not s.briefed)
    elif talent == Talent.BLAST:
        moves.add(pack(Kind.BLAST), when=here != OUTSIDE and s.doors[here] >> OUTSIDE == 0)
    elif talent == Talent.PATCH:
        moves.add(pack(Kind.PATCH), when=wounded_at(s, rules, here) != 0)
    elif talent == Talent.STALL:
        moves.add(pack(Kind.STALL))
    elif talent == Talent.SCOUT:
        list_each(moves, Kind.SCOUT, (s.doors[here] | s.locked[here] | windows_from(s, rules, here)) & s.unseen)


def list_intrigue(s: State, rules: Rules, moves: Moves, seat: Seat) -> None:
    if traitor_hidden(s) and not seat.has_accused:
        for player in range(rules.players):
            moves.add(pack(Kind.ACCUSE, player), when=player != s.player and not s.seats[player].cleared)
    if s.team[s.player] == Team.TRAITOR:
        moves.add(pack(Kind.BETRAY), when=s.target == seat.place and target_pending(s, rules))
    elif s.exposed != NOBODY:
        traitor = s.seats[s.exposed]
        moves.add(pack(Kind.SUBDUE), when=traitor.place == seat.place and standing(traitor, rules))
