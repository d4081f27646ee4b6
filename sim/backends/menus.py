"""A plan, as the engine holds a bot to it: rules in order, each of which says when to take one label of action.

The first rule that applies decides. A label that has a rule is taken only by one, and the rest are left to the bot.
"""

from typing import Final

from sim.contract.play import MAX_MOVES
from sim.contract.records import I32, Array, Link, Record, array

NO_LABEL: Final = 0
"""For an action that the plans do not mention. The labels count from 1."""


class MenuRule(Record):
    label: int
    most: int
    """It applies until the label has been taken so many times."""
    start: int
    """And from this round on."""


class Use(Record):
    """Of one label."""

    taken: int
    offered_at: int
    ruled_at: int
    """The last decision at which it was legal, and at which a rule for it was met."""
    offers: int
    total: int
    rounds: int
    """Over all games: the times that it was legal, that it was taken, and the sum of their rounds."""


class Menu(Record):
    plans: int
    """Deal d follows plan d mod `plans`."""
    firsts: Link[Array[int]]
    """Where each plan's rules begin, and then their number."""
    rules: Link[Array[MenuRule]]
    labels: int
    uses: Link[Array[Use]]
    legal: Array[I32] = array(MAX_MOVES)
    """The label of each legal action."""
    allowed: Array[I32] = array(MAX_MOVES)
    """The places of those that may be chosen."""
    decisions: int
    left_open: int
    """The decisions that the bot had to make."""


def find_allowed(menu: Menu, deal: int, in_round: int, legal: int) -> int:
    """Gives how many there are. If the plan rules all out, all are allowed."""
    menu.decisions += 1
    for index in range(legal):
        use = menu.uses[menu.legal[index]]
        use.offers, use.offered_at = use.offers + (use.offered_at != menu.decisions), menu.decisions
    wanted, plan = NO_LABEL, deal % menu.plans
    for at in range(menu.firsts[plan], menu.firsts[plan + 1]):
        rule = menu.rules[at]
        use = menu.uses[rule.label]
        use.ruled_at = menu.decisions
        if use.offered_at == menu.decisions and use.taken < rule.most and in_round >= rule.start:
            wanted = rule.label
            break
    count = 0
    for index in range(legal):
        label = menu.legal[index]
        if label == wanted if wanted != NO_LABEL else menu.uses[label].ruled_at != menu.decisions:
            menu.allowed[count] = index
            count += 1
    for index in range(0 if count else legal):
        menu.allowed[index] = index
    return count or legal


def note_use(menu: Menu, index: int, in_round: int) -> None:
    use = menu.uses[menu.legal[index]]
    use.taken, use.total, use.rounds = use.taken + 1, use.total + 1, use.rounds + in_round
