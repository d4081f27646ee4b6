"""Rules of thumb for Lantern Quay. They read the columns, and know no card by name."""

from quay import members

from sim import Bot

COIN = 1.2  # points that a coin buys while there is time to spend it
GROWTH = 0.2  # cards of a wanted guild that a merchant gains in a round
SPITE = 0.25  # how much it counts that the rival wants a card


def payout(s, rules):
    """Points that one income will yet bring. The last payday comes too late to spend."""
    paydays = rules.seasons - (s.round - 1) // rules.season_rounds
    return (paydays - 1) * COIN + 1 / rules.coins_per_point


def value(s, rules, card, owned):
    """Points that the card adds to these by the end of the game."""
    pay = payout(s, rules)
    total = card.points + card.income * pay
    if card.likes is not None:
        now = members(owned, card.likes) + (1 if card.guild == card.likes else 0)
        later = GROWTH * (rules.seasons * rules.season_rounds - s.round)
        total += card.points_each * (now + later) + card.income_each * pay * (now + later / 2)
    for other in owned:
        if other.likes == card.guild:
            total += other.points_each + other.income_each * pay
    return total


def coin_price(s, rules, coins):
    """A coin is cheap when there are more of them than turns to spend them in."""
    left = rules.seasons * rules.season_rounds - s.round
    floor = 1 / rules.coins_per_point
    if left == 0:
        return floor
    glut = max(0.0, (coins + rules.wage * left) / (left + 1) - rules.wage - 1)
    return max(floor, COIN - 0.12 * glut)


def choose(s, rules, me, moves, rng):
    mine, rival = s.seats[s.player], s.seats[1 - s.player]
    price = coin_price(s, rules, mine.coins)
    for index, move in enumerate(moves):
        if move[0] == "haul":
            moves.weigh(index, rules.haul * price)
            continue
        card = move[1]
        gain = value(s, rules, card, mine.owned) - card.cost * price
        if card.cost <= rival.coins + rules.wage:
            gain += SPITE * max(0.0, value(s, rules, card, rival.owned) - card.cost * COIN)
        moves.weigh(index, gain)
    return moves.best(rng)


EXPERT = Bot(name="expert", choose=choose)
