"""Short games in which seat 2 ends by naming a card. Each has the share of the wins that seat 2's knowledge allows."""

from typing import NamedTuple

TEXT = """from dataclasses import dataclass, field
from enum import Enum
from sim import *
{top}
class State(BaseState):
    step: int
    {fields}
def setup(s, rules, rng):
    {setup}
    s.player = ACTORS[0]
ACTORS = {actors}
def legal(s, rules, moves):
    {options}
        for answer in {answers}:
            moves.add(("name", answer))
def apply(s, rules, action, rng):
    {steps}
        return declare_winner(s, int(action[1] == {truth}))
    s.step += 1
    s.player = ACTORS[s.step]
GAME = Game(name="puzzle", rules=BaseRules, state=State, setup=setup, legal=legal, apply=apply)
"""


class Puzzle(NamedTuple):
    share: float
    fields: str
    setup: str
    steps: list[tuple[int, str, str]]
    """The seat, its actions, and what the chosen `action` does."""
    answers: str
    truth: str
    top: str = ""

    def write(self, folder):
        def chain(bodies):
            return "".join(f"if s.step == {at}:\n        {body}\n    el" for at, body in enumerate(bodies)) + "se:"

        steps = self.steps or [(0, "['wait']", "pass")]
        path = folder / "puzzle.py"
        parts = self._asdict() | {
            "fields": self.fields.replace("; ", "\n    "),
            "actors": [*(seat for seat, *_ in steps), 1],
            "options": chain(f"for each in {options}: moves.add(each)" for _, options, _ in steps),
            "steps": chain(effect for *_, effect in steps),
        }
        path.write_text(TEXT.format(**parts))
        return path


DECK = "deck: Hidden[list[int]]"
HANDS = "hands: Private[list[list[int]]]"
FOUR = "s.deck = [1, 2, 3, 4]; rng.shuffle(s.deck)"
SIX = "cards = list(range(6)); rng.shuffle(cards)"
ROLE = "class Role(Enum):\n    SPY = 1\n    COOK = 2\n    MAID = 3"
CARD = "@dataclass\nclass Card:\n    rank: int"
TILE = "@dataclass\nclass Tile:\n    face: Hidden[int]\n    up: bool = False"
TILES = "s.tiles = [Tile(face) for face in range(1, 5)]; rng.shuffle(s.tiles)"
GIVE = "[('give', card) for card in s.hands[s.player]]"

PUZZLES = {
    "cards left in the box": Puzzle(1 / 5, f"{DECK}; row: list[int]", f"{SIX}; s.deck, s.row = cards[:1], cards[1:2]", [], "range(6)", "s.deck[0]"),
    "a card put back on the deck": Puzzle(
        1, f"{DECK}; {HANDS}", f"{SIX}; s.deck, s.hands = cards[:4], [[], cards[4:]]",
        [(1, GIVE, "s.hands[1].remove(action[1]); s.deck.append(action[1])"), (0, "['wait', 'rest']", "pass")],
        "range(6)", "s.deck[-1]",
    ),
    "a card put back, and then shuffled in": Puzzle(
        1 / 5, f"{DECK}; {HANDS}", f"{SIX}; s.deck, s.hands = cards[:4], [[], cards[4:]]",
        [(1, GIVE, "s.hands[1].remove(action[1]); s.deck.append(action[1]); rng.shuffle(s.deck)")], "range(6)", "s.deck[-1]",
    ),
    "a card passed on, which the rival then keeps or not": Puzzle(
        1 / 2, f"{DECK}; {HANDS}", f"{SIX}; s.deck, s.hands = cards[:3], [cards[3:4], cards[4:]]",
        [(1, GIVE, "s.hands[1].remove(action[1]); s.hands[0].append(action[1])"), (0, GIVE, "s.hands[0].remove(action[1]); s.deck.append(action[1])")],
        "range(6)", "s.hands[0][0]",
    ),
    "two hands that change places": Puzzle(
        1, f"{DECK}; {HANDS}", f"{SIX}; s.deck, s.hands = cards[2:], [cards[:1], cards[1:2]]",
        [(0, "['swap']", "s.hands.reverse()")], "range(6)", "s.hands[0][0]",
    ),
    "a card that is shown with one line": Puzzle(1, DECK, FOUR, [(1, "['look']", "reveal(s.deck[-1], 1)")], "range(5)", "s.deck[-1]"),
    "a card that is shown to the other seat": Puzzle(1 / 4, DECK, FOUR, [(0, "['look']", "reveal(s.deck[-1], 0)")], "range(5)", "s.deck[-1]"),
    "a card seen before a shuffle": Puzzle(
        1 / 4, f"{DECK}; last: int", FOUR, [(1, "['look']", "s.last = s.deck[-1]; rng.shuffle(s.deck)")], "range(5)", "s.deck[-1]"
    ),
    "a member of an enum, seen and since wiped": Puzzle(
        1, "deck: Hidden[list[Role]]; last: Role | None", "s.deck = list(Role); rng.shuffle(s.deck)",
        [(0, "['flip']", "s.last = s.deck[0] if s.deck[0] is not s.deck[1] else None"), (0, "['wipe']", "s.last = None")], "Role", "s.deck[0]", ROLE,
    ),
    "a card that can change, taken from the open": Puzzle(
        1, "deck: Hidden[list[Card]]; row: list[Card]", f"{SIX}; s.deck = [Card(n) for n in range(6)]; rng.shuffle(s.deck); s.row = [s.deck.pop()]",
        [(0, "['bury']", "s.deck.insert(0, s.row.pop())")], "range(6)", "s.deck[0].rank", CARD,
    ),
    "two cups that are swapped or not": Puzzle(
        1 / 2, "cups: Hidden[list[str]]", "s.cups = ['pea', 'none']",
        [(0, "['leave', 'swap']", "s.cups = s.cups[::-1] if action == 'swap' else s.cups")], "range(2)", "s.cups.index('pea')",
    ),
    "two cups that are swapped or not in the open": Puzzle(
        1, "cups: Hidden[list[str]]", "s.cups = ['pea', 'none']",
        [(0, "['leave', 'swap']", "reveal(action); s.cups = s.cups[::-1] if action == 'swap' else s.cups")], "range(2)", "s.cups.index('pea')",
    ),
    "two cups that are swapped on a die": Puzzle(
        1 / 2, "cups: Hidden[list[str]]", "s.cups = ['pea', 'none']",
        [(0, "['roll']", "s.cups = s.cups[::-1] if rng.below(2) else s.cups")], "range(2)", "s.cups.index('pea')",
    ),
    "a bid that may leave its field as it was": Puzzle(
        1 / 3, "bids: Private[list[int]]", "s.bids = [0, 0]", [(0, "[('bid', n) for n in range(3)]", "s.bids[0] = action[1] or s.bids[0]")], "range(3)", "s.bids[0]"
    ),
    "a mark that is set on a secret condition": Puzzle(
        1 / 2, f"{DECK}; marks: Private[list[bool]]", f"{FOUR}; s.marks = [False, False]",
        [(0, "['test']", "s.marks[0] = True if s.deck[0] > 2 else s.marks[0]")], "[False, True]", "s.marks[0]",
    ),
    "a card that is played by name, and kept nowhere": Puzzle(
        1, HANDS, "s.hands = [[1, 2, 3], []]", [(0, GIVE, "s.hands[0].remove(action[1])")], "[1, 2, 3]", "6 - sum(s.hands[0])"
    ),
    "a list that may be None": Puzzle(
        1 / 2, "bag: Hidden[list[int] | None]", "s.bag = [1] if rng.below(2) else None", [], "[False, True]", "(s.bag is None)"
    ),
    "the one card that a seat was not dealt from a bag": Puzzle(
        1, HANDS, "bag = [1, 2, 3]; s.hands = [[bag.pop(rng.below(len(bag))) for _ in range(n)] for n in (1, 2)]", [], "[1, 2, 3]", "s.hands[0][0]"
    ),
    "a tier picked out of one shuffle": Puzzle(
        1, "low: Hidden[list[int]]; high: Hidden[list[int]]; row: list[int]",
        f"{SIX}; s.low, s.high = [c for c in cards if c < 2], [c for c in cards if c > 1]; s.row = [s.low.pop()]", [], "range(6)", "s.low[0]",
    ),
    "a seat that fails to follow suit": Puzzle(
        0.1 + 0.9 / 4, f"{DECK}; {HANDS}; played: list[int]", "cards = [1, 2, 13, 14, 15]; rng.shuffle(cards); s.deck, s.hands = cards[2:], [cards[:2], []]",
        [(0, "[('play', c) for c in [c for c in s.hands[0] if c > 10] or s.hands[0]]", "s.hands[0].remove(action[1]); s.played.append(action[1])")],
        "[1, 2, 13, 14, 15]", "s.hands[0][0]",
    ),
    "an answer of yes or no about a hand": Puzzle(
        1 / 2, f"{DECK}; {HANDS}; said: bool", f"{FOUR}; s.hands = [[s.deck.pop()], []]",
        [(1, "['ask']", "s.said = 1 in s.hands[0]")], "range(1, 5)", "s.hands[0][0]",
    ),
    "a card that a rival is known to hold, among others": Puzzle(
        1, f"{DECK}; {HANDS}; said: bool", f"{FOUR}; s.hands = [[s.deck.pop(), s.deck.pop()], []]",
        [(1, "['ask']", "s.said = Counter(s.hands[0])[1] > 0"), (0, "['wipe']", "s.said = False")], "[False, True]", "(1 in s.hands[0])",
        "from collections import Counter",
    ),
    "two shots that hit or miss": Puzzle(
        3 / 5, "ship: Hidden[int]; hits: list[bool]", "s.ship = rng.below(5)",
        [(1, "['fire']", "s.hits.append(s.ship == len(s.hits))")] * 2, "range(5)", "s.ship",
    ),
    "an answer that a hidden die blurs": Puzzle(
        1 / 2, "strength: Hidden[int]; won: bool", "s.strength = rng.below(2)",
        [(1, "['fight']", "s.won = (s.strength + rng.below(2)) % 2 == 0")], "range(2)", "s.strength",
    ),
    "one fact about a card, shown to a seat": Puzzle(
        1 / 2, DECK, FOUR, [(1, "['look']", "reveal(s.deck[0] > 2, 1)")], "range(1, 5)", "s.deck[0]"
    ),
    "one fact about a card, shown to its rival": Puzzle(
        1 / 4, DECK, FOUR, [(0, "['look']", "reveal(s.deck[0] > 2, 0)")], "range(1, 5)", "s.deck[0]"
    ),
    "one fact about a card, noted by its rival": Puzzle(
        1 / 4, f"{DECK}; notes: Private[list[bool]]", f"{FOUR}; s.notes = [False, False]",
        [(0, "['look']", "s.notes[0] = s.deck[0] > 2")], "range(1, 5)", "s.deck[0]",
    ),
    "one fact about a card, noted by a seat": Puzzle(
        1 / 2, f"{DECK}; notes: Private[list[bool]]", f"{FOUR}; s.notes = [False, False]",
        [(1, "['look']", "s.notes[1] = s.deck[0] > 2")], "range(1, 5)", "s.deck[0]",
    ),
    "an envelope that is filled before the rest are dealt": Puzzle(
        # The seat holds two of the four cards that are left, which is the other suspect in half of the games.
        3 / 4, f"envelope: Hidden[list[int]]; {HANDS}",
        "s.envelope = [rng.choice([1, 2]), rng.choice([3, 4, 5, 6])]; rest = [c for c in range(1, 7) if c not in s.envelope]; rng.shuffle(rest); s.hands = [rest[:2], rest[2:]]",
        [], "range(1, 7)", "s.envelope[0]",
    ),
    "a tile that was turned up and down again": Puzzle(
        1, "tiles: list[Tile]; shown: int", TILES, [(0, "['flip']", "s.shown = s.tiles[2].face"), (0, "['unflip']", "s.shown = 0")],
        "range(1, 5)", "s.tiles[2].face", TILE,
    ),
    "such a tile, once the tiles are shuffled": Puzzle(
        1 / 4, "tiles: list[Tile]; shown: int", TILES, [(0, "['flip']", "s.shown = s.tiles[2].face"), (0, "['mix']", "rng.shuffle(s.tiles)")],
        "range(4)", "[tile.face for tile in s.tiles].index(s.shown)", TILE,
    ),
    "a card that is bought openly as its like is reshuffled": Puzzle(
        1, f"{DECK}; {HANDS}; supply: list[int]", "s.deck = [0, 1, 2]; rng.shuffle(s.deck); s.hands = [[s.deck.pop(), s.deck.pop()], []]",
        [(0, "[('buy', 0), ('buy', 1)]", "s.supply = [action[1]]; s.deck += [*s.hands[0], action[1]]; s.hands[0] = []; rng.shuffle(s.deck)"), (0, "['tidy']", "s.supply = []")],
        "range(2)", "(sum(s.deck) - 3)",
    ),
    "a card that can change, shuffled in while an open field names it": Puzzle(
        1 / 4, "deck: Hidden[list[Card]]; pile: Public[list[Card]]; last: Card | None", "s.pile = [Card(n) for n in range(4)]; s.last = s.pile[3]",
        [(0, "['mix']", "s.deck, s.pile = s.pile, []; rng.shuffle(s.deck)"), (0, "['wait']", "pass")], "range(4)", "[card.rank for card in s.deck].index(3)", CARD,
    ),
    "such a card, which its last owner still has a note of": Puzzle(
        1 / 4, "deck: Hidden[list[Card]]; last: Private[list[Card | None]]", "s.deck = [Card(n) for n in range(4)]; s.last = [None, s.deck[3]]",
        [(0, "['mix']", "rng.shuffle(s.deck)"), (0, "['wait']", "pass")], "range(4)", "[card.rank for card in s.deck].index(3)", CARD,
    ),
    "cards that can change, and that an open table lists": Puzzle(
        1 / 4, "deck: Hidden[list[Card]]; cards: dict[int, Card]", "s.cards = {n: Card(n) for n in range(4)}; s.deck = list(s.cards.values()); rng.shuffle(s.deck); s.deck.pop()",
        [(0, "['burn']", "s.deck.pop()")], "range(4)", "s.deck[0].rank", CARD,
    ),
    "a card that can change, copied to an open field": Puzzle(
        1, "deck: Hidden[list[Card]]; top: Card | None", "s.deck = [Card(n) for n in range(4)]; rng.shuffle(s.deck)",
        [(0, "['show']", "s.top = s.deck[0]"), (0, "['wipe']", "s.top = None")], "range(4)", "s.deck[0].rank", CARD,
    ),
    **{
        f"a tile that seat {seat + 1} lays face down from its hand": Puzzle(
            share, "bag: Hidden[list[Tile]]; hands: Private[list[list[Tile]]]; board: list[Tile]",
            f"s.bag = [Tile(n) for n in range(4)]; rng.shuffle(s.bag); s.hands = [[], []]; s.hands[{seat}] = [s.bag.pop(), s.bag.pop()]",
            [(seat, GIVE, "s.hands[s.player].remove(action[1]); s.board.append(action[1])")], "range(4)", "s.board[0].face", TILE,
        )
        for seat, share in ((0, 1 / 4), (1, 1))
    },
    **{
        f"one of two cups, announced by {how}": Puzzle(
            1 / 2, "cups: Hidden[list[int]]; said: int", f"{SIX}; s.cups = cards[:2]", [(0, "['say']", f"s.said = {how}(s.cups)")], "range(2)", "s.cups.index(s.said)"
        )
        for how in ("max", "rng.choice")
    },
    "one of two cups, announced by an open roll": Puzzle(
        1, "cups: Hidden[list[int]]; said: int; die: int", f"{SIX}; s.cups = cards[:2]", [(0, "['say']", "s.die = rng.below(2); s.said = s.cups[s.die]")],
        "range(2)", "s.cups.index(s.said)",
    ),
    "whether either of two in three is the spy": Puzzle(
        2 / 3, "spies: Hidden[list[bool]]; said: bool", "s.spies = [True, False, False]; rng.shuffle(s.spies)",
        [(0, "['ask']", "s.said = s.spies[0] or s.spies[1]")], "range(3)", "s.spies.index(True)",
    ),
    "a card that a rival names, shows and keeps": Puzzle(
        1, f"{DECK}; {HANDS}", f"{FOUR}; s.hands = [[s.deck.pop()], []]", [(0, GIVE, "reveal(action[1], 1)")], "range(1, 5)", "s.hands[0][0]"
    ),
    "a tile that is shown whole": Puzzle(1, "tiles: list[Tile]", TILES, [(1, "['look']", "reveal(s.tiles[2], 1)")], "range(1, 5)", "s.tiles[2].face", TILE),
    "a row of tiles that is shown": Puzzle(1, "tiles: list[Tile]", TILES, [(1, "['look']", "reveal(s.tiles)")], "range(1, 5)", "s.tiles[2].face", TILE),
    "a row of tiles that is shown to the other seat": Puzzle(
        1 / 4, "tiles: list[Tile]", TILES, [(0, "['look']", "reveal(s.tiles, 0)")], "range(1, 5)", "s.tiles[2].face", TILE
    ),
    "a swap that is revealed by its parts": Puzzle(
        1, "cups: Hidden[list[str]]", "s.cups = ['pea', 'none']",
        [(0, "[('swap', 0), ('swap', 1)]", "reveal(('swap', action[1])); s.cups = s.cups[::-1] if action[1] else s.cups")], "range(2)", "s.cups.index('pea')",
    ),
    **{
        f"a fugitive who surfaces on a large map, by {how}": Puzzle(
            1, "places: Private[list[int]]; seen: int", "s.places = [0, 0]",
            [(0, "[('go', n) for n in range(20)]", "s.places[0] = 20 * action[1]"), (0, "[('go', n) for n in range(20)]", f"s.places[0] += action[1]; {line}")],
            "range(2)", "s.places[0] % 2",
        )
        for how, line in (("an open field", "s.seen = s.places[0]"), ("reveal", "reveal(s.places[0])"))
    },
    **{
        f"a role that the set-up hints at to seat {seat + 1}": Puzzle(
            share, "roles: Private[list[str]]; spare: Hidden[list[str]]; knows: Private[list[bool]]",
            f"s.spare = ['spy', 'cook', 'maid', 'groom']; rng.shuffle(s.spare); s.roles = [s.spare.pop(), 'none']; s.knows = [False, False]; s.knows[{seat}] = s.roles[0] in ('spy', 'cook')",
            [], "['spy', 'cook', 'maid', 'groom']", "s.roles[0]",
        )
        for seat, share in ((0, 1 / 4), (1, 1 / 2))
    },
}  # fmt: skip
