"""Vetoes, guesses, the ending, secrets and bots in Telltaletown, from set-up positions."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sim import OVER, copy, members, pack
from sim.games.telltale import play, town
from sim.games.telltale.clues import candidates
from sim.games.telltale.rules import FIRST_SECONDARY
from sim.games.telltale.state import PRIMARY, SECONDARY, Kind, Stage
from tests.games.test_telltale import (
    ALLOW,
    HERO,
    MARRIES,
    PASS,
    PRISON,
    RICH,
    RULES,
    SOLUTIONS,
    VETO,
    Story,
    at,
    fate,
    move,
    secondary,
    where,
    who,
)
from tests.helpers import fill, new_rng, position, states


def poker_night(**rules):
    story = Story("move three", **rules).play()
    return story.do(*(move(name, "saloon") for name in ("sheriff", "banker", "preacher")))


def test_vetoes_are_offered_clockwise_to_the_others_who_have_one():
    story = poker_night()
    assert (story.s.player, story.do(ALLOW).s.player, story.do(ALLOW).s.stage) == (1, 2, Stage.GUESS)
    assert poker_night(vetoes=[2, 0, 2]).s.player == 2


def test_a_veto_undoes_the_turn_and_nothing_scores():
    story = poker_night().do(ALLOW, VETO)
    assert story.town.place[who("sheriff")] == where("town hall")
    assert [story.purse(player) for player in range(3)] == [(0, 4, 2), (0, 4, 2), (0, 4, 1)]
    assert story.until(Stage.CARD).s.player == 1


def test_a_vetoed_draw_brings_only_the_replacement():
    assert Story().play().do(VETO).seats[0].cards == 4


def test_a_vetoed_turn_may_be_retaken():
    s = poker_night(vetoed_turn="retaken").do(VETO).s
    assert (s.stage, s.player) == (Stage.CARD, 0)


@given(st.integers(3, 6), st.integers(0, 9999), st.sampled_from(["random", "heuristic:mistakes=0.3"]))
def test_a_vetoed_turn_restores_the_pieces_and_fates_exactly(players, game, bot):
    session = position("telltale", players, {"vetoes": 20, "guesses_per_turn": 0}, bots=bot, game=game, mode="checked")
    s, changed = session.state, 0
    while s.player >= 0 and s.round < 5:
        if s.stage == Stage.CARD:
            start = bytes(s.story._bytes)
        vetoing = s.stage == Stage.VETO and s.round % 2 == 0
        changed += vetoing and bytes(s.story._bytes) != start
        session.advance(VETO if vetoing else ALLOW if s.stage == Stage.VETO else session.decide())
        assert not vetoing or bytes(s.story._bytes) == start
    assert changed


def guessing(**rules):
    """Seat 2 is about to guess."""
    return Story("drop a prop", **rules).play().until(Stage.GUESS)


@pytest.mark.parametrize(("objective", "points"), [(fate(RICH), 5), (secondary("barn dance"), 3)])
def test_a_right_guess_pays_the_guesser_costs_the_holder_and_reveals_the_card(objective, points):
    story = guessing(points__primary_guess=5, points__secondary_guess=3).guess(2, objective)
    assert (story.purse(1), story.purse(2)) == ((points, 4, 3), (0, 3, 1))
    assert story.session.view(0).seats[2].objectives == 1 << objective
    assert (2, int(objective >= FIRST_SECONDARY)) not in story.do(PASS).options(Kind.GUESS)


def test_a_wrong_guess_costs_a_card_and_a_veto_for_good():
    story = guessing().guess(2, fate(PRISON))
    assert (story.purse(1), story.purse(2)) == ((0, 3, 1), (0, 4, 2))
    assert not candidates(story.s, RULES, 2, PRIMARY) >> fate(PRISON) & 1
    assert story.until(Stage.CARD).play().until(Stage.GUESS).purse(1) == (0, 3, 1)


def test_everyone_has_one_guess_after_a_turn_and_the_teller_is_last():
    story = guessing()
    assert story.options(Kind.GUESS) == {(0, PRIMARY), (0, SECONDARY), (2, PRIMARY), (2, SECONDARY)}
    assert story.guess(2, fate(PRISON)).s.player == 2
    assert (story.do(PASS).s.player, story.do(PASS).s.stage) == (0, Stage.CARD)
    assert guessing(guesses_per_turn=2).guess(2, fate(PRISON)).s.player == 1


def penniless(**rules):
    story = Story("drop a prop", vetoes=0, **rules)
    fill(story.seats[1].hand, [])
    story.seats[1].cards = 0
    return story.play()


def test_a_player_with_nothing_to_forfeit_guesses_for_free_unless_a_stake_is_needed():
    assert penniless().guess(2, fate(PRISON)).purse(1) == (0, 0, 0)
    assert penniless(guess_needs_stake=True).s.player == 2


@pytest.mark.parametrize(("guesses", "stage"), [(False, Stage.CARD), (True, Stage.GUESS)])
def test_a_turn_is_skipped_without_an_action_card(guesses, stage):
    s = penniless(guess_after_skip=guesses).do(PASS, PASS, PASS).s
    assert (s.stage, s.player, s.ledger.skipped) == (stage, 2, 1)


@pytest.mark.parametrize(("reading", "points"), [("scores", 2), ("void", 0)])
def test_a_guessed_secondary_still_scores_unless_it_is_void(reading, points):
    story = guessing(guessed_secondary=reading).guess(2, secondary("barn dance")).until(Stage.CARD)
    assert story.arrange(SOLUTIONS["barn dance"]).play().until(Stage.GUESS).seats[2].points == points


@pytest.mark.parametrize(
    ("totals", "points", "winners"),
    [
        ((4, 4, 3), (2, 0, 9), 0b001),
        ((4, 9, 4), (2, 0, 2), 0b101),
        ((0, 4, 0), (8, 0, 8), 0b010),
        ((3, 3, -4), (2, 4, 6), 0),
    ],
)
def test_the_winner_has_most_points_among_those_whose_fate_came_true(totals, points, winners):
    story = Story()
    story.s.round = 10
    for player, name in enumerate((PRISON, MARRIES, RICH)):
        story.s.story.totals[fate(name)], story.seats[player].points = totals[player], points[player]
    for _ in range(3):
        story.play().until(Stage.CARD)
    assert (story.s.player, story.s.winners, story.s.round) == (OVER, winners, 10)


def test_a_view_shows_no_rivals_hand_or_objectives():
    session = position("telltale", mode="checked")
    view = session.view(1)
    assert [(seat.objectives, sum(seat.hand), seat.cards) for seat in list(view.seats)[2:4]] == [(0, 0, 4)] * 2
    assert view.seats[1].objectives == session.state.seats[1].objectives


def imagined(story, viewer, player, times=200):
    view, rng = story.session.view(viewer), new_rng()
    return Counter(play.primary_of(story.session.determinize(view, viewer, rng).seats[player]) for _ in range(times))


def test_refill_weighs_what_a_player_has_pushed():
    story = Story().arrange(at("jail house", "sheriff", HERO))
    assert imagined(story, 1, 0)[fate(PRISON)] < 35
    assert imagined(story.play().do(pack(Kind.PUSH_FOR, fate(PRISON))), 1, 0)[fate(PRISON)] > 60


def test_refill_finds_the_one_deal_that_fits_the_wrong_guesses():
    story = Story()
    story.seats[1].missed = RULES.every_primary & ~(1 << fate(MARRIES) | 1 << fate(RICH))
    story.seats[2].missed = RULES.every_primary & ~(1 << fate(RICH))
    assert set(imagined(story, 0, 1)) == {fate(MARRIES)}


@pytest.mark.parametrize("card", ["closing time", "time alone", "take two props"])
def test_the_sampler_is_uniform_over_the_legal_actions(card):
    story = Story(card).arrange({"letter": "mayor"}).play()
    moves = story.session.legal()
    drawn = Counter(story.session.decide() for _ in range(300 * len(moves)))
    assert set(drawn) == set(moves)
    assert all(abs(count - 300) < 75 for count in drawn.values())


any_rules = st.fixed_dictionaries(
    {
        **dict.fromkeys(["wrong_guess.cards", "guessed.cards", "guesses_per_turn", "vetoes"], st.integers(0, 3)),
        **dict.fromkeys(["guess_needs_stake", "guess_after_skip", "replace_played"], st.booleans()),
        "hand": st.integers(1, 9),
        "secondaries_each": st.integers(0, 4),
        "vetoed_turn": st.sampled_from(["lost", "retaken"]),
    }
)


@given(any_rules, st.integers(3, 6), st.sampled_from(["random", "bluffer"]), st.integers(0, 999))
def test_cards_are_conserved_and_the_masks_agree_with_the_pieces(rules, players, bot, game):
    for s in states(position("telltale", players, rules, bots=bot, game=game, mode="checked"), 60):
        seats, pieces = list(s.seats)[:players], s.story.town
        cards = [sum(counts) for counts in zip(s.deck, s.discards, *(seat.hand for seat in seats))]
        assert cards[: len(RULES.actions)] == [card.copies for card in RULES.actions]
        assert all(seat.cards == sum(seat.hand) and seat.vetoes >= 0 for seat in seats)
        places, spots = list(pieces.place)[:10], [town.prop_place(pieces, each) for each in range(5)]
        for masks, things in (
            (pieces.crowd, places),
            (pieces.props_at, spots),
            (pieces.carried, list(pieces.spot)[:5]),
        ):
            assert list(masks) == [sum(1 << n for n, x in enumerate(things) if x == i) for i in range(len(masks))]
        assert (pieces.occupied, pieces.held) == (sum({1 << place for place in places}), sum(pieces.carried))


@given(st.integers(0, 9999), st.sampled_from(["random", "heuristic"]))
def test_judging_only_what_a_turn_disturbed_agrees_with_judging_everything(game, bot):
    for s in states(position("telltale", 3, {"guesses_per_turn": 0}, bots=bot, game=game, mode="checked"), 100):
        if s.stage == Stage.CARD:
            for objective in members((RULES.every_primary | RULES.every_secondary) & ~s.passed):
                gap = town.gap_now(s, RULES.goals[objective])
                assert (s.story.gaps[objective], s.story.holding >> objective & 1) == (gap, gap == 0)


def seated(story, bot):
    session = position("telltale", 3, {"secondaries_each": 1}, bots=bot, mode="checked")
    copy(session.state, story.s)
    return session


def told(story, bot):
    """The state once the bot has told seat 1's turn."""
    return next(s for s in states(seated(story, bot)) if s.stage == Stage.VETO)


def test_the_heuristic_completes_a_secondary():
    assert told(Story("move three"), "heuristic:ambition=0").fulfilled == 1 << secondary("poker night")


def test_the_heuristic_sets_its_fates_scene_and_pushes():
    assert told(Story("move two"), "heuristic").story.totals[fate(PRISON)] == 1


def test_with_one_move_the_heuristic_fetches_its_scenes_companion_before_the_lead_whom_all_contest():
    story = Story("move one").arrange({"sheriff": "forest", HERO: "school"})
    session = seated(story, "heuristic")
    session.advance(story.card)
    assert session.decide() == move("sheriff", "jail house")


@pytest.mark.parametrize(
    ("bot", "round_", "choice"), [("heuristic", 8, VETO), ("hoarder", 8, ALLOW), ("hoarder", 9, VETO)]
)
def test_a_push_against_its_fate_is_vetoed_unless_the_bot_is_hoarding(bot, round_, choice):
    story = Story()
    story.s.round, story.s.story.totals[fate(MARRIES)] = round_, 4
    story.arrange(at("church", "preacher", HERO)).play().do(pack(Kind.PUSH_AGAINST, fate(MARRIES)))
    assert seated(story, bot).decide() == choice
