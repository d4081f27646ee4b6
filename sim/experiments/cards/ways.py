"""How seats come by cards, as a pilot shows it: by the deal, by choice, by bidding, or as they are turned up."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import mode
from typing import Any, Final, Literal

import numpy as np
from numpy.typing import NDArray

from sim.experiments.cards.decks import decks_of
from sim.experiments.cards.logs import Log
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
    LEFT,
    NO_KIND,
    OFFERED,
    PASSED,
    SURELY_DRAWN,
    TAKEN,
    TURNED,
)
from sim.experiments.cards.verdicts import FEWEST_CARDS

How = Literal["chosen", "held", "drawn", "turned", "won", "dealt", "role"]

GAINING: Final = 1 / 3
"""A kind of action that leaves a seat with the card less often than this may only name it, as a guess does.
It is given so much less weight, and no less: a card that is bought may just add to a count."""
DISCARDING: Final = 0.1
"""The weight of one that parts a seat from a card that it was dealt."""
MOSTLY: Final = 0.6
"""If a seat draws less of what it brings, bringing a card matters so little that a broken one would look sound."""
BY_TURN: Final = 0.9
"""If so many of the cards go to the seat that turned them up, or to the next, then nobody competes for them."""
STARTER: Final = 0.9
"""If a seat so often has the card already, an action is no way to come by it."""
PLAINLY: Final = 0.1
"""A share of a variance, beyond twice what chance would explain."""
TO_RIVALS: Final = 0.25
"""If so many of the cards that a seat picks go to another, then picking one is not taking it."""
UNASKED: Final = 2 / 3
"""If so many go to a seat that did nothing to take them, then no one action does."""


def seldom_drawn(pilot: Log, members: list[int]) -> list[int]:
    """The cards of each deck that may only seem to be drawn from: a seat takes one copy as another is turned up."""
    logs = [(deck, pilot.about(deck)) for deck in decks_of(pilot, members)]
    decks = [deck for deck, log in logs if len(log.of(DRAWN)) and (_are_won(log) or not len(log.of(SURELY_DRAWN)))]
    return [card for deck in decks for card in deck]


def parts_of(pilot: Log, members: list[int], pool: Sequence[int]) -> list[tuple[How | None, list[int]]]:
    """A sheet may have cards that are dealt, drafted and bought. Starting cards, and odd ones, stay with the rest."""
    if set(members) & set(pool):
        return [("held", members)]
    parts = defaultdict[tuple[How | None, int], list[int]](list)
    decks = decks_of(pilot, members)
    stacks = [card for deck in decks if len(deck) < FEWEST_CARDS for card in deck]  # as in a supply
    decks = [deck for deck in decks if len(deck) >= FEWEST_CARDS] + [stacks] * bool(stacks)
    for deck in sorted(decks, key=len, reverse=True):
        how, kind = _way(own := pilot.about(deck)), NO_KIND
        if how == "chosen":
            shared = [each for _, each in parts if each in own.of(OFFERED)["kind"]]
            kind = shared[0] if shared else mode(kinds_of(own, deck, True))
        parts[how, kind] += deck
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
    if how in ("chosen", "held") or not _are_won(log):
        return how
    return "turned" if max(_shares_by_turn(log)) >= BY_TURN else "won"


def come_to_seats(pilot: Log, members: list[int]) -> bool:
    return _how(pilot.about(members)) in ("chosen", "held", "drawn")


def _are_won(log: Log) -> bool:
    """Whether the cards are turned up, and seats then come by them."""
    won, turned = int((log.of(GAINED)["amount"] > 0).sum()), len(log.of(TURNED))
    return not _varies(log.of(DEALT), log.games) and max(2 * len(log.of(DRAWN)), turned / 4) < won < 4 * turned


def _shares_by_turn(log: Log) -> list[float]:
    """Of the cards that are won, those that go to the seat that turned them up, and to the one that moved next."""
    turned, won = log.of(TURNED), (gained := log.of(GAINED))[gained["amount"] > 0]
    winners = set(won[["game", "card", "seat"]].tolist())
    both = len(set(won[["game", "card"]].tolist()) & set(turned[["game", "card"]].tolist()))
    return [len(winners & set(turned[["game", "card", seat]].tolist())) / max(both, 1) for seat in ("seat", "kind")]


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
    unwon = len(log.of(DRAWN)) + len(log.of(PASSED))
    if 2 * unwon < len(won) and _goes_to_rivals(log):
        return True
    untaken = int((won == NO_KIND).sum()) - unwon
    has_ways = log.of(OFFERED)["amount"] & HAS_WAYS > 0
    return bool((4 * has_ways.sum() > len(has_ways) and 4 * untaken > len(won)) or untaken > UNASKED * len(won))


def _goes_to_rivals(log: Log) -> bool:
    """Whether a card that a seat picks is often won by another, as when it only picks the next lot."""
    taken, won = log.of(TAKEN), (gained := log.of(GAINED))[gained["amount"] > 0]
    picks = set(taken[taken["amount"] & IS_HELD == 0][["game", "card", "seat"]].tolist())
    lost, anybodys = picks - set(won[["game", "card", "seat"]].tolist()), set(won[["game", "card"]].tolist())
    return sum(pick[:2] in anybodys for pick in lost) > TO_RIVALS * len(picks)


def acting_at_once(log: Log, members: list[int]) -> list[int]:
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
    if _are_won(log):
        return bool(np.argmax(_shares_by_turn(log)))
    edges = log.of(EDGE)
    first, last = (len(set(edges["game"][edges["amount"] == end])) for end in (1, -1))
    if 2 * abs(first - last) > log.games:
        return first > last
    return _explained(log, 1) > 2 * _explained(log, 0)


def _explained(log: Log, kind: int) -> float:
    """The share of what a seat FELT that goes with the card, and not with the round."""
    own = (felt := log.of(FELT))[felt["kind"] == kind]
    usual = np.bincount(own["round"], own["amount"]) / np.maximum(np.bincount(own["round"]), 1)
    shifts, cards = own["amount"] - usual[own["round"]], own["card"]
    between = np.bincount(cards, shifts) ** 2 / np.maximum(np.bincount(cards), 1)
    return float(between.sum() / max(shifts @ shifts, 1))


def are_nobodys(log: Log) -> bool:
    """They do nothing to the seat that turns them up, and lie open while several seats act. A prize may be so."""
    felt, cards = np.bincount(log.of(FELT)["kind"], None, 3), len(np.unique(log.of(TURNED)["card"]))
    is_felt = any(_explained(log, kind) > PLAINLY + 2 * cards / max(felt[kind], 1) for kind in range(3))
    return not (is_felt or _are_won(log)) and 3 * int((log.of(LEFT)["amount"] > 1).sum()) > len(log.of(TURNED))


def falling_to_next(log: Log, members: list[int], how: How) -> list[int]:
    """Where a seat turns up several cards, one that always ends its turn is its own, and not the next seat's."""
    if not _falls_to_next(log, how):
        return []
    turned = log.of(TURNED)
    cards, ends = turned["card"], turned["seat"] != turned["kind"]
    times, endings = (np.bincount(cards, each, max(members) + 1) for each in (None, ends))
    usual = ends.sum() / max(len(ends), 1)
    return [card for card in members if endings[card] <= (1 + usual) / 2 * times[card] + np.sqrt(times[card]) / 2]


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


def kinds_of(log: Log, members: list[int], is_chosen: bool) -> list[int]:
    """Of the kinds that offer a card, that by which the group is most often first come by; or if dealt, most used.

    One that leaves the seat with the card, as to build does, goes before one that does not, as to discard.
    """
    taken, offered, is_draft = log.of(TAKEN), log.of(OFFERED), _is_draft(log)
    if is_chosen:
        is_new = is_draft | (taken["amount"] & IS_HELD == 0)
        weights = np.where(taken["amount"] & IS_FIRST, np.where(is_new, 1, 1e-2), 1e-4)
        weights *= np.where(_gains(log, int(not is_draft))[taken["kind"]], 1, GAINING)
    else:
        weights = np.where(_gains(log, 0)[taken["kind"]], 1, DISCARDING)
    uses = np.bincount(taken["kind"], weights, 32) + 1e-9 * np.bincount(offered["kind"], None, 32)
    own, usual = {card: set[int]() for card in members}, int(uses.argmax())
    for card, kind in np.unique(offered[["card", "kind"]]).tolist():
        amounts = offered["amount"][(offered["card"] == card) & (offered["kind"] == kind)]
        is_only_used = is_chosen and not is_draft and kind != usual and (amounts & IS_HELD > 0).mean() > STARTER
        own[card] |= set() if is_only_used else {kind}
    return [max(sorted(own[card]) or range(32), key=lambda kind: uses[kind]) for card in members]
