"""The set-up, and the effect of each action."""

from sim import (
    DEADLOCK,
    NO_CARD,
    Rng,
    deal,
    declare_winner,
    draw,
    first_bit,
    pour,
    unpack,
)
from sim.games.jim.actions import can_generate, deadlocked, move_cost, open_doors, owner, price, taken
from sim.games.jim.board import INNER, OUTER
from sim.games.jim.rules import Rules, SwapBack
from sim.games.jim.state import NOBODY, ROTATION, Kind, Seat, State


def setup(s: State, rules: Rules, rng: Rng) -> None:
    for suit in range(rules.realities):
        s.deck[suit] = rules.deck.connectors
    s.deck[ROTATION] = rules.deck.rotations
    s.supply = rules.bank
    dealt = 0
    for player in range(rules.players):
        seat = s.seats[player]
        while seat.homes.bit_count() < rules.share.characters:
            character = 1 << rng.below(rules.realities) & ~dealt
            seat.homes |= character
            dealt |= character
        deal(s.deck, seat.hand, rules.share.cards, rng)
        seat.cards, seat.free = rules.share.cards, rules.share.tokens
        seat.opening_pair = open_doors(seat, rules) != 0
        pay(s, seat, -rules.start_particles[player])
    refill_stock(s, rules, rng)
    s.actions_left = rules.actions_per_turn
    if deadlocked(s, rules):
        s.player = DEADLOCK


def apply(s: State, rules: Rules, action: int, rng: Rng) -> None:
    kind, a, b, _ = unpack(action)
    seat = s.seats[s.player]
    if kind >= Kind.GENERATE:
        work_generator(s, rules, seat, kind == Kind.GENERATE, kind == Kind.COLLECT)
    else:
        if kind == Kind.MOVE:
            move(s, rules, seat, a, b)
        elif kind == Kind.BUY:
            buy(s, rules, seat, a)
        elif kind == Kind.CONNECT:
            connect(s, rules, seat, a)
        else:
            rotate(s, rules, seat, a, b)
        refill_stock(s, rules, rng)
        victor = winner(s, rules)
        if victor != NOBODY:
            declare_winner(s, victor)
            return
    spend_action(s, rules, kind == Kind.PASS)
    if not can_generate(seat, rules) | (seat.generating > 0) and deadlocked(s, rules):
        s.player = DEADLOCK


def spend_action(s: State, rules: Rules, passes: bool) -> None:
    ends = passes | (s.actions_left == 1)
    if s.shoved and ends:
        forget_swaps(s, s.seats[s.player].placed & s.shoved)
    s.actions_left += ends * (rules.actions_per_turn + 1 - s.actions_left) - 1
    s.player = (s.player + ends) * (s.player + ends < rules.players)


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
    occupant = owner(s, circle)
    if occupant != NOBODY:
        s.seats[occupant].placed ^= 1 << circle
        s.seats[occupant].free += 1
        forget_swaps(s, 1 << circle)
    seat.placed |= 1 << circle
    seat.free -= 1


def rotated(circles: int, rules: Rules, ring: int, clockwise: int) -> int:
    mask, last = rules.rings[ring].circles, rules.rings[ring].size - 1
    turning = circles & mask
    start = mask & -mask
    if clockwise:
        return circles & ~mask | turning << 1 & mask | turning >> last & start
    return circles & ~mask | turning >> 1 & mask | (turning & start) << last


def rotate(s: State, rules: Rules, seat: Seat, ring: int, clockwise: int) -> None:
    discard(s, seat, ROTATION, 1)
    pay(s, seat, rules.rotate_cost)
    for each in s.seats:
        each.placed = rotated(each.placed, rules, ring, clockwise)
    forget_swaps(s, rules.rings[ring].circles)


def swapped(circles: int, start: int, end: int) -> int:
    """A set of circles, after the contents of two have changed places."""
    return circles ^ (1 << start | 1 << end) * ((circles >> start ^ circles >> end) & 1)


def move(s: State, rules: Rules, seat: Seat, start: int, end: int) -> None:
    pay(s, seat, move_cost(rules, start, end))
    if rules.swap_back == SwapBack.FORBIDDEN:
        forget_swaps(s, 1 << start | 1 << end)
        if taken(s) >> end & 1:
            s.shoved |= 1 << start
            s.shoved_from[start] = end
    for each in s.seats:
        each.placed = swapped(each.placed, start, end)


def forget_swaps(s: State, circles: int) -> None:
    """Lift the ban on undoing each swap that involved these circles."""
    left = s.shoved
    while left:
        circle = first_bit(left)
        left &= left - 1
        if (circles >> circle | circles >> s.shoved_from[circle]) & 1:
            s.shoved ^= 1 << circle
            s.shoved_from[circle] = 0


def buy(s: State, rules: Rules, seat: Seat, card: int) -> None:
    pay(s, seat, price(rules, card))
    s.stock[card] -= 1
    seat.hand[card] += 1
    seat.shown[card] += 1
    seat.cards += 1


def chart_column(placed: int, rules: Rules) -> int:
    """The outermost ring that holds one of these tokens, or NO_TOKEN."""
    beyond_outer = placed & rules.rings[OUTER].circles == 0
    return beyond_outer + (placed & ~rules.rings[INNER].circles == 0) + (placed == 0)


def income(s: State, rules: Rules, seat: Seat) -> int:
    """What collecting now would pay."""
    return min(rules.chart[chart_column(seat.placed, rules)][seat.generating], s.supply)


def work_generator(s: State, rules: Rules, seat: Seat, generates: bool, collects: bool) -> None:
    """Generate, collect or neither. These are most actions, and arithmetic is faster than branching on which."""
    pay(s, seat, -income(s, rules, seat) * collects)
    freed = seat.generating * collects - generates
    seat.free += freed
    seat.generating -= freed


def refill_stock(s: State, rules: Rules, rng: Rng) -> None:
    for _ in range(rules.stock - sum(s.stock)):
        if sum(s.deck) == 0:
            pour(s.discards, s.deck)
        card = draw(s.deck, rng)
        if card != NO_CARD:
            s.stock[card] += 1


def winner(s: State, rules: Rules) -> int:
    """Whoever fills their homes: the actor first, then clockwise."""
    player = s.player
    for _ in range(rules.players):
        seat = s.seats[player]
        if rules.goal[seat.homes] & ~seat.placed == 0:
            return player
        player = player + 1 if player + 1 < rules.players else 0
    return NOBODY
