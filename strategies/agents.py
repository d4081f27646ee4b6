"""Quantum Entanglement Agents as a sensible person plays it.

The bot weighs a play by what it adds to its chance of winning, plus its bonus cards, less the cards that it spends.
The chance is scaled by how far the story may yet drift, so that a good play is worth about 1 early and late alike.
"""

import math

from sim import (
    Array,
    BaseParams,
    Bot,
    Moves,
    Record,
    Rng,
    array,
    local_floats,
    members,
    pack,
    remember,
    rule,
    unpack,
)
from sim.games.agents.actions import PLAYS, can_stage, plays, presents
from sim.games.agents.board import in_tiebreak, preview, preview_place
from sim.games.agents.evaluation import drift, odds
from sim.games.agents.hidden import likelihood
from sim.games.agents.rules import ENDING_COUNT, FATE_STEP, WORLD_STEP, Card, Rules
from sim.games.agents.state import HIDDEN, Kind, Phase, State

SCALE = 3.0
CARD = 0.05
"""An ordinary card is cheap, since a turn draws more than it plays."""
NEW_DIE = 0.3
"""What setting a new die usually gains, less the worth of the Stage card at the end."""
SPARE = 0.5
"""Each further copy in hand makes a Sync or a Suspend cheaper to spend."""
WIN = 100.0
NEVER = -100.0


class Outlook(Record):
    """What all the moves of one decision are measured against."""

    turn: int
    spread: float
    prospect: Array[float] = array(ENDING_COUNT)
    """Its share of the win in each ending. It holds for the whole of `turn`."""
    chance: float
    root: float
    saving: float
    """The worth of keeping its only Sync, or Suspend."""
    bonus: float
    drawable: int


class Params(BaseParams):
    save: float = rule(30.0, "What its only Sync or Suspend card must gain to be spent before the last stage", 0, 100)
    bonus: float = rule(4.0, "Worth of a bonus card, before the last stage", 0, 100)
    nerve: float = rule(0.8, "The chance of winning that counts as being ahead", 0, 1)
    patience: int = rule(3, "Rounds that it waits at the last stage before it ends a game it is not ahead in", 0, 1000)
    stall: bool = rule(False, "Hold every Stage card until its chance of winning reaches nerve")

    outlook = remember(Outlook)


def choose(s: State, rules: Rules, me: Params, moves: Moves, rng: Rng) -> int:
    now = me.outlook
    now.spread = drift(s, rules)
    if now.turn != s.turn or s.phase == Phase.SETTING:
        now.turn = s.turn
        read_rivals(s, rules, now.prospect)
    now.chance = chance(rules, now, s.treaty, s.death, s.love)
    now.root = math.sqrt(now.chance)
    late = 0.0 if in_tiebreak(s, rules) else CARD
    now.saving, now.bonus = (me.save, me.bonus) if s.present + 1 < rules.stages else (late, late / 2)
    # A view's deck includes the rivals' hands.
    held = sum(seat.cards for seat in s.seats) - s.seats[s.player].cards
    now.drawable = sum(s.deck) - held + sum(s.discards)
    for index in range(len(moves)):
        moves.weigh(index, worth(s, rules, me, moves[index]))
    return moves.best(rng)


def chance(rules: Rules, now: Outlook, treaty: int, death: int, love: int) -> float:
    """Its chance of winning from these sums."""
    peace, a_death, two_deaths, lovers = odds(rules, treaty, death, love, now.spread)
    at_war = chance_in(now.prospect, 0, a_death, two_deaths, lovers)
    return at_war + peace * (chance_in(now.prospect, WORLD_STEP, a_death, two_deaths, lovers) - at_war)


def chance_in(prospect: Array[float], world: int, a_death: float, two_deaths: float, love: float) -> float:
    """The same, among the endings of one world, which start at `world`."""
    total = 0.0
    for fate, odds_of_it in enumerate((1 - a_death, max(a_death - two_deaths, 0.0), two_deaths)):
        enemies, lovers = prospect[world + fate * FATE_STEP], prospect[world + fate * FATE_STEP + 1]
        total += odds_of_it * (enemies + love * (lovers - enemies))
    return total


def gain(s: State, rules: Rules, me: Params, sums: tuple[int, int, int, int]) -> float:
    treaty, death, love, bonus = sums
    now = me.outlook
    # The root keeps a bot that is far behind trying, where its chance itself hardly moves.
    better = math.sqrt(chance(rules, now, treaty, death, love)) - now.root
    return SCALE * (1 + now.spread) * better + now.bonus * min(bonus, now.drawable)


def worth(s: State, rules: Rules, me: Params, action: int) -> float:
    kind, a, b, _ = unpack(action)
    if kind <= Kind.SYNC:
        return play_worth(s, rules, me, action)
    if kind == Kind.PLACE:
        return gain(s, rules, me, preview_place(s, rules, a, b))
    if kind == Kind.STAGE:
        return stage_worth(s, rules, me)
    if kind == Kind.SUSPEND:
        return best_extra_play(s, rules, me) - saving(s, me, Card.SUSPEND)
    if s.phase == Phase.DISCARDING:
        return -keeping_worth(s, me, a)
    return 0.0


def saving(s: State, me: Params, card: int) -> float:
    return me.outlook.saving / (1 + SPARE * (s.seats[s.player].hand[card] - 1))


def play_worth(s: State, rules: Rules, me: Params, action: int) -> float:
    cost = CARD + (saving(s, me, Card.SYNC) if unpack(action)[0] == Kind.SYNC else 0.0)
    return gain(s, rules, me, preview(s, rules, action)) - cost


def stage_worth(s: State, rules: Rules, me: Params) -> float:
    """Time moves on for the sake of a new die, of a lead, or of getting on with the game."""
    waited = (s.turn - s.staged_turn) / rules.players
    ahead = me.outlook.prospect[s.ending] >= me.nerve
    if s.present + 1 == rules.stages:
        return WIN if ahead else NEVER if me.stall else waited - me.patience
    if me.stall and me.outlook.chance < me.nerve:
        return NEVER
    return (NEW_DIE if s.dice < rules.stages or ahead else 0.0) + waited


def read_rivals(s: State, rules: Rules, prospect: Array[float]) -> None:
    """Its chance of winning in each ending, by what its rivals' plays say of their Doom cards."""
    own = s.seats[s.player].doom
    for ending in range(ENDING_COUNT):
        prospect[ending] = 1.0
    for player in range(rules.players):
        if player != s.player:
            beaten, total = local_floats(ENDING_COUNT), 0.0
            for doom in range(len(rules.dooms)):
                rival = s.seats[player]
                weight = likelihood(rival, doom, rules) * (doom != own) if rival.doom == HIDDEN else doom == rival.doom
                total += weight
                for ending in range(ENDING_COUNT):
                    beaten[ending] += weight * rules.beats[own][doom][ending]
            for ending in range(ENDING_COUNT):
                prospect[ending] *= beaten[ending] * (1 / total)


def best_extra_play(s: State, rules: Rules, me: Params) -> float:
    best = stage_worth(s, rules, me) if can_stage(s, rules) and allowed(me, pack(Kind.STAGE)) else NEVER
    start, stop = presents(s, rules)
    for stage in range(start, stop):
        for play in members(plays(s, rules, stage)):
            action = PLAYS[play] + stage
            if allowed(me, action):
                best = max(best, play_worth(s, rules, me, action))
    return best


def allowed(me: Params, action: int) -> bool:
    return me.forbidden >> unpack(action)[0] & 1 == 0


def keeping_worth(s: State, me: Params, card: int) -> float:
    """Spare copies go first, and a staller clings to its Stage cards."""
    if card == Card.STAGE and me.stall:
        return WIN
    return (1.0 if card == Card.SYNC or card == Card.SWITCH else 1.5) / s.seats[s.player].hand[card]


def style(name: str, summary: str, **values: object) -> Bot:
    return Bot(name=name, summary=summary, choose=choose, params=Params, preset=values, version=3)


BOTS = (
    style("heuristic", "Steers toward its Doom card, saves Sync and Suspend for big gains, and keeps time moving"),
    style("staller", "The heuristic, holding its Stage cards until a win is likely", stall=True),
    style("spender", "The heuristic, playing Sync and Suspend as soon as they gain anything", save=0),
)
