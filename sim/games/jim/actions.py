"""The legal actions."""

from sim import (
    Moves,
    Rng,
    first_bit,
    nth_bit,
    pack,
    random_bit,
)
from sim.games.jim.board import MAX_REALITIES, RINGS
from sim.games.jim.rules import Movable, Occupied, Rules
from sim.games.jim.state import CARD_KINDS, MAX_SEATS, NOBODY, ROTATION, Kind, Seat, State

SECOND = pack(0, 0, 1)


def taken(s: State) -> int:
    """The circles that hold a token."""
    return sum(seat.placed for seat in s.seats)


def owner(s: State, circle: int) -> int:
    for player in range(MAX_SEATS):
        if s.seats[player].placed >> circle & 1:
            return player
    return NOBODY


def open_doors(seat: Seat, rules: Rules) -> int:
    """The outer circles for which the seat holds the cards."""
    return sum(rules.doors[suit] * (seat.hand[suit] >= rules.connect_cards) for suit in range(MAX_REALITIES))


def connections(s: State, rules: Rules, seat: Seat) -> int:
    able = (seat.free > 0) & (seat.particles >= rules.connect_cost)
    return able * open_doors(seat, rules) & ~(seat.placed if rules.occupied == Occupied.BUMP else taken(s))


def can_rotate(seat: Seat, rules: Rules) -> bool:
    return (seat.hand[ROTATION] > 0) & (seat.particles >= rules.rotate_cost)


def move_cost(rules: Rules, start: int, end: int) -> int:
    return rules.rings[rules.ring_of[max(start, end)]].move_cost


def movers(s: State, rules: Rules, seat: Seat) -> int:
    """The tokens that the seat may move."""
    return taken(s) if rules.movable == Movable.ANY else seat.placed


def affordable(seat: Seat, rules: Rules) -> int:
    """The circles of the rings whose move cost the seat can pay."""
    return sum(
        rules.rings[ring].circles * (seat.particles >= rules.rings[ring].move_cost) for ring in range(len(RINGS))
    )


def destinations(s: State, rules: Rules, seat: Seat, start: int, paid: int) -> int:
    """Where the seat can move the token on `start`, given the circles that are `affordable`."""
    deeper = rules.deeper[start]
    ends = rules.touching[start] & (deeper & paid | ~deeper * (paid >> start & 1)) & ~seat.placed
    if not seat.placed >> start & 1:
        # Moving either of two tokens onto the other is one and the same swap, so it is listed from one end only.
        ends &= ~s.seats[owner(s, start)].placed & ~(taken(s) & (1 << start) - 1)
    return ends & ~swaps_back(s, start) if s.shoved else ends


def swaps_back(s: State, start: int) -> int:
    """The moves from `start` that would undo a recent swap."""
    ends, left = 0, s.shoved
    while left:
        circle = first_bit(left)
        left &= left - 1
        if start in (circle, s.shoved_from[circle]):
            ends |= 1 << circle | 1 << s.shoved_from[circle]
    return ends


def price(rules: Rules, card: int) -> int:
    return rules.rotation_price if card == ROTATION else rules.connector_price


def purchases(s: State, rules: Rules, seat: Seat) -> int:
    """One bit for each kind of card that the seat can buy."""
    return sum(((s.stock[card] > 0) & (seat.particles >= price(rules, card))) << card for card in range(CARD_KINDS))


def can_generate(seat: Seat, rules: Rules) -> bool:
    return (seat.free > 0) & (seat.generating < rules.generator_limit)


def legal(s: State, rules: Rules, moves: Moves) -> None:
    seat = s.seats[s.player]
    add_each(moves, pack(Kind.CONNECT), 1, connections(s, rules, seat))
    if can_rotate(seat, rules):
        for ring in range(len(RINGS)):
            moves.add(pack(Kind.ROTATE, ring, 0))
            moves.add(pack(Kind.ROTATE, ring, 1))
    paid = affordable(seat, rules)
    tokens = movers(s, rules, seat) if paid else 0
    while tokens:
        add_each(
            moves, pack(Kind.MOVE, first_bit(tokens)), SECOND, destinations(s, rules, seat, first_bit(tokens), paid)
        )
        tokens &= tokens - 1
    add_each(moves, pack(Kind.BUY), 1, purchases(s, rules, seat))
    moves.add(pack(Kind.GENERATE), when=can_generate(seat, rules))
    moves.add(pack(Kind.COLLECT), when=seat.generating > 0)
    moves.add(pack(Kind.PASS))


def add_each(moves: Moves, action: int, place: int, details: int) -> None:
    """List the action once for each bit of `details`, as its first detail (`place` = 1) or its SECOND."""
    while details:
        moves.add(action + place * first_bit(details))
        details &= details - 1


def count_moves(s: State, rules: Rules, seat: Seat) -> int:
    count, paid = 0, affordable(seat, rules)
    tokens = movers(s, rules, seat)
    while tokens:
        count += destinations(s, rules, seat, first_bit(tokens), paid).bit_count()
        tokens &= tokens - 1
    return count


def can_act(s: State, rules: Rules, seat: Seat) -> bool:
    """Whether the seat has any action but pass."""
    if can_generate(seat, rules) | (seat.generating > 0) or can_rotate(seat, rules):
        return True
    return connections(s, rules, seat) | purchases(s, rules, seat) | count_moves(s, rules, seat) != 0


def deadlocked(s: State, rules: Rules) -> bool:
    """A swap that may not be undone yet is no deadlock: passing lifts the ban."""
    return s.shoved == 0 and not any(can_act(s, rules, s.seats[player]) for player in range(rules.players))


def sample(s: State, rules: Rules, rng: Rng) -> int:
    """One of the legal actions, found by counting them where `legal` lists them."""
    seat = s.seats[s.player]
    free = can_generate(seat, rules) << Kind.GENERATE | (seat.generating > 0) << Kind.COLLECT | 1 << Kind.PASS
    if seat.particles < rules.cheapest:
        return pack(random_bit(free, rng))
    doors, cards = connections(s, rules, seat), purchases(s, rules, seat)
    steps, rotations = count_moves(s, rules, seat), 2 * len(RINGS) * can_rotate(seat, rules)
    pick = rng.below(free.bit_count() + steps + cards.bit_count() + doors.bit_count() + rotations)
    if pick < free.bit_count():
        return pack(nth_bit(free, pick))
    pick -= free.bit_count()
    if pick < steps:
        return nth_move(s, rules, seat, pick)
    pick -= steps
    if pick < cards.bit_count():
        return pack(Kind.BUY, nth_bit(cards, pick))
    pick -= cards.bit_count()
    if pick < rotations:
        return pack(Kind.ROTATE, pick // 2, pick % 2)
    return pack(Kind.CONNECT, nth_bit(doors, pick - rotations))


def nth_move(s: State, rules: Rules, seat: Seat, index: int) -> int:
    tokens, paid = movers(s, rules, seat), affordable(seat, rules)
    while True:
        ends = destinations(s, rules, seat, first_bit(tokens), paid)
        if index < ends.bit_count():
            return pack(Kind.MOVE, first_bit(tokens), nth_bit(ends, index))
        index -= ends.bit_count()
        tokens &= tokens - 1
