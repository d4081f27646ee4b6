"""An author's mistake is explained at the author's own line."""

import traceback

import pytest

import sim
from tests.helpers import game_file


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("s.scoer[0] = 1", "did you mean 'score'"),
        ("s.plyer = 1", "did you mean 'player'"),
        ("x = rules.gaol", "did you mean 'goal'"),
        ("s.score[0] = action / 2", "divide with //"),
        ("s.round = action / 2", "divide with //"),
        ("rules.goal = 3", "cannot be changed during a game"),
        ("x = random.betavariate(1, 6)", "the random module's choice, choices"),
        ("random.seed(1)", "each game has its seed"),
        ("x = missing + 1", "'missing' is not defined"),
        ("declare_winner(s)", "missing a required argument"),
        ("x = action.size", "no class here has the field 'size'"),
    ],
)
def test_what_cannot_be_compiled_gets_a_short_message(folder, line, advice):
    path = game_file(folder, top="import random", apply=line)
    with pytest.raises(sim.InputError) as error:
        sim.run(path, games=10)
    place, shown = str(error.value).split("\n")
    assert place.startswith(f"{path}, line 12: ")
    assert advice in place
    assert shown.strip() == line


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"fields": "hand: Array[int]"}, r"line 7: State.hand: it needs a length"),
        ({"top": "x = 1 / 0"}, r"line 4: ZeroDivisionError"),
        ({"top": "def broken(:"}, r"line 4: "),
        ({"more": "max_moves=5000"}, r"line 18: .*max_moves must be"),
        ({"top": "def start(s): pass", "more": "setup=start"}, r"start\(\).*too many"),
    ],
)
def test_a_wrong_declaration_is_named(folder, parts, message):
    with pytest.raises(sim.InputError, match=message):
        sim.run(game_file(folder, **parts), games=10)


def test_an_exception_in_a_late_game_gives_a_normal_traceback(folder, cli):
    path = game_file(folder, apply="if rng.below(3_000_000) == 0: raise KeyError(f'card {action}')")
    with pytest.raises(sim.PlayError) as error:
        sim.run(path, games="20M")
    frame = traceback.extract_tb(error.value.__cause__.__traceback__)[-1]
    assert (type(error.value.__cause__), frame.filename, frame.lineno) == (KeyError, str(path), 12)
    assert error.value.game > 10_000
    assert sim.run(path, games=error.value.game).arms[0].games == error.value.game
    done = cli("replay", path, "--game", error.value.game)
    assert done.status == 4
    assert "Traceback" in done.err
    assert "KeyError: 'card" in done.err


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"apply": "s.score[action] = 0"}, "IndexError: index 2 is outside an array of 2"),
        ({"apply": "s.score[action - 2] = 0"}, "IndexError: index -1"),
        ({"apply": "s.score[0] = 100 * action"}, "OverflowError: .* -128 to 127"),
        ({"apply": "s.round = 5 // (action - 1)"}, "ZeroDivisionError"),
        ({"apply": "s.player = 5\nreturn"}, "s.player must be a seat"),
        ({"apply": "while action > 0: s.round = 1"}, "line 12: a loop ran 10,000,000 times"),
        ({"top": "BOT = Bot(name='heuristic', choose=lambda *a: 0)"}, "not among its legal"),
        ({"apply": "apply(s, rules, action, rng)"}, "RecursionError"),
        ({"apply": "s.score[0, 1] = 1"}, "list indices must be integers"),
        (
            {"top": "def cheat(s, r, me, moves, rng): moves.add(9); return 9\nB = Bot(name='heuristic', choose=cheat)"},
            "not among its legal",
        ),
    ],
)
def test_no_mistake_crashes_or_hangs_the_interpreter(folder, parts, message):
    with pytest.raises(sim.PlayError, match=message):
        sim.run(game_file(folder, **parts), games=100)


def test_the_python_that_compiles_means_what_it_does_in_plain_python(folder):
    top = """
import math, enum, typing
class Suit(enum.IntEnum):
    RED = 0
    BLUE = 5
class Card(typing.NamedTuple):
    name: str
    cost: int
CARDS = (Card("a", 3), Card("b", 300))
RAGGED = [(1,), (2, 3), ()]
def mixed(a, b=4, *, c=1):
    return a * b - c, a > b
def everything(s, n):
    spare = local_ints(3)
    spare[1] = n
    total = sum(card.cost for card in CARDS if card.cost > n) + max(len(row) for row in RAGGED) + min(spare)
    total += sum(x * n for row in RAGGED for x in row) + (n in RAGGED[1]) + (n not in [1, 7]) + len(Suit) + Suit.BLUE
    total += any(x > 1 for x in spare) + all(x for x in s.score) + -7 // n + -7 % n + round(2.5) + (-n).bit_count()
    total += int(float(n > 1) + float(n))
    product, larger = mixed(n, c=n)
    for index, (a, b) in enumerate(zip(s.score, spare)):
        total += index * a * b + divmod(total, 7)[1] + math.floor(math.sqrt(total * total + n)) + n ** 2
    return total + product + larger + (1 << 40 + n).bit_length()
"""
    path = game_file(folder, top=top, fields="total: int", apply="s.total += everything(s, action)")
    assert sim.check(path, games=50).status == "passed"
