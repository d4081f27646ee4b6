"""A map is found however it is written, and what is learned at one of its sites holds at the others."""

from enum import Enum, IntEnum
from typing import NamedTuple

import pytest

import sim
from sim.backends.maps import map_in
from tests.helpers import arm, metrics
from tests.learning.test_observation import told

NAMES = ["Ash", "Bay", "Cove", "Dun Law", "Elm", "Fen", "Glen", "Holt", "Isle", "Jetty"]
RING = {name: [NAMES[at - 1], NAMES[(at + 1) % 10]] for at, name in enumerate(NAMES)}
HALVES = {"north": NAMES[:5], "south": NAMES[5:]}
STEPS = [(1, 0), (0, 1), (-1, 0), (0, -1)]
Town, Port = IntEnum("Town", "A B C D E F G H I J"), Enum("Port", "A B C D E F G H I J")


class Land(NamedTuple):
    name: str
    realm: str
    next_to: object


class Road(NamedTuple):
    length: int
    start: object
    end: object


def ring_of(sites):
    return {site: {sites[at - 1], sites[(at + 1) % len(sites)]} for at, site in enumerate(sites)}


def roads(sites):
    return [Road(2, site, sites[at - 1]) for at, site in enumerate(sites)]


def lands(form):
    return [Land(name, "north" if name in HALVES["north"] else "south", form(RING[name])) for name in NAMES]


@pytest.mark.parametrize(
    ("named", "sites"),
    [
        ({"NEXT": RING}, NAMES),
        ({"NEXT": {name: near[:1] for name, near in RING.items()}}, NAMES),
        ({"NEXT": {name: dict.fromkeys(near, 3) for name, near in RING.items()}}, NAMES),
        ({"NEXT": {name: [(each, 3) for each in near] for name, near in RING.items()}}, NAMES),
        ({"NEXT": ring_of([*Port])}, [*Port]),
        ({"NEXT": [*ring_of(range(10)).values()]}, range(10)),
        ({"LANDS": lands(tuple)}, NAMES),
        ({"LANDS": lands("; ".join)}, NAMES),
        ({"LANDS": {name: {"cost": 1, "borders": near} for name, near in RING.items()}}, NAMES),
        ({"WAYS": roads([*Town]), "JOBS": [Road(5, *pair) for pair in zip(Town, [*Town][3:])]}, [*Town]),
        ({"EDGES": [(at, (at + 1) % 10) for at in range(10)]}, range(10)),
        ({"neighbours": lambda cell: [(cell + 1) % 10, (cell - 1) % 10]}, range(10)),
    ],
)
def test_the_borders_are_found_in_any_usual_form(named, sites):
    [borders] = map_in(named, []).borders.values()
    assert {site: set(near) for site, near in borders.items()} == ring_of(sites)


@pytest.mark.parametrize(
    "named",
    [
        {"COSTS": [[(row * column) % 4 for column in range(5)] for row in range(12)]},
        {"DOMINOES": [(low, high) for high in range(10) for low in range(high + 1)]},
        {"WALLS": [(at, (at + 1) % 10) for at in range(10)]},
        {"BEATS": {name: [each for each in NAMES if each != name] for name in NAMES}},
        {"LINES": [(1, 0), (0, 1), (1, 1), (1, -1)], "EMPTY": [], "NOTHING": dict.fromkeys(NAMES, ())},
        {"neighbours": lambda cell: [cell + 1, cell - 1], "around": lambda x, y: [], "beside": lambda cell: 1 / cell},
    ],
)
def test_other_tables_are_no_map(named):
    assert map_in(named, named.values()) is None


@pytest.mark.parametrize(
    "named",
    [{"NEXT": RING, "REALMS": HALVES}, {"LANDS": lands(list)}, {"LANDS": lands(list), "REALMS": HALVES}],
)
def test_a_region_is_found_once(named):
    [regions] = map_in(named, []).regions.values()
    assert sorted(map(sorted, regions)) == [*HALVES.values()]


def test_a_scattered_kind_of_land_is_a_label_and_no_region():
    found = map_in({"NEXT": RING, "SOIL": {name: at % 2 for at, name in enumerate(NAMES)}, "PORTS": {"Bay"}}, [])
    assert (found.labels["SOIL"]["Bay"], [*found.labels["PORTS"]], found.regions) == ("1", ["Bay"], {})


def test_a_grid_is_known_by_its_steps():
    halves = {(x, y): x // 2 for x in range(4) for y in range(4)}
    found = map_in({"HALVES": halves}, [STEPS])
    assert (set(found.steps), len(found.sites), len(found.regions["HALVES"])) == (set(STEPS), 16, 2)


SIEGE = """from dataclasses import dataclass
from sim import *
{top}
class State(BaseState):
    {fields}
def setup(s, rules, rng):
    troops = [[rng.below(3), rng.below(3)] for _ in SITES]
    {setup}
def lead(s, site, mover):
    return sum({troops} * (1 if seat == mover else -1) for near in {near} for seat in range(2))
def offered(s):
    return [SITES[(7 * at + s.shift) % len(SITES)] for at in range(3)]
def legal(s, rules, moves):
    for site in offered(s)[: 3 if len(s.picks) < 2 else 1]:
        moves.add(("attack", site))
def apply(s, rules, action, rng):
    s.picks.append(offered(s).index(action[1]))
    s.player = 1 - s.player if len(s.picks) < 3 else OVER
    if s.player == OVER:
        leads = [[lead(s, site, seat) for site in offered(s)] for seat in range(2)]
        is_right = [leads[seat][s.picks[seat]] == max(leads[seat]) for seat in range(2)]
        if is_right[0] != is_right[1]:
            declare_winner(s, int(is_right[1]))
GAME = Game(name="siege", players=(2, 2), rules=BaseRules, state=State, setup=setup, legal=legal, apply=apply)
"""
TOWNS = """SITES = [f"town {at}" for at in range(40)]
NEXT = {site: [SITES[(at + step) % 40] for step in (-9, -1, 1, 9)] for at, site in enumerate(SITES)}
"""
BOARDS = {
    "lists by seat in a dict": (TOWNS, "dict[str, list[int]]", "dict(zip(SITES, troops))", "s.board[near][seat]"),
    "a dict for each seat": (
        TOWNS,
        "Public[list[dict[str, int]]]",
        "[{site: each[seat] for site, each in zip(SITES, troops)} for seat in range(2)]",
        "s.board[seat][near]",
    ),
    "records": (
        TOWNS + "@dataclass\nclass Town:\n    troops: list[int]",
        "dict[str, Town]",
        "{site: Town(each) for site, each in zip(SITES, troops)}",
        "s.board[near].troops[seat]",
    ),
    "a grid": (
        "SITES = [(x, y) for x in range(6) for y in range(6)]\nWAYS = (1, 0), (0, 1), (-1, 0), (0, -1)",
        "dict[tuple[int, int], list[int]]",
        "dict(zip(SITES, troops))",
        "s.board[near][seat]",
    ),
}


@pytest.mark.parametrize("form", BOARDS)
def test_it_learns_to_attack_where_it_has_more_troops_next_door(folder, form):
    top, hint, board, troops = BOARDS[form]
    beside = "[(site[0] + x, site[1] + y) for x, y in WAYS if (site[0] + x, site[1] + y) in s.board]"
    parts = {
        "fields": f"board: {hint}\n    shift: int\n    picks: list[int]",
        "setup": f"s.board, s.shift, s.picks = {board}, rng.below(len(SITES)), []",
        "near": beside if form == "a grid" else "NEXT[site]",
    }
    (folder / "siege.py").write_text(SIEGE.format(top=top, troops=troops, **parts))
    found = metrics("siege.py", 1000, bots=["learned:effort=0.005", "random"])
    assert found["win.bot.random"].value < 0.07


IN_ARRAYS = """from sim import *
NEXT = tuple(tuple((at + step) % 40 for step in (-9, -1, 1, 9)) for at in range(40))
class State(BaseState):
    troops: Array[Array[I8]] = array(40, 2)
    shift: int
    pick: int
def setup(s, rules, rng):
    s.shift = rng.below(40)
    for site in range(40):
        for seat in range(2):
            s.troops[site][seat] = rng.below(3)
def lead(s, site):
    return sum(s.troops[near][1 - s.player] - s.troops[near][s.player] for near in NEXT[site])
def legal(s, rules, moves):
    for at in range(1 if s.player else 2):
        moves.add((s.shift + 20 * at) % 40)
def apply(s, rules, action, rng):
    if s.player:
        declare_winner(s, int(lead(s, s.pick) < lead(s, (s.pick + 20) % 40)))
    s.pick, s.player = action, OVER if s.player else 1
GAME = Game(name="siege", players=(2, 2), rules=BaseRules, state=State, setup=setup, legal=legal, apply=apply)
"""


def test_it_reads_the_map_of_a_game_of_arrays(folder):
    (folder / "siege.py").write_text(IN_ARRAYS)
    assert "arrays" in arm("siege.py", bots="random").backend.account
    assert metrics("siege.py", 1000, bots="learned:effort=0.005")["win.seat.1"].value > 0.9


WALK = """from dataclasses import dataclass
from sim import *
@dataclass(frozen=True)
class Order:
    name: str
PIE = Order("Pie")
OPTIONS = {"": ["inn", "wood"], "inn": [("serve", PIE), "rest"], "wood": [("dig", 1), "rest", ("dig", 2)]}
class State(BaseState):
    orders: list[Order]
    at: str = ""
def setup(s, rules, rng):
    s.orders = [PIE]
def legal(s, rules, moves):
    for action in OPTIONS[s.at]:
        moves.add(action)
def apply(s, rules, action, rng):
    s.player, s.at = OVER if s.at else 0, "" if s.at else action
GAME = Game(name="walk", players=(1, 1), rules=BaseRules, state=State, setup=setup, legal=legal, apply=apply)
"""


def test_it_is_told_which_actions_each_of_its_own_would_open(folder):
    (folder / "walk.py").write_text(WALK)
    inn, wood = ({text for text in each if text.startswith("it could")} for each in told("walk.py"))
    assert (inn, wood) == ({"it could then serve", "it could then serve Pie"}, {"it could then dig, in 2 ways"})


ROADS = """from typing import NamedTuple
from sim import *
class Way(NamedTuple):
    start: str
    end: str
TOWNS = [f"town {at}" for at in range(30)]
ROADS = [Way(town, TOWNS[at - 1]) for at, town in enumerate(TOWNS)]
class State(BaseState):
    owner: dict[Way, int]
    jobs: list[list[Way]]
def play(s, rules, rng):
    first, far = rng.below(30), 4 + rng.below(8)
    needed = [ROADS[(first + at + 1) % 30] for at in range(far)]
    s.jobs, s.owner = [[Way(TOWNS[first], TOWNS[(first + far) % 30])], []], {}
    offered = [rng.choice(needed), rng.choice([road for road in ROADS if road not in needed])]
    rng.shuffle(offered)
    seat = 0
    _, road = yield Ask(seat, [("build", road) for road in offered])
    s.owner[road] = seat
    yield Ask(1, ["wait"])
    declare_winner(s, int(road not in needed or not s.jobs[seat]))
GAME = Game(name="roads", players=(2, 2), rules=BaseRules, state=State, play=play)
"""


def test_it_learns_to_build_on_the_shortest_way_between_the_towns_of_its_job(folder):
    (folder / "roads.py").write_text(ROADS)
    assert metrics("roads.py", 1000, bots="learned:effort=0.01")["win.seat.1"].value > 0.8


def test_a_check_says_which_map_was_found(folder):
    (folder / "roads.py").write_text(ROADS)
    assert "The learned bot reads a map of 30 sites from ROADS." in sim.check("roads.py", games=20).notes
