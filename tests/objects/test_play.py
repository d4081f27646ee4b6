"""A game that is written as one generator."""

import contextlib
import io
import sys
import traceback

import pytest

import sim
from sim.backends.base import Needs
from sim.cli import invoke
from sim.engine.session import Session
from sim.experiments.disagreements import departures
from tests.helpers import FIXTURES, arm, near, new_rng

EMBER, STORY = FIXTURES / "ember" / "ember.py", FIXTURES / "ember" / "ember_story.py"
TEXT = """import random
from dataclasses import dataclass
from sim import *
from random import shuffle
class State(BaseState):
    {fields}
{top}
def play(s, rules, rng):
    {body}
GAME = Game(name="story", rules=BaseRules, state=State, play=play)
"""


def story(folder, body, fields="pass", top=""):
    path = folder / "story.py"
    lines = {"fields": fields.replace("; ", "\n    "), "body": body.strip().replace("\n", "\n    ")}
    path.write_text(TEXT.format(top=top, **lines))
    return path


def naming(truth, answers="range(4)"):
    return f"\ndeclare_winner(s, int((yield Ask(1, {answers})) == {truth}))"


@pytest.mark.parametrize("bots", ["random", FIXTURES / "ember" / "ember_bots.py"])
def test_it_has_the_very_figures_of_the_same_rules_in_phases(bots):
    ours, theirs = (sim.run(path, bots=str(bots), games=400).metrics for path in (STORY, EMBER))
    for name in ("win.seat.1", "length.actions", "length.rounds", "uses.attack", "uses.react"):
        assert ours[name].value == theirs[name].value


def test_it_is_sound_and_the_generic_bots_beat_random_play():
    assert sim.check(STORY, games=20).findings == []
    for bot in ("mcts:sims=20", "learned:effort=0.005"):
        assert sim.run(STORY, bots=[bot, "random"], games=60).metrics[f"win.bot.{bot}"].low > 0.5


DECK, DEAL = "deck: Hidden[list[int]]", "s.deck = [0, 1, 2, 3]\nrng.shuffle(s.deck)\nyield Ask(0, ['wait'])\n"
CARD = "@dataclass\nclass Card:\n    rank: int"
CARDS = "s.deck = [Card(n) for n in range(4)]\nshuffle(s.deck)\nyield Ask(0, ['wait'])\n"
KNOWLEDGE = {
    "a card drawn into a variable": (1 / 4, DEAL + "card = s.deck.pop()" + naming("card"), DECK),
    "a number worked out from one": (1 / 4, DEAL + "next_up = (s.deck[0] + 1) % 4" + naming("next_up"), DECK),
    "a pile under another name": (1 / 4, DEAL + "pile = s.deck" + naming("pile[0]"), DECK),
    "a copy of a pile": (1 / 4, DEAL + "seen = {'top': s.deck[:2]}" + naming("seen['top'][0]"), DECK),
    "a card that can change": (1 / 4, CARDS + "top = s.deck[-1]" + naming("top.rank"), "deck: Hidden[list['Card']]", CARD),
    "a card in a closure": (1 / 4, DEAL + "card = s.deck.pop()\nwhich = lambda: card" + naming("which()"), DECK),
    "a deck that is only a variable": (
        1 / 3, "deck = [0, 1, 2, 3]\nrandom.shuffle(deck)\ns.up = deck.pop()" + naming("deck[0]"), "up: int"
    ),
    "a secret bid": (1 / 4, "bids = []\nbids.append((yield Ask(0, range(4), secret=True)))" + naming("bids[0]")),
    "an open bid": (1, "bid = yield Ask(0, (n for n in range(4)))\nyield Ask(0, 'ab', secret=True)" + naming("bid")),
    "a seat's own secret bid": (1, "bid = yield Ask(1, range(4), secret=True)\nyield Ask(0, 'ab')" + naming("bid")),
    "a card among a seat's options": (1, DEAL + "card = s.deck.pop()\nyield Ask(1, [('see', card)])" + naming("card"), DECK),
    "a card among its rival's options": (
        1 / 4, DEAL + "card = s.deck.pop()\nyield Ask(0, [('see', card)], secret=True)" + naming("card"), DECK
    ),
    "a card that decided a rival's options": (
        1 / 4, DEAL + "pick = yield Ask(0, [('pick', s.deck[0] + 10)], secret=True)" + naming("pick[1] - 10"), DECK
    ),
    "a role that decided them, at the first choice": (
        1 / 4, "s.role = rng.below(4)\npick = yield Ask(0, [10 * s.role], secret=True)" + naming("pick // 10"), "role: Hidden[int]"
    ),
    "the length of a loop": (
        1 / 4, "s.fuse = rng.below(4)\nfor last in range(s.fuse + 1):\n    if last == 0: said = yield Ask(1, range(4))\ndeclare_winner(s, int(said == last))",
        "fuse: Hidden[int]",
    ),
    "the length of a loop over some cards": (
        1 / 4, DEAL + "for last in [n for n in range(4) if n <= s.deck[0]]:\n    if last == 0: said = yield Ask(1, range(4))\ndeclare_winner(s, int(said == last))",
        DECK,
    ),
    "a choice that equals what its field held": (
        1 / 4, "s.signs = [0, 0]\ns.signs[0] = yield Ask(0, range(4))" + naming("s.signs[0]"), "signs: Private[list[int]]"
    ),
    "a bid of the whole purse": (
        1 / 4, "s.coins = [3, 3]\ns.coins[0] -= yield Ask(0, range(4))" + naming("s.coins[0]"), "coins: Private[list[int]]"
    ),
    "a choice that is kept secret by where it goes": (
        1 / 4, DEAL + "s.pick = yield Ask(0, [s.deck[0] + 10])" + naming("s.pick - 10"), DECK + "; pick: Hidden[int]"
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", KNOWLEDGE)
def test_a_bot_knows_of_a_variable_only_what_its_seat_has_seen(folder, name):
    share, *parts = KNOWLEDGE[name]
    for bot in ("greedy:samples=40", "mcts:sims=200"):
        found = sim.run(story(folder, *parts), bots=["random", bot], rotate=False, games=1000).metrics["win.seat.2"]
        assert near(found, share), bot


CUPS = "s.cups = [Card(0), Card(0)]\n"
TELLING = {
    "the length of a list": ("`bids` gives", "bids = []\nif (yield Ask(0, [0, 1], secret=True)): bids.append(0)" + naming("len(bids)")),
    "an object of the state": (
        "`cup` gives", CUPS + "cup = s.cups[(yield Ask(0, [0, 1], secret=True))]" + naming("(cup is s.cups[1])"), "cups: list['Card']", CARD
    ),
    "the place of the first question": (
        "Ask it in one place", "s.role = rng.below(2)\nif s.role:\n    yield Ask(1, 'ab')\nelse:\n    yield Ask(1, 'ab')", "role: Hidden[int]"
    ),
    "a list of the cards that a rival could play": (
        "`low` gives", DEAL + "low = [card for card in s.deck[:2] if card < 2]" + naming("len(low)"), DECK
    ),
    "the place of the question": (
        "Ask it in one place", DEAL + "if s.deck[0] % 2:\n    yield Ask(1, 'ab')\nelse:\n    yield Ask(1, 'ab')", DECK
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", TELLING)
def test_what_a_guess_cannot_change_is_refused_if_it_tells_a_secret(folder, name):
    message, *parts = TELLING[name]
    with pytest.raises(sim.InputError, match=message):
        sim.run(story(folder, *parts), bots="greedy", games=10)
    assert sim.run(story(folder, *parts), bots="random", games=10).arms[0].games == 10


def test_nor_does_the_learned_bot(folder):
    path = story(folder, *KNOWLEDGE["a secret bid"][1:])
    found = sim.run(path, bots=["random", "learned:effort=0.005"], rotate=False, games=1500).metrics["win.seat.2"]
    assert near(found, 1 / 4)


COUNTED_ON = {
    "a secret pick from a large deck": """s.deck = list(range(400))
rng.shuffle(s.deck)
s.hands = [[s.deck.pop() for _ in range(5)] for _ in range(2)]
for number in range(1, 5):
    s.round = number
    for seat in range(2):
        _, card = yield Ask(seat, [('keep', card) for card in s.hands[seat]], secret=True)
        s.hands[seat].remove(card)
        s.deck.insert(0, card)""",
    "coins that a hidden hand gives": """s.deck = list(range(1, 9))
s.hands = [[], []]
for number in range(1, 9):
    s.round = number
    for seat in range(2):
        s.deck, s.hands[seat] = s.deck + s.hands[seat], []
        rng.shuffle(s.deck)
        s.hands[seat].append(s.deck.pop())
        yield Ask(seat, ['count'])
        coins = s.hands[seat][0] + 2
        while coins >= 3:
            yield Ask(seat, ['buy'])
            coins -= 3""",
}


@pytest.mark.parametrize("thorough", [False, True])
@pytest.mark.parametrize("name", COUNTED_ON)
def test_a_guess_still_knows_whose_turn_and_which_round_comes_next(folder, name, thorough):
    path = story(folder, COUNTED_ON[name], "deck: Hidden[list[int]]; hands: Private[list[list[int]]]")
    session = Session(arm(path, bots="random").plan, 0, needs=Needs(memory=True, thorough=thorough))
    rng, checked = new_rng(), 0
    for number in range(30):
        session.begin(number)
        while (s := session.state).player >= 0:
            action, guess = session.decide(), session.determinize(session.view(s.player), s.player, rng)
            session.code.apply(guess, session.rules, action, rng)
            session.advance(action)
            assert (guess.player, guess.round) == (s.player, s.round)
            checked += 1
    assert checked > 200


@pytest.mark.parametrize(("keeps_samples", "share"), [(False, 1), (True, 1 / 10)])
def test_a_game_without_a_memory_guesses_a_secret_goal_from_other_games(folder, keeps_samples, share):
    path = story(folder, "s.goals = [rng.below(10), rng.below(10)]\nyield Ask(0, 'ab')", "goals: Private[list[int]]")
    session, rng, hits = Session(arm(path, bots="learned:effort=0.001").plan, 0), new_rng(), 0
    for number in range(400):
        session.code.forget(session.state, number % 20, keeps_samples)
        session.begin(number)
        guess = session.determinize(session.view(0), 0, rng)
        hits += number % 20 > 0 and session.store.read(guess)[0].goals == session.store.read(session.state)[0].goals
    assert hits / 380 == pytest.approx(share, abs=0.05)


def test_a_roll_that_no_bot_could_see_is_refused_at_its_line(folder):
    path = story(folder, "yield Ask(0, 'ab')\ndie = rng.roll(4)" + naming("die"))
    with pytest.raises(sim.InputError, match=r"story.py, line 10: `die` holds the result of chance"):
        sim.run(path, bots="greedy", games=10)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("yield 3", r"write `yield Ask"),
        ("yield Ask(2, 'ab')", "counted from 0"),
        ("yield Ask(0, [])", "has no options"),
        ("yield helper()", "yield from"),
        ("yield from helper()", "ZeroDivisionError"),
    ],
)
def test_a_mistake_is_named_at_the_authors_line(folder, line, message):
    path = story(folder, f"yield Ask(0, 'ab')\n{line}", top="def helper():\n    yield Ask(1 // 0, 'ab')")
    with pytest.raises(sim.PlayError, match=message) as error:
        sim.run(path, games=10)
    frames = traceback.extract_tb(error.value.__cause__.__traceback__)
    assert [each.lineno for each in frames if each.filename == str(path)][-1] == (8 if "from" in line else 11)


def test_a_position_is_reached_by_actions_and_dice_and_a_study_goes_on_from_it(folder):
    body = "for seat in range(2):\n    yield Ask(seat, ['roll'])\n    s.dice.append(random.randint(1, 6))"
    body += "\nyield Ask(0, ['end'])\ndeclare_winner(s, int(s.dice[1] > s.dice[0] + rules.max_rounds % 2))"
    position = sim.Position(story(folder, body, "dice: list[int]"), actions=["roll"], dice=[5])
    assert (position.state.dice, position.state.player, position.legal()) == ([5], 1, ["roll"])
    assert near(sim.run(position, games=2000, set={"max_rounds": 10}).metrics["win.seat.2"], 1 / 6)
    assert sim.run(position, games=200, set={"max_rounds": 11}).metrics["win.seat.2"].value == 0
    position.apply("roll", dice=[2])
    position.apply("end")
    assert position.winners == [0]


def test_print_is_silent_in_a_study_and_shown_in_a_replay(folder, capfd):
    path = story(folder, "print('dealing')\nchoice = yield Ask(0, ['go'])\nprint(f'{choice:>4} {0.5:.0%}')")
    sim.run(path, bots="greedy", games=10)
    assert "dealing" not in capfd.readouterr().out
    for options, shown in (([], 1), (["--plain"], 1), (["--seat", "2"], 0)):
        with contextlib.redirect_stdout(out := io.StringIO()):
            invoke(["replay", str(path), "--bots", "random", *options])
        assert [out.getvalue().count(text) for text in ("dealing", "  go 50%")] == [shown] * 2


def test_a_bot_compiles_none_of_the_story_but_can_keep_a_generator_of_its_own(folder):
    top = (
        "def bidding(seat):\n    return (yield Ask(seat, [1, 2, 3]))\n"
        "def upward(moves):\n    yield from sorted(moves, key=lambda move: -move)\n"
        "def choose(view, rules, me, moves, rng):\n    kept = [upward(moves)]\n    return next(kept[0])\n"
        "HIGH = Bot(name='high', choose=choose)"
    )
    path = story(folder, "bid = yield from bidding(0)\ndeclare_winner(s, int(bid != 3))", top=top)
    names = " ".join(arm(path, bots="high").plan.agents[0].unit.program.symbols.values())
    assert "upward" in names and "bidding" not in names and ".play" not in names
    assert sim.run(path, bots="high", games=20).metrics["win.seat.1"].value == 1


def test_two_bots_are_compared_by_the_kinds_that_an_ask_offers(folder):
    top = "".join(
        f"def {name}(view, rules, me, moves, rng): return moves[{at}]\n{name.upper()} = Bot(name='{name}', choose={name})\n"
        for at, name in enumerate(("meek", "bold"))
    )
    path = story(folder, "yield Ask(0, ['pass', ('bid', 2)])\ndeclare_winner(s, 0)", top=top)
    (found,) = departures(arm(path, bots="bold"), arm(path, bots="meek"), 0, 10)
    assert (found.theirs, found.ours, found.share.value) == ("pass", "bid", 1)


def test_the_random_module_draws_from_the_deal(folder):
    body = (
        "yield Ask(0, ['go'])\nweather = random.choices('ab', [3, 1])[0]\nhand = rng.sample(range(4), 2)\n"
        "wins = weather == 'a' and 0 in hand and random.random() < 0.8 and random.randrange(2, 9, 3) > 2\n"
        "declare_winner(s, int(wins and random.gauss(1, 2) > 1 and rng.uniform(2, 4) > 2.5))"
    )
    first, again = (sim.run(story(folder, body), games=20_000, threads=n).metrics["win.seat.2"] for n in (1, 2))
    assert first == again
    assert near(first, 3 / 4 * 1 / 2 * 0.8 * 2 / 3 * 1 / 2 * 3 / 4)


def test_a_game_that_sets_its_round_is_not_given_more(folder):
    path = story(folder, "for s.round in range(1, 4):\n    for seat in (0, 1, 0):\n        yield Ask(seat, 'ab')")
    assert sim.run(path, games=10).metrics["length.rounds"].value == 3


def test_a_position_with_a_secret_in_a_variable_is_refused_to_a_search(folder):
    path = story(folder, DEAL + "pile, card = s.deck, s.deck.pop()" + naming("card + 0 * len(pile)"), DECK)
    assert near(sim.run(sim.Position(path), bots="greedy", games=400).metrics["win.seat.2"], 1 / 4)
    position = sim.Position(path, actions=["wait"])
    sim.run(position, bots="random", games=10)
    with pytest.raises(sim.InputError, match=r"^\S*story.py, line 12: `card` may hold a secret[^`]*$"):
        sim.run(position, bots="greedy", games=10)


def test_a_debugger_stops_at_the_authors_lines_and_sees_its_variables(folder):
    path, seen = story(folder, "pot = 5\nbid = yield Ask(0, [2])\npot += bid\ndeclare_winner(s, 0)"), {}

    def watch(frame, event, arg):
        if frame.f_code.co_filename == str(path) and frame.f_code.co_name == "play":
            seen[frame.f_lineno] = frame.f_locals.get("pot")
            return watch

    sys.settrace(watch)
    try:
        invoke(["replay", str(path), "--bots", "random", "--plain"])
    finally:
        sys.settrace(None)
    assert (seen[11], seen[12]) == (5, 7)


def test_what_stays_refused_is_named_at_the_authors_line_alone(folder):
    with pytest.raises(sim.InputError, match=r"^\S*story.py, line 12: `finally` cannot have a `yield`.*\n.*$"):
        sim.run(story(folder, "try:\n    pass\nfinally:\n    yield Ask(0, 'ab')"))
