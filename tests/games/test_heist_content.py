"""The heist game's sheets: what they hold, how they are checked, and how the shipped content plays."""

from collections import Counter
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from sim import InputError
from sim.games.heist.rules import ALERTS
from sim.games.heist.terms import Effect
from tests.helpers import ROOT, arm, metrics, near, position, states

SHEETS = ROOT / "sim/games/heist/sheets"
CREW_SIZES = range(3, 7)


@cache
def played(players):
    return metrics("heist", 24_000, bots="heuristic", players=players)


def family(figures, prefix):
    return {name.removeprefix(prefix): figure for name, figure in figures.items() if name.startswith(prefix)}


def edited(folder, sheet, old="", new="", more=""):
    text = (SHEETS / f"{sheet}.csv").read_text(encoding="utf-8")
    assert old in text
    path = folder / f"{sheet}.csv"
    path.write_text(text.replace(old, new, 1) + more, encoding="utf-8")
    return {f"sheets.{sheet}": str(path)}


def test_there_are_four_missions_with_36_different_snafus():
    rules = arm("heist").rules
    assert [each.name for each in rules.contents] == ["president", "art", "bomb", "celebrity"]
    assert len({repr(row.model_dump(exclude={"mission", "room", "title"})) for row in rules.snafus}) == 36


def test_the_decks_use_every_effect():
    rules = arm("heist").rules
    assert len(rules.items) >= 8 and len(rules.events) >= 12 and len(rules.alerts) >= 8
    assert {card.effect for card in (*rules.items, *rules.events, *rules.alerts)} == set(Effect)


def test_a_mission_has_its_own_card_counts():
    rules = arm("heist", rules={"mission": "art"}).rules
    copies = Counter(rules.alerts[card.row].row_key for card in rules.decks[0][ALERTS])
    assert (copies["lockdown"], copies["crossfire"], copies["sweep"]) == (3, 0, 2)


def test_each_room_hides_the_target_one_time_in_nine():
    shares = family(played(4), "target_room.")
    assert len(shares) == 36
    assert all(near(share, 1 / 9) for share in shares.values())


def test_a_blind_search_turns_over_five_chits_of_which_two_are_guards():
    blind = {"mission": "president", "missions.president.turns": 200, "events_per_turn": 0, "hack_chits": 0}
    figures = metrics("heist", 20_000, bots="heuristic", set=blind | {"items.drone.copies": 0, "need.dodge": 1})
    assert figures["snafu_struck"].value > 0.999
    assert near(figures["search.chits"], 5)
    assert near(figures["search.guards"], 2)


@pytest.mark.parametrize("players", CREW_SIZES)
def test_the_content_is_tuned_for_every_crew_size(players):
    figures = played(players)
    assert 0.4 < figures["win.team.crew"].low < figures["win.team.crew"].high < 0.7
    snafus = family(figures, "win.by.snafu.")
    assert len(snafus) == 36
    assert [name for name, rate in snafus.items() if not 0.15 < rate.low < rate.high < 0.9] == []
    assert metrics("heist", 4000, players=players, bots="random")["win.team.crew"].high < 0.02


def test_the_measures_agree_with_the_engines_own_counts():
    figures = played(4)
    assert sum(share.value for share in family(figures, "loss.").values()) == pytest.approx(1)
    one = metrics("heist", 2000, bots="heuristic", players=6, set={"mission": "president"})
    crew = pytest.approx(one["win.team.crew"].value)
    assert one["win.by.mission.president"].value == crew
    assert [rate.value for rate in family(one, "win.by.role.").values()] == [crew] * 6
    assert [rate.value for rate in family(one, "role.absent.").values()] == [None] * 6


def test_role_labels_name_the_roles_at_the_table():
    crew = ["scout", "medic", "hacker"]
    figures = metrics("heist", 50, bots="heuristic", players=3, set={"mission": "bomb", "crew": crew})
    for prefix in ("win.by.role.", "role.present.bomb."):
        assert {role for role, rate in family(figures, prefix).items() if rate.value is not None} == set(crew)


def test_the_traitor_really_works_against_the_crew():
    idle = metrics("heist", 24_000, bots="heuristic:forbid=sabotage+betray")
    assert played(4)["traitor.beaten"].high < idle["traitor.beaten"].low


def test_a_fifth_mission_needs_only_sheets(folder):
    rooms = [f"car {number}" for number in range(1, 10)]
    carriages = "".join(f"train,{n},{n + 1 if n < 9 else ''},,{'yes' * (n % 4 == 1)},\n" for n in range(1, 10))
    matrix = "".join(f"train,{room},,,,{n % 4},,,,,{n % 2},,,,yes,two,\n" for n, room in enumerate(rooms))
    train = "train,Rob the mail train,strongbox,Porter; Locksmith; Scout; Medic,6,2,4 5 6 5,1,20,2,unlock,3,no,Torch,\n"
    rules = edited(folder, "missions", more=train) | edited(folder, "maps", more=carriages)
    rules |= edited(folder, "rooms", more="".join(f"train,{room},\n" for room in rooms))
    rules |= edited(folder, "snafus", more=matrix) | edited(folder, "roles", more="Porter,sneak,1,master_key\n")
    figures = metrics("heist", 3000, bots="heuristic", set=rules)
    assert near(figures["win.by.role.porter"], figures["win.by.mission.train"].value)
    assert 0.3 < figures["win.by.mission.train"].low < figures["win.by.mission.train"].high < 1
    assert len(family(figures, "win.by.snafu.train.")) == 9


def test_a_matrix_for_one_mission_is_enough_to_play_that_mission(folder):
    lines = (SHEETS / "snafus.csv").read_text(encoding="utf-8").splitlines()
    (folder / "mine.csv").write_text("\n".join(lines[:10]), encoding="utf-8")
    assert len(arm("heist", rules={"sheets.snafus": "mine.csv", "mission": "president"}).rules.matrix) == 1
    with pytest.raises(InputError, match=r"mine\.csv.*'grand_gallery' of 'art' has no row"):
        arm("heist", rules={"sheets.snafus": "mine.csv"})


@pytest.mark.parametrize(
    ("sheet", "old", "new", "error"),
    [
        ("snafus", "president,bedroom", "president,bedrom", "row 4, column 'room'.*did you mean 'bedroom'"),
        ("snafus", "president,bedroom", "president,library", "row 4, column 'room'.*already has a row"),
        ("snafus", "president,bedroom", "presidnt,bedroom", "row 4, column 'mission'"),
        ("snafus", "home office,search,3", "attic,search,3", "row 2, column 'task_room'.*unknown room"),
        ("snafus", "home office,search,3", "library,search,3", "row 2, column 'task_room'.*another room"),
        ("snafus", "home office,search,3", ",search,3", "row 2, column 'task_room'.*blank"),
        ("snafus", "home office,search,3", "home office,search,", "row 2, column 'task_work'.*blank"),
        ("snafus", "home office,search,3", "home office,,3", "row 2, column 'task_skill'.*blank"),
        ("snafus", "3,yes,one", "3,yes,", "row 2, column 'crew_out'.*blank"),
        ("events", "6,noise,1", "6,nosie,1", "row 3, column 'effect'.*did you mean 'noise'"),
        ("events", "6,noise,1", "6,noise,", "row 3, column 'amount'.*blank"),
        ("events", "6,noise,1", "6,noise,01-Mar", "row 3, column 'amount'.*date"),
        ("items", "unlock,1", ",1", "row 2.*column 'skill' is blank"),
        ("missions", "Demolitions,4,4", "Demolitions,5,4", "row 2, column 'guards'.*10 chits"),
        ("missions", "Sniper;", "Snipper;", "row 2, column 'roles'.*did you mean 'sniper'"),
        ("missions", "Sniper; Strategist; Demolitions", "Hacker", "row 2, column 'roles'.*twice"),
        ("missions", "; Sniper; Strategist; Demolitions", "", "row 2, column 'roles'.*too few"),
        ("missions", "2 5 8 5,1", "2 5 8 5,5", "row 2, column 'patrols'"),
        ("missions", "Crossfire", "Crosfire", "row 3, column 'without_cards'"),
        ("maps", "president,2,5,3", "president,2,5,1", "row 3, column 'locked'.*also listed as open"),
        ("maps", "president,2,5,3", "president,2,2,3", "row 3, column 'doors'.*itself"),
        ("maps", "president,2,5,3,,\n", "", "place 2 of 'president' has no row"),
        ("rooms", "president,bedroom,\n", "", "column 'name'.*has 8 rooms"),
        ("rooms", "president,bedroom", "president,no. 10", "row 4, column 'name'.*full stop"),
    ],
)
def test_a_bad_sheet_is_named_by_file_row_and_column(folder, sheet, old, new, error):
    with pytest.raises(InputError, match=rf"{sheet}\.csv.*{error}"):
        arm("heist", rules=edited(folder, sheet, old, new))


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"mission": "presidant"}, "did you mean 'president'"),
        ({"crew": ["medic"]}, "'president' has no 'medic'"),
        ({"crew": ["hacker", "hacker"]}, "each once"),
        ({"start_detection": 15}, "alerts_by_level ends"),
        ({"alerts_by_level": []}, "is empty"),
        ({"time.by_crew": [0]}, "no entry for 4 players"),
    ],
)
def test_rules_that_contradict_each_other_are_refused(rules, cause):
    with pytest.raises(InputError, match=cause):
        arm("heist", rules=rules)


def in_every_room(column, values):
    rooms = arm("heist", rules={"mission": "president"}).rules.contents[0].room_names
    return {f"snafus.president.{room}.{column}": values for room in rooms}


def ends(*values):
    return st.sampled_from(values)


any_content = st.fixed_dictionaries(
    {
        "mission": st.just("president"),
        **{key: st.booleans() for flag in ("traitor", "imposter", "sealed") for key in in_every_room(flag, None)},
        **in_every_room("target_out", st.booleans()),
        **in_every_room("guards", ends(0, 9)),
        **in_every_room("crew_out", ends("none", "all")),
        "missions.president.decoys": ends(0, 4),
        "missions.president.turns": ends(20, 200),
        "missions.president.patrols": ends(0, 4),
        "events.all_quiet.effect": ends(*(effect.name for effect in Effect)),
        "events.all_quiet.amount": ends(1, 9),
        "events.all_quiet.copies": ends(0, 50),
        "items.jammer.effect": ends(*(effect.name for effect in Effect)),
        "roles.sniper.action": ends("none", "stall", "patch", "scout"),
        "health": ends(1, 20),
    }
)


@settings(max_examples=15)
@given(any_content, st.integers(3, 6), ends("random", "heuristic"), st.integers(0, 999))
def test_any_mix_of_effects_keeps_the_board_whole(rules, players, bot, game):
    table = position("heist", players, rules, bots=bot, game=game, mode="checked")
    for s in states(table, 100):
        chits = list(s.chit)
        assert [sum(s.unseen >> at & 1 for at in range(9) if chits[at] == kind) for kind in range(4)] == list(s.hidden)
        assert chits.count(1) + (s.target >= 0) == 1
        assert not any(doors & locked for doors, locked in zip(s.doors, s.locked))
        assert sum(list(s.team)[:players]) == s.has_traitor
        assert_sets_agree(s, table.rules)


def assert_sets_agree(s, rules):
    def members(truths):
        return sum(bool(truth) << place for place, truth in enumerate(truths))

    seats = list(s.seats)[: rules.players]
    assert s.posted == members(s.guards)
    assert s.patrolled == members(s.patrols & spot.stops for spot in rules.spots[s.mission])
    assert s.wounded == members(seat.wounds for seat in seats)
    assert list(s.present) == [members(seat.place == place for seat in seats) for place in range(10)]
    for seat in seats:
        role, held = rules.roles[seat.role], [item for at, item in enumerate(rules.items) if seat.items >> at & 1]
        for skill, dice in enumerate(seat.extra_dice):
            assert dice == role.dice * (role.perk == skill) + sum(item.dice for item in held if item.skill == skill)


def test_the_heuristic_does_better_with_a_stronger_jammer():
    result = sim.compare("heist", bots="heuristic", tries=["items.jammer.amount=9"], games=8000)
    assert result.differences[0].metrics["win.team.crew"].low > 0
