"""The tables of the cards' worths, of a patch, and of the ways to win."""

from collections.abc import Iterator
from statistics import median_high
from typing import Final

from sim.results import formats
from sim.results.summary import CardWorth, Figure, Summary
from sim.results.text_table import TextTable

_WORTH_OF: Final = {
    "chosen": "a seat gains by taking it as early as players want it, against an average card",
    "held": "a seat gains by bringing it, in place of an average card",
    "drawn": "a seat gains by drawing it, in place of an average card",
    "turned": "a seat gains if it comes up in its turn, in place of an average card",
    "won": "a seat gains if the same play wins it, in place of an average card",
    "dealt": "the players gain by one copy of it in the deck, in place of an average card",
    "role": "a seat gains by being dealt it, in place of an average one",
    "denied": "a seat loses if it may not take it",
}


def card_tables(summary: Summary) -> Iterator[TextTable]:
    for (group, players), cards in card_groups(summary).items():
        share = cards[0].share
        places = median_high(formats.decimals(card.worth, share) for card in cards)
        columns = {
            "card": [card.name for card in cards],
            "worth": [formats.number(card.worth.value, share, places, True) for card in cards],
            "95% interval": [formats.interval(card.worth, share, True, places) for card in cards],
            "cost": ["" if card.cost is None else f"{card.cost:g}" for card in cards],
            "fair cost": [_fair_cost(card.fair_cost) for card in cards],
            "taken when offered": [_briefly(card.taken, True) for card in cards],
            "first in round": [_briefly(card.round, False) for card in cards],
        }
        columns = {heading: cells for heading, cells in columns.items() if any(cells)}
        title = f"What each is worth: {group}, {formats.plural(players, 'player')}"
        table = TextTable(title, [*columns, ""], numeric=tuple(range(1, len(columns))))
        table.rows += [list(row) for row in zip(*columns.values(), (card.verdict for card in cards))]
        table.note = f"The worth is the points of {'wins' if share else 'score'} that {_WORTH_OF[cards[0].how]}."
        table.note += _sound_range(cards, places)
        table.note += " Taken: by this share of the seats that could in a game." * ("taken when offered" in columns)
        table.note += " A fair cost is left out where the games cannot tell." * ("" in columns.get("fair cost", ()))
        yield table


def _sound_range(cards: list[CardWorth], places: int) -> str:
    """The band at both ends of the curve."""
    banded = sorted((card for card in cards if card.band), key=lambda card: card.cost or 0)
    ranges = {}
    for card in banded[:1] + banded[-1:]:
        ends = ((card.curve or 0) + way * (card.band or 0) for way in (-1, 1))
        ranges[" to ".join(formats.number(end, card.share, places, True) for end in ends)] = card.cost
    parts = [text + f" at cost {cost or 0:g}" * (len(ranges) > 1) for text, cost in ranges.items()]
    return f" A sound card is worth {', and '.join(parts)}." * bool(parts)


def _fair_cost(cost: Figure | None) -> str:
    """A cost is never below 0, so that of a card which is weak even for free has no interval to show."""
    return "" if not cost else formats.stated(cost, False) if cost.high else "0 at most"


def _briefly(figure: Figure | None, share: bool) -> str:
    is_known = figure and figure.value is not None and figure.high - figure.low < 100
    return formats.give_or_take(figure, share) if figure and is_known else ""


def patch_table(summary: Summary) -> TextTable:
    table = TextTable(
        "The patch", ["card", "column", "before", "after", "worth before", "worth after"], numeric=(2, 3, 4, 5)
    )
    for each in summary.patch:
        worths = (formats.stated(worth, each.share, True) for worth in (each.worth_before, each.worth_after))
        table.rows.append([each.card, each.column, f"{each.before:g}", f"{each.after:g}", *worths])
    table.note = "Worths are in points, with 95% intervals. Those after are from fresh deals."
    return table


def card_groups(summary: Summary) -> dict[tuple[str, int], list[CardWorth]]:
    """Each has the most valuable first."""
    groups: dict[tuple[str, int], list[CardWorth]] = {}
    for card in summary.cards:
        groups.setdefault((f"{card.group} {card.part}".strip(), card.players), []).append(card)
    return {key: sorted(cards, key=lambda card: -(card.worth.value or 0)) for key, cards in groups.items()}


def strategies_table(summary: Summary) -> TextTable:
    last = "list" if summary.strategies[0].deck else "how it plays"
    table = TextTable("Ways to win", ["", "share of the best mix", "edge over that mix", last], numeric=(1, 2))
    for way in summary.strategies:
        share = f"{way.share:.0%} ({way.share_interval[0]:.0%} to {way.share_interval[1]:.0%})"
        table.rows.append(
            [way.name, share, formats.stated(way.edge, True, True), f"{way.deck}: " * bool(way.deck) + way.text]
        )
    table.note = (
        "The best mix is how often to bring each so that none of them beats you in the long run. The edge is how"
    )
    table.note += " many points more often it wins than its rival. In brackets: 95% intervals."
    return table


def matchup_grids(summary: Summary) -> Iterator[tuple[str, list[str], list[list[Figure | None]]]]:
    """For each player count: a title, the names, and the wins of each row against each column."""
    for players in dict.fromkeys(each.players for each in summary.matchups):
        wins = {(each.name, each.against): each.wins for each in summary.matchups if each.players == players}
        names = list(
            dict.fromkeys([*(way.name for way in summary.strategies), *(name for pair in wins for name in pair)])
        )
        title = f"Match-ups, {formats.plural(players, 'player')}"
        yield title, names, [[wins.get((name, rival)) for rival in names] for name in names]


def matchup_tables(summary: Summary) -> Iterator[TextTable]:
    for title, names, cells in matchup_grids(summary):
        table = TextTable(
            title, ["", *(f"v {at + 1}" for at in range(len(names)))], numeric=tuple(range(1, len(names) + 1))
        )
        for at, (name, row) in enumerate(zip(names, cells, strict=True)):
            table.rows.append(
                [f"{at + 1}. {name}", *(formats.give_or_take(each, True) if each else "" for each in row)]
            )
        table.note = "How often each row wins when every other seat has the column's. ± is the reach of a 95% interval."
        yield table
