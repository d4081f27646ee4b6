"""A game's map, as far as its constants and sheets show one: its sites, which adjoin, and which form a region.

A wrong guess gives the learned bot inputs of no use, but it still reads every field.
"""

import contextlib
import dataclasses
import inspect
import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Hashable, Iterable, Iterator, Mapping
from enum import Enum
from typing import Any, Final, NamedTuple

from sim.backends.action_names import name_of
from sim.contract.sheets import Row

FEWEST_SITES, MOST_SITES = 8, 1024
MOST_BORDERS: Final = 12
"""Of a site, on average."""
MOSTLY: Final = 0.8
_NEIGHBOURS: Final = re.compile("neighbo|adjacen|adjoin|beside|border|around", re.IGNORECASE)
_EDGES: Final = re.compile("edge|link|road|route|border|connect|path", re.IGNORECASE)
_COLLECTIONS: Final = list, tuple, set, frozenset

Site = Hashable
Graph = dict[Site, list[Site]]
Step = tuple[int, int]


class GameMap(NamedTuple):
    sites: tuple[Site, ...]
    """On a grid, there may be others."""
    steps: tuple[Step, ...]
    """From a site of a grid to its neighbours, unless `borders` lists them."""
    borders: dict[str, Graph]
    labels: dict[str, dict[Site, str]]
    regions: dict[str, list[list[Site]]]
    """These three are by the name of the table that they come from."""

    def __str__(self) -> str:
        board = f"a map of {len(self.sites)} sites from {' and '.join(self.borders)}"
        board = board if self.borders else f"a grid on which a site has {len(self.steps)} neighbours"
        return board + f", with regions from {' and '.join(self.regions)}" * bool(self.regions)


def map_in(named: Mapping[str, Any], lists: Iterable[Any]) -> GameMap | None:
    """From the values and functions that a game has names for, the likeliest first; and the lists that it uses."""
    tables = {name: table for each, value in named.items() for name, table in _tables(each, value)}
    graphs = {name: graph for name, table in tables.items() if (graph := _neighbours(table))} or _by_edges(named)
    steps = () if graphs else next(filter(None, map(_steps, lists)), ())
    if not (graphs or steps):
        return None
    boards = graphs.values() or [table for table in tables.values() if all(map(_is_pair, table))]
    sites: list[Any] = list(max(boards, key=len, default=()))
    borders = _distinct({name: graph for name, graph in graphs.items() if _are_among(graph, sites)})
    whole: Graph = next(iter(borders.values()), {}) or {at: [(at[0] + x, at[1] + y) for x, y in steps] for at in sites}
    labels = {name: _marks(value, sites) for name, value in named.items() if sites and not _steps(value)}
    labels |= {name: each for name, table in tables.items() if (each := _labels(table, sites))}
    regions = {name: groups for name, each in labels.items() if _are_regions(groups := _grouped(each), whole)}
    regions |= {name: groups for name, table in tables.items() if (groups := _groups(table, sites))}
    regions = _distinct(regions, lambda groups: {*map(frozenset, groups)})
    return GameMap(tuple(sites), steps, borders, _distinct(labels), regions)


def _distinct(found: dict[str, Any], form: Callable[[Any], Any] = lambda each: each) -> dict[str, Any]:
    forms = [form(each) for each in found.values()]
    return {name: each for at, (name, each) in enumerate(found.items()) if each and forms.index(forms[at]) == at}


def _is_pair(value: Any) -> bool:
    return isinstance(value, tuple) and len(value) == 2 and all(type(part) is int for part in value)


def _site(value: Any) -> Site:
    """A record with a name is known by that. It gives None for what can be no site."""
    if isinstance(value, Enum | str) or type(value) is int:
        return value
    parts = columns_of(value).values() if not isinstance(value, tuple) else value
    is_place = isinstance(value, Hashable) and 1 < len(parts) <= 3 and all(type(part) is int for part in parts)
    return name_of(value) or (value if is_place else None)


def columns_of(value: Any) -> dict[Any, Any]:
    if isinstance(value, Row | dict):
        return dict(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {each.name: getattr(value, each.name, None) for each in dataclasses.fields(value)}
    return dict(zip(getattr(value, "_fields", itertools.count()), value)) if isinstance(value, tuple) else {}


def _items(value: Any) -> list[Any]:
    """In an order that is the same in every process."""
    return sorted(value, key=repr) if isinstance(value, set | frozenset) else list(value)


def _tables(name: str, value: Any) -> Iterator[tuple[str, dict[Any, Any]]]:
    """What it gives for each of its keys or places; and if those are records, what each of their fields does."""
    if inspect.isfunction(value) and _NEIGHBOURS.search(name):
        value = _asked(value)
    if not isinstance(value, Mapping | list | tuple) or not 1 < len(value) <= MOST_SITES:
        return
    if isinstance(value, Mapping):
        table = {_site(key): each for key, each in value.items()}
    else:
        names = [name_of(each) if columns_of(each) else "" for each in value]
        table = dict(zip(names if all(names) else range(len(value)), value))
    yield name, table
    records = {key: columns_of(each) for key, each in table.items()}
    for column in next(iter(records.values())) if len(table) >= FEWEST_SITES else ():
        if type(column) is str and all(column in each for each in records.values()):
            yield f"{name}.{column}", {key: each[column] for key, each in records.items()}


def _asked(function: Any) -> Graph:
    """The neighbours of site 0, theirs and so on, if it takes a number alone."""
    graph: Graph = {}
    with contextlib.suppress(Exception):
        for site in (waiting := [0]):
            if site not in graph and len(graph) <= MOST_SITES:
                graph[site] = near = list(itertools.islice(function(site), MOST_SITES))
                waiting += near
        return graph
    return {}


def _are_among(values: Iterable[Any], sites: Iterable[Site]) -> bool:
    """A number equals a member of an IntEnum, but is not taken for one."""
    return {(each, isinstance(each, Enum)) for each in values} <= {(each, isinstance(each, Enum)) for each in sites}


def _members(value: Any, sites: Collection[Site]) -> list[Site] | None:
    """The sites that it lists, if it lists nothing else. Each may come with a distance."""
    if type(value) is str:
        parts = [part.strip() for part in re.split("[;,|/]", value) if part.strip()]
        value = parts if _are_among(parts, sites) else value.split()
    if not isinstance(value, (*_COLLECTIONS, Mapping)):
        return None
    items = [each for each in _items(value) if each is not None]
    firsts = [each[0] if type(each) is tuple and each else None for each in items]
    return next((found for each in (items, firsts) if _are_among(found := [*map(_site, each)], sites)), None)


def _neighbours(table: dict[Any, Any]) -> Graph:
    """A border is listed from both sides; or else from one, unless the sites are mere numbers."""
    pairs = list[tuple[Site, Site]]()
    for site, value in table.items():
        if site is None or (others := _members(value, table)) is None:
            return {}
        pairs += [(site, near) for near in others]
    mutual = len({(near, site) for site, near in pairs} & set(pairs))
    is_listed = mutual >= MOSTLY * len(pairs) or not (mutual or type(pairs[0][0]) is int)
    return _graph(pairs) if is_listed else {}


def _by_edges(named: Mapping[str, Any]) -> dict[str, Graph]:
    """Contracts that join two towns look like roads, so a list that is not named as such must be the longest."""
    graphs = {name: graph for name, value in named.items() if (graph := _joined(name, value))}
    longest = sorted(graphs, key=lambda name: -sum(map(len, graphs[name].values())))[:1]
    return {name: graphs[name] for name in [*filter(_EDGES.search, graphs)] or longest}


def _joined(name: str, value: Any) -> Graph:
    """By a list of edges: records or tuples, in which two fields side by side hold sites."""
    items = (
        _items(value) if isinstance(value, (*_COLLECTIONS, dict)) and len(value) <= MOST_BORDERS * MOST_SITES else []
    )
    edges = [list(columns_of(each).values()) for each in items]
    for at in range(min(map(len, edges), default=0) - 1):
        pairs = [(_site(edge[at]), _site(edge[at + 1])) for edge in edges]
        firsts, seconds = map(set, zip(*pairs))
        kind, *others = {type(site) for pair in pairs for site in pair}
        is_clear = not others and None not in firsts and (kind is not int or _EDGES.search(name))
        if is_clear and 2 * len(firsts & seconds) >= min(len(firsts), len(seconds)):
            return _graph(pairs)
    return {}


def _graph(pairs: list[tuple[Site, Site]]) -> Graph:
    """Unless it is unlike any map."""
    near = defaultdict[Site, dict[Site, None]](dict)
    for one, other in pairs:
        near[one][other] = near[other][one] = None
    graph = {site: list(each) for site, each in near.items()}
    borders = sum(map(len, graph.values())) / max(len(graph), 1)
    is_map = FEWEST_SITES <= len(graph) <= MOST_SITES and 1.5 < borders <= min(MOST_BORDERS, 0.6 * len(graph))
    return graph if is_map and not any(one == other for one, other in pairs) else {}


def _steps(value: Any) -> tuple[Step, ...]:
    """If it lists the ways to a next cell, and each has its opposite."""
    items = value.values() if isinstance(value, Mapping) else value if isinstance(value, _COLLECTIONS) else ()
    steps = {(each[0], each[1]) for each in items if _is_pair(each) and max(map(abs, each)) == 1}
    return tuple(sorted(steps)) if 4 <= len(steps) == len(items) and steps == {(-x, -y) for x, y in steps} else ()


def _labels(table: dict[Any, Any], sites: list[Site]) -> dict[Site, str]:
    """Where it gives the sites names or numbers that some of them share."""
    is_plain = all(isinstance(each, Enum | str | int | None) for each in table.values())
    if not (is_plain and table.keys() == set(sites) and 1 < len(set(table.values())) <= len(sites) // 2):
        return {}
    return {site: name_of(value) or repr(value) for site, value in table.items()}


def _marks(value: Any, sites: list[Site]) -> dict[Site, str]:
    """Where it is a set of some sites, such as the ports. Any list of small numbers would pass for one."""
    is_clear = isinstance(value, set | frozenset) or (isinstance(value, list | tuple) and type(sites[0]) is not int)
    members = _members(value, sites) if is_clear else None
    return dict.fromkeys(members, "") if members and len(members) < len(sites) else {}


def _grouped(labels: dict[Site, str]) -> list[list[Site]]:
    return [[site for site in labels if labels[site] == label] for label in dict.fromkeys(labels.values())]


def _groups(table: dict[Any, Any], sites: list[Site]) -> list[list[Site]]:
    """Where it lists the sites of each region."""
    groups = [_members(value, sites) or [] for value in table.values()]
    listed = [site for group in groups for site in group]
    is_whole = all(len(set(group)) == len(group) > 0 for group in groups) and len(set(listed)) >= MOSTLY * len(sites)
    return groups if is_whole and len(groups) < len(listed) <= len(sites) / MOSTLY else []


def _are_regions(groups: list[list[Site]], graph: Graph) -> bool:
    """As against kinds of land, which lie scattered."""
    whole = sum(len(dict(distances(graph, group[0], set(group)))) == len(group) for group in groups)
    return len(groups) > 1 and whole >= MOSTLY * len(groups)


def distances(graph: Graph, start: Site, within: Container[Site]) -> Iterator[tuple[Site, int]]:
    """In steps, the nearest first."""
    found = {start: 0}
    for site in (waiting := [start]):
        yield site, found[site]
        new = dict.fromkeys(near for near in graph.get(site, ()) if near in within and near not in found)
        found |= dict.fromkeys(new, found[site] + 1)
        waiting += new
