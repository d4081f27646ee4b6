"""Pawnshop by rules of thumb: value a lot in points, turn that into coins, and bid up to it."""

from pawnshop import LOTS, SET_POINTS, pawn_price

from sim import BaseParams, Bot, rule


class Params(BaseParams):
    rate: float = rule(1.0, "Scale on the going rate of coins to points", 0.1, 4.0)
    usual: float = rule(8.0, "Points that a usual lot brings its buyer", 1.0, 20.0)
    future: float = rule(0.29, "Weight of the set that a lot may grow into", 0.0, 3.0)
    rent: float = rule(0.9, "Weight of rent", 0.0, 3.0)
    block: float = rule(0.34, "Weight of what the lot would give a rival", 0.0, 1.0)
    shade: float = rule(0.8, "Share of its limit that it seals", 0.1, 1.5)
    jump: float = rule(0.45, "Share of its limit that it opens with", 0.0, 1.0)
    own: float = rule(0.32, "How far its own purse, and not the table's, sets the rate", 0.0, 1.0)
    pawn: float = rule(0.99, "Readiness to pawn", 0.0, 3.0)


def gain(s, rules, me, shelf, lot, client, to_come):
    """Points that a lot adds to a shelf, now and in sets to come."""
    card = LOTS[lot]
    same = sum(LOTS[other].kind == card.kind for other in shelf)
    ages = [sum(LOTS[other].age == age for other in shelf) for age in range(3)]
    points = card.points + SET_POINTS[same + 1] - SET_POINTS[same] + rules.client * (card.kind == client)
    fewest = min(ages)
    ahead = min(1.0, to_come / 10)
    if ages[card.age] == fewest:
        points += rules.span * (1.0 - 0.3 * ahead if ages.count(fewest) == 1 else 0.45 * ahead)
    else:
        points += rules.span * 0.15 * ahead
    seen = sum(LOTS[other].kind == card.kind for dealer in s.dealers for other in dealer.shelf)
    shown = sum(LOTS[other].kind == card.kind and other != lot for other in s.counter)
    more = shown + max(0, 6 - seen - shown) * (rules.days - s.round) * rules.lots / len(s.stock)
    return points + me.future * more * (1.0 + 0.5 * (same > 0) + 0.5 * (card.kind == client))


def going_rate(s, rules, me, to_come):
    """Coins to a point: all the money that is still to be spent, over all that is still to be sold."""
    days = rules.days - s.round
    purses = [d.coins + days * (rules.takings + sum(LOTS[lot].rent for lot in d.shelf)) for d in s.dealers]
    money = me.own * 3 * purses[s.player] + (1 - me.own) * sum(purses)
    return max(0.2, min(rules.coins_a_point, me.rate * money / (me.usual * to_come)))


def limit(s, rules, me, seat, lot, to_come, rate):
    dealer = s.dealers[seat]
    client = dealer.client if seat == s.player else -1
    rent = LOTS[lot].rent * (me.rent * (rules.days - s.round) + rate / rules.coins_a_point)
    return gain(s, rules, me, dealer.shelf, lot, client, to_come) * rate + rent


def choose(s, rules, me, moves, rng):
    seat = s.player
    mine = s.dealers[seat]
    rivals = [other for other in range(3) if other != seat]
    to_come = max(1, (rules.days - s.round) * rules.lots + len(s.counter) + (s.lot is not None))
    rate = going_rate(s, rules, me, to_come)
    most = 0.0
    if s.lot is not None:
        threat = max(limit(s, rules, me, other, s.lot, to_come, rate) for other in rivals)
        most = (1 - me.block) * limit(s, rules, me, seat, s.lot, to_come, rate) + me.block * threat
    for index, move in enumerate(moves):
        worth = 0.0
        if move[0] == "offer":  # put up the lot that I want more than they can pay
            theirs = max(min(s.dealers[o].coins, limit(s, rules, me, o, move[1], to_come, rate)) for o in rivals)
            worth = min(mine.coins, limit(s, rules, me, seat, move[1], to_come, rate)) - theirs
        elif move[0] == "bid":
            enough = max([s.dealers[o].coins for o in rivals if s.dealers[o].bidding], default=0)
            worth = 100 - abs(move[1] - min(me.jump * most, enough)) if move[1] <= most else -1
        elif move[0] == "seal":
            enough = max(s.dealers[o].coins for o in rivals) + 1
            worth = -abs(move[1] - min(me.shade * most, enough))
        elif move[0] == "pawn":
            rest = [lot for lot in mine.shelf if lot != move[1]]
            kept = gain(s, rules, me, rest, move[1], mine.client, to_come) * rate
            worth = me.pawn * pawn_price(move[1]) - kept - LOTS[move[1]].rent * (rules.days - s.round)
        moves.weigh(index, worth)
    return moves.best(rng)


EXPERT = Bot(name="expert", choose=choose, params=Params)
