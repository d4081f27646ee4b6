"""Every function that we compile in the place of one of Python's gives Python's answer, or stops at the author's line."""

import re

import pytest

from sim.backends.objects.library import table
from sim.backends.objects.translate.built_ins import _SPECIAL
from tests.objects.games import play
from tests.objects.library import CALLS, explore

TESTED_IN_GAMES = {
    *("count", "give", "hand_of", "of", "local_ints", "local_floats", "replace", "setattr", "cast"),
    *("gathered", "loopable", "member_like", "is_named_tuple", "field_values"),
    *("reveal", "kept", "class_repr", "made_by", "own_method"),
    *("fields", "astuple", "asdict", "issubclass", "__setattr__", "class_has", "is_of_class", "fields_of"),
    *("is_iterator", "advanced", "extends"),
    *("below", "roll", "fraction", "shuffle", "choice", "weigh", "best", "note", "note_win", "note_one_of"),
    *("random", "uniform", "randint", "randrange", "sample", "choices"),
}
"""Our own names, and those that only mean something on an author's classes."""


def test_every_function_and_method_has_a_call_to_be_compared_by():
    names = {each.__name__ for each in (*table._FUNCTIONS, *_SPECIAL)} | table.METHODS.keys()
    called = {*re.findall(r"(\w+)\(", CALLS), "insort_right", "move_to_end"}
    assert names - called <= TESTED_IN_GAMES


def test_each_agrees_with_cpython_on_arguments_of_every_type():
    outcomes, differences = explore(30)
    assert differences == {}
    assert [call for call, found in outcomes.items() if not found["the same answer"]] == []


@pytest.mark.parametrize("seed", [0])
def test_a_generated_game_of_real_size_and_its_bot_play_as_under_cpython(folder, seed):
    assert play(seed, folder, size=6) > 250
