"""The dice: which are open, what a card does to them, and the ending that they add up to."""

from sim import members, unpack
from sim.games.agents.rules import FATE_STEP, WORLD_STEP, Card, Rules
from sim.games.agents.state import Kind, State


def in_tiebreak(s: State, rules: Rules) -> bool:
    return s.present == rules.stages


def open_dice(s: State, rules: Rules) -> int:
    """One bit for each stage that has a die and is not locked."""
    locked = 0 if in_tiebreak(s, rules) else max(s.dice - rules.open_stages, 0)
    return (1 << s.dice) - (1 << locked)


def ending_of(rules: Rules, treaty: int, death: int, love: int) -> int:
    least = rules.threshold
    dead = int(death >= least.one_dead) + int(death >= least.both_dead)
    return int(treaty >= least.treaty) * WORLD_STEP + dead * FATE_STEP + int(love >= least.love)


def reach(s: State, rules: Rules, action: int) -> tuple[int, int, int, int]:
    """What a Switch, Shift or Spin acts on: the dice, the card, the present die's number, and the target.

    The target is a reality for Shift, and a number for the other two.
    """
    kind, stage, target, card = unpack(action)
    number = s.number[stage]
    if kind == Kind.SYNC:
        dice = s.showing[number] | (s.showing[target] if card == Card.SWITCH else 0)
        return dice & open_dice(s, rules), card, number, target
    if kind == Kind.SWITCH:
        return 1 << stage | 1 << target, card, number, s.number[target]
    return 1 << stage, card, number, target


def turned(s: State, stage: int, card: int, number: int, target: int) -> tuple[int, int]:
    """The reality and the number of one die in a card's reach, afterwards."""
    if card == Card.SHIFT:
        return target, s.number[stage]
    return s.reality[stage], target if s.number[stage] == number else number


def preview(s: State, rules: Rules, action: int) -> tuple[int, int, int, int]:
    """The three sums after a Switch, Shift or Spin, and the bonus cards that it earns."""
    dice, card, number, target = reach(s, rules, action)
    treaty, death, love, bonus = s.treaty, s.death, s.love, 0
    for stage in members(dice):
        reality, shown = turned(s, stage, card, number, target)
        old, new = rules.pulls[stage][s.reality[stage]][s.number[stage]], rules.pulls[stage][reality][shown]
        treaty += new.treaty - old.treaty
        death += new.death - old.death
        love += new.love - old.love
        bonus += new.bonus if reality != s.reality[stage] or shown != s.number[stage] else 0
    return treaty, death, love, bonus


def preview_place(s: State, rules: Rules, reality: int, number: int) -> tuple[int, int, int, int]:
    """The same, for a new die on the next empty stage."""
    pull = rules.pulls[s.dice][reality][number]
    return s.treaty + pull.treaty, s.death + pull.death, s.love + pull.love, pull.bonus


def set_die(s: State, stage: int, reality: int, number: int) -> None:
    s.showing[s.number[stage]] &= ~(1 << stage)
    s.showing[number] |= 1 << stage
    s.reality[stage], s.number[stage] = reality, number
