"""Adds a finished game's scores, events and traits to the totals, in the order of `sim.engine.derived_measures`."""

from sim.contract.counts import COUNTS_PER_LABEL
from sim.contract.measures import MAX_MEASURES, UNIT, WIDEST_MEASURE, Tally, add_units
from sim.contract.records import I8, I32, MAX_PLAYERS, Array, Link, Record, array
from sim.stats import columns


class Family(Record):
    """An event or a trait."""

    first: I32
    labels: I32
    by_seat: bool


class Standings(Record):
    column: int
    """The next to be added to."""
    first_column: int
    players: int
    bots: int
    bot_of: Array[I8] = array(MAX_PLAYERS)
    """For each agent, its place among the different bots."""
    events: int
    traits: int
    families: Array[Family] = array(MAX_MEASURES)
    """The events, and then the traits."""
    scores: Array[float] = array(MAX_PLAYERS)
    lengths: Link[Array[int]]
    series: int
    top_bin: int


def add_to_histogram(t: Standings, series: int, index: int, deal: int) -> None:
    t.lengths[(index * t.series + series) * columns.LENGTH_BATCHES + (deal & columns.LENGTH_BATCHES - 1)] += 1
    t.top_bin = max(t.top_bin, index)


def note(t: Standings, tally: Tally, label: int, value: float) -> None:
    add_units(tally, t.column + 2 * label, round(value * UNIT))


def count_scores(t: Standings, tally: Tally, rotation: int, deal: int, sign: int) -> None:
    """Margins and places go by the scores times the `sign`."""
    players, best, second = t.players, -2 * WIDEST_MEASURE, -2 * WIDEST_MEASURE
    for seat in range(players):
        score, bot = t.scores[seat], t.bot_of[(seat - rotation + players) % players]
        if not abs(score) <= WIDEST_MEASURE / 2:
            raise ValueError("a score must be within ±500,000")
        for label in (seat, players + bot):
            note(t, tally, label, score)
            add_to_histogram(t, columns.SCORES + label, columns.score_bin(round(score)), deal)
        t.scores[seat] = score = sign * score
        best, second = max(best, score), max(second, min(best, score))
    t.column += 2 * (players + t.bots)
    if players == 1:
        return
    note(t, tally, 0, best - second)
    add_to_histogram(t, columns.SCORES + players + t.bots, columns.score_bin(round(best - second)), deal)
    for seat in range(players):
        ahead = sum(t.scores[other] > t.scores[seat] for other in range(players))
        level = sum(t.scores[other] == t.scores[seat] for other in range(players))
        note(t, tally, 1 + seat, ahead + (level + 1) / 2)
        for place in range(players):
            note(t, tally, 1 + players + seat * players + place, (ahead <= place < ahead + level) / level)
    t.column += 2 * (1 + players + players * players)


def count_events(t: Standings, tally: Tally, counts: Array[int]) -> None:
    for number in range(t.events):
        event = t.families[number]
        for label in range(event.labels):
            start = (event.first + label) * COUNTS_PER_LABEL
            note(t, tally, label, sum(counts[start + seat] for seat in range(COUNTS_PER_LABEL)))
        t.column += 2 * event.labels
        for seat in range(t.players * event.by_seat):
            note(t, tally, 0, sum(counts[(event.first + at) * COUNTS_PER_LABEL + seat] for at in range(event.labels)))
            t.column += 2


def label_of(trait: Family, counts: Array[int], seat: int) -> int:
    """-1 if the seat was given none."""
    for label in range(trait.labels):
        if counts[(trait.first + label) * COUNTS_PER_LABEL + seat]:
            return label
    return -1


def count_traits(t: Standings, tally: Tally, counts: Array[int]) -> None:
    for number in range(t.events, t.events + t.traits):
        trait, size = t.families[number], t.families[number].labels
        for seat in range(t.players):
            own, won = label_of(trait, counts, seat), tally._won[seat] / UNIT
            if own < 0:
                continue
            note(t, tally, own, won)
            note(t, tally, size + own * t.players + seat, won)
            start = size * (1 + t.players)
            for rival in range(t.players):
                if rival != seat and label_of(trait, counts, rival) >= 0:
                    note(t, tally, start + own * size + label_of(trait, counts, rival), won)
            start += size * size * (t.players > 1)
            for later in range(number + 1, t.events + t.traits):
                other = t.families[later]
                if label_of(other, counts, seat) >= 0:
                    note(t, tally, start + own * other.labels + label_of(other, counts, seat), won)
                start += size * other.labels
        others = sum(t.families[later].labels for later in range(number + 1, t.events + t.traits))
        t.column += 2 * size * (1 + t.players + size * (t.players > 1) + others)
