"""A rule-of-thumb player for Tidepool, which judges each card by its columns."""

from tidepool import Card, Colony, Creature, Effect, Rules, State

from sim import Bot


def mean_bite(card: Card) -> float:
    return card.bite + card.surge / 2


def body(card: Card, shell: int) -> float:
    """What a creature with this much shell left is worth in a pool, roughly in grip."""
    value = 1.5 * mean_bite(card) + 0.6 * shell + 0.25 * mean_bite(card) * shell
    if card.effect in (Effect.SPINES, Effect.FILTER, Effect.REGROW):
        value += card.amount * (1 + 0.2 * shell)
    return value


def harm(creature: Creature | None, damage: int) -> float:
    """What the rival loses when this creature takes the damage."""
    if creature is None:
        return 0.0
    whole = body(creature.card, creature.shell)
    return whole if damage >= creature.shell else 0.7 * whole * damage / creature.shell


def duel(card: Card, foe: Creature | None) -> float:
    """The gain from facing this foe, which bites first, instead of an empty pool."""
    shell_left = 0 if foe is None else foe.shell - (card.amount if card.effect == Effect.STING else 0)
    if foe is None or shell_left <= 0:
        return 0.0
    mine, theirs = float(card.shell), float(shell_left)
    for _ in range(4):
        mine -= mean_bite(foe.card)
        theirs -= card.amount if card.effect == Effect.SPINES else 0
        if mine <= 0 or theirs <= 0:
            break
        theirs -= mean_bite(card)
        mine -= foe.card.amount if foe.card.effect == Effect.SPINES else 0
        if mine <= 0 or theirs <= 0:
            break
    dealt = harm(foe, shell_left - int(theirs))
    return 0.5 * (dealt - harm(Creature(card, card.shell), card.shell - int(mine)))


def gain(card: Card, pool: int | None, own: Colony, rival: Colony) -> float:
    value = body(card, card.shell) + duel(card, rival.pools[pool]) if card.shell > 0 else 0.0
    if card.effect == Effect.STING:
        value += harm(rival.pools[pool], card.amount)
    elif card.effect == Effect.WAVE:
        value += sum(harm(creature, card.amount) for creature in rival.pools)
    elif card.effect == Effect.SCOUR:
        value += 1000 if card.amount >= rival.grip else 0.6 * card.amount
    elif card.effect == Effect.CLING:
        value += card.amount * (1.5 if own.grip <= 10 else 0.5)
    return value


def choose(s: State, rules: Rules, me, moves, rng):
    """Play what gives most for its cost, but save for a turn if a dearer card would give much more."""
    own, rival = s.seats[s.player], s.seats[1 - s.player]
    bar = 0.0
    if s.round < rules.rounds:
        bar = 0.6
        for card in own.hand:
            if card.shell > 0 and None in own.pools and own.plankton < card.cost <= own.plankton + rules.income:
                bar = max(bar, 0.7 * body(card, card.shell) / (card.cost + 1))
    for index, move in enumerate(moves):
        if move == "done":
            moves.weigh(index, bar)
        else:
            _, card, pool = move
            moves.weigh(index, gain(card, pool, own, rival) / (card.cost + 1))
    return moves.best(rng)


EXPERT = Bot(name="expert", choose=choose)
