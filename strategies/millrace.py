"""Written ways to play Millrace: two simple ones whose result is known, and some that a skilled player would follow.

They know a card by what it does, so they follow a change to the sheet.
"""

from sim import BaseParams, Bot, Moves, Rng, rule, unpack
from sim.games.millrace.play import is_last_turn
from sim.games.millrace.rules import Card, Rules, Type
from sim.games.millrace.state import Kind, Seat, State

NEVER = -1.0
"""The weight of a move that is worse than DONE, which weighs 0."""
DECISIVE = 1000.0


class Simple(BaseParams):
    draws: bool = rule(False, "Whether to buy a card that draws three, when it costs exactly the coins in hand")


class Plan(BaseParams):
    cursers: int = rule(0, "Cards to own that curse the rival", 0, 10)
    raiders: int = rule(0, "Cards to own that make the rival discard", 0, 10)
    trimmers: int = rule(0, "Cards to own that trash", 0, 10)
    drawers: int = rule(0, "Cards to own that draw three and give no action", 0, 10)
    blockers: int = rule(0, "Cards to own that block attacks, once the rival can attack", 0, 10)
    cyclers: int = rule(0, "Cards to own that draw two and give an action", 0, 10)
    traders: int = rule(0, "Cards to own that give a card, an action and a coin", 0, 10)
    hosts: int = rule(0, "Cards to own that give two actions and coins", 0, 10)
    linkers: int = rule(0, "Cards to own that give two actions, bought as they are needed", 0, 10)
    slack: int = rule(0, "Spare actions to build up in the deck", 0, 9)
    crowd: int = rule(4, "Cards in the deck for each one that uses up the action, beyond the first two", 0, 30)
    rich: int = rule(99, "Coins in the deck from which a card that draws two and gives an action beats treasure", 0, 99)
    enough: int = rule(99, "Coins in the deck from which it buys no middling treasure", 0, 99)
    keep: int = rule(7, "Coins to keep in the deck when trashing treasure", 0, 99)
    top_from: int = rule(15, "Coins in the deck before it starts on the dearest land", 0, 99)
    middle_at: int = rule(4, "Buys from the end at which middling land beats any treasure", 0, 20)
    spare_at: int = rule(5, "Buys from the end at which middling land beats cheaper cards", 0, 20)
    cheap_at: int = rule(2, "Buys from the end at which it buys any land", 0, 20)


def choose_simply(s: State, rules: Rules, me: Simple, moves: Moves, rng: Rng) -> int:
    for index in range(len(moves)):
        kind, card, _, _ = unpack(moves[index])
        if kind == Kind.BUY:
            moves.weigh(index, rules.cards[card].cost if is_simple_buy(s, rules, me, card) else NEVER)
        elif kind == Kind.DISCARD:
            moves.weigh(index, -use_in_hand(s.seats[s.player], rules, card))
        else:
            moves.weigh(index, 1 if kind == Kind.PLAY else NEVER if kind == Kind.TRASH else 0)
    return moves.best(rng)


def is_simple_buy(s: State, rules: Rules, me: Simple, row: int) -> bool:
    card = rules.cards[row]
    if card.type == Type.ACTION:
        return me.draws and card.cards >= 3 and card.cost == s.coins
    return row == rules.top_land or (card.type == Type.TREASURE and card.coins > 1)


def choose_by_plan(s: State, rules: Rules, me: Plan, moves: Moves, rng: Rng) -> int:
    seat = s.seats[s.player]
    left, money = buys_to_end(s, rules), coins_owned(seat, rules)
    for index in range(len(moves)):
        kind, card, _, _ = unpack(moves[index])
        if kind == Kind.PLAY:
            moves.weigh(index, play_weight(s, rules, me, card, left, money))
        elif kind == Kind.BUY:
            moves.weigh(index, buy_weight(s, rules, me, card, left, money))
        elif kind == Kind.TRASH:
            moves.weigh(index, trash_weight(s, rules, me, card, left, money))
        elif kind == Kind.DISCARD:
            moves.weigh(index, -use_in_hand(seat, rules, card))
        else:
            moves.weigh(index, 0)
    return moves.best(rng)


def coins_owned(seat: Seat, rules: Rules) -> int:
    return sum(seat.owned[card] * rules.cards[card].coins for card in range(len(rules.cards)))


def buys_to_end(s: State, rules: Rules) -> int:
    """The fewest cards that must leave the supply to end the game. Piles are counted only once one more would do."""
    left = s.supply[rules.top_land]
    if s.emptied + 1 >= rules.empty_piles:
        for pile in s.supply:
            if pile > 0:
                left = min(left, pile)
    return left


def is_terminal(card: Card) -> bool:
    """Whether it uses up the action that plays it."""
    return card.type == Type.ACTION and card.actions == 0


def use_in_hand(seat: Seat, rules: Rules, row: int) -> float:
    """About how many coins the card will add to the next turn."""
    card = rules.cards[row]
    if card.type != Type.ACTION:
        return card.coins
    terminals = sum(seat.hand[other] for other in rules.action_cards if is_terminal(rules.cards[other]))
    actions = rules.actions + sum(
        seat.hand[other] * max(rules.cards[other].actions - 1, 0) for other in rules.action_cards
    )
    use = card.coins + 1.1 * card.cards + 1.5 * card.curses + (card.discard_to > 0) + 0.2 * card.trash
    return use / 10 if is_terminal(card) and terminals > actions else use


def play_weight(s: State, rules: Rules, me: Plan, row: int, left: int, money: int) -> float:
    """Cards that give the action back come first, and then the strongest of the rest."""
    card, hand = rules.cards[row], s.seats[s.player].hand
    if card.actions > 0:
        return 100 + 10 * card.actions + card.cards
    weight = 0.1 + card.coins + card.cards * (3 if s.actions > 1 else 1)
    if card.curses > 0 and s.supply[rules.curse] > 0:
        weight += 3
    if 0 < card.discard_to < s.seats[1 - s.player].held:
        weight += 1.5
    if card.trash > 0:
        junk = sum(hand[each] for each in range(len(rules.cards)) if trash_weight(s, rules, me, each, left, money) > 0)
        weight += 1.3 * min(junk, card.trash)
    return weight


def trash_weight(s: State, rules: Rules, me: Plan, row: int, left: int, money: int) -> float:
    card = rules.cards[row]
    if card.type == Type.CURSE:
        return 3
    if left <= me.spare_at:
        return NEVER
    if card.type == Type.LAND and card.points <= 1:
        return 2
    if card.type == Type.TREASURE and card.coins <= 1 and money > me.keep:
        return NEVER if spoils_purchase(s, rules, card.coins) else 1
    return NEVER


def spoils_purchase(s: State, rules: Rules, lost: int) -> bool:
    """Whether the hand, with this many coins less, would just miss a strong card."""
    hand = s.seats[s.player].hand
    coins = s.coins + sum(hand[card] * rules.cards[card].coins for card in rules.treasures)
    return any(
        coins - lost < card.cost <= coins and (card.coins > 2 or card.curses > 0 or card.points > 3)
        for card in rules.cards
    )


def buy_weight(s: State, rules: Rules, me: Plan, row: int, left: int, money: int) -> float:
    """A list of priorities. The dearest land is 100, and a treasure 20 for each coin that it gives."""
    card = rules.cards[row]
    if is_last_turn(s, rules):
        return card.points
    pile = s.supply[row]
    if row == rules.top_land or s.emptied + 1 >= rules.empty_piles:
        margin = lead(s) + pile * card.points
        if margin > 0 and pile <= s.buys and pile * card.cost <= s.coins:
            return DECISIVE
        if pile == 1 and (margin < 0 or s.player == 0):
            return -DECISIVE
    if card.type == Type.LAND:
        return land_weight(s, rules, me, row, left, money)
    if card.type == Type.ACTION:
        return action_weight(s, rules, me, row, money)
    if card.type == Type.TREASURE and card.coins > 2:
        return 20 * card.coins
    if card.type == Type.TREASURE and card.coins == 2 and (money < me.enough or left <= me.spare_at):
        return 40
    return NEVER


def lead(s: State) -> int:
    return s.seats[s.player].points - s.seats[1 - s.player].points


def land_weight(s: State, rules: Rules, me: Plan, row: int, left: int, money: int) -> float:
    points = rules.cards[row].points
    if row == rules.top_land:
        if s.supply[row] == 2 and -points // 2 < lead(s) < 0:
            return 85  # the rival would win with the last one, so middling land may be better
        return 100 if money >= me.top_from or left <= me.spare_at else 55
    if points <= 1:
        return 45 if left <= me.cheap_at else 1 if left <= me.middle_at else NEVER
    return 90 if left <= me.middle_at else 55 if left <= me.spare_at else NEVER


def action_weight(s: State, rules: Rules, me: Plan, row: int, money: int) -> float:
    card, seat = rules.cards[row], s.seats[s.player]
    owned = seat.owned[row]
    terminals = sum(seat.owned[each] for each in rules.action_cards if is_terminal(rules.cards[each]))
    extra_actions = sum(seat.owned[each] * max(rules.cards[each].actions - 1, 0) for each in rules.action_cards)
    unplayable = terminals - extra_actions
    if card.curses > 0:
        if owned >= me.cursers or s.supply[rules.curse] <= 2 * owned:
            return NEVER
        return 80 if owned == 0 else 65 if owned == 1 else 50
    if card.trash > 0:
        is_richer_opening_hand = s.round == 1 and 2 * s.coins > coins_at_start(rules)
        return 51 if owned < me.trimmers and not is_richer_opening_hand else NEVER
    if is_terminal(card) and unplayable >= 2 and sum(seat.owned) < me.crowd * (unplayable + 1):
        return NEVER
    if card.discard_to > 0:
        return 47 if owned < me.raiders else NEVER
    if card.blocks:
        return 5 if owned < me.blockers and can_attack(s.seats[1 - s.player], rules) else NEVER
    if card.actions > 1 and card.coins > 0:
        return (63 if unplayable > 1 else 44) if owned < me.hosts else NEVER
    if card.actions > 1:
        return (48 if unplayable > 1 else 42 if unplayable > 1 - me.slack else NEVER) if owned < me.linkers else NEVER
    if card.actions > 0 and card.cards > 1:
        return (62 if money >= me.rich else 49) if owned < me.cyclers else NEVER
    if card.actions > 0 and card.cards > 0 and card.coins > 0:
        return (63 if owned == 0 and money >= me.rich else 48) if owned < me.traders else NEVER
    if card.cards >= 3 and owned < me.drawers:
        return 64 if extra_actions > 0 and unplayable < 1 else 46
    return NEVER


def coins_at_start(rules: Rules) -> int:
    return sum(card.start * card.coins for card in rules.cards)


def can_attack(seat: Seat, rules: Rules) -> bool:
    return any(
        seat.owned[card] > 0 and (rules.cards[card].curses > 0 or rules.cards[card].discard_to > 0)
        for card in rules.action_cards
    )


def planner(name: str, summary: str, **preset: int) -> Bot:
    return Bot(name=name, summary=summary, choose=choose_by_plan, params=Plan, preset=preset)


BOTS = (
    Bot(name="money", summary="Buys only treasure and the dearest land", choose=choose_simply, params=Simple),
    Bot(
        name="drawer",
        summary="Plays as money does, and buys the card that draws three",
        choose=choose_simply,
        params=Simple,
        preset={"draws": True},
    ),
    planner(
        "raider",
        "Makes the rival discard, and buys treasure",
        raiders=3, drawers=1, blockers=1, middle_at=5, spare_at=6, cheap_at=3,
    ),
    planner("curser", "Curses the rival, and buys treasure", cursers=3, blockers=1, top_from=18),
    planner(
        "trimmer",
        "Trashes its weak cards, curses the rival, and buys treasure",
        trimmers=1, cursers=1, blockers=1, crowd=0, keep=3,
    ),
    planner(
        "heuristic",
        "Trashes its weak cards, and builds a deck that draws itself and attacks every turn",
        trimmers=1, cursers=1, raiders=1, blockers=2, cyclers=3, traders=1, hosts=2, linkers=4,
        slack=2, crowd=0, rich=9, enough=9, keep=5, middle_at=2, spare_at=3,
    ),
)  # fmt: skip
