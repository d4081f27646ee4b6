"""A written bot for Quarry: put a price on goods and on effects, and gather toward the plans that pay best."""

from quarry import Building, Effect, Good, Rules, State, Village, cargo_points, cost, owned

from sim import BaseParams, Bot, Moves, Rng, rule

PRICES = (0.8, 0.9, 1.3, 1.8)


class Params(BaseParams):
    goods: float = rule(0.92, "Points that a plain good is worth while there is time to use it", 0.0, 3.0)
    engine: float = rule(1.15, "Weight of lasting effects", 0.0, 3.0)
    aim: float = rule(0.7, "Share of a plan's profit that counts once it can be paid for", 0.0, 2.0)
    reach: float = rule(0.45, "Share of that which is left for each trip that is still needed", 0.0, 1.0)
    lead: float = rule(1.2, "Points that the lead is worth", 0.0, 5.0)
    glut: float = rule(0.55, "Worth of a good beyond the fifth of its kind, as a share", 0.0, 1.0)


def worth(view: State, rules: Rules, me: Params, mine: Village, plan: Building) -> float:
    left = rules.rounds - view.round
    lasting = 0.0
    if plan.effect == Effect.INCOME:
        lasting = left * PRICES[plan.good]
    elif plan.effect == Effect.TOOL:
        lasting = 0.9 * left * PRICES[plan.good]
    elif plan.effect == Effect.SAVING:
        lasting = left * (0.3 if plan.good == Good.IRON else 0.5) * PRICES[plan.good]
    elif plan.effect == Effect.TRADE:
        supply = owned(mine, Effect.INCOME, plan.good) + owned(mine, Effect.TOOL, plan.good)
        lasting = 0.4 * (mine.goods[plan.good] + left * (supply + rules.growth[plan.good] / 3))
    sure = float(plan.points + sum(1 for b in mine.built if b.effect == Effect.GUILD))
    if plan.effect == Effect.FAME:
        sure += left + 1
    elif plan.effect == Effect.GUILD:
        sure += len(mine.built) + 1 + 0.7 * left
    return sure + me.engine * lasting


def choose(view: State, rules: Rules, me: Params, moves: Moves, rng: Rng) -> tuple:
    mine = view.seats[view.player]
    turns = (rules.rounds - view.round + 1) * rules.workers - view.placed // rules.players - 1
    fade = min(1.0, turns / 4)
    prices = [0.25 + fade * (me.goods * PRICES[g] + 0.5 * owned(mine, Effect.TRADE, g) - 0.25) for g in range(4)]
    dues = [cost(mine, plan) for plan in view.offer]
    worths = [worth(view, rules, me, mine, plan) for plan in view.offer]
    for index in range(len(moves)):
        kind, what = moves[index]
        goods, weight, built = list(mine.goods), 0.0, -1
        if kind == "gather":
            goods[what] += view.piles[what] + 2 * owned(mine, Effect.TOOL, what)
        elif kind == "ship":
            weight, goods[what] = cargo_points(mine, rules, what), max(0, goods[what] - rules.hold)
        elif kind == "build":
            built = view.offer.index(what)
            weight, goods = worths[built], [held - due for held, due in zip(goods, dues[built])]
        else:
            goods[what] += 1
            if kind == "reeve" and view.round < rules.rounds:
                weight = me.lead * (0.5 if view.next_lead == view.player else 1.0)
        weight += sum(prices[g] * (min(5, goods[g]) + me.glut * max(0, goods[g] - 5)) for g in range(4))
        hopes = [0.0, 0.0]
        for at, due in enumerate(dues):
            trips = sum((max(0, due[g] - goods[g]) + rules.growth[g]) // (rules.growth[g] + 1) for g in range(4))
            lack = sum(max(0, due[g] - goods[g]) for g in range(4))
            if at != built and trips < turns:
                profit = worths[at] - sum(due[g] * prices[g] for g in range(4))
                hopes.append(profit * me.reach ** (0.7 * trips + 0.2 * lack))
        if turns > 0 and (view.barges > 0 or view.round < rules.rounds):
            for g in range(4):
                rate = rules.freight[g] / 2 + owned(mine, Effect.TRADE, g)
                hopes.append(min(rules.hold, goods[g]) * (rate - prices[g]) * (goods[g] >= 2))
        hopes.sort()
        moves.weigh(index, weight + me.aim * (hopes[-1] + 0.35 * hopes[-2] * (turns > 1)))
    return moves.best(rng)


EXPERT = Bot(name="expert", choose=choose, params=Params)
