"""A rule-of-thumb bot for Funfair. It prices each card in points, from its columns alone."""

from typing import Any

from funfair import WEATHER_CARDS, Card, Effect, Kind, Rules, State, final_points

from sim import BaseParams, Bot, Moves, Rng

COIN = 1.3  # the points that a coin is worth while there is time to spend it
BUYS = 0.8  # purchases in a turn
GROWTH = 1.4  # steady income is worth more than its coins, since it opens up the dear cards
RIVALRY = 1.8  # a lead in noise also puts the rival off competing for the crowd


def coin_value(rules: Rules, left: int) -> float:
    """What a coin is worth with `left` turns still to come."""
    scrap = 1 / rules.coins_per_point
    return scrap + (COIN - scrap) * min(left, 3) / 3


def crowd_share(lead: float, left: int) -> float:
    """How far a lead in noise is likely to hold the crowd, from -1 to 1."""
    return lead / (abs(lead) + 1 + 0.4 * left)


def gain(s: State, rules: Rules, card: Card) -> float:
    """The points that buying this card should bring, less those that its cost would."""
    mine, rival = s.seats[s.player], s.seats[1 - s.player]
    left = rules.nights - s.round
    rain = rules.wet_cards / WEATHER_CARDS
    coin = coin_value(rules, left)
    later_coins = GROWTH * sum(coin_value(rules, turn) for turn in range(left))
    uptime = 1 - rain if card.kind == Kind.RIDE else 1.0

    value = final_points([*mine.fair, card]) - final_points(mine.fair) - card.cost * coin
    value += card.income * uptime * later_coins
    lead = sum(each.noise for each in mine.fair) - sum(each.noise for each in rival.fair)
    swing = crowd_share(lead + card.noise * uptime, left) - crowd_share(lead, left)
    value += swing * rules.crowd * (left + 1) * RIVALRY
    if card.effect == Effect.SHELTER:
        value += card.power * (left * rain + (1 if s.wet else 0))
    elif card.effect == Effect.REBATE:
        value += card.power * BUYS * 0.9 * later_coins
    elif card.effect == Effect.PICKPOCKET:
        value += 2 * min(card.power, rival.coins) * coin
    elif card.effect == Effect.TROUPE or card.effect == Effect.VARIETY:
        value += card.power * left * BUYS / 3
    return value


def choose(s: State, rules: Rules, me: BaseParams, moves: Moves, rng: Rng) -> Any:
    for index, move in enumerate(moves):
        if move == "busk":
            moves.weigh(index, rules.busking * coin_value(rules, rules.nights - s.round))
        else:
            moves.weigh(index, gain(s, rules, move[1]))
    return moves.best(rng)


EXPERT = Bot(name="expert", choose=choose)
