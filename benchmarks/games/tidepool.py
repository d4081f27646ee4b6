"""Tidepool: two colonies of shore creatures try to prise each other off one rock.

Each seat shuffles its own copy of the sheet, keeps 8 cards as its deck, and draws 4. It starts with 40 grip.
Four pools lie between the seats, and each has room for one creature of either side.

On your turn:
1. Gain 3 plankton, and draw a card if you have any left. Plankton keeps. The second seat starts with 1.
2. Play any cards, paying each one's cost in plankton. A creature (a card with a shell) goes to a pool where you have
   none. Any other card is a spell, which acts once and is discarded.
3. Your creatures bite, but for those that have just arrived. Each bites the creature across its pool, or else the
   rival's grip. In even rounds the tide is high, and each adds its surge to its bite.

Damage stays. A creature with no shell left is discarded, and what is left of the bite comes off its owner's grip.

Effects, each as large as the card's amount:
- sting: when played, damages the rival's creature in the pool that it is played to.
- wave: when played, damages all the rival's creatures.
- scour: when played, takes grip from the rival.
- cling: when played, adds to your grip, which has no limit.
- spines: damages each creature that bites this one.
- filter: gives more plankton at the start of each of your turns.
- regrow: mends this creature's shell at the start of each of your turns, up to the printed number.

A seat with no grip loses at once. Otherwise the greater grip wins after 15 rounds, and a tie is shared.
"""

from dataclasses import dataclass
from enum import IntEnum

from sim import Ask, BaseRules, BaseState, Game, Hidden, Private, Public, Row, column, declare_winner, rule, sheet


class Effect(IntEnum):
    NONE = 0
    STING = 1
    WAVE = 2
    SCOUR = 3
    CLING = 4
    SPINES = 5
    FILTER = 6
    REGROW = 7


class Card(Row):
    name: str = column("What the card is called")
    cost: int = column("Plankton to play it", 0, 12)
    bite: int = column("Damage that it deals each turn", 0, 12, blank=0)
    shell: int = column("Damage that it can take; a spell has none", 0, 20, blank=0)
    surge: int = column("More bite at high tide", 0, 12, blank=0)
    effect: Effect = column("What else it does", blank=Effect.NONE)
    amount: int = column("The size of its effect", 0, 30, blank=0)


class Rules(BaseRules):
    cards: tuple[Card, ...] = sheet("tidepool.csv", "The cards from which each deck is dealt", most=48)
    deck_size: int = rule(8, "Cards in each deck", 8, 20)
    hand_size: int = rule(4, "Cards drawn at the start", 1, 8)
    pools: int = rule(4, "Pools between the seats", 1, 6)
    grip: int = rule(40, "Grip at the start", 1, 99)
    income: int = rule(3, "Plankton gained each turn", 1, 9)
    head_start: int = rule(1, "Plankton with which the second seat starts", 0, 9)
    rounds: int = rule(15, "Rounds after which the greater grip wins", 1, 30)


@dataclass
class Creature:
    card: Card
    shell: int  # what is left of it
    settled: bool = False  # false on the turn it arrives


@dataclass
class Colony:
    deck: Hidden[list[Card]]
    hand: Private[list[Card]]
    discard: Public[list[Card]]
    pools: list[Creature | None]
    grip: int
    plankton: int = 0


class State(BaseState):
    seats: list[Colony]


def play(s: State, rules: Rules, rng):
    for _ in range(2):
        cards = list(rules.cards)
        rng.shuffle(cards)
        deck = cards[: rules.deck_size]
        hand = [deck.pop() for _ in range(rules.hand_size)]
        s.seats.append(Colony(deck, hand, [], [None for _ in range(rules.pools)], rules.grip))
    s.seats[1].plankton = rules.head_start
    for number in range(rules.rounds):
        s.round = number + 1
        for seat in range(2):
            yield from take_turn(s, rules, seat)
            if s.seats[1 - seat].grip <= 0:
                declare_winner(s, seat)
                return
    for seat in range(2):
        if s.seats[seat].grip >= s.seats[1 - seat].grip:
            declare_winner(s, seat)


def take_turn(s: State, rules: Rules, seat: int):
    own, rival = s.seats[seat], s.seats[1 - seat]
    feed(own, rules)
    while rival.grip > 0:
        action = yield Ask(seat, options(own, rival))
        if action == "done":
            attack(own, rival, high_tide=s.round % 2 == 0)
            return
        _, card, pool = action
        play_card(own, rival, card, pool)


def feed(own: Colony, rules: Rules) -> None:
    own.plankton += rules.income
    if own.deck:
        own.hand.append(own.deck.pop())
    for creature in own.pools:
        if creature is not None:
            creature.settled = True
            if creature.card.effect == Effect.FILTER:
                own.plankton += creature.card.amount
            elif creature.card.effect == Effect.REGROW:
                creature.shell = min(creature.card.shell, creature.shell + creature.card.amount)


def options(own: Colony, rival: Colony) -> list:
    """Ending the turn, and each card that can be paid for with each pool that it can go to."""
    found: list = ["done"]
    for card in own.hand:
        if card.cost > own.plankton:
            continue
        if card.shell > 0:
            found += [("play", card, pool) for pool, there in enumerate(own.pools) if there is None]
        elif card.effect == Effect.STING:
            found += [("play", card, pool) for pool, there in enumerate(rival.pools) if there is not None]
        else:
            found.append(("play", card, None))
    return found


def play_card(own: Colony, rival: Colony, card: Card, pool: int | None) -> None:
    own.hand.remove(card)
    own.plankton -= card.cost
    if card.shell > 0:
        own.pools[pool] = Creature(card, card.shell)
    else:
        own.discard.append(card)
    if card.effect == Effect.STING:
        hurt(rival, pool, card.amount)
    elif card.effect == Effect.WAVE:
        for each in range(len(rival.pools)):
            hurt(rival, each, card.amount)
    elif card.effect == Effect.SCOUR:
        rival.grip -= card.amount
    elif card.effect == Effect.CLING:
        own.grip += card.amount


def attack(own: Colony, rival: Colony, high_tide: bool) -> None:
    for pool in range(len(own.pools)):
        biter, target = own.pools[pool], rival.pools[pool]
        if biter is None or not biter.settled:
            continue
        bite = biter.card.bite + (biter.card.surge if high_tide else 0)
        rival.grip -= hurt(rival, pool, bite)
        if bite > 0 and target is not None and target.card.effect == Effect.SPINES:
            hurt(own, pool, target.card.amount)


def hurt(colony: Colony, pool: int, damage: int) -> int:
    """Damage the colony's creature in a pool, if there is one, and give the damage that is left over."""
    creature = colony.pools[pool]
    if creature is None:
        return damage
    creature.shell -= damage
    if creature.shell > 0:
        return 0
    colony.discard.append(creature.card)
    colony.pools[pool] = None
    return -creature.shell


GAME = Game(
    name="tidepool",
    summary="Two colonies of shore creatures try to prise each other off one rock",
    players=(2, 2),
    default_players=2,
    rules=Rules,
    state=State,
    play=play,
    counts_rounds=True,
)
