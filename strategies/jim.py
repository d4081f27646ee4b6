"""Lives of Jim as a sensible person plays it.

The bot plans the cheapest way to fill its homes, and weighs each action by how many actions it takes off that plan,
plus what it adds to the plan of a rival who is about to win. A step of the plan is worth about 1.
"""

from sim import Array, BaseParams, Bot, Moves, Record, Rng, array, clear, copy, remember, rule, unpack
from sim.games.jim.actions import move_cost, price, taken
from sim.games.jim.board import MAX_REALITIES, OUTER
from sim.games.jim.evaluation import actions_in, board_effort, card_effort, packed_hand, particles_in, wage
from sim.games.jim.hidden import likeliest_homes
from sim.games.jim.play import chart_column, evicts, income, rotated, swapped
from sim.games.jim.rules import ACTION, NEVER, WARY, Rules
from sim.games.jim.state import MAX_SEATS, ROTATION, Kind, Seat, State

WIN = 1000.0
EARN = 1.1
"""Earning what the plan lacks comes before a step of the plan, which would take a token from the generator."""
STIR = 0.5
"""Buying an unwanted connector to turn over a stock that offers nothing. That comes before saving for no purpose."""
SAVE = 0.3
IDLE = 0.1
WAIT = 6 * ACTION
"""The effort of waiting for a suit. It is high so that a card on offer, with a detour, beats a better one to come."""
SPARE_BUYS = 2
"""For each token still to connect, it keeps the price of so many more cards than the plan needs."""
MOST_REPULSES = 4
"""Once it has had to force its way back into circles so often, it goes round other players' homes."""


class Rival(Record):
    placed: int
    homes: int
    effort: int


class Plan(Record):
    """What the bot has worked out. It is kept until the tokens or the cards that it rests on change."""

    placed: int
    hand: int
    goal: int
    moving: int
    buying: int
    unmatched: int
    purchases: Array[int] = array(MAX_REALITIES)
    """What `buying` would be with one more card of each suit, or 0 until that is needed."""
    rivals: Array[Rival] = array(MAX_SEATS)
    short: int
    """The particles that the plan and its spare cards need, beyond those in hand."""
    threat: Rival
    """The rival who is nearest to winning, if any is near."""
    urgency: float
    blocks: int
    entered: int
    """The circles outside its homes that it has swapped its way into."""
    repulses: int
    route: int


class Params(BaseParams):
    block: float = rule(1.0, "How much an action lost by a rival about to win is worth", 0, 10)
    alarm: int = rule(2, "A rival is about to win with this many actions or fewer to go", 0, 30)
    patience: int = rule(8, "Swaps made to block, in one game, before it gives up and races", 0, 1000)
    reserve: int = rule(0, "Particles to hold beyond the plan's cost before giving up the outer ring", 0, 50)
    arm: float = rule(0.5, "Worth of buying a rotation card when a rival is closing in", 0, 10)
    bank_first: bool = rule(False, "Earn the whole plan's cost before leaving the outer ring at all")

    plan = remember(Plan)


def choose(s: State, rules: Rules, me: Params, moves: Moves, rng: Rng) -> int:
    seat, plan = s.seats[s.player], me.plan
    hand = packed_hand(seat, rules)
    if plan.goal == 0 or plan.placed != seat.placed or plan.hand != hand:
        plan.placed, plan.hand, plan.goal = seat.placed, hand, rules.goal[seat.homes]
        plan.moving, plan.unmatched = board_effort(seat.placed, plan.goal, rules, plan.route)
        plan.buying = buying_effort(seat, rules, plan, hand, plan.unmatched)
        clear(plan.purchases)
    plan.short = particles_in(plan.moving + plan.buying) + spare_particles(rules, plan.unmatched) - seat.particles
    watch_rivals(s, rules, me)
    for index in range(len(moves)):
        moves.weigh(index, worth(s, rules, me, moves[index]))
    action = moves.best(rng)
    kind, _, end, _ = unpack(action)
    if kind == Kind.MOVE and taken(s) >> end & 1:
        note_swap(plan, end)
    return action


def buying_effort(seat: Seat, rules: Rules, plan: Plan, hand: int, circles: int) -> int:
    return card_effort(hand, seat.homes, circles, rules, plan.route, WAIT)


def spare_particles(rules: Rules, circles: int) -> int:
    return SPARE_BUYS * rules.connector_price * circles.bit_count()


def note_swap(plan: Plan, end: int) -> None:
    if (plan.urgency == 1 or plan.route == WARY) and plan.threat.placed >> end & 1:
        plan.blocks += 1
    if not plan.goal >> end & 1:
        plan.repulses += plan.entered >> end & 1
        plan.entered |= 1 << end
        if plan.repulses == MOST_REPULSES:
            plan.route, plan.placed = WARY, 0


def watch_rivals(s: State, rules: Rules, me: Params) -> None:
    """Find the rival who is nearest to winning. `urgency` is 1 if it is about to, and less if it is closing in."""
    plan, mine = me.plan, s.seats[s.player]
    plan.threat.placed, plan.urgency = 0, 0.0
    if me.block == 0 or mine.particles < min(rules.rotate_cost, rules.move_cost.outer):
        return
    if plan.short <= 0 and actions_in(plan.moving + plan.buying, rules) <= s.actions_left:
        return  # winning this turn comes first
    soonest = me.alarm + 3.0 * rules.actions_per_turn
    for player in range(rules.players):
        seat, rival = s.seats[player], plan.rivals[player]
        if (player == s.player) | (seat.placed.bit_count() < plan.goal.bit_count()):
            continue
        if rival.placed != seat.placed:
            rival.placed, rival.homes = seat.placed, seat.homes or likeliest_homes(seat, mine.homes, rules)
            rival.effort = board_effort(seat.placed, rules.goal[rival.homes], rules)[0]
        short = particles_in(rival.effort) - seat.particles
        earning = max(short * wage(seat.placed, rules) - seat.generating, 1.0) if short > 0 else 0.0
        actions = actions_in(rival.effort, rules) + earning
        if actions <= soonest:
            soonest = actions
            copy(plan.threat, rival)
            plan.urgency = 1.0 if actions <= me.alarm else 0.15


def worth(s: State, rules: Rules, me: Params, action: int) -> float:
    kind, a, b, _ = unpack(action)
    seat, plan = s.seats[s.player], me.plan
    if kind == Kind.MOVE:
        return move_worth(s, rules, me, a, b)
    if kind == Kind.BUY:
        return purchase_worth(s, rules, me, a)
    if kind == Kind.GENERATE:
        return earning_worth(s, rules, me, False)
    if kind == Kind.COLLECT:
        return earning_worth(s, rules, me, True)
    if kind == Kind.CONNECT:
        return connection_worth(seat, rules, me, a)
    if kind == Kind.ROTATE:
        placed, rival = rotated(seat.placed, rules, a, b), rotated(plan.threat.placed, rules, a, b)
        return board_worth(seat, rules, me, placed, rival, rules.rotate_cost, False) - 1  # the card is worth keeping
    return 0.0


def saved(effort: int, cost: int, rules: Rules) -> float:
    """The actions gained by taking `effort` off the plan for `cost` particles."""
    return (effort - cost * rules.particle) / ACTION


def setback(rules: Rules, me: Params, rival: int) -> float:
    """What it is worth that the rival's tokens come to stand here."""
    plan = me.plan
    if rival == plan.threat.placed:
        return 0.0
    effort, unmatched = board_effort(rival, rules.goal[plan.threat.homes], rules)
    if effort == 0:
        return -WIN
    lost = (effort + card_effort(0, plan.threat.homes, unmatched, rules) - plan.threat.effort) / ACTION
    # A swap is soon swapped back, so two players can block each other for ever. A person tires of that.
    if plan.blocks >= me.patience or (lost < 0 and plan.urgency < 1):
        return 0.0
    return 3 * me.block * plan.urgency * min(lost, 8.0)


def move_worth(s: State, rules: Rules, me: Params, start: int, end: int) -> float:
    seat, plan = s.seats[s.player], me.plan
    placed, rival = swapped(seat.placed, start, end), swapped(plan.threat.placed, start, end)
    if evicts(seat, rules, start, end):
        rival = plan.threat.placed & ~(1 << end)
    contested = taken(s) >> end & 1 == 1
    if rival == plan.threat.placed:  # most moves can be judged without a new plan
        leaves_home = plan.goal >> start & ~plan.goal >> end & 1
        if leaves_home | (rules.nearer[plan.route][start][end] & plan.goal & ~seat.placed == 0):
            return -1.0
        if plan.short + me.reserve > 0 and (contested or too_soon(seat, rules, me, placed)):
            return IDLE / 4
    return board_worth(seat, rules, me, placed, rival, move_cost(rules, start, end), contested)


def board_worth(seat: Seat, rules: Rules, me: Params, placed: int, rival: int, cost: int, contested: bool) -> float:
    plan = me.plan
    if plan.goal & ~placed == 0:
        return WIN
    moving, unmatched = board_effort(placed, plan.goal, rules, plan.route)
    buying = plan.buying if unmatched == plan.unmatched else buying_effort(seat, rules, plan, plan.hand, unmatched)
    gain = saved(plan.moving + plan.buying - moving - buying, cost, rules)
    if gain > 0:
        needed = particles_in(moving + buying) + spare_particles(rules, unmatched) + me.reserve
        if needed > seat.particles - cost and (contested or too_soon(seat, rules, me, placed)):
            gain = min(gain, IDLE)  # save up first
    return gain + setback(rules, me, rival)


def too_soon(seat: Seat, rules: Rules, me: Params, placed: int) -> bool:
    """Whether going deeper would cut the income."""
    outer = rules.rings[OUTER].circles
    if me.bank_first and (placed & outer).bit_count() < (seat.placed & outer).bit_count():
        return True
    return wage(placed, rules) > wage(seat.placed, rules)


def connection_worth(seat: Seat, rules: Rules, me: Params, circle: int) -> float:
    plan = me.plan
    placed = seat.placed | 1 << circle
    moving, unmatched = board_effort(placed, plan.goal, rules, plan.route)
    hand = plan.hand - (rules.connect_cards << 8 * rules.reality_of[circle])
    buying = buying_effort(seat, rules, plan, hand, unmatched)
    gain = saved(plan.moving + plan.buying - moving - buying, rules.connect_cost, rules)
    # A token on the outer ring can raise the wage, and one token fewer for the generator can lower it.
    gain += max(plan.short, 0) * (wage(seat.placed, rules) - wage(placed, rules))
    return gain + setback(rules, me, plan.threat.placed & ~(1 << circle))


def purchase_worth(s: State, rules: Rules, me: Params, card: int) -> float:
    seat, plan = s.seats[s.player], me.plan
    cost = price(rules, card)
    if card == ROTATION:
        usable = seat.particles >= cost + rules.rotate_cost or plan.urgency < 1
        if seat.hand[ROTATION] == 0 and plan.urgency > 0 and usable:
            return me.arm * (4.0 if plan.urgency == 1 and s.actions_left > 1 else 1.0)
        gain = -1.0
    elif plan.unmatched:
        if plan.purchases[card] == 0:
            hand = plan.hand + (1 << 8 * card)
            plan.purchases[card] = buying_effort(seat, rules, plan, hand, plan.unmatched)
        gain = saved(plan.buying - plan.purchases[card], cost, rules)
    else:
        return -1.0
    if wage(seat.placed, rules) == NEVER and seat.particles - cost < rules.connect_cost:
        return -1.0  # with no income yet, the last particles are for connecting
    stuck = plan.unmatched != 0 and plan.short + cost <= spare_particles(rules, plan.unmatched)
    if gain > 0 or not stuck:
        return gain
    return IDLE if card == ROTATION else STIR + max(gain / 100, -IDLE)


def earning_worth(s: State, rules: Rules, me: Params, collecting: bool) -> float:
    """Fill the generator while that raises the pay for each action, unless collecting now is enough."""
    seat, plan = s.seats[s.player], me.plan
    pays = rules.chart[chart_column(seat.placed, rules)]
    now, most = income(s, rules, seat), min(seat.generating + seat.free, rules.generator_limit)
    wanted = plan.short + me.reserve
    better_later = any(
        min(pays[tokens], s.supply) * (seat.generating + 1) > now * (tokens + 1)
        for tokens in range(seat.generating + 1, most + 1)
    )
    ripe = seat.generating > 0 and (not better_later or 0 < wanted <= now)
    if collecting and seat.free == 0 and plan.unmatched:
        return EARN  # a token is needed for connecting
    if collecting != ripe or not (better_later or now > 0):
        return -1.0
    if wanted > 0:
        return EARN
    return SAVE if plan.unmatched and -wanted < 2 * rules.rotation_price else IDLE / 2


def style(name: str, summary: str, **values: object) -> Bot:
    return Bot(name=name, summary=summary, choose=choose, params=Params, preset=values, version=3)


BOTS = (
    style("heuristic", "Keeps an income, buys toward pairs, takes the cheapest way home, and blocks a near winner"),
    style("racer", "The heuristic, minding only its own race", block=0, arm=0),
    style("banker", "The heuristic, saving up before it leaves the outer ring", bank_first=True, reserve=5),
    style("blocker", "The heuristic, quick to arm itself and to attack", block=2, alarm=6, arm=2),
)
