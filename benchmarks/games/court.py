"""Court: hold one card, draw a second and play one of them. The last player in, or the highest card, takes the round.

Sentry    name a rival's card, other than Sentry; if you are right, they are out
Seer      look at a rival's card
Duelist   compare cards with a rival; the lower is out
Shield    nobody may choose you until your next turn
Herald    any player, even you, discards their card and draws another
Trader    swap cards with a rival
Duchess   must be played if you also hold the Herald or the Trader
Heir      whoever plays or discards it is out
"""

from enum import IntEnum

from sim import (
    I8,
    NO_CARD,
    Array,
    BaseRules,
    BaseState,
    Game,
    Moves,
    Record,
    Rng,
    array,
    declare_winner,
    draw,
    pack,
    rule,
    unpack,
)


class Card(IntEnum):
    SENTRY = 0
    SEER = 1
    DUELIST = 2
    SHIELD = 3
    HERALD = 4
    TRADER = 5
    DUCHESS = 6
    HEIR = 7


CARDS = len(Card)
MAX_SEATS = 4
NOBODY = 9
"""The target of a card that is played on no one."""
SET_ASIDE_BY_TWO = 3


class Rules(BaseRules):
    copies: tuple[int, ...] = rule((5, 2, 2, 2, 2, 1, 1, 1), "Copies of each card", 1, 8, most=CARDS)
    tokens: int = rule(1, "Rounds to win", 1, 7)

    def check(self) -> None:
        if len(self.copies) != CARDS:
            raise ValueError(f"copies has {len(self.copies)} numbers, and needs one for each of the {CARDS} cards")


class Seat(Record):
    card: I8
    drawn: I8
    out: bool
    protected: bool
    discards: I8
    """The ranks of its discards, added up. They break a tie."""
    tokens: I8
    knows: Array[I8] = array(MAX_SEATS)
    """The card that it knows each seat to hold, or NO_CARD."""


class State(BaseState):
    deck: Array[I8] = array(CARDS)
    left: I8
    """Cards that may still be drawn. The burned card is whichever never is."""
    seats: Array[Seat] = array(MAX_SEATS)


def setup(s: State, rules: Rules, rng: Rng) -> None:
    new_round(s, rules, 0, rng)


def new_round(s: State, rules: Rules, first: int, rng: Rng) -> None:
    for card in range(CARDS):
        s.deck[card] = rules.copies[card]
    s.left = sum(s.deck) - 1
    if rules.players == 2:
        for _ in range(SET_ASIDE_BY_TWO):
            take(s, rng)
    for player in range(rules.players):
        seat = s.seats[player]
        seat.out, seat.protected, seat.discards, seat.drawn = False, False, 0, NO_CARD
        seat.card = take(s, rng)
        know_nothing(seat)
    start_turn(s, first, rng)


def take(s: State, rng: Rng) -> int:
    s.left -= 1
    return draw(s.deck, rng)


def start_turn(s: State, player: int, rng: Rng) -> None:
    s.player = player
    s.seats[player].protected = False
    s.seats[player].drawn = take(s, rng)


def know_nothing(seat: Seat) -> None:
    for other in range(MAX_SEATS):
        seat.knows[other] = NO_CARD


def forget_card_of(s: State, player: int) -> None:
    for seat in s.seats:
        seat.knows[player] = NO_CARD


def knock_out(s: State, player: int) -> None:
    s.seats[player].out = True
    s.seats[player].card = NO_CARD
    forget_card_of(s, player)


def legal(s: State, rules: Rules, moves: Moves) -> None:
    me = s.seats[s.player]
    low, high = min(me.card, me.drawn), max(me.card, me.drawn)
    if high == Card.DUCHESS and low in (Card.TRADER, Card.HERALD):
        moves.add(pack(high, NOBODY))
        return
    offer(s, rules, low, moves)
    if high != low:
        offer(s, rules, high, moves)


def can_target(s: State, card: int, target: int) -> bool:
    if card in (Card.SHIELD, Card.DUCHESS, Card.HEIR):
        return False
    if target == s.player:
        return card == Card.HERALD
    return not s.seats[target].out and not s.seats[target].protected


def offer(s: State, rules: Rules, card: int, moves: Moves) -> None:
    found = False
    for target in range(rules.players):
        if can_target(s, card, target):
            found = True
            if card == Card.SENTRY:
                for guess in range(Card.SENTRY + 1, CARDS):
                    moves.add(pack(card, target, guess))
            else:
                moves.add(pack(card, target))
    if not found:
        moves.add(pack(card, NOBODY))


def apply(s: State, rules: Rules, action: int, rng: Rng) -> None:
    card, target, guess, _ = unpack(action)
    lay_down(s, card)
    if card == Card.SHIELD:
        s.seats[s.player].protected = True
    elif card == Card.HEIR:
        knock_out(s, s.player)
    elif target != NOBODY:
        play_on(s, card, target, guess, rng)
    if sum(not s.seats[player].out for player in range(rules.players)) == 1 or s.left <= 0:
        end_round(s, rules, rng)
    else:
        start_turn(s, next_player(s, rules), rng)


def lay_down(s: State, card: int) -> None:
    me = s.seats[s.player]
    if me.card == card:
        me.card = me.drawn
    me.drawn = NO_CARD
    me.discards += card + 1
    for seat in s.seats:
        if seat.knows[s.player] == card:
            seat.knows[s.player] = NO_CARD


def play_on(s: State, card: int, target: int, guess: int, rng: Rng) -> None:
    me, them = s.seats[s.player], s.seats[target]
    if card == Card.SENTRY:
        if them.card == guess:
            knock_out(s, target)
    elif card == Card.SEER:
        me.knows[target] = them.card
    elif card == Card.DUELIST:
        duel(s, target)
    elif card == Card.HERALD:
        redraw(s, target, rng)
    elif card == Card.TRADER:
        trade(s, target)


def show_each_other(s: State, target: int) -> None:
    me, them = s.seats[s.player], s.seats[target]
    me.knows[target], them.knows[s.player] = them.card, me.card


def duel(s: State, target: int) -> None:
    mine, theirs = s.seats[s.player].card, s.seats[target].card
    if mine == theirs:
        show_each_other(s, target)
    else:
        knock_out(s, target if mine > theirs else s.player)


def redraw(s: State, target: int, rng: Rng) -> None:
    them = s.seats[target]
    if them.card == Card.HEIR:
        knock_out(s, target)
    else:
        them.discards += them.card + 1
        them.card = take(s, rng)
        forget_card_of(s, target)


def trade(s: State, target: int) -> None:
    me, them = s.seats[s.player], s.seats[target]
    me.card, them.card = them.card, me.card
    for seat in s.seats:
        seat.knows[s.player], seat.knows[target] = seat.knows[target], seat.knows[s.player]
    show_each_other(s, target)
    me.knows[s.player], them.knows[target] = NO_CARD, NO_CARD


def next_player(s: State, rules: Rules) -> int:
    player = (s.player + 1) % rules.players
    while s.seats[player].out:
        player = (player + 1) % rules.players
    return player


def strength(seat: Seat) -> int:
    """The card decides, and then the discards."""
    return -1 if seat.out else seat.card * 100 + seat.discards


def end_round(s: State, rules: Rules, rng: Rng) -> None:
    best = max(strength(s.seats[player]) for player in range(rules.players))
    first = 0
    for player in range(rules.players):
        seat = s.seats[player]
        if strength(seat) == best:
            seat.tokens += 1
            first = player
            if seat.tokens == rules.tokens:
                declare_winner(s, player)
    if not s.winners:
        s.round += 1
        new_round(s, rules, first, rng)


def hide(s: State, rules: Rules, viewer: int) -> None:
    for player in range(rules.players):
        seat = s.seats[player]
        if player == viewer:
            continue
        if seat.drawn != NO_CARD:
            s.deck[seat.drawn] += 1
            seat.drawn = NO_CARD
        if seat.card != NO_CARD and s.seats[viewer].knows[player] == NO_CARD:
            s.deck[seat.card] += 1
            seat.card = NO_CARD
        know_nothing(seat)


def refill(s: State, rules: Rules, viewer: int, rng: Rng) -> None:
    for player in range(rules.players):
        seat = s.seats[player]
        if player == viewer or seat.out:
            continue
        if seat.card == NO_CARD:
            seat.card = draw(s.deck, rng)
        if player == s.player:
            seat.drawn = draw(s.deck, rng)


def name_of(card: int) -> str:
    return "?" if card == NO_CARD else Card(card).name.title()


def describe(s: State, rules: Rules, action: int) -> str:
    card, target, guess, _ = unpack(action)
    if target == NOBODY:
        return name_of(card)
    return f"{name_of(card)} on seat {target + 1}" + (f", naming {name_of(guess)}" if card == Card.SENTRY else "")


def show(s: State, rules: Rules) -> str:
    lines = []
    for player in range(rules.players):
        seat = s.seats[player]
        hand = name_of(seat.card) + (f" + {name_of(seat.drawn)}" if player == s.player else "")
        lines.append(f"seat {player + 1}: {'out' if seat.out else hand}")
    return "\n".join(lines)


GAME = Game(
    name="court",
    summary="Deduction with a hand of one card",
    players=(2, MAX_SEATS),
    default_players=4,
    rules=Rules,
    state=State,
    setup=setup,
    legal=legal,
    apply=apply,
    kinds=Card,
    counts_rounds=True,
    hide=hide,
    refill=refill,
    describe=describe,
    show=show,
)
