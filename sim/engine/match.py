"""The match loop. It is compiled once for all games, and runs unchanged as plain Python."""

from typing import Final

from sim.backends.abi import (
    Agent,
    GameCode,
    Shared,
    Stop,
    Streams,
    consult,
    copy_state,
    count_use,
    restrict,
    seed_streams,
    take_seat,
)
from sim.backends.base import TOLD
from sim.backends.low_level import call, prefetch
from sim.contract.measures import UNIT, Tally
from sim.contract.play import DEADLOCK, KIND_SHIFT, OVER, TIMEOUT, Moves, winning_sides
from sim.contract.primitives import members, scramble, stride
from sim.contract.records import I8, MAX_PLAYERS, Array, BaseState, Link, Record, array
from sim.contract.rules import BaseRules
from sim.engine.decks import Decks, deal_deck
from sim.engine.standings import Standings, add_to_histogram, count_events, count_scores, count_traits, label_of
from sim.engine.tension import Tension, follow_lead, is_reading_due, note_choice, start_tension, sum_up_tension
from sim.stats import columns

ROW_FIELDS: Final = ("game", "ending", "winners", "actions", "rounds")
"""What is listed for each game, when that is asked for.

A full row then has the total and the times noted of each measure, and each seat's traits. The uses of each kind of
action come last.
"""
FIRST_NOTE: Final = len(ROW_FIELDS)
CACHE_LINE: Final = 8
"""In words."""


class LiveGame(Record):
    """One game of a deal. A deal has one for each rotation of the bots."""

    state: Link[BaseState]
    streams: Streams
    tension: Tension
    counts: Link[Array[int]]
    """Of its events and traits."""
    first_player: int


class Match(Record):
    game: Link[GameCode]
    rules: Link[BaseRules]
    view: Link[BaseState]
    stop: Link[Stop]
    shared: Link[Shared]
    agents: Array[Agent] = array(MAX_PLAYERS)
    """As listed. In rotation r, agent k sits in seat (k + r) mod players."""
    seated: Array[I8] = array(MAX_PLAYERS)
    live: Array[LiveGame] = array(MAX_PLAYERS)
    start: Link[BaseState]
    """If `has_start`, every game starts from this state; or from this view of the seat `seen_by`."""
    has_start: bool
    seen_by: int
    decks: Decks
    rotations: int
    seed: int
    salt: int
    """Changes the bots' random streams and leaves the deals alone. Both it and the seed come scrambled."""
    all_uniform: bool
    observed: bool
    """A bot is told of actions, or remembers them."""
    follows_tension: bool
    lists_games: bool
    listed_columns: int
    """Of the measures, that are given in each game's row."""
    listed_kinds: int
    row_width: int
    counts: int
    number: int
    """The game being played."""
    rotation: int

    width: int
    standings: Standings
    examples: Array[int] = array(columns.EXAMPLES)
    rows: Link[Array[int]]
    uses: Link[Array[int]]
    """By kind and batch."""
    tally: Tally
    moves: Moves


def begin(m: Match, deal: int, rotation: int) -> None:
    """Seat the bots and set the game up. Every random stream is a function of the seed and the deal alone."""
    m.number, m.rotation = deal * m.rotations + rotation, rotation
    m.shared.deal = deal
    live, players = m.live[rotation], m.rules.players
    key = scramble(stride(m.seed, deal + 1))
    seed_streams(live.streams, players, key, key ^ m.salt)
    for kind in range(live.streams.kinds):
        live.streams.uses[kind] = 0
    live.streams.kinds = 0
    for place in range(m.counts):
        live.counts[place] = 0
    for listed in range(players):
        seat = listed + rotation - (players if listed + rotation >= players else 0)
        m.seated[seat] = listed
        if m.decks.count:
            deal_deck(m.decks, seat, deal * players + listed, scramble(stride(~key, listed + 1)))
        if not m.agents[listed].uniform:
            take_seat(m.agents[listed], seat)
    if not m.has_start:
        call(m.game.setup, live.state, m.rules, live.streams.chance)
    elif m.seen_by >= 0:
        call(m.game.determinize, live.state, m.start, m.rules, m.seen_by, live.streams.chance)
    else:
        copy_state(m.game, live.state, m.start)
    live.first_player = max(live.state.player, 0)
    if m.follows_tension:
        start_tension(live.tension, m.shared)


def decide(m: Match) -> int:
    """The action that the bot to move chooses. It is shown only its own view."""
    live = m.live[m.rotation]
    s, moves = live.state, m.moves
    agent, rng = m.agents[m.seated[s.player]], live.streams.seats[s.player]
    if agent.uniform:
        return call(m.game.sample, s, m.rules, moves, rng)
    call(m.game.legal, s, m.rules, moves)
    return choose(m)


def choose(m: Match) -> int:
    """Among the actions that are listed in `m.moves`."""
    live = m.live[m.rotation]
    s, moves = live.state, m.moves
    agent, rng = m.agents[m.seated[s.player]], live.streams.seats[s.player]
    restrict(m.game, s, moves, agent.me.forbidden)
    if agent.me.mistakes > 0 and rng.fraction() < agent.me.mistakes:
        return moves[rng.below(len(moves))]
    if len(moves) > 1:
        call(m.game.view, m.view, s, m.rules, s.player)
    return moves[consult(agent, m.view, m.rules, moves, rng)]


def advance(m: Match, action: int) -> None:
    """Take a legal action."""
    live = m.live[m.rotation]
    s, actor, old_round = live.state, live.state.player, live.state.round
    if m.observed:
        announce(m, s, action)
    if m.follows_tension:
        call(m.game.legal, s, m.rules, m.moves)
        note_choice(live.tension, len(m.moves))
    count_use(live.streams, call(m.game.apply, s, m.rules, action, live.streams.chance))
    live.streams.actions += 1
    if s.player >= 0 and live.streams.actions >= m.rules.max_actions:
        s.player = TIMEOUT
    if m.follows_tension and s.player >= 0 and is_reading_due(live.tension, s, actor, old_round):
        follow_lead(live.tension, m.game, s, m.rules, m.shared)


def announce(m: Match, s: BaseState, action: int) -> None:
    secret = m.game.secret >> (action >> KIND_SHIFT) & 1
    told = call(m.game.foresee, s, m.rules, action, m.live[m.rotation].streams.chance, secret) & TOLD
    for seat in range(m.rules.players):
        agent = m.agents[m.seated[seat]]
        if agent.observes and (seat == s.player or told):
            call(m.game.view, m.view, s, m.rules, seat)
            call(agent.observe, m.view, m.rules, agent.me, action)


def finish(m: Match) -> None:
    live = m.live[m.rotation]
    s = live.state
    if m.all_uniform and not m.follows_tension:
        call(m.game.play_out, s, m.rules, live.streams, m.moves, m.rules.max_actions)
        if s.player >= 0:
            s.player = TIMEOUT
    while s.player >= 0 and not m.stop.raised:
        advance(m, decide(m))


def play(m: Match, first: int, deals: int) -> int:
    """Play and tally these deals. Returns how many were finished, which is fewer only if the stop was raised."""
    for done in range(deals):
        if m.game.records:  # with measures, the rows together outgrow the processor's cache
            for column in range(0, m.width, CACHE_LINE):
                prefetch(m.tally._sums, row_of(m, first + done) + column)
        for rotation in range(m.rotations):
            begin(m, first + done, rotation)
            finish(m)
        if m.stop.raised:
            return done
        for rotation in range(m.rotations):
            count(m, first + done, rotation, done * m.rotations + rotation)
    return deals


def row_of(m: Match, deal: int) -> int:
    return (deal & columns.BATCHES - 1) * m.width


def ending_of(s: BaseState) -> int:
    if s.player != OVER:
        return columns.DEADLOCKED if s.player == DEADLOCK else columns.TIMED_OUT
    sides = winning_sides(s)
    return columns.WIN if sides == 1 else columns.SHARED if sides else columns.NONE


def count(m: Match, deal: int, rotation: int, place: int) -> None:
    """Add one finished game to the totals."""
    live, sums = m.live[rotation], m.tally._sums
    s, actions = live.state, live.streams.actions
    m.number = deal * m.rotations + rotation
    row = row_of(m, deal)
    ending, rounds = ending_of(s), min(s.round, m.rules.max_rounds)
    if s.player != OVER:
        s.winners = 0

    sums[row + columns.GAMES] += 1
    sums[row + columns.ACTIONS] += actions
    sums[row + columns.ROUNDS] += rounds
    sums[row + columns.ENDED + ending] += 1
    for kind in range(live.streams.kinds):
        m.uses[kind * columns.BATCHES + (deal & columns.BATCHES - 1)] += live.streams.uses[kind]
    share = UNIT // winning_sides(s) if ending == columns.SHARED else UNIT
    count_wins(m, s, row, rotation, share)
    if not m.game.teams:
        sums[row + columns.FIRST_WINS] += share * (s.winners >> live.first_player & 1)
        sums[row + columns.FIRST_SEAT_BEGINS] += live.first_player == 0

    add_to_histogram(m.standings, 0, columns.bin_of(actions), deal)
    add_to_histogram(m.standings, 1, columns.bin_of(rounds), deal)
    m.examples[ending] = min(m.examples[ending], m.number)

    if m.follows_tension:
        sum_up_tension(live.tension, s, sums, row + columns.TENSION)
    noted = place * m.row_width + FIRST_NOTE
    for column in range(m.listed_columns):
        m.rows[noted + column] = sums[row + columns.MEASURES + column]
    if m.width > columns.MEASURES:
        count_measures(m, deal, rotation, share)
    if m.lists_games:
        start = place * m.row_width
        for field, value in enumerate((m.number, ending, s.winners, actions, rounds)):
            m.rows[start + field] = value
        for kind in range(m.listed_kinds):
            m.rows[start + m.row_width - m.listed_kinds + kind] = live.streams.uses[kind]
        for column in range(m.listed_columns):
            m.rows[noted + column] = sums[row + columns.MEASURES + column] - m.rows[noted + column]
        for at in range(m.row_width - FIRST_NOTE - m.listed_kinds - m.listed_columns):
            trait = m.standings.families[m.standings.events + at // m.rules.players]
            m.rows[noted + m.listed_columns + at] = label_of(trait, live.counts, at % m.rules.players)


def count_measures(m: Match, deal: int, rotation: int, share: int) -> None:
    live, standings = m.live[rotation], m.standings
    for seat in range(m.rules.players):
        m.tally._won[seat] = share * (live.state.winners >> seat & 1)
    m.tally._row, m.tally._deal, standings.column = row_of(m, deal), deal + 1, standings.first_column
    if m.game.records:
        call(m.game.record, live.state, m.rules, m.tally)
    if m.game.has_scores:
        call(m.game.scores, live.state, m.rules, standings.scores)
        count_scores(standings, m.tally, rotation, deal, -1 if m.game.low_wins else 1)
    if m.counts:
        count_events(standings, m.tally, live.counts)
        count_traits(standings, m.tally, live.counts)


def count_wins(m: Match, s: BaseState, row: int, rotation: int, share: int) -> None:
    sums, teams = m.tally._sums, 0
    for seat in members(s.winners):
        sums[row + columns.SEAT_WINS + seat] += share
        sums[row + columns.BOT_WINS + seat - rotation + (m.rules.players if seat < rotation else 0)] += share
        if m.game.teams and not teams >> s.team[seat] & 1:
            teams |= 1 << s.team[seat]
            sums[row + columns.TEAM_WINS + s.team[seat]] += share
        example = columns.SEAT_EXAMPLE + seat
        m.examples[example] = min(m.examples[example], m.number)
