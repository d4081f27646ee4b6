"""Each rule of Millrace, from a set-up position; its known answer; and its bots."""

from math import sqrt

import pytest

from sim import OVER, InputError, pack
from sim.games.millrace.state import DONE, Kind, Phase
from tests.helpers import arm, fill, metrics, near, new_rng, position, states

ROWS = 17
PENNY, SHILLING, GUINEA, ALLOTMENT, CROFT, FREEHOLD, CHAFF = range(7)
SLUICE, TOWPATH, MILLWHEEL, CORN_HALL, HARVEST_HOME, CARTER, WINNOWER, SHUTTERS, SIEVE, BAILIFF = range(7, ROWS)


def counts(cards):
    return [cards.count(row) for row in range(ROWS)]


def cards_in(pile):
    return [row for row, count in enumerate(pile) for _ in range(count)]


def turn(hand, rival=(ALLOTMENT,) * 5, deck=(ALLOTMENT,) * 10, *, player=0, bots="random", rules=()):
    """The start of a turn, with these cards and no points yet."""
    session = position("millrace", rules=rules, bots=bots)
    s = session.state
    for seat, held in ((s.seats[player], hand), (s.seats[1 - player], rival)):
        fill(seat.hand, counts(held))
        fill(seat.deck, counts(deck))
        fill(seat.owned, counts([*held, *deck]))
        fill(seat.in_play, [])
        seat.held, seat.points = len(held), 0
    s.player, s.turn, s.phase, s.coins = player, player, Phase.PLAYING, 0
    return session, s, s.seats[player], s.seats[1 - player]


def take(session, kind, card=0):
    assert pack(kind, card) in session.legal()
    session.advance(pack(kind, card))


def test_each_player_starts_with_ten_cards_and_holds_five():
    s = position("millrace").state
    assert list(s.supply)[:ROWS] == [46, 40, 30, 8, 8, 8] + [10] * 11
    for seat in s.seats:
        assert cards_in(seat.owned) == [PENNY] * 7 + [ALLOTMENT] * 3
        assert (sum(seat.deck), sum(seat.hand) + sum(seat.in_play), seat.points) == (5, 5, 3)


def test_a_turn_with_no_action_card_starts_with_buying():
    s = position("millrace").state
    assert (s.phase, s.buys, s.coins) == (Phase.BUYING, 1, s.seats[0].in_play[PENNY])


def test_treasures_are_played_when_buying_starts():
    session, s, me, _ = turn([PENNY, SHILLING, GUINEA, SLUICE, CROFT])
    assert session.legal() == [pack(Kind.PLAY, SLUICE), DONE]
    take(session, Kind.DONE)
    assert (s.coins, cards_in(me.in_play), me.held) == (6, [PENNY, SHILLING, GUINEA], 2)


def test_a_card_must_be_affordable_and_in_the_supply():
    session, s, _, _ = turn([SHILLING])
    s.supply[SIEVE] = 0
    take(session, Kind.DONE)
    assert session.legal() == [*(pack(Kind.BUY, card) for card in (PENNY, ALLOTMENT, CHAFF, SHUTTERS)), DONE]


def test_the_last_buy_ends_the_turn_with_all_discarded_and_a_new_hand():
    session, s, me, _ = turn([GUINEA, SHILLING, CHAFF])
    take(session, Kind.DONE)
    take(session, Kind.BUY, CROFT)
    assert cards_in(me.discards) == [SHILLING, GUINEA, CROFT, CHAFF]
    assert (me.points, me.held, s.supply[CROFT], s.player, s.round) == (3, 5, 7, 1, 1)
    take(session, Kind.DONE)
    assert (s.player, s.round) == (0, 2)


def test_extra_buys_share_the_coins():
    session, s, _, _ = turn([CARTER, GUINEA])
    take(session, Kind.PLAY, CARTER)
    take(session, Kind.BUY, SHILLING)
    assert (s.player, s.coins, s.buys) == (0, 2, 1)


@pytest.mark.parametrize(
    ("card", "cost", "drawn", "actions", "buys", "coins"),
    [
        (SLUICE, 4, 3, 0, 1, 0),
        (TOWPATH, 3, 1, 2, 1, 0),
        (MILLWHEEL, 5, 2, 1, 1, 0),
        (CORN_HALL, 5, 1, 1, 2, 1),
        (HARVEST_HOME, 5, 0, 2, 2, 2),
        (CARTER, 3, 0, 0, 2, 2),
        (WINNOWER, 5, 2, 0, 1, 0),
        (SHUTTERS, 2, 2, 0, 1, 0),
        (SIEVE, 2, 0, 0, 1, 0),
        (BAILIFF, 4, 0, 0, 1, 2),
    ],
)
def test_what_each_action_costs_and_gives(card, cost, drawn, actions, buys, coins):
    session, s, me, _ = turn([card])
    take(session, Kind.PLAY, card)
    assert (session.rules.cards[card].cost, me.held, s.actions, s.buys, s.coins) == (cost, drawn, actions, buys, coins)


def test_a_second_card_needs_a_second_action():
    for first, phase in ((SLUICE, Phase.BUYING), (TOWPATH, Phase.PLAYING)):
        session, s, _, _ = turn([first, CARTER])
        take(session, Kind.PLAY, first)
        assert s.phase == phase


def test_the_discards_are_drawn_only_after_the_deck_and_cards_in_play_never():
    session, _, me, _ = turn([SLUICE], deck=[CROFT])
    me.discards[CHAFF] = 5
    take(session, Kind.PLAY, SLUICE)
    assert (cards_in(me.hand), cards_in(me.deck), sum(me.discards)) == ([CROFT, CHAFF, CHAFF], [CHAFF] * 3, 0)
    session, _, me, _ = turn([SLUICE], deck=[CROFT])
    take(session, Kind.PLAY, SLUICE)
    assert (cards_in(me.hand), me.held) == ([CROFT], 1)


def test_the_winnower_curses_the_rival_while_the_pile_lasts():
    session, s, _, rival = turn([TOWPATH, WINNOWER, WINNOWER])
    s.supply[CHAFF] = 1
    for card in (TOWPATH, WINNOWER, WINNOWER):
        take(session, Kind.PLAY, card)
    assert (cards_in(rival.discards), rival.points, s.supply[CHAFF], s.emptied) == ([CHAFF], -1, 0, 1)


def test_the_bailiff_makes_the_rival_choose_discards_down_to_three():
    session, s, _, rival = turn([TOWPATH, BAILIFF, BAILIFF], rival=[PENNY, PENNY, PENNY, CROFT, CROFT])
    take(session, Kind.PLAY, TOWPATH)
    take(session, Kind.PLAY, BAILIFF)
    assert (s.player, session.legal()) == (1, [pack(Kind.DISCARD, PENNY), pack(Kind.DISCARD, CROFT)])
    take(session, Kind.DISCARD, CROFT)
    take(session, Kind.DISCARD, PENNY)
    take(session, Kind.PLAY, BAILIFF)
    assert (s.player, s.round, s.coins, cards_in(rival.hand)) == (0, 1, 4, [PENNY, PENNY, CROFT])


@pytest.mark.parametrize("attack", [WINNOWER, BAILIFF])
def test_shutters_in_hand_block_an_attack(attack):
    session, s, _, rival = turn([attack], rival=[SHUTTERS, *[PENNY] * 4])
    take(session, Kind.PLAY, attack)
    assert (s.player, s.phase, rival.held, rival.points) == (0, Phase.BUYING, 5, 0)


def test_the_sieve_trashes_at_most_four_cards_for_good():
    session, s, me, _ = turn([SIEVE, CHAFF, *[PENNY] * 4])
    take(session, Kind.PLAY, SIEVE)
    for card in (CHAFF, PENNY, PENNY, PENNY):
        take(session, Kind.TRASH, card)
    assert (s.phase, s.coins, me.points, me.owned[PENNY], s.supply[PENNY]) == (Phase.BUYING, 1, 1, 1, 46)


def test_trashing_may_stop_early():
    session, s, _, _ = turn([SIEVE, PENNY])
    take(session, Kind.PLAY, SIEVE)
    take(session, Kind.DONE)
    assert (s.player, s.phase, s.coins) == (0, Phase.BUYING, 1)


def test_the_game_ends_after_the_turn_that_takes_the_last_freehold():
    session, s, _, _ = turn([CARTER, GUINEA, GUINEA])
    s.supply[FREEHOLD] = 1
    take(session, Kind.PLAY, CARTER)
    take(session, Kind.BUY, FREEHOLD)
    assert s.player == 0
    take(session, Kind.DONE)
    assert (s.player, s.winners) == (OVER, 0b01)


@pytest.mark.parametrize(("already", "player"), [(1, 1), (2, OVER)])
def test_the_third_empty_pile_ends_the_game(already, player):
    session, s, _, _ = turn([SHILLING])
    s.emptied, s.supply[SIEVE] = already, 1
    take(session, Kind.DONE)
    take(session, Kind.BUY, SIEVE)
    assert s.player == player


def test_a_card_with_no_copies_is_not_an_empty_pile():
    session, s, _, _ = turn([], rules={f"cards.{name}.copies": 0 for name in ("sluice", "sieve", "carter")})
    take(session, Kind.DONE)
    take(session, Kind.DONE)
    assert s.player == 1


@pytest.mark.parametrize(
    ("last", "rival_points", "winners"), [(0, 5, 0b01), (0, 6, 0b10), (0, 7, 0b10), (1, 6, 0b11), (1, 7, 0b01)]
)
def test_most_points_wins_and_a_tie_goes_to_fewer_turns_or_is_shared(last, rival_points, winners):
    session, s, _, rival = turn([GUINEA] * 3, player=last)
    s.supply[FREEHOLD], rival.points = 1, rival_points
    take(session, Kind.DONE)
    take(session, Kind.BUY, FREEHOLD)
    assert s.winners == winners


def test_a_view_has_the_rivals_hand_in_its_deck():
    session, _, _, _ = turn([SLUICE], rival=[GUINEA, GUINEA], deck=[PENNY])
    view = session.view(0)
    assert (cards_in(view.seats[0].hand), cards_in(view.seats[1].hand)) == ([SLUICE], [])
    assert (cards_in(view.seats[1].deck), view.seats[1].held) == ([PENNY, GUINEA, GUINEA], 2)
    assert sum(session.determinize(view, 0, new_rng()).seats[1].hand) == 2


@pytest.mark.parametrize("game", range(3))
def test_the_running_totals_agree_with_the_piles(game):
    session = position("millrace", game=game)
    for s in states(session):
        assert s.emptied == list(s.supply)[:ROWS].count(0)
        for seat in s.seats:
            assert list(seat.owned) == [sum(each) for each in zip(seat.deck, seat.hand, seat.discards, seat.in_play)]
            assert seat.points == sum(session.rules.cards[card].points for card in cards_in(seat.owned))
            assert seat.held == sum(seat.hand)


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"cards.penny.buys": 1}, "only an action"),
        ({"cards.croft.coins": 1}, "only a treasure or an action"),
        ({"cards.chaff.type": "land"}, "no row has the type 'curse'"),
        ({"cards.croft.type": "curse"}, "only one row may be a curse"),
        ({f"cards.{name}.copies": 0 for name in ("allotment", "croft", "freehold")}, "no pile of land"),
    ],
)
def test_a_sheet_that_cannot_be_played_is_refused(change, problem):
    with pytest.raises(InputError, match=problem):
        arm("millrace", rules=change)


def test_the_known_answer_for_drawer_against_money():
    """The reference is 1,500 games of an independent simulator, so it is met to within its own 95% interval."""
    figures = metrics("millrace", 40_000, bots="drawer,money")
    tied = figures["end.shared"].value
    drawer, money = (figures[f"win.bot.{bot}"].value - tied / 2 for bot in ("drawer", "money"))
    for measured, known in ((drawer, 0.572), (money, 0.159), (tied, 0.269)):
        assert measured == pytest.approx(known, abs=1.96 * sqrt(known * (1 - known) / 1500))
    assert near(figures["bought.freehold"], 8)


@pytest.mark.parametrize(
    ("better", "worse"), [("raider", "drawer"), ("curser", "raider"), ("trimmer", "curser"), ("heuristic", "trimmer")]
)
def test_the_order_of_the_bots(better, worse):
    assert metrics("millrace", 4000, bots=f"{better},{worse}")[f"win.bot.{better}"].low > 0.5


@pytest.mark.parametrize(("rival_points", "ends"), [(5, True), (6, False), (7, False)])
def test_a_skilled_bot_does_not_end_the_game_on_a_loss(rival_points, ends):
    session, s, _, rival = turn([GUINEA] * 3, bots="curser")
    s.supply[FREEHOLD], rival.points = 1, rival_points
    take(session, Kind.DONE)
    assert session.decide() == pack(Kind.BUY, FREEHOLD if ends else CROFT)
