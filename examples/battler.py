"""battler: a card battler for two, in which each player brings a deck. Bring the rival's life to none.

In your turn you gain a crystal and draw a card. Then you play cards and attack, in any order. A creature can attack
once a turn, from the turn after it came, and must attack a guard if there is one. Each draw from an empty deck hurts.

    sim cards battler.py                          which card is too strong for its cost?
    sim strategies battler.py                     which decks are best, and what beats them?
    sim run battler.py --decks a.txt,b.txt        how do two lists of yours fare?
"""

from dataclasses import dataclass, field
from enum import IntEnum

from sim import Ask, BaseRules, BaseState, Deck, Game, Hidden, Private, Row, column, declare_winner, rule, sheet


class Skill(IntEnum):
    none = 0
    guard = 1
    rush = 2  # it can attack at once


class Card(Row):
    name: str = column("What it is called")
    cost: int = column("Crystals that play it", 0, 20)
    attack: int = column("Damage that it deals", 0, 20, blank=0)
    health: int = column("Damage that kills it; a spell has none", 0, 20, blank=0)
    skill: Skill = column("What it always does", blank=Skill.none)
    bolt: int = column("When played, damage to the rival or one of its creatures", 0, 20, blank=0)
    sweep: int = column("When played, damage to all the rival's creatures", 0, 20, blank=0)
    heal: int = column("When played, life gained", 0, 20, blank=0)
    draw: int = column("When played, cards drawn", 0, 20, blank=0)


class Rules(BaseRules):
    life: int = rule(16, "Life at the start", 1, 60)
    hand: int = rule(3, "Cards in the first hand; the second seat gets one more", 1, 8)
    most_crystals: int = rule(7, "Crystals stop growing here", 1, 12)
    board: int = rule(4, "Most creatures for each seat", 1, 8)
    cards: tuple[Card, ...] = sheet("battler.csv", "The cards that decks are built from", most=400)


DECK = Deck(lambda rules: rules.cards, size=16, copies=2)


@dataclass
class Creature:
    card: Card
    health: int
    ready: bool


@dataclass
class Player:
    deck: Hidden[list[Card]]
    hand: Private[list[Card]]
    life: int
    crystals: int = 0
    mana: int = 0
    fatigue: int = 0
    board: list[Creature] = field(default_factory=list)


class State(BaseState):
    seats: list[Player]


def play(s, rules, rng):
    s.seats = [Player(DECK.of(seat), [], rules.life) for seat in range(2)]
    for seat, player in enumerate(s.seats):
        rng.shuffle(player.deck)
        draw(player, rules.hand + seat)
    seat = 0
    while True:
        yield from turn(s, rules, seat)
        if is_over(s):
            break
        s.round += seat
        seat = 1 - seat
    for seat in range(2):
        if s.seats[1 - seat].life <= 0:
            declare_winner(s, seat)


def is_over(s):
    return any(player.life <= 0 for player in s.seats)


def draw(player, count):
    for _ in range(count):
        if player.deck:
            player.hand.append(player.deck.pop())
        else:
            player.fatigue += 1
            player.life -= player.fatigue


def turn(s, rules, seat):
    me, rival = s.seats[seat], s.seats[1 - seat]
    me.crystals = me.mana = min(me.crystals + 1, rules.most_crystals)
    for creature in me.board:
        creature.ready = True
    draw(me, 1)
    while not is_over(s):
        action = yield Ask(seat, options(me, rival, rules))
        if action[0] == "end":
            return
        if action[0] == "play":
            play_card(me, rival, action[1], action[2])
        else:
            attack(me.board[action[1]], rival, action[2])
        for player in s.seats:
            player.board = [creature for creature in player.board if creature.health > 0]


def options(me, rival, rules):
    """A target is a place on the rival's board, or None for the rival."""
    found, targets = [("end",)], [None, *range(len(rival.board))]
    for card in dict.fromkeys(me.hand):
        if card.cost <= me.mana and (not card.health or len(me.board) < rules.board):
            found += [("play", card, target) for target in (targets if card.bolt else [None])]
    guards = [place for place, creature in enumerate(rival.board) if creature.card.skill == Skill.guard]
    for place, creature in enumerate(me.board):
        if creature.ready:
            found += [("attack", place, target) for target in guards or targets]
    return found


def play_card(me, rival, card, target):
    me.hand.remove(card)
    me.mana -= card.cost
    hurt(rival, target, card.bolt)
    for creature in rival.board:
        creature.health -= card.sweep
    me.life += card.heal
    draw(me, card.draw)
    if card.health:
        me.board.append(Creature(card, card.health, card.skill == Skill.rush))


def attack(attacker, rival, target):
    attacker.ready = False
    hurt(rival, target, attacker.card.attack)
    if target is not None:
        attacker.health -= rival.board[target].card.attack


def hurt(rival, target, damage):
    if target is None:
        rival.life -= damage
    else:
        rival.board[target].health -= damage


GAME = Game(name="battler", players=(2, 2), rules=Rules, state=State, play=play, deck=DECK, counts_rounds=True)
