"""Putting pieces on the board and taking them off. Each is recorded in two ways, which must agree."""

from sim import Array, first_bit, members
from sim.games.heist.rules import Rules
from sim.games.heist.state import Seat, State
from sim.games.heist.terms import INDOORS, MAX_GUARDS, OUTSIDE


def enter(s: State, player: int, place: int) -> None:
    s.present[s.seats[player].place] &= ~(1 << player)
    s.present[place] |= 1 << player
    s.seats[player].place = place
    s.known |= 1 << place & INDOORS


def add_wounds(s: State, player: int, wounds: int) -> None:
    seat = s.seats[player]
    seat.wounds = max(seat.wounds + wounds, 0)
    if seat.wounds > 0:
        s.wounded |= 1 << player
    else:
        s.wounded &= ~(1 << player)


def gain(seat: Seat, rules: Rules, item: int) -> None:
    if not seat.items >> item & 1:
        seat.extra_dice[rules.items[item].skill] += rules.items[item].dice
        seat.items |= 1 << item


def discard(seat: Seat, rules: Rules, item: int) -> None:
    seat.extra_dice[rules.items[item].skill] -= rules.items[item].dice
    seat.items &= ~(1 << item)


def add_guards(s: State, place: int, guards: int) -> None:
    """Guards never stand outside."""
    if guards > 0 and place != OUTSIDE:
        s.guards[place] = min(s.guards[place] + guards, MAX_GUARDS)
        s.posted |= 1 << place


def set_patrols(s: State, rules: Rules, stops: int) -> None:
    s.patrols, s.patrolled = stops, 0
    for stop in members(stops):
        place = rules.played[s.mission].route[stop] - 1
        s.patrolled |= 1 << place


def remove_guard(s: State, rules: Rules, place: int) -> None:
    """A standing guard goes before a patrol does."""
    if s.guards[place]:
        s.guards[place] -= 1
        if s.guards[place] == 0:
            s.posted &= ~(1 << place)
    else:
        present = s.patrols & rules.spots[s.mission][place].stops
        if present:
            set_patrols(s, rules, s.patrols & ~(1 << first_bit(present)))


def open_doors(s: State, place: int, others: int) -> None:
    change_doors(s.locked, s.doors, place, others)


def lock_doors(s: State, place: int, others: int) -> None:
    change_doors(s.doors, s.locked, place, others)


def change_doors(old: Array[int], new: Array[int], place: int, others: int) -> None:
    """Move the doors between a place and these others from one table to another, on both of their sides."""
    new[place] |= others
    old[place] &= ~others
    for other in members(others):
        new[other] |= 1 << place
        old[other] &= ~(1 << place)
