"""Bots for Telltaletown. Worth is counted in secondary objectives: achieving one is worth 1."""

from sim import (
    I8,
    Array,
    BaseParams,
    Bot,
    Moves,
    Record,
    Rng,
    array,
    clear,
    copy,
    first_bit,
    members,
    remember,
    rule,
    unpack,
)
from sim.games.telltale.actions import demanded, elsewhere, has_stake, next_step, steps_of
from sim.games.telltale.clues import belief, best_chance, candidates, likelihood, odds, total_odds, unrevealed
from sim.games.telltale.evaluation import fate_chance, nearness, turns_left
from sim.games.telltale.play import primary_of, scoring, step
from sim.games.telltale.rows import MAX_CHARACTERS, MAX_PLACES, Condition, Effect
from sim.games.telltale.rules import ANYWHERE, MAX_ROUNDS, PRIMARIES, RISING, Rules, Script
from sim.games.telltale.state import NOTHING, PRIMARY, SECONDARY, Kind, Stage, State, Town
from sim.games.telltale.town import BOTH, cast_of, gap, move, put

MOST_AIMS = 16
"""Six secondaries, a primary, two decoys and five rivals' fates fit."""
STEP_KINDS = 3
EFFORT = 0.001
"""A step that gains nothing is better left out."""
FICKLE = 0.3
"""The share of a lead's part in an unfinished scene that it writes off. Everyone moves the leads, so they go last."""
WHOLE_SCENE = 0.4
"""What setting its scene in one turn adds to the worth of the steps, as a share of the scene's worth."""
SAVED_MOVE = 0.3
"""What a card is worth for each move that it leaves free, if it is kept until pushes count for more."""
ALL = -1


class Aim(Record):
    objective: I8
    worth: float


class Plan(Record):
    """Scratch space, worked out afresh for each decision."""

    aims: Array[Aim] = array(MOST_AIMS)
    count: int
    scene: float
    """The worth of setting the scene of its own fate."""
    town: Town
    gains: Array[Array[Array[float]]] = array(STEP_KINDS, MAX_CHARACTERS, MAX_PLACES)
    """By kind of step, from MOVE; then by piece, and by target."""
    bests: Array[float] = array(MAX_CHARACTERS)


class Params(BaseParams):
    confidence: float = rule(0.4, "The chance of being right, as it judges, at which it guesses", 0, 1)
    free_guesses: bool = rule(True, "Whether it guesses at any odds when it has nothing to forfeit")
    ambition: float = rule(20.0, "What its primary objective is worth, in secondaries", 0, 100)
    spite: float = rule(0.35, "What spoiling a leader's primary objective is worth, against its own", 0, 10)
    veto_price: float = rule(0.7, "The harm, in secondaries, for which it spends a lone veto early on", 0, 100)
    veto_rounds: int = rule(MAX_ROUNDS, "It vetoes only in this many rounds at the end", 0, MAX_ROUNDS)
    bluff: float = rule(0.0, "What false trails are worth in the rising action, against true ones", 0, 10)
    plan = remember(Plan)


def choose(view: State, rules: Rules, me: Params, moves: Moves, rng: Rng) -> int:
    if view.stage == Stage.GUESS:
        weigh_guesses(view, rules, me, moves)
    elif view.stage == Stage.NAME:
        weigh_names(view, rules, moves)
    elif view.stage == Stage.VETO:
        for index in range(len(moves)):
            vetoing = unpack(moves[index])[0] == Kind.VETO
            moves.weigh(index, harm(view, rules, me) if vetoing else veto_price(view, rules, me))
    elif view.stage == Stage.PUSH:
        for index in range(len(moves)):
            moves.weigh(index, push_worth(view, rules, me, moves[index]))
    elif view.stage == Stage.CARD:
        weigh_cards(view, rules, me, moves)
    else:
        weigh_steps(view, rules, me, moves)
    return moves.best(rng)


def weigh_guesses(s: State, rules: Rules, me: Params, moves: Moves) -> None:
    """A guess weighs its chance of being right, and passing weighs the confidence that a guess needs."""
    free = turns_left(s, rules) == 0 or not has_stake(s.seats[s.player], rules)
    for index in range(len(moves)):
        kind, player, sought, _ = unpack(moves[index])
        if kind == Kind.PASS:
            moves.weigh(index, 0.0 if free and me.free_guesses else me.confidence - 1e-9)
        else:
            moves.weigh(index, best_chance(s, rules, s.player, player, sought))


def weigh_names(s: State, rules: Rules, moves: Moves) -> None:
    seat = s.seats[s.accused]
    possible = candidates(s, rules, s.accused, s.sought) & ~s.seats[s.player].objectives
    total, hidden = total_odds(seat, possible)[0], unrevealed(seat, rules, s.sought)
    for index in range(len(moves)):
        objective = unpack(moves[index])[1]
        chance = likelihood(odds(seat, objective), total, hidden, possible.bit_count())
        moves.weigh(index, chance if possible >> objective & 1 else 0.0)


def swing(s: State, rules: Rules, player: int, total: int, change: int) -> float:
    """What a change in its total does for the chance of a player's fate."""
    return fate_chance(s, rules, player, total + change) - fate_chance(s, rules, player, total)


def threat(s: State, rules: Rules, rival: int) -> float:
    """About the chance that this rival ends ahead on points. One who is well behind hardly matters."""
    lead = (s.seats[rival].points - s.seats[s.player].points) / max(rules.points.secondary, 1)
    doubt = 0.5 + turns_left(s, rules) / (2 * rules.players)
    return max(0.05, min(0.6 + lead / doubt, 1.0))


def total_worth(s: State, rules: Rules, me: Params, objective: int, total: int, change: int) -> float:
    """What this change in a fate's total is worth, given who seems to want it."""
    if objective == primary_of(s.seats[s.player]):
        return me.ambition * swing(s, rules, s.player, total, change)
    worth = 0.0
    for rival in range(rules.players):
        chance = belief(s, rules, s.player, rival, objective) if rival != s.player else 0.0
        if chance > 0.15:
            worth -= chance * threat(s, rules, rival) * swing(s, rules, rival, total, change)
    return worth * me.ambition * me.spite


def bluffing(s: State, rules: Rules, me: Params) -> bool:
    """Pushes count least in the rising action, so that is the time to waste some."""
    hidden = unrevealed(s.seats[s.player], rules, PRIMARY) > 0
    return me.bluff > 0 and hidden and rules.phase[s.round - 1] == RISING


def decoy(s: State, rules: Rules, sought: int) -> int:
    """An objective that it does not hold, but that the table most suspects, or that the pieces are nearest to."""
    seat = s.seats[s.player]
    left = candidates(s, rules, s.player, sought) & ~seat.objectives
    chosen, best = NOTHING, -1000
    for objective in members(left):
        appeal = seat.clues[objective] - 2 * s.before.gaps[objective]
        if appeal > best:
            chosen, best = objective, appeal
    return chosen


def push_worth(s: State, rules: Rules, me: Params, action: int) -> float:
    kind, objective, _, _ = unpack(action)
    if kind == Kind.END_TURN:
        return EFFORT
    change = rules.weight[s.round - 1] * (1 if kind == Kind.PUSH_FOR else -1)
    worth = total_worth(s, rules, me, objective, s.story.totals[objective], change)
    if kind == Kind.PUSH_FOR and bluffing(s, rules, me) and objective == decoy(s, rules, PRIMARY):
        worth += me.bluff * trail_worth(s, rules, me, objective)
    return worth


def trail_worth(s: State, rules: Rules, me: Params, false: int) -> float:
    """A decoy is worth a true push for as long as the table has not yet fallen for it."""
    seat = s.seats[s.player]
    own = primary_of(seat)
    if odds(seat, false) > 20 * odds(seat, own):
        return 0.0
    return total_worth(s, rules, me, own, s.story.totals[own], rules.weight[s.round - 1])


def harm(s: State, rules: Rules, me: Params) -> float:
    """What it loses if the turn stands."""
    seat, loss = s.seats[s.player], 0.0
    if s.pushed != NOTHING:
        old = s.before.totals[s.pushed]
        loss -= total_worth(s, rules, me, s.pushed, old, s.story.totals[s.pushed] - old)
    plays_again = s.round < len(rules.phase) or s.player > s.teller
    for objective in members(scoring(seat, rules) | seat.objectives & PRIMARIES):
        if s.fulfilled >> objective & 1:
            loss -= 1
        elif plays_again:
            # Others may move the pieces again before its own turn comes.
            loss += 0.5 * (nearness(s.before.gaps[objective]) - nearness(s.story.gaps[objective]))
    for claim in members(s.fulfilled & ~seat.objectives):
        for rival in range(rules.players):
            if rival != s.player:
                chance = belief(s, rules, s.player, rival, claim)
                loss += chance * threat(s, rules, rival) * min(2 * me.spite, 1.0)
    return loss


def veto_price(s: State, rules: Rules, me: Params) -> float:
    """A veto is cheaper the more it has, and worth nothing once there are as many as turns to spend them on."""
    if len(rules.phase) - s.round >= me.veto_rounds:
        return 1000.0
    spare = turns_left(s, rules) / s.seats[s.player].vetoes
    return 0.02 + me.veto_price * min(spare / 6, 1.0)


def add_aim(plan: Plan, objective: int, worth: float) -> None:
    if objective != NOTHING and worth != 0:
        plan.aims[plan.count].objective, plan.aims[plan.count].worth = objective, worth
        plan.count += 1


def set_aims(s: State, rules: Rules, me: Params) -> None:
    """What it wants the pieces nearer to; and, at a negative worth, the scenes that rivals are known to need."""
    plan, seat, weight = me.plan, s.seats[s.player], rules.weight[s.round - 1]
    plan.count = 0
    copy(plan.town, s.story.town)
    own = primary_of(seat)
    plan.scene = 1.5 * total_worth(s, rules, me, own, s.story.totals[own], weight)  # it can serve again next turn
    add_aim(plan, own, plan.scene)
    if rules.points.secondary + rules.reward.secondary > 0:
        for objective in members(scoring(seat, rules)):
            add_aim(plan, objective, 1.0)
    if bluffing(s, rules, me):
        false = decoy(s, rules, PRIMARY)
        if false != NOTHING:
            add_aim(plan, false, 2 * me.bluff * trail_worth(s, rules, me, false))
        add_aim(plan, decoy(s, rules, SECONDARY), 0.3 * me.bluff)
    for rival in range(rules.players):
        known = s.seats[rival].revealed & PRIMARIES
        if rival != s.player and known:
            add_aim(plan, first_bit(known), scene_worth(s, rules, me, rival, first_bit(known)))


def scene_worth(s: State, rules: Rules, me: Params, rival: int, objective: int) -> float:
    """Break up the scene that a rival needs; but once they have had their last turn, set it and push against."""
    total, weight = s.story.totals[objective], rules.weight[s.round - 1]
    if s.round == len(rules.phase) and rival < s.player:
        return total_worth(s, rules, me, objective, total, -weight)
    return 0.7 * total_worth(s, rules, me, objective, total, weight)


def pieces_that_matter(town: Town, goal: Script, cast: int, kind: int) -> int:
    """Steps with any other piece leave the goal's gap alone, and need not be tried."""
    test = goal.sort
    if kind != Kind.MOVE:
        return ALL if test in (Condition.HOARD, Condition.SHARED) else goal.props
    if test in (Condition.HOLDS, Condition.HOARD, Condition.SHARED):
        return 0
    if test not in (Condition.TOGETHER, Condition.LEFT):
        return ALL
    for prop in members(goal.props & town.held):
        cast |= 1 << town.spot[prop]
    return cast


def lasting_nearness(s: State, town: Town, goal: Script, cast: int) -> float:
    """How near a goal is, allowing that a lead will seldom stay where it is put."""
    steps = gap(town, goal, cast)
    if steps == 0 or goal.sort != Condition.TOGETHER or goal.place == ANYWHERE:
        return nearness(steps)
    leads_there = (cast & s.leads[BOTH] & town.crowd[goal.place]).bit_count()
    return (1 - FICKLE) * nearness(steps) + FICKLE * nearness(steps + leads_there)


def try_steps(s: State, rules: Rules, plan: Plan, kind: int, pieces: int, targets: int) -> None:
    """Fill in what each of these steps gains, by taking it on a copy of the town."""
    town, gains = plan.town, plan.gains[kind - Kind.MOVE]
    clear(gains)
    for index in range(plan.count):
        aim = plan.aims[index]
        goal = rules.goals[aim.objective]
        cast = cast_of(s, goal)
        now = lasting_nearness(s, town, goal, cast)
        for piece in members(pieces & pieces_that_matter(town, goal, cast, kind)):
            origin = town.place[piece] if kind == Kind.MOVE else town.spot[piece]
            places = elsewhere(town, kind, piece, targets)
            while places:
                alike = like_first(goal, kind, places)
                step(town, kind, piece, first_bit(places))
                gain = aim.worth * (lasting_nearness(s, town, goal, cast) - now)
                places &= ~alike
                if gain != 0:
                    for place in members(alike):
                        gains[piece][place] += gain
                if kind == Kind.MOVE:
                    move(town, piece, origin)
                else:
                    put(town, piece, origin)


def like_first(goal: Script, kind: int, targets: int) -> int:
    """The targets that do the same for the goal as the first. If it names a place, all other places are alike."""
    lowest = targets & -targets
    if kind != Kind.MOVE or goal.place == ANYWHERE or lowest == 1 << goal.place:
        return lowest
    return targets & ~(1 << goal.place)


def weigh_steps(s: State, rules: Rules, me: Params, moves: Moves) -> None:
    set_aims(s, rules, me)
    kind, pieces, targets = next_step(s, rules)
    try_steps(s, rules, me.plan, kind, pieces, targets)
    bound = bound_to_move(s, rules) if s.stage == Stage.FREE_MOVES else 0
    for index in range(len(moves)):
        sort, piece, target, _ = unpack(moves[index])
        gain = 0.0 if bound >> piece & 1 else me.plan.gains[kind - Kind.MOVE][piece][target]
        moves.weigh(index, EFFORT if sort == Kind.PROCEED else gain)


def bound_to_move(s: State, rules: Rules) -> int:
    """The characters that the card will move in any case. A free move is wasted on them."""
    demand = rules.demands[s.card]
    cast = cast_of(s, demand)
    return cast if demand.sort == Effect.MOVE and cast.bit_count() <= demand.number else 0


def best_steps(plan: Plan, kind: int, pieces: int, targets: int, steps: int) -> float:
    """The gain of the best few steps, each with another piece."""
    count, total = 0, 0.0
    for piece in members(pieces):
        best = -1000.0
        for target in members(elsewhere(plan.town, kind, piece, targets)):
            best = max(best, plan.gains[kind - Kind.MOVE][piece][target])
        plan.bests[count] = best
        count += 1
    for _ in range(min(steps, count)):
        top = 0
        for index in range(1, count):
            top = index if plan.bests[index] > plan.bests[top] else top
        total += plan.bests[top]
        count -= 1
        plan.bests[top] = plan.bests[count]
    return total


def weigh_cards(s: State, rules: Rules, me: Params, moves: Moves) -> None:
    plan = me.plan
    set_aims(s, rules, me)
    try_steps(s, rules, plan, Kind.MOVE, rules.everyone, rules.everywhere)
    free_move = max(best_steps(plan, Kind.MOVE, rules.everyone, rules.everywhere, 1), 0.0)
    for index in range(len(moves)):
        card = unpack(moves[index])[1]
        demand, steps = rules.demands[card], steps_of(rules, card)
        kind, pieces, targets = demanded(s, rules, card, 0)
        if kind != Kind.MOVE:
            try_steps(s, rules, plan, kind, pieces, targets)
        if demand.sort == Effect.GATHER:
            steps = demand.number - plan.town.crowd[demand.place].bit_count()
        elif demand.sort == Effect.MEET:
            steps = pieces.bit_count() - 1
        worth = best_steps(plan, kind, pieces, targets, steps) + 0.8 * free_move * rules.actions[card].free_moves
        anywhere = demand.sort == Effect.MOVE and pieces == rules.everyone and targets == rules.everywhere
        worth += freedom_worth(s, rules, plan, rules.actions[card].free_moves + (steps if anywhere else 0))
        if demand.sort == Effect.DRAW and s.round < len(rules.phase):
            worth += 0.6 * demand.number / s.seats[s.player].cards
        moves.weigh(index, worth)


def freedom_worth(s: State, rules: Rules, plan: Plan, free_moves: int) -> float:
    """Of playing a card now that can move so many characters anywhere."""
    scene, town = rules.goals[primary_of(s.seats[s.player])], plan.town
    props_can_come = scene.props & ~town.held & ~town.props_at[scene.place] == 0
    sets_scene = props_can_come and 2 <= gap(town, scene, cast_of(s, scene)) <= free_moves
    worth = WHOLE_SCENE * plan.scene if sets_scene else 0.0
    return worth - SAVED_MOVE * free_moves if rules.phase[s.round - 1] == RISING else worth


def style(name: str, summary: str, **values: object) -> Bot:
    return Bot(name=name, summary=summary, choose=choose, params=Params, preset=values, version=2)


BOTS = (
    style("heuristic", "Pursues its objectives, infers the others', vetoes harm, and guesses when sure"),
    style("bluffer", "The heuristic, laying false trails in the rising action", bluff=1.0),
    style("hoarder", "The heuristic, keeping its vetoes for the last two rounds", veto_rounds=2),
    style("guesser", "The heuristic, guessing at longer odds", confidence=0.3),
)
