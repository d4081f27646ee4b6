"""The set-up, the legal actions and their effects."""

from sim import (
    DEADLOCK,
    NO_CARD,
    Moves,
    Rng,
    deal,
    declare_winner,
    draw,
    pack,
    pour,
    unpack,
)
from sim.games.jim.board import INNER, MIDDLE, OUTER, RINGS, first
from sim.games.jim.rules import NO_TOKEN, Movable, Occupied, Rules, SwapBack
from sim.games.jim.state import CARD_KINDS, MAX_SEATS, NOBODY, ROTATION, Kind, Seat, State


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
    return sum(rules.doors[suit] * (seat.hand[suit] >= rules.connect_cards) for suit in range(rules.realities))


def connections(s: State, rules: Rules, seat: Seat) -> int:
    if seat.free == 0 or seat.particles < rules.connect_cost:
        return 0
    return open_doors(seat, rules) & ~(seat.placed if rules.occupied == Occupied.BUMP else taken(s))


def can_rotate(seat: Seat, rules: Rules) -> bool:
    return seat.hand[ROTATION] > 0 and seat.particles >= rules.rotate_cost


def move_cost(rules: Rules, start: int, end: int) -> int:
    return rules.rings[rules.ring_of[max(start, end)]].move_cost


def movers(s: State, rules: Rules, seat: Seat) -> int:
    """The tokens that the seat may move."""
    return taken(s) if rules.movable == Movable.ANY else seat.placed


def destinations(s: State, rules: Rules, seat: Seat, start: int) -> int:
    """Where the seat can afford to move the token on `start`."""
    own_ring = rules.ring_of[start]
    affordable = sum(
        rules.rings[ring].circles * (seat.particles >= rules.rings[max(ring, own_ring)].move_cost)
        for ring in range(len(RINGS))
    )
    ends = rules.touching[start] & affordable & ~seat.placed
    if not seat.placed >> start & 1:
        # Moving either of two tokens onto the other is one and the same swap, so it is listed from one end only.
        ends &= ~s.seats[owner(s, start)].placed & ~(taken(s) & (1 << start) - 1)
    return ends & ~swaps_back(s, start) if s.shoved else ends


def swaps_back(s: State, start: int) -> int:
    """The moves from `start` that would undo a recent swap."""
    ends, left = 0, s.shoved
    while left:
        circle = first(left)
        left &= left - 1
        if start in (circle, s.shoved_from[circle]):
            ends |= 1 << circle | 1 << s.shoved_from[circle]
    return ends


def price(rules: Rules, card: int) -> int:
    return rules.rotation_price if card == ROTATION else rules.connector_price


def can_buy(s: State, rules: Rules, seat: Seat, card: int) -> bool:
    return (s.stock[card] > 0) & (seat.particles >= price(rules, card))


def can_generate(seat: Seat, rules: Rules) -> bool:
    return (seat.free > 0) & (seat.generating < rules.generator_limit)


def legal(s: State, rules: Rules, moves: Moves) -> None:
    seat = s.seats[s.player]
    circles = connections(s, rules, seat)
    while circles:
        moves.add(pack(Kind.CONNECT, first(circles)))
        circles &= circles - 1
    if can_rotate(seat, rules):
        for ring in range(len(RINGS)):
            moves.add(pack(Kind.ROTATE, ring, 0))
            moves.add(pack(Kind.ROTATE, ring, 1))
    tokens = movers(s, rules, seat)
    while tokens:
        start = first(tokens)
        tokens &= tokens - 1
        ends = destinations(s, rules, seat, start)
        while ends:
            moves.add(pack(Kind.MOVE, start, first(ends)))
            ends &= ends - 1
    for card in range(CARD_KINDS):
        moves.add(pack(Kind.BUY, card), when=can_buy(s, rules, seat, card))
    moves.add(pack(Kind.GENERATE), when=can_generate(seat, rules))
    moves.add(pack(Kind.COLLECT), when=seat.generating > 0)
    moves.add(pack(Kind.PASS))


def can_act(s: State, rules: Rules, seat: Seat) -> bool:
    """Whether the seat has any action but pass."""
    if can_generate(seat, rules) | (seat.generating > 0):
        return True
    if connections(s, rules, seat) or can_rotate(seat, rules):
        return True
    tokens = movers(s, rules, seat)
    if any(tokens >> start & 1 and destinations(s, rules, seat, start) for start in range(tokens.bit_length())):
        return True
    return any(can_buy(s, rules, seat, card) for card in range(CARD_KINDS))


def deadlocked(s: State, rules: Rules) -> bool:
    """A swap that may not be undone yet is no deadlock: passing lifts the ban."""
    return s.shoved == 0 and not any(can_act(s, rules, s.seats[player]) for player in range(rules.players))


def apply(s: State, rules: Rules, action: int, rng: Rng) -> None:
    kind, a, b, _ = unpack(action)
    seat = s.seats[s.player]
    if kind == Kind.GENERATE:
        seat.free -= 1
        seat.generating += 1
    elif kind == Kind.COLLECT:
        collect(s, rules, seat)
    elif kind != Kind.PASS:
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
    s.actions_left -= 1
    if (kind == Kind.PASS) | (s.actions_left == 0):
        end_turn(s, rules)
    if deadlocked(s, rules):
        s.player = DEADLOCK


def end_turn(s: State, rules: Rules) -> None:
    if s.shoved:
        forget_swaps(s, s.seats[s.player].placed & s.shoved)
    s.player = s.player + 1 if s.player + 1 < rules.players else 0
    s.actions_left = rules.actions_per_turn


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
        circle = first(left)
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
    """The outermost ring that holds one of these tokens."""
    if placed & rules.rings[OUTER].circles:
        return OUTER
    return MIDDLE if placed & rules.rings[MIDDLE].circles else INNER if placed else NO_TOKEN


def income(s: State, rules: Rules, seat: Seat) -> int:
    """What collecting now would pay."""
    return min(rules.chart[chart_column(seat.placed, rules)][seat.generating], s.supply)


def collect(s: State, rules: Rules, seat: Seat) -> None:
    pay(s, seat, -income(s, rules, seat))
    seat.free += seat.generating
    seat.generating = 0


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
