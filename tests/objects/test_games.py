"""Games in ordinary Python give the figures that Python does, through every part of the engine."""

import functools
import itertools
import pickle
import random
import re
from dataclasses import replace

import pytest

import sim
from sim.backends.objects.backend import ObjectBackend
from sim.engine.crosscheck import compare_games
from sim.engine.session import Session
from tests.helpers import FIXTURES, ROOT, arm, game_file, metrics, near

COURT = FIXTURES / "court_ordinary.py"


def test_court_as_first_written_gives_cpythons_figures():
    wins, actions, chance, games = 0, 0, random.Random(1), 3000
    for seed in range(games):
        position = sim.Position(COURT, seed=seed * 7919)
        while legal := position.legal():
            position.apply(chance.choice(legal))
            actions += 1
        wins += (0 in position.winners) / len(position.winners)
    figures = metrics(COURT, 200_000)
    assert figures["win.seat.1"].value == pytest.approx(wins / games, abs=0.03)
    assert figures["length.actions"].value == pytest.approx(actions / games, abs=0.12)
    assert near(figures["length.actions"], 9.2)
    assert near(metrics("court", 200_000)["length.actions"], 9.2)


@pytest.mark.parametrize("path", sorted((FIXTURES / "natural").glob("*.py")), ids=lambda path: path.stem)
def test_games_that_were_written_without_the_manual_play_as_in_python(path):
    table = arm(path, bots=None)
    compare_games(table, 0, 2, 1.0, every_bot=True)
    assert Session(table.plan, 0).play(0, 20)[0].games == 20


@pytest.mark.parametrize(("name", "bots"), [("pig", "hold"), ("jim", "heuristic"), ("millrace", "money")])
def test_both_compilers_give_a_game_of_arrays_the_same_figures(name, bots):
    usual = arm(name, bots=bots)
    twin = replace(usual)
    vars(twin)["backend"] = ObjectBackend(usual.game, "")
    assert type(twin.prepared) is not type(usual.prepared)
    ours, theirs = (Session(each.plan, 3).play(0, 40)[0] for each in (usual, twin))
    assert (ours.sums == theirs.sums).all()
    assert sorted(filter(None, ours.times_used.values())) == sorted(filter(None, theirs.times_used.values()))


def test_a_game_that_only_numba_refuses_runs(folder):
    path = game_file(
        folder, apply="best = max((action, 1), (2, 0)) if action > 1 else None\naction = best[0] if best else 1"
    )
    assert sim.run(path, games=100).metrics["end.win"].value == 1
    assert sim.run(FIXTURES / "refusal_tuple_action.py", games=100).metrics["uses.move"].value > 1


def test_an_ordinary_bot_can_play_a_game_of_arrays(folder):
    (folder / "mine.py").write_text(
        "from sim import *\n"
        "class Params(BaseParams):\n    seen = remember(list[int])\n"
        "def choose(view, rules, me, moves, rng):\n    return sorted(moves)[-1 if me.seen or me.seat == 0 else 0]\n"
        "def observe(view, rules, me, action):\n    me.seen.append(action)\n"
        "BOT = Bot(name='eager', choose=choose, observe=observe, params=Params)\n"
    )
    result = sim.run(game_file(folder), bots="mine.py", games=20)
    assert result.metrics["length.actions"].value == 9


def test_kinds_and_words_come_from_the_actions(folder):
    top = "from dataclasses import dataclass\n@dataclass(frozen=True)\nclass Leap:\n    far: int"
    legal = (
        "moves.add('Step Up')\nmoves.add(('run', 2, None))\nmoves.add(Leap(3))\nmoves.add('fly', when=rules.goal > 15)"
    )
    apply = "action = 1 if isinstance(action, str) else action.far if isinstance(action, Leap) else action[1]"
    path = game_file(folder, top=top, legal=legal, apply=apply)
    figures = sim.run(path, games=500, bots="random:forbid=run").metrics
    assert [name for name in figures if name.startswith("uses.")] == [
        f"uses.{kind}" for kind in ("fly", "leap", "run", "step_up", "other")
    ]
    assert figures["uses.run"].value == figures["uses.fly"].value == 0 < figures["uses.leap"].value
    said = {
        line.partition(": ")[2] for game in range(4) for line in sim.replay(path, game).splitlines() if "  seat" in line
    }
    assert said == {"Step Up", "run 2", "Leap 3"}


def test_each_of_very_many_names_keeps_its_kind(folder):
    top = "BUYS, SELLS = [f'buy_{n}' for n in range(500)], [f'sell_{n}' for n in range(500)]"
    legal = "for name in SELLS if s.player else BUYS: moves.add(name)"
    figures = sim.run(game_file(folder, top=top, legal=legal, apply="action = 1"), games=300).metrics
    assert (figures["uses.buy"].value, figures["uses.sell"].value) == (10, 9)


def test_two_like_cards_that_can_change_are_two_actions(folder):
    top = "from dataclasses import dataclass\n@dataclass\nclass Unit:\n    life: int = 1"
    parts = {"fields": "units: list[Unit]", "more": "setup=lambda s, rules, rng: s.units.extend([Unit(), Unit()])"}
    apply = "declare_winner(s, int(action[1] is s.units[1]))\nreturn"
    path = game_file(folder, top=top, legal="for unit in s.units: moves.add(('hit', unit))", apply=apply, **parts)
    assert near(sim.run(path, games=4000, bots="random:mistakes=1:forbid=other").metrics["win.seat.1"], 0.5)
    assert sim.run(path, games=50, bots="greedy").metrics["win.seat.1"].value == 1


def test_threads_plain_python_and_a_pickled_plan_all_play_the_same_games():
    one, two = (sim.run("court", games=300, bots="mcts:sims=8", threads=threads) for threads in (1, 2))
    assert one.metrics == two.metrics
    assert sim.replay("court", 5, bots="greedy") == sim.replay("court", 5, bots="greedy", plain=True)
    plan = arm(FIXTURES / "natural" / "harbor_barons.py", bots=None).plan
    ours, theirs = (Session(each, 0).play(0, 10)[0].sums for each in (plan, pickle.loads(pickle.dumps(plan))))
    assert (ours == theirs).all()


@functools.cache
def box_mean(tiles, choose):
    """The mean sum of the tiles that are left open, worked out exactly."""
    total = 0.0
    for a, b in itertools.product(range(1, 7), repeat=2):
        shut = [each for size in range(1, 5) for each in itertools.combinations(tiles, size) if sum(each) == a + b]
        left = [box_mean(tuple(tile for tile in tiles if tile not in each), choose) for each in shut]
        total += choose(left) if left else sum(tiles)
    return total / 36


def average(values):
    return sum(values) / len(values)


def test_shut_the_box_has_its_exact_scores():
    tiles = tuple(range(1, 10))
    at_random, best = 45 - box_mean(tiles, average), 45 - box_mean(tiles, min)
    assert near(metrics("shut_the_box", 400_000)["score.seat.1"], at_random)
    for bots, games in (("mcts", 600), ("learned:effort=0.13", 40_000)):
        score = metrics("shut_the_box", games, bots=bots)["score.seat.1"]
        assert best - 1 < score.value
        assert score.low < best


def test_the_references_position_test_passes():
    page = (ROOT / "docs" / "game-reference.md").read_text("utf-8")
    names = {"sim": sim}
    exec(re.search(r"```python\n(def test_.*?)```", page, re.DOTALL)[1], names)
    names["test_the_sentry_knocks_out_a_seat_whose_card_it_names"]()


def test_a_position_takes_chosen_dice_and_no_others():
    position = sim.Position("shut_the_box")
    position.state.open, position.state.roll = [1, 2, 4, 8], 3
    assert position.legal() == [("shut", (1, 2))]
    with pytest.raises(sim.InputError, match="not legal here"):
        position.apply(("shut", (3,)))
    position.apply(("shut", (1, 2)), dice=[6, 6])
    assert (position.state.roll, position.state.round) == (12, 2)
    with pytest.raises(sim.InputError, match=r"did not use the dice \[1\]"):
        position.apply(("shut", (4, 8)), dice=[1])
    assert position.winners == [0]
    for dice, message in (([7, 1], r"roll\(6\) cannot give 7"), ([1], "too few dice")):
        fresh = sim.Position("shut_the_box")
        with pytest.raises(sim.InputError, match=message):
            fresh.apply(fresh.legal()[0], dice=dice)


def test_a_study_starts_from_a_position(folder, cli):
    box = sim.Position("shut_the_box")
    box.state.open, box.state.roll = [2, 7], 2
    assert near(sim.run(box, games=20_000).metrics["win.seat.1"], 1 / 6)

    race = sim.Position(game_file(folder), set={"goal": 12})
    race.state.score, race.state.player = [0, 11], 1
    assert sim.run(race, games=50).metrics["win.seat.2"].value == 1

    (folder / "endgame.py").write_text(
        "import sim\nPOSITION = sim.Position('court', players=2, seen_by=0)\ns = POSITION.state\n"
        "s.seats[0].hand, s.seats[1].hand, s.deck, s.burned = ['Shield', 'Shield'], ['Heir'], [], 'Sentry'\n"
    )
    result = cli("run", "endgame.py", "--games", 4000, "--json", "--no-report").json()
    assert result["arms"][0]["metrics"]["win.seat.1"]["value"] == pytest.approx(0.5, abs=0.04)
