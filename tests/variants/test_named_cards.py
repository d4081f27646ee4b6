"""Cards and kinds of action are known exactly, by their names."""

import pytest

import sim
from sim.backends.base import readable
from sim.engine.session import Session
from tests.helpers import arm, game_file

POOL = """class Card(Row):
    name: str = column("What it is called")
    needs: int = column("The round from which it is offered", 0, 99)
class Rules(Rules):
    cards: tuple[Card, ...] = sheet("pool.csv", "The pool", most=1000)
from dataclasses import dataclass
@dataclass(frozen=True)
class Play:
    card: Card
    lane: int
@dataclass(frozen=True)
class Copy:
    card: Card
    @property
    def name(self):
        return self.card.name
"""


def pool(folder, names, action, late=()):
    rows = [f"{name},{99 * (name in late)}" for name in names]
    (folder / "pool.csv").write_text("\n".join(["name,needs", *rows]))
    legal = f"for card in rules.cards:\n    moves.add({action}, when=card.needs <= s.round)"
    return game_file(folder, top=POOL, fields="log: list[int]", legal=legal, apply="action = 2")


@pytest.mark.parametrize("action", ["('play', card, 1)", "Play(card, 1)", "(card, 1)", "('play', Copy(card))"])
def test_each_of_a_thousand_cards_is_denied_alone(folder, action):
    names = [f"Card {number}" for number in range(1000)]
    kind = "move" if action.startswith("(card") else "play"
    table = arm(pool(folder, names, action), bots=f"random:forbid={kind}.card_999")
    session = Session(table.plan, 0)
    session.begin(0)
    keys = session.cards(codes := session.legal())
    assert {card_action.title: card_action.pattern.card for card_action in table.card_actions} == dict(zip(names, keys))
    assert len(set(keys)) == 1000
    session.decide()
    (denied,) = set(codes) - set(session.match.moves)
    assert "'Card 999'" in repr(readable(session.state, denied)[1])


def test_a_card_that_random_play_never_reaches_is_still_known_from_its_sheet(folder):
    path = pool(folder, ["Lemur", "Lion"], "('play', card, 1)", late=["Lion"])
    assert [
        (card_action.key, card_action.seen) for card_action in arm(path, bots="random:forbid=play.lion").card_actions
    ] == [
        ("play.lemur", True),
        ("play.lion", False),
    ]


def test_a_card_that_the_bots_are_never_offered_is_not_judged(folder):
    path = pool(folder, ["Adder", "Bison", "Lion"], "('play', card, 1)", late=["Lion"])
    result = sim.cards(path, bots="random", games=200, effort=0.01)
    assert {card.name for card in result.cards} == {"Adder", "Bison"}
    assert [each.card for each in result.findings if each.kind == "not_valued"] == ["Lion"]


def test_a_game_with_a_sheet_has_the_kinds_that_its_classes_name(folder):
    found = sim.run(pool(folder, ["Mill", "Farm"], "Play(card, 1)"), games=100).metrics
    assert (found["uses.play"].value, found["uses.other"].value) == (found["length.actions"].value, 0)
