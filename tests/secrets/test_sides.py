"""A secret role is not given away by what every seat sees, and a co-operative game is not taken for a tie."""

import pytest

import sim
from sim.engine.declarations import undeclared
from tests.helpers import arm, game_file, near

SPY = """from dataclasses import dataclass, field
from enum import IntEnum
from sim import *
Side = IntEnum("Side", "loyal spy", start=0)
@dataclass
class Guard:
    role: Private[Side]
    allies: Private[{allies}] = field(default_factory=list)
class State(BaseState):
    guards: list[Guard]
    {fields}
def play(s, rules, rng):
    roles = [Side.spy, Side.spy, Side.loyal, Side.loyal]
    rng.shuffle(roles)
    s.guards = [Guard(role) for role in [Side.loyal, *roles]]
    spies = [seat for seat, guard in enumerate(s.guards) if guard.role == Side.spy]
    {night}
    _, who = yield Ask(0, [("accuse", seat) for seat in range(1, 5)])
    for seat in spies:
        s.team[seat] = Side.spy
    declare_team_winner(s, Side.loyal if who in spies else Side.spy)
GAME = Game(name="spy", players=(5, 5), rules=BaseRules, state=State, play=play, teams=Side)
"""
TEAMS = "for seat in spies: s.team[seat] = Side.spy"
ALL_WAKE = "for seat in range(5): yield Ask(seat, ['nod', 'wink'] if seat in spies else ['sleep'], secret=True)"
TWO_QUESTIONS = """for seat in range(5):
        if seat in spies:
            yield Ask(seat, ['nod', 'wink'], secret=True)
        else:
            yield Ask(seat, ['sleep'], secret=True)"""


def spy_game(folder, night="pass", fields="", allies="list[int]"):
    path = folder / "spy.py"
    path.write_text(SPY.format(night=night, fields=fields, allies=allies))
    return path


@pytest.mark.parametrize(
    ("night", "message"),
    [
        (TEAMS, "`s.team` is set by chance"),
        (f"yield Ask(0, ['wait'])\n    {TEAMS}", "`s.team` is set by chance or by a secret"),
        (
            "for seat in spies: s.guards[seat].allies = spies[:]",
            r"the list `guards\[\].allies` is empty, and that gives",
        ),
        ("yield Ask(spies[0], ['nod', 'wink'], secret=True)", "who is asked for which secret choice, and that gives"),
        (TWO_QUESTIONS, "who is asked for which secret choice"),
    ],
)
def test_what_gives_a_role_away_is_refused(folder, night, message):
    with pytest.raises(sim.InputError, match=message):
        sim.run(spy_game(folder, night), bots="greedy", games=10)


def test_written_as_the_messages_say_a_blind_guess_is_right_half_the_time(folder):
    allies = "for seat in range(5): s.guards[seat].allies = tuple(spies) * (seat in spies)"
    path = spy_game(folder, f"{allies}\n    {ALL_WAKE}", allies="tuple[int, ...]")
    assert near(sim.run(path, bots="greedy", games=600).metrics["win.team.loyal"], 1 / 2)


@pytest.mark.parametrize(
    ("night", "fields"),
    [
        (TEAMS, "team: Public[list[int]]"),
        ("s.team[(yield Ask(0, [1, 2, 3]))] = Side.spy", ""),
        ("yield Ask(rng.below(5), ['nod', 'wink'], secret=True)", ""),
    ],
)
def test_open_teams_and_a_secret_choice_that_tells_nothing_are_played(folder, night, fields):
    assert undeclared(arm(spy_game(folder, night, fields))) == []


def test_a_team_cannot_be_declared_secret(folder):
    with pytest.raises(sim.InputError, match=r"State\.team cannot be secret"):
        sim.run(spy_game(folder, TEAMS, "team: Private[list[int]]"), bots="random", games=10)


@pytest.mark.parametrize("declared", [False, True])
def test_a_game_of_arrays_declares_open_teams_too(folder, declared):
    top = "from enum import IntEnum\nSide = IntEnum('Side', 'red blue', start=0)\n"
    top += "def setup(s, rules, rng):\n    s.team[rng.below(2)] = 1"
    fields = "team: Public[Array[I8]] = array(8)" if declared else "pass"
    path = game_file(folder, top=top, fields=fields, more="setup=setup, teams=Side")
    assert len(undeclared(arm(path))) == (not declared)


TOGETHER = """from enum import IntEnum
from sim import *
def play(s, rules, rng):
    if (yield Ask(0, ["lose", "win"])) == "win":
        {win}
GAME = Game(name="together", players=(2, 2), rules=BaseRules, state=BaseState, play=play, {more})
"""
FOR_ALL = "for seat in range(rules.players): declare_winner(s, seat)"


@pytest.mark.parametrize(
    ("win", "is_refused"),
    [
        (FOR_ALL, True),
        ("declare_winner(s, 0); declare_winner(s, 1)", True),
        (f"{FOR_ALL}\n    else:\n        declare_winner(s, 1)", False),
        ("for seat in range(rules.players):\n            if seat: declare_winner(s, seat)", False),
        ("for seat in range(rules.players): declare_winner(s, 0)", False),
    ],
)
def test_a_game_that_all_win_together_must_name_its_team(folder, win, is_refused):
    (path := folder / "together.py").write_text(TOGETHER.format(win=win, more=""))
    assert ["wins or loses together" in text for text in undeclared(arm(path))] == [True] * is_refused


def test_with_its_team_it_is_played_to_win_and_has_no_leader(folder):
    text = TOGETHER.format(win=FOR_ALL, more='teams=IntEnum("Team", "players", start=0), evaluate=evaluate')
    text = text.replace("def play(s, rules, rng):", "def evaluate(s, rules, values): pass\ndef play(s, rules, rng):")
    (path := folder / "together.py").write_text(text.replace("    if (", "    yield Ask(1, ['wait'])\n    if ("))
    result = sim.run(path, bots="greedy", games=200, tension=True)
    assert result.metrics["win.team.players"].value == 1
    assert "leads" not in " ".join(finding.text for finding in result.findings)
