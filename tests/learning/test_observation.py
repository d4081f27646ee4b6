"""What the learned bot is told: every field by name, each card's columns and relations, and what an action does."""

import pytest

import sim
from sim.backends import usage
from sim.backends.usage import Usage
from sim.engine.session import Session
from sim.learning.explanation import Explainer
from tests.helpers import FIXTURES, GAUNTLET, arm, game_file, metrics

QUICK = "learned:effort=0.003"
UNSKILLED = "learned:effort=0.001"
SHOP = """from dataclasses import dataclass
from sim import *
class Ware(Row):
    name: str = column("What it is called")
    worth: int = column("Points", 0, 20)
class Rules(BaseRules):
    wares: tuple[Ware, ...] = sheet("wares.csv", "The wares", most=40)
class State(BaseState):
    {fields}
def setup(s, rules, rng):
    s.first, s.second = rng.below(len(rules.wares)), rng.below(len(rules.wares))
def legal(s, rules, moves):
    {legal}
def apply(s, rules, action, rng):
    {apply}
    s.player = OVER
    if rng.below(20) < ware.worth:
        declare_winner(s, 0)
GAME = Game(name="shop", players=(1, 1), rules=Rules, state=State, setup=setup, legal=legal, apply=apply)
"""
SHOPS = {
    "arrays": SHOP.format(
        fields="first: int\n    second: int",
        legal="moves.add(s.first)\n    moves.add(s.second, when=s.second != s.first)",
        apply="_, row, _, _ = unpack(action)\n    ware = rules.wares[row]",
    ),
    "objects": SHOP.format(
        fields="first: int\n    second: int\n    note: str = ''",
        legal="for row in sorted({s.first, s.second}): moves.add(('buy', rules.wares[row]))",
        apply="ware = action[1]",
    ),
}

HIRE = """import enum
from collections import Counter
from typing import NamedTuple
from sim import *
Good = enum.Enum("Good", ["WOOD", "STONE"])
class Card(NamedTuple):
    name: str
    cost: tuple[Good, ...]
HUT = Card("hut", (Good.WOOD, Good.STONE, Good.WOOD, Good.WOOD))
class State(BaseState):
    goods: list[Counter]
def play(s, rules, rng):
    s.goods = [Counter({Good.WOOD: 1, Good.STONE: 2}), Counter()]
    choice = yield Ask(0, [("build", HUT), ("pass",)])
    declare_winner(s, int(choice[0] == "pass" or not s.goods[s.player]))
GAME = Game(name="hire", players=(2, 2), rules=BaseRules, state=State, play=play)
"""
OWN_DECKS = """from dataclasses import dataclass
from sim import *
@dataclass
class Player:
    deck: Hidden[list[str]]
    hand: Private[list[str]]
class State(BaseState):
    seats: list[Player]
def setup(s, rules, rng):
    s.seats = [Player(["copper", "estate", "estate"], []) for _ in range(2)]
def legal(s, rules, moves):
    moves.add("silver")
    moves.add("gold")
def apply(s, rules, action, rng):
    me = s.seats[s.player]
    me.deck.append("mine" if s.player else "forge")
    rng.shuffle(me.deck)
    me.hand.append(me.deck.pop())
    s.player = 1 - s.player
    if len(me.hand) == 3:
        declare_winner(s, 0)
GAME = Game(name="decks", rules=BaseRules, state=State, setup=setup, legal=legal, apply=apply)
"""

LANES = """from dataclasses import dataclass
from typing import NamedTuple
from sim import *
@dataclass(frozen=True)
class Card:
    name: str
class Unit(NamedTuple):
    card: Card
    health: int
OX, RAT = Card("Ox"), Card("Rat")
class State(BaseState):
    lanes: list[Unit | None]
def play(s, rules, rng):
    s.lanes = [Unit(OX, 5), None]
    lane = yield Ask(0, [1, 0])
    s.lanes[lane] = Unit(RAT, 3) if lane else Unit(OX, s.lanes[0].health - 2)
    yield Ask(1, [1, 0])
    declare_winner(s, 0)
GAME = Game(name="lanes", players=(2, 2), rules=BaseRules, state=State, play=play)
"""


def told(target, actions=0, **options):
    """The words of all that it is told at a decision, for each legal action in turn."""
    session = Session(arm(target, bots=UNSKILLED, **options).plan, 0)
    session.begin(0)
    for _ in range(actions):
        session.advance(session.decide())
    explainer = Explainer(session, session.state.player)
    session.decide()
    return [{text for text, _, _ in explainer.clues(at)} for at in range(len(session.match.moves))]


def test_it_reads_a_cell_however_far_along_a_list():
    assert metrics(FIXTURES / "defaults" / "far_cell.py", 2000, bots=QUICK)["win.seat.1"].low > 0.98


def test_it_tells_an_entry_of_zero_from_no_entry():
    assert metrics(FIXTURES / "defaults" / "zero_entry.py", 2000, bots=QUICK)["win.seat.2"].low > 0.98


def test_it_reads_a_field_however_deep(folder):
    top = "from dataclasses import dataclass\n@dataclass\nclass Box:\n    inside: list\n"
    top += "def setup(s, rules, rng):\n    s.boxes = [Box([{'gem': [Box([rng.roll(2)])]}])]"
    apply = "if s.player == 0:\n    s.said, s.player = action, 1\n    return\n"
    apply += "declare_winner(s, int(s.said != s.boxes[0].inside[0]['gem'][0].inside[0]))\nreturn"
    path = game_file(folder, top=top, fields="boxes: list[Box]\nsaid: int", apply=apply, more="setup=setup")
    assert metrics(path, 2000, bots=QUICK)["win.seat.1"].low > 0.97


@pytest.mark.parametrize("backend", SHOPS)
def test_a_stored_bot_plays_new_cards_from_their_columns_after_the_sheet_is_turned_round(folder, backend):
    def wares(worths):
        (folder / "wares.csv").write_text("name,worth\n" + "".join(f"{name},{n}\n" for name, n in worths.items()))

    (folder / "shop.py").write_text(SHOPS[backend])
    wares({f"Ware {n}": n * 7 % 20 for n in range(20)})
    sim.train("shop.py", effort=0.005, games=10, bots="random").save("out")
    wares({"Crown": 19, "Pebble": 1})
    assert metrics("shop.py", 4000, bots="out/learned.bot")["win.seat.1"].low > 0.69  # at best 72.5%, at random 50%


def test_a_stored_bot_outlives_a_new_field_if_it_is_asked_for_as_it_is(folder):
    def doors(fields, more=""):
        top = "def setup(s, rules, rng):\n    s.door = rng.roll(2)" + more
        apply = "if s.player == 0:\n    s.said, s.player = action, 1\n    return\n"
        apply += "declare_winner(s, int(s.said != s.door))\nreturn"
        return game_file(folder, top=top, fields=fields, apply=apply, more="setup=setup")

    sim.train(doors("door: int\nsaid: int"), effort=0.003, games=10, bots="random").save("out")
    edited = doors("tune: str\nsaid: int\ndoor: int", "\n    s.tune = 'reel'")  # which moves it to the other compiler
    with pytest.raises(sim.InputError, match=r"the game's code has changed.*as_is=true"):
        sim.run(edited, bots="out/learned.bot")
    result = sim.run(edited, games=1000, bots="out/learned.bot:as_is=true")
    assert result.metrics["win.seat.1"].low > 0.9
    assert "the game's code has changed" in result.warnings[0]


@pytest.mark.parametrize("prizes", ["[0, 1]", "{0: 0, 1: 1}"])
def test_a_stored_bot_is_doubted_once_a_table_of_the_code_has_changed(folder, prizes):
    def doors(table):
        return game_file(folder, top=f"PRIZES = {table}", apply="declare_winner(s, PRIZES[action % 2])\nreturn")

    sim.train(doors(prizes), effort=0.001, games=10, bots="random").save("out")
    assert not sim.run(doors(prizes + "  # as it was"), games=10, bots="out/learned.bot").warnings
    (warning,) = sim.run(doors("[1, 0]"), games=10, bots="out/learned.bot").warnings
    assert "a table has changed since it was trained" in warning


def test_seats_are_counted_from_the_one_to_move_and_a_row_of_cards_is_not():
    assert "the length of seats[me].hand is 13" in told(GAUNTLET / "hearts.py", 3)[0]
    row = told(FIXTURES / "secrets" / "false_leak.py", 1)[0]
    assert any(text.startswith("row[") for text in row)
    assert not any(text.startswith("row[me") for text in row)


def test_an_action_is_known_by_what_it_changes_in_both_backends():
    assert any("it would take seats[me].tokens[0] from 0 to 2" in each for each in told(GAUNTLET / "gems.py"))
    assert "it would take seats[me].chips from 11 to 10" in told(GAUNTLET / "caravan.py")[0]


def test_what_a_die_would_decide_and_what_every_action_would_do_are_no_effects(folder):
    apply = "s.sure += 2 + action\ns.lucky += rng.below(100) + action\ns.common += 1"
    game = game_file(folder, fields="sure: I32\nlucky: I32\ncommon: I32", apply=apply)
    effects = [text for each in told(game) for text in each if "would" in text]
    assert {"it would take sure from 0 to 3", "it would take sure from 0 to 4"} <= set(effects)
    assert not any("lucky" in text or "common" in text for text in effects)


def test_it_is_told_nothing_that_its_seat_cannot_see():
    session = Session(arm(GAUNTLET / "hearts.py", bots=UNSKILLED).plan, 0)
    session.begin(0)
    for _ in range(30):
        session.advance(session.decide())
        seat = session.state.player
        if len(session.legal()) > 1:
            me, rng = session.match.agents[seat].me, session.match.live[0].streams.seats[seat]
            choose, chances = session.match.agents[seat].choose, []
            for state in (session.state, session.twin(seat, rng)):
                session.code.legal(state, session.rules, session.match.moves)
                choose(session.view(seat, state), session.rules, me, session.match.moves, rng)
                chances.append(list(me.desk.now.shares))
            assert chances[0] == chances[1]


def test_it_is_told_which_cards_each_seat_owns_wherever_they_lie(folder):
    (folder / "decks.py").write_text(OWN_DECKS)
    owned = {text.removeprefix("owned cards") for text in told(folder / "decks.py", 2)[0] if text.startswith("owned")}
    assert {"[me] has forge", "[me] has estate", "[me+1] has mine", "[me+1] has copper"} <= owned
    assert not {"[me] has mine", "[me+1] has forge"} & owned


def test_it_is_told_what_an_action_does_to_creatures_that_are_frozen_records_in_lanes(folder):
    (folder / "lanes.py").write_text(LANES)
    summons, bolt = told(folder / "lanes.py")
    assert "it would take lanes.health from 5 to 8" in summons
    assert "it would take lanes[0].health from 5 to 3" in bolt


def test_a_replay_says_what_weighed_most():
    replay = sim.replay(FIXTURES / "defaults" / "far_cell.py", 0, bots=QUICK, explain=True)
    assert "what weighed most: track[15" in replay


def test_the_source_shows_how_each_field_is_used():
    gems, caravan = (Usage(arm(GAUNTLET / name).game) for name in ("gems.py", "caravan.py"))
    assert gems.of("seats") == usage.BY_SEAT
    assert gems.of("reserved") == usage.PILE
    assert gems.goods(["white", "points"], ["points"]).keys() == {"white"}
    assert caravan.of("holds") == usage.INDEXED | usage.NEIGHBOURS
    assert caravan.of("card") == usage.POINTER
    assert Usage(arm("jim").game).of("placed") & usage.BITS
    assert Usage(arm("millrace").game).of("turn") & usage.SEAT
    assert Usage(arm(FIXTURES / "ember" / "ember.py").game).goods(["cost"], ["mana"]) == {
        "cost": "mana",
        "mana": "mana",
    }


@pytest.mark.parametrize(
    ("hint", "index", "asked", "is_by_seat"),
    [
        ("list[list[int]]", "seat", "0", True),
        ("list[list[int]]", "at", "at", True),
        ("list[Private[list[int]]]", "at", "0", True),
        ("list[list[int]]", "at", "0", False),
    ],
)
def test_a_list_that_is_only_looped_over_can_have_an_item_for_each_seat(folder, hint, index, asked, is_by_seat):
    (folder / "piles.py").write_text(f"""from sim import *
class State(BaseState):
    piles: {hint}
def play(s, rules, rng):
    s.piles = [[], []]
    for {index}, pile in enumerate(s.piles):
        pile.append((yield Ask({asked}, [1, 2])))
GAME = Game(name="piles", players=(2, 2), rules=BaseRules, state=State, play=play)
""")
    assert bool(Usage(arm(folder / "piles.py").game).of("piles") & usage.BY_SEAT) == is_by_seat


def test_a_variable_that_is_named_like_one_of_our_functions_does_not_lead_into_our_code(folder):
    top = "def score(s, rules, seat):\n    return sum(cards for cards in s.score)"
    assert not Usage(arm(game_file(folder, top=f"from sim import *\n{top}", more="score=score")).game).of("arms")


@pytest.mark.parametrize(
    ("table", "call"),
    [
        ("{'gain': gain}", "TABLE['gain']"),
        ("[(1, partial(gain))]", "TABLE[0][1]"),
        ("{0: Effect(gain)}", "TABLE[0].run"),
    ],
)
def test_the_source_is_followed_into_a_table_of_effects(folder, table, call):
    top = "from functools import partial\nclass Effect:\n    def __init__(self, run):\n        self.run = run\n"
    top += "def gain(s):\n    s.coins[s.player] += {}\nTABLE = " + table.replace("{", "{{").replace("}", "}}")
    parts = {"fields": "coins: list[int]", "apply": f"{call}(s)"}
    old, new = (Usage(arm(game_file(folder, f"gain{n}", top=top.format(n), **parts)).game) for n in (1, 2))
    assert old.of("coins") & usage.BY_SEAT
    assert old.fingerprint != new.fingerprint


def test_a_column_that_lists_goods_is_a_cost(folder):
    (folder / "hire.py").write_text(HIRE)
    session = Session(arm(folder / "hire.py", bots=UNSKILLED).plan, 0)
    session.begin(0)
    Explainer(session, 0), session.decide()
    encoder = session.match.agents[0].me.desk.encoder
    costs = [encoder.costs[at] for at in range(encoder.cost_count)]
    assert ([cost.amount for cost in costs], costs[0].lack) == ([3, 1], 2)


def test_a_score_that_works_only_at_the_end_does_no_harm(folder):
    top = "def score(s, rules, seat):\n    return max(n for n in s.score if n >= rules.goal) - len(s.log)"
    path = game_file(folder, top=top, fields="log: list[int]", more="score=score")
    assert metrics(path, 200, bots=UNSKILLED)["score.seat.1"].value >= 10


def test_a_view_beyond_the_limit_is_refused_with_the_cause(folder):
    top = "def setup(s, rules, rng):\n    s.cells = [1] * 200_000"
    path = game_file(folder, top=top, fields="cells: list[int]", apply="s.cells[action] += 1", more="setup=setup")
    with pytest.raises((sim.InputError, sim.PlayError), match="more than the learned bot can read"):
        sim.run(path, bots=UNSKILLED)
