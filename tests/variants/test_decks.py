import pytest

import sim
from tests.helpers import ROOT, arm, near, one_training

pytestmark = pytest.mark.usefixtures("blank_images")

BATTLER = ROOT / "examples" / "battler.py"
NAMES = ["Reed Frog", "Marsh Wasp", "Mud Crab", "Spark", "Otter Scout", "Shell Bearer", "Dart Heron", "Pond Healer"]
DEAR = ["Bog Boar", "Willow Warden", "Storm Crane", "Fen Wolf", "River Troll", "Flood", "Moss Giant", "Mire Drake"]
CHEAP = tuple(card for card in range(8) for _ in range(2))


def listed(folder, name, form="2 {}\n", names=NAMES, before="", after="", encoding="utf-8"):
    (folder / name).write_bytes((before + "".join(map(form.format, names)) + after).encode(encoding))
    return name


@pytest.mark.parametrize(
    "saved",
    [
        {},
        {"form": "2x {}\r\n", "encoding": "utf-16"},
        {"form": "{} x2  # a must\n\n", "before": "// Tuesday's list\nCreatures (14)\n"},
        {"form": " 2 × {}\n", "before": "Deck\n", "after": "\nSideboard\n2 Leviathan\n", "encoding": "cp1252"},
        {"form": "{0}\n1\t{0} (SET) 12\n", "names": [name.upper() for name in NAMES]},
    ],
)
def test_a_list_reads_the_same_however_it_was_shared(folder, saved):
    assert arm(BATTLER, decks=listed(folder, "a.txt", **saved)).decks == (CHEAP, CHEAP)


@pytest.mark.parametrize(
    ("saved", "word"),
    [
        ({"form": "{},2,\n", "before": "card,Cheap,Dear\n", "after": "Flood,,2\nTotal,16,2\n"}, "a.csv:cheap"),
        ({"form": "2;{};3\n", "before": "Qty;Name;Cost\n"}, "a.csv"),
        ({"form": "2 {},Flood\n", "before": "Cheap,Dear\n"}, "a.csv:Cheap"),
    ],
)
def test_a_column_of_a_sheet_is_a_list(folder, saved, word):
    listed(folder, "a.csv", **saved)
    assert arm(BATTLER, decks=word).decks == (CHEAP, CHEAP)


@pytest.mark.parametrize(
    ("saved", "problem"),
    [
        ({"before": "\n2 Red Frog\n"}, "a.txt, line 2: there is no card 'Red Frog'; the nearest is 'Reed Frog'"),
        ({"after": "Spark\n"}, "line 9: 3 of Spark, where a deck may have 2"),
        ({"names": NAMES[1:]}, "it lists 14 cards, where a deck has 16"),
    ],
)
def test_an_illegal_list_is_refused_at_its_line(folder, saved, problem):
    with pytest.raises(sim.InputError, match=problem):
        sim.run(BATTLER, decks=listed(folder, "a.txt", **saved))


def test_a_misspelt_first_card_of_a_sheet_is_not_taken_for_its_header(folder):
    listed(folder, "a.csv", "{},2E+00\n", NAMES[1:], "card,Cheap\nRed Frog,2\n")
    with pytest.raises(sim.InputError, match="row 2, column 'Cheap': there is no card 'Red Frog'"):
        arm(BATTLER, decks="a.csv")


def test_a_game_without_a_deck_takes_no_lists():
    with pytest.raises(sim.InputError, match="no Game\\(deck"):
        sim.run("pig", decks="random")


def test_each_deck_takes_every_seat_and_its_study_keeps_the_lists(folder):
    decks = [listed(folder, "cheap.txt"), listed(folder, "dear.txt", names=DEAR)]
    for number in (0, 1):
        steps = sim.replay(BATTLER, number, decks=decks, boards="end")
        plays = [line for line in steps.splitlines() if ": play" in line and f"eat {1 + number}" in line]
        assert plays and all(any(name in line for name in NAMES) for line in plays)
    result = sim.run(BATTLER, decks=decks, games=400, out="out")
    for name in decks:
        (folder / name).unlink()
    assert sim.run("out", games=400).metrics["win.bot.cheap"] == result.metrics["win.bot.cheap"]


def test_more_decks_than_seats_give_a_table_of_match_ups(folder):
    decks = [listed(folder, "cheap.txt"), listed(folder, "dear.txt", names=DEAR)]
    result = sim.run(BATTLER, decks=[*decks, "random"], games=400)
    wins = {(each.name, each.against): each.wins for each in result.matchups}
    assert len(wins) == 6
    assert wins["cheap", "dear"] == sim.run(BATTLER, decks=decks, games=400).metrics["win.bot.cheap"]
    assert list(result.plots()) == ["matchups"]


GUESSING = """from sim import *
NAMES = ["Rock", "Paper", "Scissors", "Well"]
DECK = Deck(lambda rules: NAMES, size=2, copies=2)
class Rules(BaseRules):
    whose: int = rule(0, "The seat whose card is guessed", 0, 1)
    shuffled: bool = rule(True, "Whether the decks are shuffled")
class State(BaseState):
    decks: list[Hidden[list[str]]]
def play(s, rules, rng):
    s.decks = [DECK.of(seat) for seat in range(2)]
    for deck in s.decks if rules.shuffled else []:
        rng.shuffle(deck)
    _, guess = yield Ask(0, [("guess", name) for name in NAMES])
    declare_winner(s, 0 if guess == s.decks[rules.whose][0] else 1)
GAME = Game(name="guessing", players=(2, 2), rules=Rules, state=State, play=play, deck=DECK)
"""


@pytest.mark.parametrize(("bot", "shuffled"), [("greedy", True), ("greedy", False), ("learned:effort=0.04", True)])
def test_a_bot_knows_its_own_list_and_not_its_rivals(folder, bot, shuffled):
    (folder / "guessing.py").write_text(GUESSING)
    own, theirs = (
        one_training("guessing.py", 2000, bots=[bot, "random"], rotate=False, rules={"whose": n, "shuffled": shuffled})
        for n in (0, 1)
    )
    assert own.value > 0.9
    assert near(theirs, 1 / 4)
