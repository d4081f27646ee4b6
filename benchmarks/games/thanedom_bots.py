"""An expert for Thanedom: rules of thumb, with no search."""

from thanedom import MAP, PRIZES, Effect, Ground, beside, joined, lead, marchers, power, spreads_to

from sim import BaseParams, Bot, rule


class Params(BaseParams):
    region: float = rule(0.8, "Weight of a region's prize", 0, 4)
    deed: float = rule(0.4, "Weight of the deed's points", 0, 4)
    link: float = rule(0.4, "Weight of the territories that a holding joins to a hall", 0, 4)
    harm: float = rule(1.2, "Weight of the rival's loss", 0, 4)
    guard: float = rule(0.15, "Share of a territory's value that each of its first guards protects", 0, 1)
    room: float = rule(0.6, "Worth of an empty neighbour", 0, 3)
    thrift: float = rule(0.4, "Reluctance to spend a strong card", 0, 2)


def stake(s, rules, me, name, seat, realm):
    """What it means to a seat to hold a territory, rather than have it empty."""
    place, held = MAP[name], s.land[name].owner == seat
    margin = lead(s, place.region, seat) - (1 if held else 0)
    value = me.region * PRIZES[place.region] * (0.8 if margin in (-1, 0) else 0.3 if margin in (-2, 1) else 0.1)
    friends = beside(s, name, seat)
    if any(other in realm for other in friends):
        value += place.worth
        for other in friends:
            # A neighbour that is cut off, or that hangs on this territory alone.
            if other not in realm or (held and other != realm[0] and len(beside(s, other, seat)) == 1):
                value += me.link * MAP[other].worth
    else:
        value += 0.3 * place.worth
    if seat == me.seat and name == s.thanes[seat].deed:
        value += me.deed * rules.deed_points
    return value


def safety(s, rules, me, name, guards, realms):
    """The worth of having so many guards in a territory: more on the front, and little after the fourth."""
    if name == realms[me.seat][0] or (s.round == rules.years and s.turns_left == 1):
        return 0.05 * guards
    danger = 1.0 if beside(s, name, 1 - me.seat) else 0.5 if MAP[name].ground == Ground.shore else 0.3
    value = stake(s, rules, me, name, me.seat, realms[me.seat])
    return me.guard * danger * value * min(guards, 4) + 0.05 * guards


def entering(s, rules, me, name, warriors, realms):
    """The worth of sending warriors into a territory."""
    here, rival = s.land[name], 1 - me.seat
    guards = here.warriors + here.walls
    if here.owner == me.seat:
        return safety(s, rules, me, name, guards + warriors, realms) - safety(s, rules, me, name, guards, realms)
    value = 0.2 * min(warriors, guards)
    if here.owner == rival and warriors >= guards:
        value += me.harm * stake(s, rules, me, name, rival, realms[rival])
    if warriors > guards:
        value += stake(s, rules, me, name, me.seat, realms[me.seat])
        value += safety(s, rules, me, name, warriors - guards, realms)
        value += me.room * (rules.years - s.round) * len(beside(s, name, None))
    return value


def marching(s, rules, me, card, start, goal, realms):
    here = s.land[start]
    left = safety(s, rules, me, start, here.warriors + here.walls, realms)
    left -= safety(s, rules, me, start, 1 + here.walls, realms)
    return entering(s, rules, me, goal, here.warriors - 1 + power(card, goal), realms) - left


def playing(s, rules, me, card, name, realms):
    here = s.land[name]
    match card.effect:
        case Effect.spread:
            return sum(entering(s, rules, me, other, 1, realms) for other in spreads_to(s, card, name))
        case Effect.assault:
            return entering(s, rules, me, name, power(card, name) + len(beside(s, name, me.seat)), realms)
        case Effect.march:
            return max(marching(s, rules, me, card, start, name, realms) for start in marchers(s, name, me.seat))
        case Effect.sway:
            return entering(s, rules, me, name, 2 * (here.warriors + here.walls), realms)
        case Effect.fortify:
            return entering(s, rules, me, name, power(card, name) + 1, realms)
    return entering(s, rules, me, name, power(card, name), realms)


def strength(s, me, card):
    """How good a card is to hold: settlers while there is room, and fighters later."""
    room = sum(here.owner is None for here in s.land.values()) / len(MAP)
    match card.effect:
        case Effect.spread:
            return card.power * (0.3 + 3.5 * room)
        case Effect.settle:
            return 1.5 + 2.5 * room + 0.2 * card.bonus
        case Effect.assault:
            return 3.5 + 0.8 * card.power + 0.2 * card.bonus - 2 * room
        case Effect.march:
            return 3 + 0.8 * card.power
        case Effect.land:
            return 2 + 0.9 * card.power
        case Effect.sway:
            return 4.5 + card.power - 2 * room
    return 1.0


def worth(s, rules, me, move, realms):
    kind = move[0]
    if kind == "draw":
        return sum(strength(s, me, card) * card.copies for card in rules.cards) / sum(c.copies for c in rules.cards)
    if kind == "take":
        return strength(s, me, move[1])
    if kind == "hall":  # with many rich neighbours
        return MAP[move[1]].worth + sum(1 + MAP[other].worth for other in beside(s, move[1], None))
    if kind == "keep":  # a deed that is safe, or within reach
        here = s.land[move[1]]
        near = len(beside(s, move[1], me.seat)) - 0.5 * len(beside(s, move[1], 1 - me.seat))
        if here.owner == me.seat:
            return 5 + near + 0.5 * (here.warriors + here.walls)
        return near + (2 if here.owner is None else -0.5 * (here.warriors + here.walls))
    if kind == "hide":
        return entering(s, rules, me, move[1], s.playing.power, realms)
    if kind == "from":
        return marching(s, rules, me, s.playing, move[1], s.goal, realms)
    last = s.round == rules.years and s.turns_left <= 2
    price = 0 if last else me.thrift * strength(s, me, move[1])
    if kind == "play":
        return playing(s, rules, me, move[1], move[2], realms) - price
    return (1.0 if kind == "lurk" and s.thanes[me.seat].bows == 0 else 0.0) - price


def choose(s, rules, me, moves, rng):
    realms = [joined(s, seat) for seat in range(2)]
    for index, move in enumerate(moves):
        moves.weigh(index, worth(s, rules, me, move, realms))
    return moves.best(rng)


EXPERT = Bot(name="expert", choose=choose, params=Params)
