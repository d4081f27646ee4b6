"""What a seat cannot see, and a guess at it."""

from sim import Rng, clear, local_floats, local_ints, weighted
from sim.games.blalil.cards import change_card, fill_pile, sold_out
from sim.games.blalil.evaluation import card_fork, card_hope, hand_fork, next_stage
from sim.games.blalil.rules import Rules
from sim.games.blalil.scroll import BLANK, MAX_ROWS, MAX_STAGES
from sim.games.blalil.state import Kind, Phase, Seat, State

DOUBT = 0.15
"""A card is this much as likely after its holder votes away from it, and again after a second time."""
ODD_VOTE = 0.1
"""The chance that a face-down vote is any at all, whatever the voter holds."""
REDRAWS = 4


def hide(s: State, rules: Rules, viewer: int) -> None:
    """Cards are shown at their event, and votes when all have voted."""
    for player in range(rules.players):
        if player != viewer:
            seat = s.seats[player]
            for stage in range(MAX_STAGES):
                seat.drafted[stage] = BLANK
                if s.reached[stage] == 0:
                    seat.cards[stage] = BLANK
            clear(seat.sold_out)
            clear(seat.vote)


def refill(s: State, rules: Rules, viewer: int, rng: Rng) -> None:
    for stage in range(s.stage + 1 if s.phase == Phase.DRAFT else len(rules.steps)):
        if s.reached[stage] == 0:
            guess_draft(s, rules, viewer, stage, rng)
    for player in range(rules.players):
        seat = s.seats[player]
        if player != viewer:
            for stage in range(next_stage(s)):
                seat.drafted[stage] = seat.cards[stage]
            if seat.changed >> s.stage & 1 and s.reached[s.stage] == 0:
                guess_change(s, rules, seat, rng)
            if s.phase == Phase.VOTE and player < s.player:
                guess_vote(s, rules, seat, rng)


def credence(seat: Seat, card: int) -> float:
    """How well a card for the present stage fits the seat's votes."""
    return (DOUBT if seat.spurned >> card & 1 else 1.0) * (DOUBT if seat.spurned_twice >> card & 1 else 1.0)


def guess_draft(s: State, rules: Rules, viewer: int, stage: int, rng: Rng) -> None:
    """Play one event's draft again, so that the viewer finds the same outcomes sold out."""
    me, order = s.seats[viewer], s.order[stage]
    drafting = s.phase == Phase.DRAFT and stage == s.stage
    picks = s.picks if drafting else rules.players
    mine = sum(pick for pick in range(rules.players) if order[pick] == viewer)
    # After a change the viewer may hold a card that was sold out, so what it saw in the draft is set aside.
    before = mine if mine <= picks and me.changed >> stage & 1 == 0 else 0
    gone = me.sold_out[stage] if before else 0
    owed = gone.bit_count() * rules.copies
    pile, weights = local_ints(MAX_ROWS), local_floats(MAX_ROWS)
    fill_pile(pile, rules, stage)
    for pick in range(picks):
        if pick == before and me.cards[stage] != BLANK:
            pile[me.cards[stage]] -= 1
        if pick == mine:
            continue
        seat = s.seats[order[pick]]
        telling = stage == s.stage and seat.changed >> stage & 1 == 0
        for card in range(rules.rows):
            if pick >= before:
                weight = rules.appeal[stage][card] if pile[card] else 0.0
            elif gone >> card & 1:
                weight = float(pile[card])
            else:
                weight = rules.appeal[stage][card] * (before - pick - owed) if pile[card] > 1 else 0.0
            weights[card] = weight * credence(seat, card) if telling else weight
        card = weighted(weights, rng)
        seat.cards[stage] = seat.drafted[stage] = card
        pile[card] -= 1
        owed -= gone >> card & 1
    for pick in range(min(picks + 1, rules.players)):
        if pick != mine:
            s.seats[order[pick]].sold_out[stage] = sold_out(s, rules, stage, pick)


def guess_change(s: State, rules: Rules, seat: Seat, rng: Rng) -> None:
    for _ in range(REDRAWS):
        change_card(s, rules, seat, rng)
        if rng.fraction() < credence(seat, seat.cards[s.stage]):
            return


def guess_vote(s: State, rules: Rules, seat: Seat, rng: Rng) -> None:
    """Mostly the plain vote for the guessed hand."""
    seat.vote.tracker = rng.below(s.live)
    tracker, card = s.trackers[seat.vote.tracker], seat.cards[s.stage]
    if_up, if_down = card_fork(s, rules, tracker, s.stage, card)
    if rng.fraction() < ODD_VOTE:
        seat.vote.kind = Kind.UP + rng.below(Kind.TRUMP if seat.trumps else Kind.CHANGE)
    elif card_hope(s, rules, card) == 0:
        seat.vote.kind = Kind.CHANGE
    elif seat.trumps and (if_up == 0) != (if_down == 0):
        seat.vote.kind = Kind.TRUMP
    else:
        up, down = hand_fork(s, rules, tracker, seat)
        seat.vote.kind = Kind.UP + (rng.below(2) if up == down else int(down > up))
