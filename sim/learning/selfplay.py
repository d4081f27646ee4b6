"""A shard's rollout: some games of self-play."""

from typing import Final

from sim.backends.abi import consult, copy_state, lead_in, restrict, take_seat, value_scores
from sim.backends.low_level import call
from sim.contract.play import MAX_KINDS, OVER, Rng
from sim.contract.primitives import clear, copy
from sim.contract.records import BaseState
from sim.engine.match import advance, begin
from sim.learning.commitments import apply_ban, ban_instead, commit, neglect_of, note_choices, owed_option
from sim.learning.effects import sense_actions
from sim.learning.encoding import encode
from sim.learning.inputs import MOST_ENTITIES, MOST_GATES, MOST_INPUTS
from sim.learning.network import Tape, find_chances, forward, rewind
from sim.learning.policy import NetworkParams, advice, draw_option, look
from sim.learning.senses import payoff, seat_at
from sim.learning.shard import LONGEST_GAME, MINIBATCHES, SHARDS, SKETCH, TAPE_ROOM, Outcome, Shard, Step

ACTIONS_PER_DECISION: Final = 64
"""A shard also ends after this many actions for each decision asked of it, in case a game offers few choices."""
UNFINISHED: Final = 0.5
"""What a game that never ends costs, beyond a loss."""


def start_game(shard: Shard) -> None:
    """A teacher or a heuristic plays half of the seats, so that the learner also meets play unlike its own."""
    m, players = shard.match, shard.match.rules.players
    shard.noted = 0
    shard.forgets = forgets = shard.rng.fraction() < shard.tuning.forgetting
    shard.desk.encoder.o.skips_memory = forgets and shard.tuning.skips_memory
    shard.desk.senses.skips_effects = forgets and shard.tuning.skips_effects
    call(m.game.forget, m.live[0].state, forgets, shard.tuning.skips_memory)
    m.observed = (shard.is_observed and not forgets) or m.agents[0].observes
    begin(m, shard.next_deal, 0)
    shard.next_deal += SHARDS
    has_rival = shard.learners[0].me.world.guided or shard.has_teacher
    shard.advised = shard.rng.below((1 << players) - 1) if has_rival else 0
    shard.opening = shard.rng.below(2) * shard.rng.below(shard.tuning.opening + 1) if shard.tuning.opening else 0
    if shard.learners[0].me.sparing and shard.rng.below(2):
        card_actions = m.game.practised_bans
        bit = MAX_KINDS + shard.rng.below(card_actions) if card_actions else shard.rng.below(m.game.kinds)
        shard.learners[shard.rng.below(players)].me.forbidden = 1 << bit
    for seat in range(players * shard.has_teacher):
        take_seat(shard.learners[seat].teacher, seat)
    commit(shard.commitments, players, shard.tuning.commitments, shard.rng)
    shard.totals.seatings += players - shard.advised.bit_count()


def has_room(tape: Tape) -> bool:
    room = TAPE_ROOM - 1
    fits = tape.input_count < room * MOST_INPUTS and tape.gate_count < room * MOST_GATES
    return fits and tape.entity_count < room * MOST_ENTITIES and tape.option_count < room * MOST_ENTITIES


def play_rollout(shard: Shard) -> None:
    """Play on from where the last one stopped."""
    m, e, rollout, steps = shard.match, shard.desk.encoder, shard.rollout, shard.tuning.steps
    s, streams, wanted = m.live[0].state, m.live[0].streams, MINIBATCHES * steps - rollout.surplus
    rollout.count = 0
    rewind(e.tape)
    copy(e.vocabulary, shard.network.vocabulary)
    for _ in range(wanted * ACTIONS_PER_DECISION):
        if s.player < 0 or shard.noted == LONGEST_GAME:
            end_game(shard, s)
            start_game(shard)
            if rollout.count >= wanted - steps:
                break
            continue
        if rollout.count == wanted + steps or not has_room(e.tape):
            break
        call(m.game.legal, s, m.rules, m.moves)
        restrict(m.game, s, m.moves, shard.learners[s.player].me.forbidden)
        chosen = 0
        if shard.noted < shard.opening:
            chosen = shard.rng.below(len(m.moves))
        elif len(m.moves) > 1:
            me, rng = shard.learners[s.player].me, streams.seats[s.player]
            call(m.game.view, m.view, s, m.rules, s.player)
            chosen = advice(me, m.view, m.rules, m.moves, rng)
            if not shard.advised >> s.player & 1:
                chosen = decide(shard, me, chosen, rng)
            elif shard.has_teacher:
                chosen = consult(shard.learners[s.player].teacher, m.view, m.rules, m.moves, rng)
        shard.history[shard.noted] = m.moves[chosen]
        shard.noted += 1
        shard.totals.actions += 1
        take(shard, s, m.moves[chosen])
    rollout.surplus = max(rollout.count - wanted, -steps)


def take(shard: Shard, s: BaseState, action: int) -> None:
    """If chance settles the last action of a small game, what each seat could expect of it stands for the result."""
    m, world, players = shard.match, shard.learners[0].me.world, shard.match.rules.players
    if shard.tuning.endings:
        copy_state(m.game, world.view, s)
    unused, shard.endings = m.live[0].streams.chance._state, 0
    advance(m, action)
    has_rolled = m.live[0].streams.chance._state != unused
    shard.totals.rolls += has_rolled
    if s.player == OVER and has_rolled:
        clear(shard.payoffs)
        for _ in range(shard.tuning.endings):
            copy_state(m.game, world.state, world.view)
            call(m.game.apply, world.state, m.rules, action, shard.rng)
            for seat in range(players * (world.state.player == OVER)):
                shard.payoffs[seat] += payoff(world.state, seat, 0 if m.game.teams else players)
            shard.endings += world.state.player == OVER


def share_of(shard: Shard, s: BaseState, seat: int) -> float:
    won = payoff(s, seat, 0 if shard.match.game.teams else shard.match.rules.players)
    return (won + shard.payoffs[seat]) / (1 + shard.endings) if shard.endings else won


def decide(shard: Shard, me: NetworkParams, advised: int, rng: Rng) -> int:
    m, desk, e, options = shard.match, shard.desk, shard.desk.encoder, len(shard.match.moves)
    look(me, m.view, m.rules, m.moves)
    owed = -1 if shard.tuning.imitates else owed_option(shard.commitments, e.o, options)
    e.tabulates = shard.tuning.tabulates
    if shard.tuning.counts_positions:
        shard.sketch[desk.senses.position & SKETCH - 1] = 1
    sense_actions(desk.senses, e.o, me.world, m.view, m.rules, m.moves, advised)
    step = shard.rollout.steps[shard.rollout.count]
    if owed < 0:
        apply_ban(shard.commitments, e.o, desk.senses.priors, options)
    encode(e, step.p, desk.senses.priors, options)
    weigh_step(shard, step)
    if shard.tuning.imitates:
        step.chosen = consult(shard.learners[e.o.seat].teacher, m.view, m.rules, m.moves, rng)
        for index in range(options):
            e.tape.options[step.p.first_option + index].drift = (
                m.moves._weights[index] if shard.copies_chances else float(index == step.chosen)
            )
    else:
        step.chosen = owed if owed >= 0 else draw_option(e.tape, step.p, rng)
    step.seat, step.game, step.lead, step.round = e.o.seat, shard.next_deal, desk.senses.lead, m.view.round
    step.is_late, step.is_last, step.is_owed = shard.noted > shard.tuning.overtime, False, owed >= 0
    step.bonus = shard.tuning.bonus * neglect_of(shard.commitments, e.o, step.chosen)
    if owed < 0:
        note_choices(shard.commitments, e.o, options, step.chosen)
    elif shard.rng.fraction() < shard.tuning.banning:
        ban_instead(shard.commitments, e.o, owed, draw_option(e.tape, step.p, rng))
    shard.rollout.count += 1
    shard.totals.decisions += 1
    if not shard.forgets:
        shard.totals.remembered += 1
        shard.totals.with_past += e.o.has_past
        shard.totals.with_unknowns += e.o.has_unknowns
    shard.totals.facts += e.o.fact_count + e.o.detail_count + e.o.card_count
    return step.chosen


def weigh_step(shard: Shard, step: Step) -> None:
    tape, p, players = shard.desk.encoder.tape, step.p, shard.match.rules.players
    p.is_normalised = True
    forward(shard.network.weights, tape, p, players)
    find_chances(tape, p, shard.network.sharpness)
    totals = shard.totals
    totals.options += p.end_option - p.first_option
    totals.inputs += tape.input_count - p.first_input
    totals.advice += (tape.input_count - p.first_input) * shard.learners[0].me.world.guided
    totals.gates += tape.gate_count - p.first_gate
    totals.sites += shard.desk.encoder.spot_count
    totals.entities += p.end_entity - p.first_entity


def end_game(shard: Shard, s: BaseState) -> None:
    """Give each seat's last decision its outcome, if that decision is in this rollout."""
    players, waiting = shard.match.rules.players, (1 << shard.match.rules.players) - 1
    if shard.noted == 0:
        return
    for at in range(shard.rollout.count - 1, -1, -1):
        step = shard.rollout.steps[at]
        if step.game != shard.next_deal or not waiting:
            break
        if waiting >> step.seat & 1:
            step.is_last, waiting = True, waiting & ~(1 << step.seat)
            find_outcome(shard, s, step.seat, step.outcome)
    totals, seat = shard.totals, shard.rng.below(players)
    lead, won = lead_in(shard.learners[0].me.world, s, shard.match.rules, seat), payoff(s, seat, players)
    totals.games, totals.rounds, totals.payoffs = totals.games + 1, totals.rounds + s.round, totals.payoffs + won
    totals.leads, totals.squared_leads = totals.leads + lead, totals.squared_leads + lead * lead
    totals.payoffs_by_leads += won * lead


def find_outcome(shard: Shard, s: BaseState, seat: int, outcome: Outcome) -> None:
    m, world, players = shard.match, shard.learners[0].me.world, shard.match.rules.players
    outcome.round = s.round
    outcome.reward = shard.tuning.point * lead_in(world, s, m.rules, seat) - UNFINISHED * (s.player != OVER)
    outcome.reward += shard.tuning.win * (share_of(shard, s, seat) - 1 / max(players, 2))
    if m.game.for_score:
        value_scores(m.game, s, m.rules, world.values)
    for place in range(players):
        other = seat_at(seat, place, players)
        outcome.shares[place] = (
            min(max(world.values[other], 0.0), 1.0) if m.game.for_score else share_of(shard, s, other)
        )
