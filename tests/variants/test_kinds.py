"""A kind of action is counted by its name, in whichever game it is first offered."""

import polars
import pytest

import sim
from tests.helpers import arm, game_file, near

RARE = {
    "top": """def setup(s, rules, rng):
    s.luck = rng.below(2000)
def options(s):
    return [("Storm " + ["North", "South"][s.luck], 2)] if s.luck < 2 else [("walk", 1), ("run", 2)]""",
    "fields": "luck: int\nlog: list[int]",
    "legal": "for action in options(s):\n    moves.add(action)",
    "apply": "action = action[1]",
    "more": "setup=setup",
}


def uses(result):
    return {name: figure for name, figure in result.metrics.items() if name.startswith("uses.")}


def test_a_kind_that_one_game_in_thousands_offers_is_counted_alike_on_any_threads(folder):
    path = game_file(folder, **RARE)
    one, three = (sim.run(path, games=30_000, threads=threads, rows=f"{threads}.csv") for threads in (1, 3))
    assert uses(one) == uses(three)
    assert list(uses(one)) == ["uses.run", "uses.storm_north", "uses.storm_south", "uses.walk", "uses.other"]
    assert near(one.metrics["uses.storm_north"], 9 / 2000)
    assert one.metrics["uses.other"].value == 0
    rows = polars.read_csv("1.csv")
    assert rows.equals(polars.read_csv("3.csv"))
    assert {name: rows[name].mean() for name in uses(one)} == pytest.approx({k: v.value for k, v in uses(one).items()})


def test_a_kind_that_only_a_variant_offers_is_compared_with_none(folder):
    legal = "moves.add(('walk', 1))\nif rules.goal > 10:\n    moves.add((['fly', 'swim'][s.player], 2))"
    path = game_file(folder, fields="log: list[int]", legal=legal, apply="action = action[1]")
    result = sim.compare(path, tries="goal=11", games=500)
    assert result.metrics["uses.fly"].value == 0
    assert result.differences[0].metrics["uses.fly"].low > 1


def test_a_kind_that_is_not_written_in_legal_can_be_denied_and_a_wrong_name_is_refused(folder):
    path = game_file(folder, **RARE)
    found = sim.run(path, bots="random:forbid=run", games=200).metrics
    assert (found["uses.run"].value, found["uses.walk"].value) == (0, 19)
    with pytest.raises(sim.InputError, match="did you mean 'walk'"):
        arm(path, bots="random:forbid=wakl")


@pytest.mark.parametrize("count", [40, 5000])
def test_many_names_are_counted_by_their_first_words(folder, count):
    parts = RARE | {"top": f"def setup(s, rules, rng):\n    s.luck = rng.below({count})", "apply": "action = 2"}
    path = game_file(folder, **parts | {"legal": "moves.add(f'go to {s.luck}')\nmoves.add(f'stay {s.luck}')"})
    one, two = (uses(sim.run(path, games=20_000, threads=threads)) for threads in (1, 2))
    assert one == two
    assert list(one) == ["uses.go", "uses.stay", "uses.other"]
    assert one["uses.go"].value + one["uses.stay"].value == pytest.approx(9)
