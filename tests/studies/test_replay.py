import io
import re

import polars as pl
import pytest

import sim
from tests.helpers import FIXTURES, game_file


def test_any_game_of_a_run_replays_from_its_number(folder):
    options = {"players": 3, "bots": "heuristic,greedy,racer", "seed": 5, "set": {"stock": 4}}
    sim.run("jim", games=60, rows="games.parquet", **options)
    for row in pl.read_parquet("games.parquet")[[0, 31, 59]].iter_rows(named=True):
        winner = next(seat for seat in (1, 2, 3) if row[f"won.seat.{seat}"])
        last = sim.replay("jim", row["game"], **options).splitlines()[-1]
        assert last == f"Seat {winner} wins, after {row['actions']} actions, in round {row['rounds']}."


def test_pick_finds_the_game_that_it_names(cli):
    sim.run("pig", games=500, rows="games.parquet")
    actions = pl.read_parquet("games.parquet")["actions"]
    for pick, length in (("longest", actions.max()), ("shortest", actions.min()), ("typical", actions.sort()[249])):
        assert f"after {length} actions" in cli("replay", "pig", "--pick", pick, "--games", 500).out
    assert "Timeout after" in cli("replay", "jim", "--pick", "timeout", "--bots", "random", "--games", 9).out
    assert (
        "Deadlock after" in cli("replay", "jim", "--pick", "deadlock", "--set", "generator_limit=0", "--games", 99).out
    )
    none = cli("replay", "pig", "--pick", "deadlock")
    assert none.status == 2
    assert "none of the first 10,000 games" in none.err


def test_explain_shows_the_chosen_action_on_top_and_changes_nothing():
    plain, explained = (sim.replay("jim", explain=explain).splitlines() for explain in (False, True))
    weight = re.compile(r" {6} *-?\d+\.\d{3}  ")
    assert [line for line in explained if not weight.match(line)] == plain
    first = next(at for at, line in enumerate(explained) if weight.match(line))
    weights = {weight.sub("", line): float(line.split()[0]) for line in explained[first : first + 3]}
    assert weights[explained[first - 1].split(": ")[1]] == max(weights.values())


def test_explain_shows_the_chosen_action_among_many_that_tie(folder):
    top = "def last(view, rules, me, moves, rng):\n    for at in range(20): moves.weigh(at, 0.5)\n    return moves[19]"
    top += "\nLAST = Bot(name='last', choose=last)"
    path = game_file(folder, top=top, fields="log: list[int]", legal="for n in range(1, 21): moves.add(n)")
    assert "seat 1: move 20\n           0.500  move 20\n" in sim.replay(path, bots="last", explain=True)


def test_a_seats_replay_keeps_the_secrets_on_its_last_board_too():
    market = FIXTURES / "secrets" / "market.py"
    whole, seen = (sim.replay(market, bots="random", boards="end", seat=seat) for seat in (None, 2))
    assert "unseen" not in whole
    assert "pile: [11 unseen]" in seen and "hands: [['?', '?', '?'], [" in seen


def test_plain_python_tells_the_same_story(cli):
    assert cli("replay", "pig", "--plain").out == cli("replay", "pig").out


def test_a_person_is_asked_again_after_a_mistyped_move(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("99\nmark\n\nB2\n" + "1\n" * 5))
    done = cli("play", "tictactoe")
    assert done.status == 0
    assert "'99' is not a move" in done.out
    assert "'mark' fits several moves" in done.out
    assert "seat 1: mark b2" in done.out
    assert "actions, in round" in done.out


@pytest.mark.parametrize("typed", ["q\n", ""])
def test_a_person_sees_only_their_own_secrets(cli, monkeypatch, typed):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    done = cli("play", "jim", "--seat", 2)
    seats = re.findall(r"\| seat (\d) \((.*?)\)", done.out)
    assert [(seat, home == "home hidden") for seat, home in seats] == [
        ("1", True),
        ("2", False),
        ("3", True),
        ("4", True),
    ]
    assert done.out.count("3 hidden") >= 2
    assert done.status == 0


def test_rows_are_written_as_their_files_name_says(folder):
    for name in ("games.parquet", "games.CSV"):
        sim.run("pig", games=300, rows=name)
    assert pl.read_csv("games.CSV").equals(pl.read_parquet("games.parquet"))
