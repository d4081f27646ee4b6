"""Rules of thumb for Hogwood: each forager works towards the order that pays best for the days that it takes."""

from hogwood import BESIDE, INNS, STEPS, VILLAGE, Truffle, has_truffle, missing

from sim import BaseParams, Bot, rule


class Params(BaseParams):
    cash: float = rule(1.3, "Worth of a point that is scored today", 0.5, 4.0)
    second: float = rule(0.2, "Weight of the second best order", 0.0, 1.0)
    discount: float = rule(0.77, "What a plan keeps of its worth for each day that it takes", 0.3, 1.0)
    spare: float = rule(1.7, "Worth of any truffle in the basket", 0.0, 8.0)
    guess: float = rule(1.5, "Days lost in looking for a truffle that has not been smelt", 0.0, 6.0)
    scout: float = rule(0.3, "Worth of smelling one more clearing", 0.0, 2.0)
    posted: float = rule(1.0, "Weight of a posted order against a promise", 0.0, 2.0)
    promise_days: int = rule(5, "Days that must be left to draw a promise", 0, 20)


def days_to(rules, start, end):
    """Days to walk somewhere and work there."""
    return max(1, (STEPS[start][end] + rules.stride - 1) // rules.stride)


def days_for(s, rules, me, place, basket, order, dug):
    """Days to fill an order, fetching each truffle that it lacks from the handiest clearing."""
    lacks = missing(basket, order)
    if len(basket) + len(lacks) > rules.basket:
        return 99.0
    scents, inn = s.families[s.player].scents, INNS[order.inn]
    used, days = [dug], 0.0
    while lacks:
        best, least = -1, 99.0
        for spot, truffle in scents.items():
            if truffle in lacks and spot not in used:
                far = days_to(rules, place, spot) + 0.3 * STEPS[spot][inn]
                if far < least:
                    best, least = spot, far
        if best < 0:
            days += len(lacks) * (1 + me.guess)
            break
        days += days_to(rules, place, best)
        lacks.remove(scents[best])
        used.append(best)
        place = best
    return days + days_to(rules, place, inn)


def prospects(s, rules, me, who, place, basket, filled=None, dug=-1):
    """What a forager can hope for after today, from this place with this basket."""
    family, left = s.families[s.player], rules.days - s.round
    partner = family.foragers[1 - who]
    best, second = 0.0, 0.0
    if days_to(rules, place, VILLAGE) <= left:
        best = sum(rules.market[truffle] for truffle in basket) * me.discount ** days_to(rules, place, VILLAGE)
        best *= 1.0 if left <= 3 else 0.3
    for index, order in enumerate(s.posted + family.promises):
        days = days_for(s, rules, me, place, basket, order, dug)
        if order == filled or days > left:
            continue
        worth = order.points * me.posted if index < len(s.posted) else order.points + rules.forfeit
        worth *= me.discount**days
        if not missing(partner.basket, order) and days_to(rules, partner.place, INNS[order.inn]) <= days:
            worth *= 0.3  # the partner will be there first
        if worth > best:
            best, second = worth, best
        elif worth > second:
            second = worth
    spare = sum(1 + 0.2 * truffle for truffle in basket) * me.spare * min(1.0, max(0, left - 1) / 4)
    return best + spare + (me.second * second if left > 2 else 0.0)


def chore_worth(s, rules, me, who, place, action):
    family = s.families[s.player]
    basket, kind = family.foragers[who].basket, action[0]
    if kind == "dig":
        if place in family.scents:
            return prospects(s, rules, me, who, place, [*basket, family.scents[place]], dug=place)
        odds = [count / sum(rules.crop) for count in rules.crop]
        return sum(odds[truffle] * prospects(s, rules, me, who, place, [*basket, truffle]) for truffle in Truffle)
    if kind in ("serve", "honour"):
        order, kept = action[1], list(basket)
        for truffle in order.wants:
            kept.remove(truffle)
        gain = order.points + (rules.forfeit if kind == "honour" else 0)
        return me.cash * gain + prospects(s, rules, me, who, place, kept, filled=order)
    if kind == "hawk":
        return sum(rules.market[truffle] for truffle in basket) + prospects(s, rules, me, who, place, [])
    if kind == "swap":
        return -1.0
    idle = prospects(s, rules, me, who, place, basket)
    if kind == "promise":
        return idle + (1.0 if rules.days - s.round >= me.promise_days else -1.0)
    return idle + 0.1


def walk_worth(s, rules, me, who, place):
    """The best work at the end of a walk, and what the hog would smell there."""
    family = s.families[s.player]
    basket = family.foragers[who].basket
    actions = [("rest",)]
    if has_truffle(s, place) and len(basket) < rules.basket:
        actions.append(("dig",))
    if place == VILLAGE and basket:
        actions.append(("hawk",))
    for kind, orders in (("serve", s.posted), ("honour", family.promises)):
        actions += [(kind, order) for order in orders if INNS[order.inn] == place and not missing(basket, order)]
    fresh = sum(1 for near in BESIDE[place] if has_truffle(s, near) and near not in family.scents)
    return max(chore_worth(s, rules, me, who, place, action) for action in actions) + me.scout * fresh


def choose(s, rules, me, moves, rng):
    for index in range(len(moves)):
        action = moves[index]
        if action[0] == "walk":
            moves.weigh(index, walk_worth(s, rules, me, action[1], action[2]))
        else:
            place = s.families[s.player].foragers[s.working].place
            moves.weigh(index, chore_worth(s, rules, me, s.working, place, action))
    return moves.best(rng)


EXPERT = Bot(name="expert", choose=choose, params=Params)
