"""Caravan: pay a chip to refuse a card, or take it with the chips that others have paid. The lowest score wins.

The cards run from 3 to 35, and nine are removed unseen. Each player starts with 11 chips, and one card is turned up.
On your turn, do one of these:

Pass   put a chip on the card, and the turn goes to the next player; with no chips you may not pass
Take   keep the card and its chips, turn up the next card, and face it yourself

The game ends when the last card is taken. Each card counts its number, but a run of consecutive cards counts only its
lowest. Your score is your cards less your chips. The lowest score wins; equal scores share the win.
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
    rule,
)


class Kind(IntEnum):
    PASS = 0
    TAKE = 1


PASS, TAKE = pack(Kind.PASS), pack(Kind.TAKE)
LOWEST, HIGHEST = 3, 35
CARDS = HIGHEST - LOWEST + 1
SLOTS = HIGHEST + 2
"""Cards are indexed by their number, with an empty slot above the highest so that each has two neighbours."""
MAX_SEATS = 5


class Rules(BaseRules):
    chips: int = rule(11, "Chips that each player starts with", 1, 25)
    removed: int = rule(9, "Cards removed unseen", 0, CARDS - 1)


class Seat(Record):
    chips: I8
    holds: Array[bool] = array(SLOTS)


class State(BaseState):
    unseen: Array[I8] = array(SLOTS)
    """1 for each card not yet turned up. The removed cards are whichever never are."""
    left: I8
    """Cards still to be turned up."""
    card: I8
    pot: I8
    """Chips on the face-up card."""
    seats: Array[Seat] = array(MAX_SEATS)


def setup(s: State, rules: Rules, rng: Rng) -> None:
    for card in range(LOWEST, HIGHEST + 1):
        s.unseen[card] = 1
    s.left = CARDS - rules.removed
    for player in range(rules.players):
        s.seats[player].chips = rules.chips
    turn_up(s, rng)


def turn_up(s: State, rng: Rng) -> None:
    s.card = draw(s.unseen, rng)
    s.left -= 1


def legal(s: State, rules: Rules, moves: Moves) -> None:
    moves.add(PASS, when=s.seats[s.player].chips > 0)
    moves.add(TAKE)


def apply(s: State, rules: Rules, action: int, rng: Rng) -> None:
    me = s.seats[s.player]
    if action == PASS:
        me.chips -= 1
        s.pot += 1
        s.player = (s.player + 1) % rules.players
        return
    me.holds[s.card] = True
    me.chips += s.pot
    s.pot = 0
    if s.left > 0:
        s.round += 1
        turn_up(s, rng)
    else:
        end_game(s, rules)


def score(seat: Seat) -> int:
    cards = sum(card for card in range(LOWEST, HIGHEST + 1) if seat.holds[card] and not seat.holds[card - 1])
    return cards - seat.chips


def end_game(s: State, rules: Rules) -> None:
    lowest = min(score(s.seats[player]) for player in range(rules.players))
    for player in range(rules.players):
        if score(s.seats[player]) == lowest:
            declare_winner(s, player)


def describe(s: State, rules: Rules, action: int) -> str:
    return f"pay a chip to pass the {s.card}" if action == PASS else f"take the {s.card} and its chips ({s.pot})"


def show(s: State, rules: Rules) -> str:
    lines = [f"face up: {s.card}; chips on it: {s.pot}; cards to come: {s.left}"]
    for player in range(rules.players):
        seat = s.seats[player]
        cards = " ".join(str(card) for card in range(SLOTS) if seat.holds[card])
        lines.append(f"seat {player + 1}: score {score(seat)}, chips {seat.chips}, holds {cards or 'nothing'}")
    return "\n".join(lines)


class ThriftyParams(BaseParams):
    worth: float = rule(2.5, "Points that a chip is worth beyond its face, with the whole deck to come", 0.0, 10.0)
    need: float = rule(10.0, "Further worth of a chip when it has none, which shrinks as it gains them", 0.0, 100.0)
    hope: float = rule(0.8, "Trust that it will get an unseen card that joins two runs", 0.0, 1.0)
    margin: float = rule(0.0, "Points by which a card must stay bad for every rival to be milked", -30.0, 99.0)


def added_points(seat: Seat, card: int) -> int:
    """What the card adds to the seat's score, allowing for runs."""
    return (0 if seat.holds[card - 1] else card) - (card + 1 if seat.holds[card + 1] else 0)


def true_cost(s: State, seat: Seat, me: ThriftyParams) -> float:
    """The points that the face-up card adds, less the hope of filling a gap of one beside it."""
    chance = me.hope * s.left / max(1, sum(s.unseen))
    cost = float(added_points(seat, s.card))
    if s.unseen[s.card - 1] and seat.holds[s.card - 2]:
        cost -= chance * s.card
    if s.unseen[s.card + 1] and seat.holds[s.card + 2]:
        cost -= chance * (s.card + 2)
    return cost


def gain(s: State, rules: Rules, seat: Seat, me: ThriftyParams, pot: int) -> float:
    """How much better it is for the seat to take the card with this pot than to pay a chip."""
    to_come = s.left / (CARDS - rules.removed)
    chip = 1 + to_come * (me.worth + me.need / (seat.chips + 1))
    return (pot + 1) * chip - true_cost(s, seat, me)


def comes_back(s: State, rules: Rules, me: ThriftyParams) -> bool:
    """Whether every rival can be expected to pass."""
    for step in range(1, rules.players):
        rival = s.seats[(s.player + step) % rules.players]
        if rival.chips == 0 or gain(s, rules, rival, me, s.pot + step) > -me.margin:
            return False
    return True


def be_thrifty(view: State, rules: Rules, me: ThriftyParams, moves: Moves, rng: Rng) -> int:
    take = gain(view, rules, view.seats[view.player], me, view.pot) > 0 and not comes_back(view, rules, me)
    return TAKE if take else PASS


THRIFTY = Bot(
    name="thrifty",
    summary="Takes a card when its chips are worth its cost, and milks one that no rival wants",
    choose=be_thrifty,
    params=ThriftyParams,
)

GAME = Game(
    name="caravan",
    summary="Pay to refuse a card, or take it with its chips",
    players=(3, MAX_SEATS),
    default_players=3,
    rules=Rules,
    state=State,
    setup=setup,
    legal=legal,
    apply=apply,
    kinds=Kind,
    counts_rounds=True,
    describe=describe,
    show=show,
)
