"""Each rule of Quantum Entanglement Agents, from a set-up position. Stages, realities and numbers count from 0."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sim import OVER, copy, pack, unpack
from sim.contract.play import TIMEOUT
from sim.games.agents.board import ending_of, open_dice, set_die
from sim.games.agents.rules import ENDINGS, Bond, Card, Fate, World
from sim.games.agents.state import Kind, Phase
from sim.games.agents.text import describe, outcome
from tests.helpers import arm, fill, new_rng, position, states

SWITCH, SHIFT, SPIN, SYNC, SUSPEND, STAGE = Card
PASS, FINISH, PLAY_STAGE, PLAY_SUSPEND = (pack(kind) for kind in (Kind.PASS, Kind.FINISH, Kind.STAGE, Kind.SUSPEND))
QUIET = {"turn_draw": 0, "setup_draw": 0, "bonus_cards": False}
FIVE = (2, 4, 2, 0, 4)
TWELVE = (2, 2, 4, 2, 0, 4, 1, 1, 3, 3, 5, 2)
WAR_FOR_ALL = {"threshold.treaty": 999, "threshold.one_dead": 999, "threshold.both_dead": 999, "threshold.love": 999}
"""The ending is war, none dead and enmity, whatever the dice show."""


def board(numbers, present, hand=(), players=3, bots="random", **rules):
    """Seat 0 to play, in the first turn, with no drawing. Stage k's die is in reality k mod 6."""
    session = position("agents", players, QUIET | rules, bots=bots)
    s = session.state
    for stage, number in enumerate(numbers):
        set_die(s, stage, stage % 6, number)
    s.dice, s.present, s.phase, s.plays_left, s.turn = len(numbers), present, Phase.PLAYING, 1, 1
    s.treaty, s.death, s.love = sums(session)
    s.ending = ending_of(session.rules, *sums(session))
    give(s, 0, *hand)
    return session, s


def give(s, player, *cards):
    for card in cards:
        s.deck[card] -= 1
        s.seats[player].hand[card] += 1
        s.seats[player].cards += 1


def sums(session):
    s = session.state
    pulls = [session.rules.pulls[stage][s.reality[stage]][s.number[stage]] for stage in range(s.dice)]
    return tuple(sum(getattr(pull, line) for pull in pulls) for line in ("treaty", "death", "love"))


def numbers(s):
    return tuple(s.number)[: s.dice]


def realities(s):
    return tuple(s.reality)[: s.dice]


def alone(card, stage, target):
    return pack(card, stage, target, card)


def synced(card, stage, target):
    return pack(Kind.SYNC, stage, target, card)


def take(session, *actions):
    for action in actions:
        assert action in session.legal()
        session.advance(action)


def kinds(session):
    return {unpack(action)[0] for action in session.legal()}


def deal_dooms(s, *dooms):
    for player, doom in enumerate(dooms):
        s.seats[player].doom = doom


def tied(hand=(), **rules):
    """Seat 0 has ended the story, level with seat 1 on two goals; seat 2 has none. Seat 1 is to play."""
    session, s = board(TWELVE, 11, [STAGE], **WAR_FOR_ALL | rules)
    deal_dooms(s, 1, 2, 11)
    give(s, 1, *hand)
    take(session, PLAY_STAGE)
    return session, s


@pytest.mark.parametrize("players", range(2, 7))
def test_successive_players_draw_two_and_set_the_first_five_dice(players):
    session = position("agents", players, {"bonus_cards": False})
    s = session.state
    for stage in range(5):
        assert (s.player, s.seats[s.player].cards) == (stage % players, 2 * (stage // players + 1))
        assert len(session.legal()) == 36
        take(session, pack(Kind.PLACE, stage, 5 - stage))
    assert (realities(s), numbers(s)) == ((0, 1, 2, 3, 4), (5, 4, 3, 2, 1))
    assert (s.present, s.player, s.phase) == (0, 5 % players, Phase.PLAYING)
    assert sum(seat.cards for seat in s.seats) == 12
    assert len({s.seats[player].doom for player in range(players)}) == players


def test_the_doom_cards_are_the_twelve_endings():
    assert [(doom.world, doom.agents, doom.bond) for doom in arm("agents").rules.dooms] == list(ENDINGS)


def test_each_plot_line_is_its_sum_against_the_thresholds():
    limits = {"threshold.treaty": 2, "threshold.one_dead": -1, "threshold.both_dead": 4, "threshold.love": -3}
    rules = arm("agents", rules=limits).rules
    assert ENDINGS[ending_of(rules, 1, -2, -4)] == (World.WAR, Fate.NONE_DEAD, Bond.ENMITY)
    assert ENDINGS[ending_of(rules, 2, -1, -4)] == (World.TREATY, Fate.ONE_DEAD, Bond.ENMITY)
    assert ENDINGS[ending_of(rules, 1, 3, -3)] == (World.WAR, Fate.ONE_DEAD, Bond.LOVE)
    assert ENDINGS[ending_of(rules, 2, 4, -3)] == (World.TREATY, Fate.BOTH_DEAD, Bond.LOVE)


def test_a_turn_begins_with_two_cards_and_may_be_passed():
    session, s = board(FIVE, 0, turn_draw=2)
    take(session, PASS)
    assert (s.player, s.seats[1].cards, numbers(s)) == (1, 2, FIVE)


def test_a_dry_deck_is_counted_and_the_replay_says_what_was_drawn():
    session, s = board(FIVE, 0, turn_draw=2)
    fill(s.deck, [1])
    before = session.copy_of()
    take(session, PASS)
    said = outcome(before, s, session.rules, PASS)
    assert said == "seat 2 draws 1 Switch; the deck and discards are empty, with 1 still to draw"
    assert s.history.dry_turns == 1


def test_a_bonus_that_cannot_be_drawn_is_not_promised():
    session, s = board(FIVE, 0, [SPIN], bonus_cards=True)
    assert any("cards +" in describe(s, session.rules, action) for action in session.legal())
    fill(s.deck, [])
    words = [describe(s, session.rules, action) for action in session.legal()]
    assert not any("cards +" in each for each in words)
    assert any("too few cards left" in each for each in words)


def test_the_discards_are_reshuffled_when_the_deck_runs_out():
    session, s = board(FIVE, 0, turn_draw=2)
    fill(s.deck, [1])
    fill(s.discards, [0, 0, 2])
    take(session, PASS)
    assert (list(s.seats[1].hand), s.deck[SPIN], sum(s.discards)) == ([1, 0, 1, 0, 0, 0], 1, 0)
    take(session, PASS)
    assert s.seats[2].cards == 1


def test_switch_trades_the_numbers_of_the_present_die_and_another():
    session, s = board(FIVE, 1, [SWITCH])
    assert set(session.legal()) == {PASS, *(alone(SWITCH, 1, other) for other in (0, 2, 3, 4))}
    take(session, alone(SWITCH, 1, 3))
    assert (numbers(s), realities(s)) == ((2, 0, 2, 4, 4), (0, 1, 2, 3, 4))
    assert (s.player, s.discards[SWITCH]) == (1, 1)


def test_shift_moves_the_present_die_to_another_reality():
    session, s = board(FIVE, 2, [SHIFT])
    assert set(session.legal()) == {PASS, *(alone(SHIFT, 2, reality) for reality in (0, 1, 3, 4, 5))}
    take(session, alone(SHIFT, 2, 5))
    assert (numbers(s), realities(s)) == (FIVE, (0, 1, 5, 3, 4))


def test_spin_gives_the_present_die_another_number():
    session, s = board(FIVE, 0, [SPIN])
    assert set(session.legal()) == {PASS, *(alone(SPIN, 0, number) for number in (0, 1, 3, 4, 5))}
    take(session, alone(SPIN, 0, 5))
    assert (numbers(s), realities(s)) == ((5, 4, 2, 0, 4), (0, 1, 2, 3, 4))


def test_sync_and_spin_turn_every_open_die_of_the_present_number():
    session, s = board(TWELVE, 11, [SYNC, SPIN])
    take(session, synced(SPIN, 11, 0))
    assert numbers(s) == (2, 2, 4, 0, 0, 4, 1, 1, 3, 3, 5, 0)
    assert (s.seats[0].cards, s.discards[SYNC], s.discards[SPIN]) == (0, 1, 1)


def test_sync_and_shift_move_every_open_die_of_the_present_number():
    session, s = board(TWELVE, 11, [SYNC, SHIFT])
    take(session, synced(SHIFT, 11, 4))
    assert (numbers(s), realities(s)) == (TWELVE, (0, 1, 2, 4, 4, 5, 0, 1, 2, 3, 4, 4))


def test_sync_and_switch_trade_two_numbers_on_every_open_die():
    session, s = board(TWELVE, 11, [SYNC, SWITCH])
    take(session, synced(SWITCH, 11, 4))
    assert numbers(s) == (2, 2, 4, 4, 0, 2, 1, 1, 3, 3, 5, 4)


def test_sync_and_switch_need_another_number_on_an_open_die():
    session, _ = board((5, 0, 0, 0, 0, 0, 0, 0, 0, 3), 5, [SYNC, SWITCH])
    assert [action for action in session.legal() if unpack(action)[0] == Kind.SYNC] == [synced(SWITCH, 5, 3)]


def test_sync_and_suspend_do_nothing_alone_and_sync_does_not_combine_with_stage():
    assert board(FIVE, 0, [SYNC, SUSPEND])[0].legal() == [PASS]
    assert set(board(FIVE, 0, [SYNC, STAGE])[0].legal()) == {PLAY_STAGE, PASS}


def test_without_suspend_a_turn_has_one_play():
    session, s = board(FIVE, 0, [SPIN, SPIN, SHIFT])
    take(session, alone(SPIN, 0, 1))
    assert session.legal() == [FINISH]
    take(session, FINISH)
    assert s.player == 1


@pytest.mark.parametrize("card", [SWITCH, SHIFT, SPIN, STAGE])
def test_suspend_makes_another_card_an_extra_play(card):
    session, s = board(FIVE, 0, [SPIN, SUSPEND, card])
    take(session, alone(SPIN, 0, 1), PLAY_SUSPEND)
    assert kinds(session) == {Kind[card.name]}
    take(session, session.legal()[0], *([pack(Kind.PLACE)] if card == STAGE else []))
    assert (s.player, s.seats[0].cards, sum(s.discards)) == (1, 0, 3)


def test_suspend_can_add_a_sync_pair():
    session, s = board(FIVE, 0, [SPIN, SUSPEND, SYNC, SPIN])
    take(session, alone(SPIN, 0, 4), PLAY_SUSPEND, synced(SPIN, 0, 5))
    assert (numbers(s), s.player) == ((5, 5, 2, 0, 5), 1)


def test_suspend_needs_a_card_to_go_with():
    session, _ = board(FIVE, 0, [SPIN, SUSPEND, SUSPEND, SYNC])
    take(session, alone(SPIN, 0, 1))
    assert session.legal() == [FINISH]


@pytest.mark.parametrize(("limit", "player"), [(100, 0), (1, 1)])
def test_each_suspend_adds_a_play_up_to_the_limit(limit, player):
    session, s = board(FIVE, 0, [SPIN] * 3 + [SUSPEND] * 2, suspend_limit=limit)
    take(session, alone(SPIN, 0, 1), PLAY_SUSPEND, alone(SPIN, 0, 3))
    assert s.player == player
    assert (PLAY_SUSPEND in session.legal()) == (player == 0)


def test_stage_advances_the_present_and_its_player_sets_the_next_die():
    session, s = board(FIVE, 0, [STAGE])
    take(session, PLAY_STAGE)
    assert (s.present, s.player, len(session.legal())) == (1, 0, 36)
    take(session, pack(Kind.PLACE, 3, 1))
    assert (numbers(s), realities(s)[-1], s.player) == ((*FIVE, 1), 3, 1)


def test_stage_sets_no_die_when_the_board_is_full():
    session, s = board(TWELVE, 7, [STAGE])
    take(session, PLAY_STAGE)
    assert (s.present, s.dice, s.player) == (8, 12, 1)


@pytest.mark.parametrize(("dice", "locked"), [(8, 0), (9, 1), (10, 2), (11, 3)])
def test_opening_the_tenth_stage_locks_the_first_and_so_on(dice, locked):
    session, s = board(TWELVE[:dice], dice - 5, [STAGE])
    give(s, 1, SWITCH)
    take(session, PLAY_STAGE, pack(Kind.PLACE))
    others = {unpack(action)[2] for action in session.legal() if action != PASS}
    assert others == set(range(locked, dice + 1)) - {s.present}


def bonuses(cells):
    """Rules under which only these choices of the first six stages give cards."""
    rows = [row for row in arm("agents").rules.story if row.bonus and row.stage <= 6]
    given = {f"story.{stage + 1}.{reality + 1}.{number + 1}.bonus": n for (stage, reality, number), n in cells.items()}
    return {f"story.{row.row_key}.bonus": 0 for row in rows} | given | {"bonus_cards": True}


@pytest.mark.parametrize(
    ("hand", "actions", "cards"),
    [
        ([SPIN], [alone(SPIN, 0, 4)], 1),
        ([SPIN], [alone(SPIN, 0, 5)], 0),
        ([SHIFT], [alone(SHIFT, 0, 2)], 3),
        ([SWITCH], [alone(SWITCH, 0, 1)], 1 + 2),
        ([SWITCH], [alone(SWITCH, 0, 2)], 0),
        ([SYNC, SPIN], [synced(SPIN, 0, 4)], 1 + 4),
        ([SYNC, SHIFT], [synced(SHIFT, 0, 2)], 3),
        ([STAGE], [PLAY_STAGE, pack(Kind.PLACE, 1, 1)], 5),
    ],
)
def test_bonus_cards_go_to_whoever_sets_a_die_to_the_choice(hand, actions, cards):
    """The die on stage 2 already shows a bonus, which leaving it as it is does not earn."""
    cells = {(0, 0, 4): 1, (1, 1, 2): 2, (0, 2, 2): 3, (2, 2, 4): 4, (5, 1, 1): 5, (2, 2, 2): 9}
    session, s = board(FIVE, 0, hand, **bonuses(cells))
    take(session, *actions)
    assert [seat.cards for seat in s.seats][:3] == [cards, 0, 0]


def test_a_bonus_cannot_draw_the_cards_of_the_same_turn():
    session, s = board(FIVE, 0, [SPIN], **bonuses({(0, 0, 4): 2}))
    fill(s.deck, [])
    take(session, alone(SPIN, 0, 4))
    assert s.seats[0].cards == 0


def test_the_most_goals_win_when_the_present_passes_the_last_stage():
    session, s = board(TWELVE, 11, [STAGE], **WAR_FOR_ALL)
    deal_dooms(s, 3, 11, 1)
    take(session, PLAY_STAGE)
    assert (s.player, s.winners) == (OVER, 0b100)


def test_a_tie_brings_one_turn_each_and_then_a_shared_win():
    session, s = tied()
    for player in (1, 2, 0):
        assert s.player == player
        take(session, PASS)
    assert (s.player, s.winners) == (OVER, 0b011)


def test_in_a_tiebreak_no_stage_is_locked_any_die_is_the_present_one_and_stage_is_no_use():
    session, s = tied([SWITCH, SHIFT, SPIN, SYNC, STAGE])
    counts = Counter(unpack(action)[0] for action in session.legal())
    assert counts == {Kind.SWITCH: 66, Kind.SHIFT: 60, Kind.SPIN: 60, Kind.SYNC: 15 + 34 + 30, Kind.PASS: 1}
    take(session, synced(SPIN, 0, 5))
    assert numbers(s) == (5, 5, 4, 5, 0, 4, 1, 1, 3, 3, 5, 5)


def test_a_player_who_was_not_in_the_tie_can_win_the_tiebreak():
    limits = {"threshold.treaty": 50, "threshold.one_dead": 50, "threshold.both_dead": 60, "threshold.love": 50}
    session, s = tied(**limits | {f"story.1.1.6.{line}": 99 for line in ("treaty", "death", "love")})
    give(s, 2, SPIN)
    take(session, PASS, alone(SPIN, 0, 5), PASS)
    assert (s.player, s.winners) == (OVER, 0b100)


def test_a_repeated_tiebreak_goes_on_while_the_tie_stands():
    session, s = tied(tiebreak="repeat")
    take(session, *[PASS] * 6)
    assert (s.player, s.tiebreak_turns) == (1, 3)


def test_as_written_only_stage_cards_move_time():
    session, s = board(FIVE, 0, [STAGE], max_rounds=5)
    take(session, *[PASS] * 15)
    assert (s.player, s.present) == (TIMEOUT, 0)


def test_forced_stage_advances_the_present_after_a_round_without_a_stage_card():
    session, s = board(FIVE, 0, [STAGE], forced_stage=True)
    take(session, PLAY_STAGE, pack(Kind.PLACE), PASS, PASS)
    assert s.present == 1
    take(session, PASS)
    assert (s.present, s.player, kinds(session)) == (2, 1, {Kind.PLACE})
    take(session, pack(Kind.PLACE))
    assert (s.dice, s.player, s.phase) == (7, 1, Phase.PLAYING)


def test_forced_stage_can_end_the_game():
    session, s = board(TWELVE, 11, forced_stage=True, **WAR_FOR_ALL)
    deal_dooms(s, 3, 0, 1)
    take(session, PASS, PASS, PASS)
    assert (s.player, s.winners) == (OVER, 0b010)


def test_a_hand_limit_makes_a_player_discard_at_the_end_of_the_turn():
    session, s = board(FIVE, 0, [SPIN, SPIN, STAGE, STAGE], hand_limit=2)
    take(session, PASS)
    assert set(session.legal()) == {pack(Kind.FINISH, SPIN), pack(Kind.FINISH, STAGE)}
    take(session, pack(Kind.FINISH, STAGE), pack(Kind.FINISH, STAGE))
    assert (s.player, s.seats[0].cards, s.discards[STAGE], s.present) == (1, 2, 2, 0)


@pytest.mark.parametrize("tiebreak", [False, True])
def test_the_sampler_is_uniform_over_the_legal_actions(tiebreak):
    session, _ = tied([SPIN, SYNC]) if tiebreak else board(FIVE, 1, [SWITCH, SHIFT, SPIN, SYNC, STAGE])
    session.run_as(None)
    moves = session.legal()
    drawn = Counter(session.decide() for _ in range(400 * len(moves)))
    assert set(drawn) == set(moves)
    assert all(abs(count - 400) < 85 for count in drawn.values())


any_rules = st.fixed_dictionaries(
    {
        **{f"cards.{card.name.lower()}.copies": st.integers(0, 12) for card in Card},
        **dict.fromkeys(["turn_draw", "setup_draw", "hand_limit", "suspend_limit"], st.integers(0, 4)),
        **dict.fromkeys(["realities", "choices"], st.integers(1, 6)),
        **dict.fromkeys(["stages", "open_stages"], st.integers(3, 12)),
        **dict.fromkeys(["setup_stages", "plays_per_turn"], st.integers(1, 3)),
        **dict.fromkeys(["forced_stage", "reveal_at_tie"], st.booleans()),
        "tiebreak": st.sampled_from(["once", "repeat"]),
    }
)


@given(any_rules, st.integers(2, 6), st.sampled_from(["random", "heuristic"]), st.integers(0, 999))
def test_cards_are_conserved_the_sums_follow_the_dice_and_locked_dice_stay(rules, players, bot, game):
    session = position("agents", players, rules, bots=bot, game=game, mode="checked")
    deck = [rules[f"cards.{card.name.lower()}.copies"] for card in Card]
    rng, before = new_rng(), session.new_state()
    for s in states(session, 60):
        for whole in (s, session.determinize(session.view(0), 0, rng)):
            piles = [list(pile) for pile in (whole.deck, whole.discards, whole.played)]
            hands = [list(seat.hand) for seat in whole.seats]
            assert [sum(counts) for counts in zip(*piles, *hands)] == deck
            assert min(map(min, piles + hands)) >= 0
            assert list(map(sum, hands)) == [seat.cards for seat in s.seats]
        assert (s.treaty, s.death, s.love) == sums(session)
        for stage in range(before.dice):
            if not open_dice(before, session.rules) >> stage & 1:
                assert (s.reality[stage], s.number[stage]) == (before.reality[stage], before.number[stage])
        copy(before, s)
