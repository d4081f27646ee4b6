"""Rules of thumb for Vintage."""

from collections import Counter
from statistics import mean

from vintage import Perk, Region, Sale, Style, from_table, open_points, patron_points, resale

from sim import BaseParams, Bot, rule


class Params(BaseParams):
    pace: float = rule(0.86, "How fast to spend the money still to come", 0.1, 4.0)
    share: float = rule(0.33, "Share of the lots to come that it expects to win", 0.05, 1.0)
    typical: float = rule(7.0, "Points in a typical lot", 1.0, 20.0)
    floor: float = rule(-2.2, "Points of a lot that are not worth bidding for", -8.0, 8.0)
    hope: float = rule(0.5, "Weight of the sets that a lot may lead to", 0.0, 3.0)
    early: float = rule(0.0, "Points added to any lot at the start, fading to none", -8.0, 8.0)
    spite: float = rule(0.15, "Weight of what a rival would gain from the lot", 0.0, 1.0)
    shade: float = rule(0.65, "Share of its limit that it seals", 0.3, 1.5)
    rivals: float = rule(0.4, "How far the rivals' money sets the price", -1.0, 1.0)
    perk: float = rule(1.5, "Weight of rent and discounts", 0.0, 4.0)
    tip: float = rule(1.0, "Points for an early look at a review", 0.0, 6.0)
    sell: float = rule(0.75, "Weight of a restaurant's coins", 0.0, 4.0)
    call: float = rule(-0.5, "Above 0 it calls the lots that it wants, below 0 the others", -1.0, 1.0)
    cash: float = rule(0.0, "How far the coins in hand and this catalogue set the price", 0.0, 1.0)
    finish: float = rule(0.0, "Added to the sealed share as the game runs out", -0.5, 0.8)
    jump: float = rule(0.0, "Share of its limit up to which it jumps in an open sale", 0.0, 1.0)


def lots_left(s, rules):
    return len(s.catalogue) + (rules.seasons - s.round) * rules.catalogue


def time_left(s, rules):
    return lots_left(s, rules) / (rules.seasons * rules.catalogue)


def funds(s, rules, seat):
    """Coins in hand, and the income still to come."""
    merchant = s.merchants[seat]
    income = rules.income + rules.rent * merchant.perks(Perk.RENT)
    return merchant.coins + (rules.seasons - s.round) * income


def coins_per_point(s, rules, me):
    """What a point should cost, if the money is to last to the end."""
    theirs = mean(funds(s, rules, seat) for seat in range(rules.players) if seat != me.seat)
    money = (1 - me.rivals) * funds(s, rules, me.seat) + me.rivals * theirs
    wanted = (1 + me.share * lots_left(s, rules)) * me.typical
    today = s.merchants[me.seat].coins / ((1 + me.share * len(s.catalogue)) * me.typical)
    return max(0.1, me.pace * ((1 - me.cash) * money / wanted + me.cash * today))


def review(merchant, rules, region):
    """The review of a region, or the mean of those not yet read."""
    if region in merchant.read:
        return merchant.read[region]
    return (sum(rules.reviews) - sum(merchant.read.values())) / (len(Region) - len(merchant.read))


def promise(cellar, lot, rules):
    """How much a lot brings later sets nearer."""
    held = sum(each.region == lot.region for each in cellar)
    styles = Counter(each.style for each in cellar)
    steps = [from_table(rules.depth, held + n + 1) - from_table(rules.depth, held + n) for n in (0, 1)]
    scarce = styles[lot.style] == min(styles[style] for style in Style)
    new_year = all(each.year != lot.year for each in cellar)
    return steps[1] - steps[0] + scarce * rules.flight / 2 + 2 * new_year


def gain(cellar, lot, rules):
    return open_points([*cellar, lot], rules) - open_points(cellar, rules)


def worth(s, rules, me, lot, cellar):
    """The points that a lot adds to this cellar, with those it may lead to."""
    merchant = s.merchants[me.seat]
    left = time_left(s, rules)
    points = gain(cellar, lot, rules) + patron_points(lot, merchant.patron, rules)
    points += review(merchant, rules, lot.region)
    points += left * (me.early + me.hope * promise(cellar, lot, rules))
    if lot.perk == Perk.RENT:
        points += me.perk * rules.rent * (rules.seasons - s.round) / 1.5
    elif lot.perk == Perk.DISCOUNT:
        points += me.perk * lots_left(s, rules) / 4.5
    return points


def limit(s, rules, me, lot):
    """The most that it would pay for a lot."""
    merchant = s.merchants[me.seat]
    points = worth(s, rules, me, lot, merchant.cellar)
    if lot.perk == Perk.TIP:
        points += me.tip * time_left(s, rules)
    threat = max(gain(rival.cellar, lot, rules) for seat, rival in enumerate(s.merchants) if seat != me.seat)
    points += me.spite * (threat + review(merchant, rules, lot.region) - me.typical)
    if lots_left(s, rules) == 0:
        return min(merchant.coins, points * rules.coins_per_point)
    rate = min(coins_per_point(s, rules, me), rules.coins_per_point)
    return (points - me.floor * time_left(s, rules)) * rate + merchant.perks(Perk.DISCOUNT)


def weigh(s, rules, me, move, most):
    merchant = s.merchants[me.seat]
    match move:
        case ("read", region):
            held = sum(lot.region == region for lot in merchant.cellar + s.catalogue)
            return held + 3 * (region == merchant.patron.region)
        case ("call", lot):
            return me.call * limit(s, rules, me, lot) + (lot.sale == Sale.SEALED)
        case ("bid", amount):
            if amount > most:
                return -1
            return 100 + amount if amount <= me.jump * most else 100 - amount
        case ("seal", amount):
            richest = max(rival.coins for seat, rival in enumerate(s.merchants) if seat != me.seat)
            shade = me.shade + me.finish * (1 - time_left(s, rules)) ** 3
            target = min(shade * most, max(richest + 1, s.auction.lot.reserve))
            if amount == 0:
                return 0 if most < s.auction.lot.reserve else -100
            return -abs(amount - target)
        case ("sell", lot):
            rest = [each for each in merchant.cellar if each != lot]
            cash = me.sell * resale(lot) / coins_per_point(s, rules, me)
            return cash - worth(s, rules, me, lot, rest)
    return 0


def choose(s, rules, me, moves, rng):
    most = limit(s, rules, me, s.auction.lot) if s.auction else 0
    for index, move in enumerate(moves):
        moves.weigh(index, weigh(s, rules, me, move, most))
    return moves.best(rng)


EXPERT = Bot(name="expert", choose=choose, params=Params)
