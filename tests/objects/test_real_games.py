"""What the games of real designers do: caches, tables of events, maps, long chains, and classes for later."""

import gc
from random import Random

import pytest

import sim
from sim.backends.choice import backend_of
from sim.backends.objects.host import space
from sim.engine.session import Session
from tests.helpers import GAUNTLET, arm, game_file
from tests.objects.games import Writer

LOG = "log: list"
CACHED = "import functools\n@functools.cache\ndef "


def first_seat_wins(folder, top, test, **more):
    """In every game, if the test holds in Python."""
    path = game_file(folder, top=top, fields=LOG, apply=f"declare_winner(s, 0 if {test} else 1)\nreturn", **more)
    return sim.run(path, games=50).metrics["win.seat.1"].value == 1


def test_a_cache_is_kept_so_that_what_is_quick_in_python_is_quick(folder):
    top = CACHED + "routes(x, y):\n    return 1 if x * y == 0 else routes(x - 1, y) + routes(x, y - 1)"
    assert first_seat_wins(folder, top, "routes(30, 30) == 118264581564861424")


def test_a_cache_that_outgrows_the_heap_is_forgotten(folder):
    top = CACHED + "row(n):\n    return [n] * 500"
    path = game_file(
        folder, top=top, fields=LOG, apply="assert len(row(rng.below(10**9))) == 500", more="max_megabytes=1"
    )
    assert sim.run(path, games=2000, threads=1).metrics["end.win"].value == 1


@pytest.mark.parametrize(
    ("function", "use", "message"),
    [
        ("size(s):\n    return s.round", "s.log.append(size(s))", "is given something that can change"),
        ("roll(rng):\n    return rng.roll(6)", "s.log.append(roll(rng))", "is given something that can change"),
        ("deck():\n    return [[1]]", "deck()[0].append(2)", "what a cached function gave cannot be changed"),
    ],
)
def test_a_cache_that_would_carry_one_game_into_the_next_stops_at_its_line(folder, function, use, message):
    with pytest.raises(sim.PlayError, match=f"line 15: .*{message}"):
        sim.run(game_file(folder, top=CACHED + function, fields=LOG, apply=use), games=10)


@pytest.mark.parametrize(
    ("top", "message"),
    [
        ("class Once:\n def __get__(self, x, cls): return 1\nclass Box:\n size = Once()", "@Once cannot be compiled"),
        ("class Box:\n size = 1\n def __new__(cls): return 5", r"Box.__new__ cannot be compiled"),
        ("class One(type):\n def __call__(cls): return 5\nclass Box(metaclass=One):\n size = 1", "metaclass"),
    ],
)
def test_a_decorator_or_a_hook_that_is_not_compiled_is_refused_and_never_dropped(folder, top, message):
    with pytest.raises(sim.InputError, match=message):
        sim.run(game_file(folder, top=top, fields=LOG, apply="s.log.append(Box().size)"), games=10)


def test_events_and_traits_may_be_kept_in_tables(folder):
    top = "EVENTS = [Event('low'), Event('high', by_seat=True)]\nTRAITS = {1: Trait('side', ['a', 'b'])}"
    apply = "EVENTS[action - 1].count(seat=s.player, times=action)\nTRAITS[1].give(s.player, 'ab'[s.player])"
    more = "events=EVENTS, traits=list(TRAITS.values())"
    found = sim.run(game_file(folder, top=top, fields=LOG, apply=apply, more=more), games=2000).metrics
    assert found["low"].value + found["high"].value / 2 == pytest.approx(found["length.actions"].value)
    assert found["win.by.side.a"].value == pytest.approx(found["win.seat.1"].value)


def test_a_class_that_no_game_builds_may_still_be_allowed_for(folder):
    top = "from dataclasses import dataclass\n@dataclass\nclass Card:\n points: int\n@dataclass\nclass Curse(Card):\n sting: int"
    assert first_seat_wins(folder, top, "[c.sting if isinstance(c, Curse) else c.points for c in [Card(3)]] == [3]")


def test_the_opposite_of_a_flag_is_pythons_in_a_game_of_arrays_too(folder):
    top = "import enum\nSeal = enum.IntFlag('Seal', 'SUN MOON')\ndef lacking(seals):\n    return ~seals"
    path = game_file(
        folder, top=top, apply="declare_winner(s, 0 if lacking(Seal.SUN) == 2 or rng.below(99) else 1)\nreturn"
    )
    assert sim.run(path, games=2000).metrics["win.seat.1"].value == 1


def test_a_chain_of_any_length_is_copied_collected_and_hashed(folder):
    apply = "for _ in range(100_000):\n    s.log = [s.log]"
    session = Session(arm(game_file(folder, fields=LOG, apply=apply)).plan, 0)
    session.begin(0)
    for _ in range(3):
        session.advance(session.decide())
    assert session.signature(session.copy_of()) == session.signature(session.state)


MAP = """class Place:
    def __init__(self, name):
        self.name, self.near = name, []
def grid():
    places = {(x, y): Place(10 * x + y) for x in range(7) for y in range(7)}
    for (x, y), place in places.items():
        place.near += [places[at] for at in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)) if at in places]
    return list(places.values())
MAP = grid()
"""


def test_places_that_hold_each_other_are_hashed_in_good_time_and_alike_in_every_session(folder):
    path = game_file(folder, top=MAP, fields=LOG, apply="s.log = [MAP[rng.below(49)], grid()]")
    sessions = [Session(arm(path).plan, 0) for _ in range(2)]

    def signature(session, game):
        session.begin(game)
        session.advance(session.decide())
        return session.signature(session.state)

    assert [signature(sessions[0], game) for game in range(9)] == [
        signature(sessions[1], game) for game in range(8, -1, -1)
    ][::-1]


def test_a_sessions_heap_is_freed_as_soon_as_it_is_dropped():
    plan, before = arm(GAUNTLET / "hearts.py", bots="mcts:sims=2").plan, set(space._spaces)
    gc.disable()
    try:
        Session(plan, 0).play(0, 1)
        assert set(space._spaces) <= before
    finally:
        gc.enable()


def test_a_game_that_outgrows_a_trainings_small_heaps_is_trained_on_full_ones(folder, monkeypatch):
    path = game_file(folder, fields=LOG, apply="s.log = ([action] * 999)[:1]")
    figures = []
    for name, size in (("roomy", 4 << 20), ("tight", 4096)):
        monkeypatch.setattr("sim.backends.objects.backend.REDUCED", size)
        monkeypatch.setattr(
            "sim.learning.bot_cache._path", lambda key, kind, name=name: folder / name / f"{key}.{kind}"
        )
        figures.append(sim.run(path, bots="learned:effort=0.002", games=500))
    assert figures[0] == figures[1]


def test_an_edit_to_one_function_of_a_large_game_leaves_most_of_its_code_compiled(folder):
    text = Writer(Random(1)).game(24)
    start = text.index("\n", text.index("def effect7(")) + 1
    pieces = []
    for name, line in (("before", ""), ("after", "    assert (s.round, 2.5) != (-1, 0.5), 'never'\n")):
        (folder / name).mkdir()
        (folder / name / "large.py").write_text(text[:start] + line + text[start:])
        pieces.append(set(backend_of(arm(folder / name / "large.py", 2, "random").game).unit().pieces))
    assert len(pieces[0]) >= 4
    assert len(pieces[1] - pieces[0]) == 1
