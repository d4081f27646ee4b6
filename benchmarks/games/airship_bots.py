"""A rule-of-thumb bot for Airship. It judges cards by their columns, and knows none by name."""

from airship import LIGHT, Card, Effect, Rules, State, count_kinds, spare_tons, total_renown

from sim import BaseParams, Bot, Moves, Rng

USUAL_WEIGHT = 2.0  # of a card that is still to be picked
LIGHT_SHARE = 0.4  # of the cards that are still to be picked


def chance(lead: float, doubt: float) -> float:
    """A rough chance that a lead holds, given how far it may yet swing."""
    return 0.5 + 0.5 * lead / (lead * lead + doubt * doubt) ** 0.5


def forecast(cargo: list[Card], rival_kinds: list[int], rival_renown: list[int], left: int, rules: Rules) -> float:
    """The final score that this cargo promises with `left` picks to come, but for the fares of those picks."""
    kinds = count_kinds(cargo)
    lights = sum(1 for card in cargo if card.weight <= LIGHT)
    spare = spare_tons(cargo, rules) - USUAL_WEIGHT * left
    doubt = 0.1 + left**0.5

    sets = 0.0
    for number in range(1, 5):
        missing = sum(max(0, number - count) for count in kinds)
        if missing <= left:
            sets += (1 - missing / (left + 1)) ** 0.7

    points = rules.set_bonus * sets
    points -= rules.overload * ((spare * spare + 2.0 * left) ** 0.5 - spare) / 2  # a softened overload
    renown = total_renown(cargo)
    first = chance(renown - max(rival_renown) - 0.5, 1.5 * doubt)
    placed = chance(renown - min(rival_renown) - 0.5, 1.5 * doubt) if len(rival_renown) > 1 else 1.0
    points += rules.first_prize * first + rules.second_prize * (placed - first)

    for card in cargo:
        points += card.fare
        if card.effect == Effect.PER_KIND:
            points += card.amount * (kinds[card.target] - int(card.kind == card.target) + 0.3 * left)
        elif card.effect == Effect.PER_LIGHT:
            points += card.amount * (lights - int(card.weight <= LIGHT) + LIGHT_SHARE * left)
        elif card.effect == Effect.PER_SET:
            points += card.amount * sets
        elif card.effect == Effect.MAJORITY:
            points += card.amount * chance(kinds[card.target] - rival_kinds[card.target] - 0.5, 0.7 * doubt)
        elif card.effect == Effect.TRIM:
            points += card.amount * chance(spare + 0.5 + 0.3 * left, 1.5 * doubt)
    return points


def choose(s: State, rules: Rules, me: BaseParams, moves: Moves, rng: Rng):
    cargo = s.seats[s.player].cargo
    rivals = [captain.cargo for seat, captain in enumerate(s.seats) if seat != s.player]
    left = rules.ports * (rules.pack_size - 1) - len(cargo) - 1
    counts = [count_kinds(rival) for rival in rivals]
    rival_kinds = [max(count[kind] for count in counts) for kind in range(4)]
    rival_renown = [total_renown(rival) + 1 for rival in rivals]  # each is about to load a card too
    for index, (_, card) in enumerate(moves):
        moves.weigh(index, forecast([*cargo, card], rival_kinds, rival_renown, left, rules))
    return moves.best(rng)


EXPERT = Bot(name="expert", choose=choose)
