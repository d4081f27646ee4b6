"""Which cards are out of line with their peers: those of the same sheet, or of the same kind of action."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final

from sim.backends.spec import COSTS
from sim.stats.intervals import Estimate
from sim.studies.cards.experiments import Dealing, Denial, Experiment
from sim.studies.cards.roles import Allotment
from sim.studies.cards.usage import Usage

STRONG: Final = 0.30
"""The least worth of a chosen card that is too strong. 1 is a seat that never wins without it."""
DECISIVE: Final = 0.95
TIMES_THE_NEXT: Final = 2.0
OUTSIZED: Final = 3.0
NOT_MISSED: Final = 0.04
RARELY: Final = 0.03
SELDOM: Final = 0.25
LEAST_ROLE: Final = 0.15
"""How far from its peers a role must be, with two players."""
LEAST_DEALT: Final = 0.02
"""Of a copy, that can make a dealt card stand out."""
FEWEST_PEERS: Final = 2


@dataclass(eq=False)
class Card:
    experiment: Experiment
    usage: Usage | None = None
    scale: float = 1.0
    """What brings its worth to the scale of the thresholds."""
    why_feeble: str = ""
    """For a dealt card that costs wins without doing harm."""

    @property
    def group(self) -> str:
        if isinstance(self.experiment, Allotment):
            return self.experiment.group
        return self.experiment.sheet or (self.experiment.card_action.kind if self.is_chosen else "")  # type: ignore[attr-defined]

    @property
    def is_chosen(self) -> bool:
        return isinstance(self.experiment, Denial)

    @property
    def is_role(self) -> bool:
        return isinstance(self.experiment, Allotment)

    @property
    def cost(self) -> float | None:
        return self.experiment.card_action.cost if isinstance(self.experiment, Denial) else None

    def size(self, alpha: float, experiment: Experiment | None = None) -> Estimate:
        """A dealt card can be too strong for the players or against them."""
        value, low, high = (self.scale * (each or 0) for each in (experiment or self.experiment).worth(alpha))
        return (
            Estimate(-value, -high, -low)
            if value < 0 and isinstance(self.experiment, Dealing)
            else Estimate(value, low, high)
        )


class Judge:
    """Each verdict needs a whole interval, at the level `alpha`, beyond its threshold."""

    def __init__(self, cards: Sequence[Card], alpha: float) -> None:
        self.cards, self.alpha = cards, alpha
        self._sizes = {card: card.size(alpha) for card in cards}

    def peers(self, card: Card) -> list[Card]:
        same = [each for each in self.cards if each is not card and type(each.experiment) is type(card.experiment)]
        return (
            [each for each in same if each.group == card.group]
            if sum(each.group == card.group for each in same)
            else same
        )

    def is_top(self, card: Card) -> bool:
        """The dearest card is what the others are bought for, so it may be worth any amount."""
        return card.cost is not None and all(
            each.cost is not None and each.cost < card.cost for each in self.peers(card)
        )

    def rivals(self, card: Card) -> list[Card]:
        return [each for each in self.peers(card) if not self.is_top(each)]

    def next_best(self, card: Card) -> Card:
        return max(self.rivals(card), key=lambda each: self._sizes[each].value or 0)

    def bar(self, card: Card) -> float:
        """The most that it may be worth."""
        next_best = TIMES_THE_NEXT * max(self._sizes[self.next_best(card)].value or 0, 0)
        if card.is_chosen:
            return min(max(next_best, STRONG), DECISIVE)
        return max(next_best, LEAST_ROLE if card.is_role else LEAST_DEALT)

    def is_overpowered(self, card: Card) -> bool:
        """Two cards that cannot be done without are both staples, unless the row of one shows why."""
        if self.outsized_in(card):
            return True
        if card.why_feeble or self.is_top(card) or len(self.rivals(card)) < FEWEST_PEERS:
            return False
        return self._sizes[card].low > max(self.bar(card), self._sizes[self.next_best(card)].high)

    def outsized_in(self, card: Card) -> str:
        """If it is much missed: a column in which it has far more than any peer, and far more for its cost."""
        if not card.cost or len(self.rivals(card)) < FEWEST_PEERS or self._sizes[card].low <= STRONG:
            return ""
        for column, own in numbers_of(card.experiment.row).items():
            offers = self.offers(card, column) if column not in COSTS else []
            if offers and all(
                own >= TIMES_THE_NEXT * each and own / card.cost > OUTSIZED * each / cost for each, cost in offers
            ):
                return column
        return ""

    def offers(self, card: Card, column: str) -> list[tuple[float, float]]:
        """What each peer has in this column, if anything, and what it costs."""
        found = ((numbers_of(each.experiment.row).get(column, 0), each.cost) for each in self.peers(card))
        return [(value, cost) for value, cost in found if value > 0 and cost]

    def is_a_bargain(self, card: Card) -> bool:
        """It is worth more than every dearer card but the dearest. Many a good game has one, so it is no finding."""
        dearer = [each for each in self.rivals(card) if card.cost is not None and (each.cost or 0) > card.cost]
        return bool(dearer) and self._sizes[card].low > max(STRONG, *(self._sizes[each].high for each in dearer))

    def is_staple(self, card: Card) -> bool:
        return card.is_chosen and self._sizes[card].low > STRONG and not self.is_overpowered(card)

    def is_idle(self, card: Card) -> bool:
        return (
            bool(card.usage and card.usage.taken.value is not None and card.usage.taken.high < RARELY)
            and self._sizes[card].high < NOT_MISSED
        )

    def outdone_by(self, card: Card) -> Card | None:
        """For a card that is seldom taken and never missed. If its better outdoes others too, the fault lies there."""
        if not card.usage or card.usage.taken.high > SELDOM or self._sizes[card].high > NOT_MISSED or card.cost == 0:
            return None
        for better in self.peers(card):
            beaten = [each for each in self.peers(better) if _outdoes(better.experiment.row, each.experiment.row)]
            if beaten == [card] and not self.is_overpowered(better):
                return better
        return None

    def is_used(self, card: Card) -> bool:
        return bool(card.usage and card.usage.taken.low > RARELY) or self._sizes[card].low > NOT_MISSED / 2

    def why_underpowered(self, card: Card) -> str:
        """Most games have cards that good play passes over, so being idle is not enough. Empty if it is not."""
        peers = self.peers(card)
        if len(peers) < FEWEST_PEERS or self.is_overpowered(card):
            return ""
        if card.is_role:
            next_worst = TIMES_THE_NEXT * min(self._sizes[each].value or 0 for each in peers)
            return "No other is half as far behind" if self._sizes[card].high < min(-LEAST_ROLE, next_worst) else ""
        if not card.is_chosen:
            return card.why_feeble or self._why_weak_when_dealt(card, peers)
        if better := self.outdone_by(card):
            return f"{better.experiment.title} gives as much or more in every column, for no more"
        if not self.is_idle(card) or card.cost == 0:
            return ""
        if self.is_top(card):
            return "Yet no card costs as much"
        others_used = all(self.is_used(each) or each.cost == 0 for each in peers)
        return "Every other card is taken or missed" if others_used else ""

    def is_dead_weight(self, card: Card) -> bool:
        """Each copy that is dealt costs wins, and no peer's clearly costs more."""
        own, peers = card.experiment.worth(self.alpha), [each.experiment for each in self.peers(card)]
        if not isinstance(card.experiment, Dealing) or own.high >= 0 or len(peers) < FEWEST_PEERS:
            return False
        return all(each.worth(self.alpha).high >= own.low for each in peers)

    def _why_weak_when_dealt(self, card: Card, peers: list[Card]) -> str:
        """It stands well below a deck of cards that all help about as much."""
        own, others = card.experiment.worth(self.alpha), [each.experiment.worth(self.alpha) for each in peers]
        values = [each.value or 0 for each in others]
        gap = min(each.low for each in others) - own.high
        helps = statistics.median(values) > 0 and gap * card.scale > LEAST_DEALT / 2
        return "Every other card of its sheet does clearly more" if helps and gap > max(values) - min(values) else ""


def numbers_of(row: Any) -> dict[str, float]:
    """The columns that say what a card does, or what it costs."""
    return {name: value for name, value in row or () if type(value) in (int, float, bool) and name != "copies"}


def _outdoes(better: Any, worse: Any) -> bool:
    if better is None or worse is None:
        return False
    ours, theirs = numbers_of(better), numbers_of(worse)
    rest = [name for name, _ in worse if name not in theirs and name not in ("copies", *worse.key_columns)]
    gains = [(theirs[name] - ours[name]) * (1 if name in COSTS else -1) for name in ours]
    alike = all(
        getattr(better, name) == getattr(worse, name) for name in rest if not isinstance(getattr(worse, name), str)
    )
    return alike and bool(ours.keys() - set(COSTS)) and min(gains) >= 0 < max(gains)
