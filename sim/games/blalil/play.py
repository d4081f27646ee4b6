"""The course of a game: the draft, then votes until the last life event."""

from sim import Moves, Rng, clear, copy, declare_winner, members, pack, random_bit, unpack
from sim.games.blalil.cards import change_card, on_offer, order_draft, sold_out
from sim.games.blalil.rules import OnlyChanges, Rules, StageStart
from sim.games.blalil.scroll import BLANK, MAX_STAGES
from sim.games.blalil.state import NEWER, OLDER, Cause, Face, Kind, Phase, Seat, State, Tracker
from sim.games.blalil.trackers import move_all, roll, steps_left


def setup(s: State, rules: Rules, rng: Rng) -> None:
    for player in range(rules.players):
        for stage in range(MAX_STAGES):
            s.seats[player].cards[stage] = s.seats[player].drafted[stage] = BLANK
    order_draft(s, rules, rng)
    s.player = s.order[0][0]
    s.log.visited[0] = 1 << rules.middle
    begin_stage(s, rules, rules.middle)


def begin_stage(s: State, rules: Rules, row: int) -> None:
    clear(s.trackers)
    s.live, s.trackers[OLDER].row = 1, row
    for player in range(rules.players):
        seat = s.seats[player]
        seat.trumps, seat.spurned, seat.spurned_twice = rules.trumps, 0, 0


def legal(s: State, rules: Rules, moves: Moves) -> None:
    if s.phase == Phase.VOTE:
        for tracker in range(s.live):
            moves.add(pack(Kind.UP, tracker))
            moves.add(pack(Kind.DOWN, tracker))
            moves.add(pack(Kind.CHANGE, tracker))
            moves.add(pack(Kind.TRUMP, tracker), when=s.seats[s.player].trumps > 0)
    elif s.phase == Phase.STEER:
        moves.add(pack(Kind.STEER, s.steering, Face.UP))
        moves.add(pack(Kind.STEER, s.steering, Face.DOWN))
    else:
        for card in members(on_offer(s, rules)):
            moves.add(pack(Kind.DRAFT, card))


def sample(s: State, rules: Rules, rng: Rng) -> int:
    if s.phase == Phase.VOTE:
        kinds = Kind.TRUMP if s.seats[s.player].trumps else Kind.CHANGE
        return pack(Kind.UP + rng.below(kinds), rng.below(2) if s.live == 2 else OLDER)
    if s.phase == Phase.STEER:
        return pack(Kind.STEER, s.steering, rng.below(2))
    return pack(Kind.DRAFT, random_bit(on_offer(s, rules), rng))


def apply(s: State, rules: Rules, action: int, rng: Rng) -> None:
    kind, detail, face, _ = unpack(action)
    if kind == Kind.DRAFT:
        draft(s, rules, detail)
        return
    if kind == Kind.STEER:
        s.verdicts[detail].face = face
        unsteered = detail + 1
    else:
        vote = s.seats[s.player].vote
        vote.kind, vote.tracker = kind, detail
        if s.player + 1 < rules.players:
            s.player += 1
            return
        reveal(s, rules, rng)
        unsteered = OLDER
    if not ask_lone_trump(s, rules, unsteered):
        settle(s, rules, rng)


def draft(s: State, rules: Rules, card: int) -> None:
    seat = s.seats[s.player]
    seat.cards[s.stage] = seat.drafted[s.stage] = card
    s.picks += 1
    if s.picks == rules.players:
        s.picks = 0
        s.stage += 1
    if s.stage == len(rules.steps):
        s.phase, s.stage, s.player = Phase.VOTE, 0, 0
    else:
        s.player = s.order[s.stage][s.picks]
        s.seats[s.player].sold_out[s.stage] = sold_out(s, rules, s.stage, s.picks)


def reveal(s: State, rules: Rules, rng: Rng) -> None:
    """Turn the votes up, spend the trumps, change cards in seat order, and count."""
    for player in range(rules.players):
        seat = s.seats[player]
        copy(seat.shown, seat.vote)
        clear(seat.vote)
        tracker = s.trackers[seat.shown.tracker]
        if seat.shown.kind == Kind.TRUMP:
            seat.trumps -= 1
            s.log.trumps[steps_left(s, rules, tracker) - 1] += 1
        elif seat.shown.kind == Kind.CHANGE:
            change_card(s, rules, seat, rng)
            seat.changed |= 1 << s.stage
            seat.spurned = seat.spurned_twice = 0
        else:
            note_leaning(s, rules, seat, tracker, seat.shown.kind == Kind.DOWN)
    clear(s.verdicts)
    for index in range(s.live):
        count_votes(s, rules, index)


def note_leaning(s: State, rules: Rules, seat: Seat, tracker: Tracker, down: bool) -> None:
    """A vote tells against the outcomes within reach on the other side."""
    reach = steps_left(s, rules, tracker)
    span = (1 << reach) - 1
    rows_above, rows_below = span << tracker.row >> reach, span << tracker.row + 1
    away = (rows_above if down else rows_below) & rules.sections[s.stage].outcomes
    seat.spurned_twice |= seat.spurned & away
    seat.spurned |= away


def count_votes(s: State, rules: Rules, tracker: int) -> None:
    ups = downs = trumps = changes = 0
    for player in range(rules.players):
        vote = s.seats[player].shown
        if vote.tracker == tracker:
            ups += int(vote.kind == Kind.UP)
            downs += int(vote.kind == Kind.DOWN)
            trumps += int(vote.kind == Kind.TRUMP)
            changes += int(vote.kind == Kind.CHANGE)
    verdict = s.verdicts[tracker]
    if trumps:
        verdict.cause = Cause.TRUMP if trumps == 1 else Cause.CLASH
    elif ups != downs:
        verdict.cause, verdict.face = Cause.MAJORITY, Face.DOWN if downs > ups else Face.UP
    elif ups or (changes and rules.only_changes == OnlyChanges.ROLL):
        verdict.cause = Cause.TIE
    else:
        verdict.cause = Cause.NOTHING


def ask_lone_trump(s: State, rules: Rules, first: int) -> bool:
    """Give the turn to whoever is to steer a tracker from `first` on, if anyone is."""
    for tracker in range(first, s.live):
        if s.verdicts[tracker].cause == Cause.TRUMP:
            for player in range(rules.players):
                vote = s.seats[player].shown
                if vote.kind == Kind.TRUMP and vote.tracker == tracker:
                    s.phase, s.steering, s.player = Phase.STEER, tracker, player
            return True
    return False


def settle(s: State, rules: Rules, rng: Rng) -> None:
    for index in range(s.live):
        verdict = s.verdicts[index]
        if verdict.cause != Cause.NOTHING:
            s.log.causes[verdict.cause] += 1
        if verdict.cause == Cause.TIE or verdict.cause == Cause.CLASH:
            verdict.face = roll(rules, s.trackers[index], rng)
            s.log.rolls[verdict.face] += 1
    move_all(s, rules)
    s.phase, s.steering, s.player = Phase.VOTE, OLDER, 0
    section = rules.sections[s.stage]
    for index in range(s.live):
        tracker = s.trackers[index]
        if tracker.step:
            s.log.visited[section.column + tracker.step] |= 1 << tracker.row
        if tracker.step == section.steps:
            s.reached[s.stage] |= 1 << tracker.row
    if s.reached[s.stage]:
        life_event(s, rules)
    if s.player >= 0:
        s.round += 1


def scored(s: State, rules: Rules, stage: int, card: int) -> int:
    return rules.pay[stage][card] if s.reached[stage] >> card & 1 else 0


def life_event(s: State, rules: Rules) -> None:
    for player in range(rules.players):
        seat = s.seats[player]
        seat.score += scored(s, rules, s.stage, seat.cards[s.stage])
        seat.sold_out[s.stage] = 0
    if s.stage + 1 == len(rules.steps):
        best = max(s.seats[player].score for player in range(rules.players))
        for player in range(rules.players):
            if s.seats[player].score == best:
                declare_winner(s, player)
        return
    newer_arrived = s.live == 2 and steps_left(s, rules, s.trackers[NEWER]) == 0
    row = s.trackers[NEWER if newer_arrived else OLDER].row
    s.stage += 1
    begin_stage(s, rules, rules.middle if rules.stage_start == StageStart.RECENTRE else row)
