"""How a game goes: the set-up, a turn, the passing of time, and the end."""

from sim import (
    NO_CARD,
    Rng,
    copy,
    declare_winner,
    draw_or_reshuffle,
    local_ints,
    members,
    next_seat,
    pour,
    shuffle,
    unpack,
)
from sim.games.agents.board import ending_of, in_tiebreak, preview, preview_place, reach, set_die, turned
from sim.games.agents.rules import MAX_DOOMS, Card, Rules, Tiebreak
from sim.games.agents.state import CARD_KINDS, NOBODY, Kind, Phase, State

STRONGEST_LEANING = 8


def setup(s: State, rules: Rules, rng: Rng) -> None:
    for card in range(CARD_KINDS):
        s.deck[card] = s.shuffled[card] = rules.copies[card]
    dooms = local_ints(MAX_DOOMS)
    for doom in range(len(rules.dooms)):
        dooms[doom] = doom
    shuffle(dooms, len(rules.dooms), rng)
    for player in range(rules.players):
        s.seats[player].doom = dooms[player]
    s.ending = ending_of(rules, 0, 0, 0)
    s.history.changed_by = s.history.closer = NOBODY
    draw_cards(s, rules.setup_draw, rng)


def apply(s: State, rules: Rules, action: int, rng: Rng) -> None:
    kind, a, b, card = unpack(action)
    if kind == Kind.SUSPEND:
        spend(s, Card.SUSPEND)
        s.suspends += 1
        s.phase = Phase.SUSPENDED
    elif kind == Kind.STAGE:
        play_stage(s, rules, rng)
    elif kind == Kind.PLACE:
        place(s, rules, a, b, rng)
    elif kind <= Kind.SYNC:
        spend(s, card)
        changed = change_dice(s, rules, action, rng)
        if kind == Kind.SYNC:
            spend(s, Card.SYNC)
            s.history.synced[card] += 1
            s.history.synced_dice += changed
        after_play(s, rules, rng)
    else:
        if s.phase == Phase.DISCARDING:
            spend(s, a)
        end_turn(s, rules, rng)


def draw_cards(s: State, count: int, rng: Rng) -> None:
    seat = s.seats[s.player]
    for drawn in range(count):
        if sum(s.deck) == 0:
            copy(s.shuffled, s.discards)
        card = draw_or_reshuffle(s.deck, s.discards, rng)
        if card == NO_CARD:
            s.history.undrawn += count - drawn
            return
        seat.hand[card] += 1
        seat.cards += 1


def spend(s: State, card: int) -> None:
    seat = s.seats[s.player]
    seat.hand[card] -= 1
    seat.cards -= 1
    s.played[card] += 1


def change_dice(s: State, rules: Rules, action: int, rng: Rng) -> int:
    """Carry out a Switch, Shift or Spin, and return how many dice it changed."""
    treaty, death, love, bonus = preview(s, rules, action)
    dice, card, number, target = reach(s, rules, action)
    changed = 0
    for stage in members(dice):
        reality, shown = turned(s, stage, card, number, target)
        if reality != s.reality[stage] or shown != s.number[stage]:
            changed += 1
        set_die(s, stage, reality, shown)
    retell(s, rules, treaty, death, love)
    draw_cards(s, bonus, rng)
    return changed


def leaned(leaning: int, push: int) -> int:
    step = 1 if push > 0 else -1 if push < 0 else 0
    return max(-STRONGEST_LEANING, min(leaning + step, STRONGEST_LEANING))


def retell(s: State, rules: Rules, treaty: int, death: int, love: int) -> None:
    """Take on new sums, and note what everyone can see of the player's wishes."""
    leaning = s.seats[s.player].leaning
    twice_middle = rules.threshold.one_dead + rules.threshold.both_dead - 1
    leaning.treaty = leaned(leaning.treaty, treaty - s.treaty)
    leaning.death = leaned(leaning.death, death - s.death)
    leaning.love = leaned(leaning.love, love - s.love)
    leaning.middle = leaned(leaning.middle, abs(2 * s.death - twice_middle) - abs(2 * death - twice_middle))
    s.treaty, s.death, s.love = treaty, death, love
    ending = ending_of(rules, treaty, death, love)
    if ending != s.ending:
        s.ending = ending
        s.history.changed_turn, s.history.changed_by, s.history.changed_stage = s.turn, s.player, s.present


def place(s: State, rules: Rules, reality: int, number: int, rng: Rng) -> None:
    treaty, death, love, bonus = preview_place(s, rules, reality, number)
    set_die(s, s.dice, reality, number)
    s.dice += 1
    retell(s, rules, treaty, death, love)
    draw_cards(s, bonus, rng)
    if s.phase == Phase.STAGING:
        after_play(s, rules, rng)
    elif s.dice > rules.setup_stages:
        begin_turn(s, rules, rng)
    else:
        s.player = next_seat(s.player, rules)
        if s.dice < rules.setup_stages:
            draw_cards(s, rules.setup_draw, rng)
        else:
            s.history.ending_at[0] = s.ending
            begin_turn(s, rules, rng)


def advance_present(s: State, rules: Rules) -> None:
    s.present += 1
    s.staged_turn = s.turn
    if s.present < rules.stages:
        s.history.ending_at[s.present] = s.ending


def play_stage(s: State, rules: Rules, rng: Rng) -> None:
    spend(s, Card.STAGE)
    advance_present(s, rules)
    if s.present == rules.stages:
        s.history.closer = s.player
        pour(s.played, s.discards)
        score(s, rules, rng)
    elif s.dice < rules.stages:
        s.phase = Phase.STAGING
    else:
        after_play(s, rules, rng)


def begin_turn(s: State, rules: Rules, rng: Rng) -> None:
    s.turn += 1
    s.phase, s.plays_left, s.suspends = Phase.PLAYING, rules.plays_per_turn, 0
    if sum(s.deck) + sum(s.discards) < rules.turn_draw:
        s.history.dry_turns += 1
    draw_cards(s, rules.turn_draw, rng)


def after_play(s: State, rules: Rules, rng: Rng) -> None:
    s.plays_left = max(s.plays_left - 1, 0)
    if s.plays_left:
        s.phase = Phase.PLAYING
    elif s.seats[s.player].cards > 1 and s.suspends < rules.suspend_limit and rules.copies[Card.SUSPEND] > 0:
        # Asking only those who hold a Suspend card would give their hands away.
        s.phase = Phase.FINISHING
    else:
        end_turn(s, rules, rng)


def end_turn(s: State, rules: Rules, rng: Rng) -> None:
    pour(s.played, s.discards)
    if 0 < rules.hand_limit < s.seats[s.player].cards:
        s.phase = Phase.DISCARDING
        return
    forced = False
    if in_tiebreak(s, rules):
        s.tiebreak_turns -= 1
    elif rules.forced_stage and s.turn - s.staged_turn >= rules.players:
        advance_present(s, rules)
        forced = True
    if s.present == rules.stages and s.tiebreak_turns == 0:
        score(s, rules, rng)
        return
    s.player = next_seat(s.player, rules)
    if forced and s.dice < rules.stages:
        s.phase = Phase.SETTING
    else:
        begin_turn(s, rules, rng)


def leaders(s: State, rules: Rules, ending: int) -> int:
    """One bit for each seat that meets the most goals in this ending."""
    most, seats = -1, 0
    for player in range(rules.players):
        goals = rules.goals[s.seats[player].doom][ending]
        if goals > most:
            most, seats = goals, 0
        if goals == most:
            seats |= 1 << player
    return seats


def score(s: State, rules: Rules, rng: Rng) -> None:
    best = leaders(s, rules, s.ending)
    if best.bit_count() == 1 or (s.history.tied != 0 and rules.tiebreak == Tiebreak.ONCE):
        for player in members(best):
            declare_winner(s, player)
        return
    for player in range(rules.players):
        seat = s.seats[player]
        announced = rules.goals[seat.doom][s.ending]
        for doom in range(len(rules.dooms)):
            if rules.goals[doom][s.ending] != announced:
                seat.ruled_out |= 1 << doom
    s.player = next_seat(s.player, rules)
    if s.history.tied == 0:
        s.history.tied, s.history.tiebreak_starter = best, s.player
    s.tiebreak_turns = rules.players
    begin_turn(s, rules, rng)
