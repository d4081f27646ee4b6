"""Where all pick at once from a secret hand, the seat that is asked last has no edge."""

import pytest

import sim
from sim.backends.base import readable
from sim.engine.session import Session
from sim.experiments.options import Options, one_arm
from tests.helpers import near

DRAFT = """from sim import *
class State(BaseState):
    deck: Hidden[list[int]]
    hands: Private[list[list[int]]]
    chosen: Private[list[int]]
    points: list[int]
def play(s, rules, rng):
    seats = range(rules.players)
    s.deck, s.points, s.chosen = list(range(16)), [0 for _ in seats], [-1 for _ in seats]
    rng.shuffle(s.deck)
    s.hands = [[s.deck.pop() for _ in range(3)] for _ in seats]
    while s.hands[0]:
        picks = []
        for seat in seats:
            choice = yield Ask(seat, [("pick", card) for card in s.hands[seat]], secret=True)
            {keep}
        for seat in seats:
            s.hands[seat].remove(card := {kept})
            s.points[seat] += card
        s.hands = s.hands[1:] + s.hands[:1]
    for seat in seats:
        if s.points[seat] == max(s.points):
            declare_winner(s, seat)
GAME = Game(name="draft", players=(2, 3), rules=BaseRules, state=State, play=play, score=lambda s, rules, seat: s.points[seat])
"""
KEPT = [
    ("picks.append(choice)", "picks[seat][1]", 2),
    ("picks.append(choice[1])", "picks[seat]", 3),
    ("s.chosen[seat] = choice[1]", "s.chosen[seat]", 2),
]


@pytest.mark.parametrize(("keep", "kept", "players"), KEPT)
def test_greedy_wins_its_share_in_every_seat(folder, keep, kept, players):
    (folder / "draft.py").write_text(DRAFT.format(keep=keep, kept=kept))
    metrics = sim.run("draft.py", bots="greedy", players=players, games=2000).metrics
    assert all(near(metrics[f"win.seat.{seat + 1}"], 1 / players) for seat in range(players))


def test_cards_that_a_seat_is_offered_from_a_variable_are_no_leak(folder):
    turn = "top = [s.deck.pop() for _ in range(2)]; choice = yield Ask(seat, [('pick', card) for card in top])"
    text = DRAFT.format(keep="pass", kept="s.hands[seat][0]")
    (folder / "draft.py").write_text(
        text.replace('choice = yield Ask(seat, [("pick", card) for card in s.hands[seat]], secret=True)', turn).replace(
            "range(16)", "range(30)"
        )
    )
    assert not [each.text for each in sim.check("draft.py", games=30).findings if "guesses differently" in each.text]


AT_ONCE = """from sim import *
class State(BaseState):
    hands: Private[list[list[int]]]
    down: Private[list[int | None]]
    points: list[int]
def play(s, rules, rng):
    seats = range(rules.players)
    s.hands, s.points = [[0, 1, 2, 3] for _ in seats], [0 for _ in seats]
    for prize in (2, 4, 1, 3):
        s.down = [None for _ in seats]
        for seat in seats:
            s.down[seat] = yield Ask(seat, {options}, secret=True)
            {paying}
        reveal(s.down)
        for seat in seats:
            s.points[seat] += {gain}
    for seat in seats:
        if s.points[seat] == max(s.points):
            declare_winner(s, seat)
GAME = Game(name="once", players=(2, 4), rules=BaseRules, state=State, play=play)
"""
GAMES = {
    "rock, paper, scissors": (2, "range(3)", "pass", "(1, 1, 4)[s.down[seat]] * ((s.down[seat] - s.down[1 - seat]) % 3 == 1)"),
    "Goofspiel": (2, "list(s.hands[seat])", "s.hands[seat].remove(s.down[seat])", "prize * (s.down[seat] > s.down[1 - seat])"),
    "a vote": (4, "[each for each in seats if each != seat]", "pass", "prize * s.down.count(seat)"),
}  # fmt: skip


def written(folder, name):
    players, options, paying, gain = GAMES[name]
    (folder / "once.py").write_text(AT_ONCE.format(options=options, paying=paying, gain=gain))
    return players


@pytest.mark.parametrize(("name", "sims"), [("rock, paper, scissors", 200), ("a vote", 40)])
def test_a_search_wins_its_share_in_every_seat(folder, name, sims):
    players = written(folder, name)
    metrics = sim.run("once.py", bots=f"mcts:sims={sims}", players=players, games=1500).metrics
    assert all(near(metrics[f"win.seat.{seat + 1}"], 1 / players) for seat in range(players))


def test_the_last_pick_is_remembered_although_it_is_revealed_and_cleared_in_one_step(folder):
    arm = one_arm("once.py", Options(bots="greedy", players=written(folder, "Goofspiel")))
    session = Session(arm.plan, 0)
    for number in range(20):
        session.begin(number)
        for _ in range(4):
            session.advance(session.decide())
        guess = session.determinize(session.view(0), 0, session.match.live[0].streams.seats[0])
        assert sorted(readable(guess)[0].hands[1]) == readable(session.state)[0].hands[1]
