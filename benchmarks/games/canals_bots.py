"""An expert at Canals: plan routes for the contracts, gather what they need, then dig for points."""

import math
from collections import Counter
from dataclasses import dataclass

from canals import LINKS, Good, Link, cheapest_route, dig_price, networks, waterways

from sim import BaseParams, Bot, rule


class Params(BaseParams):
    per_link: float = rule(0.5, "Price of each link of a route, beyond its length", -1, 4)
    in_hand: float = rule(0.5, "Discount on a route for each matching good in hand", 0, 1)
    lease_price: float = rule(2.0, "Extra price of a lease in a route", 0, 10)
    dig_route: float = rule(9.0, "Worth of digging a link of the plan", 0, 30)
    dig_spare: float = rule(0.6, "Worth of each point of a link outside the plan", 0, 5)
    waste: float = rule(5.0, "Cost of each missing good when digging", 0, 15)
    steal: float = rule(2.0, "Cost of spending a good that the plan needs elsewhere", 0, 10)
    lease_route: float = rule(10.0, "Worth of leasing a link of the plan", 0, 30)
    gather: float = rule(5.0, "Worth of taking goods", 0, 15)
    contested: float = rule(0.0, "Worth of a link that touches the rival's canals", -5, 10)
    extend: float = rule(0.0, "Worth of a link that adds to its own network", 0, 10)
    tender_turns: float = rule(1.0, "Turns that must be spare before tendering", -5, 30)
    tender_backlog: int = rule(0, "Most links still to dig when tendering", 0, 8)
    tender_worth: float = rule(9.0, "Worth of tendering", 0, 30)
    sign_cost: float = rule(0.4, "Points that a length of new canal costs when signing", 0, 5)
    pace: float = rule(1.0, "Lengths that a company is expected to dig in a turn", 0.2, 3)
    hurry: float = rule(3.0, "Turns from the end at which goods stop being worth keeping", 0, 8)
    foresight: bool = rule(True, "Whether it tenders by the contracts that it might draw")
    tender_gain: float = rule(2.0, "Expected points that make a tender worth a turn", -10, 15)
    slack: float = rule(0.0, "Turns kept in reserve when judging a contract", -5, 8)


@dataclass
class Plan:
    links: list[Link]
    price: float = 0.0
    lost: int = 0


def make_plan(s, rules, me, contracts) -> Plan:
    """Links to get for these contracts, the richest first. Later routes share earlier ones."""
    company, mine = s.seats[me.seat], waterways(s, me.seat)
    prices = {}
    for link in LINKS:
        if link in mine:
            prices[link] = 0.0
        elif link not in s.owner:
            held = min(link.length, company.goods.count(link.good))
            prices[link] = max(0.1, link.length + me.per_link - me.in_hand * held)
        elif len(company.leased) < rules.leases:
            prices[link] = link.length + rules.toll + me.per_link + me.lease_price
    plan = Plan([])
    for contract in sorted(contracts, key=lambda c: -c.points):
        found = cheapest_route(contract.start, contract.end, prices)
        if found is None:
            plan.lost += contract.points
            continue
        price, route = found
        links = plan.links + [link for link in route if prices[link] > 0]
        leases = sum(link in s.owner for link in links)
        lengths = sum(link.length for link in links if link not in s.owner)
        if leases > rules.leases - len(company.leased) or lengths > company.navvies:
            plan.lost += contract.points
            continue
        plan.links = links
        plan.price += price
        prices.update(dict.fromkeys(route, 0.0))
    return plan


def turns_left(s, rules, me) -> float:
    if s.final_round is not None:
        return s.final_round - s.round + 1
    fewest = min(company.navvies for company in s.seats)
    return min(rules.last_round - s.round + 1, 1 + (fewest - 2) / me.pace)


def gain(s, rules, me, contracts, contract) -> float:
    """What one more contract is likely to bring, given the work and the time."""
    plan = make_plan(s, rules, me, [*contracts, contract])
    goods = sum(link.length + rules.toll * (link in s.owner) for link in plan.links)
    turns = len(plan.links) + max(0, goods - 0.6 * len(s.seats[me.seat].goods)) / 2
    overdue = turns + 1 + me.slack - turns_left(s, rules, me) if plan.links else 0
    risk = min(1, max(0, overdue / 3))
    return contract.points * (1 - 2 * risk) - 2 * plan.lost - me.sign_cost * plan.price


def tender_prospect(s, rules, me) -> float:
    """The mean gain from the better of two contracts that it does not hold."""
    held = s.seats[me.seat].contracts
    gains = sorted(gain(s, rules, me, [], c) for c in rules.contracts if c not in held)
    return sum(rank * value for rank, value in enumerate(gains)) / math.comb(len(gains), 2)


def choose(s, rules, me, moves, rng):
    company = s.seats[me.seat]
    if company.offered:
        for index, (_, contract) in enumerate(moves):
            moves.weigh(index, gain(s, rules, me, company.contracts, contract))
        return moves.best(rng)

    plan = make_plan(s, rules, me, company.contracts)
    hand, need = Counter(company.goods), Counter()
    for link in plan.links:
        if link not in s.owner:
            need[link.good] += link.length
    short = need - hand
    left = turns_left(s, rules, me)
    spare_turns = left - len(plan.links) - short.total() / 2
    spare_navvies = company.navvies - need.total()
    ours = set().union(*networks(waterways(s, me.seat)))
    theirs = {town for link in waterways(s, 1 - me.seat) for town in link[:2]}
    late = left <= me.hurry
    open_links = [link for link in LINKS if link not in s.owner and link.length <= spare_navvies]

    def want(good: Good) -> float:
        """How welcome one more of a good is."""
        if short[good]:
            return 2 + 0.1 * hand[good]
        extra = hand[good] - need[good]
        uses = [
            rules.dig_points[link.length - 1] / (link.length - extra + 2)
            for link in open_links
            if link.good == good and link.length > extra
        ]
        return 0.5 * max(uses, default=0)

    def worth(action) -> float:
        match action:
            case ("take", good):
                return (me.gather if left > 1 else 0) + want(good)
            case ("draw",):
                return (me.gather if left > 1 else 0) + sum(want(good) for good in Good) / len(Good)
            case ("pay", good):
                return 10 - want(good) if hand[good] > need[good] else -need[good] / 10
            case ("dig", link):
                matching, others = dig_price(company.goods, link)
                points = rules.dig_points[link.length - 1]
                value = me.contested * sum(town in theirs for town in link[:2])
                value -= 0 if late else me.waste * others / 2
                if link in plan.links:
                    return value + me.dig_route + 0.1 * points + (20 if late and len(plan.links) <= left else 0)
                if link.length > spare_navvies and not late:
                    return -5
                taken = max(0, min(matching, need[link.good] - hand[link.good] + matching))
                grows = (link.a in ours) != (link.b in ours)
                return value + me.dig_spare * points + me.extend * grows - me.steal * taken
            case ("lease", link) if link in plan.links:
                return me.lease_route + (20 if late and len(plan.links) <= left else 0)
            case ("tender",) if me.foresight:
                if len(plan.links) <= me.tender_backlog and tender_prospect(s, rules, me) >= me.tender_gain:
                    return me.tender_worth
            case ("tender",) if len(plan.links) <= me.tender_backlog and spare_turns >= me.tender_turns:
                return me.tender_worth
            case ("pass",):
                return -1
        return -10

    for index, action in enumerate(moves):
        moves.weigh(index, worth(action))
    return moves.best(rng)


EXPERT = Bot(name="expert", choose=choose, params=Params)
