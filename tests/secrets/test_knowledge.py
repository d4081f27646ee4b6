"""A bot knows all that its seat has seen or been told, and nothing else."""

from collections import Counter

import pytest

import sim
from sim.backends.base import readable
from tests.helpers import FIXTURES, GAUNTLET, near, new_rng, position, states
from tests.secrets.puzzles import PUZZLES

SECRETS = FIXTURES / "secrets"
LOOKING_AHEAD = ["greedy:samples=40", "mcts:sims=300"]


def wins(path, bots, seat=2, games=1500, **options):
    return sim.run(path, bots=bots, rotate=False, games=games, **options).metrics[f"win.seat.{seat}"]


@pytest.mark.parametrize("name", PUZZLES)
def test_a_search_wins_as_often_as_its_knowledge_allows(folder, name):
    path = PUZZLES[name].write(folder)
    for bot in LOOKING_AHEAD:
        assert near(wins(path, ["random", bot]), PUZZLES[name].share), bot


@pytest.mark.parametrize(
    "name",
    ["a card put back on the deck", "a member of an enum, seen and since wiped", "two cups that are swapped or not"],
)
def test_so_does_the_learned_bot(folder, name):
    found = wins(PUZZLES[name].write(folder), ["random", "learned:effort=0.02"])
    assert found.value == pytest.approx(PUZZLES[name].share, abs=0.05)


@pytest.mark.parametrize(
    ("game", "seat", "share"),
    [
        ("burn", 2, 1 / 4),
        ("none_secret", 2, 1 / 2),
        ("alias_secret", 2, 1),
        ("secret_in_init", 1, 1 / 2),
        ("known_top", 1, 1),
        ("team_secret", 1, 1),
    ],
)
def test_each_game_that_once_leaked_or_forgot_has_its_true_value(game, seat, share):
    for bot in ("greedy", "mcts:sims=30", "learned:effort=0.03" if share == 1 else "learned:effort=0.005"):
        found = wins(SECRETS / f"{game}.py", ["random", bot] if seat == 2 else bot, seat)
        assert found.value == pytest.approx(share, abs=0.04), bot


@pytest.mark.parametrize("wait", [0, 50])
def test_a_secret_bid_is_not_told_however_late_it_comes(wait):
    assert near(wins(SECRETS / "late_bid.py", "random,listener", set={"wait": wait}), 1 / 3)


def guesses(session, games):
    """Each seat's, at every position."""
    rng = new_rng()
    for game in range(games):
        session.begin(game)
        for step, s in enumerate(states(session, 120)):
            if s.player >= 0:
                seat = (step + game) % session.rules.players
                yield seat, readable(s)[0], readable(session.determinize(session.view(seat), seat, rng))[0]


def names(cards):
    return Counter(card.name for card in cards)


def test_a_blind_draw_is_told_even_if_taking_the_card_on_offer_would_have_left_the_same_table():
    games = "".join(sim.replay(SECRETS / "market.py", number, bots="random", seat=2) for number in range(20))
    assert games.count("seat 1: draw") + games.count("seat 1: take") == 60


def test_in_hearts_a_guess_keeps_each_void_and_each_card_passed_without_being_told_to(folder):
    text = (GAUNTLET / "hearts.py").read_text().replace('Annotated[dict[int, list[Card]], Shown("hand")]', "dict")
    text = text.replace("giver.gave[left] = giver.passing", "pass").replace('secret=["pass"],', "")
    (folder / "hearts.py").write_text(text)
    (folder / "hearts.csv").write_bytes((GAUNTLET / "hearts.csv").read_bytes())
    passed, voids, differ = {}, 0, 0
    for seat, true, guess in guesses(position(folder / "hearts.py", mode=None), 8):
        passed |= {at: names(p.passing) for at, p in enumerate(true.seats) if true.passing}
        assert names(card for p in guess.seats for card in p.hand + p.passing + p.played).total() == 52
        assert len(names(card for p in guess.seats for card in p.hand + p.passing + p.played)) == 52
        for p in guess.seats:
            assert not {card.suit for card in p.hand} & p.out_of
            voids += len(p.out_of)
        left = guess.seats[(seat + 1) % 4]
        assert true.passing or passed[seat] <= names(left.hand + left.played)
        differ += names(left.hand) != names(true.seats[(seat + 1) % 4].hand)
    assert voids > 200
    assert differ > 400


def test_in_gems_a_guess_keeps_each_card_to_its_tier():
    blind = 0
    for _, true, guess in guesses(position(GAUNTLET / "gems.py", mode=None), 4):
        assert [{card.tier for card in deck} - {tier + 1} for tier, deck in enumerate(guess.decks)] == [set()] * 3
        unseen = [
            [*(c for deck in s.decks for c in deck), *(c for p in s.seats for c in p.reserved_blind)]
            for s in (true, guess)
        ]
        assert names(unseen[0]) == names(unseen[1])
        blind += sum(len(p.reserved_blind) for p in true.seats)
    assert blind > 100


def test_a_game_from_a_position_keeps_its_decks_apart():
    start = sim.Position(SECRETS / "tiered_decks.py", seen_by=0)
    start.apply(("keep", 0))
    start.apply(("keep", 1))
    assert sim.run(start, bots="greedy", games=300).metrics["stalls"].value == 0
