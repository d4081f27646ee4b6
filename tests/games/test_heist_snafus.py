"""The heist game's SNAFUs, its traitor and its bot, from positions in the house of test_heist.py."""

from collections import Counter

import pytest

from sim import OVER, pack
from sim.games.heist.state import TASK, Kind, Loss, Team
from sim.games.heist.terms import NOWHERE, OUTSIDE, Chit
from tests.games.test_heist import (
    ALWAYS,
    BEDROOM,
    CELLAR,
    DINING,
    GARAGE,
    KITCHEN,
    LIBRARY,
    LOUNGE,
    NEVER,
    OFFICE,
    SECURITY,
    House,
    found,
)
from tests.helpers import new_rng


def with_traitor(traitor, **rules):
    h = found(SECURITY, **rules)
    for player in range(h.rules.players):
        h.s.team[player] = int(player == traitor)
    return h


def test_the_room_and_not_the_place_picks_the_snafu():
    h = House(BEDROOM, BEDROOM)
    h.s.room[BEDROOM], h.s.room[CELLAR] = CELLAR, BEDROOM
    h.do(Kind.SEARCH)
    assert (h.s.snafu, h.s.target) == (CELLAR, BEDROOM)


def test_a_snafu_raises_detection():
    assert found(LOUNGE, snafus__president__lounge__detection=4).s.detection == 4


@pytest.mark.parametrize(("countdown", "clock"), [(8, 8), (50, 20)])
def test_a_countdown_only_ever_shortens_the_clock(countdown, clock):
    assert found(CELLAR, snafus__president__cellar__countdown=countdown).s.clock == clock


def test_more_guards_arrive_at_the_exits():
    assert list(found(BEDROOM, snafus__president__bedroom__guards=2).s.guards) == [0] * 7 + [2, 0, 0]


def test_a_guarded_target_cannot_be_moved_until_its_guards_are_gone():
    h = found(DINING)
    for _ in range(2):
        assert h.can(Kind.ESCORT) == []
        h.do(Kind.ATTACK)
    assert h.can(Kind.ESCORT) == [2, 4]


def test_a_slow_target_takes_one_step_a_turn():
    h = found(BEDROOM)
    h.do(Kind.ESCORT, 5)
    assert h.can(Kind.ESCORT) == []


@pytest.mark.parametrize(("need", "ways"), [(ALWAYS, [7]), (NEVER, [])])
def test_sealed_exits_bar_the_windows_and_have_their_own_need(need, ways):
    h = found(OFFICE, need__sealed=need)
    h.end_turns()
    assert h.can(Kind.MOVE) == h.can(Kind.CLIMB) == []
    h.do(Kind.UNLOCK, 7)
    assert h.can(Kind.MOVE) == ways


def test_a_second_task_must_be_done_as_well():
    h = found(LOUNGE)
    h.do(Kind.ESCORT, 7)
    h.do(Kind.ESCORT, OUTSIDE)
    assert (h.s.player, h.s.task, h.s.known >> SECURITY & 1) == (0, SECURITY, 1)
    h.put(0, SECURITY)
    h.do(Kind.WORK, TASK)
    h.do(Kind.WORK, TASK)
    assert h.s.winners == 0b111


@pytest.mark.parametrize(("crew_out", "needed"), [("none", 0), ("one", 1), ("two", 2), ("half", 3), ("all", 5)])
def test_the_win_condition_counts_who_is_out(crew_out, needed):
    for outside in range(5):
        row = {"snafus__president__bedroom__crew_out": crew_out, "snafus__president__bedroom__target_out": False}
        h = House(BEDROOM, BEDROOM, 5, **row)
        for player in range(1 + outside, 5):
            h.put(player, 4)
        h.do(Kind.SEARCH)
        assert (h.s.player == OVER) == (outside >= needed)


def test_the_kitchen_from_end_to_end():
    h = House(KITCHEN, safe_actions=10)
    h.do(Kind.MOVE, 7)
    h.do(Kind.MOVE, KITCHEN)
    h.do(Kind.SEARCH)
    assert (h.s.target, h.s.detection, h.s.face_down.bit_count(), h.can(Kind.ESCORT)) == (NOWHERE, 3, 3, [])
    real = list(h.s.chit).index(Chit.TARGET)
    assert real != KITCHEN
    h.put(0, real)
    h.do(Kind.SEARCH)
    assert (h.s.target, h.s.snafu, h.s.detection) == (real, KITCHEN, 3), "there is no second SNAFU"
    h.put(1, 6)
    h.put(2, 6)
    onward = {0: 1, 1: 4, 2: 5, 3: 6, 4: 7, 5: 4, 6: 7, 7: OUTSIDE, 8: 7}
    while h.s.player != OVER:
        h.do(Kind.ESCORT, onward[h.s.target]) if h.can(Kind.ESCORT) and h.s.player == 0 else h.end_turns()
    assert (h.s.winners, h.s.target, h.s.seats[1].place) == (0b111, OUTSIDE, 6)


def test_the_security_room_deals_one_traitor_to_any_seat():
    deals = [list(found(SECURITY, game=game).s.team)[:3] for game in range(12)]
    assert {sum(teams) for teams in deals} == {1}
    assert {teams.index(Team.TRAITOR) for teams in deals} == {0, 1, 2}


def test_the_security_room_from_end_to_end_when_the_crew_wins():
    h = with_traitor(1)
    h.do(Kind.ESCORT, 6)
    h.do(Kind.ESCORT, 7)
    h.do(Kind.END)
    assert h.session.legal() == [pack(Kind.KEEP_FAITH)]
    h.do(Kind.KEEP_FAITH)
    h.do(Kind.END)
    h.do(Kind.SABOTAGE)
    assert (h.s.detection, h.s.clock, h.s.seats[1].troubles) == (2, 16, 1)
    h.do(Kind.ACCUSE, 1)
    h.do(Kind.MOVE, 7)
    h.do(Kind.ESCORT, OUTSIDE)
    assert (h.s.exposed, h.s.winners) == (1, 0b101)


def test_the_security_room_from_end_to_end_when_the_traitor_wins():
    h = with_traitor(0)
    for _ in range(3):
        h.do(Kind.BETRAY)
        assert h.s.exposed == 0
    assert (h.s.winners, h.s.loss) == (0b001, Loss.TARGET_LOST)


@pytest.mark.parametrize(
    ("wins", "blows", "winners"), [("standing", 1, 1), ("standing", 2, 0), ("crew_fails", 2, 1), ("target_lost", 0, 0)]
)
def test_the_traitor_has_its_own_win_condition(wins, blows, winners):
    h = with_traitor(0, snafus__president__security_room__traitor_wins=wins)
    h.do(Kind.BETRAY)
    assert h.can(Kind.ESCORT) == [], "an exposed traitor can do none of the crew's work"
    h.end_turns()
    h.put(1, SECURITY)
    for _ in range(blows):
        h.do(Kind.SUBDUE)
    h.s.clock = 1
    h.end_turns()
    assert (h.s.player, h.s.winners) == (OVER, winners)


def test_a_false_accusation_costs_time_and_each_player_has_only_one():
    h = with_traitor(2)
    h.do(Kind.ACCUSE, 1)
    assert (h.s.clock, h.s.seats[1].cleared, h.can(Kind.ACCUSE)) == (18, True, [])


def test_a_view_holds_no_face_down_chit_and_no_other_players_loyalty():
    h = with_traitor(1)
    seen = h.session.view(0)
    assert (set(seen.chit), set(list(seen.room)[:9]), list(seen.team)[:3]) == ({Chit.NONE}, {0, SECURITY}, [0, 0, 0])
    assert list(h.session.view(1).team)[:3] == [0, 1, 0]


def test_a_guess_at_the_traitor_weighs_the_trouble_that_followed_each_seat():
    h = with_traitor(1, need__sabotage=3, need__mishap=6)
    h.s.seats[2].troubles = h.s.seats[1].quiet = 2
    rng, seen = new_rng(), h.session.view(0)
    guesses = Counter(list(h.session.determinize(seen, 0, rng).team).index(Team.TRAITOR) for _ in range(100))
    assert guesses[2] >= 90
    assert guesses[0] == 0


def test_the_heuristic_splits_up_to_search():
    for game in range(5):
        h = House(bots="heuristic", game=game)
        h.s.face_down = h.s.unseen = 0b101
        h.put(1, 0)
        assert h.choice() == (Kind.CLIMB, 2)


def test_the_heuristic_changes_plan_with_the_snafu():
    h = found(LIBRARY, bots="heuristic")
    h.end_turns()
    h.put(1, 4)
    assert h.choice() == (Kind.MOVE, OFFICE)
    h = found(GARAGE, bots="heuristic")
    h.end_turns()
    h.put(1, 4)
    assert h.choice() == (Kind.POUNCE, GARAGE)


@pytest.mark.parametrize(("bot", "kind"), [("caution=0", Kind.SEARCH), ("caution=9", Kind.END)])
def test_caution_decides_the_fourth_action(bot, kind):
    h = House(at=DINING, bots=f"heuristic:{bot}", need__nerve=4, alerts_by_level=[0, 0, 1, 2])
    h.s.safe_left = 0
    assert h.choice()[0] == kind


def test_the_heuristic_traitor_sabotages_and_is_accused_on_the_evidence():
    h = with_traitor(0, bots="heuristic", need__sabotage=1, need__mishap=6)
    h.do(Kind.END)
    assert h.choice()[0] == Kind.SABOTAGE
    h.do(Kind.SABOTAGE)
    assert h.choice() == (Kind.ACCUSE, 0)
