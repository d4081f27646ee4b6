"""The legal actions."""

from sim import (
    Moves,
    Rng,
    members,
    nth_bit,
    pack,
    random_bit,
)
from sim.games.jim.board import MAX_REALITIES, RINGS
from sim.games.jim.rules import Movable, Occupied, Rules
from sim.games.jim.state import CARD_KINDS, MAX_SEATS, NOBODY, ROTATION, Kind, Seat, State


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
    return sum(rules.doors[suit] for suit in range(MAX_REALITIES) if seat.hand[suit] >= rules.connect_cards)


def connections(s: State, rules: Rules, seat: Seat) -> int:
    """The circles on which the seat can connect a token."""
    if seat.free == 0 or seat.particles < rules.connect_cost:
        return 0
    blocked = seat.placed if rules.occupied == Occupied.BUMP else taken(s)
    return open_doors(seat, rules) & ~blocked


def can_rotate(seat: Seat, rules: Rules) -> bool:
    return seat.hand[ROTATION] > 0 and seat.particles >= rules.rotate_cost


def move_cost(rules: Rules, start: int, end: int) -> int:
    return rules.rings[rules.ring_of[max(start, end)]].move_cost


def movers(s: State, rules: Rules, seat: Seat) -> int:
    """The tokens that the seat may move."""
    return taken(s) if rules.movable == Movable.ANY else seat.placed


def affordable(seat: Seat, rules: Rules) -> int:
    """The circles of the rings whose move cost the seat can pay."""
    circles = 0
    for ring in range(len(RINGS)):
        if seat.particles >= rules.rings[ring].move_cost:
            circles |= rules.rings[ring].circles
    return circles


def destinations(s: State, rules: Rules, seat: Seat, start: int, paid: int) -> int:
    """Where the seat can move the token on `start`, given the circles that are `affordable`."""
    # A move costs what the deeper of its two rings does.
    deeper = rules.deeper[start]
    within_means = deeper & paid
    if paid >> start & 1:
        within_means |= ~deeper
    ends = rules.touching[start] & within_means & ~seat.placed
    if not seat.placed >> start & 1:
        # Moving either of two tokens onto the other is one and the same swap, so it is listed from one end only.
        earlier_circles = (1 << start) - 1
        ends &= ~s.seats[owner(s, start)].placed & ~(taken(s) & earlier_circles)
    return ends & ~swaps_back(s, start) if s.shoved else ends


def swaps_back(s: State, start: int) -> int:
    """The moves from `start` that would undo a recent swap."""
    ends = 0
    for circle in members(s.shoved):
        if start in (circle, s.shoved_from[circle]):
            ends |= 1 << circle | 1 << s.shoved_from[circle]
    return ends


def price(rules: Rules, card: int) -> int:
    return rules.rotation_price if card == ROTATION else rules.connector_price


def purchases(s: State, rules: Rules, seat: Seat) -> int:
    """The kinds of card that the seat can buy."""
    return sum(1 << card for card in range(CARD_KINDS) if s.stock[card] > 0 and seat.particles >= price(rules, card))


def can_generate(seat: Seat, rules: Rules) -> bool:
    has_token, has_room = seat.free > 0, seat.generating < rules.generator_limit
    return has_token and has_room


def can_collect(seat: Seat) -> bool:
    return seat.generating > 0


def legal(s: State, rules: Rules, moves: Moves) -> None:
    seat = s.seats[s.player]
    for circle in members(connections(s, rules, seat)):
        moves.add(pack(Kind.CONNECT, circle))
    if can_rotate(seat, rules):
        for ring in range(len(RINGS)):
            moves.add(pack(Kind.ROTATE, ring, 0))
            moves.add(pack(Kind.ROTATE, ring, 1))
    paid = affordable(seat, rules)
    if paid:
        for start in members(movers(s, rules, seat)):
            for end in members(destinations(s, rules, seat, start, paid)):
                moves.add(pack(Kind.MOVE, start, end))
    for card in members(purchases(s, rules, seat)):
        moves.add(pack(Kind.BUY, card))
    moves.add(pack(Kind.GENERATE), when=can_generate(seat, rules))
    moves.add(pack(Kind.COLLECT), when=can_collect(seat))
    moves.add(pack(Kind.PASS))


def count_moves(s: State, rules: Rules, seat: Seat) -> int:
    paid = affordable(seat, rules)
    return sum(destinations(s, rules, seat, start, paid).bit_count() for start in members(movers(s, rules, seat)))


def free_to_act(seat: Seat, rules: Rules) -> bool:
    """Whether the seat can do more than pass without spending a particle."""
    return free_kinds(seat, rules) != 1 << Kind.PASS


def can_act(s: State, rules: Rules, seat: Seat) -> bool:
    """Whether the seat has any action but pass."""
    if free_to_act(seat, rules) or can_rotate(seat, rules):
        return True
    return connections(s, rules, seat) != 0 or purchases(s, rules, seat) != 0 or count_moves(s, rules, seat) > 0


def deadlocked(s: State, rules: Rules) -> bool:
    """A swap that may not be undone yet is no deadlock: passing lifts the ban."""
    return s.shoved == 0 and not any(can_act(s, rules, s.seats[player]) for player in range(rules.players))


def free_kinds(seat: Seat, rules: Rules) -> int:
    """The legal kinds of action that cost no particles."""
    kinds = 1 << Kind.PASS
    if can_generate(seat, rules):
        kinds |= 1 << Kind.GENERATE
    if can_collect(seat):
        kinds |= 1 << Kind.COLLECT
    return kinds


def sample(s: State, rules: Rules, rng: Rng) -> int:
    """One of the legal actions, found by counting them where `legal` lists them."""
    seat = s.seats[s.player]
    free = free_kinds(seat, rules)
    if seat.particles < rules.cheapest:
        return pack(random_bit(free, rng))
    doors, cards = connections(s, rules, seat), purchases(s, rules, seat)
    steps = count_moves(s, rules, seat)
    rotations = 2 * len(RINGS) if can_rotate(seat, rules) else 0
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
    paid = affordable(seat, rules)
    for start in members(movers(s, rules, seat)):
        ends = destinations(s, rules, seat, start, paid)
        if index < ends.bit_count():
            return pack(Kind.MOVE, start, nth_bit(ends, index))
        index -= ends.bit_count()
    raise IndexError("there are fewer moves than that")
