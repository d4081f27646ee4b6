"""Thanedom: two thanes contend for the twenty territories of an island.

Each thane raises a hall, which can never be taken. A game lasts three years. At the start of a year, each is dealt
three deeds to territories and keeps one in secret. A turn is to play a card, or give it up and rest, and then to take
a new card from the market or the deck. Attackers wear down walls first, and then fall one for one with the defenders.

At the end of a year, a thane scores the worth of each territory that is joined to the hall by an unbroken chain of
holdings, the prize of each region where that thane holds more territories than the rival, and the deed if its territory
is held. Then winter thins the large bands. The most points win; a tie goes to the most warriors.
"""

import math
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from sim import Ask, BaseRules, BaseState, Game, Hidden, Private, Public, Row, column, declare_winner, rule, sheet


class Ground(IntEnum):
    field = 0
    wood = 1
    hill = 2
    shore = 3


class Effect(IntEnum):
    settle = 0  # add warriors to a territory of yours, or to an empty one that borders on yours
    spread = 1  # from a territory of yours, put one warrior in each of its richest empty neighbours
    assault = 2  # attack a rival's territory, with one more warrior for each of yours that borders on it
    march = 3  # all but one of a band, and the card's warriors, enter a neighbouring territory
    land = 4  # warriors enter any shore
    sway = 5  # a small band of the rival's that borders on yours changes sides
    fortify = 6  # add walls and one warrior to a territory of yours
    ambush = 7  # in secret, choose a territory of yours where the next attackers fall; it replaces an earlier ambush


class Territory(NamedTuple):
    region: str
    ground: Ground
    worth: int
    borders: tuple[str, ...]


MAP = {
    "Gannet Head": Territory("Norland", Ground.shore, 1, ("Rimefell", "Elkwood", "Seal Sands")),
    "Rimefell": Territory("Norland", Ground.hill, 2, ("Gannet Head", "Elkwood", "Coldharbour", "Ravenscar")),
    "Elkwood": Territory("Norland", Ground.wood, 1, ("Gannet Head", "Rimefell", "Oatlands", "Moot Hill")),
    "Coldharbour": Territory("Norland", Ground.shore, 2, ("Rimefell", "Tinhow")),
    "Seal Sands": Territory("Westering", Ground.shore, 1, ("Gannet Head", "Oatlands", "Otter Bay")),
    "Oatlands": Territory("Westering", Ground.field, 2, ("Seal Sands", "Elkwood", "Hazel Shaw", "Kingsmead")),
    "Otter Bay": Territory("Westering", Ground.shore, 2, ("Seal Sands", "Hazel Shaw")),
    "Hazel Shaw": Territory("Westering", Ground.wood, 1, ("Otter Bay", "Oatlands", "Kingsmead", "Eel Marsh")),
    "Moot Hill": Territory("Midmark", Ground.hill, 3, ("Elkwood", "Ravenscar", "Kingsmead", "Twyford")),
    "Kingsmead": Territory("Midmark", Ground.field, 3, ("Oatlands", "Hazel Shaw", "Moot Hill", "Twyford", "Appleby")),
    "Twyford": Territory("Midmark", Ground.field, 2, ("Moot Hill", "Kingsmead", "Boar Holt", "Appleby", "Chalk Down")),
    "Tinhow": Territory("Eastfold", Ground.hill, 2, ("Coldharbour", "Ravenscar", "Amber Strand")),
    "Ravenscar": Territory("Eastfold", Ground.hill, 1, ("Rimefell", "Tinhow", "Moot Hill", "Boar Holt")),
    "Amber Strand": Territory("Eastfold", Ground.shore, 2, ("Tinhow", "Boar Holt", "Flaxley")),
    "Boar Holt": Territory("Eastfold", Ground.wood, 1, ("Ravenscar", "Amber Strand", "Twyford", "Flaxley")),
    "Eel Marsh": Territory("Sudrey", Ground.shore, 1, ("Hazel Shaw", "Appleby", "Saltwick")),
    "Appleby": Territory("Sudrey", Ground.wood, 2, ("Eel Marsh", "Kingsmead", "Twyford", "Saltwick")),
    "Saltwick": Territory("Sudrey", Ground.shore, 2, ("Eel Marsh", "Appleby", "Chalk Down")),
    "Chalk Down": Territory("Sudrey", Ground.hill, 1, ("Saltwick", "Twyford", "Flaxley")),
    "Flaxley": Territory("Sudrey", Ground.field, 1, ("Chalk Down", "Boar Holt", "Amber Strand")),
}
PRIZES = {"Norland": 3, "Westering": 3, "Midmark": 4, "Eastfold": 3, "Sudrey": 4}
REGIONS = {region: [name for name in MAP if MAP[name].region == region] for region in PRIZES}


class Card(Row):
    name: str = column("What the card is called")
    copies: int = column("Copies in the deck", 0, 12, blank=1)
    effect: Effect = column("What it does")
    power: int = column("Warriors, walls or territories that it brings", 1, 9)
    ground: Ground | None = column("The ground that it favours", blank=None)
    bonus: int = column("Extra power on that ground", 0, 5, blank=0)


class Rules(BaseRules):
    years: int = rule(3, "Years in a game", 1, 5)
    turns: int = rule(6, "Turns for each thane in a year", 1, 10)
    hand: int = rule(3, "Cards in a hand", 1, 6)
    market: int = rule(3, "Cards that lie face up", 1, 5)
    household: tuple[int, ...] = rule((3, 4), "Warriors in a hall at the start", 1, 8, by_seat=True)
    deed_points: int = rule(4, "Points for holding the territory of one's deed", 0, 12)
    winter: int = rule(4, "The most warriors in a territory that live through a winter", 1, 12)
    cards: tuple[Card, ...] = sheet("thanedom.csv", "The deck", most=40)

    def check(self) -> None:
        if sum(card.copies for card in self.cards) <= 2 * self.hand + self.market:
            raise ValueError("the deck must hold more cards than both hands and the market")


@dataclass
class Holding:
    owner: int | None = None
    warriors: int = 0
    walls: int = 0


@dataclass
class Thane:
    hand: Private[list[Card]] = field(default_factory=list)
    offered: Private[list[str]] = field(default_factory=list)
    deed: Private[str | None] = None
    ambush: Private[str | None] = None
    bows: int = 0  # the strength of the ambush, which all can see
    hall: str | None = None
    points: int = 0


class State(BaseState):
    land: dict[str, Holding]
    thanes: list[Thane]
    deck: Hidden[list[Card]]
    deeds: Hidden[list[str]]
    market: Public[list[Card]]
    discards: Public[list[Card]]
    playing: Card | None  # a march or an ambush that waits for its second choice
    goal: str | None  # where the march is going
    turns_left: int  # in this year, for both thanes together


def holdings(s, seat):
    return [name for name in MAP if s.land[name].owner == seat]


def beside(s, name, seat):
    """The neighbours of a territory that a seat holds, or the empty ones for None."""
    return [other for other in MAP[name].borders if s.land[other].owner == seat]


def joined(s, seat):
    """The territories that an unbroken chain of holdings joins to the seat's hall."""
    hall = s.thanes[seat].hall
    found = [] if hall is None else [hall]
    for name in found:
        for other in beside(s, name, seat):
            if other not in found:
                found.append(other)
    return found


def lead(s, region, seat):
    """How many more territories of a region the seat holds than its rival."""
    owners = [s.land[name].owner for name in REGIONS[region]]
    return owners.count(seat) - owners.count(1 - seat)


def income(s, seat):
    """What the seat would score if the year ended now, apart from its deed."""
    prizes = sum(prize for region, prize in PRIZES.items() if lead(s, region, seat) > 0)
    return prizes + sum(MAP[name].worth for name in joined(s, seat))


def power(card, name):
    return card.power + (card.bonus if card.ground == MAP[name].ground else 0)


def marchers(s, name, seat):
    return [other for other in beside(s, name, seat) if s.land[other].warriors > 1]


def spreads_to(s, card, name):
    return sorted(beside(s, name, None), key=lambda other: -MAP[other].worth)[: power(card, name)]


def may_play(s, seat, card, name):
    here, near = s.land[name], bool(beside(s, name, seat))
    if name == s.thanes[1 - seat].hall:
        return False
    match card.effect:
        case Effect.settle:
            return here.owner == seat or (here.owner is None and near)
        case Effect.spread:
            return here.owner == seat and bool(beside(s, name, None))
        case Effect.assault:
            return here.owner == 1 - seat and near
        case Effect.march:
            return bool(marchers(s, name, seat))
        case Effect.land:
            return MAP[name].ground == Ground.shore
        case Effect.sway:
            return here.owner == 1 - seat and here.warriors + here.walls <= power(card, name) and near
        case Effect.fortify:
            return here.owner == seat
    return False


def enter(s, seat, name, warriors):
    """Warriors of a seat come into a territory, and fight whoever holds it."""
    here, rival = s.land[name], s.thanes[1 - seat]
    if here.owner == 1 - seat:
        if rival.ambush == name:
            warriors = max(0, warriors - rival.bows)
            rival.ambush, rival.bows = None, 0
        breached = min(warriors, here.walls)
        here.walls -= breached
        fallen = min(warriors - breached, here.warriors)
        here.warriors -= fallen
        warriors -= breached + fallen
        if here.warriors == 0:
            here.owner = None
    if warriors > 0:
        here.owner = seat
        here.warriors += warriors


def resolve(s, seat, card, name):
    here = s.land[name]
    match card.effect:
        case Effect.settle | Effect.land:
            enter(s, seat, name, power(card, name))
        case Effect.spread:
            for other in spreads_to(s, card, name):
                enter(s, seat, other, 1)
        case Effect.assault:
            enter(s, seat, name, power(card, name) + len(beside(s, name, seat)))
        case Effect.march:
            s.playing, s.goal = card, name
            _, start = yield Ask(seat, [("from", other) for other in marchers(s, name, seat)])
            band = s.land[start].warriors - 1
            s.land[start].warriors = 1
            enter(s, seat, name, band + power(card, name))
            s.playing, s.goal = None, None
        case Effect.sway:
            here.owner, rival = seat, s.thanes[1 - seat]
            if rival.ambush == name:
                rival.ambush, rival.bows = None, 0
        case Effect.fortify:
            here.walls += power(card, name)
            here.warriors += 1


def draw(s, rng):
    if not s.deck:
        s.deck, s.discards = s.discards, []
        rng.shuffle(s.deck)
    return s.deck.pop()


def turn(s, rules, rng, seat):
    me = s.thanes[seat]
    options = []
    for card in dict.fromkeys(me.hand):
        options.append(("rest", card))  # give the card up for one warrior in the hall
        if card.effect == Effect.ambush:
            options.append(("lurk", card))
        else:
            options += [("play", card, name) for name in MAP if may_play(s, seat, card, name)]
    action = yield Ask(seat, options)
    card = action[1]
    me.hand.remove(card)
    s.discards.append(card)
    if action[0] == "rest":
        s.land[me.hall].warriors += 1
    elif action[0] == "lurk":
        s.playing = card
        _, me.ambush = yield Ask(seat, [("hide", name) for name in holdings(s, seat)], secret=True)
        me.bows = card.power
        s.playing = None
    else:
        yield from resolve(s, seat, card, action[2])

    action = yield Ask(seat, [("draw",)] + [("take", card) for card in dict.fromkeys(s.market)])
    if action[0] == "take":
        s.market.remove(action[1])
        me.hand.append(action[1])
    else:
        me.hand.append(draw(s, rng))
        s.discards.append(s.market.pop(0))  # the oldest card leaves a market that was passed over
    s.market.append(draw(s, rng))


def raise_hall(s, rules, seat):
    """A hall stands outside Midmark, and not next to the rival's."""
    free = [name for name in holdings(s, None) if MAP[name].region != "Midmark" and not beside(s, name, 1 - seat)]
    _, name = yield Ask(seat, [("hall", name) for name in free])
    s.thanes[seat].hall = name
    enter(s, seat, name, rules.household[seat])


def deal_deeds(s, rng):
    s.deeds = [name for name in MAP if all(name != thane.hall for thane in s.thanes)]
    rng.shuffle(s.deeds)
    for seat, thane in enumerate(s.thanes):
        thane.offered = [s.deeds.pop() for _ in range(3)]
        _, name = yield Ask(seat, [("keep", name) for name in thane.offered], secret=True)
        thane.offered.remove(name)
        thane.deed = name


def end_year(s, rules):
    for seat, thane in enumerate(s.thanes):
        thane.points += income(s, seat)
        if s.land[thane.deed].owner == seat:
            thane.points += rules.deed_points
        thane.deed, thane.offered = None, []
    for here in s.land.values():
        here.warriors = min(here.warriors, rules.winter)


def play(s, rules, rng):
    s.land = {name: Holding() for name in MAP}
    s.deck = [card for card in rules.cards for _ in range(card.copies)]
    rng.shuffle(s.deck)
    s.thanes = [Thane(hand=[s.deck.pop() for _ in range(rules.hand)]) for _ in range(2)]
    s.market = [s.deck.pop() for _ in range(rules.market)]
    for seat in range(2):
        yield from raise_hall(s, rules, seat)
    for year in range(rules.years):
        s.round = year + 1
        s.turns_left = 2 * rules.turns
        yield from deal_deeds(s, rng)
        seat = 1 if s.thanes[1].points > s.thanes[0].points else 0  # the leader begins, so the other has the last word
        while s.turns_left > 0:
            yield from turn(s, rules, rng, seat)
            s.turns_left -= 1
            seat = 1 - seat
        end_year(s, rules)
    standing = [(s.thanes[seat].points, army(s, seat)) for seat in range(2)]
    for seat in range(2):
        if standing[seat] == max(standing):
            declare_winner(s, seat)


def army(s, seat):
    return sum(here.warriors for here in s.land.values() if here.owner == seat)


def evaluate(s, rules, values):
    """Suppose that the map stays as it is for the years that are left."""
    left = rules.years - s.round + 1
    outlook = [s.thanes[seat].points + left * income(s, seat) + 0.3 * army(s, seat) for seat in range(2)]
    values[0] = 0.5 + 0.5 * math.tanh((outlook[0] - outlook[1]) / 40)
    values[1] = 1 - values[0]


GAME = Game(
    name="thanedom",
    summary="Area control on an island of twenty territories, with secret deeds and ambushes",
    players=(2, 2),
    rules=Rules,
    state=State,
    play=play,
    counts_rounds=True,
    score=lambda s, rules, seat: s.thanes[seat].points,
    evaluate=evaluate,
)
