"""expert: plays the card that most improves the fights at the fords, less a price for the gold and the card.

It reads only the numbers on the cards. All values are in walls.
"""

from fords import FORDS, Skill, blow, change_fords

from sim import BaseParams, Bot, rule


class Params(BaseParams):
    horizon: int = rule(5, "Rounds for which each ford's fight is followed", 1, 10)
    fade: int = rule(65, "Percent that a round counts for, against the one before", 10, 100)
    body: int = rule(70, "Hundredths of a wall for each point of attack and health, in each round it stands", 0, 200)
    gold: int = rule(280, "Hundredths of a wall for one gold, when gold is short", 0, 600)
    card: int = rule(300, "Hundredths of a wall for a card drawn", 0, 1500)
    hold: int = rule(300, "Hundredths of a wall for keeping a card in hand", 0, 1500)
    danger: int = rule(30, "How much dearer walls become as a keep runs low", 0, 300)


def presence(unit, health, me):
    """What a standing unit is worth in one round, apart from its strike."""
    size = unit.attack + health + unit.card.armour * 2
    return (size * me.body / 2 + unit.card.income * me.gold) / 100


def fight(unit, foe, me):
    """Follow one ford with no more cards played: (its value, damage to their keep now, damage to mine next turn)."""
    health = 0 if unit is None else unit.health
    foe_health = 0 if foe is None else foe.health
    value, weight, dealt, taken = 0.0, 1.0, 0, 0
    for step in range(me.horizon):
        if health > 0 and (step or unit.ready):
            to_foe, to_keep = blow(unit, foe, foe_health)
            foe_health -= to_foe
            if step == 0:
                dealt = to_keep
            else:
                value += weight * to_keep
        if foe_health > 0:
            to_unit, to_keep = blow(foe, unit, health)
            health -= to_unit
            value -= weight * presence(foe, foe_health, me)
            if step == 0:
                taken = to_keep
            else:
                value -= weight * to_keep
        if health > 0:
            value += weight * presence(unit, health, me)
        weight *= me.fade / 100
    return value, dealt, taken


def judge(mine, theirs, walls, rival_walls, me):
    total = 0.0
    for ford in range(FORDS):
        value, dealt, taken = fight(mine[ford], theirs[ford], me)
        total += value
        rival_walls -= dealt
        walls -= taken
    if rival_walls <= 0:
        return 1000.0
    total += walls - rival_walls + me.danger / (rival_walls + 2) - me.danger / (max(walls, 0) + 2)
    return total - 100 + 3 * walls if walls <= 0 else total


def gains(s, rules, me, moves):
    """What each move gains over striking at once."""
    player, rival = s.seats[s.player], s.seats[1 - s.player]
    now = judge(player.fords, rival.fords, player.walls, rival.walls, me)
    # Gold is dear while the hand costs more than the purse can pay, and free if it would overflow.
    need = sum(card.cost for card in player.hand)
    price = me.gold / 100 * min(1.3, need / (player.gold + rules.income))
    spare = max(0, player.gold + rules.income - rules.purse)
    found = []
    for move in moves:
        if move[0] == "strike":
            found.append(0.0)
            continue
        card = move[1]
        mine, theirs = list(player.fords), list(rival.fords)
        change_fords(mine, theirs, card, move[2])
        gain = judge(mine, theirs, player.walls + card.repair, rival.walls - card.raze, me) - now
        gain += card.draw * me.card / 100 * 6 / (3 + len(player.hand))
        if not card.health:  # a spell on a keep does as much later, so the gold goes to the fords first
            gain -= 0.6 * card.raze + 0.2 * card.repair
        if card.skill == Skill.siege:  # it never clears its ford, which costs more than a short look ahead shows
            gain -= 0.5 * card.attack
        if card.skill == Skill.swift:  # best kept for a kill
            gain -= 1.0
        gain += card.income  # gold goes on coming after the horizon
        found.append(gain - price * max(0, card.cost - spare) - me.hold / 100)
    return found


def choose(s, rules, me, moves, rng):
    for index, gain in enumerate(gains(s, rules, me, moves)):
        moves.weigh(index, gain)
    return moves.best(rng)


EXPERT = Bot(name="expert", choose=choose, params=Params)
