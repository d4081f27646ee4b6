"""The heist game in words."""

from collections.abc import Iterator, Sequence

from sim import unpack
from sim.games.heist.board import crew_needed, guards_at, standing, traitor_hidden, windows_from
from sim.games.heist.rows import Card, Item
from sim.games.heist.rules import Rules
from sim.games.heist.state import ALARM, SECURE, Kind, Loss, State, Team
from sim.games.heist.terms import NOBODY, NONE, NOWHERE, OUTSIDE, PLACES, SPOTS, Chit, Effect, TraitorWins

WORDS = {
    Kind.MOVE: "move to {place}",
    Kind.CLIMB: "climb through the window to {place}",
    Kind.SEARCH: "search {here}",
    Kind.UNLOCK: "unlock the door to {place}",
    Kind.ATTACK: "attack a guard",
    Kind.HACK: "hack the {system}",
    Kind.ESCORT: "take the {target} to {place}",
    Kind.AID: "give first aid to seat {seat}",
    Kind.ACCUSE: "accuse seat {seat}",
    Kind.BETRAY: "betray the crew and attack the {target}",
    Kind.SUBDUE: "attack the traitor",
    Kind.KEEP_FAITH: "keep faith",
    Kind.SABOTAGE: "sabotage",
    Kind.END: "end the turn",
    Kind.MASTER_KEY: "open every door here with the master key",
    Kind.POUNCE: "pounce on a guard in {place}",
    Kind.UPLINK: "hack the {system} by uplink",
    Kind.SNIPE: "snipe at a guard in {place}",
    Kind.BRIEF: "brief the next player",
    Kind.BLAST: "blast a way to the street",
    Kind.PATCH: "patch up everyone here",
    Kind.STALL: "stall the authorities",
    Kind.SCOUT: "scout {place}",
}
TRAITOR_GOALS = {
    TraitorWins.CREW_FAILS: "the crew loses",
    TraitorWins.STANDING: "the crew loses and the traitor is not down",
    TraitorWins.TARGET_LOST: "the target is lost",
}
LOSSES = {
    Loss.CREW_DOWN: "the crew is down",
    Loss.TARGET_LOST: "the target is lost",
    Loss.AUTHORITIES: "the authorities arrive",
}


def members(bits: int) -> list[int]:
    return [member for member in range(bits.bit_length()) if bits >> member & 1]


def place_name(s: State, rules: Rules, place: int) -> str:
    if place >= OUTSIDE:
        return "the street"
    if not s.known >> place & 1:
        return f"room {place + 1}"
    return f"room {place + 1} ({rules.contents[s.mission].rooms[s.room[place]].name})"


def card_name(card: Card) -> str:
    notes = [f"{card.effect.name.lower()} {card.amount}"] if card.effect != Effect.NOTHING else []
    if isinstance(card, Item) and card.dice:
        notes.append(f"{card.skill.name.lower()} +{card.dice}")
    return f"{card.name} ({', '.join(notes)})" if notes else card.name


def describe(s: State, rules: Rules, action: int) -> str:
    kind, detail, _, _ = unpack(action)
    target = rules.played[s.mission].target
    if kind == Kind.USE:
        words = f"use {card_name(rules.items[detail])}"
    elif kind == Kind.WORK:
        words = f"work on the {target if detail == SECURE else 'task'}"
    else:
        words = WORDS[Kind(kind)].format(
            place=place_name(s, rules, detail),
            here=place_name(s, rules, s.seats[s.player].place),
            system="alarm" if detail == ALARM else "cameras",
            seat=detail + 1,
            target=target,
        )
    return f"{words}, at a risk" if s.safe_left == 0 and kind != Kind.END and not s.choosing else words


def outcome(before: State, after: State, rules: Rules, action: int) -> str:
    news = ["it fails"] * after.news.failed
    news += [*_finds(before, after, rules), *_cards(after, rules), *_people(before, after, rules)]
    return "; ".join([*news, *_building(before, after, rules), *_tracks(before, after, rules)])


def _finds(before: State, after: State, rules: Rules) -> Iterator[str]:
    target, here = rules.played[after.mission].target, before.seats[before.player].place
    if after.snafu != before.snafu:
        yield f"finds the {target}. SNAFU: {snafu_text(after, rules)}"
        return
    if before.target == NOWHERE != after.target:
        yield f"finds the real {target}"
    elif (before.face_down & ~after.face_down) >> here & 1:
        # A view does not hold a chit that nobody had seen, so the count of hidden chits tells what it was.
        guard = after.hidden[Chit.GUARD] < before.hidden[Chit.GUARD] or before.chit[here] == Chit.GUARD
        yield "finds a guard" if guard else "finds a decoy"
    for place in members(before.unseen & ~after.unseen & after.face_down):
        yield f"the chit in room {place + 1} is a {Chit(after.chit[place]).name.lower()}"
    for place in members(after.known & ~before.known):
        yield f"room {place + 1} is the {rules.contents[after.mission].rooms[after.room[place]].name}"


def _cards(after: State, rules: Rules) -> Iterator[str]:
    for what, drawn, deck in (("event", after.news.events, rules.events), ("alert", after.news.alerts, rules.alerts)):
        yield from (f"{what}: {card_name(deck[card - 1])}" for card in drawn if card)


def _people(before: State, after: State, rules: Rules) -> Iterator[str]:
    for player in range(rules.players):
        old, new, who = before.seats[player], after.seats[player], f"seat {player + 1}"
        yield from (f"{who} gains {card_name(rules.items[item])}" for item in members(new.items & ~old.items))
        if new.wounds != old.wounds:
            yield f"{who} is {'treated' if new.wounds < old.wounds else 'wounded' if standing(new, rules) else 'down'}"
        if new.troubles > old.troubles:
            yield f"trouble follows {who}"
        if new.cleared and not old.cleared:
            yield f"{who} is loyal"
    if after.exposed != before.exposed:
        yield f"seat {after.exposed + 1} is the traitor"


def _building(before: State, after: State, rules: Rules) -> Iterator[str]:
    old, new = (sum(s.guards) + s.patrols.bit_count() for s in (before, after))
    if new != old:
        yield f"guards in all {old} → {new}"
    if after.open_windows & ~before.open_windows:
        yield "the window is left open"
    for place in range(PLACES):
        for other in members((after.doors[place] ^ before.doors[place]) >> place << place):
            verb = "opens" if after.doors[place] >> other & 1 else "locks"
            yield f"the way from room {place + 1} to {'the street' if other == OUTSIDE else other + 1} {verb}"


def _tracks(before: State, after: State, rules: Rules) -> Iterator[str]:
    for name, field in (("work left", "work"), ("task left", "task_work"), ("hits on the target", "harm")):
        if getattr(after, field) != getattr(before, field):
            yield f"{name}: {getattr(after, field)}"
    if after.detection != before.detection:
        yield f"detection {before.detection} → {after.detection}"
    if after.clock != before.clock:
        yield f"turns left: {after.clock}"
    if after.loss != NONE:
        yield LOSSES[Loss(after.loss)]


def snafu_text(s: State, rules: Rules) -> str:
    snafu = rules.matrix[s.mission][s.snafu]
    effects = [name for name in ("traitor", "imposter", "sealed", "slow") if getattr(snafu, name)]
    effects += [
        f"{name} {n}" for name in ("detection", "countdown", "guards", "guarded") if (n := getattr(snafu, name))
    ]
    goals = [f"secure the {rules.played[s.mission].target}{' and take it out' * snafu.target_out}"]
    if snafu.task_work:
        goals.append(f"finish the {snafu.task_skill.name.lower()} task in {place_name(s, rules, s.task)}")
    if crew_needed(s, rules):
        goals.append(f"have {crew_needed(s, rules)} of the crew outside")
    if snafu.traitor:
        goals[-1] += f". The traitor wins if {TRAITOR_GOALS[snafu.traitor_wins]}"
    return f"{snafu.title or snafu.room}{f' ({_listed(effects)})' * bool(effects)}. To win: {_listed(goals)}"


def _listed(words: Sequence[str]) -> str:
    return ", ".join(words)


def _place_line(s: State, rules: Rules, place: int) -> str:
    ways = (("doors", s.doors[place]), ("locked", s.locked[place]), ("window", windows_from(s, rules, place)))
    parts = [
        f"{name} {' '.join('street' if other == OUTSIDE else str(other + 1) for other in members(others))}"
        for name, others in ways
        if others
    ]
    if s.known >> place & 1 and (feature := rules.contents[s.mission].rooms[s.room[place]].feature):
        parts.append(feature.name.lower())
    if s.face_down >> place & 1:
        parts.append("chit face down" if s.unseen >> place & 1 else f"chit: {Chit(s.chit[place]).name.lower()}")
    if guards := guards_at(s, rules, place):
        parts.append(f"GUARDS {guards}")
    if s.open_windows >> place & 1:
        parts.append("window left open")
    if s.target == place:
        mission = rules.played[s.mission]
        parts.append(f"{mission.target.upper()} (work left {s.work}, hits {s.harm} of {mission.health})")
    if s.task == place and s.task_work:
        parts.append(f"TASK (work left {s.task_work})")
    return f"{place_name(s, rules, place)}: {'; '.join(parts)}"


def _seat_line(s: State, rules: Rules, player: int) -> str:
    seat = s.seats[player]
    parts = [f"in {place_name(s, rules, seat.place)}"]
    if seat.wounds:
        parts.append(f"wounds {seat.wounds} of {rules.health}" if standing(seat, rules) else "down")
    if s.team[player] == Team.TRAITOR:
        parts.append("the traitor" if s.exposed != NOBODY else "secretly the traitor")
    if traitor_hidden(s):
        parts.append("loyal" if seat.cleared else f"trouble in {seat.troubles} of {seat.troubles + seat.quiet} turns")
    parts += [card_name(rules.items[item]) for item in members(seat.items)]
    return f"seat {player + 1}, {rules.roles[seat.role].name}: {'; '.join(parts)}"


def show(s: State, rules: Rules) -> str:
    mission = rules.played[s.mission]
    alerts = rules.alerts_by_level[s.detection]
    lines = [
        f"{mission.name}: {mission.objective or f'find the {mission.target}'}",
        f"turns left {s.clock}; detection {s.detection} of {rules.top_level}; alerts a turn {alerts}; "
        f"actions left {s.safe_left} safe, {s.risky_left} risky",
    ]
    if s.snafu != NONE:
        lines.append(f"SNAFU: {snafu_text(s, rules)}")
    if s.patrols:
        stops = (f"[{place}]" if s.patrols >> stop & 1 else str(place) for stop, place in enumerate(mission.route))
        lines.append(f"patrol route: {' '.join(stops)}")
    lines += [_place_line(s, rules, place) for place in range(SPOTS)]
    return "\n".join(lines + [_seat_line(s, rules, player) for player in range(rules.players)])
