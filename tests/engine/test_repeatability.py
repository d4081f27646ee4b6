"""A seed and a game's number decide everything."""

import numpy as np
import pytest
from scipy import stats

from sim.engine.execution.runner import Runner
from sim.engine.execution.workers import Threads
from sim.engine.series import Series
from sim.engine.session import Session
from sim.experiments.options import Options
from sim.stats import columns
from sim.studies.run import run
from tests.helpers import FIXTURES, KUHN, arm, new_rng


def same(a, b):
    return all(np.array_equal(getattr(a, part), getattr(b, part)) for part in ("deals", "sums", "lengths", "examples"))


@pytest.mark.parametrize("length", [{"games": 3001}, {"precision": "1.5pp"}])
def test_the_figures_do_not_depend_on_the_threads(length):
    summaries = []
    for threads in (1, 2, 5):
        with Runner(Threads(threads)) as runner:
            options = Options(bots="heuristic,racer,heuristic:mistakes=0.1", tension=True, seed=7, **length)
            summaries.append(run("jim", options, runner))
    assert summaries[0] == summaries[1] == summaries[2]
    assert summaries[0].arms[0].games % 3 == 0


@pytest.mark.parametrize(
    ("target", "bots", "deals"),
    [
        ("jim", "heuristic,blocker:forbid=rotate,random", 1),
        ("connect4", "random", 40),
        ("tictactoe", "mcts:sims=12,greedy", 3),
        ("pig", "hold:mistakes=0.2,random", 4),
        (KUHN, "mcts:sims=20", 10),
        (FIXTURES / "offers.py", "mcts:sims=5,greedy", 1),
    ],
)
def test_plain_python_gives_the_same_tallies(target, bots, deals):
    plan = arm(target, bots=bots).plan
    compiled, checked, plain = (
        Session(plan, 3, mode=mode, tension=True).play(5, deals)[0] for mode in (None, "checked", "plain")
    )
    assert same(compiled, plain)
    assert same(compiled, checked)


def test_the_fast_path_for_random_bots_plays_the_same_games_as_stepping():
    plan = arm("jim", rules={"max_rounds": 30}).plan
    fast, stepped = Session(plan, 1), Session(plan, 1)
    for number in range(20):
        stepped.begin(number)
        while stepped.state.player >= 0:
            stepped.advance(stepped.decide())
        stepped.count()
    assert np.array_equal(fast.play(0, 20)[0].sums, stepped.play(0, 0)[0].sums)


def test_tallies_merge_in_any_order():
    session = Session(arm("pig").plan, 0)
    parts = [session.play(first, deals)[0] for first, deals in ((700, 300), (0, 1), (1, 699))]
    assert same(parts[0] + parts[1] + parts[2], session.play(0, 1000)[0])


def test_the_generator_is_splitmix64():
    rng = new_rng(1234567)
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert [rng.below(1 << 64) for _ in published] == published


def test_neighbouring_seeds_share_no_games_and_deals_are_uniform():
    plan = arm("jim", 2).plan
    deals, homes = set(), np.zeros(32)
    for seed in range(20):
        session = Session(plan, seed)
        for game in range(100):
            session.begin(game)
            deals.add(bytes(session.state._bytes))
            homes[session.state.seats[0].homes] += 1
    assert len(deals) == 2000
    assert stats.chisquare(homes[homes > 0]).pvalue > 0.001


def test_rotations_and_variants_share_their_deals():
    tables = [Session(arm("jim", 3, "racer,banker,random", {"move_cost.inner": cost}).plan, 0) for cost in (3, 1)]
    starts, seatings = set(), set()
    for session in tables:
        for game in (3, 4, 5):
            session.begin(game)
            starts.add(bytes(session.state._bytes))
            seatings.add(tuple(session.match.seated)[:3])
    assert (len(starts), seatings) == (1, {(0, 1, 2), (2, 0, 1), (1, 2, 0)})


@pytest.mark.parametrize(
    ("bots", "rotations"), [("racer", 1), ("racer,random,racer,random", 2), ("racer,racer,racer,random", 4)]
)
def test_only_distinct_seatings_are_played(bots, rotations):
    assert arm("jim", 4, bots).rotations == rotations


def test_an_interruption_keeps_a_whole_number_of_leading_deals():
    def interrupt(done, planned, unit):
        if done > 2000:
            raise KeyboardInterrupt

    series = Series(arm("jim", 3, "heuristic,racer,racer"), 0)
    with Runner(Threads(3), interrupt) as runner:
        runner.play([(series, 10**9)])
    assert runner.interrupted
    assert same(series.totals, Session(series.arm.plan, 0).play(0, series.totals.deals)[0])


def test_every_length_falls_in_the_bin_that_starts_at_or_below_it():
    for length in (*range(5000), *range(5000, 10_000_001, 9973), 10_000_000):
        index = columns.bin_of(length)
        assert columns.bin_start(index) <= length < columns.bin_start(index + 1) <= length * 1.008 + 1
        assert index < columns.BINS
