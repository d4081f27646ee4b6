"""Court: sixteen cards, one round. Hold one card; on your turn, draw another and play either. Be the last one in."""

from dataclasses import dataclass, field
from typing import Annotated

from sim import BaseRules, BaseState, Game, Hidden, Moves, Private, Rng, Shown, declare_winner, reveal, rule

VALUE = {"Sentry": 1, "Seer": 2, "Duelist": 3, "Shield": 4, "Herald": 5, "Trader": 6, "Duchess": 7, "Heir": 8}
COPIES = {"Sentry": 5, "Seer": 2, "Duelist": 2, "Shield": 2, "Herald": 2, "Trader": 1, "Duchess": 1, "Heir": 1}

Action = tuple[str, int | None, str | None]
"""The card, the seat that it is played on, and the Sentry's guess."""


class Rules(BaseRules):
    face_up: int = rule(3, "Cards set aside face up with two players", 0, 5)


@dataclass
class Player:
    hand: Private[list[str]]
    discards: list[str] = field(default_factory=list)
    knows: Annotated[dict[int, str], Shown("hand")] = field(default_factory=dict)
    out: bool = False
    protected: bool = False

    def knock_out(self) -> None:
        self.out = True
        self.discards += self.hand
        self.hand.clear()


class State(BaseState):
    deck: Hidden[list[str]]
    burned: Hidden[str]
    face_up: list[str]
    seats: list[Player]


def setup(s: State, rules: Rules, rng: Rng) -> None:
    s.deck = [name for name, copies in COPIES.items() for _ in range(copies)]
    rng.shuffle(s.deck)
    s.burned = s.deck.pop()
    if rules.players == 2:
        s.face_up = [s.deck.pop() for _ in range(rules.face_up)]
    s.seats = [Player([s.deck.pop()]) for _ in range(rules.players)]
    s.seats[0].hand.append(s.deck.pop())


def legal(s: State, rules: Rules, moves: Moves) -> None:
    hand = s.seats[s.player].hand
    if "Duchess" in hand and ("Trader" in hand or "Herald" in hand):
        moves.add(("Duchess", None, None))
        return
    rivals = [seat for seat, p in enumerate(s.seats) if seat != s.player and not p.out and not p.protected]
    for card in sorted(set(hand)):
        if card == "Herald":
            for target in [*rivals, s.player]:
                moves.add((card, target, None))
        elif card == "Sentry" and rivals:
            for target in rivals:
                for guess in list(VALUE)[1:]:
                    moves.add((card, target, guess))
        elif card in ("Seer", "Duelist", "Trader") and rivals:
            for target in rivals:
                moves.add((card, target, None))
        else:
            moves.add((card, None, None))


def apply(s: State, rules: Rules, action: Action, rng: Rng) -> None:
    reveal(action)  # or it would be a secret with whom the Trader trades
    card, target, guess = action
    me = s.seats[s.player]
    me.hand.remove(card)
    me.discards.append(card)
    for p in s.seats:
        if p.knows.get(s.player) == card:
            del p.knows[s.player]
    if target is not None:
        play_on(s, card, target, guess)
    elif card == "Shield":
        me.protected = True
    elif card == "Heir":
        me.knock_out()
    end_turn(s)


def play_on(s: State, card: str, target: int, guess: str | None) -> None:
    me, them = s.seats[s.player], s.seats[target]
    match card:
        case "Sentry" if them.hand[0] == guess:
            them.knock_out()
        case "Seer":
            me.knows[target] = them.hand[0]
        case "Duelist" if me.hand != them.hand:
            min(me, them, key=lambda p: VALUE[p.hand[0]]).knock_out()
        case "Herald" if them.hand[0] == "Heir":
            them.knock_out()
        case "Herald":
            them.discards.append(them.hand.pop())
            them.hand.append(s.deck.pop() if s.deck else s.burned)
            forget(s, target)
        case "Trader":
            me.hand, them.hand = them.hand, me.hand
            forget(s, target)
            forget(s, s.player)
            me.knows[target], them.knows[s.player] = them.hand[0], me.hand[0]


def forget(s: State, seat: int) -> None:
    for p in s.seats:
        p.knows.pop(seat, None)


def end_turn(s: State) -> None:
    """When the deck is out, the highest card wins, and then the highest discards."""
    still_in = [seat for seat, p in enumerate(s.seats) if not p.out]
    if len(still_in) > 1 and s.deck:
        s.player = next((seat for seat in still_in if seat > s.player), still_in[0])
        s.seats[s.player].protected = False
        s.seats[s.player].hand.append(s.deck.pop())
        return
    rank = {seat: (VALUE[s.seats[seat].hand[0]], sum(VALUE[c] for c in s.seats[seat].discards)) for seat in still_in}
    for seat in still_in:
        if rank[seat] == max(rank.values()):
            declare_winner(s, seat)


def describe(s: State, rules: Rules, action: Action) -> str:
    card, target, guess = action
    return card + (f" on seat {target + 1}" if target is not None else "") + (f", guessing {guess}" if guess else "")


GAME = Game(
    name="court",
    summary="A sixteen-card game of deduction, written in ordinary Python",
    players=(2, 4),
    default_players=4,
    rules=Rules,
    state=State,
    setup=setup,
    legal=legal,
    apply=apply,
    describe=describe,
)
