"""Dice, cards, and the small changes that actions, cards and SNAFUs share."""

from sim import Array, Rng, first_bit, local_ints, members, nth_bit, random_bit
from sim.games.heist.board import dice_for, guarded, guards_at, standing, target_pending
from sim.games.heist.pieces import (
    add_guards,
    add_wounds,
    discard,
    gain,
    lock_doors,
    open_doors,
    remove_guard,
    set_patrols,
)
from sim.games.heist.rules import ITEMS, Face, Rules
from sim.games.heist.state import Seat, State
from sim.games.heist.terms import (
    HALF_DECK,
    INDOORS,
    MAX_ALERTS,
    MAX_CLOCK,
    MAX_DICE,
    OUTSIDE,
    SIDES,
    Chit,
    Effect,
    Skill,
)

THROWS = tuple(tuple(face**dice for dice in range(MAX_DICE + 1)) for face in range(SIDES + 1))
"""How many throws of so many dice show nothing above a face. Throws are numbered from the worst, which is all ones."""


def roll(seat: Seat, rules: Rules, skill: int, need: int, rng: Rng) -> tuple[bool, bool]:
    """Whether the best of the seat's dice for this skill meets the need, and whether they show only ones."""
    dice = dice_for(seat, rules, skill)
    throw = rng.below(THROWS[SIDES][dice])
    return throw >= THROWS[need - 1][dice], throw == 0


def fails(seat: Seat, rules: Rules, skill: int, need: int, rng: Rng) -> bool:
    return not roll(seat, rules, skill, need, rng)[0]


def detect(s: State, rules: Rules, levels: int) -> None:
    s.detection = min(max(s.detection + levels, 0), rules.top_level)


def add_time(s: State, turns: int) -> None:
    s.clock = min(max(s.clock + turns, 0), MAX_CLOCK)


def post_guards(s: State, rules: Rules, guards: int) -> None:
    for exit_room in members(rules.spots[s.mission][OUTSIDE].doors):
        add_guards(s, exit_room, guards)


def peek(s: State, place: int) -> None:
    """Show the crew a chit. It stays where it is until someone searches the room."""
    if s.unseen >> place & 1:
        s.unseen &= ~(1 << place)
        s.hidden[s.chit[place]] -= 1
        if not s.sighted:
            s.looks += 1
            if s.chit[place] == Chit.GUARD:
                s.guard_looks += 1
            s.sighted = s.chit[place] == Chit.TARGET


def peek_at_random(s: State, chits: int, rng: Rng) -> None:
    for _ in range(min(chits, s.unseen.bit_count())):
        peek(s, random_bit(s.unseen, rng))


def strike(s: State, rules: Rules, player: int, blows: int, rng: Rng) -> None:
    seat = s.seats[player]
    for _ in range(blows):
        hit = fails(seat, rules, Skill.DODGE, rules.need.dodge, rng)
        if hit and standing(seat, rules):
            add_wounds(s, player, 1)


def harm_target(s: State, rules: Rules, hits: int) -> None:
    s.harm = min(s.harm + hits, rules.played[s.mission].health)


def shuffle_deck(s: State, rules: Rules, deck: int) -> None:
    cards = len(rules.decks[s.mission][deck])
    s.decks[deck][0] = (1 << min(cards, HALF_DECK)) - 1
    s.decks[deck][1] = (1 << max(cards - HALF_DECK, 0)) - 1


def cards_left(s: State, deck: int) -> int:
    return s.decks[deck][0].bit_count() + s.decks[deck][1].bit_count()


def take_card(s: State, deck: int, rng: Rng) -> int:
    pick, cards = rng.below(cards_left(s, deck)), s.decks[deck]
    if pick < cards[0].bit_count():
        card = nth_bit(cards[0], pick)
        cards[0] ^= 1 << card
    else:
        card = HALF_DECK + nth_bit(cards[1], pick - cards[0].bit_count())
        cards[1] ^= 1 << card - HALF_DECK
    return card


def play_cards(s: State, rules: Rules, deck: int, cards: int, drawn: Array[int], rng: Rng) -> None:
    """Events or alerts. When such a deck runs out, its discards are shuffled to make it again.

    No card changes these decks, so all are drawn first, which lets the processor look ahead to their effects.
    """
    faces, taken = rules.decks[s.mission][deck], local_ints(MAX_ALERTS)
    if len(faces) == 0:
        return
    for count in range(cards):
        if cards_left(s, deck) == 0:
            shuffle_deck(s, rules, deck)
        taken[count] = take_card(s, deck, rng)
    for count in range(cards):
        drawn[count] = faces[taken[count]].row + 1
        resolve(s, rules, faces[taken[count]], rng)


def draw_items(s: State, rules: Rules, seat: Seat, cards: int, rng: Rng) -> None:
    """A second copy of an item is discarded, and the item deck is never reshuffled."""
    for _ in range(min(cards, cards_left(s, ITEMS))):
        gain(seat, rules, rules.decks[s.mission][ITEMS][take_card(s, ITEMS, rng)].row)


def resolve(s: State, rules: Rules, card: Face, rng: Rng) -> None:
    """Carry out a card for the player whose turn it is."""
    seat, effect, amount = s.seats[s.player], card.effect, card.amount
    detect(s, rules, card.detection)
    add_time(s, card.time)
    add_guards(s, seat.place, card.guards)
    if effect == Effect.NOTHING:
        return
    if effect == Effect.DRAUGHT:
        detect(s, rules, amount * s.open_windows.bit_count())
        s.open_windows = 0
    elif effect == Effect.TRAP:
        if seat.place != OUTSIDE:
            strike(s, rules, s.player, amount, rng)
    elif effect == Effect.HUNT:
        hunt(s, rules, amount, rng)
    elif effect == Effect.LOCK:
        lock_doors(s, seat.place, some_of(s.doors[seat.place], amount, rng))
    elif effect == Effect.OPEN:
        open_doors(s, seat.place, some_of(s.locked[seat.place], amount, rng))
    elif effect == Effect.MAP:
        s.known |= some_of(INDOORS & ~s.known, amount, rng)
    elif effect == Effect.HEAL:
        add_wounds(s, s.player, -amount)
    elif effect == Effect.TIP:
        peek_at_random(s, amount, rng)
    elif effect == Effect.POST:
        post_guards(s, rules, amount)
    elif effect == Effect.FIND:
        draw_items(s, rules, seat, amount, rng)
    elif effect == Effect.THREAT:
        if target_pending(s, rules):
            harm_target(s, rules, amount)
    else:
        for _ in range(amount):
            resolve_once(s, rules, seat, effect, rng)


def some_of(places: int, count: int, rng: Rng) -> int:
    """So many of these places at random, or all of them."""
    if count >= places.bit_count():
        return places
    chosen = 0
    for _ in range(count):
        chosen |= 1 << random_bit(places & ~chosen, rng)
    return chosen


def hunt(s: State, rules: Rules, times: int, rng: Rng) -> None:
    for player in range(rules.players):
        place = s.seats[player].place
        if guarded(s, place) and player != s.exposed:
            strike(s, rules, player, times * guards_at(s, rules, place), rng)


def resolve_once(s: State, rules: Rules, seat: Seat, effect: int, rng: Rng) -> None:
    if effect == Effect.PATROL:
        stop = first_bit(~s.patrols)
        if stop < len(rules.played[s.mission].route):
            set_patrols(s, rules, s.patrols | 1 << stop)
    elif effect == Effect.SMOKE:
        remove_guard(s, rules, seat.place)
    elif effect == Effect.DROP and seat.items:
        discard(seat, rules, random_bit(seat.items, rng))
