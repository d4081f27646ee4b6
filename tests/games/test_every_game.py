"""What holds for each installed game."""

from pathlib import Path

import pytest

from sim import copy
from sim.engine.session import Session
from sim.experiments.narration import replay
from sim.plugins.catalog import bots_for, game_names, installed_game
from sim.studies.check import check
from tests.helpers import ROOT, arm, metrics, new_rng, study

GAMES = game_names()
SECRETIVE = [name for name in GAMES if installed_game(name).game.hide]


@pytest.mark.parametrize("name", GAMES)
def test_the_game_passes_the_conformance_suite(name):
    summary = study(check, name, games=600)
    assert [finding.text for finding in summary.findings if finding.fault] == []
    assert summary.status == "passed"


@pytest.mark.parametrize("name", GAMES)
def test_the_recorded_playthrough_still_holds(name, request):
    """After a deliberate change, record it again with `pytest --record`, and read the diff."""
    text = "\n".join(replay(arm(name, bots=None), 0, 0)) + "\n"
    path = Path(__file__).parent / "playthroughs" / f"{name}.txt"
    if request.config.getoption("--record"):
        path.write_text(text, encoding="utf-8")
    assert text == path.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", SECRETIVE)
def test_no_bot_changes_its_choice_when_what_it_cannot_see_is_changed(name):
    rng, changed = new_rng(), 0
    for bot in bots_for(installed_game(name)):
        plan = arm(name, bots={"mcts": "mcts:sims=15", "learned": "learned:effort=0.002"}.get(bot, bot)).plan
        real, other = Session(plan, 0), Session(plan, 0)
        for game in range(2):
            real.begin(game)
            other.begin(game)
            for s in states_until_the_end(real):
                copy(other.state, real.determinize(real.view(s.player), s.player, rng))
                changed += other.state._bytes != s._bytes
                action = real.decide()
                assert (other.decide(), other.weights()) == (action, real.weights())
                copy(other.state, s)
                real.advance(action)
                other.advance(action)
    assert changed > 50


def states_until_the_end(session, most=150):
    for _ in range(most):
        if session.state.player >= 0:
            yield session.state


@pytest.mark.parametrize("name", GAMES)
def test_a_person_can_play_a_whole_game(name):
    asked = []
    session = arm(name, bots=None, rules={"max_actions": 300})
    lines = list(replay(session, 0, 0, seat=0, ask=lambda choices: asked.append(choices) or 0))
    assert asked
    assert all(len(set(choices)) == len(choices) for choices in asked), "two actions have the same words"
    assert "actions, in round" in lines[-1]


@pytest.mark.parametrize("path", sorted((ROOT / "configs").glob("*/*.toml")), ids=lambda p: f"{p.parent.name}/{p.stem}")
def test_each_shipped_variant_plays(path):
    figures = metrics(path, 40)
    assert sum(figure.value for name, figure in figures.items() if name.startswith("end.")) == pytest.approx(1)
    assert figures["length.actions"].value > 0
