"""A written bot for Gavel: work out what a lot adds, turn that into coins, and shade the bid by who is yet to speak."""

from gavel import Rules, State, cabinets, collection_points, suit_counts

from sim import BaseParams, Bot, Moves, Rng, rule


class Params(BaseParams):
    coins: float = rule(0.84, "Coins that a point is worth with an ordinary purse", 0.0, 5.0)
    wealth: float = rule(0.62, "How strongly a full purse raises that", 0.0, 2.0)
    growth: float = rule(0.6, "Points that a piece adds to later pieces of its suit, at the start", 0.0, 5.0)
    spread: float = rule(2.2, "Points for a step toward a cabinet", 0.0, 5.0)
    shade: float = rule(0.74, "Share of its limit that it bids while others are yet to speak", 0.0, 1.5)
    floor: float = rule(-0.8, "Points taken off every piece, to save coins for the best lots", -5.0, 5.0)


def gain(view: State, rules: Rules, me: Params) -> float:
    mine = view.seats[view.player]
    held = mine.bought + mine.heirloom
    after = held + view.lot
    points = float(collection_points(rules, after, mine.client) - collection_points(rules, held, mine.client))
    time = (rules.lots - view.round) / rules.lots
    old, new = suit_counts(held), suit_counts(after)
    for piece in view.lot:
        points += me.growth * time * (1 + (piece.suit == mine.client) + 0.3 * old[piece.suit]) - me.floor * time
        points += 0.4 * sum(1 for later in view.coming if later.suit == piece.suit)
    goal = cabinets(old) + 1
    steps = sum(min(n, goal) for n in new) - sum(min(n, goal) for n in old)
    if cabinets(new) < goal:
        points += me.spread * steps * min(1.0, 3 * time) / goal
    else:
        points -= me.spread * min(1.0, 2 * time)
    return points


def choose(view: State, rules: Rules, me: Params, moves: Moves, rng: Rng) -> tuple:
    purse = view.seats[view.player].coins
    left = rules.lots - view.round
    to_come = rules.stipend * ((rules.lots - 1) // 7 - (view.round - 1) // 7)
    plenty = (purse + to_come + 0.7 * left) / (2.0 * left + 1)
    limit = gain(view, rules, me) * min(float(rules.rate), me.coins * plenty**me.wealth)
    behind = (view.seller - view.player) % rules.players
    if behind == 0:
        offer = view.price + 1
        limit -= view.price // 2 * 0.6
    else:
        richest = max(view.seats[(view.player + step) % rules.players].coins for step in range(1, behind + 1))
        offer = max(view.price + 1, min(richest, purse, rules.top_bid, int(limit * me.shade + 0.5)))
    for index in range(len(moves)):
        kind, price = moves[index]
        moves.weigh(index, 0.0 if kind == "pass" else 1.0 if price == offer and offer <= limit else -1.0)
    return moves.best(rng)


EXPERT = Bot(name="expert", choose=choose, params=Params)
