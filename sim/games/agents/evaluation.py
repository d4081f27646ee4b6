"""How likely each ending is. The evaluation and the heuristic both use it."""

import math

from sim import Array, members
from sim.games.agents.board import in_tiebreak
from sim.games.agents.play import leaders
from sim.games.agents.rules import ENDING_COUNT, FATE_STEP, WORLD_STEP, Bond, Fate, Rules, World
from sim.games.agents.state import Phase, State

TREATY, DEATH, LOVE = 0, 1, 2
STAGE_DRIFT = 1.0
TURN_DRIFT = 0.5
"""The variance that a sum gains, in usual pulls squared, with each stage to come and each turn of a tiebreak."""
SETTLED = 0.01
NEW_DIE = 0.9
EXTRA_PLAY = 0.4
"""How far a player moves each sum their way, in usual pulls."""
CARD_EDGE = 0.01
"""How much each card in hand multiplies a seat's chances."""


def drift(s: State, rules: Rules) -> float:
    """How far the sums may yet move, in usual pulls."""
    if in_tiebreak(s, rules):
        return math.sqrt(SETTLED + TURN_DRIFT * (s.tiebreak_turns - 1))
    return math.sqrt(STAGE_DRIFT * (rules.stages - s.present))


def reaches(total: float, threshold: int, spread: float) -> float:
    """The chance that a sum ends at the threshold or above. The curve's long tails keep a far goal worth a push."""
    lead = total - threshold + 0.5
    return 0.5 + 0.5 * lead / math.sqrt(lead * lead + spread * spread)


def odds(rules: Rules, treaty: float, death: float, love: float, spread: float) -> tuple[float, float, float, float]:
    """The chances of a treaty, of a death, of two deaths, and of love."""
    least, usual = rules.threshold, rules.usual_pull
    return (
        reaches(treaty, least.treaty, spread * usual[TREATY]),
        reaches(death, least.one_dead, spread * usual[DEATH]),
        reaches(death, least.both_dead, spread * usual[DEATH]),
        reaches(love, least.love, spread * usual[LOVE]),
    )


def chance_of(ending: int, chances: tuple[float, float, float, float]) -> float:
    treaty, a_death, two_deaths, love = chances
    fate = ending % WORLD_STEP // FATE_STEP
    lives = 1 - a_death if fate == Fate.NONE_DEAD else two_deaths if fate == Fate.BOTH_DEAD else a_death - two_deaths
    world = treaty if ending // WORLD_STEP == World.TREATY else 1 - treaty
    return world * max(lives, 0.0) * (love if ending % FATE_STEP == Bond.LOVE else 1 - love)


def expected_sums(s: State, rules: Rules) -> tuple[float, float, float]:
    """The sums after the die or the play that the player to move has already paid for."""
    push = NEW_DIE if s.phase == Phase.STAGING else EXTRA_PLAY if s.phase == Phase.SUSPENDED else 0.0
    doom, usual = rules.dooms[s.seats[s.player].doom], rules.usual_pull
    step = push * usual[DEATH]
    middle = (rules.threshold.one_dead + rules.threshold.both_dead - 1) / 2
    toward = max(-step, min(middle - s.death, step))
    return (
        s.treaty + usual[TREATY] * (push if doom.world == World.TREATY else -push),
        s.death + (toward if doom.agents == Fate.ONE_DEAD else step * (doom.agents - Fate.ONE_DEAD)),
        s.love + usual[LOVE] * (push if doom.bond == Bond.LOVE else -push),
    )


def evaluate(s: State, rules: Rules, values: Array[float]) -> None:
    """Each ending's chance goes to those who would lead in it."""
    treaty, death, love = expected_sums(s, rules)
    chances = odds(rules, treaty, death, love, drift(s, rules))
    for ending in range(ENDING_COUNT):
        best = leaders(s, rules, ending)
        share = chance_of(ending, chances) / best.bit_count()
        for player in members(best):
            values[player] += share
    total = 0.0
    for player in range(rules.players):
        values[player] *= 1 + CARD_EDGE * s.seats[player].cards
        total += values[player]
    for player in range(rules.players):
        values[player] /= total
