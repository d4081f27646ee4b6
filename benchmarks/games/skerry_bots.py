"""An expert for Skerry. It follows rules of thumb, and does not search.

- Price everything in points. A coin is worth more early on, while it can still buy something.
- A lot is worth what it adds to the yard and the commissions, plus the income that it has yet to pay.
- Early on, a piece is worth a little more for the hoard or the set that it may lead to.
- On the strand, bid a share of the gap between the best lot and the worst.
- Bid for a crate up to a share of its worth. If it is unseen, be warier, and trust a rival who has passed.
- Sell or swap a piece only for a clear gain.
"""

from statistics import mean

from skerry import WANTS, WEATHER_DIE, Effect, Patron, commission_points, yard_points

from sim import BaseParams, Bot, rule

PATRON_RANK = dict.fromkeys(WANTS, 5) | {Patron.FACTOR: 6, Patron.PILOT: 4, Patron.BANKER: 3, Patron.CURATE: 2}


class Params(BaseParams):
    thrift: float = rule(0.2, "Extra points that a coin is worth at the start", 0.0, 2.0)
    promise: float = rule(1.5, "Extra points that a piece is worth at the start", 0.0, 6.0)
    income: float = rule(1.3, "Weight of income still to come", 0.0, 3.0)
    shade: float = rule(0.28, "Share of the strand's gap that it bids", 0.0, 1.5)
    seen: float = rule(0.9, "Share of a seen crate's worth that it pays", 0.0, 2.0)
    blind: float = rule(0.9, "Share of an average lot's worth that it pays for an unseen crate", 0.0, 2.0)
    doubt: float = rule(0.75, "What is left of that once a rival has passed", 0.0, 1.5)
    banker: float = rule(0.0, "Extra points that a coin is worth with the Banker's commission", 0.0, 0.5)
    spite: float = rule(0.3, "Weight of a rival's loss", 0.0, 1.0)


def time_left(view, rules):
    return (rules.tides - view.round) / rules.tides


def coin_worth(view, rules, me):
    worth = 1 / rules.coins_per_point + me.thrift * time_left(view, rules)
    return worth + me.banker * (Patron.BANKER in view.seats[me.seat].patrons)


def yard_worth(view, rules, me, yard, patrons=()):
    points = yard_points(rules, yard) + sum(commission_points(patron, yard, 0) for patron in patrons)
    pieces = sum(lot.good is not None for lot in yard)
    per_tide = sum(lot.income * (WEATHER_DIE.count(lot.weather) / 6 if lot.weather is not None else 1) for lot in yard)
    coins = per_tide * (rules.tides - view.round + 1)
    return points + pieces * me.promise * time_left(view, rules) + me.income * coins * coin_worth(view, rules, me)


def change(view, rules, me, seat, gain=None, loss=None):
    """What a seat gains by adding one lot to its yard and losing another."""
    islander = view.seats[seat]
    patrons = islander.patrons if seat == me.seat else []
    yard = islander.yard.copy()
    if loss:
        yard.remove(loss)
    if gain:
        yard.append(gain)
    return yard_worth(view, rules, me, yard, patrons) - yard_worth(view, rules, me, islander.yard, patrons)


def lot_worth(view, rules, me, lot):
    coin = coin_worth(view, rules, me)
    effects = {
        Effect.windfall: 7 * coin,
        Effect.levy: 3 * rules.levy * coin,
        Effect.barter: 3 * (1 - time_left(view, rules)),
        Effect.commission: 6,
        Effect.scout: 2 * time_left(view, rules),
    }
    return change(view, rules, me, me.seat, gain=lot) + effects.get(lot.effect, 0)


def crate_limit(view, rules, me):
    if crate := view.seats[me.seat].glimpse:
        worth = me.seen * lot_worth(view, rules, me, crate)
    else:
        worth = me.blind * mean(lot_worth(view, rules, me, lot) for lot in rules.lots)
        if len(view.auction.bidders) < rules.players:
            worth *= me.doubt
    return worth / coin_worth(view, rules, me)


def choose(view, rules, me, moves, rng):
    kinds = {move[0] for move in moves}
    if "bid" in kinds:
        worst, *_, best = sorted(lot_worth(view, rules, me, lot) for lot in view.strand)
        target = me.shade * (best - worst) / coin_worth(view, rules, me)
        return min(moves, key=lambda move: abs(move[1] - target))
    if "raise" in kinds:
        cheapest = min(move for move in moves if move[0] == "raise")
        return cheapest if cheapest[1] <= crate_limit(view, rules, me) else ("pass",)

    rivals = [seat for seat in range(rules.players) if seat != me.seat]
    for index, move in enumerate(moves):
        match move:
            case ("take", lot):
                denied = mean(change(view, rules, me, rival, gain=lot) for rival in rivals)
                worth = lot_worth(view, rules, me, lot) + me.spite * denied
            case ("sell", lot):
                worth = rules.fair_price * coin_worth(view, rules, me) + change(view, rules, me, me.seat, loss=lot)
            case ("swap", mine, rival, theirs):
                worth = change(view, rules, me, me.seat, gain=theirs, loss=mine)
                worth -= me.spite * change(view, rules, me, rival, gain=mine, loss=theirs)
            case ("serve", patron):
                mine = view.seats[me.seat]
                worth = commission_points(patron, mine.yard, mine.coins) + PATRON_RANK[patron] * time_left(view, rules)
            case _:
                worth = 0
        moves.weigh(index, worth)
    return moves.best(rng)


EXPERT = Bot(name="expert", choose=choose, params=Params)
