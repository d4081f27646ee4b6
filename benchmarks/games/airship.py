"""Airship: a pick-and-pass draft for two or three captains, each loading an airship for one crossing.

There are two ports. At each, every captain is dealt a pack of seven cards. All secretly pick one card, load the picks
face up at the same time, and pass their packs: to the left at the first port, to the right at the second. The last
card of each pack is left on the quay, so a captain sails with twelve cards.

A card is of one of four kinds (passenger, livestock, mail, machinery) and has a fare, a weight and a renown. Score:

- the fares of your cards, and their effects;
- 6 for each full set of the four kinds;
- 12 for the most renown and 5 for the second most. Tied captains all take the lower place;
- minus 3 for each ton over your ship's capacity of 24.

The effects, each with the card's `amount`:

- lift: your capacity is that many tons higher;
- per_kind: that many points for each other card aboard of the `target` kind;
- per_light: that many points for each other card aboard that weighs a ton or less;
- per_set: that many points for each full set;
- majority: that many points if you have more cards of the `target` kind than every rival;
- trim: that many points if you are not over capacity.

The highest score wins, and tied captains share the win.
"""

from dataclasses import dataclass
from enum import IntEnum

from sim import Ask, BaseRules, BaseState, Game, Hidden, Private, Rng, Row, column, declare_winner, rule, sheet

LIGHT = 1  # the most that a light card weighs


class Kind(IntEnum):
    PASSENGER = 0
    LIVESTOCK = 1
    MAIL = 2
    MACHINERY = 3


class Effect(IntEnum):
    NONE = 0
    LIFT = 1
    PER_KIND = 2
    PER_LIGHT = 3
    PER_SET = 4
    MAJORITY = 5
    TRIM = 6


class Card(Row):
    key_columns = ("name",)

    name: str = column("What the card is called")
    kind: Kind = column("Its kind, for sets and majorities")
    copies: int = column("Copies in the deck", 0, 6, blank=1)
    fare: int = column("Points that it pays", 0, 30)
    weight: int = column("Tons that it weighs", 0, 12)
    renown: int = column("What it adds in the contest for renown", 0, 12, blank=0)
    effect: Effect = column("What else it does")
    target: Kind | None = column("The kind that its effect counts", blank=None)
    amount: int = column("The size of its effect", 0, 30, blank=0)


class Rules(BaseRules):
    cards: tuple[Card, ...] = sheet("airship.csv", "The deck", most=48)
    ports: int = rule(2, "Packs dealt to each captain", 1, 3)
    pack_size: int = rule(7, "Cards in a pack, of which the last is not taken", 3, 8)
    capacity: int = rule(24, "Tons that a ship carries without penalty", 0, 60)
    overload: int = rule(3, "Points lost for each ton over capacity", 0, 10)
    set_bonus: int = rule(6, "Points for each full set of the four kinds", 0, 20)
    first_prize: int = rule(12, "Points for the most renown", 0, 30)
    second_prize: int = rule(5, "Points for the second most renown", 0, 30)

    def check(self) -> None:
        if sum(card.copies for card in self.cards) < self.players * self.ports * self.pack_size:
            raise ValueError("the deck has too few cards to deal every pack")
        for card in self.cards:
            if card.effect in (Effect.PER_KIND, Effect.MAJORITY) and card.target is None:
                raise card.error("target", "this effect needs a kind to count")


@dataclass
class Captain:
    pack: Private[list[Card]]
    picked: Private[list[Card]]  # face down until everyone has picked
    cargo: list[Card]


class State(BaseState):
    deck: Hidden[list[Card]]
    quay: Hidden[list[Card]]
    seats: list[Captain]


def count_kinds(cargo: list[Card]) -> list[int]:
    counts = [0, 0, 0, 0]
    for card in cargo:
        counts[card.kind] += 1
    return counts


def total_renown(cargo: list[Card]) -> int:
    return sum(card.renown for card in cargo)


def net_weight(card: Card) -> int:
    """The capacity that a card uses up, after any lift of its own."""
    return card.weight - (card.amount if card.effect == Effect.LIFT else 0)


def spare_tons(cargo: list[Card], rules: Rules) -> int:
    """The capacity left, which is negative when the ship is overloaded."""
    return rules.capacity - sum(net_weight(card) for card in cargo)


def effect_points(card: Card, cargo: list[Card], rivals: list[list[Card]], rules: Rules) -> int:
    """What the effect of one card in this cargo scores."""
    match card.effect:
        case Effect.PER_KIND:
            return card.amount * (count_kinds(cargo)[card.target] - int(card.kind == card.target))
        case Effect.PER_LIGHT:
            return card.amount * (sum(1 for each in cargo if each.weight <= LIGHT) - int(card.weight <= LIGHT))
        case Effect.PER_SET:
            return card.amount * min(count_kinds(cargo))
        case Effect.MAJORITY:
            best_rival = max(count_kinds(rival)[card.target] for rival in rivals)
            return card.amount if count_kinds(cargo)[card.target] > best_rival else 0
        case Effect.TRIM:
            return card.amount if spare_tons(cargo, rules) >= 0 else 0
    return 0


def score(s: State, rules: Rules, seat: int) -> int:
    cargo = s.seats[seat].cargo
    rivals = [captain.cargo for other, captain in enumerate(s.seats) if other != seat]
    points = sum(card.fare + effect_points(card, cargo, rivals, rules) for card in cargo)
    points += rules.set_bonus * min(count_kinds(cargo))
    points -= rules.overload * max(0, -spare_tons(cargo, rules))
    not_beaten = sum(1 for rival in rivals if total_renown(rival) >= total_renown(cargo))
    if not_beaten == 0:
        points += rules.first_prize
    elif not_beaten == 1:
        points += rules.second_prize
    return points


def pick_and_pass(s: State, rules: Rules, direction: int):
    for seat, captain in enumerate(s.seats):
        options = [("load", card) for card in rules.cards if card in captain.pack]
        _, card = yield Ask(seat, options, secret=True)
        captain.pack.remove(card)
        captain.picked.append(card)
    packs = [captain.pack for captain in s.seats]
    for seat, captain in enumerate(s.seats):
        captain.cargo.append(captain.picked.pop())
        captain.pack = packs[(seat - direction) % rules.players]


def play(s: State, rules: Rules, rng: Rng):
    s.deck = [card for card in rules.cards for _ in range(card.copies)]
    rng.shuffle(s.deck)
    s.seats = [Captain([], [], []) for _ in range(rules.players)]
    for port in range(rules.ports):
        s.round = port + 1
        for captain in s.seats:
            captain.pack = [s.deck.pop() for _ in range(rules.pack_size)]
        for _ in range(rules.pack_size - 1):
            yield from pick_and_pass(s, rules, direction=1 if port % 2 == 0 else -1)
        for captain in s.seats:
            s.quay.append(captain.pack.pop())
    scores = [score(s, rules, seat) for seat in range(rules.players)]
    for seat, points in enumerate(scores):
        if points == max(scores):
            declare_winner(s, seat)


GAME = Game(
    name="airship",
    summary="Draft cargo for an airship: fares, sets and renown, against its capacity",
    players=(2, 3),
    default_players=3,
    rules=Rules,
    state=State,
    play=play,
    counts_rounds=True,
    score=score,
)
