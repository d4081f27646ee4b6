"""A list that a seat fills from an open row is no hand. One that it fills from the deck is, whatever actions name."""

import pytest

import sim
from tests.studies.test_card_idioms import DRAWN, GAME, POINTING, SHEET


def played(folder, parts):
    (folder / "cards.csv").write_text(SHEET)
    (folder / "game.py").write_text(GAME.format(**parts))
    return sim.run("game.py", bots="greedy", games=10)


def test_an_undeclared_hand_is_refused_although_actions_name_every_card(folder):
    fields, turn = "deck: Hidden[list[Card]]; hands: list[list[Card]]", POINTING + "s.hands[seat].append(s.deck.pop())"
    with pytest.raises(sim.InputError, match="looks like a rival's hand"):
        played(folder, DRAWN | {"fields": fields, "turn": turn})


def test_cards_that_are_bought_from_an_open_row_are_no_hand(folder):
    fields = "deck: Hidden[list[Card]]; row: Public[list[Card]]; built: list[list[Card]]"
    turn = "s.row = [s.deck.pop() for _ in range(4)]; _, card = yield Ask(seat, [('buy', card) for card in s.row]); "
    start = "s.deck = list(rules.cards) * 3; rng.shuffle(s.deck); s.built = [[], []]"
    parts = {"fields": fields, "start": start, "turn": turn + "s.built[seat].append(card)", "total": "0"}
    assert played(folder, parts).metrics["length.actions"].value == 6
