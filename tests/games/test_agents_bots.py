"""What a seat of Quantum Entanglement Agents sees and guesses, and what the heuristic makes of it."""

import pytest

from sim.games.agents import GAME
from sim.games.agents.rules import ENDINGS, Bond
from sim.games.agents.state import HIDDEN
from tests.games.test_agents import (
    FINISH,
    FIVE,
    PASS,
    PLAY_STAGE,
    PLAY_SUSPEND,
    SHIFT,
    SPIN,
    STAGE,
    SUSPEND,
    SYNC,
    TWELVE,
    WAR_FOR_ALL,
    alone,
    board,
    deal_dooms,
    give,
    take,
    tied,
)  # fmt: skip
from tests.helpers import arm, fill, new_rng


def test_a_view_is_the_same_whatever_a_rival_holds():
    views = []
    for doom, hand in ((3, [SPIN, SUSPEND, SHIFT]), (7, [SPIN, SYNC, SYNC])):
        session, s = board(FIVE, 0, hand)
        deal_dooms(s, doom, 0, 1)
        take(session, alone(SPIN, 0, 1))
        views.append(session.view(1))
    assert bytes(views[0]._bytes) == bytes(views[1]._bytes)
    assert (views[0].seats[0].doom, views[0].seats[0].cards, views[0].seats[1].doom) == (HIDDEN, 2, 0)
    assert "seat 1 (Doom hidden): 2 hidden" in GAME.show(views[0], arm("agents", 3).rules)


def guesses(session, viewer, count=60):
    rng, seen = new_rng(), session.view(viewer)
    return [session.determinize(seen, viewer, rng) for _ in range(count)]


def test_a_guess_at_a_doom_card_follows_the_pushes_that_its_holder_made():
    session, s = board(FIVE, 0, [SPIN] * 4, **{f"story.1.1.{n + 1}.love": 10 * n for n in range(6)})
    for number in (3, 4, 5):
        take(session, alone(SPIN, 0, number), *[FINISH] * (s.seats[0].cards > 2), PASS, PASS)
    assert sum(ENDINGS[guess.seats[0].doom][2] == Bond.LOVE for guess in guesses(session, 1)) > 48


def test_a_guess_at_a_doom_card_fits_the_score_announced_at_a_tie():
    session, _ = tied()
    assert {guess.seats[0].doom for guess in guesses(session, 1)} == {1, 4, 6}
    assert {guess.seats[2].doom for guess in guesses(session, 1)} == {9, 11}
    assert tied(reveal_at_tie=True)[0].view(1).seats[2].doom == 11


def test_a_card_that_missed_the_reshuffle_is_guessed_to_be_in_a_hand():
    session, s = board(FIVE, 0, turn_draw=1)
    give(s, 2, STAGE, STAGE)
    fill(s.deck, [])
    fill(s.discards, [5, 5, 5])
    take(session, PASS)
    assert {(guess.deck[STAGE], sum(guess.deck)) for guess in guesses(session, 1, 20)} == {(0, 14)}


def test_the_heuristic_steers_to_its_doom_card_and_then_ends_the_game():
    rules = WAR_FOR_ALL | {"threshold.love": 50, "story.12.6.5.love": 99}
    session, s = board(TWELVE, 11, [SPIN, SUSPEND, STAGE], bots="heuristic", **rules)
    deal_dooms(s, 1, 0, 2)
    for expected in (alone(SPIN, 11, 4), PLAY_SUSPEND, PLAY_STAGE):
        assert session.decide() == expected
        session.advance(expected)
    assert s.winners == 0b001


@pytest.mark.parametrize(("bot", "action"), [("heuristic", FINISH), ("spender", PLAY_SUSPEND)])
def test_the_heuristic_saves_suspend_early_on(bot, action):
    session, _ = board(FIVE, 0, [SPIN, SUSPEND, STAGE], bots=bot)
    take(session, alone(SPIN, 0, 1))
    assert session.decide() == action


@pytest.mark.parametrize(("bot", "action"), [("heuristic", PLAY_STAGE), ("staller", PASS)])
def test_only_the_staller_holds_up_a_lost_game_for_ever(bot, action):
    session, s = board(TWELVE, 11, [STAGE], bots=bot, **WAR_FOR_ALL)
    deal_dooms(s, 11, 0, 1)
    assert session.decide() == PASS
    s.turn = 30
    assert session.decide() == action
