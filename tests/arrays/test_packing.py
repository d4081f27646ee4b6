from typing import NamedTuple

import pytest

from sim import I8, InputError
from sim.backends.layout import layout_for
from sim.backends.memory import allocate
from sim.backends.packing import to_bytes


class Card(NamedTuple):
    cost: I8
    worth: float
    rare: bool


def test_nested_lists_of_records_read_back_as_they_were_packed():
    layout = layout_for(list[list[Card]], (4, 3))
    decks = [[Card(1, 0.5, True), Card(-128, 2.0, False)], [], [Card(127, -1.5, True)]]
    seen = allocate(layout, to_bytes(layout, decks))
    assert [[Card(card.cost, card.worth, card.rare) for card in deck] for deck in seen] == decks


@pytest.mark.parametrize(
    ("kind", "value", "message"),
    [
        (list[I8], [1, 128], "cannot hold 128"),
        (list[int], [1, 2.5], "cannot hold 2.5"),
        (list[I8], [1, 2, 3], "has 3 items, and the most is 2"),
        (list[Card], [Card(200, 0.0, False)], "cost cannot hold 200"),
    ],
)
def test_what_does_not_fit_is_named(kind, value, message):
    with pytest.raises(InputError, match=message):
        to_bytes(layout_for(kind, (2,)), value)
