"""Dice, cards, and the small changes that actions, cards and SNAFUs share."""

from sim import NO_CARD, Rng, draw, first_bit, random_bit
from sim.games.heist.board import dice_for, guards_at, standing, target_pending
from sim.games.heist.rules import ITEMS, Rules
from sim.games.heist.state import Seat, State
from sim.games.heist.terms import INDOORS, MAX_CLOCK, MAX_GUARDS, OUTSIDE, SIDES, Chit, Effect, Skill


def roll(seat: Seat, rules: Rules, skill: int, rng: Rng) -> int:
    """The best of the seat's dice for this skill."""
    best = 0
    for _ in range(dice_for(seat, rules, skill)):
        best = max(best, rng.roll(SIDES))
    return best


def detect(s: State, rules: Rules, levels: int) -> None:
    s.detection = min(max(s.detection + levels, 0), rules.top_level)


def add_time(s: State, turns: int) -> None:
    s.clock = min(max(s.clock + turns, 0), MAX_CLOCK)


def add_guards(s: State, place: int, guards: int) -> None:
    if place != OUTSIDE:
        s.guards[place] = min(s.guards[place] + guards, MAX_GUARDS)


def post_guards(s: State, rules: Rules, guards: int) -> None:
    exits = rules.spots[s.mission][OUTSIDE].doors
    while exits:
        add_guards(s, first_bit(exits), guards)
        exits &= exits - 1


def remove_guard(s: State, rules: Rules, place: int) -> None:
    """A standing guard goes before a patrol does."""
    if s.guards[place]:
        s.guards[place] -= 1
    else:
        present = s.patrols & rules.spots[s.mission][place].stops
        s.patrols ^= present & -present


def open_doors(s: State, place: int, others: int) -> None:
    s.doors[place] |= others
    s.locked[place] &= ~others
    while others:
        s.doors[first_bit(others)] |= 1 << place
        s.locked[first_bit(others)] &= ~(1 << place)
        others &= others - 1


def lock_doors(s: State, place: int, others: int) -> None:
    s.locked[place] |= others
    s.doors[place] &= ~others
    while others:
        s.locked[first_bit(others)] |= 1 << place
        s.doors[first_bit(others)] &= ~(1 << place)
        others &= others - 1


def peek(s: State, place: int) -> None:
    """Show the crew a chit. It stays where it is until someone searches the room."""
    if s.unseen >> place & 1:
        s.unseen ^= 1 << place
        s.hidden[s.chit[place]] -= 1
        if not s.sighted:
            s.looks += 1
            s.guard_looks += s.chit[place] == Chit.GUARD
            s.sighted = s.chit[place] == Chit.TARGET


def peek_at_random(s: State, chits: int, rng: Rng) -> None:
    for _ in range(min(chits, s.unseen.bit_count())):
        peek(s, random_bit(s.unseen, rng))


def strike(seat: Seat, rules: Rules, blows: int, rng: Rng) -> None:
    for _ in range(blows):
        if standing(seat, rules) and roll(seat, rules, Skill.DODGE, rng) < rules.need.dodge:
            seat.wounds += 1


def harm_target(s: State, rules: Rules, hits: int) -> None:
    s.harm = min(s.harm + hits, rules.played[s.mission].health)


def shuffle_deck(s: State, rules: Rules, deck: int) -> None:
    for card, copies in enumerate(rules.decks[s.mission][deck]):
        s.decks[deck][card] = copies


def draw_card(s: State, rules: Rules, deck: int, rng: Rng) -> int:
    """An event or an alert. When such a deck runs out, its discards are shuffled to make it again."""
    card = draw(s.decks[deck], rng)
    if card == NO_CARD:
        shuffle_deck(s, rules, deck)
        card = draw(s.decks[deck], rng)
    return card


def draw_items(s: State, seat: Seat, cards: int, rng: Rng) -> None:
    """A second copy of an item is discarded, and the item deck is never reshuffled."""
    for _ in range(cards):
        card = draw(s.decks[ITEMS], rng)
        if card != NO_CARD:
            seat.items |= 1 << card


def resolve(s: State, rules: Rules, effect: int, amount: int, rng: Rng) -> None:
    """Carry out a card for the player whose turn it is."""
    seat = s.seats[s.player]
    if effect == Effect.NOISE:
        detect(s, rules, amount)
    elif effect == Effect.CALM:
        detect(s, rules, -amount)
    elif effect == Effect.DRAUGHT:
        detect(s, rules, amount * s.open_windows.bit_count())
        s.open_windows = 0
    elif effect == Effect.AUTHORITIES:
        add_time(s, -amount)
    elif effect == Effect.DELAY:
        add_time(s, amount)
    elif effect == Effect.TIP:
        peek_at_random(s, amount, rng)
    elif effect == Effect.TRAP:
        strike(seat, rules, amount * (seat.place != OUTSIDE), rng)
    elif effect == Effect.HEAL:
        seat.wounds = max(seat.wounds - amount, 0)
    elif effect == Effect.GUARD:
        add_guards(s, seat.place, amount)
    elif effect == Effect.POST:
        post_guards(s, rules, amount)
    elif effect == Effect.FIND:
        draw_items(s, seat, amount, rng)
    elif effect == Effect.THREAT:
        harm_target(s, rules, amount * target_pending(s, rules))
    elif effect != Effect.NOTHING:
        for _ in range(amount):
            resolve_once(s, rules, seat, effect, rng)


def resolve_once(s: State, rules: Rules, seat: Seat, effect: int, rng: Rng) -> None:
    here = seat.place
    if effect == Effect.MAP and s.known != INDOORS:
        s.known |= 1 << random_bit(INDOORS & ~s.known, rng)
    elif effect == Effect.PATROL:
        free = (1 << len(rules.played[s.mission].route)) - 1 & ~s.patrols
        s.patrols |= free & -free
    elif effect == Effect.HUNT:
        for player in range(rules.players):
            if player != s.exposed:
                strike(s.seats[player], rules, guards_at(s, rules, s.seats[player].place), rng)
    elif effect == Effect.SMOKE:
        remove_guard(s, rules, here)
    elif effect == Effect.LOCK and s.doors[here]:
        lock_doors(s, here, 1 << random_bit(s.doors[here], rng))
    elif effect == Effect.OPEN and s.locked[here]:
        open_doors(s, here, 1 << random_bit(s.locked[here], rng))
    elif effect == Effect.DROP and seat.items:
        seat.items ^= 1 << random_bit(seat.items, rng)
