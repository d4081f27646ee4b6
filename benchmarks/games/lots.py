"""Lots: two players bid in secret for prizes, and each bid card can be used only once.

Each player holds bid cards 1 to 7. Prizes worth 1 to 7 points come up one at a time, in random order. For each prize
both players seal one unused card, and then both cards are shown and spent. The higher bid takes the prize, and a tie
discards it. After the last prize the most points wins; equal points share the win.
"""

from enum import IntEnum

from sim import (
    I8,
    Array,
    BaseParams,
    BaseRules,
    BaseState,
    Bot,
    Game,
    Moves,
    Record,
    Rng,
    array,
    declare_winner,
    draw,
    pack,
    random_bit,
    rule,
    unpack,
)


class Kind(IntEnum):
    BID = 0


SEATS = 2
MAX_CARDS = 13
NO_BID = 0


class Rules(BaseRules):
    cards: int = rule(7, "The highest bid card, and the highest prize", 2, MAX_CARDS)


class Seat(Record):
    holds: Array[bool] = array(MAX_CARDS + 1)
    """Whether it holds each card. A sealed card counts as held until it is shown."""
    sealed: I8
    points: I8


class State(BaseState):
    deck: Array[I8] = array(MAX_CARDS + 1)
    """1 for each prize that is still to come."""
    prize: I8
    seats: Array[Seat] = array(SEATS)


def setup(s: State, rules: Rules, rng: Rng) -> None:
    for value in range(1, rules.cards + 1):
        s.deck[value] = 1
        for seat in s.seats:
            seat.holds[value] = True
    offer_prize(s, rng)


def offer_prize(s: State, rng: Rng) -> None:
    s.prize = draw(s.deck, rng)
    s.player = 0


def legal(s: State, rules: Rules, moves: Moves) -> None:
    for card in range(1, rules.cards + 1):
        moves.add(pack(Kind.BID, card), when=s.seats[s.player].holds[card])


def apply(s: State, rules: Rules, action: int, rng: Rng) -> None:
    _, card, _, _ = unpack(action)
    s.seats[s.player].sealed = card
    if s.player == 0:
        s.player = 1
        return
    show_bids(s)
    if sum(s.deck) > 0:
        offer_prize(s, rng)
    else:
        end_game(s)


def show_bids(s: State) -> None:
    first, second = s.seats[0], s.seats[1]
    if first.sealed > second.sealed:
        first.points += s.prize
    elif second.sealed > first.sealed:
        second.points += s.prize
    for seat in s.seats:
        seat.holds[seat.sealed] = False
        seat.sealed = NO_BID


def end_game(s: State) -> None:
    most = max(seat.points for seat in s.seats)
    for player in range(SEATS):
        if s.seats[player].points == most:
            declare_winner(s, player)


def hide(s: State, rules: Rules, viewer: int) -> None:
    s.seats[1 - viewer].sealed = NO_BID


def refill(s: State, rules: Rules, viewer: int, rng: Rng) -> None:
    if viewer == 1 and s.player == 1:
        hand = sum(1 << card for card in range(1, rules.cards + 1) if s.seats[0].holds[card])
        s.seats[0].sealed = random_bit(hand, rng)


def describe(s: State, rules: Rules, action: int) -> str:
    _, card, _, _ = unpack(action)
    return f"bid {card} for the prize of {s.prize}"


def show(s: State, rules: Rules) -> str:
    values = range(1, rules.cards + 1)
    to_come = " ".join(str(prize) for prize in values if s.deck[prize])
    lines = [f"prize: {s.prize}; to come: {to_come or 'none'}"]
    for player in range(SEATS):
        seat = s.seats[player]
        hand = " ".join(str(card) for card in values if seat.holds[card])
        lines.append(f"seat {player + 1}: {seat.points} points, holds {hand or 'nothing'}")
    return "\n".join(lines)


def match_prize(view: State, rules: Rules, me: BaseParams, moves: Moves, rng: Rng) -> int:
    for index in range(len(moves)):
        _, card, _, _ = unpack(moves[index])
        moves.weigh(index, -abs(card - view.prize))
    return moves.best(rng)


class MixerParams(BaseParams):
    lean: float = rule(0.8, "Places above the prize's rank that it aims, on average", -3.0, 3.0)
    spread: float = rule(0.8, "Places that its aim may stray either way", 0.0, 6.0)


def mix_bids(view: State, rules: Rules, me: MixerParams, moves: Moves, rng: Rng) -> int:
    """Ranks the prize among those left, and bids a card of about that rank in its hand."""
    rank = sum(view.deck[prize] for prize in range(view.prize))
    aim = rank + me.lean + me.spread * (2 * rng.fraction() - 1)
    for index in range(len(moves)):
        _, card, _, _ = unpack(moves[index])
        place = sum(view.seats[view.player].holds[lower] for lower in range(card))
        moves.weigh(index, -abs(place - aim))
    return moves.best(rng)


MATCHER = Bot(name="matcher", summary="Bids the prize's value", choose=match_prize, params=BaseParams)
MIXER = Bot(name="mixer", summary="Bids at random near the prize's rank", choose=mix_bids, params=MixerParams)

GAME = Game(
    name="lots",
    summary="Sealed bids for prizes, with cards that are each used once",
    players=(SEATS, SEATS),
    default_players=SEATS,
    rules=Rules,
    state=State,
    setup=setup,
    legal=legal,
    apply=apply,
    kinds=Kind,
    hide=hide,
    refill=refill,
    secret=(Kind.BID,),
    describe=describe,
    show=show,
)
