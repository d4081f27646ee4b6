"""Pairs of cards that give far more together than apart. All are screened, and the likeliest tried on fresh deals."""

from collections.abc import Iterator
from typing import Final, NamedTuple

import numpy as np

from sim.experiments.cards.design import DETAILED, FOCUS_RATE
from sim.experiments.cards.fit import Exposures
from sim.experiments.cards.logs import Floats, Log
from sim.experiments.cards.records import HELD, TAKEN, TREATED
from sim.experiments.cards.worths import Pair, Valuer, Worths, within
from sim.stats.intervals import Estimate

SUSPECTS: Final = 6
FALSE_ALARMS: Final = 0.02
"""For all pairs together."""
SCREEN: Final = 2.5
"""In standard errors."""
TIMES_NARROWEST: Final = 2
LEAST_APART: Final = 0.5
"""Of having both, the share that is taken to be more than having each."""


class Combo(NamedTuple):
    pair: Pair
    gain: Estimate
    example: tuple[int, int] | None
    """The seed and the number of a game in which the winner used both, and nobody was treated."""


class Screen(NamedTuple):
    """By pair of cards. All are NaN where the two met too seldom."""

    values: Floats
    errors: Floats
    coarsest: Floats
    """Its error here or in the trial, whichever is the greater."""
    usual: float
    """What more pairs surely give than are ever tried. Then the game is one of sets, and that much is no fault."""


def bar_for(valuer: Valuer, worths: Worths, pair: Pair) -> float:
    """What a pair must give."""
    bands = [worths.curves[card].band for card in pair if card in worths.curves]
    return max([TIMES_NARROWEST * valuer.narrowest(valuer.group_of(pair[0])), *bands])


def screened(valuer: Valuer, worths: Worths) -> Screen:
    assert worths.exposures
    design, by_chance = valuer.design, worths.exposures.pairs()
    least = np.sort(np.triu(np.nan_to_num(by_chance.values - SCREEN * by_chance.errors)), None)[::-1]
    usual = max(float(least[SUSPECTS]), 0) if len(least) > SUSPECTS else 0
    if not design.chosen:
        return Screen(*by_chance, by_chance.errors, usual)
    by_choice = _as_taken(worths.exposures).pairs()
    values, errors = np.where(by_choice.errors < np.nan_to_num(by_chance.errors, nan=np.inf), by_choice, by_chance)
    in_trial = by_chance.errors * design.rate / FOCUS_RATE
    return Screen(values, errors, np.where(in_trial > errors, in_trial, errors), usual)


def _as_taken(exposures: Exposures) -> Exposures:
    """Chance seldom forces two chosen cards on one seat, so this counts what seats took of their own accord too.

    That is only a correlation, but the trial on fresh deals is not.
    """
    log, design = exposures.log, exposures.design
    entries = log.entries[log.entries["game"] < DETAILED]
    is_chosen, is_taken = np.isin(entries["card"], design.chosen), design.takes(entries)
    entries["what"][is_taken], entries["amount"][is_taken] = HELD, 1
    log = log._replace(
        entries=entries[is_taken | ~is_chosen], outcomes=log.outcomes[:DETAILED], first_team=log.first_team[:DETAILED]
    )
    groups = [group._replace(how="held") if group.how == "chosen" else group for group in design.groups]
    return Exposures(log, design._replace(groups=groups), exposures.cards, exposures.sides)


def suspects_in(valuer: Valuer, worths: Worths, screen: Screen) -> list[Pair]:
    clearness = np.triu(np.nan_to_num(screen.values / screen.errors))
    pairs = [(first, second) for first, second in np.argwhere(clearness > SCREEN).tolist()]
    large = [pair for pair in pairs if screen.values[pair] > screen.usual + bar_for(valuer, worths, pair)]
    return sorted(large, key=lambda pair: -clearness[pair])[:SUSPECTS]


def confirmed(valuer: Valuer, worths: Worths, screen: Screen, seed: int, games: int) -> Iterator[Combo]:
    if not (suspects := suspects_in(valuer, worths, screen)):
        return
    fresh = valuer.measure(worths.variant, seed, games, [card for pair in suspects for card in pair]).exposures
    assert fresh and valuer.pilot
    fit = fresh.pairs()
    for pair in suspects:
        apart = max(fresh.overlap(*pair)[1], LEAST_APART)
        gain, error = fit.values[pair] / apart, fit.errors[pair] / apart
        least = within(gain, error, 2 * FALSE_ALARMS / len(suspects)).low
        if least > screen.usual + bar_for(valuer, worths, pair):
            examples = (_example(log, pair, valuer.design.kinds) for log in (fresh.log, valuer.pilot))
            yield Combo(pair, within(gain, error), next(filter(None, examples), None))


def gain_of(worths: Worths, pair: Pair) -> Estimate:
    assert worths.exposures
    values, errors = worths.exposures.pairs(only_strong=False)
    return within(values[pair], errors[pair])


def _example(log: Log, pair: Pair, kinds: list[int]) -> tuple[int, int] | None:
    """That which ended soonest after the second was used."""
    taken, treated = log.of(TAKEN), set(log.of(TREATED)["game"].tolist())
    users = [
        {(game, seat): when for game, seat, when in own[["game", "seat", "round"]].tolist() if game not in treated}
        for own in (taken[(taken["card"] == card) & (taken["kind"] == kinds[card])] for card in pair)
    ]
    won = [key for key in users[0].keys() & users[1].keys() if log.outcomes[key] >= log.outcomes[key[0]].max() > 0]
    if not won:
        return None
    return log.seed, min(won, key=lambda key: (log.actions[key[0]] / max(users[0][key], users[1][key], 1), key))[0]
