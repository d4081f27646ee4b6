"""The sentence on which bot is best agrees with the interval beside it, and asks for what would settle it."""

import pytest

import sim


def sentence(bots, games):
    (text,) = [each.text for each in sim.run("pig", bots=bots, games=games).findings if each.kind == "best_bot"]
    return text


@pytest.mark.parametrize(
    ("games", "verdict"), [(30, "No bot is clearly best"), (100, "hold seems best"), (1000, "hold does best")]
)
def test_the_verdict_firms_with_the_games(games, verdict):
    text = sentence("hold,hold:at=12", games)
    assert text.startswith(verdict) and ("games would settle it" in text) == (games < 1000)


def test_more_games_are_not_asked_for_where_the_doubt_is_the_trainings():
    text = sentence("learned:effort=0.004:seed=2,hold", 20_000)
    assert "more `effort`" in text and "games would settle it" not in text
