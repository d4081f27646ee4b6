"""Kiln by rules of thumb: price every good, work towards the contracts in hand, build early."""

from kiln import BUILDINGS, CONTRACTS, PILES, PRICES, RECIPES, WARES, total

from sim import BaseParams, Bot, rule


class Params(BaseParams):
    raw: float = rule(0.72, "Points that a raw good is worth early on", 0.0, 3.0)
    ware: float = rule(1.0, "How much spare wares are worth early on", 0.0, 3.0)
    ready: float = rule(0.6, "Share of a contract's profit that counts before it is fired", 0.0, 1.0)
    hope: float = rule(0.39, "Share of it that counts before its goods are gathered", 0.0, 1.0)
    income: float = rule(0.9, "Faith in future income", 0.0, 3.0)
    worker: float = rule(1.8, "Points that one more placement is worth", 0.0, 6.0)
    plan: float = rule(0.3, "Weight of the best building that is nearly paid for", 0.0, 1.0)
    glut: int = rule(4, "Raw goods of a kind beyond which more are worth little", 1, 20)


def prices(left, me):
    """What goods are worth with `left` rounds to come after this one."""
    early = min(1.0, left / 3)
    raw = me.raw * (0.3 + 0.7 * early)
    return {
        "clay": raw,
        "wood": raw * 1.2,
        "sand": raw * 1.1,
        "coin": 0.33 + 0.15 * early,
        "brick": 0.2 + early * me.ware,
        "pot": 1 + 0.9 * early * me.ware,
        "glass": 1 + 1.1 * early * me.ware,
    }


def building_worth(name, player, left, price, me):
    card = BUILDINGS[name]
    worth = card["points"]
    worth += sum(price[good] * n for good, n in card.get("income", {}).items()) * (left + 0.5) * me.income
    if "bonus" in card:
        worth += price[card["bonus"][1]] * left * 0.4 * me.income
    worth += card.get("batch", 0) * left * 0.2 + card.get("workers", 0) * left * me.worker
    per = card.get("per")
    if per == "building":
        worth += len(player.buildings) + 1 + 0.7 * left
    elif per == "contract":
        worth += len(player.filled) + 0.5 + 0.5 * left
    elif per == "ware":
        worth += 2 + 0.3 * left
    return worth + ("Guild Hall" in player.buildings)


def position(goods, contracts, wanted, left, workers, price, rules, me):
    """The worth of a stock of goods, with the contracts that it goes towards."""
    stock = dict(goods)
    worth = 0.0
    time = workers + 3 * left  # placements still to come
    for name in sorted(contracts, key=lambda name: -CONTRACTS[name]["points"]):
        card = CONTRACTS[name]
        reward = card["points"] + card["coins"] * price["coin"]
        profit = max(0.5, reward - sum(price[good] * n for good, n in card["needs"].items()))
        size, unfired, short, used = 0, 0, 0, 0.0
        spare = dict(stock)
        for good, n in card["needs"].items():
            have = min(n, spare[good])
            spare[good] -= have
            used += have * price[good]
            if good in RECIPES:
                for part, each in RECIPES[good].items():
                    got = min((n - have) * each, spare[part])
                    spare[part] -= got
                    used += got * price[part]
                    size += n * each
                    unfired += (n - have) * each
                    short += (n - have) * each - got
            else:
                size += n
                short += n - have
        if unfired and spare["wood"] == 0:
            short += 1
            size += 1
        if not unfired and not short:
            worth += reward
            stock = spare
        elif time >= (unfired > 0) + (short + 2) // 3:
            share = me.ready + (0.85 - me.ready) * (1 - unfired / size) - (me.ready - me.hope) * short / size
            worth += used + profit * share * min(1.0, time / (1 + short))
            stock = spare
    for good, n in stock.items():
        if time == 0:
            worth += n if good in ("pot", "glass") else n / 3 if good == "coin" else 0
        else:
            worth += price[good] * (
                min(n, me.glut) + (0.7 if good in ("pot", "glass", "coin") else 0.3) * max(0, n - me.glut)
            )
    if stock["wood"] and time:
        worth += 0.4
    worth -= 1.5 * max(0, rules.wage - goods["coin"])
    best = 0.0
    for name, profit in wanted:
        short = sum(max(0, n - stock[good]) for good, n in BUILDINGS[name]["cost"].items())
        best = max(best, profit / (1 + short))
    return worth + (me.plan * best if time else 0.0)


def fired(goods, load, fuel):
    after = dict(goods)
    after["wood"] -= fuel
    for ware, n in zip(WARES, load):
        after[ware] += n
        for good, each in RECIPES[ware].items():
            after[good] -= each * n
    return after


def choose(s, rules, me, moves, rng):
    player = s.seats[s.player]
    left = rules.rounds - s.round
    price = prices(left, me)
    goods = {good: player.goods[good] for good in price}
    wanted = []
    for name in s.offer:
        cost = sum(price[good] * n for good, n in BUILDINGS[name]["cost"].items())
        wanted.append((name, building_worth(name, player, left, price, me) - cost))

    def judge(after, contracts):
        return position(after, contracts, wanted, left, player.workers, price, rules, me)

    def fill_kiln(fuel):  # add the most useful ware, one at a time
        load, best = [0, 0, 0], -99.0
        for _ in range(rules.batch + total(player, "batch")):
            step, top = None, -99.0
            for i in range(3):
                after = fired(goods, [n + (j == i) for j, n in enumerate(load)], fuel)
                if min(after.values()) >= 0:
                    worth = judge(after, player.contracts)
                    if worth > top:
                        step, top = i, worth
            if step is None:
                break
            load[step] += 1
            best = max(best, top)
        return best

    for index, move in enumerate(moves):
        after, contracts, extra = dict(goods), player.contracts, 0.0
        match move:
            case ("deliver", name):
                moves.weigh(index, 1000 + CONTRACTS[name]["points"])
                continue
            case ("kiln", fuel):
                moves.weigh(index, fill_kiln(fuel))
                continue
            case ("fire", *load):
                after = fired(goods, load, 2 if "kiln" in s.taken else 1)
            case ("odd_jobs",):
                after["coin"] += 2
            case ("gather", space):
                after[PILES[space][0]] += s.piles[space]
            case ("build", name):
                for good, n in BUILDINGS[name]["cost"].items():
                    after[good] -= n
                extra = building_worth(name, player, left, price, me)
            case ("sign", name):
                after["coin"] += 1
                contracts = [*contracts, name]
            case ("sell", ware):
                n = min(3, after[ware])
                after[ware] -= n
                after["coin"] += n * PRICES[ware] + 1
            case ("buy", good):
                after["coin"] -= 2
                after[good] += 3
        moves.weigh(index, judge(after, contracts) + extra)
    return moves.best(rng)


EXPERT = Bot(name="expert", choose=choose, params=Params)
