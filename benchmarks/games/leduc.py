"""Leduc poker: two cards each of three ranks, an ante of 1, and two rounds of betting.

Each player holds one card, and a third is turned up between the rounds. A raise is 2 in the first round and 4 in the
second, and a round has at most two. A pair with the board wins the showdown, and otherwise the higher card.

The pot is paid as a chance of winning, (13 + chips) / 26, so that a bot that plays for the win plays for chips.
"""

from enum import IntEnum

from sim import (
    I8,
    NO_CARD,
    Array,
    BaseRules,
    BaseState,
    Game,
    Measure,
    Moves,
    Rng,
    Tally,
    array,
    declare_winner,
    draw,
    pack,
)


class Kind(IntEnum):
    FOLD = 0
    CALL = 1
    RAISE = 2


class Bet(IntEnum):
    NOT_YET = 0
    CALLED = 1
    RAISED = 2


FOLD, CALL, RAISE = pack(Kind.FOLD), pack(Kind.CALL), pack(Kind.RAISE)
RANKS, SUITS = 3, 2
ANTE = 1
RAISES = (2, 4)
MOST_RAISES = 2
MOST_BETS = MOST_RAISES + 2
"""A check, the raises and a call."""
MOST_CHIPS = ANTE + MOST_RAISES * sum(RAISES)
CHIPS = Measure("chips", "Chips that the first player wins", share=False, range=(-MOST_CHIPS, MOST_CHIPS))


class State(BaseState):
    deck: Array[I8] = array(RANKS)
    cards: Array[I8] = array(2)
    board: I8
    stakes: Array[I8] = array(2)
    history: Array[Array[I8]] = array(len(RAISES), MOST_BETS)
    """Each round's bets, in order."""
    bets: I8
    raises: I8
    """Both count this round only."""
    chips: I8


def setup(s: State, rules: BaseRules, rng: Rng) -> None:
    for rank in range(RANKS):
        s.deck[rank] = SUITS
    for seat in range(2):
        s.cards[seat] = draw(s.deck, rng)
        s.stakes[seat] = ANTE
    s.board = NO_CARD


def legal(s: State, rules: BaseRules, moves: Moves) -> None:
    moves.add(FOLD, when=s.raises > 0)
    moves.add(CALL)
    moves.add(RAISE, when=s.raises < MOST_RAISES)


def apply(s: State, rules: BaseRules, action: int, rng: Rng) -> None:
    me, other = s.player, 1 - s.player
    if action == FOLD:
        settle(s, other, rng)
        return
    s.history[s.round - 1][s.bets] = Bet.RAISED if action == RAISE else Bet.CALLED
    s.bets += 1
    s.stakes[me] = s.stakes[other]
    if action == RAISE:
        s.stakes[me] += RAISES[s.round - 1]
        s.raises += 1
    if action == RAISE or s.bets == 1:
        s.player = other
    elif s.board == NO_CARD:
        turn_up_board(s, rng)
    else:
        showdown(s, rng)


def turn_up_board(s: State, rng: Rng) -> None:
    s.board = draw(s.deck, rng)
    s.round += 1
    s.player, s.bets, s.raises = 0, 0, 0


def strength(s: State, seat: int) -> int:
    return RANKS if s.cards[seat] == s.board else s.cards[seat]


def showdown(s: State, rng: Rng) -> None:
    if strength(s, 0) == strength(s, 1):
        pay(s, 0, rng)
    else:
        settle(s, 0 if strength(s, 0) > strength(s, 1) else 1, rng)


def settle(s: State, taker: int, rng: Rng) -> None:
    pay(s, s.stakes[1] if taker == 0 else -s.stakes[0], rng)


def pay(s: State, chips: int, rng: Rng) -> None:
    s.chips = chips
    declare_winner(s, 0 if rng.below(2 * MOST_CHIPS) < MOST_CHIPS + chips else 1)


def hide(s: State, rules: BaseRules, seat: int) -> None:
    s.deck[s.cards[1 - seat]] += 1
    s.cards[1 - seat] = NO_CARD


def refill(s: State, rules: BaseRules, seat: int, rng: Rng) -> None:
    s.cards[1 - seat] = draw(s.deck, rng)


def record(s: State, rules: BaseRules, tally: Tally) -> None:
    tally.note(CHIPS, s.chips)


GAME = Game(
    name="leduc",
    summary="Poker with six cards and two rounds of betting",
    rules=BaseRules,
    state=State,
    setup=setup,
    legal=legal,
    apply=apply,
    kinds=Kind,
    max_moves=len(Kind),
    counts_rounds=True,
    hide=hide,
    refill=refill,
    measures=[CHIPS],
    record=record,
)
