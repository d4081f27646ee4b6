"""Each rule of Lives of Jim, from a set-up position. Circles: outer 0-14, middle 15-24, inner 25-29."""

from collections import Counter
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sim import DEADLOCK, OVER, InputError, pack, unpack
from sim.contract.play import TIMEOUT
from sim.games.jim.state import ROTATION, Kind
from tests.helpers import arm, fill, metrics, near, new_rng, position, states

SPADES, HEARTS, CLUBS = range(3)
GENERATE, COLLECT, PASS = pack(Kind.GENERATE), pack(Kind.COLLECT), pack(Kind.PASS)


def bare(players=3, **rules):
    """Empty hands and stock, 10 particles each, and seat k at home in reality k."""
    session = position(
        "jim", players, {"stock": 0, "start_particles": 10} | {k.replace("__", "."): v for k, v in rules.items()}
    )
    for player in range(players):
        seat = session.state.seats[player]
        fill(seat.hand, [])
        seat.cards, seat.homes = 0, 1 << player if players > 2 else 3 << 2 * player
    return session, session.state, session.state.seats[0]


def place(s, player, *circles):
    s.seats[player].placed = sum(1 << circle for circle in circles)
    s.seats[player].free -= len(circles)


def give(seat, card, count):
    seat.hand[card] += count
    seat.cards += count


def circles(seat):
    return {circle for circle in range(60) if seat.placed >> circle & 1}


def details(session, kind):
    return sorted(unpack(action)[1:3] for action in session.legal() if unpack(action)[0] == kind)


def test_a_circle_touches_its_ring_neighbours_and_the_arcs_that_it_overlaps():
    touching = arm("jim").rules.board.touching
    assert [set(touching[circle]) for circle in (0, 1, 2)] == [{14, 1, 15}, {0, 2, 15, 16}, {1, 3, 16}]
    assert [set(touching[circle]) for circle in (15, 16)] == [{24, 16, 0, 1, 25}, {15, 17, 1, 2, 25}]
    assert set(touching[25]) == {29, 26, 15, 16}
    assert len(touching) == 30


@pytest.mark.parametrize(("players", "characters", "cards", "tokens"), [(2, 2, 5, 9), (3, 1, 3, 6), (4, 1, 3, 6)])
def test_the_set_up(players, characters, cards, tokens):
    s = position("jim", players).state
    seats = list(s.seats)[:players]
    assert {(x.homes.bit_count(), sum(x.hand), x.free, x.particles) for x in seats} == {(characters, cards, tokens, 5)}
    assert sum(seat.homes for seat in seats).bit_count() == players * characters
    assert (sum(s.stock), sum(s.deck), s.supply, s.player) == (3, 47 - players * cards, 100 - 5 * players, 0)


def test_starting_particles_can_differ_by_seat():
    s = position("jim", 3, {"start_particles": [4, 5, 7]}).state
    assert ([seat.particles for seat in s.seats], s.supply) == ([4, 5, 7, 0], 84)


def test_a_turn_is_two_actions_and_a_pass_ends_it():
    session, s, _ = bare()
    turns = []
    for action in (GENERATE, GENERATE, PASS, GENERATE, PASS):
        session.advance(action)
        turns.append((s.player, s.round))
    assert turns == [(0, 1), (1, 1), (2, 1), (2, 1), (0, 2)]


def test_connecting_takes_a_pair_a_particle_and_a_token():
    session, s, me = bare()
    give(me, HEARTS, 2)
    give(me, CLUBS, 1)
    place(s, 1, 4)
    assert details(session, Kind.CONNECT) == [(3, 0), (5, 0)]
    session.advance(pack(Kind.CONNECT, 5))
    assert (circles(me), me.hand[HEARTS], s.discards[HEARTS], me.particles, me.free, s.supply) == ({5}, 0, 2, 9, 5, 71)


@pytest.mark.parametrize("lacking", ["particles", "free"])
def test_connecting_needs_a_particle_and_a_free_token(lacking):
    session, _, me = bare()
    give(me, HEARTS, 2)
    setattr(me, lacking, 0)
    assert details(session, Kind.CONNECT) == []


def test_a_bump_sends_a_rivals_token_back():
    session, s, me = bare(occupied="bump")
    give(me, HEARTS, 2)
    place(s, 0, 3)
    place(s, 1, 4)
    assert details(session, Kind.CONNECT) == [(4, 0), (5, 0)]
    session.advance(pack(Kind.CONNECT, 4))
    assert (circles(me), circles(s.seats[1]), s.seats[1].free) == ({3, 4}, set(), 6)


@pytest.mark.parametrize(
    ("ring", "clockwise", "mine", "theirs"),
    [
        (0, 1, {0, 15, 29}, {1, 24, 25}),
        (0, 0, {13, 15, 29}, {14, 24, 25}),
        (1, 1, {14, 16, 29}, {0, 15, 25}),
        (1, 0, {14, 24, 29}, {0, 23, 25}),
        (2, 1, {14, 15, 25}, {0, 24, 26}),
        (2, 0, {14, 15, 28}, {0, 24, 29}),
    ],
)
def test_a_rotation_turns_every_token_of_one_ring(ring, clockwise, mine, theirs):
    session, s, me = bare()
    place(s, 0, 14, 15, 29)
    place(s, 1, 0, 24, 25)
    assert details(session, Kind.ROTATE) == []
    give(me, ROTATION, 1)
    assert len(details(session, Kind.ROTATE)) == 6
    session.advance(pack(Kind.ROTATE, ring, clockwise))
    assert (circles(me), circles(s.seats[1]), me.particles, s.discards[ROTATION]) == (mine, theirs, 9, 1)


@pytest.mark.parametrize(
    ("start", "end", "cost"), [(0, 1, 1), (0, 15, 2), (15, 0, 2), (15, 16, 2), (15, 25, 3), (25, 15, 3), (25, 26, 3)]
)
def test_a_move_costs_what_its_deeper_ring_does(start, end, cost):
    session, s, me = bare()
    place(s, 0, start)
    me.particles = cost - 1
    assert (start, end) not in details(session, Kind.MOVE)
    me.particles = cost
    assert (start, end) in details(session, Kind.MOVE)
    session.advance(pack(Kind.MOVE, start, end))
    assert (circles(me), me.particles) == ({end}, 0)


def test_a_cheap_inner_ring_is_open_when_the_middle_is_not():
    session, s, _ = bare(move_cost__middle=50, move_cost__inner=0)
    place(s, 0, 15)
    assert details(session, Kind.MOVE) == [(15, 25)]


def test_a_move_swaps_with_a_rival_but_never_with_an_own_token():
    session, s, me = bare()
    place(s, 0, 0, 1)
    place(s, 1, 15)
    assert details(session, Kind.MOVE) == [(0, 14), (0, 15), (1, 2), (1, 15), (1, 16)]
    session.advance(pack(Kind.MOVE, 0, 15))
    assert (circles(me), circles(s.seats[1])) == ({1, 15}, {0})


@pytest.mark.parametrize(("start", "end", "theirs", "free"), [(0, 15, set(), 6), (3, 17, {3}, 5)])
def test_a_rival_is_evicted_only_from_the_movers_own_home(start, end, theirs, free):
    session, s, me = bare(evict=True)
    place(s, 0, start)
    place(s, 1, end)
    session.advance(pack(Kind.MOVE, start, end))
    assert (circles(me), circles(s.seats[1]), s.seats[1].free) == ({end}, theirs, free)


def test_eviction_ends_the_standoff_of_two_players_who_never_give_way():
    table = {"players": 2, "bots": "heuristic:patience=1000"}
    assert metrics("jim", 2000, **table)["stalls"].low > 0.05
    assert metrics("jim", 2000, set={"evict": True}, **table)["stalls"].high < 0.015


def longest_wait(session):
    """The most rounds for which a seat had 12 particles and too few tokens, and neither bought nor connected."""
    since, longest = {}, 0
    while (s := session.state).player >= 0:
        seat, action = s.seats[s.player], session.decide()
        waits = seat.particles >= 12 and seat.placed.bit_count() < 3
        if waits and unpack(action)[0] not in (Kind.BUY, Kind.CONNECT):
            longest = max(longest, s.round - since.setdefault(s.player, s.round))
        else:
            since.pop(s.player, None)
        session.advance(action)
    return longest


def test_a_heuristic_with_particles_to_spare_does_not_wait_long_for_its_suit():
    waits = [longest_wait(position("jim", 3, bots="heuristic", game=game, mode="fast")) for game in range(100)]
    assert max(waits) <= 15  # saving for a whole plan can take a dozen


def test_when_any_token_is_movable_each_swap_is_listed_once():
    session, s, me = bare(movable="any")
    place(s, 0, 2)
    place(s, 1, 0)
    place(s, 2, 1)
    assert details(session, Kind.MOVE) == [(0, 1), (0, 14), (0, 15), (1, 15), (1, 16), (2, 1), (2, 3), (2, 16)]
    session.advance(pack(Kind.MOVE, 0, 14))
    assert (circles(s.seats[1]), me.particles) == ({14}, 9)


@pytest.mark.parametrize("reading", ["allowed", "forbidden"])
def test_swapping_back_on_the_next_turn(reading):
    session, s, _ = bare(swap_back=reading)
    place(s, 0, 0)
    place(s, 1, 1)
    session.advance(pack(Kind.MOVE, 0, 1))
    session.advance(PASS)
    assert ((0, 1) in details(session, Kind.MOVE)) == (reading == "allowed")
    assert (0, 14) in details(session, Kind.MOVE)
    for _ in range(3):
        session.advance(PASS)
    assert (0, 1) in details(session, Kind.MOVE)


def test_buying_lists_each_suit_once_and_refills_the_stock():
    session, s, me = bare(stock=3)
    fill(s.stock, [2, 0, 0, 0, 0, 0, 1])
    me.particles = 3
    assert details(session, Kind.BUY) == [(SPADES, 0)]
    me.particles = 6
    session.advance(pack(Kind.BUY, ROTATION))
    session.advance(pack(Kind.BUY, SPADES))
    assert (me.particles, me.hand[SPADES], me.hand[ROTATION], sum(s.stock)) == (0, 1, 1, 3)


def test_an_empty_deck_is_rebuilt_from_the_discards_and_an_empty_stock_space_waits_for_one():
    session, s, me = bare(stock=3)
    fill(s.deck, [])
    fill(s.stock, [3])
    give(me, CLUBS, 2)
    session.advance(pack(Kind.BUY, SPADES))
    assert sum(s.stock) == 2
    session.advance(pack(Kind.CONNECT, 6))
    assert (s.stock[CLUBS], s.deck[CLUBS], sum(s.discards)) == (1, 1, 0)


def test_the_generator_takes_free_tokens_up_to_its_limit():
    session, _, me = bare(actions_per_turn=5)
    assert session.legal() == [GENERATE, PASS]
    for _ in range(3):
        session.advance(GENERATE)
    assert (session.legal(), me.free, me.generating) == ([COLLECT, PASS], 3, 3)


@pytest.mark.parametrize(
    ("placed", "no_token", "pays"),
    [
        ((0, 17, 26), "outer", [1, 3, 5]),
        ((17, 26), "outer", [0, 1, 3]),
        ((26,), "outer", [0, 0, 1]),
        ((), "outer", [1, 3, 5]),
        ((), "nothing", [0, 0, 0]),
    ],
)
def test_collecting_pays_by_the_outermost_token(placed, no_token, pays):
    for tokens, pay in enumerate(pays, 1):
        session, s, me = bare(collect__no_token=no_token)
        place(s, 0, *placed)
        me.generating, me.free = tokens, 0
        session.advance(COLLECT)
        assert (me.particles - 10, me.generating, me.free) == (pay, 0, tokens)


def test_the_supply_pays_only_what_it_has():
    session, s, me = bare(bank=32)
    me.generating = 3
    session.advance(COLLECT)
    assert (me.particles, s.supply) == (12, 0)


def test_filling_the_middle_and_inner_circles_of_home_wins():
    session, s, _ = bare()
    place(s, 0, 15, 25, 2)
    session.advance(pack(Kind.MOVE, 2, 16))
    assert (s.player, s.winners) == (OVER, 0b001)


def test_with_two_players_both_homes_must_be_filled():
    session, s, _ = bare(2)
    place(s, 0, 15, 25, 2, 17, 26, 5)
    session.advance(pack(Kind.MOVE, 2, 16))
    assert s.player == 0
    session.advance(pack(Kind.MOVE, 5, 18))
    assert (s.player, s.winners) == (OVER, 0b01)


@pytest.mark.parametrize(
    ("ready", "actor", "winner"), [((2,), 0, 2), ((0, 1, 2), 1, 1), ((0, 2), 1, 2), ((0, 1), 2, 0)]
)
def test_whoever_is_home_wins_and_a_tie_goes_to_the_actor_then_clockwise(ready, actor, winner):
    session, s, _ = bare()
    for player in ready:
        place(s, player, 15 + 2 * player, 16 + 2 * player, 26 + player)
    s.player = actor
    give(s.seats[actor], ROTATION, 1)
    session.advance(pack(Kind.ROTATE, 2, 0))
    assert s.winners == 1 << winner


def test_a_player_with_every_token_placed_and_no_particle_can_only_pass_and_when_all_are_it_is_a_deadlock():
    session, s, _ = bare(start__tokens=1)
    for player in range(3):
        place(s, player, 3 * player)
        s.seats[player].particles = int(player == 1)
    assert session.legal() == [PASS]
    session.advance(PASS)
    assert s.player == 1
    session.advance(pack(Kind.MOVE, 3, 4))
    assert s.player == DEADLOCK


def test_the_round_limit_is_a_timeout():
    session, s, _ = bare(max_rounds=2)
    for _ in range(5):
        session.advance(PASS)
    assert s.player == 2
    session.advance(PASS)
    assert s.player == TIMEOUT


def test_a_seat_sees_what_rivals_bought_but_not_their_deal_or_home():
    session = position("jim", 3)
    card = unpack(next(action for action in session.legal() if unpack(action)[0] == Kind.BUY))[1]
    session.advance(pack(Kind.BUY, card))
    seen = session.view(1)
    assert (seen.seats[0].homes, seen.seats[0].cards, sum(seen.seats[0].hand), seen.seats[0].hand[card]) == (0, 4, 1, 1)
    assert repr(seen.seats[1]) == repr(session.state.seats[1])
    assert position("jim", 3, {"secret_characters": False}).view(1).seats[0].homes != 0


def test_a_rival_one_move_from_home_is_given_that_home():
    session, s, _ = bare()
    place(s, 1, 17, 26, 5)
    rng, seen = new_rng(), session.view(0)
    homes = Counter(session.determinize(seen, 0, rng).seats[1].homes for _ in range(100))
    assert homes[1 << HEARTS] >= 95


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"generator_limit": 4}, "collect.outer has 3 entries"),
        ({"start_particles": 30}, "the bank has 100"),
        ({"start_particles": [5, 5]}, "no item for seat 3"),
        ({"realities": 3}, "too few"),
        ({"move_cost.inner": 101}, "0 to 100"),
    ],
)
def test_rules_that_contradict_each_other_are_refused(rules, cause):
    with pytest.raises(InputError, match=cause):
        arm("jim", 4, rules=rules)


amounts = st.integers(0, 4)
any_rules = st.fixed_dictionaries(
    {
        **dict.fromkeys(["move_cost.outer", "move_cost.inner", "connect_cost", "connector_price", "stock"], amounts),
        **dict.fromkeys(["rotation_price", "deck.rotations", "start.tokens", "start_particles"], amounts),
        **dict.fromkeys(["circles.outer", "circles.middle", "actions_per_turn", "connect_cards"], st.integers(1, 3)),
        "bank": st.integers(16, 60),
        "deck.connectors": st.integers(3, 9),
        "generator_limit": st.integers(0, 3),
        "collect.middle": st.lists(st.integers(0, 100), min_size=3, max_size=3),
        "movable": st.sampled_from(["own", "any"]),
        "occupied": st.sampled_from(["blocked", "bump"]),
        "swap_back": st.sampled_from(["allowed", "forbidden"]),
    }
)


@given(any_rules, st.integers(2, 4), st.sampled_from(["random", "heuristic"]), st.integers(0, 999))
def test_cards_tokens_and_particles_are_conserved(rules, players, bot, game):
    session = position("jim", players, rules, bots=bot, game=game, mode="checked")
    tokens = 9 if players == 2 else rules["start.tokens"]
    for s in states(session, 200):
        seats = list(s.seats)[:players]
        cards = [sum(counts) for counts in zip(s.deck, s.discards, s.stock, *(seat.hand for seat in seats))]
        assert cards == [rules["deck.connectors"]] * 5 + [0, rules["deck.rotations"]]
        assert s.supply + sum(seat.particles for seat in seats) == rules["bank"]
        assert {seat.free + seat.generating + seat.placed.bit_count() for seat in seats} == {tokens}
        assert sum(seat.placed for seat in seats).bit_count() == sum(seat.placed.bit_count() for seat in seats)
        assert min(s.supply, *s.deck, *(n for seat in seats for n in (seat.particles, seat.free, *seat.hand))) >= 0


def test_the_sampler_is_uniform_over_the_legal_actions():
    session, s, me = bare(stock=3)
    place(s, 0, 1, 16)
    give(me, HEARTS, 2)
    give(me, ROTATION, 1)
    me.generating = 1
    session.run_as(None)
    moves = session.legal()
    drawn = Counter(session.decide() for _ in range(1000 * len(moves)))
    assert set(drawn) == set(moves)
    assert all(abs(count - 1000) < 130 for count in drawn.values())


@pytest.mark.parametrize(("players", "cards", "stated"), [(4, 3, 0.398), (2, 5, 0.856)])
def test_the_chance_of_an_opening_pair(players, cards, stated):
    pairless = sum(comb(5, suits) * 9**suits * comb(5, cards - suits) for suits in range(cards + 1))
    exact = 1 - pairless / comb(50, cards)
    assert round(exact, 3) == stated
    assert near(metrics("jim", 100_000, players=players, bots="random", set={"max_rounds": 1})["opening_pair"], exact)


def test_the_five_characters_win_equally_often():
    figures = metrics("jim", 20_000)
    rates = [figure for name, figure in figures.items() if name.startswith("win.by.character.")]
    assert len(rates) == 5
    assert all(near(rate, figures["win.bot.heuristic"].value) for rate in rates)


def test_the_board_is_the_same_from_every_reality():
    rules = arm("jim").rules
    turned = [*range(3, 15), 0, 1, 2, *range(17, 25), 15, 16, *range(26, 30), 25]

    def turn(mask):
        return sum(1 << turned[circle] for circle in range(30) if mask >> circle & 1)

    assert all(turn(rules.touching[circle]) == rules.touching[turned[circle]] for circle in range(30))
    assert all(turn(rules.doors[suit]) == rules.doors[(suit + 1) % 5] for suit in range(5))
    assert all(turn(rules.goal[1 << suit]) == rules.goal[1 << (suit + 1) % 5] for suit in range(5))


def test_random_play_finishes_about_one_game_in_fifty():
    finished = metrics("jim", 10_000, bots="random")["end.win"]
    assert 0.01 < finished.low < finished.high < 0.03
