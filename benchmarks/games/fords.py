"""Three Fords: a card battler for two. Hold the river crossings and bring down the rival's keep."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from sim import Ask, BaseRules, BaseState, Game, Hidden, Private, Row, column, declare_winner, rule, sheet

FORDS = 3


class Skill(IntEnum):
    none = 0
    swift = 1  # strikes in the turn it is played
    trample = 2  # damage beyond a kill goes to the keep
    siege = 3  # always strikes the keep, over any unit
    venom = 4  # kills any unit that it wounds


class Card(Row):
    name: str = column("What the card is called")
    cost: int = column("Gold that plays it", 0, 12)
    attack: int = column("Damage of its strike", 0, 15, blank=0)
    health: int = column("Damage that kills it; a spell has none", 0, 20, blank=0)
    armour: int = column("Taken off each strike against it", 0, 5, blank=0)
    skill: Skill = column("How it strikes", blank=Skill.none)
    income: int = column("Extra gold in each of your turns while it stands", 0, 5, blank=0)
    bolt: int = column("When played, damage to the rival unit at the chosen ford", 0, 20, blank=0)
    volley: int = column("When played, damage to every rival unit", 0, 15, blank=0)
    rally: int = column("When played, attack and health added to each of your other units", 0, 9, blank=0)
    raze: int = column("When played, damage to the rival keep", 0, 20, blank=0)
    repair: int = column("When played, walls added to your keep", 0, 20, blank=0)
    draw: int = column("When played, cards drawn", 0, 6, blank=0)


class Rules(BaseRules):
    walls: int = rule(30, "Walls of each keep at the start", 1, 60)
    hand: int = rule(4, "Cards in the first hand; the second seat gets one more", 1, 8)
    income: int = rule(3, "Gold gained in each turn", 1, 8)
    purse: int = rule(10, "Most gold that can be held", 3, 20)
    second_gold: int = rule(1, "Gold with which the second seat starts", 0, 5)
    copies: int = rule(2, "Copies of each card in the deck", 1, 4)
    last_round: int = rule(20, "After this round, the keep with more walls wins", 1, 40)
    cards: tuple[Card, ...] = sheet("fords.csv", "The cards of the shared deck", most=48)


class Unit(NamedTuple):
    card: Card
    attack: int
    health: int
    ready: bool


@dataclass
class Player:
    pile: Hidden[list[Card]]
    hand: Private[list[Card]]
    fords: list[Unit | None]
    walls: int
    gold: int


class State(BaseState):
    seats: list[Player]


def play(s, rules, rng):
    deal(s, rules, rng)
    yield from battle(s, rules)


def deal(s, rules, rng):
    deck = [card for card in rules.cards for _ in range(rules.copies)]
    rng.shuffle(deck)
    s.seats = [Player(deck[seat::2], [], [None] * FORDS, rules.walls, seat * rules.second_gold) for seat in range(2)]
    for seat, player in enumerate(s.seats):
        draw(player, rules.hand + seat)


def battle(s, rules):
    for number in range(rules.last_round):
        s.round = number + 1
        for seat in range(2):
            yield from turn(s, rules, seat)
            if s.seats[1 - seat].walls <= 0:
                declare_winner(s, seat)
                return
    for seat in range(2):
        if s.seats[seat].walls >= s.seats[1 - seat].walls:
            declare_winner(s, seat)


def draw(player, count):
    for _ in range(min(count, len(player.pile))):
        player.hand.append(player.pile.pop())


def turn(s, rules, seat):
    me, rival = s.seats[seat], s.seats[1 - seat]
    me.gold = min(rules.purse, me.gold + rules.income + sum(unit.card.income for unit in me.fords if unit is not None))
    draw(me, 1)
    while rival.walls > 0:
        action = yield Ask(seat, options(me, rival))
        if action[0] == "strike":
            strike(me, rival)
            return
        play_card(me, rival, action[1], action[2])


def options(me, rival):
    """A unit may go to any ford, a spell with a bolt to a ford with a rival unit. Other spells take no ford."""
    found = [("strike",)]
    for card in dict.fromkeys(me.hand):
        if card.cost > me.gold:
            continue
        if card.health:
            found += [("play", card, ford) for ford in range(FORDS)]
        elif card.bolt:
            found += [("play", card, ford) for ford in range(FORDS) if rival.fords[ford] is not None]
        else:
            found.append(("play", card, None))
    return found


def play_card(me, rival, card, ford):
    me.hand.remove(card)
    me.gold -= card.cost
    change_fords(me.fords, rival.fords, card, ford)
    rival.walls -= card.raze
    me.walls += card.repair
    draw(me, card.draw)


def change_fords(mine, theirs, card, chosen):
    for ford in range(FORDS):
        theirs[ford] = wounded(theirs[ford], card.volley + (card.bolt if ford == chosen else 0))
        unit = mine[ford]
        if card.rally and unit is not None:
            mine[ford] = Unit(unit.card, unit.attack + card.rally, unit.health + card.rally, unit.ready)
    if card.health:
        mine[chosen] = Unit(card, card.attack, card.health, card.skill == Skill.swift)


def wounded(unit, damage):
    if unit is None or damage == 0:
        return unit
    return Unit(unit.card, unit.attack, unit.health - damage, unit.ready) if damage < unit.health else None


def blow(unit, foe, foe_health):
    """What one strike does: (damage to the foe, damage to its keep)."""
    if foe_health <= 0 or unit.card.skill == Skill.siege:
        return 0, unit.attack
    damage = max(0, unit.attack - foe.card.armour)
    if damage and unit.card.skill == Skill.venom:
        return foe_health, 0
    return damage, max(0, damage - foe_health) if unit.card.skill == Skill.trample else 0


def strike(me, rival):
    for ford in range(FORDS):
        unit, foe = me.fords[ford], rival.fords[ford]
        if unit is None:
            continue
        if unit.ready:
            to_foe, to_keep = blow(unit, foe, 0 if foe is None else foe.health)
            rival.fords[ford] = wounded(foe, to_foe)
            rival.walls -= to_keep
        else:
            me.fords[ford] = Unit(unit.card, unit.attack, unit.health, True)


GAME = Game(name="three_fords", players=(2, 2), rules=Rules, state=State, play=play, counts_rounds=True)
