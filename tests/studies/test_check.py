"""Each planted fault is named, with a game that replays it."""

import shlex

import pytest

import sim
from tests.helpers import FIXTURES, KUHN, game_file

SECRET = """def start(s, rules, rng): s.card = rng.roll(3)
def hide(s, rules, seat): s.card = 0
def refill(s, rules, seat, rng): """
HIDDEN = {"fields": "card: I8", "more": "setup=start, hide=hide, refill=refill"}
KINDS = "import enum\nclass Kind(enum.IntEnum):\n    STEP = 0\n    JUMP = 1"
CARDS = (
    "CARDS = Measure('uses.card', 'Cards', ['ace', 'joker'])\ndef record(s, rules, tally): tally.note_one_of(CARDS, 0)"
)


@pytest.mark.parametrize(
    ("kind", "parts"),
    [
        ("never_ends", {"apply": "action = 0"}),
        ("never_ends", {"apply": "while s.score[0] == 4: s.round = 1"}),
        ("no_action", {"legal": "moves.add(1, when=s.score[s.player] != 5)"}),
        ("duplicate_action", {"legal": "moves.add(1)\nmoves.add(1, when=s.score[0] == 3)"}),
        ("field_overflow", {"fields": "pot: I8", "apply": "s.pot += 9 * action"}),
        ("move_overflow", {"legal": "for n in range(60 + s.score[0]): moves.add(n % 3)"}),
        ("index_out_of_range", {"apply": "s.score[s.score[0] // 4] += 0"}),
        ("hidden_information", HIDDEN | {"top": SECRET + "s.card, s.score[0] = rng.roll(3), 0"}),
        ("hidden_information", HIDDEN | {"top": SECRET + "pass"}),
        ("hidden_information", HIDDEN | {"top": SECRET + "s.card = rng.roll(9)"}),
        ("hidden_information", HIDDEN | {"top": SECRET + "s.card = rng.roll(3)", "legal": "moves.add(s.card)"}),
        ("compiled_differs", {"fields": "pot: int", "apply": "s.pot = action * 3**39 * 7 % 1009"}),
        ("rule_edge", {"apply": "s.round += 1 // (rules.goal - 1)"}),
        ("never_used", {"top": KINDS, "more": "kinds=Kind"}),
        ("never_used", {"top": CARDS, "more": "measures=[CARDS], record=record"}),
        ("changed_state", {"fields": "calls: int", "legal": "s.calls += 1\nmoves.add(1)"}),
        ("sampler", {"top": "def sample(s, rules, rng): return 1", "more": "sample=sample"}),
        ("text", {"top": "def show(s, rules): return s.missing", "more": "show=show"}),
    ],
)
def test_a_planted_fault_is_named(folder, cli, brief_crosscheck, kind, parts):
    done = cli("check", game_file(folder, **parts), "--json", "--games", 300)
    faults = [finding for finding in done.json()["findings"] if finding["fault"]]
    assert (done.status, {fault["kind"] for fault in faults}) == (1, {kind})
    crashes = "failed:" in faults[0]["text"]
    assert cli(*shlex.split(faults[0]["example"])[1:]).status == (4 if crashes else 0)


def test_sound_games_pass(folder):
    fair = game_file(folder, **HIDDEN, top=SECRET + "s.card = rng.roll(3)")
    for path in (fair, KUHN, FIXTURES / "chutes.py", FIXTURES / "market.py"):
        assert sim.check(path, games=300).findings == []


def test_a_refill_that_deals_a_card_twice_is_found(folder, brief_crosscheck):
    text = KUHN.read_text().replace("= other_card(s.cards[seat], rng)", "= rng.below(3)")
    (folder / "kuhn.py").write_text(text)
    assert [finding.kind for finding in sim.check("kuhn.py").findings] == ["hidden_information"]


@pytest.mark.parametrize("fields", ["dice: list[int]", "pass"])
def test_a_pass_that_is_almost_never_needed_is_no_fault(cli, folder, brief_crosscheck, fields):
    parts = {
        "dice: list[int]": {
            "legal": "moves.add(('take', 1))\nmoves.add(('pass', 0), when=s.round > 99)",
            "apply": "action = 1",
        },
        "pass": {"top": "import enum\nKind = enum.IntEnum('Kind', 'TAKE PASS', start=0)", "more": "kinds=Kind"},
    }
    done = cli("check", game_file(folder, fields=fields, **parts[fields]), "--no-report")
    assert (done.status, "warning [never_used]" in done.out) == (0, True)
    assert ("but read the warning" in done.out, "Sound" in done.out) == (True, False)


@pytest.mark.parametrize(
    ("parts", "said"),
    [
        ({}, "compiled as numbers and arrays"),
        ({"fields": "hand: list[int]"}, "because State.hand is a list."),
        ({"apply": "action = sorted([action])[0]"}, "game.py, line 12: "),
    ],
)
def test_it_says_which_compiler_a_game_gets_and_why(folder, brief_crosscheck, parts, said):
    assert said in sim.check(game_file(folder, **parts), games=50).notes[-1]


def test_a_show_that_fails_only_on_a_view_is_told_with_its_line_and_the_seat(folder, brief_crosscheck):
    top = "def show(s, rules):\n    return str(s.gold + 1)"
    path = game_file(folder, top=top, fields="gold: Hidden[int]", more="show=show")
    (fault,) = [finding.text for finding in sim.check(path, games=20).findings if finding.fault]
    assert f"{path}, line 5)" in fault and "add --seat" in fault
