"""A rule-of-thumb player for Saltmarket. It judges a card by its numbers and by the turns that are left."""

from saltmarket import members, price

from sim import Bot

# Tuned by self-play on cards.csv.
COIN = 0.346  # a coin
COIN_BY_TURN = 0.417  # and more for each turn left
LAST_COIN = 0.348  # a coin in the last round
COIN_GLUT = 0.043  # a full purse makes each coin worth less
INCOME = 0.632  # a coin of income, for each turn left
INCOME_BY_TURN = 0.269  # which compounds
INCOME_GLUT = 0.144  # a large income makes more of it worth less
CARGO = 0.797  # trust in the forecast of shipping
CRATE_HOPE = 0.103  # a crate may yet find a hold
HOLD_HOPE = 0.055  # a hold may yet find crates
BONUS_HOPE = 0.58  # cards of a favoured guild still to come, for each turn left
DISCOUNT = 0.501  # a coin of discount, as a share of a coin of income
MEMBER_HOPE = 0.178  # any card may yet earn a bonus
FIRST_BUY = -0.079  # a turn without a purchase wastes a buy


def cargo_points(rules, crates, makes, holds, left):
    """What the crates will score if nothing more is bought."""
    total = crates + makes * left
    return 0.5 * total + (rules.freight - 0.5) * min(total, holds * left)


def gain(s, rules, me, card):
    """What buying the card is worth, less the worth of the coins that it takes."""
    left = rules.rounds - s.round
    income = sum(mine.income for mine in me.owns)
    makes = sum(mine.makes for mine in me.owns)
    holds = sum(mine.holds for mine in me.owns)
    coin = (COIN + COIN_BY_TURN * left) / (1 + COIN_GLUT * me.coins) if left else LAST_COIN
    stream = left * (INCOME + INCOME_BY_TURN * left) / (1 + INCOME_GLUT * income)

    value = card.points + sum(mine.bonus for mine in me.owns if mine.favours == card.guild)
    value += card.income * stream + (card.coins - price(me, card)) * coin
    before = cargo_points(rules, me.crates, makes, holds, left)
    after = cargo_points(rules, me.crates + card.crates, makes + card.makes, holds + card.holds, left)
    value += CARGO * (after - before)
    value += left * (CRATE_HOPE * (card.crates + card.makes * left) + HOLD_HOPE * card.holds * left + MEMBER_HOPE)
    if card.favours is not None:
        owned = members(me, card.favours) + (1 if card.guild == card.favours else 0)
        value += card.bonus * (owned + BONUS_HOPE * left) + card.discount * DISCOUNT * stream
    if left and not s.bought:
        value += FIRST_BUY
    return value


def choose(s, rules, me, moves, rng):
    for index, (kind, card) in enumerate(moves):
        moves.weigh(index, 0.0 if kind == "save" else gain(s, rules, s.seats[s.player], card))
    return moves.best(rng)


EXPERT = Bot(name="expert", choose=choose)
