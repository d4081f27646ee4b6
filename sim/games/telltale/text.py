"""Telltaletown in words."""

from collections.abc import Sequence

from sim import first_bit, members, unpack
from sim.games.telltale.rows import LEADS, Action, Condition, Effect, Fate, Piece, Secondary
from sim.games.telltale.rules import FIRST_SECONDARY, PHASES, Rules
from sim.games.telltale.state import GROUND, PRIMARY, Kind, Stage, State
from sim.games.telltale.town import cast_of

DEMANDS = {
    Effect.MOVE: "move {count} of {who}{to}",
    Effect.GATHER: "{count} or more must be{at}",
    Effect.CLEAR: "nobody may stay{at}",
    Effect.MEET: "{who} must meet",
    Effect.SCATTER: "move {count} of {who} to empty places",
    Effect.TAKE: "a new holder for {count} of {what}",
    Effect.DROP: "put down {count} of {what}",
    Effect.DRAW: "draw {count}",
}
CONDITIONS = {
    Condition.TOGETHER: "{who}{having} together{at}",
    Condition.ALONE: "only {who}{at}",
    Condition.CROWD: "{count} characters together{at}",
    Condition.APART: "characters in {count} places",
    Condition.PAIRS: "{count} places with exactly two characters",
    Condition.HOLDS: "{who} holding {what}",
    Condition.HOARD: "one character holding {count} props",
    Condition.SHARED: "{count} characters holding props",
    Condition.LEFT: "{what} lying{at}",
}
PLAIN = {
    Kind.PROCEED: "make no more free moves",
    Kind.END_TURN: "push no fate",
    Kind.VETO: "veto the turn",
    Kind.ALLOW: "let the turn stand",
    Kind.PASS: "make no guess",
}


def names(rows: Sequence[Piece], mask: int) -> list[str]:
    return [row.name for index, row in enumerate(rows) if mask >> index & 1]


def worded(rules: Rules, form: str, row: Action | Fate | Secondary, cast: int, count: int) -> str:
    what = ", ".join(row.props)
    return form.format(
        count=count,
        who=", ".join(names(rules.characters, cast)) or "the characters",
        what=what or "the props",
        having=what and f" and {what}",
        at=row.place and f" at the {row.place}",
        to=row.place and f" to the {row.place}",
    )


def card_text(s: State, rules: Rules, card: int) -> str:
    row = rules.actions[card]
    free = f"{row.free_moves} free move{'s' * (row.free_moves > 1)}, then " if row.free_moves else ""
    return f"'{row.name}' ({free}{worded(rules, DEMANDS[row.effect], row, cast_of(s, rules.demands[card]), row.count)})"


def title(rules: Rules, objective: int) -> str:
    if objective < FIRST_SECONDARY:
        return f"'{LEADS[objective % 2]} {rules.fates[objective // 2].name}'"
    return f"'{rules.secondaries[objective - FIRST_SECONDARY].name}'"


def objective_text(s: State, rules: Rules, objective: int) -> str:
    goal, primary = rules.goals[objective], objective < FIRST_SECONDARY
    row = rules.fates[objective // 2] if primary else rules.secondaries[objective - FIRST_SECONDARY]
    condition = worded(rules, CONDITIONS[Condition(goal.sort)], row, cast_of(s, goal), goal.number)
    return f"{title(rules, objective)} ({'pushed with ' * primary}{condition})"


def describe(s: State, rules: Rules, action: int) -> str:
    kind, a, b, _ = unpack(action)
    town = s.story.town
    if kind == Kind.PLAY:
        return f"play {card_text(s, rules, a)}"
    if kind == Kind.MOVE:
        start, end = rules.places[town.place[a]].name, rules.places[b].name
        return f"move the {rules.characters[a].name} from the {start} to the {end}"
    if kind == Kind.TAKE:
        return f"give the {rules.props[a].name} to the {rules.characters[b].name}"
    if kind == Kind.DROP:
        return f"leave the {rules.props[a].name} at the {rules.places[town.place[town.spot[a]]].name}"
    if kind in (Kind.PUSH_FOR, Kind.PUSH_AGAINST):
        way, sign = ("for", 1) if kind == Kind.PUSH_FOR else ("against", -1)
        return f"push {way} {title(rules, a)}, to {s.story.totals[a] + sign * rules.weight[s.round - 1]}"
    if kind == Kind.GUESS:
        return f"guess at {'the primary' if b == PRIMARY else 'a secondary'} objective of seat {a + 1}"
    if kind == Kind.NAME:
        return f"name {objective_text(s, rules, a)}"
    return PLAIN[Kind(kind)]


def outcome(before: State, after: State, rules: Rules, action: int) -> str:
    kind, objective, _, _ = unpack(action)
    events = []
    if kind == Kind.NAME:
        events.append("right" if after.seats[before.accused].revealed >> objective & 1 else "wrong")
    for player in range(rules.players):
        old, new = before.seats[player], after.seats[player]
        events += [f"seat {player + 1} achieves {title(rules, each)}" for each in members(new.achieved & ~old.achieved)]
        if kind == Kind.NAME and (old.cards > new.cards or old.vetoes > new.vetoes):
            events.append(f"seat {player + 1} is down to {new.cards} in hand and {new.vetoes} to veto with")
    return "; ".join(events)


def town_lines(s: State, rules: Rules) -> list[str]:
    town, lines = s.story.town, []
    width = max(len(place.name) for place in rules.places)
    for number, place in enumerate(rules.places):
        here = [
            " + ".join([row.name, *names(rules.props, town.carried[character])])
            for character, row in enumerate(rules.characters)
            if town.place[character] == number
        ]
        here += [f"[{row.name}]" for prop, row in enumerate(rules.props) if town.spot[prop] == GROUND + number]
        lines.append(f"  {place.name:{width}}  {', '.join(here)}".rstrip())
    return lines


def seat_lines(s: State, rules: Rules, player: int) -> list[str]:
    seat = s.seats[player]
    hand = ", ".join(row.name for card, row in enumerate(rules.actions) for _ in range(seat.hand[card]))
    lines = [f"seat {player + 1}: points {seat.points}, vetoes {seat.vetoes}, cards {seat.cards}{hand and f': {hand}'}"]
    for objective in members(seat.objectives):
        state = (
            "achieved" if seat.achieved >> objective & 1 else "guessed" if seat.revealed >> objective & 1 else "secret"
        )
        lines.append(f"  {state}: {objective_text(s, rules, objective)}")
    return lines


def show(s: State, rules: Rules) -> str:
    """A prop in brackets lies on the ground."""
    leads = ", ".join(f"{lead}: {rules.characters[first_bit(s.leads[at + 1])].name}" for at, lead in enumerate(LEADS))
    phase = f"{PHASES[rules.phase[s.round - 1]]}, a push counts {rules.weight[s.round - 1]}"
    totals = [f"{title(rules, each)} {total}" for each, total in enumerate(s.story.totals) if total]
    lines = [
        f"{rules.genres[s.genre].name}, after the {rules.incidents[s.incident].name}; {leads}",
        f"round {s.round} of {len(rules.phase)} ({phase})",
        *town_lines(s, rules),
        f"fates (true at {rules.fate_threshold}): {', '.join(totals) or 'all at 0'}",
    ]
    if Stage.CARD < s.stage <= Stage.VETO and s.player >= 0:
        lines.append(f"seat {s.teller + 1} is playing {card_text(s, rules, s.card)}")
    return "\n".join(lines + [line for player in range(rules.players) for line in seat_lines(s, rules, player)])
