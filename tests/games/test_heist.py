"""Each rule of the heist game, from a set-up position.

The house, counted from 0. `#` is a locked door, 7 is the exit, and 0, 2 and 8 have windows:

    0 - 1 # 2
    |   |   |
    3 # 4 - 5
    |   |   #
    6 - 7 - 8
"""

from collections import Counter

import pytest

from sim import OVER, InputError, pack, unpack
from sim.games.heist.board import dice_for, guards_at
from sim.games.heist.effects import cards_left, resolve
from sim.games.heist.pieces import add_guards, add_wounds, enter, gain
from sim.games.heist.rules import ALERTS, EVENTS, face_of
from sim.games.heist.state import ALARM, CAMERAS, SECURE, Kind, Loss
from sim.games.heist.terms import INDOORS, NONE, OUTSIDE, Chit, Effect, Skill
from tests.helpers import ROOT, arm, fill, new_rng, position, states

LIBRARY, OFFICE, BEDROOM, SECURITY, KITCHEN, DINING, CELLAR, GARAGE, LOUNGE = range(9)
ALWAYS, NEVER = 1, 7
ROLES = arm("heist").rules.role_names
ITEMS = [item.row_key for item in arm("heist").rules.items]
SKILLED = ("search", "clutter", "unlock", "sealed", "attack", "hack", "work", "sneak", "dodge", "nerve", "sabotage")
QUIET = {
    **{f"need.{name}": ALWAYS for name in SKILLED},
    "need.harm": NEVER,
    "need.mishap": NEVER,
    "events_per_turn": 0,
    "start_items": 0,
    "mission": "president",
    "alerts_by_level": [0] * 11,
    "missions.president.patrols": 0,
    "time.by_crew": [0] * 4,
    "missions.president.work": 0,
    "missions.president.turns": 20,
    "crew": ["sniper", "assassin", "locksmith"],
}


class House:
    """Three players in the street. Every roll succeeds, no cards are drawn, and room k is in place k."""

    def __init__(self, target=BEDROOM, at=OUTSIDE, players=3, bots="random", game=0, **rules):
        rules = QUIET | {key.replace("__", "."): value for key, value in rules.items()}
        self.session = position("heist", players, rules, bots=bots, game=game)
        self.s, self.rules = self.session.state, self.session.rules
        self.me = self.s.seats[0]
        fill(self.s.room, range(10))
        others = [Chit.DECOY, Chit.GUARD] * 4
        fill(self.s.chit, [*others[:target], Chit.TARGET, *others[target:]])
        self.put(0, at)

    def put(self, player, place):
        enter(self.s, player, place)

    def do(self, kind, detail=0):
        assert pack(kind, detail) in self.session.legal()
        self.session.advance(pack(kind, detail))

    def can(self, kind):
        return sorted(unpack(action)[1] for action in self.session.legal() if unpack(action)[0] == kind)

    def end_turns(self, turns=1):
        for _ in range(turns):
            self.do(Kind.END)
            if self.s.choosing:
                self.do(Kind.KEEP_FAITH)

    def choice(self):
        return unpack(self.session.decide())[:2]


def found(room, **rules):
    """Seat 1 has just found the president in this room, and has many actions left."""
    h = House(room, room, **{"safe_actions": 10} | rules)
    h.do(Kind.SEARCH)
    return h


def as_role(action, at, **rules):
    return House(at=at, roles__sniper__action=action, **rules)


def test_the_set_up_deals_the_rooms_the_chits_and_the_roles():
    s = position("heist", 6, {"mission": "president"}).state
    assert sorted(list(s.room)[:9]) == list(range(9))
    assert Counter(s.chit) == {Chit.TARGET: 1, Chit.DECOY: 4, Chit.GUARD: 4}
    assert (s.known, s.face_down, s.patrols.bit_count(), s.detection) == (0, INDOORS, 1, 0)
    assert sorted(seat.role for seat in s.seats) == list(range(6))
    assert {(seat.place, seat.items.bit_count()) for seat in s.seats} == {(OUTSIDE, 1)}


def test_a_rule_fixes_the_first_seats_roles_and_the_rest_are_dealt():
    tables = [position("heist", 3, {"crew": ["Hacker"]}, game=game) for game in range(12)]
    assert {ROLES[session.state.seats[0].role] for session in tables} == {"hacker"}
    assert len({session.state.seats[1].role for session in tables}) > 3


def test_moving_follows_open_doors_and_turns_up_the_room():
    h = House()
    assert (h.can(Kind.MOVE), h.can(Kind.CLIMB)) == ([7], [0, 2, 8])
    h.do(Kind.MOVE, 7)
    assert (h.s.known, h.can(Kind.MOVE)) == (1 << 7, [4, 6, 8, OUTSIDE])


@pytest.mark.parametrize(("sneak", "left_open"), [(ALWAYS, 0), (NEVER, 1 << 2)])
def test_a_clumsy_climb_leaves_the_window_open(sneak, left_open):
    h = House(need__sneak=sneak)
    h.do(Kind.CLIMB, 2)
    assert (h.me.place, h.s.open_windows) == (2, left_open)


@pytest.mark.parametrize(("need", "doors"), [(ALWAYS, [0, 4, 6]), (NEVER, [0, 6])])
def test_unlocking_opens_a_door_from_both_sides(need, doors):
    h = House(at=3, need__unlock=need)
    h.do(Kind.UNLOCK, 4)
    assert (h.can(Kind.MOVE), h.s.doors[4] >> 3 & 1) == (doors, need == ALWAYS)


@pytest.mark.parametrize(("room", "items", "guards"), [(DINING, 1, 0), (OFFICE, 0, 1), (KITCHEN, 1, 1)])
def test_a_search_finds_a_decoy_with_an_item_or_a_guard_and_any_supplies(room, items, guards):
    h = House(at=room)
    h.do(Kind.SEARCH)
    assert (h.me.items.bit_count(), h.s.guards[room], h.can(Kind.SEARCH)) == (items, guards, [])


def test_a_cluttered_room_has_its_own_need():
    h = House(at=LIBRARY, need__clutter=NEVER)
    h.do(Kind.SEARCH)
    assert h.s.face_down == INDOORS


def test_guards_stop_all_work_until_they_are_attacked():
    h = House(at=OFFICE)
    add_guards(h.s, OFFICE, 1)
    assert h.can(Kind.SEARCH) == h.can(Kind.HACK) == []
    h.do(Kind.ATTACK)
    assert (h.can(Kind.SEARCH), h.can(Kind.HACK), h.can(Kind.ATTACK)) == ([0], [CAMERAS], [])


def test_slipping_past_guards_can_raise_detection_under_the_noisy_reading():
    h = House(at=4, need__sneak=NEVER, noise__seen=1)
    add_guards(h.s, 4, 1)
    h.do(Kind.MOVE, 7)
    h.do(Kind.MOVE, 6)
    assert h.s.detection == 1


def test_a_terminal_hacks_the_alarm_or_the_cameras():
    h = House(at=OFFICE)
    h.s.detection = 5
    h.do(Kind.HACK, ALARM)
    h.do(Kind.HACK, CAMERAS)
    assert (h.s.detection, h.s.unseen.bit_count(), h.s.face_down) == (3, 8, INDOORS)
    assert House(at=BEDROOM).can(Kind.HACK) == []


def test_a_roll_takes_the_best_die_and_all_ones_is_a_fumble():
    h = House(at=3, need__unlock=4, noise__fumble=1, dice=2)
    start, seen = bytes(h.s._bytes), Counter()
    for _ in range(720):
        h.s._bytes[:] = start
        h.session.advance(pack(Kind.UNLOCK, 4))
        seen.update(opened=h.s.locked[3] == 0, fumbled=h.s.detection)
    assert abs(seen["opened"] - 540) < 45
    assert abs(seen["fumbled"] - 20) < 16


@pytest.mark.parametrize(("nerve", "detection"), [(ALWAYS, 0), (NEVER, 1)])
def test_three_actions_are_safe_and_a_fourth_risks_detection(nerve, detection):
    h = House(need__nerve=nerve)
    for place in (7, 6, 7):
        h.do(Kind.MOVE, place)
    assert (h.s.detection, h.s.player) == (0, 0)
    h.do(Kind.MOVE, 6)
    assert (h.s.detection, h.s.player, h.s.risks) == (detection, 1, 1)


@pytest.mark.parametrize(("level", "alerts"), [(0, 0), (1, 1), (2, 3)])
def test_a_turn_ends_with_one_event_and_then_the_levels_alerts(level, alerts):
    h = House(events_per_turn=1, alerts_by_level=[0, 1, 3], alerts__false_alarm__copies=5, events__all_quiet__copies=3)
    h.s.detection = level
    fill(h.s.decks[EVENTS], [0b111])
    fill(h.s.decks[ALERTS], [0b11111])
    h.end_turns()
    assert (cards_left(h.s, EVENTS), cards_left(h.s, ALERTS), h.s.clock) == (2, 5 - alerts, 19)


def test_an_empty_event_deck_is_shuffled_again():
    h = House(events_per_turn=1)
    size = cards_left(h.s, EVENTS)
    fill(h.s.decks[EVENTS], [])
    h.end_turns()
    assert cards_left(h.s, EVENTS) == size - 1


def test_a_deck_of_the_largest_size_gives_each_card_once():
    copies = {"events__all_quiet__copies": 44, "events__floor_plan__copies": 50, "events__second_wind__copies": 0}
    h = House(events_per_turn=1, missions__president__turns=200, health=20, **copies, events__dropped_key__copies=2)
    drawn = Counter()
    for _ in range(120):
        h.end_turns()
        drawn[h.s.news.events[0] - 1] += 1
    assert cards_left(h.s, EVENTS) == 0
    assert [drawn[row] for row in range(len(h.rules.events))] == [card.copies for card in h.rules.events]
    with pytest.raises(InputError, match="121 cards in 'president', and can have 120"):
        House(**copies, events__dropped_key__copies=3)


def test_patrols_walk_their_route_and_can_be_attacked():
    h = House(missions__president__patrols=1)
    walked = []
    for _ in range(5):
        walked += [place for place in range(9) if guards_at(h.s, h.rules, place)]
        h.end_turns()
    assert walked == [1, 4, 7, 4, 1]
    h.put(h.s.player, 4)
    h.do(Kind.ATTACK)
    assert h.s.patrols == 0


def test_guards_see_and_wound_whoever_ends_a_turn_among_them_and_aid_revives():
    h = House(at=7, need__dodge=NEVER, noise__seen=1)
    add_guards(h.s, 7, 2)
    h.end_turns(3)
    assert (h.me.wounds, h.s.detection, h.session.legal()) == (2, 1, [pack(Kind.END)])
    h.end_turns()
    h.do(Kind.MOVE, 7)
    h.do(Kind.AID, 0)
    assert h.me.wounds == 1


def test_the_crew_loses_when_everyone_is_down():
    h = House()
    for player in range(3):
        add_wounds(h.s, player, 2)
    h.end_turns()
    assert (h.s.player, h.s.winners, h.s.loss) == (OVER, 0, Loss.CREW_DOWN)


def test_the_crew_loses_when_the_authorities_arrive():
    h = House(missions__president__turns=2, time__by_crew=[1, 0, 0, 0])
    h.end_turns(3)
    assert (h.s.player, h.s.winners, h.s.loss) == (OVER, 0, Loss.AUTHORITIES)


def test_the_crew_loses_when_guards_finish_the_target():
    h = found(DINING, need__harm=ALWAYS)
    h.end_turns(2)
    assert (h.s.player, h.s.winners, h.s.loss) == (OVER, 0, Loss.TARGET_LOST)


def test_the_target_is_secured_before_it_moves_two_steps_a_turn():
    h = found(LOUNGE, missions__president__work=1)
    assert h.can(Kind.ESCORT) == []
    h.do(Kind.WORK, SECURE)
    assert h.can(Kind.ESCORT) == [7], "the president does not fit the window"
    h.do(Kind.ESCORT, 7)
    h.do(Kind.ESCORT, 4)
    assert (h.s.target, h.me.place, h.can(Kind.ESCORT)) == (4, 4, [])
    assert found(LOUNGE, missions__president__fits_windows=True).can(Kind.ESCORT) == [7, OUTSIDE]


@pytest.mark.parametrize(
    ("role", "skill", "dice"),
    [
        ("locksmith", Skill.UNLOCK, 2),
        ("assassin", Skill.ATTACK, 3),
        ("hacker", Skill.HACK, 2),
        ("sniper", Skill.ATTACK, 2),
        ("strategist", Skill.NERVE, 2),
        ("demolitions", Skill.DODGE, 3),
        ("medic", Skill.DODGE, 2),
        ("grifter", Skill.SNEAK, 3),
        ("scout", Skill.SEARCH, 3),
    ],
)
def test_each_role_has_a_perk_and_an_action_of_its_own(role, skill, dice):
    h = House(crew=[role], missions__president__roles=ROLES)
    assert [dice_for(h.me, h.rules, each) for each in Skill] == [dice if each == skill else 1 for each in Skill]
    assert [each.action for each in h.rules.roles].count(h.rules.roles[h.me.role].action) == 1


def test_the_master_key_opens_every_door_without_a_roll():
    h = as_role("master_key", 5, need__unlock=NEVER)
    h.do(Kind.MASTER_KEY)
    assert h.can(Kind.MOVE) == [2, 4, 8]


def test_a_pounce_moves_and_attacks():
    h = as_role("pounce", 4)
    add_guards(h.s, 5, 1)
    add_guards(h.s, 3, 1)
    assert h.can(Kind.POUNCE) == [5]
    h.do(Kind.POUNCE, 5)
    assert (h.me.place, h.s.guards[5]) == (5, 0)


def test_an_uplink_hacks_from_anywhere_once_a_turn():
    h = as_role("uplink", OUTSIDE)
    h.do(Kind.UPLINK, CAMERAS)
    assert (h.s.unseen.bit_count(), h.can(Kind.UPLINK)) == (8, [])


def test_a_sniper_reaches_the_next_room_and_any_window():
    h = as_role("snipe", 6)
    for place in range(9):
        add_guards(h.s, place, 1)
    assert h.can(Kind.SNIPE) == [0, 2, 3, 7, 8]
    h.do(Kind.SNIPE, 2)
    assert (h.me.place, h.s.guards[2]) == (6, 0)


def test_a_briefing_gives_only_the_next_player_more_safe_actions():
    h = as_role("brief", OUTSIDE)
    h.do(Kind.BRIEF)
    h.end_turns()
    assert h.s.safe_left == 5
    h.end_turns()
    assert h.s.safe_left == 3


def test_a_blast_makes_an_exit_and_any_noise_that_the_rules_give_it():
    h = as_role("blast", 4, noise__blast=2)
    h.do(Kind.BLAST)
    assert (OUTSIDE in h.can(Kind.MOVE), h.s.detection) == (True, 2)


@pytest.mark.parametrize(("target", "raised"), [("heist", False), (ROOT / "configs/heist/noisy-actions.toml", True)])
def test_three_actions_raise_no_detection_of_themselves(target, raised):
    """Cards and SNAFUs, which may, are taken out."""
    rules = {"risky_actions": 0, "events_per_turn": 0, "alerts_by_level": [0] * 11, "noise.trouble": 0}
    rules |= {"mission": "president"} | {f"snafus.{row.row_key}.detection": 0 for row in arm("heist").rules.snafus}
    sessions = (position(target, 4, rules, bots="heuristic", game=game, mode="fast") for game in range(40))
    assert any(s.detection > 0 for session in sessions for s in states(session)) == raised


def test_a_patch_heals_everyone_in_the_room():
    h = as_role("patch", 4)
    h.put(1, 4)
    for player, wounds in enumerate((1, 2, 1)):
        add_wounds(h.s, player, wounds)
    h.do(Kind.PATCH)
    assert [seat.wounds for seat in h.s.seats][:3] == [0, 0, 1]


def test_stalling_gains_a_turn():
    h = as_role("stall", OUTSIDE)
    h.do(Kind.STALL)
    assert h.s.clock == 21


def test_scouting_shows_a_neighbouring_chit_without_setting_off_the_snafu():
    h = as_role("scout", 1)
    assert h.can(Kind.SCOUT) == [0, 2, 4]
    h.do(Kind.SCOUT, 2)
    assert (h.session.view(1).chit[2], h.s.snafu) == (Chit.TARGET, NONE)


def test_an_item_adds_dice_while_held_or_is_used_up():
    h = House()
    h.s.detection = 3
    for item in ("laptop", "jammer", "laptop"):
        gain(h.me, h.rules, ITEMS.index(item))
    assert (dice_for(h.me, h.rules, Skill.HACK), h.can(Kind.USE)) == (2, [ITEMS.index("jammer")])
    h.do(Kind.USE, ITEMS.index("jammer"))
    assert (h.s.detection, h.me.items) == (1, 1 << ITEMS.index("laptop"))


CARD_EFFECTS = {
    Effect.NOTHING: {},
    Effect.NOISE: {"detection": 2},
    Effect.CALM: {"detection": -2},
    Effect.DRAUGHT: {"detection": 4, "windows": -2},
    Effect.TIP: {"unseen": -2},
    Effect.MAP: {"known": 2},
    Effect.TRAP: {"wounds": 2},
    Effect.HEAL: {"wounds": -2},
    Effect.AUTHORITIES: {"clock": -2},
    Effect.DELAY: {"clock": 2},
    Effect.GUARD: {"here": 2},
    Effect.POST: {"exit": 2},
    Effect.PATROL: {"patrols": 2},
    Effect.HUNT: {"wounds": 6},
    Effect.SMOKE: {"here": -2},
    Effect.LOCK: {"locked": 2},
    Effect.OPEN: {"locked": -1},
    Effect.FIND: {"deck": -2, "items": 1},
    Effect.DROP: {"items": -2},
    Effect.THREAT: {"harm": 2},
}


@pytest.mark.parametrize("effect", Effect, ids=lambda effect: effect.name.lower())
def test_each_card_effect_changes_what_it_names_and_nothing_else(effect):
    h = found(DINING, need__dodge=NEVER, health=20)
    s, me = h.s, h.me
    s.detection, s.open_windows = 3, 0b101
    add_guards(s, DINING, 3 - s.guards[DINING])
    add_wounds(s, 0, 3)
    for item in (1, 2, 3):
        gain(me, h.rules, item)
    fill(s.decks[0], [0b11])

    def readings():
        sets = {"windows": s.open_windows, "unseen": s.unseen, "known": s.known, "patrols": s.patrols}
        sets |= {"locked": s.locked[DINING], "items": me.items}
        counts = {"detection": s.detection, "wounds": me.wounds, "clock": s.clock, "harm": s.harm}
        counts |= {"here": s.guards[DINING], "exit": s.guards[7], "deck": cards_left(s, 0)}
        return counts | {name: bits.bit_count() for name, bits in sets.items()}

    before = readings()
    resolve(s, h.rules, face_of(0, effect, 2), new_rng())
    assert {name: now - before[name] for name, now in readings().items() if now != before[name]} == CARD_EFFECTS[effect]
