"""The set-up, and the effect of each action."""

from sim import OVER, Rng, clear, members, random_bit, shuffle, unpack
from sim.games.heist.board import feature_at, guarded, search_need, standing, traitor_hidden, unlock_need, wounded_at
from sim.games.heist.effects import (
    add_time,
    detect,
    draw_items,
    fails,
    harm_target,
    peek,
    peek_at_random,
    resolve,
    roll,
    shuffle_deck,
)
from sim.games.heist.pieces import add_guards, add_wounds, discard, enter, open_doors, remove_guard, set_patrols
from sim.games.heist.rules import DECKS, Rules
from sim.games.heist.snafu import find_target, hide_target
from sim.games.heist.state import ALARM, SECURE, Kind, Seat, State, Team
from sim.games.heist.terms import INDOORS, NOBODY, NONE, NOWHERE, OUTSIDE, PLACES, SPOTS, Chit, Feature, Skill
from sim.games.heist.turns import begin_turn, end_turn, risk_trouble, settle


def setup(s: State, rules: Rules, rng: Rng) -> None:
    s.mission = rng.below(len(rules.played))
    mission = rules.played[s.mission]
    for place in range(SPOTS):
        s.doors[place], s.locked[place] = rules.spots[s.mission][place].doors, rules.spots[s.mission][place].locked
        s.room[place] = place
    shuffle(s.room, PLACES, rng)
    hide_target(s, INDOORS, mission.decoys, mission.guards, rng)
    set_patrols(s, rules, sum(1 << each * len(mission.route) // mission.patrols for each in range(mission.patrols)))
    for deck in range(len(DECKS)):
        shuffle_deck(s, rules, deck)
    deal_roles(s, rules, rng)
    s.clock, s.detection, s.work = max(mission.turns + rules.extra_turns, 1), rules.start_detection, mission.work
    s.snafu, s.loss, s.target, s.task, s.exposed = NONE, NONE, NOWHERE, NOWHERE, NOBODY
    begin_turn(s, rules)


def deal_roles(s: State, rules: Rules, rng: Rng) -> None:
    left = rules.offered[s.mission]
    for player in range(rules.players):
        seat = s.seats[player]
        seat.role = rules.fixed_roles[player] if player < len(rules.fixed_roles) else random_bit(left, rng)
        left ^= 1 << seat.role
        enter(s, player, OUTSIDE)
        seat.extra_dice[rules.roles[seat.role].perk] = rules.roles[seat.role].dice
        draw_items(s, rules, seat, rules.start_items, rng)


def apply(s: State, rules: Rules, action: int, rng: Rng) -> None:
    kind, detail, _, _ = unpack(action)
    seat = s.seats[s.player]
    clear(s.news)
    if s.choosing:
        risk_trouble(s, rules, kind == Kind.SABOTAGE, rng)
    else:
        if kind != Kind.END:
            spend_action(s, rules, seat, rng)
            act(s, rules, seat, kind, detail, rng)
            settle(s, rules)
            if s.player == OVER or s.safe_left + s.risky_left > 0:
                return
        if traitor_hidden(s) and standing(seat, rules):
            s.choosing = True
            return
    end_turn(s, rules, rng)


def spend_action(s: State, rules: Rules, seat: Seat, rng: Rng) -> None:
    if s.safe_left:
        s.safe_left -= 1
        return
    s.risky_left -= 1
    s.risks += 1
    if fails(seat, rules, Skill.NERVE, rules.need.nerve, rng):
        detect(s, rules, rules.noise.risk)


def attempt(s: State, rules: Rules, skill: int, need: int, rng: Rng) -> bool:
    """Roll for the player's action."""
    succeeded, only_ones = roll(s.seats[s.player], rules, skill, need, rng)
    s.news.failed = not succeeded
    if only_ones and not succeeded and skill in (Skill.UNLOCK, Skill.ATTACK, Skill.HACK):
        detect(s, rules, rules.noise.fumble)
    return succeeded


def act(s: State, rules: Rules, seat: Seat, kind: int, detail: int, rng: Rng) -> None:
    if kind in (Kind.MOVE, Kind.CLIMB, Kind.ESCORT):
        move(s, rules, seat, detail, rng)
        if kind == Kind.ESCORT:
            s.target = detail
            s.steps += 1
    elif kind == Kind.SEARCH:
        search(s, rules, seat, rng)
    elif kind == Kind.UNLOCK:
        if attempt(s, rules, Skill.UNLOCK, unlock_need(s, rules, seat.place, detail), rng):
            open_doors(s, seat.place, 1 << detail)
    elif kind == Kind.ATTACK:
        attack(s, rules, seat.place, rng)
    elif kind == Kind.HACK:
        hack(s, rules, detail, rng)
    elif kind == Kind.WORK:
        work(s, rules, detail, rng)
    elif kind == Kind.AID:
        add_wounds(s, detail, -1)
    elif kind == Kind.USE:
        discard(seat, rules, detail)
        resolve(s, rules, rules.item_faces[detail], rng)
    elif kind in (Kind.ACCUSE, Kind.BETRAY, Kind.SUBDUE):
        intrigue(s, rules, seat, kind, detail, rng)
    else:
        use_talent(s, rules, seat, kind, detail, rng)


def move(s: State, rules: Rules, seat: Seat, end: int, rng: Rng) -> None:
    """Both rolls are made on every move, so that a deal's later dice do not depend on which of them mattered."""
    start = seat.place
    noisy = fails(seat, rules, Skill.SNEAK, rules.need.sneak, rng)
    careless = fails(seat, rules, Skill.SNEAK, rules.need.sneak, rng)
    if noisy and guarded(s, start) and s.player != s.exposed:
        detect(s, rules, rules.noise.seen)
    climbing = not s.doors[start] >> end & 1
    if climbing and careless:
        s.open_windows |= 1 << min(start, end)
    enter(s, s.player, end)


def search(s: State, rules: Rules, seat: Seat, rng: Rng) -> None:
    here = seat.place
    if not attempt(s, rules, Skill.SEARCH, search_need(s, rules, here), rng):
        return
    peek(s, here)
    chit = s.chit[here]
    s.chit[here] = Chit.NONE
    s.face_down &= ~(1 << here)
    if feature_at(s, rules, here) == Feature.SUPPLIES:
        draw_items(s, rules, seat, rules.supply_items, rng)
    if chit == Chit.DECOY:
        draw_items(s, rules, seat, rules.decoy_items, rng)
    elif chit == Chit.GUARD:
        add_guards(s, here, 1)
    elif chit == Chit.TARGET:
        find_target(s, rules, here, rng)


def attack(s: State, rules: Rules, place: int, rng: Rng) -> None:
    if attempt(s, rules, Skill.ATTACK, rules.need.attack, rng):
        remove_guard(s, rules, place)


def hack(s: State, rules: Rules, system: int, rng: Rng) -> None:
    if attempt(s, rules, Skill.HACK, rules.need.hack, rng):
        if system == ALARM:
            detect(s, rules, -rules.hack_calm)
        else:
            peek_at_random(s, rules.hack_chits, rng)


def work(s: State, rules: Rules, job: int, rng: Rng) -> None:
    if job == SECURE:
        if attempt(s, rules, rules.played[s.mission].skill, rules.need.work, rng):
            s.work -= 1
    elif attempt(s, rules, rules.matrix[s.mission][s.snafu].task_skill, rules.need.work, rng):
        s.task_work -= 1


def use_talent(s: State, rules: Rules, seat: Seat, kind: int, detail: int, rng: Rng) -> None:
    here = seat.place
    s.role_uses += 1
    if kind == Kind.MASTER_KEY:
        open_doors(s, here, s.locked[here])
    elif kind in (Kind.POUNCE, Kind.SNIPE):
        if kind == Kind.POUNCE:
            move(s, rules, seat, detail, rng)
        attack(s, rules, detail, rng)
    elif kind == Kind.UPLINK:
        hack(s, rules, detail, rng)
    elif kind == Kind.BRIEF:
        s.briefed = True
    elif kind == Kind.BLAST:
        open_doors(s, here, 1 << OUTSIDE)
        detect(s, rules, rules.noise.blast)
    elif kind == Kind.PATCH:
        for patient in members(wounded_at(s, here)):
            add_wounds(s, patient, -rules.health)
    elif kind == Kind.STALL:
        if attempt(s, rules, Skill.NERVE, rules.need.work, rng):
            add_time(s, rules.time.stall)
    else:
        peek(s, detail)


def intrigue(s: State, rules: Rules, seat: Seat, kind: int, accused: int, rng: Rng) -> None:
    if kind == Kind.BETRAY:
        s.exposed = s.player
        if attempt(s, rules, Skill.ATTACK, rules.need.attack, rng):
            harm_target(s, rules, 1)
    elif kind == Kind.SUBDUE:
        if attempt(s, rules, Skill.ATTACK, rules.need.attack, rng):
            add_wounds(s, s.exposed, 1)
    else:
        seat.has_accused = True
        if s.team[accused] == Team.TRAITOR:
            s.exposed = accused
        else:
            s.seats[accused].cleared = True
            add_time(s, -rules.time.accusation)
