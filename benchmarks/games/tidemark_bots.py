"""An expert for Tidemark. It follows rules of thumb, and does not search.

1. Take a hex every turn, best of all one that wins or ties a shire, or serves your ambition.
2. Do not pile into a shire that is already safe, and mind the marshes when the tide is near.
3. March with the whole stack, towards open land, but leave a guard where a rival is near.
4. Raise settlers where they can move on next, or where they are threatened.
5. Attack when the odds are good, and commit a card only if it changes them enough.
6. Spend the whole hand by the end.
"""

from tidemark import (
    COAST,
    HOMES,
    NEIGHBOURS,
    SHIRES,
    Ambition,
    Effect,
    Terrain,
    cover,
    holdings,
    progress,
    shire_value,
)

from sim import BaseParams, Bot, rule


class Params(BaseParams):
    land: float = rule(1.0, "Worth of any hex", 0, 5)
    shire: float = rule(1.0, "Weight of the contest for a shire", 0, 5)
    ambition: float = rule(1.5, "Worth of a step towards the ambition", 0, 8)
    flood: float = rule(0.3, "Discount on a lone settler in a marsh just before a tide", 0, 1)
    reach: float = rule(0.22, "Weight of what a stack can take next", 0, 2)
    guard: float = rule(0.3, "Weight of keeping a threatened hex", 0, 2)
    attack: float = rule(1.1, "Weight of what the rival loses with a hex", 0, 3)
    settler: float = rule(0.8, "Worth of a settler", 0, 4)
    card: float = rule(1.44, "Worth of keeping a card", 0, 4)
    bluff: float = rule(1.0, "Might expected from a rival who has cards", 0, 3)


FAVOURITE = {Ambition.FOWLER: Terrain.MARSH, Ambition.FORESTER: Terrain.WOOD, Ambition.SHEPHERD: Terrain.MEADOW}
EASE = {
    Ambition.FORESTER: 6,
    Ambition.WANDERER: 5,
    Ambition.MARINER: 4,
    Ambition.WARLORD: 3,
    Ambition.SHEPHERD: 2,
    Ambition.FOWLER: 1,
}
# How much one more hex matters in a shire, by the lead without it.
SWING = {-2: 0.35, -1: 0.9, 0: 1.0, 1: 0.3, 2: 0.1}


def rounds_left(view, rules):
    return rules.tides * rules.tide_every - view.round


def hex_worths(view, rules, me):
    """What each hex is worth to take, or to keep if it is ours."""
    ambition = view.clans[me.seat].ambition
    have, need = progress(view, me.seat, ambition)
    keen = have <= need and need - have <= 2 * (rounds_left(view, rules) + 1)
    worths = {}
    for name, hexes in SHIRES.items():
        owners = [view.board[at].owner for at in hexes]
        mine, theirs = owners.count(me.seat), owners.count(1 - me.seat)
        for at, owner in zip(hexes, owners):
            others = mine - (owner == me.seat)
            swing = SWING.get(others - theirs, 0.05)
            if owner == 1 - me.seat:
                swing += me.attack * SWING.get(others - theirs + 1, 0.05)
            serves = (
                FAVOURITE.get(ambition) == view.terrain[at]
                or (ambition is Ambition.MARINER and at in COAST)
                or (ambition is Ambition.WANDERER and others == 0)
                or (ambition is Ambition.WARLORD and owner == 1 - me.seat)
            )
            worths[at] = me.land + me.shire * swing * shire_value(rules, name)
            if keen and serves:
                worths[at] += me.ambition * (1 if have < need else 0.4)
    return worths


def odds(rules, edge):
    """The attacker's chance, given its lead in strength before the dice."""
    return min(1.0, max(0.0, 0.5 + (edge - 0.5) * 0.8 / rules.die))


def standing(view, rules, me, worths, at, settlers):
    """The worth of holding a hex with this many settlers."""
    tile = view.board[at]
    worth = worths[at]
    if settlers == 1 and view.terrain[at] is Terrain.MARSH and not tile.dyke:
        worth *= 1 - me.flood / (1 + -view.round % rules.tide_every)
    threat, prospect = 0, 0.0
    for near in NEIGHBOURS[at]:
        other = view.board[near]
        if other.owner is None:
            prospect = max(prospect, worths[near])
        elif other.owner != me.seat:
            threat = max(threat, other.settlers)
            if near not in HOMES:
                edge = settlers - 1 - other.settlers - cover(view, near)
                prospect = max(prospect, worths[near] * odds(rules, edge))
    if threat and at not in HOMES:
        worth -= me.guard * worths[at] * odds(rules, threat - settlers - cover(view, at))
    return worth + me.reach * prospect * (settlers - 1) ** 0.7


def change(view, rules, me, worths, at, count):
    """The gain from adding settlers to a hex that is ours or empty."""
    now = view.board[at].settlers
    before = standing(view, rules, me, worths, at, now) if now else 0.0
    return standing(view, rules, me, worths, at, now + count) - before


def march_worth(view, rules, me, worths, source, target, force):
    there = view.board[target]
    left = change(view, rules, me, worths, source, -force)
    if there.owner != 1 - me.seat:
        return left + change(view, rules, me, worths, target, force)
    might = max((card.might for card in view.clans[me.seat].hand), default=0)
    chance = odds(rules, force + might - there.settlers - cover(view, target) - rival_might(view, me))
    won = left + standing(view, rules, me, worths, target, max(1, force - there.settlers // 2))
    return chance * (won + me.settler * ((there.settlers + 1) // 2)) - (1 - chance) * me.settler


def rival_might(view, me):
    return me.bluff if view.clans[1 - me.seat].hand else 0.0


def play_worth(view, rules, me, worths, card, at):
    match card.effect:
        case Effect.SETTLE | Effect.MUSTER | Effect.FERRY:
            return change(view, rules, me, worths, at, card.power) + me.settler * card.power
        case Effect.DYKE:
            wet = view.terrain[at] is Terrain.MARSH
            return change(view, rules, me, worths, at, card.power) + me.settler * card.power + wet * me.flood
        case Effect.FEVER:
            return me.settler * min(card.power, view.board[at].settlers - 1)
        case Effect.CONVERT:
            return worths[at] + 2 * me.settler
        case Effect.STRIDE:
            spare = sum(view.board[own].settlers - 1 for own in holdings(view, me.seat))
            return me.land + me.shire if spare > 1 else 0.0
        case Effect.TRADE:
            return me.card * card.power if rounds_left(view, rules) else 0.0
        case _:
            return float(card.power)


def battle_worth(view, rules, me, worths, might):
    battle = view.battle
    tile = view.board[battle.target]
    edge = battle.force - tile.settlers - cover(view, battle.target)
    stake = worths[battle.target] + 2 * me.settler
    if battle.attacker == me.seat:
        return stake * odds(rules, edge + might - rival_might(view, me))
    return stake * (1 - odds(rules, edge + me.bluff - might))


def choose(view, rules, me, moves, rng):
    if view.clans[me.seat].ambition is None:
        return max(moves, key=lambda move: EASE[move[1]])
    worths = hex_worths(view, rules, me)
    card_cost = me.card * min(1.0, rounds_left(view, rules) / 3)
    for index, move in enumerate(moves):
        match move:
            case ("grow", at):
                worth = change(view, rules, me, worths, at, 1)
            case ("march", source, target, force):
                worth = march_worth(view, rules, me, worths, source, target, force)
            case ("play", card, at):
                worth = play_worth(view, rules, me, worths, card, at) - card_cost
            case ("commit", card):
                worth = battle_worth(view, rules, me, worths, card.might) - card_cost
            case ("hold",):
                worth = battle_worth(view, rules, me, worths, 0)
            case _:
                worth = 0.0
        moves.weigh(index, worth)
    return moves.best(rng)


EXPERT = Bot(name="expert", choose=choose, params=Params)
