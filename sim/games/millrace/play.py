"""A turn of Millrace: play actions, buy cards, and draw a new hand."""

from sim import NO_CARD, Moves, Rng, declare_winner, draw_or_reshuffle, pack, pour, unpack
from sim.games.millrace.rules import Rules
from sim.games.millrace.state import DONE, Kind, Phase, Seat, State


def setup(s: State, rules: Rules, rng: Rng) -> None:
    for card in range(len(rules.cards)):
        s.supply[card] = rules.cards[card].copies
    for seat in s.seats:
        for card in range(len(rules.cards)):
            seat.deck[card] = seat.owned[card] = rules.cards[card].start
            seat.points += rules.cards[card].start * rules.cards[card].points
        draw_cards(seat, rules.hand, rng)
    start_turn(s, rules, 0)


def legal(s: State, rules: Rules, moves: Moves) -> None:
    hand = s.seats[s.player].hand
    if s.phase == Phase.PLAYING:
        for card in rules.action_cards:
            moves.add(pack(Kind.PLAY, card), when=hand[card] > 0)
    elif s.phase == Phase.BUYING:
        for card in range(len(rules.cards)):
            moves.add(pack(Kind.BUY, card), when=s.supply[card] > 0 and rules.cards[card].cost <= s.coins)
    else:
        kind = Kind.TRASH if s.phase == Phase.TRASHING else Kind.DISCARD
        for card in range(len(rules.cards)):
            moves.add(pack(kind, card), when=hand[card] > 0)
    moves.add(DONE, when=s.phase != Phase.DISCARDING)


def apply(s: State, rules: Rules, action: int, rng: Rng) -> None:
    kind, card, _, _ = unpack(action)
    if kind == Kind.PLAY:
        play_action(s, rules, card, rng)
        go_on(s, rules)
    elif kind == Kind.TRASH:
        trash(s, rules, card)
        go_on(s, rules)
    elif kind == Kind.DISCARD:
        discard(s, card)
        go_on(s, rules)
    elif kind == Kind.BUY:
        buy(s, rules, card)
        if s.buys == 0:
            end_turn(s, rules, rng)
    elif s.phase == Phase.TRASHING:
        s.trashes = 0
        go_on(s, rules)
    elif s.phase == Phase.PLAYING:
        start_buying(s, rules)
    else:
        end_turn(s, rules, rng)


def start_turn(s: State, rules: Rules, player: int) -> None:
    s.turn = player
    s.actions, s.buys, s.coins = rules.actions, rules.buys, 0
    go_on(s, rules)


def go_on(s: State, rules: Rules) -> None:
    """Go to the next decision of the action phase, or to buying if there is none."""
    me = s.seats[s.turn]
    if s.discards_due > 0:
        s.player, s.phase = 1 - s.turn, Phase.DISCARDING
        return
    s.player = s.turn
    s.trashes = min(s.trashes, me.held)
    if s.trashes > 0:
        s.phase = Phase.TRASHING
    elif s.actions > 0 and any(me.hand[card] > 0 for card in rules.action_cards):
        s.phase = Phase.PLAYING
    else:
        start_buying(s, rules)


def draw_cards(seat: Seat, cards: int, rng: Rng) -> None:
    for _ in range(cards):
        card = draw_or_reshuffle(seat.deck, seat.discards, rng)
        if card == NO_CARD:
            return
        seat.hand[card] += 1
        seat.held += 1


def take_from_hand(seat: Seat, card: int, copies: int = 1) -> None:
    seat.hand[card] -= copies
    seat.held -= copies


def play_action(s: State, rules: Rules, card: int, rng: Rng) -> None:
    me, effect = s.seats[s.turn], rules.cards[card]
    take_from_hand(me, card)
    me.in_play[card] += 1
    draw_cards(me, effect.cards, rng)
    s.actions += effect.actions - 1
    s.buys += effect.buys
    s.coins += effect.coins
    s.trashes = effect.trash
    if effect.curses > 0 or effect.discard_to > 0:
        attack(s, rules, card)


def attack(s: State, rules: Rules, card: int) -> None:
    rival, effect = s.seats[1 - s.turn], rules.cards[card]
    if is_protected(rival, rules):
        return
    for _ in range(effect.curses):
        if s.supply[rules.curse] > 0:
            gain(s, rules, rival, rules.curse)
    if effect.discard_to > 0:
        s.discards_due = max(rival.held - effect.discard_to, 0)


def is_protected(seat: Seat, rules: Rules) -> bool:
    return any(seat.hand[card] > 0 and rules.cards[card].blocks for card in range(len(rules.cards)))


def discard(s: State, card: int) -> None:
    rival = s.seats[1 - s.turn]
    take_from_hand(rival, card)
    rival.discards[card] += 1
    s.discards_due -= 1


def trash(s: State, rules: Rules, card: int) -> None:
    me = s.seats[s.turn]
    take_from_hand(me, card)
    me.owned[card] -= 1
    me.points -= rules.cards[card].points
    s.trashes -= 1


def start_buying(s: State, rules: Rules) -> None:
    """Every treasure in the hand is played."""
    me = s.seats[s.turn]
    s.phase = Phase.BUYING
    for card in rules.treasures:
        copies = me.hand[card]
        take_from_hand(me, card, copies)
        me.in_play[card] += copies
        s.coins += copies * rules.cards[card].coins


def buy(s: State, rules: Rules, card: int) -> None:
    s.coins -= rules.cards[card].cost
    s.buys -= 1
    s.bought[card] += 1
    gain(s, rules, s.seats[s.turn], card)


def gain(s: State, rules: Rules, seat: Seat, card: int) -> None:
    s.supply[card] -= 1
    if s.supply[card] == 0:
        s.emptied += 1
    seat.discards[card] += 1
    seat.owned[card] += 1
    seat.points += rules.cards[card].points


def end_turn(s: State, rules: Rules, rng: Rng) -> None:
    me = s.seats[s.turn]
    pour(me.in_play, me.discards)
    pour(me.hand, me.discards)
    me.held = 0
    if is_last_turn(s, rules):
        end_game(s)
        return
    draw_cards(me, rules.hand, rng)
    if s.turn == 1:
        s.round += 1
    start_turn(s, rules, 1 - s.turn)


def is_last_turn(s: State, rules: Rules) -> bool:
    return s.supply[rules.top_land] == 0 or s.emptied >= rules.empty_piles


def end_game(s: State) -> None:
    first, second = s.seats[0].points, s.seats[1].points
    second_had_fewer_turns = s.turn == 0
    if first > second:
        declare_winner(s, 0)
    elif second > first or second_had_fewer_turns:
        declare_winner(s, 1)
    else:
        declare_winner(s, 0)
        declare_winner(s, 1)


def score(s: State, rules: Rules, seat: int) -> int:
    return s.seats[seat].points
