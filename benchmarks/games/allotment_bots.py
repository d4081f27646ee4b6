"""Rules of thumb for Allotment. They read the columns, and know no card by name."""

from allotment import Bonus, beds, bees, spare_water

from sim import Bot

SPITE = 0.4  # how much it counts that the rival would like the card


def ramp(lead, doubt):
    """Roughly the chance that a lead holds, when it may still move by `doubt`."""
    return 0.5 + 0.5 * lead / (doubt + abs(lead))


def outlook(card, mine, theirs, swarm, left):
    """How often a card's bonus should be met at the end, with `left` picks to come."""
    more = left / 4
    if card.bonus == Bonus.each:
        return mine[card.likes] + 1.15 * more
    if card.bonus == Bonus.pair:
        a, b = mine[card.bed], mine[card.likes]
        doubt = 0.3 * more
        return (a + b) / 2 + 1.1 * more - ((a - b) ** 2 + 3 * doubt) ** 0.5 / 2
    if card.bonus == Bonus.variety:
        blend = left / 50
        return (1 - blend) * min(mine) + blend * sum(mine) / 4 + 0.7 * more
    if card.bonus == Bonus.most:
        return ramp(mine[card.likes] - theirs[card.likes] - 0.5 + 0.15 * more, 0.1 + 0.4 * more)
    if card.bonus == Bonus.hive:
        return (swarm + 0.55 * left) / 2 - 0.25
    return 0.0


def shortage(spare, left):
    """Buckets that we expect to lack: gardens get drier, but there is time to mend that."""
    spare = spare - 0.25 * left
    return ((spare * spare + 0.8 * left) ** 0.5 - spare) / 2


def gains(s, rules, seat, cards):
    """What each of these cards would add to that seat's final score."""
    garden, rival = s.seats[seat].garden, s.seats[1 - seat].garden
    left = rules.seasons * (rules.hand - 1) - len(garden) - 1
    mine, theirs = beds(garden), beds(rival)
    swarm, spare = bees(garden), spare_water(garden, rules)
    lead = swarm - bees(rival)
    scorers = [card for card in garden if card.rate]
    before = sum(held.rate * outlook(held, mine, theirs, swarm, left) for held in scorers)
    values = []
    for card in cards:
        # Its own points and bonus, and what it adds to the bonuses that we hold.
        mine[card.bed] += 1
        value = card.points + card.rate * outlook(card, mine, theirs, swarm + card.bees, left) - before
        for held in scorers:
            value += held.rate * outlook(held, mine, theirs, swarm + card.bees, left)
        mine[card.bed] -= 1
        # Water matters as far as we are likely to be short.
        value -= rules.drought * (shortage(spare + card.water - card.thirst, left) - shortage(spare, left))
        # Bees matter in a close race. A ribbon that we win is also one that the rival loses.
        if card.bees:
            for later in range(rules.seasons - s.round + 1):
                doubt = 0.3 + (left - later * (rules.hand - 1)) ** 0.5
                value += 1.4 * rules.ribbon * (ramp(lead + card.bees, doubt) - ramp(lead, doubt))
        values.append(value)
    return values


def choose(s, rules, me, moves, rng):
    cards = [card for _, card in moves]
    ours = gains(s, rules, s.player, cards)
    theirs = gains(s, rules, 1 - s.player, cards)
    spite = SPITE if len(s.seats[s.player].hand) > 2 else 0.0  # the last card is composted, not passed
    for index in range(len(cards)):
        moves.weigh(index, ours[index] + spite * theirs[index])
    return moves.best(rng)


EXPERT = Bot(name="expert", choose=choose)
