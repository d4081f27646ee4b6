"""The learned bot plays each kind of game well, with nothing written for it."""

import pytest

import sim
from benchmarks.exploitability import exploitability
from tests.helpers import COIN, FIXTURES, SMUGGLER, arm, game_file, later, metrics, near, one_training, position

QUICK = "learned:effort=0.01"

DAWDLE = {
    "legal": "moves.add(10, when=s.player == 0)\nfor way in range(9): moves.add(20 + way)",
    "apply": "if action >= 20:\n    s.player = 1 - s.player\n    return",
}


def test_it_mixes_a_secret_choice_as_best_play_does():
    figures = metrics(SMUGGLER, 100_000, bots="learned:effort=0.05")
    assert figures["win.seat.1"].value == pytest.approx(1 / 3, abs=0.015)
    assert figures["uses.road"].value == pytest.approx(1 / 3, abs=0.05)
    assert figures["uses.watch_road"].value == pytest.approx(2 / 3, abs=0.05)


def test_it_bluffs_in_kuhn_poker_and_can_hardly_be_exploited():
    assert exploitability("kuhn", "learned:effort=0.15") < 0.04  # uniform play gives 0.46


def test_it_beats_holding_at_twenty_in_pig():
    assert one_training("pig", 100_000, bots="learned:effort=0.15,hold").low > 0.51


def test_it_improves_on_a_heuristic():
    learned = "learned:effort=0.02"
    assert metrics("blalil", 3000, bots=[learned, "heuristic", "heuristic"])[f"win.bot.{learned}"].low > 1 / 3


def test_it_cooperates_with_its_team(folder):
    top = "import enum\nclass Team(enum.IntEnum):\n    CREW = 0"
    apply = "s.steps += 1\ns.right += action == 1 + s.steps % 2\nif s.steps == 6:\n    s.player = OVER\n"
    apply += "    if s.right == 6: declare_team_winner(s, Team.CREW)\n    return"
    path = game_file(folder, top=top, fields="steps: I8\nright: I8", apply=apply, more="teams=Team")
    assert metrics(path, 2000, bots=QUICK)["win.team.crew"].low > 0.97  # at random, 1 in 64


def solo(folder, more=""):
    """Win by saying whether a wide number has an odd count of bits, which no small network can tell."""
    top = "def setup(s, rules, rng):\n    s.number = rng.below(1 << 40)\n    s.drift = rng.fraction()\n"
    top += "def features(s, rules, values):\n    values[5] = s.number.bit_count() % 2"
    apply = later("s.said - 1 == s.number.bit_count() % 2")
    more = f"players=(1, 1), setup=setup, {more}"
    return game_file(folder, top=top, fields="number: int\ndrift: float\nsaid: I8", apply=apply, more=more)


def test_an_author_can_declare_features_that_it_could_not_find(folder):
    assert near(metrics(solo(folder), 4000, bots=QUICK)["win.seat.1"], 0.5)
    assert metrics(solo(folder, "features=features"), 4000, bots=QUICK)["win.seat.1"].low > 0.97


def test_it_reads_fractions_and_sets_of_bits(folder):
    top = "def setup(s, rules, rng):\n    s.flags = -1 - rng.below(1 << 40)\n    s.drift = rng.fraction() - 0.5"
    apply = later("s.said - 1 == (s.flags >> 33 & 1 == 1 and s.drift > 0)")
    path = game_file(
        folder, top=top, fields="flags: int\ndrift: float\nsaid: I8", apply=apply, more="players=(1, 1), setup=setup"
    )
    assert metrics(path, 4000, bots="learned:effort=0.02")["win.seat.1"].low > 0.93  # a blind guess gets 0.75


def test_a_game_without_choices_needs_no_training():
    assert near(metrics(COIN, 4000, bots="learned")["win.seat.1"], 0.5)
    assert sim.train(COIN, games=50).findings[0].kind == "no_choices"


@pytest.mark.parametrize("bot", ["mcts", "mcts:sims=1", QUICK])
def test_a_win_in_hand_is_taken_at_once(folder, bot):
    assert metrics(game_file(folder, **DAWDLE), 200, bots=bot)["length.actions"].value == 1


def test_a_likely_win_is_not_taken_for_a_win_in_hand(folder):
    """One action wins at once two times in three, and else loses. The other wins for sure, a turn later."""
    apply = "if action == 1:\n    declare_winner(s, int(rng.below(3) == 0))\n    return\n"
    apply += "if s.score[0]:\n    declare_winner(s, 0)\n    return"
    path = game_file(folder, legal="moves.add(1, when=s.player == 0)\nmoves.add(2)", apply=apply)
    assert metrics(path, 500, bots="mcts")["win.seat.1"].value == 1


def test_the_network_makes_the_search_stronger():
    guided = "mcts:guide=learned:effort=0.05:sims=50"
    assert one_training("connect4", 600, bots=f"{guided},mcts:sims=50").low > 0.5


def test_a_search_with_the_network_plays_a_game_with_secrets_and_a_heuristic():
    guided = "mcts:guide=learned:effort=0.002:sims=8"
    assert one_training("jim", 24, bots=f"{guided},random").low > 0.6


@pytest.mark.parametrize(("game", "bot"), [("jim", QUICK), ("pig", "mcts:guide=learned:effort=0.01:sims=5")])
def test_plain_python_gives_the_very_same_chances(game, bot):
    """NumPy does each operation on its own, so this shows that the compiler fuses and reorders none."""
    compiled, plain = (position(game, bots=bot, mode=mode) for mode in (None, "plain"))
    for _ in range(25):
        action = compiled.decide()
        assert (plain.decide(), plain.weights()) == (action, compiled.weights())
        compiled.advance(action)
        plain.advance(action)


def test_it_gives_up_a_forbidden_action_and_is_not_trained_again_for_that():
    assert metrics("jim", 100, bots=f"{QUICK}:forbid=rotate")["uses.rotate"].value == 0
    assert arm("jim", bots=f"{QUICK}:forbid=rotate").plan.models[0].key == arm("jim", bots=QUICK).plan.models[0].key


def test_a_bot_of_the_games_own_cannot_be_called_learned(folder):
    path = game_file(folder)
    path.write_text(
        path.read_text() + "def one(s, rules, me, moves, rng): return 1\nB = Bot(name='learned', choose=one)"
    )
    with pytest.raises(sim.InputError, match="give yours another name"):
        sim.run(path, games=10)


def test_a_small_game_without_chance_is_solved_in_seconds():
    nim = FIXTURES / "defaults" / "nim.py"
    assert metrics(nim, 2000, bots="learned")["win.seat.1"].value == 1
    assert sim.train(nim, games=10, bots="random").training.decisions < 1e6  # a large game may have 24 million
