"""What a player may do.

The plays that one die allows, as the present die, are the bits of one number:

    bits    0-11     12-17     18-23    24-29           30-35          36-41
    play    Switch   Shift     Spin     Sync + Switch   Sync + Shift   Sync + Spin
    names   a stage  a reality a number a number        a reality      a number
"""

from sim import Moves, Rng, first_bit, members, nth_bit, pack, random_bit
from sim.games.agents.board import in_tiebreak, open_dice
from sim.games.agents.rules import MAX_CHOICES, MAX_REALITIES, MAX_STAGES, Card, Rules
from sim.games.agents.state import CARD_KINDS, DIE_CARDS, Kind, Phase, State

SHIFTS = MAX_STAGES
SPINS = SHIFTS + MAX_REALITIES
SYNC_SWITCHES = SPINS + MAX_CHOICES
SYNC_SHIFTS = SYNC_SWITCHES + MAX_CHOICES
SYNC_SPINS = SYNC_SHIFTS + MAX_REALITIES

PLAYS = (
    *(pack(Kind.SWITCH, 0, stage, Card.SWITCH) for stage in range(MAX_STAGES)),
    *(pack(Kind.SHIFT, 0, reality, Card.SHIFT) for reality in range(MAX_REALITIES)),
    *(pack(Kind.SPIN, 0, number, Card.SPIN) for number in range(MAX_CHOICES)),
    *(pack(Kind.SYNC, 0, target, card) for card in range(DIE_CARDS) for target in range(MAX_CHOICES)),
)
"""The action of each bit, once the present die's stage is added to it."""

MOST_MOVES = 66 + 60 + 60 + 15 + 36 + 30 + 1
"""In a tiebreak: the six sorts of play above, with any die as the present one, and a pass."""


def presents(s: State, rules: Rules) -> tuple[int, int]:
    """The range of stages whose die may count as the present one."""
    return (0, rules.stages) if in_tiebreak(s, rules) else (s.present, s.present + 1)


def plays(s: State, rules: Rules, stage: int) -> int:
    """The plays of the hand on this die. In a tiebreak, one that several dice allow belongs to the first of them."""
    hand, found = s.seats[s.player].hand, 0
    if hand[Card.SWITCH]:
        found |= other_dice(s, rules, stage)
    if hand[Card.SHIFT]:
        found |= all_but(s.reality[stage], rules.realities) << SHIFTS
    if hand[Card.SPIN]:
        found |= all_but(s.number[stage], rules.choices) << SPINS
    first_of_its_number = first_bit(s.showing[s.number[stage]]) == stage
    if hand[Card.SYNC] and (first_of_its_number or not in_tiebreak(s, rules)):
        found |= synced_plays(s, rules, stage)
    return found


def synced_plays(s: State, rules: Rules, stage: int) -> int:
    """With Sync, a card acts on every open die that shows this one's number."""
    hand, number, found = s.seats[s.player].hand, s.number[stage], 0
    if hand[Card.SWITCH]:
        dice = open_dice(s, rules)
        shown = sum(1 << other for other in range(MAX_CHOICES) if s.showing[other] & dice)
        trades = all_after(number) if in_tiebreak(s, rules) else all_but(number, rules.choices)
        found |= (shown & trades) << SYNC_SWITCHES
    if hand[Card.SHIFT]:
        realities = all_but(s.reality[stage], rules.realities)
        if in_tiebreak(s, rules) and any(s.reality[other] != s.reality[stage] for other in members(s.showing[number])):
            realities |= 1 << s.reality[stage]
        found |= realities << SYNC_SHIFTS
    if hand[Card.SPIN]:
        found |= all_but(number, rules.choices) << SYNC_SPINS
    return found


def other_dice(s: State, rules: Rules, stage: int) -> int:
    return open_dice(s, rules) & (all_after(stage) if in_tiebreak(s, rules) else ~(1 << stage))


def all_but(member: int, count: int) -> int:
    """The set of 0 to `count` - 1, without one member."""
    return (1 << count) - 1 & ~(1 << member)


def all_after(member: int) -> int:
    return -1 << member + 1


def can_stage(s: State, rules: Rules) -> bool:
    return s.seats[s.player].hand[Card.STAGE] > 0 and not in_tiebreak(s, rules)


def can_suspend(s: State, rules: Rules) -> bool:
    """Suspend needs a play to combine with."""
    if s.seats[s.player].hand[Card.SUSPEND] == 0:
        return False
    start, stop = presents(s, rules)
    return can_stage(s, rules) or any(plays(s, rules, stage) != 0 for stage in range(start, stop))


def legal(s: State, rules: Rules, moves: Moves) -> None:
    if s.phase == Phase.FINISHING:
        moves.add(pack(Kind.SUSPEND), when=can_suspend(s, rules))
        moves.add(pack(Kind.FINISH))
    elif s.phase == Phase.SETTING or s.phase == Phase.STAGING:
        for reality in range(rules.realities):
            for number in range(rules.choices):
                moves.add(pack(Kind.PLACE, reality, number))
    elif s.phase == Phase.DISCARDING:
        for card in range(CARD_KINDS):
            moves.add(pack(Kind.FINISH, card), when=s.seats[s.player].hand[card] > 0)
    else:
        start, stop = presents(s, rules)
        for stage in range(start, stop):
            for play in members(plays(s, rules, stage)):
                moves.add(PLAYS[play] + stage)
        moves.add(pack(Kind.STAGE), when=can_stage(s, rules))
        # A rival's guess at the hand may leave nothing to go with its Suspend card.
        moves.add(pack(Kind.PASS), when=s.phase == Phase.PLAYING or len(moves) == 0)


def sample(s: State, rules: Rules, rng: Rng) -> int:
    if s.phase == Phase.FINISHING:
        return pack(Kind.SUSPEND if can_suspend(s, rules) and rng.below(2) == 0 else Kind.FINISH)
    if s.phase == Phase.SETTING or s.phase == Phase.STAGING:
        return pack(Kind.PLACE, rng.below(rules.realities), rng.below(rules.choices))
    if s.phase == Phase.DISCARDING:
        held = sum(1 << card for card in range(CARD_KINDS) if s.seats[s.player].hand[card] > 0)
        return pack(Kind.FINISH, random_bit(held, rng))
    start, stop = presents(s, rules)
    count = sum(plays(s, rules, stage).bit_count() for stage in range(start, stop))
    staging = can_stage(s, rules)
    place = rng.below(max(count + int(staging) + int(s.phase == Phase.PLAYING), 1))
    for stage in range(start, stop):
        here = plays(s, rules, stage)
        if place < here.bit_count():
            return PLAYS[nth_bit(here, place)] + stage
        place -= here.bit_count()
    return pack(Kind.STAGE if staging and place == 0 else Kind.PASS)
