"""Moving the pieces, and how far they stand from an objective."""

from sim import members
from sim.games.telltale.rows import MAX_CHARACTERS, MAX_PLACES, Condition
from sim.games.telltale.rules import ANYWHERE, Rules, Script
from sim.games.telltale.state import GROUND, State, Town

BOTH = 3
FAR = 100


def cast_of(s: State, script: Script) -> int:
    """The characters that a row means in this game. A lead cannot be their own companion: the other one stands in."""
    leads = s.leads[script.leads]
    return script.named | (s.leads[BOTH] if script.named & leads else leads)


def prop_place(town: Town, prop: int) -> int:
    spot = town.spot[prop]
    return spot - GROUND if spot >= GROUND else town.place[spot]


def move(town: Town, character: int, place: int) -> None:
    """What a character holds goes with them."""
    old = town.place[character]
    town.crowd[old] &= ~(1 << character)
    town.props_at[old] &= ~town.carried[character]
    if town.crowd[old] == 0:
        town.occupied &= ~(1 << old)
    town.place[character] = place
    town.crowd[place] |= 1 << character
    town.props_at[place] |= town.carried[character]
    town.occupied |= 1 << place


def put(town: Town, prop: int, spot: int) -> None:
    bit = 1 << prop
    town.props_at[prop_place(town, prop)] &= ~bit
    if town.spot[prop] < GROUND:
        town.carried[town.spot[prop]] &= ~bit
        town.held &= ~bit
    town.spot[prop] = spot
    town.props_at[prop_place(town, prop)] |= bit
    if spot < GROUND:
        town.carried[spot] |= bit
        town.held |= bit


def absent(town: Town, cast: int, props: int, place: int) -> int:
    return (cast & ~town.crowd[place]).bit_count() + (props & ~town.props_at[place]).bit_count()


def gap(town: Town, goal: Script, cast: int) -> int:
    """About how many steps the pieces are from the goal. It is 0 exactly when the goal holds."""
    test = goal.sort
    if test == Condition.TOGETHER and goal.place != ANYWHERE:
        return absent(town, cast, goal.props, goal.place)
    if test in (Condition.TOGETHER, Condition.HOLDS):
        return gap_at_best_member(town, goal, cast)
    if test == Condition.ALONE:
        return (cast ^ town.crowd[goal.place]).bit_count()
    if test == Condition.LEFT:
        return absent(town, 0, goal.props, goal.place) + (goal.props & town.held).bit_count() + strays(town, goal)
    return max(goal.number - reached(town, goal), 0)


def strays(town: Town, goal: Script) -> int:
    """A prop that lies elsewhere must be picked up, and then put down again."""
    return 2 * (goal.props & ~town.held & ~town.props_at[goal.place]).bit_count()


def gap_at_best_member(town: Town, goal: Script, cast: int) -> int:
    least = FAR
    for member in members(cast):
        if goal.sort == Condition.HOLDS:
            least = min(least, (goal.props & ~town.carried[member]).bit_count())
        else:
            least = min(least, absent(town, cast, goal.props, town.place[member]))
    return least


def reached(town: Town, goal: Script) -> int:
    """The number that a counting test asks about."""
    test = goal.sort
    if test == Condition.CROWD:
        if goal.place != ANYWHERE:
            return town.crowd[goal.place].bit_count()
        return max(town.crowd[place].bit_count() for place in range(MAX_PLACES))
    if test == Condition.APART:
        return town.occupied.bit_count()
    if test == Condition.PAIRS:
        return sum(int(town.crowd[place].bit_count() == 2) for place in range(MAX_PLACES))
    if test == Condition.HOARD:
        return max(town.carried[character].bit_count() for character in range(MAX_CHARACTERS))
    return sum(int(town.carried[character] != 0) for character in range(MAX_CHARACTERS))


def gap_now(s: State, goal: Script) -> int:
    return gap(s.story.town, goal, cast_of(s, goal))


def disturbed(s: State, rules: Rules) -> int:
    """The objectives that this turn's steps can have changed. The others need not be judged again."""
    old, new = s.before.town, s.story.town
    objectives, props = 0, 0
    moved = sum(1 << character for character in range(MAX_CHARACTERS) if old.place[character] != new.place[character])
    if moved & s.leads[BOTH]:
        objectives = rules.about_leads
    for character in members(moved):
        objectives |= rules.about_character[character]
        objectives |= rules.about_place[old.place[character]] | rules.about_place[new.place[character]]
        props |= new.carried[character]
    for prop in range(len(rules.props)):
        if props >> prop & 1 or old.spot[prop] != new.spot[prop]:
            objectives |= rules.about_prop[prop]
    return objectives
