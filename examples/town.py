"""Town: take your income, then buy one building from the row, or save. The most points after eight rounds wins."""

from dataclasses import dataclass, field

from sim import BaseRules, BaseState, Game, Hidden, Moves, Rng, Row, column, declare_winner, rule, sheet


class Building(Row):
    name: str = column("What it is called")
    copies: int = column("Copies in the deck", 0, 20)
    cost: int = column("Coins that buy it", 0, 30)
    points: int = column("Points at the end", 0, 30)
    income: int = column("Coins each turn", 0, 9)


class Rules(BaseRules):
    rounds: int = rule(8, "Rounds in a game", 1, 12)
    wage: int = rule(3, "Coins each turn, besides income", 0, 9)
    buildings: tuple[Building, ...] = sheet("town.csv", "The deck", most=20)


@dataclass
class Player:
    coins: int = 0
    owns: list[Building] = field(default_factory=list)


class State(BaseState):
    deck: Hidden[list[Building]]
    row: list[Building]
    seats: list[Player]


def setup(s: State, rules: Rules, rng: Rng) -> None:
    s.deck = [card for card in rules.buildings for _ in range(card.copies)]
    rng.shuffle(s.deck)
    s.seats = [Player(coins=seat) for seat in range(rules.players)]
    begin_turn(s, rules)


def begin_turn(s: State, rules: Rules) -> None:
    me = s.seats[s.player]
    me.coins += rules.wage + sum(card.income for card in me.owns)
    while s.deck and len(s.row) < 4:
        s.row.append(s.deck.pop())


def legal(s: State, rules: Rules, moves: Moves) -> None:
    moves.add(("save", None))
    for card in rules.buildings:
        if card in s.row and card.cost <= s.seats[s.player].coins:
            moves.add(("buy", card))


def apply(s: State, rules: Rules, action: tuple[str, Building | None], rng: Rng) -> None:
    _, card = action
    if card:
        s.row.remove(card)
        s.seats[s.player].coins -= card.cost
        s.seats[s.player].owns.append(card)
    elif s.row:
        s.row.pop(0)  # the oldest is pulled down
    if s.round == rules.rounds and s.player == rules.players - 1:
        scores = [score(s, rules, seat) for seat in range(rules.players)]
        for seat in range(rules.players):
            if scores[seat] == max(scores):
                declare_winner(s, seat)
        return
    s.player = (s.player + 1) % rules.players
    begin_turn(s, rules)


def score(s: State, rules: Rules, seat: int) -> int:
    return sum(card.points for card in s.seats[seat].owns)


GAME = Game(name="town", players=(2, 4), rules=Rules, state=State, setup=setup, legal=legal, apply=apply, score=score)
