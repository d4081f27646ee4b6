"""The bots are as strong as the docs say, and none of them cheats."""

import pytest

import sim
from tests.helpers import FIXTURES, KUHN, arm, game_file, metrics, near, position


def test_mcts_never_loses_tictactoe_to_random_play():
    figures = metrics("tictactoe", 1000, bots="mcts:sims=5000,random")
    assert figures["win.bot.random"].value == 0
    assert figures["win.bot.mcts:sims=5000"].low > 0.9


def test_greedy_takes_a_win_when_it_has_no_evaluation():
    session = position("tictactoe", bots="greedy", mode=None)
    for cell in (0, 3, 1, 4):
        session.advance(cell)
    assert {session.decide() for _ in range(20)} == {2}


POINTS = """from sim import *
class State(BaseState):
    points: list[int]
def play(s, rules, rng):
    s.points = [0, 0]
    for turn in range(8):
        s.points[turn % 2] += yield Ask(turn % 2, [1, 2, 3])
    if s.points[0] != s.points[1]:
        declare_winner(s, s.points.index({pick}(s.points)))
def score(s, rules, seat):
    return s.points[seat]
GAME = Game(name="points", players=(2, 2), rules=BaseRules, state=State, play=play, score=score, best="{best}")
"""


@pytest.mark.parametrize(("pick", "best", "points"), [("max", "highest", 12), ("min", "lowest", 4)])
def test_greedy_plays_for_its_lead_in_score_when_it_has_no_evaluation(folder, pick, best, points):
    (folder / "points.py").write_text(POINTS.format(pick=pick, best=best))
    assert metrics("points.py", 100, bots="greedy,random", rotate=False)["score.seat.1"].value == points


@pytest.mark.parametrize("bot", ["greedy", "greedy:samples=20", "mcts:sims=30", "mcts"])
def test_no_bot_beats_the_best_response_in_kuhn_poker(bot):
    first = metrics(KUHN, 20_000, bots=f"{bot},random", rotate=False)["chips"]
    second = metrics(KUHN, 20_000, bots=f"random,{bot}", rotate=False)["chips"]
    assert first.low <= 1 / 2
    assert -second.high <= 5 / 12
    if bot == "mcts":
        assert first.low > 1 / 8
        assert -second.high > 0


def test_a_bot_that_is_shown_the_cards_does_beat_it(folder):
    """So the bound above can fail."""
    text = KUHN.read_text().replace("    hide=hide,\n    refill=refill,\n", "")
    text += "\nfrom sim import Bot\ndef peek(s, rules, me, moves, rng):\n"
    text += "    return int(s.cards[0] > s.cards[1] or s.actions == 0)\nBOT = Bot(name='peek', choose=peek)\n"
    (folder / "open.py").write_text(
        text.replace("int(s.cards[0] > s.cards[1] or s.actions == 0)", "int(s.cards[1] > s.cards[0] or s.bets[0] == 0)")
    )
    assert -metrics("open.py", 20_000, bots="random,peek", rotate=False)["chips"].high > 5 / 12


def test_mcts_cooperates_with_its_team(folder):
    top = "import enum\nclass Team(enum.IntEnum):\n    CREW = 0"
    apply = "s.steps += 1\ns.right += action == 1 + s.steps % 2\nif s.steps == 6:\n    s.player = OVER\n"
    apply += "    if s.right == 6: declare_team_winner(s, Team.CREW)\n    return"
    path = game_file(folder, top=top, fields="steps: I8\nright: I8", apply=apply, more="teams=Team")
    assert near(metrics(path, 20_000)["win.team.crew"], 1 / 64)
    searched = metrics(path, 200, bots="mcts:sims=500")
    assert searched["win.team.crew"].low > 0.9
    assert searched["win.seat.2"].value == searched["win.team.crew"].value == searched["end.win"].value


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_jim_heuristic_finishes_its_games(players):
    assert metrics("jim", 10_000, players=players)["end.win"].low > 0.99


def test_the_jim_ladder():
    def share(bot, others, games):
        return metrics("jim", games, bots=[bot, others, others])[f"win.bot.{bot}"]

    assert share("heuristic", "greedy", 1500).low > 1 / 3
    assert min(share(bot, "random", 600).low for bot in ("heuristic", "greedy")) > 0.95
    assert share("mcts", "heuristic", 90).low > 0.45


def test_a_small_search_is_no_weaker_than_the_heuristic_that_guides_it():
    """`benchmarks.strength` prints the heist's figure beside the same bound, which takes minutes."""

    def share(bot):
        return metrics(FIXTURES / "offers.py", 20_000, bots=[bot, "heuristic"])[f"win.bot.{bot}"]

    assert share("mcts:sims=24").low > 0.5 - 0.01
    assert share("mcts:sims=24:trust=0").high < 0.5 - 0.01


def test_the_agents_heuristic_beats_greedy_one_to_one():
    assert metrics("agents", 400, bots="heuristic,greedy")["win.bot.heuristic"].low > 0.5


def test_a_careful_heist_crew_takes_no_fourth_action_even_as_the_traitor():
    assert metrics("heist", 2000, bots="careful")["risky_actions"].value == 0


def test_the_jim_heuristic_blocks_a_rival_who_is_one_move_from_home():
    for bot, blocks in (("heuristic", True), ("racer", False)):
        session = position("jim", 3, bots=bot, mode=None)
        me, rival = list(session.state.seats)[:2]
        me.homes, me.placed, me.free, me.particles = 1, 1 << 3, 5, 4
        rival.homes, rival.placed, rival.free = 2, 1 << 17 | 1 << 26 | 1 << 5, 3
        session.state.seats[2].homes = 4
        session.advance(session.decide())
        assert (rival.placed >> 17 & 1 == 0) == blocks


def test_the_jim_heuristic_reads_costs_from_the_rules():
    """With a chart that pays for one token as for three, filling the generator would be a waste."""
    flat = {f"collect.{ring}": [5, 5, 5] for ring in ("outer", "middle", "inner")}
    figures = metrics("jim", 500, set=flat)
    assert figures["uses.generate"].value < 1.2 * figures["uses.collect"].value


def test_mistakes_are_a_share_of_random_actions():
    assert near(
        metrics("pig", 50_000, bots="hold:mistakes=1")["length.actions"], metrics("pig", 10**6)["length.actions"].value
    )
    shares = [
        metrics("jim", 600, bots=f"heuristic:mistakes={m},racer,racer")["win.bot.racer"].value for m in (0, 0.1, 0.5)
    ]
    assert shares == sorted(set(shares))


@pytest.mark.parametrize("bot", ["random", "heuristic", "greedy", "mcts:sims=8", "racer:mistakes=0.5"])
def test_any_bot_can_be_forbidden_a_kind_of_action(bot):
    figures = metrics(
        "jim", 20, bots=f"{bot}:forbid=rotate+pass", set={"max_rounds": 20, "rotation_price": 0, "generator_limit": 1}
    )
    assert figures["uses.rotate"].value == 0
    assert figures["uses.buy"].value > 0


def test_a_forbidden_kind_is_still_taken_when_nothing_else_is_legal():
    assert metrics("tictactoe", 10, bots="random:forbid=move")["uses.move"].value >= 5


def test_a_bot_in_a_file_of_its_own_plays_a_built_in_game(folder):
    (folder / "mine.py").write_text(
        "from sim import BaseParams, Bot, rule\nfrom sim.games.classics.pig import HOLD, ROLL\n"
        "class Params(BaseParams):\n    at: int = rule(5, 'Hold at', 1, 50)\n"
        "def choose(s, rules, me, moves, rng):\n"
        "    return HOLD if s.total >= me.at or s.score[s.player] + s.total >= rules.goal else ROLL\n"
        "BOT = Bot(name='mine', choose=choose, params=Params)\n"
    )
    assert metrics("pig", 1000, bots="mine.py:at=20")["win.seat.1"] == metrics("pig", 1000, bots="hold")["win.seat.1"]
    with pytest.raises(
        sim.InputError, match=r"mine\.py, line 6: (unknown field|no class here has the field) '(total|score)'"
    ):
        arm("jim", bots="mine.py").plan.compile()
