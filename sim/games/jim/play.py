"""The set-up, and the effect of each action."""

from sim import (
    DEADLOCK,
    NO_CARD,
    Rng,
    deal,
    declare_winner,
    draw_or_reshuffle,
    members,
    next_seat,
    unpack,
)
from sim.games.jim.actions import deadlocked, free_to_act, move_cost, open_doors, owner, price, taken
from sim.games.jim.board import INNER, MIDDLE, OUTER
from sim.games.jim.rules import NO_TOKEN, Rules, SwapBack
from sim.games.jim.state import NOBODY, ROTATION, Kind, Seat, State


def setup(s: State, rules: Rules, rng: Rng) -> None:
    for suit in range(rules.realities):
        s.deck[suit] = rules.deck.connectors
    s.deck[ROTATION] = rules.deck.rotations
    s.supply = rules.bank
    dealt = 0
    for player in range(rules.players):
        seat = s.seats[player]
        seat.homes = deal_characters(rules, dealt, rng)
        dealt |= seat.homes
        deal(s.deck, seat.hand, rules.share.cards, rng)
        seat.cards, seat.free = rules.share.cards, rules.share.tokens
        seat.opening_pair = open_doors(seat, rules) != 0
        pay(s, seat, -rules.start_particles[player])
    refill_stock(s, rules, rng)
    s.actions_left = rules.actions_per_turn
    if deadlocked(s, rules):
        s.player = DEADLOCK


def deal_characters(rules: Rules, dealt: int, rng: Rng) -> int:
    """One player's characters, from those that nobody has been dealt."""
    homes = 0
    while homes.bit_count() < rules.share.characters:
        character = rng.below(rules.realities)
        if not dealt >> character & 1:
            homes |= 1 << character
    return homes


def apply(s: State, rules: Rules, action: int, rng: Rng) -> None:
    kind, a, b, _ = unpack(action)
    seat = s.seats[s.player]
    if kind >= Kind.GENERATE:
        work_generator(s, rules, seat, kind)
    elif kind == Kind.BUY:
        buy(s, rules, seat, a)
        refill_stock(s, rules, rng)
    else:
        play_on_board(s, rules, seat, kind, a, b, rng)
        victor = winner(s, rules)
        if victor != NOBODY:
            declare_winner(s, victor)
            return
    s.actions_left = 0 if kind == Kind.PASS else s.actions_left - 1
    if s.actions_left == 0:
        end_turn(s, rules, seat)
    if not free_to_act(seat, rules) and deadlocked(s, rules):
        s.player = DEADLOCK


def play_on_board(s: State, rules: Rules, seat: Seat, kind: int, a: int, b: int, rng: Rng) -> None:
    if kind == Kind.MOVE:
        move(s, rules, seat, a, b)
        return
    if kind == Kind.CONNECT:
        connect(s, rules, seat, a)
    else:
        rotate(s, rules, seat, a, b)
    refill_stock(s, rules, rng)  # if it was short, the cards just spent can fill it


def end_turn(s: State, rules: Rules, seat: Seat) -> None:
    forget_swaps(s, seat.placed & s.shoved)
    s.actions_left = rules.actions_per_turn
    s.player = next_seat(s.player, rules)


def pay(s: State, seat: Seat, particles: int) -> None:
    seat.particles -= particles
    s.supply += particles


def discard(s: State, seat: Seat, card: int, count: int) -> None:
    seat.hand[card] -= count
    seat.shown[card] = max(seat.shown[card] - count, 0)
    seat.cards -= count
    s.discards[card] += count


def connect(s: State, rules: Rules, seat: Seat, circle: int) -> None:
    discard(s, seat, rules.reality_of[circle], rules.connect_cards)
    pay(s, seat, rules.connect_cost)
    send_back(s, circle)
    seat.placed |= 1 << circle
    seat.free -= 1


def send_back(s: State, circle: int) -> None:
    """Return any token on the circle to its owner."""
    occupant = owner(s, circle)
    if occupant != NOBODY:
        s.seats[occupant].placed &= ~(1 << circle)
        s.seats[occupant].free += 1
        forget_swaps(s, 1 << circle)


def rotated(circles: int, rules: Rules, ring: int, clockwise: int) -> int:
    """A set of circles, after a ring has turned one place. What leaves one end of its bits comes in at the other."""
    whole, last = rules.rings[ring].circles, rules.rings[ring].size - 1
    first_circle = 1 << rules.rings[ring].start
    turning, still = circles & whole, circles & ~whole
    if clockwise:
        return still | turning << 1 & whole | turning >> last & first_circle
    return still | turning >> 1 & whole | (turning & first_circle) << last


def rotate(s: State, rules: Rules, seat: Seat, ring: int, clockwise: int) -> None:
    discard(s, seat, ROTATION, 1)
    pay(s, seat, rules.rotate_cost)
    for each in s.seats:
        each.placed = rotated(each.placed, rules, ring, clockwise)
    forget_swaps(s, rules.rings[ring].circles)


def swapped(circles: int, start: int, end: int) -> int:
    """A set of circles, after the contents of two have changed places."""
    if circles >> start & 1 == circles >> end & 1:
        return circles
    return circles ^ (1 << start | 1 << end)


def evicts(seat: Seat, rules: Rules, start: int, end: int) -> bool:
    """Whether this move sends back the token that it lands on."""
    return rules.evict and seat.placed >> start & 1 == 1 and rules.goal[seat.homes] >> end & 1 == 1


def move(s: State, rules: Rules, seat: Seat, start: int, end: int) -> None:
    pay(s, seat, move_cost(rules, start, end))
    if evicts(seat, rules, start, end):
        send_back(s, end)
    if rules.swap_back == SwapBack.FORBIDDEN:
        forget_swaps(s, 1 << start | 1 << end)
        if taken(s) >> end & 1:
            s.shoved |= 1 << start
            s.shoved_from[start] = end
    for each in s.seats:
        each.placed = swapped(each.placed, start, end)


def forget_swaps(s: State, circles: int) -> None:
    """Lift the ban on undoing each swap that involved these circles."""
    for circle in members(s.shoved):
        if circles >> circle & 1 or circles >> s.shoved_from[circle] & 1:
            s.shoved &= ~(1 << circle)
            s.shoved_from[circle] = 0


def buy(s: State, rules: Rules, seat: Seat, card: int) -> None:
    pay(s, seat, price(rules, card))
    s.stock[card] -= 1
    seat.hand[card] += 1
    seat.shown[card] += 1
    seat.cards += 1


def chart_column(placed: int, rules: Rules) -> int:
    """The outermost ring that holds one of these tokens, or NO_TOKEN."""
    if placed & rules.rings[OUTER].circles:
        return OUTER
    if placed & rules.rings[MIDDLE].circles:
        return MIDDLE
    return INNER if placed else NO_TOKEN


def income(s: State, rules: Rules, seat: Seat) -> int:
    """What collecting now would pay."""
    return min(rules.chart[chart_column(seat.placed, rules)][seat.generating], s.supply)


def work_generator(s: State, rules: Rules, seat: Seat, kind: int) -> None:
    """Generate, collect or pass."""
    if kind == Kind.GENERATE:
        seat.free -= 1
        seat.generating += 1
    elif kind == Kind.COLLECT:
        pay(s, seat, -income(s, rules, seat))
        seat.free += seat.generating
        seat.generating = 0


def refill_stock(s: State, rules: Rules, rng: Rng) -> None:
    for _ in range(rules.stock - sum(s.stock)):
        card = draw_or_reshuffle(s.deck, s.discards, rng)
        if card != NO_CARD:
            s.stock[card] += 1


def winner(s: State, rules: Rules) -> int:
    """Whoever fills their homes: the actor first, then clockwise."""
    player = s.player
    for _ in range(rules.players):
        seat = s.seats[player]
        if rules.goal[seat.homes] & ~seat.placed == 0:
            return player
        player = next_seat(player, rules)
    return NOBODY
