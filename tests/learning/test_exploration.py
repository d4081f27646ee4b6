"""Commitments, bans and the bonus find plans that no single step leads to."""

from types import SimpleNamespace

import pytest

from sim.backends.layout import layout_of
from sim.backends.memory import allocate
from sim.contract.play import Rng
from sim.engine.session import Session
from sim.learning import commitments, training
from sim.learning.schedule import tune
from tests.helpers import GAUNTLET, arm, metrics

WONDER = """
from sim import BaseRules, BaseState, Game, declare_winner

class State(BaseState):
    farms: int
    stones: int
    turns: int
    weather: int

def legal(s, rules, moves):
    for what in ("farm", "wonder", "shed", "fence", "ditch", "folly"):
        moves.add(("build", what))

def apply(s, rules, action, rng):
    s.farms += action[1] == "farm"
    s.stones += action[1] == "wonder"
    s.weather = rng.roll(2)
    s.turns += 1
    if s.turns == 24:
        declare_winner(s, 0)

def score(s, rules, seat):
    return 20 * s.farms + 2 * max(s.stones - 4, 0) ** 2 + s.stones

GAME = Game(name="wonder", players=(1, 1), rules=BaseRules, state=State, legal=legal, apply=apply, score=score)
"""


def test_it_finds_a_plan_that_pays_only_if_its_usual_choice_is_given_up(folder):
    """A stone is worth less than a farm until the tenth. Without bans, it builds only farms, for 480 points."""
    (folder / "wonder.py").write_text(WONDER)
    assert metrics(folder / "wonder.py", 100, bots="learned:effort=0.02")["score.seat.1"].low > 780


def offering(*choices):
    """As much of an observation as tells these kinds of action and their first parts."""
    offers = [SimpleNamespace(kind=kind, first_fact=at, end_fact=at + 1) for at, (kind, _) in enumerate(choices)]
    return SimpleNamespace(seat=0, offers=offers, facts=[SimpleNamespace(name=part) for _, part in choices])


def new(record):
    return allocate(layout_of(record))


@pytest.mark.parametrize(("preferred", "banned"), [(0, []), (1, [1]), (2, [])])
def test_a_ban_is_only_of_another_choice_of_the_same_kind_and_ends_with_the_game(preferred, banned):
    c, o = new(commitments.Commitments), offering((1, 1), (1, 2), (2, 1))

    def bans():
        commitments.apply_ban(c, o, priors := [0.0] * 3, 3)
        return [at for at, prior in enumerate(priors) if prior]

    c.owed[0][0] = commitments.choice_key(o, 0)
    commitments.ban_instead(c, o, commitments.owed_option(c, o, 3), preferred)
    assert bans() == banned
    commitments.commit(c, 1, 0, new(Rng))
    assert bans() == []


def test_the_dice_to_keep_are_one_choice_however_many_they_are():
    """With a choice for each pair, a seat that had to keep two dice was banned from keeping any other number."""
    session = Session(arm(GAUNTLET / "fivedice.py", bots="learned:effort=0.001").plan, 0)
    session.begin(0)
    session.decide()
    o, actions = session.match.agents[0].me.desk.encoder.o, len(session.legal())
    assert actions > 13 + 5
    assert len({commitments.choice_key(o, number) for number in range(actions)}) == 13 + 1


def test_the_bonus_ends_before_a_choice_stops_being_neglected():
    c, o = new(commitments.Commitments), offering((1, 1), (1, 2), (1, 3), (1, 4))
    for chosen in [1] * 5 + [2] * 11 + [3] * 34:
        commitments.commit(c, 1, 0, new(Rng))
        commitments.note_choices(c, o, 4, chosen)
    never, seldom, *rest = (commitments.neglect_of(c, o, at) for at in range(4))
    assert 1 > never > seldom > 0
    assert rest == [0, 0]
    commitments.review(c)
    assert {c.neglected[at] for at in range(c.count)} == {commitments.choice_key(o, at) for at in range(3)}


@pytest.mark.parametrize(("game", "repeats"), [("connect4", True), ("pig", False)])
def test_only_a_game_that_would_repeat_itself_gets_random_openings(game, repeats):
    job, tuning = arm(game, bots="learned").plan.models[0].jobs[0], SimpleNamespace()
    tune(tuning, job.config, job.plan, training.begin(job).pace, 0.5, False)
    assert (tuning.opening > 0) == repeats
