"""A stallholder who puts a price on each lot, and bids by it."""

from lantern import Colour, Power, Shape, Wish, rivals

from sim import BaseParams, Bot, rule

FAVOURITE = {Wish.AQUARIUM: Shape.FISH, Wish.AVIARY: Shape.CRANE, Wish.ORRERY: Shape.GLOBE}


class Params(BaseParams):
    nerve: float = rule(0.75, "How much of a lot's price it will pay", 0.1, 3.0)
    coin: float = rule(1.1, "Points that a coin of income is worth", 0.0, 2.0)
    shade: float = rule(0.9, "Share of that price which it bids under seal", 0.1, 1.5)


def colour_worth(s, rules, seat, colour):
    lead = s.seats[seat].colours[colour] - max(s.seats[r].colours[colour] for r in rivals(seat, rules))
    return rules.majority[0] * {-1: 0.35, 0: 0.45, 1: 0.25}.get(lead, 0.1)


def worth(s, rules, me, lot):
    """Points that the lot should add by the end."""
    mine = s.seats[me.seat]
    dawns = rules.nights - s.round
    to_come = dawns * rules.per_night + len(s.market)
    share = to_come / rules.players
    points = lot.points + lot.income * dawns * me.coin + colour_worth(s, rules, me.seat, lot.colour)
    if lot.shape:
        points += rules.set_points * (0.55 if mine.shapes[lot.shape] == mine.sets else 0.15)
    if FAVOURITE.get(mine.wish, 0) == lot.shape:
        points += 2
    if mine.wish is Wish.PATRON and not lot.shape:
        points += 1
    if mine.wish is Wish.RAINBOW and mine.colours[lot.colour] == min(mine.colours[c] for c in Colour):
        points += 1.2
    points += sum(held.amount for held in mine.stall if held.power is Power.PER_COLOUR and held.colour == lot.colour)
    per_amount = {
        Power.REBATE: share * me.coin,
        Power.TOLL: share / 2 * me.coin,
        Power.CONSOLATION: share * me.coin,
        Power.PURSE: me.coin,
        Power.STEAL: 1.5 * me.coin,
        Power.PER_COLOUR: mine.colours[lot.colour] + 1 + share / 4,
        Power.PER_COINS: 1,
        Power.PER_SET: mine.sets + share / 5,
        Power.PER_HELPER: len(mine.helpers) + 1 + share / 3,
    }
    flat = {Power.SALVAGE: 5, Power.DYE: 1, Power.WINS_TIES: share / 4}
    return points + lot.amount * per_amount.get(lot.power, 0) + flat.get(lot.power, 0)


def limit(s, rules, me):
    """Spread all the coins still to come over a fair share of the lots."""
    mine = s.seats[me.seat]
    dawns = rules.nights - s.round
    budget = mine.coins + dawns * (rules.wage + mine.income)
    wins = max(1, (dawns * rules.per_night + len(s.market) + 1) / rules.players)
    points = worth(s, rules, me, s.on_block)
    return min(me.nerve * budget / wins * points / 7, points * rules.coins_per_point)


def choose(s, rules, me, moves, rng):
    for index, move in enumerate(moves):
        match move:
            case ("wish", _):
                weight = 0  # any wish will do
            case ("bid", n):
                richest = max(s.seats[r].coins for r in rivals(me.seat, rules))
                weight = -abs(n - min(limit(s, rules, me) * me.shade, richest + 1))
            case "pass":
                weight = 1 if limit(s, rules, me) < s.on_block.reserve else -99
            case ("raise", n):
                weight = 100 - n if n <= limit(s, rules, me) else -1
            case ("dye", colour):
                weight = colour_worth(s, rules, me.seat, colour)
            case ("rob" | "peek", rival):
                weight = s.seats[rival].coins
            case ("salvage", lot):
                weight = worth(s, rules, me, lot)
            case _:
                weight = 0
        moves.weigh(index, weight)
    return moves.best(rng)


EXPERT = Bot(name="expert", choose=choose, params=Params)
