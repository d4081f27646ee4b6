"""What a backend tells the learned bot of a view and of its legal actions: facts and cards, each by name.

A *word* is a name, a number, a seat or a pair of numbers, and is never 0. A *path* is a 64-bit hash of the words that
lead to a value, such as `seats`, `me`, `tokens`, 2. Both compilers compile the functions here.
"""

from typing import Final

from sim.backends.objects.words import text_word
from sim.contract.primitives import scramble, stride
from sim.contract.records import I32, Array, Link, Record, array

word_for: Final = text_word

MOST_FACTS: Final = 1 << 16
MOST_CARDS: Final = 1 << 14
MOST_STEPS: Final = 1 << 16
MOST_JOINED: Final = 63
"""The sites of a map on which routes are followed."""
WIDEST_COUNT: Final = 4096
"""A number from this size on is also read bit by bit."""

MARKERS: Final = (
    "[any]", "length", "[none]", "yes", "no", "the question", "a seat", "the unseen cards", "as seen", "ruled out",
    "an earlier action", "owned cards", "0", "class", "at", "steps", "its next actions",
)  # fmt: skip
ANY, LENGTH, NOTHING, YES, NO, QUESTION, A_SEAT, UNSEEN, WAS_SEEN, RULED_OUT = map(word_for, MARKERS[:10])
EARLIER, OWNED, ZERO, CLASS, BY_PLACE, STEPS, SEQUEL = map(word_for, MARKERS[10:])
ME, NEXT_SEAT = 8, 16
HALF: Final = 1 << 15
A_HASH: Final = 1 << 62 | 3
"""Sets a hash apart from every other word."""

IN_A_CARD: Final = NOTHING
"""In place of the site of a fact that a card's details give too."""

SHOWN, POOLED, COUNTED, GUESSED = range(4)
"""A card's role. One that is POOLED always gets a hidden layer of its own. Of one that is COUNTED, a fact already gives
the copies. One that is GUESSED may lie in its zone or elsewhere."""


class Fact(Record):
    """A number or a name. It may be an item of a list or a dict, or else a pointer to such items."""

    path: int
    name: int
    """0 for a number."""
    amount: float
    family: int
    """For an item, its path without its index; else 0."""
    index: int
    """The word that it lies under, or points at; or 0."""
    owner: int
    """The word of the seat whose item it is, or 0."""
    change: float
    """What an action would add to it."""
    site: int
    trait: int
    """The word of the outermost index that it lies under, if that is no seat; and its path without that or a seat."""


class Card(Record):
    """Anything that lies in a pile, or that an action holds."""

    pile: int
    zone: int
    """The same for like piles that lie side by side, such as the rows of a market."""
    name: int
    handle: int
    """The same for the card in a pile and in an action."""
    index: int
    suit: int
    rank: int
    """A number's word, or 0."""
    copies: int
    first: int
    end: int
    """Its own facts, among the `details`."""
    role: int
    owner: int
    """The word of the seat that holds it, or 0."""
    site: int
    """As a fact's; or where it says that it stands."""
    is_record: bool
    """It can change."""
    is_key: bool
    """It is a text among the keys of a dict or a set, where it may as well be a good."""
    is_looked_up: bool
    """The state has only its name or its number, which is its handle."""
    is_first: bool
    is_last: bool


class Offer(Record):
    """A legal action. Its parts are runs of the facts and of the cards."""

    kind: int
    name: int
    first_fact: int
    end_fact: int
    first_card: int
    end_card: int
    first_change: int
    end_change: int
    is_unlikely: bool
    """It was not tried, and is to be known by its names alone."""


class PathStep(Record):
    path: int
    parent: int
    word: int


class Observation(Record):
    facts: Link[Array[Fact]]
    details: Link[Array[Fact]]
    cards: Link[Array[Card]]
    offers: Link[Array[Offer]]
    steps: Link[Array[PathStep]]
    """How each path was made, if `is_named`."""
    fact_count: int
    detail_count: int
    card_count: int
    step_count: int
    view_facts: int
    view_cards: int
    """Those that tell of the view, and come first."""
    first_extra: int
    end_extra: int
    """The run of facts that the learner adds about the view, such as the scores."""
    seat: int
    players: int
    owner: int
    site: int
    trait: int
    """These three are for the facts that are being added."""
    has_neighbours: bool
    """Whether the game looks at the items on either side of an index."""
    has_past: bool
    """Whether the seat knows less of the hidden cards than which they are, taken all together."""
    has_unknowns: bool
    """Whether a variable of `play` holds something that it does not know."""
    is_named: bool
    reads_sequel: bool
    """Whether an action's effects include the actions that its seat would have next. Not after a roll."""
    skips_memory: bool
    """Only what lies in view is to be read."""
    looks_up: bool
    """A card is read with its columns, suit and rank, however the state holds it."""
    finds_names: bool
    """Any text may be a card, and is read as a row would be. Only the study of cards knows which are."""


class Probe(Record):
    """Where a number of a game of arrays lies, and what it stands for."""

    path: int
    family: int
    index: int
    owner: int
    site: int
    trait: int
    pile: int
    """If it counts a card, or is the number of one."""
    offset: I32
    size: I32
    reading: I32
    first: I32
    count: I32
    """Its cards, or the words for its values, in the catalogue."""


class ProbeRun(Record):
    """The probes that lie in the same 64 bits."""

    word: I32
    first: I32
    end: I32
    tells_zero: bool


class Site(Record):
    """A place on the map."""

    index: int
    name: int
    """Its words. A member of an IntEnum has two."""
    adjoining: int
    """A bit for each of its neighbours, if the sites are few enough."""
    first_tie: I32
    end_tie: I32
    first_far: I32
    end_far: I32
    """A run of members: the sites that can be reached from it, the nearest first."""


class Tie(Record):
    """What one of the game's tables says of a site: a label, or else a run of members, such as its neighbours."""

    path: int
    label: int
    first: I32
    end: I32


class Member(Record):
    site: I32
    distance: I32


class Map(Record):
    sites: Link[Array[Site]]
    ties: Link[Array[Tie]]
    members: Link[Array[Member]]
    site_count: int
    step_count: int
    steps: Array[int] = array(8)
    """On a grid, what is added to a site's word to give each neighbour's."""


class Catalogue(Record):
    """What is known of a game beforehand. All but the map is for the reader of a game of arrays."""

    map: Map
    probes: Link[Array[Probe]]
    runs: Link[Array[ProbeRun]]
    """Both are by the seat that looks, and then by offset."""
    cards: Link[Array[Card]]
    details: Link[Array[Fact]]
    words: Link[Array[int]]
    """The kinds of action come first."""
    run_count: int
    """For each seat."""
    state_size: int
    first_row: Array[int] = array(3)
    rows: Array[int] = array(3)
    """For each detail of an action, the cards of the sheet that it may be a row of."""
    names_seats: bool
    has_neighbours: bool
    has_pairs: bool


def joined(path: int, word: int) -> int:
    return scramble(stride(path, word))


def number_word(number: int) -> int:
    return number << 2 | 1


def seat_word(o: Observation, seat: int) -> int:
    """Counted round the table from the seat that looks."""
    return seat - o.seat + (o.players if seat < o.seat else 0) + 1 << 3


def pair_word(first: int, second: int) -> int:
    return ((first + HALF & 0xFFFF) << 16 | second + HALF & 0xFFFF) << 3 | 4


def is_number_word(word: int) -> bool:
    return word & 3 == 1


def is_seat_word(word: int) -> bool:
    return word & 7 == 0 and word != 0


def is_pair_word(word: int) -> bool:
    return word & 7 == 4


def add_fact(o: Observation, path: int, name: int, amount: float, family: int, index: int) -> Fact:
    """Beyond the limit, the last is written over. The learner refuses such an observation."""
    fact = o.facts[min(o.fact_count, MOST_FACTS - 1)]
    fact.path, fact.name, fact.amount, fact.family, fact.index, fact.change = path, name, amount, family, index, 0.0
    fact.owner, fact.site, fact.trait = o.owner, o.site, o.trait
    o.fact_count += 1
    return fact


def add_purse(o: Observation, path: int, good: int, amount: float) -> Fact:
    """A number that costs are compared with. Unless it is some seat's, it is taken to be that of the seat to move."""
    fact = add_fact(o, path, 0, amount, path, good)
    fact.owner = o.owner if o.owner else ME
    return fact


def add_detail(o: Observation, path: int, name: int, amount: float) -> Fact:
    detail = o.details[min(o.detail_count, MOST_FACTS - 1)]
    detail.path, detail.name, detail.amount, detail.family, detail.index = path, name, amount, 0, 0
    detail.owner = 0
    o.detail_count += 1
    return detail


def add_card(o: Observation, pile: int, zone: int, name: int, role: int) -> Card:
    card = o.cards[min(o.card_count, MOST_CARDS - 1)]
    card.pile, card.zone, card.name, card.handle, card.role, card.copies = pile, zone, name, name, role, 1
    card.index, card.suit, card.rank, card.is_first, card.is_last = 0, 0, 0, False, False
    card.first, card.end, card.owner = o.detail_count, o.detail_count, o.owner
    card.site, card.is_record, card.is_key, card.is_looked_up = o.site, False, False, False
    o.card_count += 1
    return card


def step_to(o: Observation, parent: int, word: int) -> int:
    path = joined(parent, word)
    if o.is_named and o.step_count < MOST_STEPS:
        step = o.steps[o.step_count]
        step.path, step.parent, step.word = path, parent, word
        o.step_count += 1
    return path


def begin_offer(o: Observation, number: int, kind: int) -> Offer:
    offer = o.offers[number]
    offer.kind, offer.name, offer.first_fact, offer.first_card = kind, kind, o.fact_count, o.card_count
    offer.first_change, offer.end_change, offer.is_unlikely = 0, 0, False
    return offer


def word_text(word: int) -> str | None:
    """Unless it is a name of the game's."""
    if is_number_word(word):
        return str(word >> 2)
    if is_pair_word(word):
        return f"{(word >> 19) - HALF}, {(word >> 3 & 0xFFFF) - HALF}"
    if is_seat_word(word):
        return "me" if word == ME else f"me+{(word >> 3) - 1}"
    return {word_for(text): text.strip("[]") for text in MARKERS}.get(word)
