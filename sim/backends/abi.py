"""What the engine and the generic bots know of a game: its functions by address, over a state of unknown size.

This is not public. It lets both be compiled once, for every game.
"""

import math
from collections.abc import Callable
from typing import Any, Final, TypeVar, cast

from sim.backends.layout import Scalar, Vector, build
from sim.backends.low_level import call, copy_bytes, word_at
from sim.backends.menus import NO_LABEL, Menu, find_allowed, note_use
from sim.backends.observation import Catalogue, Observation
from sim.backends.spec import MOST_NAMES
from sim.contract.bot import BaseParams
from sim.contract.measures import WIDEST_MEASURE, Tally
from sim.contract.play import KIND_SHIFT, MAX_KINDS, Moves, Rng, start_stream
from sim.contract.primitives import members, scramble, stride
from sim.contract.records import MAX_PLAYERS, Array, BaseState, Link, Record, array
from sim.contract.rules import BaseRules, Slot

T = TypeVar("T")

UNWEIGHED: Final = -math.inf
MAX_FEATURES: Final = 128
MAX_BANS: Final = 31
MOST_USES: Final = 2 * MOST_NAMES
OBSERVATION: Final = build("Observation", [("observation", Vector(Scalar("h"), 1 << 13), False)])
"""What a `.bot` file of format 1 is shown of a state that is on a heap."""
SCORE_ZOOM: Final = 10
"""Scores are brought within 0 to 1, where they differ about this many times less than shares of a win do."""


class Streams(Record):
    """The random streams of one game, and what has been played in it."""

    chance: Rng
    seats: Array[Rng] = array(MAX_PLAYERS)
    actions: int
    kinds: int
    """How many of `uses` may be above zero."""
    uses: Array[int] = array(MOST_USES)


class Ban(Record):
    """A `sim.engine.bans.Pattern`."""

    mask: int
    value: int
    offset: int
    step: int
    shift: int
    places: int
    seat_step: int
    wanted: int
    until: int
    card: int


class GameCode(Record):
    """One game's compiled functions, and the facts about it that generic code needs."""

    setup: Callable[[BaseState, BaseRules, Rng], None]
    legal: Callable[[BaseState, BaseRules, Moves], None]
    apply: Callable[[BaseState, BaseRules, int, Rng], int]
    """It gives the number under which the action is counted. `Store.take_kinds` has the names."""
    foresee: Callable[[BaseState, BaseRules, int, Rng, int], int]
    """Before a real action, and given whether its kind is declared secret: whether the other seats are TOLD of it.

    It also works out what they will remember, and leaves the stream of chance as it is.
    """
    sample: Callable[[BaseState, BaseRules, Moves, Rng], int]
    play_out: Callable[[BaseState, BaseRules, Streams, Moves, int], None]
    """Play at random until the game ends, or until it has had this many actions."""
    view: Callable[[BaseState, BaseState, BaseRules, int], None]
    """Copy the second state into the first, without what the seat cannot see."""
    determinize: Callable[[BaseState, BaseState, BaseRules, int, Rng], None]
    """Copy a seat's view into the first state, and fill in its blanks at random."""
    infoset_hash: Callable[[BaseState, BaseState, BaseRules, int], int]
    """A salted hash of the second state as the seat to move sees it. The first state is scratch space."""
    evaluate: Callable[[BaseState, BaseRules, Array[float]], None]
    record: Callable[[BaseState, BaseRules, Tally], None]
    features: Callable[[BaseState, BaseRules, Array[float]], None]
    """Linked only if `has_features`, and only at a table with a learned bot."""
    scores: Callable[[BaseState, BaseRules, Array[float]], None]
    """Linked only if `has_scores`."""
    clone: Callable[[BaseState, BaseState], None]
    observation: Callable[[BaseState, Array[int], int], None]
    """A view as a row of so many bytes, for a `.bot` file of format 1."""
    read_view: Callable[[BaseState, Moves, Catalogue, Observation], None]
    """Add a view and its legal actions. This and the next four are linked only at a table with a learned bot."""
    read_effects: Callable[[BaseState, BaseState, BaseState, Catalogue, Observation], None]
    """Add how the first state differs from the second, which is a guess at the third, a view."""
    forget: Callable[[BaseState, int, int], None]
    """Whether, from its next set-up on, a real game's seats are to remember nothing. It is then far faster.
    Each takes the hidden cards to lie anywhere, which tells it too much if its observation `has_past`.
    The last argument has it guess what is no such card, a secret goal for one, as seats did in the remembered games.
    """
    reset: Callable[[BaseState, BaseState, Catalogue, int], None]
    """Make a scratch state like the second. If it was so made before, and has since only had an action tried on it, as
    the last argument says, that is far quicker than `clone`.
    """
    catalogue: Link[Catalogue]
    card_of: Callable[[BaseState, int], int]
    """The key of the card that a legal action names, or 0."""

    kinds: int
    teams: int
    secret: int
    """One bit for each secret kind of action."""
    hides: bool
    evaluates: bool
    records: bool
    has_features: bool
    has_scores: bool
    low_wins: bool
    for_score: bool
    """The bots play for their own score, which is worth `score_worth` a point above `score_origin`."""
    score_origin: float
    score_worth: float
    state_size: int
    bans: Array[Ban] = array(MAX_BANS)
    """A bot's `forbidden` has a bit for each, after those for the kinds."""
    practised_bans: int
    """How many of them, from the first on, a sparing learner is trained to do without."""


class Shared(Record):
    """What the engine tells every bot that has a `World`, and what a guide leaves for the search that it guides."""

    deal: int
    """Only for picking one of several trainings of a bot, or of several plans."""
    values: Array[float] = array(MAX_PLAYERS)
    """Each seat's share of the win, as the learned bot last judged it."""


class Following(Record):
    """What it takes to hold a bot to a plan."""

    menu: Menu
    patterns: Link[Array[Ban]]
    """By label. An action has the first that it matches."""
    game: Link[GameCode]
    shared: Link[Shared]


class Agent(Record):
    """One bot at the table."""

    choose: Callable[[BaseState, BaseRules, BaseParams, Moves, Rng], int]
    observe: Callable[[BaseState, BaseRules, BaseParams, int], None]
    me: Link[BaseParams]
    fresh: Link[BaseParams]
    """Its parameters with an empty memory."""
    size: int
    observes: bool
    uniform: bool
    """It plays uniformly at random, so the game's own sampler can stand in for it."""
    has_plan: bool
    following: Link[Following]


class Stop(Record):
    """Raised from another thread to end the work early."""

    raised: bool


class World(Record):
    """A search bot's means of playing games in its head. It has no link to the true state."""

    game: Link[GameCode]
    state: Link[BaseState]
    view: Link[BaseState]
    stop: Link[Stop]
    shared: Link[Shared]
    guide: Agent
    """The bot that advises this one, if `guided`: the game's heuristic, or for a search the learned bot."""
    guided: bool
    streams: Streams
    values: Array[float] = array(MAX_PLAYERS)
    moves: Moves


class SearchParams(BaseParams):
    """The parameters of a bot that the engine gives a `World`."""

    world = cast(World, Slot(Link[World]))

    def cost_factor(self, guided: bool, evaluates: bool, actions: float) -> float:
        """How much more than its declared cost the bot takes in a game of this kind and length."""
        return 1.0

    def adviser(self) -> tuple[str, dict[str, object]]:
        """Who is to be `world.guide`, and with what parameters: "learned", a .bot file, or "" for the heuristic."""
        return "", {}


def workspace(kind: type[T], count: Callable[[Any], int]) -> Array[T]:
    """Give a bot `count(params)` items of scratch space. It is never cleared."""
    return cast(Array[T], Slot(kind, count))


def seed_streams(streams: Streams, players: int, chance_key: int, bot_key: int) -> None:
    """Start the stream of chance and each seat's stream, at unrelated places in the generator's cycle."""
    start_stream(streams.chance, scramble(chance_key))
    for seat in range(players):
        start_stream(streams.seats[seat], scramble(stride(bot_key, seat + 1)))
    streams.actions = 0


def count_use(streams: Streams, kind: int) -> None:
    streams.uses[kind] += 1
    streams.kinds = max(streams.kinds, kind + 1)


def lead_of(scores: Array[float], s: BaseState, seat: int, players: int) -> float:
    """Its side's mean score, less that of the others."""
    ours, theirs, allies = 0.0, 0.0, 0
    for other in range(players):
        is_ally = s.team[other] == s.team[seat]
        ours, theirs, allies = ours + scores[other] * is_ally, theirs + scores[other] * (not is_ally), allies + is_ally
    return ours / allies - theirs / max(players - allies, 1)


def lead_in(world: World, s: BaseState, rules: BaseRules, seat: int) -> float:
    """It leaves the scores in `world.values`."""
    if not world.game.has_scores:
        return 0.0
    call(world.game.scores, s, rules, world.values)
    lead = world.values[seat] if world.game.for_score else lead_of(world.values, s, seat, rules.players)
    return (-lead if world.game.low_wins else lead) if abs(lead) <= WIDEST_MEASURE else 0.0


def value_scores(game: GameCode, s: BaseState, rules: BaseRules, values: Array[float]) -> None:
    """What each seat's score is worth to a bot that plays for it."""
    call(game.scores, s, rules, values)
    for seat in range(rules.players):
        values[seat] = (values[seat] - game.score_origin) * game.score_worth


def copy_state(game: GameCode, target: BaseState, source: BaseState) -> None:
    call(game.clone, target, source)


def take_seat(agent: Agent, seat: int) -> None:
    """Wipe the bot's memory and tell it where it sits."""
    copy_bytes(agent.me, agent.fresh, agent.size)
    agent.me.seat = seat
    for label in range(agent.following.menu.labels if agent.has_plan else 0):
        agent.following.menu.uses[label].taken = 0


def is_banned(game: GameCode, ban: Ban, s: BaseState, action: int) -> bool:
    if 0 < ban.until <= s.round:
        return False
    if action & ban.mask != ban.value or ban.places == 0:
        return action & ban.mask == ban.value and (ban.card == 0 or call(game.card_of, s, action) == ban.card)
    place = action >> ban.shift & 255
    at = ban.offset + s.player * ban.seat_step + place * ban.step
    return place < ban.places and at < game.state_size and word_at(s, at >> 3) >> 8 * (at & 7) & 255 == ban.wanted


def restrict(game: GameCode, s: BaseState, moves: Moves, forbidden: int) -> None:
    """Drop the forbidden actions from the list, unless it holds nothing else."""
    if forbidden == 0:
        return
    kept = 0
    for index in range(len(moves)):
        banned = any(is_banned(game, game.bans[at], s, moves[index]) for at in members(forbidden >> MAX_KINDS))
        if not (banned or forbidden >> (moves[index] >> KIND_SHIFT) & 1):
            moves._items[kept] = moves[index]
            kept += 1
    if kept:
        moves._count = kept


def consult(agent: Agent, view: BaseState, rules: BaseRules, moves: Moves, rng: Rng) -> int:
    """The bot's choice among the moves, as a position in the list."""
    for index in range(len(moves)):
        moves._weights[index] = UNWEIGHED
    if len(moves) == 1:
        return 0
    return follow_plan(agent, view, rules, moves, rng) if agent.has_plan else ask(agent, view, rules, moves, rng)


def ask(agent: Agent, view: BaseState, rules: BaseRules, moves: Moves, rng: Rng) -> int:
    legal = len(moves)
    action = call(agent.choose, view, rules, agent.me, moves, rng)
    moves._count = legal  # a bot cannot make an action legal by adding it
    for index in range(len(moves)):
        if moves[index] == action:
            return index
    raise ValueError(f"the bot in seat {view.player + 1} chose action {action}, which is not among its legal moves")


def label_of(following: Following, s: BaseState, action: int) -> int:
    card = call(following.game.card_of, s, action)
    for label in range(1, following.menu.labels):
        pattern = following.patterns[label]
        is_like = action & pattern.mask == pattern.value and (pattern.card == 0 or pattern.card == card)
        if is_like and (pattern.places == 0 or is_banned(following.game, pattern, s, action)):
            return label
    return NO_LABEL


def follow_plan(agent: Agent, view: BaseState, rules: BaseRules, moves: Moves, rng: Rng) -> int:
    """The bot is shown every legal action. If it wants one that is not allowed, it gets the best of those that are."""
    menu = agent.following.menu
    for index in range(len(moves)):
        menu.legal[index] = label_of(agent.following, view, moves[index])
    count = find_allowed(menu, agent.following.shared.deal, view.round, len(moves))
    chosen: int = menu.allowed[0]
    if count > 1:
        menu.left_open += 1
        wanted, first = ask(agent, view, rules, moves, rng), rng.below(count)
        chosen = menu.allowed[first]
        for at in range(count):
            index = menu.allowed[(first + at) % count]
            if chosen != wanted and (index == wanted or moves._weights[index] > moves._weights[chosen]):
                chosen = index
    else:
        moves._weights[chosen] = 1.0
    note_use(menu, chosen, view.round)
    return chosen


def choose_uniformly(view: BaseState, rules: BaseRules, me: BaseParams, moves: Moves, rng: Rng) -> int:
    """The engine knows this function, and plays it with the game's faster `sample` and `play_out`."""
    return moves[rng.below(len(moves))]
