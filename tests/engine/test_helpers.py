"""The public helpers that games share, compiled and as plain Python."""

import pytest

from sim import NO_CARD, draw_or_reshuffle, members
from tests.helpers import game_file, new_rng, position

MODES = pytest.mark.parametrize("mode", ["plain", "checked"])


def after_one_action(folder, mode, **parts):
    session = position(game_file(folder, **parts), mode=mode)
    session.advance(1)
    return session.state


def test_members_come_lowest_first():
    assert [list(members(bits)) for bits in (0, 0b10110, 1 << 63)] == [[], [1, 2, 4], [63]]


@MODES
def test_members_serves_loops_and_reductions(folder, mode):
    apply = "for at, each in enumerate(members(0b10110 * action)):\n    s.seen[at] = each\n"
    apply += "s.seen[3] = sum(a * b for a in members(6) for b in members(action << 5)) + max(members(9))"
    assert list(after_one_action(folder, mode, fields="seen: Array[int] = array(4)", apply=apply).seen) == [1, 2, 4, 18]


@MODES
@pytest.mark.parametrize(
    ("item", "hand"), [("Array[Array[I8]] = array(2, 3)", ""), ("Array[Seat] = array(2)", ".hand")]
)
def test_hide_hands_puts_only_the_rivals_cards_into_the_deck(folder, mode, item, hand):
    top = "class Seat(Record):\n    coins: int\n    hand: Array[I8] = array(3)"
    apply = f"s.seats[0]{hand}[1], s.seats[1]{hand}[2], s.deck[2] = 4, 5, 1\nhide_hands(s.seats, s.deck, 0, rules)\n"
    apply += f"s.left = 10 * sum(s.seats[0]{hand}) + sum(s.seats[1]{hand})"
    s = after_one_action(
        folder, mode, top=top, fields=f"left: int\nseats: {item}\ndeck: Array[I8] = array(3)", apply=apply
    )
    assert (list(s.deck), s.left) == ([0, 0, 6], 40)


@MODES
def test_the_first_seat_follows_the_last(folder, mode):
    s = after_one_action(folder, mode, fields="x: int", apply="s.x = 10 * next_seat(0, rules) + next_seat(1, rules)")
    assert s.x == 10


def test_the_discards_are_shuffled_in_only_when_the_deck_is_empty():
    deck, discards, rng = [1, 0], [0, 2], new_rng()
    assert (draw_or_reshuffle(deck, discards, rng), discards) == (0, [0, 2])
    assert (draw_or_reshuffle(deck, discards, rng), deck, discards) == (1, [0, 1], [0, 0])
    assert [draw_or_reshuffle(deck, discards, rng) for _ in range(2)] == [1, NO_CARD]
