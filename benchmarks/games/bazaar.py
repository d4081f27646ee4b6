"""Bazaar: take your income, then buy one of the goods on show or save. The most points after eight rounds wins.

An action is a place in the row, so only `describe` says which of the goods is bought.
"""

from enum import IntEnum

from sim import (
    I8,
    I16,
    NO_CARD,
    Array,
    BaseRules,
    BaseState,
    Game,
    Moves,
    Rng,
    Row,
    array,
    column,
    declare_winner,
    draw,
    pack,
    rule,
    sheet,
    unpack,
)

MOST_GOODS = 12
ON_SHOW = 4


class Kind(IntEnum):
    PASS = 0
    BUY = 1


class Good(Row):
    name: str = column("What it is called")
    cost: int = column("Coins that buy it", 0, 30)
    copies: int = column("Copies in the deck", 0, 20)
    points: int = column("Points that it is worth", 0, 50)
    income: int = column("Coins that it brings each turn", 0, 9)


class Rules(BaseRules):
    rounds: int = rule(8, "Rounds in a game", 1, 20)
    wage: int = rule(3, "Coins each turn, besides income", 0, 9)
    goods: tuple[Good, ...] = sheet("bazaar.csv", "The goods", most=MOST_GOODS)


class State(BaseState):
    deck: Array[I8] = array(MOST_GOODS)
    row: Array[I8] = array(ON_SHOW)
    coins: Array[I16] = array(2)
    income: Array[I16] = array(2)
    points: Array[I16] = array(2)


def setup(s: State, rules: Rules, rng: Rng) -> None:
    for at, good in enumerate(rules.goods):
        s.deck[at] = good.copies
    for place in range(ON_SHOW):
        s.row[place] = draw(s.deck, rng)
    s.coins[0], s.coins[1] = rules.wage, 1


def legal(s: State, rules: Rules, moves: Moves) -> None:
    moves.add(pack(Kind.PASS))
    for place, good in enumerate(s.row):
        if good != NO_CARD and rules.goods[good].cost <= s.coins[s.player]:
            moves.add(pack(Kind.BUY, place))


def apply(s: State, rules: Rules, action: int, rng: Rng) -> None:
    kind, place, _, _ = unpack(action)
    if kind == Kind.BUY:
        good = rules.goods[s.row[place]]
        s.coins[s.player] -= good.cost
        s.points[s.player] += good.points
        s.income[s.player] += good.income
    else:
        place = rng.below(ON_SHOW)  # a passer-by takes one
    s.row[place] = draw(s.deck, rng)
    if s.player == 1 and s.round == rules.rounds:
        for seat in range(2):
            if s.points[seat] == max(s.points):
                declare_winner(s, seat)
        return
    s.player = 1 - s.player
    s.coins[s.player] += rules.wage + s.income[s.player]


def describe(s: State, rules: Rules, action: int) -> str:
    kind, place, _, _ = unpack(action)
    return f"buy the {rules.goods[s.row[place]].name} in place {place + 1}" if kind == Kind.BUY else "pass"


GAME = Game(
    name="bazaar", rules=Rules, state=State, setup=setup, legal=legal, apply=apply, kinds=Kind, describe=describe
)
