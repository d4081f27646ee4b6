"""Three Bridges: a card battler for two.

Two keeps face each other across a river. Each player is dealt a secret deck of different cards from the pool, and
draws an opening hand. Every round has three steps.

1. Muster. Draw a card and take the round's pay. A few unspent coins carry over.
2. Orders. Take turns, beginning with the round's leader, until both have passed. A pass lasts for the round.
   Either play a card at a bridge, or (once a round) pay to march a rear troop to the next bridge.
3. Clash. At each bridge both files strike at once. The front troop and any ranged troops behind it hit the enemy's
   front troop. If the enemy has nobody there, the whole file hits the keep. Wounds stay.

A keep that falls loses. After the last round the sounder keep wins, and then the larger army.
"""

from dataclasses import dataclass

from sim import Ask, BaseRules, BaseState, Game, Hidden, Private, Row, column, declare_winner, rule, sheet

BRIDGES = 3


class Card(Row):
    key_columns = ("name",)

    name: str = column("What the card is called")
    cost: int = column("Coins to play it", 0, 12)
    attack: int = column("Damage that it deals in a clash", 0, 12, blank=0)
    health: int = column("Damage that kills it. A card with none is a tactic, and leaves no troop", 0, 15, blank=0)
    armor: int = column("Taken off the damage that it suffers in each clash", 0, 3, blank=0)
    ranged: int = column("1 if it also strikes from behind the front", 0, 1, blank=0)
    siege: int = column("Damage to the enemy keep in every clash, even when blocked", 0, 5, blank=0)
    blast: int = column("When played: damage to the enemy's front troop here, ignoring armor", 0, 12, blank=0)
    rally: int = column("When played: attack and health given to your front troop here", 0, 6, blank=0)
    repair: int = column("When played: added to your keep", 0, 15, blank=0)


class Rules(BaseRules):
    cards: tuple[Card, ...] = sheet("bridges.csv", "The pool of cards", most=48)
    keep: int = rule(40, "Strength of a keep at the start", 5, 99)
    hand: int = rule(3, "Cards in the opening hand", 1, 8)
    pay: tuple[int, ...] = rule((4, 4, 5, 5, 5, 5, 6, 6, 6), "Coins in each round of the game", 0, 12, most=12)
    savings: int = rule(2, "Most coins that carry over to the next round", 0, 9)
    head_start: int = rule(2, "Added to the keep of the first player, who leads more often", 0, 9)
    file: int = rule(3, "Most troops that a player may have at a bridge", 1, 5)
    march_cost: int = rule(1, "Coins to march a troop", 0, 5)


@dataclass
class Troop:
    card: Card
    attack: int
    health: int


@dataclass
class Player:
    deck: Hidden[list[Card]]
    hand: Private[list[Card]]
    files: list[list[Troop]]  # one for each bridge, front troop first
    played: list[Card]
    keep: int
    coins: int = 0
    passed: bool = False
    marched: bool = False


class State(BaseState):
    seats: list[Player]


def setup(s, rules, rng):
    for _ in range(2):
        pool = list(rules.cards)
        rng.shuffle(pool)
        deck = pool[: rules.hand + len(rules.pay)]
        hand = [deck.pop() for _ in range(rules.hand)]
        s.seats.append(Player(deck, hand, [[] for _ in range(BRIDGES)], [], rules.keep))
    s.seats[0].keep += rules.head_start


def play(s, rules, rng):
    for number, pay in enumerate(rules.pay):
        s.round = number + 1
        for player in s.seats:
            player.hand.append(player.deck.pop())
            player.coins = min(player.coins, rules.savings) + pay
            player.passed = player.marched = False

        seat = number % 2
        while not all(player.passed for player in s.seats):
            if not s.seats[seat].passed:
                yield from give_order(s, rules, seat)
            seat = 1 - seat

        clash(s.seats[0], s.seats[1])
        if any(player.keep <= 0 for player in s.seats):
            break

    standings = [(player.keep, army(player)) for player in s.seats]
    for seat in range(2):
        if standings[seat] == max(standings):
            declare_winner(s, seat)


def army(player):
    return sum(troop.attack + troop.health for file in player.files for troop in file)


def orders(player, rules):
    options = [("pass",)]
    room = [len(file) < rules.file for file in player.files]
    for card in player.hand:
        if card.cost <= player.coins:
            options += [("play", card, bridge) for bridge in range(BRIDGES) if room[bridge] or not card.health]
    if not player.marched and player.coins >= rules.march_cost:
        for start in range(BRIDGES):
            for end in (start - 1, start + 1):
                if player.files[start] and 0 <= end < BRIDGES and room[end]:
                    options.append(("march", start, end))
    return options


def give_order(s, rules, seat):
    player, rival = s.seats[seat], s.seats[1 - seat]
    order = yield Ask(seat, orders(player, rules))
    match order:
        case ("play", card, bridge):
            play_card(player, rival, card, bridge)
        case ("march", start, end):
            player.coins -= rules.march_cost
            player.marched = True
            player.files[end].append(player.files[start].pop())
        case _:
            player.passed = True


def play_card(player, rival, card, bridge):
    player.hand.remove(card)
    player.played.append(card)
    player.coins -= card.cost
    player.keep += card.repair
    wound(rival.files[bridge], card.blast)
    file = player.files[bridge]
    if file:
        file[0].attack += card.rally
        file[0].health += card.rally
    if card.health:
        file.append(Troop(card, card.attack, card.health))


def wound(file, damage):
    if file:
        file[0].health -= damage
        if file[0].health <= 0:
            file.pop(0)


def strike(file, enemies):
    """The damage that a file deals in a clash: to the enemy's front troop, and to the keep."""
    siege = sum(troop.card.siege for troop in file)
    if not enemies:
        return 0, siege + sum(troop.attack for troop in file)
    force = sum(troop.attack for place, troop in enumerate(file) if place == 0 or troop.card.ranged)
    return max(0, force - enemies[0].card.armor), siege


def clash(north, south):
    for ours, theirs in zip(north.files, south.files):
        to_theirs, to_south = strike(ours, theirs)
        to_ours, to_north = strike(theirs, ours)
        wound(theirs, to_theirs)
        wound(ours, to_ours)
        south.keep -= to_south
        north.keep -= to_north


def describe(s, rules, order):
    if order[0] == "play":
        return f"plays {order[1].name} at bridge {order[2] + 1}"
    if order[0] == "march":
        return f"marches from bridge {order[1] + 1} to bridge {order[2] + 1}"
    return "passes"


GAME = Game(
    name="bridges",
    summary="Two keeps fight over three bridges, with decks dealt at random.",
    players=(2, 2),
    default_players=2,
    rules=Rules,
    state=State,
    setup=setup,
    play=play,
    counts_rounds=True,
    describe=describe,
)
