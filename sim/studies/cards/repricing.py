"""The number that brings a card that is too strong into line."""

from collections.abc import Callable, Iterator
from typing import Final, NamedTuple

from sim.backends.spec import COSTS
from sim.contract.errors import InputError
from sim.experiments.seeds import Fresh
from sim.stats.intervals import USUAL
from sim.studies.cards.experiments import Experiment, changed
from sim.studies.cards.verdicts import STRONG, Card, Judge, numbers_of

TRIES: Final = 4


class Remedy(NamedTuple):
    column: str
    value: float
    confirmed: Experiment
    """On fresh deals."""


def remedy_for(card: Card, judge: Judge, play: Callable[[Experiment], None]) -> Remedy | None:
    """Bisect along each promising column for the smallest change that does, and confirm that on fresh deals."""
    table, bar = card.experiment.table, _bar(card, judge)

    def tried(column: str, value: float, seed: int) -> Experiment | None:
        try:
            experiment = card.experiment.at(
                changed(table, card.experiment.setting(column, value), seed, card.is_chosen)
            )
        except InputError:
            return None
        play(experiment)
        return experiment if card.size(USUAL, experiment).high < bar else None

    for column, values in _changes(card, judge):
        low, high, found = 0, len(values), False
        for _ in range(TRIES):
            if low < high and tried(column, values[middle := (low + high) // 2], table.seed):
                high, found = middle, True
            elif low < high:
                low = middle + 1
        for value in values[high : high + 2] if found else ():
            if confirmed := tried(column, value, Fresh.TUNING.seed(table.seed)):
                return Remedy(column, value, confirmed)
    return None


def _bar(card: Card, judge: Judge) -> float:
    """The dearest card may well stay the best, so its worth need only fall."""
    if judge.is_top(card):
        return card.size(USUAL).low
    next_best = max(STRONG, judge.next_best(card).size(USUAL).value or 0)
    return min(judge.bar(card), next_best) if card.is_chosen else judge.bar(card)


def _changes(card: Card, judge: Judge) -> Iterator[tuple[str, list[float]]]:
    """Its cost, and then the column in which it most outdoes its peers; each with ever larger changes.

    The dearest card just gets as much for its cost as the best of the rest.
    """
    own, peers = numbers_of(card.experiment.row), [numbers_of(each.experiment.row) for each in judge.peers(card)]
    if judge.is_top(card):
        column = judge.outsized_in(card)
        fair = (card.cost or 0) * max(value / cost for value, cost in judge.offers(card, column))
        yield column, [round(fair) if type(own[column]) is int else round(fair, 2)]
        return
    for column in own.keys() & set(COSTS):
        dearest = max(own[column], *(peer.get(column, 0) for peer in peers))
        yield column, [own[column] + step for step in range(1, round(1.5 * dearest - own[column]) + 2)][: 2**TRIES - 1]
    others = {name: value for name, value in own.items() if name not in COSTS and type(value) is int and value > 1}
    if others:
        column = max(others, key=lambda name: others[name] / max(1, *(peer.get(name, 0) for peer in peers)))
        steps = min(others[column], 2**TRIES - 1)
        curve = 1 + (others[column] > steps)
        yield column, [int(others[column] * (1 - step / steps) ** curve) for step in range(1, steps + 1)]
