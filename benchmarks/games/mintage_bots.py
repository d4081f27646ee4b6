"""Rules of thumb for Mintage: build early, gather for the nearest contract, and strike it."""

from collections import Counter

from mintage import VALUE, YIELDS, Effect, buyable, strikable, trades

from sim import BaseParams, Bot, rule


class Params(BaseParams):
    thrift: float = rule(0.85, "Renown that one copper is worth", 0, 3)
    build: float = rule(1.5, "Eagerness to buy buildings and helpers", 0, 5)
    need: float = rule(1.0, "Extra worth of a good that a contract lacks", 0, 5)
    orders: float = rule(3.0, "Worth of the chancery for each contract short of three", 0, 9)


def value(goods):
    return sum(VALUE[good] * count for good, count in goods.items())


def gain(s, rules, me, player, card):
    """The renown that a card should bring, less what its goods are worth."""
    left = rules.rounds - s.round
    each = VALUE.get(card.good, 1)
    lasting = {
        Effect.income: each * left,
        Effect.bonus: each * left * 0.6,
        Effect.discount: each * left * 0.8,
        Effect.premium: left + 0.5,
        Effect.worker: left * 2.2,
        Effect.per_building: player.buildings.total() + 1 + left / 4,
        Effect.per_helper: len(player.helpers) + 1 + left / 4,
        Effect.per_contract: len(player.struck) + left,
    }.get(card.effect, left * 0.2)
    return card.points + card.amount * lasting - me.thrift * value(player.price_of(rules, card))


def wanted(rules, player):
    """The goods needed for the two contracts that pay best for what they lack."""

    def appeal(card):
        return card.points / (3 + value(player.price_of(rules, card) - player.goods))

    best = sorted(player.hand, key=appeal, reverse=True)[:2]
    return sum((player.price_of(rules, card) for card in best), Counter())


def choose(s, rules, me, moves, rng):
    player = s.seats[s.player]
    want = wanted(rules, player)
    lack, spare = want - player.goods, player.goods - want
    closing = s.round == rules.rounds and player.idle <= 2

    def haul(goods):
        return 0.5 * value(goods) + me.need * value(Counter(goods) & lack)

    def swap(give, get):
        return haul({get: 1}) - VALUE[give] * (0.5 if spare[give] else 0.5 + me.need)

    def place(space):
        if space in YIELDS:
            return haul({g: n + player.power(rules, Effect.bonus, g) for g, n in YIELDS[space].items()})
        if space == "press":
            return max(c.points for c in strikable(rules, player)) * (0.7 if lack and not closing else 2)
        if space == "yard":
            return 1 + me.build * max(gain(s, rules, me, player, c) for c in buyable(s, rules, player))
        if space == "exchange":
            return 1.5 * max(swap(give, get) for give, get in trades(player))
        short = 0 if closing else max(0, 3 - len(player.hand))
        return me.orders * short if space == "chancery" else 1 + me.orders * short / 2

    for index, move in enumerate(moves):
        match move:
            case ("place", space):
                weight = place(space)
            case ("strike", card):
                weight = card.points
            case ("buy", card) | ("keep", card):
                weight = gain(s, rules, me, player, card)
            case ("decline", card):
                weight = -gain(s, rules, me, player, card)
            case ("trade", give, get):
                weight = swap(give, get)
            case ("gift", good):
                weight = haul({good: 1})
            case ("dump", good):
                weight = spare[good] - VALUE[good]
            case _:
                weight = 0.01
        moves.weigh(index, weight)
    return moves.best(rng)


EXPERT = Bot(name="expert", choose=choose, params=Params)
