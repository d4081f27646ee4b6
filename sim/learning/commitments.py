"""Exploration that finds plans of several steps.

A card that needs skill is bad in unskilled hands, so it is never taken, and the skill is never learned. So most seats
are committed to a few neglected choices, each to be made once, at the first chance. A choice is a kind of action with
its first part. It is neglected if it is offered in many games and made in few of those.
"""

from typing import Final

from sim.backends.observation import Observation, joined
from sim.contract.play import Rng
from sim.contract.records import I32, MAX_PLAYERS, Array, Record, array

CHOICES: Final = 2048
MOST_OWED: Final = 8
REVIEW: Final = 64
"""Games, after which the neglected choices are listed anew and all counts are halved."""
NEGLECT: Final = 0.25
TICKETS: Final = 5
"""A choice that every seat is offered is listed this many times."""


class Choice(Record):
    key: int
    offered: float
    made: float
    game: int
    offered_to: I32
    made_by: I32
    """A bit for each seat, in that game."""


class Commitments(Record):
    choices: Array[Choice] = array(CHOICES)
    """A direct-mapped table."""
    neglected: Array[int] = array(CHOICES * TICKETS)
    count: int
    games: int
    seatings: float
    owed: Array[Array[int]] = array(MAX_PLAYERS, MOST_OWED)


def choice_key(o: Observation, number: int) -> int:
    offer = o.offers[number]
    return joined(offer.kind, o.facts[offer.first_fact].name if offer.end_fact > offer.first_fact else 0)


def commit(c: Commitments, players: int, most: int, rng: Rng) -> None:
    """At the start of a game."""
    c.games, c.seatings = c.games + 1, c.seatings + players
    if c.games % REVIEW == 0:
        review(c)
    for seat in range(players):
        owed = rng.roll(most) if most and c.count and rng.below(4) else 0
        for at in range(MOST_OWED):
            c.owed[seat][at] = c.neglected[rng.below(c.count)] if at < owed else 0


def review(c: Commitments) -> None:
    c.count = 0
    for choice in c.choices:
        for _ in range(int(TICKETS * choice.offered / c.seatings) if choice.made < NEGLECT * choice.offered else 0):
            c.neglected[c.count] = choice.key
            c.count += 1
        choice.offered, choice.made = choice.offered / 2, choice.made / 2
    c.seatings /= 2


def owed_option(c: Commitments, o: Observation, options: int) -> int:
    """The place in the list of an action that the seat must now take, or -1."""
    for at in range(MOST_OWED):
        for number in range(options if c.owed[o.seat][at] else 0):
            if choice_key(o, number) == c.owed[o.seat][at]:
                c.owed[o.seat][at] = 0
                return number
    return -1


def note_choices(c: Commitments, o: Observation, options: int, chosen: int) -> None:
    for number in range(options):
        key = choice_key(o, number)
        choice = c.choices[key >> 8 & CHOICES - 1]
        if choice.key != key and choice.offered < 2:
            choice.key, choice.offered, choice.made, choice.game = key, 0.0, 0.0, -1
        if choice.key == key:
            if choice.game != c.games:
                choice.game, choice.offered_to, choice.made_by = c.games, 0, 0
            choice.offered += ~choice.offered_to >> o.seat & 1
            choice.offered_to |= 1 << o.seat
            if number == chosen:
                choice.made += ~choice.made_by >> o.seat & 1
                choice.made_by |= 1 << o.seat
