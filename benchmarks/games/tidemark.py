"""Tidemark: two clans settle an island of 37 hexes that the sea keeps taking back.

Each clan keeps one of two secret ambitions. A turn is: draw a card, add a settler to one of your hexes, play a card
or keep your hand, and march. A march into a rival's hex is a battle: each side may commit a card face down, and adds
its might and a die to its settlers. Every fourth round the tide floods the lowlands, and then each of the seven shires
pays the clan that holds more of its hexes. The most points after the last tide wins.
"""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from typing import NamedTuple

from sim import (
    Ask,
    BaseRules,
    BaseState,
    Event,
    Game,
    Hidden,
    Private,
    Public,
    Row,
    Trait,
    column,
    declare_winner,
    reveal,
    rule,
    sheet,
)


class Hex(NamedTuple):
    q: int
    r: int

    def __add__(self, other):
        return Hex(self.q + other.q, self.r + other.r)

    def __neg__(self):
        return Hex(-self.q, -self.r)

    def distance(self, other):
        dq, dr = self.q - other.q, self.r - other.r
        return max(abs(dq), abs(dr), abs(dq + dr))


CENTRE = Hex(0, 0)
DIRECTIONS = [Hex(1, 0), Hex(0, 1), Hex(-1, 1), Hex(-1, 0), Hex(0, -1), Hex(1, -1)]
ISLAND = [Hex(q, r) for r in range(-3, 4) for q in range(-3, 4) if abs(q + r) <= 3]
NEIGHBOURS = {at: [at + step for step in DIRECTIONS if at + step in ISLAND] for at in ISLAND}
COAST = frozenset(at for at in ISLAND if at.distance(CENTRE) == 3)
HOMES = (Hex(-3, 0), Hex(3, 0))


def shire_of(at):
    """The middle seven hexes are one shire, and the rest fall into six wedges of five."""
    if at.distance(CENTRE) <= 1:
        return "Crown"
    q, r = at
    for name in ("Eastholm", "Sandwick", "Eelmere", "Westholm", "Norney", "Gullness"):
        if q > 0 and r >= 0:
            return name
        q, r = q + r, -q


SHIRE = {at: shire_of(at) for at in ISLAND}
SHIRES = {name: [at for at in ISLAND if SHIRE[at] == name] for name in sorted(set(SHIRE.values()))}


class Terrain(IntEnum):
    MARSH = 0
    MEADOW = 1
    WOOD = 2
    HILL = 3


class Effect(IntEnum):
    SETTLE = 0
    MUSTER = 1
    DYKE = 2
    FEVER = 3
    STRIDE = 4
    FERRY = 5
    TRADE = 6
    SPY = 7
    CONVERT = 8


class Ambition(Enum):
    FOWLER = "fowler"
    FORESTER = "forester"
    SHEPHERD = "shepherd"
    MARINER = "mariner"
    WANDERER = "wanderer"
    WARLORD = "warlord"


class Card(Row):
    name: str = column("What the card is called")
    copies: int = column("Copies in the deck", 0, 10)
    effect: Effect = column("What it does when played")
    power: int = column("The size of the effect", 0, 5)
    might: int = column("What it adds in a battle", 0, 6)
    terrain: Terrain | None = column("The land that it settles", blank=None)


class Rules(BaseRules):
    cards: tuple[Card, ...] = sheet("tidemark.csv", "The deck", most=24)
    tides: int = rule(3, "Tides in a game", 1, 5)
    tide_every: int = rule(4, "Rounds between tides", 2, 6)
    settlers: tuple[int, ...] = rule(5, "Settlers at home at the start", 2, 9, by_seat=True)
    stack_limit: int = rule(6, "Most settlers that a hex can be raised to", 3, 9)
    opening_hand: int = rule(3, "Cards dealt at the start", 0, 5)
    hand_limit: int = rule(5, "No card is drawn into a hand of this size", 2, 8)
    shire_points: int = rule(2, "Points for an outer shire at each tide", 0, 9)
    crown_points: int = rule(4, "Points for the Crown at each tide", 0, 9)
    ambition_points: int = rule(7, "Points for a fulfilled ambition", 0, 20)
    die: int = rule(4, "Sides of the battle die", 1, 8)


@dataclass
class Tile:
    owner: int | None = None
    settlers: int = 0
    dyke: bool = False

    def add(self, seat, count):
        self.owner = seat
        self.settlers += count

    def remove(self, count):
        self.settlers = max(0, self.settlers - count)
        if not self.settlers:
            self.owner = None


@dataclass
class Clan:
    hand: Private[list[Card]] = field(default_factory=list)
    offered: Private[list[Ambition]] = field(default_factory=list)
    ambition: Private[Ambition | None] = None
    committed: Private[Card | None] = None
    points: int = 0
    conquests: int = 0


@dataclass
class Battle:
    attacker: int
    target: Hex
    force: int


class State(BaseState):
    terrain: Public[dict[Hex, Terrain]]
    board: dict[Hex, Tile]
    clans: list[Clan]
    deck: Hidden[list[Card]]
    discard: Public[list[Card]]
    battle: Battle | None


AMBITION = Trait("ambition", Ambition)
BATTLES = Event("battles", "Battles begun", by_seat=True)
FULFILLED = Event("fulfilled", "Ambitions fulfilled", by_seat=True)
DROWNED = Event("drowned", "Settlers lost to the tide")


def holdings(s, seat):
    return [at for at, tile in s.board.items() if tile.owner == seat]


def frontier(s, seat):
    """The hexes next to a clan's land that are not its own."""
    return sorted({near for at in holdings(s, seat) for near in NEIGHBOURS[at] if s.board[near].owner != seat})


def cover(s, at):
    return int(s.terrain[at] is Terrain.HILL) + int(s.board[at].dyke)


def shire_value(rules, name):
    return rules.crown_points if name == "Crown" else rules.shire_points


def progress(s, seat, ambition):
    """How far a clan has come with an ambition, and how far it must go."""
    land = holdings(s, seat)
    terrains = Counter(s.terrain[at] for at in land)
    match ambition:
        case Ambition.FOWLER:
            return terrains[Terrain.MARSH], 4
        case Ambition.FORESTER:
            return terrains[Terrain.WOOD], 5
        case Ambition.SHEPHERD:
            return terrains[Terrain.MEADOW], 5
        case Ambition.MARINER:
            return len(COAST.intersection(land)), 8
        case Ambition.WANDERER:
            return len({SHIRE[at] for at in land}), 6
        case _:
            return s.clans[seat].conquests, 3


def draw(s, rng, seat):
    if not s.deck:
        s.deck, s.discard = s.discard, []
        rng.shuffle(s.deck)
    if s.deck:
        s.clans[seat].hand.append(s.deck.pop())


def distinct(hand):
    return list({card.name: card for card in hand}.values())


def targets(s, rules, seat, card):
    """Where a card can be played: [None] if it needs no hex."""
    board = s.board
    match card.effect:
        case Effect.SETTLE:
            return [at for at in frontier(s, seat) if board[at].owner is None and s.terrain[at] == card.terrain]
        case Effect.MUSTER:
            return [at for at in holdings(s, seat) if board[at].settlers + card.power <= rules.stack_limit]
        case Effect.DYKE:
            return [at for at in holdings(s, seat) if not board[at].dyke and board[at].settlers < rules.stack_limit]
        case Effect.FEVER:
            return [at for at in frontier(s, seat) if board[at].settlers > 1]
        case Effect.CONVERT:
            return [at for at in frontier(s, seat) if 0 < board[at].settlers <= card.power and at not in HOMES]
        case Effect.FERRY:
            return [at for at in ISLAND if at in COAST and board[at].owner is None]
        case _:
            return [None]


def resolve(s, rules, rng, seat, card, at):
    match card.effect:
        case Effect.SETTLE | Effect.MUSTER | Effect.FERRY:
            s.board[at].add(seat, card.power)
        case Effect.DYKE:
            s.board[at].dyke = True
            s.board[at].add(seat, card.power)
        case Effect.FEVER:
            s.board[at].remove(min(card.power, s.board[at].settlers - 1))
        case Effect.CONVERT:
            s.board[at].owner = seat
        case Effect.STRIDE:
            for _ in range(card.power):
                yield from march(s, rules, rng, seat)
        case Effect.TRADE:
            for _ in range(card.power):
                draw(s, rng, seat)
        case Effect.SPY:
            for held in s.clans[1 - seat].hand:
                reveal(held, seat)
            s.clans[seat].points += card.power


def commit(s, seat):
    clan = s.clans[seat]
    choice = yield Ask(seat, [("commit", card) for card in distinct(clan.hand)] + [("hold",)], secret=True)
    if choice[0] == "commit":
        clan.hand.remove(choice[1])
        clan.committed = choice[1]


def fight(s, rules, rng, seat, source, target, force):
    """The defender wins ties. A beaten defender is wiped out; a beaten attacker loses one settler and goes back."""
    BATTLES.count(seat=seat)
    tile = s.board[target]
    s.battle = Battle(seat, target, force)
    strength = {seat: force, 1 - seat: tile.settlers + cover(s, target)}
    for side in strength:
        yield from commit(s, side)
    for side, clan in enumerate(s.clans):
        strength[side] += rng.roll(rules.die)
        if clan.committed is not None:
            strength[side] += clan.committed.might
            s.discard.append(clan.committed)
            clan.committed = None
    if strength[seat] > strength[1 - seat]:
        losses = tile.settlers // 2
        tile.remove(tile.settlers)
        tile.add(seat, max(1, force - losses))
        s.clans[seat].conquests += 1
    else:
        s.board[source].add(seat, force - 1)
    s.battle = None


def march(s, rules, rng, seat):
    """Move settlers one hex, leaving at least one behind. A rival's home cannot be entered."""
    options = [("rest",)]
    for source in holdings(s, seat):
        for target in NEIGHBOURS[source]:
            if target == HOMES[1 - seat]:
                continue
            there = s.board[target]
            room = rules.stack_limit - (there.settlers if there.owner == seat else 0)
            most = min(s.board[source].settlers - 1, room)
            options += [("march", source, target, force) for force in range(1, most + 1)]
    match (yield Ask(seat, options)):
        case ("march", source, target, force):
            s.board[source].remove(force)
            if s.board[target].owner == 1 - seat:
                yield from fight(s, rules, rng, seat, source, target, force)
            else:
                s.board[target].add(seat, force)


def take_turn(s, rules, rng, seat):
    clan = s.clans[seat]
    if len(clan.hand) < rules.hand_limit:
        draw(s, rng, seat)
    if roomy := [at for at in holdings(s, seat) if s.board[at].settlers < rules.stack_limit]:
        _, at = yield Ask(seat, [("grow", at) for at in roomy])
        s.board[at].add(seat, 1)
    plays = [("play", card, at) for card in distinct(clan.hand) for at in targets(s, rules, seat, card)]
    choice = yield Ask(seat, [*plays, ("keep",)])
    if choice[0] == "play":
        _, card, at = choice
        clan.hand.remove(card)
        s.discard.append(card)
        yield from resolve(s, rules, rng, seat, card, at)
    yield from march(s, rules, rng, seat)


def tide(s, rules, rng):
    """On a die, 1-2 is a neap tide, 3-5 floods the marshes, and 6 the meadows too. Then the shires pay."""
    roll = rng.roll(6)
    flooded = [terrain for terrain, least in ((Terrain.MARSH, 3), (Terrain.MEADOW, 6)) if roll >= least]
    for at, tile in s.board.items():
        if s.terrain[at] in flooded and tile.settlers and not tile.dyke:
            tile.remove(1)
            DROWNED.count()
    for name, hexes in SHIRES.items():
        held = Counter(s.board[at].owner for at in hexes)
        if held[0] != held[1]:
            s.clans[0 if held[0] > held[1] else 1].points += shire_value(rules, name)


def setup(s, rules, rng):
    """Each tile is laid with a twin across the centre, so both clans face the same land."""
    bag = [Terrain.MARSH] * 5 + [Terrain.MEADOW] * 5 + [Terrain.WOOD] * 5 + [Terrain.HILL] * 2
    rng.shuffle(bag)
    land = dict.fromkeys((CENTRE, *HOMES), Terrain.HILL)
    for at in ISLAND:
        if at not in land:
            land[at] = land[-at] = bag.pop()
    s.terrain = land
    s.board = {at: Tile() for at in ISLAND}
    s.deck = [card for card in rules.cards for _ in range(card.copies)]
    rng.shuffle(s.deck)
    ambitions = list(Ambition)
    rng.shuffle(ambitions)
    s.clans = [Clan(offered=[ambitions.pop(), ambitions.pop()]) for _ in HOMES]
    for seat, home in enumerate(HOMES):
        s.board[home].add(seat, rules.settlers[seat])
        for _ in range(rules.opening_hand):
            draw(s, rng, seat)


def play(s, rules, rng):
    for seat, clan in enumerate(s.clans):
        _, clan.ambition = yield Ask(seat, [("pursue", ambition) for ambition in clan.offered], secret=True)
        clan.offered.clear()
        AMBITION.give(seat, clan.ambition)
    for number in range(rules.tides * rules.tide_every):
        s.round = number + 1
        if number % rules.tide_every == 0:
            first = 1 if s.clans[1].points > s.clans[0].points else 0  # whoever is behind moves last
        for seat in (first, 1 - first):
            yield from take_turn(s, rules, rng, seat)
        if s.round % rules.tide_every == 0:
            tide(s, rules, rng)
    for seat, clan in enumerate(s.clans):
        have, need = progress(s, seat, clan.ambition)
        if have >= need:
            clan.points += rules.ambition_points
            FULFILLED.count(seat=seat)
    standings = [(clan.points, len(holdings(s, seat))) for seat, clan in enumerate(s.clans)]
    for seat, standing in enumerate(standings):
        if standing == max(standings):
            declare_winner(s, seat)


def show(s, rules):
    def cell(at):
        tile = s.board[at]
        who = ".." if tile.owner is None else f"{'AB'[tile.owner]}{tile.settlers}"
        return f"{'~_*^'[s.terrain[at]]}{who}{'#' if tile.dyke else ' '}"

    lines = ["   " * abs(r) + "  ".join(cell(at) for at in ISLAND if at.r == r) for r in range(-3, 4)]
    lines += [f"{'AB'[seat]}: {clan.points} points, {len(clan.hand)} cards" for seat, clan in enumerate(s.clans)]
    return "\n".join(lines)


GAME = Game(
    name="tidemark",
    summary="Two clans settle a tidal island, each with a hidden hand and a secret ambition.",
    players=(2, 2),
    rules=Rules,
    state=State,
    setup=setup,
    play=play,
    score=lambda s, rules, seat: s.clans[seat].points,
    traits=[AMBITION],
    events=[BATTLES, FULFILLED, DROWNED],
    show=show,
)
