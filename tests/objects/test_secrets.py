"""Declared secrets stay out of a view, are refilled from no more than a seat could know, and leaks are pointed out."""

from collections import Counter

import pytest

import sim
from sim.backends.base import readable
from sim.backends.objects.host import secrets
from sim.games.court import COPIES
from tests.helpers import FIXTURES, ROOT, arm, game_file, near, new_rng, position, states

NATURAL = FIXTURES / "natural"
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
    assert not arm("court").secret_kinds
    peeking = game_file(folder, "open", **PENNIES | {"fields": "picks: list[int]"})
    assert sim.run(peeking, bots=["random", "greedy"], rotate=False, games=200).metrics["win.seat.2"].value == 1


def test_a_guess_that_breaks_the_rules_stops_no_study_and_is_warned_of(folder, brief_crosscheck):
    path = game_file(
        folder,
        top="def setup(s, rules, rng):\n    s.a = s.b = rng.below(9)",
        fields="a: Hidden[int]\nb: Hidden[int]",
        apply="assert s.a == s.b",
        more="setup=setup",
    )
    result = sim.check(path, games=50)
    assert result.status == "passed"
    assert any("go on from a guess" in finding.text for finding in result.findings)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("card: Private[int]", "State.card has no owner"),
        ("knows: list[Annotated[dict[int, int], Shown('hand')]]", "no Private field 'hand'"),
        ("pair: tuple[Hidden[int], int]", "a secret inside a tuple"),
    ],
)
def test_a_secret_that_cannot_be_kept_is_refused(folder, fields, message):
    with pytest.raises(sim.InputError, match=message):
        sim.run(game_file(folder, top="from typing import Annotated", fields=fields), games=10)


def test_a_row_of_cards_as_long_as_the_table_belongs_to_no_seat(brief_crosscheck):
    result = sim.check(ROOT / "examples" / "town.py", games=50)
    assert [sight.field for sight in result.sights] == ["deck", "row", "seats[].coins", "seats[].owns"]
    assert result.findings == []


@pytest.mark.parametrize(
    ("target", "leaks"),
    [
        ("court", {}),
        (FIXTURES / "court_ordinary.py", {"deck": "a shuffled deck", "seats[].hand": "sees its rivals'"}),
        (FIXTURES / "court_leaky.py", {"seats[].card": "sees its rivals'"}),
        (FIXTURES / "skirmish.py", {"seats[].drawn": "follows the secret `seats[].hand`"}),
    ],
    ids=["court", "undeclared", "forgotten", "followed"],
)
def test_check_shows_who_sees_what_and_warns_of_leaks(brief_crosscheck, target, leaks):
    result = sim.check(target, games=200)
    found = [finding.text for finding in result.findings if finding.kind == "leak"]
    assert result.status == "passed"
    assert len(found) == len(leaks)
    for text, (field, reason) in zip(found, leaks.items(), strict=True):
        assert f"`{field}`" in text
        assert reason in text
        assert {sight.field: sight.seen_by for sight in result.sights}[field] == "every seat"
    assert ("Sound" in str(result)) == (not leaks)
    if not leaks:
        assert {"field": "seats[].hand", "seen_by": "its owner"} in [sight.model_dump() for sight in result.sights]


def test_arms_with_the_same_rules_share_a_survey_but_each_guesses_with_its_own_cards(monkeypatch):
    surveys, play = [], secrets._Survey.play
    monkeypatch.setattr(secrets._Survey, "play", lambda survey: surveys.append(1) or play(survey))
    town = ROOT / "examples" / "town.py"
    cases = ("random", 11), ("greedy", 11), ("random", 12)
    arms = [arm(town, bots=bots, rules={"buildings.mint.cost": cost}) for bots, cost in cases]
    for each in arms:
        found = secrets.secrets_of(each.game, each.backend.unit(), each.rules, each._numbering)
        guessed = {id(card) for secret in found.refills for cards in secret.guesses for card in cards}
        assert guessed and guessed <= set(map(id, each.rules.buildings))
    assert len(surveys) == 2
    assert set(map(id, arms[0].rules.buildings)) != set(map(id, arms[1].rules.buildings))
