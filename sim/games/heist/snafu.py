"""Hiding the target, and what goes wrong when it is found."""

from sim import Rng, clear, random_bit
from sim.games.heist.effects import detect, post_guards
from sim.games.heist.pieces import add_guards, lock_doors
from sim.games.heist.rules import Rules
from sim.games.heist.state import CHIT_KINDS, State, Team
from sim.games.heist.terms import INDOORS, NONE, OUTSIDE, PLACES, Chit


def hide_target(s: State, places: int, decoys: int, guards: int, rng: Rng) -> None:
    """Clear the board of chits, and deal these with the target, face down, to different ones of the places."""
    clear(s.chit)
    s.hidden[Chit.TARGET], s.hidden[Chit.DECOY], s.hidden[Chit.GUARD] = 1, decoys, guards
    for _ in range(places.bit_count() - 1 - decoys - guards):
        places ^= 1 << random_bit(places, rng)
    s.face_down = s.unseen = places
    deal_chits(s, rng)


def deal_chits(s: State, rng: Rng) -> None:
    places = s.unseen
    for kind in range(CHIT_KINDS):
        for _ in range(s.hidden[kind]):
            place = random_bit(places, rng)
            s.chit[place] = kind
            places ^= 1 << place


def find_target(s: State, rules: Rules, place: int, rng: Rng) -> None:
    """The first find sets off the SNAFU. After an imposter, the second find is the real target."""
    if s.snafu == NONE:
        s.snafu = s.room[place]
        go_wrong(s, rules, rng)
        if rules.matrix[s.mission][s.snafu].imposter:
            hide_target(s, INDOORS ^ 1 << place, rules.imposter.decoys, rules.imposter.guards, rng)
            return
    s.target = place
    add_guards(s, place, rules.matrix[s.mission][s.snafu].guarded)


def go_wrong(s: State, rules: Rules, rng: Rng) -> None:
    snafu = rules.matrix[s.mission][s.snafu]
    detect(s, rules, snafu.detection)
    post_guards(s, rules, snafu.guards)
    if snafu.traitor:
        s.has_traitor = True
        s.team[rng.below(rules.players)] = Team.TRAITOR
    if snafu.countdown:
        s.clock = min(s.clock, max(snafu.countdown + rules.extra_turns, 1))
    if snafu.sealed:
        s.sealed = True
        lock_doors(s, OUTSIDE, s.doors[OUTSIDE])
    for place in range(PLACES):
        if s.room[place] == rules.task_rooms[s.mission][s.snafu]:
            s.task, s.task_work = place, snafu.task_work
            s.known |= 1 << place
