"""Quarry: three villages each place three workers a round, for nine rounds. Most points wins.

Goods pile up at four sites. A worker takes a site's whole pile, builds one of five plans on offer, loads a barge with
up to four of one good for points, or visits the reeve for one good and the lead in the next round. Each place takes
one worker a round, but the yard takes three and there are two barges. Odd jobs, for one timber, are always open.
The lead passes left if nobody visits the reeve. Buildings last: see `Effect`. Four goods left at the end are a point.
"""

from dataclasses import dataclass, field
from enum import IntEnum

from sim import BaseRules, BaseState, Game, Hidden, Moves, Rng, Row, column, declare_winner, rule, sheet


class Good(IntEnum):
    TIMBER = 0
    CLAY = 1
    STONE = 2
    IRON = 3


class Effect(IntEnum):
    NONE = 0
    INCOME = 1  # one of its good at the start of each round
    TOOL = 2  # two more of its good from that good's site
    SAVING = 3  # later buildings cost one less of its good
    TRADE = 4  # a point more for each of its good that is shipped
    FAME = 5  # a point at the end of each round
    GUILD = 6  # at the end, a point for each of its owner's buildings


class Building(Row):
    name: str = column("What it is called")
    effect: Effect = column("What it does once built")
    good: Good = column("The good that the effect is about, if it is about one")
    points: int = column("Points when built", 0, 30)
    timber: int = column("Cost in timber", 0, 9)
    clay: int = column("Cost in clay", 0, 9)
    stone: int = column("Cost in stone", 0, 9)
    iron: int = column("Cost in iron", 0, 9)


class Rules(BaseRules):
    rounds: int = rule(9, "Rounds in a game", 1, 12)
    workers: int = rule(3, "Workers for each player", 1, 4)
    growth: tuple[int, ...] = rule((4, 3, 2, 1), "Goods added to each site in a round", 0, 9, most=4)
    freight: tuple[int, ...] = rule((2, 2, 3, 4), "Points for shipping two of each good", 0, 9, most=4)
    hold: int = rule(4, "Goods that a barge carries", 1, 9)
    buildings: tuple[Building, ...] = sheet("quarry.csv", "The plans", most=48)


@dataclass
class Village:
    goods: list[int]
    built: list[Building] = field(default_factory=list)
    points: int = 0


class State(BaseState):
    deck: Hidden[list[Building]]
    offer: list[Building]
    piles: list[int]
    seats: list[Village]
    yard: int = 3
    barges: int = 2
    reeve_free: bool = True
    next_lead: int = 1
    placed: int = 0


def setup(s: State, rules: Rules, rng: Rng) -> None:
    s.deck = list(rules.buildings)
    rng.shuffle(s.deck)
    s.offer = [s.deck.pop() for _ in range(5)]
    s.piles = list(rules.growth)
    s.seats = [Village([2, 1 + seat, 0, 0]) for seat in range(rules.players)]


def owned(village: Village, effect: Effect, good: int) -> int:
    return sum(1 for b in village.built if b.effect == effect and b.good == good)


def cost(village: Village, plan: Building) -> list[int]:
    due = [plan.timber, plan.clay, plan.stone, plan.iron]
    for b in village.built:
        if b.effect == Effect.SAVING and due[b.good] > 0:
            due[b.good] -= 1
    return due


def cargo_points(village: Village, rules: Rules, good: int) -> int:
    load = min(rules.hold, village.goods[good])
    return load * rules.freight[good] // 2 + load * owned(village, Effect.TRADE, good)


def legal(s: State, rules: Rules, moves: Moves) -> None:
    village = s.seats[s.player]
    for good in Good:
        moves.add(("gather", good), when=s.piles[good] > 0)
        moves.add(("ship", good), when=s.barges > 0 and village.goods[good] >= 2)
        moves.add(("reeve", good), when=s.reeve_free)
    if s.yard > 0:
        for plan in s.offer:
            moves.add(("build", plan), when=all(due <= held for due, held in zip(cost(village, plan), village.goods)))
    moves.add(("odd_jobs", Good.TIMBER))


def apply(s: State, rules: Rules, action: tuple, rng: Rng) -> None:
    village = s.seats[s.player]
    kind, what = action
    if kind == "gather":
        village.goods[what] += s.piles[what] + 2 * owned(village, Effect.TOOL, what)
        s.piles[what] = 0
    elif kind == "ship":
        village.points += cargo_points(village, rules, what)
        village.goods[what] = max(0, village.goods[what] - rules.hold)
        s.barges -= 1
    elif kind == "build":
        village.goods = [held - due for held, due in zip(village.goods, cost(village, what))]
        village.built.append(what)
        village.points += what.points
        s.yard -= 1
        s.offer.remove(what)
        if s.deck:
            s.offer.append(s.deck.pop())
    else:
        village.goods[what] += 1
        if kind == "reeve":
            s.reeve_free, s.next_lead = False, s.player
    s.placed += 1
    s.player = (s.player + 1) % rules.players
    if s.placed == rules.workers * rules.players:
        end_round(s, rules)


def end_round(s: State, rules: Rules) -> None:
    for village in s.seats:
        village.points += sum(1 for b in village.built if b.effect == Effect.FAME)
    if s.round == rules.rounds:
        totals = [score(s, rules, seat) for seat in range(rules.players)]
        for seat, total in enumerate(totals):
            if total == max(totals):
                declare_winner(s, seat)
        return
    for good in Good:
        s.piles[good] += rules.growth[good]
        for village in s.seats:
            village.goods[good] += owned(village, Effect.INCOME, good)
    s.round += 1
    s.player, s.next_lead = s.next_lead, (s.next_lead + 1) % rules.players
    s.placed, s.yard, s.barges, s.reeve_free = 0, 3, 2, True


def score(s: State, rules: Rules, seat: int) -> int:
    village = s.seats[seat]
    guilds = sum(1 for b in village.built if b.effect == Effect.GUILD)
    return village.points + guilds * len(village.built) + sum(village.goods) // 4


GAME = Game(
    name="quarry",
    players=(3, 3),
    rules=Rules,
    state=State,
    setup=setup,
    legal=legal,
    apply=apply,
    score=score,
    counts_rounds=True,
)
