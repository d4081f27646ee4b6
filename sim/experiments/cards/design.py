"""From a pilot in which no seat is treated: how seats come by each group of cards, and so what is left to chance."""

from collections.abc import Iterator, Sequence
from typing import Any, Final, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.experiments.cards.cards import Card
from sim.experiments.cards.logs import Log, Protocol
from sim.experiments.cards.trial import DEALT, DRAWN, HELD, IS_FIRST, IS_HELD, OFFERED, PASSED, TAKEN, TURNED

How = Literal["chosen", "held", "drawn", "turned", "dealt", "role"]

TREATMENTS: Final = 3
"""For a seat in a game. With more, it would no longer be playing its own game."""
HIGHEST_RATE: Final = 0.3
FOCUS_RATE: Final = 0.6
WANTED: Final = 1 / 3
EARLY: Final = 0.2
"""A card that the first share of the seats take, but only later on, is tried once the second share of those has."""
DETAILED: Final = 4000
ALL_KINDS: Final = (1 << 32) - 1
NO_KIND: Final = -1


class Group(NamedTuple):
    name: str
    how: How
    cards: list[int]


class Design(NamedTuple):
    cards: Sequence[Card]
    groups: list[Group]
    kinds: list[int]
    """By card, the kind of action that takes or plays it."""
    starts: list[int]
    """By card, the round from which it is tried."""
    rate: float
    pool: Sequence[int] = ()
    """The number of each card that decks are built from."""

    def protocol(self, focus: Sequence[int] = (), treats: bool = True) -> Protocol:
        """The cards in `focus` are treated more often than the rest."""
        chosen = {card for group in self.groups if group.how == "chosen" for card in group.cards}
        hows, everyone = {group.how for group in self.groups}, range(len(self.cards))
        return Protocol(
            [card.names for card in self.cards],
            [card.patterns for card in self.cards],
            self.kinds,
            [(FOCUS_RATE if card in focus else self.rate) * (treats and card in chosen) for card in everyone],
            self.starts,
            sum({1 << self.kinds[card] for card in chosen if not self.cards[card].patterns}),
            "held" in hows,
            bool(hows & {"drawn", "turned"}),
            DETAILED,
            self.pool,
        )


def pilot_protocol(cards: Sequence[Card], pool: Sequence[int]) -> Protocol:
    nothing = Design(cards, [], [NO_KIND] * len(cards), [0] * len(cards), 0.0, pool).protocol()
    return nothing._replace(tried_kinds=ALL_KINDS, notes_holdings=True, follows_views=True)


def design_from(cards: Sequence[Card], wanted: dict[str, list[int]], pool: Sequence[int], pilot: Log) -> Design:
    """Of the `wanted` groups, those that the pilot shows a way to value."""
    groups, kinds, offers = [], [NO_KIND] * len(cards), 0
    for name, members in wanted.items():
        own = pilot._replace(entries=pilot.entries[np.isin(pilot.entries["card"], members)])
        how: How | None = "held" if set(members) & set(pool) else _how(own)
        if how:
            groups.append(Group(name, how, members))
            for card, kind in zip(members, _kinds(own, members, how == "chosen"), strict=True):
                kinds[card] = kind
            offered = own.of(OFFERED)
            offers += (how == "chosen") * int((offered["kind"] == np.take(kinds, offered["card"])).sum())
    rate = min(HIGHEST_RATE, TREATMENTS * pilot.outcomes.size / max(offers, 1))
    return Design(cards, groups, kinds, list(_starts(pilot, kinds)), rate, pool)


def _starts(log: Log, kinds: list[int]) -> Iterator[int]:
    """A card that is good only late in the game would look weak if it were pressed on a seat at once."""
    both = [each[each["kind"] == np.take(kinds, each["card"])] for each in (log.of(OFFERED), log.of(TAKEN))]
    for card in range(len(kinds)):
        offered, taken = (each["round"][each["card"] == card] for each in both)
        is_wanted = len(taken) > WANTED * len(offered)
        first, start = (int(np.quantile(each, EARLY, method="lower")) if is_wanted else 0 for each in (offered, taken))
        yield start * (start > first)


def _how(log: Log) -> How | None:
    held, dealt, drawn = log.of(HELD), log.of(DEALT), log.of(DRAWN)
    first = (amounts := log.of(OFFERED)["amount"])[amounts & IS_FIRST > 0]
    brings = _varies(held, log.games) and held["amount"].sum() > dealt["amount"].sum()
    receives = len(drawn) > 0 or _varies(dealt, log.games)
    if len(first) and ((first & IS_HELD == 0).mean() > 0.5 or _is_draft(log) or not (brings or receives)):
        return "chosen"
    return "held" if brings else "drawn" if receives else "turned" if len(log.of(TURNED)) else None


def _is_draft(log: Log) -> bool:
    """Hands are passed on, so a card that a seat holds is not yet its own."""
    return 2 * len(log.of(PASSED)) > len(log.of(DRAWN)) + len(log.of(DEALT))


def _varies(entries: NDArray[Any], games: int) -> bool:
    return bool((np.unique(entries[["seat", "card", "amount"]], return_counts=True)[1] < games).any())


def _kinds(log: Log, members: list[int], is_chosen: bool) -> list[int]:
    """Of the kinds that offer a card, that by which the group is most often first come by; or if dealt, most used."""
    taken, offered = log.of(TAKEN), log.of(OFFERED)
    if_first = np.where(taken["amount"] & IS_HELD * (not _is_draft(log)), 1e-2, 1)
    weights = np.where(taken["amount"] & IS_FIRST, if_first, 1e-4)
    uses = np.bincount(taken["kind"], weights if is_chosen else None, 32) + 1e-9 * np.bincount(
        offered["kind"], None, 32
    )
    own = {card: set[int]() for card in members}
    for card, kind in np.unique(offered[["card", "kind"]]).tolist():
        own[card].add(kind)
    return [max(sorted(own[card]) or range(32), key=lambda kind: uses[kind]) for card in members]
