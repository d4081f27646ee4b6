"""A `GameMap` as the arrays of a `Map`, which compiled code reads."""

from collections.abc import Sequence
from itertools import islice
from typing import Any, Final, NamedTuple

from sim.backends.maps import GameMap, distances
from sim.backends.memory import array_of
from sim.backends.observation import MOST_JOINED, STEPS, Member, Site, Tie, joined, pair_word, word_for

MOST_FAR: Final = 96
"""The sites whose distance from a site is known."""


class MapTable(NamedTuple):
    """It holds only numbers, so it can be sent to another machine. Each backend knows its own words for the sites."""

    sites: Sequence[dict[str, int]] = ()
    ties: Sequence[dict[str, int]] = ()
    members: Sequence[dict[str, int]] = ()
    steps: Sequence[int] = ()

    def load(self, record: Any, words: Sequence[tuple[int, int]]) -> None:
        """`words` has the index and the name of each site."""
        sites = [site | {"index": index, "name": name} for site, (index, name) in zip(self.sites, words, strict=True)]
        record.sites, record.site_count, record.step_count = array_of(Site, sites), len(sites), len(self.steps)
        record.ties, record.members = array_of(Tie, self.ties), array_of(Member, self.members)
        for at, step in enumerate(self.steps):
            record.steps[at] = step


def table_of(found: GameMap | None) -> MapTable:
    if found is None:
        return MapTable()
    numbers = {site: at for at, site in enumerate(found.sites)}
    sites, ties, members = list[dict[str, int]](), list[dict[str, int]](), list[dict[str, int]]()
    roads = {site: [near for graph in found.borders.values() for near in graph.get(site, ())] for site in numbers}

    def tie(table: str, label: int, others: Sequence[Any] = ()) -> None:
        ties.append({"path": joined(STEPS, word_for(table)), "label": label, "first": len(members)})
        members.extend({"site": numbers[each]} for each in others)
        ties[-1]["end"] = len(members)

    for site in numbers:
        first = len(ties)
        for name, labels in found.labels.items():
            if site in labels:
                tie(name, word_for(labels[site]))
        for name, graph in found.borders.items():
            tie(name, 0, graph.get(site, ()))
        for name, groups in found.regions.items():
            for group in (group for group in groups if site in group):
                tie(name, 0, group)
        far = islice(distances(roads, site, numbers), MOST_FAR)
        adjoining = sum({1 << numbers[near] for near in roads[site]}) if len(numbers) <= MOST_JOINED else 0
        sites.append({"adjoining": adjoining, "first_tie": first, "end_tie": len(ties), "first_far": len(members)})
        members.extend({"site": numbers[each], "distance": distance} for each, distance in far)
        sites[-1]["end_far"] = len(members)
    return MapTable(sites, ties, members, [pair_word(*step) - pair_word(0, 0) for step in found.steps])
