"""From a pilot in which no seat is treated: what is left to chance for each group of cards, and when."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.experiments.cards.cards import Card
from sim.experiments.cards.decks import decks_of
from sim.experiments.cards.logs import Log, Protocol
from sim.experiments.cards.records import (
    DEALT,
    DRAWN,
    HELD,
    NO_KIND,
    OFFERED,
    TAKEN,
)
from sim.experiments.cards.ways import How, acting_at_once, falling_to_next, kinds_of, parts_of

TREATMENTS: Final = 3
"""For a seat in a game. With more, it would no longer be playing its own game."""
HIGHEST_RATE: Final = 0.3
FOCUS_RATE: Final = 0.6
EARLY: Final = 0.2
"""A card is first on offer, or first wanted, once this share of its offers, or of its takings, is past."""
LATE: Final = 0.99
"""The quantile of the rounds that stands for the length of a game."""
DETAILED: Final = 4000
ALL_KINDS: Final = (1 << 32) - 1


class Group(NamedTuple):
    name: str
    how: How
    cards: list[int]
    fall_to_next: Sequence[int] = ()
    """Those that are turned up as a turn begins, and so in the action that ended the one before."""
    at_once: Sequence[int] = ()
    """Those that act as soon as they are drawn, and never come to a hand."""
    decks: Sequence[list[int]] = ()
    """If its cards are drawn or turned up. A seat may choose its deck, but not its card."""


class Design(NamedTuple):
    cards: Sequence[Card]
    groups: list[Group]
    kinds: list[int]
    """By card, the kind of action that takes or plays it."""
    starts: list[int]
    """By card, the round from which it is tried."""
    latest: list[int]
    """By card, the round until which its trial may be put off by chance."""
    rate: float
    pool: Sequence[int] = ()
    """The number of each card that decks are built from."""
    lots: Sequence[Group] = ()
    """The groups that go to the highest bidder, or the like. They have an experiment of their own."""
    seldom_drawn: Collection[int] = ()

    @property
    def chosen(self) -> list[int]:
        return [card for group in self.groups if group.how == "chosen" for card in group.cards]

    @property
    def won(self) -> list[int]:
        return [card for group in self.lots for card in group.cards]

    def takes(self, entries: NDArray[Any]) -> NDArray[Any]:
        """Whether each is of a seat that took a chosen card, and did not merely name it."""
        is_own_kind = _is_own_kind(entries, self.kinds)
        return np.asarray((entries["what"] == TAKEN) & is_own_kind & np.isin(entries["card"], self.chosen))

    def had_and_played(self, log: Log) -> tuple[NDArray[Any], NDArray[Any]]:
        """By card, how many seats were dealt it, drew it or brought it, and how many played it."""
        entries = log.entries[log.entries["game"] < DETAILED]
        had = np.unique(entries[np.isin(entries["what"], (HELD, DEALT, DRAWN))][["game", "seat", "card"]])
        played = entries[(entries["what"] == TAKEN) & _is_own_kind(entries, self.kinds)]
        return np.bincount(had["card"], None, len(self.cards)), np.bincount(played["card"], None, len(self.cards))

    def protocol(self, focus: Sequence[int] = ()) -> Protocol:
        """The cards in `focus` are treated more often than the rest."""
        chosen, hows, everyone = set(self.chosen), {group.how for group in self.groups}, range(len(self.cards))
        return Protocol(
            [card.names for card in self.cards],
            [card.title for card in self.cards],
            [card.patterns for card in self.cards],
            self.kinds,
            [(FOCUS_RATE if card in focus else self.rate) * (card in chosen) for card in everyone],
            self.starts,
            self.latest,
            sum({1 << self.kinds[card] for card in chosen if not self.cards[card].patterns}),
            "held" in hows,
            bool(hows & {"drawn", "turned"}),
            DETAILED,
            self.pool,
            any(card.alias for card in self.cards),
            self.seldom_drawn,
            any(card.is_looked_up for card in self.cards),
        )


def pilot_protocol(cards: Sequence[Card], pool: Sequence[int]) -> Protocol:
    nothing = Design(cards, [], [NO_KIND] * len(cards), [0] * len(cards), [0] * len(cards), 0.0, pool).protocol()
    return nothing._replace(tried_kinds=ALL_KINDS, notes_holdings=True, follows_views=True, is_pilot=True)


def design_from(
    cards: Sequence[Card], wanted: dict[str, list[int]], roles: Collection[str], pool: Sequence[int], pilot: Log
) -> Design:
    """Of the `wanted` groups, those that the pilot shows a way to value. No seat chooses one of the `roles`."""
    groups, lots, kinds, offers = [], [], [NO_KIND] * len(cards), 0
    for name, sheet in wanted.items():
        for how, members in parts_of(pilot, sheet, pool):
            own = pilot.about(members)
            if how == "won":
                lots += [Group(name, how, members)] * (name not in roles)
            elif how and not (how == "chosen" and name in roles):
                at_once = acting_at_once(own, members) if how == "drawn" else []
                decks = decks_of(own, members, only_unseen=True) if how in ("drawn", "turned") else []
                groups.append(Group(name, how, members, falling_to_next(own, members, how), at_once, decks))
                for card, kind in zip(members, kinds_of(own, members, how == "chosen"), strict=True):
                    kinds[card] = kind
                offers += (how == "chosen") * int(_is_own_kind(own.of(OFFERED), kinds).sum())
    rate = min(HIGHEST_RATE, TREATMENTS * pilot.outcomes.size / max(offers, 1))
    starts = list(_starts(pilot, kinds))
    return Design(cards, groups, kinds, starts, list(_latest(pilot, kinds, starts)), rate, pool, lots)


def _is_own_kind(entries: NDArray[Any], kinds: list[int]) -> NDArray[np.bool_]:
    return np.asarray(entries["kind"] == np.take(kinds, entries["card"]))


def _starts(log: Log, kinds: list[int]) -> Iterator[int]:
    """A card that is good only late would look weak if it were pressed on a seat at once.

    Yet a bad card too is taken now and then at the end, when it does no harm. So the more seats want a card, the
    further its trial is put off toward the time when they do.
    """
    both = [each[_is_own_kind(each, kinds)] for each in (log.of(OFFERED), log.of(TAKEN))]
    for card in range(len(kinds)):
        offered, taken = (each["round"][each["card"] == card] for each in both)
        first, wanted = (np.quantile(each, EARLY, method="lower") if len(taken) else 0 for each in (offered, taken))
        start = round(first + (wanted - first) * len(taken) / max(len(offered), 1))
        yield start * (start > first)


def _latest(log: Log, kinds: list[int], starts: list[int]) -> Iterator[int]:
    """A card of a fixed supply is first on offer in the same round of every game.

    If few want it, its worth would then be the loss of that one turn, which may be a vital one.
    """
    both = [each[_is_own_kind(each, kinds)] for each in (log.of(OFFERED), log.of(TAKEN))]
    for card, start in enumerate(starts):
        offered, taken = (each["round"][each["card"] == card] for each in both)
        is_fixed = len(offered) > log.games and np.mean(offered == offered.min()) > 1 - EARLY
        delay = (
            round((1 - len(taken) / len(offered)) * EARLY * np.quantile(log.entries["round"], LATE)) if is_fixed else 0
        )
        yield max(start, int(offered.min())) + delay if delay > 0 else 0
