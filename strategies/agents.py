"""Quantum Entanglement Agents as a sensible person plays it.

The bot weighs a play by what it adds to its chance of winning, plus its bonus cards, less the cards that it spends.
The chance is scaled by how far the story may yet drift, so that a good play is worth about 1 early and late alike.
"""

import math

from sim import BaseParams, Bot, Moves, Record, Rng, first_bit, pack, remember, rule, unpack
from sim.games.agents.actions import PLAYS, can_stage, plays, presents
from sim.games.agents.board import in_tiebreak, preview, preview_place
from sim.games.agents.outlook import chance_of, drift, odds
from sim.games.agents.rules import ENDING_COUNT, Card, Rules
from sim.games.agents.secrets import likelihood
from sim.games.agents.state import Kind, Phase, State

SCALE = 3.0
CARD = 0.05
"""An ordinary card is cheap, since a turn draws more than it plays."""
NEW_DIE = 0.6
"""What setting a new die usually gains."""
WIN = 100.0
NEVER = -100.0


class Outlook(Record):
    """What all the moves of one decision are measured against."""

    spread: float
    chance: float
    saving: float
    """The worth of keeping a Sync or a Suspend card."""
    bonus: float
    drawable: int


class Params(BaseParams):
    save: float = rule(3.0, "What a Sync or Suspend card must gain to be spent before the last stage", 0, 100)
    bonus: float = rule(0.3, "Worth of a bonus card, before a tiebreak", 0, 100)
    nerve: float = rule(0.8, "The chance of winning that counts as being ahead", 0, 1)
    patience: int = rule(3, "Rounds that it waits at the last stage before it ends a game it is not ahead in", 0, 1000)
    stall: bool = rule(False, "Hold every Stage card until its chance of winning reaches nerve")

    outlook = remember(Outlook)


def choose(s: State, rules: Rules, me: Params, moves: Moves, rng: Rng) -> int:
    now = me.outlook
    now.spread = drift(s, rules)
    now.chance = chance(s, rules, s.treaty, s.death, s.love, now.spread)
    now.saving = 0.0 if in_tiebreak(s, rules) else CARD if s.present + 1 == rules.stages else me.save
    now.bonus = 0.0 if in_tiebreak(s, rules) else me.bonus
    # A view's deck includes the rivals' hands.
    held = sum(seat.cards for seat in s.seats) - s.seats[s.player].cards
    now.drawable = sum(s.deck) - held + sum(s.discards)
    for index in range(len(moves)):
        moves.weigh(index, worth(s, rules, me, moves[index]))
    return moves.best(rng)


def chance(s: State, rules: Rules, treaty: int, death: int, love: int, spread: float) -> float:
    """Its chance of winning from these sums."""
    chances, prospect = odds(rules, treaty, death, love, spread), rules.prospect[s.seats[s.player].doom]
    return sum(prospect[ending] * chance_of(ending, chances) for ending in range(ENDING_COUNT))


def gain(s: State, rules: Rules, me: Params, sums: tuple[int, int, int, int]) -> float:
    treaty, death, love, bonus = sums
    now = me.outlook
    # The root keeps a bot that is far behind trying, where its chance itself hardly moves.
    better = math.sqrt(chance(s, rules, treaty, death, love, now.spread)) - math.sqrt(now.chance)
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
        return best_extra_play(s, rules, me) - me.outlook.saving
    if s.phase == Phase.DISCARDING:
        return -keeping_worth(s, me, a)
    return 0.0


def play_worth(s: State, rules: Rules, me: Params, action: int) -> float:
    cost = CARD + (me.outlook.saving if unpack(action)[0] == Kind.SYNC else 0.0)
    return gain(s, rules, me, preview(s, rules, action)) - cost


def stage_worth(s: State, rules: Rules, me: Params) -> float:
    """Time moves on for the sake of a new die, of a lead, or of getting on with the game."""
    waited = (s.turn - s.staged_turn) / rules.players
    if s.present + 1 == rules.stages:
        return WIN if chance_if_ended(s, rules) >= me.nerve else NEVER if me.stall else waited - me.patience
    if me.stall and me.outlook.chance < me.nerve:
        return NEVER
    ahead = rules.prospect[s.seats[s.player].doom][s.ending] >= me.nerve
    return (NEW_DIE if s.dice < rules.stages or ahead else 0.0) + waited


def chance_if_ended(s: State, rules: Rules) -> float:
    """Its chance of winning on the story as it stands, by what its rivals' plays say of their Doom cards."""
    own = s.seats[s.player].doom
    share = 1.0
    for player in range(rules.players):
        if player != s.player:
            beaten, total = 0.0, 0.0
            for doom in range(len(rules.dooms)):
                weight = 0.0 if doom == own else likelihood(s.seats[player], doom, rules)
                lead = rules.goals[own][s.ending] - rules.goals[doom][s.ending]
                beaten += weight if lead > 0 else weight / 2 if lead == 0 else 0.0
                total += weight
            share *= beaten / total
    return share


def best_extra_play(s: State, rules: Rules, me: Params) -> float:
    best = stage_worth(s, rules, me) if can_stage(s, rules) and allowed(me, pack(Kind.STAGE)) else NEVER
    start, stop = presents(s, rules)
    for stage in range(start, stop):
        left = plays(s, rules, stage)
        while left:
            action = PLAYS[first_bit(left)] + stage
            left &= left - 1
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
    return Bot(name=name, summary=summary, choose=choose, params=Params, preset=values)


BOTS = (
    style("heuristic", "Steers toward its Doom card, saves Sync and Suspend for big gains, and keeps time moving"),
    style("staller", "The heuristic, holding its Stage cards until a win is likely", stall=True),
    style("spender", "The heuristic, playing Sync and Suspend as soon as they gain anything", save=0),
)
