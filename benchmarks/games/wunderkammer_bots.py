"""`expert` takes the card that most improves its expected lead, with some weight on what it denies the rival."""

import math

from wunderkammer import Effect

from sim import BaseParams, Bot, rule


class Params(BaseParams):
    spite: int = rule(80, "Weight of a card's worth to the rival, in percent", 0, 200)


def chance(surplus, spread):
    return 0.5 + 0.5 * surplus / math.sqrt(surplus * surplus + spread * spread)


def promise(card, counts, fame, rival, left):
    """The final bonus to expect of a card, with `left` picks to come."""
    spread = 0.1 + 0.32 * math.sqrt(left)
    if card.effect == Effect.EACH:
        return card.bonus * (counts[card.target] + 0.26 * left)
    if card.effect == Effect.GOAL:
        return card.bonus * chance(counts[card.target] + 0.22 * left - card.need + 0.5, spread)
    if card.effect == Effect.FEW:
        return card.bonus * chance(card.need + 0.5 - counts[card.target] - 0.23 * left, spread)
    if card.effect == Effect.SETS:
        mean = sum(counts) / 4
        trust = left / (left + 8)
        return card.bonus * (trust * mean + (1 - trust) * min(counts) + 0.2 * left)
    if card.effect == Effect.ENVY:
        return card.bonus * (rival.counts[card.target] + 0.23 * left)
    if card.effect == Effect.LEAD:
        return card.bonus * chance(fame[card.target] - rival.fame[card.target] - 0.5 + 0.05 * left, 2 * spread)
    return 0.0


def gain(card, player, rival, rules):
    """What the card adds to the player's lead, up to a constant that all the cards in a hand share."""
    picks = rules.hand_size - 1
    taken = len(player.cabinet) + 1
    left = picks * len(rules.prizes) - taken
    counts, fame = list(player.counts), list(player.fame)
    counts[card.wing] += 1
    fame[card.wing] += card.fame
    total = card.points + promise(card, counts, fame, rival, left)
    for held in player.cabinet:
        total += promise(held, counts, fame, rival, left)
    lead = player.fame[card.wing] - rival.fame[card.wing]
    spread = 0.2 + 0.8 * math.sqrt(left)
    for held in rival.cabinet:
        if held.effect == Effect.ENVY and held.target == card.wing:
            total -= held.bonus
        if held.effect == Effect.LEAD and held.target == card.wing:
            total += held.bonus * (chance(lead + card.fame + 0.5, spread) - chance(lead + 0.5, spread))
    for season, prize in enumerate(rules.prizes):
        wait = picks * (season + 1) - taken
        if wait >= 0:
            spread = 0.2 + 1.1 * math.sqrt(wait)
            total += 3.6 * prize * (chance(lead + card.fame, spread) - chance(lead, spread))
            if card.effect == Effect.TICKETS:
                total += card.bonus
    return total


def choose(view, rules, me, moves, rng):
    player, rival = view.seats[view.player], view.seats[1 - view.player]
    for index in range(len(moves)):
        card = moves[index][1]
        moves.weigh(index, gain(card, player, rival, rules) + me.spite / 100 * gain(card, rival, player, rules))
    return moves.best(rng)


EXPERT = Bot(name="expert", choose=choose, params=Params)
