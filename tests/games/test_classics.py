"""Games with exact answers."""

from functools import cache

import pytest

from sim import InputError, copy
from tests.helpers import FIXTURES, KUHN, ROOT, arm, metrics, near, position


def walk(session, depth):
    """From the table's position: the number of move sequences of this length, and of endings by winners' bits."""
    pairs = [(session.new_state(), session.new_state()) for _ in range(depth + 1)]
    apply, rng = session.code.apply, session.match.live[0].streams.chance

    @cache
    def count(data, depth):
        s, after = pairs[depth]
        s._bytes[:] = data
        if s.player < 0 or depth == 0:
            return depth == 0, *(s.player < 0 and s.winners == bits for bits in range(3))
        totals = []
        for action in session.legal(s):
            copy(after, s)
            apply(after, session.rules, action, rng)
            totals.append(count(bytes(after._bytes), depth - 1))
        return tuple(map(sum, zip(*totals)))

    return count(bytes(session.state._bytes), depth)


def test_the_whole_tree_of_tictactoe():
    assert walk(position("tictactoe", mode=None), 10)[1:] == (46_080, 131_184, 77_904)


def test_random_tictactoe():
    figures = metrics("tictactoe", 2_000_000)
    exact = {"win.seat.1": 737 / 1260, "win.seat.2": 121 / 420, "end.none": 8 / 63, "length.actions": 3203 / 420}
    assert all(near(figures[name], truth) for name, truth in exact.items())


def test_tictactoe_takes_under_sixty_lines():
    assert len((ROOT / "sim/games/classics/tictactoe.py").read_text().splitlines()) < 60


@pytest.mark.parametrize(("depth", "sequences"), [(1, 7), (6, 117_649), (7, 823_536), (8, 5_673_234)])
def test_the_move_sequences_of_connect4(depth, sequences):
    assert walk(position("connect4", mode=None), depth)[0] == sequences


def test_random_connect4():
    figures = metrics("connect4", 4_000_000)
    for name, sampled, error in (
        ("win.seat.1", 0.5554, 5e-4),
        ("end.none", 0.00259, 5e-5),
        ("length.actions", 21.315, 7e-3),
    ):
        assert figures[name].low - error <= sampled <= figures[name].high + error


@pytest.mark.parametrize(("rows", "columns", "line"), [(7, 8, 5), (3, 16, 3), (31, 2, 4), (1, 32, 3), (63, 1, 2)])
def test_connect4_on_other_boards_agrees_with_a_search_of_the_grid(rows, columns, line):
    for game in range(30):
        session, grid = (
            position("connect4", rules={"rows": rows, "columns": columns, "line": line}, game=game, mode=None),
            {},
        )
        while session.state.player >= 0:
            player, column = session.state.player, session.decide()
            grid[column, sum(x == column for x, _ in grid)] = player
            session.advance(column)
            ways = (1, 0), (0, 1), (1, 1), (1, -1)
            won = any(
                all(grid.get((x + n * dx, y + n * dy)) == player for n in range(line))
                for x, y in grid
                for dx, dy in ways
            )
            assert (session.state.winners, session.state.player < 0) == (
                won << player,
                won or len(grid) == rows * columns,
            )


def test_a_connect4_board_must_fit_64_bits():
    with pytest.raises(InputError, match="at most 64"):
        arm("connect4", rules={"rows": 8, "columns": 8})


@pytest.mark.parametrize(
    ("first", "second", "exact"), [(20, 20, 0.534698), (25, 25, 0.529756), (20, 25, 0.520034), (25, 20, 0.543482)]
)
def test_pig(first, second, exact):
    figures = metrics("pig", 500_000, bots=f"hold:at={first},hold:at={second}", rotate=False)
    assert near(figures["win.seat.1"], exact)


def test_chutes_and_ladders_written_outside_the_package():
    chutes = FIXTURES / "chutes.py"
    assert near(metrics(chutes, 500_000)["length.rounds"], 39.2251)
    assert near(metrics(chutes, 500_000, set={"overshoot_wins": True})["length.actions"], 35.8349)
    assert near(metrics(chutes, 500_000, players=2)["win.seat.1"], 0.507912)


def test_kuhn_poker_written_outside_the_package():
    assert near(metrics(KUHN, 1_000_000)["chips"], 1 / 8)
