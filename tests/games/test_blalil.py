"""Each rule of Blalil, from a set-up position. Rows count from 0 here, so the start is row 6."""

from collections import Counter

import pytest

from sim import OVER, copy, members, pack, unpack
from sim.contract.play import TIMEOUT
from sim.games.blalil.scroll import BLANK
from sim.games.blalil.state import Cause, Face, Kind, Phase
from tests.helpers import arm, fill, metrics, new_rng, position, states

UP, DOWN, CHANGE, TRUMP = (pack(kind) for kind in (Kind.UP, Kind.DOWN, Kind.CHANGE, Kind.TRUMP))
UP_B, DOWN_B, CHANGE_B, TRUMP_B = (pack(kind, 1) for kind in (Kind.UP, Kind.DOWN, Kind.CHANGE, Kind.TRUMP))
HANDS = ((4, 3, 3, 2), (8, 9, 9, 10), (6, 5, 5, 6), (6, 7, 7, 6))


def loaded(*faces):
    """A die with one of each of these faces."""
    return {f"die.{face}": faces.count(face) for face in ("up", "down", "back", "diverge")}


def play(session, *actions):
    for action in actions:
        assert action in session.legal()
        session.advance(action)


def drafted(players=4, rules=(), **options):
    session = position("blalil", players, rules, **options)
    for stage in range(len(session.rules.steps)):
        play(session, *(pack(Kind.DRAFT, hand[stage]) for hand in HANDS[:players]))
    return session, session.state


def place(s, *paths):
    """Put trackers, the older first, at the ends of paths of u and d from the start."""
    s.live = len(paths)
    for tracker, path in zip(s.trackers, paths):
        tracker.step, tracker.row = len(path), 6 + path.count("d") - path.count("u")
        tracker.trail = int("0" + path.replace("u", "0").replace("d", "1"), 2)


def where(s):
    return [(tracker.step, tracker.row) for tracker in s.trackers][: s.live]


def scores(s):
    return [seat.score for seat in s.seats][:4]


def steer(tracker, face):
    return pack(Kind.STEER, tracker, face)


def after_a_roll(paths, votes, faces):
    """Every way in which these votes can leave the trackers."""
    seen = set()
    for game in range(16):
        session, s = drafted(len(votes), loaded(*faces), game=game)
        place(s, *paths)
        play(session, *votes)
        seen.add(tuple(where(s)))
    return seen


@pytest.mark.parametrize(("reading", "outcomes"), [("continue", [5, 6, 6, 7]), ("recentre", [5, 6, 7, 6])])
def test_each_event_has_five_to_seven_outcomes(reading, outcomes):
    sections = arm("blalil", rules={"stage_start": reading}).rules.sections
    assert [section.outcomes.bit_count() for section in sections] == outcomes


def test_points_rise_toward_the_edges_and_with_each_stage():
    pay = [stage[:13] for stage in arm("blalil").rules.pay]
    assert all(stage == stage[::-1] and stage[6:] == sorted(set(stage)) for stage in pay)
    assert all(list(row) == sorted(set(row)) for row in zip(*pay))


@pytest.mark.parametrize("reading", ["continue", "recentre"])
def test_a_later_event_pays_more_at_the_least_and_at_the_most(reading):
    rules = arm("blalil", rules={"stage_start": reading}).rules
    pay = [[rules.pay[stage][row] for row in members(each.outcomes)] for stage, each in enumerate(rules.sections)]
    for extreme in (min, max):
        points = [extreme(stage) for stage in pay]
        assert points == sorted(set(points))


def test_an_outcome_can_be_drafted_twice_and_no_more():
    session = position("blalil", 4)
    play(session, pack(Kind.DRAFT, 4), pack(Kind.DRAFT, 4))
    assert [unpack(action)[1] for action in session.legal()] == [2, 6, 8, 10]


def draft_order(reading, game=0):
    session = position("blalil", 3, {"draft": reading}, game=game)
    return [s.player for s in states(session, 11)]


def test_the_draft_goes_in_seat_order_or_snakes():
    assert draft_order("seat_order") == [0, 1, 2] * 4
    assert draft_order("snake") == [0, 1, 2, 2, 1, 0] * 2


def test_a_random_draft_has_a_new_order_for_each_event():
    orders = [draft_order("random", game) for game in range(8)]
    events = [tuple(order[at : at + 3]) for order in orders for at in range(0, 12, 3)]
    assert {tuple(sorted(event)) for event in events} == {(0, 1, 2)}
    assert len(set(events)) == 6
    assert any(order[:3] != order[3:6] for order in orders)


@pytest.mark.parametrize(
    ("votes", "row"), [((UP, UP, UP, DOWN), 5), ((DOWN, UP, DOWN, DOWN), 7), ((CHANGE, CHANGE, DOWN, CHANGE), 7)]
)
def test_the_majority_moves_the_tracker(votes, row):
    session, s = drafted()
    play(session, *votes)
    assert (where(s), s.round, s.player, sum(s.log.rolls)) == ([(1, row)], 2, 0, 0)


@pytest.mark.parametrize(("face", "row"), [("up", 5), ("down", 7)])
@pytest.mark.parametrize("votes", [(UP, DOWN, DOWN, UP), (TRUMP, UP, TRUMP, UP), (CHANGE,) * 4, (TRUMP,) * 4])
def test_a_tie_or_several_trumps_roll_the_die(votes, face, row):
    session, s = drafted(rules=loaded(face))
    play(session, *votes)
    assert where(s) == [(1, row)]
    assert [seat.trumps for seat in s.seats][:4] == [int(vote != TRUMP) for vote in votes]


def test_a_tracker_with_only_changes_waits_under_that_reading():
    session, s = drafted(rules={"only_changes": "wait"})
    play(session, *[CHANGE] * 4)
    assert (where(s), s.round) == ([(0, 6)], 2)


@pytest.mark.parametrize(("face", "row"), [(Face.UP, 5), (Face.DOWN, 7)])
def test_a_lone_trump_chooses_after_the_votes_are_shown(face, row):
    session, s = drafted()
    play(session, UP, UP, TRUMP, UP)
    assert (s.player, where(s), session.view(2).seats[3].shown.kind) == (2, [(0, 6)], Kind.UP)
    play(session, steer(0, face))
    assert (where(s), s.round) == ([(1, row)], 2)


def test_a_trump_comes_back_with_the_next_stage():
    session, s = drafted(2)
    play(session, TRUMP, UP, steer(0, Face.UP))
    for _ in range(3):
        assert TRUMP not in session.legal()
        play(session, UP, UP)
    assert s.stage == 1
    assert TRUMP in session.legal()


@pytest.mark.parametrize(("edge", "vote", "row"), [(0, UP, 1), (12, DOWN, 11)])
def test_a_step_off_the_edge_takes_the_other_diagonal_and_back_undoes_it(edge, vote, row):
    session, s = drafted(2, {"die.up": 1, "die.down": 0, "die.diverge": 0, "die.back": 20})
    s.stage, s.trackers[0].step, s.trackers[0].row = 1, 2, edge
    play(session, vote, vote)
    assert where(s) == [(3, row)]
    play(session, UP, DOWN)
    assert where(s) == [(2, edge)]


def test_back_retraces_the_path_step_by_step():
    session, s = drafted(2, loaded("up", *["back"] * 20))
    play(session, DOWN, DOWN, DOWN, DOWN, UP, UP)
    for space in (2, 8), (1, 7), (0, 6):
        play(session, UP, DOWN)
        assert where(s) == [space]


@pytest.mark.parametrize("stage", [0, 1])
def test_back_is_rolled_again_at_the_start_and_on_a_life_event(stage):
    session, s = drafted(2, loaded("down", *["back"] * 20))
    play(session, *[UP] * 8 * stage, UP, DOWN)
    assert (s.stage, where(s)) == (stage, [(1, 3 if stage else 7)])


def test_diverge_sends_the_tracker_up_and_a_new_one_down():
    assert after_a_roll(["d"], (UP, DOWN), ["diverge"]) == {((2, 6), (2, 8))}


def test_a_new_tracker_goes_back_along_the_path_that_it_left():
    session, s = drafted(2, loaded("diverge"))
    place(s, "d")
    play(session, UP, DOWN)
    backward, then = drafted(2, loaded("up", *["back"] * 20))
    copy(then, s)
    play(backward, UP_B, DOWN_B, UP_B, DOWN_B)
    assert where(then) == [(2, 6), (0, 6)]


def test_diverge_at_an_edge_puts_both_trackers_on_one_space():
    session, s = drafted(2, loaded("diverge"))
    s.stage, s.trackers[0].step, s.trackers[0].row = 1, 2, 0
    play(session, UP, DOWN)
    assert where(s) == [(3, 1), (3, 1)]


@pytest.mark.parametrize(
    ("votes", "left"),
    [
        ((UP_B, DOWN_B, UP, UP), ((3, 7), (3, 9))),
        ((UP, DOWN, UP_B, UP_B), ((3, 7), (2, 6))),
        ((UP, DOWN, UP_B, DOWN_B), ((2, 6), (3, 9))),
    ],
    ids=["the newer diverges", "the older diverges", "both diverge"],
)
def test_a_third_tracker_removes_the_oldest(votes, left):
    assert after_a_roll(["u", "dd"], votes, ["diverge"]) == {left}


def test_each_tracker_has_its_own_roll():
    ends = after_a_roll(["u", "d"], (UP, DOWN, TRUMP_B, TRUMP_B), ["up", "down"])
    assert ends == {((2, older), (2, newer)) for older in (4, 6) for newer in (6, 8)}


@pytest.mark.parametrize(
    ("votes", "spaces"),
    [
        ((UP, DOWN_B, DOWN_B, UP_B), [(2, 4), (2, 8)]),
        ((DOWN, DOWN, DOWN, UP), [(2, 6), (1, 7)]),
        ((UP_B,) * 4, [(1, 5), (2, 6)]),
        ((UP, UP, UP, CHANGE_B), [(2, 4), (2, 8)]),
    ],
)
def test_each_tracker_is_settled_by_its_own_votes_and_waits_without_any(votes, spaces):
    session, s = drafted(rules=loaded("down"))
    place(s, "u", "d")
    play(session, *votes)
    assert where(s) == spaces


def test_trumps_on_different_trackers_both_steer():
    session, s = drafted()
    place(s, "u", "d")
    play(session, TRUMP_B, UP, UP_B, TRUMP)
    assert s.player == 3
    play(session, steer(0, Face.DOWN))
    assert s.player == 0
    play(session, steer(1, Face.DOWN))
    assert where(s) == [(2, 6), (2, 8)]


@pytest.mark.parametrize(
    ("paths", "votes", "recorded", "goes_on", "points"),
    [
        (("uuu", "dd"), (DOWN, DOWN, UP_B, UP_B), [4], 4, [4, 0, 0, 0]),
        (("uu", "ddd"), (DOWN, DOWN, UP_B, UP_B), [8], 8, [0, 4, 0, 0]),
        (("uuu", "ddd"), (DOWN, DOWN, UP_B, UP_B), [4, 8], 8, [4, 4, 0, 0]),
        (("ddd", "uuu"), (UP, UP, DOWN_B, DOWN_B), [4, 8], 4, [4, 4, 0, 0]),
        (("uud", "ddu"), (DOWN, DOWN, UP_B, UP_B), [6], 6, [0, 0, 2, 2]),
        (("uud",), (UP, UP, DOWN, DOWN), [4, 6], 6, [4, 0, 2, 2]),
        (("uuu", "ddu"), (DOWN, DOWN, UP_B, DOWN_B), [6, 8], 8, [0, 4, 2, 2]),
    ],
    ids=["older first", "newer first", "both", "newer above", "one space", "diverging onto it", "oldest removed"],
)
def test_the_first_to_the_event_is_recorded_and_of_two_the_newer_goes_on(paths, votes, recorded, goes_on, points):
    session, s = drafted(rules=loaded("diverge"))
    place(s, *paths)
    play(session, *votes)
    assert (list(members(s.reached[0])), s.stage, where(s), scores(s)) == (recorded, 1, [(0, goes_on)], points)


def test_recentre_starts_the_next_stage_from_the_middle():
    session = position("blalil", 2, {"stage_start": "recentre"})
    s = next(s for s in states(session) if s.phase == Phase.VOTE)
    play(session, *[UP] * 8)
    assert (list(members(s.reached[0])), where(s)) == ([2], [(0, 6)])


def test_a_changed_card_is_drawn_from_the_unused_ones_and_its_own():
    session, s = drafted()
    play(session, CHANGE, UP, UP)
    assert s.seats[0].changed == 0, "a change must wait until the votes are shown"
    session.run_as("fast")
    drawn, rng, start = Counter(), new_rng(), bytes(s._bytes)
    for _ in range(2100):
        s._bytes[:] = start
        session.code.apply(s, session.rules, UP, rng)
        drawn[s.seats[0].cards[0]] += 1
    unused = {2: 2, 4: 2, 8: 1, 10: 2}
    assert set(drawn) == set(unused)
    assert all(abs(drawn[card] - 300 * copies) < 80 for card, copies in unused.items())
    assert list(s.seats[0].cards)[1:] == [3, 3, 2]


@pytest.mark.parametrize(("before", "winners"), [(0, 0b0001), (4, 0b0011), (5, 0b0010)])
def test_most_points_win_after_the_last_event_and_ties_share(before, winners):
    session, s = drafted(rules={"steps": [4]})
    place(s, "uud")
    s.seats[1].score = before
    play(session, *[UP] * 4)
    assert (s.player, s.winners) == (OVER, winners)


def test_a_game_that_never_moves_is_a_timeout():
    session, s = drafted(2, {"only_changes": "wait", "max_rounds": 3})
    play(session, *[CHANGE] * 6)
    assert (s.player, s.winners) == (TIMEOUT, 0)


def test_a_seat_sees_neither_a_vote_of_this_round_nor_a_rival_card():
    views = set()
    for vote, hand in zip((UP, DOWN, CHANGE, TRUMP), ((2, 1, 1, 0), (4, 3, 3, 2), (8, 9, 9, 4), (10, 11, 1, 12))):
        session = position("blalil", 2)
        for stage in range(4):
            play(session, pack(Kind.DRAFT, hand[stage]), pack(Kind.DRAFT, HANDS[1][stage]))
        play(session, vote)
        views.add(bytes(session.view(1)._bytes))
    assert len(views) == 1


def test_cards_are_shown_at_their_event():
    session, _ = drafted(2)
    play(session, *[UP] * 8)
    assert list(session.view(1).seats[0].cards) == [4, BLANK, BLANK, BLANK]


def guesses(session, seat, count=300):
    session.run_as("fast")
    seen, rng = session.view(seat), new_rng()
    return [session.determinize(seen, seat, rng) for _ in range(count)]


def test_a_guess_remembers_what_was_sold_out():
    session = position("blalil", 3)
    play(session, *(pack(Kind.DRAFT, card) for card in (2, 2, 6)))
    assert {(s.seats[0].cards[0], s.seats[1].cards[0]) for s in guesses(session, 2, 30)} == {(2, 2)}


def test_a_guess_weighs_the_votes_that_were_shown():
    session, _ = drafted()
    play(session, UP, DOWN, UP, UP)
    cards = [(s.seats[0].cards[0], s.seats[1].cards[0]) for s in guesses(session, 3)]
    assert sum(first < 6 < second for first, second in cards) > 150


def bot_at(path, card, bots="heuristic:eager=1", rivals=()):
    """Seat 1's vote. Earlier votes have shown the pre-school cards of `rivals`."""
    session, s = drafted(len(rivals) + 1 if rivals else 4, bots=bots)
    place(s, path)
    for player, shown in enumerate(rivals, 1):
        s.seats[player].spurned = s.seats[player].spurned_twice = (1 << 13) - 1 ^ 1 << shown
    fill(s.seats[0].cards, [card, 5, 7, 6])
    return session.decide()


def test_the_heuristic_votes_toward_its_card_and_keeps_its_trump_while_there_is_slack():
    assert (bot_at("", 4), bot_at("", 8)) == (UP, DOWN)


def test_the_heuristic_trumps_when_it_would_be_outvoted_on_a_step_that_loses_its_card():
    assert bot_at("d", 4, rivals=(8, 8)) == TRUMP
    assert bot_at("d", 4, "heuristic:trump_at=last", (8, 8)) == bot_at("d", 4, "heuristic:eager=0", (8, 8)) == UP
    assert bot_at("uud", 4, "heuristic:eager=0", (6, 6)) == TRUMP


def test_allies_who_have_a_sure_majority_do_not_trump_it_into_a_roll():
    assert bot_at("uud", 4, rivals=(4, 10)) == UP
    assert metrics("blalil", 3000, players=3)["settled_by.clash"].high < 0.04


def test_the_heuristic_changes_a_card_that_is_out_of_reach():
    assert bot_at("dd", 4) == CHANGE


def test_greedy_takes_the_last_step_to_its_card():
    assert bot_at("uud", 4, "greedy:forbid=trump") == UP


def test_the_log_counts_what_settled_each_tracker():
    session, s = drafted(2, loaded("up"))
    play(session, UP, UP, UP, DOWN, TRUMP, TRUMP)
    assert [s.log.causes[cause] for cause in (Cause.MAJORITY, Cause.TIE, Cause.CLASH, Cause.TRUMP)] == [1, 1, 1, 0]
    assert (list(s.log.visited)[:5], list(s.log.trumps)[:3]) == ([1 << 6, 1 << 5, 1 << 4, 1 << 3, 0], [0, 2, 0])
