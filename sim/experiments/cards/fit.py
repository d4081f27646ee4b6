"""The regression of each seat's result on the cards that chance gave it, less those that it gave its rivals."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, compress
from typing import Any, Final, NamedTuple

import numpy as np

from sim.experiments.cards.design import DETAILED, Design, Group
from sim.experiments.cards.logs import Floats, Log
from sim.experiments.cards.records import DEALT, DRAWN, FROM_A_RIVAL, HELD, TAKEN, TREATED, TURNED, WON
from sim.experiments.cards.verdicts import FEWEST_CARDS
from sim.experiments.cards.ways import How

FEWEST_TRIALS: Final = 30
MUCH: Final = 0.4
"""An exposure that counts as having the card."""
IDLE, SURE = 0.2, 2.0
"""A card is idle if it is played less than this share as often as most, by so many standard errors."""
BLOCK: Final = 1 << 21
"""Numbers that are in memory at once."""
_ENTRIES: Final = {"chosen": (TREATED,), "held": (HELD,), "drawn": (DEALT, DRAWN), "turned": (TURNED,), "won": (WON,)}


class Sides(NamedTuple):
    are_rivals: bool
    """Each seat plays against all the others."""
    is_team: bool
    """Only the first team's result counts."""
    sign: int = 1


class Fit(NamedTuple):
    """By card, against the mean of its group; or by pair of cards. Both are NaN where there were too few trials."""

    values: Floats
    errors: Floats


class Exposures:
    """How much more of each card each seat had than it could expect. Nothing that a bot does can change that.

    `means` has how much of each card a seat usually comes by.
    """

    def __init__(self, log: Log, design: Design, cards: int, sides: Sides) -> None:
        self.log, self.design, self.cards, self.sides = log, design, cards, sides
        players = log.outcomes.shape[1]
        self._parts, self.trials, taken = list[tuple[Any, ...]](), np.zeros(cards), log.of(TAKEN)
        self.means = np.bincount(taken["card"][design.takes(taken)], None, cards) / (min(log.games, DETAILED) * players)
        decks = [group._replace(cards=deck) for group in design.groups for deck in group.decks or [group.cards]]
        for group in (deck for deck in decks if len(deck.cards) > 1 or not deck.decks):
            for what in _ENTRIES[group.how]:
                own = _by_chance(log, group, what)
                unit = 2.0 if what == TREATED else np.median(own["amount"]) if what == HELD and len(own) else 1.0
                amounts, usual = own["amount"] / unit, np.zeros((players, cards))
                np.add.at(usual, (own["seat"], own["card"]), amounts * (what != TREATED) / log.games)
                self._parts.append((what, own, amounts, usual))
                counts = np.bincount(own["card"], None, cards)
                self.means += usual.mean(0)
                self.trials += counts if what not in (HELD, DEALT) else _unusual(own, usual * unit, log.games, cards)
        outcomes: Any = sides.sign * log.outcomes
        self._in_team = log.first_team[:, None] >> np.arange(players) & 1
        outcomes = np.sign((outcomes * self._in_team).sum(1, keepdims=True)) if sides.is_team else outcomes
        self.results = outcomes - outcomes.mean(0)
        self.results -= self.results.mean(1, keepdims=True) * sides.are_rivals
        self.for_table: tuple[int, ...] = (TURNED,)
        """The entries that count for the first team whoever had them. An event may do so, or help its drawer's side."""
        if sides.is_team and any(what == TURNED for what, *_ in self._parts):
            for_table, self.for_table = self._explained(), ()
            self.for_table = (TURNED,) * (for_table >= self._explained())

    def _explained(self) -> float:
        slopes = self._solved()[0]
        return sum(float(((net @ slopes) ** 2).sum()) for _, net, _ in self.blocks())

    @cached_property
    def idle(self) -> set[int]:
        found = set[int]()
        for group in (group for group in self.design.groups if group.how in ("drawn", "held")):
            had, played = (each[group.cards] for each in self.design.had_and_played(self.log))
            usual = np.median(played / np.maximum(had, 1))
            found |= set(compress(group.cards, played + SURE * np.sqrt(played + 1) < IDLE * usual * had))
        return found

    def credit_for(self, first: int, second: int) -> Floats:
        """By card, how much of a pair's gain is in its worth."""
        credit = self.overlap(first, second)[0]
        credit[[first, second]] += self._share_with(first, second), self._share_with(second, first)
        return credit

    def overlap(self, first: int, second: int) -> tuple[Floats, float]:
        """The regression of having both on having each card, and the share of it that is left unexplained.

        A short hand that has one has less room for the other.
        """
        moment, total, squares = np.zeros(self.cards), 0.0, 0.0
        for own, net, _ in self.blocks():
            both = self._net(own[:, :, first] * own[:, :, second]).ravel()
            moment += both @ net.reshape(-1, self.cards)
            total, squares = total + float(both.sum()), squares + float(both @ both)
        slopes, spread = self._solved()[1] @ moment, squares - total**2 / self.results.size
        return slopes, 1 - float(slopes @ moment) / max(spread, 1e-12)

    def _share_with(self, card: int, partner: int) -> float:
        """How much of the partner a seat has, once it has the card. A bot may seek it out."""
        treated, taken = self.log.of(TREATED), (entries := self.log.of(TAKEN))[self.design.takes(entries)]
        forced = treated[(treated["card"] == card) & (treated["amount"] > 0) & (treated["game"] < DETAILED)]
        if len(forced) < FEWEST_TRIALS or partner not in self.design.chosen:
            return float(self.means[partner])
        return float(np.isin(forced[["game", "seat"]], taken[taken["card"] == partner][["game", "seat"]]).mean())

    def blocks(self) -> Iterator[tuple[Floats, Floats, Floats]]:
        """For a run of games, by game and seat: the exposures, those less the rivals', and the results."""
        games, players = self.log.outcomes.shape
        for first in range(0, games, size := max(BLOCK // players // self.cards, 1)):
            end = min(first + size, games)
            own = np.zeros((end - first, players, self.cards))
            for what, entries, amounts, usual in self._parts:
                part, here = np.zeros_like(own), slice(*np.searchsorted(entries["game"], (first, end)))
                np.add.at(
                    part, (entries["game"][here] - first, entries["seat"][here], entries["card"][here]), amounts[here]
                )
                if what in (DRAWN, TURNED):  # a seat that draws more is not thereby given more of anything
                    usual = part.sum(2, keepdims=True) * usual.sum(0) / max(usual.sum(), 1e-12)
                has_side = self.sides.is_team and what not in self.for_table
                own += (part - usual) * (2 * self._in_team[first:end, :, None] - 1 if has_side else 1)
            own = own.sum(1, keepdims=True) if self.sides.is_team else own
            yield own, self._net(own), self.results[first:end]

    def _net(self, own: Floats) -> Floats:
        net: Floats = (own - own.mean(1, keepdims=True)) * self._excess if self.sides.are_rivals else own
        return net

    @property
    def _excess(self) -> float:
        """Rivals' results add up to one, so their rows say less than as many apart would."""
        players = self.results.shape[1]
        return players / (players - 1) if self.sides.are_rivals else 1.0

    def _solved(self) -> tuple[Floats, Floats, Floats]:
        gram, moment = np.zeros((self.cards, self.cards)), np.zeros(self.cards)
        for _, net, results in self.blocks():
            rows = net.reshape(-1, self.cards)
            gram, moment = gram + rows.T @ rows, moment + results.ravel() @ rows
        inverse = self._inverse(gram)
        return inverse @ moment, inverse, gram

    def _inverse(self, gram: Floats) -> Floats:
        return np.asarray(np.linalg.pinv(gram, 1e-9, hermitian=True))

    def worths(self) -> Fit:
        """Each error is the greater of the classical one and that which takes a game as a cluster."""
        (slopes, inverse, gram), meat, squares = self._solved(), np.zeros((self.cards, self.cards)), 0.0
        for _, net, results in self.blocks():
            residuals = results - net @ slopes
            scores = np.einsum("gsc,gs->gc", net, residuals)
            meat, squares = meat + scores.T @ scores, squares + float((residuals**2).sum())
        variance = squares * self._excess / max(self.results.size - self.cards * self._excess, 1)
        contrasts, is_valued = np.eye(self.cards), self.trials >= FEWEST_TRIALS
        for group in self.design.groups:
            valued = [card for card in group.cards if is_valued[card]]
            contrasts[np.ix_(valued, valued)] -= (len(valued) > 1) / max(len(valued), 1)
        variances = [((contrasts @ each) * contrasts).sum(1) for each in (variance * inverse, inverse @ meat @ inverse)]
        errors = np.sqrt(np.maximum(np.maximum(*variances), 1 / self.log.games**2))
        values, unknown = np.where(is_valued, contrasts @ slopes, np.nan), np.eye(self.cards) - inverse @ gram
        for group in self.design.groups:
            _level(values, unknown, [card for card in group.cards if is_valued[card]])
        return Fit(values, np.where(is_valued, errors, np.nan))

    def worths_beside(self, terms: Any, how: How) -> Fit:
        """With more terms in the regression. Their entries name them as if they were the cards after the last."""
        entries, more = np.concatenate([self.log.entries, terms]), np.unique(terms["card"]).tolist()
        log = self.log._replace(entries=entries[np.argsort(entries["game"], kind="stable")])
        design = self.design._replace(groups=[*self.design.groups, Group("", how, more)])
        fit = type(self)(log, design, max([self.cards - 1, *more]) + 1, self.sides).worths()
        return Fit(fit.values[: self.cards], fit.errors[: self.cards])

    def worths_without(self, displaced: Sequence[int]) -> Fit:
        """As if a seat that is made to take a card never lost one of these by it."""
        if not displaced:
            return self.worths()
        treated = self.log.of(TREATED)
        terms = [treated[treated["kind"] == card] for card in displaced]
        for number, each in enumerate(terms):
            each["card"] = self.cards + number
        return self.worths_beside(np.concatenate(terms), "chosen")

    def pairs(self, only_strong: bool = True) -> Fit:
        """What each two give together, beyond what each gives apart.

        A pair is strong if both are better than neither. Of two cards that each lose, the second only costs nothing.
        """
        slopes, squares = self._solved()[0], 0.0
        moment, weight, both = np.zeros((3, self.cards, self.cards))
        for own, net, results in self.blocks():
            rows, residuals = own.reshape(-1, self.cards), (results - net @ slopes).ravel()
            large = (np.abs(rows) >= MUCH).astype(np.float32)
            moment, weight = moment + (rows.T * residuals) @ rows, weight + (rows**2).T @ rows**2
            both, squares = both + large.T @ large, squares + float(residuals @ residuals)
            for seat, rival in combinations(range(own.shape[1] * self.sides.are_rivals), 2):
                shared = own[:, seat] * own[:, rival]  # from one deck, a seat that has both leaves its rival neither
                weight -= 2 / (own.shape[1] - 1) * shared.T @ shared
        weight = np.where((both >= FEWEST_TRIALS) & (weight > 1e-6) & ~np.eye(self.cards, dtype=bool), weight, np.nan)
        middles = np.where(np.isin(range(self.cards), self.design.chosen), 0.5, self.means)
        together = slopes[:, None] + slopes + moment / weight * np.maximum(1 - middles[:, None] - middles, 0)
        return Fit(
            moment / weight * ((together > 0) | (not only_strong)),
            np.sqrt(max(squares, 1) / self.results.size / weight),
        )


def _level(values: Floats, unknown: Floats, cards: list[int]) -> None:
    """Nothing compares two decks. They are set level by their medians, so that a broken card does not sink its own.

    Cards of one deck have like rows in `unknown`, the projection on what the games cannot tell.
    """
    rows = unknown[cards] / np.maximum(np.linalg.norm(unknown[cards], axis=1, keepdims=True), 1e-3)
    are_alike = rows @ rows.T > 0.9
    if (are_alike.sum(1) >= FEWEST_CARDS).all() and not are_alike.all():
        values[cards] -= [np.median(values[cards][each]) for each in are_alike]


def _by_chance(log: Log, group: Group, what: int) -> Any:
    """The group's entries of one sort, each for the seat that it falls to."""
    entries = log.entries
    is_wanted = entries["what"] == what
    if what in (DRAWN, TURNED):
        is_wanted = (entries["what"] == DRAWN) & (entries["kind"] != FROM_A_RIVAL)
        is_wanted |= (entries["what"] == TURNED) & (what == TURNED or np.isin(entries["card"], group.at_once))
    is_wanted &= np.isin(entries["card"], group.cards)
    own = entries[is_wanted]
    is_the_nexts = (own["what"] == TURNED) & np.isin(own["card"], group.fall_to_next)
    own["seat"] = np.where(is_the_nexts, own["kind"], own["seat"])
    return own


def _unusual(entries: Any, usual: Floats, games: int, cards: int) -> Floats:
    """How often a seat began with other than its usual number of each card."""
    rounded = np.round(usual)
    with_some = np.zeros_like(usual)
    np.add.at(with_some, (entries["seat"], entries["card"]), 1)
    odd = np.bincount(entries["card"], entries["amount"] != rounded[entries["seat"], entries["card"]], cards)
    found: Floats = odd + ((games - with_some) * (rounded > 0)).sum(0)
    return found
