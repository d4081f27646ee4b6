"""The test of non-interference holds for every game that we have, and catches each leak that is put back."""

from dataclasses import replace

import pytest

import sim
from sim.backends.base import TOLD, Needs
from sim.backends.objects import backend
from sim.engine.session import Session
from sim.plugins.catalog import game_names
from sim.studies.check.interference import Interference
from tests.helpers import FIXTURES, GAUNTLET, ROOT, arm
from tests.secrets.puzzles import PUZZLES

SECRETS = FIXTURES / "secrets"
FILES = [
    *GAUNTLET.glob("*.py"),
    *(ROOT / "examples").glob("*.py"),
    *FIXTURES.glob("natural/*.py"),
    *SECRETS.glob("*.py"),
]
WITH_SECRETS = sorted(
    path for path in FILES if any(sign in path.read_text() for sign in ("Hidden[", "Private[", "TeamOnly[", "hide="))
)


def leaks(target, positions=120):
    table = arm(target)
    session = Session(table.plan, 0, needs=Needs(True, True))
    return list(Interference(table, session).leaks(positions)) if table.spec.secrets or table.game.hide else []


@pytest.mark.parametrize("target", [*game_names(), *WITH_SECRETS], ids=lambda each: getattr(each, "stem", each))
def test_no_game_of_ours_leaks(target):
    assert leaks(target) == []


@pytest.mark.parametrize("name", PUZZLES)
def test_no_puzzle_leaks(folder, name):
    assert leaks(PUZZLES[name].write(folder)) == []


def found(target):
    return {(leak.channel, leak.field) for leak in leaks(target, 300)}


def test_it_catches_a_secret_bid_that_is_told(monkeypatch):
    foresee = Session.foresee
    monkeypatch.setattr(Session, "foresee", lambda *args: foresee(*args) | TOLD)
    assert found(SECRETS / "late_bid.py") == {("told", "bids")}
    assert found(SECRETS / "none_secret.py") == {("told", "seats[].fist")}


@pytest.mark.parametrize(("game", "field"), [("burn", "deck"), ("secret_in_init", "box.card")])
def test_it_catches_guesses_that_are_dealt_from_the_true_cards(monkeypatch, game, field):
    view = Session.view

    def without_a_past(session, seat, state=None):
        session.store.load(blank := session.new_state(), session.store.read(state or session.state)[0])
        return view(session, seat, blank)

    monkeypatch.setattr(Session, "view", without_a_past)
    assert ("guess", field) in found(SECRETS / f"{game}.py")


@pytest.mark.parametrize(
    ("game", "field"), [("none_secret", "seats"), ("secret_in_init", "box"), ("team_secret", "cards")]
)
def test_it_catches_a_field_that_is_left_in_view(monkeypatch, game, field):
    monkeypatch.setattr(backend, "secrets_table", lambda *args: [])
    assert ("view", field) in found(SECRETS / f"{game}.py")


def test_a_failure_shows_the_two_plays_and_the_field(brief_crosscheck):
    def hide(s, rules, seat):
        s.bids[1 - seat] = 0

    def refill(s, rules, seat, rng):
        s.bids[1 - seat] = rng.roll(3) if s.player == 1 and seat == 1 else 0

    game = replace(arm(SECRETS / "late_bid.py").game, hide=hide, refill=refill)
    result = sim.check(game, set={"wait": 0}, games=50)
    (text,) = [finding.text for finding in result.findings if finding.kind == "leak"]
    assert result.status == "failed"
    assert "differ only in `bids`" in text
    assert text.count("'bid ") == 2
    assert "Game(secret=[...])" in text


def test_a_card_that_the_set_up_shows_a_seat_is_no_leak(folder):
    puzzle = PUZZLES["a card that is shown with one line"]
    assert leaks(puzzle._replace(setup=f"{puzzle.setup}; reveal(s.deck[-1], 1)", steps=[]).write(folder)) == []
