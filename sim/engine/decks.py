"""Gives each seat its deck at the start of a game. A deck is the places of its cards in the pool, in order."""

from typing import Final, NamedTuple

from sim.contract.play import Rng, start_stream
from sim.contract.records import Array, Link, Record

AT_RANDOM: Final = -1
"""In place of a listed deck's first card."""

DeckList = tuple[int, ...]


class DeckPlan(NamedTuple):
    pool: int
    size: int
    copies: int
    lists: tuple[DeckList, ...] = ()
    """One for each bot, or a longer run that the deals go round. An empty one is built at random for each game."""


class Decks(Record):
    pool: int
    size: int
    copies: int
    count: int
    lists: Link[Array[int]]
    dealt: Link[Array[int]]
    """By seat."""
    taken: Link[Array[int]]
    rng: Rng


def deal_deck(d: Decks, seat: int, number: int, key: int) -> None:
    """The listed deck of this number; or a random one, which the key decides."""
    first = number % d.count * d.size
    if d.lists[first] != AT_RANDOM:
        for at in range(d.size):
            d.dealt[seat * d.size + at] = d.lists[first + at]
        return
    start_stream(d.rng, key)
    build_at_random(d)
    at = seat * d.size
    for card in range(d.pool):
        for _ in range(d.taken[card]):
            d.dealt[at] = card
            at += 1


def build_at_random(d: Decks) -> None:
    """As players do, it mostly takes a card in all its copies. So a deck of 20 in twos has 10 different cards."""
    for card in range(d.pool):
        d.taken[card] = 0
    left = d.size
    while left:
        card = d.rng.below(d.pool)
        more = min(d.copies - d.taken[card], left)
        d.taken[card] += more
        left -= more
