"""The rules of Lives of Jim, and the tables that follow from them."""

from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from sim import I8, I16, BaseRules, RuleGroup, derived, rule
from sim.games.jim.board import (
    INNER,
    MAX_CIRCLES,
    MAX_REALITIES,
    MIDDLE,
    OUTER,
    RINGS,
    Board,
    make_board,
)
from sim.games.jim.paths import Ways, find_ways

LONGEST_CHART = 8
MOST_HOME_SETS = 20
DIRECT, WARY = ROUTES = range(2)
NO_TOKEN = 3
"""The chart's fourth column, after one for each ring."""

# An effort is one number: sixteenths of an action in its high bits, and the particles within it in its low ones.
# So efforts add up, and compare by time first.
PARTICLE_BITS = 20
ACTION = 16 << PARTICLE_BITS
NEVER = 400.0
"""Actions to earn one particle, where the chart pays nothing."""


class Movable(IntEnum):
    OWN = 0
    ANY = 1


class NoToken(IntEnum):
    OUTER = 0
    NOTHING = 1


class Occupied(IntEnum):
    BLOCKED = 0
    BUMP = 1


class SwapBack(IntEnum):
    ALLOWED = 0
    FORBIDDEN = 1


class Circles(RuleGroup):
    outer: int = rule(3, "Outer circles in each reality", 1, 6)
    middle: int = rule(2, "Middle circles in each reality", 1, 6, origin="inferred")
    inner: int = rule(1, "Inner circles in each reality", 1, 6, origin="inferred")


class Deck(RuleGroup):
    connectors: int = rule(9, "Connector cards in each suit", 0, 20)
    rotations: int = rule(5, "Rotation cards", 0, 20)


class Start(RuleGroup):
    characters: int = rule(1, "Characters each, with three or four players", 1, 2)
    cards: int = rule(3, "Cards dealt each, with three or four players", 0, 20)
    tokens: int = rule(6, "Tokens each, with three or four players", 0, 20)


class StartOfTwo(RuleGroup):
    characters: int = rule(2, "Characters each, with two players", 1, 3)
    cards: int = rule(5, "Cards dealt each, with two players", 0, 20)
    tokens: int = rule(9, "Tokens each, with two players", 0, 20)


class MoveCost(RuleGroup):
    outer: int = rule(1, "Particles to move within the outer ring", 0, 100)
    middle: int = rule(2, "Particles to move into, within or outward from the middle ring", 0, 100)
    inner: int = rule(3, "Particles to move into, within or out of the inner ring", 0, 100)


class Collect(RuleGroup):
    outer: tuple[int, ...] = rule(
        (1, 3, 5), "Particles for 1, 2, 3 tokens, with a token in the outer ring", 0, 100, most=LONGEST_CHART
    )
    middle: tuple[int, ...] = rule(
        (0, 1, 3), "The same, when the outermost token is in the middle", 0, 100, most=LONGEST_CHART, origin="invented"
    )
    inner: tuple[int, ...] = rule((0, 0, 1), "The same, with inner tokens only", 0, 100, most=LONGEST_CHART)
    no_token: NoToken = rule("outer", "The column for a player with no token on the board", origin="invented")


class Ring(NamedTuple):
    circles: int
    start: I8
    size: I8
    move_cost: I16


class Rules(BaseRules):
    realities: int = rule(5, "Realities round the board, each with a suit and a character", 2, MAX_REALITIES)
    circles: Circles = Circles()
    deck: Deck = Deck()
    start: Start = Start()
    two_players: StartOfTwo = StartOfTwo()
    stock: int = rule(3, "Cards face up for sale", 0, 10)
    bank: int = rule(100, "Particles in the game", 0, 10_000)
    start_particles: tuple[int, ...] = rule(5, "Particles that a player starts with", 0, 100, by_seat=True)
    secret_characters: bool = rule(True, "Whether a player's characters are hidden", origin="inferred")
    actions_per_turn: int = rule(2, "Actions in a turn", 1, 10)
    connect_cards: int = rule(2, "Cards of one suit that connect a token", 1, 5)
    connect_cost: int = rule(1, "Particles to connect", 0, 100)
    rotate_cost: int = rule(1, "Particles to rotate", 0, 100)
    move_cost: MoveCost = MoveCost()
    connector_price: int = rule(2, "Particles for a connector card", 0, 100)
    rotation_price: int = rule(4, "Particles for a rotation card", 0, 100)
    generator_limit: int = rule(3, "Tokens that a player may have in the generator", 0, LONGEST_CHART)
    collect: Collect = Collect()
    movable: Movable = rule("own", "Whose tokens a player may move", origin="inferred")
    occupied: Occupied = rule("blocked", "Connecting onto a rival's token; a bump sends it back", origin="invented")
    swap_back: SwapBack = rule("allowed", "Undoing a swap before its victim has had a turn", origin="inferred")
    evict: bool = rule(False, "Whether moving into your own home sends a rival's token there back, in place of a swap")
    max_rounds: int = rule(200, "Rounds after which a game is a timeout", 1, 1_000_000, origin="invented")

    def check(self) -> None:
        for name in ("outer", "middle", "inner"):
            entries = len(getattr(self.collect, name))
            if self.generator_limit > entries:
                raise ValueError(f"generator_limit is {self.generator_limit}, but collect.{name} has {entries} entries")
        if sum(self.start_particles) > self.bank:
            raise ValueError(f"start_particles come to {sum(self.start_particles)}, but the bank has {self.bank}")
        if self.players * self.share.characters > self.realities:
            raise ValueError(f"{self.realities} realities are too few to give each player {self.share.characters}")
        cards = self.realities * self.deck.connectors + self.deck.rotations
        if self.players * self.share.cards > cards:
            raise ValueError(f"a deck of {cards} cards is too small to deal each player {self.share.cards}")
        if len(self.board.circles) > MAX_CIRCLES:
            raise ValueError(f"the board has {len(self.board.circles)} circles, and the most is {MAX_CIRCLES}")

    @cached_property
    def board(self) -> Board:
        return make_board(self.realities, (self.circles.outer, self.circles.middle, self.circles.inner))

    @derived()
    def share(self) -> Start:
        """What each player starts with, at this table."""
        return Start.model_construct(**dict(self.two_players)) if self.players == 2 else self.start

    @derived()
    def cheapest(self) -> int:
        """With fewer particles than this, a player can only generate, collect or pass."""
        costs = self.connect_cost, self.rotate_cost, self.connector_price, self.rotation_price
        return min(*costs, *(ring.move_cost for ring in self.rings))

    @derived(len(RINGS))
    def rings(self) -> list[Ring]:
        masks = [self.board.mask((ring,)) for ring in RINGS]
        costs = self.move_cost.outer, self.move_cost.middle, self.move_cost.inner
        return [Ring(mask, mask.bit_length() - mask.bit_count(), mask.bit_count(), c) for mask, c in zip(masks, costs)]

    @derived(MAX_CIRCLES)
    def ring_of(self) -> list[I8]:
        return [circle.ring for circle in self.board.circles]

    @derived(MAX_CIRCLES)
    def reality_of(self) -> list[I8]:
        return [circle.reality for circle in self.board.circles]

    @derived(MAX_CIRCLES)
    def touching(self) -> list[int]:
        return [sum(1 << other for other in others) for others in self.board.touching]

    @derived(MAX_CIRCLES)
    def deeper(self) -> list[int]:
        """For each circle, those of the rings inside its own."""
        return [self.board.mask(tuple(RINGS[ring + 1 :])) for ring in self.ring_of]

    @derived(MAX_REALITIES)
    def doors(self) -> list[int]:
        """The outer circles of each suit."""
        return [self.board.mask((OUTER,), 1 << suit) for suit in range(MAX_REALITIES)]

    @derived(1 << MAX_REALITIES)
    def goal(self) -> list[int]:
        """The circles to fill, for each set of home realities."""
        return [self.board.mask((MIDDLE, INNER), homes) for homes in range(1 << self.realities)]

    @derived(MOST_HOME_SETS)
    def home_sets(self) -> list[I8]:
        """Every set of homes that a player can be dealt."""
        return [homes for homes in range(1 << self.realities) if homes.bit_count() == self.share.characters]

    def clockwise(self, homes: int) -> list[int]:
        """Every reality, from the one of these homes that has the others soonest after it."""
        count = self.realities
        first = min(range(count), key=lambda start: (homes >> start | homes << count - start) & (1 << count) - 1)
        return [(first + step) % count for step in range(count)]

    @derived(1 << MAX_REALITIES, MAX_REALITIES)
    def home_goals(self) -> list[list[int]]:
        """The circles of each home of a set, in an order that favours no suit."""
        sets = range(1 << self.realities)
        return [[self.goal[1 << home] for home in self.clockwise(homes) if homes >> home & 1] for homes in sets]

    @derived(1 << MAX_REALITIES, MOST_HOME_SETS)
    def rival_homes(self) -> list[list[I8]]:
        """The sets of homes that a rival of the holder of a set can have, likewise."""
        every = [(homes, self.clockwise(homes)) for homes in range(1 << self.realities)]
        return [
            sorted(
                (rival for rival in self.home_sets if not rival & homes),
                key=lambda rival: [rival >> at & 1 for at in order],
            )
            for homes, order in every
        ]

    @derived(NO_TOKEN + 1, LONGEST_CHART + 1)
    def chart(self) -> list[list[I8]]:
        """Particles by column, then by tokens collected, from none."""
        unplaced = self.collect.outer if self.collect.no_token == NoToken.OUTER else (0,) * LONGEST_CHART
        columns = self.collect.outer, self.collect.middle, self.collect.inner, unplaced
        return [[0, *column[: self.generator_limit]] for column in columns]

    @derived(NO_TOKEN + 1, LONGEST_CHART + 1)
    def wage(self) -> list[list[float]]:
        """The fewest actions that earn one particle, by column and by the tokens that can be spared to generate."""
        return [
            [
                min([NEVER, *((tokens + 1) / column[tokens] for tokens in range(spare + 1) if column[tokens])])
                for spare in range(len(column))
            ]
            for column in self.chart
        ]

    @derived()
    def particle(self) -> int:
        """The effort of one particle, earned at the best wage."""
        return round(16 * min(column[-1] for column in self.wage)) << PARTICLE_BITS | 1

    @cached_property
    def ways(self) -> list[Ways]:
        step_costs = tuple(ACTION + ring.move_cost * self.particle for ring in self.rings)
        return [find_ways(self.board, step_costs, route == WARY) for route in ROUTES]

    @derived(len(ROUTES), MAX_CIRCLES)
    def depth(self) -> list[list[int]]:
        return [ways.depth for ways in self.ways]

    @derived(len(ROUTES), MAX_CIRCLES, MAX_CIRCLES)
    def detour(self) -> list[list[list[int]]]:
        return [ways.detour for ways in self.ways]

    @derived(len(ROUTES), MAX_CIRCLES, MAX_REALITIES)
    def door_detour(self) -> list[list[list[int]]]:
        return [ways.door_detour for ways in self.ways]

    @derived(len(ROUTES), MAX_CIRCLES, MAX_CIRCLES)
    def nearer(self) -> list[list[list[int]]]:
        return [ways.nearer for ways in self.ways]
