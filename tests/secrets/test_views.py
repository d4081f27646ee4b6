"""Declared secrets stay out of a view, are refilled from no more than a seat could know, and leaks are pointed out."""

from collections import Counter
from functools import partial

import pytest

import sim
from sim.backends.base import readable
from sim.engine.declarations import undeclared
from sim.games.court import COPIES
from tests.helpers import FIXTURES, ROOT, arm, game_file, near, new_rng, position, states

NATURAL = FIXTURES / "natural"
SECRETS = FIXTURES / "secrets"
SEAT = "from typing import Annotated\nclass Seat(Record):\n    hand: Private[list[int]]"
PENNIES = {
    "fields": "picks: Private[list[int]]",
    "legal": "moves.add(('pick', 1))\nmoves.add(('pick', 2))",
    "apply": "s.picks.append(action[1])\nif s.player: declare_winner(s, int(s.picks[0] == s.picks[1]))\nelse: s.player = 1\nreturn",
}


def test_a_view_of_court_hides_the_cards_and_a_guess_keeps_what_was_shown():
    session, rng, shown = position("court", mode=None), new_rng(), 0
    for game in range(60):
        session.begin(game)
        for s in states(session):
            if s.player < 0:
                continue
            seen = session.view(s.player)
            (true,), (view,), (guess,) = map(readable, (s, seen, session.determinize(seen, s.player, rng)))
            rivals = [p for seat, p in enumerate(view.seats) if seat != s.player]
            assert {*view.deck, view.burned, *(card for p in rivals for card in p.hand)} == {"?"}
            assert view.seats[s.player] == true.seats[s.player] == guess.seats[s.player]
            cards = [*guess.deck, guess.burned, *(card for p in guess.seats for card in p.hand + p.discards)]
            assert Counter(cards) == COPIES
            for seat, card in true.seats[s.player].knows.items():
                shown += not true.seats[seat].out
                assert true.seats[seat].out or card in guess.seats[seat].hand
    assert shown > 20


def test_each_seats_own_deck_is_refilled_from_its_own_cards():
    session, rng = position(NATURAL / "harbor_barons.py", bots=None, mode=None), new_rng()
    list(states(session, 40))
    (true,), (guess,) = map(readable, (session.state, session.determinize(session.view(0), 0, rng)))
    for ours, theirs in zip(true.barons, guess.barons, strict=True):
        assert Counter(ours.deck + ours.hand) == Counter(theirs.deck + theirs.hand)
    assert true.barons != guess.barons


def test_a_secret_choice_is_neither_told_nor_given_away_by_a_guess(folder):
    path = game_file(folder, **PENNIES)
    for bots in ("greedy", "mcts:sims=20"):
        assert near(sim.run(path, bots=["random", bots], rotate=False, games=4000).metrics["win.seat.2"], 0.5)
    assert "seat 1: a secret choice" in sim.replay(path, seat=2)
    peeking = game_file(folder, "open", **PENNIES | {"fields": "picks: list[int]"})
    assert sim.run(peeking, bots=["random", "greedy"], rotate=False, games=200).metrics["win.seat.2"].value == 1


def test_a_guess_that_breaks_the_rules_stops_no_study_and_is_warned_of(folder, brief_crosscheck):
    top = "def setup(s, rules, rng):\n    s.deck = list(range(9))\n    rng.shuffle(s.deck)\n    s.top = s.deck[0] + 1"
    fields = "deck: Hidden[list[int]]\ntop: Hidden[int]"
    path = game_file(folder, top=top, fields=fields, apply="assert s.top == s.deck[0] + 1", more="setup=setup")
    result = sim.check(path, games=50)
    assert result.status == "passed"
    assert any("go on from a guess" in finding.text for finding in result.findings)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("card: Private[int]", "State.card has no owner"),
        ("knows: list[Annotated[dict[int, int], Shown('hand')]]", "no Private field 'hand'"),
        ("pair: tuple[Hidden[int], int]", "a secret inside a tuple"),
        ("seats: list", "Seat.hand is secret, but no annotation of the state leads to it"),
    ],
)
def test_a_secret_that_cannot_be_kept_is_refused(folder, fields, message):
    with pytest.raises(sim.InputError, match=message):
        sim.run(game_file(folder, top=SEAT, fields=fields, apply="Seat()" * (fields == "seats: list")), games=10)


def test_a_row_of_cards_as_long_as_the_table_belongs_to_no_seat(brief_crosscheck):
    result = sim.check(ROOT / "examples" / "town.py", games=50)
    assert [sight.field for sight in result.sights] == ["deck", "row", "seats[].coins", "seats[].owns"]
    assert result.findings == []


@pytest.mark.parametrize(
    ("target", "leaks"),
    [
        (FIXTURES / "court_ordinary.py", {"deck": "`deck: Hidden[list[str]]`", "seats[].hand": "`hand: Private["}),
        (FIXTURES / "court_leaky.py", {"deck": "blank it in `hide`", "seats[].card": "a rival's hand"}),
        (FIXTURES / "skirmish.py", {"seats[].drawn": "blank it in `hide`"}),
        (SECRETS / "undeclared.py", {"deck": "`deck: Public[list[str]]`"}),
    ],
    ids=["undeclared", "forgotten", "a log", "two colours"],
)
def test_a_pile_or_a_hand_that_is_declared_neither_way_is_refused(target, leaks):
    result = sim.check(target, games=50)
    assert (result.status, len(result.findings)) == ("failed", len(leaks))
    for finding, (field, line) in zip(result.findings, leaks.items(), strict=True):
        assert f"`{field}`" in finding.text
        assert line in finding.text
    for study in (partial(sim.run, bots="greedy", games=10), partial(sim.train, effort=0.001)):
        with pytest.raises(sim.InputError, match="bots could read it"):
            study(target)
    assert sim.run(target, bots="random", games=10).arms[0].games == 10


TILE = "from dataclasses import dataclass\n@dataclass\nclass Tile:\n    terrain: int\n"
CAMP = (
    "class Camp:\n    def __init__(self, deck):\n        self.cache: Hidden[list[int]] = []\n        self.deck = deck\n"
)
DEAL = "def setup(s, rules, rng):\n    cards = list(range(40))\n    rng.shuffle(cards)\n    "
LATER = {"legal": "moves.add(1)\nfor card in s.own[s.player]:\n    moves.add(('play', card))"}
DRAW = "s.own[s.player].append(s.deck.pop()) if action == 1 else s.own[s.player].remove(action[1])\naction = 1"


@pytest.mark.parametrize(
    ("fields", "setup", "more", "refused"),
    [
        ("tiles: list[int]", "s.tiles = cards", {}, "tiles"),
        ("tiles: Public[list[int]]", "s.tiles = cards", {}, None),
        ("tiles: list[Tile]", "s.tiles = list(map(Tile, cards))", {}, "tiles"),
        ("tiles: Public[list[Tile]]", "s.tiles = list(map(Tile, cards))", {}, None),
        ("tiles: Public[dict[int, Tile]]", "s.tiles = dict(enumerate(map(Tile, cards)))", {}, None),
        ("camp: Camp", "s.camp = Camp(cards)", {}, "camp.deck"),
        ("tiles: dict[int, Public[Tile]]", "s.tiles = dict(enumerate(map(Tile, cards)))", {}, None),
        ("tiles: Array[I8] = array(40)", "s.tiles[:] = cards", {}, "tiles"),
        ("row: list[int]", "s.row = cards[:4]", {}, None),
        (
            "row: list[int]",
            "s.row = cards",
            {"legal": "for c in s.row:\n    moves.add((c,))", "apply": "action = 1"},
            None,
        ),
        ("stock: list[int]", "s.stock = cards[:19]", {"apply": "s.stock.pop()"}, "stock"),
        ("dice: list[int]", "s.dice = [rng.roll(6) for _ in range(5)]", {}, None),
        ("own: list[list[int]]", "s.own = [cards[:3], cards[3:6]]", {}, "own[]"),
        ("own: Public[list[list[int]]]", "s.own = [cards[:3], cards[3:6]]", {}, None),
        (
            "deck: Hidden[list[int]]\nown: list[list[int]]",
            "s.deck, s.own = cards, [[], []]",
            LATER | {"apply": DRAW},
            "own[]",
        ),
        ("deck: Hidden[list[int]]\nsource: list[int]", "s.deck = s.source = cards", {}, "source"),
        ("mines: Hidden[dict[int, str]]", "s.mines = dict.fromkeys(cards[:3], 'mine')", {}, "mines"),
    ],
)
def test_only_what_looks_like_a_secret_must_be_declared(folder, fields, setup, more, refused):
    table = arm(game_file(folder, top=TILE + CAMP + DEAL + setup, fields=fields, more="setup=setup", **more))
    assert [text.split("`")[1] for text in undeclared(table)] == [refused] * bool(refused)


def test_check_warns_of_an_open_field_that_follows_a_secret(folder, brief_crosscheck):
    top = DEAL + "s.deck, s.next = cards, cards[-1]"
    fields, apply = "deck: Hidden[list[int]]\nnext: int", "s.deck.pop()\ns.next = s.deck[-1]"
    result = sim.check(game_file(folder, top=top, fields=fields, apply=apply, more="setup=setup"), games=200)
    assert "Sound" in str(result)  # its cards were in view, and so are known
    apply, top = "s.deck.pop()\ns.next = sum(s.deck)", DEAL + "s.deck = cards[:30]"
    result = sim.check(game_file(folder, "sum", top=top, fields=fields, apply=apply, more="setup=setup"), games=200)
    (found,) = [finding.text for finding in result.findings if finding.kind == "leak"]
    assert "`next`, which follows the secret `deck`" in found
    assert "Sound" not in str(result)
    assert {sight.field: sight.seen_by for sight in result.sights}["deck"] == "no seat"
