"""Decks as counts. A pile is an array with the number of cards of each kind, so it has no order to leak."""

from typing import Any, Final

from sim.contract.play import Rng
from sim.contract.primitives import add_at_once, hand_of, nth_bit
from sim.contract.records import Array
from sim.contract.rules import BaseRules

NO_CARD: Final = -1


def draw(pile: Array[int], rng: Rng) -> int:
    """Take a random card out of the pile and return its kind, or NO_CARD if the pile is empty."""
    cards = sum(pile)
    if cards == 0:
        return NO_CARD
    place = rng.below(cards)
    kind = 0
    while place >= pile[kind]:
        place -= pile[kind]
        kind += 1
    pile[kind] -= 1
    return kind


def pour(source: Array[int], target: Array[int]) -> None:
    """Move every card of one pile onto another."""
    added = add_at_once(target, source)
    for kind in range(len(source)):
        if not added:
            target[kind] += source[kind]
        source[kind] = 0


def draw_or_reshuffle(deck: Array[int], discards: Array[int], rng: Rng) -> int:
    """Like `draw`, but the discards first become the deck if it is empty. NO_CARD means that both are empty."""
    if sum(deck) == 0:
        pour(discards, deck)
    return draw(deck, rng)


def hide_hands(hands: Array[Any], deck: Array[int], viewer: int, rules: BaseRules) -> None:
    """For `hide`: put every rival's cards into the deck, since the viewer cannot tell which are where.

    `hands` has an item for each seat: a pile, or a record with a pile named `hand`.
    """
    for seat in range(rules.players):
        if seat != viewer:
            pour(hand_of(hands[seat]), deck)


def deal(pile: Array[int], hand: Array[int], cards: int, rng: Rng) -> None:
    """Move this many random cards into the hand, or as many as the pile has."""
    for _ in range(cards):
        kind = draw(pile, rng)
        if kind != NO_CARD:
            hand[kind] += 1


def shuffle(items: Array[int], count: int, rng: Rng) -> None:
    """Put the first `count` items in a random order."""
    for last in range(count - 1, 0, -1):
        other = rng.below(last + 1)
        items[last], items[other] = items[other], items[last]


def random_bit(bits: int, rng: Rng) -> int:
    """A random member of a set that is held as one bit for each member."""
    return nth_bit(bits, rng.below(bits.bit_count()))


def weighted(weights: Array[float], rng: Rng) -> int:
    """An index chosen in proportion to the weights, of which one at least must be above zero."""
    left = rng.fraction() * sum(weights)
    chosen = -1
    for index in range(len(weights)):
        if weights[index] > 0:
            chosen = index
            left -= weights[index]
            if left < 0:
                break
    assert chosen >= 0, "weighted needs a weight above zero"
    return chosen
