"""Exploration that finds plans of several steps.

A card that needs skill is bad in unskilled hands, so it is never taken, and the skill is never learned. A choice is a
kind of action with its first part. It is neglected if it is offered in many games and made in few of those.

Most seats are committed to a few neglected choices, each to be made once, at the first chance. One that opens choices
which are seldom offered has more to be learned about it, and is drawn more often. The choice that the seat would have
made instead may be banned for the rest of that game, so that it cannot fall back on its usual plan.

A choice that is good only now and then is seldom good at the first chance. So it also earns a bonus, and the seat
finds out for itself when it costs least.
"""

from typing import Final

from sim.backends.observation import Observation, is_pair_word, joined
from sim.contract.play import Rng
from sim.contract.primitives import members
from sim.contract.records import I32, MAX_PLAYERS, Array, Record, array

CHOICES: Final = 2048
MOST_OWED: Final = 8
REVIEW: Final = 64
"""Games, after which the neglected choices are listed anew and all counts are halved."""
NEGLECT: Final = 0.25
REWARDED: Final = 0.2
"""The bonus ends at this share, so a choice that is made only for its bonus is still neglected."""
TICKETS: Final = 5
"""A choice that every seat is offered is listed this many times."""
MOST_TICKETS: Final = 1 << 14
FAVOUR: Final = 3.0
MOST_FAVOUR: Final = 8.0
"""How many times more often it is listed for each rare choice that it opens, and at most."""
BANNED: Final = -30.0
"""The prior of a banned action. Where there is nothing else, it is still taken."""


class Choice(Record):
    key: int
    offered: float
    made: float
    owed: float
    opened: float
    """The times that it was a commitment, and the rare choices that the seat was then offered."""
    game: int
    offered_to: I32
    made_by: I32
    """A bit for each seat, in that game."""


class Commitments(Record):
    choices: Array[Choice] = array(CHOICES)
    """A direct-mapped table."""
    neglected: Array[int] = array(MOST_TICKETS)
    count: int
    games: int
    seatings: float
    owed: Array[Array[int]] = array(MAX_PLAYERS, MOST_OWED)
    paid: Array[int] = array(MAX_PLAYERS)
    """A bit for each of those that has been made."""
    banned: Array[int] = array(MAX_PLAYERS)
    """The key of a choice, or 0."""
    opened: Array[float] = array(MAX_PLAYERS)
    usual_opened: float


def choice_key(o: Observation, number: int) -> int:
    """A tuple, such as the dice to keep, counts as no part. Only a pair of numbers has a word, which is dropped."""
    offer = o.offers[number]
    part = o.facts[offer.first_fact].name if offer.end_fact > offer.first_fact else 0
    return joined(offer.kind, 0 if is_pair_word(part) else part)


def choice_for(c: Commitments, key: int) -> Choice:
    """Its place in the table, which another choice may hold."""
    return c.choices[key >> 8 & CHOICES - 1]


def commit(c: Commitments, players: int, most: int, rng: Rng) -> None:
    """At the start of a game."""
    c.games, c.seatings = c.games + 1, c.seatings + players
    if c.games % REVIEW == 0:
        review(c)
    for seat in range(players):
        for at in members(c.paid[seat]):
            choice = choice_for(c, c.owed[seat][at])
            choice.owed, choice.opened = choice.owed + 1, choice.opened + c.opened[seat]
        c.usual_opened += c.opened[seat]
        c.paid[seat], c.banned[seat], c.opened[seat] = 0, 0, 0.0
        owed = rng.roll(most) if most and c.count and rng.below(4) else 0
        for at in range(MOST_OWED):
            c.owed[seat][at] = c.neglected[rng.below(c.count)] if at < owed else 0


def review(c: Commitments) -> None:
    c.count = 0
    for choice in c.choices:
        is_neglected = choice.made < NEGLECT * choice.offered and TICKETS * choice.offered >= c.seatings
        surplus = (choice.opened - choice.owed * c.usual_opened / c.seatings) / (choice.owed + 2)
        favour = min(1 + FAVOUR * max(surplus, 0.0), MOST_FAVOUR)
        for _ in range(min(int(TICKETS * favour * choice.offered / c.seatings) * is_neglected, MOST_TICKETS - c.count)):
            c.neglected[c.count] = choice.key
            c.count += 1
        choice.offered, choice.made = choice.offered / 2, choice.made / 2
        choice.owed, choice.opened = choice.owed * 0.75, choice.opened * 0.75
    c.seatings, c.usual_opened = c.seatings / 2, c.usual_opened / 2


def owed_option(c: Commitments, o: Observation, options: int) -> int:
    """The place in the list of an action that the seat must now take, or -1."""
    for at in range(MOST_OWED):
        for number in range(options if c.owed[o.seat][at] and not c.paid[o.seat] >> at & 1 else 0):
            if choice_key(o, number) == c.owed[o.seat][at]:
                c.paid[o.seat] |= 1 << at
                return number
    return -1


def ban_instead(c: Commitments, o: Observation, owed: int, preferred: int) -> None:
    """For its first commitment. A choice of another kind, such as to draw, may be one that no plan can spare."""
    is_alike = o.offers[preferred].kind == o.offers[owed].kind
    if c.paid[o.seat].bit_count() == 1 and is_alike and choice_key(o, preferred) != choice_key(o, owed):
        c.banned[o.seat] = choice_key(o, preferred)


def apply_ban(c: Commitments, o: Observation, priors: Array[float], options: int) -> None:
    for number in range(options if c.banned[o.seat] else 0):
        if choice_key(o, number) == c.banned[o.seat]:
            priors[number] = BANNED


def neglect_of(c: Commitments, o: Observation, number: int) -> float:
    """From 1, for a choice that is often offered and never made, to 0."""
    key = choice_key(o, number)
    choice = choice_for(c, key)
    return max(1 - (choice.made + 1) / (REWARDED * choice.offered + 1), 0.0) if choice.key == key else 0.0


def note_choices(c: Commitments, o: Observation, options: int, chosen: int) -> None:
    for number in range(options):
        key = choice_key(o, number)
        choice = choice_for(c, key)
        if choice.key != key and choice.offered < 2:
            choice.key, choice.offered, choice.made, choice.game = key, 0.0, 0.0, -1
            choice.owed = choice.opened = 0.0
        if choice.key == key:
            if choice.game != c.games:
                choice.game, choice.offered_to, choice.made_by = c.games, 0, 0
            if not choice.offered_to >> o.seat & 1:
                choice.offered += 1
                c.opened[o.seat] += max(1 - 2 * choice.offered / c.seatings, 0.0)
            choice.offered_to |= 1 << o.seat
            if number == chosen:
                choice.made += ~choice.made_by >> o.seat & 1
                choice.made_by |= 1 << o.seat
