"""What weighed most in a choice of the learned bot: each thing that it was told is left out in turn (occlusion)."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, Final

import numpy as np

from sim.backends.layout import INT, Code, layout_of
from sim.backends.memory import dtype_of
from sim.backends.observation import (
    ANY,
    GUESSED,
    LENGTH,
    ME,
    QUESTION,
    RULED_OUT,
    SEQUEL,
    WAS_SEEN,
    YES,
    joined,
    word_for,
    word_text,
)
from sim.backends.routines import Unit
from sim.backends.spec import MOVE
from sim.engine.session import Session
from sim.learning import senses
from sim.learning.network import Option
from sim.learning.policy import NetworkParams, weigh

SHOWN: Final = 3
SLIGHTEST: Final = 0.1
"""In the log odds of the action."""
MOST_LEFT_OUT: Final = 2000
_OURS: Final = {word_for(text): text for text in senses.TEXTS}
_PHRASES: Final = {LENGTH: "the length of {}", WAS_SEEN: "{}, as seen,", RULED_OUT: "the cards that cannot be in {}"}

Clue = tuple[str, Sequence[Any], str]
"""Its words, and the records in which a field is set to 0 to leave it out."""


@cache
def _unit() -> Unit:
    return Unit("the learned bot's explanations", {"weigh": (weigh, Code((layout_of(NetworkParams), INT), False))})


class Explainer:
    """It must be made before the decision, since the bot then notes the names of what it is told."""

    def __init__(self, session: Session, seat: int) -> None:
        listed = session.match.seated[seat]
        is_learner = session.plan.agents[listed].layout.source is NetworkParams
        self._session = session
        self._me: Any = session.match.agents[listed].me if is_learner else None
        if self._me:
            self._o = self._me.desk.encoder.o
            self._o.is_named, self._o.fact_count = True, 0

    def reasons(self, action: int) -> list[str]:
        """For the action that it has just chosen, the weightiest first."""
        if not (self._me and self._o.fact_count) or self._me.model.follows:
            return []
        moves = list(self._session.match.moves)
        chosen, weights = moves.index(action), dict[str, float]()
        whole = self._log_odds(chosen, len(moves))
        for _, (text, records, field) in zip(range(MOST_LEFT_OUT), self.clues(chosen)):
            values = [getattr(record, field) for record in records]
            for record in records:
                setattr(record, field, 0)
            weights[text] = max(whole - self._log_odds(chosen, len(moves)), weights.get(text, 0))
            for record, value in zip(records, values):
                setattr(record, field, value)
        return [text for text in sorted(weights, key=lambda text: -weights[text])[:SHOWN] if weights[text] > SLIGHTEST]

    def _log_odds(self, chosen: int, count: int) -> float:
        _unit().routines("fast")["weigh"](self._me, count)
        options = np.frombuffer(self._me.desk.encoder.tape.options._bytes, dtype_of(Option))[:count]
        logits = options["logit"] + options["prior"]
        return float(logits[chosen] - np.logaddexp.reduce(np.delete(logits, chosen)))

    def clues(self, chosen: int) -> Iterator[Clue]:
        """All that it was told of that action, and then of its view."""
        o, offer = self._o, self._o.offers[chosen]
        self._steps = {step.path: (step.parent, step.word) for step in o.steps._first(o.step_count)}
        cards = [o.cards[at] for at in range(o.card_count)]
        unseen = {card.name for card in cards if card.role == GUESSED} - {
            card.name for card in cards if card.role != GUESSED
        }
        for fact in (o.facts[at] for at in range(offer.first_change, offer.end_change)):
            if fact.path:
                is_guessed = o.has_past and fact.owner != ME and fact.change
                is_guessed = is_guessed or (fact.family == SEQUEL and fact.name in unseen)
                yield self._effect(fact) + ", on its guess at the secrets" * bool(is_guessed), [fact], "path"
        named = {card.handle for card in cards[offer.first_card : offer.end_card]}
        parts = {o.facts[at].name for at in range(offer.first_fact, offer.end_fact)}
        named |= {card.handle for card in cards if card.is_looked_up and card.handle in parts}
        for card in (card for card in cards if card.handle in named):
            for detail in (o.details[at] for at in range(card.first, card.end)):
                yield f"the {self._path(detail.path)} of {self._card(card)} is {self._value(detail)}", [detail], "path"
        for fact in (o.facts[at] for at in (*range(o.view_facts), *range(o.first_extra, o.end_extra))):
            path = self._path(fact.path)
            if path != "player" and not (path.startswith("team[") and fact.amount < 0):  # these never vary
                yield self._statement(fact), [fact], "path"
        seen = [card for card in cards[: o.view_cards] if card.role != GUESSED and card.handle not in named]
        for card in seen:
            yield f"{self._path(card.pile)} has {self._card(card)}", [card], "pile"
        for pile in {card.pile: None for card in cards[: o.view_cards] if card.role == GUESSED}:
            yield self._path(pile), [card for card in cards[: o.view_cards] if card.pile == pile], "pile"

    def _word(self, word: int) -> str:
        return word_text(word) or _OURS.get(word) or self._session.store.text_for(word) or ""

    def _path(self, path: int) -> str:
        """As it would be written in the game's code, with seats counted from `me`."""
        parent, word = self._steps.get(path) or self._session.store.steps.get(path, (0, ANY))
        before, text = self._path(parent) if parent else "", self._word(word) or "…"
        if not before:
            return text
        if word in _PHRASES:
            return _PHRASES[word].format(before)
        return f"{before}.{text}" if text.isidentifier() and word & 7 else f"{before}[{text}]"

    def _card(self, card: Any) -> str:
        details = [self._o.details[at] for at in range(card.first, card.end)]
        return self._word(card.name) or f"({', '.join(filter(None, map(self._value, details)))})"

    def _value(self, fact: Any) -> str:
        return self._word(fact.name) if fact.name else f"{fact.amount:.3g}" if fact.amount % 1 else f"{fact.amount:.0f}"

    def _statement(self, fact: Any) -> str:
        path = self._path(fact.path)
        if path in (self._word(QUESTION), _OURS[senses.ADVICE], _OURS[senses.CONVICTION]) or not self._value(fact):
            return path
        if path.startswith(_OURS[senses.OUTLOOK]):
            return f"{path} is {fact.amount / 16 + 1 / max(self._o.players, 2):.2f}"
        return f"{path} is {'there' if fact.name == YES and fact.family else self._value(fact)}"

    def _effect(self, fact: Any) -> str:
        path, number = self._path(fact.path), fact.name >> 2
        parent, kind = self._steps.get(fact.path, (0, 0))
        if fact.family == SEQUEL:
            return f"it could then {self._word(self._steps[parent][1]) or MOVE} {self._word(fact.name)}"
        if parent == joined(0, SEQUEL):
            return f"it could then {self._word(kind) or MOVE}" + f", in {fact.amount:.0f} ways" * bool(fact.amount > 1)
        if path == _OURS[senses.RANK]:
            return "the heuristic would take it" if number == 0 else "the heuristic's opinion of it"
        if path == _OURS[senses.GAP]:
            return "the heuristic's opinion of it"
        if path == _OURS[senses.ENDING] or (path == "player" and not fact.name):
            return "it would end the game"
        if path == "player":
            return f"{self._value(fact)} would move next"
        if path == self._word(QUESTION):
            return "the decision that would come next"
        if path == _OURS[senses.OUTLOOK]:
            return f"it would {'raise' if number > 0 else 'lower' if number else 'keep'} the evaluation"
        if path == _OURS[senses.LEAD]:
            return f"it would change its lead by {fact.amount:+.3g}"
        if fact.change and not fact.name and math.isfinite(fact.change):
            return f"it would take {path} from {fact.amount - fact.change:.3g} to {self._value(fact)}"
        return f"it would make {path} {self._value(fact)}" if self._value(fact) else f"it would change {path}"
