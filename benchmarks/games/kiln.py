"""Kiln: two potteries send workers round a river town, build workshops and fill contracts.

Each round the players take turns to place a worker on a free space. After the last worker, buildings
produce, and each worker is paid. The most points after eight rounds wins.
"""

from collections import Counter
from dataclasses import dataclass, field

from sim import Ask, BaseRules, BaseState, Game, Hidden, Private, Public, declare_winner, rule

GOODS = ["clay", "wood", "sand", "coin", "brick", "pot", "glass"]
WARES = ["brick", "pot", "glass"]
RECIPES = {"brick": {"clay": 1}, "pot": {"clay": 2}, "glass": {"sand": 2}}
PRICES = {"brick": 1, "pot": 3, "glass": 4}
PILES = {"pit": ("clay", 3), "forest": ("wood", 2), "dunes": ("sand", 2), "ditch": ("clay", 1)}

# income: goods in each round; bonus: an extra good at a space; per: points at the end for each thing
BUILDINGS = {
    "Clay Shed": {"cost": {"wood": 2}, "points": 1, "income": {"clay": 1}},
    "Coppice": {"cost": {"coin": 2, "clay": 1}, "points": 1, "income": {"wood": 1}},
    "Sand Sieve": {"cost": {"wood": 1, "brick": 1}, "points": 1, "income": {"sand": 1}},
    "Toll Gate": {"cost": {"brick": 2}, "points": 2, "income": {"coin": 1}},
    "Deep Quarry": {"cost": {"wood": 3, "coin": 2}, "points": 1, "income": {"clay": 2}},
    "Brickyard": {"cost": {"wood": 2, "clay": 2}, "points": 2, "income": {"brick": 1}},
    "Wheel Room": {"cost": {"brick": 3, "wood": 2}, "points": 1, "income": {"pot": 1}},
    "Glasshouse": {"cost": {"brick": 3, "sand": 2, "coin": 2}, "points": 2, "income": {"glass": 1}},
    "Inn": {"cost": {"brick": 2, "wood": 2, "pot": 1}, "points": 3, "income": {"coin": 2}},
    "Barrow Store": {"cost": {"wood": 1}, "points": 1, "bonus": ("pit", "clay")},
    "Saw Bench": {"cost": {"coin": 2}, "points": 1, "bonus": ("forest", "wood")},
    "Mule Stable": {"cost": {"wood": 1, "coin": 1}, "points": 2, "bonus": ("dunes", "sand")},
    "Ash Bin": {"cost": {"clay": 2}, "points": 1, "bonus": ("kiln", "brick")},
    "Striped Stall": {"cost": {"wood": 1, "pot": 1}, "points": 3, "bonus": ("market", "coin")},
    "Tall Chimney": {"cost": {"brick": 2}, "points": 2, "batch": 1},
    "Twin Oven": {"cost": {"brick": 3, "coin": 2}, "points": 3, "batch": 2},
    "Bunkhouse": {"cost": {"brick": 3, "wood": 3, "coin": 2}, "points": 0, "workers": 1},
    "Guild Hall": {"cost": {"brick": 4, "glass": 1}, "points": 3, "per": "building"},
    "Counting House": {"cost": {"brick": 2, "coin": 4}, "points": 3, "per": "contract"},
    "Showroom": {"cost": {"wood": 2, "glass": 1}, "points": 4, "per": "ware"},
    "Clock Tower": {"cost": {"brick": 5, "glass": 1}, "points": 11},
    "Tiled Fountain": {"cost": {"brick": 2, "pot": 1, "coin": 2}, "points": 7},
}

CONTRACTS = {
    "Garden Wall": {"needs": {"brick": 3}, "points": 4, "coins": 1},
    "Sluice Lining": {"needs": {"brick": 4, "sand": 1}, "points": 6, "coins": 2},
    "Town Bridge": {"needs": {"brick": 6, "wood": 2}, "points": 11, "coins": 1},
    "Soup Bowls": {"needs": {"pot": 1}, "points": 2, "coins": 2},
    "Pickle Jars": {"needs": {"pot": 2}, "points": 6, "coins": 1},
    "Wedding Service": {"needs": {"pot": 3}, "points": 10, "coins": 0},
    "Barge Cargo": {"needs": {"pot": 4, "wood": 1}, "points": 13, "coins": 3},
    "Spectacles": {"needs": {"glass": 1}, "points": 3, "coins": 2},
    "Street Lamps": {"needs": {"glass": 2}, "points": 7, "coins": 2},
    "Rose Window": {"needs": {"glass": 3}, "points": 12, "coins": 0},
    "Apothecary": {"needs": {"pot": 1, "glass": 1}, "points": 6, "coins": 2},
    "Bakehouse": {"needs": {"brick": 2, "pot": 1}, "points": 5, "coins": 2},
    "Lighthouse": {"needs": {"brick": 3, "glass": 2}, "points": 12, "coins": 1},
    "Bath House": {"needs": {"brick": 2, "pot": 2, "glass": 1}, "points": 13, "coins": 1},
    "Orangery": {"needs": {"wood": 2, "glass": 1, "pot": 1}, "points": 9, "coins": 0},
    "Sculptor's Order": {"needs": {"clay": 4}, "points": 3, "coins": 2},
}


class Rules(BaseRules):
    rounds: int = rule(8, "Rounds in a game", 3, 12)
    workers: int = rule(3, "Workers at the start", 2, 4)
    batch: int = rule(4, "Wares in one firing", 1, 8)
    wage: int = rule(1, "Coins paid at the end of each round", 0, 3)
    offer: int = rule(4, "Buildings on offer", 2, 6)
    hand_limit: int = rule(3, "Open contracts that a player may hold", 1, 5)


@dataclass
class Player:
    goods: Counter = field(default_factory=Counter)
    buildings: list[str] = field(default_factory=list)
    contracts: Private[list[str]] = field(default_factory=list)
    filled: list[str] = field(default_factory=list)
    workers: int = 0
    debts: int = 0


class State(BaseState):
    building_deck: Hidden[list[str]]
    contract_deck: Hidden[list[str]]
    offer: Public[list[str]]
    notices: Public[list[str]]
    piles: dict[str, int]
    taken: dict[str, int]  # space -> seat
    first: int
    seats: list[Player]


def can_pay(goods, cost):
    return all(goods[good] >= n for good, n in cost.items())


def total(player, key):
    return sum(BUILDINGS[name].get(key, 0) for name in player.buildings)


def firings(player, rules):
    """Every load that the player could fire, as (bricks, pots, glass)."""
    room = rules.batch + total(player, "batch")
    clay, sand = player.goods["clay"], player.goods["sand"]
    loads = []
    for glass in range(min(room, sand // 2) + 1):
        for pots in range(min(room - glass, clay // 2) + 1):
            for bricks in range(min(room - glass - pots, clay - 2 * pots) + 1):
                if bricks + pots + glass:
                    loads.append((bricks, pots, glass))
    return loads


def options(s, rules, me):
    found = [("odd_jobs",)]
    found += [("gather", space) for space in PILES if space not in s.taken]
    if not ("kiln" in s.taken and "old kiln" in s.taken):
        fuel = 2 if "kiln" in s.taken else 1
        if me.goods["wood"] >= fuel and firings(me, rules):
            found.append(("kiln", fuel))
    if "mason" not in s.taken or "joiner" not in s.taken:
        found += [("build", name) for name in s.offer if can_pay(me.goods, BUILDINGS[name]["cost"])]
    if "hall" not in s.taken and len(me.contracts) < rules.hand_limit:
        found += [("sign", name) for name in s.notices]
    if "market" not in s.taken:
        found += [("sell", ware) for ware in WARES if me.goods[ware]]
        if me.goods["coin"] >= 2:
            found += [("buy", good) for good in ("clay", "wood", "sand")]
    return found


def occupy(s, seat, space):
    s.taken[space] = seat
    me = s.seats[seat]
    for name in me.buildings:
        bonus = BUILDINGS[name].get("bonus")
        if bonus and bonus[0] in space:
            me.goods[bonus[1]] += 1


def turn(s, rules, seat):
    me = s.seats[seat]
    me.workers -= 1
    action = yield Ask(seat, options(s, rules, me))
    match action:
        case ("odd_jobs",):
            me.goods["coin"] += 2
        case ("gather", space):
            occupy(s, seat, space)
            me.goods[PILES[space][0]] += s.piles[space]
            s.piles[space] = 0
        case ("kiln", fuel):
            _, *load = yield Ask(seat, [("fire", *load) for load in firings(me, rules)])
            me.goods["wood"] -= fuel
            for ware, n in zip(WARES, load):
                me.goods[ware] += n
                for good, each in RECIPES[ware].items():
                    me.goods[good] -= each * n
            occupy(s, seat, "kiln" if fuel == 1 else "old kiln")
        case ("build", name):
            occupy(s, seat, "joiner" if "mason" in s.taken else "mason")
            me.goods.subtract(BUILDINGS[name]["cost"])
            s.offer.remove(name)
            me.buildings.append(name)
        case ("sign", name):
            occupy(s, seat, "hall")
            s.notices.remove(name)
            me.contracts.append(name)
            me.goods["coin"] += 1
            s.first = seat
        case ("sell", ware):
            occupy(s, seat, "market")
            n = min(3, me.goods[ware])
            me.goods[ware] -= n
            me.goods["coin"] += n * PRICES[ware] + 1
        case ("buy", good):
            occupy(s, seat, "market")
            me.goods["coin"] -= 2
            me.goods[good] += 3


def deliver(s, seat):
    me = s.seats[seat]
    while True:  # both are always asked, so that being asked tells nothing
        ready = [name for name in me.contracts if can_pay(me.goods, CONTRACTS[name]["needs"])]
        action = yield Ask(seat, [("done",)] + [("deliver", name) for name in ready])
        if action[0] == "done":
            return
        contract = CONTRACTS[action[1]]
        me.goods.subtract(contract["needs"])
        me.goods["coin"] += contract["coins"]
        me.contracts.remove(action[1])
        me.filled.append(action[1])


def refill(row, deck, size):
    while len(row) < size and deck:
        row.append(deck.pop())


def play(s, rules, rng):
    s.building_deck = list(BUILDINGS)
    s.contract_deck = list(CONTRACTS)
    rng.shuffle(s.building_deck)
    rng.shuffle(s.contract_deck)
    s.piles = dict.fromkeys(PILES, 0)
    for seat in range(2):
        goods = Counter(coin=3 + seat, wood=1, clay=1)
        s.seats.append(Player(goods, contracts=[s.contract_deck.pop(), s.contract_deck.pop()]))
    for number in range(1, rules.rounds + 1):
        s.round = number
        s.taken.clear()
        refill(s.offer, s.building_deck, rules.offer)
        refill(s.notices, s.contract_deck, 3)
        for space, (_, n) in PILES.items():
            s.piles[space] += n
        for player in s.seats:
            player.workers = rules.workers + total(player, "workers")
        seat = s.first
        s.first = 1 - seat
        while any(player.workers for player in s.seats):
            if s.seats[seat].workers:
                yield from turn(s, rules, seat)
            seat = 1 - seat
        for seat, player in enumerate(s.seats):
            for name in player.buildings:
                player.goods.update(BUILDINGS[name].get("income", {}))
            yield from deliver(s, seat)
            paid = min(rules.wage, player.goods["coin"])
            player.goods["coin"] -= paid
            player.debts += rules.wage - paid
        if len(s.offer) == rules.offer:
            s.offer.pop(0)
    scores = [score(s, rules, seat) for seat in range(2)]
    for seat in range(2):
        if scores[seat] == max(scores):
            declare_winner(s, seat)


def score(s, rules, seat):
    me = s.seats[seat]
    counts = {"building": len(me.buildings), "contract": len(me.filled), "ware": me.goods["pot"] + me.goods["glass"]}
    points = total(me, "points") + sum(CONTRACTS[name]["points"] for name in me.filled)
    points += sum(counts[BUILDINGS[name]["per"]] for name in me.buildings if "per" in BUILDINGS[name])
    return points + counts["ware"] + me.goods["coin"] // 3 - 2 * me.debts


GAME = Game(name="kiln", players=(2, 2), rules=Rules, state=State, play=play, score=score)
