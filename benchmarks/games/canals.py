"""Canals: two companies dig waterways between fourteen towns.

On a turn a company takes two goods, digs a link, leases one of its rival's
links, or tenders for a contract. A contract pays if its towns are joined at
the end, and costs as much if they are not.
"""

from __future__ import annotations

import heapq
import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from sim import (
    Ask,
    BaseRules,
    BaseState,
    Event,
    Game,
    Hidden,
    Private,
    Row,
    column,
    declare_winner,
    reveal,
    rule,
    sheet,
)

Town = IntEnum(
    "Town",
    "Ashby Brindle Coldwell Dunmere Eastham Foxton Garth Hexley Ivybridge Jarrow Kelmouth Lydgate Marlow Northwich",
)


class Good(Enum):
    CLAY = auto()
    TIMBER = auto()
    STONE = auto()
    IRON = auto()

    def __str__(self):
        return self.name.lower()


class Link(NamedTuple):
    a: Town
    b: Town
    length: int
    good: Good

    def other(self, town: Town) -> Town:
        return self.b if town == self.a else self.a

    def __str__(self):
        return f"{self.a.name}-{self.b.name}"


MAP = """
Ashby Brindle 2 clay; Brindle Coldwell 2 timber; Coldwell Dunmere 2 stone
Ashby Eastham 3 iron; Brindle Eastham 2 stone; Brindle Foxton 2 iron
Coldwell Foxton 3 clay; Coldwell Garth 2 iron; Dunmere Garth 1 timber
Eastham Foxton 2 timber; Foxton Garth 3 stone; Eastham Hexley 2 clay
Foxton Hexley 3 timber; Foxton Ivybridge 1 stone; Garth Ivybridge 3 clay
Garth Jarrow 2 timber; Dunmere Jarrow 4 iron; Hexley Ivybridge 2 iron
Ivybridge Jarrow 2 clay; Hexley Kelmouth 2 stone; Kelmouth Lydgate 1 clay
Ivybridge Lydgate 4 timber; Lydgate Marlow 2 iron; Ivybridge Marlow 3 stone
Marlow Northwich 2 clay; Jarrow Northwich 3 stone
"""


def read_link(text: str) -> Link:
    a, b, length, good = text.split()
    return Link(Town[a], Town[b], int(length), Good[good.upper()])


LINKS = [read_link(part) for line in MAP.strip().splitlines() for part in line.split(";")]
TOUCHING = {town: [link for link in LINKS if town in (link.a, link.b)] for town in Town}


class Contract(Row):
    name: str = column("The cargo")
    start: Town = column("Where it is loaded")
    end: Town = column("Where it is landed")
    points: int = column("Won if the towns are joined, and lost if not", 1, 30)


class Rules(BaseRules):
    contracts: tuple[Contract, ...] = sheet("canals.csv", "The contracts", most=40)
    copies: int = rule(14, "Cards of each good", 10, 30)
    quay: int = rule(4, "Goods that lie face up", 2, 6)
    opening: tuple[int, ...] = rule((3, 4), "Goods that each seat starts with", 0, 8, most=2)
    navvies: int = rule(22, "Lengths of canal that a company can dig", 10, 30)
    leases: int = rule(2, "Links that a company may lease", 0, 5)
    toll: int = rule(1, "Goods paid for a lease, beyond the link's length", 0, 4)
    hand_limit: int = rule(10, "A company with this many goods takes no more", 6, 15)
    dig_points: tuple[int, ...] = rule((1, 2, 4, 7), "Points for a link of length 1 to 4", 0, 20, most=4)
    network_bonus: int = rule(6, "Points for the network with most towns", 0, 20)
    last_round: int = rule(28, "The round in which the railways arrive", 10, 40)

    def check(self):
        if len(self.dig_points) != 4 or len(self.opening) != 2:
            raise ValueError("dig_points needs four numbers, and opening two")
        for contract in self.contracts:
            if contract.start == contract.end:
                raise contract.error("end", "a contract joins two different towns")


@dataclass
class Company:
    navvies: int
    goods: Private[list[Good]] = field(default_factory=list)
    contracts: Private[list[Contract]] = field(default_factory=list)
    offered: Private[list[Contract]] = field(default_factory=list)
    leased: set[Link] = field(default_factory=set)


class State(BaseState):
    pile: Hidden[list[Good]]
    tenders: Hidden[list[Contract]]
    quay: list[Good]
    spent: list[Good]
    owner: dict[Link, int]
    seats: list[Company]
    final_round: int | None


KEPT = Event("fulfilled", "Contracts fulfilled", by_seat=True)
FAILED = Event("failed", "Contracts failed", by_seat=True)


def waterways(s: State, seat: int) -> set[Link]:
    """The links that a company's barges may use."""
    return {link for link, owner in s.owner.items() if owner == seat} | s.seats[seat].leased


def networks(links: set[Link]) -> list[set[Town]]:
    """The groups of towns that these links join."""
    neighbours = defaultdict(set)
    for a, b, *_ in links:
        neighbours[a].add(b)
        neighbours[b].add(a)
    groups = []
    for town in neighbours:
        if any(town in group for group in groups):
            continue
        group, frontier = {town}, [town]
        while frontier:
            fresh = neighbours[frontier.pop()] - group
            group |= fresh
            frontier.extend(fresh)
        groups.append(group)
    return groups


def joined(groups: list[set[Town]], contract: Contract) -> bool:
    return any({contract.start, contract.end} <= group for group in groups)


def cheapest_route(start: Town, end: Town, prices: dict[Link, float]) -> tuple[float, list[Link]] | None:
    """The price and links of the cheapest way between two towns, by links that have a price."""
    best, came_by = {start: 0.0}, {}
    queue = [(0.0, start)]
    while queue:
        price, town = heapq.heappop(queue)
        if town == end:
            route = []
            while town != start:
                route.append(came_by[town])
                town = came_by[town].other(town)
            return price, route[::-1]
        for link in TOUCHING[town]:
            if link not in prices:
                continue
            there, total = link.other(town), price + prices[link]
            if total < best.get(there, float("inf")):
                best[there], came_by[there] = total, link
                heapq.heappush(queue, (total, there))
    return None


def score(s: State, rules: Rules, seat: int) -> int:
    groups = [networks(waterways(s, each)) for each in range(2)]
    reach = [max(map(len, each), default=0) for each in groups]
    points = sum(rules.dig_points[link.length - 1] for link, owner in s.owner.items() if owner == seat)
    points += sum(c.points if joined(groups[seat], c) else -c.points for c in s.seats[seat].contracts)
    return points + (rules.network_bonus if reach[seat] > reach[1 - seat] else 0)


def evaluate(s: State, rules: Rules, values) -> None:
    """A rough chance of winning, from the points, the goods in hand and the length left to dig."""
    standing = []
    for seat, company in enumerate(s.seats):
        mine = waterways(s, seat)
        prices = {link: 0 if link in mine else link.length + 2 * (link in s.owner) for link in LINKS}
        backlog = sum(cheapest_route(c.start, c.end, prices)[0] for c in company.contracts)
        standing.append(score(s, rules, seat) + 0.8 * len(company.goods) - 1.5 * backlog)
    values[0] = 1 / (1 + math.exp((standing[1] - standing[0]) / 15))
    values[1] = 1 - values[0]


def dig_price(goods: list[Good], link: Link) -> tuple[int, int]:
    """Matching goods paid, and other goods paid: two for each that is missing."""
    matching = min(goods.count(link.good), link.length)
    return matching, 2 * (link.length - matching)


def draw(s: State, rng) -> Good | None:
    if not s.pile:
        s.pile, s.spent = s.spent, []
        rng.shuffle(s.pile)
    return s.pile.pop() if s.pile else None


def stock_quay(s: State, rules: Rules, rng) -> None:
    while len(s.quay) < rules.quay and (good := draw(s, rng)) is not None:
        s.quay.append(good)


def kinds(goods: list[Good]) -> list[Good]:
    return [good for good in Good if good in goods]


def taking(s: State, rules: Rules, company: Company) -> list[tuple]:
    if len(company.goods) >= rules.hand_limit:
        return []
    return [("take", good) for good in kinds(s.quay)] + ([("draw",)] if s.pile or s.spent else [])


def options(s: State, rules: Rules, seat: int) -> list[tuple]:
    company = s.seats[seat]
    found = taking(s, rules, company)
    for link in LINKS:
        if link not in s.owner:
            if link.length <= company.navvies and sum(dig_price(company.goods, link)) <= len(company.goods):
                found.append(("dig", link))
        elif s.owner[link] != seat and link not in company.leased and len(company.leased) < rules.leases:  # noqa: SIM102
            if len(company.goods) >= link.length + rules.toll:
                found.append(("lease", link))
    if len(s.tenders) >= 2:
        found.append(("tender",))
    return [*found, ("pass",)]


def take(s: State, rules: Rules, company: Company, action: tuple, rng) -> None:
    reveal(action)
    if action[0] == "take":
        s.quay.remove(action[1])
        company.goods.append(action[1])
        stock_quay(s, rules, rng)
    else:
        company.goods.append(draw(s, rng))


def pay_any(s: State, seat: int, count: int):
    goods = s.seats[seat].goods
    for _ in range(count):
        _, good = yield Ask(seat, [("pay", good) for good in kinds(goods)])
        goods.remove(good)
        s.spent.append(good)


def tender(s: State, seat: int, shown: int, kept: int):
    """Look at some contracts and sign some. The rest go under the stack."""
    company = s.seats[seat]
    company.offered = [s.tenders.pop() for _ in range(shown)]
    for _ in range(kept):
        _, contract = yield Ask(seat, [("sign", c) for c in company.offered], secret=True)
        company.offered.remove(contract)
        company.contracts.append(contract)
    s.tenders[:0] = company.offered
    company.offered = []


def turn(s: State, rules: Rules, seat: int, rng):
    company = s.seats[seat]
    action = yield Ask(seat, options(s, rules, seat))
    match action:
        case ("take", _) | ("draw",):
            take(s, rules, company, action, rng)
            if more := taking(s, rules, company):
                take(s, rules, company, (yield Ask(seat, more)), rng)
        case ("dig", link):
            matching, others = dig_price(company.goods, link)
            for _ in range(matching):
                company.goods.remove(link.good)
            s.spent += [link.good] * matching
            s.owner[link] = seat
            company.navvies -= link.length
            yield from pay_any(s, seat, others)
        case ("lease", link):
            company.leased.add(link)
            yield from pay_any(s, seat, link.length + rules.toll)
        case ("tender",):
            yield from tender(s, seat, shown=2, kept=1)
    stock_quay(s, rules, rng)


def play(s: State, rules: Rules, rng):
    s.pile = [good for good in Good for _ in range(rules.copies)]
    s.tenders = list(rules.contracts)
    rng.shuffle(s.pile)
    rng.shuffle(s.tenders)
    s.seats = [Company(rules.navvies, [s.pile.pop() for _ in range(n)]) for n in rules.opening]
    stock_quay(s, rules, rng)
    for seat in range(2):
        yield from tender(s, seat, shown=3, kept=2)
    for number in range(1, rules.last_round + 1):
        s.round = number
        for seat in range(2):
            yield from turn(s, rules, seat, rng)
        if s.final_round == number:
            break
        if s.final_round is None and min(company.navvies for company in s.seats) <= 2:
            s.final_round = number + 1
    for seat, company in enumerate(s.seats):
        groups = networks(waterways(s, seat))
        for contract in company.contracts:
            (KEPT if joined(groups, contract) else FAILED).count(seat=seat)
    totals = [score(s, rules, seat) for seat in range(2)]
    for seat, total in enumerate(totals):
        if total == max(totals):
            declare_winner(s, seat)


def show(s: State, rules: Rules) -> str:
    lines = ["Quay: " + ", ".join(map(str, s.quay))]
    for seat, company in enumerate(s.seats):
        goods = ", ".join(f"{n} {good}" for good, n in Counter(company.goods).items())
        lines.append(f"Company {seat + 1}: {company.navvies} navvies; {goods}")
        lines.append("  links: " + ", ".join(sorted(map(str, waterways(s, seat)))))
        signed = [c if c == "?" else f"{c.start.name}-{c.end.name} {c.points}" for c in company.contracts]
        lines.append("  contracts: " + ", ".join(signed))
    return "\n".join(lines)


GAME = Game(
    name="canals",
    summary="Dig canals between towns to fulfil private contracts",
    players=(2, 2),
    rules=Rules,
    state=State,
    play=play,
    score=score,
    evaluate=evaluate,
    show=show,
    events=[KEPT, FAILED],
)
