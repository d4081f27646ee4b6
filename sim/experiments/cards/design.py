"""From a pilot in which no seat is treated: how seats come by each group of cards, and so what is left to chance."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from statistics import mode
from typing import Any, Final, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.experiments.cards.cards import Card
from sim.experiments.cards.decks import decks_of
from sim.experiments.cards.logs import Log, Protocol
from sim.experiments.cards.records import (
    DEALT,
    DRAWN,
    EDGE,
    FELT,
    FROM_A_RIVAL,
    GAINED,
    HAS_WAYS,
    HELD,
    IN_ANOTHERS,
    IN_OWN_ACTION,
    IS_FIRST,
    IS_HELD,
    NO_KIND,
    OFFERED,
    PASSED,
    SURELY_DRAWN,
    TAKEN,
    TURNED,
)
from sim.experiments.cards.verdicts import FEWEST_CARDS

How = Literal["chosen", "held", "drawn", "turned", "won", "dealt", "role"]

TREATMENTS: Final = 3
"""For a seat in a game. With more, it would no longer be playing its own game."""
HIGHEST_RATE: Final = 0.3
FOCUS_RATE: Final = 0.6
EARLY: Final = 0.2
"""A card is first on offer, or first wanted, once this share of its offers, or of its takings, is past."""
LATE: Final = 0.99
"""The quantile of the rounds that stands for the length of a game."""
GAINING: Final = 1 / 3
"""A kind of action that leaves a seat with the card less often than this may only name it, as a guess does.
It is given so much less weight, and no less: a card that is bought may just add to a count."""
DISCARDING: Final = 0.1
MOSTLY: Final = 0.6
"""If a seat draws less of what it brings, bringing a card matters so little that a broken one would look sound."""
BY_TURN: Final = 0.9
"""If so many of the cards go to the seat that turned them up, or to the next, then nobody competes for them."""
STARTER: Final = 0.9
"""If a seat so often has the card already, an action is no way to come by it."""
UNASKED: Final = 2 / 3
"""If so many go to a seat that did nothing to take them, then no one action does."""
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
    never_drawn: Collection[int] = ()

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
            self.never_drawn,
        )


def pilot_protocol(cards: Sequence[Card], pool: Sequence[int]) -> Protocol:
    nothing = Design(cards, [], [NO_KIND] * len(cards), [0] * len(cards), [0] * len(cards), 0.0, pool).protocol()
    return nothing._replace(tried_kinds=ALL_KINDS, notes_holdings=True, follows_views=True, is_pilot=True)


def never_drawn(pilot: Log, members: list[int]) -> list[int]:
    """The cards of each deck that only seems to be drawn from: a seat takes one copy as another is turned up."""
    logs = [(deck, pilot.about(deck)) for deck in decks_of(pilot, members)]
    return [card for deck, log in logs if len(log.of(DRAWN)) and not len(log.of(SURELY_DRAWN)) for card in deck]


def design_from(
    cards: Sequence[Card], wanted: dict[str, list[int]], roles: Collection[str], pool: Sequence[int], pilot: Log
) -> Design:
    """Of the `wanted` groups, those that the pilot shows a way to value. No seat chooses one of the `roles`."""
    groups, lots, kinds, offers = [], [], [NO_KIND] * len(cards), 0
    for name, sheet in wanted.items():
        for how, members in _parts(pilot, sheet, pool):
            own = pilot.about(members)
            if how == "won":
                lots += [Group(name, how, members)] * (name not in roles)
            elif how and not (how == "chosen" and name in roles):
                at_once = _acting_at_once(own, members) if how == "drawn" else []
                decks = decks_of(own, members, only_unseen=True) if how in ("drawn", "turned") else []
                to_next = _ending_no_turn(own, members) if _falls_to_next(own, how) else []
                groups.append(Group(name, how, members, to_next, at_once, decks))
                for card, kind in zip(members, _kinds(own, members, how == "chosen"), strict=True):
                    kinds[card] = kind
                offers += (how == "chosen") * int(_is_own_kind(own.of(OFFERED), kinds).sum())
    rate = min(HIGHEST_RATE, TREATMENTS * pilot.outcomes.size / max(offers, 1))
    starts = list(_starts(pilot, kinds))
    return Design(cards, groups, kinds, starts, list(_latest(pilot, kinds, starts)), rate, pool, lots)


def _parts(pilot: Log, members: list[int], pool: Sequence[int]) -> list[tuple[How | None, list[int]]]:
    """A sheet may have cards that are dealt, drafted and bought. Starting cards, and odd ones, stay with the rest."""
    if set(members) & set(pool):
        return [("held", members)]
    parts = defaultdict[tuple[How | None, int], list[int]](list)
    for deck in decks_of(pilot, members):
        how = _way(own := pilot.about(deck))
        parts[how, mode(_kinds(own, deck, True)) if how == "chosen" else NO_KIND] += deck
    is_bought = any(how == "chosen" for how, _ in parts)
    apart = {
        way: cards
        for way, cards in parts.items()
        if way[0] and len(cards) >= FEWEST_CARDS and not (is_bought and _are_starters(pilot.about(cards), way[0]))
    }
    if not apart:
        return [(_way(pilot.about(members)), members)]
    main = max(apart, key=lambda way: (way[0] == "chosen", len(apart[way])))
    apart[main] = apart[main] + [card for way, cards in parts.items() if way not in apart for card in cards]
    return [(how, sorted(cards)) for (how, _), cards in apart.items()]


def _are_starters(log: Log, how: How) -> bool:
    return how != "chosen" and len(log.of(HELD)) > 0 and not _varies(log.of(HELD), log.games)


def _way(log: Log) -> How | None:
    how = _how(log)
    if how in ("drawn", "turned", None) and _are_won(log):
        return (how or "turned") if _go_by_turn(log) else "won"
    return how


def come_to_seats(pilot: Log, members: list[int]) -> bool:
    return _how(pilot.about(members)) in ("chosen", "held", "drawn")


def _is_own_kind(entries: NDArray[Any], kinds: list[int]) -> NDArray[np.bool_]:
    return np.asarray(entries["kind"] == np.take(kinds, entries["card"]))


def _are_won(log: Log) -> bool:
    """Whether the cards are turned up, and seats then come by them."""
    won = int((log.of(GAINED)["amount"] > 0).sum())
    return not _varies(log.of(DEALT), log.games) and won > max(2 * len(log.of(DRAWN)), len(log.of(TURNED)) / 4)


def _go_by_turn(log: Log) -> bool:
    """Otherwise play decides who gets each."""
    turned, won = log.of(TURNED), (gained := log.of(GAINED))[gained["amount"] > 0]
    winners = set(won[["game", "card", "seat"]].tolist())
    by_turn = max(len(winners & set(turned[["game", "card", seat]].tolist())) for seat in ("seat", "kind"))
    return by_turn >= BY_TURN * len(set(won[["game", "card"]].tolist()) & set(turned[["game", "card"]].tolist()))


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


def _how(log: Log) -> How | None:
    held, dealt, drawn = log.of(HELD), log.of(DEALT), log.of(DRAWN)
    first = (amounts := log.of(OFFERED)["amount"])[amounts & IS_FIRST > 0]
    brings = _varies(held, log.games) and held["amount"].sum() > dealt["amount"].sum()
    brings = brings and not (len(drawn) and _holdings(dealt, drawn) < MOSTLY * _holdings(held))
    receives = len(drawn) > 0 or _varies(dealt, log.games)
    comes = int(log.of(GAINED)["amount"].sum()) + len(dealt)
    is_only_named = comes > GAINING * len(log.of(TAKEN)) / 2 and not _gains(log, 1).any()
    is_new = len(first) > 0 and (first & IS_HELD == 0).mean() > 0.5
    is_only_named = is_only_named or _is_bid_for(log)
    if len(first) and (_is_draft(log) or (not is_only_named and (is_new or not (brings or receives)))):
        return "chosen"
    is_event = len(log.of(TURNED)) > 0 and not (is_only_named and len(first))
    return "held" if brings else "drawn" if receives else "turned" if is_event else None


def _is_bid_for(log: Log) -> bool:
    """Or fought for. To force the bid that ends an auction would be to overpay, and most for the best cards."""
    won = (gained := log.of(GAINED))["kind"][gained["amount"] > 0]
    untaken = int((won == NO_KIND).sum()) - len(log.of(DRAWN)) - len(log.of(PASSED))
    has_ways = log.of(OFFERED)["amount"] & HAS_WAYS > 0
    return bool((4 * has_ways.sum() > len(has_ways) and 4 * untaken > len(won)) or untaken > UNASKED * len(won))


def _acting_at_once(log: Log, members: list[int]) -> list[int]:
    """One that is turned up, and then bought or won, does not."""
    drawn, turned, offered = log.of(DRAWN), log.of(TURNED)["card"], log.of(OFFERED)
    had = drawn[drawn["kind"] != FROM_A_RIVAL], log.of(DEALT), log.of(GAINED), offered[offered["amount"] & IS_HELD == 0]
    held = np.concatenate(had)["card"]
    return [card for card in members if (turned == card).sum() > 10 * (held == card).sum()]


def _falls_to_next(log: Log, how: How) -> bool:
    """If so, the set-up turns one up and the last action does not, or it tells more of what befell that seat."""
    if how != "turned":
        draws = np.bincount(log.of(DRAWN)["kind"], None, FROM_A_RIVAL)
        return how == "drawn" and bool(draws[IN_ANOTHERS] > draws[IN_OWN_ACTION])
    edges, felt, explained = log.of(EDGE), log.of(FELT), []
    first, last = (len(set(edges["game"][edges["amount"] == end])) for end in (1, -1))
    if 2 * abs(first - last) > log.games:
        return first > last
    for own in (felt[felt["kind"] == kind] for kind in (0, 1)):
        shifts, cards = own["amount"] - own["amount"].sum() / max(len(own), 1), own["card"]
        between = np.bincount(cards, shifts) ** 2 / np.maximum(np.bincount(cards), 1)
        explained.append(between.sum() / max(shifts @ shifts, 1))
    return bool(explained[1] > 2 * explained[0])


def _ending_no_turn(log: Log, members: list[int]) -> list[int]:
    """Where a seat turns up several cards, one that always ends its turn is its own, and not the next seat's."""
    turned = log.of(TURNED)
    ends = turned["seat"] != turned["kind"]
    shares = np.bincount(turned["card"], ends, max(members) + 1) / np.maximum(
        np.bincount(turned["card"], None, max(members) + 1), 1
    )
    usual = np.median(shares[members])
    return [card for card in members if usual > MOSTLY or shares[card] < (1 + usual) / 2]


def _is_draft(log: Log) -> bool:
    """Hands are passed on, or seats pick from each other's. So a card that a seat holds is not yet its own."""
    return int(np.where(log.of(PASSED)["kind"], 8, 2).sum()) > len(log.of(DRAWN)) + len(log.of(DEALT))


def _gains(log: Log, least: int) -> NDArray[np.bool_]:
    """By kind of action, whether it is a way to come by a card; or if the `least` is 0, to keep one."""
    both = log.of(TAKEN), (entries := log.of(GAINED))[entries["amount"] >= least]
    taken, gained = (np.bincount(each["kind"] + 1, None, 33)[1:] for each in both)
    return gained > GAINING * taken


def _holdings(*entries: NDArray[Any]) -> int:
    """How many different cards the seats had, over all games."""
    return len(np.unique(np.concatenate(entries)[["game", "seat", "card"]]))


def _varies(entries: NDArray[Any], games: int) -> bool:
    return bool((np.unique(entries[["seat", "card", "amount"]], return_counts=True)[1] < games).any())


def _kinds(log: Log, members: list[int], is_chosen: bool) -> list[int]:
    """Of the kinds that offer a card, that by which the group is most often first come by; or if dealt, most used.

    One that leaves the seat with the card, as to build does, goes before one that does not, as to discard.
    """
    taken, offered, is_draft = log.of(TAKEN), log.of(OFFERED), _is_draft(log)
    is_new = is_draft | (taken["amount"] & IS_HELD == 0)
    weights = np.where(taken["amount"] & IS_FIRST, np.where(is_new, 1, 1e-2), 1e-4)
    weights *= np.where(_gains(log, int(not is_draft))[taken["kind"]], 1, GAINING)
    weights = weights if is_chosen else np.where(_gains(log, 0)[taken["kind"]], 1, DISCARDING)
    uses = np.bincount(taken["kind"], weights, 32) + 1e-9 * np.bincount(offered["kind"], None, 32)
    own, usual = {card: set[int]() for card in members}, int(uses.argmax())
    for card, kind in np.unique(offered[["card", "kind"]]).tolist():
        amounts = offered["amount"][(offered["card"] == card) & (offered["kind"] == kind)]
        is_only_used = is_chosen and not is_draft and kind != usual and (amounts & IS_HELD > 0).mean() > STARTER
        own[card] |= set() if is_only_used else {kind}
    return [max(sorted(own[card]) or range(32), key=lambda kind: uses[kind]) for card in members]
