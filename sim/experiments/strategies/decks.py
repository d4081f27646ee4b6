"""The search where players bring decks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Final

import numpy as np

from sim.experiments.strategies.arena import Arena, Strategy
from sim.experiments.strategies.evolution import Schedule, evolve
from sim.experiments.strategies.search import Search
from sim.stats.columns import BATCHES
from sim.stats.intervals import USUAL, normal_reach
from sim.stats.totals import Floats
from sim.variants.decks import card_names

UNLIKE: Final = 0.35
"""The part of its cards by which a deck must differ from another to be an archetype of its own."""
GENERATIONS: Final = (8, 40)
MOST_DEALS: Final = 4 * BATCHES
"""In a generation."""
MEMORY: Final = 0.5
"""How much of what earlier tries learned about the cards a new one starts from."""
CORE: Final = 3
"""The cards that the first decks wanted most."""
PRIOR: Final = 50.0
"""In deals: how firmly the survey first believes that a card, or a pair, makes no difference."""
SUREST: Final = 3.0
SWAPS: Final = 16


class DeckSearch(Search):
    """Each card has two genes: how much it is wanted, and how much less each further copy is."""

    noun, usual_name = "deck", "random decks"

    def __init__(self, arena: Arena, game: float, seconds: float) -> None:
        super().__init__(arena, game, seconds)
        assert arena.base.game.deck
        self.size, self.copies = arena.base.game.deck.size, arena.base.game.deck.copies
        self.names, self.genes = card_names(arena.base.game, arena.base.rules), dict[Strategy, Floats]()

    def _counts(self, decks: Sequence[Strategy]) -> Floats:
        counts = [np.bincount(np.array(deck, int), None, len(self.names)) for deck in decks]
        return np.array(counts, float).reshape(-1, len(self.names))

    def _built(self, avoided: Floats, banned: list[int], genes: Floats) -> Strategy:
        """The most wanted copies, but for any that would make it like an avoided deck while others are left."""
        wanted = genes[:, :1] - 0.3 * np.exp(genes[:, 1:]) * np.arange(self.copies) / self.copies
        wanted[banned] = -np.inf
        deck, passed, shared = list[int](), list[int](), np.zeros(len(avoided))
        for card in (np.argsort(-wanted, None, "stable") // self.copies).tolist():
            more = shared + (avoided[:, card] > deck.count(card))
            if (more > (1 - UNLIKE) * self.size).any():
                passed.append(card)
            else:
                deck, shared = [*deck, card], more
            if len(deck) == self.size:
                break
        return tuple(sorted([*deck, *passed][: self.size]))

    def answers(self, number: int, seconds: float) -> Iterator[Strategy]:
        """After the first two, every other try is for a new archetype.

        The first of those goes without the core. So do later ones, of every viable deck, while that finds more.
        """
        is_free = number < 2 or number % 2 == 1
        core = np.argsort(-np.sum(list(self.genes.values()), 0)[:, 0])[:CORE].tolist() if number == 2 else []
        if number > 2 and not is_free and self.is_widening:
            core = [card for deck in self.viable for card in np.argsort(-self.genes[deck][:, 0])[:CORE].tolist()]
        decode = partial(self._built, self._counts([] if is_free else [self.pool[at] for at in self.kept]), core)
        known = [self.genes[self.top]] if is_free and self.top in self.genes else list(self.genes.values())
        start = MEMORY * np.mean(known, 0) if known else self._surveyed(seconds)
        players, games = self.arena.base.rules.players, seconds / self.game
        generations = int(np.clip(games / players / BATCHES, *GENERATIONS))
        deals = int(np.clip(games / players / generations, 32, MOST_DEALS))
        schedule = Schedule(min(deals, BATCHES), generations, deals * players)
        mean = evolve(self.arena, decode, start, lambda _: self.rivals(schedule.population), schedule)
        self.genes[decode(mean)] = mean
        yield decode(mean)

    def _surveyed(self, seconds: float) -> Floats:
        """First genes, from a regression on random decks. It sees a pair whose cards breeding would drop one by one."""
        random, nothing, players = (
            np.random.default_rng(self.arena.fresh_seed()),
            self._counts([]),
            len(self.arena.base.players),
        )
        count = int(np.clip(seconds / self.game / players, BATCHES // 4, 16 * BATCHES))
        decks = [
            self._built(nothing, [], genes) for genes in random.normal((0, -9), 1, (2 * count, len(self.names), 2))
        ]
        edges = self.arena.play(list(zip(decks[:count], decks[count:], strict=True)), count * players).edges
        held = np.minimum(self._counts(decks), 1).reshape(2, count, -1)
        own, theirs = held - held.mean((0, 1))
        net = own - theirs
        slopes = np.linalg.solve(net.T @ net + PRIOR * np.eye(len(self.names)), edges @ net)
        rest = edges - net @ slopes
        weights = (own**2).T @ own**2 + (theirs**2).T @ theirs**2 + PRIOR
        gains = ((own.T * rest) @ own - (theirs.T * rest) @ theirs) / weights * (1 - np.eye(len(self.names)))
        is_clear = gains > normal_reach(USUAL / len(self.names) ** 2) * rest.std() / np.sqrt(weights)
        wanted = (slopes + (gains * is_clear).max(1)) / (slopes.std() or 1)
        genes: Floats = np.c_[np.clip(wanted, -SUREST, SUREST), np.zeros(len(wanted))]
        return genes

    def candidates(self) -> list[int]:
        return list(range(1, len(self.pool)))

    def distances(self) -> Floats:
        counts = self._counts(self.pool)
        apart: Floats = np.abs(counts[:, None] - counts).sum(2) / (2 * UNLIKE * self.size) + 1e-9
        return apart

    def words(self, listed: Sequence[Strategy]) -> list[tuple[str, str]]:
        """Its key cards are those that its search wanted most, among those that no stronger deck is named for."""
        found, used = [], set[int]()
        for at, deck in enumerate(listed):
            copies, wanted = Counter(deck), self.genes[deck][:, 0]
            cards = sorted(copies, key=lambda card: -wanted[card])
            keys = sorted(cards, key=lambda card: (card in used, at > 0 and card in listed[0]))[:2]
            used.update(keys)
            text = ", ".join(f"{copies[card]} {self.names[card]}" for card in cards)
            found.append((" and ".join(self.names[card] for card in keys), text + "."))
        return found

    def without_each(self, strategy: Strategy, others: Sequence[Strategy]) -> dict[str, list[Strategy]]:
        random, found = np.random.default_rng(self.arena.fresh_seed()), dict[str, list[Strategy]]()
        for card in dict.fromkeys(strategy):
            rest = [each for each in strategy if each != card]
            for _ in range(SWAPS):
                order = [each for each in random.permutation(len(self.names)).tolist() if each != card]
                spare = [each for each in order for _ in range(self.copies - rest.count(each))]
                if len(deck := [*rest, *spare][: self.size]) == self.size:
                    found.setdefault(self.names[card], []).append(tuple(sorted(deck)))
        return found
